"""Which negations of one text the other answers: by a negation, an opposite or a word like fail."""

from collections import defaultdict
from itertools import islice

from textsim._retired import usage
from textsim._retired.pairing import (
    AGREEING,
    EQUAL,
    MOST_COMPARED,
    Finding,
    Statements,
    shared_neighbours,
)
from textsim._retired.statements import CONTENT, Term

Scopes = dict[Term, list[Term]]


def with_negations(found: list[Finding], texts: Statements) -> list[Finding]:
    """Add a finding for each negation that no other answers. It may take in an opposite."""
    scopes: Scopes = {negation: [] for text in texts for negation in text.negations}
    for term in (*texts[0].terms, *texts[1].terms):
        if term.negation:
            scopes[term.negation].append(term)
    answered = _paired_off(texts, scopes)
    for side, text in enumerate(texts):
        lone = [negation for negation in text.negations if negation not in answered]
        others = texts[1 - side].terms if lone else []
        spare = [t for t in others if t.key in usage.NEGATIVE_WORDS and t.relation not in EQUAL]
        for negation in lone[:MOST_COMPARED]:
            finding = _account_for(negation, side, scopes[negation], found, spare[:MOST_COMPARED])
            spare = [term for term in spare if term not in finding.other]
            found = [f for f in found if {*f.own, *f.other}.isdisjoint(finding.other)] + [finding]
    return found


def _account_for(
    negation: Term, side: int, scope: list[Term], found: list[Finding], spare: list[Term]
) -> Finding:
    denied = [term for term in scope if term.kind in CONTENT]
    opposites = (f.by_side() for f in found if f.kind == "opposite")
    opposed = next((sides for sides in opposites if sides[side][0] in scope), None)
    is_inserted = _is_inserted(negation, scope)
    among = usage.DENYING_WORDS if is_inserted or opposed else usage.NEGATIVE_WORDS
    negative = next((t for t in spare if t.key in among and _bears_on(t, denied)), None)
    if opposed and not (negative and not negative.partner):
        return Finding("negated opposite", side, (negation, *opposed[side]), opposed[1 - side])
    if negative:
        head = [term for term in denied[:1] if term.relation not in {*AGREEING, "opposite"}]
        return Finding("implied negation", side, (negation, *head), (negative,))
    if is_inserted:
        return Finding("negated", side, (negation,))
    is_near = any(term.partner for term in denied)
    return Finding("negated nearby" if is_near else "aside", side, (negation,))


def _is_inserted(negation: Term, scope: list[Term]) -> bool:
    """Say whether the other text affirms just what a negation denies."""
    head = next((term for term in scope if term.kind in CONTENT), negation.before)
    if not (head and head.partner and head.relation in AGREEING):
        return False
    return head.relation in EQUAL or shared_neighbours(head, head.partner) > 0


def _bears_on(negative: Term, denied: list[Term]) -> bool:
    """Say whether a word such as "broken" stands beside a word of the negated clause."""
    clauses = {t.partner.clause for t in (negative.before, negative.after) if t and t.partner}
    return not negative.negation and (not denied or denied[0].clause in clauses)


def _paired_off(texts: Statements, scopes: Scopes) -> set[Term]:
    """Pair negations off: by what they deny if possible, and otherwise by their clauses."""
    firsts, seconds = (text.negations for text in texts)
    if not (firsts and seconds):
        return set()
    by_clause, links = defaultdict(list), defaultdict(set)
    for negation in firsts:
        by_clause[negation.clause].append(negation)
    for term in texts[1].terms:
        if term.partner and term.relation != "rival":
            links[term.clause].add(term.partner.clause)
    fits = []
    for second in seconds:
        denied, clauses = {term.partner for term in scopes[second]}, links[second.clause]
        if not clauses and second.before and (anchor := second.before.partner):
            clauses = {first.clause for first in firsts[:MOST_COMPARED] if first.before is anchor}
        for first in islice((n for c in sorted(clauses) for n in by_clause[c]), MOST_COMPARED):
            has_one_head = bool(second.after and second.after.partner is first.after)
            fits.append((has_one_head + (not denied.isdisjoint(scopes[first])), first, second))
    if len(scopes) == 2 and not fits and not any(_is_inserted(*item) for item in scopes.items()):
        # Neither denies what the other text affirms, so they say one thing in two ways.
        return set(scopes)
    answered: set[Term] = set()
    for _, first, second in sorted(fits, key=lambda fit: -fit[0]):
        if answered.isdisjoint((first, second)):
            answered |= {first, second}
    return answered
