"""What `record` says of a case: the model that R fitted, and whatever its owner might not expect."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import combining, normalize

from regcheck import limits
from regcheck.errors import counted, listed, printable
from regcheck.model.case import Case
from regcheck.model.model import DEFAULT_TOL
from regcheck.model.quantities import QUANTITIES
from regcheck.model.r_code import r_fit, r_name
from regcheck.reports.terminal import WIDTH

_MOST_LEVELS = 12
_PACKAGES = {"sandwich": "the robust and clustered errors", "car": "the type II and III tables and vif"}
# As Unicode's collation has them. All come before the digits.
_SIGNS_IN_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def recording_note(case: Case) -> str:
    size = f"{counted(case.n_rows, 'row')}, {counted(len(case.columns), 'column')}"
    done = f"Recorded {case.id} with R {case.versions['R']}: {case.r_call}; {size}."
    lines = wrapped([done, *surprises(case), *_left_out(case)])
    if case.formula and len(statements := r_fit(case.model)) > 1:
        lines += ["To fit the same model in R:", *(f"  {printable(statement)}" for statement in statements)]
    return "\n".join(lines)


def wrapped(paragraphs: Iterable[str]) -> list[str]:
    return [line for text in paragraphs for line in textwrap.wrap(printable(text), WIDTH, subsequent_indent="  ")]


def surprises(case: Case) -> Iterator[str]:
    """What R did with the data that its owner might not expect."""
    if case.formula is None:
        yield (
            "The case has no formula, because none that regcheck may run gives this model matrix from the data. "
            "Adapters get the matrix, as x."
        )
    if case.factors:
        yield f"Categories, not numbers: {listed(case.factors)}."
    for factor in case.factors:
        if case.levels.get(factor):
            yield _levels(case, factor, case.levels[factor])
        elif any(f"{name}TRUE" in column for name in (factor, r_name(factor)) for column in case.columns):
            yield _levels(case, factor, ["FALSE", "TRUE"])
    if case.model.has_offset:
        yield "The model has an offset, which an adapter must take from the request."
    if dropped := case.n_rows - len(case.kept.complete):
        yield f"R drops {counted(dropped, 'row')} with a missing or undefined value."
    if aliased := set(range(len(case.columns))).difference(case.kept.columns):
        yield f"Aliased, and so not estimated: {listed(case.columns[column] for column in sorted(aliased))}."
    if case.tol < DEFAULT_TOL:
        yield f"R's default cut-off can drop a column that can be estimated, so tol is {case.tol:g}."


def _levels(case: Case, factor: str, levels: Sequence[str]) -> str:
    parts = {part for column in case.columns for part in (column, *column.split(":"))}
    has_column = [factor + level in parts or r_name(factor) + level in parts for level in levels]
    names = listed((level if level.strip() == level != "" else f'"{level}"' for level in levels), _MOST_LEVELS)
    has_baseline = any(has_column) and not has_column[0]  # not under other contrasts, or with a column for every level
    said = f"Levels of {factor}, {'baseline first' if has_baseline else 'in order'}: {names}."
    usual = min(levels, key=_as_in_a_dictionary)
    if list(levels) == sorted(levels) and usual != levels[0]:
        said += f" Under a usual locale, such as en_US, R would sort {usual} first"
        said += ", and take that as the baseline." if has_baseline else "."
    return said


def _as_in_a_dictionary(level: str) -> tuple[list[tuple[int, str]], str]:
    """Letter case and accents only break ties, and small letters come first."""
    letters = [letter for letter in normalize("NFD", level.casefold()) if not combining(letter)]
    ranks = [(_SIGNS_IN_ORDER.index(sign), "") if sign in _SIGNS_IN_ORDER else (99, sign) for sign in letters]
    return ranks, level.swapcase()


def _left_out(case: Case) -> Iterator[str]:
    absent = [QUANTITIES[name].r for name in QUANTITIES.keys() - case.references.keys() - case.inapplicable.keys()]
    for package, what in _PACKAGES.items():
        if any(f"{package}::" in code for code in absent):
            yield (
                f'Left out, because R lacks the package {package}: {what}. Run install.packages("{package}") in R, '
                f"or apt-get install r-cran-{package}, and record the case again."
            )
    if not all(reference.by_r for reference in case.references.values()):
        yield (
            f"With more than {limits.TERMS_FOR_CAR} terms car is too slow to ask, so {_PACKAGES['car']} "
            "are judged against the exact answer alone."
        )
