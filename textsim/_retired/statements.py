"""A text as terms, each with what the words around it say of it: negated, hedged, in which role.

There is no parser. A clause ends at a mark or a conjunction, and so does a negation's scope.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from textsim._lexicon.morphology import ADJECTIVE, ADVERB, CARDINAL, NOUN, SYMBOL, VERB
from textsim._retired import usage
from textsim._text.codes import is_code
from textsim._text.corpus import WordTable
from textsim._text.idf import word_weights
from textsim._text.places import place_around, places_of
from textsim._text.words import NAME_TAGS, Word

QUANTITIES = frozenset({"number", "amount", "date", "time"})
LITERAL = QUANTITIES | {"code"}
THINGS = LITERAL | {"name", "noun", "person"}
CONTENT = THINGS | {"verb", "modifier"}

_KINDS = {
    NOUN: "noun",
    VERB: "verb",
    ADJECTIVE: "modifier",
    ADVERB: "modifier",
    CARDINAL: "number",
    SYMBOL: "code",
}
_ENDS, _PAUSES = frozenset(".?!;\n"), frozenset(",:()")
# A file, a path, an address or an identifier, which the analysis takes apart.
_IDENTIFIER = re.compile(
    r"(?<![\w./@-])(?:[\w.+-]++@[\w-]++(?:\.\w++)+|/?\w[\w-]*+(?:/[\w-]++)*+(?:\.[a-z]\w{1,3}\b)+"
    r"|(?:/[\w-]++){2,}|[^\W_]++(?:_[^\W_]++)+)"
)
_MAY_HAVE_IDENTIFIER = re.compile(r"[@_/]|\.[a-z]")
_PRESENT_ENDINGS = ("ing", "s", "am", "are")
_COMMON_ENDINGS = ("ing", "tion", "ness", "ment", "ity")
_MOST_PARTS = 12
_LIGHT_SHARE, _PERSON_WEIGHT = 0.3, 1.5


class Entry(NamedTuple):
    """What a row of the batch's table says of a word, whatever text it is in."""

    word: Word
    row: int
    lemma: str
    kind: str
    weight: float


