"""Where each word of an analysis stands in its text."""

import re
from collections.abc import Iterable

from textsim._text.words import Word

Span = tuple[int, int]

# The analysis leaves out only spaces, and the few marks and words that a phrase takes in.
_REACH = 40
_SPACES = re.compile(r"\s*")


def places_of(words: Iterable[Word], text: str) -> list[Span]:
    """Return each word's span. Words may overlap, as the two in "can't" do."""
    places, start, stop = [], 0, 0
    for word in words:
        typed = word.typed
        if text.startswith(typed, stop + 1) and text[stop : stop + 1] == " ":
            start, stop = stop + 1, stop + 1 + len(typed)
        elif typed:
            start, stop = _nearby(typed, text, start, stop)
        places.append((start, stop))
    return places


def _nearby(typed: str, text: str, start: int, stop: int) -> Span:
    """Find a word right after the one before it, or else overlapping it, or else soon after."""
    after = spaces.end() if (spaces := _SPACES.match(text, stop)) else stop
    if text.startswith(typed, after):
        return after, after + len(typed)
    end = after + len(typed) + _REACH
    if (found := text.find(typed, max(stop - len(typed) - 1, 0), end)) >= 0:
        return found, found + len(typed)
    return match.span() if (match := _spaced(typed).search(text, start, end)) else (stop, stop)


def place_around(typed: str, text: str, word: Span) -> Span:
    """Return the span of the phrase that a word is part of, or else the word's own."""
    start, stop = word
    if text.startswith(typed, start):
        return start, max(stop, start + len(typed))
    matches = _spaced(typed).finditer(text, max(start - len(typed), 0), stop + len(typed) + _REACH)
    return next((m.span() for m in matches if m.start() <= start and stop <= m.end()), word)


def _spaced(typed: str) -> re.Pattern[str]:
    return re.compile(r"\s*".join(map(re.escape, typed[:_REACH].split())))
