"""bugs.md: the smallest example of each bug on the scoreboard."""

import re
import tempfile
import textwrap

from libraries import record_of

from regcheck.errors import counted
from regcheck.model.quantities import QUANTITIES
from regcheck.reports import differences
from regcheck.reports.markdown import escaped

WRITTEN_BY = "<!-- Written by docs/scoreboard.py. -->"


def paragraph(text):
    return textwrap.fill(text, 120, break_on_hyphens=False, break_long_words=False)


def bug_heading(score, cause):
    return f"{score.name}: {cause}"


def bug_link(score, cause):
    anchor = re.sub(r"[^\w -]", "", bug_heading(score, cause).lower()).replace(" ", "-")
    return f"[{cause}](bugs.md#{anchor})"


def bug_sections(score):
    """Has `fuzz` shrink a failure for each bug. Where that loses the cause, it starts again from other failures."""
    starts = {bug: score.plainest_first(bug) for bug in score.causes_of_kind("bug")}
    found = shrunk(score, {bug: checks[:1] for bug, checks in starts.items()}, [])
    in_estimates = {
        bug: [check for check in checks if check["quantity"] == "coefficients"][:4]
        for bug, checks in starts.items()
        if bug not in found
    }
    others = sorted({f"*/{check['quantity']}" for check in score.differing} - {"*/coefficients"})
    found |= shrunk(score, in_estimates, others)
    return [bug_section(score, bug, *found.get(bug, (None, checks[0]))) for bug, checks in starts.items()]


def shrunk(score, starts, accepted):
    """For each bug that `fuzz` finds again in these checks' cases: the fault, and the check that shows it best."""
    if not (words := [word for checks in starts.values() for check in checks for word in ("--case", check["case"])]):
        return {}
    words += [word for name in (*score.causes_of_kind("convention"), *accepted) for word in ("--accept", name)]
    with tempfile.TemporaryDirectory() as out:
        record = record_of("fuzz", "--json", "--out", out, *words, *score.command)
    found = {}
    for fault in record["fuzz"]["faults"]:
        checks = {check["quantity"]: check for check in record["checks"] if check["case"] == fault["case"]}
        if fault["cause"] in starts:
            # A count that is off says least about a cause.
            best = min(fault["quantities"], key=lambda name: QUANTITIES[name].kind == "count")
            found[fault["cause"]] = fault, checks[best]
    return found


def bug_section(score, cause, fault, check):
    if fault:
        code, right = fault["r_code"].split("; "), "R" if fault["confirmed_by_r"] else "the exact answer"
    else:
        code, right = [f"# Not shrunk: `data` is that of the case {check['case']}."], "R"
    code += [line for line in check["r_code"].split("; ") if line not in code]
    _, name, yours, expected, *_ = differences.difference_row(check)
    likely = "" if score.causes[cause]["can_accept"] else "The likely cause: "
    return "\n\n".join(
        [
            f"## {bug_heading(score, cause)}",
            paragraph(likely + escaped(score.causes[cause]["explanation"])),
            "\n".join(["```r", *code, "```"]),
            f"`{name}` is {yours} in {score.title}, where {right} has {expected}.",
        ]
    )


def bugs_page(sections):
    introduction = (
        f"The smallest example that [`regcheck fuzz`](fuzzing.md) found of each of the {counted(len(sections), 'bug')} "
        "on the [scoreboard](scoreboard.md). Each is written as R code. "
        'In the explanations, "you" is the library.'
    )
    return "\n\n".join(["# Bugs, at their smallest", WRITTEN_BY, paragraph(introduction), *sections]) + "\n"
