"""Causes in robust covariances. Each kind is a cause of its own, so that accepting one passes no other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from regcheck.explain.catalogue.shared import np, statistics
from regcheck.explain.cause import Cause, Override, Variant, reports, steps
from regcheck.model.quantities import COVARIANCES

if TYPE_CHECKING:
    from regcheck.explain.trial import Trial


def _everywhere(kind: str | None) -> Variant:
    """This kind of covariance in place of each of the others, and in whatever follows from them."""
    overrides: dict[str, Override] = {
        f"{other}_vcov": lambda fit, _: statistics.covariance(fit, kind) for other in COVARIANCES if other != kind
    }
    if kind:
        overrides |= {
            "vcov": lambda fit, _: statistics.covariance(fit, kind),
            "f_statistic": lambda fit, _: statistics.wald_f(fit),
            "se_fit": lambda fit, _: statistics.se_fit(fit),
        }
    return steps(**overrides)


def _kind_given(kind: str) -> Cause:
    return Cause(
        f"{kind}-errors",
        "convention",
        f"Yours are {COVARIANCES[kind][0].replace('Clustered', 'clustered')} standard errors, or follow from them, "
        "where R's are of another kind.",
        f"Report them as {kind}_std_errors, {kind}_p_values and {kind}_vcov, or ask for the kind that is meant.",
        [_everywhere(kind)],
        rare=True,
    )


def _clusters(fit: Trial) -> int:
    return int(fit.work_out("n_clusters"))


def _inflated(fit: Trial, meat: Any) -> Any:
    return meat * fit.n_obs / fit.df_residual


def _from_the_normal(kind: str) -> Override:
    return lambda fit, _: statistics.robust_p_values(fit, kind, np.inf)


# fmt: off
CAUSES = [
    *map(_kind_given, COVARIANCES),
    Cause("classical-errors", "bug",
          "R's errors here are robust; yours are the classical ones, or follow from them.",
          "Ask for the robust covariance, or report these as std_errors.",
          [_everywhere(None)], rare=True),
    Cause("cluster-without-g-factor", "convention",
          "R multiplies a clustered covariance by G / (G - 1), for G clusters; yours does not.",
          "Turn on the correction for the number of clusters.",
          [steps(cluster_factor=lambda fit, factor: factor * (_clusters(fit) - 1) / _clusters(fit))]),
    Cause("cluster-without-n-factor", "convention",
          "R multiplies a clustered covariance by (n - 1) / (n - p); yours does not.",
          "Turn on the correction for the number of coefficients.",
          [steps(cluster_factor=lambda fit, factor: factor * fit.df_residual / (fit.n_obs - 1))]),
    Cause("hac-small-sample", "convention",
          "R's Newey-West covariance has no small-sample factor; yours is multiplied by n / (n - p).",
          "Turn the correction off.",
          [steps(hac_meat=_inflated)]),
    Cause("hc-small-sample", "convention",
          "R's HC2 and HC3 covariances have no factor for degrees of freedom; yours are multiplied by n / (n - p).",
          "Turn the correction off for these two kinds.",
          [steps(hc2_meat=_inflated, hc3_meat=_inflated)]),
    Cause("hac-df", "convention",
          "R refers a Newey-West t to n - p degrees of freedom; yours has n - 1.",
          "Use the residual degrees of freedom.",
          [reports(hac_p_values=lambda fit, _: statistics.robust_p_values(fit, "hac", fit.n_obs - 1))]),
    Cause("cluster-df", "convention",
          "R refers a clustered t to n - p degrees of freedom; yours has G - 1, for G clusters.",
          "Use the residual degrees of freedom to match coeftest. G - 1 is the more cautious choice.",
          [reports(cluster_p_values=lambda fit, _: statistics.robust_p_values(fit, "cluster", _clusters(fit) - 1)),
           steps(t_df=lambda fit, df: _clusters(fit) - 1 if "cluster_meat" in fit.reads("vcov") else df)],
          when=lambda fit: fit.problem.cluster is not None),
    Cause("robust-p-from-normal", "convention",
          "R refers a t with robust errors to Student's t on n - p; yours refers it to the normal distribution.",
          "Ask for t, as with use_t=True in statsmodels.",
          [reports(**{f"{kind}_p_values": _from_the_normal(kind) for kind in COVARIANCES})]),
]
# fmt: on
