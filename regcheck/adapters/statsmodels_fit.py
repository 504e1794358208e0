"""Every quantity that statsmodels offers for a fit, got as its documentation says, with its defaults."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.graphics.gofplots import ProbPlot
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from regcheck.adapters.designs import is_recoding, is_same, matching_columns
from regcheck.adapters.serve import Recipes, Request, complete_rows, offset
from regcheck.model import axes
from regcheck.model.quantities import QUANTITIES
from regcheck.results.objects import INTERCEPT_ROWS

# statsmodels fits again for each row's influence, and for each column's VIF.
_MOST_ROWS_REFITTED = 2_000
_MOST_COLUMNS_REFITTED = 100

_SCALARS = {
    **{"n_obs": "nobs", "df_model": "df_model", "df_residual": "df_resid", "residual_variance": "mse_resid"},
    **{"r_squared": "rsquared", "adj_r_squared": "rsquared_adj", "f_statistic": "fvalue", "f_p_value": "f_pvalue"},
    **{"ss_regression": "ess", "ss_residual": "ssr", "log_likelihood": "llf", "aic": "aic", "bic": "bic"},
}
_ANOVA = {"sum_sq": "sum_sq", "f": "F", "p_value": "PR(>F)"}
_PREDICTION = {
    **{"predicted": "mean", "mean_lower": "mean_ci_lower", "mean_upper": "mean_ci_upper"},
    **{"prediction_lower": "obs_ci_lower", "prediction_upper": "obs_ci_upper"},
}


def recipes(fit: Any, request: Request, r_term: Callable[[str], str] = str) -> Recipes:
    """`r_term` gives R's name for a row of an ANOVA table. Where it raises, the tables are left out."""
    reader = _Reader(fit, request)
    found = reader.summary() | reader.robust_errors() | reader.predictions()
    if getattr(fit.model, "formula", None) is not None:
        found |= reader.tables(r_term)
    if request["weights"] is None:  # statsmodels' diagnostics take no weights
        found |= reader.diagnostics()
    if reader.order is None and is_recoding(fit.model.exog, request["x"][reader.rows]):
        return {name: recipe for name, recipe in found.items() if not _depends_on_coding(name)}
    return found


def _depends_on_coding(name: str) -> bool:
    by_column = (axes.COEFFICIENT, axes.MATRIX, axes.ROW_BY_COEFFICIENT)
    return QUANTITIES[name].axis in by_column or name.startswith("type3_")


