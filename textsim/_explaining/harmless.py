"""The differences of wording that are known to change nothing.

This is a list of what is safe. Whatever it does not foresee counts as other words, so a gap in it
costs a prediction or a review, and never a wrong merge.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import OSA, Prefix

from textsim._explaining.abbreviations import ABBREVIATIONS
from textsim._explaining.terms import FACTS, SMALL_WORDS, Term
from textsim._explaining.vocabulary import are_synonyms, is_word
from textsim._text.spelling import without_accents

_BRITISH = (
    *((r"(?<=..)our", "or"), (r"(?<=[iy])s(?=e|ing|ation)", "z"), (r"(?<=[bt])re", "er")),
    *((r"ll", "l"), (r"ogue", "og"), (r"ence", "ense"), (r"[ao]e", "e"), (r"mme", "m")),
    *((r"grey", "gray"), (r"dgem", "dgm"), (r"sulph", "sulf"), (r"mould", "mold")),
)
_SHORTEST_MISSPELT, _LONG_WORD, _ENDING = 5, 7, 4
_DIGITS_IN_A_PHONE = 7
# Joined to the next word, these and the small words can make another: "now here", "re sign".
_NOT_JOINED = SMALL_WORDS | {"no", "not", "now", "re"}
_PLAIN = re.compile(r"(?:[^\W_]|[- ])+")
_JOINT = re.compile(r"(?<=\w)[- ](?=[^\W\d])|(?<=[^\W\d])[- ](?=\d)")


def harmless(first: Sequence[Term], second: Sequence[Term]) -> str:
    """Name the way in which two short runs of terms are the same, or return nothing."""
    one, other = (" ".join([term.key for term in terms]) for terms in (first, second))
    if one == other:
        return _form(first, second)
    if one.lower() == other.lower() and _is_caseless(one, other):
        return "case"
    if {one, *ABBREVIATIONS.get(one, ())} & {other, *ABBREVIATIONS.get(other, ())}:
        return "abbreviation"
    if _differ_in_spacing(first, second):
        return "spacing"
    if len(first) == len(second) == 1 and {first[0].kind, second[0].kind} <= {"word", "name"}:
        return _respelling(first[0], second[0])
    return ""


def _form(first: Sequence[Term], second: Sequence[Term]) -> str:
    one, other = (" ".join([t.typed for t in terms]).casefold() for terms in (first, second))
    if one == other:
        return "case"
    return first[0].kind if first[0].kind in FACTS else "spelling"


def _is_caseless(one: str, other: str) -> bool:
    """Accept an email address in any case, and a code in capitals for one in small letters."""
    if re.fullmatch(r"[^\s/]+@[^\s/]+", one):
        return True
    # 5m may be metres where 5M is millions.
    is_code = _PLAIN.fullmatch(one) and re.search(r"\d", one) and not re.match(r"\d+[mM]", one)
    return bool(is_code) and {one, other} == {one.lower(), one.upper()}


def _differ_in_spacing(first: Sequence[Term], second: Sequence[Term]) -> bool:
    """Accept "Green Leaf" for "GreenLeaf" and "DSC-W12" for "DSCW12", but not "4-12" for "41-2"."""
    terms = (*first, *second)
    has_one_initial = first[0].typed[0].casefold() == second[0].typed[0].casefold()
    if not has_one_initial or any(term.kind == "mark" for term in terms):
        return False
    if not any(term.kind in FACTS and len(term.key) > 1 for term in terms):
        keys = [[term.key for term in own] for own in (first, second)]
        is_safe = all(_NOT_JOINED.isdisjoint(own[:-1]) or max(map(len, own)) == 1 for own in keys)
        one, other = ("".join(own).lower() for own in keys)
        return len(first) != len(second) and is_safe and one == other
    typed = [" ".join([term.typed for term in own]) for own in (first, second)]
    if all(re.fullmatch(r"\d[-\d ]*", own) for own in typed):
        return _are_one_phone_number(*(re.findall(r"\d+", own) for own in typed))
    # In an address on the web, every character counts.
    one, other = (_JOINT.sub("", own) for own in typed)
    return all(map(_PLAIN.fullmatch, typed)) and (one == other or _is_caseless(one, other))


def _are_one_phone_number(first: list[str], second: list[str]) -> bool:
    one, other = (set(accumulate(map(len, groups))) for groups in (first, second))
    is_long = max(one) >= _DIGITS_IN_A_PHONE
    return is_long and "".join(first) == "".join(second) and (one <= other or other <= one)


def _respelling(first: Term, second: Term) -> str:
    one, other = first.key, second.key
    is_lower = first.typed.islower() and second.typed.islower()
    if (plain := without_accents(one)) == without_accents(other):
        # Outside English and names, an accent often makes another word: schon, schön.
        return "spelling" * (plain in (one, other) and (not is_lower or is_word(plain)))
    if one[0] != other[0] or not (one + other).isascii() or OSA.distance(one, other) > 2:
        return ""
    if _american(one) == _american(other) and are_synonyms(one, other):
        return "spelling"
    # With a capital, what looks like a slip may be a name: Smyth, Jonson.
    return "typo" * (is_lower and (_is_typo(one, other) or _is_typo(other, one)))


def _american(word: str) -> str:
    for british, american in _BRITISH:
        word = re.sub(british, american, word)
    return word


def _is_typo(slip: str, word: str) -> bool:
    """No lexicon has every word, so accept only the slips that seldom make one."""
    if len(word) < _SHORTEST_MISSPELT or OSA.distance(slip, word) > 1:
        return False
    at = Prefix.similarity(slip, word)
    if len(slip) != len(word):
        # Words part at their endings: sweat, sweaty.
        is_doubled = max(slip, word, key=len)[at] == word[at - 1]
        is_likely = is_doubled or (len(word) >= _LONG_WORD and at < len(word) - 2)
    elif sorted(slip) != sorted(word):
        # So do terms: sulfate, sulfite.
        is_vowel = {slip[at], word[at]} <= set("aei")
        is_likely = is_vowel and len(word) >= _LONG_WORD and at < len(word) - _ENDING
    else:
        is_likely = True
    return is_likely and is_word(word) and not is_word(slip)
