"""Picks a report's format by the ending of its file name."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from regcheck.errors import RegcheckError
from regcheck.results.answers import Answer
from regcheck.store.suite import Suite
from regcheck.verdict.record import Record


def check_report_name(path: str) -> None:
    if Path(path).suffix.casefold() not in (".json", ".xml", ".md", ".html"):
        raise RegcheckError(
            f"cannot tell the format of the report {path}", "End its name in .json, .xml, .md or .html."
        )


def report_text(record: Record, path: str, suite: Suite, answers: Mapping[str, Answer]) -> str:
    match Path(path).suffix.casefold():
        case ".xml":
            from regcheck.reports.junit import junit_report

            return junit_report(record)
        case ".md":
            from regcheck.reports.markdown import markdown_report

            return markdown_report(record)
        case ".html":
            from regcheck.reports.page import html_report

            return html_report(record, suite, answers)
    return json_report(record)


def json_report(record: Mapping[str, Any]) -> str:
    """One case or check to a line, so that a baseline under version control shows a readable diff."""

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        if isinstance(value, dict) and value and value is record["results"]:
            return "{\n  " + ",\n  ".join(json.dumps({id: part})[1:-1] for id, part in value.items()) + "\n }"
        return json.dumps(value)

    return "{\n " + ",\n ".join(f'"{key}": {laid_out(value)}' for key, value in record.items()) + "\n}\n"
