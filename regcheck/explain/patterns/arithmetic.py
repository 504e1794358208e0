"""Relations of the form: some base, put through a shape, with a factor or an offset that is a simple expression."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from regcheck.explain.patterns.bases import OWN, Base, other_bases
from regcheck.explain.patterns.distributions import CENTRES, t_statistic
from regcheck.explain.patterns.relation import Relation, View
from regcheck.explain.patterns.symbols import FACTORS, TERMS, Choices, Table, bracketed
from regcheck.explain.trial import NO_ANSWER
from regcheck.model import axes
from regcheck.model.problem import Array

_TRIES_FOR_EACH_SYMBOL = 1.9
_BEST_FEW = 2


class Shape(NamedTuple):
    text: str
    """{b} is the base, {k} the expression, and {bk} the two multiplied or added."""
    apply: Callable[[Array, float, View], Array | float]
    """Gives yours from the base and the value of the expression."""
    solve: Callable[[Array, Any, View], Array]
    """Gives the value of the expression from yours and the base, at the probe."""
    table: Table = FACTORS
    price: float = 0.0


def _n(view: View) -> int:
    return len(view.fit.case.kept.used)


# fmt: off
_SCALED = [
    Shape("{bk}", lambda b, k, _: b * k, lambda y, b, _: y / b),
    Shape("{b} * sqrt({k})", lambda b, k, _: b * np.sqrt(k), lambda y, b, _: y / b * abs(y / b), price=0.2),
    Shape("-{bk}", lambda b, k, _: -b * k, lambda y, b, _: -y / b, price=0.3),
    Shape("sqrt({bk})", lambda b, k, _: np.sqrt(b * k), lambda y, b, _: y * abs(y) / b, price=0.5),
    Shape("1 - {bk}", lambda b, k, _: 1 - b * k, lambda y, b, _: (1 - y) / b, price=0.5),
    Shape("{b}^2{*k}", lambda b, k, _: b * b * k, lambda y, b, _: y / b / b, price=0.5),
]
_OF_R_ALONE = [
    Shape("{bk}", lambda b, k, _: b + k, lambda y, b, _: y - b, TERMS),
    Shape("1 - (1 - {b}){*k}", lambda b, k, _: 1 - (1 - b) * k, lambda y, b, _: (1 - y) / (1 - b), price=0.3),
    Shape("{k} / {b}", lambda b, k, _: k / b, lambda y, b, _: y * b, price=0.5),
    Shape("{b} + {k}", lambda b, k, _: b + k, lambda y, b, _: y - b, price=0.6),
    Shape("{b} - {(k)}", lambda b, k, _: b - k, lambda y, b, _: b - y, price=0.6),
    Shape("log({b}){*k}", lambda b, k, _: np.log(b) * k, lambda y, b, _: y / np.log(b), price=1),
    Shape("-log({b}){*k}", lambda b, k, _: -np.log(b) * k, lambda y, b, _: -y / np.log(b), price=1),
    Shape("{b} / (1 - {b}){*k}", lambda b, k, _: b / (1 - b) * k, lambda y, b, _: y * (1 - b) / b, price=1),
]
_OF_SCALARS = [
    Shape("{k}", lambda b, k, _: k, lambda y, b, _: y, price=0.4),
    Shape("sqrt({k})", lambda b, k, _: np.sqrt(k), lambda y, b, _: y * abs(y), price=0.8),
    Shape("1 - {(k)}", lambda b, k, _: 1 - k, lambda y, b, _: 1 - y, price=0.8),
]
_OF_LIKELIHOODS = [
    Shape("-{bk}", lambda b, k, _: k - b, lambda y, b, _: y + b, TERMS, 0.5),
    Shape("-2 * {bk}", lambda b, k, _: k - 2 * b, lambda y, b, _: y + 2 * b, TERMS, 0.5),
    Shape("({bk}) / 2", lambda b, k, _: (b + k) / 2, lambda y, b, _: 2 * y - b, TERMS, 0.5),
    Shape("({bk}) / n", lambda b, k, view: (b + k) / _n(view), lambda y, b, view: y * _n(view) - b, TERMS, 0.5),
]
# fmt: on


def _about_the_centre(centre: str, root: bool) -> Shape:
    """For a limit of an interval: the factor is on its distance from the estimate."""
    power = 2 if root else 1

    def apply(limit: Array, k: float, view: View) -> Array:
        return np.asarray(view.value(centre) + (limit - view.value(centre)) * k ** (1 / power))

    def solve(yours: Array, limit: float, view: View) -> Array:
        ratio = (yours - view.value(centre)[view.probe]) / (limit - view.value(centre)[view.probe])
        return np.asarray(np.sign(ratio) * abs(ratio) ** power)

    return Shape(f"{centre} + (R - {centre})" + (" * sqrt({k})" if root else "{*k}"), apply, solve, price=0.2 * root)


def _of_scaled_t(root: bool) -> Shape:
    """For a p-value: the factor is on its t."""
    power = 2 if root else 1

    def apply(_: Array, k: float, view: View) -> Array:
        return np.asarray(2 * special.stdtr(view.fit.t_df, -np.abs(t_statistic(view)) * k ** (1 / power)))

    def solve(yours: Array, _: float, view: View) -> Array:
        return np.asarray(np.abs(special.stdtrit(view.fit.t_df, yours / 2) / t_statistic(view)[view.probe]) ** power)

    return Shape("2 * pt(-abs(t)" + (" * sqrt({k})" if root else "{*k}") + ", n - p)", apply, solve, price=0.3)


def _shapes_of_r(quantity: str, axis: axes.Axis) -> Iterator[Shape]:
    yield from _SCALED + _OF_R_ALONE
    if axis is axes.SCALAR:
        yield from _OF_SCALARS
    if quantity in ("log_likelihood", "aic", "bic"):
        yield from _OF_LIKELIHOODS
    for root in (False, True):
        if quantity in CENTRES:
            yield _about_the_centre(CENTRES[quantity], root)
        if quantity.endswith("p_values"):
            yield _of_scaled_t(root)


def arithmetic(seed: View, views: Sequence[View]) -> Iterator[Relation]:
    """Relations that hold at the seed's probe. Of each shape, those that also hold in the most views."""
    quantity, axis = seed.observed.quantity, seed.observed.axis
    for shape in _shapes_of_r(quantity, axis):
        with suppress(*NO_ANSWER):
            yield from _solved(shape, OWN, seed, views, most=4)
    bases = list(other_bases(quantity))
    values = np.array([_at_probe(base, seed) for base in bases])
    for shape in _SCALED:
        for at in np.flatnonzero(shape.table.has_pair(seed.fit, *_target(shape, values, seed))):
            yield from _solved(shape, bases[at], seed, views, most=2)
    yield from _constants(seed)


