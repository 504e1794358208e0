"""The table of quantities. The recorder, the readers, `list`, the docs and the JSON Schema all come from it."""

import re
from typing import Literal, NamedTuple

from regcheck.errors import RegcheckError, quoted, suggestion
from regcheck.model.axes import (
    COEFFICIENT,
    CURVE,
    MATRIX,
    NEW_ROW,
    ORDERED_ROW,
    QUANTILE,
    ROW,
    ROW_BY_COEFFICIENT,
    SCALAR,
    TERM,
    TERM_ALONE,
    Axis,
)
from regcheck.model.model import Kept, Model
from regcheck.model.scopes import (
    ALWAYS,
    AUXILIARY,
    CLUSTERED,
    INFLATION,
    MARGINAL,
    NEW_ROWS,
    ROBUST,
    SHAPIRO,
    SIMPLE,
    SMOOTHER,
    UNWEIGHTED,
    Scope,
)

COVARIANCES = {
    **{kind: (f"{kind.upper()} robust", f'vcovHC(fit, "{kind.upper()}")') for kind in ("hc0", "hc1", "hc2", "hc3")},
    "cluster": ("Clustered", "vcovCL(fit, cluster)"),
    "hac": ("Newey-West", "NeweyWest(fit, lag, prewhite = FALSE)"),
}


class Quantity(NamedTuple):
    name: str
    meaning: str
    r: str
    """Of `fit`, `level`, the new rows `new`, the response `y`, the only predictor `x`, `cluster` and `lag`."""
    aliases: str = ""
    axis: Axis = SCALAR
    kind: Literal["real", "count", "p-value"] = "real"
    scope: Scope = ALWAYS
    scaled_by_residuals: bool = False
    """A ratio or logarithm of the residuals' size, and so meaningless for a perfect fit."""
    least_rtol: float = 0.0


def _dwtest(name: str, alternative: str, meaning: str) -> Quantity:
    r = f'lmtest::dwtest(fit, alternative = "{alternative}")$p.value'
    return Quantity(f"durbin_watson_p_{name}", meaning, r, "", SCALAR, "p-value", UNWEIGHTED, True)


def _interval(name: str, meaning: str, interval: str, column: str, aliases: str) -> Quantity:
    r = f'predict(fit, new, interval = "{interval}", level = level)[, "{column}"]'
    return Quantity(name, meaning, r, aliases, NEW_ROW, scope=NEW_ROWS)


def _smooth(name: str, against: str, r: str) -> Quantity:
    meaning = f"The 50 points of scatter.smooth's curve through the residuals against {against}"
    return Quantity(name, meaning, f"loess.smooth({r}, resid(fit))$y", "", CURVE, "real", SMOOTHER, True)


def _robust(kind: str) -> list[Quantity]:
    name, call = COVARIANCES[kind]
    vcov, scope = f"sandwich::{call}", CLUSTERED if kind == "cluster" else ROBUST
    p_values = f"lmtest::coeftest(fit, {vcov})[, 4]"
    return [
        Quantity(
            f"{kind}_std_errors",
            f"{name} standard errors",
            f"sqrt(diag({vcov}))",
            f"{kind}_se",
            COEFFICIENT,
            scope=scope,
        ),
        Quantity(
            f"{kind}_p_values", "Their p-values, from t on n - p", p_values, "", COEFFICIENT, "p-value", scope, True
        ),
        Quantity(f"{kind}_vcov", f"{name} covariance matrix", vcov, f"cov_{kind}", MATRIX, scope=scope),
    ]


def _marginal(kind: int, meaning: str) -> list[Quantity]:
    def column(heading: str) -> str:
        rows = 'c(labels(terms(fit)), "Residuals")' if kind == 3 else ""
        return f'car::Anova(fit, type = {kind})[{rows}, "{heading}"]'

    return [
        Quantity(f"type{kind}_sum_sq", meaning, column("Sum Sq"), "", TERM, scope=MARGINAL),
        Quantity(f"type{kind}_f", "Their F values", column("F value"), "", TERM, "real", MARGINAL, True),
        Quantity(f"type{kind}_p_value", "Their p-values", column("Pr(>F)"), "", TERM, "p-value", MARGINAL, True),
    ]


