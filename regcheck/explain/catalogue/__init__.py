"""Every cause, in the order of the computation, which is also the order in which causes combine."""

from regcheck.explain.catalogue import fitting, inferred, reporting, robust, statistics

CAUSES = {cause.id: cause for part in (fitting, statistics, robust, reporting, inferred) for cause in part.CAUSES}
CAUSE_OF = {variant: cause for cause in CAUSES.values() for variant in cause.variants}
LOST_DIGITS = inferred.LOST_DIGITS.id

SPLIT = {"anova-marginal": ("anova-type-2", "anova-type-3")}
"""Names that covered more than one cause."""