class _Reader:
    """Where the fit's columns and rows are the request's, values are put in R's order. Otherwise labels must tell."""

    def __init__(self, fit: Any, request: Request) -> None:
        self.fit, self.request, self.alpha = fit, request, 1 - request["level"]
        self.rows = complete_rows(request)
        self.order = matching_columns(fit.model.exog, request["x"][self.rows])
        self.has_same_rows = is_same(fit.model.endog, (request["y"] - offset(request))[self.rows])
        self.is_narrow = len(request["columns"]) <= _MOST_COLUMNS_REFITTED

    def summary(self) -> Recipes:
        fit = self.fit
        shift = offset(self.request)[self.rows] if self.has_same_rows else 0
        return {name: partial(getattr, fit, attribute) for name, attribute in _SCALARS.items()} | {
            "sigma": lambda: np.sqrt(fit.scale),
            "ss_total": lambda: fit.centered_tss if fit.k_constant else fit.uncentered_tss,
            "coefficients": lambda: self._by_column(fit.params),
            "t_values": lambda: self._by_column(fit.tvalues),
            "conf_lower": lambda: self._by_column(np.asarray(fit.conf_int(self.alpha))[:, 0]),
            "conf_upper": lambda: self._by_column(np.asarray(fit.conf_int(self.alpha))[:, 1]),
            "fitted": lambda: self._by_row(fit.fittedvalues + shift),
            "residuals": lambda: self._by_row(fit.resid),
            **self._errors("", lambda: fit),
        }

    def robust_errors(self) -> Recipes:
        options: dict[str, dict[str, Any]] = {f"hc{kind}": {"cov_type": f"HC{kind}"} for kind in range(4)}
        options["hac"] = {"cov_type": "HAC", "cov_kwds": {"maxlags": self.request["lag"]}}
        cluster = self.request["cluster"]
        if cluster is not None and self.has_same_rows and not np.isnan(cluster[self.rows]).any():
            options["cluster"] = {"cov_type": "cluster", "cov_kwds": {"groups": cluster[self.rows].astype(int)}}
        found: Recipes = {}
        for kind, option in options.items():
            found |= self._errors(f"{kind}_", cache(partial(self.fit.model.fit, **option)))
        return found

    def _errors(self, prefix: str, fit: Callable[[], Any]) -> Recipes:
        return {
            f"{prefix}std_errors": lambda: self._by_column(fit().bse),
            f"{prefix}p_values": lambda: self._by_column(fit().pvalues),
            f"{prefix}vcov": lambda: self._square(fit().cov_params()),
        }

    def tables(self, r_term: Callable[[str], str]) -> Recipes:
        table = cache(lambda kind: anova_lm(self.fit, typ=kind))

        def column(kind: int, heading: str) -> Any:
            values = table(kind)[heading].rename(str)
            return values.drop(INTERCEPT_ROWS, errors="ignore").rename(r_term)

        first = {"df": "df", "mean_sq": "mean_sq"} | _ANOVA
        found: Recipes = {f"anova_{name}": partial(column, 1, heading) for name, heading in first.items()}
        for kind in (2, 3) if self.is_narrow else ():
            found |= {f"type{kind}_{name}": partial(column, kind, heading) for name, heading in _ANOVA.items()}
        return found

    def predictions(self) -> Recipes:
        new_x = self.request["new_x"]
        if new_x is None or self.order is None:
            return {}
        frame = cache(lambda: self.fit.get_prediction(new_x[:, self.order], transform=False).summary_frame(self.alpha))

        def column(heading: str) -> Any:
            return frame()[heading].to_numpy() + offset(self.request, "new_offset")

        found: Recipes = {name: partial(column, heading) for name, heading in _PREDICTION.items()}
        return found | {"se_fit": lambda: frame()["mean_se"].to_numpy()}

    def diagnostics(self) -> Recipes:
        fit, influence = self.fit, cache(lambda: self.fit.get_influence())
        found: Recipes = {
            "leverage": lambda: self._by_row(influence().hat_matrix_diag),
            "rstandard": lambda: self._by_row(influence().resid_studentized_internal),
            "cooks_distance": lambda: self._by_row(influence().cooks_distance[0]),
            "durbin_watson": lambda: durbin_watson(fit.resid),
            "qq_theoretical": lambda: ProbPlot(fit.resid).theoretical_quantiles,
        }
        if self.is_narrow and fit.nobs <= _MOST_ROWS_REFITTED:
            found |= {
                "rstudent": lambda: self._by_row(influence().resid_studentized_external),
                "dffits": lambda: self._by_row(influence().dffits[0]),
                "covratio": lambda: self._by_row(influence().cov_ratio),
                "dfbetas": lambda: self._by_row(self._by_column(influence().dfbetas)),
            }
        if self.request["intercept"] and len(fit.params) > 1:
            test = cache(lambda: het_breuschpagan(fit.resid, fit.model.exog))
            found |= {"breusch_pagan": lambda: test()[0], "breusch_pagan_p_value": lambda: test()[1]}
            if self.is_narrow and len(self.request["terms"]) > 1:
                found["vif"] = self._inflation
        return found

    def _inflation(self) -> dict[str, float]:
        """statsmodels has a VIF for a column, and none for a term of several."""
        assign, terms = list(self.request["assign"]), self.request["terms"]
        return {
            terms[assign[place] - 1]: variance_inflation_factor(self.fit.model.exog, index)
            for index, place in enumerate(self.order or ())
            if assign[place] and assign.count(assign[place]) == 1
        }

    def _by_column(self, values: Any) -> Any:
        """Along the last axis. A column that the fit lacks has no number."""
        values = np.asarray(values)
        if self.order is not None:
            whole = np.full((*values.shape[:-1], len(self.request["columns"])), np.nan)
            whole[..., self.order] = values
            return whole
        if not self._has_names():
            return values
        names = self.fit.params.index
        return pd.Series(values, names) if values.ndim == 1 else pd.DataFrame(values, columns=names)

    def _square(self, matrix: Any) -> Any:
        if self.order is None:
            return matrix if self._has_names() else np.asarray(matrix)
        return self._by_column(self._by_column(matrix).T).T

    def _has_names(self) -> bool:
        return isinstance(self.fit.model.data.orig_exog, pd.DataFrame | pd.Series)

    def _by_row(self, values: Any) -> Any:
        table = values if isinstance(values, pd.DataFrame) else np.asarray(values)
        labels = self.fit.model.data.row_labels
        if self.has_same_rows or labels is None:
            return table
        return (pd.DataFrame(table) if table.ndim == 2 else pd.Series(table)).set_axis(labels)
