"""R code that gives a case's values, for a reader who has its data in `data` and its new rows in `new`."""

import json
import re

from regcheck.model.formula import variables_of
from regcheck.model.model import DEFAULT_TOL, Kept, Model, newey_west_lag
from regcheck.model.quantities import Quantity

_RESERVED = "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA"


def r_name(name: str) -> str:
    is_plain = re.fullmatch(rf"(?!(?:{_RESERVED})$)[A-Za-z][\w.]*", name, re.ASCII)
    return name if is_plain else "`" + re.sub(r"[`\\]", r"\\\g<0>", name) + "`"


def r_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def lm_call(model: Model) -> str:
    weights = f", weights = {r_name(model.weights_column)}" if model.weights_column else ""
    return f"lm({model.formula}, data{weights}{f', tol = {model.tol:g}' if model.tol != DEFAULT_TOL else ''})"


def r_expression(quantity: Quantity, model: Model, kept: Kept) -> list[str]:
    """The statements that give the quantity, once there is a `fit`."""
    expression = quantity.r
    if "fstatistic" in expression and len(kept.columns) == model.intercept:
        return ["c(summary(fit)$fstatistic, NA)[1]"]  # there is no F
    # lmtest refits with the default cut-off, and goes wrong on aliased columns.
    if model.tol != DEFAULT_TOL or len(kept.columns) < len(model.columns):
        expression = re.sub(r"(dwtest|bptest)\(fit", r"\1(y ~ 0 + kept", expression)
    is_tight = model.tol != DEFAULT_TOL
    definitions = {
        "level": repr(model.level),
        "lag": str(newey_west_lag(len(kept.used))),
        "x": f"model.matrix(fit)[, {len(model.columns)}]",
        "y": "as.numeric(model.response(fit$model))",
        "kept": "qr.Q(fit$qr)[, seq_len(fit$rank)]" if is_tight else "model.matrix(fit)[, !is.na(coef(fit))]",
        "cluster": f"factor(data[rownames(fit$model), {r_text(model.cluster_column or '')}])",
    }
    needed = [name for name in definitions if re.search(rf"(?<![\w$.]){name}\b(?! =)", expression)]
    return [*(f"{name} <- {definitions[name]}" for name in needed), expression]


def r_fit(model: Model) -> list[str]:
    """The statements that make `fit`."""
    if model.formula is None:
        return ["fit <- lm(y ~ 0 + x, data)"]
    variables = variables_of(model.formula)
    factors = [name for name in model.levels if variables.uses_all_columns or name in variables.predictors]
    settings = [
        f"data${r_name(name)} <- factor(data${r_name(name)}, c({', '.join(map(r_text, model.levels[name]))}))"
        for name in factors
    ]
    return [*settings, f"fit <- {lm_call(model)}"]


def r_code(quantity: Quantity, model: Model, kept: Kept) -> str:
    return "; ".join([*r_fit(model), *r_expression(quantity, model, kept)])
