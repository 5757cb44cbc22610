"""How often a search puts the right text first, or finds it at all."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from textsim._base.arrays import Array
from textsim.evaluation._figures import Interval, Report, estimated, row_samples


@dataclass(frozen=True, repr=False)
class MatchReport(Report):
    """The result of :func:`evaluate_matches`. Print it for a table.

    A *query* is a left text that has a true match. One that got no row counts as a miss.

    Attributes
    ----------
    top1 : float
        The share of queries whose best row is true.
    recall : float
        The share of the true pairs that are among the rows.
    mrr : float
        The mean, over the queries, of 1 / the rank of the first true row, or 0.
    precision : float
        The share of all the rows that are true, also those of texts that have no true match.
    intervals : dict of str to (low, high)
        The 95% bootstrap intervals of the first three.
    n_queries : int

    Examples
    --------
    >>> evaluate_matches([(0, 3, 0.9)], [(0, 3), (1, 4)]).n_queries
    2
    """

    top1: float
    recall: float
    mrr: float
    precision: float
    intervals: dict[str, Interval]
    n_queries: int

    def __repr__(self) -> str:
        return f"{self.n_queries:,} queries\n{self._table(self.intervals, 'precision')}"


def evaluate_matches(rows: Any, true_pairs: Any, *, random_state: int | None = 0) -> MatchReport:
    """Measure the rows of a search against the pairs that it should find.

    Parameters
    ----------
    rows : iterable of (i, j, score), or frame
        As :func:`textsim.match` or ``DuplicateIndex.query`` returns them. Rows with equal scores
        keep their order.
    true_pairs : iterable of (i, j), or frame
        An ``i`` may have several.
    random_state : int or None, default 0
        Seeds the bootstrap.

    Returns
    -------
    MatchReport

    Examples
    --------
    >>> rows = [(0, 5, 0.9), (0, 7, 0.4), (1, 2, 0.8), (1, 3, 0.7)]
    >>> report = evaluate_matches(rows, [(0, 5), (1, 3)])
    >>> report.top1, report.recall, report.mrr
    (0.5, 1.0, 0.75)
    """
    truth: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    for i, j in _tuples(true_pairs, "true_pairs", ("i", "j")):
        truth[i].add(j)
    if not truth:
        raise ValueError("true_pairs is empty; there is nothing to evaluate.")
    ranked: defaultdict[Hashable, dict[Hashable, None]] = defaultdict(dict)
    for i, j, _ in sorted(_tuples(rows, "rows", ("i", "j", "score")), key=lambda row: -row[2]):
        ranked[i][j] = None
    n_rows = sum(map(len, ranked.values()))
    ranks = [[n for n, j in enumerate(ranked[i], 1) if j in true] for i, true in truth.items()]
    inverses = [1 / own[0] if own else 0.0 for own in ranks]
    found, wanted = ([*map(len, sets)] for sets in (ranks, truth.values()))
    figures = estimated(_measures, row_samples([inverses, found, wanted], random_state))
    return MatchReport(**figures, precision=sum(found) / max(n_rows, 1), n_queries=len(truth))


def _measures(columns: Array) -> dict[str, Array]:
    inverses, found, wanted = columns.mean(axis=-1)
    return {"top1": (columns[0] == 1).mean(axis=-1), "recall": found / wanted, "mrr": inverses}


def _tuples(rows: Any, name: str, fields: tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
    expected = f"{name} must hold rows of ({', '.join(fields)})"
    if hasattr(rows, "to_numpy"):
        rows = rows.to_numpy()[:, : -1 if "margin" in rows else None].tolist()
    if isinstance(rows, dict) or not hasattr(rows, "__iter__"):
        remedy = " Pass its items()." if isinstance(rows, dict) else ""
        raise ValueError(f"{expected}; got {type(rows).__name__}.{remedy}")
    for number, row in enumerate(rows):
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) != len(fields):
            raise ValueError(f"{expected}, but row {number} is {row!r:.60}.")
        if any(value is None or value != value for value in row):
            raise ValueError(f"{expected}, but row {number} is {row!r:.60}. Drop rows with gaps.")
        yield tuple(row)
