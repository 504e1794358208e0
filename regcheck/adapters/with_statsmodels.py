"""statsmodels' ols and wls: through a formula where its users would write one, and otherwise on R's model matrix."""

from typing import Any

import numpy as np
import statsmodels
from statsmodels.regression.linear_model import OLS, WLS

from regcheck.adapters.patsy_model import patsy_model
from regcheck.adapters.serve import Request, Values, complete_rows, gathered, offset, serve
from regcheck.adapters.statsmodels_fit import matching_columns, recipes
from regcheck.model import axes
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES

_BY_COLUMN = (axes.COEFFICIENT, axes.MATRIX, axes.ROW_BY_COEFFICIENT)


def answer(request: Request) -> Values:
    kind, weights = (OLS, {}) if request["weights"] is None else (WLS, {"weights": request["weights"]})
    if written := patsy_model(request):
        model = kind.from_formula(written.formula, written.data, **weights)
        x = request["x"][complete_rows(request)]
        is_same = model.exog.shape == x.shape and matching_columns(model.exog, x) is not None
        if is_same or _is_recoding(model.exog, x):
            found = recipes(model.fit(), request, written.r_term)
            return gathered({name: found[name] for name in found if is_same or not _depends_on_coding(name)})
    # A fit with no formula has no terms, and so no ANOVA tables.
    model = kind(request["y"] - offset(request), request["x"], missing="drop", **weights)
    return gathered(recipes(model.fit(), request))


def _is_recoding(theirs: Array, x: Array) -> bool:
    """For y ~ g:h, R makes a column too many and drops it. patsy makes other columns, and the same fit."""
    if len(theirs) != len(x) or theirs.shape[1] >= x.shape[1]:
        return False
    return len({_rank(theirs), _rank(x), _rank(np.hstack([theirs, x]))}) == 1


def _rank(x: Any) -> int:
    sizes = np.abs(x).max(axis=0)
    return int(np.linalg.matrix_rank(x / np.where(sizes > 0, sizes, 1)))


def _depends_on_coding(name: str) -> bool:
    return QUANTITIES[name].axis in _BY_COLUMN or name.startswith("type3_")


if __name__ == "__main__":
    serve("statsmodels", statsmodels.__version__, answer)
