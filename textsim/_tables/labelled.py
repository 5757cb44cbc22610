"""All of a table's pairs with their labels or ratings, and what its columns say of the task."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from textsim._base.arrays import Array
from textsim._base.labels import Labels, as_rating, label_key, says_yes
from textsim._tables.cells import is_no_label
from textsim._tables.columns import find_label
from textsim._tables.pairs import WITH_A_GAP, open_pairs, skips, value_in
from textsim._tables.parquet import class_names
from textsim._tables.table import Source, Table, listed, option

_LONGEST_LABEL = 200
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
# How Hugging Face marks a row that has no class.
_NO_CLASS = "-1"
_Row = tuple[int, tuple[str, str], str]


class Labelled(NamedTuple):
    X: list[tuple[str, str]]
    # Floats for ratings, 0 and 1 for no and yes, and otherwise strings.
    y: Any
    columns: list[str]
    is_entailment: bool


def read_labelled(
    source: Source, *, required: bool = False, ratings: bool = False, **options: Any
) -> Labelled:
    """Read all the pairs, with one spelling for each label, or None if there are no labels."""
    with open_pairs(source, **options) as pairs:
        table, used, index = pairs.table, list(pairs.text_indices), pairs.label_index
        if index is None:
            index = find_label(table, used, required=required or ratings, ratings=ratings)
        rows = [
            (p.line, (p.first, p.second), "" if index is None else value_in(table, p, index))
            for p in pairs
        ]
        names = [] if index is None else class_names(table, index)
        # A column that nobody has filled in is as good as absent.
        is_filled = any(label not in (("", _NO_CLASS) if names else ("",)) for *_, label in rows)
        if index is not None and (required or index == pairs.label_index or is_filled):
            used.append(index)
            rows = list(_with_labels(table, index, names, rows))
    if not rows:
        raise table.file.error("there are no pairs below the header, or none that is complete.")
    keys = [table.keys[index] for index in used]
    y = None
    is_entailment = keys[1] in ("hypothesis", "h", "claim") or "entail" in "".join(keys[2:])
    if len(used) > 2:
        labels = Labels(label for _, _, label in rows)
        cells = [(line, label) for line, _, label in rows]
        if ratings or labels.kind == "ratings":
            y = as_ratings(table, cells, "label_column")
        else:
            y = _as_classes(table, cells, labels)
        is_entailment |= labels.mean_entailment
    X = [texts for _, texts, _ in rows]
    return Labelled(X, y, [table.columns[index] for index in used], is_entailment)


def _with_labels(table: Table, index: int, names: list[str], rows: list[_Row]) -> Iterator[_Row]:
    """Yield the rows that have a label, with the names that the file gives its class numbers."""
    # SNLI and MultiNLI put "-" where there was no agreement, and ask that the pair be left out.
    withheld = _NO_CLASS if names else "-" if table.keys[index] == "goldlabel" else None
    is_plain = len(names) == 2 and not says_yes(names[0]) and says_yes(names[1]) is not False
    renamed = {} if is_plain else {str(number): name for number, name in enumerate(names)}
    for line, texts, label in rows:
        if label == withheld:
            table.file.leave_out(WITH_A_GAP, line)
        elif not (is_no_label(label) and skips(table, line, index, "label", label)):
            yield line, texts, renamed.get(label, label)


def as_ratings(table: Table, cells: list[tuple[int, str]], option_name: str) -> Array:
    """Return the numbers in ``cells``, each of which comes with its line."""
    values = {cell: as_rating(cell) for cell in {cell for _, cell in cells}}
    commas = {cell for cell in values if "," in cell}
    # 1,250 is in doubt if no other rating shows its comma to be a decimal mark.
    is_doubtful = all(map(_MAYBE_THOUSANDS.fullmatch, commas)) and any(
        "." in cell or len(cell) > 2 for cell in values.keys() - commas
    )
    for line, cell in cells:
        if values[cell] is None:
            raise table.file.error(
                f"expected a rating, but got {listed([cell])}. Check {option(option_name)}.", line
            )
        if is_doubtful and cell in commas:
            raise table.file.error(
                f"the comma in the rating {cell!r} may mark decimals or thousands. Write the "
                "ratings with one decimal mark and no thousands separator.",
                line,
            )
    return np.array([values[cell] for _, cell in cells])


def _as_classes(table: Table, cells: list[tuple[int, str]], labels: Labels) -> Array:
    lines = {label: line for line, label in reversed(cells)}
    if len(longest := max(lines, key=len)) > _LONGEST_LABEL:
        raise table.file.error(
            f"{listed([longest])} is too long for a label. Check {option('label_column')}.",
            lines[longest],
        )
    numbers = [label for label in labels.counts if as_rating(label) is not None]
    words = [label for label in labels.counts if as_rating(label_key(label)) is None]
    if numbers and words and not labels.is_yes_or_no:
        odd, usual = (numbers, words) if len(numbers) < len(words) else (words, numbers)
        raise table.file.error(
            f"the label {listed(odd[:1])} does not go with the labels {listed(usual)}. Use numbers "
            f"or words throughout, or check {option('label_column')}.",
            lines[odd[0]],
        )
    keys = {spelling: label_key(label) for spelling, label in labels.unified.items()}
    # A column of only y and n keeps its letters, as any other two words do.
    is_letters = all(spelling.lower() in ("y", "n") for spelling in keys)
    values: dict[str, Any] = keys if numbers else labels.unified
    if (set(keys.values()) <= {"0", "1"} and not is_letters) or (numbers and labels.is_yes_or_no):
        values = {spelling: int(bool(says_yes(spelling))) for spelling in keys}
    return np.array([values[label] for _, label in cells])
