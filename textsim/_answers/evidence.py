"""Finding a claim's evidence in a source, and what the source has nowhere."""

import re
from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np

from textsim._answers.claims import PRONOUN, Statement
from textsim._answers.flags import Flags
from textsim._answers.source import sentences_in
from textsim._answers.words import WordIndex, is_exact, is_name, main_words, shown, weights_of
from textsim._base.arrays import Array
from textsim._judge.short import exact_wording, wording
from textsim._lexicon.morphology import CARDINAL
from textsim._scores.evidence import joined
from textsim._text.analysis import Analyser
from textsim._text.words import Word

# In characters. The network overlooks more in a longer text, and takes longer.
_ROOM = 520
# A further sentence must add this share of the claim's weight.
_LEAST_GAIN = 0.04
_ORDER_MERIT, _NEARNESS_MERIT, _BREVITY_MERIT = 0.25, 0.04, 0.02
_LONGEST_NAME = 8
_LEAST_LIKENESS, _LOST, _RESTATED = 0.25, 0.7, 0.3
_DOUBT = r"(?:myths?|false|untrue|not true|incorrect|misconceptions?|rumou?rs?|hoax|debunked)"
_CONDITION = r"(?:only (?:if|when|appl\w+)|appl\w+ only|unless|provided that|as long as)"
_FRAMING = re.compile(rf"(?i)\b(?:{_DOUBT}|{_CONDITION})\b")
_HEEDING = re.compile(rf"(?i)\b(?:{_DOUBT}|{_CONDITION}|if|when|with|except|not|no|some)\b|n't")
_REFUTING = re.compile(rf"(?i)\b(?:{_DOUBT}|wrong|not the case)\W*$")
_DOUBTING_LEAD = re.compile(rf"(?i)\b(?:{_DOUBT}|not|never|if|unless|avoid|exclu\w+)\b|n't")
_DOUBTING_SEQUEL = re.compile(
    rf"(?i)(?:(?:but|however,|in fact,) )?(?:(?:this|that|it|these)\b.{{0,30}})?"
    rf"\b(?:(?:{_DOUBT}|wrong|not the case)\W*$|{_CONDITION}\b)"
)
_REVIEWING = re.compile(
    r"(?i)\b(?:review|feedback|opinion|prais|complain|critici|customers|patrons|guests|visitors)"
)
_FIGURE = re.compile(r" is \W?\d[^ ]*(?: \w+)?\.$")


class Evidence(NamedTuple):
    sentences: tuple[str, ...]
    passages: tuple[int, ...]
    # What a model reads: the sentences, with those that they depend on.
    premise: str
    is_copy: bool = False
    # The claim restates a sentence, but not the doubt or the condition that goes with it.
    is_framed: bool = False
    # The claim tells what reviewers think, which is seldom in their own words.
    sums_up_reviews: bool = False
    # The weight of the claim's words, the share of it that the best sentence lacks, and the weight
    # that all the evidence lacks.
    weight: float = 0.0
    reworded: float = 0.0
    lacking: float = 0.0
    # The words that the source has nothing like.
    lost: tuple[str, ...] = ()
    lacks_number: bool = False
    lacks_name: bool = False
    # What flatly denies the claim, and the unknown fields that it asserts.
    denied: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()


