"""How a problem went wrong, in terms that stay the same from one problem to the next."""

import math
import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from regcheck.explain.catalogue import CAUSES
from regcheck.model.quantities import QUANTITIES
from regcheck.verdict.record import Check

# An error in one of these spreads to those after it, and to the rest.
OF_THE_FIT = ("coefficients", "n_obs", "rank", "df_residual", "fitted", "residuals", "ss_residual", "sigma")
_UPSTREAM = (*OF_THE_FIT, "std_errors", "leverage", "predicted")
SPOILS_FEW = 0.45
"""A fault in the fit itself hides all else in its problems, unless it strikes more than this share of them."""
_ORDER = {name: place for place, name in enumerate(dict.fromkeys([*_UPSTREAM, *QUANTITIES]))}
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\[.*\]|\([^()]*\d[^()]*\)|[\w.+-]*\d[\w.+-]*(?:/\w+)?|\b[xg]\b""")
_RAISED = re.compile(r"^[\w.]*(?:Error|Exception)\b.*|^.*\b(?:panic|Assertion).*", re.MULTILINE)


class Symptom(NamedTuple):
    kind: Literal["error", "cause", "value"]
    name: str
    """An error's message without its particulars, a cause, or a quantity that differs for no known cause."""
    manner: str = ""

    @property
    def is_vague(self) -> bool:
        """Whether it may be no more than a consequence of another."""
        return self.kind == "value" or (self.kind == "cause" and CAUSES[self.name].inferred)

    @property
    def urgency(self) -> tuple[int, int, str, str]:
        kind = CAUSES[self.name].kind if self.kind == "cause" else self.kind
        return ("error", "value", "bug", "convention").index(kind), _ORDER.get(self.name, 0), self.name, self.manner


Symptoms = dict[Symptom, list[Check]]
"""Each with the checks that show it, the most upstream first."""


def of_error(reason: str) -> Symptoms:
    return {Symptom("error", _PARTICULARS.sub("_", error_line(reason))[:120]): []}


def error_line(reason: str) -> str:
    """What happened and, after a crash, the exception in the adapter's log."""
    first, _, log = reason.partition("\n")
    return ": ".join([first, *_RAISED.findall(log)[-1:]])


def of_checks(checks: Iterable[Check], accepted: Collection[str]) -> Symptoms:
    symptoms: Symptoms = {}
    for check in sorted((check for check in checks if check["fails"]), key=lambda check: _ORDER[check["quantity"]]):
        causes = [id for id in check["causes"] if id not in accepted and CAUSES[id].kind != "improvement"]
        for symptom in [Symptom("cause", id) for id in causes] or [Symptom("value", check["quantity"], _manner(check))]:
            symptoms.setdefault(symptom, []).append(check)
    return symptoms


def _manner(check: Check) -> str:
    if "possible" in check["worst"]:
        return "is impossible"
    has_yours, has_expected = (isinstance(check["worst"][key], float | int) for key in ("yours", "r"))
    if has_yours == has_expected:
        return "differs"
    return "is a number where there is none" if has_yours else "is not a finite number"


def error_size(check: Check) -> float:
    """Of the worst element, relative to its right value."""
    yours, expected = check["worst"]["yours"], check["worst"]["r"]
    if isinstance(yours, float | int) and isinstance(expected, float | int) and expected:
        return abs(yours / expected - 1)
    return math.inf
