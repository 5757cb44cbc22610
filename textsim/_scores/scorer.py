"""Corley and Mihalcea's text score: the weighted mean of each word's best match."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from textsim._base.arrays import Array
from textsim._base.cache import Cache
from textsim._base.validation import Pair, check_choice
from textsim._measures.alignment import PairBatch
from textsim._metrics.registry import Metric, check_metric
from textsim._scores.meaning import whole_score
from textsim._scores.rows import cache_key, weigh_rows
from textsim._text.analysis import Analyser
from textsim._text.idf import Idf, IdfTable, check_idf, idf_key

ONE_COLUMN = ("mean", "first", "second")
COLUMN_SUFFIXES = dict.fromkeys(ONE_COLUMN, ("",)) | {
    "separate": ("_first", "_second"),
    "minmax": ("_min", "_max"),
}

# Best matches do not depend on idf, so the folds of a search share them.
_best_matches: Cache[Pair, bytes] = Cache(weigh_rows)


def combine_sides(sides: Array, direction: str) -> Array:
    """Turn one column for each side into the columns that ``direction`` asks for."""
    if direction == "mean":
        combined: Array = (sides[..., :1] + sides[..., 1:]) / 2
        return combined
    if direction == "minmax":
        return np.sort(sides, axis=-1)
    return sides[..., {"first": slice(1), "second": slice(1, 2), "separate": slice(2)}[direction]]


@dataclass(frozen=True)
class TextScorer:
    """Checked options, and the scores that they define."""

    metrics: tuple[Metric, ...]
    direction: str
    idf: Idf
    analyser: Analyser

    @classmethod
    def single(
        cls, metric: object, direction: str, idf: object, lexicon: object, tagger: object
    ) -> Self:
        """Check the options of a function that gives one score for a pair."""
        check_choice("direction", direction, ONE_COLUMN)
        return cls((check_metric(metric),), direction, check_idf(idf), Analyser.of(lexicon, tagger))

    @property
    def _matches_key(self) -> Hashable | None:
        return cache_key(self.analyser.key, *(metric.key for metric in self.metrics))

    @property
    def key(self) -> Hashable | None:
        return cache_key(self._matches_key, self.direction, (idf_key(self.idf),))

    def __call__(self, pairs: Sequence[Pair]) -> Array:
        batch = PairBatch.of(pairs, self.analyser)
        if not isinstance(self.idf, IdfTable) or any(m.scores_whole_texts for m in self.metrics):
            return self.of_batch(batch)

        def match(missing: list[Pair]) -> list[bytes]:
            part = batch if len(missing) == len(pairs) else PairBatch.of(missing, self.analyser)
            best = part.best_scores(self.metrics).T.tobytes()
            bounds = np.append(part.nodes.starts[::2], len(part.words)) * 8 * len(self.metrics)
            return [best[start:stop] for start, stop in pairwise(bounds.tolist())]

        rows = b"".join(_best_matches.get_many(self._matches_key, pairs, match))
        return self.weigh(batch, np.frombuffer(rows).reshape(-1, len(self.metrics)).T)

    def of_batch(self, batch: PairBatch) -> Array:
        by_words = [metric for metric in self.metrics if not metric.scores_whole_texts]
        best = iter(batch.best_scores(by_words) if by_words else ())
        return np.hstack(
            [
                self._whole(batch, metric)
                if metric.scores_whole_texts
                else self.weigh(batch, next(best)[None])
                for metric in self.metrics
            ]
        )

    def _whole(self, batch: PairBatch, metric: Metric) -> Array:
        sides = batch.in_parts(lambda part: whole_score(part, metric, self.idf).sides)
        return combine_sides(np.concatenate(sides), self.direction)

    def weigh(self, batch: PairBatch, best: Array) -> Array:
        weights = batch.weights(self.idf)
        return np.hstack([combine_sides(batch.mean(row, weights), self.direction) for row in best])
