"""Vets a model formula, which is code to R, before any program sees it.

R calls a function only through an operator or through `(` after an operand, so a list of tokens that holds
nothing but known operators, known functions, constants and column names can run nothing else.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, quoted

MAKE_FACTORS = ["factor", "as.factor", "ordered", "as.ordered", "interaction"]
NEED_FACTORS = ["relevel", "C", "droplevels"]
MAKE_NUMBERS = ["as.numeric", "as.integer"]
FUNCTIONS = [
    *["I", "offset", "abs", "sign", "sqrt", "exp", "expm1", "log", "log2", "log10", "log1p", "qlogis"],
    *["sin", "cos", "tan", "asin", "acos", "atan", "floor", "ceiling", "trunc", "round", "pmin", "pmax"],
    *["min", "max", "mean", "median", "quantile", "sd", "rank", "scale", "poly", "ns", "bs"],
    *["ifelse", "is.na", "c", "cut", "as.Date", *MAKE_NUMBERS, *MAKE_FACTORS, *NEED_FACTORS],
]
CONTRASTS = [f"contr.{name}" for name in ("treatment", "sum", "helmert", "poly", "SAS")]
ALONE, IN_EXPRESSION = "", "expression"

# C calls whatever its second argument names, so nothing but a known contrast may follow its first.
_AFTER_FACTOR = re.compile(
    rf"""(?:,(?:(["']?)(?:{"|".join(map(re.escape, CONTRASTS))})\1|treatment|sum|helmert|poly|SAS)"""
    r"(?:,(?:base=)?[0-9]+L?)*)?"
)
_CONSTANTS = {"TRUE", "FALSE", "Inf", "NA"}
_RESERVED = {"if", "else", "repeat", "while", "for", "in", "function", "next", "break", "NULL", "NaN"}
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)
      | (?:splines::(?=[nb]s\())?(?P<name>(?:[^\W\d_]|\.)[\w.]*)
      | (?P<quoted>`[^`\\\n]+`)
      | (?P<text>"[^"\\\n]*"|'[^'\\\n]*')
      | (?P<refused><<?-|->|::|\|>|=>|:=)
      | (?P<operator>[<>=!]=|[-+*/^:~<>!&|(),=]|%in%|%/?%)
      | (?P<other>[^ ])""",
    re.VERBOSE,
)
_OPERANDS = ("number", "name", "quoted", "text")

Token = tuple[str, str]
"""Its kind and its text."""


class Use(NamedTuple):
    """One mention of a column."""

    function: str
    """The function that takes the column as it is, or else ALONE or IN_EXPRESSION."""
    texts: list[str]
    """All that stands in quotes in the same outermost call, such as a level or a date format."""


class Variables(NamedTuple):
    response: list[str]
    predictors: list[str]
    uses_all_columns: bool
    uses: dict[str, list[Use]]
    """Beside the columns, it may hold T, F and pi: constants, unless the data have a column of that name."""
    functions: set[str]

    def taken_by(self, name: str) -> set[str]:
        """A column that `.` takes in stands alone too. One that the formula does not use gives the empty set."""
        is_in_dot = self.uses_all_columns and name not in self.response
        return {use.function for use in self.uses.get(name, [])} | ({ALONE} if is_in_dot else set())


def variables_of(formula: str) -> Variables:
    """The columns that a formula names. Raises if it could do anything but describe a model."""
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise RegcheckError(f"the formula is longer than the limit of {limits.FORMULA_CHARACTERS:,} characters")
    sides: list[list[str]] = [[]]
    uses: dict[str, list[Use]] = {}
    functions: set[str] = set()
    calls: list[str] = []  # the function of each open bracket, or "" where it only groups
    texts: list[str] = []
    for (kind_before, before), (kind, token), (_, after) in _with_neighbours(_tokens(formula)):
        if not any(calls):
            texts = []
        if kind in ("refused", "other") or (kind == "name" and token in _RESERVED):
            raise _refusal(f"may not use {quoted(token)}")
        if kind in _OPERANDS and (kind_before in _OPERANDS or before == ")"):
            raise _refusal(f"has no operator before {quoted(token)}")
        if token == "(":
            is_call = kind_before in _OPERANDS or before == ")"
            if is_call and before not in FUNCTIONS:
                hint = f"It may call {', '.join(FUNCTIONS)}. For anything else, fit it in R and record the .rds file."
                raise RegcheckError(f"the formula may not call {quoted(before)}", hint)
            calls.append(before if is_call else "")
            functions.add(calls[-1])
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
        elif kind == "text":
            texts.append(token[1:-1])
        elif kind == "quoted" or (kind == "name" and after not in ("(", "=") and token not in _CONSTANTS):
            is_argument = any(calls) and calls[-1] and before in ("(", ",", "=") and after in (",", ")")
            function = calls[-1] if is_argument else IN_EXPRESSION if any(calls) else ALONE
            uses.setdefault(token.strip("`"), []).append(Use(function, texts))
            if not (any(calls) and _may_be_constant(token, before)):
                sides[-1].append(token.strip("`"))
    if calls or len(sides) != 2 or not sides[0]:
        raise _refusal("leaves a bracket open" if calls else "needs a response, one '~' and predictors")
    response, predictors = ([name for name in dict.fromkeys(side) if name != "."] for side in sides)
    uses.pop(".", None)
    return Variables(response, predictors, "." in sides[1], uses, functions)


def _may_be_constant(name: str, before: str) -> bool:
    return name == "pi" or (name in ("T", "F") and before in ("=", "==", "!=", ","))


def _with_neighbours(tokens: list[Token]) -> Iterator[tuple[Token, Token, Token]]:
    return zip([("", ""), *tokens], tokens, [*tokens[1:], ("", "")], strict=False)


def _tokens(formula: str) -> list[Token]:
    """Vets, and leaves out, what follows the factor in each call of C."""
    tokens: list[Token] = []
    calls: list[str] = []
    later_arguments = ""
    for match in _TOKEN.finditer(formula):
        kind = str(match.lastgroup)
        token = match[kind]
        if calls[-1:] == ["C"] and token != ")" and (later_arguments or token in (",", "=")):
            is_joined = token in (",", "=") or later_arguments.endswith((",", "="))
            later_arguments += match[0] if is_joined else f" {match[0]}"
            continue
        if token == "(":
            calls.append(tokens[-1][1] if tokens else "")
        elif token == ")" and calls:
            calls.pop()
            if not _AFTER_FACTOR.fullmatch(later_arguments):
                raise RegcheckError(
                    "the formula may give C only a factor and then the name of a contrast",
                    f"Write C(g, contr.sum), with one of {', '.join(CONTRASTS)}.",
                )
            later_arguments = ""
        tokens.append((kind, token))
    return tokens


def _refusal(problem: str) -> RegcheckError:
    return RegcheckError(
        f"the formula {problem}", "Write it as for lm, with backticks around unusual names: 'y ~ log(x) + `ad spend`'."
    )
