"""The amounts, dates, times and codes of two texts, which a network misreads."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby, product
from typing import NamedTuple

from textsim._base.validation import Pair
from textsim._lexicon.morphology import CARDINAL, SYMBOL
from textsim._text.analysis import Analysis
from textsim._text.codes import is_code
from textsim._text.definitions import word_set
from textsim._text.places import Span, place_around, places_of
from textsim._text.units import CURRENCIES
from textsim._text.words import Word

# How far two texts' facts agree. "Over 5" is not "over 6", but one may follow from the other.
AGREE, DIFFER, CONFLICT = range(3)

_BEFORE_A_BOUND = word_set("""
    about above after almost approximately around before below between beyond by least maximum
    minimum most near nearly over roughly since some than under until up within ~ < > <= >= ≈
""")
_AFTER_A_BOUND = word_set("or + plus")
_REACH = 2
_MONEY = {unit.base for unit in CURRENCIES.values()} - {"cent"}
# In "Bay 4-12" and in "Flat 3, 12 Alder Road", the order counts.
_SERIES = [re.compile(rf"(?<![\w.])\d{{1,12}}(?:{mark}\d{{1,12}})+") for mark in ("[-–:/]", ", ")]
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_PADDED = re.compile(r"0\d{2,}")
_DECADE = re.compile(r"\d+0s")
# Facts of these kinds can be written in forms that the network takes for different ones.
_CONVERTIBLE = ("amount", "date", "time", "number")
_IN_WORDS = {
    "an hour and a half": "90 minutes",
    "a quarter of an hour": "15 minutes",
    "half an hour": "30 minutes",
    "a fortnight": "2 weeks",
    "half a dozen": "6",
    "two dozen": "24",
    "a dozen": "12",
}
_SPELT = re.compile(rf"\b(?:{'|'.join(_IN_WORDS)})\b", re.IGNORECASE | re.ASCII)

# Case is part of the value in some units (mW, Mb), in a link's path, and in a code of mixed case.
_CASED = re.compile(
    r"\b\d+ ?([mM](?:Wh?|Pa|Hz|V|J)|[KMGT][bB](?:ps|/s)?)\b"
    r"|\w\.[a-zA-Z]{2,}(/\S*\w)"
    r"|\b((?=\w*\d)(?=\w*[a-z])[^\W_]+[A-Z]\w*)"
)
# In accounts, brackets make an amount negative.
_DEBIT = re.compile(r"\((\W?\d[\d,]*\.\d\d)\)")


class Fact(NamedTuple):
    kind: str
    key: str
    span: Span
    # The words that make it a bound or a guess, such as "under" and "about".
    bounds: frozenset[str] = frozenset()
    # The lemmas that it is made of, and those on either side.
    parts: frozenset[str] = frozenset()
    neighbours: tuple[str, str] = ("", "")


def in_figures(text: str) -> str:
    """Give figures to the few amounts that are said with no number."""
    return _SPELT.sub(lambda found: _IN_WORDS[found[0].lower()], text)


def cased_forms(text: str) -> list[str]:
    return ["".join(groups) for groups in _CASED.findall(text)]


def _forms_clash(first: str, second: str) -> bool:
    own, other = set(cased_forms(first)), set(cased_forms(second))
    if {form.lower() for form in own - other} & {form.lower() for form in other - own}:
        return True
    return first != second and _DEBIT.sub(r"\1", first) == _DEBIT.sub(r"\1", second)


def checked(pair: Pair, analyses: tuple[Analysis, Analysis]) -> tuple[Pair, int]:
    """Return the pair, with the facts that both have written alike, and how far the rest agree."""
    if _forms_clash(*pair):
        return pair, CONFLICT
    own, other = (
        with_sums(_facts(text, words), text) for text, words in zip(pair, analyses, strict=True)
    )
    first, second = pair
    wordings = {f.key: first[slice(*f.span)] for f in own if f.kind in _CONVERTIBLE}
    stop = len(second)
    for fact in reversed(other):
        if fact.kind in _CONVERTIBLE and fact.key in wordings and fact.span[1] <= stop:
            stop, end = fact.span
            second = second[:stop] + wordings[fact.key] + second[end:]
    rivals = product(_unmatched(own, other), _unmatched(other, own))
    return (first, second), max((_agreement(*both) for both in rivals), default=AGREE)


def _facts(text: str, words: Analysis) -> Iterator[Fact]:
    places, stop = places_of(words, text), 0
    for _, group in groupby(enumerate(words), _phrase_or_place):
        run = [word for _, word in group]
        (kind, key), start, stop = _kind_and_key(run[0]), stop, stop + len(run)
        if not kind:
            continue
        span = places[start][0], places[stop - 1][1]
        if run[0].phrase and kind in _CONVERTIBLE and run[0].phrase.key == key:
            span = place_around(run[0].phrase.typed, text, places[start])
        before = [word.lemma for word in words[max(start - _REACH, 0) : start]]
        forms = {word.form for word in words[max(start - _REACH, 0) : start]}
        after = [word.lemma for word in words[stop : stop + 1]]
        bounds = (_BEFORE_A_BOUND & forms) | _AFTER_A_BOUND.intersection(after)
        parts = frozenset([key] if kind == "number" else [word.lemma for word in run])
        yield Fact(kind, key, span, bounds, parts, ("".join(before[-1:]), "".join(after)))
    for found in (own for pattern in _SERIES for own in pattern.finditer(text)):
        numbers = re.findall(r"\d+", found[0])
        yield Fact("series", " ".join(numbers), found.span())


def with_sums(facts: Iterable[Fact], text: str) -> list[Fact]:
    """Make one amount of "2 hours 30 minutes", and of "5 dollars and 50 cents"."""
    result: list[Fact] = []
    for fact in facts:
        last = result[-1] if result else fact
        is_next = last is not fact and text[last.span[1] : fact.span[0]] in (" ", " and ")
        if is_next and last.kind == fact.kind == "amount":
            is_cents = _unit(fact) == "cent" and _unit(last) in _MONEY
            large, small = _size(last), _size(fact) / (100 if is_cents else 1)
            # In "1 kg and 2 kg" or "2 kg and 1 kg" there are two amounts.
            is_part = small < large and not any(map(str.isalpha, last.parts & fact.parts))
            if is_part and (is_cents or _unit(fact) == _unit(last)):
                key = f"{float(large + small):.12g} {_unit(last)}"
                result[-1] = last._replace(
                    key=key, span=(last.span[0], fact.span[1]), parts=frozenset()
                )
                continue
        result.append(fact)
    return result


def _phrase_or_place(numbered: tuple[int, Word]) -> object:
    place, word = numbered
    kind, key = _kind_and_key(word)
    return (kind, key) if word.phrase and word.phrase.key == key else place


def _kind_and_key(word: Word) -> tuple[str, str]:
    phrase = word.phrase
    if phrase and phrase.kind != "spelling":
        return phrase.kind, phrase.key
    if _ORDINAL.fullmatch(key := phrase.key if phrase else word.lemma):
        return "ordinal", key
    if _DECADE.fullmatch(word.form):
        return "decade", word.form[-3:]
    if word.word_class == SYMBOL or is_code(word.form):
        return "code", word.lemma
    if word.word_class == CARDINAL:
        # A postcode or a PIN keeps its first zero.
        return "number", word.shown if _PADDED.fullmatch(word.shown) else word.lemma
    # The network has no words for pictographs, or in other scripts.
    if word.form[:1] > "\u036f" and unicodedata.category(word.form[0]) in ("So", "Lo", "Ll"):
        return "sign", word.form
    return "", ""


def _unmatched(facts: list[Fact], others: list[Fact]) -> list[Fact]:
    """A bare number also matches the one in an amount: "18" may be "18 years"."""
    keys = {fact.key for fact in others}
    parts = {part for fact in others for part in fact.parts}
    bare = {fact.key for fact in others if fact.kind == "number"}
    return [
        fact
        for fact in facts
        if fact.key not in (parts | keys if fact.kind == "number" else keys)
        and not (fact.kind == "amount" and fact.parts & bare)
    ]


def _agreement(one: Fact, other: Fact) -> int:
    """Compare two facts that have no equal. Whatever is not plainly a clash is the network's."""
    if one.kind != other.kind or not _are_rivals(one, other):
        return AGREE
    if not (one.bounds or other.bounds) or (one.kind == "amount" and _unit(one) != _unit(other)):
        return CONFLICT
    return DIFFER if one.bounds == other.bounds else AGREE


def _are_rivals(one: Fact, other: Fact) -> bool:
    if one.kind == "amount":
        units, numbers = {_unit(one), _unit(other)}, one.parts & other.parts
        has_one_number = any(part[-1:].isdigit() for part in numbers)
        # "90 degrees" may well be "90°F".
        return len(units) == 1 or units <= _MONEY or (has_one_number and "°" not in units)
    if one.kind == "series":
        return sorted(one.key.split()) == sorted(other.key.split())
    if one.kind in ("number", "ordinal"):
        return any(a == b for a, b in zip(one.neighbours, other.neighbours, strict=True))
    if one.kind == "date":
        # A date may leave out its year.
        return not (one.key.endswith(other.key) or other.key.endswith(one.key))
    if one.kind == "time":
        # A bare 3:30 may be in the afternoon.
        return not any(":" in part for part in one.parts & other.parts) or (
            len(one.parts) == len(other.parts)
        )
    return True


def _unit(amount: Fact) -> str:
    return amount.key.partition(" ")[2]


def _size(amount: Fact) -> Fraction:
    return Fraction(amount.key.partition(" ")[0])
