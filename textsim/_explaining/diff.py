"""The diff: one alignment of two texts' terms, as typed differences with their spans.

It knows no grammar and judges nothing. Texts with no difference are equal, and texts whose every
difference is harmless say the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import Literal, NamedTuple

from textsim._explaining.alignment import equal_places
from textsim._explaining.harmless import harmless
from textsim._explaining.terms import FACTS, Term, terms_of
from textsim._text.places import Span

Kind = Literal["harmless", "exact", "words"]
# Places among the terms of the two texts.
_Gap = tuple[range, range]

_LONGEST_HARMLESS, _LONGEST_BRIDGE = 4, 2
_SHAPES = sorted(product(range(1, _LONGEST_HARMLESS + 1), repeat=2), key=sum)


class Side(NamedTuple):
    """What one text has where the two differ, which may be nothing."""

    span: Span
    terms: tuple[Term, ...]
    # The terms that did not merely move. A fact that changed places with its like is among them.
    lone: tuple[Term, ...]
    # What to replace to undo the difference: the span, and any spacing that goes with it.
    reach: Span


class Difference(NamedTuple):
    """A place where two texts part.

    ========  ===================================================================================
    kind      what
    ========  ===================================================================================
    harmless  case, punctuation, spacing, spelling, abbreviation, typo, or an equal fact's kind
    exact     amount, code, date, number or time: changed, added, or swapped with its like
    words     name or word
    ========  ===================================================================================
    """

    kind: Kind
    what: str
    first: Side
    second: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.first, self.second

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.first.span, self.second.span


class _Text(NamedTuple):
    text: str
    terms: list[Term]

    def run(self, places: range) -> list[Term]:
        return self.terms[places.start : places.stop]

    def before(self, place: int) -> Span:
        """Return the span between a term, or the text's end, and the term before."""
        start = self.terms[place - 1].stop if place else 0
        return start, self.terms[place].start if place < len(self.terms) else len(self.text)


_Texts = tuple[_Text, _Text]


def differences(first: str, second: str) -> list[Difference]:
    """Return all that two texts differ in, in the order of both.

    >>> found = differences("The colour costs $5 today", "the color costs €5")
    >>> [(difference.kind, difference.what) for difference in found]
    [('harmless', 'case'), ('harmless', 'spelling'), ('exact', 'amount'), ('words', 'word')]
    """
    if first == second:
        return []
    texts = _Text(first, terms_of(first)), _Text(second, terms_of(second))
    found: list[Difference] = []
    rest: list[_Gap] = []
    for gap in _bridged(_gaps(texts)):
        if _is_blank(gap):
            found += _between_equals(texts, gap)
            continue
        peeled, core = _peeled(texts, gap)
        found += peeled
        rest += [core] * (not _is_blank(core))
    moved = _moved(texts, rest)
    found += (_typed(texts, part, moved) for gap in rest for part in _parts(texts, gap, moved))
    return in_order(found)


def in_order(found: Iterable[Difference]) -> list[Difference]:
    return sorted(found, key=lambda difference: (difference.first.reach, difference.second.reach))


def _is_blank(gap: _Gap) -> bool:
    return not (gap[0] or gap[1])


def _gaps(texts: _Texts) -> Iterator[_Gap]:
    """Yield what lies between the terms that were typed alike, even where that is no term."""
    first, second = (text.terms for text in texts)
    equal = equal_places([term.key for term in first], [term.key for term in second])
    for (i, j), (i_next, j_next) in pairwise([(-1, -1), *equal, (len(first), len(second))]):
        yield range(i + 1, i_next), range(j + 1, j_next)
        if i_next < len(first) and first[i_next].typed != second[j_next].typed:
            yield range(i_next, i_next + 1), range(j_next, j_next + 1)


def _bridged(gaps: Iterator[_Gap]) -> list[_Gap]:
    """Join a deletion to an insertion close by: "sold out" and "out of stock" differ once."""
    joined: list[_Gap] = []
    last = None
    for gap in gaps:
        if last is not None and bool(gap[0]) != bool(gap[1]):
            one, other = joined[last]
            if bool(one) != bool(gap[0]) and gap[0].start - one.stop <= _LONGEST_BRIDGE:
                gap = range(one.start, gap[0].stop), range(other.start, gap[1].stop)
                del joined[last:]
        if not _is_blank(gap):
            last = None if all(gap) else len(joined)
        joined.append(gap)
    return joined


