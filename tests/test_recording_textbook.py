"""Models from R's datasets, MASS and carData, recorded both ways and held to the fits that R itself made."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import core_values

import regcheck
from regcheck.capture.folders import record
from regcheck.capture.jobs import Options, job_from_csv, job_from_rds
from regcheck.model.case import About

pytestmark = pytest.mark.r

# Each is a factor of numerals, or a date: what the CSV file cannot tell.
REFUSED = {
    "sleep": "numerals in quotes",
    "npk": "numerals in quotes",
    "insurance": "numerals in quotes",
    "cars93": "is not a plain, finite number",
    "ozone-dates": "is a date",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("textbook")
    subprocess.run(["Rscript", Path(__file__).with_name("textbook.R"), folder], check=True)
    return folder


def for_each_model(folder, work):
    fits = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(fits, pool.map(work, fits, fits.values()), strict=True))


def recorded(job, out):
    record(job, About(), out)
    case = regcheck.case(out.name, fixtures=out)
    regcheck.assert_matches(case, core_values(case), require="*")
    return case


def test_a_saved_fit_is_recorded_with_its_own_coefficients(folder):
    def has_formula(name, fit):
        case = recorded(job_from_rds(str(folder / f"{name}.rds"), Options()), folder / "saved" / name)
        assert case.columns == fit["columns"]
        np.testing.assert_array_equal(
            case.references["coefficients"].values, np.array(fit["coefficients"], float), name
        )
        if fit["type2"]:
            type2 = np.array(fit["type2"], float)
            np.testing.assert_allclose(case.references["type2_sum_sq"].values, type2, rtol=1e-8, err_msg=name)
        assert [reason for reason in case.inapplicable.values() if "R stops" in reason] == [], name
        return case.formula is not None

    found = for_each_model(folder, has_formula)
    assert len(found) >= 50
    assert {name for name in found if not found[name]} == {
        *("warpbreaks-sum", "cabbages", "moore"),  # contrasts that the formula does not name
        *("esoph", "insurance"),  # ordered factors
        "ozone-dates",
    }


def test_a_csv_file_gives_the_same_fitted_values_or_is_refused_with_the_cause(folder):
    def check(name, fit):
        if fit["formula"] is None:
            return False
        arguments = (str(folder / f"{name}.csv"), fit["formula"], Options(fit["weights"]))
        if name in REFUSED:
            with pytest.raises(regcheck.RegcheckError, match=REFUSED[name]):
                job_from_csv(*arguments)
            return False
        case = recorded(job_from_csv(*arguments), folder / "csv" / name)
        fitted = np.array(case.references["fitted"].values)[list(case.kept.complete)]
        np.testing.assert_allclose(fitted, np.array(fit["fitted"], float), rtol=1e-9, atol=1e-11, err_msg=name)
        return True

    assert sum(for_each_model(folder, check).values()) >= 40
