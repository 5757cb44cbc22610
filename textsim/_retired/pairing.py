"""Giving each term of a text the one that stands for it in the other: equal, related or rival."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from textsim._base.arrays import number_distinct
from textsim._measures.alignment import PairBatch
from textsim._metrics.hybrid import antonymy
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import METRICS
from textsim._retired import relations
from textsim._retired.relations import Reading, Thesaurus
from textsim._retired.statements import CONTENT, LITERAL, Statement, Term, entries_of

Statements = tuple[Statement, Statement]

EQUAL = frozenset({"same", "spelling", "synonym", "derived"})
AGREEING = EQUAL | {"wider", "narrower", "similar"}

_RUNS = (6, 3, 2)
# These bound the work on long texts, which would otherwise grow with the square of their length.
_MOST_TRIED, MOST_COMPARED = 8, 40
_PAIRS_AT_ONCE = 500
_FAINT, _SIMILAR, _CLOSE = 0.15, 0.4, 0.65
_SLOT_MERIT, _RELATION_MERIT = 0.15, 0.25
_SURE = {"spelling": 0.95, "synonym": 0.7, "opposite": 0.3, "alternative": 0.3}


class Finding(NamedTuple):
    """``own`` are terms of the text ``side``, and ``other`` those that answer them."""

    kind: str
    side: int
    own: tuple[Term, ...]
    other: tuple[Term, ...] = ()

    def by_side(self) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        return (self.other, self.own) if self.side else (self.own, self.other)


class _Candidate(NamedTuple):
    merit: float
    first: Term
    second: Term
    relation: str
    likeness: float
    companions: tuple[Term | None, ...] = ()


def paired(batch: PairBatch) -> Iterator[Statements]:
    """Yield the two statements of each pair, their terms linked."""
    table, thesaurus = batch.table, batch.table.once(Thesaurus)
    entries, tokens = table.once(entries_of), batch.corpus.tokens

    def read(texts: list[int]) -> Statements:
        words = [[entries[row] for row in tokens[text].tolist()] for text in texts]
        keys = [
            {e.lemma for e in own} | {e.word.phrase.key for e in own if e.word.phrase}
            for own in words
        ]
        first, second = (
            Statement(batch.corpus.texts[text], own, keys[0] & keys[1])
            for text, own in zip(texts, words, strict=True)
        )
        _link_equals(first, second)
        return first, second

    numbers = batch.texts.reshape(-1, 2).tolist()
    for start in range(0, len(numbers), _PAIRS_AT_ONCE):
        block = list(map(read, numbers[start : start + _PAIRS_AT_ONCE]))
        open_words = [[_open(text, CONTENT - LITERAL) for text in texts] for texts in block]
        cells, places = number_distinct(
            [(a.row, b.row) for own in open_words for a, b in product(*own)]
        )
        pairs = WordPairs(table, *np.array(cells, dtype=np.intp).reshape(-1, 2).T)
        scores = zip(
            METRICS["hybrid"](pairs)[places].tolist(), antonymy(pairs)[places].tolist(), strict=True
        )
        for texts, (firsts, seconds) in zip(block, open_words, strict=True):
            _link_best(_related(texts, firsts, seconds, scores, thesaurus))
            _link_best(_rivals(texts))
            yield texts


def _link(first: Term, second: Term, relation: str = "same", likeness: float = 1.0) -> None:
    first.partner, second.partner = second, first
    first.relation, second.relation = relations.REVERSED.get(relation, relation), relation
    first.likeness = second.likeness = likeness


def shared_neighbours(first: Term, second: Term) -> int:
    """Count the sides on which two terms have the same neighbour, or both have none."""
    return sum(
        own.partner is other is not None if own else other is None
        for own, other in ((first.before, second.before), (first.after, second.after))
    )


def _open(statement: Statement, kinds: frozenset[str]) -> list[Term]:
    return [t for t in statement.content if not t.partner and t.kind in kinds][:MOST_COMPARED]


def _link_equals(first: Statement, second: Statement) -> None:
    for length in _RUNS:
        _link_runs(first.terms, second.terms, length)
    _link_singles(first, second, lambda term: term.key)
    # The tagger may have given one spelling two lemmas.
    _link_singles(first, second, lambda term: term.key if term.parts else term.word.form)
    for whole, parted in ((first, second), (second, first)):
        _link_compounds(whole, parted)
        _link_months(whole, parted)


def _link_runs(firsts: list[Term], seconds: list[Term], length: int) -> None:
    """Link runs of equal terms, each where it goes on for longest."""

    def runs(terms: list[Term]) -> Iterator[tuple[int, tuple[str, ...]]]:
        n_free = 0
        for stop, term in enumerate(terms, start=1):
            n_free = 0 if term.partner else n_free + 1
            if n_free >= length:
                yield stop - length, tuple([t.key for t in terms[stop - length : stop]])

    def reach(one: int, other: int) -> int:
        size, most = 0, min(len(firsts) - one, len(seconds) - other)
        while size < most:
            a, b = firsts[one + size], seconds[other + size]
            if a.key != b.key or a.partner or b.partner:
                break
            size += 1
        return size

    starts = defaultdict(list)
    for start, keys in runs(firsts):
        starts[keys].append(start)
    for start, keys in runs(seconds) if starts else ():
        if starts.get(keys) and not seconds[start].partner:
            best = max(starts[keys][:_MOST_TRIED], key=lambda own: reach(own, start))
            run = seconds[start : start + reach(best, start)]
            if len(run) >= length and any(term.kind in CONTENT for term in run):
                starts[keys].remove(best)
                for offset, term in enumerate(run):
                    _link(firsts[best + offset], term)


def _link_singles(first: Statement, second: Statement, name: Callable[[Term], str]) -> None:
    free = defaultdict(list)
    for term in first.terms:
        if not term.partner:
            free[name(term)].append(term)
    for term in second.terms:
        if not term.partner and (equals := free.get(name(term))):
            fits = [
                (shared_neighbours(own, term) + (own.role == term.role) / 2, -n)
                for n, own in enumerate(equals[:_MOST_TRIED])
            ]
            best = -max(fits)[1]
            if term.kind in CONTENT or equals[best].kind in CONTENT:
                _link(equals.pop(best), term)


def _link_compounds(whole: Statement, parted: Statement) -> None:
    """Link "login" with "log in", and initials with the words that they stand for."""
    free = {t.word.form.replace("-", ""): t for t in whole.content if not t.partner and not t.parts}
    for place, term in enumerate(parted.terms) if free else ():
        if term.partner or term.kind not in CONTENT:
            continue
        run = parted.terms[place : place + 2]
        found = free.get("".join([t.word.form for t in run])) if len(run) == 2 else None
        for size in (4, 3, 2) if not found and term.word.text.istitle() else ():
            run = parted.terms[place : place + size]
            found = free.get("".join([t.word.form[0] for t in run]))
            if found := found if found and found.word.text.isupper() and len(run) > 1 else None:
                break
        if found and not found.partner and not any(t.partner and t.kind in CONTENT for t in run):
            for part in reversed(run):
                _link(found, part, "spelling")


def _link_months(whole: Statement, parted: Statement) -> None:
    """Link the month of "May 2021" with a full date, as the year will be."""
    dates = {part: term for term in whole.content if term.kind == "date" for part in term.parts}
    for month, year in pairwise(parted.terms) if dates else ():
        date = dates.get(month.key)
        if date and not month.partner and month.key.isalpha() and year.key in date.parts:
            month.partner, month.relation, month.likeness = date, "part", 1.0


def _related(
    texts: Statements,
    firsts: list[Term],
    seconds: list[Term],
    scores: Iterator[tuple[float, float]],
    thesaurus: Thesaurus,
) -> Iterator[_Candidate]:
    if not (firsts and seconds):
        return
    readings = [
        [relations.readings_of(term, text, thesaurus) for term in terms]
        for terms, text in zip((firsts, seconds), texts, strict=True)
    ]
    cells = zip(product(firsts, seconds), product(*readings), scores, strict=False)
    for (first, second), (own, other), (likeness, opposed) in cells:
        if "person" in (first.kind, second.kind):
            continue
        relation, companions = _relation(first, second, own, other, likeness, opposed)
        if relation:
            likeness = max(likeness, _SURE.get(relation, 0))
            merit = likeness + _SLOT_MERIT * shared_neighbours(first, second)
            merit += _RELATION_MERIT * (relation not in ("similar", "sibling"))
            yield _Candidate(merit, first, second, relation, likeness, companions)


def _relation(
    first: Term,
    second: Term,
    own: list[Reading],
    other: list[Reading],
    likeness: float,
    opposed: float,
) -> tuple[str, tuple[Term | None, ...]]:
    if listed := relations.listed_relation(first, second):
        return listed, ()
    if opposed == 1:
        return "opposite", ()
    for one, another in product(own, other):
        if relations.are_synonyms(one, another):
            return "synonym", (one.companion, another.companion)
        if bool(one.companion) != bool(another.companion) and relations.are_opposed(one, another):
            return "opposite", (one.companion, another.companion)
    if likeness < _FAINT and not opposed and shared_neighbours(first, second) < 2:
        return "", ()
    meanings = own[-1].meanings, other[-1].meanings
    if likeness >= _CLOSE and meanings[0].every_sense & meanings[1].every_sense:
        return "synonym", ()
    relation = relations.wordnet_relation(*meanings)
    if opposed and relation != "derived":
        return "opposite", ()
    return relation or "similar" * (likeness >= _SIMILAR), ()


def _rivals(texts: Statements) -> Iterator[_Candidate]:
    """Pair what is left: quantities with their like, and other terms that fill one slot."""
    for first, second in product(*(_open(text, CONTENT) for text in texts)):
        slot, kinds = shared_neighbours(first, second), {first.kind, second.kind}
        if kinds & LITERAL and (relation := relations.quantity_relation(first, second, texts)):
            yield _Candidate(4 + slot, first, second, relation, 0.8)
        elif len(kinds) == 1 and kinds <= LITERAL:
            is_like = relations.measure_of(first) == relations.measure_of(second)
            yield _Candidate(slot + is_like, first, second, "rival", 0.0)
        elif (slot == 2 and "person" not in kinds) or (
            slot and (len(kinds) == 1 or kinds <= LITERAL)
        ):
            yield _Candidate(slot + (len(kinds) == 1) / 2, first, second, "rival", 0.0)


def _link_best(candidates: Iterator[_Candidate]) -> None:
    for found in sorted(candidates, key=lambda candidate: -candidate.merit):
        if not (found.first.partner or found.second.partner):
            _link(found.first, found.second, found.relation, found.likeness)
            for companion, partner in zip(
                found.companions, (found.second, found.first), strict=False
            ):
                if companion and not companion.partner:
                    companion.partner, companion.relation, companion.likeness = partner, "part", 1.0
