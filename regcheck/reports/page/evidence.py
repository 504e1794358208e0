"""What a reviewer needs of one case, whether it passed or not: the data, the model, and the two sets of numbers."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from regcheck.errors import counted, listed
from regcheck.judge.comparison import compare
from regcheck.judge.tolerance import Tolerance
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.reports.page.markup import facts, scrolling_table, tag
from regcheck.results.vectors import Supplied
from regcheck.store.data import data_text
from regcheck.summary import number
from regcheck.text.cells import Bound
from regcheck.verdict.record import Check

_COLUMNS = {"coefficients": "Estimate", "std_errors": "Standard error", "t_values": "t value", "p_values": "p-value"}
_DIGITS = 10
_MOST_LISTED = 30


def about_the_data(case: Case, checks: Sequence[Check]) -> str:
    digest = hashlib.sha256(data_text(case.data_columns).encode()).hexdigest()
    pairs = [("Model", case.r_call + ", with an offset" * case.model.has_offset), ("Rows", _rows_used(case))]
    pairs += [("Levels", f"{name}: {listed(levels, _MOST_LISTED)}") for name, levels in case.levels.items()]
    if aliased := sorted(set(range(len(case.columns))).difference(case.kept.columns)):
        pairs.append(("Aliased", listed((case.columns[column] for column in aliased), _MOST_LISTED)))
    if case.source:
        pairs.append(("Source", f"{case.source}. Licence: {case.licence or 'not given'}."))
    pairs.append(("Data", f"SHA-256 {digest}"))
    unchecked: dict[str, list[str]] = {}
    for check in checks:
        if "reason" in check and check["verdict"] != "missing":
            unchecked.setdefault(check["reason"], []).append(check["quantity"])
    pairs += [("Unchecked", f"{', '.join(names)} ({why}).") for why, names in unchecked.items()]
    if off := [check for check in checks if "r_is_off" in check]:
        pairs.append(("R is off", "; ".join(map(_disagreement, off))))
    return facts(pairs)


def _rows_used(case: Case) -> str:
    complete, used = set(case.kept.complete), set(case.kept.used)
    left_out = {"with a missing value": set(range(case.n_rows)) - complete, "of weight 0": complete - used}
    return f"{len(used):,} of {case.n_rows:,} used." + "".join(
        f" Left out, {counted(len(rows), 'row')} {why}: {listed((str(row + 1) for row in sorted(rows)), _MOST_LISTED)}."
        for why, rows in left_out.items()
        if rows
    )


def _disagreement(check: Check) -> str:
    off = check["r_is_off"]
    r, exact = (number(each, 6) if isinstance(each, float) else each or "NA" for each in (off["r"], off["exact"]))
    return f"{check['quantity']}{f'[{label}]' if (label := off['label']) else ''} is {r} in R, and exactly {exact}"


def coefficient_table(case: Case, supplied: Mapping[str, Supplied], checks: Sequence[Check], rtol: float) -> str:
    verdicts = {check["quantity"]: check["verdict"] for check in checks}
    names = [name for name in _COLUMNS if name in case.references]
    columns, above, below = [[tag("th", label) for label in case.columns]], "<th></th>", "<th></th>"
    for name in names:
        reference, sides = case.references[name], {}
        if name in supplied:
            sides["yours"] = _your_cells(case, name, supplied[name], verdicts[name], rtol)
        sides["R" if reference.by_r else "exact"] = [tag("td", number(value, _DIGITS)) for value in reference.values]
        if reference.exact:
            sides["exact"] = [tag("td", number(value, _DIGITS)) for value in reference.exact]
        columns += sides.values()
        above += f"<th colspan={len(sides)}>{_COLUMNS[name]}</th>"
        below += "".join(tag("th", side) for side in sides)
    rows = (f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    return scrolling_table(f"<tr class=families>{above}</tr><tr>{below}</tr>", rows, "coefficients")


def _your_cells(case: Case, name: str, supplied: Supplied, verdict: str, rtol: float) -> list[str]:
    differing = set(_differing(case, name, supplied, rtol) if verdict in ("mismatch", "accepted") else ())
    cells = [tag("td", "\u00b7", "missing")] * len(case.columns)
    for position, value in zip(supplied.positions, supplied.values, strict=True):
        is_unchecked = case.references[name].noise[position] == float("inf")
        css = verdict if position in differing else "unchecked" if is_unchecked else "yours"
        cells[position] = tag("td", f"<{value.limit:g}" if isinstance(value, Bound) else number(value, _DIGITS), css)
    return cells


def _differing(case: Case, name: str, supplied: Supplied, rtol: float) -> Iterator[int]:
    comparison = compare(supplied, case.references[name], Tolerance(QUANTITIES[name], rtol))
    return (comparison.elements.positions[index] for index in comparison.differing)
