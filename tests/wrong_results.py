"""For each cause, a case and results that show it: from a real library, or from a few direct lines of numpy."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LinearRegression, Ridge
from statsmodels.stats.diagnostic import het_breuschpagan

import regcheck

WRONG = []


def shows(cause, id):
    def register(make):
        WRONG.append((cause, id, make))
        return make

    return register


def ols(case):
    return (sm.OLS(case.y, case.x) if case.weights is None else sm.WLS(case.y, case.x, case.weights)).fit()


def lstsq(x, y):
    return np.linalg.lstsq(x, y, rcond=None)[0]


def sklearn(case):
    return LinearRegression(fit_intercept=case.intercept).fit(case.predictors, case.y)


def sklearn_coefficients(case):
    return {"coefficients": [sklearn(case).intercept_, *sklearn(case).coef_]}


def intervals(case):
    return ols(case).get_prediction(case.new_x).summary_frame()


def r(case, name):
    return np.array(case.references[name].values)


shows("rounded", "heights")(lambda c: {"coefficients": ols(c).params.round(4), "sigma": round(ols(c).scale ** 0.5, 4)})
shows("single-precision", "heights")(lambda c: {"residuals": ols(c).resid.astype(np.float32)})
shows("single-precision", "amazon")(lambda c: {"residuals": sm.OLS(c.y.astype("f").astype("d"), c.x).fit().resid})
shows("reordered", "ad-spend")(lambda c: {"coefficients": stats.linregress(c.x[:, 1], c.y)[:2]})
shows("variance-divisor-n", "ad-spend")(lambda c: {"sigma": ols(c).resid.std()})
shows("variance-divisor-n-1", "ad-spend")(lambda c: {"sigma": ols(c).resid.std(ddof=1)})
shows("variance-for-sigma", "ad-spend")(lambda c: {"sigma": ols(c).scale})
shows("infinite-variance", "saturated")(lambda c: {"std_errors": np.full(3, np.inf), "t_values": np.zeros(3)})
shows("normal-for-t", "ad-spend")(lambda c: {"p_values": sm.OLS(c.y, c.x).fit(use_t=False).pvalues})
shows("normal-for-t", "ad-spend")(lambda c: {"conf_lower": sm.OLS(c.y, c.x).fit(use_t=False).conf_int()[:, 0]})
shows("one-sided-p", "ad-spend")(lambda c: {"p_values": stats.t.sf(abs(ols(c).tvalues), 8)})
shows("tail-by-subtraction", "heights")(lambda c: {"p_values": 2 * (1 - stats.t.cdf(ols(c).tvalues, 1373))})
shows("tail-by-subtraction", "timestamps")(lambda c: {"f_p_value": 1 - stats.f.cdf(r(c, "f_statistic"), 1, 28)})
shows("wrong-level", "level-90")(lambda c: {"conf_upper": ols(c).conf_int()[:, 1]})
shows("wrong-level", "ad-spend")(lambda c: {"t_critical": stats.t.ppf(0.95, 8)})
shows("centred-r-squared", "ad-spend-no-intercept")(lambda c: {"r_squared": sklearn(c).score(c.x, c.y)})
shows("uncentred-r-squared", "ad-spend")(lambda c: {"r_squared": 1 - ols(c).ssr / (c.y @ c.y)})
shows("r-for-r-squared", "ad-spend")(lambda c: {"r_squared": stats.linregress(c.x[:, 1], c.y).rvalue})
shows("intercept-omitted", "ad-spend")(lambda c: {"coef": sm.OLS(c.data.y, c.data[["x"]]).fit().params})
shows("intercept-added", "ad-spend-no-intercept")(lambda c: {"coef": stats.linregress(c.x[:, 0], c.y).slope})
shows("swapped-sums-of-squares", "ad-spend")(lambda c: {"ss_regression": ols(c).ssr, "ss_residual": ols(c).ess})
shows("swapped-intervals", "ad-spend")(lambda c: {"mean_lower": intervals(c).obs_ci_lower})
shows("residual-sign", "ad-spend")(lambda c: {"residuals": ols(c).fittedvalues - c.y})
shows("weights-ignored", "uneven-weights")(lambda c: {"coefficients": lstsq(c.x, c.y)})
shows("weights-squared", "zero-weight")(lambda c: {"coef": np.polyfit(c.x[:, 1], c.y, 1, w=c.weights)[::-1]})
shows("frequency-weights", "uneven-weights")(lambda c: {"sigma": np.sqrt(ols(c).ssr / (c.weights.sum() - 3))})
shows("zero-weights-counted", "zero-weight")(lambda c: {"std_errors": ols(c).bse, "df_residual": ols(c).df_resid})
shows("weighted-residuals", "uneven-weights")(lambda c: {"residuals": ols(c).wresid})
shows("minimum-norm", "duplicate-column")(lambda c: {"coefficients": ols(c).params, "std_errors": ols(c).bse})
shows("minimum-norm", "dummy-trap")(sklearn_coefficients)
shows("aliased-as-zero", "duplicate-column")(lambda c: {"coef": np.insert(lstsq(c.x[:, [0, 1, 3]], c.y), 2, 0)})
shows("df-counts-aliased", "dummy-trap")(lambda c: {"cooks_distance": ols(c).get_influence().cooks_distance[0]})
shows("df-counts-aliased", "dummy-trap")(lambda c: {"sigma": np.sqrt(ols(c).ssr / (21 - 5))})
shows("rank-cutoff", "timestamps")(lambda c: {"coefficients": ols(c).params, "r_squared": ols(c).rsquared})
shows("rank-cutoff", "mixed-scales")(lambda c: {"coef": np.linalg.lstsq(c.x, c.y, rcond=1e-6)[0]})
shows("lost-digits", "timestamps")(lambda c: {"coefficients": np.linalg.inv(c.x.T @ c.x) @ (c.x.T @ c.y)})
shows("lost-digits", "amazon")(lambda c: {"coef": np.linalg.solve(*((c.x.T @ m).astype("f") for m in (c.x, c.y)))})
shows("missing-as-zero", "missing-values")(lambda c: {"coef": lstsq(np.nan_to_num(c.x), np.nan_to_num(c.y))})
shows("aic-without-sigma", "ad-spend")(lambda c: {"aic": ols(c).aic, "bic": ols(c).bic})
shows("residuals-over-sigma", "high-leverage")(lambda c: {"rstandard": ols(c).resid_pearson})
shows("swapped-studentized", "high-leverage")(lambda c: {"rstudent": ols(c).get_influence().resid_studentized})
shows("bp-not-studentized", "unequal-variance")(lambda c: {"bp": het_breuschpagan(ols(c).resid, c.x, robust=False)[0]})
shows("dw-other-alternative", "amazon")(lambda c: {"durbin_watson_p_greater": 1 - r(c, "durbin_watson_p_greater")})
shows("dw-other-alternative", "amazon")(lambda c: {"durbin_watson_p_greater": 2 * r(c, "durbin_watson_p_greater")})
shows("qq-weibull", "eleven-rows")(lambda c: {"qq_theoretical": sm.ProbPlot(ols(c).resid).theoretical_quantiles})
shows("qq-filliben", "eleven-rows")(lambda c: {"qq_theoretical": stats.probplot(ols(c).resid, fit=False)[0]})


def anova(case, kind):
    fit = (
        smf.ols(case.formula, case.data).fit()
        if case.weights is None
        else smf.wls(case.formula, case.data, weights=case.weights).fit()
    )
    return {"anova_sum_sq": sm.stats.anova_lm(fit, typ=kind).sum_sq.drop("Intercept", errors="ignore")}


shows("anova-type-3", "interaction")(lambda c: anova(c, 3))
shows("anova-type-2", "interaction")(lambda c: anova(c, 2))
shows("anova-factors-first", "factor-after-numeric")(lambda c: anova(c, 1))
shows("anova-keeps-aliased", "duplicate-column")(lambda c: anova(c, 1))
shows("weights-ignored", "uneven-weights")(lambda c: anova(c, 1) | {"coefficients": ols(c).params})


@shows("lost-digits", "timestamps")
def _(case):
    x, y, n = case.x[:, 1].tolist(), case.y.tolist(), case.n_rows
    sxx = sum(a * a for a in x) - sum(x) ** 2 / n
    slope = (sum(a * b for a, b in zip(x, y, strict=True)) - sum(x) * sum(y) / n) / sxx
    return {"sxx": sxx, "coefficients": [(sum(y) - slope * sum(x)) / n, slope]}


@shows("prediction-without-sqrt", "ad-spend")
def _(case):
    fit, frame = ols(case), intervals(case)
    return {
        "prediction_upper": frame["mean"] + stats.t.ppf(0.975, 8) * fit.scale**0.5 * (1 + frame.mean_se**2 / fit.scale)
    }


@shows("likelihood-without-weights", "uneven-weights")
def _(case):
    residuals = ols(case).wresid
    return {"log_likelihood": stats.norm.logpdf(residuals, scale=np.sqrt(np.mean(residuals**2))).sum()}


def durbin_watson_null(case):
    """The statistic and its eigenvalues, by the textbook's n-by-n matrices."""
    n, p = case.x.shape
    m, d = np.eye(n) - case.x @ np.linalg.pinv(case.x), np.diff(np.eye(n), axis=0)
    return sm.stats.durbin_watson(ols(case).resid), np.linalg.eigvalsh(m @ d.T @ d @ m)[p:]


