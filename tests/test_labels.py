"""Which element each value stands for: labels, row numbers, short lists and the shapes of a matrix."""

import numpy as np
import pandas as pd
import pytest
from support import checks, r_value

import regcheck
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.model import variables_in
from regcheck.results.elements import Finder

LEVELS = {"g": ["L", "M", "H"], "factor(dose)": ["0.5", "1", "2"], "sign": ["-", "+", "-ve"], "who": ["a:b", "Men's"]}
SUM, HELMERT = [[1, 0], [0, 1], [-1, -1]], [[-1, -1], [1, -1], [0, 2]]


def model_of(terms, levels=LEVELS, x=None):
    """A case with R's names for these terms and their columns. A term without columns is a plain number."""
    terms = {term: columns or [term] for term, columns in terms.items()}
    names = [column for columns in terms.values() for column in columns]
    random = np.random.default_rng(0)
    x = random.normal(size=(24, len(names))) if x is None else np.tile(x, (8, 1))
    made = regcheck.make_case(x, random.normal(size=24), terms=[term for term in terms for _ in terms[term]])
    variables = {variable for term in terms if terms[term] != [term] for variable in variables_in(term)}
    factors = [variable for variable in variables if not variable.startswith(("poly", "bs", "x"))]
    model = made.model._replace(columns=["(Intercept)", *names], factors=factors, levels=levels)
    return Case("mine", model, made.inputs, made.answers, made.about)


def read(case, *labels, axis=axes.COEFFICIENT):
    return [case.label(axis, position) for position in Finder(case).by_label(dict.fromkeys(labels), axis)]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("np.log(conc)", "log(conc)"),
        ("numpy.log10(1 + Q('ad spend'))", "log10(`ad spend` + 1)"),
        ("Q('Petal.Length')", "Petal.Length"),
        ("petal_length", "Petal.Length"),
        ("ad spend", "`ad spend`"),
        ("Q('a-b')", "`a-b`"),
        ("a-b", "`a-b`"),
        ('np.sqrt(Q("lambda"))', "sqrt(lambda)"),
        ("I(x ** 2)", "I(x^2)"),
        ("x ** 2.0", "I(x^2L)"),
        ("np.power(x, 2)", "I(x^2)"),
        ("I(x * x)", "I(x^2)"),
        ("I(((x - x.mean())) ** 2)", "I((x - mean(x))^2)"),
        ("center(x)", "I(x - mean(x))"),
        ("I(1 / np.maximum(x, 1e-3))", "I(1/pmax(x, 0.001))"),
        ("np.log(z):x", "x:log(z)"),
        ("I(z * x)", "x:z"),
        ("np.log(키)", "log(키)"),
        ("cafe\u0301", "café"),
    ],
)
def test_a_number_is_found_by_what_it_means(theirs, ours):
    others = ["x", "z", "log2(conc)", "I(x^3)", "I(b - a)", "Petal.Width"]
    assert read(model_of(dict.fromkeys([*others, ours])), theirs) == [ours]