# fmt: off
_TABLE = [
    Quantity("n_obs", "Complete rows of non-zero weight", "nobs(fit)", kind="count"),
    Quantity("rank", "Coefficients estimated", "fit$rank", kind="count"),
    Quantity("df_model", "Rank, less one for an intercept", 'fit$rank - attr(terms(fit), "intercept")', "numdf",
             kind="count"),
    Quantity("df_residual", "Residual degrees of freedom", "df.residual(fit)", "df_resid dendf", kind="count"),
    Quantity("sigma", "Residual standard error", "summary(fit)$sigma", "residual_standard_error"),
    Quantity("residual_variance", "Its square", "sigma(fit)^2", "mse_resid"),
    Quantity("r_squared", "Share of the total sum of squares explained", "summary(fit)$r.squared", "r2"),
    Quantity("adj_r_squared", "R squared adjusted for degrees of freedom", "summary(fit)$adj.r.squared",
             "rsquared_adj adj_r2"),
    Quantity("f_statistic", "F for all predictors together", "summary(fit)$fstatistic[1]", "fvalue",
             scaled_by_residuals=True),
    Quantity("f_p_value", "Upper tail of that F",
             "with(as.list(summary(fit)$fstatistic), pf(value, numdf, dendf, lower.tail = FALSE))",
             kind="p-value", scaled_by_residuals=True),
    Quantity("ss_total", "Total sum of squares: about the mean, or about 0 with no intercept",
             'sum(anova(fit)[["Sum Sq"]])', "sst tss"),
    Quantity("ss_regression", "Sum of squares explained", 'sum(head(anova(fit)[["Sum Sq"]], -1))', "mss"),
    Quantity("ss_residual", "Weighted sum of squared residuals", "deviance(fit)", "deviance rss"),
    Quantity("t_critical", "The t quantile behind every interval", "qt((1 + level) / 2, df.residual(fit))"),
    Quantity("log_likelihood", "Gaussian log-likelihood", "logLik(fit)", "loglik llf", scaled_by_residuals=True),
    Quantity("aic", "Akaike's criterion, counting sigma as a parameter", "AIC(fit)", scaled_by_residuals=True),
    Quantity("bic", "Schwarz's criterion, counting sigma as a parameter", "BIC(fit)", scaled_by_residuals=True),

    Quantity("correlation", "Pearson's correlation of x and y", "cor(x, y)", "cor rvalue", scope=SIMPLE),
    Quantity("x_mean", "Mean of x", "mean(x)", scope=SIMPLE),
    Quantity("y_mean", "Mean of y", "mean(y)", scope=SIMPLE),
    Quantity("sxx", "Sum of squares of x about its mean", "sum((x - mean(x))^2)", scope=SIMPLE),
    Quantity("syy", "Sum of squares of y about its mean", "sum((y - mean(y))^2)", scope=SIMPLE),
    Quantity("sxy", "Sum of products about the means", "sum((x - mean(x)) * (y - mean(y)))", scope=SIMPLE),

    Quantity("durbin_watson", "Durbin-Watson statistic", "lmtest::dwtest(fit)$statistic", "dw",
             scope=UNWEIGHTED, scaled_by_residuals=True),
    _dwtest("greater", "greater", "Its p-value against positive autocorrelation: exact below 100 rows"),
    _dwtest("less", "less", "Its p-value against negative autocorrelation"),
    _dwtest("two_sided", "two.sided", "Its p-value against either"),
    Quantity("breusch_pagan", "Studentized Breusch-Pagan statistic", "lmtest::bptest(fit)$statistic", "bp",
             scope=AUXILIARY, scaled_by_residuals=True),
    Quantity("breusch_pagan_df", "Its degrees of freedom", "lmtest::bptest(fit)$parameter",
             kind="count", scope=AUXILIARY),
    Quantity("breusch_pagan_p_value", "Its p-value", "lmtest::bptest(fit)$p.value",
             kind="p-value", scope=AUXILIARY, scaled_by_residuals=True),
    # The published Shapiro-Wilk routine is itself approximate: at 5,000 rows scipy is up to 2.9e-7 from R in W.
    Quantity("shapiro_w", "Shapiro-Wilk W of the residuals", "shapiro.test(resid(fit))$statistic",
             scope=SHAPIRO, scaled_by_residuals=True, least_rtol=4e-7),
    Quantity("shapiro_p_value", "Its p-value", "shapiro.test(resid(fit))$p.value",
             kind="p-value", scope=SHAPIRO, scaled_by_residuals=True, least_rtol=3e-6),
    Quantity("qq_line_intercept", "Intercept of qqline through the residuals",
             "mean(quantile(resid(fit), c(0.25, 0.75)))", scope=UNWEIGHTED),
    Quantity("qq_line_slope", "Slope of that line", "IQR(resid(fit)) / diff(qnorm(c(0.25, 0.75)))", scope=UNWEIGHTED),

    Quantity("coefficients", "Estimates; none for an aliased column", "coef(fit)", "coef coefs params estimate",
             COEFFICIENT),
    Quantity("std_errors", "Standard errors", "coef(summary(fit))[, 2]", "std_error std_err bse se", COEFFICIENT),
    Quantity("t_values", "Estimate over standard error", "coef(summary(fit))[, 3]", "t_value", COEFFICIENT,
             scaled_by_residuals=True),
    Quantity("p_values", "Two-sided p-values", "coef(summary(fit))[, 4]", "", COEFFICIENT, "p-value",
             scaled_by_residuals=True),
    Quantity("conf_lower", "Lower confidence limits", "confint(fit, level = level)[, 1]", "conf_low", COEFFICIENT),
    Quantity("conf_upper", "Upper confidence limits", "confint(fit, level = level)[, 2]", "conf_high", COEFFICIENT),
    Quantity("vcov", "Covariance matrix of the estimates", "vcov(fit)", "cov_params", MATRIX),
    *(quantity for kind in COVARIANCES for quantity in _robust(kind)),

    Quantity("anova_df", "Degrees of freedom", 'anova(fit)[["Df"]]', "", TERM, "count"),
    Quantity("anova_sum_sq", "Sequential (type I) sums of squares", 'anova(fit)[["Sum Sq"]]', "", TERM),
    Quantity("anova_mean_sq", "Mean squares", 'anova(fit)[["Mean Sq"]]', "", TERM),
    Quantity("anova_f", "F values; none for Residuals", 'anova(fit)[["F value"]]', "", TERM,
             scaled_by_residuals=True),
    Quantity("anova_p_value", "Their p-values", 'anova(fit)[["Pr(>F)"]]', "", TERM, "p-value",
             scaled_by_residuals=True),
    *_marginal(2, "Type II sums of squares: each term after all that do not contain it"),
    *_marginal(3, "Type III sums of squares: each term after all others, under the case's contrasts"),
    Quantity("vif", "Variance inflation factors, generalised for a term of several columns",
             "as.matrix(car::vif(fit))[, 1]", "gvif", TERM_ALONE, scope=INFLATION),

    Quantity("fitted", "Fitted values", "fitted(fit)", "fitted_values", ROW),
    Quantity("residuals", "y less the fitted value, unweighted", "resid(fit)", "resid", ROW),
    Quantity("leverage", "Diagonal of the hat matrix", "hatvalues(fit)", "hatvalues hat hat_matrix_diag", ROW),
    Quantity("rstandard", "Internally studentized residuals", "rstandard(fit)", "resid_studentized_internal", ROW,
             scaled_by_residuals=True),
    Quantity("rstudent", "Externally studentized residuals", "rstudent(fit)", "resid_studentized_external", ROW,
             scaled_by_residuals=True),
    Quantity("cooks_distance", "Cook's distances", "cooks.distance(fit)", "cooks_d", ROW, scaled_by_residuals=True),
    Quantity("dffits", "How far leaving a row out moves its fitted value, in standard errors", "dffits(fit)", "", ROW,
             scaled_by_residuals=True),
    Quantity("covratio", "The determinant of vcov without a row, over that with it", "covratio(fit)", "", ROW,
             scaled_by_residuals=True),
    Quantity("dfbetas", "How far leaving a row out moves each estimate, in standard errors", "dfbetas(fit)", "",
             ROW_BY_COEFFICIENT, scaled_by_residuals=True),

    Quantity("predicted", "Predictions", "predict(fit, new)", "predict", NEW_ROW, scope=NEW_ROWS),
    Quantity("se_fit", "Their standard errors", "predict(fit, new, se.fit = TRUE)$se.fit", "mean_se", NEW_ROW,
             scope=NEW_ROWS),
    _interval("mean_lower", "Lower limits for the mean", "confidence", "lwr", "mean_ci_lower"),
    _interval("mean_upper", "Upper limits for the mean", "confidence", "upr", "mean_ci_upper"),
    _interval("prediction_lower", "Lower limits for a new observation", "prediction", "lwr", "obs_ci_lower"),
    _interval("prediction_upper", "Upper limits for a new observation", "prediction", "upr", "obs_ci_upper"),

    Quantity("residual_quantiles", "min, q1, median, q3 and max of the weighted residuals",
             "quantile(summary(fit)$residuals)", "", QUANTILE),
    Quantity("qq_theoretical", "Normal quantiles of the Q-Q plot, ascending", "qnorm(ppoints(nobs(fit)))", "",
             ORDERED_ROW, scope=UNWEIGHTED),
    _smooth("smooth_by_index", "their position", "seq_along(resid(fit))"),
    _smooth("smooth_by_fitted", "the fitted values", "fitted(fit)"),
]
# fmt: on

