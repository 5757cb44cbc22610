"""Whether two rows are shown to be the same: by the diff, and then by the judge."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache, reduce
from itertools import compress
from typing import Any, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from textsim._base.display import printable
from textsim._base.validation import Pair
from textsim._explaining.abbreviations import STREET_TYPES
from textsim._explaining.diff import Difference, differences
from textsim._explaining.terms import AUXILIARIES, FACTS, SMALL_WORDS, Term
from textsim._explaining.vocabulary import are_opposites, are_synonyms
from textsim._judge.long import is_read_whole
from textsim._judge.short import UNJUDGED, Judge
from textsim._search.rows import Row
from textsim._search.words import is_name, is_title, main_words, plain_words
from textsim._text.definitions import word_set
from textsim._text.sentences import sentences_of

# The judge's firm yes: that the texts say the same, and that each follows from the other.
# models/scripts/dedupe_thresholds.py chooses them.
SAME, FOLLOWS = 0.8, 0.6
# It sees so many of the words that two texts begin or end with.
_CONTEXT = 10
_MOST_REASONS, _LONGEST_QUOTE, _REMEMBERED = 4, 40, 2**15
# The fields that both records have must weigh this share of those that either has.
_KNOWN = 0.45
# A phone number, but no date; an email address; a link.
_CONTACT = re.compile(r"(?!\d{4}-\d\d-|\d\d?-\d\d?-\d+$)\+?(?:[-() ]*\d){7,}|\S+@\S+|\S+://\S+")
_LETTER = re.compile(r"[^\W\d]")
_STREET_WORDS = {*STREET_TYPES, *"nsew"}
# Added to a name, these make it another person's.
_KIN = word_set("jr junior sr senior mr mrs ms miss")
# The judge overlooks a word that is added to a sentence. Only these may come and go in a rewording.
_LIGHT = AUXILIARIES | word_set("""
    ? a able actually already also an and any anything at but by can could currently for get
    gets getting go goes going gone got hello here hi how i in into it its just kindly know like
    made make makes making me mine my need needed needs now of on our please possible really should
    so some something still take takes tell thank thanks that the there these this those through to
    up ups use used uses using want wanted wants way we what when where which why will with would
    wondering yet you your
