"""The distribution, degrees of freedom and tail that would give these p-values or these limits."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
from scipy import special

from regcheck.explain.patterns.relation import Relation, View
from regcheck.explain.patterns.symbols import COUNTS, Symbol, value_of
from regcheck.explain.trial import NO_ANSWER
from regcheck.model.problem import Array

CENTRES = {
    **dict.fromkeys(["conf_lower", "conf_upper"], "coefficients"),
    **dict.fromkeys(["mean_lower", "mean_upper", "prediction_lower", "prediction_upper"], "predicted"),
}
_F_STATISTICS = {
    "f_p_value": "f_statistic",
    "anova_p_value": "anova_f",
    "type2_p_value": "type2_f",
    "type3_p_value": "type3_f",
    "breusch_pagan_p_value": "breusch_pagan",
}
_NORMAL = Symbol("Inf", 1, lambda _: np.inf)
_DEGREES = [*COUNTS, _NORMAL, Symbol("1", 1.5, lambda _: 1), Symbol("2", 1.6, lambda _: 2)]
_NUMERATORS = [each for each in _DEGREES if each.text[0] in "pd12" or each.text in ("n - p", "n - 1", "ncol(x)")]

_T_TAILS: dict[str, Callable[[Array, Array], Array]] = {
    "2 * pt(-abs(t), {})": lambda t, df: 2 * special.stdtr(df, -np.abs(t)),
    "pt(-abs(t), {})": lambda t, df: special.stdtr(df, -np.abs(t)),
    "pt(t, {})": lambda t, df: special.stdtr(df, t),
    "pt(-t, {})": lambda t, df: special.stdtr(df, -t),
    "pt(abs(t), {})": lambda t, df: special.stdtr(df, np.abs(t)),
    "2 * pt(t, {})": lambda t, df: 2 * special.stdtr(df, t),
    "2 * pt(-t, {})": lambda t, df: 2 * special.stdtr(df, -t),
    "2 * pt(abs(t), {})": lambda t, df: 2 * special.stdtr(df, np.abs(t)),
    "2 * pt(-t^2, {})": lambda t, df: 2 * special.stdtr(df, -(t**2)),
    "dt(t, {})": lambda t, df: (1 + t**2 / df) ** (-(df + 1) / 2) / np.sqrt(df) / special.beta(0.5, df / 2),
}
_F_TAILS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "pf({0}, {1}, {2}, lower.tail = FALSE)": lambda f, df1, df2: special.fdtrc(df1, df2, f),
    "pf({0}, {1}, {2})": lambda f, df1, df2: special.fdtr(df1, df2, f),
}
_CHI_SQUARE_TAILS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "pchisq({0}, {1}, lower.tail = FALSE)": lambda f, df, _: special.chdtrc(df, f),
    "pchisq({0} * ({1}), {1}, lower.tail = FALSE)": lambda f, df, _: special.chdtrc(df, f * df),
    "pchisq({0}, {1})": lambda f, df, _: special.chdtr(df, f),
}
_PROBABILITIES: dict[str, Callable[[float], float]] = {
    "(1 + level) / 2": lambda level: (1 + level) / 2,
    "level": lambda level: level,
    "(3 + level) / 4": lambda level: (3 + level) / 4,
    "level / 2": lambda level: level / 2,
    "1 - level / 2": lambda level: 1 - level / 2,
    "(1 - level) / 2": lambda level: (1 - level) / 2,
    "0.975": lambda _: 0.975,
    "0.95": lambda _: 0.95,
    "0.995": lambda _: 0.995,
    "0.99": lambda _: 0.99,
    "0.9": lambda _: 0.9,
}
_SPREADS: dict[str, dict[str, Callable[[View], Array | float]]] = {
    "coefficients": {
        "std_errors": lambda view: view.value("std_errors"),
        "std_errors^2": lambda view: view.value("std_errors") ** 2,
        "std_errors / sqrt(n)": lambda view: view.value("std_errors") / np.sqrt(view.fit.n_obs),
        "sigma": lambda view: view.fit.sigma,
    },
    "predicted": {
        "se_fit": lambda view: view.value("se_fit"),
        "sqrt(se_fit^2 + sigma^2)": lambda view: np.hypot(view.value("se_fit"), view.fit.sigma),
        "(se_fit + sigma)": lambda view: view.value("se_fit") + view.fit.sigma,
        "sigma": lambda view: view.fit.sigma,
        "sigma / sqrt(n)": lambda view: view.fit.sigma / np.sqrt(view.fit.n_obs),
        "sigma * sqrt(1 + 1 / n)": lambda view: view.fit.sigma * np.sqrt(1 + 1 / view.fit.n_obs),
    },
}
_TRIES = 3.5
_APPROXIMATELY = 1e-3


def t_statistic(view: View) -> Array:
    errors = view.observed.quantity.replace("p_values", "std_errors")
    return view.value("t_values") if errors == "std_errors" else view.value("coefficients") / view.value(errors)


def distributions(seed: View) -> Iterator[Relation]:
    """Those that hold at the seed's probe."""
    quantity = seed.observed.quantity
    try:
        if quantity.endswith("p_values"):
            yield from _t_tails(seed)
        elif quantity in _F_STATISTICS:
            yield from _f_tails(seed, _F_STATISTICS[quantity])
        elif quantity in CENTRES or quantity == "t_critical":
            yield from _limits(seed)
    except NO_ANSWER:
        return


