"""scikit-learn's LinearRegression."""

from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import LinearRegression

from regcheck.adapters.serve import Request, has_missing_values, serve


def answer(request: Request) -> dict[str, Any]:
    first = int(request["intercept"])
    x, y, weights = request["x"][:, first:], request["y"], request["weights"]
    if has_missing_values(request) or not x.size:
        return {"skip": "LinearRegression needs a predictor, and takes no missing values"}
    model = LinearRegression(fit_intercept=request["intercept"]).fit(x, y, sample_weight=weights)
    values = {
        "coefficients": np.append([model.intercept_] * first, model.coef_),
        "r_squared": model.score(x, y, sample_weight=weights),
        "fitted": model.predict(x),
    }
    if request["new_x"] is not None and not np.isnan(request["new_x"]).any():
        values["predicted"] = model.predict(request["new_x"][:, first:])
    return values


if __name__ == "__main__":
    serve("scikit-learn", sklearn.__version__, answer)
