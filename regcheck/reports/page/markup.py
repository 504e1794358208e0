"""Everything that goes into the page as text goes through here, and stays text."""

from collections.abc import Iterable, Sequence
from html import escape

from regcheck.errors import printable


def text(value: object) -> str:
    return escape(printable(str(value)))


def tag(name: str, value: object, css: str = "") -> str:
    return f"<{name}{f' class={css}' if css else ''}>{text(value)}</{name}>"


def log(lines: str) -> str:
    return f"<pre>{chr(10).join(map(text, lines.splitlines()))}</pre>" if lines else ""


def scrolling_table(head: str, body: Iterable[str], css: str) -> str:
    """`head` and `body` are markup."""
    return f"<div class=scroll><table class={css}><thead>{head}</thead><tbody>{''.join(body)}</tbody></table></div>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], css: str = "plain") -> str:
    head = f"<tr>{''.join(tag('th', heading) for heading in headings)}</tr>"
    return scrolling_table(head, (f"<tr>{''.join(tag('td', cell) for cell in row)}</tr>" for row in rows), css)


def facts(pairs: Iterable[tuple[str, object]]) -> str:
    rows = (f"<tr>{tag('th', name[:30])}{tag('td', value)}</tr>" for name, value in pairs)
    return f"<table class=facts>{''.join(rows)}</table>"