""")
_PAST, _ASKING = word_set("did had has was were"), word_set("how what when where which who why")
_ENDING = re.compile(r"(?<=...)(?:(?:ic)?ation|ion|ing|ment|ate|al|ed|[esy]){1,2}$")


class Agreement(IntEnum):
    """How far two cells agree, from the best.

    A SLIGHT difference drops a street's type, and a FULLER cell adds words to a name.
    Only other fields can vouch for those, and only the judge for other WORDS.
    """

    HARMLESS, SLIGHT, FULLER, WORDS, CONFLICT = range(5)


class Verdict(NamedTuple):
    agreement: Agreement
    reasons: tuple[str, ...]


# A least score for two rows, or None unless they are shown to be the same; and the reasons.
_Answer = tuple[float | None, tuple[str, ...]]


def says_more(cell: str, other: str) -> bool:
    return cell != other and (not other or main_words(cell) > main_words(other))


def fullest(cells: Sequence[str]) -> int:
    """Return the place of the first cell that no later one says more than."""
    return reduce(lambda m, n: n if says_more(cells[n], cells[m]) else m, range(len(cells)))


def is_within(cell: str, other: str) -> bool:
    return not cell or says_more(other, cell) or not _compared(cell, other).agreement


class Sameness:
    """Compares rows of some fields. ``judge`` is None where a user's model has said yes."""

    def __init__(self, fields: Sequence[Any], weights: Sequence[float], judge: Judge | None):
        self._fields, self._weights, self._judge = fields, weights, judge
        self._compared = lru_cache(_REMEMBERED)(_compared)

    def __call__(self, rows: tuple[Row, Row], met: tuple[Row, Row], *, may_ask: bool) -> _Answer:
        """Compare all that two groups know, given the members that ``met``."""
        pairs = list(zip(*rows, strict=True))
        found = {n: self._compared(*pair) for n, pair in enumerate(pairs) if all(pair)}
        agreeing = [pairs[n] for n in found if found[n].agreement <= Agreement.SLIGHT]
        identifiers = [pair[0] for pair in agreeing if len(agreeing) > 1 and _identifies(pair)]
        vouched = Agreement.SLIGHT if identifiers else Agreement.HARMLESS
        unsettled = [n for n in found if found[n].agreement > vouched]
        # Two long numbers may be a customer's and an order's, which many items share.
        if unsettled and len(identifiers) > 1 and _LETTER.search("".join(identifiers)):
            # The first words of a record are its name. Later ones may be what was ordered.
            worded = (n for n in found if _LETTER.search(pairs[n][0]) and not _identifies(pairs[n]))
            if (n := next(worded, -1)) in unsettled and self._is_one_name(found[n], met, n):
                unsettled.remove(n)
        reasons = self._doubts(pairs, is_identified=bool(identifiers))
        is_same = not reasons and all(found[n].agreement < Agreement.CONFLICT for n in unsettled)
        scores = {n: float(found[n].agreement == Agreement.HARMLESS) for n in found}
        for n in sorted(found, key=lambda n: n not in unsettled):
            own = found[n].reasons
            if is_same and n in unsettled:
                score, answer = self._judged(pairs[n]) if may_ask else (None, ())
                is_same, scores[n], own = score is not None, score or 0.0, own + answer
            reasons += [f"{self._fields[n]}: " * (len(pairs) > 1) + reason for reason in own]
        if blanks := [str(f) for f, p in zip(self._fields, pairs, strict=True) if any(p) > all(p)]:
            reasons.append(f"blank in one: {', '.join(blanks)}")
        if rows != met and len(pairs) > 1 and not is_same:
            reasons.append("counting the values of the rows merged with them")
        return min(scores.values()) if is_same and found else None, tuple(reasons or ["equal"])

    def _is_one_name(self, verdict: Verdict, met: tuple[Row, Row], field: int) -> bool:
        """A long name may be made fuller in several ways, but "Lee" cannot join Ann and Bo Lee."""
        pair = met[0][field], met[1][field]
        if verdict.agreement == Agreement.WORDS and min(map(len, map(main_words, pair))) > 2:
            verdict = self._compared(*pair)
        return verdict.agreement <= Agreement.FULLER

    def _doubts(self, pairs: list[Pair], *, is_identified: bool) -> list[str]:
        """Say what speaks against taking the blanks for unknown."""
        both, either = (sum(compress(self._weights, map(test, pairs))) for test in (all, any))
        subject = next((pair for pair in pairs if _LETTER.search("".join(pair))), ())
        if (both < _KNOWN * either or not all(subject)) and not is_identified:
            return ["too few fields in common"]
        is_shifted = {a for a, b in pairs if a and not b} & {b for a, b in pairs if not a}
        return ["a value stands in another field"] * bool(is_shifted)

    def _judged(self, pair: Pair) -> _Answer:
        if self._judge is None:
            return 0.0, ("the model agrees",)
        is_named = any(is_title(cell) and is_name(cell) for cell in pair)
        pair = differing_parts(pair)
        if is_named or not (all(pair) and is_read_whole(pair) and _may_be_reworded(pair)):
            return None, ()
        (found,) = self._judge([pair])
        if found[:5] == UNJUDGED[:5]:
            return None, ("not English, so only the same wording is accepted",)
        if found.same >= SAME and min(found.follows, found.follows_back) >= FOLLOWS:
            return found.same, ("the judge agrees",)
        return None, ("the judge is not sure",)


def _compared(first: str, second: str) -> Verdict:
    pair, found = (first, second), differences(first, second)
    left = [difference for difference in found if difference.kind != "harmless"]
    if not left:
        whats = dict.fromkeys(f"form of {d.what}" if d.what in FACTS else d.what for d in found)
        return Verdict(Agreement.HARMLESS, (f"harmless: {', '.join(whats)}",) * bool(whats))
    reasons = tuple(_reason(difference, pair) for difference in left[:_MOST_REASONS])
    if any(difference.kind == "exact" for difference in left):
        return Verdict(Agreement.CONFLICT, reasons)
    added = [term for difference in left for side in difference.sides for term in side.lone]
    if _is_address(first) or _is_address(second):
        n_types = {sum(word in STREET_TYPES for word in plain_words(cell)[2:]) for cell in pair}
        is_slight = len(left) == len(added) == 1 and n_types == {0, 1}
        return Verdict(Agreement.SLIGHT if is_slight else Agreement.CONFLICT, reasons)
    is_fuller = all(map(is_name, pair)) and _adds_to_a_name(pair, added)
    return Verdict(Agreement.FULLER if is_fuller else Agreement.WORDS, reasons)


