"""`record`, as an analyst who ports from R uses it."""

import math
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, core_values

import regcheck

pytestmark = pytest.mark.r

DATA = "name,x,g,w,y\n" + "".join(f"p{i},{i + 1},{'abC'[i % 3]},{i % 4},{math.sin(i) + i / 3 + 2}\n" for i in range(15))
FRAME = """
set.seed(1)
d <- data.frame(
  y = rnorm(24), x = runif(24, 1, 9), g = factor(rep(c("L", "M", "H"), 8), c("L", "M", "H", "none")),
  h = rep(c("u", "v"), each = 12), firm = rep(letters[1:6], 4), unused = 1, row.names = paste("site", 1:24)
)
d$x[3] <- NA
"""


def in_r(code):
    """The numbers that the code ends with."""
    Path("script.R").write_text(f'{FRAME}\nvalue <- {{{code}}}\ncat(sprintf("%.17g", value))', "utf-8")
    said = subprocess.run(["Rscript", "script.R"], capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    assert said.returncode == 0, said.stderr
    return [float(word.replace("NA", "nan")) for word in said.stdout.decode().split()]


def save(fit, then="NULL"):
    return in_r(f'fit <- {fit}\nsaveRDS(list(fit = fit, data = d), "fit.rds")\n{then}')


@pytest.fixture
def record(cli):
    """Records as `mine`, and gives the case, which the core must pass. What was said is in `record.said`."""

    def call(*words):
        ran = cli("record", *words, *(["--out", "mine", "--force"] if words != ("mine",) else []))
        assert ran.code == 0, ran.err
        call.said = " ".join(ran.out.split())
        case = regcheck.case("mine", fixtures="mine")
        regcheck.assert_matches(case, core_values(case), require="*")
        return case

    Path("data.csv").write_text(DATA)
    return call


def values(case, name):
    return np.array(case.references[name].values)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), "utf-8")


def test_from_a_csv_file(cli, record):
    edit("data.csv", "p3,4,", "p3,,")
    Path("new.csv").write_text("G;X\nb;2,5\nC;7\n")
    formula = 'log(y) ~ splines::ns(x, 2L) + x * relevel(g, ref = "b") + offset(w / 9)'
    edit("new.csv", "X\nb;2,5\nC;7", "X;w\nb;2,5;1\nC;7;2")
    case = record("data.csv", formula, "--weights", "w", "--new-data", "new.csv", "--level", "0.9")
    assert all(fact in record.said for fact in ("baseline first: b, C, a.", "drops 1 row", "not estimated: x"))
    assert list(case.data) == ["x", "g", "w", "y"]
    assert list(case.offset) == [row % 4 / 9 for row in range(15)]
    assert cli("run", "--with", "r", "--fixtures", "mine", "--require", "predicted").code == 0


def test_the_printed_code_gives_the_same_baseline_in_any_locale(cli):
    Path("data.csv").write_text(DATA)
    said = cli("record", "data.csv", "y ~ x + g", "--out", "mine").out
    assert "baseline first: C, a, b. Under a usual locale, such as en_US, R would sort a first" in " ".join(
        said.split()
    )
    code = "\n".join(line for line in said.splitlines() if "<-" in line)
    found = in_r(f'icuSetCollate(locale = "en_US"); data <- read.csv("mine/data.csv")\n{code}\ncoef(fit)')
    assert found == pytest.approx(values(regcheck.case("mine", fixtures="mine"), "coefficients"), rel=1e-12)


def test_truth_values_and_dates(cli, record):
    expected = in_r("""
        d <- transform(d, big = y > 0, manual = h == "u", day = as.Date("2024-01-01") + (1:24)^2)
        write.csv(transform(d, day = format(day, "%d-%b-%y")), "data.csv")
        coef(lm(big ~ I(manual == 1) + I(x * manual) + day, d))""")
    formula = 'big ~ I(manual == 1) + I(x * manual) + as.Date(day, "%d-%b-%y")'
    case = record("data.csv", formula)
    assert values(case, "coefficients") == pytest.approx(expected, rel=1e-12)
    assert (case.data_columns["manual"][0], case.row_names[0]) == (True, "site 1")
    wrong = cli("record", "data.csv", formula.replace("%b", "%m"), "--out", "other")
    assert "as.Date cannot read '02-Jan-24'" in wrong.err
    Path("slashes.csv").write_text("y,day\n1,01/02/2024\n3,02/02/2024\n2,05/02/2024\n")
    assert "Give it the format" in cli("record", "slashes.csv", "y ~ as.Date(day)", "--out", "other").err


