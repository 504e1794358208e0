"""scikit-learn's LinearRegression."""

from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import LinearRegression

from regcheck.adapters.serve import Recipes, Request, Values, complete_rows, gathered, has_missing_values, offset, serve


def answer(request: Request) -> Values:
    columns = list(range(request["intercept"], len(request["columns"])))
    if has_missing_values(request) or not columns:
        return {"skip": "LinearRegression needs a predictor, and takes no missing values"}
    model = LinearRegression(fit_intercept=request["intercept"]).fit(*training_data(request, columns))
    return gathered(recipes(model, request, columns))


def training_data(request: Request, columns: list[int]) -> tuple[Any, Any, Any]:
    rows, weights = complete_rows(request), request["weights"]
    y = request["y"] - offset(request)
    return request["x"][rows][:, columns], y[rows], None if weights is None else weights[rows]


def recipes(model: Any, request: Request, columns: list[int]) -> Recipes:
    """`columns` says which column of the model matrix each of the model's features is."""
    x, y, weights = training_data(request, columns)
    coefficients = np.full(len(request["columns"]), np.nan)
    coefficients[columns] = np.ravel(model.coef_)
    if request["intercept"] and 0 not in columns:
        coefficients[0] = np.ravel(model.intercept_)[0]
    found: Recipes = {
        "coefficients": lambda: coefficients,
        "r_squared": lambda: model.score(x, y, sample_weight=weights),
        "fitted": lambda: np.ravel(model.predict(x)) + offset(request)[complete_rows(request)],
    }
    if (new_x := request["new_x"]) is not None:
        found["predicted"] = lambda: np.ravel(model.predict(new_x[:, columns])) + offset(request, "new_offset")
    return found


if __name__ == "__main__":
    serve("scikit-learn", sklearn.__version__, answer)
