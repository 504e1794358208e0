"""Where R's packages err by amounts that only running them would show. A case made without R cannot know those."""

from collections.abc import Iterator

import numpy as np

from regcheck.judge.tolerance import EPSILON
from regcheck.model.quantities import COVARIANCES
from regcheck.references.measured import Measured
from regcheck.references.residual_checks import FEWEST_ROWS_TO_APPROXIMATE
from regcheck.references.rules import Doubt
from regcheck.references.solution import lengths
from regcheck.references.values import DURBIN_WATSON_P

_MOST_CONDITION = 100


def unforeseeable(name: str, measured: Measured) -> Iterator[Doubt]:
    family, kept, solution = name.partition("_")[0], measured.kept, measured.solution
    if family in ("durbin", "breusch"):
        yield len(kept.columns) < len(measured.model.columns), "lmtest goes wrong on aliased columns"
    if name in DURBIN_WATSON_P:
        yield len(kept.used) < FEWEST_ROWS_TO_APPROXIMATE, "R's exact method for this p-value can be far off"
    if name not in DURBIN_WATSON_P and family not in (*COVARIANCES, "type2", "type3", "vif"):
        return
    spreads = lengths(solution.inverse, axis=1)
    condition = lengths(spreads * lengths(solution.triangle))
    yield bool(condition > _MOST_CONDITION), "R's packages lose digits on columns this close to dependent"
    if family == "type2" and any(":" in term for term in measured.model.terms):
        yield bool(condition * spreads.max() / spreads.min() > 1e4), "car loses digits on columns this unlike in scale"
    if family == "vif":
        yield measured.is_noise("error_length"), "car takes it from a covariance that is rounding error"
        yield bool(abs(np.log10(measured.exact("std_errors"))).max() > 70), "car overflows on values of this size"
    if family in COVARIANCES:
        rows = measured.rows
        scores = np.abs(rows.weights * solution.residuals) * np.abs(rows.x[:, solution.kept]).max(axis=1)
        is_dropped = (scores < 2 * EPSILON) & (scores > 1e-6 * scores.max())
        yield bool(is_dropped.any()), "sandwich takes a score below 2.2e-16 for 0"
    if family in COVARIANCES and not name.endswith("vcov"):
        share = measured.exact(f"{family}_std_errors") / measured.exact("std_errors")
        is_small = (share < 1e-3 * condition) | measured.is_noise("error_length")
        yield is_small, "sandwich can round a variance this small to below 0"
