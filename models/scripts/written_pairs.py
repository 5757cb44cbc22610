"""Pairs from the groups of texts that a language model wrote and labelled for this project."""

from itertools import combinations, product
from pathlib import Path

from generated_pairs import Generated

from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path
from textsim.datasets import read_pairs

FOLDER = Path(__file__).parents[1] / "data"
WRITTEN, RETOLD = (sorted(FOLDER.glob(f"{name}-*.txt")) for name in ("written", "retold"))
# The least rating of a paraphrase. Two texts contradict each other (0), tell of different
# facts (1), share a part (2), differ in minor details (3), or give the same facts (4).
_SAME_FROM = 3


def _lines(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


def written_groups():
    """Yield each group's pairs. A development set must take whole groups."""
    for path in WRITTEN:
        name = path.stem.replace("-", " ")
        for texts in _lines(path):
            yield [pair._replace(kind=f"{name}, {pair.kind}") for pair in _pairs(*texts)]


def retold_pairs():
    """Yield two writers' versions of one thing, and whether they say the same.

    None is for training: a model that learns from them ranks real pairs worse.
    """
    for path in RETOLD:
        for first, second, rating in _lines(path):
            yield Generated(first, second, int(int(rating) >= _SAME_FROM), None, "retold")


def reworded_remarks():
    """Yield short pairs whose words do not show whether they agree. None is for training."""
    yield from _marked_pairs("reworded-remarks.txt", positive="=")


def cited_claims():
    """Yield a source, a claim, and whether it supports all of it. None is for training."""
    yield from _marked_pairs("cited-claims.txt", positive=">")


def _marked_pairs(name, positive):
    for text, *others in _lines(FOLDER / name):
        yield from ((text, other[2:], int(other[0] == positive)) for other in others)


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
