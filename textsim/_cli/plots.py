"""Saving plots with no screen."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from textsim._base.extras import import_extra
from textsim._base.files import atomic_write
from textsim._cli.inputs import check_output


def plot_saver(path: str | None, *inputs: str | None) -> Callable[[Any], None]:
    """Check ``path`` before any work. Return what draws a grid of functions of ``ax`` there."""
    if path is None:
        return lambda _: None
    figures = import_extra("matplotlib.figure", extra="plot", purpose="--plot")
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise ValueError(f"Cannot write a plot to {path}; end its name with .png, .svg or .pdf.")
    check_output(path, *inputs)

    def save(grid: Any) -> None:
        figure = figures.Figure(figsize=(4 * len(grid[0]), 3.6 * len(grid)), layout="constrained")
        for place, draw in enumerate((draw for row in grid for draw in row), 1):
            draw(ax=figure.add_subplot(len(grid), len(grid[0]), place))
        with atomic_write(Path(path).expanduser()) as stream:
            figure.savefig(stream, format=suffix[1:], dpi=120)

    return save
