"""How to start R, for the recorder and the R adapter alike."""

import os
import shutil
from pathlib import Path

from regcheck.errors import RegcheckError
from regcheck.runner.process import Command
from regcheck.store.folder import CASE_FILE

LACKS_PACKAGES = 3  # the exit status of an R script when lmtest or jsonlite is absent
INSTALL_R = (
    "Install R with lmtest and jsonlite. On Debian or Ubuntu: apt-get install r-base-core r-cran-lmtest "
    'r-cran-jsonlite. Elsewhere, get R from r-project.org and run install.packages(c("lmtest", "jsonlite")).'
)


def r_command(script: Path, *arguments: str) -> Command:
    rscript = shutil.which("Rscript")
    if rscript is None:
        raise RegcheckError("R is not installed: there is no Rscript on the PATH", INSTALL_R)
    # By default R reads .Rprofile and .Renviron from the working folder, which may be a stranger's.
    defaults = {"R_ENVIRON_USER": os.path.expanduser("~/.Renviron")}
    settings = {
        "REGCHECK_R_SCRIPT": str(script),
        "REGCHECK_RENV_PROJECT": _renv_project(),
        "LC_ALL": "C.UTF-8",
        "LANGUAGE": "en",
    }
    start = ["--no-init-file", "--default-packages=methods,utils,stats", str(Path(__file__).with_name("start.R"))]
    return Command([rscript, *start, *arguments], defaults | os.environ | settings)


def _renv_project() -> str:
    """The project around the working folder. A case, or a folder of cases, is never one: packages are code."""
    if named := os.environ.get("RENV_PROJECT"):
        return named
    around = [Path.cwd(), *Path.cwd().parents]
    for folder in around:
        if os.path.isdir(folder / "renv" / "library") or os.path.exists(folder / "renv.lock"):
            is_in_a_case = any(os.path.exists(each / CASE_FILE) for each in around)
            return "" if is_in_a_case or any(folder.glob(f"*/{CASE_FILE}")) else str(folder)
    return ""


def lacks_packages() -> RegcheckError:
    return RegcheckError("R lacks the package lmtest or jsonlite", INSTALL_R)
