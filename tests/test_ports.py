"""Textbook models fitted in R, and ported to statsmodels as its users write them. No label is renamed."""

import subprocess

import numpy as np  # noqa: F401 (the formulas use it)
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from support import checks

import regcheck

pytestmark = pytest.mark.r

PORTS = [
    ("mtcars", "mpg ~ wt + factor(cyl)", "mpg ~ wt + C(cyl)"),
    ("mtcars", "mpg ~ wt * hp + I(wt^2)", "mpg ~ hp * wt + I(wt ** 2)"),
    ("transform(mtcars, manual = am == 1)", "mpg ~ wt * manual", "mpg ~ wt * manual"),
    ("mtcars", "mpg ~ cut(hp, c(0, 100, 200, 400))", "mpg ~ pd.cut(hp, [0, 100, 200, 400])"),
    ("iris", "Sepal.Length ~ Petal.Length * Species", "Q('Sepal.Length') ~ Q('Petal.Length') * Species"),
    ("Puromycin", "rate ~ log(conc) * state", "rate ~ np.log(conc) * state"),
    ("ToothGrowth", "len ~ supp * factor(dose)", "len ~ supp * C(dose)"),
    ("ToothGrowth", "len ~ ordered(dose) + supp", "len ~ C(dose, Poly) + supp"),
    ("warpbreaks", "breaks ~ wool * tension", "breaks ~ wool * C(tension, Treatment('L'))"),
    ("warpbreaks", "breaks ~ C(tension, contr.sum)", "breaks ~ C(tension, Sum, levels=['L', 'M', 'H'])"),
    ("cars[order(cars$dist), ]", "dist ~ poly(speed, 2, raw = TRUE)", "dist ~ speed + np.power(speed, 2)"),
    ("subset(airquality, Month > 5)", "Ozone ~ Solar.R + sqrt(Temp)", "Ozone ~ Q('Solar.R') + np.sqrt(Temp)"),
    ("women", "weight ~ splines::bs(height, df = 5)", "weight ~ bs(height, df=5)"),
    ("women", "weight ~ I(height - mean(height))", "weight ~ center(height)"),
    ("PlantGrowth", "weight ~ group - 1", "weight ~ group - 1"),
    ("sleep", "extra ~ group + ID", "extra ~ C(group) + C(ID)"),
    ("MASS::whiteside", "Gas ~ Insul/Temp - 1", "Gas ~ Insul/Temp - 1"),
]


@pytest.mark.parametrize(("data", "in_r", "in_python"), PORTS, ids=[port[1] for port in PORTS])
def test_a_correct_port_passes_as_it_stands(cli, data, in_r, in_python):
    code = f"d <- {data}; write.csv(d, 'data.csv'); saveRDS(lm({in_r}, d), 'fit.rds')"
    subprocess.run(["Rscript", "-e", code], check=True)
    assert cli("record", "fit.rds", "--out", "mine").code == 0
    fit = smf.ols(in_python, pd.read_csv("data.csv", index_col=0)).fit()
    values = {"params": fit.params, "cov_params": fit.cov_params(), "resid": fit.resid.to_dict()}
    case = regcheck.case("mine", fixtures="mine")
    regcheck.assert_matches(case, values, require=["coefficients", "vcov", "residuals"])
    matching = checks(regcheck.compare({"mine": fit}, fixtures="mine"), "match")
    assert {("mine", "coefficients"), ("mine", "fitted"), ("mine", "hc3_std_errors")} <= set(matching)
