"""Relations that are in no catalogue are found and stated rightly, and random errors get neither cause nor pattern."""

import numpy as np
import pytest
from scipy import stats
from support import CASES, causes, checks, r_value, r_values

import regcheck
from regcheck.model.quantities import QUANTITIES
from regcheck.reports.terminal import terminal_report

IDS = "ad-spend ad-spend-no-intercept amazon correlated-predictors high-leverage interaction level-90 uneven-weights"
HARD = ["timestamps", "large-offset", "nist-filip", "nist-longley", "nist-wampler4", "mixed-scales"]


class Right:
    """R's values for a case, as attributes."""

    def __init__(self, id):
        self.case = regcheck.case(id)
        self.n, self.p = self.case.n_rows, len(self.case.columns)
        self.w = np.ones(self.n) if self.case.weights is None else self.case.weights

    def __getattr__(self, name):
        return np.array(self.case.references[name].values)

    def solved(self, rows=slice(None), ridge=0.0):
        x, y, w = self.case.x[rows], self.case.y[rows], self.w[rows]
        return np.linalg.solve(x.T * w @ x + ridge * np.eye(self.p), x.T @ (w * y))


# fmt: off
RELATIONS = [
    ("sigma", "R * sqrt((n - p) / (n - p - 3))", lambda r: r.sigma * np.sqrt((r.n - r.p) / (r.n - r.p - 3))),
    ("std_errors", "R * sqrt((n - p) / (n - p + 1))", lambda r: r.std_errors * np.sqrt((r.n - r.p) / (r.n - r.p + 1))),
    ("r_squared", "1 - (1 - R) * (n + p) / (n - p)", lambda r: 1 - (1 - r.r_squared) * (r.n + r.p) / (r.n - r.p)),
    ("vcov", "R * sigma / sum(w)", lambda r: r.vcov * r.sigma / r.w.sum()),
    ("aic", "R - n - n * log(2 * pi)", lambda r: r.aic - r.n * (np.log(2 * np.pi) + 1)),
    ("bic", "R / n", lambda r: r.bic / r.n),
    ("ss_regression", "ss_total", lambda r: r.ss_total),
    ("df_residual", "R - 1", lambda r: r.df_residual - 1),
    ("p_values", "2 * pt(-abs(t), n + 1)", lambda r: 2 * stats.t.sf(abs(r.t_values), r.n + 1)),
    ("f_p_value", "pf(f_statistic, p, n - p, lower.tail = FALSE)", lambda r: stats.f.sf(r.f_statistic, r.p, r.n - r.p)),
    ("conf_upper", "coefficients + 2 * std_errors", lambda r: r.coefficients + 2 * r.std_errors),
    ("conf_lower", "coefficients - qt((1 + level) / 2, n) * std_errors",
     lambda r: r.coefficients - stats.t.ppf((1 + r.case.level) / 2, r.n) * r.std_errors),
    ("cooks_distance", "R * (1 - leverage) * p", lambda r: r.cooks_distance * (1 - r.leverage) * r.p),
    ("residuals", "R / (1 - leverage)", lambda r: r.residuals / (1 - r.leverage)),
    ("coefficients", "R without the last row", lambda r: r.solved(rows=slice(-1))),
    ("coefficients", "R with a ridge penalty of 0.25 on every coefficient", lambda r: r.solved(ridge=0.25)),
    ("t_values", "R * 1.0625001", lambda r: r.t_values * 1.0625001),
    ("ss_residual", "R / 2, where there are weights", lambda r: r.ss_residual / (1 + (r.case.weights is not None))),
    ("f_statistic", "R * n / (n - 3), then rounded", lambda r: (r.f_statistic * r.n / (r.n - 3)).round(4)),
]
# fmt: on


def run(**makers):
    return regcheck.compare({id: {name: make(Right(id)) for name, make in makers.items()} for id in IDS.split()})


def said(record, key="pattern"):
    return {check.get(key) for check in checks(record, "mismatch").values()}


@pytest.mark.parametrize(("quantity", "pattern", "make"), RELATIONS, ids=[text for _, text, _ in RELATIONS])
def test_a_relation_is_found_and_stated(quantity, pattern, make):
    record = run(**{quantity: make})
    assert (said(record), causes(record)) == ({f"yours = {pattern}"}, set())
    assert f"yours = {pattern}" in terminal_report(record)


def test_one_case_is_enough_for_a_simple_relation():
    record = regcheck.compare({"interaction": {"sigma": RELATIONS[0][2](Right("interaction"))}})
    assert said(record) == {"yours = R * sqrt((n - p) / (n - p - 3))"}


def test_a_pattern_is_not_carried_by_a_check_that_breaks_it():
    record = run(bic=lambda r: r.bic / r.n * (1 + 1e-6 * (r.case.id == "amazon")))
    assert [id for (id, _), check in checks(record, "mismatch").items() if "pattern" not in check] == ["amazon"]


def test_a_pattern_cannot_be_accepted():
    with pytest.raises(regcheck.RegcheckError, match="unknown cause"):
        regcheck.compare({"ad-spend": {"n_obs": 10}}, accept="yours = R - 2")


def test_what_follows_from_a_wrong_value_says_so():
    def errors(r):
        return r.std_errors * (1 + np.random.default_rng(r.n).uniform(size=r.p))

    found = checks(run(std_errors=errors, t_values=lambda r: r.coefficients / errors(r)))
    assert "pattern" not in found["amazon", "std_errors"]
    assert found["amazon", "t_values"]["pattern"] == "yours follows from your own std_errors by the usual formula"


def test_a_hint_says_what_the_failing_cases_share():
    ids = [*IDS.split(), "dummy-trap", "duplicate-column"]
    factors = {"dummy-trap": 1.2345678912345, "duplicate-column": 1.0987654321987}
    record = regcheck.compare({id: {"sigma": r_value(id, "sigma")[0] * factors.get(id, 1)} for id in ids})
    assert (said(record), said(record, "hint")) == ({None}, {"only where a column is aliased"})
    assert "Hint: only where a column is aliased." in terminal_report(record)


def spoilt(values, random, size=None):
    """By errors of any size: each element its own, or all by one factor."""
    size = size or 10 ** random.uniform(-8, 1)
    return np.array(values) * (1 + size * random.normal(size=random.choice([1, len(values)])))


def accused(record):
    return [key for key, check in checks(record, "mismatch").items() if check["causes"] or "pattern" in check]


def test_two_thousand_random_errors_in_one_run():
    random = np.random.default_rng(1)
    record = regcheck.compare(
        {
            case.id: {
                name: spoilt(values, random)
                for name, values in r_values(case).items()
                if QUANTITIES[name].kind != "count"
            }
            for case in CASES
        }
    )
    assert record["totals"]["mismatch"] > 2000
    assert accused(record) == []


@pytest.mark.parametrize("id", [*HARD, "ad-spend", "dummy-trap"])
def test_a_small_random_error_alone_or_beside_exact_coefficients(id):
    random, right = np.random.default_rng(2), r_values(regcheck.case(id))
    for name in ("coefficients", "std_errors", "vcov", "sigma", "ss_residual", "r_squared", "residuals"):
        for size, beside in [(1e-6, "coefficients"), (1e-5, "n_obs"), (1e-3, "coefficients")]:
            answer = {beside: right[beside], name: spoilt(right[name], random, size)}
            assert accused(regcheck.compare({id: answer})) == [], (name, size)
