"""For each cause, a case and results that show it: from a real library, or from a few direct lines of numpy."""

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import integrate, stats
from sklearn.linear_model import LinearRegression
from statsmodels.stats.diagnostic import het_breuschpagan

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


shows("anova-type-2", "correlated-predictors")(lambda c: anova(c, 3))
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


@shows("dw-exact", "factor-after-numeric")
@shows("dw-exact", "autocorrelated-100")
def _(case):
    d, roots = durbin_watson_null(case)

    def imhof(u):
        return np.sin(np.arctan((roots - d) * u).sum() / 2) / u / np.prod((1 + ((roots - d) * u) ** 2) ** 0.25)

    return {"durbin_watson_p_greater": 0.5 - integrate.quad(imhof, 0, 50, epsabs=1e-13, epsrel=1e-13)[0] / np.pi}
