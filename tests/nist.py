"""Reads NIST's original linear regression files, as Debian's gretl-data installs them."""

import re
from pathlib import Path

FOLDER = Path("/usr/share/gretl/data/nist")


def read_nist(name):
    """The data by column, and the certified values under regcheck's names."""
    lines = (FOLDER / f"{name}.dat").read_text().splitlines()
    rows = [list(map(float, line.split())) for line in lines[60:] if line.strip()]
    data = dict(zip(lines[59].split()[1:], map(list, zip(*rows, strict=True)), strict=True))
    head = "\n".join(lines[29:59])

    def numbers(start):
        return [[float(word) for word in rest.split()] for rest in re.findall(rf"^ *{start} +([-0-9].*)$", head, re.M)]

    parameters, [regression], [residual] = numbers(r"B\d+"), numbers("Regression"), numbers("Residual")
    return data, {
        "df_model": regression[:1],
        "df_residual": residual[:1],
        "sigma": numbers("Standard Deviation")[0],
        "r_squared": numbers("R-Squared")[0],
        "f_statistic": regression[3:],
        "ss_regression": regression[1:2],
        "ss_residual": residual[1:2],
        "coefficients": [estimate for estimate, _ in parameters],
        "std_errors": [error for _, error in parameters],
    }
