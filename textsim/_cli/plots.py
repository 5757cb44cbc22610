"""Saving plots with no screen."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from textsim._base.extras import import_extra
from textsim._base.files import atomic_write
from textsim._cli.inputs import check_output


def check_plot(path: str | None, *inputs: str | None) -> None:
    if path is None:
        return
    import_extra("matplotlib", extra="plot", purpose="--plot")
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"Cannot write a plot to {path}; end its name with .png, .svg or .pdf.")
    check_output(path, *inputs)


def save_plots(path: str, grid: Sequence[Sequence[Callable[..., Any]]]) -> None:
    """Draw a grid of panels, each by a function of ``ax``, into one file."""
    figures = import_extra("matplotlib.figure", extra="plot", purpose="--plot")
    figure = figures.Figure(figsize=(4 * len(grid[0]), 3.6 * len(grid)), layout="constrained")
    for row, axes in zip(
        grid, figure.subplots(len(grid), len(grid[0]), squeeze=False), strict=True
    ):
        for draw, ax in zip(row, axes, strict=True):
            draw(ax=ax)
    with atomic_write(Path(path).expanduser()) as stream:
        figure.savefig(stream, format=Path(path).suffix[1:].lower(), dpi=120)
