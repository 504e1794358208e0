"""Which cases and quantities a baseline knew. What it could not have held is new, and never worse."""

from collections.abc import Collection
from typing import NamedTuple

from regcheck.model.quantities import QUANTITIES
from regcheck.results.answers import Results
from regcheck.store.suite import Suite
from regcheck.verdict.record import listed_in

# Records and saved results say what they knew, except those of the first release.
FIRST_QUANTITIES = """
    n_obs rank df_model df_residual sigma r_squared adj_r_squared f_statistic f_p_value ss_total ss_regression
    ss_residual t_critical log_likelihood aic bic correlation x_mean y_mean sxx syy sxy durbin_watson
    durbin_watson_p_greater durbin_watson_p_less durbin_watson_p_two_sided breusch_pagan breusch_pagan_df
    breusch_pagan_p_value shapiro_w shapiro_p_value qq_line_intercept qq_line_slope coefficients std_errors t_values
    p_values conf_lower conf_upper vcov anova_df anova_sum_sq anova_mean_sq anova_f anova_p_value fitted residuals
    leverage rstandard rstudent cooks_distance predicted mean_lower mean_upper prediction_lower prediction_upper
    residual_quantiles qq_theoretical smooth_by_index smooth_by_fitted
""".split()  # noqa: SIM905
FIRST_CASES = """
    ad-spend ad-spend-no-intercept amazon autocorrelated-100 autocorrelated-99 constant-response correlated-predictors
    dummy-trap duplicate-column eleven-rows factor-after-numeric father-son heights high-leverage interaction
    intercept-only large-offset level-90 leverage-one missing-values mixed-scales nist-filip nist-longley nist-noint1
    nist-noint2 nist-norris nist-pontius nist-wampler1 nist-wampler2 nist-wampler3 nist-wampler4 nist-wampler5
    one-residual-df perfect-fit saturated timestamps tiny-x unequal-variance uneven-weights weights-no-intercept
    zero-weight
""".split()  # noqa: SIM905


class Known(NamedTuple):
    cases: Collection[str]
    quantities: Collection[str]


def known_to(baseline: Results, selected: Collection[str]) -> Known:
    record, named = baseline.sources[0].record, set(baseline.answers)
    about = record or next(iter(baseline.runs), {})
    quantities = set(listed_in(about, "quantities") or FIRST_QUANTITIES)
    is_later = any(not quantities.issuperset({*each.values, *each.unreferenced}) for each in baseline.answers.values())
    if record:
        cases = named.union(cases_of(record))
    elif about and not listed_in(about, "faults"):  # `run -o` names every case that it was asked for
        cases = named
    else:
        later_cases = set(Suite().ids).difference(FIRST_CASES)
        is_later = is_later or bool(about) or not named.isdisjoint(later_cases)
        cases = set(selected) if is_later else set(selected) - later_cases
    return Known(cases, QUANTITIES if is_later else quantities)


def cases_of(record: dict[str, object]) -> list[str]:
    """Those that were selected for its `results`."""
    cases = record.get("cases")
    selected = [str(case.get("case")) for case in cases if isinstance(case, dict)] if isinstance(cases, list) else []
    return selected or listed_in(record, "baseline_cases")
