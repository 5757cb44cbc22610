"""Putting findings into words, each with the edit of the texts that would undo it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from textsim._base.display import printable
from textsim._measures.pairing import Finding, Statements, shared_neighbours
from textsim._measures.statements import CONTENT, Term
from textsim._text import usage
from textsim._text.places import Span

_SIDES = ("first", "second")
# What a difference is called, from the most telling kind to the least.
_DIFFERENCES = {
    "negated": "only the {side} is negated",
    "opposite": "opposites",
    "swapped": "roles swapped",
    "direction": "one goes to, the other from",
    "quantity": "{quantity}s differ",
    "bound": "limits differ",
    "code": "codes differ",
    "name": "names differ",
    "question": "questions differ",
    "person": "people differ",
    "stronger": "quantifiers differ",
    "tense": "one is past and one is future",
    "hedged": "only the {side} is hedged",
    "negated nearby": "only the {side} is negated",
    "aside": "only the {side} is negated",
    **dict.fromkeys(("negated opposite", "implied negation"), "said with a negation in one only"),
    "misplaced name": "said of something else",
    "misplaced": "said of something else",
    "open question": "questions differ",
    "narrower": "the {side} is more specific",
    "more general": "the {side} is more general",
    **dict.fromkeys(("alternative", "rival", "sibling", "similar"), "words differ"),
    **dict.fromkeys(("synonym", "derived", "spelling"), "worded otherwise"),
}
_AGREEMENTS = {
    **dict.fromkeys(("synonym", "derived", "negated opposite"), "same meaning"),
    **dict.fromkeys(("implied negation", "converse"), "same meaning"),
    **dict.fromkeys(("similar", "sibling"), "alike"),
    "respelt": "same {quantity}",
    "spelling": "same word",
    "same question": "same question",
    "narrower": "one covers the other",
}
# A source may well say more than the claim does.
_IDLE_IN_A_SOURCE = {
    (kind, 0) for kind in ("aside", "narrower", "more general", "misplaced", "misplaced name")
}
_REPLACEMENTS = ("name", "alternative", "rival", "sibling")
_RANKS = {kind: rank for rank, kind in enumerate(_DIFFERENCES)}
_MOST_REMARKS, _MOST_REPLACEMENTS, _MOST_QUOTED, _LONGEST_QUOTE = 8, 2, 6, 60
# A word that no lexicon has, to put in the place of one that agrees.
_STRANGER = "qzvx"


class Edit(NamedTuple):
    side: int
    span: Span
    text: str


class Remark(NamedTuple):
    text: str
    is_difference: bool
    spans: tuple[tuple[Span, ...], tuple[Span, ...]]
    undoing: tuple[Edit, ...]


class Remarks:
    """What can be said of one pair. Whether any of it matters is for a model to show."""

    def __init__(self, texts: Statements, found: list[Finding], task: str) -> None:
        self._texts, self._found, self._is_claim = texts, found, task == "entailment"

    def differences(self) -> list[Remark]:
        replaced = [f for f in self._found if f.kind in _REPLACEMENTS]
        # Of texts with little in common, it is idle to say which word stands for which.
        is_crowd = len(replaced) > _MOST_REPLACEMENTS
        loose = [f for f in replaced if is_crowd or not _is_replacement(f)]
        named = [f for f in self._found if f.kind in _DIFFERENCES and f not in loose]
        named = [f for f in named if not (self._is_claim and f[:2] in _IDLE_IN_A_SOURCE)]
        remarks: list[Remark] = []
        spoken: set[Term] = set()
        for finding in sorted(named, key=lambda f: (_RANKS[f.kind], -f.side)):
            if spoken.isdisjoint(finding.own) and len(remarks) < _MOST_REMARKS:
                spoken.update(finding.own, finding.other)
                remarks.append(self._difference(finding))
        lone = [f for f in self._found if f.kind.startswith(("lone", "sweeping"))]
        for side in (1,) if self._is_claim else (0, 1):
            terms = {t for f in lone + loose for t in f.by_side()[side] if t not in spoken}
            heading = "not in the source" if self._is_claim else f"only in the {_SIDES[side]}"
            if terms:
                undoing = tuple(Edit(side, term.span, "") for term in terms)
                if terms >= set(self._texts[side].content):
                    # To leave nothing would not make the two agree.
                    whole, other = self._texts[side].text, self._texts[1 - side].text
                    undoing = (Edit(side, (0, len(whole)), other),)
                chosen = (terms, ()) if side == 0 else ((), terms)
                remarks.append(self._remark(heading, True, chosen, undoing))
        return remarks

    def agreements(self) -> list[Remark]:
        remarks = [*self._shared()]
        for finding in [f for f in self._found if f.kind in _AGREEMENTS][:_MOST_REMARKS]:
            sides = self._with_companions(finding)
            undoing = tuple(Edit(1, term.span, _STRANGER) for term in sides[1])
            remarks.append(self._remark(_heading(_AGREEMENTS, finding), False, sides, undoing))
        return remarks

    def _shared(self) -> Iterator[Remark]:
        first, second = self._texts
        respelt = {finding.own[0] for finding in self._found if finding.kind == "respelt"}
        if not (shared := [t for t in second.content if t.relation == "same" and t not in respelt]):
            return
        undoing = tuple(Edit(1, term.span, _STRANGER) for term in shared)
        heading = "in the source" if self._is_claim else "in both"
        text = self._remark(heading, False, ((), shared), undoing).text
        if len(shared) == len(second.content) and self._is_claim:
            text = "the source has all its main words"
        elif len(shared) == len(second.content) == len(first.content):
            text = "the same main words"
        yield Remark(
            text, False, _spans(([t.partner for t in shared if t.partner], shared)), undoing
        )

    def remainder(self) -> Remark | None:
        """Name what is left when the differences are undone: the order, or the small words."""
        second = self._texts[1]
        linked = [(t, t.partner) for t in second.content if t.partner and t.relation == "same"]
        jumps = {
            term: partner
            for (one, own), (other, others) in pairwise(linked)
            if own.place > others.place or own.sentence != others.sentence
            for term, partner in ((one, own), (other, others))
        }
        if jumps:
            heading = "not together in the source" if self._is_claim else "word order differs"
            remark = self._remark(heading, True, ((), jumps), ())
            return remark._replace(spans=_spans((jumps.values(), jumps)))
        keys = [{term.key for term in text.terms} for text in self._texts]
        first, last = (
            [t for t in text.terms if t.kind not in CONTENT and t.key not in keys[1 - side]]
            for side, text in enumerate(self._texts)
        )
        sides = [] if self._is_claim else first, last
        return self._remark("small words differ", True, sides, ()) if any(sides) else None

    def _difference(self, finding: Finding) -> Remark:
        side, text = finding.side, self._texts[finding.side]
        sides, heading = self._with_companions(finding), _heading(_DIFFERENCES, finding)
        if finding.kind == "swapped":
            pairs = zip(finding.own, finding.own[::-1], strict=True)
            undoing = tuple(Edit(side, one.span, text.said(other)) for one, other in pairs)
            quoted = ", ".join(self._quotes(0, [term])[0] for term in finding.other[::-1])
            return Remark(f"{heading}: {quoted}", True, _spans(sides), undoing)
        if not finding.other:
            undoing = tuple(
                Edit(side, term.span, _affirmed(term, text.said(term))) for term in finding.own
            )
            return self._remark(heading, True, sides, undoing)
        said = " ".join(self._texts[1 - side].said(term) for term in sides[1 - side])
        undoing = tuple(Edit(side, t.span, "" if n else said) for n, t in enumerate(sides[side]))
        remark = self._remark(heading, True, sides, undoing)
        source, claim = (" ".join(self._quotes(n, terms)) for n, terms in enumerate(sides))
        if finding.kind.startswith("misplaced") and side:
            has = "the source" if self._is_claim else "the first"
            return remark._replace(text=f"{heading}: {claim} ({has} has {source} there)")
        if self._is_claim and (finding.kind in _REPLACEMENTS or finding.kind == "narrower"):
            return remark._replace(text=f"not in the source: {claim} (it has {source})")
        return remark

    def _with_companions(self, finding: Finding) -> tuple[list[Term], list[Term]]:
        """Add the "off" of "call off", and the "in" of "log in" beside "login"."""
        sides = finding.by_side()
        first, second = (
            [
                *own,
                *(
                    t
                    for t in text.terms
                    if t.relation in ("part", "spelling") and t.partner in other and t not in own
                ),
            ]
            for text, own, other in zip(self._texts, sides, sides[::-1], strict=True)
        )
        return first, second

    def _remark(
        self,
        heading: str,
        is_difference: bool,
        sides: Sequence[Iterable[Term]],
        undoing: tuple[Edit, ...],
    ) -> Remark:
        quotes = [quote for side, terms in enumerate(sides) for quote in self._quotes(side, terms)]
        rest = ", ..." * (len(quotes) > _MOST_QUOTED)
        text = f"{heading}: {', '.join(quotes[:_MOST_QUOTED])}{rest}"
        return Remark(text, is_difference, _spans(sides), undoing)

    def _quotes(self, side: int, terms: Iterable[Term]) -> list[str]:
        """Return terms as they were typed, neighbours together."""
        text = self._texts[side].text
        quotes = (text[start:stop] for start, stop in _runs(text, terms))
        return list(dict.fromkeys(printable(quote, _LONGEST_QUOTE) for quote in quotes))


def _is_replacement(finding: Finding) -> bool:
    """Say whether two words have more in common than their place."""
    (one,), (other,) = finding.own, finding.other
    is_like = one.kind == other.kind and one.role == other.role
    return finding.kind == "alternative" or is_like or shared_neighbours(other, one) == 2


def _runs(text: str, terms: Iterable[Term]) -> list[Span]:
    runs: list[Span] = []
    for start, stop in sorted(term.span for term in terms):
        if runs and not text[runs[-1][1] : start].strip(" -"):
            start, stop = runs[-1][0], max(runs.pop()[1], stop)
        runs.append((start, stop))
    return runs


def _spans(sides: Sequence[Iterable[Term]]) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    first, second = (tuple(sorted({term.span for term in terms})) for terms in sides)
    return first, second


def _heading(headings: dict[str, str], finding: Finding) -> str:
    kinds = {term.kind for term in (*finding.own, *finding.other)}
    quantity = kinds.pop() if len(kinds) == 1 else "number"
    return headings[finding.kind].format(side=_SIDES[finding.side], quantity=quantity)


def _affirmed(term: Term, said: str) -> str:
    """Return what stands in a negation's place once it is gone: of "isn't", "is"."""
    if term.word.text.lower() == "n't" and said.lower() != "n't":
        stem = said[:-1].rstrip("'’`´ ")[:-1]
        return {"ca": "can", "wo": "will"}.get(stem.lower(), stem)
    return usage.NEGATIONS.get(term.key, "")
