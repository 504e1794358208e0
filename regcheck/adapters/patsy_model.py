"""A request's model as a statsmodels user writes it: a formula over a data frame, with factors left to patsy."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from regcheck.adapters.serve import Request, complete_rows, offset
from regcheck.model.model import variables_in
from regcheck.results.expressions import parse, without_coding


class PatsyModel(NamedTuple):
    formula: str
    """Its names are made up, since patsy runs a formula as Python."""
    data: pd.DataFrame
    terms: dict[frozenset[str], str]
    """R's name for each set of the formula's variables."""

    def r_term(self, name: str) -> str:
        return "Residuals" if name == "Residual" else self.terms[frozenset(name.split(":"))]


def patsy_model(request: Request) -> PatsyModel | None:
    """None where there is no formula, or it has a variable that patsy has no like for, such as poly(x, 2)."""
    if request["formula"] is None:
        return None
    data: dict[str, Any] = {"y": request["y"] - offset(request)}
    written: dict[str, str] = {}
    for variable in dict.fromkeys(variable for term in request["terms"] for variable in variables_in(term)):
        name = f"v{len(data)}"
        data[name] = _values(variable, request)
        if data[name] is None:
            return None
        contrast = _contrast(variable, request) if isinstance(data[name], pd.Categorical) else None
        written[variable] = f"C({name}, {contrast})" if contrast else name
    terms = {term: [written[variable] for variable in variables_in(term)] for term in request["terms"]}
    formula = " + ".join([f"y ~ {int(request['intercept'])}", *map(":".join, terms.values())])
    return PatsyModel(formula, pd.DataFrame(data), {frozenset(parts): term for term, parts in terms.items()})


def _values(variable: str, request: Request) -> Any:
    if variable in request["terms"]:
        places = np.flatnonzero(np.array(request["assign"]) == request["terms"].index(variable) + 1)
        own = request["x"][:, places]
        if [request["columns"][place] for place in places] == [variable]:  # a number, such as log(x)
            return own[:, 0]
        known = own[~np.isnan(own).any(axis=1)]
        if np.isin(known, (0, 1)).all() and (known.sum(axis=1) <= 1).all():  # dummies, which give each row's level
            return pd.Categorical(own @ np.arange(1, len(places) + 1))
    node = parse(variable)
    source = without_coding(node)
    if source.kind != "name" or source.value not in request["data"]:
        return None
    cells = request["data"][source.value]
    levels = request["levels"].get(variable) or request["levels"].get(source.value) or []
    if source is node and not levels and not any(isinstance(cell, str | bool) for cell in cells):
        return np.array(cells, float)
    seen = {cell for cell, is_complete in zip(cells, complete_rows(request), strict=True) if is_complete}
    rank = {level: place for place, level in enumerate(levels)}
    in_order = sorted(sorted(seen), key=lambda cell: rank.get(f"{cell:.15g}" if type(cell) is float else str(cell), 0))
    codes = {cell: code for code, cell in enumerate(in_order)}
    return pd.Categorical.from_codes([codes.get(cell, -1) for cell in cells], pd.Index(in_order))


def _contrast(variable: str, request: Request) -> str | None:
    if any(f"{variable}.L" in variables_in(column) for column in request["columns"]):
        return "Poly"
    named = {argument.value.removeprefix("contr.") for argument in parse(variable).arguments[1:]}
    return next((contrast for contrast in ("Sum", "Helmert") if contrast.lower() in named), None)
