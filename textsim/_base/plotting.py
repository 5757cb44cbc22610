"""What every plot needs. Plots need the ``plot`` extra."""

from typing import Any

from textsim._base.extras import import_extra


def axes_or_new(ax: Any, size: tuple[float, float] = (5, 4.5)) -> Any:
    if ax is not None:
        return ax
    pyplot = import_extra("matplotlib.pyplot", extra="plot", purpose="Plotting")
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def scatter(ax: Any, ratings: Any, scores: Any) -> Any:
    ax = axes_or_new(ax)
    size = max(4, min(25, 5000 // (len(scores) + 1)))
    ax.scatter(ratings, scores, s=size, alpha=0.6, linewidths=0)
    ax.set(xlabel="people's rating", ylabel="score")
    return ax