def test_names_and_levels_stay_text(cli, record):
    rows = zip([1, 2, 3, 4, 5, 7], ['"q(""no"")"', "나", "+"] * 2, [2, 1, 4, 3, 7, 5], strict=True)
    text = "광고 비용,종류,매출\n" + "".join(f"{x}.5,{g},{y}\n" for x, g, y in rows)
    Path("data.csv").write_text(text, "cp949")
    Path(".Rprofile").write_text('dir.create("ran")')
    case = record("data.csv", "매출 ~ `광고 비용` + 종류", "--encoding", "cp949")
    assert case.columns == ["(Intercept)", "`광고 비용`", '종류q("no")', "종류나"]
    assert ",+," in Path("mine/data.csv").read_text("utf-8")
    assert cli("run", "--with", "r", "--fixtures", "mine").code == 0
    assert not Path("ran").exists()


def test_a_new_row_with_an_unknown_level_is_refused(cli):
    Path("data.csv").write_text(DATA)
    Path("new.csv").write_text("g\nz\n")
    assert "'z' in column 'g'" in cli("record", "data.csv", "y ~ g", "--new-data", "new.csv", "--out", "mine").err


def test_a_saved_fit_keeps_its_levels_rows_and_weights(cli, record):
    fit = "lm(y ~ g + log(x), d, subset = firm != 'b', weights = 1 / x, offset = x / 7, na.action = na.exclude)"
    expected = save(fit, "c(resid(fit), sandwich::vcovCL(update(fit, na.action = na.omit), ~firm))")
    case = record("fit.rds", "--cluster", "firm")
    np.testing.assert_allclose([*values(case, "residuals"), *values(case, "cluster_vcov")], expected, rtol=1e-10)
    assert (case.formula, case.levels) == ("y ~ g + log(x) + offset(x/7)", {"g": ["L", "M", "H"]})
    assert (list(case.data), case.row_names[:2]) == (["y", "x", "g", "(weights)", "firm"], ["site 1", "site 3"])
    assert case.references["r_squared"].unchecked
    assert cli("run", "--with", "r", "--fixtures", "mine").code == 0
    before = contents("mine")
    record("mine")
    assert contents("mine") == before


def test_a_fit_that_no_formula_rebuilds_keeps_its_terms(cli, record):
    Path("new.csv").write_text("x,g,h\n2,M,u\n5,L,v\n")
    fit = "lm(y ~ g * h + (function(v) v^2)(x) + offset(x), d, contrasts = list(g = contr.helmert))"
    expected = save(fit, "c(car::Anova(fit)[, 1], car::vif(fit)[, 1], predict(fit, read.csv('new.csv')))")
    case = record("fit.rds", "--new-data", "new.csv")
    found = [*values(case, "type2_sum_sq"), *values(case, "vif"), *values(case, "predicted")]
    assert (case.formula, found) == (None, pytest.approx(expected, rel=1e-10))
    assert "no formula rebuilds it" in cli("show", "mine", "sigma", "--fixtures", "mine").out
    before = contents("mine")
    record("mine")
    assert contents("mine") == before

    edit("mine/case.yaml", "terms: [g,", "terms: ['dir.create(\"ran\")',")
    edit("mine/case.yaml", "level: 0.95", "level: 0.8")
    assert record("mine").level == 0.8
    assert not Path("ran").exists()
    edit("mine/data.csv", ",L,", ",M,")
    assert "has no formula to build its model" in cli("record", "mine").err


