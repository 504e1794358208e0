"""Reports for handing on."""

import hashlib
import json
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import junitparser
import pytest
from markdown_it import MarkdownIt
from support import BASIC, CASES, checks, r_value, r_values

import regcheck

NASTY = '<script>alert(1)</script> "q" ]]> & `c` *b* [l](http://x.invalid) ![i](y) | \x1b[2J\x00\u202e $\\bad{$ @all'
RESULTS = {
    "meta": {"name": NASTY, NASTY: NASTY},
    "ad-spend": {"n_obs": 10, "aic": r_value("ad-spend", "aic")[0] - 2, "sigma": 2.631, "fitted": [18.6] * 10},
    "amazon": {"skip": NASTY},
    "heights": {"error": f"{NASTY}\n{NASTY}"},
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def report(cli, suffix, *flags, results=RESULTS):
    cli("compare", results, "--accept", "rounded", "--report", f"report.{suffix}", *flags)
    return Path(f"report.{suffix}").read_text("utf-8")


def test_the_terminal_gets_no_control_characters(cli):
    assert cli("compare", RESULTS).out.replace("\n", "").isprintable()


def test_json_is_strict_and_is_the_record(cli):
    results = {"ad-spend": {"sigma": "Inf", "coef": [None, 1]}}
    record = json.loads(report(cli, "json", results=results), parse_constant=pytest.fail)
    assert record == cli("compare", results, "--accept", "rounded", "--json").record


def test_junit_has_a_test_for_each_case_and_quantity(cli):
    xml = junitparser.JUnitXml.fromstring(report(cli, "xml", "--tag", "basic").encode())
    outcomes = {
        (suite.name, test.name): [type(each).__name__ for each in test.result] for suite in xml for test in suite
    }
    assert (xml.failures, xml.errors, xml.tests) == (2, 1, len(outcomes))
    assert [outcomes["ad-spend", name] for name in ("n_obs", "sigma", "aic", "bic")] == [
        [],
        [],
        ["Failure"],
        ["Skipped"],
    ]
    assert (outcomes["amazon", "case"], outcomes["heights", "case"]) == (["Skipped"], ["Error"])


def test_junit_under_a_baseline_fails_only_what_got_worse(cli):
    Path("old.json").write_text(json.dumps(RESULTS | {"father-son": {"n_obs": 1078}}))
    xml = ElementTree.fromstring(report(cli, "xml", "--baseline", "old.json"))
    assert (xml.get("failures"), xml.get("errors")) == ("1", "0")


def test_markdown_keeps_text_as_text(cli):
    page = Page(MarkdownIt("commonmark").enable("table").render(report(cli, "md")))
    assert page.tags <= {
        "h2",
        "h3",
        "p",
        "ul",
        "li",
        "code",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "details",
        "summary",
    }
    assert page.text.count('<script>alert(1)</script> "q" ]]> & `c` *b* [l]') == 3
    assert "aic-without-sigma (convention) explains 1 difference" in page.text
    assert "@all" not in page.text


def test_markdown_fits_a_comment_when_everything_differs(cli):
    results = {
        case.id: {name: [v + 1.5 for v in values] for name, values in r_values(case).items()} for case in CASES[:9]
    }
    assert 1000 < len(report(cli, "md", results=results)) < 65_536


def test_html_is_self_contained_and_says_what_was_run(cli):
    Path("regcheck.toml").write_text('rtol = 1e-6\n[accept]\n"ad-spend/fitted" = "<b>ticket 7</b>"')
    html = report(cli, "html")
    page = Page(html)
    assert page.tags.isdisjoint({"script", "img", "link"})
    assert all(link.startswith("#") for link in page.links + re.findall(r"url\((.)", html))
    digest = hashlib.sha256(Path("results").read_bytes()).hexdigest()
    for fact in (digest, regcheck.__version__, "4.2.2", "<b>ticket 7</b>", "lm(y ~ x, data)", "<script>"):
        assert fact in page.text
    assert "1e-06" in html.partition("</header>")[0]


def test_html_shows_the_evidence_for_a_case_that_passes(cli):
    results = {id: {"coefficients": r_value(id, "coefficients")} for id in ("interaction", "zero-weight")}
    html = report(cli, "html", results=results)
    cli("export", "out", "--case", "interaction")
    digest = hashlib.sha256(Path("out/data/interaction.csv").read_bytes()).hexdigest()
    slope = f"{r_value('interaction', 'coefficients')[1]:.10g}"
    assert f"<tr><th>x</th><td class=yours>{slope}</td><td>{slope}</td>" in html
    for fact in (
        "PASSED",
        digest,
        "g: a, b, c",
        "36 of 36 used.",
        "18 of 20 used. Left out, 2 rows of weight 0: 5, 14.",
    ):
        assert fact in Page(html).text


def test_html_marks_only_the_estimate_that_differs(cli):
    html = report(cli, "html", results={"ad-spend": {"coefficients": [r_value("ad-spend", "coefficients")[0], 7.25]}})
    table = html.partition("<table class=coefficients>")[2]
    assert re.findall(r"<td class=(\w+)>(.*?)<", table) == [("yours", "-2.269565217"), ("mismatch", "7.25")]


def test_html_of_the_whole_suite_is_small_and_has_every_check_in_a_narrow_grid(cli):
    results = {case.id: r_values(case) for case in CASES}
    html = report(cli, "html", results=results)
    assert len(html.encode()) < 2_000_000
    grids = re.findall(r"<table class=grid>.*?</table>", html)
    assert max(grid.count("scope=col") for grid in grids) <= 42
    assert sum(grid.count(" title=") for grid in grids) == sum(map(len, results.values()))


def test_html_shows_a_pattern_and_a_fault_of_the_run(cli):
    results = {case.id: {"sigma": 3.7 * case.references["sigma"].values[0]} for case in BASIC}
    adapter = f"print({json.dumps(results)!r}); raise SystemExit('<b>gave up</b>')"
    record = cli("run", "--tag", "basic", "--json", "--report", "page.html", "--", sys.executable, "-c", adapter).record
    html = Path("page.html").read_text("utf-8")
    assert checks(record)["ad-spend", "sigma"]["pattern"] in Page(html).text
    assert "<b>gave up</b>" in Page(html.partition("</header>")[0]).text