def entries_of(table: WordTable) -> list[Entry]:
    entries, wordnet = [], table.wordnet
    for row, (word, weight) in enumerate(
        zip(table.words, word_weights("builtin", table).tolist(), strict=True)
    ):
        lemma, kind = word.lemma, _kind_of(word)
        is_stray = word.entry < 0 and kind in ("noun", "verb", "modifier") and word.text.islower()
        if is_stray and (readings := wordnet.readings(word.form)):
            # The tagger gave it a class that it cannot have: the noun "fails".
            lemma, kind = wordnet.lemma_of(readings[0]), _KINDS[readings[0] % 4]
            weight = float(wordnet.idf[readings[0] // 4])
        entries.append(Entry(word, row, lemma, kind, weight))
    return entries


@dataclass(slots=True, eq=False)
class Term:
    """A word, or the words of one amount, date, time or code."""

    word: Word
    # The word's row in the batch's table.
    row: int
    key: str
    kind: str
    weight: float
    start: int
    stop: int
    # The lemmas of its words, if there are several.
    parts: tuple[str, ...] = ()
    place: int = 0
    sentence: int = 0
    clause: int = 0
    role: str = ""
    tense: str = ""
    negation: "Term | None" = None
    hedge: "Term | None" = None
    is_universal: bool = False
    # The nearest terms of content.
    before: "Term | None" = None
    after: "Term | None" = None
    # What stands for it in the other text, how, and how alike the two are.
    partner: "Term | None" = None
    relation: str = ""
    likeness: float = 0.0

    @property
    def family(self) -> str:
        return "quantity" if self.kind in QUANTITIES else self.kind


class Statement:
    """``terms`` leaves out marks and ``negations``, so that a "not" does not break a match."""

    def __init__(self, text: str, entries: Sequence[Entry], shared_keys: Collection[str]) -> None:
        self.text = text
        found = list(_terms(text, entries, shared_keys))
        _settle_kinds(found)
        _mark_scopes(found)
        _mark_roles(found)
        self.negations = [term for term in found if term.kind == "negation"]
        self.terms = [term for term in found if term.kind not in ("mark", "negation")]
        if not any(term.kind in CONTENT for term in self.terms):
            self.terms, self.negations = [t for t in found if t.kind != "mark"] or found, []
            for term in self.terms:
                term.kind, term.negation = "noun", None
        self.content = [term for term in self.terms if term.kind in CONTENT]
        for place, term in enumerate(self.terms):
            term.place = place
        _mark_neighbours(found)
        self.is_title = not any(t.kind == "verb" or t.key in usage.AUXILIARIES for t in found)
        # The clauses that speak of something named before.
        self.referring = {
            term.clause
            for last, term in zip([None, *self.terms], self.terms, strict=False)
            if term.word.form in usage.PRONOUNS
            and (not last or last.clause != term.clause or last.key in usage.CLAUSE_OPENERS)
        }
        self.asks = "?" in text or (bool(found) and found[0].key in usage.QUESTIONS)

    def said(self, term: Term) -> str:
        return self.text[term.start : term.stop] or term.word.shown

    def beside(self, term: Term, step: int) -> str:
        """Return the key of the term so many places on, or nothing."""
        place = term.place + step
        return self.terms[place].key if 0 <= place < len(self.terms) else ""


def _terms(text: str, entries: Sequence[Entry], shared_keys: Collection[str]) -> Iterator[Term]:
    """Join the words of each quantity, and of any other phrase that both texts have."""
    identifiers = _IDENTIFIER.finditer(text) if _MAY_HAVE_IDENTIFIER.search(text) else ()
    ends = dict(match.span() for match in identifiers)
    whole = None
    places = places_of([entry.word for entry in entries], text)
    for (word, row, lemma, kind, weight), (start, stop) in zip(entries, places, strict=True):
        if whole and start < whole.stop:
            whole.parts += (word.lemma,) * (not word.is_mark and len(whole.parts) < _MOST_PARTS)
            whole.weight = max(whole.weight, weight)
            continue
        term = Term(word, row, lemma, kind, weight, start, stop)
        whole, phrase = None, word.phrase
        if start in ends:
            whole, term.stop, term.kind = term, ends[start], "code"
            term.key, term.parts = text[start : term.stop].casefold(), (word.lemma,)
        elif phrase and (phrase.kind in QUANTITIES or phrase.key in shared_keys):
            whole, term.key, term.parts = term, phrase.key, (word.lemma,)
            term.start, term.stop = place_around(phrase.typed, text, (start, stop))
            term.kind = phrase.kind if phrase.kind in CONTENT else "name"
        yield term


def _kind_of(word: Word) -> str:
    lemma = word.lemma
    if word.is_mark:
        return "mark"
    if word.tag not in NAME_TAGS or word.text.islower() or word.entry < 0:
        if lemma in usage.NEGATIONS:
            return "negation"
        if lemma in usage.PERSONS and word.text != "US":
            return "person"
    if word.form in usage.FILLERS:
        return "filler"
    if lemma in usage.AUXILIARIES or word.form in usage.QUANTIFIERS or lemma in usage.QUESTIONS:
        return "small"
    if not word.text.isalpha() and word.word_class != CARDINAL and is_code(word.form):
        return "code"
    return _KINDS.get(word.word_class, "small")


def _settle_kinds(terms: list[Term]) -> None:
    """Decide what a word alone leaves open."""
    # In a title, a capital does not show a name.
    is_title = not any(t.word.text.islower() for t in terms if t.kind in ("noun", "verb"))
    keys = ["", *(term.key for term in terms), "", ""]
    for at, term in enumerate(terms):
        word, (last, key, following) = term.word, keys[at : at + 3]
        next_kind = terms[at + 1].kind if following else "mark"
        if (key, following) in usage.COURTESIES or (last, key) in usage.COURTESIES:
            term.kind = "filler"
        elif (key, following) == ("able", "to"):
            term.kind, term.key = "small", "can"
        elif term.kind == "negation":
            is_aside = key == "no" and (next_kind in ("mark", "number") and following != "-")
            is_adding = following in ("only", "just") and not {"but", "also"}.isdisjoint(
                keys[at : at + 40]
            )
            if is_aside or is_adding or {(last, key), (key, following)} & usage.NO_NEGATIONS:
                term.kind = "small"
            elif following in ("longer", "long", "one") and key == "no":
                terms[at + 1].kind = "filler"
        elif (following == "to" and key in usage.NEGATE_BEFORE_TO) or word.form == "not":
            term.kind = "negation"
        elif term.kind == "person":
            if key == "her" and next_kind in ("noun", "modifier"):
                term.kind = "small"
            else:
                term.key, term.weight = usage.PERSONS[key], _PERSON_WEIGHT
        elif len(key) == 1 and "a" <= key <= "z" and term.kind == "noun":
            term.kind = "code"
        elif term.kind in ("noun", "modifier") and word.text[0].isupper():
            is_opening = not at or last in _ENDS
            is_common = word.tag not in NAME_TAGS or word.form.endswith(_COMMON_ENDINGS)
            is_plain = is_title or (is_opening and (is_common or word.form != key))
            term.kind = term.kind if is_plain and word.entry >= 0 else "name"
        elif term.kind == "verb" and _stands_for_a_thing(last, word.form, following, next_kind):
            term.kind = "noun"
            term.key = word.form if last in usage.DETERMINERS and word.form[-1] != "s" else key
        elif (
            term.kind == "noun"
            and following in usage.ARTICLES
            and at
            and terms[at - 1].kind in THINGS
        ):
            # Between a noun and an article stands a verb, whatever the tagger says.
            term.kind = "verb"
        if key in usage.LIGHT_WORDS:
            term.weight *= _LIGHT_SHARE


def _stands_for_a_thing(last: str, form: str, following: str, next_kind: str) -> bool:
    """Say whether a word that was tagged as a verb is none: "a rose", "from checking to"."""
    is_last = next_kind == "mark" or following in ("to", "from", "into")
    if last == "to":
        return is_last and (form.endswith("ing") or following == "from")
    return is_last and (last in usage.DETERMINERS or last in usage.ROLES)


def _mark_scopes(terms: list[Term]) -> None:
    sentence = clause = 0
    negation = hedge = None
    is_universal, tense = False, ""
    for at, term in enumerate(terms):
        key, form = term.key, term.word.form
        if term.kind == "mark" and key in _ENDS:
            sentence += 1
        if key in _ENDS or key in _PAUSES or key in usage.CLAUSE_OPENERS:
            # "Not A or B" denies both, and "denied that" goes on.
            if key != "or":
                clause, negation, is_universal, tense = clause + 1, None, False, ""
            hedge = hedge if key in ("that", "or") else None
        term.sentence, term.clause = sentence, clause
        term.negation, term.hedge, term.is_universal = negation, hedge, is_universal
        if term.kind == "negation":
            negation = term
        elif key in usage.HEDGES and term.kind not in THINGS and not _is_inability(terms, at):
            hedge = term
        elif key in usage.UNIVERSALS:
            is_universal = True
        if key in ("will", "shall") and term.kind == "small":
            tense = "future"
        elif term.word.word_class == VERB:
            is_past = form == "was" or not (form == key or form.endswith(_PRESENT_ENDINGS))
            is_perfect = key == "have" and any(t.word.tag == "VBN" for t in terms[at : at + 4])
            tense = tense or ("past" if is_past or is_perfect else "present")
            is_universal = False
        term.tense = tense


def _is_inability(terms: list[Term], at: int) -> bool:
    return [term.key for term in terms[at : at + 2]] == ["could", "not"]


def _mark_roles(terms: list[Term]) -> None:
    """Give each thing a role: by its preposition, or by its side of the verb."""
    role, is_passive = "agent", False
    subjects: list[Term] = []
    for at, term in enumerate(terms):
        key = term.key
        if _is_main_verb(terms, at):
            is_passive = _is_passive(terms, at)
            for subject in subjects if is_passive else ():
                subject.role = "patient"
            role, subjects = "agent" if key in usage.MUTUAL_VERBS else "patient", []
        elif term.kind == "small" and key in usage.ROLES:
            role = "agent" if key == "by" and is_passive else usage.ROLES[key]
        elif key in _ENDS or (key == "," and not subjects) or key in ("because", "but", "while"):
            role, subjects, is_passive = "agent", [], False
        elif key == "be":
            # "A is B" says what "B is A" says, but "all A are B" does not.
            role = (
                "patient"
                if any(subject.is_universal for subject in subjects[-_MOST_PARTS:])
                else "agent"
            )
        elif key == "'s" and at:
            terms[at - 1].role = "of"
        elif term.kind in CONTENT:
            term.role = role
            if role == "agent":
                subjects.append(term)


def _is_main_verb(terms: list[Term], at: int) -> bool:
    """Say whether a verb after a preposition is one: "to draft" and "to savings" are alike."""
    following = terms[at + 1] if at + 1 < len(terms) else None
    if terms[at].key == "have":
        return bool(following and (following.kind in THINGS or following.key in usage.ARTICLES))
    is_governed = terms[at - 1].key in usage.ROLES and (not following or following.kind == "mark")
    return terms[at].kind == "verb" and not is_governed


def _is_passive(terms: list[Term], at: int) -> bool:
    word = terms[at].word
    is_followed = any(term.key == "by" for term in terms[at + 1 : at + 2])
    if word.form.endswith("ing") or (word.form == word.lemma and word.tag != "VBN"):
        return is_followed
    earlier = [t.key for t in terms[max(at - 4, 0) : at] if t.clause == terms[at].clause]
    return "be" in earlier or "get" in earlier[-1:] or is_followed


def _mark_neighbours(terms: list[Term]) -> None:
    for earlier, later in pairwise(terms):
        later.before = earlier if earlier.kind in CONTENT else earlier.before
    for later, earlier in pairwise(reversed(terms)):
        earlier.after = later if later.kind in CONTENT else later.after