def _near(seed: View, values: Array) -> list[list[int]]:
    yours = seed.yours[seed.probe]
    return list(np.argwhere(np.abs(values - yours) <= 1e-7 * abs(yours) + seed.uncertainty))


def _values(symbols: list[Symbol], view: View) -> Array:
    return np.array([value_of(symbol, view.fit) for symbol in symbols])


def _throughout(symbol: Symbol, view: View) -> Array:
    return np.full(len(view.yours), value_of(symbol, view.fit))


def _t_tails(seed: View) -> Iterator[Relation]:
    def relation(text: str, df: Symbol) -> Relation:
        written = text.replace("pt(", "pnorm(").replace(", {}", "") if df is _NORMAL else text.format(df.text)
        return Relation(
            written,
            lambda view: _T_TAILS[text](t_statistic(view), _values([df], view)),
            _TRIES,
            price=df.price + 0.1 * list(_T_TAILS).index(text),
        )

    for text, tail in _T_TAILS.items():
        for [at] in _near(seed, tail(t_statistic(seed)[seed.probe], _values(_DEGREES, seed))):
            yield relation(text, _DEGREES[at])


def _f_tails(seed: View, statistic: str) -> Iterator[Relation]:
    """A table has degrees of freedom for each term, which stand first among the numerators."""
    numerators: dict[str, Callable[[View], Array]] = {}
    if statistic.endswith("_f"):
        numerators["df"] = lambda view: view.value("anova_df")
    numerators |= {each.text: partial(_throughout, each) for each in _NUMERATORS}
    tails = _F_TAILS | _CHI_SQUARE_TAILS

    def relation(text: str, first: str, second: Symbol) -> Relation:
        return Relation(
            text.format(statistic, first, second.text),
            lambda view: tails[text](view.value(statistic), numerators[first](view), _values([second], view)),
            _TRIES + 1,
            price=second.price + 0.1 * (list(numerators).index(first) + list(tails).index(text)),
        )

    f = seed.value(statistic)[seed.probe]
    for (text, tail), (first, df1) in product(tails.items(), numerators.items()):
        seconds = _DEGREES if text in _F_TAILS else _DEGREES[:1]
        for [at] in _near(seed, np.atleast_1d(tail(f, df1(seed)[seed.probe], _values(seconds, seed)))):
            yield relation(text, first, seconds[at])


def _limits(seed: View) -> Iterator[Relation]:
    """A limit is a centre, and so many times some spread. The t quantile has a centre of 0 and a spread of 1."""
    quantity = seed.observed.quantity
    centre, sign = CENTRES.get(quantity), -1 if quantity.endswith("lower") else 1
    spreads = _SPREADS[centre] if centre else {"": lambda _: 1.0}

    def limit(view: View, spread: str, multiple: Array | float) -> Array:
        return np.asarray((view.value(centre) if centre else np.zeros(1)) + sign * multiple * spreads[spread](view))

    def multiple(view: View, spread: str) -> float:
        start, end = (limit(view, spread, each)[view.probe] for each in (0, 1))
        return float((view.yours[view.probe] - start) / (end - start))

    def relation(spread: str, text: str, value: Callable[[View], float], price: float, free: int = 0) -> Relation:
        written = f"{centre} {'-' if sign < 0 else '+'} {text} * {spread}" if centre else text
        return Relation(written, lambda view: limit(view, spread, value(view)), _TRIES, price=price, free=free)

    def quantile(spread: str, probability: str, df: Symbol) -> Relation:
        def value(view: View) -> float:
            return float(special.stdtrit(value_of(df, view.fit), _PROBABILITIES[probability](view.fit.case.level)))

        text = f"qnorm({probability})" if df is _NORMAL else f"qt({probability}, {df.text})"
        return relation(spread, text, value, df.price + 0.1 * list(_PROBABILITIES).index(probability))

    def fixed(spread: str, number: float) -> Relation:
        return relation(spread, f"{number:g}", lambda _: number, 1)._replace(tries=_TRIES + 2)

    def approximate(spread: str) -> Relation:
        def value(view: View) -> float:
            found = multiple(view, spread)
            return found if abs(found / view.fit.t_critical - 1) < _APPROXIMATELY else np.nan

        found = relation(spread, "k", value, 8, free=1)
        return found._replace(text=f"{found.text}, where k is within 0.1% of the t quantile but is not it", tries=0)

    probabilities = np.array([each(seed.fit.case.level) for each in _PROBABILITIES.values()])
    quantiles = special.stdtrit(_values(_DEGREES, seed), probabilities[:, None])
    for spread in spreads:
        start, end = (limit(seed, spread, each)[seed.probe] for each in (0, 1))
        for row, column in _near(seed, start + (end - start) * quantiles):
            yield quantile(spread, list(_PROBABILITIES)[row], _DEGREES[column])
        yield fixed(spread, round(multiple(seed, spread), 3))
        yield approximate(spread)
