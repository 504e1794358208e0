"""An adapter for polars-ds' lin_reg_report: regcheck run -- python with_polars_ds.py"""

import numpy as np
import polars as pl
import polars_ds

from regcheck.adapters.serve import has_missing_values, serve

COLUMNS = {"coefficients": "beta", "std_errors": "std_err", "t_values": "t", "p_values": "p>|t|"}
LIMITS = {"conf_lower": "0.025", "conf_upper": "0.975"}


def answer(request):
    first, weights = int(request["intercept"]), request["weights"]
    predictors = {f"x{number}": column for number, column in enumerate(request["x"].T[first:])}
    if request["offset"] is not None or has_missing_values(request) or not predictors:
        return {"skip": "it needs a predictor, and no offset or missing values"}
    data = pl.DataFrame({**predictors, "y": request["y"], "w": weights})
    settings = {"target": "y", "weights": None if weights is None else "w", "add_bias": request["intercept"]}

    def report(**more):
        """The library puts the intercept last, and R first."""
        table = data.select(polars_ds.lin_reg_report(*predictors, **settings, **more).alias("fit")).unnest("fit")
        return {name: np.roll(table[name].to_numpy(), first) for name in table.columns}

    fit = report()
    values = {name: fit[column] for name, column in (COLUMNS | (LIMITS if request["level"] == 0.95 else {})).items()}
    values |= {"r_squared": fit["r2"][0], "adj_r_squared": fit["adj_r2"][0]}
    for kind in ("hc0", "hc1", "hc2", "hc3") if weights is None else ():  # it has these for unweighted fits only
        robust = report(std_err=kind)
        values |= {f"{kind}_std_errors": robust[f"{kind}_se"], f"{kind}_p_values": robust["p>|t|"]}
    return values


serve("polars-ds", polars_ds.__version__, answer)
