"""Every cause, in the order of the computation: inputs, solver, statistics, then what is reported and how."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from regcheck.explain import storage
from regcheck.explain.cause import Cause, Override, Variant, reports, steps

if TYPE_CHECKING:
    import numpy as np

    from regcheck.core.model import Fit
    from regcheck.explain import methods
else:

    class _OnFirstUse:
        """Listing or accepting a cause must not wait for numpy."""

        def __init__(self, module):
            self._module = module

        def __getattr__(self, name):
            return getattr(import_module(self._module), name)

    np, methods = _OnFirstUse("numpy"), _OnFirstUse("regcheck.explain.methods")


def _weighted(fit: Fit) -> bool:
    return fit.problem.weights is not None


def _aliased(fit: Fit) -> bool:
    return bool(fit.rank < fit.x.shape[1])


def _mean(fit: Fit, _: Any) -> float:
    return float(np.average(fit.y, weights=fit.weights))


def _the_rest(fit: Fit, _: Any) -> float:
    """Where residuals are not orthogonal to the centre, libraries take the explained sum by subtraction."""
    return float(fit.ss_total - fit.ss_residual)


def _svd(dropped: int, centred: bool) -> Variant:
    return steps(
        solution=lambda fit, qr: methods.by_svd(fit, len(qr.effects) - dropped, centred),
        ss_regression=_the_rest,
        breusch_pagan=lambda fit, _: methods.breusch_pagan_by_subtraction(fit),
    )


def _taken_from(name: str) -> Override:
    return lambda fit, _: getattr(fit, name)


def _exchanged(*names: str) -> Variant:
    """Each quantity is reported with the value of the next, and the last with that of the first."""
    return reports(**{name: _taken_from(other) for name, other in zip(names, [*names[1:], names[0]], strict=True)})


def _each(names: str, override: Override) -> Variant:
    return reports(**dict.fromkeys(names.split(), override))


_DW_TAILS = ["durbin_watson_p_greater", "durbin_watson_p_less", "durbin_watson_p_two_sided"]

# fmt: off
_CATALOGUE = [
    Cause("missing-as-zero", "bug",
          "R drops a row that has a missing value; yours reads the missing value as 0.",
          "Drop incomplete rows before fitting.",
          [steps(problem=lambda _, p: p._replace(x=np.nan_to_num(p.x), y=np.nan_to_num(p.y)))],
          when=lambda fit: not fit.complete.all(), seen_in="regression-js"),
    Cause("intercept-omitted", "bug",
          "R's model has an intercept; yours was fitted through the origin.",
          "Add a column of ones, or turn the intercept on.",
          [Variant({"problem": lambda _, p: methods.without_intercept(p)}, zero)
           for zero in ({}, {"coefficients": lambda _, values: np.append(0, values[1:])})],
          when=lambda fit: fit.problem.intercept and fit.rank > 1, seen_in="sm.OLS without add_constant"),
    Cause("intercept-added", "bug",
          "R's model has no intercept; yours was fitted with one.",
          "Turn the intercept off when the request says so.",
          [steps(problem=lambda _, p: methods.with_intercept(p))],
          when=lambda fit: not fit.problem.intercept),
    Cause("weights-ignored", "bug",
          "R weights the fit and every statistic; yours has the unweighted value.",
          "Pass the weights to the fit, and to whatever computes these quantities.",
          [steps(problem=lambda _, p: p._replace(weights=None)),
           steps(weights=lambda _, weights: np.ones_like(weights), ss_regression=_the_rest),
           steps(effects=lambda fit, _: fit.vary(weights=None).effects_in_order(fit.column_order))],
          when=_weighted, seen_in="statsmodels' anova, Spark"),
    Cause("weights-squared", "convention",
          "R scales each row by the square root of its weight; yours scales it by the weight itself.",
          "Pass the square roots of the weights.",
          [steps(problem=lambda _, p: p._replace(weights=p.weights**2))],
          when=_weighted, seen_in="numpy.polyfit"),
    Cause("minimum-norm", "convention",
          "R gives the later of two aliased columns NA; yours shares the effect between them.",
          "Drop each column that depends on earlier ones, and report NA for it.",
          [_svd(0, centred) for centred in (False, True)],
          when=_aliased, seen_in="statsmodels, scikit-learn"),
    Cause("rank-cutoff", "bug",
          "R estimates these columns; your solver's cut-off discarded one, or the smallest singular directions.",
          "Scale the columns to unit length before solving, or lower the cut-off.",
          [steps(problem=lambda _, p: p._replace(tol=1e-7)),
           *(_svd(dropped, centred) for dropped in range(1, 9) for centred in (False, True))],
          when=lambda fit: methods.is_ill_conditioned(fit),
          seen_in="statsmodels on timestamps, scikit-learn on mixed scales, R's default on Filip"),
    Cause("zero-weights-counted", "bug",
          "R does not count rows of weight 0 as observations; yours counts them in the degrees of freedom.",
          "Drop rows of weight 0 before counting.",
          [steps(used=lambda _, used: np.ones_like(used)), steps(n_obs=lambda fit, _: len(fit.y))],
          when=lambda fit: not fit.used.all(), seen_in="statsmodels"),
    Cause("frequency-weights", "convention",
          "R's weights are precisions and each row counts once; yours counts a row as often as its weight.",
          "Take n from the number of rows, not from the sum of the weights.",
          [steps(n_obs=lambda fit, _: fit.weights.sum(), log_weights=lambda *_: 0.0)],
          when=_weighted, seen_in="PSPP"),
    Cause("df-counts-aliased", "bug",
          "R counts the rank; yours counts every column, including those that could not be estimated.",
          "Use the rank in degrees of freedom, Cook's distance and the Breusch-Pagan test.",
          [steps(rank=lambda fit, _: fit.x.shape[1]),
           reports(cooks_distance=lambda fit, distances: distances * fit.rank / fit.x.shape[1])],
          when=_aliased, seen_in="statsmodels, ml.js, PSPP"),
    Cause("centred-r-squared", "convention",
          "R measures the total sum of squares about 0 when the model has no intercept; yours is about the mean.",
          "With no intercept, use the sum of y squared as the total.",
          [steps(centre=_mean, ss_regression=_the_rest),
           steps(centre=_mean, ss_regression=_the_rest, df_total=lambda _, df: df - 1)],
          when=lambda fit: not fit.problem.intercept, seen_in="scikit-learn, Octave"),
    Cause("uncentred-r-squared", "bug",
          "R measures the total sum of squares about the mean when the model has an intercept; yours is about 0.",
          "Subtract the mean of y before squaring.",
          [steps(centre=lambda *_: 0.0), steps(centre=lambda *_: 0.0, df_total=lambda _, df: df + 1)],
          when=lambda fit: fit.problem.intercept),
    Cause("variance-divisor-n", "convention",
          "R divides the residual sum of squares by n - p; yours divides it by n.",
          "Divide by the residual degrees of freedom.",
          [steps(variance=lambda fit, _: fit.ss_residual / fit.n_obs)],
          seen_in="regressors, maximum likelihood code"),
    Cause("variance-divisor-n-1", "bug",
          "R divides the residual sum of squares by n - p; yours divides it by n - 1.",
          "Divide by the residual degrees of freedom; the sample variance of the residuals is too small.",
          [steps(variance=lambda fit, _: fit.ss_residual / (fit.n_obs - 1))]),
    Cause("infinite-variance", "convention",
          "With no residual degrees of freedom R gives NaN; yours divides rounding error by 0 and gets infinity.",
          "Report no number for sigma, or for what follows from it, when n = p.",
          [steps(variance=lambda *_: np.float64("inf"))], when=lambda fit: not fit.df_residual, seen_in="statsmodels"),
    Cause("normal-for-t", "convention",
          "R takes p-values and intervals from Student's t; yours takes them from the normal distribution.",
          "Use t on the residual degrees of freedom.",
          [steps(t_df=lambda *_: np.inf)]),
    Cause("wrong-level", "bug",
          "R takes the t quantile at (1 + level) / 2; yours takes it at the level itself, or always for 95%.",
          "Use the requested level, and put half of the remainder in each tail.",
          [steps(t_probability=lambda fit, _: fit.problem.level), steps(t_probability=lambda *_: 0.975)]),
    Cause("prediction-without-sqrt", "bug",
          "R's prediction interval has half-width t * sigma * sqrt(1 + h); yours lacks the square root.",
          "Take the square root of 1 + h.",
          [steps(prediction_margin=lambda fit, margin: margin * np.sqrt(1 + fit.new_leverage))],
          seen_in="course notes"),
    Cause("likelihood-without-weights", "convention",
          "R's log-likelihood includes half the sum of the log weights; yours leaves it out.",
          "Add sum(log(w)) / 2.",
          [steps(log_weights=lambda *_: 0.0)], when=_weighted, seen_in="gretl"),
    Cause("aic-without-sigma", "convention",
          "R counts sigma as a parameter in AIC and BIC; yours counts only the coefficients.",
          "Add 2 to AIC and ln(n) to BIC.",
          [steps(n_parameters=lambda _, count: count - 1)], seen_in="statsmodels, gretl"),
    Cause("anova-factors-first", "convention",
          "R's sequential table follows the formula; yours moves factors ahead of numeric terms.",
          "Keep the terms in the order of the formula.",
          [steps(column_order=lambda fit, _: methods.factors_first(fit.problem))],
          when=lambda fit: fit.problem.factors, seen_in="statsmodels"),
    Cause("anova-marginal", "convention",
          "R tests each term after those before it (type I); yours tests each given the others (type II or III).",
          "Ask for sequential sums of squares.",
          [steps(effects=lambda fit, _: methods.marginal_effects(fit, respect_hierarchy=False)),
           steps(effects=lambda fit, _: methods.marginal_effects(fit, respect_hierarchy=True))],
          when=lambda fit: len(fit.problem.terms) > 1, seen_in="SAS, SPSS"),
    Cause("anova-keeps-aliased", "bug",
          "R leaves aliased columns out of the table; yours gives each a degree of freedom, and a sum of squares "
          "that rounding decides and that later terms lose.",
          "Drop aliased columns before splitting the sums of squares.",
          [steps(effects=lambda fit, _: methods.effects_without_dropping(fit))],
          when=_aliased, seen_in="statsmodels"),
    Cause("bp-not-studentized", "convention",
          "R gives Koenker's studentized statistic, n times R squared; yours is the original Breusch-Pagan test.",
          "Ask for the studentized (robust) test.",
          [steps(variance_of_squares=lambda fit, _: 2 * (fit.ss_residual / fit.n_obs) ** 2)], seen_in="gretl, olsrr"),
    Cause("dw-exact", "improvement",
          "R approximates this p-value from 100 rows on, and its exact method can err; yours is exact.",
          "Nothing to fix.",
          [steps(durbin_watson_is_exact=lambda *_: True)]),
    Cause("dw-normal-approximation", "convention",
          "R's Durbin-Watson p-value is exact below 100 rows; yours is the normal approximation.",
          "Use the exact distribution for small samples.",
          [steps(durbin_watson_is_exact=lambda *_: False)], when=lambda fit: len(fit.y) < 100, seen_in="OpenTURNS"),
    Cause("qq-weibull", "convention",
          "R plots at (i - 1/2) / n, or (i - 3/8) / (n + 1/4) up to 10 rows; yours plots at i / (n + 1).",
          "Use R's plotting positions.",
          [steps(plotting_positions=lambda _, at: np.arange(1, len(at) + 1) / (len(at) + 1))], seen_in="statsmodels"),
    Cause("qq-filliben", "convention",
          "R plots at (i - 1/2) / n, or (i - 3/8) / (n + 1/4) up to 10 rows; yours uses Filliben's medians.",
          "Use R's plotting positions.",
          [steps(plotting_positions=lambda _, at: methods.filliben_positions(len(at)))], seen_in="scipy"),
    Cause("residual-sign", "convention",
          "R's residual is y less the fitted value; yours is the fitted value less y.",
          "Change the sign.",
          [steps(residuals=lambda _, residuals: -residuals)]),
    Cause("weighted-residuals", "convention",
          "R's residuals are unweighted; yours are multiplied by the square root of the weight.",
          "Report y less the fitted value.",
          [reports(residuals=_taken_from("weighted_residuals"))], when=_weighted, seen_in="pingouin"),
    Cause("residuals-over-sigma", "convention",
          "R's rstandard divides by sigma * sqrt(1 - h); yours divides by sigma alone.",
          "Divide by sqrt(1 - h) as well.",
          [reports(rstandard=lambda fit, _: fit.weighted_residuals[fit.used] / fit.sigma)], seen_in="SPSS"),
    Cause("swapped-studentized", "convention",
          "R's rstandard uses sigma from all rows, and rstudent leaves the row out; yours are the other way round.",
          "Exchange the two names.",
          [_exchanged("rstandard", "rstudent")]),
    Cause("swapped-sums-of-squares", "bug",
          "Your regression and residual sums of squares are exchanged. SSR and SSE mean either, by library.",
          "Exchange the two names.",
          [_exchanged("ss_regression", "ss_residual")], seen_in="jStat's and statsmodels' names"),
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
          [reports(sigma=_taken_from("variance"))]),
    Cause("r-for-r-squared", "bug",
          "R reports the square of the correlation; yours is the correlation itself.",
          "Square it.",
          [reports(r_squared=lambda _, share: np.sqrt(share)), reports(r_squared=_taken_from("correlation"))],
          seen_in="users of linregress"),
    Cause("one-sided-p", "bug",
          "R's p-values count both tails of t; yours are half of them.",
          "Double the tail area.",
          [_each("p_values f_p_value anova_p_value", lambda _, p: p / 2)]),
    Cause("aliased-as-zero", "convention",
          "R gives NA for an aliased column; yours gives 0.",
          "Report no number for a column that was dropped.",
          [_each("coefficients std_errors conf_lower conf_upper vcov", lambda _, values: np.nan_to_num(values))],
          when=_aliased, seen_in="PSPP"),
    Cause("tail-by-subtraction", "bug",
          "R computes the upper tail directly; yours is 1 - cdf, so small p-values lose digits or become 0.",
          "Use the survival function.",
          storage=storage.is_one_minus_cdf, seen_in="jStat, Octave"),
    Cause("rounded", "convention",
          "These are R's values rounded to the digits written, or true bounds on a p-value.",
          'Export every digit: sprintf("%.17g", x) or toJSON(x, digits = NA) in R, json.dumps(frame.to_dict()) '
          "in place of pandas' to_json.",
          storage=storage.is_rounded, seen_in="jsonlite (4 decimals), pandas' to_json (10), any printout"),
    Cause("single-precision", "bug",
          "R works in doubles; your inputs or results were stored as float32.",
          "Keep float64 from reading the data to writing the results.",
          [steps(problem=lambda _, p: methods.in_single_precision(p))], storage=storage.is_single),
    Cause("reordered", "bug",
          "These are the right values in another order, such as with the intercept last.",
          "List them in R's order, or key them by label.", seen_in="scipy, ml.js"),
    Cause("lost-digits", "bug",
          "The error is of the size that the normal equations, raw sums, an unscaled pseudo-inverse or float32 "
          "arithmetic give on this design. This is inferred, not reproduced.",
          "Solve by QR in doubles, and centre before summing squares.", seen_in="ml-regression"),
]
# fmt: on

CAUSES = {cause.id: cause for cause in _CATALOGUE}
ROUNDED, REORDERED, LOST_DIGITS = "rounded", "reordered", "lost-digits"
