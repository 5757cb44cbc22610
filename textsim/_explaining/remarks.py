"""Gathering differences into the few remarks that a model is asked about, and wording them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from textsim._base.display import printable
from textsim._base.validation import Pair
from textsim._explaining.diff import Difference, differences, in_order
from textsim._explaining.terms import FACTS, Term
from textsim._explaining.vocabulary import are_opposites
from textsim._text.places import Span
from textsim._text.versions import NEWEST

# These bound the number of predictions for a pair, and their size.
_MOST_REMARKS, _MOST_DIFFERENCES = 4, 8
_MOST_QUOTED, _LONGEST_QUOTE, _SHORT = 3, 60, 4
# A quotation goes on over marks and a short word; that of a move, over a few words.
_CLOSE, _NEAR = re.compile(r"\W*(?:[^\W\d]{1,3}\W+)?"), re.compile(r"\D{0,20}")
_TOUCHING = re.compile(r"\W*")
_UNSEEN = ("case", "punctuation", "spacing")

Group = Sequence[Difference]
# Some terms of each text.
Sides = Sequence[Sequence[Term]]
Spans = tuple[tuple[Span, ...], ...]


class Remark(NamedTuple):
    """Differences that stand or fall together, and what to call them in either case."""

    differences: Group
    objection: str
    # Empty where acceptance only shows that a model is blind to them, or that they are slight.
    acceptance: str
    spans: Spans
    # Worth a word only if it decides, as when a source says more than the claim does.
    is_idle: bool = False


class Remarks:
    """What can be said of one pair. Whether any of it matters is for a model to show."""

    def __init__(self, pair: Pair, task: str) -> None:
        self._pair, self._is_claim = pair, task == "entailment"
        self._found = differences(*pair)

    def agreement(self) -> str:
        """Say so if no main word is missing."""
        if any(map(_has_main, _lone(self._found)[self._is_claim :])):
            return ""
        return "the source has all its main words" if self._is_claim else "the same main words"

    def chosen(self) -> list[Remark]:
        """Return the most telling remarks. The last takes those that found no room."""
        groups = _groups([d for d in self._found if d.kind != "harmless"], self._is_claim)
        if len(groups) > _MOST_REMARKS:
            groups[_MOST_REMARKS - 1 :] = [[*chain(*groups[_MOST_REMARKS - 1 :])]]
        remarks = [self._remark(in_order(group[:_MOST_DIFFERENCES])) for group in groups]
        harmless = [d for d in self._found if d.kind == "harmless"]
        seen = [d for d in harmless if d.what not in _UNSEEN]
        remarks += map(self._respelling, seen[: _MOST_REMARKS - len(remarks)])
        if harmless and not remarks:
            text = "case, spacing or punctuation differs"
            return [Remark(harmless[:_MOST_DIFFERENCES], text, "", ((), ()), is_idle=True)]
        return remarks

    def _respelling(self, difference: Difference) -> Remark:
        terms = _terms([difference])
        what = difference.what if difference.what in FACTS else "word"
        texts = (f"{said}: {self._quotes(terms)}" for said in ("written otherwise", f"same {what}"))
        return Remark([difference], next(texts), next(texts), self._spans(terms))

    def _remark(self, group: Group) -> Remark:
        first, second = terms = _terms(group)
        objection, marked = self._objection(group)
        is_aside = self._is_claim and (not second or _dwarfs(first, second))
        is_idle, acceptance = is_aside and not _has_main(_lone(group)[1]), ""
        facts = [FACTS.intersection(term.kind for term in own) for own in _lone(group)]
        if _keys(first) == _keys(second):
            acceptance = f"moved: {self._quotes([(), second])}"
        elif all(terms) and not is_aside and facts[0].isdisjoint(facts[1]):
            # Scattered pieces would be quoted as if they stood for each other.
            is_idle = any(len(spans) > 1 for spans in self._spans(terms, _NEAR))
            acceptance = "" if is_idle else f"reworded: {self._quotes(terms, _NEAR)}"
        return Remark(group, objection, acceptance, self._spans(marked), is_idle)

    def _objection(self, group: Group) -> tuple[str, Sides]:
        """Return what is wrong with some differences, and the terms to mark."""
        terms, lone = _terms(group), _lone(group)
        if len(group) == 2 and next(_swaps(group), None):
            parties = [self._quotes([d.first.terms, ()]) for d in group]
            return f"roles swapped: {_listed(parties)}", terms
        if _is_negation(group):
            marked = [[term for term in own if term.is_negation] for own in terms]
            side = "first" if marked[0] else "second"
            return f"only the {side} is negated: {self._quotes(marked)}", marked
        if not any(map(_has_moved, group)):
            return self._replacement(_heading(group), terms)
        if any(map(_has_main, lone[self._is_claim :])):
            return self._replacement("words differ", lone)
        quoted = [(), terms[1]] if _keys(terms[0]) == _keys(terms[1]) else terms
        return f"word order differs: {self._quotes(quoted, _NEAR)}", terms

    def _replacement(self, heading: str, sides: Sides) -> tuple[str, Sides]:
        first, second = sides
        if self._is_claim and _dwarfs(first, second):
            first, second = sides = ((), second) if _has_main(second) else (first, ())
        if not second:
            heading = "only in the source" if self._is_claim else "only in the first"
        elif not first:
            heading = "not in the source" if self._is_claim else "only in the second"
        elif self._is_claim and heading in ("names differ", "words differ"):
            claim, source = self._quotes([(), second]), self._quotes([first, ()])
            return f"not in the source: {claim} (it has {source})", sides
        return f"{heading}: {self._quotes(sides)}", sides

    def _quotes(self, sides: Sides, bridge: re.Pattern[str] = _CLOSE) -> str:
        """Return each text's terms as they were typed, neighbours together."""
        quotes = []
        for text, terms in zip(self._pair, sides, strict=True):
            runs = _runs(text, terms, bridge)
            pieces = [printable(text[slice(*run)], _LONGEST_QUOTE) for run in runs[:_MOST_QUOTED]]
            quotes += [" ... ".join(pieces) + " ..." * (len(runs) > _MOST_QUOTED)] * bool(runs)
        return _listed(quotes)

    def _spans(self, sides: Sides, bridge: re.Pattern[str] = _TOUCHING) -> Spans:
        both = zip(self._pair, sides, strict=True)
        return tuple(tuple(_runs(text, terms, bridge)) for text, terms in both)


