"""What two linked statements agree and differ on, which the contrasts count."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from textsim._retired import usage
from textsim._retired.denials import with_negations
from textsim._retired.pairing import (
    AGREEING,
    MOST_COMPARED,
    Finding,
    Statements,
    shared_neighbours,
)
from textsim._retired.parties import misplaced, with_swaps
from textsim._retired.relations import REVERSED, bound_of
from textsim._retired.statements import LITERAL, QUANTITIES, THINGS, Statement, Term
from textsim._text.definitions import Definitions

_QUESTION_REACH = 6


def findings(texts: Statements, definitions: Definitions) -> list[Finding]:
    found = [*_substitutions(texts), *_small_words(texts, definitions), *_questions(texts)]
    found = with_negations(found, texts)
    found = with_swaps(found, texts)
    explained = {term for finding in found for term in (*finding.own, *finding.other)}
    for side in (0, 1):
        found += _qualifications(texts, side)
        found += misplaced(texts, side, explained)
        found += _leftovers(texts, side, explained)
    return found


def _is_downward(term: Term) -> bool:
    return bool(term.negation) != term.is_universal


def _substitutions(texts: Statements) -> Iterator[Finding]:
    for term in texts[1].content:
        partner, relation = term.partner, term.relation
        if not partner or relation == "part" or partner.partner is not term:
            continue
        kinds = {term.kind, partner.kind}
        if relation == "same":
            if term.kind in QUANTITIES and (bounds := _other_bounds(texts, partner, term)):
                yield Finding("bound", 1, bounds[1], bounds[0])
            elif term.kind in LITERAL and texts[0].said(partner) != texts[1].said(term):
                yield Finding("respelt", 1, (term,), (partner,))
            elif term.kind == "verb" and {term.tense, partner.tense} == {"past", "future"}:
                yield Finding("tense", 1, (term,), (partner,))
        elif relation in REVERSED:
            # The side is that of the text that claims more.
            is_turned = _is_downward(term) and _is_downward(partner)
            kind = "more general" if is_turned else "narrower"
            if (relation == "wider") != is_turned:
                yield Finding(kind, 0, (partner,), (term,))
            else:
                yield Finding(kind, 1, (term,), (partner,))
        elif {term.key, partner.key} == {"i", "you"} and texts[0].asks and texts[1].asks:
            # "How do I" asks what "how do you" does.
            continue
        else:
            if relation == "rival" and kinds <= QUANTITIES:
                relation = "quantity"
            elif relation == "rival" and (kinds == {"person"} or kinds <= LITERAL):
                relation = "person" if "person" in kinds else "code"
            elif relation in ("rival", "sibling", "similar") and kinds == {"name"}:
                relation = "name"
            yield Finding(relation, 1, (term,), (partner,))


def _other_bounds(texts: Statements, *equals: Term) -> list[tuple[Term, ...]]:
    """Return "over 5" and "under 5", or "over 5" and "5"."""
    cues = [bound_of(term, text) for term, text in zip(equals, texts, strict=True)]
    first, second = (usage.BOUNDS[cue.word.form] if cue else "near" for cue in cues)
    phrases = [(cue, term) if cue else (term,) for cue, term in zip(cues, equals, strict=True)]
    return [*phrases] if first != second else []


def _have_a_neighbour_in_common(first: Term, second: Term) -> bool:
    partners = {term.partner for term in (first.before, first.after) if term} - {None}
    return second.before in partners or second.after in partners


def _small_words(texts: Statements, definitions: Definitions) -> Iterator[Finding]:
    unlinked = ([t for t in text.terms if not t.partner and t.kind not in THINGS] for text in texts)
    spare, used = [own[:MOST_COMPARED] for own in unlinked], set()
    counts = [Counter(term.key for term in own) for own in spare]
    for first, second in product(*spare):
        one, other = first.key, second.key
        if one == other or first in used or second in used:
            continue
        kind, side = "", 1
        if one in usage.QUANTIFIERS and other in usage.QUANTIFIERS:
            gap = usage.QUANTIFIERS[other] - usage.QUANTIFIERS[one]
            is_opposed = gap and (0 in (usage.QUANTIFIERS[one], usage.QUANTIFIERS[other]))
            kind, side = "opposite" if is_opposed else "stronger" * bool(gap), int(gap > 0)
        elif (one, other) in definitions.opposites or (other, one) in definitions.opposites:
            kind = "opposite" * (not any(map(_opens_infinitive, (first, second), texts)))
        elif one in usage.OWNERS and other in usage.OWNERS:
            kind = "person" * (usage.OWNERS[one] != usage.OWNERS[other])
        is_surplus = counts[0][one] > counts[1][one] and counts[1][other] > counts[0][other]
        if kind and is_surplus and _have_a_neighbour_in_common(first, second):
            used |= {first, second}
            yield Finding(kind, side, ((first, second)[side],), ((second, first)[side],))


def _opens_infinitive(term: Term, text: Statement) -> bool:
    after = term.after
    is_verb = bool(after and after.place == term.place + 1 and after.word.tag == "VB")
    return term.key == "to" and is_verb and text.beside(term, 2) != ""


def _asked(text: Statement) -> dict[str, tuple[Term, ...]]:
    """Return each question that a text asks, with the words that ask it."""
    asked: dict[str, tuple[Term, ...]] = {}
    for term in text.terms[:MOST_COMPARED]:
        if question := usage.QUESTIONS.get(term.key):
            reach = _QUESTION_REACH if question == "what" else 1
            following = text.terms[term.place + 1 : term.place + 1 + reach]
            by_word = usage.QUESTIONS_BY_WORD.get(question, {})
            cues = [
                other for other in following if other.word.form in by_word or other.key in by_word
            ]
            if cues:
                question = by_word.get(cues[0].word.form) or by_word[cues[0].key]
            asked.setdefault(question, (term, *cues[:1]))
    return asked


def _questions(texts: Statements) -> Iterator[Finding]:
    first, second = map(_asked, texts)
    own, other = (
        [terms for question, terms in one.items() if question not in another]
        for one, another in ((second, first), (first, second))
    )
    is_asked = texts[0].asks or texts[1].asks
    if own and other and (is_asked or shared_neighbours(own[0][0], other[0][0]) == 2):
        is_open = ("what" in first) != ("what" in second)
        yield Finding("open question" if is_open else "question", 1, own[0], other[0])
    elif shared := [question for question in second if question in first and is_asked]:
        if second[shared[0]][0].key != first[shared[0]][0].key:
            yield Finding("same question", 1, second[shared[0]], first[shared[0]])
    elif texts[0].asks and texts[1].asks and (own or other):
        yield Finding("lone question", int(bool(own)), (own or other)[0])


def _qualifications(texts: Statements, side: int) -> Iterator[Finding]:
    """Yield what one text only supposes, or says of all or of nothing else."""
    text = texts[side]
    if not (texts[0].asks or texts[1].asks):
        hedges = dict.fromkeys(term.hedge for term in text.content if _is_hedged_alone(term))
        yield from (Finding("hedged", side, (hedge,)) for hedge in hedges if hedge)
    ranks = {usage.QUANTIFIERS.get(term.key) for term in texts[1 - side].terms}
    for term in text.terms:
        rank = usage.QUANTIFIERS.get(term.key, 0)
        is_strong = rank >= usage.QUANTIFIERS["most"]
        if is_strong and rank not in ranks and term.after and term.after.partner:
            yield Finding("sweeping", side, (term,))


def _is_hedged_alone(term: Term) -> bool:
    hedge, partner = term.hedge, term.partner
    if not (hedge and partner and term.relation in AGREEING) or partner.hedge:
        return False
    return hedge.relation not in AGREEING and (term.kind == "verb" or hedge.after is term)


def _leftovers(texts: Statements, side: int, explained: set[Term]) -> Iterator[Finding]:
    present = {key for term in texts[1 - side].terms for key in (term.key, *term.parts)}
    for term in texts[side].content:
        is_bound = term.after and term.after.partner and bound_of(term.after, texts[side]) is term
        if term.partner or term in explained or is_bound:
            continue
        if term.key in present:
            yield Finding("repeated", side, (term,))
            continue
        is_denial = term.key in usage.DENYING_WORDS and not term.negation
        kind = "variant" if term.key in usage.VARIANTS else term.family
        kind = "denial" if is_denial and term.before and term.before.partner else kind
        yield Finding(f"lone {kind}", side, (term,))
