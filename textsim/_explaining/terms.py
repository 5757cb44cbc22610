"""A text as the terms that the diff aligns: words, exact facts, and marks that carry a value."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from textsim._explaining.quantities import CUE_WORDS, quantities_in
from textsim._text.amounts import NUMBER_WORDS, NUMBERED
from textsim._text.codes import ACRONYMS
from textsim._text.dates import MONTHS
from textsim._text.definitions import word_set
from textsim._text.tokens import normalise, plain_form, split_by_pattern
from textsim._text.units import CURRENCIES
from textsim._text.versions import NEWEST

FACTS = frozenset({"amount", "code", "date", "number", "time"})
AUXILIARIES = word_set("am are be been being did do does had has have is was were")
SMALL_WORDS = (NEWEST.function_words | AUXILIARIES) - NEWEST.negations

# These scripts have no spaces, so each character is a word.
IDEOGRAPH = "[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# \w leaves out accents that stand apart, the vowel signs of many scripts, and soft hyphens.
_SIGNS = "\xad\u0300-\u036f\u0900-\u0963\u0966-\u0eff\u200c\u200d"
_LETTERS = rf"(?:[^\W_]++|[{_SIGNS}])++"
_NUMBERED = rf"(?=[^\W\d_]*+\d){_LETTERS}"
_TERM = re.compile(
    rf"""
    (?P<address> (?<![\w./@+-]) (?:
        (?i:https?://|www\.) \S*[^\s.,;:!?)\]>"'’”]
      | [\w.+-]++ @ [\w-]++ (?:\.[\w-]++)+
      | /?\w[\w-]*+ (?:/[\w-]++)*+ (?:\.[a-z][a-z\d]{{1,3}}\b)+ (?:/[\w/?=&%#-]++)?
      | (?:/[\w.-]*\w){{2,}}
      | [^\W_]++ (?:_++[^\W_]++)+
      | (?: [A-Za-z] (?:\+\+|\#) | [A-Z]B? [-+*] ) (?![\w+*-]) ))    # C++, A-
    | (?P<figure>
        \( (?!(?:1\d|20)\d\d\)) [$€£]? \d[\d,.]*+ \) (?![ -]?\d)      # a debit, not a year
      | (?: (?<![^\s(=$€£]) [-−–]? \.? (?=\d) | (?:[A-Za-z]++-){{1,3}} )? {_NUMBERED}
        (?: (?:[-–./:,] | (?<=\d)\ [-–/]\ (?=\d)) {_NUMBERED} | -[A-Z]++\b )* )
    | (?P<word> (?:[A-Za-z]\.){{2,}} | [A-Z](?:\.[A-Z])+\b
      | {_LETTERS} (?:['’`´]{_LETTERS})* (?:\ (?:n?['’]t|['’]s)\b)? )
    | (?P<valued>
        (?<!\S) [:;]-?[()DP] (?!\w)
      | (?<![^\s(]) [-−–!./] (?=[\w$€£(]) | !(?==)                    # -v, .NET, !=
      | (?<=\w) [-−] (?![\w-]) | (?<=\d) ['"’”′″]                     # 50-, 5'
      | (?<=\b[a-z]) [-/] (?=[a-z]\b) | (?<=\b[a-z]\ ) [-/] (?=\ \w\b)
      | (?<=\b[Nn]o) [,.!] (?=\ [^\W\d]) )                            # No, thanks
    | \#(?=\ ?\d)\ ? | (?P<mark> \S )
    """,
    re.VERBOSE,
)
# Elsewhere, these carry no value. Any other mark is a term.
_IDLE = frozenset(".,;:!'\"()[]-/_—•¿¡。、")
_ENDS = frozenset(".!?:。")
_DECIMAL = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?")
_CASELESS = re.compile(r"\d+(?:[a-z]|st|nd|rd|th)")
_ASKING = (
    NEWEST.question_words
    | AUXILIARIES
    | word_set("can could may might must shall should will would")
)
_BEFORE_IS = NEWEST.question_words | word_set("he here it she that there")
DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = {"X" * (n // 10) + _ONES[n % 10]: str(n) for n in range(40)}


class Term(NamedTuple):
    """Terms with one ``key`` say the same. ``kind`` is in FACTS, or "word", "name" or "mark"."""

    key: str
    kind: str
    typed: str
    start: int
    stop: int

    @property
    def is_main(self) -> bool:
        return self.kind in FACTS or not SMALL_WORDS.issuperset(self.key.split())

    @property
    def is_negation(self) -> bool:
        return self.kind == "word" and not NEWEST.negations.isdisjoint(self.key.split())


def terms_of(text: str) -> list[Term]:
    terms = _with_names(list(_single_terms(text)))
    if not any(term.kind in FACTS or term.key in CUE_WORDS for term in terms):
        return terms
    starting = {term.start: n for n, term in enumerate(terms)}
    stopping = {term.stop: n for n, term in enumerate(terms)}
    # A full stop or a quotation mark that is no term may end a quantity: 3 p.m., 5''.
    stopping = {
        stop + 1: n for stop, n in stopping.items() if text[stop : stop + 1] in _IDLE
    } | stopping
    joined, done = [], 0
    for start, stop, kind, key in quantities_in(text):
        # The "12 km" of "4-12 km" starts within a term, and is no amount.
        if starting.get(start, -1) >= done and stop in stopping:
            joined += [
                *terms[done : starting[start]],
                Term(key, kind, text[start:stop], start, stop),
            ]
            done = stopping[stop] + 1
    return joined + terms[done:]


def _single_terms(text: str) -> Iterator[Term]:
    """Yield the terms that no neighbour is part of. A capital within a sentence makes a name."""
    has_lower_case = not text.isupper()
    last = opening = None
    for match in _TERM.finditer(text if text.isascii() else re.sub(IDEOGRAPH, "\0", text)):
        typed, key, kind = text[match.start() : match.end()], "", ""
        if match.lastgroup == "word":
            key, kind = _word(typed, is_cased=has_lower_case, is_inner=opening is not None)
        elif match.lastgroup == "figure":
            key, kind = _figure(typed, last if opening else None)
        elif match.lastgroup == "address":
            key, kind = typed, "code"
        elif match.lastgroup:
            key, kind = _mark(typed)
            is_plain = key == "?" and opening and opening.key.partition(" ")[0] in _ASKING
            opening = None if key[:1] in _ENDS else opening
            if is_plain or (match.lastgroup == "mark" and _IDLE.issuperset(key)):
                continue
        if key:
            yield (last := Term(key, kind, typed, *match.span()))
            opening = opening or (last if kind != "mark" else None)


def _word(typed: str, *, is_cased: bool, is_inner: bool) -> tuple[str, str]:
    plain = typed.replace(".", "")
    key = plain.lower()
    if not (key.isascii() and key.isalpha()) or key in NEWEST.fused_words:
        key = _spelt_out(plain)
    is_capital = is_inner and typed[0].isupper() and key.partition(" ")[0] != "i"
    if number := NUMBER_WORDS.get(key) or (len(key) > 1 and ROMAN.get(typed)):
        return number, "number"
    if key in DAYS or (key in MONTHS and typed[0].isupper() and (is_inner or key != "may")):
        return key, "date"
    if currency := CURRENCIES.get((key,)):
        return currency.base, "code"
    if len(key) == 1 and key.isascii() and (is_capital or key not in "ai"):
        return key, "code"
    if is_cased and plain in ACRONYMS:
        return plain, "name"
    return key, "name" if is_capital and is_cased and key not in NEWEST.negations else "word"


def _spelt_out(typed: str) -> str:
    """Return "will not" for "won't", and "annes" for "Anne's"."""
    forms = [plain_form(token, NEWEST) for token, _ in split_by_pattern(typed, NEWEST)]
    if forms[1:] == ["'s"]:
        return f"{forms[0]} is" if forms[0] in _BEFORE_IS else f"{forms[0]}s"
    return " ".join(forms).replace("'", "")


def _figure(typed: str, last: Term | None) -> tuple[str, str]:
    key = normalise(typed, NEWEST).replace(" - ", "-").replace(" / ", "/")
    if _DECIMAL.fullmatch(key):
        # Version 2.10 is not 2.1, and in much of Europe 1.500 is 1500.
        fraction = key.partition(".")[2]
        is_version = last and (last.kind == "name" or last.key in NUMBERED) and fraction.strip("0")
        return key if is_version or len(fraction) == 3 else plain_form(key, NEWEST), "number"
    if _CASELESS.fullmatch(key.lower()):
        return key.lower(), "number"
    return key, "code" if any(map(str.isalpha, key)) else "number"


def _mark(typed: str) -> tuple[str, str]:
    key = normalise(typed, NEWEST).strip()
    if currency := CURRENCIES.get((key,)):
        return currency.base, "code"
    key = NEWEST.short_forms.get(key, key)
    return key, "word" if key.isalnum() else "mark"


def _with_names(terms: list[Term]) -> list[Term]:
    """Count the "John" that opens "John Smith left" as a name too."""
    for n, (term, after) in enumerate(pairwise(terms)):
        is_leading = after.kind == "name" and term.kind == "word" and after.start == term.stop + 1
        if is_leading and term.typed.istitle() and term.is_main and not term.is_negation:
            terms[n] = term._replace(kind="name")
    return terms
