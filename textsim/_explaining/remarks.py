"""Gathering differences into the few remarks that a model is asked about, and wording them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from textsim._base.display import printable
from textsim._base.validation import Pair
from textsim._explaining.diff import Difference, differences, in_order
from textsim._explaining.terms import FACTS, Term
from textsim._explaining.vocabulary import are_opposites
from textsim._text.places import Span
from textsim._text.versions import NEWEST

MOST_REMARKS = 4

_SIDES = ("first", "second")
_MOST_QUOTED, _LONGEST_QUOTE, _LONGEST_NEGATED = 3, 60, 4
# In a rewording, differences this many characters apart are quoted as one.
_NEAR = 20
_UNSEEN = ("case", "punctuation", "spacing")

Group = Sequence[Difference]


class Remark(NamedTuple):
    """Differences that stand or fall together, and what to call them in either case."""

    differences: Group
    objection: str
    # Empty where acceptance only shows that a model is blind to them, or that they are slight.
    acceptance: str
    spans: tuple[tuple[Span, ...], tuple[Span, ...]]
    # A source may well say more than the claim does, which is worth a word only if it decides.
    is_idle: bool = False


class Remarks:
    """What can be said of one pair. Whether any of it matters is for a model to show."""

    def __init__(self, pair: Pair, task: str) -> None:
        self._pair, self._is_claim = pair, task == "entailment"
        self._found = differences(*pair)

    def agreement(self) -> str:
        """Say so if no main word is missing."""
        sides = (own for d in self._found for own in d.sides[self._is_claim :])
        if any(term.is_main for side in sides for term in side.lone):
            return ""
        return "the source has all its main words" if self._is_claim else "the same main words"

    def chosen(self) -> list[Remark]:
        """Return the most telling remarks. The last takes all that found no room."""
        groups = _groups([d for d in self._found if d.kind != "harmless"], self._is_claim)
        if len(groups) > MOST_REMARKS:
            groups[MOST_REMARKS - 1 :] = [in_order(chain(*groups[MOST_REMARKS - 1 :]))]
        remarks = [self._remark(group) for group in groups]
        harmless = [d for d in self._found if d.kind == "harmless"]
        seen = [d for d in harmless if d.what not in _UNSEEN]
        remarks += map(self._respelling, seen[: MOST_REMARKS - len(remarks)])
        if harmless and not remarks:
            return [Remark(harmless, "case, spacing or punctuation differs", "", ((), ()))]
        return remarks

    def _respelling(self, difference: Difference) -> Remark:
        sides = difference.first.terms, difference.second.terms
        what, quotes = difference.what if difference.what in FACTS else "word", self._quotes(sides)
        return Remark(
            [difference],
            f"written otherwise: {quotes}",
            f"same {what}: {quotes}",
            self._spans(sides),
        )

    def _remark(self, group: Group) -> Remark:
        terms = [[term for d in group for term in d.sides[n].terms] for n in (0, 1)]
        objection, marked = self._objection(group, terms)
        is_rewording = all(terms) and all(d.kind == "words" for d in group)
        acceptance = f"reworded: {self._quotes(terms, _NEAR)}" * is_rewording
        return Remark(
            group, objection, acceptance, self._spans(marked), self._is_claim and not terms[1]
        )

    def _objection(
        self, group: Group, terms: list[list[Term]]
    ) -> tuple[str, Sequence[Sequence[Term]]]:
        """Return what is wrong with some differences, and the terms to mark."""
        one = group[0]
        if _is_swap(group):
            swapped = ", ".join(self._quotes([d.first.terms, ()]) for d in group)
            return f"roles swapped: {swapped}", terms
        if len(group) == 1 and (side := _negated_side(one)) is not None:
            marked = [[t for t in own if t.is_negation] for own in terms]
            return f"only the {_SIDES[side]} is negated: {self._quotes(marked)}", marked
        lone = [[term for d in group for term in d.sides[n].lone] for n in (0, 1)]
        if any(map(_has_moved, group)) and not any(t.is_main for own in lone for t in own):
            return f"word order differs: {self._quotes(terms, _NEAR)}", terms
        quoted = terms if (len(group) == 1 and all(lone)) or not any(lone) else _lone(group)
        first, second = (self._quotes(sides) for sides in ([quoted[0], ()], [(), quoted[1]]))
        if not second:
            return f"only in the {'source' if self._is_claim else 'first'}: {first}", quoted
        if not first:
            return (
                f"{'not in the source' if self._is_claim else 'only in the second'}: {second}",
                quoted,
            )
        heading = _heading(group)
        if self._is_claim and heading in ("names differ", "words differ"):
            return f"not in the source: {second} (it has {first})", quoted
        return f"{heading}: {self._quotes(quoted)}", quoted

    def _quotes(self, sides: Sequence[Sequence[Term]], near: int = 0) -> str:
        """Return each text's terms as they were typed, neighbours together."""
        quotes = []
        for text, terms in zip(self._pair, sides, strict=True):
            runs = _runs(text, terms, near)
            pieces = [printable(text[slice(*run)], _LONGEST_QUOTE) for run in runs[:_MOST_QUOTED]]
            quotes.append(" ... ".join(pieces) + " ..." * (len(runs) > _MOST_QUOTED))
        return (" / " if ", " in "".join(quotes) else ", ").join(filter(None, quotes))

    def _spans(self, sides: Sequence[Sequence[Term]]) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        return tuple(_runs(self._pair[0], sides[0])), tuple(_runs(self._pair[1], sides[1]))


