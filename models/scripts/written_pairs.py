"""Pairs from the groups of texts that a language model wrote and labelled for this project."""

from itertools import combinations, product
from pathlib import Path

from generated_pairs import Generated

from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path
from textsim.datasets import read_pairs

WRITTEN = sorted((Path(__file__).parents[1] / "data").glob("written-*.txt"))


def written_groups():
    """Yield each group's pairs. A development set must take whole groups."""
    for path in WRITTEN:
        name = path.stem.replace("-", " ")
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                pairs = _pairs(*line.split(" | "))
                yield [pair._replace(kind=f"{name}, {pair.kind}") for pair in pairs]


def _pairs(text, *others):
    same, loose, implied, different = (
        [other[2:] for other in others if other[0] == mark] for mark in "=~>!"
    )
    is_passage = not (same or loose)
    for n, pair in enumerate(combinations([text, *same], 2)):
        yield Generated(*pair[:: (-1) ** n], 1, 1, "same")
    for pair in combinations([text, *loose], 2):
        yield Generated(*pair, 1, None, "loose")
    for pair in product([text, *same], implied):
        yield Generated(*pair, None, 1, "implied")
        if not is_passage:
            yield Generated(*pair[::-1], None, 0, "not implied")
    for pair in product([text, *same, *loose], different):
        yield Generated(*pair, None if is_passage else 0, 0, "different")


def example_pairs():
    for pair, label in zip(*read_pairs(shipped_path(EXAMPLE_PAIRS)), strict=True):
        yield Generated(*pair, int(label == "duplicate"), None, "written pairs, example")
