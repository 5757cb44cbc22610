"""Opening a file or standard input, and telling its format by its content."""

import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, Unpack, get_args

from textsim._base.files import decompressor
from textsim._tables.decode import decoded_lines
from textsim._tables.delimited import UNSPLIT, delimited_rows, find_separator, is_quoted
from textsim._tables.excel import sheet_rows
from textsim._tables.header import grid_table
from textsim._tables.parquet import parquet_table
from textsim._tables.records import json_array_records, json_line_records, record_table, xml_records
from textsim._tables.table import (
    Column,
    Content,
    Input,
    Missing,
    ReadOptions,
    Row,
    Source,
    Table,
    listed,
    option,
    peek,
    peek_lines,
)

_BLOCK_BYTES = 2**18
_LARGEST_COPY_IN_MEMORY = 2**26
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook. Save it as plain xlsx or CSV",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it first",
    b"%PDF-": "a PDF document. Save the table as CSV or xlsx",
}
_PACKED_SUFFIX = re.compile(r"\.(gz|bz2|xz)$")
_XML_START = re.compile(r"<(\?xml|!DOCTYPE|!--|entailment-corpus|pair\b)")
_JSON_OBJECT_START = re.compile(r'\{\s*"[^"]*"\s*:')
_JSON_ARRAY_START = re.compile(r'\[\s*\{\s*"')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_SPOKEN = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)


@contextmanager
def open_table(
    source: Source,
    *,
    content: Content = "pairs",
    chosen: Sequence[Column | None] = (),
    **options: Unpack[ReadOptions],
) -> Iterator[Table]:
    """Open a table of any supported format, to be read row by row.

    Whatever was left out is reported in warnings when the block ends.

    Parameters
    ----------
    source : path, "-" or binary file
        What to read; ``"-"`` is standard input.
    content : {"pairs", "ratings", "texts"}
        What the table should hold. Ratings may be separated by spaces, and texts may be plain
        lines.
    chosen : sequence of str, int or None
        The columns that the user chose, which help to find the header and the sheet.
    **options
        As `textsim.datasets.read_pairs` describes them.

    Examples
    --------
    >>> import io
    >>> with open_table(io.BytesIO(b"# Survey 3\\n\\ntext1;text2\\nNA;null\\n")) as table:
    ...     table.columns, table.separator, list(table)
    (['text1', 'text2'], ';', [Row(line=4, cells=['NA', 'null'])])
    """
    if (missing := options.get("missing", "error")) not in get_args(Missing):
        raise ValueError(f"missing must be one of {listed(get_args(Missing))}; got {missing!r}.")
    with ExitStack() as stack:
        raw, name = _open_bytes(source, stack)
        file = Input(name, "line", content, [n for n in chosen if n is not None], options)
        can_rewind = raw.seekable() and not raw.tell()
        stream = io.BufferedReader(_Blocks(raw, file), _BLOCK_BYTES)
        if decompress := decompressor(stream.peek()):
            unpacked = _Blocks(stack.enter_context(decompress(stream)), file, is_unpacked=True)
            stream, can_rewind = io.BufferedReader(unpacked, _BLOCK_BYTES), False
        start = stream.peek()
        for signature, description in _UNSUPPORTED.items():
            if start.startswith(signature):
                raise file.error(f"the file is {description}.")
        if start.startswith((b"PK\x03\x04", b"PAR1\x15")):
            if not can_rewind:  # Both formats have their index at the end.
                raw = stack.enter_context(tempfile.SpooledTemporaryFile(_LARGEST_COPY_IN_MEMORY))
                shutil.copyfileobj(stream, raw)
            file.unit = "row"
            if start.startswith(b"PK"):
                yield grid_table(sheet_rows(raw, file), file)
            else:
                yield parquet_table(raw, file)
        else:
            yield _text_table(decoded_lines(stream, file), file)
    file.report()


class _Blocks(io.RawIOBase):
    """A stream read in whole blocks, so that even a slow pipe shows its start, and left open."""

    def __init__(self, stream: IO[bytes], file: Input, *, is_unpacked: bool = False) -> None:
        self._stream, self._file, self._is_unpacked = stream, file, is_unpacked

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._file.blamed("it is cut or damaged ({}). Copy it again."):
            block = self._stream.read(len(buffer))
        if self._is_unpacked:
            self._file.check_unpacked(self._stream.tell(), "Unpack it.")
        buffer[: len(block)] = block
        return len(block)


def _open_bytes(source: Source, stack: ExitStack) -> tuple[IO[bytes], str]:
    if source == "-":
        return sys.stdin.buffer, "standard input"
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder; expected a file that holds a table.")
        try:
            return stack.enter_context(path.open("rb")), str(path)
        except FileNotFoundError:
            raise FileNotFoundError(f"There is no file {path.absolute()}.") from None
    if not hasattr(source, "read"):
        raise TypeError(f"Expected the path of a file; got {type(source).__name__}.")
    return source, str(getattr(source, "name", "the input"))


def _text_table(lines: Iterator[str], file: Input) -> Table:
    sample, lines = peek_lines(lines)
    opening = "".join(sample).lstrip()
    suffix = PurePath(_PACKED_SUFFIX.sub("", file.name.lower())).suffix
    separator, quoting = file.options.get("separator"), file.options.get("quoting")
    if not opening:
        raise file.error("the file is empty.")
    if separator is not None:
        separator = _SPOKEN.get(separator.lower(), separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise ValueError(
                f"{option('separator')} must be one character, or tab, comma, semicolon, pipe or "
                f"space; got {separator!r}."
            )
    elif _JSON_ARRAY_START.match(opening):
        return record_table(json_array_records(lines, file), file, "jsonl")
    elif _JSON_OBJECT_START.match(opening) or suffix in _JSON_SUFFIXES:
        return record_table(json_line_records(lines, file), file, "jsonl")
    elif _XML_START.match(opening) or suffix == ".xml":
        return record_table(xml_records(lines, file), file, "xml")

    if declared := _DECLARED_SEPARATOR.fullmatch(sample[0]):
        next(lines)
        separator, sample, lines = separator or declared[1], sample[1:], chain(["\n"], lines)
    may_be_plain = file.content == "texts" and not (suffix in _TABLE_SUFFIXES or file.names)
    separator = separator or find_separator(sample, file, may_be_plain=may_be_plain)
    if separator is None and may_be_plain:
        return _plain_table(lines, file)
    usual = separator or ("\t" if suffix in (".tsv", ".tab") else ",")
    quoted = is_quoted(sample, usual) if quoting is None else quoting
    rows = delimited_rows(lines, sample, file, separator or UNSPLIT, quoted)
    return replace(grid_table(rows, file, usual), is_quoted=quoted)


def _plain_table(lines: Iterator[str], file: Input) -> Table:
    has_header = bool(file.options.get("header"))
    rows = (Row(n, [line.rstrip("\r\n")]) for n, line in enumerate(lines, 1) if line.strip())
    columns = next(rows).cells if has_header else ["text"]
    return Table(file, "text", None, columns, has_header, *peek(rows))
