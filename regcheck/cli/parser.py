"""The commands and their flags."""

import argparse
from functools import partial
from typing import Any, NoReturn

from regcheck import __version__
from regcheck.errors import RegcheckError


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # A fixed width spares argparse an import and a system call for every flag.
        layout = partial(argparse.HelpFormatter, width=80, max_help_position=22)
        super().__init__(**settings, formatter_class=layout, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise RegcheckError(message, f"See `{self.prog} --help`.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="regcheck",
        description="Judges a linear regression against R's lm: whether it matches, to how many digits, and why not.",
        epilog="Exit codes: 0 it matches; 1 it differs, errored or lacks a required value; 2 no verdict is possible.",
    )
    parser.add_argument("--version", action="version", version=f"regcheck {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary.capitalize() + ".")

    compare = command("compare", "judge results files")
    compare.add_argument("results", nargs="+", metavar="RESULTS", help="JSON, JSON Lines or CSV; - is standard input")
    _add_judging(compare)

    run = command("run", "feed the cases to an implementation and judge its answers")
    _add_adapter(run)
    run.add_argument("-o", "--output", metavar="FILE", help="save the results")
    _add_judging(run)

    fuzz = command("fuzz", "try generated problems, and shrink each fault to a bug report")
    _add_adapter(fuzz)
    fuzz.add_argument("--problems", type=int, default=1000, metavar="N", help="how many to generate (1000)")
    fuzz.add_argument("--seed", type=int, default=0, metavar="S", help="the same seed gives the same problems (0)")
    fuzz.add_argument("--out", default="regcheck-found", metavar="DIR", help="where to save faults (regcheck-found)")
    _add_selectors(fuzz)
    _add_verdict(fuzz)
    fuzz.epilog = "With --case, --tag or --fixtures, it shrinks the failures among those cases and generates none."

    listing = command("list", "list the cases, quantities or causes")
    listing.add_argument("what", nargs="?", choices=["cases", "quantities", "causes"], default="cases")
    listing.add_argument("--json", action="store_true", help="print the list as JSON")
    _add_selectors(listing)

    show = command("show", "show the reference for a case")
    show.add_argument("id", metavar="CASE")
    show.add_argument("quantities", nargs="*", metavar="QUANTITY", help="print these in full, with their noise")
    show.add_argument("--plot", metavar="FILE", help="draw the fit and its residuals (.png, .svg or .pdf)")
    _add_fixtures(show)

    export = command("export", "write the requests, the data and a results sheet to fill in")
    export.add_argument("folder", metavar="DIR")
    export.add_argument("--force", action="store_true", help="replace files that hold something else")
    export.add_argument("--expected", action="store_true", help="also write expected.csv: the range of each value")
    _add_selectors(export)

    record = command("record", "record a case of your own, or existing cases again")
    forms = ["DATA.csv FORMULA --out DIR [options]", "FIT.rds --out DIR [options]", "DIR..."]
    record.usage = "\n       ".join(f"regcheck record {form}" for form in forms)
    record.add_argument("inputs", nargs="+", metavar="INPUT", help="needs R, with lmtest and jsonlite")
    record.add_argument("--out", metavar="DIR", help="the case folder to write; its name is the case's id")
    record.add_argument("--weights", metavar="COLUMN", help="the column of weights")
    record.add_argument("--cluster", metavar="COLUMN", help="the column of clusters, for clustered errors")
    record.add_argument("--encoding", metavar="NAME", help="of the CSV files, if not UTF-8: cp1252, cp949")
    record.add_argument("--new-data", metavar="CSV", help="rows to predict at")
    record.add_argument("--level", type=float, metavar="L", help="the confidence level (0.95)")
    record.add_argument("--tag", action="append", metavar="TAG", help="a tag to select the case by")
    record.add_argument("--purpose", metavar="TEXT", help="what the case exists to catch")
    record.add_argument("--source", metavar="TEXT", help="where the data come from")
    record.add_argument("--licence", metavar="TEXT", help="the data's licence")
    record.add_argument("--force", action="store_true", help="replace the case at --out")
    return parser


def _add_fixtures(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fixtures", metavar="DIR", help="a case folder, or a folder of them, in place of the bundled")


def _add_selectors(parser: argparse.ArgumentParser) -> None:
    _add_fixtures(parser)
    parser.add_argument("--case", action="append", metavar="GLOB", help="only these cases")
    parser.add_argument("--tag", action="append", metavar="TAG", help="only cases with this tag")


def _add_adapter(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("adapter", nargs="*", metavar="-- COMMAND", help="a program that reads requests and prints results")
    add("--with", dest="bundled", metavar="NAME", help="core (default), statsmodels, scikit-learn, scipy, r")
    add("--timeout", type=float, metavar="SECONDS", help="how long to wait for the next answer (60)")


def _add_verdict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--accept", action="append", metavar="NAME", help="a cause, or a case/quantity known to fail")
    parser.add_argument("--json", action="store_true", default=None, help="print the record of the run as JSON")
    parser.add_argument("--report", action="append", metavar="FILE", help="write a .json, .xml, .md or .html report")
    parser.add_argument("--verbose", action="store_true", default=None, help="show every case and every difference")


def _add_judging(parser: argparse.ArgumentParser) -> None:
    _add_selectors(parser)
    parser.add_argument("--require", action="append", metavar="GLOB", help="quantities that every case must supply")
    parser.add_argument("--rtol", type=float, metavar="X", help="the relative tolerance (1.5e-8)")
    parser.add_argument("--baseline", metavar="FILE", help="fail only on what got worse since this record or results")
    _add_verdict(parser)
    parser.epilog = "--case, --tag, --require, --accept and --report repeat. regcheck.toml holds the same settings."
