"""Causes in which value is reported under which name, and in how it is written out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from regcheck.explain import storage
from regcheck.explain.catalogue.shared import designs, each, is_aliased, is_weighted, np, taken_from
from regcheck.explain.cause import THE_FIT, Cause, Variant, refit, reports

ROUNDED = "rounded"
_DW_TAILS = ["durbin_watson_p_greater", "durbin_watson_p_less", "durbin_watson_p_two_sided"]


def _exchanged(*names: str) -> Variant:
    """Each quantity is reported with the value of the next, and the last with that of the first."""
    return reports(**{name: taken_from(other) for name, other in zip(names, [*names[1:], names[0]], strict=True)})


def _by_rank(values: Any, yours: Sequence[float]) -> Any:
    """The smallest of yours stands for the smallest of the values, and so on."""
    return np.argsort(values)[np.argsort(np.argsort(yours))]


# fmt: off
CAUSES = [
    Cause("df-model-counts-intercept", "convention",
          "R's model degrees of freedom leave the intercept out; yours count it.",
          "Subtract 1 when the model has an intercept.",
          [reports(df_model=lambda _, df: df + 1)], when=lambda fit: fit.problem.intercept, plain=True),
    Cause("weighted-residuals", "convention",
          "R's residuals are unweighted; yours are multiplied by the square root of the weight.",
          "Report y less the fitted value.",
          [reports(residuals=taken_from("weighted_residuals"))], when=is_weighted),
    Cause("weighted-fitted", "convention",
          "R's fitted values are on the scale of y; yours are multiplied by the square root of the weight.",
          "Report x times the coefficients, with the x that was given.",
          [reports(fitted=lambda fit, fitted: np.sqrt(fit.weights) * fitted)], when=is_weighted),
    Cause("residuals-over-sigma", "convention",
          "R's rstandard divides by sigma * sqrt(1 - h); yours divides by sigma alone.",
          "Divide by sqrt(1 - h) as well.",
          [reports(rstandard=lambda fit, _: fit.weighted_residuals[fit.used] / fit.sigma)]),
    Cause("swapped-studentized", "convention",
          "R's rstandard uses sigma from all rows, and rstudent leaves the row out; yours are the other way round.",
          "Exchange the two names.",
          [_exchanged("rstandard", "rstudent")]),
    Cause("swapped-sums-of-squares", "bug",
          "Your regression and residual sums of squares are exchanged. SSR and SSE mean either, by library.",
          "Exchange the two names.",
          [_exchanged("ss_regression", "ss_residual")]),
    Cause("swapped-intervals", "bug",
          "R's interval for the mean is the narrow one and its prediction interval the wide one; yours are exchanged.",
          "Exchange the two pairs of names.",
          [_exchanged("mean_lower", "prediction_lower"), _exchanged("mean_upper", "prediction_upper")]),
    Cause("dw-other-alternative", "bug",
          'R\'s "greater" tests for positive autocorrelation, a small statistic; yours is another of the three tails.',
          "Report each tail under its own name.",
          [_exchanged(*_DW_TAILS), _exchanged(*reversed(_DW_TAILS))]),
    Cause("variance-for-sigma", "bug",
          "R's sigma is a standard deviation; yours is the variance.",
          "Take the square root.",
          [reports(sigma=taken_from("variance"))]),
    Cause("r-for-r-squared", "bug",
          "R reports the square of the correlation; yours is the correlation itself.",
          "Square it.",
          [reports(r_squared=lambda _, share: np.sqrt(share)), reports(r_squared=taken_from("correlation"))]),
    Cause("one-sided-p", "bug",
          "R's p-values count both tails of t; yours are half of them.",
          "Double the tail area.",
          [each("p_values f_p_value anova_p_value", lambda _, p: p / 2)]),
    Cause("aliased-as-zero", "convention",
          "R gives NA for an aliased column; yours gives 0.",
          "Report no number for a column that was dropped.",
          [each("coefficients std_errors conf_lower conf_upper vcov", lambda _, values: np.nan_to_num(values))],
          when=is_aliased, plain=True),
    Cause("tail-by-subtraction", "bug",
          "R computes the upper tail directly; yours is 1 - cdf, so small p-values lose digits or become 0.",
          "Use the survival function.",
          storage=storage.as_one_minus_cdf, plain=True),
    Cause(ROUNDED, "convention",
          "These are R's values rounded to the digits written, or true bounds on a p-value.",
          'Export every digit: sprintf("%.17g", x) or toJSON(x, digits = NA) in R, json.dumps(frame.to_dict()) '
          "in place of pandas' to_json.",
          storage=storage.by_rounding),
    Cause("single-precision", "bug",
          "R works in doubles; your inputs or results were stored as float32.",
          "Keep float64 from reading the data to writing the results.",
          [refit(lambda p: designs.in_single_precision(p))], storage=storage.as_single,
          witnesses=THE_FIT, sporadic=True, rare=True),
    Cause("reordered", "bug",
          "These are the right values in another order, such as with the intercept last.",
          "List them in R's order, or key them by label.", arrangement=_by_rank),
]
# fmt: on
