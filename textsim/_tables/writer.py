"""Writing a table row by row, to standard output or to a file that appears only when complete."""

import codecs
import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from textsim._base.files import StrPath, atomic_write
from textsim._tables.cells import as_text, guard_formula, plain
from textsim._tables.excel import write_xlsx
from textsim._tables.parquet import write_parquet
from textsim._tables.table import File, Table, listed, option

OUTPUT_FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
_OTHER_SUFFIXES = {"ndjson": "jsonl", "tab": "tsv", "txt": "tsv", "pq": "parquet"}

_Write = Callable[[Sequence[Any]], object]


@dataclass
class TableWriter:
    """Takes a table's rows, each with one cell for each column."""

    _write: _Write
    _file: File
    _copies_by_number: bool
    _row_count: int = 0

    def copy(self, line: int, cells: Sequence[Any], added: Sequence[Any]) -> None:
        """Add a row of the table that is being copied, followed by the new columns' cells."""
        self.write([line, *added] if self._copies_by_number else [*cells, *added])

    def write(self, cells: Sequence[Any]) -> None:
        self._row_count += 1
        try:
            self._write([cell.item() if isinstance(cell, np.generic) else cell for cell in cells])
        except UnicodeEncodeError:
            message = "a cell holds half of a Unicode surrogate pair, which cannot be written."
            raise self._file.error(message, self._row_count) from None

    def write_all(self, rows: Iterable[Sequence[Any]]) -> None:
        for cells in rows:
            self.write(cells)


@contextmanager
def open_writer(
    target: StrPath,
    columns: Sequence[str],
    *,
    format: str | None = None,
    copying: Table | None = None,
) -> Iterator[TableWriter]:
    """Open a file, or ``"-"``, for writing. If the block raises, the file stays as it was.

    The columns of the table that it is ``copying`` come before ``columns``. The output keeps that
    table's separator, its Parquet types, and its lack of a header.
    """
    is_file = target != "-"
    file = File(str(target) if is_file else "standard output", "row")
    source = copying.format if copying else None
    suffix = Path(target).suffix[1:] if is_file else ""
    # Standard output and .txt name no format, so text stays in the one that it came in.
    keeps_form = format is None and (suffix.lower() == "txt" or not is_file)
    if keeps_form and (source in ("csv", "tsv", "jsonl") or (source == "text" and not columns)):
        format = source
    else:
        format = _checked_format(format or (suffix if is_file else "csv"), file)
    if not is_file and format in ("xlsx", "parquet") and sys.stdout.isatty():
        raise ValueError(f"A terminal cannot show {format}. Name a file to write.")
    is_bare = bool(copying and not copying.is_quoted and format == source and not columns)
    separator = (copying and source == "csv" and copying.separator) or ","
    parquet_file = None
    if copying and source == format == "parquet":
        columns, parquet_file = ["row", *columns], copying.parquet_file
    elif copying:
        columns = [*copying.columns, *columns]
    with ExitStack() as stack:
        if is_file:
            stream: IO[bytes] = stack.enter_context(atomic_write(Path(target).expanduser()))
        else:
            sys.stdout.flush()
            stack.callback((stream := sys.stdout.buffer).flush)
        write: _Write
        if format == "jsonl":
            write = _json_writer(stream, _distinct(columns))
        elif format == "parquet":
            write = stack.enter_context(
                write_parquet(stream, file, _distinct(columns), parquet_file)
            )
        elif format == "xlsx":
            write = stack.enter_context(write_xlsx(stream, file))
        elif format == "text":
            write = lambda cells: stream.write(f"{cells[0]}\n".encode())  # noqa: E731
        else:
            write = _delimited_writer(stream, "\t" if format == "tsv" else separator, is_bare)
            if not keeps_form and is_file and format == "csv":
                # Without this mark Excel takes CSV to be in the computer's legacy encoding.
                stream.write("\ufeff".encode())
        if (not copying or copying.has_header) and format not in ("jsonl", "parquet"):
            write(columns)
        yield TableWriter(write, file, parquet_file is not None)


def _checked_format(name: str, file: File) -> str:
    format = _OTHER_SUFFIXES.get(name.lower(), name.lower())
    if format not in OUTPUT_FORMATS:
        raise file.error(
            f"cannot write the format {name!r}. End the file's name with one of "
            f"{listed(f'.{known}' for known in OUTPUT_FORMATS)}, or give the {option('format')}."
        )
    return format


def _distinct(columns: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(columns, 1):
        unused = name or f"column{number}"
        while unused in names or (unused != name and unused in columns):
            unused += f"_{number}"
        names[unused] = None
    return list(names)


def _delimited_writer(stream: IO[bytes], separator: str, is_bare: bool) -> _Write:
    sink = codecs.getwriter("utf-8")(stream)
    minimal = csv.writer(sink, delimiter=separator, lineterminator="\n")
    quoted = csv.writer(sink, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL)

    def write(cells: Sequence[Any]) -> None:
        texts = [guard_formula(as_text(cell)) for cell in cells]
        joined = "".join(texts)
        # Quoting every cell shows a reader that a line break is meant, not left by a stray quote,
        # and that the commas in a lone column separate nothing.
        is_doubtful = "\n" in joined or "\r" in joined
        is_doubtful |= len(texts) == 1 and any(mark in joined for mark in ",;|\t")
        if is_bare:
            sink.write(separator.join(texts) + "\n")
        else:
            (quoted if is_doubtful else minimal).writerow(texts)

    return write


def _json_writer(stream: IO[bytes], columns: list[str]) -> _Write:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=as_text).encode

    def write(cells: Sequence[Any]) -> None:
        record = dict(zip(columns, map(plain, cells), strict=True))
        try:
            line = encode(record)
        except ValueError:  # NaN and infinity, which JSON cannot hold, become null.
            lenient = json.dumps(record, default=as_text)
            line = encode(json.loads(lenient, parse_constant=lambda _: None))
        # A lone surrogate comes out as \udXXX, which is also JSON's spelling of it.
        stream.write(f"{line}\n".encode(errors="backslashreplace"))

    return write