class Index:
    """A source, read once for any number of claims."""

    def __init__(self, passages: tuple[str, ...]) -> None:
        self._sentences = list(sentences_in(passages))
        self._texts = [sentence.field.text for sentence in self._sentences]
        self._sizes = np.array([len(text) for text in self._texts])
        self._words = WordIndex(self._texts)
        self._copies = {_plain(text): n for n, text in reversed([*enumerate(self._texts)])}
        self._rows: dict[tuple[str, ...], list[int]] = defaultdict(list)
        tables: dict[str, int] = {}
        self._tables = np.full(len(self._texts), -1)
        for n, (_, field, *_) in enumerate(self._sentences):
            if field.row:
                self._tables[n] = tables.setdefault(field.row[0], len(tables))
                self._rows[_plain_words(field.row[1])].append(n)
        self._row_words = {word for name in self._rows for word in name}
        fields = [own.field for own in self._sentences]
        self._is_figure = np.array([bool(f.row and _FIGURE.search(f.text)) for f in fields], bool)
        self._is_prose = np.array([field.is_prose for field in fields], bool)
        self._flags = Flags([field.flag for field in fields])

    def evidence(self, claim: Statement, answer: str) -> Evidence:
        """``answer`` is the wording of all that the claim stands in."""
        if not self._texts:
            return Evidence((), (), "")
        if (copy := self._copy(claim)) is not None and not self._frame(copy, answer):
            return self._quoted([copy], self._texts[copy])._replace(is_copy=True)
        (analysis,) = Analyser.of()([claim.written or claim.text])
        words = main_words(analysis)
        allowed, weights = self._in_named_rows(claim.text), weights_of(words)
        allowed &= self._flags.relevant(analysis)
        matches = self._words.matches(words, analysis) * allowed
        self._bind_numbers(words, matches)
        merits = _BREVITY_MERIT / np.sqrt(self._sizes) - ~allowed
        merits += _ORDER_MERIT * self._words.order(analysis)
        chosen = self._cover(matches, weights, merits)
        in_prose = compress(words, (matches[:, self._is_prose] == 1).any(axis=1))
        denied, unknown = self._flags.misread(analysis, allowed, {w.lemma for w in in_prose})
        best = float(weights @ (1 - matches[:, chosen[0]]) / (weights.sum() or 1))
        frames = [self._frame(n, answer) for n in chosen]
        rows = sorted({*chosen, *denied, *unknown}.union(*frames))
        nowhere = 1 - matches.max(axis=1)
        lost = list(compress(words, nowhere > _LOST))
        # A word that the source has only elsewhere is half found.
        lacks = (nowhere + 1 - matches[:, chosen].max(axis=1)) / 2
        framing = " ".join(self._texts[n] for n in (chosen[0], *frames[0]))
        is_framed = (
            best < _RESTATED and _FRAMING.search(framing) and not _HEEDING.search(claim.text)
        )
        if is_framed:
            denied += [n for n in frames[0] if _REFUTING.search(self._texts[n])]
        has_comment = any(self._is_prose[n] and self._sentences[n].is_in_record for n in chosen)
        return self._quoted(rows, self._premise(rows))._replace(
            is_framed=bool(is_framed),
            sums_up_reviews=has_comment and bool(_REVIEWING.search(claim.text)),
            weight=float(weights.sum()),
            reworded=best,
            lacking=float(weights @ lacks),
            lost=tuple(dict.fromkeys(map(shown, lost))),
            lacks_number=any(is_exact(word, claim.text) for word in lost),
            lacks_name=any(is_name(word, analysis) and len(word.form) > 3 for word in lost),
            denied=tuple(self._texts[n] for n in denied),
            unknown=tuple(self._texts[n] for n in unknown),
        )

    def _quoted(self, rows: list[int], premise: str) -> Evidence:
        passages = sorted({self._sentences[n].passage for n in rows})
        return Evidence(tuple(self._texts[n] for n in rows), tuple(passages), premise)

    def _bind_numbers(self, words: list[Word], matches: Array) -> None:
        """In a table, a number counts only in the columns that the claim speaks of, if any."""
        is_number = np.array([word.word_class == CARDINAL for word in words], bool)
        is_plain = ~is_number & np.array([word.form not in self._row_words for word in words], bool)
        is_meant = matches[is_plain].max(axis=0, initial=0) > _LEAST_LIKENESS
        if (is_meant & self._is_figure).sum() >= is_number.sum():
            matches[np.ix_(is_number, ~is_meant & self._is_figure)] = 0

    def _copy(self, claim: Statement) -> int | None:
        """Find a sentence with the claim's wording. Its pronoun must stand for the same thing."""
        n = self._copies.get(_plain(claim.written or claim.text))
        if n is None or not claim.subject:
            return n
        earlier = (self._texts[m] for m in range(n - 1, -1, -1))
        named = next((text for text in earlier if not PRONOUN.match(text)), "")
        return n if claim.subject.split()[-1].lower() in named.lower() else None

    def _frame(self, n: int, answer: str) -> list[int]:
        """Return the neighbours that may take a sentence back, unless the answer has them too."""
        own, found = self._sentences[n], []
        if (
            _DOUBTING_LEAD.search(own.lead)
            and (lead := self._copies.get(_plain(own.lead))) is not None
        ):
            found.append(lead)
        if n + 1 < len(self._texts) and self._sentences[n + 1].passage == own.passage:
            found += [n + 1] * bool(_DOUBTING_SEQUEL.match(self._texts[n + 1]))
        return [m for m in found if wording(self._texts[m]).rstrip(":") not in answer]

    def _in_named_rows(self, claim: str) -> Array:
        """Where a claim names a row of a table, the other rows are no evidence."""
        words, named, start = _plain_words(claim), list[int](), 0
        while self._rows and start < len(words):
            runs = (words[start : start + size] for size in range(_LONGEST_NAME, 0, -1))
            run = next((run for run in runs if run in self._rows), ())
            named += self._rows.get(run, [])
            start += len(run) or 1
        allowed: Array = ~np.isin(self._tables, self._tables[named])
        allowed[named] = True
        return allowed

    def _cover(self, matches: Array, weights: Array, merits: Array) -> list[int]:
        """Take the best sentence, and then each that adds most to what has been found."""
        # A word that many sentences have says little about which one is meant.
        shares = weights / np.maximum((matches == 1).sum(axis=1), 1) ** 0.25
        shares /= shares.sum() or 1
        chosen = [int((shares @ matches + merits).round(9).argmax())]
        merits = merits + _NEARNESS_MERIT / (1 + np.abs(np.arange(len(merits)) - chosen[0]))
        while True:
            gains = shares @ np.maximum(matches - matches[:, chosen].max(axis=1)[:, None], 0)
            is_worth = (gains >= _LEAST_GAIN) & (self._sizes <= _ROOM - self._sizes[chosen].sum())
            if not is_worth.any():
                return chosen
            chosen.append(int(np.where(is_worth, gains + merits, -9).round(9).argmax()))

    def _premise(self, rows: list[int]) -> str:
        """Add what a pronoun stands for, and the lead of a list, as far as there is room."""
        texts, room = dict[str, None](), _ROOM - self._sizes[rows].sum()
        for n in rows:
            own = self._sentences[n]
            follows = n and self._sentences[n - 1].passage == own.passage
            before = self._texts[n - 1] if follows and PRONOUN.match(self._texts[n]) else own.lead
            if before and len(before) <= room and before.rstrip(":") not in self._texts[n]:
                texts[before], room = None, room - len(before)
            texts[self._texts[n]] = None
        return joined(list(texts)).replace(":.\n\n", ": ").replace("\n\n", " ")


def _plain(text: str) -> tuple[str, ...]:
    return exact_wording(text.replace("’", "'"))


def _plain_words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))
