"""Writes results.json: statsmodels on the basic cases. Run it as `python write_results.py > results.json`."""

import json

import statsmodels
import statsmodels.api as sm

import regcheck

results = {"meta": {"name": "statsmodels", "version": statsmodels.__version__}}
for case in regcheck.cases(tag="basic"):
    fit = sm.OLS(case.y, case.x).fit()
    lower, upper = fit.conf_int(1 - case.level).T
    results[case.id] = {
        "coefficients": fit.params.tolist(),
        "std_errors": fit.bse.tolist(),
        "t_values": fit.tvalues.tolist(),
        "p_values": fit.pvalues.tolist(),
        "conf_lower": lower.tolist(),
        "conf_upper": upper.tolist(),
        "df_residual": fit.df_resid,
        "sigma": fit.scale**0.5,
        "r_squared": fit.rsquared,
        "adj_r_squared": fit.rsquared_adj,
        "f_statistic": fit.fvalue,
        "f_p_value": fit.f_pvalue,
        "log_likelihood": fit.llf,
    }
print(json.dumps(results, indent=1))
