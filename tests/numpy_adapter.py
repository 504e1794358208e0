"""A correct adapter that shares no code with regcheck: numpy_adapter.py qr|svd fit|inference [PLANTED_FAULT...]"""

import json
import sys
from types import SimpleNamespace

import numpy as np


def by_qr(x, y):
    """The coefficients, a factor of the unscaled covariance, and an orthonormal basis."""
    q, r = np.linalg.qr(x)
    return np.linalg.solve(r, q.T @ y), np.linalg.inv(r), q


def by_svd(x, y):
    lengths = np.linalg.norm(x, axis=0)
    u, s, vt = np.linalg.svd(x / lengths, full_matrices=False)
    factor = vt.T / s / lengths[:, None]
    return factor @ (u.T @ y), factor, u


def kept_columns(x, tol):
    lengths = np.linalg.norm(x, axis=0)
    kept = np.flatnonzero(lengths)
    while True:
        remainders = np.abs(np.linalg.qr(x[:, kept], mode="r").diagonal())
        (aliased,) = np.nonzero(remainders < tol * lengths[kept[: len(x)]])
        if not len(aliased):
            return kept[: len(x)]
        kept = np.delete(kept, aliased[0])


def problem_of(request):
    """The complete rows as x, y and w, beside the request's own keys."""
    x, y = np.array(request["x"], float), np.array(request["y"], float)
    w = np.array(request["weights"] or np.ones(len(y)), float)
    complete = ~(np.isnan(x).any(axis=1) | np.isnan(y) | np.isnan(w))
    new = request["new_x"] and np.array(request["new_x"], float)
    arrays = {"x": x[complete], "y": y[complete], "w": w[complete], "new": new, "complete": complete}
    sizes = {"n": np.count_nonzero(w[complete]), "p": x.shape[1]}
    return SimpleNamespace(**request | arrays | sizes, predictors=x[complete, int(request["intercept"]) :])


@np.errstate(all="ignore")
def fit(problem, solver, with_inference):
    x, y, w = problem.x, problem.y, problem.w
    used = w > 0
    roots = np.sqrt(w[used])
    kept = kept_columns(x[used] * roots[:, None], problem.tol)
    beta, factor, basis = solver(x[used][:, kept] * roots[:, None], y[used] * roots)

    def by_column(values):
        whole = np.full(x.shape[1], np.nan)
        whole[kept] = values
        return whole

    n, residuals = len(roots), y - x[:, kept] @ beta
    df, rss = n - len(kept), w @ residuals**2
    sigma = np.sqrt(rss / df) if df else np.nan
    errors = sigma * np.linalg.norm(factor, axis=1)
    total = w @ (y - (np.average(y, weights=w) if problem.intercept else 0)) ** 2
    values = {
        "coefficients": by_column(beta),
        "std_errors": by_column(errors),
        "sigma": sigma,
        "df_residual": df,
        "r_squared": 1 - rss / total if len(kept) > problem.intercept else 0.0,
    }
    if problem.new is not None:
        values["predicted"] = problem.new[:, kept] @ beta
    if with_inference:
        from scipy import special

        margin = -special.stdtrit(df, (1 - problem.level) / 2) * errors
        leverage = (basis**2).sum(axis=1)
        standard = roots * residuals[used] / (sigma * np.sqrt(1 - leverage))
        values |= {
            "t_values": by_column(beta / errors),
            "p_values": by_column(2 * special.stdtr(df, -np.abs(beta / errors))),
            "conf_lower": by_column(beta - margin),
            "conf_upper": by_column(beta + margin),
            "ss_residual": rss,
            "log_likelihood": (np.log(w[used]).sum() - n * (np.log(2 * np.pi * rss / n) + 1)) / 2,
            "fitted": y - residuals,
            "residuals": residuals,
            "leverage": leverage,
            "rstandard": standard,
            "cooks_distance": standard**2 * leverage / (1 - leverage) / len(kept),
        }
    return values


def main(solver, scope, *faults):
    if faults:
        from planted import FAULTS
    print(json.dumps({"meta": {"name": f"numpy {solver}"}}))
    for line in sys.stdin:
        problem = problem_of(json.loads(line))
        values = fit(problem, {"qr": by_qr, "svd": by_svd}[solver], scope == "inference")
        for is_struck, spoil in (FAULTS[name] for name in faults):
            if is_struck(problem):
                values |= spoil(values)
        print(json.dumps({problem.case: values}, default=lambda array: array.tolist()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
