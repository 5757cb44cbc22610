"""Opening a file or standard input, and telling its format by its content."""

import lzma
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Unpack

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
    Origin,
    ReadOptions,
    Request,
    Row,
    Source,
    Table,
    option,
    peek,
    peek_lines,
)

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
        ``separator``, ``encoding``, ``header``, ``quoting`` and ``sheet``; detected if None.

    Examples
    --------
    >>> import io
    >>> with open_table(io.BytesIO(b"# Survey 3\\n\\ntext1;text2\\nNA;null\\n")) as table:
    ...     table.columns, table.separator, list(table)
    (['text1', 'text2'], ';', [Row(line=4, cells=['NA', 'null'])])
    """
    with ExitStack() as stack:
        stream, name = _open_bytes(source, stack)
        origin = Origin(name)
        request = Request(content, [column for column in chosen if column is not None], options)
        stream, start = _unpacked(stream, origin, stack)
        for signature, description in _UNSUPPORTED.items():
            if start.startswith(signature):
                raise origin.error(f"the file is {description}.")
        if start.startswith(b"PK\x03\x04"):
            origin.unit = "row"
            yield grid_table(sheet_rows(stream, origin, request), origin, request, None)
        elif start.startswith(b"PAR1\x15"):
            origin.unit = "row"
            yield parquet_table(stream, origin)
        else:
            with closing(decoded_lines(stream, origin, options.get("encoding"))) as lines:
                yield _text_table(lines, origin, request)
    origin.report()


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


def _unpacked(stream: IO[bytes], origin: Origin, stack: ExitStack) -> tuple[IO[bytes], bytes]:
    """Return the content as a seekable file, and its first bytes."""
    if not stream.seekable() or stream.tell():
        pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(pipe, stream)
    if decompress := decompressor(_start(stream)):
        packed = stack.enter_context(decompress(stream))
        stream = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            while stream.write(packed.read(2**20)):
                origin.check_unpacked(stream.tell(), "Unpack it.")
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise origin.error(f"it is cut or damaged, or the disk is full ({error}).") from error
    return stream, _start(stream)


def _start(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(16)
    stream.seek(0)
    return start


def _text_table(lines: Iterator[str], origin: Origin, request: Request) -> Table:
    sample, lines = peek_lines(lines)
    opening = "".join(sample).lstrip()
    suffix = PurePath(_PACKED_SUFFIX.sub("", origin.name.lower())).suffix
    separator, quoting = request.options.get("separator"), request.options.get("quoting")
    if not opening:
        raise origin.error("the file is empty.")
    if separator is not None:
        separator = _SPOKEN.get(separator.lower(), separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise ValueError(
                f"{option('separator')} must be one character, or tab, comma, semicolon, pipe or "
                f"space; got {separator!r}."
            )
    elif _JSON_ARRAY_START.match(opening):
        return record_table(json_array_records(lines, origin), origin, "jsonl")
    elif _JSON_OBJECT_START.match(opening) or suffix in _JSON_SUFFIXES:
        return record_table(json_line_records(lines, origin), origin, "jsonl")
    elif _XML_START.match(opening) or suffix == ".xml":
        return record_table(xml_records(lines, origin), origin, "xml")

    if declared := _DECLARED_SEPARATOR.fullmatch(sample[0]):
        next(lines)
        separator, sample, lines = separator or declared[1], sample[1:], chain(["\n"], lines)
    may_be_plain = request.content == "texts" and not (suffix in _TABLE_SUFFIXES or request.names)
    separator = separator or find_separator(sample, origin, request, may_be_plain=may_be_plain)
    if separator is None and may_be_plain:
        return _plain_table(lines, origin, bool(request.options.get("header")))
    usual = separator or ("\t" if suffix in (".tsv", ".tab") else ",")
    quoted = is_quoted(sample, usual) if quoting is None else quoting
    rows = delimited_rows(lines, sample, origin, separator or UNSPLIT, quoted, quoting is not None)
    return replace(grid_table(rows, origin, request, usual), is_quoted=quoted)


def _plain_table(lines: Iterator[str], origin: Origin, has_header: bool) -> Table:
    rows = (Row(n, [line.rstrip("\r\n")]) for n, line in enumerate(lines, 1) if line.strip())
    columns = next(rows).cells if has_header else ["text"]
    return Table(origin, "text", None, columns, has_header, *peek(rows))
