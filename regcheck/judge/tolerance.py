"""The rule: a value passes when |yours - R| <= rtol * |R| + 64 * noise."""

import math
import sys

from regcheck.model.quantities import Quantity

RTOL = 1.5e-8
NOISE_FACTOR = 64
SMALLEST_P = 1e-300
LEAST_SHARE_OF_P = 0.01
"""However wide the tolerance, a p-value below this share of the right one is wrong."""
EPSILON = sys.float_info.epsilon


class Tolerance:
    """The rule for one quantity."""

    def __init__(self, quantity: Quantity, rtol: float = RTOL) -> None:
        self.is_count = quantity.kind == "count"
        self.is_p_value = quantity.kind == "p-value"
        self.rtol = 0.0 if self.is_count else max(rtol, quantity.least_rtol)

    def allowed(self, expected: float, noise: float) -> float:
        if self.is_count or not math.isfinite(expected):
            return 0.0
        # A tail probability is the exponential of something known to rtol.
        stretch = max(1.0, -math.log(expected)) if self.is_p_value and expected > 0 else 1.0
        return self.rtol * stretch * abs(expected) + NOISE_FACTOR * noise

    def error(self, yours: float, expected: float) -> float:
        """Infinite where only one of the two is a finite number."""
        if yours == expected or (yours != yours and expected != expected):
            return 0.0
        if self.is_p_value and 0 <= yours < SMALLEST_P and 0 <= expected < SMALLEST_P:
            return 0.0
        error = abs(yours - expected)
        return error if error == error else math.inf

    def agree(self, yours: float, expected: float, noise: float) -> bool:
        if self.is_p_value and (yours < 0 <= expected or (SMALLEST_P <= expected > yours / LEAST_SHARE_OF_P)):
            return False
        return self.error(yours, expected) <= self.allowed(expected, noise)
