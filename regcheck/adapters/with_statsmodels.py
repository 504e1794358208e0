"""statsmodels' ols and wls: through a formula where its users would write one, and otherwise on R's model matrix."""

import statsmodels
from statsmodels.regression.linear_model import OLS, WLS

from regcheck.adapters.designs import is_recoding, matching_columns
from regcheck.adapters.patsy_model import patsy_model
from regcheck.adapters.serve import Request, Values, complete_rows, gathered, offset, serve
from regcheck.adapters.statsmodels_fit import recipes


def answer(request: Request) -> Values:
    kind, weights = (OLS, {}) if request["weights"] is None else (WLS, {"weights": request["weights"]})
    if written := patsy_model(request):
        model = kind.from_formula(written.formula, written.data, **weights)
        x = request["x"][complete_rows(request)]
        if (model.exog.shape == x.shape and matching_columns(model.exog, x)) or is_recoding(model.exog, x):
            return gathered(recipes(model.fit(), request, written.r_term))
    # A fit with no formula has no terms, and so no ANOVA tables.
    model = kind(request["y"] - offset(request), request["x"], missing="drop", **weights)
    return gathered(recipes(model.fit(), request))


if __name__ == "__main__":
    serve("statsmodels", statsmodels.__version__, answer)
