"""Finds each quantity of a solution by name."""

import numpy as np

from regcheck.model.problem import Array
from regcheck.model.quantities import COVARIANCES
from regcheck.references.influence import Influence
from regcheck.references.residual_checks import ResidualChecks
from regcheck.references.solution import Moments, Solution
from regcheck.references.statistics import Statistics
from regcheck.references.terms import Terms

DURBIN_WATSON_P = ["durbin_watson_p_greater", "durbin_watson_p_less", "durbin_watson_p_two_sided"]
_OF_THE_SOLUTION = ("coefficients", "fitted", "residuals", "predicted", "room")


class Values:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.statistics = solution, Statistics(solution)
        self.terms, self.influence = Terms(self.statistics), Influence(self.statistics)
        self.checks = ResidualChecks(self.statistics)

    def __getitem__(self, name: str) -> Array:
        """Flat, and without the elements that R leaves out."""
        with np.errstate(all="ignore"):
            return np.asarray(self._find(name), float).ravel()

    def _find(self, name: str) -> object:
        family, _, member = name.partition("_")
        if name in _OF_THE_SOLUTION:
            return getattr(self.solution, name)
        if name in Moments._fields:
            return getattr(self.solution.moments, name)
        if name in DURBIN_WATSON_P:
            return self.checks.tails[DURBIN_WATSON_P.index(name)]
        if family in COVARIANCES:
            return getattr(self.influence, f"robust_{member}")(family)
        if family in ("anova", "type2", "type3") and member in ("f", "p_value"):
            return getattr(self.terms, member)(family)
        homes = (self.terms, self.influence, self.checks)
        return getattr(next((home for home in homes if hasattr(type(home), name)), self.statistics), name)