QUANTITIES = {quantity.name: quantity for quantity in _TABLE}

# Names that mean different things in different libraries and textbooks.
_AMBIGUOUS = {
    "ssr": "ss_regression ss_residual",
    "sse": "ss_regression ss_residual",
    "ess": "ss_regression ss_residual",
    "df": "df_model df_residual",
    "statistic": "t_values f_statistic",
    "pvalue": "p_values f_p_value",
    "confint": "conf_lower conf_upper",
    "lwr": "mean_lower prediction_lower",
    "upr": "mean_upper prediction_upper",
    "studentizedresiduals": "rstandard rstudent",
    "durbinwatsonp": "durbin_watson_p_greater durbin_watson_p_less durbin_watson_p_two_sided",
}


def out_of_scope(model: Model, kept: Kept) -> dict[str, str]:
    """The quantities that do not apply to this fit, each with the reason."""
    failing = {scope for scope in {quantity.scope for quantity in _TABLE} if not scope.applies(model, kept)}
    return {quantity.name: quantity.scope.reason for quantity in _TABLE if quantity.scope in failing}


def fold(name: str) -> str:
    """Names ignore letter case, dots, underscores, hyphens and spaces."""
    return re.sub(r"[\s._-]", "", name).casefold()


_BY_SPELLING = {fold(name): quantity for quantity in _TABLE for name in (quantity.name, *quantity.aliases.split())}


def is_quantity(name: str) -> bool:
    return fold(name) in _BY_SPELLING


def find_quantity(name: str) -> Quantity:
    if name in QUANTITIES:
        return QUANTITIES[name]
    folded = fold(name)
    if folded in _BY_SPELLING:
        return _BY_SPELLING[folded]
    if folded in _AMBIGUOUS:
        raise RegcheckError(f"{quoted(name)} is ambiguous", f"Write {' or '.join(_AMBIGUOUS[folded].split())}.")
    hint = suggestion(name, QUANTITIES, "`regcheck list quantities` shows the names.")
    raise RegcheckError(f"unknown quantity {quoted(name)}", hint)