@pytest.mark.parametrize(
    ("fit", "formula"),
    [
        ("lm(y ~ g + x, d, qr = FALSE, x = TRUE)", "y ~ g + x"),
        ("with(d, lm(y ~ I(x > 4) + h))", "y ~ I(x > 4) + h"),
        ("lm(d$y ~ d$x + d$g)", None),
        ("{k <- 2; m <- cbind(a = d$x, b = d$x^3); lm(y ~ m + I(x^k), d)}", None),
        ("lm(y ~ scale(x), d, subset = c(1:20, 1:5))", None),
        ("{d$x <- 1e8 + 1:24; lm(y ~ g + x, d)}", "y ~ g + x"),
        ("{d$종류 <- addNA(factor(rep(c(' a', 'a', '', NA), 6))); lm(y ~ 종류, d)}", "y ~ 종류"),
    ],
    ids=["no qr", "no data", "dollars", "matrix and constant", "repeated rows", "cut off by R", "awkward levels"],
)
def test_other_ways_to_write_a_fit(record, fit, formula):
    expected = save(fit, "coef(fit)")
    for words in (["fit.rds"], ["mine"]):
        case = record(*words)
        np.testing.assert_array_equal(values(case, "coefficients"), expected)
        assert case.formula == formula


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("glm(y ~ x, data = d)", "class glm"),
        ("MASS::rlm(y ~ x, d)", "class rlm"),
        ("d", "a data frame, not a fit"),
        ("lm(cbind(y, x) ~ g, d)", "several responses"),
        ("aov(y ~ h + Error(g), d)", "Error()"),
        ("lm(y ~ x, d, model = FALSE)", "no model frame"),
        ("list(model = lm(y ~ x, d))", "no element named fit"),
        ("list(fit = lm(y ~ x, d), data = transform(d, x = rev(x)))", "not the rows and values"),
    ],
)
def test_what_is_no_plain_fit_is_refused(cli, saved, message):
    in_r(f'saveRDS({saved}, "fit.rds")')
    ran = cli("record", "fit.rds", "--out", "mine")
    assert (ran.code, message in ran.err, Path("mine").exists()) == (2, True, False)


def test_clusters(cli, record):
    Path("data.csv").write_text(DATA.replace("p3,4,a,", "p3,,,"))
    case = record("data.csv", "y ~ x", "--cluster", "g")
    expected = in_r('sandwich::vcovCL(lm(y ~ x, d <- read.csv("data.csv")[-4, ]), d$g)')
    assert values(case, "cluster_vcov") == pytest.approx(expected, rel=1e-10)
    assert "row 4 of the data" in cli("record", "data.csv", "y ~ w", "--cluster", "g", "--out", "other").err
    save("lm(y ~ x, d)")
    assert "one cluster" in cli("record", "fit.rds", "--cluster", "unused", "--out", "other").err


def test_recording_again_honours_edits_and_keeps_the_order_of_levels(record):
    save("lm(y ~ g + x, d)")
    record("fit.rds")
    edit("mine/case.yaml", "formula: y ~ g + x", "formula: y ~ g + log(x)")
    edit("mine/data.csv", ",M\n", ",A\n")
    case = record("mine")
    assert (case.columns, case.row_names[1]) == (["(Intercept)", "gM", "gH", "gA", "log(x)"], "site 2")
    header, *rows = Path("mine/data.csv").read_text().splitlines(keepends=True)
    Path("mine/data.csv").write_text("".join([header, *reversed(rows)]))
    assert record("mine").row_names is None
    Path("mine/data.csv").write_text("y,x,g\n1,1,2.5\n3,2,1\n2,4,7\n7,9,1\n")
    assert record("mine").columns == ["(Intercept)", "g", "log(x)"]
    assert "row-names.json" not in contents("mine")


def test_a_case_of_format_1_is_recorded_again_as_the_same_model(record):
    old = regcheck.case("case", fixtures=ROOT / "tests/stored/format-1/case")
    shutil.copytree(ROOT / "tests/stored/format-1/case", "mine")
    new = record("mine")
    assert (new.columns, new.data_columns, new.levels) == (old.columns, old.data_columns, old.levels)
    assert values(new, "coefficients") == pytest.approx(values(old, "coefficients"), rel=1e-12, nan_ok=True)
    shutil.copytree(ROOT / "tests/stored/format-1/case", "mine", dirs_exist_ok=True)
    record("data.csv", "y ~ x")
    assert "new-data.csv" not in contents("mine")


