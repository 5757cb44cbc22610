"""The file in which a person says which rows are duplicates."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from textsim._base.labels import says_yes
from textsim._cli.inputs import new_names
from textsim._search.deduplication import Deduplication, Link
from textsim._tables import open_table, open_writer
from textsim._tables.cells import as_text, stripped
from textsim._tables.table import Table

Decisions = dict[tuple[int, int], bool]

_COLUMNS = ["decision", "status", "score", "reasons", "line1", "line2"]


class Review:
    """A pair is known by its rows' contents, so either file may be sorted, and the input grow."""

    def __init__(self, table: Table, rows: Sequence[Any]) -> None:
        self._table, self._rows, self._marks, seen = table, rows, list[str](), Counter[str]()
        for row in rows:
            content = ascii(list(map(as_text, row.cells))).encode()
            seen[mark := hashlib.blake2b(content, digest_size=6).hexdigest()] += 1
            # The letters keep a spreadsheet from taking it for a number.
            self._marks.append(f"r{mark}n{seen[mark]}")

    def write(self, path: str, result: Deduplication, decisions: Decisions) -> None:
        """List the pairs for review, then those that have been decided, and then the merges."""
        sides = [f"{name}_{side}" for name in self._table.columns for side in (1, 2)]
        columns = [*_COLUMNS, *new_names(sides, [*_COLUMNS, "pair"], "file_"), "pair"]
        lists: dict[str, list[Any]] = {
            "review": result.review,
            "decided": [(i, j, None, ()) for i, j in decisions],
            "merged": [link for link in result.merged if link[:2] not in decisions],
        }
        with open_writer(path, columns) as writer:
            for status, links in lists.items():
                writer.write_all(self._line(Link(*link), status, decisions) for link in links)

    def _line(self, link: Link, status: str, decisions: Decisions) -> list[Any]:
        first, second = self._rows[link.i], self._rows[link.j]
        answer = {True: "yes", False: "no", None: None}[decisions.get(link[:2])]
        cells = [cell for both in zip(first.cells, second.cells, strict=True) for cell in both]
        own = answer, status, link.score and round(link.score, 3), "; ".join(link.reasons)
        pair = f"{self._marks[link.i]}-{self._marks[link.j]}"
        return [*own, first.line, second.line, *cells, pair]

    def read(self, path: str) -> Decisions:
        places = {mark: place for place, mark in enumerate(self._marks)}
        decisions: Decisions = {}
        for table, line, answer, pair in _answers(path):
            rows = [places.get(mark, -1) for mark in pair.lower().split("-")]
            if (is_same := says_yes(answer)) is None:
                fault = f"the decision is {answer!r:.40}; expected yes, no, or a blank."
            elif len(set(rows)) != 2 or min(rows) < 0:
                fault = (
                    f"the pair {pair!r:.50} is not of two rows of {self._table.file.name}. If one "
                    "has been changed or removed since --review, clear this decision."
                )
            elif decisions.setdefault((min(rows), max(rows)), is_same) != is_same:
                fault = "an earlier line decides this pair the other way. Clear one of the two."
            else:
                continue
            raise table.file.error(fault, line)
        return decisions


def _answers(path: str) -> Iterator[tuple[Table, int, str, str]]:
    with open_table(path, content="texts", chosen=["decision", "pair"]) as table:
        if (table.keys.count("decision"), table.keys.count("pair")) != (1, 1):
            raise table.file.error(
                "expected one column named decision and one named pair, as --review writes them; "
                f"the columns are {table.columns!r:.120}."
            )
        for line, cells in table:
            answer, pair = (stripped(cells[table.keys.index(key)]) for key in ("decision", "pair"))
            if answer:
                yield table, line, answer, pair


def check_undecided(path: str) -> None:
    """Refuse to overwrite a person's work."""
    try:
        is_decided = Path(path).expanduser().is_file() and bool(list(_answers(path)))
    except ValueError:
        return
    if is_decided:
        raise ValueError(
            f"{path} holds decisions. Give it to --decisions, and --review a new name."
        )
