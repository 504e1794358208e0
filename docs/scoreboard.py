"""Runs each library, then writes scoreboard.md, bugs.md, the README's table and where each cause was seen.

Run it with `tox -e docs`.
"""

import json
import platform
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from libraries import build

import regcheck
from regcheck.errors import counted
from regcheck.model.model import DEFAULT_TOL
from regcheck.reports import differences
from regcheck.reports.markdown import escaped, markdown_table

ROOT = Path(__file__).parent.parent
WRITTEN_BY = "<!-- Written by docs/scoreboard.py. -->"
KINDS = ["Bug", "Convention", "Pattern", "Unexplained"]


def record_of(*words):
    ran = subprocess.run([sys.executable, "-m", "regcheck", *words], cwd=ROOT, capture_output=True, text=True)
    if ran.returncode not in (0, 1):
        raise SystemExit(f"{words}: {ran.stderr}")
    record = json.loads(ran.stdout)
    if record["faults"]:
        raise SystemExit(f"{words}: {record['faults'][0]}")
    return record


class Score:
    """One library on the bundled cases."""

    def __init__(self, name, command):
        self.name, self.command = name, command
        self.record = record_of("run", "--json", *command)
        self.title = self.record["implementation"]
        self.differing = [check for check in self.record["checks"] if check["verdict"] == "mismatch"]
        self.causes = {cause["id"]: cause for cause in self.record["causes"]}
        self.counts = Counter(id for check in self.differing for id in check["causes"])
        self.errors = [case for case in self.record["cases"] if case["status"] == "error"]

    def causes_of_kind(self, kind):
        return [id for id, _ in self.counts.most_common() if self.causes[id]["kind"] == kind]

    def kind_of(self, check):
        if check["causes"]:
            return "Bug" if any(self.causes[id]["kind"] == "bug" for id in check["causes"]) else "Convention"
        return "Pattern" if "pattern" in check else "Unexplained"

    def plainest_check(self, cause):
        """Of those with this cause, one with few other causes and an error that is plain to see, on a small case."""

        def clutter(check):
            case = regcheck.case(check["case"])
            return len(check["causes"]), (check["digits"] or 0) > 6.5, case.n_rows * len(case.columns)

        return min((check for check in self.differing if cause in check["causes"]), key=clutter)


def paragraph(text):
    return textwrap.fill(text, 120, break_on_hyphens=False, break_long_words=False)


def bug_heading(score, cause):
    return f"{score.name}: {cause}"


def bug_link(score, cause):
    anchor = re.sub(r"[^\w -]", "", bug_heading(score, cause).lower()).replace(" ", "-")
    return f"[{cause}](bugs.md#{anchor})"


def headline(scores):
    rows = []
    for score in scores:
        fitted = sum(case["status"] in ("passed", "failed") for case in score.record["cases"])
        supplied = {check["quantity"] for check in score.record["checks"] if check["compared"]}
        kinds = Counter(map(score.kind_of, score.differing))
        counts = (fitted, len(score.errors), len(supplied), score.record["totals"]["match"], *(kinds[k] for k in KINDS))
        rows.append([score.title, *(f"{count:,}" for count in counts)])
    return markdown_table(["With default settings", "Cases", "Errors", "Quantities", "Match", *KINDS], rows)


def causes_table(scores):
    rows = [
        [
            score.name,
            ", ".join(f"{bug_link(score, id)} {score.counts[id]}" for id in score.causes_of_kind("bug")),
            ", ".join(f"`{id}` {score.counts[id]}" for id in score.causes_of_kind("convention")),
        ]
        for score in scores
    ]
    return markdown_table(["Library", "Bugs", "Conventions"], rows)


def errors_table(scores):
    cases = {}
    for score in scores:
        for error in score.errors:
            message = textwrap.shorten(error["reason"].partition("\n")[0], 110, placeholder="...")
            cases.setdefault((score.name, escaped(message)), []).append(f"`{error['case']}`")
    return markdown_table(["Library", "Error", "Cases"], [[*key, ", ".join(ids)] for key, ids in cases.items()])


def digits_on_nist(scores):
    def digits(score, id):
        found = (each for each in score.record["checks"] if (each["case"], each["quantity"]) == (id, "coefficients"))
        marked = (("**{:.1f}**" if each["fails"] else "{:.1f}").format(each["digits"]) for each in found)
        return next(marked, "")

    ids = [case.id for case in regcheck.cases(tag="nist")]
    rows = [[score.name, *(digits(score, id) for id in ids)] for score in scores]
    return markdown_table(["Library", *(id.removeprefix("nist-") for id in ids)], rows)


