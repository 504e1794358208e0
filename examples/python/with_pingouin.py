"""An adapter for pingouin's linear_regression: regcheck run -- python with_pingouin.py"""

import pingouin

from regcheck.adapters.serve import has_missing_values, serve


def answer(request):
    intercept = request["intercept"]
    x, y = request["x"][:, int(intercept) :], request["y"]
    if request["offset"] is not None or has_missing_values(request) or len(y) < 3 or not x.size:
        return {"skip": "it needs a predictor and three rows, and no offset or missing values"}
    fit = pingouin.linear_regression(
        x, y, add_intercept=intercept, weights=request["weights"], alpha=1 - request["level"], as_dataframe=False
    )
    lower, upper = (fit[name] for name in fit if name.startswith("CI"))
    return {name: fit[name] for name in ("coef", "se", "r2", "adj_r2", "df_model", "df_resid", "residuals")} | {
        "t_values": fit["T"],
        "p_values": fit["pval"],
        "conf_lower": lower,
        "conf_upper": upper,
        "fitted": fit["pred"],
    }


serve("pingouin", pingouin.__version__, answer)