FACTORS = {
    "x": None,
    "g": ["gM", "gH"],
    "factor(dose)": ["factor(dose)1", "factor(dose)2"],
    "manual": ["manualTRUE"],
    "I(x > 3 & z < 2)": ["I(x > 3 & z < 2)TRUE"],
    "sign": ["sign+", "sign-ve"],
    "who": ["whoMen's"],
    "cut(z, 2)": ["cut(z, 2)(5,20]"],
    "ordered(o)": ["ordered(o).L", "ordered(o).Q", "ordered(o).C", "ordered(o)^4"],
    "x:g": ["x:gM", "x:gH"],
    "who:x": ["whoMen's:x"],
}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("C(dose)[T.1.0]", "factor(dose)1"),
        ("C(dose, levels=[0.5, 1, 2])[2]", "factor(dose)2"),
        ("C(g, Treatment('L'))[T.M]", "gM"),
        ("C(Q('g'), contr.treatment(base='L'))[T.H]:x", "x:gH"),
        ("g_H", "gH"),
        ("manual[T.True]", "manualTRUE"),
        ("manual", "manualTRUE"),
        ("I((x > 3) & (z < 2))[T.True]", "I(x > 3 & z < 2)TRUE"),
        ("sign[T.+]", "sign+"),
        ("sign[T.'-ve]", "sign-ve"),
        ("x:who[T.Men's]", "whoMen's:x"),
        ("who[T.Men's]:x", "whoMen's:x"),
        ("pd.cut(z, 2)[T.Interval(5.0, 20.0, closed='right')]", "cut(z, 2)(5,20]"),
        ("pd.cut(z, 2)[T.(5, 20]]", "cut(z, 2)(5,20]"),
        ("C(o, Poly).Quadratic", "ordered(o).Q"),
        ("C(o, Poly)^4", "ordered(o)^4"),
        ("C(o, contr.poly)[.L]", "ordered(o).L"),
    ],
)
def test_a_level_is_found_by_what_it_means(theirs, ours):
    assert read(model_of(FACTORS), theirs) == [ours]


def test_a_factor_of_0_and_1_may_be_taken_as_a_number():
    assert read(model_of({"factor(am)": ["factor(am)1"]}, {"factor(am)": ["0", "1"]}), "am") == ["factor(am)1"]
    with pytest.raises(regcheck.RegcheckError, match="unknown label"):
        read(model_of({"factor(am)": ["factor(am)1"]}, {"factor(am)": ["-1", "1"]}), "am")


def test_terms():
    theirs = ["C(dose)", "C(g, Treatment('L')):x", "C(o, Poly)", "Residual"]
    assert read(model_of(FACTORS), *theirs, axis=axes.TERM) == ["factor(dose)", "x:g", "ordered(o)", "Residuals"]


@pytest.mark.parametrize(
    "label", ["g[T.L]", "gL", "x:C(g)[L]", "C(dose)[T.0.5]", "factor(dose)0.5", "manual[T.False]", "who[T.a:b]"]
)
def test_a_label_for_the_baseline_says_so(label):
    with pytest.raises(regcheck.RegcheckError, match="the level that R took as the baseline of"):
        read(model_of(FACTORS), label)


@pytest.mark.parametrize(
    "label", ["np.log(x)", "g[T.X]", "C(g, Sum)[S.M]", "g", "g[T.M]:g[T.M]", "I(x ** 2)", "(" * 900]
)
def test_another_column_is_not_taken_for_one_of_rs(label):
    with pytest.raises(regcheck.RegcheckError, match="unknown label"):
        read(model_of(FACTORS), label)


def test_numbered_contrasts_are_told_from_numbered_levels():
    terms, levels = {"g": ["g1", "g2"]}, {"g": ["1", "2", "3"]}
    summed, helmert, last_as_base = (model_of(terms, levels, x) for x in (SUM, HELMERT, np.eye(3)[:, :2]))
    assert read(summed, "C(g, Sum)[S.2]") == read(last_as_base, "g[T.2]") == ["g2"]
    assert read(helmert, "C(g, Helmert)[H.2]") == ["g1"]
    for case, label in [(summed, "g[T.2]"), (helmert, "C(g, Sum)[S.2]"), (last_as_base, "C(g, Sum)[S.2]")]:
        with pytest.raises(regcheck.RegcheckError, match="unknown label"):
            read(case, label)
    with pytest.raises(regcheck.RegcheckError, match="left out of the contrasts"):
        read(summed, "C(g, Sum)[S.3]")


def test_a_basis_may_count_from_0_or_from_1():
    spline, powers = "bs(z, df = 3)", "poly(x, 2, raw = T)"
    case = model_of({spline: [f"{spline}{number}" for number in "123"], powers: [f"{powers}1", f"{powers}2"]})
    for numbers in ("012", "123"):
        assert read(case, *(f"bs(z, df=3)[{number}]" for number in numbers)) == case.columns[1:4]
    assert read(case, "x", "I(x ** 2)") == read(case, *(f"poly(x, 2, raw=True)[{n}]" for n in "01")) == case.columns[4:]
    with pytest.raises(regcheck.RegcheckError, match="from 0 or from 1"):
        read(case, "bs(z, df=3)[1]")


