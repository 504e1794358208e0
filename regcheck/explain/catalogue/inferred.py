"""Causes that leave rounding error, which nothing reproduces. lost_digits.py and degenerate.py seek their signs."""

from regcheck.explain.cause import Cause

# fmt: off
LOST_DIGITS = Cause(
    "lost-digits", "bug",
    "The error is of the size that the normal equations, raw sums, an unscaled pseudo-inverse or float32 "
    "arithmetic give on this design. This is inferred, not reproduced.",
    "Solve by QR in doubles, take the covariance from its triangle, and centre before summing squares.",
    inferred=True)
ALIASING_UNNOTICED = Cause(
    "aliasing-unnoticed", "bug",
    "R drops a column that depends on others; yours kept it, so these values are arbitrary, or rounding error "
    "decides them. This is inferred, not reproduced.",
    "Test the rank, drop each column that depends on earlier ones, and report NA for it.",
    inferred=True)
NOISE_FOR_VARIANCE = Cause(
    "noise-for-variance", "bug",
    "With no residual degrees of freedom R gives NaN; yours takes rounding error for the variance. This is inferred, "
    "not reproduced.",
    "Report no number for sigma, or for what follows from it, when n = p.",
    inferred=True)
SINGULAR_DETERMINANT = Cause(
    "singular-determinant", "bug",
    "Your covariance matrix is singular here, so this ratio of its determinants is one of rounding errors. This is "
    "inferred, not reproduced.",
    "Work it out from the leverage and the leave-one-out variance.",
    inferred=True)
# fmt: on

CAUSES = [ALIASING_UNNOTICED, NOISE_FOR_VARIANCE, SINGULAR_DETERMINANT, LOST_DIGITS]
