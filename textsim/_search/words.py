"""A text's words in one plain spelling. It finds what may be the same, and proves nothing."""

import re
import unicodedata
from functools import lru_cache

from textsim._explaining.abbreviations import ABBREVIATIONS
from textsim._explaining.quantities import CUE_WORDS
from textsim._explaining.terms import IDEOGRAPH, ROMAN, terms_of
from textsim._text.amounts import NUMBER_WORDS
from textsim._text.definitions import word_set
from textsim._text.spelling import without_accents
from textsim._text.units import UNITS

_WORD = re.compile(rf"{IDEOGRAPH}|\d+(?:st|nd|rd|th)\b|\d+|(?:(?!{IDEOGRAPH})[^\W\d_])+")
_ASCII_WORD = re.compile(r"\d+(?:st|nd|rd|th)\b|\d+|[a-z]+")
_SPELT_OUT = re.compile(r"(?<![^\W_])[^\W\d_](?:(?:\. ?|[- ])[^\W\d_](?![^\W_]))+")
_FORMATTED = re.compile(r"\d[-/.]\d+[-/.]\d|\d[.,:]\d|[$€£]")
_CUES = CUE_WORDS | {spelling[0].lower() for spelling in UNITS} - set("nsew")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SHORT = {without_accents(f): short for short, fulls in ABBREVIATIONS.items() for f in fulls}
_PHRASE = re.compile(rf"\b(?:{'|'.join(full for full in _SHORT if ' ' in full)})\b")
_PLAIN = (
    _SHORT
    | {short: _SHORT[without_accents(fulls[0])] for short, fulls in ABBREVIATIONS.items()}
    | {numeral.lower(): value for numeral, value in ROMAN.items() if numeral != "X"}
    | {f"l{numeral.lower()}": str(50 + int(n)) for numeral, n in ROMAN.items() if len(numeral) > 2}
    | {f"xl{numeral.lower()}": f"4{n}" for numeral, n in ROMAN.items() if 0 < int(n) < 10}
    | {word: str(n) for n, word in enumerate(_ORDINALS.split(), start=1)}
    | NUMBER_WORDS
)
# A clause has one of these, and few names do.
_CLAUSE_WORDS = word_set("""
    am are be been can cannot cant could did didnt do does doesnt dont had has have he her him his
    how i im is isnt it its me must my not our please she should that their them there they this
    was we were what when where which who why will wont would you your
""")
LINKS = word_set("and at for of the")
_LONGEST_NAME, _SHORT_TEXT = 14, 120


def plain_words(text: str) -> list[str]:
    """Return the words without case, accents or marks, abbreviated, and with numbers in digits.

    >>> plain_words("T.R.V. Café & Brothers II, Limited")
    ['trv', 'cafe', 'and', 'bros', '2', 'ltd']
    """
    if not text.isascii():
        text = without_accents(unicodedata.normalize("NFKC", text)).replace("’", "'")
    text = text.casefold().replace("'", "").replace("&", " and ")
    text = _SPELT_OUT.sub(lambda letters: re.sub(r"\W", "", letters[0]), text)
    text = _PHRASE.sub(lambda phrase: _SHORT[phrase[0]], text)
    return list(map(_plain, (_ASCII_WORD if text.isascii() else _WORD).findall(text)))


def valued_words(text: str) -> list[str]:
    """Also write a short text's amounts and dates in one way, which takes longer."""
    words = plain_words(text)
    may_have_one = len(text) <= _SHORT_TEXT and any(map(str.isdigit, words))
    if may_have_one and (_FORMATTED.search(text) or not _CUES.isdisjoint(words)):
        said = (t.key if t.kind in ("amount", "date", "time") else t.typed for t in terms_of(text))
        return plain_words(" ".join(said))
    return words


def main_words(name: str) -> set[str]:
    return set(plain_words(name)) - LINKS


@lru_cache(2**16)
def _plain(word: str) -> str:
    return word.rstrip("stndrh") if word[0].isdigit() else _PLAIN.get(word, word)


def is_title(text: str) -> bool:
    words = text.split()
    return sum(word[0].isupper() for word in words) > max(len(words) / 2, 1)


def is_name(text: str) -> bool:
    """Tell a name or a title from a sentence."""
    words = re.sub(IDEOGRAPH, " _ ", text).replace("'", "").replace("’", "").split()
    if is_title(text) and not text.isupper():
        return len(words) <= 2 * _LONGEST_NAME
    is_clause = text.endswith("?") or not _CLAUSE_WORDS.isdisjoint(map(str.lower, words))
    return len(words) <= _LONGEST_NAME and not is_clause
