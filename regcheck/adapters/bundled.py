"""How to start each bundled adapter."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from regcheck import limits
from regcheck.errors import RegcheckError, quoted
from regcheck.model.quantities import QUANTITIES
from regcheck.runner.process import Command, run_process
from regcheck.runner.rscript import LACKS_PACKAGES, lacks_packages, r_command

_LIBRARIES = {"core": "regcheck", "statsmodels": "statsmodels", "scikit-learn": "sklearn", "scipy": "scipy"}


def bundled_command(name: str) -> Command:
    name = name.casefold()
    if name == "r":
        return _r_adapter()
    if name not in _LIBRARIES:
        raise RegcheckError(f"no bundled adapter is called {quoted(name)}", f"There are {', '.join(_LIBRARIES)} and r.")
    if find_spec(_LIBRARIES[name]) is None:
        raise RegcheckError(f"{name} is not installed", f"Install it with: {sys.executable} -m pip install {name}")
    # -P keeps the working folder, which may be a stranger's, off the import path.
    return Command([sys.executable, "-P", "-m", f"regcheck.adapters.with_{name.replace('-', '_')}"])


def _r_adapter() -> Command:
    table = {name: {"r": quantity.r, "axis": quantity.axis.name} for name, quantity in QUANTITIES.items()}
    remember = Path(__file__).parent.with_name("references") / "remember.R"
    arguments, environment = r_command(Path(__file__).with_name("with_r.R"), str(remember))
    command = Command(arguments, {**(environment or {}), "REGCHECK_QUANTITIES": json.dumps(table)})
    if run_process(command, [], lambda line: False, 60, limits.LOG_BYTES).status == LACKS_PACKAGES:
        raise lacks_packages()
    return command
