"""A variable of a formula, such as log(x + 1), read into one tree whether R, patsy or formulaic spelt it."""

import ast
import re
from typing import Literal, NamedTuple

_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)L?
      | (?:\w+::)?(?P<name>(?:[^\W\d]|\.)[\w.]*|`[^`]*`)
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<operator>%%|&&?|\|\|?|!(?!=)|[\^~{}])
      | (?P<other>[^-+*/%<>=!(),\[\] ])""",
    re.VERBOSE,
)
# As Python's words, the logical operators bind as loosely as they do in R.
_IN_PYTHON = {"%": "%", "&": " and ", "|": " or ", "!": " not ", "~": " not ", "^": "**", "{": "(", "}": ")"}
_LIBRARY = re.compile(r"^(?:np|numpy|math|pd|pandas)\.")
_LONGEST = 1000

_CHANGE_NOTHING = ("I", "as.numeric", "as.double", "asarray", "array", "float", "UAdd")
_SAME_FUNCTION = {
    **dict.fromkeys(["C", "as.factor", "Categorical"], "factor"),
    **{"power": "Pow", "pow": "Pow", "absolute": "abs", "fabs": "abs", "maximum": "pmax", "minimum": "pmin"},
    **{"where": "ifelse", "standardize": "scale", "ceil": "ceiling", "std": "sd"},
}
_TRUTH = {"TRUE": 1.0, "True": 1.0, "FALSE": 0.0, "False": 0.0}


class Node(NamedTuple):
    kind: Literal["name", "number", "text", "call"]
    value: str
    """For a call, the function in R's spelling, or an operator as Python's ast names it."""
    arguments: tuple["Node", ...] = ()
    keywords: tuple[str, ...] = ()
    """The names of the last arguments."""

    def calls(self, *functions: str) -> bool:
        return self.kind == "call" and self.value in functions


def parse(text: str) -> Node:
    """Nothing is evaluated. Text that is no expression is taken as a name, since formulaic drops backticks."""
    leaves: dict[str, Node] = {}

    def placeholder(token: re.Match[str]) -> str:
        if token.lastgroup == "other":
            raise ValueError(token[0])
        if token.lastgroup == "operator":
            return _IN_PYTHON[token[0][0]]
        leaves[name := f"v{len(leaves)}"] = _leaf(token)
        return f" {name} "

    try:
        if len(text) <= _LONGEST:
            return _tree(ast.parse(_TOKEN.sub(placeholder, text).strip(), mode="eval").body, leaves)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return Node("name", text.strip())


def _leaf(token: re.Match[str]) -> Node:
    if token.lastgroup == "number":
        return _number(float(token["number"]))
    if token.lastgroup == "text":
        return Node("text", re.sub(r"\\(.)", r"\1", token[0][1:-1]))
    name = token["name"]
    if name in _TRUTH:
        return _number(_TRUTH[name])
    return Node("name", "pi" if _LIBRARY.sub("", name) == "pi" else name.strip("`"))


def _number(value: float) -> Node:
    return Node("number", repr(value))


def _tree(node: ast.expr, leaves: dict[str, Node]) -> Node:
    def call(function: str | ast.AST, *arguments: ast.expr, keywords: tuple[str, ...] = ()) -> Node:
        name = function if isinstance(function, str) else type(function).__name__
        return _simplified(name, tuple(_tree(argument, leaves) for argument in arguments), keywords)

    match node:
        case ast.Name(name):
            return leaves[name]
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return call(operator, left, right)
        case ast.UnaryOp(operator, operand):
            return call(operator, operand)
        case ast.BoolOp(operator, operands):
            return call(operator, *operands)
        case ast.List(items) | ast.Tuple(items):
            return call("c", *items)
        case ast.Call(ast.Name(name), arguments, named) if all(keyword.arg for keyword in named):
            keywords = tuple(leaves[str(keyword.arg)].value for keyword in named)
            return call(leaves[name].value, *arguments, *(keyword.value for keyword in named), keywords=keywords)
    raise ValueError(node)


def _simplified(function: str, arguments: tuple[Node, ...], keywords: tuple[str, ...]) -> Node:
    """One form for calls that give the same column."""
    function = _LIBRARY.sub("", function)
    if not arguments and "." in function:  # a method, as in x.mean()
        owner, _, function = function.rpartition(".")
        arguments = (Node("name", owner),)
    function = _SAME_FUNCTION.get(function, function)
    if len(arguments) == 1:
        [only] = arguments
        if function in _CHANGE_NOTHING:
            return only
        if function == "Q" and only.kind == "text":
            return Node("name", only.value)
        if function == "square":
            return power(only, 2.0)
        if function == "center":
            return Node("call", "Sub", (only, Node("call", "mean", arguments)))
    if function == "Mult" and len(arguments) == 2 and arguments[0] == arguments[1]:
        return power(arguments[0], 2.0)
    if function == "Pow" and arguments[1:] == (_number(1.0),):
        return arguments[0]
    return Node("call", function, arguments, keywords)


def power(base: Node, exponent: float) -> Node:
    return _simplified("Pow", (base, _number(exponent)), ())


def without_coding(node: Node) -> Node:
    """What a factor is made from."""
    while node.calls("factor", "ordered", "as.ordered", "relevel") and node.arguments:
        node = node.arguments[0]
    return node


def meaning(node: Node) -> str:
    """The same text for the same variable, whatever its contrasts, the names of its arguments or the order of a sum."""
    if (inner := without_coding(node)) is not node:
        return f"factor({meaning(inner)})"
    if node.kind != "call":
        return {"name": "`{}`", "text": "'{}'", "number": "{}"}[node.kind].format(node.value)
    arguments = [meaning(argument) for argument in _operands(node)]
    first_named = len(arguments) - len(node.keywords)
    arguments[first_named:] = [{"`T`": "1.0", "`F`": "0.0"}.get(each, each) for each in arguments[first_named:]]
    return f"{node.value}({','.join(sorted(arguments) if node.calls('Add', 'Mult', 'And', 'Or') else arguments)})"


def _operands(node: Node) -> list[Node]:
    if not node.calls("Add", "Mult"):
        return list(node.arguments)
    return [leaf for part in node.arguments for leaf in (_operands(part) if part.calls(node.value) else [part])]
