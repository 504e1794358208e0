"""Runs each library, then writes scoreboard.md, bugs.md, the README's table and where each cause was seen.

Run it with `tox -e docs`.
"""

import json
import platform
import re
import tempfile
import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bugs import WRITTEN_BY, bug_link, bug_sections, bugs_page, paragraph
from libraries import ROOT, Score, build

import regcheck
from regcheck.model.model import DEFAULT_TOL
from regcheck.reports import differences
from regcheck.reports.markdown import escaped, markdown_table

KINDS = ["Bug", "Convention", "Pattern", "Unexplained"]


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


def patterns_table(scores):
    rows = []
    for score in scores:
        patterns = [group for group in differences.groups(score.record, score.differing) if group.kind == "pattern"]
        for group in patterns[:2]:
            quantities = ", ".join(sorted({f"`{check['quantity']}`" for check in group.checks}))
            rows.append([score.name, escaped(group.explanation), quantities, str(len(group.checks))])
    return markdown_table(["Library", "Pattern", "In", "Checks"], rows)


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

Where no cause fits, regcheck searches for a [pattern](explaining.md#patterns). These are the commonest.
"Yours" is the library's value, n is the number of rows, and p the number of coefficients.

{patterns_table(scores)}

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
