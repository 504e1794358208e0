"""A fitted model that a user holds, read by the same code as its library's bundled adapter."""

from typing import Any

import numpy as np

from regcheck.adapters.serve import Recipes, Request, Values, gathered
from regcheck.errors import RegcheckError, counted, listed, quoted
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.results.elements import Finder

_OTHER_DATA = "Fit it to this case's data, leaving out only the rows in which the model has a missing value."


def values_of_fit(library: str, fit: Any, case: Case) -> Values:
    """Those that the case has a right answer for."""
    request = case.problem._asdict() | {"lag": case.lag}
    read = {"statsmodels": _statsmodels, "sklearn": _scikit_learn, "scipy": _scipy}[library]
    recipes = read(fit, case, request)
    return gathered({name: recipe for name, recipe in recipes.items() if name in case.references})


def _scipy(line: Any, case: Case, request: Request) -> Recipes:
    from regcheck.adapters.with_scipy import recipes

    if not hasattr(line, "intercept_stderr"):
        raise RegcheckError(f"a {type(line).__name__} is not the result of linregress", "Give its values as a dict.")
    return recipes(line, request)


def _statsmodels(fit: Any, case: Case, request: Request) -> Recipes:
    from statsmodels.regression.linear_model import RegressionModel

    from regcheck.adapters.statsmodels_fit import recipes

    if not (isinstance(getattr(fit, "model", None), RegressionModel) and hasattr(fit, "cov_params")):
        raise RegcheckError(
            f"{type(fit).__name__} is not a fitted linear model", "Give an OLS or WLS fit, or its values as a dict."
        )
    if fit.model.endog is None:
        raise RegcheckError("the fit no longer holds its data", "Judge it before calling remove_data().")
    if (rows := len(fit.model.endog)) not in (len(case.kept.complete), len(case.kept.used)):
        raise RegcheckError(
            f"the fit was made on {counted(rows, 'row')}, and R's on {len(case.kept.complete):,}", _OTHER_DATA
        )

    def r_term(label: str) -> str:
        """Raises where the fit has other terms for R's columns, as x + I(x ** 2) is for poly(x, 2, raw = TRUE)."""
        return case.label(axes.TERM, *Finder(case).by_label({label: None}, axes.TERM))

    return recipes(fit, request, r_term)


def _scikit_learn(model: Any, case: Case, request: Request) -> Recipes:
    from sklearn.base import clone

    from regcheck.adapters.with_scikit_learn import recipes, training_data

    if not (hasattr(model, "coef_") and hasattr(model, "intercept_")):
        raise RegcheckError(
            f"{type(model).__name__} is not a fitted linear model", "Call .fit() first, or give its values as a dict."
        )
    columns = _features(model, case)
    if np.any(model.intercept_) and (0 in columns if case.intercept else True):
        problem = "beside the column of ones" if case.intercept else "and this model has none"
        raise RegcheckError(f"the fit has an intercept of its own, {problem}", "Use fit_intercept=False.")
    # A model keeps no data, and other data can have the same coefficients. Its singular values give them away.
    if getattr(model, "singular_", None) is not None:
        again = clone(model).fit(*training_data(request, columns))
        scale = 1 if case.weights is None else again.singular_[0] / (model.singular_[0] or 1)
        if _agree(model.coef_, again.coef_) and not _agree(model.singular_ * scale, again.singular_):
            raise RegcheckError("the fit has the right slopes, but was made on other data", _OTHER_DATA)
    return recipes(model, request, columns)


def _features(model: Any, case: Case) -> list[int]:
    """The column of the model matrix that each feature is."""
    if hasattr(model, "feature_names_in_"):
        columns = list(Finder(case).by_label(dict.fromkeys(model.feature_names_in_), axes.COEFFICIENT))
    else:
        width = len(case.columns)
        columns = list(range(0 if np.size(model.coef_) == width else int(case.intercept), width))
    if len(columns) != np.size(model.coef_):
        raise RegcheckError(
            f"the fit has {counted(np.size(model.coef_), 'coefficient')} where R's has {len(columns)}",
            f"Fit one response on case.predictors: {listed(map(quoted, case.columns[case.intercept :]), 12)}.",
        )
    return columns


def _agree(first: Any, second: Any) -> bool:
    first, second = np.ravel(first), np.ravel(second)
    return first.shape == second.shape and np.allclose(first, second, 0, 1e-5 * np.abs(second).max() + 1e-300)
