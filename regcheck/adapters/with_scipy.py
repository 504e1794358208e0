"""scipy.stats.linregress, with scipy's own checks on its residuals."""

from typing import Any

import scipy
from scipy import stats

from regcheck.adapters.serve import Request, has_missing_values, serve


def answer(request: Request) -> dict[str, Any]:
    if request["assign"] != [0, 1] or request["weights"] is not None or has_missing_values(request):
        return {"skip": "linregress fits one predictor and an intercept, with no weights or missing values"}
    x, y = request["x"][:, 1], request["y"]
    line = stats.linregress(x, y)
    residuals = y - (line.intercept + line.slope * x)
    shapiro = stats.shapiro(residuals)
    return {
        "coefficients": [line.intercept, line.slope],
        "std_errors": [line.intercept_stderr, line.stderr],
        "p_values": {request["columns"][1]: line.pvalue},
        "correlation": line.rvalue,
        "r_squared": line.rvalue**2,
        "residuals": residuals,
        "shapiro_w": shapiro.statistic,
        "shapiro_p_value": shapiro.pvalue,
        "qq_theoretical": stats.probplot(residuals, fit=False)[0],
    }


if __name__ == "__main__":
    serve("scipy", scipy.__version__, answer)
