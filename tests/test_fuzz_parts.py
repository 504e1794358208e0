"""The generator, the quick screen and the shrinker, each by itself."""

import json
import subprocess
from collections import Counter
from functools import cache

import numpy as np
import planted
import pytest
from numpy_adapter import problem_of

import regcheck
from regcheck.fuzz.design import design_of
from regcheck.fuzz.given import draft_of
from regcheck.fuzz.screen import Screen
from regcheck.fuzz.shrink import Shrinker
from regcheck.fuzz.specimen import generated, specimen_of
from regcheck.judge.comparison import compare
from regcheck.judge.tolerance import RTOL, Tolerance
from regcheck.model.quantities import QUANTITIES
from regcheck.results.vectors import Supplied
from regcheck.runner.requests import request_line


@cache
def default_run():
    return [generated(0, number) for number in range(1, 1001)]


def test_a_seed_gives_the_same_problems_again():
    first, again, other = ([request_line(generated(seed, n).case) for n in range(1, 9)] for seed in (5, 5, -5))
    assert first == again
    assert set(first).isdisjoint(other)


def test_the_default_run_meets_the_condition_of_every_planted_fault():
    problems = [problem_of(json.loads(request_line(each.case))) for each in default_run()]
    faults = planted.FIRST | planted.SECOND
    assert [name for name, (is_struck, _) in faults.items() if not any(map(is_struck, problems))] == []


def test_a_column_at_the_edge_of_the_cut_off_has_no_one_right_answer():
    draft = draft_of(regcheck.case("ad-spend"))
    steps = np.arange(10.0)
    admitted = {
        offset: specimen_of("a", draft.with_columns(x=offset + steps)) is not None for offset in (1e4, 1e7, 1e9)
    }
    assert admitted == {1e4: True, 1e7: False, 1e9: False}


@pytest.mark.parametrize("case", regcheck.cases(), ids=str)
def test_a_draft_has_the_model_matrix_of_its_case(case):
    complete = list(case.kept.complete)
    np.testing.assert_array_equal(design_of(draft_of(case)).problem.x[complete], case.x[complete])


@pytest.mark.r
def test_r_builds_the_same_matrix_from_the_formula():
    script = """
    for (line in readLines(file("stdin"))) {
      request <- jsonlite::fromJSON(line, simplifyDataFrame = FALSE)
      fit <- lm(as.formula(request$formula), list2DF(request$data), weights = request$weights)
      x <- model.matrix(fit)
      cat(all(
        identical(colnames(x), request$columns), attr(x, "assign") == request$assign,
        x == request$x[as.integer(rownames(x)), , drop = FALSE],
        identical(labels(terms(fit)), as.character(request$terms)),
        identical(unlist(fit$xlevels), unlist(request$levels))
      ), "")
    }"""
    requests = b"".join(request_line(each.case) for each in default_run())
    said = subprocess.run(["Rscript", "-e", script], input=requests, capture_output=True, check=True)
    assert said.stdout.split() == [b"TRUE"] * 1000


def test_the_screen_clears_nothing_that_the_judge_would_fail():
    random, outcomes = np.random.default_rng(0), Counter()
    for case in (each.case for each in default_run()[:40] if each.case.n_rows < 60):
        screen = Screen(case, RTOL)
        for name in case.references:
            reference, tolerance = case.references[name], Tolerance(QUANTITIES[name])
            for share in (0.02, 1.02):
                values, at = list(reference.values), random.integers(len(reference.values))
                values[at] += share * (tolerance.allowed(values[at], reference.noise[at]) or 1e-300)
                supplied = Supplied(values, range(len(values)), values)
                is_wrong = bool(compare(supplied, reference, tolerance).differing)
                outcomes[is_wrong, screen.verdict(name, supplied) is not None] += 1
    assert outcomes[True, True] == 0
    assert min(outcomes[True, False], outcomes[False, True]) > 500


@pytest.mark.parametrize(
    ("shows", "rows", "columns"),
    [
        (lambda case: case.n_rows > 100, 101, 1),
        (lambda case: case.n_rows == len(case.columns) + 1 > 4, 5, 4),
        (lambda case: case.weights is not None and case.weights[-1] == 0 and case.factors, 4, 2),
    ],
)
def test_shrinking_takes_few_rounds(shows, rows, columns):
    smallest = start = max((each for each in default_run() if shows(each.case)), key=lambda each: each.case.n_rows)
    shrinker, rounds = Shrinker(start.draft, lambda _: True), 0

    def is_taken(specimen):
        nonlocal smallest
        smallest = specimen
        return True

    while shrinker.propose(40):
        shrinker.learn(lambda each: bool(shows(each.case)), is_taken)
        rounds += 1
    assert smallest.case.x.shape == (rows, columns)
    assert set(smallest.case.y) <= set(range(1, 10))
    assert rounds <= 15
