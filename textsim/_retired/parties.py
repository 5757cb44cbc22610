"""Words that both texts have, but in other roles or of other things."""

from collections.abc import Iterator

from textsim._retired import usage
from textsim._retired.pairing import AGREEING, Finding, Statements
from textsim._retired.statements import QUANTITIES, THINGS, Statement, Term

_CORE_ROLES = {"agent": "core", "patient": "core"}
_LIST_WORDS = usage.ARTICLES | {"and", "or"}
_LONGEST_LIST = 12


def with_swaps(found: list[Finding], texts: Statements) -> list[Finding]:
    """Add the things that take each other's roles, unless a converse turns them back."""
    moves = dict(_moves(texts[1]))
    swaps = [
        _of_second("swapped", term, other)
        for (sentence, role, former), term in moves.items()
        if (other := moves.get((sentence, former, role))) and term.place < other.place
    ]
    converses = [f for f in found if f.other and _are_converse(f.own[0], f.other[0])]
    if converses and (swaps or _cross(texts[1], converses[0].own[0], converses[0].other[0])):
        # Once they are in a finding, the parties do not count as misplaced.
        parties = _of_second("parties", *(t for t in texts[1].content if t.kind in THINGS))
        rest = [f for f in found if f is not converses[0] and f.own[0].key not in usage.ROLES]
        return [*rest, converses[0]._replace(kind="converse"), parties]
    swapped = {term for finding in swaps for term in finding.own}
    turned = [
        _of_second("direction", term)
        for (_, role, former), term in moves.items()
        if {role, former} == {"to", "source"} and term not in swapped and not converses
    ]
    return [*found, *turned, *swaps]


def _of_second(kind: str, *terms: Term) -> Finding:
    own = tuple(term for term in terms if term.partner)
    return Finding(kind, 1, own, tuple(term.partner for term in own if term.partner))


def _moves(text: Statement) -> Iterator[tuple[tuple[int, str, str], Term]]:
    """Yield each thing that changes its role, under its sentence and its two roles."""
    for term in text.content:
        partner = term.partner
        if not (partner and term.relation in AGREEING and {term.kind, partner.kind} & THINGS):
            continue
        role, former = term.role, partner.role
        if not (role in _CORE_ROLES and former in _CORE_ROLES):
            # Beside a preposition, it matters little whether the verb was found.
            role, former = _CORE_ROLES.get(role, role), _CORE_ROLES.get(former, former)
        if role and former and role != former:
            yield (term.sentence, role, former), term


def _are_converse(first: Term, second: Term) -> bool:
    is_comparative = all(
        t.word.form.endswith("er") and t.word.form != t.key for t in (first, second)
    )
    is_listed = second.key in usage.CONVERSES.get(first.key, ())
    return is_listed or (is_comparative and first.relation == "opposite")


def _cross(text: Statement, pivot: Term, other: Term) -> bool:
    """Say whether things on both sides of a word stand on the other sides of its opposite."""
    things = (t for t in text.content if t.kind in THINGS and t is not pivot)
    sides = {(t.place < pivot.place, t.partner.place < other.place) for t in things if t.partner}
    return {(True, False), (False, True)} <= sides and (True, True) not in sides


def misplaced(texts: Statements, side: int, explained: set[Term]) -> Iterator[Finding]:
    """Yield terms that the other text has, but not here: in this place it has a rival."""
    text, other = texts[side], texts[1 - side]
    for term in text.content:
        # The words of a title come in any order, but for its numbers.
        is_free = text.is_title and other.is_title and term.kind not in QUANTITIES
        if term.relation != "same" or term in explained or is_free:
            continue
        rivals = (_rival(term, anchor, text, other) for anchor in (term.before, term.after))
        if rival := next(filter(None, rivals), None):
            is_exact = term.family in ("name", "quantity", "code")
            yield Finding("misplaced name" if is_exact else "misplaced", side, (term,), (rival,))


def _rival(term: Term, anchor: Term | None, text: Statement, other: Statement) -> Term | None:
    """Return what the other text has beside a term's neighbour, if that is not the term."""
    if not (anchor and anchor.partner and term.partner and anchor.relation in AGREEING):
        return None
    own, anchors = term.partner, anchor.partner
    rival, later = (anchors.after, own) if anchor is term.before else (anchors.before, anchors)
    # "The firm opened. It employs" says that the firm employs.
    if later.kind == "verb" and later.clause in other.referring and own.clause != anchors.clause:
        return None
    is_rival = (
        rival
        and rival.key != term.key
        and rival.family == own.family
        and (anchor.sentence, rival.sentence) == (term.sentence, anchors.sentence)
        and _between(text, term, anchor) == _between(other, rival, anchors)
        and not _are_listed(other, rival, own)
    )
    return rival if is_rival else None


def _between(text: Statement, one: Term, other: Term) -> list[str]:
    start, stop = sorted((one.place, other.place))
    terms = text.terms[start + 1 : stop]
    return [term.key for term in terms if term.kind != "filler" and term.key not in usage.ARTICLES]


def _are_listed(text: Statement, one: Term, other: Term) -> bool:
    """Say whether two terms stand in one list or one name, where their order says nothing."""
    start, stop = sorted((one.place, other.place))
    if one.sentence != other.sentence or stop - start > _LONGEST_LIST:
        return False
    return all(t.key in _LIST_WORDS or t.family == one.family for t in text.terms[start + 1 : stop])
