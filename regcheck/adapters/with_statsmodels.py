"""statsmodels' ols and wls, through formulas."""

import keyword
import re
from typing import Any

import numpy as np
import pandas as pd
import statsmodels
import statsmodels.formula.api as smf
from statsmodels.graphics.gofplots import ProbPlot
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from regcheck.adapters.serve import Request, serve

_SAME_NAMES = "params bse tvalues pvalues nobs df_model df_resid rsquared rsquared_adj fvalue f_pvalue llf aic bic"
_ANOVA = {"df": "df", "sum_sq": "sum_sq", "mean_sq": "mean_sq", "f": "F", "p_value": "PR(>F)"}
_PREDICTION = ["mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]


def answer(request: Request) -> dict[str, Any]:
    # Names joined by + * : mean the same to R and to statsmodels. Any other formula goes by R's model matrix.
    is_plain = re.fullmatch(r"[\w ~+*:]+", request["formula"], re.ASCII) and not any(
        map(keyword.iskeyword, request["data"])
    )
    formula, data, new_data = _as_written(request) if is_plain else _by_model_matrix(request)
    weights, alpha = request["weights"], 1 - request["level"]
    fit = (smf.ols(formula, data) if weights is None else smf.wls(formula, data, weights=weights)).fit()
    values = {name: getattr(fit, name) for name in _SAME_NAMES.split()} | {
        "sigma": np.sqrt(fit.scale),
        "ss_total": fit.centered_tss if fit.k_constant else fit.uncentered_tss,
        "ss_regression": fit.ess,
        "ss_residual": fit.ssr,
        "conf_lower": fit.conf_int(alpha)[0],
        "conf_upper": fit.conf_int(alpha)[1],
        "vcov": fit.cov_params(),
        "fitted": fit.fittedvalues.to_numpy(),
        "residuals": fit.resid.to_numpy(),
    }
    table = anova_lm(fit)
    values |= {f"anova_{name}": table[column] for name, column in _ANOVA.items()}
    if new_data is not None:
        prediction = fit.get_prediction(new_data).summary_frame(alpha)
        values |= {"predicted": prediction["mean"]} | {name: prediction[name] for name in _PREDICTION}
    if weights is None:
        values |= _diagnostics(fit)
    return values if is_plain else {name: np.asarray(value) for name, value in values.items()}


def _diagnostics(fit: Any) -> dict[str, Any]:
    influence = fit.get_influence()
    values = {
        "leverage": influence.hat_matrix_diag,
        "rstandard": influence.resid_studentized_internal,
        "cooks_distance": np.asarray(influence.cooks_distance[0]),
        "durbin_watson": durbin_watson(fit.resid),
        "qq_theoretical": ProbPlot(fit.resid).theoretical_quantiles,
    }
    if fit.nobs <= 2000:  # it refits once for each row
        values["rstudent"] = influence.resid_studentized_external
    if "Intercept" in fit.params and len(fit.params) > 1:
        values["breusch_pagan"], values["breusch_pagan_p_value"], *_ = het_breuschpagan(fit.resid, fit.model.exog)
    return {name: np.asarray(value) for name, value in values.items()}


def _as_written(request: Request) -> tuple[str, Any, Any]:
    return request["formula"], pd.DataFrame(request["data"]), request["new_data"] and pd.DataFrame(request["new_data"])


def _by_model_matrix(request: Request) -> tuple[str, Any, Any]:
    assign = np.array(request["assign"])
    terms = {f"term{term}": assign == term for term in range(1, len(request["terms"]) + 1)}
    data, new_data = (
        None if x is None else {name: x[:, columns] for name, columns in terms.items()}
        for x in (request["x"], request["new_x"])
    )
    formula = " + ".join([f"y ~ {int(request['intercept'])}", *terms])
    return formula, {**(data or {}), "y": pd.Series(request["y"])}, new_data


if __name__ == "__main__":
    serve("statsmodels", statsmodels.__version__, answer)