def about_r(r):
    """R's own differences, each with its reason."""
    reasons = {}
    for check in r.differing:
        case = regcheck.case(check["case"])
        if case.tol < DEFAULT_TOL:
            reason = "Its default `tol` drops a column that can be estimated. The case has a tighter one."
        elif len(case.kept.columns) < len(case.columns) and check["quantity"].startswith("durbin_watson"):
            reason = "`dwtest` goes wrong, unwarned, on an aliased column. The case leaves that column out of it."
        else:
            reason = f"No known reason, for `{check['quantity']}`."
        reasons.setdefault(reason, []).append(f"`{case.id}`")
    rows = [[why, ", ".join(dict.fromkeys(ids)), f"{len(ids):,}"] for why, ids in reasons.items()]
    return markdown_table(["Why", "Cases", "Checks"], rows)


def scoreboard_page(scores, r):
    method = paragraph(
        f"Each library is run on the {len(regcheck.cases())} [cases](cases.md) by an [adapter](adapters.md) that calls "
        "it as its users do, with default settings, and corrects nothing. Only statsmodels is given formulas: the "
        f"others get R's coding of factors. `tox -e docs` measured this on {platform.system()} {platform.machine()}. "
        "Counts near the edge of a tolerance depend on the BLAS."
    )
    on_r = paragraph(
        f"R recorded the right answers, so it is not counted above. Called plainly, {r.title} matches "
        f"{r.record['totals']['match']:,} checks and differs on {len(r.differing):,}."
    )
    return f"""# Scoreboard

{WRITTEN_BY}

{method}

{headline(scores)}

- **Cases** were fitted, and **Errors** are cases on which the library raised one. It skips the rest, for want of a
  feature such as weights. **Quantities** are the kinds of [result](quantities.md) that it gives.
- The other columns count checks. A check is one quantity of one case.
- **Bug** and **Convention** differ from R for a known [cause](causes.md). A bug gives a wrong number, and a convention
  is a defensible choice that is not R's.
- **Pattern** and **Unexplained** differ for no known cause, with and without a formula that relates the values to R's.

The cases are chosen to be hard, and one fault in a fit spoils every quantity after it. So a library that gives more
quantities has more to get wrong, and the counts are not a ranking.

## Why they differ

Each cause, with the number of checks that it takes part in. A bug links to its smallest example.

{causes_table(scores)}

## Errors

Refusing a design that has no unique solution is a fair choice. R fits it, by dropping a column.

{errors_table(scores)}

## Digits on NIST

Correct digits in the worst coefficient, against the values that NIST certifies. Bold fails, and a blank was not fitted.

{digits_on_nist([*scores, r])}

## R with its own defaults

{on_r}

{about_r(r)}
"""


def bug_sections(score):
    """Has `fuzz` shrink one failure for each of the library's bugs."""
    starts = {cause: score.plainest_check(cause) for cause in score.causes_of_kind("bug")}
    if not starts:
        return []
    words = [word for check in starts.values() for word in ("--case", check["case"])]
    words += [word for cause in score.causes_of_kind("convention") for word in ("--accept", cause)]
    with tempfile.TemporaryDirectory() as out:
        record = record_of("fuzz", "--json", "--out", out, *words, *score.command)
    return [bug_section(score, cause, start, record) for cause, start in starts.items()]


def bug_section(score, cause, start, record):
    fault = next((fault for fault in record["fuzz"]["faults"] if fault["cause"] == cause), {"case": None})
    checks = {each["quantity"]: each for each in record["checks"] if each["case"] == fault["case"]}
    if checks:
        check, code = checks[fault["quantities"][0]], fault["r_code"].split("; ")
        right = "R" if fault["confirmed_by_r"] else "the exact answer"
    else:
        check, right = start, "R"
        code = [f"# Not shrunk: `data` is that of the case {start['case']}."]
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


def seen_in(scores):
    causes = sorted({cause for score in scores for cause in score.counts})
    return {cause: sorted(score.title for score in scores if cause in score.counts) for cause in causes}


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        commands = {"R": ["--with", "r"], **build(Path(folder))}
        r, *scores = pool.map(Score, commands, commands.values())
        board = scoreboard_page(scores, r)
        bugs = bugs_page([section for sections in pool.map(bug_sections, scores) for section in sections])
    readme, marked = ROOT / "README.md", r"(?s)(?<=<!-- scoreboard -->\n).*?(?=<!-- /scoreboard -->)"
    for path, text in {
        "docs/scoreboard.md": board,
        "docs/bugs.md": bugs,
        "README.md": re.sub(marked, lambda _: headline(scores) + "\n", readme.read_text("utf-8")),
        "regcheck/explain/seen_in.json": json.dumps(seen_in(scores), indent=1) + "\n",
    }.items():
        (ROOT / path).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
