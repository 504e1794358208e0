"""An adapter for linearmodels' IV2SLS, which is OLS without instruments: regcheck run -- python with_linearmodels.py"""

import linearmodels
import numpy as np

from regcheck.adapters.serve import serve


def answer(request):
    weights = request["weights"]
    if request["offset"] is not None or (weights is not None and (weights == 0).any()):
        return {"skip": "no offset, and no weight of 0"}
    model = linearmodels.IV2SLS(request["y"], request["x"], None, None, weights=weights)
    fit = model.fit(cov_type="unadjusted")
    lower, upper = fit.conf_int(request["level"]).to_numpy().T
    values = {
        "coefficients": fit.params,
        "t_values": fit.tstats,
        "conf_lower": lower,
        "conf_upper": upper,
        "n_obs": fit.nobs,
        "df_model": fit.df_model,
        "df_residual": fit.df_resid,
        "residual_variance": fit.s2,
        "r_squared": fit.rsquared,
        "adj_r_squared": fit.rsquared_adj,
        "f_statistic": fit.f_statistic.stat,
        "f_p_value": fit.f_statistic.pval,
        "ss_total": fit.total_ss,
        "ss_regression": fit.model_ss,
        "ss_residual": fit.resid_ss,
        "fitted": fit.fitted_values,
        "residuals": fit.resids,
    }
    fits = {
        "": fit,
        "hc0_": model.fit(),
        "hc1_": model.fit(debiased=True),
        "hac_": model.fit(cov_type="kernel", bandwidth=request["lag"]),
    }
    if request["cluster"] is not None:
        fits["cluster_"] = model.fit(cov_type="clustered", clusters=np.array(request["cluster"], float)[model.notnull])
    for kind, each in fits.items():
        values |= {f"{kind}std_errors": each.std_errors, f"{kind}p_values": each.pvalues, f"{kind}vcov": each.cov}
    return {name: np.asarray(value) for name, value in values.items()}


serve("linearmodels", linearmodels.__version__, answer)
