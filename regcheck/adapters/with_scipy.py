"""scipy.stats.linregress, with scipy's own checks on its residuals."""

from functools import cache
from typing import Any

import scipy
from scipy import stats

from regcheck.adapters.serve import Recipes, Request, Values, complete_rows, gathered, has_missing_values, offset, serve
from regcheck.errors import RegcheckError

_SCOPE = "linregress fits one predictor and an intercept, with no weights"


def answer(request: Request) -> Values:
    if not _is_a_line(request) or has_missing_values(request):
        return {"skip": f"{_SCOPE} or missing values"}
    return gathered(recipes(stats.linregress(request["x"][:, 1], request["y"] - offset(request)), request))


def recipes(line: Any, request: Request) -> Recipes:
    if not _is_a_line(request):
        raise RegcheckError(f"{_SCOPE}, and this case is no such model")
    rows = complete_rows(request)
    residuals = (request["y"] - offset(request) - (line.intercept + line.slope * request["x"][:, 1]))[rows]
    shapiro = cache(lambda: stats.shapiro(residuals))
    return {
        "coefficients": lambda: [line.intercept, line.slope],
        "std_errors": lambda: [line.intercept_stderr, line.stderr],
        "p_values": lambda: {request["columns"][1]: line.pvalue},
        "correlation": lambda: line.rvalue,
        "r_squared": lambda: line.rvalue**2,
        "residuals": lambda: residuals,
        "shapiro_w": lambda: shapiro().statistic,
        "shapiro_p_value": lambda: shapiro().pvalue,
        "qq_theoretical": lambda: stats.probplot(residuals, fit=False)[0],
    }


def _is_a_line(request: Request) -> bool:
    return list(request["assign"]) == [0, 1] and request["weights"] is None


if __name__ == "__main__":
    serve("scipy", scipy.__version__, answer)
