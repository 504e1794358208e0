"""Helpers that several test modules share."""

import math
import sys
from pathlib import Path

import regcheck
from regcheck.core.model import Fit
from regcheck.model.quantities import QUANTITIES

ROOT = Path(__file__).parent.parent
REGCHECK = [sys.executable, "-m", "regcheck"]
CASES = regcheck.cases()
BASIC = regcheck.cases(tag="basic")


def r_value(case, name):
    return list(regcheck.case(case).references[name].values)


def r_values(case):
    return {name: list(reference.values) for name, reference in case.references.items()}


def core_values(case):
    """Every quantity that R checks. One that the core lacks raises."""
    fit = Fit(case.problem)
    return {name: getattr(fit, name) for name, part in case.references.items() if min(part.noise) < math.inf}


def allowed(name, expected, noise):
    """The design's rule, written out apart from the code under test."""
    if QUANTITIES[name].kind == "count":
        return 0.0
    rtol = {"shapiro_w": 4e-7, "shapiro_p_value": 3e-6}.get(name, 1.5e-8)
    if QUANTITIES[name].kind == "p-value" and expected > 0:
        rtol *= max(1, abs(math.log(expected)))
    return rtol * abs(expected) + 64 * noise


def checks(record, verdict=None):
    return {(c["case"], c["quantity"]): c for c in record["checks"] if verdict in (None, c["verdict"])}


def causes(record):
    return {cause for check in record["checks"] for cause in check["causes"]}
