"""Keeping one row of each group of duplicates."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from numbers import Integral
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from textsim._base.arrays import Array, number_distinct
from textsim._base.progress import progress_bar
from textsim._judge.short import Judge
from textsim._search.blocking import ALMOST, Column, neighbours, without_templates
from textsim._search.encoders import Encoder
from textsim._search.exact import ExactScore, Options
from textsim._search.rarity import scorer_for
from textsim._search.rows import Row, Rows, counts, joined, rows_of
from textsim._search.sameness import Sameness, fullest, says_more
from textsim._search.scored import Scored
from textsim._search.search import Search, check_limits

_THRESHOLD, _MODEL_THRESHOLD = 0.8, 0.5
# A row's closest few are scored, if their words are this alike or the rows are few.
_CLOSEST, _LEAST_LIKENESS, _FEW_ROWS = 5, 0.7, 500
# "meaning" may put a rewording so far under the threshold. The judge's yes then gives its score.
_REACH = 0.05


class Link(NamedTuple):
    """Two rows, the earlier first, with their score and what they differ in."""

    i: int
    j: int
    score: float
    reasons: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Deduplication:
    """The result of :func:`deduplicate`.

    Attributes
    ----------
    kept : list of int
        The positions of the rows to keep, in order.
    groups : list of list of int
        Each kept row that has duplicates, followed by them. The largest group comes first.
    merged : list of (i, j, score, reasons)
        For each row that is not kept, the pair that brought it into its group.
    review : list of (i, j, score, reasons)
        The pairs that are close, but not shown to be the same; the closest first.
    filled : dict of int to dict
        For a kept record, by field, the values that its duplicates have and it lacks.
    """

    kept: list[int]
    groups: list[list[int]]
    merged: list[Link]
    review: list[Link]
    filled: dict[int, dict[Any, Any]]

    def __repr__(self) -> str:
        return (
            f"<{len(self.kept):,} kept, {len(self.merged):,} duplicates in {len(self.groups):,} "
            f"groups, {len(self.review):,} pairs to review>"
        )


def deduplicate(
    texts: Any,
    *,
    threshold: float | None = None,
    decisions: Mapping[tuple[int, int], bool] | None = None,
    model: Any = None,
    encoder: Any = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Deduplication:
    """Keep the first of each group of texts or records that are shown to be the same.

    Two rows merge if every difference is harmless, or if the judge firmly agrees and the numbers,
    dates and codes do. Other close pairs are left for review. Each member is compared with its
    group's kept row, so groups cannot chain. Blank rows are all kept.

    Parameters
    ----------
    texts : iterable of str, frame, or list of dicts or tuples
        Records are compared field by field. A blank is unknown, and a running row number is
        left out.
    threshold : float, optional
        The least score of a pair that is merged or left for review. The default is 0.8, or 0.5
        with a model. Rows with only harmless differences score 1, and rewordings at least the
        judge's probability. No threshold turns a check off.
    decisions : mapping of (i, j) to bool, optional
        Pairs of rows that must, or must not, be in one group.
    model : classifier, optional
        Score by this fitted model's probability of the positive label, and take its word in place
        of the judge's.
    encoder, pos_label, n_jobs, progress
        As in :class:`DuplicateIndex`.

    Returns
    -------
    Deduplication
        With ``kept``, ``groups``, ``merged``, ``review`` and ``filled``.

    See Also
    --------
    match : For the matches between two lists.

    Examples
    --------
    >>> result = deduplicate(["15 Station Road", "15 Station Lane", "15 STATION RD."])
    >>> result.kept, result.groups, result.merged[0].reasons
    ([0, 1], [[0, 2]], ('harmless: case, abbreviation',))
    """
    check_limits(1, threshold)
    if threshold is None:
        threshold = _THRESHOLD if model is None else _MODEL_THRESHOLD
    rows = rows_of(texts, "texts", counts)
    groups = _Groups(rows, _checked(decisions, len(rows.cells)))
    options = Options(model, Encoder.of(encoder), pos_label, n_jobs)
    near = _Closeness(groups.distinct, options, threshold)
    judge = Judge(near.exact.scorer.analyser, n_jobs) if model is None else None
    sameness = Sameness(rows.fields, [column.weight for column in near.columns], judge)
    with progress_bar("Comparing", total=len(groups.distinct), unit="row", show=progress) as bar:
        for size, close in near.pairs():
            triples = zip(*(column.tolist() for column in close), strict=True)
            for row, own in groupby(triples, itemgetter(0)):
                groups.place(row, {other: score for _, other, score in own}, near, sameness)
            bar.update(size)
    return groups.result()


def _checked(decisions: Any, size: int) -> dict[tuple[int, int], bool]:
    if not isinstance(decisions, Mapping | None):
        raise ValueError(f"decisions must be like {{(0, 3): True}}; got {decisions!r:.60}.")
    for pair, answer in (decisions or {}).items():
        is_pair = isinstance(pair, tuple) and len(pair) == len(set(pair)) == 2
        is_known = is_pair and all(isinstance(n, Integral) and 0 <= int(n) < size for n in pair)
        if not (is_known and isinstance(answer, bool | np.bool_)):
            raise ValueError(
                f"decisions has {pair!r:.40}: {answer!r:.20}; expected the positions of two of "
                f"the {size:,} rows, and True or False."
            )
    return {(int(min(p)), int(max(p))): bool(answer) for p, answer in (decisions or {}).items()}


class _Closeness:
    """The scores of distinct rows: by a model, an encoder, "meaning", or field by field."""

    def __init__(self, rows: list[Row], options: Options, least: float) -> None:
        cells = [without_templates(column) for column in zip(*rows, strict=True)] or [[]]
        self.columns, self.has_fields, self.least = list(map(Column, cells)), len(cells) > 1, least
        self._by_fields = self.has_fields and options.encoder is None and options.model is None
        self.reach = least - _REACH * (options.model is None and not self.has_fields)
        texts = [] if self._by_fields else list(map(joined, zip(*cells, strict=True)))
        self._texts, self.exact = np.array(texts, object), ExactScore(scorer_for(texts), options)

    def score(self, later: Array, earlier: Array) -> Array:
        return self.exact.either_way(self._texts[earlier], self._texts[later])

    def pairs(self) -> Iterator[tuple[int, Scored]]:
        """Yield each block's size, and its rows with the earlier ones that are worth a diff."""
        encoded = Scored.joined([])
        if self.exact.options.encoder:
            (search := Search(self.exact)).add(self._texts.tolist())
            encoded = search.within(_CLOSEST, self.least).both_ways()
        floor = _LEAST_LIKENESS * self.least * (len(self._texts) > _FEW_ROWS)
        for block, near in neighbours(self.columns):
            i, j, alike = near.where(near.scores >= floor).best(_CLOSEST)
            scores = np.minimum(alike, ALMOST) if self._by_fields else self.score(i, j)
            close = Scored(i, j, scores).where((scores >= self.reach) | (alike == 1))
            is_due = (block.start <= encoded.i) & (encoded.i < block.stop) & (encoded.j < encoded.i)
            yield len(block), Scored.joined([close, encoded.where(is_due)]).best(2 * _CLOSEST)


