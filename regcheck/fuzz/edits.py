"""The ways to make a problem smaller or plainer. None knows whether the fault survives it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from regcheck.fuzz.chance import Chance
from regcheck.fuzz.design import design_of, distinct, flattened
from regcheck.fuzz.draft import CLUSTER, RESPONSE, WEIGHTS, Draft, Term
from regcheck.fuzz.plainness import FACTOR_REWRITES, REWRITES, Rewrite, plainest, rounded
from regcheck.model.model import DEFAULT_LEVEL, DEFAULT_TOL

FEW_ROWS = 6
_FEW_COLUMNS = 6
_FEW_CELLS = 48

Change = Callable[[Draft], Draft]


class Edit(NamedTuple):
    part: str
    """What it touches. Edits of different parts can be made together."""
    way: object
    change: Change = lambda draft: draft
    dropped_rows: Collection[int] = ()


def edited(draft: Draft, edits: Sequence[Edit]) -> Draft:
    """Rows go last, since edits know them by their present places."""
    kept = np.ones(draft.n_rows, bool)
    for edit in edits:
        draft = edit.change(draft)
        kept[list(edit.dropped_rows)] = False
    return draft if kept.all() else draft.with_rows(np.flatnonzero(kept))


def edits_of(draft: Draft) -> Iterator[Edit]:
    """The boldest first."""
    for kind in (_fresh_starts, _settings, _terms, _rows, _new_rows, _levels, _whole_table, _columns, _cells):
        yield from kind(draft)


def _fresh_starts(draft: Draft) -> Iterator[Edit]:
    """Most faults need nothing of the data that showed them, and this finds that out in one step."""

    def afresh(terms: Sequence[Term], n: int, old: Draft) -> Draft:
        bare = old._replace(new=None, level=DEFAULT_LEVEL).without(WEIGHTS).without(CLUSTER).with_terms(terms)
        return bare._replace(data={name: plainest(bare, name, n) for name in bare.data}, intercept=True)

    for count in range(min(len(draft.terms), 1) + 1):
        for n in range(count + 1, count + 4):
            yield Edit("all", (count, n), partial(afresh, draft.terms[:count], n))


def _settings(_: Draft) -> Iterator[Edit]:
    yield Edit(CLUSTER, "none", lambda old: old.without(CLUSTER))
    yield Edit(WEIGHTS, "none", lambda old: old.without(WEIGHTS))
    yield Edit("new", "none", lambda old: old._replace(new=None))
    yield Edit("intercept", "usual", lambda old: old._replace(intercept=True))
    yield Edit("tol", "usual", lambda old: old._replace(tol=DEFAULT_TOL))
    for level in (DEFAULT_LEVEL, 0.9, 0.99):
        yield Edit("level", level, partial(Draft._replace, level=level))


def _terms(draft: Draft) -> Iterator[Edit]:
    def keeping(terms: Sequence[Term], old: Draft) -> Draft:
        return old._replace(intercept=old.intercept or not terms).with_terms(terms)

    def width(of: Draft) -> int:
        return len(design.model.columns) if (design := design_of(of)) else 0

    count, before = len(draft.terms), width(draft)
    choices = [[], *([term] for term in draft.terms[:_FEW_COLUMNS]), *(draft.terms[-1:],) * (count > _FEW_COLUMNS)]
    choices += [[term for at, term in enumerate(draft.terms) if at not in lost] for lost in _stretches(count)]
    for terms in choices:
        change = partial(keeping, terms)
        yield Edit("terms", tuple(terms), change)
        # A fault may need as many rows as columns, or one more.
        if draft.n_rows <= before + FEW_ROWS and 0 < (lost := before - width(change(draft))) < draft.n_rows:
            yield Edit("terms", (*terms, "last rows"), change, range(draft.n_rows - lost, draft.n_rows))
            yield Edit("terms", (*terms, "first rows"), change, range(lost))
    if draft.factors or any(len(term) > 1 for term in draft.terms):
        yield Edit("all", "columns", lambda old: flattened(design.problem) if (design := design_of(old)) else old)


def _stretches(count: int) -> Iterator[range]:
    """Halves, quarters and so on down to one, from each end, and then eighths and single ones from within."""
    sizes = [count >> halvings for halvings in range(1, count.bit_length())]
    yield from (range(count - size, count) for size in sizes)
    yield from (range(size) for size in sizes)
    for size in dict.fromkeys([max(1, count // 4), max(1, count // 8), *[1] * (count <= 24)]):
        yield from (range(start, start + size) for start in range(size, count - size, size))


def _rows(draft: Draft) -> Iterator[Edit]:
    n = draft.n_rows
    yield Edit("incomplete rows", "none", dropped_rows=np.flatnonzero(~draft.complete_rows()).tolist())
    for kept in range(1, min(n - 1, FEW_ROWS + 1)):
        yield Edit("rows", ("first", kept), dropped_rows=range(kept, n))
        yield Edit("rows", ("last", kept), dropped_rows=range(n - kept))
    for stretch in _stretches(n):
        is_within = len(stretch) == 1 and 0 < stretch[0] < n - 1
        yield Edit(f"row {stretch[0]}" if is_within else "rows", stretch, dropped_rows=stretch)
    for draw, kept in enumerate((2, 3, 3, 4, 4, 5, 6, 6) if n > FEW_ROWS else ()):
        yield Edit("rows", ("any", draw), dropped_rows=Chance(n, draw).permutation(n)[kept:].tolist())


def _new_rows(draft: Draft) -> Iterator[Edit]:
    def without(lost: Collection[int], old: Draft) -> Draft:
        return old._replace(new=old.new and {name: np.delete(part, list(lost)) for name, part in old.new.items()})

    count = draft.n_new_rows
    for lost in (range(1, count), range(count - 1), *_stretches(count)) if count > 1 else ():
        yield Edit("new", lost, partial(without, lost))


def _levels(draft: Draft) -> Iterator[Edit]:
    def merged(name: str, count: int, old: Draft) -> Draft:
        """Down to so many levels, which are the first letters."""
        if name not in old.data:
            return old
        codes = distinct(old.data[name])
        data, new = (
            {**part, name: np.searchsorted(codes, part[name]) % count + 0 * part[name]} if part else {}
            for part in (old.data, old.new)
        )
        return old._replace(data=data, new=new or None)

    for name in sorted(draft.factors):
        codes = distinct(draft.data[name])
        yield Edit(name, "numeric", partial(lambda name, old: old._replace(factors=old.factors - {name}), name))
        for count in sorted({2, 3, len(codes) // 2, len(codes) * 3 // 4, len(codes) - 1, len(codes)} - {0, 1}):
            yield Edit(name, count, partial(merged, name, count))
        for code in codes[-FEW_ROWS:] if len(codes) > 2 else ():
            rows = np.flatnonzero(draft.data[name] == code).tolist()
            yield Edit(f"{name} {code}", "no rows", dropped_rows=rows)


def _rewritten(names: Collection[str], rewrite: Rewrite, in_new: bool, old: Draft) -> Draft:
    part = dict((old.new if in_new else old.data) or {})
    for name in part.keys() & names:
        part[name] = rewrite(part[name], plainest(old, name, len(part[name]))) + 0.0
    return old._replace(new=part or None) if in_new else old._replace(data=part)


def _whole_table(draft: Draft) -> Iterator[Edit]:
    """One change to many columns keeps what ties them together."""

    def on_a_line(old: Draft) -> Draft:
        old = _rewritten(old.numeric, REWRITES[0], False, old)
        return old.with_columns(y=sum((old.data[name] for name in old.variables), np.zeros(old.n_rows)))

    def twins(first: str, second: str, old: Draft) -> Draft:
        column = plainest(old, old.numeric[0], old.n_rows) if {first, second} <= set(old.numeric) else None
        return old if column is None else old.with_columns(**{first: column, second: column})

    for way, rewrite in enumerate(REWRITES) if draft.numeric else ():
        yield Edit("table", way, partial(_rewritten, [*draft.numeric, RESPONSE], rewrite, False))
        if len(draft.numeric) > _FEW_COLUMNS:
            yield Edit("predictors", way, partial(_rewritten, draft.numeric, rewrite, False))
    yield Edit("table", "perfect", on_a_line)
    for pair in combinations(draft.numeric[:4], 2):
        yield Edit("table", pair, partial(twins, *pair))


def _columns(draft: Draft) -> Iterator[Edit]:
    for in_new, part in enumerate((draft.data, draft.new or {})):
        for name in part:
            rewrites = FACTOR_REWRITES if name in draft.factors or name == CLUSTER else REWRITES
            is_one_of_many = name in draft.variables and len(draft.variables) > _FEW_COLUMNS
            for way, rewrite in enumerate(rewrites[:1] if is_one_of_many else rewrites):
                yield Edit("new " * in_new + name, way, partial(_rewritten, [name], rewrite, bool(in_new)))


def _cells(draft: Draft) -> Iterator[Edit]:
    def in_row(row: int, rewrite: Rewrite) -> Rewrite:
        return lambda column, plain: np.where(np.arange(len(column)) == row, rewrite(column, plain), column)

    ways: list[Rewrite] = [REWRITES[0], lambda column, _: rounded(column, 1), lambda column, _: column.round()]
    for in_new, part in enumerate((draft.data, draft.new or {})):
        for name, column in part.items() if sum(map(len, part.values())) <= _FEW_CELLS else ():
            for row in range(len(column)):
                for way, rewrite in enumerate(ways):
                    change = partial(_rewritten, [name], in_row(row, rewrite), bool(in_new))
                    yield Edit(f"{'new ' * in_new}{name} in row {row}", way, change)
