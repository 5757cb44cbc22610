"""How one word stands to another that takes its place: as a synonym, an opposite, a wider term."""

import functools
import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from textsim._lexicon.morphology import ADVERB, NOUN, VERB
from textsim._retired import usage
from textsim._retired.statements import QUANTITIES, Statement, Term
from textsim._text.corpus import WordTable
from textsim._text.definitions import word_set

# How the second word stands to the first, and so the first to the second.
REVERSED = {"wider": "narrower", "narrower": "wider"}

_COMMON_SENSES, _SIBLING_EDGES = 3, 2
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "de", "anti", "mis")
_PARTICLES = word_set("in on off out up down away back into over through rid")
_PARTICLE_REACH = 4
_SHORTEST_MISSPELT, _LONG_WORD = 4, 8
_NEAR = 0.1
_CLASSES = {"noun": NOUN, "verb": VERB}
_BRITISH = re.compile(r"(?<=\w{3}o)u(?=r)|(?<=\w{3}l)l(?=ed|ing|er)|(?<=og)ue$")
_NONE: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Meanings:
    """A lemma's common senses, and the senses around them."""

    senses: frozenset[int]
    every_sense: frozenset[int]
    ancestors: frozenset[int]
    parents: frozenset[int]
    derived: frozenset[int]


class Thesaurus:
    """Looks each lemma up once."""

    def __init__(self, table: WordTable) -> None:
        self._wordnet = table.wordnet
        self.of = functools.cache(self._look_up)

    def has(self, lemma: str) -> bool:
        return lemma in self._wordnet.lemma_ids or lemma in usage.SYNONYMS

    def _look_up(self, lemma: str, word_class: int) -> Meanings:
        wordnet = self._wordnet
        entries = wordnet.entries(lemma, word_class) if word_class <= ADVERB else []
        # The tagger errs, so a word that is unknown in its class is read in its likeliest.
        entries = entries[:1] or wordnet.readings(lemma)[:1]
        every = wordnet.senses[entries[0]].tolist() if entries else []
        senses = every[:_COMMON_SENSES]
        ancestors, parents, derived = (set[int]() for _ in range(3))
        for rank, sense in enumerate(senses):
            above, start = wordnet.ancestors[sense].tolist(), wordnet.ancestors.starts[sense]
            edges = wordnet.ancestor_edges[start : start + len(above)].tolist()
            ancestors.update(above)
            derived.update(wordnet.links[sense].tolist())
            if rank < _COMMON_SENSES - 1 and entries[0] % 4 == NOUN:
                parents.update(a for a, n in zip(above, edges, strict=True) if n <= _SIBLING_EDGES)
        return Meanings(*map(frozenset, (senses, every, ancestors, parents, derived)))


@dataclass(frozen=True, slots=True)
class Reading:
    """A term alone, or with the neighbour that makes another word of it: "call off"."""

    lemma: str
    meanings: Meanings
    companion: Term | None = None


def readings_of(term: Term, statement: Statement, thesaurus: Thesaurus) -> list[Reading]:
    """Return a term's readings, those with a companion first."""
    word_class, readings = _CLASSES.get(term.kind, term.word.word_class), []
    nearby = statement.terms[term.place + 1 : term.place + 1 + _PARTICLE_REACH]
    for distance, other in enumerate(nearby):
        is_particle = other.key in _PARTICLES and other.clause == term.clause
        if (is_particle or not distance) and thesaurus.has(lemma := f"{term.key}_{other.key}"):
            meanings = thesaurus.of(lemma, VERB if is_particle else word_class)
            readings.append(Reading(lemma, meanings, other))
    return [*readings, Reading(term.key, thesaurus.of(term.key, word_class))]


def listed_relation(first: Term, second: Term) -> str:
    """Return what the lists and the spellings say of two words, or nothing."""
    one, other = first.key, second.key
    forms = first.word.form, second.word.form
    if any(b in usage.ALTERNATIVES.get(a, _NONE) for a, b in ((one, other), forms)):
        return "opposite" if other in usage.OPPOSITES.get(one, _NONE) else "alternative"
    if (
        other in usage.OPPOSITES.get(one, _NONE)
        or forms[1] in usage.OPPOSITES.get(forms[0], _NONE)
        or other in usage.CONVERSES.get(one, _NONE)
        or _is_reversed_by_affix(one, other)
        or _is_reversed_by_affix(*forms)
    ):
        return "opposite"
    if one[0] == other[0] and _american(one) == _american(other):
        return "spelling"
    if min(first.word.entry, second.word.entry) < 0 and _is_misspelt(*forms):
        return "alternative" if first.kind == second.kind == "name" else "spelling"
    return ""


