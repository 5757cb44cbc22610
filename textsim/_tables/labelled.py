"""All of a table's pairs and labels, and what its columns say of the task."""

from typing import Any, NamedTuple

import numpy as np

from textsim._base.arrays import Array
from textsim._base.labels import Labels, as_rating, label_key, says_yes
from textsim._tables.cells import stripped
from textsim._tables.names import name_key
from textsim._tables.pairs import PairTable
from textsim._tables.table import Table, listed, option

_LONGEST_LABEL = 200


class Labelled(NamedTuple):
    X: list[tuple[str, str]]
    # Floats for ratings, 0 and 1 for no and yes, and otherwise strings.
    y: Any
    columns: list[str]
    is_entailment: bool


def collect_pairs(pairs: PairTable, *, ratings: bool = False) -> Labelled:
    """Read all the pairs, with one spelling for each label."""
    table, texts, spellings = pairs.table, [], []
    first_lines: dict[str, int] = {}
    for pair in pairs:
        texts.append((pair.first, pair.second))
        if pairs.label_index is not None:
            spellings.append(spelling := stripped(pair.label))
            first_lines.setdefault(spelling, pair.line)
    if not texts:
        raise table.origin.error(
            "there are no pairs below the header"
            + ", or none with a label" * bool(table.sample)
            + "."
        )
    used = [*pairs.text_indices, pairs.label_index]
    columns = [table.columns[index] for index in used if index is not None]
    keys = list(map(name_key, columns))
    is_entailment = keys[1] in ("hypothesis", "h") or "entail" in "".join(keys[2:])
    if pairs.label_index is None:
        return Labelled(texts, None, columns, is_entailment)
    labels = Labels(spellings)
    _check_spellings(first_lines, labels, table, ratings=ratings)
    y = _values(spellings, labels, ratings=ratings)
    return Labelled(texts, y, columns, is_entailment or labels.mean_entailment)


def _check_spellings(lines: dict[str, int], labels: Labels, table: Table, *, ratings: bool) -> None:
    for spelling, line in lines.items():
        if len(spelling) > _LONGEST_LABEL:
            raise table.origin.error(
                f"{listed([spelling])} is too long for a label. Check {option('label_column')}.",
                line,
            )
    numbers = [label for label in labels.counts if as_rating(label) is not None]
    words = [label for label in labels.counts if as_rating(label_key(label)) is None]
    if ratings and (stray := [label for label in lines if as_rating(label) is None]):
        raise table.origin.error(
            f"expected a rating, but got {listed(stray[:1])}. Check {option('label_column')}.",
            lines[stray[0]],
        )
    if numbers and words and not labels.is_yes_or_no:
        odd, usual = (numbers, words) if len(numbers) < len(words) else (words, numbers)
        raise table.origin.error(
            f"the label {listed(odd[:1])} does not go with the labels {listed(usual)}. Use numbers "
            f"or words throughout, or check {option('label_column')}.",
            lines[odd[0]],
        )


def _values(spellings: list[str], labels: Labels, *, ratings: bool) -> Array:
    if ratings or labels.kind == "ratings":
        return np.array([as_rating(spelling) for spelling in spellings])
    keys = {spelling: label_key(label) for spelling, label in labels.unified.items()}
    has_numbers = any(as_rating(label) is not None for label in labels.counts)
    # A column of only y and n keeps its letters, as any other two words do.
    is_letters = all(spelling.lower() in ("y", "n") for spelling in keys)
    values: dict[str, Any] = keys if has_numbers else labels.unified
    if (set(keys.values()) <= {"0", "1"} and not is_letters) or (
        has_numbers and labels.is_yes_or_no
    ):
        values = {spelling: int(bool(says_yes(spelling))) for spelling in keys}
    return np.array([values[spelling] for spelling in spellings])
