"""What every format is read into, and the wording that its errors share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any, Literal, NamedTuple, TypedDict, TypeVar

from textsim._base.files import StrPath

Source = StrPath | IO[bytes]
Column = str | int
Content = Literal["pairs", "ratings", "texts"]

SAMPLE_ROWS = 200
_Item = TypeVar("_Item")


class ReadOptions(TypedDict, total=False):
    """What settles an ambiguous file. None, like leaving an option out, means detect it."""

    separator: str | None
    encoding: str | None
    header: bool | None
    quoting: bool | None
    sheet: str | int | None


class Row(NamedTuple):
    """One row's cells, and the line of the file (or its row, in xlsx and Parquet) it starts on."""

    line: int
    cells: list[Any]


@dataclass(frozen=True)
class Origin:
    """The file that a message is about."""

    name: str
    unit: Literal["line", "row"] = "line"

    def error(self, message: str, line: int | None = None) -> ValueError:
        """Return an error that starts with the file's name and the line."""
        place = self.name if line is None else f"{self.name}, {self.unit} {line}"
        return ValueError(f"{place}: {message}")


@dataclass(frozen=True)
class Table:
    """An open table. Its rows can be iterated over once, and have one cell for each column."""

    origin: Origin
    format: str
    separator: str | None
    columns: list[str]
    has_header: bool
    sample: list[Row]
    """The first rows, which iteration also yields."""
    rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self.rows


def peek(items: Iterator[_Item], count: int = SAMPLE_ROWS) -> tuple[list[_Item], Iterator[_Item]]:
    """Return the first items, and an iterator that still starts with them."""
    head = list(islice(items, count))
    return head, chain(head, items)


def option(name: str, value: bool | str | None = None) -> str:
    """Spell an option for both Python and the command line."""
    flag = name.replace("_", "-")
    if value is None:
        return f"{name}= (--{flag})"
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    return f'{name}="{value}" (--{flag} {value})'


def listed(values: Iterable[Any], most: int = 12) -> str:
    """Show the beginnings of the first few values, so that a message stays short."""
    shown = [repr(value) for value in islice(values, most + 1)]
    clipped = [text if len(text) <= 40 else f"{text[:36]}...{text[-1]}" for text in shown[:most]]
    return ", ".join(clipped) + (", ..." if len(shown) > most else "")
