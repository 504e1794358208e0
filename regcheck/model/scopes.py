"""Where a quantity applies: the fits for which R is a reference, and the reason given for the others."""

from collections.abc import Callable
from typing import NamedTuple

from regcheck.model.model import Kept, Model


class Scope(NamedTuple):
    applies: Callable[[Model, Kept], object]
    reason: str


def _is_plain(model: Model) -> bool:
    return model.weights_column is None


def _has_inference(kept: Kept) -> bool:
    return len(kept.used) > len(kept.columns)


def _suits_sandwich(_: Model, kept: Kept) -> bool:
    return _has_inference(kept) and len(kept.used) == len(kept.complete)


def _is_full_rank(model: Model, kept: Kept) -> bool:
    return _has_inference(kept) and len(kept.columns) == len(model.columns)


ALWAYS = Scope(lambda *_: True, "")
SIMPLE = Scope(
    lambda model, _: (
        len(model.columns) == model.intercept + 1 and _is_plain(model) and not (model.factors or model.has_offset)
    ),
    "it needs one numeric predictor, with no weights or offset",
)
UNWEIGHTED = Scope(lambda model, _: _is_plain(model), "R is a reference only for unweighted fits")
AUXILIARY = Scope(
    lambda model, kept: _is_plain(model) and model.intercept and len(kept.columns) > 1,
    "bptest is a reference only with an intercept, a predictor and no weights",
)
SHAPIRO = Scope(
    lambda model, kept: _is_plain(model) and 3 <= len(kept.used) <= 5000,
    "shapiro.test needs 3 to 5,000 unweighted residuals",
)
SMOOTHER = Scope(
    lambda model, kept: _is_plain(model) and len(kept.used) >= 8, "the smoother needs 8 unweighted residuals"
)
NEW_ROWS = Scope(lambda model, _: model.n_new_rows, "the case has no new rows")
ROBUST = Scope(_suits_sandwich, "sandwich is no reference with a row of weight 0, or with no residual to spare")
CLUSTERED = Scope(
    lambda model, kept: model.cluster_column and _suits_sandwich(model, kept),
    "it needs a case with clusters, a residual to spare and no row of weight 0",
)
MARGINAL = Scope(
    lambda model, kept: model.terms and _is_full_rank(model, kept),
    "car's tables need a term, a residual to spare and no aliased column",
)
INFLATION = Scope(
    lambda model, kept: len(model.terms) > 1 and model.intercept and _is_full_rank(model, kept),
    "car's vif needs an intercept, two terms, a residual to spare and no aliased column",
)