def _american(word: str) -> str:
    return _BRITISH.sub("", word).replace("ise", "ize").replace("tre", "ter")


def _is_reversed_by_affix(one: str, other: str) -> bool:
    short, long = (one, other) if len(one) < len(other) else (other, one)
    if len(short) < 3 or short not in long:
        return False
    start, _, end = long.partition(short)
    return (start in _NEGATIVE_PREFIXES and not end) or (not start and end in ("less", "free"))


def _is_misspelt(one: str, other: str) -> bool:
    length = max(len(one), len(other))
    slips = 1 + (length > _LONG_WORD)
    return length >= _SHORTEST_MISSPELT and OSA.distance(one, other, score_cutoff=slips) <= slips


def are_synonyms(first: Reading, second: Reading) -> bool:
    is_listed = second.lemma in usage.SYNONYMS.get(first.lemma, _NONE)
    return is_listed or not first.meanings.senses.isdisjoint(second.meanings.senses)


def are_opposed(first: Reading, second: Reading) -> bool:
    """Say whether a phrase such as "turn off" means the opposite of a word such as "enable"."""
    own, other = (
        usage.SYNONYMS.get(r.lemma, _NONE) if r.companion else {r.lemma} for r in (first, second)
    )
    return any(not usage.OPPOSITES.get(lemma, _NONE).isdisjoint(other) for lemma in own)


def wordnet_relation(first: Meanings, second: Meanings) -> str:
    if not (first.derived.isdisjoint(second.senses) and second.derived.isdisjoint(first.senses)):
        return "derived"
    if not first.ancestors.isdisjoint(second.senses):
        return "wider"
    if not second.ancestors.isdisjoint(first.senses):
        return "narrower"
    return "" if first.parents.isdisjoint(second.parents) else "sibling"


def measure_of(term: Term) -> str:
    """Return a quantity's base unit, or else its kind."""
    return term.key.partition(" ")[2] if term.kind == "amount" else term.kind


def quantity_relation(first: Term, second: Term, texts: tuple[Statement, Statement]) -> str:
    """Say whether one quantity covers the other: "2021" a day in it, "over 100" any larger."""
    for own, other, statement, relation in (
        (first, second, texts[1], "wider"),
        (second, first, texts[0], "narrower"),
    ):
        parts = set(other.parts or [other.key])
        if parts < set(own.parts):
            if (own.kind, other.kind) != ("amount", "number"):
                return relation
            # "5 days" is "5 working days", but "5 euros" is not "5 pounds".
            units = {statement.beside(other, 1), statement.beside(other, 2)}
            is_counting = other.after and other.after.place == other.place + 1
            is_other = is_counting and other.after and not other.after.partner
            return "" if is_other and units.isdisjoint(own.parts) else "same"
        if other.kind in QUANTITIES and measure_of(own) == measure_of(other):
            cue = bound_of(other, statement)
            if cue and _is_within(own, other, usage.BOUNDS[cue.word.form]):
                return relation
    return ""


def bound_of(quantity: Term, statement: Statement) -> Term | None:
    """Return the "over" of "over 5", or the "more" of "more than 5"."""
    place = quantity.place - 1 - (statement.beside(quantity, -1) == "than")
    is_bound = place >= 0 and statement.terms[place].word.form in usage.BOUNDS
    return statement.terms[place] if is_bound and quantity.kind in QUANTITIES else None


def _is_within(exact: Term, bound: Term, how: str) -> bool:
    try:
        value, limit = (float(term.key.partition(" ")[0]) for term in (exact, bound))
    except ValueError:
        return False
    if how == "near":
        return abs(value - limit) <= _NEAR * abs(limit)
    return (value > limit) == (how == "above")
