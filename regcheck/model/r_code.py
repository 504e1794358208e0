"""R code that gives a case's values, for a reader who has its data in `data` and its new rows in `new`."""

import json
import re
from collections.abc import Sequence

from regcheck.model.formula import ALONE, variables_of
from regcheck.model.model import DEFAULT_TOL, Kept, Model, newey_west_lag
from regcheck.model.quantities import Quantity

_RESERVED = "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA"
_MOST_LEVELS_TO_SPELL = 20


def r_name(name: str) -> str:
    is_plain = re.fullmatch(rf"(?!(?:{_RESERVED})$)[A-Za-z][\w.]*", name, re.ASCII)
    return name if is_plain else "`" + re.sub(r"[`\\]", r"\\\g<0>", name) + "`"


def r_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def lm_call(model: Model) -> str:
    if model.formula is None:
        return f"<the fit saved from R: {' + '.join(model.terms) or '1'}>"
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
    """The statements that make `fit`, or a comment where there are none."""
    if model.formula is None:
        return ["# fit is the lm that this case was recorded from: no formula rebuilds it from the case's data"]
    variables = variables_of(model.formula)
    statements = ["library(splines)"] if variables.functions & {"ns", "bs"} else []
    for name, levels in model.levels.items():
        # Levels are also kept for such variables as factor(x), which are no columns.
        is_in_dot = variables.uses_all_columns and any(r_name(name) in term for term in model.terms)
        if name in variables.uses or is_in_dot or (variables.uses_all_columns and "(" not in name):
            column = f"data${r_name(name)}"
            statements.append(f"{column} <- factor({column}, {_levels(column, levels)})")
            if model.n_new_rows and name in variables.predictors and variables.taken_by(name) != {ALONE}:
                statements.append(f"new${r_name(name)} <- factor(new${r_name(name)}, levels({column}))")
    return [*statements, f"fit <- {lm_call(model)}"]


def _levels(column: str, levels: Sequence[str]) -> str:
    if len(levels) > _MOST_LEVELS_TO_SPELL and list(levels) == sorted(levels):
        return f'sort(unique(as.character({column})), method = "radix")'
    return f"c({', '.join(map(r_text, levels))})"


def r_code(quantity: Quantity, model: Model, kept: Kept) -> str:
    fit, value = "; ".join(r_fit(model)), "; ".join(r_expression(quantity, model, kept))
    return f"{value}  {fit}" if model.formula is None else f"{fit}; {value}"
