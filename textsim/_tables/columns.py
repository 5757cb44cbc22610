"""Choosing columns: as the user says, else by their usual names, else by what they hold."""

import re
from collections.abc import Callable, Iterable, Sequence

from textsim._base.labels import as_rating, is_usual_label, says_yes
from textsim._tables.cells import is_code, is_no_label, is_value, stripped
from textsim._tables.names import (
    ID_NAMES,
    LABEL_NAMES,
    NOTE_WORDS,
    PAIR_HALVES,
    RATING_NAMES,
    TEXT_NAMES,
    last_word,
    name_key,
    named_pairs,
)
from textsim._tables.table import Column, Table, listed, option

_TIME = re.compile(r"\d{4}-\d\d-\d\d")


def column_index(table: Table, column: Column, option_name: str) -> int:
    """Return the position of the column with this name, or this number counted from 1."""
    if isinstance(column, str):
        if table.columns.count(column) == 1:
            return table.columns.index(column)
        if (index := find_named(table, [name_key(column)], (), option_name)) is not None:
            return index
    if str(column).strip().isdecimal() and 1 <= int(column) <= len(table.columns):
        return int(column) - 1
    raise table.file.error(
        f"there is no column {column!r}. The columns are {listed(table.columns)}; give "
        f"{option(option_name)} their names, or their numbers counted from 1."
    )


def find_named(
    table: Table, names: Iterable[str], taken: Sequence[int], option_name: str
) -> int | None:
    """Return the position of the first of ``names`` that a column not yet taken has."""
    for name in names:
        found = [index for index in _named(table, [name]) if index not in taken]
        if len(found) > 1:
            raise table.file.error(
                f"columns {found[0] + 1} and {found[1] + 1} are both named "
                f"{table.columns[found[0]]!r}. Choose by number with {option(option_name)}."
            )
        if found:
            return found[0]
    return None


def find_pair(table: Table, chosen: Sequence[Column], taken: Sequence[int]) -> list[int]:
    """Return the positions of the first and the second text."""
    if chosen:
        found = [column_index(table, column, "text_columns") for column in chosen]
        if len({*found, *taken}) < len(found) + len(taken):
            raise table.file.error(f"one column is chosen twice. Check {option('text_columns')}.")
    elif pairs := named_pairs(table.keys):
        found = _unless_ids(table, [_named(table, pair) for pair in pairs], taken)
    elif PAIR_HALVES.intersection(table.keys):
        found = []  # One text's column is missing, and another must not stand in for it.
    else:
        found = _text_like(table, taken, count=2)
    if len(found) != 2:
        raise _undecided(table, "which two columns hold the texts", "text_columns")
    return found


def find_text(table: Table, option_name: str) -> int:
    """Return the position of the one column of texts."""
    if len(table.columns) == 1:
        return 0
    usual = [[n] for n in _named(table, ["text"]) or _named(table, TEXT_NAMES)]
    found = _unless_ids(table, usual, ()) if usual else _text_like(table, (), count=1)
    return _only(table, found, "text", option_name)


def _named(table: Table, names: Iterable[str]) -> list[int]:
    return [n for name in names for n, key in enumerate(table.keys) if key == name]


def _unless_ids(table: Table, choices: list[list[int]], taken: Sequence[int]) -> list[int]:
    """Return the columns with the usual names, unless those hold ids and others the texts."""
    texts = [choice for choice in choices if not all(_mostly(table, n, is_code) for n in choice)]
    usual = [n for choice in texts or choices for n in choice]
    prose = [n for n in _others(table, [*taken, *usual]) if _is_prose(table, n)]
    if texts or len(prose) < len(choices[0]):
        return usual
    return sorted(
        (n for n in prose if any(s in table.keys[n] for s in TEXT_NAMES)),
        key=table.keys.__getitem__,
    )


def find_texts(table: Table) -> list[int]:
    """Return the positions of all the columns of text: not ids, numbers, dates or labels."""

    def is_text(text: str) -> bool:
        return any(map(str.isalpha, text)) and not is_value(text) and not _TIME.match(text)

    found = [
        index
        for index in _others(table, ())
        if _mostly(table, index, is_text)
        and last_word(table.columns[index]) != "id"
        and not any(isinstance(row.cells[index], list | dict) for row in table.sample)
    ]
    return found or _others(table, ()) or list(range(len(table.columns)))


