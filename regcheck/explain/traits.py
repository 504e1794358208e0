"""The kinds of case, for saying what some cases have in common that the others lack."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from regcheck.explain.catalogue.shared import is_aliased
from regcheck.explain.methods.solvers import is_ill_conditioned
from regcheck.explain.observed import Answered
from regcheck.explain.trial import Trial
from regcheck.model.model import DEFAULT_LEVEL, containing_terms


class Trait(NamedTuple):
    present: str
    absent: str
    holds: Callable[[Trial], object]


# fmt: off
TRAITS = [
    Trait("a weight is 0", "no weight is 0", lambda fit: not fit.used.all()),
    Trait("there are weights", "there are no weights", lambda fit: fit.problem.weights is not None),
    Trait("there is no intercept", "there is an intercept", lambda fit: not fit.problem.intercept),
    Trait("a column is aliased", "no column is aliased", is_aliased),
    Trait("values are missing", "no value is missing", lambda fit: not fit.complete.all()),
    Trait("there is one row", "there are several rows", lambda fit: fit.n_obs == 1),
    Trait("there are as many coefficients as rows", "there are more rows than coefficients",
          lambda fit: not fit.df_residual),
    Trait("there is no predictor", "there is a predictor", lambda fit: not fit.case.terms),
    Trait("the response is constant", "the response varies", lambda fit: fit.y.min() == fit.y.max()),
    Trait("the fit is perfect", "the fit is not perfect", lambda fit: fit.ss_residual <= 1e-24 * (fit.y @ fit.y)),
    Trait("a row has leverage 1", "no row has leverage 1", lambda fit: fit.leverage.max() > 1 - 1e-10),
    Trait("there is an interaction", "there is no interaction", lambda fit: any(containing_terms(fit.case.terms))),
    Trait("there is a factor", "there is no factor", lambda fit: fit.case.factors),
    Trait("there are several predictors", "there is at most one predictor",
          lambda fit: len(fit.case.columns) - fit.case.intercept > 1),
    Trait("the level is not 95%", "the level is 95%", lambda fit: fit.case.level != DEFAULT_LEVEL),
    Trait("there is an offset", "there is no offset", lambda fit: fit.problem.offset is not None),
    Trait("the design is ill-conditioned", "the design is well-conditioned", is_ill_conditioned),
    Trait("the design is ill-conditioned or has an aliased column", "the design is well-conditioned and of full rank",
          lambda fit: is_aliased(fit) or is_ill_conditioned(fit)),
    Trait("there are weights or no intercept", "there is an intercept and no weights",
          lambda fit: fit.problem.weights is not None or not fit.problem.intercept),
]
# fmt: on
_FEWEST_FOR_A_SIZE = 3


def setting_apart(these: Sequence[Answered], others: Sequence[Answered]) -> str | None:
    """What is so of all these cases and of none of the others, worded to follow "where"."""
    return next(_contrasts([each.core for each in these], [each.core for each in others]), None)


def _contrasts(these: Sequence[Trial], others: Sequence[Trial]) -> Iterator[str]:
    for trait in TRAITS:
        if all(map(trait.holds, these)) and not any(map(trait.holds, others)):
            yield trait.present
    # That a case is ordinary says something only against a few of them.
    for trait in TRAITS if len(these) > 1 else ():
        if others and all(map(trait.holds, others)) and not any(map(trait.holds, these)):
            yield trait.absent
    if min(len(these), len(others)) >= _FEWEST_FOR_A_SIZE:
        sizes, other_sizes = ([len(fit.case.kept.used) for fit in fits] for fits in (these, others))
        if max(sizes) < min(other_sizes):
            yield f"there are {max(sizes):,} rows or fewer"
        if min(sizes) > max(other_sizes):
            yield f"there are {min(sizes):,} rows or more"
        for remainder, parity in enumerate(["even", "odd"]):
            if {n % 2 for n in sizes} == {remainder} and {n % 2 for n in other_sizes} == {1 - remainder}:
                yield f"the number of rows is {parity}"