class _Groups:
    """The groups so far. Copies are one distinct row, unless a decision parts them."""

    def __init__(self, rows: Rows, decisions: dict[tuple[int, int], bool]) -> None:
        self._rows, self._accepted = rows, [pair for pair, yes in decisions.items() if yes]
        self._refused = [pair for pair, yes in decisions.items() if not yes]
        parted = {j for i, j in self._refused if rows.cells[i] == rows.cells[j]}
        keys = [n if n in parted or not any(row) else row for n, row in enumerate(rows.cells)]
        copies = number_distinct(keys)[1]
        firsts = np.unique(copies, return_index=True)[1]
        self._positions: list[int] = firsts.tolist()
        self.distinct = [rows.cells[n] for n in self._positions]
        # By position: the row that each has joined; and for a group's first, all that it knows.
        self._joined: list[int] = firsts[copies].tolist()
        self._known: dict[int, Row] = {}
        self._merged = [Link(i, j, 1.0, ("equal",)) for j, i in enumerate(self._joined) if i != j]
        self._review: list[Link] = []
        self._avoided: defaultdict[int, list[int]] = defaultdict(list)
        for i, j in self._refused:
            self._avoided[self._joined[i]].append(j)
            self._avoided[self._joined[j]].append(i)

    def _head(self, position: int) -> int:
        while position != self._joined[position]:
            position = self._joined[position]
        return position

    def place(self, row: int, scores: dict[int, float], near: _Closeness, same: Sameness) -> None:
        """Let a row join the closest group that it is shown to belong to. A record may join two."""
        j, seen = self._positions[row], set[int]()
        for other, score in scores.items():
            own, head = self._head(j), self._head(i := self._positions[other])
            is_refused = any(self._head(n) == head for n in self._avoided.get(own, ()))
            if head == own or head in seen or is_refused:
                continue
            seen.add(head)
            if head != i and not near.has_fields:
                i, first = head, bisect_left(self._positions, head)
                score = scores.get(first) or float(near.score(*np.array([[row], [first]]))[0])
            old, new = (self._known.get(n, self._rows.cells[n]) for n in (head, own))
            met = self._rows.cells[i], self._rows.cells[j]
            shown, reasons = same((old, new), met, may_ask=score >= near.reach)
            link = Link(i, j, max(score, shown or 0.0), reasons)
            if link.score < near.least:
                continue
            if shown is None:
                self._review.append(link)
                continue
            first = self._join(link)
            if not near.has_fields:
                return
            both = zip(old, new, strict=True)
            self._known[first] = tuple(b if says_more(b, a) else a for a, b in both)

    def _join(self, link: Link) -> int:
        first, second = sorted(map(self._head, link[:2]))
        self._joined[second] = first
        if second in self._avoided:
            self._avoided[first] += self._avoided[second]
        self._merged.append(link)
        return first

    def result(self) -> Deduplication:
        scores = {link[:2]: link.score for link in self._review} if self._accepted else {}
        for i, j in self._accepted:
            if self._head(i) != self._head(j):
                self._join(Link(i, j, scores.get((i, j), 1.0), ("decided",)))
        heads = list(map(self._head, range(len(self._joined))))
        for i, j in self._refused:
            if heads[i] == heads[j]:
                raise Contradiction(i, j)
        # Any two groups are reviewed once, by their closest pair.
        settled, review = {frozenset((heads[i], heads[j])) for i, j in self._refused}, []
        for link in sorted(self._review, key=lambda link: -link.score):
            if len(both := frozenset((heads[link.i], heads[link.j]))) > 1 and both not in settled:
                settled.add(both)
                review.append(link)
        joiners = sorted((head, n) for n, head in enumerate(heads) if head != n)
        members = ([head, *(n for _, n in own)] for head, own in groupby(joiners, itemgetter(0)))
        groups = sorted(members, key=len, reverse=True)
        filled = {g[0]: own for g in groups if (own := dict(_fillings(self._rows, g)))}
        kept = [position for position, head in enumerate(heads) if head == position]
        return Deduplication(kept, groups, sorted(self._merged), review, filled)


class Contradiction(ValueError):
    """Its arguments are the positions of two rows."""

    def __str__(self) -> str:
        return (
            "The decisions keep the rows at {} and {} apart, but also join them by way of others. "
            "Change a yes to no, or refuse one of the merges.".format(*self.args)
        )


def _fillings(rows: Rows, group: list[int]) -> Iterator[tuple[Any, Any]]:
    for n, field in enumerate(rows.fields if len(rows.fields) > 1 else ()):
        if best := fullest([rows.cells[member][n] for member in group]):
            yield field, rows.values[group[best]][n]