def _between_equals(texts: _Texts, gap: _Gap) -> Iterator[Difference]:
    spans = [text.before(places.start) for text, places in zip(texts, gap, strict=True)]
    one, other = (own.text[slice(*span)] for own, span in zip(texts, spans, strict=True))
    if one != other:
        what = "spacing" if "".join(one.split()) == "".join(other.split()) else "punctuation"
        yield Difference("harmless", what, *(Side(span, (), (), span) for span in spans))


def _peeled(texts: _Texts, gap: _Gap) -> tuple[list[Difference], _Gap]:
    """Take the harmless differences off both ends of a gap."""
    found = []
    for step in (1, -1):
        while all(gap) and (match := _harmless_end(texts, gap, step)):
            what, runs = match
            if [term.typed for term in runs[0]] != [term.typed for term in runs[1]]:
                spans = [(run[0].start, run[-1].stop) for run in runs]
                sides = (Side(s, tuple(run), (), s) for s, run in zip(spans, runs, strict=True))
                found.append(Difference("harmless", what, *sides))
            gap = gap[0][::step][len(runs[0]) :][::step], gap[1][::step][len(runs[1]) :][::step]
    return found, gap


def _harmless_end(texts: _Texts, gap: _Gap, step: int) -> tuple[str, list[list[Term]]] | None:
    ones, others = (
        [text.terms[place] for place in places[::step][:_LONGEST_HARMLESS]]
        for text, places in zip(texts, gap, strict=True)
    )
    for m, n in _SHAPES:
        if m <= len(ones) and n <= len(others):
            runs = [ones[:m][::step], others[:n][::step]]
            if what := harmless(*runs):
                return what, runs
    return None


def _moved(texts: _Texts, gaps: Sequence[_Gap]) -> set[str]:
    """Return the keys that are left over in both texts, but not of facts in another order."""
    left = [[term for gap in gaps for term in texts[n].run(gap[n])] for n in (0, 1)]
    moved = {term.key for term in left[0]} & {term.key for term in left[1]}
    shared = {term.key for term in texts[0].terms} & {term.key for term in texts[1].terms}
    orders: defaultdict[tuple[str, str], tuple[list[str], ...]] = defaultdict(lambda: ([], []))
    for side, text in enumerate(texts):
        for term in text.terms:
            if term.kind in FACTS and term.key in shared:
                orders[term.kind, term.key.partition(" ")[2]][side].append(term.key)
    return moved - {key for one, other in orders.values() if one != other for key in one}


def _parts(texts: _Texts, gap: _Gap, moved: set[str]) -> Iterator[_Gap]:
    """Cut a gap where a fact or a name stands against its like."""
    (kinds, ones), (other_kinds, others) = (
        _landmarks(text, places, moved) for text, places in zip(texts, gap, strict=True)
    )
    i, j = gap[0].start, gap[1].start
    for a, b in equal_places(kinds, other_kinds):
        if not _is_blank(before := (range(i, ones[a].start), range(j, others[b].start))):
            yield before
        yield ones[a], others[b]
        i, j = ones[a].stop, others[b].stop
    if not _is_blank(after := (range(i, gap[0].stop), range(j, gap[1].stop))):
        yield after


def _landmarks(text: _Text, places: range, moved: set[str]) -> tuple[list[str], list[range]]:
    kinds, runs = [], []
    for kind, run in groupby(
        places, lambda n: text.terms[n].kind * (text.terms[n].key not in moved)
    ):
        if kind == "name" or kind in FACTS:
            own = list(run)
            kinds.append(kind)
            runs.append(range(own[0], own[-1] + 1))
    return kinds, runs


def _typed(texts: _Texts, gap: _Gap, moved: set[str]) -> Difference:
    first, second = (_side(texts[n], gap[n], gap, moved) for n in (0, 1))
    facts = [[term for term in side.lone if term.kind in FACTS] for side in (first, second)]
    # Against other words, "one" or "second" may be no number, but digits are.
    has_digits = any(c.isdigit() for own in facts for term in own for c in term.typed)
    if all(facts) or has_digits:
        kinds = {term.kind for own in facts for term in own}
        return Difference("exact", kinds.pop() if len(kinds) == 1 else "number", first, second)
    is_name = {term.kind for term in first.terms + second.terms} == {"name"}
    return Difference("words", "name" if is_name else "word", first, second)


def _side(text: _Text, places: range, gap: _Gap, moved: set[str]) -> Side:
    terms, (start, _) = text.run(places), text.before(places.start)
    span = reach = (terms[0].start, terms[-1].stop) if terms else (start, start)
    if not all(gap):
        reach = (start, span[1]) if places.start else (0, text.before(places.stop)[1])
    return Side(span, tuple(terms), tuple(t for t in terms if t.key not in moved), reach)
