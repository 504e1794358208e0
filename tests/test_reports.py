"""Reports for handing on, and plots."""

import hashlib
import json
import re
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import junitparser
import pytest
from markdown_it import MarkdownIt
from support import CASES, r_value, r_values

import regcheck
from regcheck.reports.figure import plot_file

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
    Path("regcheck.toml").write_text('[accept]\n"ad-spend/fitted" = "<b>ticket 7</b>"')
    page = Page(report(cli, "html"))
    assert "script" not in page.tags
    assert all(link.startswith(("#", "data:image/svg+xml")) for link in page.links)
    digest = hashlib.sha256(Path("results").read_bytes()).hexdigest()
    for fact in (digest, regcheck.__version__, "4.2.2", "1.5e-08", "<b>ticket 7</b>", "lm(y ~ x, data)", "<script>"):
        assert fact in page.text
    [image] = [link for link in page.links if link.startswith("data:")]
    assert b"crosses and dashes: yours" in b64decode(image.partition(",")[2])


@pytest.mark.parametrize(
    ("id", "has_line", "has_qq"),
    [("ad-spend", True, True), ("nist-filip", True, True), ("zero-weight", True, False), ("missing-values", True, True),
     ("interaction", False, True), ("intercept-only", False, True), ("saturated", False, True)],
)  # fmt: skip
def test_the_plots_that_apply_are_drawn(id, has_line, has_qq):
    case = regcheck.case(id)
    titles = " ".join(re.findall(r">([^<]+)</text>", plot_file(case, ".svg", r_values(case)).decode()))
    assert ("Data and fit" in titles, "Normal Q-Q" in titles) == (has_line, has_qq)
    assert all(title in titles for title in ("by row", "by fitted", "Total SS", "Regression SS", "Residual SS"))


def test_wild_values_do_not_break_a_plot():
    answer = {"fitted": ["Inf", 1e308, None, *[-1e308] * 7], "coefficients": {"x": 1e140}, "residuals": {"2": 1}}
    assert plot_file(regcheck.case("ad-spend"), ".svg", answer).startswith(b"<?xml")


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.PDF", b"%PDF")])
def test_show_writes_a_plot(cli, name, start):
    assert cli("show", "heights", "--plot", name).code == 0
    assert Path(name).read_bytes().startswith(start)
