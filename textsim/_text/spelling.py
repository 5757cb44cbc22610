"""The normalising steps and token patterns that definitions choose from."""

import re
import unicodedata
from collections.abc import Iterable

from textsim._text.definitions import word_set

# Letters are defined by what they are not, because \w leaves out the vowel signs of many scripts.
# Case must count here, or leaving out the kelvin sign would leave out k.
_LETTER = (
    r"(?-i:[^\s\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u0965"
    r"\u2000-\u2bff\u3000-\u3004\u3008-\u303f\U0001f000-\U0001faff])"
)
PREFIXES = "anti|co|de|e|ex|multi|non|pre|pro|re|semi|t|un|x"
CLITICS = "s|re|ve|ll|d|m"
ABBREVIATIONS = "mr|mrs|ms|dr|prof|st|jr|sr|inc|corp|ltd|vs|etc"
_SIGN = r"(?:(?<![^\s(])-)?"
_TOKEN = rf"""
      {_LETTER}+?(?=n't\b) | n't\b | can(?=not\b)
    | (?<={_LETTER}|\.)'(?:{CLITICS})\b
    | (?:[a-z]\.){{2,}} | [a-z](?:\.[a-z])+\b               # U.S., p.m
    | (?:{ABBREVIATIONS})\.
    | {_SIGN}
      (?:\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:[.:]\d+)+ | (?<!\S)\.\d+ | \d+(?!{_LETTER}))
    | (?:(?:{PREFIXES})-(?=[a-z]))? {_LETTER}+ (?:'(?!(?:{CLITICS})\b){_LETTER}+)*
    | \S
"""
PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff\ufe0f", "")
)


def token_pattern(first: str = "") -> re.Pattern[str]:
    """Return the pattern of words, numbers and marks, with more choices to try ``first``."""
    return re.compile(first + _TOKEN, re.VERBOSE | re.IGNORECASE)


def technical_tokens(suffixes: Iterable[str]) -> str:
    """Return choices for signed names, powers, and numbers that touch one of ``suffixes``."""
    touching = "|".join(map(re.escape, sorted(filter(str.isalnum, suffixes))))
    return rf"""
      ^'(?:{CLITICS})(?!{_LETTER}|')                        # dog 's
    | (?=-?\d) {_SIGN} (?:
          \d+\^-?\d+ | \d+⁄\d+
        | \d+(?=(?:{touching})(?!{_LETTER}))                # 500ml
        | (?<=[$€£¥₹])\d+(?=[a-z]+\b)                       # $5b
        | (?!0x)\d+(?=x\d) | \d\d(?=t\d\d:\d)               # 2x4, 03T15:00
      )
    | (?<=\d)(?:x(?=\d) | t(?=\d\d:\d))
    | v(?=\d+\.\d) | (?:usd|eur|gbp)(?=\d)
    | [a-z]\+\+ | [a-z]\#(?![a-z#]) | ^\.net\b              # C++, C#
    | (?:[a-z]|ab)[-*](?!{_LETTER}|[-*/($€£'"])             # A-, A*
    | {_LETTER}+\+\+?(?!{_LETTER}|[-+=/($€£])               # A+, 18+
    |"""


def plain_unicode(text: str) -> str:
    """Bring Unicode forms, quotes and dashes to one spelling."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(PLAIN_MARKS))
    return text.replace("\0", " ")


# NFKC would glue a trade mark's letters to the name.
FURTHER_MARKS = str.maketrans(
    {"`": "'", "♯": "#", "≤": "<=", "≥": ">=", "≠": "!=", "℃": "°C", "º": "°"}
    | dict.fromkeys("™℠®", " ")
)
_EXPONENT = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_NUMERALS = "¼-¾⅐-⅞①-⒛"
_BETWEEN_NUMBERS = re.compile(
    rf"(?<=[\d{_NUMERALS}])(?=[{_NUMERALS}]) | (?<=\d)(?=[₀-₉]) | (?<=[{_NUMERALS}])(?=\d)",
    re.VERBOSE,
)


def keep_notation(text: str) -> str:
    """Spell out what NFKC would run together: 10² is not 102, and 1½ is not 11/2."""
    if text.isascii():
        return text.replace("`", "'")
    raised = _EXPONENT.sub(r"^\g<0>", text.translate(FURTHER_MARKS)).replace("⁻", "-")
    return _BETWEEN_NUMBERS.sub(" ", raised)


_NEGATED = word_set(
    "ai are ca could did do does had has have is might must need sha should was were wo would"
)
_CLIPPED = {"im": "I'm", "ive": "I've"} | {
    whole.replace("'", ""): whole
    for whole in word_set("he's she's that's there's they're they've what's you're you've")
}
WITHOUT_APOSTROPHE = frozenset({f"{stem}nt" for stem in _NEGATED} | _CLIPPED.keys())
_NEGATION = rf"\b({'|'.join(sorted(_NEGATED))}) ?(n) ?['’`´]? ?(t)\b(?!-\w)"
_LOOSE_NEGATION = re.compile(_NEGATION, re.IGNORECASE)
_LOOSE_CLITIC = re.compile(rf"\b(?!(?-i:IM))(?:{'|'.join(_CLIPPED)})\b(?![-./]\w)", re.IGNORECASE)
_MAY_NEED_MENDING = re.compile(rf"n[ ']*t\b|{'|'.join(_CLIPPED)}", re.IGNORECASE)
_SPACED_ENDING = re.compile(r" [nN]?+['’`´]?+[tT]\b")
_CHUNK = re.compile(rf"(?:(?:{_NEGATION})|\S)+", re.IGNORECASE)


_IDEOGRAPH = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")


def chunks_as_written(text: str) -> list[str]:
    """Cut a text at spaces and round each Chinese character, but not within "didn 't"."""
    if not text.isascii():
        text = _IDEOGRAPH.sub(r" \g<0> ", text)
    if _SPACED_ENDING.search(text):
        return [chunk.group() for chunk in _CHUNK.finditer(text)]
    return text.split()


def mend_contractions(text: str) -> str:
    """Put the apostrophe where it belongs in "cant", "didn 't" and "Im"."""
    if not _MAY_NEED_MENDING.search(text):
        return text

    def mended(word: re.Match[str]) -> str:
        stem, _, clitic = _CLIPPED.get(word[0].lower(), "").partition("'")
        return f"{stem if stem == 'I' else word[0][: len(stem)]}'{clitic}" if stem else word[0]

    return _LOOSE_CLITIC.sub(mended, _LOOSE_NEGATION.sub(r"\1\2'\3", text))


_LATIN_ACCENT = re.compile(r"(?<=[a-zA-Z])[\u0300-\u036f]+")
_STROKED = str.maketrans("øØłŁđĐħĦı", "oOlLdDhHi") | str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
)


def without_accents(token: str) -> str:
    """Drop the accents of Latin letters. In other scripts, such marks make another letter."""
    if token.isascii():
        return token
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", token).translate(_STROKED))
    return unicodedata.normalize("NFC", bare)


_NOT_LETTERS = re.compile(rf"(?:(?!{_LETTER}).)+", re.DOTALL)
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


def letters_only(text: str) -> str:
    """Return a text's letters and digits, without case or accents."""
    if text.isascii():
        return text.lower().encode().translate(None, _ASCII_MARKS).decode()
    return _NOT_LETTERS.sub("", without_accents(plain_unicode(text)).casefold())
