"""How well scores tell two labels apart, whatever the threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textsim._base.arrays import Array
from textsim._estimators.threshold import best_threshold
from textsim.evaluation._bootstrap import Interval

FIGURES = ("auc", "best_threshold", "missed", "falsely_accepted")


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Separation:
    """The part of a report that needs scores, and both positive and other pairs."""

    auc: float | None = None
    best_threshold: float | None = None
    missed: float | None = None
    falsely_accepted: float | None = None

    def _advice(self) -> str:
        if self.auc is None:
            return ""
        doubt = "\nThe positive pairs score lower. Is the other label the positive one?"
        return (
            f"\n\nThe best threshold is {self.best_threshold}: accepting the scores above it "
            f"makes the fewest mistakes.\nIt misses {self.missed:.1%} of the positive pairs, and "
            f"falsely accepts {self.falsely_accepted:.1%} of the others.\nIt was chosen on these "
            f"same pairs, so expect it to do worse on new ones.{doubt * (self.auc < 0.5)}"
        )


def separation(scores: Array, is_positive: Array) -> tuple[dict[str, Any], dict[str, Interval]]:
    """Return the fields of a `Separation`, and DeLong's 95% interval of the AUC."""
    from scipy.stats import rankdata

    if is_positive.all() or not is_positive.any():
        return {}, {}
    ranks = rankdata(scores)
    # For each pair, the share of the other label's pairs that score lower.
    wins, losses = (
        (ranks[own] - rankdata(scores[own])) / (~own).sum() for own in (is_positive, ~is_positive)
    )
    auc = float(wins.mean())
    reach = 1.96 * float(np.sqrt(wins.var() / len(wins) + losses.var() / len(losses)))
    exact = best_threshold(scores, is_positive, "accuracy")
    accepted = scores > exact
    # It is short enough to copy, and decides each pair as the exact one does.
    short = (round(exact, digits) for digits in range(2, 17))
    threshold = next((cut for cut in short if np.array_equal(scores > cut, accepted)), exact)
    shares = float((~accepted)[is_positive].mean()), float(accepted[~is_positive].mean())
    figures = dict(zip(FIGURES, (auc, threshold, *shares), strict=True))
    return figures, {"auc": (max(auc - reach, 0.0), min(auc + reach, 1.0))}
