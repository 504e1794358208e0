"""How to start R, for the recorder and the R adapter alike."""

import os
import shutil
from pathlib import Path

from regcheck.errors import RegcheckError
from regcheck.runner.process import Command

LACKS_PACKAGES = 3  # the exit status of both R scripts when lmtest or jsonlite is absent
INSTALL_R = (
    "Install R with lmtest and jsonlite. On Debian or Ubuntu: apt-get install r-base-core r-cran-lmtest "
    'r-cran-jsonlite. Elsewhere, get R from r-project.org and run install.packages(c("lmtest", "jsonlite")).'
)


def r_command(script: Path, *arguments: str) -> Command:
    rscript = shutil.which("Rscript")
    if rscript is None:
        raise RegcheckError("R is not installed: there is no Rscript on the PATH", INSTALL_R)
    # By default R reads .Rprofile and .Renviron from the working folder, which may be a stranger's.
    settings = {"R_ENVIRON_USER": os.path.expanduser("~/.Renviron")}
    locale = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
    return Command([rscript, "--no-init-file", str(script), *arguments], settings | os.environ | locale)


def lacks_packages() -> RegcheckError:
    return RegcheckError("R lacks the package lmtest or jsonlite", INSTALL_R)