def _groups(found: list[Difference], is_claim: bool) -> list[Group]:
    """Return the differences in groups, those first that most often decide."""
    swaps = list(_swaps(found))
    swapped = {difference.spans for difference in chain(*swaps)}
    found = [difference for difference in found if difference.spans not in swapped]
    has_moves = any(map(_has_moved, found))
    facts, negations, replacements = list[Group](), list[Group](), list[Group]()
    moves, only_first, only_second = list[Difference](), list[Difference](), list[Difference]()
    for difference in found:
        first, second = difference.sides
        is_replacement = bool(first.lone and second.lone)
        # Small words come and go with a move: "was chased by".
        is_slight = not (is_replacement or _has_main(first.terms + second.terms))
        if difference.kind == "exact" and is_replacement:
            facts.append([difference])
        elif _is_negation([difference]):
            negations.append([difference])
        elif _has_moved(difference) or (has_moves and is_slight):
            moves.append(difference)
        elif first.terms and second.terms:
            replacements.append([difference])
        else:
            (only_first if first.terms else only_second).append(difference)
    replacements.sort(key=lambda group: -sum(term.is_main for term in group[0].second.terms))
    rest = [only_second, *replacements] if is_claim else [*replacements, only_second]
    return [group for group in (*facts, *negations, *swaps, *rest, moves, only_first) if group]


def _swaps(found: Group) -> Iterator[Group]:
    waiting = defaultdict[object, list[Difference]](list)
    for difference in found:
        one, other = (_keys(side.terms) for side in difference.sides)
        if one and other and waiting[other, one]:
            yield [waiting[other, one].pop(), difference]
        else:
            waiting[one, other].append(difference)


def _has_moved(difference: Difference) -> bool:
    """Say whether a main word is missing here only because it stands elsewhere."""
    first, second = difference.sides
    one, other = ({t.key for t in {*s.terms} - {*s.lone} if t.is_main} for s in (first, second))
    return one != other or bool(one and not (first.lone or second.lone))


def _is_negation(group: Group) -> bool:
    """Accept "does not work" for "works", but no whole clause that happens to be negated."""
    denied, other = sorted(_terms(group), key=lambda own: not any(t.is_negation for t in own))
    return (
        any(term.is_negation for term in chain(*_lone(group)))
        and not any(term.is_negation for term in other)
        and sum(term.is_main for term in denied) - 1 <= len(other) <= _SHORT
    )


def _heading(group: Group) -> str:
    whats = {
        d.what if all(t.kind == "name" or t.kind in FACTS for t in chain(*_lone([d]))) else "word"
        for d in group
    }
    first, second = _terms(group)
    if whats == {"word"} and len(first) == len(second) == 1:
        if NEWEST.question_words.issuperset(keys := (first[0].key, second[0].key)):
            return "questions differ"
        if are_opposites(*keys):
            return "opposites"
    return f"{whats.pop() if len(whats) == 1 else 'word'}s differ"


def _terms(group: Group) -> Sides:
    return [[term for difference in group for term in difference.sides[n].terms] for n in (0, 1)]


def _lone(group: Group) -> Sides:
    return [[term for difference in group for term in difference.sides[n].lone] for n in (0, 1)]


def _keys(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(term.key for term in terms)


def _has_main(terms: Sequence[Term]) -> bool:
    return any(term.is_main for term in terms)


def _dwarfs(source: Sequence[Term], claim: Sequence[Term]) -> bool:
    """Say whether a stretch of a source is too long to be what the claim's words stand for."""
    return len(source) > len(claim) + _SHORT


def _listed(quotes: list[str]) -> str:
    return (" / " if any(", " in quote for quote in quotes) else ", ").join(quotes)


def _runs(text: str, terms: Sequence[Term], bridge: re.Pattern[str]) -> list[Span]:
    runs: list[Span] = []
    for term in terms:
        is_joined = runs and bridge.fullmatch(text, runs[-1][1], term.start)
        runs.append((runs.pop()[0] if is_joined else term.start, term.stop))
    return runs
