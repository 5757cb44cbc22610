"""Holding a claim to fields that are true, false or unknown. A network overlooks one of many."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from textsim._answers.records import Flag
from textsim._base.arrays import Array
from textsim._lexicon.morphology import OTHER
from textsim._text.analysis import Analyser, Analysis
from textsim._text.definitions import word_set
from textsim._text.versions import NEWEST
from textsim._text.words import NAME_TAGS, Word

_TURNS = word_set("; although but despite however though whereas while without yet")
_DENIALS = NEWEST.negations | word_set("absence cannot except lack non unavailable")
_DOUBTS = word_set(
    "information known listed mentioned specified unclear unknown unspecified whether"
)
_MOST_FLAGS, _MOST_SHOWN = 100, 3
_SUBJECTS = word_set("it there they we")


class Flags:
    """The flags among the sentences of a source, each of which has one or None."""

    def __init__(self, flags: list[Flag | None]) -> None:
        self._flags = {n: flag for n, flag in enumerate(flags) if flag}
        self._is_false = np.array([bool(own and own.value is False) for own in flags], bool)
        self._is_told = np.array([bool(not own or own.value) for own in flags], bool)
        self._holders = defaultdict(list)
        for n, flag in self._flags.items():
            for term in {"".join(flag.words), *(word.lemma for word in _key(flag.words))}:
                self._holders[term].append(n)

    def _named(self, claim: Analysis) -> Array:
        named = np.zeros(len(self._is_told), bool)
        for term in {own for w in claim if w.word_class != OTHER for own in (w.lemma, w.form)}:
            named[self._holders.get(term, [])] = True
        return named

    def relevant(self, claim: Analysis) -> Array:
        """What a record lacks bears only on a claim that names it, or that denies something."""
        denies = any(word.lemma in _DENIALS for word in claim)
        relevant: Array = self._is_told | self._named(claim) | (self._is_false & denies)
        return relevant

    def misread(
        self, claim: Analysis, allowed: Array, in_prose: set[str]
    ) -> tuple[list[int], list[int]]:
        """Return the flags that a claim has the wrong way round, and the unknown ones in it."""
        lemmas, clauses = {word.lemma for word in claim}, list(_clauses(claim))
        wrong, upheld = {}, set()
        for n in np.flatnonzero(self._named(claim) & allowed)[:_MOST_FLAGS].tolist():
            flag = self._flags[n]
            key, parent = _key(flag.words), _key(flag.parent)
            # Where prose has the same words, the claim may rest on that.
            is_placed = bool(parent) and parent[-1].lemma in lemmas
            if not is_placed and all(word.lemma in in_prose for word in key):
                continue
            for clause in clauses:
                if (place := _place(key, "".join(flag.words), clause)) is None:
                    continue
                if _is_wrong(flag.value, clause, place):
                    wrong[n] = flag
                else:
                    upheld.add(flag[:2])
        # Several records may have the field, and the claim may be about any of them.
        found = [n for n, flag in wrong.items() if flag[:2] not in upheld][:_MOST_SHOWN]
        unknown = [n for n in found if wrong[n].value is None]
        return [n for n in found if n not in unknown], unknown


def _key(words: tuple[str, ...]) -> list[Word]:
    (analysis,) = Analyser.of()([" ".join(words)])
    return [word for word in analysis if word.lemma not in NEWEST.auxiliaries]


def _is_wrong(value: bool | None, clause: list[Word], place: int) -> bool:
    if value is None:
        return _DOUBTS.isdisjoint(word.form for word in clause)
    forms = [*(word.form for word in clause), ""]
    denials = [
        n for n, own in enumerate(clause) if own.lemma in _DENIALS and forms[n + 1] != "only"
    ]
    return min(denials, default=place) < place if value else not denials


def _clauses(words: Analysis) -> Iterator[list[Word]]:
    clause, comma = list(words[:1]), next((word for word in words if word.form == ","), None)
    for last, word in pairwise(words):
        is_new = last.form in ("and", "as", "because", "with") and (
            word.tag == "VB" or word.form in (*_SUBJECTS, "no", "the", "its")
        )
        # "While it has no bar, the cafe ..."
        is_main = word.form in _SUBJECTS or (last is comma and words[0].form in _TURNS)
        comma = None if last is comma else comma
        if is_new or word.form in _TURNS or (last.form == "," and is_main):
            yield clause
            clause = []
        clause.append(word)
    yield clause


def _place(key: list[Word], fused: str, clause: list[Word]) -> int | None:
    """Return where a clause has all the words of a key, perhaps written as one."""
    places = {word.form: n for n, word in enumerate(clause) if word.form == fused}
    for n, word in enumerate(clause):
        if word.tag not in NAME_TAGS or len(key) > 1:
            places |= {word.lemma: n, word.form: n}
    found = [places.get(word.lemma, places.get(word.form, -1)) for word in key]
    is_together = found and min(found) >= 0 and max(found) - min(found) <= len(key)
    return places.get(fused, max(found) if is_together else None)
