"""Writes the pages that come from the tables in the code. Run it with `tox -e docs`."""

import json
from pathlib import Path

import regcheck
from regcheck.reports import listing
from regcheck.reports.markdown import escaped, markdown_table
from regcheck.reports.schema import results_schema

INTRODUCTIONS = {
    "cases": "`regcheck show CASE` prints a case's reference, with the source and licence of its data. Ids are "
    "permanent.",
    "quantities": "In the R column, `fit` is the case's `lm` call, `new` its new rows, `y` the response and `x` the "
    "only predictor. `level`, `cluster` and `lag` are as in the case's [request](adapters.md). "
    "[Results](results.md) says how to write each axis.",
    "causes": "A **bug** is wrong and a **convention** is a defensible other choice. Both fail until they are "
    "accepted. An **improvement** always passes. [Explaining](explaining.md#causes) says when a cause is named, "
    "and the [scoreboard](scoreboard.md) is where each was seen.",
}


def code(text):
    return f"`{text}`" if text else ""


def page(name, rows):
    headings, *rows = rows
    cells = [
        [code(cell) if place == 0 or headings[place] == "R" else escaped(cell) for place, cell in enumerate(row)]
        for row in rows
    ]
    heading = f"# {name.capitalize()}\n\n<!-- Written by docs/generate.py. -->"
    return f"{heading}\n\n{INTRODUCTIONS[name]}\n\n{markdown_table(headings, cells)}\n"


def pages():
    return {
        "cases.md": page("cases", [[*row[:3], row[4]] for row in listing.case_rows(regcheck.cases())]),
        "quantities.md": page("quantities", listing.quantity_rows()),
        "causes.md": page("causes", listing.cause_rows()),
        "results.schema.json": json.dumps(results_schema(), indent=1) + "\n",
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
