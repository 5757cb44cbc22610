"""What every plot needs. Plots need the ``plot`` extra."""

from typing import Any

from textsim._base.extras import import_extra


def axes_or_new(ax: Any, size: tuple[float, float] = (5, 4.5)) -> Any:
    if ax is not None:
        return ax
    pyplot = import_extra("matplotlib.pyplot", extra="plot", purpose="Plotting")
    return pyplot.subplots(figsize=size, layout="constrained")[1]