def _groups(found: list[Difference], is_claim: bool) -> list[Group]:
    """Return the differences in groups, those first that most often decide."""
    swaps = list(_swaps(found))
    swapped = {difference.spans for swap in swaps for difference in swap}
    facts, negations, replacements = list[Group](), list[Group](), list[Group]()
    moves, only_first, only_second = list[Difference](), list[Difference](), list[Difference]()
    has_moves = any(_has_moved(d) for d in found if d.spans not in swapped)
    for difference in found:
        first, second = difference.sides
        is_small = not any(term.is_main for term in first.terms + second.terms)
        if difference.spans in swapped:
            continue
        if difference.kind == "exact" and first.lone and second.lone:
            facts.append([difference])
        elif _negated_side(difference) is not None:
            negations.append([difference])
        # Small words come and go with a move: "was chased by".
        elif _has_moved(difference) or (
            has_moves and is_small and not (first.lone and second.lone)
        ):
            moves.append(difference)
        elif first.terms and second.terms:
            replacements.append([difference])
        else:
            (only_first if first.terms else only_second).append(difference)
    replacements.sort(key=lambda group: -sum(term.is_main for term in group[0].second.terms))
    rest = [only_second, *replacements] if is_claim else [*replacements, only_second]
    return [group for group in (*facts, *negations, *swaps, *rest, moves, only_first) if group]


def _keys(difference: Difference) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(term.key for term in side.terms) for side in difference.sides)


def _swaps(found: list[Difference]) -> Iterator[Group]:
    waiting = defaultdict[object, list[Difference]](list)
    for difference in found:
        if all(keys := _keys(difference)) and any(t.is_main for t in difference.first.terms):
            if waiting[keys[::-1]]:
                yield [waiting[keys[::-1]].pop(), difference]
            else:
                waiting[keys].append(difference)


def _is_swap(group: Group) -> bool:
    return len(group) == 2 and all(_keys(group[0])) and _keys(group[0]) == _keys(group[1])[::-1]


def _has_moved(difference: Difference) -> bool:
    """Say whether a main word is missing here only because it stands elsewhere."""
    sides = difference.first, difference.second
    one, other = ({t.key for t in {*own.terms} - {*own.lone} if t.is_main} for own in sides)
    return one != other or bool(one and not (sides[0].lone or sides[1].lone))


def _negated_side(difference: Difference) -> int | None:
    sides = difference.first.terms, difference.second.terms
    first, second = (sum(term.is_negation for term in terms) for terms in sides)
    is_short = max(map(len, sides)) <= _LONGEST_NEGATED
    # A negation that moved may negate something else, which the order shows.
    is_new = any(term.is_negation for term in difference.first.lone + difference.second.lone)
    return int(bool(second)) if is_short and is_new and bool(first) != bool(second) else None


def _lone(group: Group) -> list[list[Term]]:
    """Return the terms that did not move, with any small words that stand among them."""
    return [
        [
            term
            for side in (difference.sides[n] for difference in group)
            for lone in [set(side.lone)]
            for term in side.terms
            if term in lone or (lone and not term.is_main)
        ]
        for n in (0, 1)
    ]


def _heading(group: Group) -> str:
    (_, what, first, second), *others = group
    if others or not all(any(t.kind in FACTS for t in side.lone) for side in (first, second)):
        is_uniform = all(d.what == what and d.first.lone and d.second.lone for d in group)
        what = what if is_uniform and (others or what == "name") else "word"
    if what == "word" and not others and len(first.terms) == len(second.terms) == 1:
        keys = first.terms[0].key, second.terms[0].key
        if NEWEST.question_words.issuperset(keys):
            return "questions differ"
        if are_opposites(*keys):
            return "opposites"
    return f"{what}s differ"


def _runs(text: str, terms: Iterable[Term], near: int = 0) -> list[Span]:
    runs: list[Span] = []
    for term in terms:
        start, last = term.start, runs[-1][1] if runs else 0
        if runs and (start - last <= near or not any(map(str.isalnum, text[last:start]))):
            start = runs.pop()[0]
        runs.append((start, term.stop))
    return runs
