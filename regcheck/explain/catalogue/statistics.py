"""Causes on the way from a fit to its classical statistics."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from regcheck.explain.catalogue.shared import is_aliased, is_weighted, np, statistics, the_rest
from regcheck.explain.cause import Cause, Override, Variant, reports, steps

if TYPE_CHECKING:
    from regcheck.explain.trial import Trial


def _mean(fit: Trial, _: Any) -> float:
    return float(np.average(fit.response, weights=fit.weights))


def _about_the_mean(fit: Trial, _: Any) -> float:
    return float(fit.weights @ (fit.fitted - _mean(fit, _)) ** 2)


def _both_sums(fit: Trial, _: Any) -> float:
    return _about_the_mean(fit, _) + float(fit.ss_residual)


def _usual(name: str) -> Override:
    """R's formula for another step, whatever a cause has put in its place."""
    return lambda fit, _: fit.steps[name](fit)


def _marginal(kind: int) -> Variant:
    """In place of the sequential table, and of the other marginal one."""
    effects: Override = lambda fit, _: statistics.marginal_effects(fit, respect_hierarchy=kind == 2)  # noqa: E731
    return steps(effects=effects, **{f"type{5 - kind}_sum_sq": _usual(f"type{kind}_sum_sq")})


def _has_terms(fit: Trial) -> bool:
    return len(fit.problem.terms) > 1


def _has_no_df(fit: Trial) -> bool:
    return not fit.df_residual


