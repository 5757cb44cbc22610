"""What every format is read into, and the wording that its errors share."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import IO, Any, Literal, NamedTuple, TypeVar

from textsim._base.files import StrPath
from textsim._base.limits import MAX_UNPACKED_BYTES
from textsim._tables.names import name_key

Source = StrPath | IO[bytes]
Column = str | int
Missing = Literal["error", "skip", "keep"]

SAMPLE_ROWS = 200
_LINES_SHOWN = 5
_Item = TypeVar("_Item")


class Row(NamedTuple):
    """One row's cells, and the line of the file (or its row, in xlsx and Parquet) it starts on."""

    line: int
    cells: list[Any]


@dataclass
class File:
    """A file to read or write: what it should hold, what the user chose, and what was left out."""

    name: str
    unit: Literal["line", "row"] = "line"
    content: Literal["pairs", "ratings", "texts"] = "pairs"
    chosen: Sequence[Column] = ()
    """The columns that the user chose, which help to find the header and the sheet."""
    # The options of `read_pairs`. None means detect it.
    separator: str | None = None
    encoding: str | None = None
    header: bool | None = None
    quoting: bool | None = None
    sheet: str | int | None = None
    missing: Missing = "error"
    _left_out: dict[str, tuple[list[int], str]] = field(default_factory=dict)

    def error(self, message: str, line: int | None = None) -> ValueError:
        """Return an error that starts with the file's name and the line."""
        place = self.name if line is None else f"{self.name}, {self.unit} {line}"
        return ValueError(f"{place}: {message}")

    @property
    def names(self) -> list[str]:
        """Those of the chosen columns that are names rather than numbers."""
        return [n for n in self.chosen if isinstance(n, str) and not n.strip().isdecimal()]

    @contextmanager
    def blamed(self, message: str) -> Iterator[None]:
        """Put a library's error into ``message``; damaged files cause errors of every type."""
        try:
            yield
        except Exception as error:
            if str(error).startswith((f"{self.name}: ", f"{self.name}, ")):  # already ours
                raise
            raise self.error(message.format(str(error.__cause__ or error).strip())) from error

    def check_unpacked(self, size: int, remedy: str) -> None:
        """Refuse a file that takes too many bytes once it is unpacked."""
        if size > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES >> 30} GiB"
            raise self.error(f"unpacked, it is over the limit of {limit}. {remedy}")

    def leave_out(self, what: str, line: int, example: str = "") -> None:
        """Count a row under the description ``what``, in which ``{rows}`` stands for the count."""
        self._left_out.setdefault(what, ([], example))[0].append(line)

    def report(self) -> None:
        """Warn once of each kind of omission."""
        for what, (lines, example) in self._left_out.items():
            plural = "s" * (len(lines) > 1)
            warnings.warn(
                f"{self.name}: left out {what.replace('{rows}', f'{len(lines):,} row{plural}')} "
                f"({self.unit}{plural} {listed(sorted(lines), _LINES_SHOWN)}"
                + (f": {listed([example])})." if example else ")."),
                stacklevel=2,
            )


@dataclass(frozen=True)
class Table:
    """An open table. Its rows can be iterated over once, and have one cell for each column."""

    file: File
    format: str
    separator: str | None
    columns: list[str]
    has_header: bool
    sample: list[Row]
    """The first rows, which iteration also yields."""
    rows: Iterator[Row]
    is_quoted: bool = True
    """False for delimited text whose quotation marks are ordinary text."""
    parquet_file: Any = None
    """For Parquet, the open ``pyarrow.parquet.ParquetFile``, which has the types and metadata."""

    @cached_property
    def keys(self) -> list[str]:
        """The columns' names, as they are compared."""
        return list(map(name_key, self.columns))

    def __iter__(self) -> Iterator[Row]:
        return self.rows


def peek(items: Iterator[_Item], count: int = SAMPLE_ROWS) -> tuple[list[_Item], Iterator[_Item]]:
    """Return the first items, and an iterator that still starts with them."""
    head = list(islice(items, count))
    return head, chain(head, items)


def peek_lines(lines: Iterator[str], size: int = 2**19) -> tuple[list[str], Iterator[str]]:
    """Like `peek`, up to the line that exceeds a total ``size``."""
    head = []
    for line in lines:
        head.append(line)
        if (size := size - len(line)) < 0:
            break
    return head, chain(head, lines)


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
