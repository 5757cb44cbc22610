"""Keeping one text of each group of duplicates."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from textsim._base.arrays import Array, number_distinct
from textsim._base.progress import progress_bar
from textsim._base.validation import check_texts
from textsim._search.exact import ExactScore
from textsim._search.facts import LOOSE, facts_of, unless_reversed
from textsim._search.rarity import scorer_for
from textsim._search.search import BLOCK, Search, check_limits
from textsim._search.sketches import Sketcher, Sketches

_THRESHOLD, _MODEL_THRESHOLD = 0.8, 0.5
_MATCHES = 3


@dataclass(frozen=True, repr=False)
class Deduplication:
    """The result of :func:`deduplicate`.

    Attributes
    ----------
    kept : list of int
        The positions of the texts to keep, in order.
    groups : list of list of int
        Each kept text that has duplicates, followed by them. The largest group comes first.
    """

    kept: list[int]
    groups: list[list[int]]

    def __repr__(self) -> str:
        n_dropped = sum(map(len, self.groups)) - len(self.groups)
        return f"<{len(self.kept):,} kept, {n_dropped:,} duplicates in {len(self.groups):,} groups>"


def deduplicate(
    texts: Iterable[str],
    *,
    threshold: float | None = None,
    model: Any = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Deduplication:
    """Keep the first of each group of texts that say the same.

    Every member reaches the threshold with its group's kept text, so groups cannot chain. The
    score is "meaning", with idf from the texts. Blank texts are all kept.

    Parameters
    ----------
    texts : iterable of str
    threshold : float, optional
        The least score of a duplicate. The default is 0.8, or 0.5 with a model. Above 0.5 and
        without a model, opposites and texts that differ in a number, a date or a code stay apart,
        however alike they are otherwise.
    model : classifier, optional
        Score by this fitted model's probability of the positive label.
    pos_label, n_jobs, progress
        As in :class:`DuplicateIndex`.

    Returns
    -------
    Deduplication
        ``kept`` has the positions of the texts to keep. ``groups`` has a list for each of those
        that has duplicates, the kept text first.

    See Also
    --------
    match : For the matches between two lists.

    Examples
    --------
    >>> result = deduplicate(["Turn the light on", "Turn the light off", "turn the lights on!"])
    >>> result.kept, result.groups
    ([0, 1], [[0, 2]])
    """
    check_limits(1, threshold)
    if threshold is None:
        threshold = _THRESHOLD if model is None else _MODEL_THRESHOLD
    texts = check_texts(texts, "texts")
    scorer = scorer_for(texts)
    exact, sketcher = ExactScore.of(scorer, model, pos_label, n_jobs), Sketcher(scorer)
    if model is None and threshold > LOOSE:
        exact = ExactScore(partial(unless_reversed, scorer), True, n_jobs=n_jobs)
        sketcher = Sketcher(scorer, facts_of)
    # Blank texts get a number each, so that they are no copies of one another.
    distinct, copies = number_distinct([t if t.strip() else n for n, t in enumerate(texts)])
    originals = np.array([text if isinstance(text, str) else "" for text in distinct], dtype=object)
    leaders = _leaders(originals, sketcher, exact, threshold, progress)
    leaders = np.unique(copies, return_index=True)[1][leaders[copies]]

    is_kept = leaders == np.arange(len(texts))
    groups: dict[int, list[int]] = {}
    for member in np.flatnonzero(~is_kept).tolist():
        leader = int(leaders[member])
        groups.setdefault(leader, [leader]).append(member)
    ordered = sorted(groups.values(), key=lambda group: (-len(group), group[0]))
    return Deduplication(np.flatnonzero(is_kept).tolist(), ordered)


def _leaders(
    texts: Array, sketcher: Sketcher, exact: ExactScore, threshold: float, progress: bool
) -> Array:
    """Return the kept text of each text, going through them a block at a time."""
    new_search = partial(Search, sketcher, exact, small_pool=0)
    leaders, kept, kept_rows = np.arange(len(texts)), new_search(), np.empty(len(texts), np.intp)
    waiting, start = np.empty(0, dtype=np.intp), 0
    with progress_bar("Deduplicating", total=len(texts), unit="text", show=progress) as bar:
        while len(block := np.append(waiting, np.arange(start, min(start + BLOCK, len(texts))))):
            start += BLOCK
            sketches = sketcher(own := texts[block].tolist())
            found = kept.query(own, _MATCHES, threshold, sketches)
            is_earlier = kept_rows[found.j] < block[found.i]
            found = found._replace(scores=found.scores + is_earlier).best(1)
            leaders[block[found.i]] = kept_rows[found.j]

            new = np.delete(np.arange(len(block)), found.i)
            is_apart = _apart(texts[block[new]], sketches.take(new), new_search, threshold)
            chosen = new[is_apart]
            kept_rows[kept.add([own[n] for n in chosen], sketches.take(chosen))] = block[chosen]
            # The others now have a kept text to find.
            waiting = block[new[~is_apart]]
            bar.update(len(block) - len(waiting))
    return leaders


def _apart(
    texts: Array, sketches: Sketches, new_search: Callable[[], Search], threshold: float
) -> Array:
    """Mark the texts that match no earlier marked one."""
    is_apart, doubtful = np.ones(len(texts), dtype=bool), np.arange(len(texts))
    while len(doubtful) > 1:
        search = new_search()
        search.add(texts[doubtful].tolist(), sketches.take(doubtful))
        i, j, _ = search.within(_MATCHES, threshold)
        for earlier, later in zip(doubtful[i].tolist(), doubtful[j].tolist(), strict=True):
            is_apart[later] &= not is_apart[earlier]
        # A text with a full list of matches may have more.
        doubtful = doubtful[np.bincount(np.append(i, j), minlength=len(doubtful)) >= _MATCHES]
        doubtful = doubtful[is_apart[doubtful]]
    return is_apart