def test_there_is_no_guess_between_two_columns():
    case = model_of({"a.b": None, "a b": None, "X": None, "x": None, "g": ["gM", "gH"], "gM": None, "intercept": None})
    assert read(case, "Q('a.b')", "Q('X')", "Q('x')") == ["a.b", "X", "x"]
    assert Finder(case).by_label(dict.fromkeys(["g[T.M]"]), axes.COEFFICIENT) == [5]
    assert read(case, "Intercept", "intercept") == ["(Intercept)", "intercept"]
    for label in ("a_b", "gM", "Intercept"):
        with pytest.raises(regcheck.RegcheckError, match="ambiguous label"):
            read(case, label)


def with_gaps(missing, names=None, weights=None):
    """A case of six rows, and its residuals over all of them."""
    y = np.array([1.0, 3, 2, 7, 4, 9])
    y[missing] = np.nan
    made = regcheck.make_case(np.arange(6.0), y, weights=weights)
    case = Case("mine", made.model, made.inputs._replace(row_names=lambda: names), made.answers, made.about)
    return case, pd.Series(case.references["residuals"].values)


@pytest.mark.parametrize("as_given", [lambda series: series, pd.Series.to_dict], ids=["Series", "JSON"])
@pytest.mark.parametrize("missing", [[], [0], [0, 1], [2], [5], [0, 5], [0, 3]], ids=str)
def test_row_numbers_are_read_in_the_way_that_matches_rs_rows(missing, as_given):
    case, residuals = with_gaps(missing)
    for series in (residuals, residuals.dropna(), residuals.dropna().reset_index(drop=True)):
        for first in (0, 1):
            numbered = series.set_axis(series.index + first)
            regcheck.assert_matches(case, {"residuals": as_given(numbered.iloc[::-1])}, require="residuals")
            with pytest.raises(AssertionError):
                regcheck.assert_matches(case, {"residuals": as_given(numbered.iloc[::-1].set_axis(numbered.index))})


def test_values_never_choose_the_reading():
    case, residuals = with_gaps([])
    with pytest.raises(AssertionError):
        regcheck.assert_matches(case, {"residuals": {"2": residuals[2], "3": residuals[3]}})


def test_some_rows_that_fit_only_the_unusual_reading_are_ambiguous():
    case, residuals = with_gaps([2])
    regcheck.assert_matches(case, {"residuals": residuals[[1, 3]]})
    regcheck.assert_matches(case, {"residuals": {"2": residuals[1], "3": None, "4": residuals[3]}})
    with pytest.raises(regcheck.RegcheckError, match="ambiguous: they may be counted from 1 or counted from 0"):
        regcheck.assert_matches(case, {"residuals": residuals[[1, 3]].to_dict()})
    case, residuals = with_gaps([], weights=[1, 1, 0, 1, 1, 1])
    with pytest.raises(regcheck.RegcheckError, match="ambiguous"):
        regcheck.assert_matches(case, {"residuals": residuals[:5].to_dict()})


@pytest.mark.parametrize(
    "names", [["Mazda RX4", "Smith, J", *"cdef"], [3, 5, 6, 11, 12, 20], [3, 1, 2, 6, 5, 4]], ids=str
)
def test_the_datas_row_names(names):
    case, residuals = with_gaps([3], list(map(str, names)))
    named = residuals.set_axis(names).dropna()
    for given in (named, named.to_dict(), dict(enumerate(residuals, 1))):
        regcheck.assert_matches(case, {"residuals": given}, require="residuals")
    dfbetas = np.reshape(case.references["dfbetas"].values, (6, 2))
    pairs = {
        f"{name}, {column}": dfbetas[row, at]
        for row, name in enumerate(names)
        for at, column in enumerate(case.columns)
    }
    regcheck.assert_matches(case, {"dfbetas": pairs}, require="dfbetas")


