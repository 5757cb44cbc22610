"""Splitting a text into tokens, and the plain spelling of each."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from textsim._base.arrays import Array, Ragged, number_rows
from textsim._text.definitions import Definitions
from textsim._text.spelling import ABBREVIATIONS, PREFIXES

# A token, normalised and as it was typed.
Token = tuple[str, str]

_NUMBER = re.compile(r"(-?)([\d,]*)(?:\.(\d+))?")
# Most chunks are one plain word or number among marks, which need no normalising and no search.
_PLAIN_CHUNK = re.compile(
    r"""(["($]*) (?: ([A-Za-z]{2,}+) ('s)? | ((?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?) )
    ([.,;:?!")%]*)""",
    re.VERBOSE,
)
_HYPHENATED = re.compile(r"((?:(?:[A-Za-z]{2,}+|[0-9]++)-)+[A-Za-z]{2,}+)([.,]?)")
_ABBREVIATIONS = frozenset(ABBREVIATIONS.split("|"))
_NOT_ALONE = _ABBREVIATIONS.union(PREFIXES.split("|"))


class Tokenised(NamedTuple):
    """Texts as rows of indices into their distinct tokens."""

    # Normalised, and as typed.
    texts: list[str]
    typed: list[str]
    rows: Ragged
    # For each value of ``rows``, whether it touches the token before it.
    glued: Array


def tokenise(texts: Iterable[str], definitions: Definitions) -> Tokenised:
    """Split texts of any number of sentences into words, numbers and marks."""
    chunks, by_text = number_rows(map(definitions.chunks, texts))
    tokens, by_chunk = number_rows(map(_split, chunks, repeat(definitions)))
    places = by_chunk.with_values(np.arange(len(by_chunk.values))).joined(by_text)
    glued = np.diff(by_chunk.owners(), prepend=-1) == 0
    rows = places.with_values(by_chunk.values.take(places.values))
    normalised, typed = tokens.copy(), tokens
    for n in [n for n, token in enumerate(tokens) if "\0" in token]:
        normalised[n], typed[n] = tokens[n].split("\0", 1)
    return Tokenised(normalised, typed, rows, glued.take(places.values))


def normalise(text: str, definitions: Definitions) -> str:
    for step in definitions.normalisers:
        text = step(text)
    return text


def _split(chunk: str, definitions: Definitions) -> Sequence[str]:
    """Return a chunk's tokens. One that was typed otherwise has that spelling after a NUL."""
    if chunk.isalpha():
        if chunk.isascii() and chunk.lower() not in definitions.fused_words:
            return (chunk,)
    elif parts := _PLAIN_CHUNK.fullmatch(chunk):
        before, word, clitic, number, after = parts.groups("")
        if (lower := word.lower()) not in definitions.fused_words and lower not in _ABBREVIATIONS:
            return (*before, word, clitic, *after) if clitic else (*before, word or number, *after)
    elif parts := _HYPHENATED.fullmatch(chunk):
        words = parts[1].lower().split("-")
        if definitions.fused_words.isdisjoint(words) and _NOT_ALONE.isdisjoint(words):
            return [*parts[1].replace("-", " - ").split(), *parts[2]]
    tokens = split_by_pattern(chunk, definitions)
    return [text if text == typed else f"{text}\0{typed}" for text, typed in tokens]


def split_by_pattern(chunk: str, definitions: Definitions) -> list[Token]:
    plain = normalise(chunk, definitions)
    texts = [text for part in plain.split() for text in definitions.token.findall(part)]
    if plain == chunk and "'" not in plain:
        return list(zip(texts, texts, strict=True))
    is_respelt = definitions.keeps_typed and plain != chunk
    typed = _as_typed(texts, plain, chunk) if is_respelt else texts.copy()
    for n in range(1, len(texts)):
        is_negation = texts[n].lower() == "n't"
        # The "nt" of "cant" and the "m" of "Im" would mean nothing alone.
        if is_negation or (texts[n][0] == "'" and typed[n].isalpha()):
            typed[n] = typed[n - 1] + typed[n]
        if is_negation and (stem := definitions.stems.get(texts[n - 1].lower())):
            texts[n - 1], typed[n - 1] = stem, typed[n]
    return list(
        zip(texts, map(str.strip, typed) if definitions.keeps_typed else texts, strict=True)
    )


def _as_typed(tokens: list[str], plain: str, chunk: str) -> list[str]:
    """Return the stretch of the typed chunk that each token of its plain spelling came from."""
    if len(tokens) == 1 and len(chunk) < 100:
        return [chunk]
    origin, stop, cuts = _origins(plain, chunk), 0, [0]
    for token in tokens:
        stop = plain.index(token, stop) + len(token)
        cuts.append(origin(stop))
    return [chunk[start:stop] for start, stop in pairwise(cuts)]


def _origins(plain: str, chunk: str) -> Callable[[int], int]:
    # Characters that normalising removed, such as a combining accent, stay with those before.
    edits = Levenshtein.opcodes(plain, chunk, score_hint=8)
    starts = [edit.src_start for edit in edits]

    def origin(place: int) -> int:
        if place == len(plain):
            return len(chunk)
        edit = edits[bisect_right(starts, place) - 1]
        return min(edit.dest_start + place - edit.src_start, edit.dest_end)

    return origin


def plain_form(token: str, definitions: Definitions) -> str:
    """Return a token without case, contraction or thousands separators."""
    form = token.casefold()
    if form[-1:].isdigit() and (number := _NUMBER.fullmatch(form)):
        sign, whole, fraction = number.groups("")
        return sign + (whole.replace(",", "") or "0") + f".{fraction}".rstrip("0").rstrip(".")
    return definitions.short_forms.get(form, form)


def number_value(form: str, definitions: Definitions) -> str | None:
    """Return the digits that a plain form stands for, or None if it is no number."""
    if form[-1:].isdigit() and form.lstrip("-").replace(".", "").replace(":", "").isdigit():
        return form
    return definitions.number_words.get(form)