@shows("dw-normal-approximation", "autocorrelated-99")
def _(case):
    d, roots = durbin_watson_null(case)
    return {"durbin_watson_p_greater": stats.norm.cdf(d, roots.mean(), np.sqrt(2 * roots.var() / (len(roots) + 2)))}


def by_formula(case, formula):
    return smf.ols(formula, case.data).fit()


def recoded(case, coding):
    return by_formula(case, f"y ~ x * C(g, {coding})").params.to_numpy()[[0, 3, 1, 2, 4, 5]]


def robust(case, kind, **options):
    return sm.OLS(case.y, case.x).fit(cov_type=kind, cov_kwds=options)


def clustered(case, **options):
    return robust(case, "cluster", groups=case.cluster.astype(int), **options)


def renamed(values, name):
    return {name: values["anova_sum_sq"]}


def complete_y(case):
    return np.nan_to_num(case.x)[~np.isnan(case.y)], case.y[~np.isnan(case.y)]


def gram_inverse(case):
    return np.linalg.inv(case.x.T @ case.x)


shows("missing-as-zero", "missing-values")(lambda c: {"coef": lstsq(*complete_y(c))})
shows("x-y-exchanged", "ad-spend")(lambda c: {"coef": np.polyfit(c.y, c.x[:, 1], 1)[::-1]})
shows("factor-as-number", "factor-after-numeric")(lambda c: {"r2": by_formula(c, "y ~ x + g.cat.codes").rsquared})
shows("other-baseline", "interaction")(lambda c: {"coef": recoded(c, "Treatment(2)"), "fitted": ols(c).fittedvalues})
shows("other-contrasts", "interaction")(lambda c: {"coef": recoded(c, "Sum")})
shows("other-contrasts", "interaction")(lambda c: {"coef": recoded(c, "Helmert")})
shows("weights-normalised", "uneven-weights")(lambda c: {"sigma": np.sqrt(ols(c).scale / c.weights.mean())})
shows("other-column-dropped", "duplicate-column")(
    lambda c: {"coef": np.insert(lstsq(c.x[:, [0, 2, 3]], c.y), 1, np.nan)}
)
shows("slope-rounded", "ad-spend")(lambda c: {"coefficients": [-2.28, 2.61]})
shows("determinant-out-of-range", "tiny-determinant")(
    lambda c: {"covratio": ols(c).get_influence().cov_ratio, "n_obs": c.n_rows}
)
shows("zero-variance", "two-points")(lambda c: {"std_errors": [0, 0], "sigma": 0})
shows("noise-for-variance", "saturated")(lambda c: {"sigma": np.sqrt(ols(c).ssr / 3) + 1e-15})
shows("aliasing-unnoticed", "duplicate-column")(lambda c: {"std_errors": [0.5, 8e13, 8e13, 0.1]})
shows("vcov-unscaled", "ad-spend")(lambda c: {"vcov": ols(c).normalized_cov_params})
shows("wald-chi-square", "correlated-predictors")(
    lambda c: {"f_p_value": sm.OLS(c.y, c.x).fit().wald_test(np.eye(4)[1:], use_f=False, scalar=True).pvalue}
)
shows("df-model-counts-intercept", "ad-spend")(lambda c: {"df_model": 2, "r_squared": ols(c).rsquared})
shows("weighted-fitted", "uneven-weights")(lambda c: {"fitted": ols(c).model.wexog @ ols(c).params})
shows("lost-digits", "timestamps")(
    lambda c: {"coef": r(c, "coefficients"), "vcov": r(c, "sigma") ** 2 * gram_inverse(c)}
)
shows("anova-type-1", "interaction")(lambda c: {"type2_sum_sq": r(c, "anova_sum_sq")})
shows("anova-type-2", "interaction")(lambda c: renamed(anova(c, 2), "type3_sum_sq"))
shows("anova-type-3", "interaction")(lambda c: renamed(anova(c, 3), "type2_sum_sq"))
shows("type-3-sum-contrasts", "two-way-treatment")(lambda c: {"type3_f": r(regcheck.case("two-way-sum"), "type3_f")})
shows("vif-without-intercept", "correlated-predictors")(
    lambda c: {"vif": [1 / (1 - sm.OLS(c.x[:, i], np.delete(c.x, [0, i], 1)).fit().rsquared) for i in (1, 2, 3)]}
)
shows("classical-errors", "unequal-variance")(lambda c: {"hc3_std_errors": ols(c).bse})
shows("cluster-errors", "few-clusters")(lambda c: {"std_errors": clustered(c).bse})
shows("hac-errors", "amazon")(lambda c: {"std_errors": robust(c, "HAC", maxlags=c.lag).bse})
shows("hac-small-sample", "amazon")(lambda c: {"hac_se": robust(c, "HAC", maxlags=c.lag, use_correction=True).bse})
shows("hac-df", "nist-longley")(
    lambda c: {"hac_p_values": 2 * stats.t.sf(abs(r(c, "coefficients") / r(c, "hac_std_errors")), 15)}
)
shows("hc-small-sample", "amazon")(lambda c: {"hc3_std_errors": ols(c).HC3_se * np.sqrt(17 / 15)})
shows("robust-p-from-normal", "amazon")(
    lambda c: {"hc1_p_values": robust(c, "HC1").pvalues, "p_values": ols(c).pvalues}
)
shows("cluster-df", "few-clusters")(
    lambda c: {
        "cluster_p_values": ols(c).get_robustcov_results("cluster", groups=c.cluster.astype(int), use_t=True).pvalues
    }
)
shows("cluster-without-g-factor", "few-clusters")(
    lambda c: {"cluster_vcov": clustered(c, use_correction=False).cov_params() * (c.n_rows - 1) / ols(c).df_resid}
)
shows("cluster-without-n-factor", "few-clusters")(
    lambda c: {"cluster_vcov": clustered(c).cov_params() * ols(c).df_resid / (c.n_rows - 1)}
)
for kind in range(4):
    for name in ("std_errors", f"hc{(kind + 1) % 4}_std_errors"):
        shows(f"hc{kind}-errors", "high-leverage")(lambda c, kind=kind, name=name: {name: robust(c, f"HC{kind}").bse})


@shows("ridge-penalty", "ad-spend")
@shows("ridge-penalty", "timestamps")
def _(case):
    fit = Ridge().fit(case.predictors, case.y)
    return {"coefficients": [fit.intercept_, *fit.coef_]}


@shows("other-polynomials", "nist-pontius")
def _(case):
    x = case.x[:, 1] - case.x[:, 1].mean()
    square = x**2 - np.polyval(np.polyfit(x, x**2, 1), x)
    return {"coefficients": [case.y.mean(), *(column @ case.y / np.linalg.norm(column) for column in (x, square))]}


@shows("missing-pairwise", "missing-values")
def _(case):
    frame = pd.DataFrame({"x": case.x[:, 1], "y": case.y})
    slope = frame.x.cov(frame.y) / frame.x.var()
    return {"coefficients": [frame.y.mean() - slope * frame.x.mean(), slope]}


@shows("centred-regression-sum", "ad-spend-no-intercept")
def _(case):
    explained = np.sum((ols(case).fittedvalues - case.y.mean()) ** 2)
    return {"ss_regression": explained, "r_squared": explained / (explained + ols(case).ssr)}