def _at_probe(base: Base, view: View) -> float:
    try:
        return base.value(view)[view.probe]  # type: ignore[no-any-return]
    except NO_ANSWER:
        return np.float64("nan")


def _target(shape: Shape, base: Array | float, view: View) -> tuple[Array, Array]:
    """What the symbols must add up to, and to within how much."""
    yours = view.yours[view.probe] + view.uncertainty * np.array([[0], [-1], [1]])
    values = shape.solve(yours, base, view)
    middle, low, high = np.log(values) if shape.table.is_product else values
    return middle, np.maximum(abs(low - middle), abs(high - middle)) + 1e-13 * (1 + abs(middle))


def _solved(shape: Shape, base: Base, seed: View, views: Sequence[View], most: int) -> Iterator[Relation]:
    table, ([target], [within]) = shape.table, _target(shape, _at_probe(base, seed), seed)
    # Whatever the expression, its value has to give the other elements too.
    k = np.exp(target) if table.is_product else target
    if not (within < 0.1 and _is_promising(shape.apply(base.value(seed), k, seed), seed)):
        return
    choices = table.matches(seed.fit, target, within, most if within < 1e-3 else 2)
    if not len(choices):
        return
    held = np.zeros(len(choices))
    for view in views:
        target, within = _target(shape, _at_probe(base, view), view)
        held += np.abs(table.values(view.fit)[choices].sum(axis=1) - target) <= within
    for at in np.argsort(-held, kind="stable")[:_BEST_FEW]:  # the cheapest come first already
        yield _relation(shape, base, choices[at])


def _is_promising(values: Array | float, seed: View) -> bool:
    at = seed.observed.differing[0] if seed.probe != seed.observed.differing[0] else seed.observed.differing[-1]
    yours, value = seed.yours[at], np.broadcast_to(values, seed.yours.shape)[at]
    return seed.is_rounded or not abs(value - yours) > 1e-5 * abs(yours) + 1e-14 + 1e3 * seed.observed.noise[at]


def _relation(shape: Shape, base: Base, choice: Choices) -> Relation:
    table, parts = shape.table, int(np.count_nonzero(choice))
    name = base.text if shape.text == "{bk}" and not parts else bracketed(base.text)
    squared = f"({base.text})" if " " in base.text else base.text
    text = shape.text.replace("{b}^2", f"{squared}^2")
    if not parts:
        text = text.replace(" * sqrt({k})", "").replace("({bk}) /", "{bk} /")
    for slot, filling in {
        "{bk}": table.write(choice, name),
        "{*k}": table.write(choice, "_")[1:],
        "{(k)}": bracketed(table.write(choice)),
        "{k}": table.write(choice),
        "{b}": name,
    }.items():
        text = text.replace(slot, filling)
    return Relation(
        text,
        lambda view: shape.apply(base.value(view), table.evaluate(choice, view.fit), view),
        (1 if base is OWN else 2.5) + _TRIES_FOR_EACH_SYMBOL * parts,
        parts,
        price=float(table.price(choice)) + shape.price + base.price,
    )


def _constants(seed: View) -> Iterator[Relation]:
    """A number that is no simple expression is taken from one case, so the others have to bear it out."""
    yours, r = seed.yours[seed.probe], seed.r[seed.probe]
    factor, offset, value = (float(f"{number:.12g}") for number in (yours / r, yours - r, yours))
    sign = "+" if offset > 0 else "-"

    def relation(text: str, predict: Callable[[View], Array | float], tries: float = 16) -> Relation:
        return Relation(text, predict, tries, parts=0, price=tries / 2, must_be_general=True)

    yield relation(f"R * {factor:.12g}", lambda view: view.r * factor)
    yield relation(f"R {sign} {abs(offset):.12g}", lambda view: view.r + offset)
    if np.isfinite(value):
        yield relation(f"{value:.12g}", lambda _: value, 1 if seed.observed.is_plain else 16)
