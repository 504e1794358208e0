"""The peer in Python: what a maintainer writes without regcheck."""

import json
import sys

from numpy.testing import assert_allclose

with open(sys.argv[1]) as first, open(sys.argv[2]) as second:
    results, expected = json.load(first), json.load(second)
for case, quantities in expected.items():
    for name, values in quantities.items():
        assert_allclose(results[case][name], values, rtol=1e-5, atol=1e-9)
