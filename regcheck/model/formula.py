"""Vets a model formula, which is code to R, before any program sees it.

R calls a function only through an operator or through `(` after an operand, so a list of tokens that holds
nothing but known operators, known functions, constants and column names can run nothing else.
"""

import re
from typing import NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, quoted

_FACTORS = ["factor", "as.factor", "ordered", "relevel", "C"]
FUNCTIONS = [
    *["I", "abs", "sqrt", "exp", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "floor", "round"],
    *["pmin", "pmax", "mean", "sd", "scale", "poly", "ifelse", "as.numeric", "c", "cut", *_FACTORS],
]
_CONTRASTS = ["treatment", "sum", "helmert", "poly", "SAS"]
# C calls whatever its second argument names, so nothing but a known contrast may follow its first.
_AFTER_FACTOR = re.compile(rf"""(?:,(["']?)(?:contr\.)?(?:{"|".join(_CONTRASTS)})\1(?:,(?:base=)?[0-9]+)*)?""")
_CONSTANTS = {"TRUE", "FALSE", "pi", "Inf"}
_RESERVED = {"if", "else", "repeat", "while", "for", "in", "function", "next", "break", "NULL", "NA", "NaN"}
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<name>(?:[^\W\d_]|\.)[\w.]*)
      | (?P<quoted>`[^`\\\n]+`)
      | (?P<text>"[^"\\\n]*"|'[^'\\\n]*')
      | (?P<refused><<?-|->|::|\|>|=>|:=)
      | (?P<operator>[<>=!]=|[-+*/^:~<>!&|(),=]|%in%|%%)
      | (?P<other>[^ ])""",
    re.VERBOSE,
)
_OPERANDS = ("number", "name", "quoted", "text")


class Variables(NamedTuple):
    response: list[str]
    predictors: list[str]
    as_factors: set[str]
    uses_all_columns: bool


def variables_of(formula: str) -> Variables:
    """The columns that a formula names. Raises if it could do anything but describe a model."""
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise RegcheckError(f"the formula is longer than the limit of {limits.FORMULA_CHARACTERS:,} characters")
    tokens = _without_contrasts([(str(match.lastgroup), match[0]) for match in _TOKEN.finditer(formula)])
    sides: list[list[str]] = [[]]
    as_factors = set()
    calls: list[str] = []  # the function of each open bracket, or "" where it only groups
    blank = ("", "")
    for (kind_before, before), (kind, token), (_, after) in zip(
        [blank, *tokens], tokens, [*tokens[1:], blank], strict=False
    ):
        if kind in ("refused", "other") or (kind == "name" and token in _RESERVED):
            raise _refusal(f"may not use {quoted(token)}")
        if kind in _OPERANDS and (kind_before in _OPERANDS or before == ")"):
            raise _refusal(f"has no operator before {quoted(token)}")
        if token == "(":
            is_call = kind_before in _OPERANDS or before == ")"
            if is_call and before not in FUNCTIONS:
                raise RegcheckError(
                    f"the formula may not call {quoted(before)}", f"It may call {', '.join(FUNCTIONS)}."
                )
            calls.append(before if is_call else "")
        elif token == ")":
            if not calls:
                raise _refusal("closes a bracket that is not open")
            calls.pop()
        elif token == "=" and not (kind_before == "name" and calls and calls[-1]):
            raise _refusal("may use '=' only to name an argument")
        elif token == "~":
            if calls:
                raise _refusal("has '~' inside brackets")
            sides.append([])
        elif kind == "quoted" or (kind == "name" and after not in ("(", "=") and token not in _CONSTANTS):
            sides[-1].append(token.strip("`"))
            if calls and calls[-1] in _FACTORS:
                as_factors.add(token.strip("`"))
    if calls or len(sides) != 2 or not sides[0]:
        raise _refusal("leaves a bracket open" if calls else "needs a response, one '~' and predictors")
    response, predictors = ([name for name in dict.fromkeys(side) if name != "."] for side in sides)
    return Variables(response, predictors, as_factors, "." in sides[1])


def _without_contrasts(tokens: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Vets and removes what follows the factor in each call of C."""
    kept: list[tuple[str, str]] = []
    calls: list[str] = []
    later_arguments = ""
    for kind, token in tokens:
        if calls[-1:] == ["C"] and token != ")" and (later_arguments or token in (",", "=")):
            later_arguments += token if later_arguments[-1:] in ",=" or token in ",=" else f" {token}"
            continue
        if token == "(":
            calls.append(kept[-1][1] if kept else "")
        elif token == ")" and calls:
            calls.pop()
            if not _AFTER_FACTOR.fullmatch(later_arguments):
                raise RegcheckError(
                    "the formula may give C only a factor and then the name of a contrast",
                    f"Write C(g, contr.sum), with one of {', '.join(f'contr.{name}' for name in _CONTRASTS)}.",
                )
            later_arguments = ""
        kept.append((kind, token))
    return kept


def _refusal(problem: str) -> RegcheckError:
    return RegcheckError(
        f"the formula {problem}", "Write it as for lm, with backticks around unusual names: 'y ~ log(x) + `ad spend`'."
    )
