"""`export --expected`: the cases as test vectors, which a test in any language can read without regcheck."""

import math
from collections.abc import Iterator, Sequence

from regcheck.judge.intervals import passing_intervals
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.text.table import table_text

Interval = tuple[float, float, float]
"""A right answer, and the lowest and highest numbers that pass for it."""

# The spelling that C, Java, JavaScript, Rust, Go, R and Python all parse.
_INFINITIES = {math.inf: "Infinity", -math.inf: "-Infinity"}
_BESIDE_X = {"y": ("(response)", math.nan), "weights": ("(weights)", 1.0), "offset": ("(offset)", 0.0)}


def expected_text(cases: Sequence[Case], rtol: float) -> str:
    return "".join(["case,quantity,label,r,low,high\n", *(line for case in cases for line in _lines(case, rtol))])


def design_text(case: Case) -> str:
    """The model in numbers alone, so that a test needs no formulas and no JSON."""
    design, width = case.design, len(case.columns)
    columns = [design.get(name) or [otherwise] * case.n_rows for name, (_, otherwise) in _BESIDE_X.items()]
    columns += [design["x"][column::width] for column in range(width)]
    heading = table_text([[*(name for name, _ in _BESIDE_X.values()), *case.columns]])
    return heading + "".join(",".join(map(_written, row)) + "\n" for row in zip(*columns, strict=True))


def _lines(case: Case, rtol: float) -> Iterator[str]:
    if not case.answers.has_exact:  # `compare` would work it out too, once a value differed from R's
        from regcheck.references.exact_case import with_exact_answer

        case = with_exact_answer(case)
    for name, quantity in QUANTITIES.items():
        if reference := case.references.get(name):
            for position in range(len(reference.values)):
                element = table_text([[case.id, name, case.label(quantity.axis, position)]]).removesuffix("\n")
                for interval in _joined(passing_intervals(quantity, reference, position, rtol)):
                    yield f"{element},{','.join(map(_written, interval))}\n"


def _joined(intervals: list[Interval]) -> list[Interval]:
    """Two right answers whose ranges overlap need only one row."""
    match intervals:
        case [(value, low, high), (_, other_low, other_high)] if low <= other_high and other_low <= high:
            return [(value, min(low, other_low), max(high, other_high))]
    return intervals


def _written(value: float) -> str:
    return "NA" if math.isnan(value) else _INFINITIES.get(value) or repr(value).removesuffix(".0")
