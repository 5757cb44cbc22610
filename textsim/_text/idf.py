"""Word weights: learned from texts, built in, uniform, or the user's own."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, repeat
from numbers import Real
from typing import Any, Self

import numpy as np

from textsim._base.arrays import Array
from textsim._base.artefacts import checksum_arrays, pack_words
from textsim._base.cache import Cache, Unchanging, lazy, text_bytes
from textsim._base.validation import Pair
from textsim._lexicon.wordnet import inverse_frequency
from textsim._text.corpus import WordTable


class IdfTable(Unchanging, Mapping[str, float]):
    """A read-only weight for each known word, and ``unseen`` for all others."""

    def __init__(self, weights: Mapping[str, float], unseen: float) -> None:
        self._weights = dict(weights)
        self.unseen = unseen

    @classmethod
    def fit(cls, texts: Iterable[Iterable[str]]) -> Self:
        # Every text has the term None, which so counts the texts.
        counts: Counter[Any] = Counter(chain.from_iterable({None, *terms} for terms in texts))
        n_texts = counts.pop(None)
        words = sorted(counts)
        frequencies = np.array([*map(counts.__getitem__, words), 0])
        *weights, unseen = inverse_frequency(frequencies, n_texts).tolist()
        return cls(dict(zip(words, weights, strict=True)), unseen)

    @classmethod
    def from_user(cls, weights: Mapping[Any, Any]) -> Self:
        for word, weight in weights.items():
            valid = isinstance(weight, Real) and math.isfinite(weight) and float(weight) >= 0
            if not (valid and isinstance(word, str)):
                raise ValueError(
                    f"idf maps {word!r} to {weight!r}; expected a lower-case lemma and a finite "
                    "weight of 0 or more."
                )
        table = {word: float(weight) for word, weight in weights.items()}
        return cls(table, max(table.values(), default=1.0))

    def without(self, texts: Sequence[Iterable[str]]) -> Self:
        """Return what ``fit`` would have given without some of its texts, leaving no trace."""
        # Undoing inverse_frequency gives back the counts.
        n_texts = round(math.exp(self.unseen) / 2 - 1)
        counts = np.rint((n_texts + 1) / np.exp(self.of(self)) - 0.5).astype(np.int64)
        for terms in texts:
            counts[[self.positions[term] for term in set(terms)]] -= 1
        frequencies = np.append(counts[counts > 0], 0)
        *weights, unseen = inverse_frequency(frequencies, n_texts - len(texts)).tolist()
        return type(self)(dict(zip(compress(self, counts > 0), weights, strict=True)), unseen)

    def of(self, words: Iterable[str]) -> Array:
        return np.array([self._weights.get(word, self.unseen) for word in words], dtype=np.float64)

    def of_words(self, table: WordTable) -> Array:
        """Return the weight of each word's lemma, or else of its form."""
        weights = np.fromiter(map(self._weights.get, table.lemmas, repeat(-1)), float, len(table))
        unknown = (weights < 0).nonzero()[0]
        weights[unknown] = self.of(table.words[row].form for row in unknown.tolist())
        return weights

    @lazy
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self._weights)}

    @lazy
    def digest(self) -> str:
        weights = np.array([*self._weights.values(), self.unseen])
        return checksum_arrays({"words": pack_words(self._weights), "weights": weights})

    def __contains__(self, word: object) -> bool:
        return word in self._weights

    def __getitem__(self, word: str) -> float:
        return self._weights[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __hash__(self) -> int:
        return len(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return IdfTable, (self._weights, self.unseen)

    def __repr__(self) -> str:
        return f"<idf of {len(self):,} words>"


Idf = IdfTable | str | None


def weigh_pairs(pairs: Iterable[Pair]) -> int:
    return sum(64 + text_bytes(pair) for pair in pairs)


_fitted: Cache[tuple[Pair, ...], IdfTable] = Cache(
    lambda found: sum(weigh_pairs(p) + text_bytes(idf) + 200 * len(idf) for p, idf in found.items())
)


def fit_idf(
    pairs: Sequence[Pair],
    terms: Callable[[list[str]], Iterable[Iterable[str]]],
    key: Hashable | None,
) -> IdfTable:
    """Learn idf from the distinct texts of ``pairs``, once for all the candidates of a search."""

    def fit() -> IdfTable:
        return IdfTable.fit(terms(list(dict.fromkeys(chain.from_iterable(pairs)))))

    return _fitted.get(key, tuple(pairs), fit)


def check_idf(idf: object) -> Idf:
    if idf is None or isinstance(idf, IdfTable):
        return idf
    if isinstance(idf, Mapping):
        return IdfTable.from_user(idf)
    if isinstance(idf, str) and idf == "builtin":
        return idf
    raise ValueError(
        f"Unknown idf {idf!r:.80}; use 'builtin', None for equal weights, or a mapping from lemma "
        "to weight. 'fit' is for transformers, whose idf_ attribute is such a mapping."
    )


def idf_key(idf: Idf) -> Hashable:
    return idf.digest if isinstance(idf, IdfTable) else idf


def word_weights(idf: Idf, table: WordTable) -> Array:
    return table.once(_weights, idf)


def _weights(table: WordTable, idf: Idf) -> Array:
    if isinstance(idf, IdfTable):
        return idf.of_words(table)
    if idf is None:
        return np.ones(len(table))
    builtin: Array = table.wordnet.idf[table.lemma_ids]
    return builtin
