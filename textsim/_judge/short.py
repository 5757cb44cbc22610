"""Judging a pair that is short enough to be read whole, by one pass of the network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from textsim._base.arrays import Array
from textsim._base.artefacts import JUDGE, JUDGE_TOKENISER, shipped_path
from textsim._base.cache import Cache, load_once, text_bytes
from textsim._base.validation import Pair
from textsim._judge.facts import CONFLICT, DIFFER, cased_forms, checked, in_figures
from textsim._judge.language import is_unreadable
from textsim._networks.served import ServedNetwork
from textsim._text.analysis import Analyser

# Of the network's belief, this share is left where an exact fact speaks against it.
_LEFT_BY_A_FACT = 0.001
# Only in texts on one subject are two facts sure to be about the same thing.
_LIKENESS_POWER = 4
# The network's paraphrase output is too strict alone, so its cosine is added, by a weight that
# was chosen on development sets. The other two constants calibrate the sum.
_COSINE_WEIGHT, _MIDDLE, _SLOPE = 6, 3.4, 0.8


class Finding(NamedTuple):
    """Each is a probability, or a likeness from 0 to 1."""

    # The second text follows from the first, or conflicts with it; and the other way round.
    follows: float
    conflicts: float
    follows_back: float
    conflicts_back: float
    same: float
    # Two estimates of likeness: a sentence encoder's cosine, and a reader's rating.
    cosine: float
    rating: float

    def turned(self) -> "Finding":
        return Finding(*self[2:4], *self[:2], *self[4:])


EQUAL = Finding(1, 0, 1, 0, 1, 1, 1)
# Where we cannot judge, we do not accept. How alike the texts are is then left to their words.
UNJUDGED = Finding(0, 0, 0, 0, 0, np.nan, np.nan)


class _Prepared(NamedTuple):
    """A pair as the network is to read it, and how far its facts agree."""

    pair: Pair
    agreement: int
    is_readable: bool


_prepared: Cache[Pair, _Prepared] = Cache(lambda found: 3 * sum(map(text_bytes, found)))


@load_once
def shipped_network() -> ServedNetwork:
    graph, tokeniser = (shipped_path(name).read_bytes() for name in (JUDGE, JUDGE_TOKENISER))
    return ServedNetwork(graph, tokeniser, is_shipped=True)


def reading_order(pair: Pair) -> Pair:
    """The network has learned to read the longer text first. One order makes it symmetric."""
    first, second = pair
    return pair if (len(first), first) >= (len(second), second) else (second, first)


def wording(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!。！ ")


def exact_wording(text: str) -> tuple[str, ...]:
    """Texts that agree in this are the same, with no need of the network."""
    return wording(text), *cased_forms(text)


@dataclass(frozen=True)
class Judge:
    analyser: Analyser
    n_jobs: int | None = None
    progress: bool = False

    def __call__(self, pairs: Sequence[Pair]) -> list[Finding]:
        tidy = [(_tidy(first), _tidy(second)) for first, second in pairs]
        found = self._in_order(list(dict.fromkeys(map(reading_order, tidy))))
        return [found[pair] if pair in found else found[pair[::-1]].turned() for pair in tidy]

    def states(self, pairs: Sequence[Pair]) -> Array:
        """Return the network's pooled state for each pair, which is the same in either order."""
        ordered = [reading_order((_tidy(first), _tidy(second))) for first, second in pairs]
        respelt = [own.pair for own in self._prepared(ordered)]
        readings = shipped_network().read(respelt, self.n_jobs, self.progress)
        return np.array([own.state for own in readings], np.float64)

    def _prepared(self, pairs: list[Pair]) -> list[_Prepared]:
        def prepare(new: list[Pair]) -> Iterator[_Prepared]:
            analyses = self.analyser([text for pair in new for text in pair])
            for pair, own, other in zip(new, analyses[::2], analyses[1::2], strict=True):
                is_readable = bool(pair[1]) and not is_unreadable(own, other)
                yield _Prepared(*checked(pair, (own, other)), is_readable)

        return _prepared.get_many(self.analyser.key, pairs, prepare)

    def _in_order(self, pairs: list[Pair]) -> dict[Pair, Finding]:
        found: dict[Pair, Finding] = {}
        asked: dict[Pair, tuple[Pair, int]] = {}
        for pair, (respelt, agreement, is_readable) in zip(
            pairs, self._prepared(pairs), strict=True
        ):
            if exact_wording(respelt[0]) == exact_wording(respelt[1]):
                found[pair] = EQUAL
            elif not is_readable:
                found[pair] = UNJUDGED
            else:
                asked[pair] = respelt, agreement
        if asked:
            respellings, agreements = zip(*asked.values(), strict=True)
            readings = shipped_network().read(respellings, self.n_jobs, self.progress)
            scores, _, cuts = zip(*readings, strict=True)
            rows = _with_facts(_chances(np.array(scores)), np.array(agreements))
            rows[np.array(cuts)] = UNJUDGED
            found.update(zip(asked, map(Finding._make, rows.tolist()), strict=True))
        return found


def _tidy(text: str) -> str:
    return in_figures(" ".join(text.split()))


def _chances(scores: Array) -> Array:
    """The network gives contradiction, entailment and neutral each way, and then the rest."""
    forward, backward = (softmax(scores[:, n : n + 3], axis=1)[:, 1::-1] for n in (0, 3))
    cosines, ratings = scores[:, 7:].clip(0, 1).T
    odds = scores[:, 6] + _COSINE_WEIGHT * cosines
    return np.column_stack([forward, backward, expit(_SLOPE * (odds - _MIDDLE)), cosines, ratings])


def _with_facts(rows: Array, agreements: Array) -> Array:
    """A conflicting fact is a contradiction where the text would follow, or is much alike."""
    follows, conflicts, same, cosines = rows[:, 0:4:2], rows[:, 1:4:2], rows[:, 4], rows[:, 5:6]
    moving = (1 - _LEFT_BY_A_FACT) * (agreements == CONFLICT)[:, None]
    conflicts += moving * (follows + (1 - follows - conflicts) * cosines**_LIKENESS_POWER)
    follows *= 1 - moving
    same[agreements >= DIFFER] *= _LEFT_BY_A_FACT
    return rows
