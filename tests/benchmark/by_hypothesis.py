"""What a library's author would write in place of `regcheck fuzz`: Hypothesis, with statsmodels as its oracle."""

import sys
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

sys.path.insert(0, str(Path(__file__).parent.parent))
from numpy_adapter import by_qr, fit, problem_of

warnings.simplefilter("ignore")


@st.composite
def problems(draw):
    p = draw(st.integers(1, 5))
    table = draw(arrays(float, (draw(st.integers(p + 2, 30)), p + 1), elements=st.floats(-100, 100, width=32)))
    return sm.add_constant(table[:, 1:], has_constant="add"), table[:, 0]


@settings(max_examples=1000, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(problems())
def agrees_with_statsmodels(problem):
    x, y = problem
    oracle = sm.OLS(y, x).fit()
    request = {"x": x, "y": y, "weights": None, "new_x": None, "intercept": True, "tol": 1e-7}
    if oracle.condition_number < 1e5:  # beyond this the oracle is no judge
        values = fit(problem_of(request), by_qr, with_inference=False)
        for name, expected in {"coefficients": oracle.params, "std_errors": oracle.bse}.items():
            np.testing.assert_allclose(values[name], expected, rtol=1e-6, atol=1e-6)


agrees_with_statsmodels()