def find_label(table: Table, texts: Sequence[int], *, required: bool, ratings: bool) -> int | None:
    """Return the position of the labels or ratings, or None if the table has none."""
    index = find_named(table, RATING_NAMES * ratings + LABEL_NAMES, texts, "label_column")
    if index is not None:
        return index
    others = _others(table, texts)
    # Under an unfamiliar name, 0 and 1 may be any flag, unless nothing else is there.
    candidates = [] if table.has_header and len(others) > 1 else others
    found = [index for index in candidates if _mostly(table, index, _is_label)]
    if not found and len(others) == 1 and not table.has_header:
        values = _values(table, others[0])
        found = others if len(set(values)) < len(values) else []
    if not found:
        named = [index for index in _named(table, RATING_NAMES) if index in others]
        is_alone = len(others) == 1 and (ratings or not table.has_header)
        rated = [n for n in (others if is_alone else named[:1]) if _mostly(table, n, _is_number)]
        found = [index for index in rated if required or _is_complete(table, index)]
    return _only(table, found, "label") if found or required else None


def _is_label(text: str) -> bool:
    return is_usual_label(text) or says_yes(text) is not None


def _is_number(text: str) -> bool:
    return as_rating(text) is not None


def _is_complete(table: Table, index: int) -> bool:
    """Tell whether each of the first rows has a rating. Nobody asked for them, so only warn."""
    if gaps := [row.line for row in table.sample if not _is_number(stripped(row.cells[index]))]:
        remedy = f"to read them, give {option('label_column')} and {option('missing', 'skip')}"
        what = f"the ratings in the column {table.columns[index]!r}, which has a gap; {remedy}"
        table.file.leave_out(what, gaps[0])
    return not gaps


def find_rating(table: Table, words: Sequence[int]) -> int:
    """Return the position of the ratings."""
    index = find_named(table, RATING_NAMES, words, "rating_column")
    if index is not None:
        return index
    others = _all_that_is_left(table, words, 1) or _others(table, words)
    return _only(table, [n for n in others if _mostly(table, n, _is_number)], "rating")


def _only(table: Table, found: list[int], kind: str, option_name: str = "") -> int:
    if len(found) != 1:
        raise _undecided(table, f"which column holds the {kind}s", option_name or f"{kind}_column")
    return found[0]


def _mostly(table: Table, index: int, test: Callable[[str], bool]) -> bool:
    """Tell whether ``test`` holds for at least half of a column's first values."""
    values = [value for value in _values(table, index) if not is_no_label(value)]
    return bool(values) and 2 * sum(map(test, values)) >= len(values)


def _values(table: Table, index: int) -> list[str]:
    return [text for row in table.sample if (text := stripped(row.cells[index]))]


def _is_prose(table: Table, index: int) -> bool:
    is_note = last_word(table.columns[index]) in NOTE_WORDS
    return not is_note and _mostly(table, index, lambda text: " " in text or not text.isascii())


def _others(table: Table, taken: Sequence[int]) -> list[int]:
    """Return the remaining columns, less those that are empty, number the rows or hold a note."""
    others = []
    for index, key in enumerate(table.keys):
        values = _values(table, index)
        is_counter = len(values) > 2 and any(
            values == [str(first + step) for step in range(len(values))] for first in (0, 1)
        )
        is_note = (
            not (table.has_header and key)
            and 2 * len(values) <= len(table.sample)
            and not any(map(is_value, values))
        )
        if values and not (is_counter or is_note) and index not in taken and key not in ID_NAMES:
            others.append(index)
    return others


def _all_that_is_left(table: Table, taken: Sequence[int], count: int) -> list[int]:
    """Return the remaining columns of a table without a header, if they leave no choice."""
    left = [index for index in range(len(table.columns)) if index not in taken]
    return left if len(left) == count and not table.has_header else []


def _text_like(table: Table, taken: Sequence[int], count: int) -> list[int]:
    found = _all_that_is_left(table, taken, count) or [
        index
        for index in _others(table, taken)
        if table.keys[index] not in LABEL_NAMES and not _mostly(table, index, is_value)
    ]
    tests: list[Callable[[int], bool]] = [
        lambda n: _mostly(table, n, lambda text: " " in text or not text.isupper()),  # not tags
        lambda n: _mostly(table, n, lambda text: " " in text),  # not codes or categories
        lambda n: last_word(table.columns[n]) not in NOTE_WORDS,
    ]
    for test in tests:
        if len(found) > count:
            found = list(filter(test, found))
    return found


def _undecided(table: Table, question: str, option_name: str) -> ValueError:
    if table.has_header or not table.sample:
        seen, line = f"The columns are {listed(table.columns)}", None
    else:
        line, cells = table.sample[0]
        seen = f"There is no header, and the first row is {listed(cells)}"
    is_unsplit = len(table.columns) == 1 and table.separator is not None
    return table.file.error(
        f"cannot tell {question}. {seen}. "
        + (
            f"If that should be several, give the {option('separator')}."
            if is_unsplit
            else f"Choose by name, or by number from 1, with {option(option_name)}."
        ),
        line,
    )
