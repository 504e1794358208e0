"""An adapter for pyfixest's feols: regcheck run -- python with_pyfixest.py"""

import numpy as np
import pandas as pd
import pyfixest

from regcheck.adapters.serve import serve


def answer(request):
    if request["offset"] is not None or (request["weights"] is not None and (request["weights"] == 0).any()):
        return {"skip": "no offset, and no weight of 0"}
    first = int(request["intercept"])
    predictors = [f"x{number}" for number in range(first, len(request["columns"]))]
    data = pd.DataFrame(request["x"][:, first:], columns=predictors)
    data = data.assign(y=request["y"], w=request["weights"], cluster=request["cluster"], time=data.index)
    formula = f"y ~ {' + '.join(predictors) or 1}" + ("" if first else " - 1")
    fit = pyfixest.feols(formula, data, weights=None if request["weights"] is None else "w")

    def in_order(values):
        """R's order, with no number for a column that was dropped."""
        return values.reindex(["Intercept"] * first + predictors).to_numpy()

    lower, upper = in_order(fit.confint(alpha=1 - request["level"])).T
    values = {
        "coefficients": in_order(fit.coef()),
        "std_errors": in_order(fit.se()),
        "t_values": in_order(fit.tstat()),
        "p_values": in_order(fit.pvalue()),
        "conf_lower": lower,
        "conf_upper": upper,
        "n_obs": fit._N,
        "r_squared": fit._r2,
        "adj_r_squared": fit._adj_r2,
        "fitted": fit.predict(),
        "residuals": fit.resid(),
    }
    covariances = {kind: (kind.upper(),) for kind in ("hc1", "hc2", "hc3")}
    covariances["hac"] = ("NW", {"lag": request["lag"], "time_id": "time"})
    if request["cluster"] is not None:
        covariances["cluster"] = ({"CRV1": "cluster"},)
    for kind, arguments in covariances.items():
        fit.vcov(*arguments)
        values |= {f"{kind}_std_errors": in_order(fit.se()), f"{kind}_p_values": in_order(fit.pvalue())}
    return {name: np.asarray(value) for name, value in values.items()}


serve("pyfixest", pyfixest.__version__, answer)
