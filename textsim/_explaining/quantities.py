"""Where a text has amounts, dates and times, by the usual rules but with no tagger or WordNet."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from textsim._judge.facts import Fact, with_sums
from textsim._lexicon.morphology import CARDINAL, NOUN, OTHER
from textsim._text import amounts, dates
from textsim._text.phrases import Cues, Line
from textsim._text.tokens import Token, number_value, plain_form, split_by_pattern
from textsim._text.versions import NEWEST
from textsim._text.words import Phrase, Word

_RULES = (dates.NUMERIC_DATE, dates.WRITTEN_DATE, dates.TIME, amounts.ORDINAL, amounts.AMOUNT)
_CUES = Cues(_RULES)
CUE_WORDS = frozenset(word for rule in _RULES for word in rule.words)
# The rules look past either end of a text.
_MARGIN = [(("", ""), 0, 0)] * 10
_DOUBTFUL = re.compile(
    r"""
      [\d,.]+ \ ? (?:M|[KMGT]b) \b        # 5M may be millions, and 5 Mb is not 5 MB
    | [-$€£]* \d+ \. \d\d0 (?!\d)         # in much of Europe, 1.500 is 1500
    | \d+ \s+ [SW] \.? \s+ [A-Z\d]        # 37 W Main Street
    """,
    re.VERBOSE,
)


class _Line(Line):
    def rename(self, at: int, noun: str, phrase: Phrase | None = None, typed: str = "") -> None:
        self.merge(at, at + 1, noun, NOUN, phrase)


def quantities_in(text: str) -> Iterator[tuple[int, int, str, str]]:
    """Yield each one's start, stop, kind and key. A plain number or ordinal may be left out."""
    for fact in with_sums(_facts(text), text):
        yield *fact.span, fact.kind, fact.key


def _facts(text: str) -> Iterator[Fact]:
    tokens, starts, stops = zip(*_MARGIN, *_tokens(text), *_MARGIN, strict=True)
    words = {token: _word(token) for token in set(tokens)}
    _CUES.mark(words.values())
    glued = np.equal(starts, (-1, *stops[:-1])) & np.less(starts, stops) & np.greater(starts, 0)
    no_wordnet: Any = None
    line = _Line([words[t] for t in tokens], np.arange(len(tokens)), glued, no_wordnet, NEWEST)
    line.start = line.done = len(_MARGIN)
    for at, word in enumerate(line.words):
        for rule in word.rules:
            if at >= line.done and (done := rule(line, at)):
                first = min(line.changes)
                made, line.done, line.changes = line.changes[first], done, {}
                kind, key, typed, _ = made.phrase or Phrase("number", made.lemma, "")
                # The sign of -$5 is in the key, though the rule leaves it in the line.
                first -= line.forms[first - 1] == "-" and typed.startswith(tokens[first - 1][1])
                start, stop = starts[first], stops[done - 1]
                if not _DOUBTFUL.match(text, start):
                    parts = frozenset(form.rstrip("s") for form in line.forms[first:done])
                    yield Fact(kind.replace("spelling", "number"), key, (start, stop), parts=parts)


def _tokens(text: str) -> Iterator[tuple[Token, int, int]]:
    for match in re.finditer(r"\S+", text):
        chunk, (stop, end) = match[0], match.span()
        is_plain = chunk.isalpha() and chunk.isascii()
        for token in [(chunk, chunk)] if is_plain else split_by_pattern(chunk, NEWEST):
            # The two tokens of "can't" overlap, and the second then takes no room.
            if text.startswith(token[1], start := stop, end):
                stop += len(token[1])
            yield token, start, stop


def _word(token: Token) -> Word:
    form = plain_form(token[0], NEWEST)
    value = number_value(form, NEWEST)
    return Word(token, form, value or form, CARDINAL if value else OTHER)