def test_a_numeral_that_is_one_rows_name_and_anothers_number_is_ambiguous():
    case, residuals = with_gaps([], list("312654"))
    with pytest.raises(regcheck.RegcheckError, match="ambiguous"):
        regcheck.assert_matches(case, {"residuals": {"3": residuals[0]}})


def test_a_record_counts_its_rows_from_1():
    gap = int(np.flatnonzero(np.isnan(r_value("missing-values", "residuals")))[0])
    record = regcheck.compare({"missing-values": {"n_obs": 1}})
    record["results"]["missing-values"]["residuals"] = {str(gap + 1): 1.5}
    changes = regcheck.compare({"missing-values": {"n_obs": 1}}, baseline=record)["baseline"]
    assert [change["quantity"] for change in changes["worse"]] == ["residuals"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_short_list_follows_the_implementations_own_missing_coefficients(step):
    answer = {"coefficients": [2.3198, None], "vcov": [0.18], "std_errors": 0.42, "dfbetas": [[0.1]] * 10}
    record = regcheck.compare({"large-offset": dict(list(answer.items())[::step])})
    assert record["results"]["large-offset"]["vcov"] == {"(Intercept), (Intercept)": 0.18}
    assert {name for _, name in checks(record, "mismatch")} == set(answer)


@pytest.mark.parametrize("step", [1, -1])
def test_its_own_missing_coefficients_come_before_rs(step):
    answer = {"coefficients": [1, None, 2, 3], "std_errors": [4, 5, 6]}
    record = regcheck.compare({"duplicate-column": dict(list(answer.items())[::step])})
    assert record["results"]["duplicate-column"]["std_errors"] == {"(Intercept)": 4, "copy": 5, "z": 6}


def test_a_short_list_that_nothing_accounts_for_is_refused():
    with pytest.raises(regcheck.RegcheckError, match="vcov: it has 1 value where R has 4"):
        regcheck.compare({"large-offset": {"vcov": [0.18], "coefficients": [1, 2]}})


SHAPES = {
    "rows": lambda frame: frame.to_numpy(),
    "flat": lambda frame: frame.to_numpy().ravel(),
    "frame": lambda frame: frame.iloc[::-1, ::-1],
    "frame without labels": lambda frame: pd.DataFrame(frame.to_numpy()),
    "object of rows": lambda frame: frame.to_dict("index"),
    "list of objects": lambda frame: frame.to_dict("records"),
    "object of columns": lambda frame: frame.to_dict(),
    "object of lists": lambda frame: frame.to_dict("list"),
    "summary_frame": lambda frame: frame.add_prefix("dfb_").to_dict("list"),
    "pairs": lambda frame: {f"{row},{column}": value for (row, column), value in frame.stack().items()},
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("id", ["missing-values", "duplicate-column", "intercept-only", "orthogonal-polynomial"])
def test_every_shape_of_a_matrix(id, shape):
    case = regcheck.case(id)
    columns = [column.replace("(Intercept)", "const") for column in case.columns]
    frame = pd.DataFrame(np.reshape(r_value(id, "dfbetas"), (case.n_rows, -1)), columns=columns)
    frame = frame.dropna(how="all").dropna(axis=1)
    regcheck.assert_matches(id, {"dfbetas": SHAPES[shape](frame)}, require="dfbetas")
    frame.iloc[-1, -1] += 1e-4
    with pytest.raises(AssertionError):
        regcheck.assert_matches(id, {"dfbetas": SHAPES[shape](frame)})


def test_a_labelled_row_for_the_intercept_is_ignored_in_a_table_of_terms():
    x, residuals = r_value("ad-spend", "type3_sum_sq")
    regcheck.assert_matches("ad-spend", {"type3_sum_sq": {"(Intercept)": 3.4, "x": x, "Residuals": residuals}})
    for value in ([3.4, x, residuals], {"Intercept": 3.4}):
        with pytest.raises(regcheck.RegcheckError):
            regcheck.assert_matches("ad-spend", {"type3_sum_sq": value})