def _reason(difference: Difference, pair: Pair) -> str:
    one, other = (printable(pair[n][slice(*difference.spans[n])], _LONGEST_QUOTE) for n in (0, 1))
    if one and other:
        return f"{difference.what}s differ: {one} / {other}"
    return f"only in the {'first' if one else 'second'}: {one or other}"


def _is_address(cell: str) -> bool:
    words = plain_words(cell) if cell[0].isdigit() else []
    return len(words) > 2 and not _STREET_WORDS.isdisjoint(words) and is_name(cell)


def _identifies(pair: Pair) -> bool:
    return bool(_CONTACT.fullmatch(pair[0])) or any(map(_is_address, pair))


def _adds_to_a_name(pair: Pair, added: list[Term]) -> bool:
    """An initial may come with a word, but alone it tells George W. from George H. W. Bush."""
    fewer, more = sorted(map(main_words, pair), key=len)
    initials = [term for term in added if term.kind == "code" and len(term.key) == 1]
    words = [term for term in added if term.kind in ("word", "name") and not term.is_negation]
    dashes = [term for term in added if term.key == "-"]
    is_plain = len(initials + words + dashes) == len(added) and (words or not initials)
    return bool(is_plain) and fewer <= more and _KIN.isdisjoint(more - fewer)


def differing_parts(pair: Pair) -> Pair:
    """What both texts say is no evidence that the rest is the same, so keep only some context."""
    sentences = list(map(sentences_of, pair))
    shared = set(sentences[0]) & set(sentences[1])
    first, second = (" ".join(s for s in own if s not in shared).split() for own in sentences)
    start, end = (max(ends.similarity(first, second) - _CONTEXT, 0) for ends in (Prefix, Postfix))
    return " ".join(first[start : len(first) - end]), " ".join(second[start : len(second) - end])


def _may_be_reworded(pair: Pair) -> bool:
    """The judge is asked about sentences alone, and only if each has all that the other names."""
    texts = [set(re.findall(r"\w+", re.sub(r"n?['’]\w+", "", text.lower()))) for text in pair]
    found = [difference for difference in differences(*pair) if difference.kind != "harmless"]
    lone = [[term for own in found for term in own.sides[side].lone] for side in (0, 1)]
    terms = [term for term in lone[0] + lone[1] if term.key != "?"]
    # With next to no other words, the light ones are all that a sentence says.
    is_sentence = SMALL_WORDS & (texts[0] | texts[1]) and all(len(t - _LIGHT) > 1 for t in texts)
    ask_alike = _ASKING.isdisjoint(texts[0]) == _ASKING.isdisjoint(texts[1])
    if not (is_sentence and ask_alike) or any(t.kind != "word" for t in terms):
        return False
    mains = [[[t.key for t in side.terms if t.is_main] for side in own.sides] for own in found]
    for ones, others in (own for own in mains if all(own) and own[0] != own[1]):
        # Words that change places may change roles, and a lone new ending is meant: file, files.
        is_single = len(ones) == len(others) == 1
        is_ending = is_single and len(found) == 1 and Prefix.similarity(*ones, *others) > 2
        is_other = is_single and (not are_synonyms(*ones, *others) or are_opposites(*ones, *others))
        if [others, ones] in mains or is_ending or is_other:
            return False
    first, second = ({word for term in own for word in term.key.split()} for own in lone)
    return _is_answered(first, second, texts[1]) and _is_answered(second, first, texts[0])


def _is_answered(words: set[str], instead: set[str], other_text: set[str]) -> bool:
    """Whether the other text has a form or a synonym of each of these words that says something."""
    stems = {_ENDING.sub("", word) for word in other_text}
    return not ("will" in words and instead & _PAST) and all(
        _ENDING.sub("", word) in stems or any(are_synonyms(word, w) for w in instead - SMALL_WORDS)
        for word in words - _LIGHT
    )