# fmt: off
CAUSES = [
    Cause("zero-weights-counted", "bug",
          "R does not count rows of weight 0 as observations; yours counts them in the degrees of freedom.",
          "Drop rows of weight 0 before counting.",
          [steps(used=lambda _, used: np.ones_like(used)), steps(n_obs=lambda fit, _: len(fit.y))],
          when=lambda fit: not fit.used.all(), plain=True),
    Cause("frequency-weights", "convention",
          "R's weights are precisions and each row counts once; yours counts a row as often as its weight.",
          "Take n from the number of rows, not from the sum of the weights.",
          [steps(n_obs=lambda fit, _: fit.weights.sum(), log_weights=lambda *_: 0.0)],
          when=is_weighted, plain=True),
    Cause("df-counts-aliased", "bug",
          "R counts the rank; yours counts every column, including those that could not be estimated.",
          "Use the rank in degrees of freedom, Cook's distance and the Breusch-Pagan test.",
          [steps(rank=lambda fit, _: fit.x.shape[1]),
           reports(cooks_distance=lambda fit, distances: distances * fit.rank / fit.x.shape[1])],
          when=is_aliased, plain=True),
    Cause("centred-r-squared", "convention",
          "R measures the total sum of squares about 0 when the model has no intercept; yours is about the mean.",
          "With no intercept, use the sum of y squared as the total.",
          [steps(centre=_mean, ss_regression=the_rest),
           steps(centre=_mean, ss_regression=the_rest, df_total=lambda _, df: df - 1),
           steps(centre=_mean, r_squared=lambda fit, _: 1 - fit.ss_residual / fit.ss_total if fit.ss_total else 0.0),
           reports(ss_total=lambda fit, _: fit.weights @ (fit.response - _mean(fit, _)) ** 2)],
          when=lambda fit: not fit.problem.intercept, witnesses=["r_squared"]),
    Cause("centred-regression-sum", "bug",
          "With no intercept R measures the regression sum of squares about 0; yours is about the mean of y, and your "
          "total is that plus the residual sum.",
          "With no intercept, use the sum of the squared fitted values.",
          [steps(ss_regression=_about_the_mean, ss_total=_both_sums, **df)
           for df in ({}, {"df_total": lambda _, df: df - 1})],
          when=lambda fit: not fit.problem.intercept, rare=True),
    Cause("uncentred-r-squared", "bug",
          "R measures the total sum of squares about the mean when the model has an intercept; yours is about 0.",
          "Subtract the mean of y before squaring.",
          [steps(centre=lambda *_: 0.0), steps(centre=lambda *_: 0.0, df_total=lambda _, df: df + 1)],
          when=lambda fit: fit.problem.intercept, witnesses=["r_squared"]),
    Cause("variance-divisor-n", "convention",
          "R divides the residual sum of squares by n - p; yours divides it by n.",
          "Divide by the residual degrees of freedom.",
          [steps(variance=lambda fit, _: fit.ss_residual / fit.n_obs)]),
    Cause("variance-divisor-n-1", "bug",
          "R divides the residual sum of squares by n - p; yours divides it by n - 1.",
          "Divide by the residual degrees of freedom; the sample variance of the residuals is too small.",
          [steps(variance=lambda fit, _: fit.ss_residual / (fit.n_obs - 1))]),
    Cause("infinite-variance", "convention",
          "With no residual degrees of freedom R gives NaN; yours divides rounding error by 0 and gets infinity.",
          "Report no number for sigma, or for what follows from it, when n = p.",
          [steps(variance=lambda *_: np.float64("inf"), adj_r_squared=lambda *_: -np.inf)],
          when=_has_no_df, plain=True),
    Cause("zero-variance", "bug",
          "With no residual degrees of freedom R gives NaN; yours takes the variance for 0, and the fit for certain.",
          "Report no number for sigma, or for what follows from it, when n = p.",
          [steps(variance=lambda *_: np.float64(0), adj_r_squared=lambda *_: 1.0, t_df=lambda *_: 1,
                 f_p_value=lambda *_: 0.0)],
          when=_has_no_df, plain=True),
    Cause("vcov-unscaled", "convention",
          "R's covariance is sigma squared times the inverse of X'WX; yours is that inverse alone.",
          "Multiply it by the residual variance.",
          [steps(vcov=lambda fit, _: fit.solution.inverse @ fit.solution.inverse.T)], rare=True),
    Cause("wald-chi-square", "convention",
          "R tests all the predictors by F; yours is Wald's chi-square, which is F times their number, or its p-value.",
          "Divide it by the model's degrees of freedom, and refer it to the F distribution.",
          [reports(f_statistic=lambda fit, f: f * fit.df_model,
                   f_p_value=lambda fit, _: statistics.chi_square_tail(fit.df_model, fit.f_statistic * fit.df_model))]),
    Cause("normal-for-t", "convention",
          "R takes p-values and intervals from Student's t; yours takes them from the normal distribution.",
          "Use t on the residual degrees of freedom.",
          [steps(t_df=lambda *_: np.inf), steps(t_critical=lambda fit, _: statistics.normal_quantile(fit))],
          witnesses=["p_values"]),
    Cause("wrong-level", "bug",
          "R takes the t quantile at (1 + level) / 2; yours takes it at the level itself, or always for 95%.",
          "Use the requested level, and put half of the remainder in each tail.",
          [steps(t_probability=lambda fit, _: fit.problem.level), steps(t_probability=lambda *_: 0.975)]),
    Cause("prediction-without-sqrt", "bug",
          "R's prediction interval has half-width t * sigma * sqrt(1 + h); yours lacks the square root.",
          "Take the square root of 1 + h.",
          [steps(prediction_margin=lambda fit, margin: margin * np.sqrt(1 + fit.new_leverage))]),
    Cause("likelihood-without-weights", "convention",
          "R's log-likelihood includes half the sum of the log weights; yours leaves it out.",
          "Add sum(log(w)) / 2.",
          [steps(log_weights=lambda *_: 0.0)], when=is_weighted),
    Cause("aic-without-sigma", "convention",
          "R counts sigma as a parameter in AIC and BIC; yours counts only the coefficients.",
          "Add 2 to AIC and ln(n) to BIC.",
          [steps(n_parameters=lambda _, count: count - 1)]),
    Cause("anova-factors-first", "convention",
          "R's sequential table follows the formula; yours moves factors ahead of numeric terms.",
          "Keep the terms in the order of the formula.",
          [steps(column_order=lambda fit, _: statistics.factors_first(fit.problem))],
          when=lambda fit: fit.problem.factors),
    Cause("anova-type-1", "convention",
          "R's table here tests each term given the others; yours is sequential (type I).",
          "Ask for type II or III sums of squares, or report these as anova_sum_sq.",
          [steps(type2_sum_sq=_usual("anova_sum_sq"), type3_sum_sq=_usual("anova_sum_sq"))], when=_has_terms),
    Cause("anova-type-2", "convention",
          "Your table tests each term after all that do not contain it (type II); R's here is of another type.",
          "Report it as type2_sum_sq. R's anova is sequential (type I).",
          [_marginal(2)], when=_has_terms),
    Cause("anova-type-3", "convention",
          "Your table tests each term after all the others (type III); R's here is of another type.",
          "Report it as type3_sum_sq. R's anova is sequential (type I).",
          [_marginal(3),
           steps(effects=lambda fit, _: statistics.marginal_effects(statistics.with_sum_contrasts(fit), False),
                 type2_sum_sq=lambda fit, _: statistics.with_sum_contrasts(fit).type3_sum_sq)],
          when=_has_terms),
    Cause("type-3-sum-contrasts", "convention",
          "R's type III table depends on the case's contrasts; yours is the one under sum contrasts, as in SAS.",
          "Use the case's own contrasts, or compare with a case that has sum contrasts.",
          [steps(type3_sum_sq=lambda fit, _: statistics.with_sum_contrasts(fit).type3_sum_sq)],
          when=lambda fit: fit.problem.factors),
    Cause("anova-keeps-aliased", "bug",
          "R leaves aliased columns out of the table; yours gives each a degree of freedom, and a sum of squares "
          "that rounding decides and that later terms lose.",
          "Drop aliased columns before splitting the sums of squares.",
          [steps(effects=lambda fit, _: statistics.effects_without_dropping(fit))],
          when=is_aliased, sporadic=True),
    Cause("vif-without-intercept", "bug",
          "R regresses each predictor on the others and an intercept; your auxiliary fits have no intercept.",
          "Include the column of ones in the matrix that you pass.",
          [reports(vif=lambda fit, _: statistics.vif_without_intercept(fit, centred=False)),
           reports(vif=lambda fit, _: statistics.vif_without_intercept(fit, centred=True))]),
    Cause("determinant-out-of-range", "bug",
          "R needs no determinant for covratio; yours divides two that underflow or overflow, and gets no number.",
          "Work it out from the leverage and the leave-one-out variance.",
          [reports(covratio=lambda _, ratios: ratios * np.nan)],
          when=lambda fit: fit.df_residual > 1 and abs(np.linalg.slogdet(fit.vcov)[1]) > 700, plain=True),
    Cause("bp-not-studentized", "convention",
          "R gives Koenker's studentized statistic, n times R squared; yours is the original Breusch-Pagan test.",
          "Ask for the studentized (robust) test.",
          [steps(variance_of_squares=lambda *_: 2.0)]),
    Cause("dw-exact", "improvement",
          "R approximates this p-value from 100 rows on, and its exact method can err; yours is the exact one.",
          "Nothing to fix."),
    Cause("dw-normal-approximation", "convention",
          "R's Durbin-Watson p-value is exact below 100 rows; yours is the normal approximation.",
          "Use the exact distribution for small samples.",
          [steps(durbin_watson_is_exact=lambda *_: False)], when=lambda fit: len(fit.y) < 100, sporadic=True),
    Cause("qq-weibull", "convention",
          "R plots at (i - 1/2) / n, or (i - 3/8) / (n + 1/4) up to 10 rows; yours plots at i / (n + 1).",
          "Use R's plotting positions.",
          [steps(plotting_positions=lambda _, at: np.arange(1, len(at) + 1) / (len(at) + 1))]),
    Cause("qq-filliben", "convention",
          "R plots at (i - 1/2) / n, or (i - 3/8) / (n + 1/4) up to 10 rows; yours uses Filliben's medians.",
          "Use R's plotting positions.",
          [steps(plotting_positions=lambda _, at: statistics.filliben_positions(len(at)))]),
    Cause("residual-sign", "convention",
          "R's residual is y less the fitted value; yours is the fitted value less y.",
          "Change the sign.",
          [steps(residuals=lambda _, residuals: -residuals)]),
]
# fmt: on
