"""Splitting a text into tokens, and the plain spelling of each."""

import functools
import re
import unicodedata
from itertools import chain

# Letters are defined by what they are not, because \w leaves out the vowel signs of many scripts.
# Case must count here, or leaving out the kelvin sign would leave out k.
_LETTER = (
    r"(?-i:[^\s\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u0965"
    r"\u2000-\u2bff\u3000-\u3004\u3008-\u303f\U0001f000-\U0001faff])"
)
_PREFIX = "anti|co|de|e|ex|multi|non|pre|pro|re|semi|t|un|x"
_CLITIC = "s|re|ve|ll|d|m"
_TOKEN = re.compile(
    rf"""
      {_LETTER}+?(?=n't\b) | n't\b | can(?=not\b)
    | (?<={_LETTER}|\.)'(?:{_CLITIC})\b
    | (?:[a-z]\.){{2,}} | [a-z](?:\.[a-z])+\b               # U.S., p.m
    | (?:mr|mrs|ms|dr|prof|st|jr|sr|inc|corp|ltd|vs|etc)\.
    | (?:(?<![^\s(])-)?
      (?:\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:[.:]\d+)+ | (?<!\S)\.\d+ | \d+(?!{_LETTER}))
    | (?:(?:{_PREFIX})-(?=[a-z]))? {_LETTER}+ (?:'(?!(?:{_CLITIC})\b){_LETTER}+)*
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff\ufe0f", "")
)
_NUMBER = re.compile(r"(-?)([\d,]*)(?:\.(\d+))?")
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split())} | {
    word: str(10 * value) for value, word in enumerate(_TENS.split(), start=2)
}
_SHORT_FORMS = {
    "n't": "not",
    "'re": "are",
    "'m": "am",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
    "%": "percent",
    "&": "and",
}
# What is left of can't, won't, shan't and ain't.
_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}


def normalise(text: str) -> str:
    """Bring Unicode forms, quotes and dashes to one spelling."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS))
    return text.replace("\0", " ")


def tokenize(text: str) -> list[str]:
    """Split a text of any number of sentences into words, numbers and marks."""
    return list(chain.from_iterable(map(_split, normalise(text).split())))


@functools.lru_cache(maxsize=2**17)
def _split(unspaced: str) -> tuple[str, ...]:
    word = unspaced.rstrip(',"')
    if word.isascii() and word.isalpha() and not word.lower().startswith("cann"):
        # Most are a plain word, which needs no pattern.
        return (word, *unspaced[len(word) :])
    tokens = _TOKEN.findall(unspaced)
    for position in range(1, len(tokens)):
        if tokens[position].lower() == "n't":
            tokens[position - 1] = _STEMS.get(tokens[position - 1].lower(), tokens[position - 1])
    return tuple(tokens)


def plain_form(token: str) -> str:
    """Return a token without case, contraction or thousands separators."""
    form = token.casefold()
    if form[-1:].isdigit() and (number := _NUMBER.fullmatch(form)):
        sign, whole, fraction = number.groups("")
        return sign + (whole.replace(",", "") or "0") + f".{fraction}".rstrip("0").rstrip(".")
    return _SHORT_FORMS.get(form, form)


def number_value(form: str) -> str | None:
    """Return the digits that a plain form stands for, or None if it is no number."""
    if form[-1:].isdigit() and form.lstrip("-").replace(".", "").replace(":", "").isdigit():
        return form
    return _NUMBER_WORDS.get(form)