def test_a_case_is_replaced_only_when_asked_and_only_whole(cli, record):
    Path("new.csv").write_text("x\n1\n")
    record("data.csv", "y ~ x", "--new-data", "new.csv")
    Path("mine/notes.txt").write_text("keep me")
    before = contents("mine")
    assert "--force" in cli("record", "data.csv", "y ~ g", "--out", "mine").err
    assert "R could not fit" in cli("record", "data.csv", "y ~ log(w)", "--out", "mine", "--force").err
    assert contents("mine") == before
    assert record("data.csv", "y ~ g").terms == ["g"]
    assert contents("mine").keys() == before.keys() - {"new-data.csv"}


def test_no_input_and_no_column_of_the_users_is_lost(cli, record):
    record("data.csv", "y ~ x")
    Path("mine/data.csv").write_text(DATA)
    record("mine")
    Path("link.csv").symlink_to("mine/data.csv")
    Path("narrow.csv").write_text("x,y\n1,2\n2,5\n4,4\n")
    before = contents("mine")
    for words, message in [
        (["mine/data.csv"], "would overwrite it"),
        (["link.csv"], "would overwrite it"),
        (["data.csv", "--new-data", "mine/../mine/data.csv"], "would overwrite it"),
        (["narrow.csv"], "would be lost: 'name', 'g', 'w'"),
    ]:
        assert message in cli("record", words[0], "y ~ x", *words[1:], "--out", "mine", "--force").err
    assert contents("mine") == before
    assert list(record("data.csv", "y ~ w").data) == ["w", "y"]


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Hides every package that does not come with R. Gives a function that links some into a folder."""
    asked = 'writeLines(c(.Library, paste0("R-", getRversion()[, 1:2], "/", R.version$platform), .libPaths()))'
    base, version, *places = subprocess.check_output(["Rscript", "-e", asked], text=True).splitlines()
    if Path(base, "jsonlite").exists():
        pytest.skip("this R keeps every package in its own library")
    Path(tmp_path, "site.R").write_text(".libPaths(character(), include.site = FALSE)\n")
    monkeypatch.setenv("R_PROFILE", str(tmp_path / "site.R"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    Path(tmp_path, "home").mkdir()

    def link(folder):
        folder = tmp_path / folder.format(version=version)
        folder.mkdir(parents=True)
        for name in ("jsonlite", "lmtest", "zoo"):
            (folder / name).symlink_to(next(Path(place, name) for place in places if Path(place, name).exists()))
        return folder

    return link


def test_the_users_libraries_count_and_their_other_settings_do_not(record, library, tmp_path):
    settings = 'options(contrasts = c("contr.sum", "contr.poly"), OutDec = ",", na.action = "na.fail")\n'
    with Path("site.R").open("a") as site:
        site.write(f'{settings}lm <- function(...) stop("masked")\n.First <- function() {settings}')
    Path("home/.Rprofile").write_text(f'.libPaths("{library("own")}", FALSE)\n{settings}cat("Hello")\nstop("broken")\n')
    case = record("data.csv", "y ~ g + I(x / 2.5)")
    assert case.columns == ["(Intercept)", "ga", "gb", "I(x/2.5)"]
    assert all(f'install.packages("{name}")' in record.said for name in ("sandwich", "car"))
    assert "hc3_vcov" not in {*case.references, *case.inapplicable}


def test_a_projects_renv_library_is_found_but_not_a_cases(cli, record, library, monkeypatch):
    assert "lacks the package" in cli("record", "data.csv", "y ~ x", "--out", "cases/one").err
    library("renv/library/linux-any/{version}")
    Path("renv/activate.R").write_text('dir.create("ran")')
    Path(".Rprofile").write_text('source("renv/activate.R")')
    assert cli("record", "data.csv", "y ~ x", "--out", "cases/one").code == 0
    assert not Path("ran").exists()
    shutil.move("renv", "cases/one/renv")
    monkeypatch.chdir("cases/one")
    assert "lacks the package" in cli("record", ".").err


def test_korean_names_survive_without_the_locale_that_is_asked_for(record, monkeypatch, tmp_path):
    Path("bin").mkdir()
    Path("bin/Rscript").write_text(f'#!/bin/sh\nLC_ALL=absent.UTF-8 exec "{shutil.which("Rscript")}" "$@"\n')
    Path("bin/Rscript").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    Path("data.csv").write_text(DATA.replace(",g,", ",종류,").replace(",b,", ",나,"), "utf-8")
    assert record("data.csv", "y ~ 종류").columns == ["(Intercept)", "종류a", "종류나"]
