"""Opening a file or standard input, and telling its format by its content."""

import io
import lzma
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, Any, Unpack

from textsim._base.files import decompressor
from textsim._base.limits import MAX_UNPACKED_BYTES
from textsim._tables.decode import CHUNK_BYTES, decoded_lines
from textsim._tables.delimited import (
    best_separator,
    checked_separator,
    declared_separator,
    delimited_rows,
    peek_lines,
    separator_fits,
)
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
    peek,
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
_SUFFIX_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}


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
        head = stream.read(CHUNK_BYTES)
        if decompress := decompressor(head):
            packed = stack.enter_context(decompress(_rewound(head, stream, origin, stack)))
            stream = io.BufferedReader(_Unpacked(packed, origin))
            head = stream.read(CHUNK_BYTES)
        for signature, description in _UNSUPPORTED.items():
            if head.startswith(signature):
                raise origin.error(f"the file is {description}.")
        if head.startswith(b"PK\x03\x04"):
            origin.unit = "row"
            rows = sheet_rows(_rewound(head, stream, origin, stack), origin, request, stack)
            yield grid_table(rows, origin, request, None)
        elif head.startswith(b"PAR1\x15"):
            origin.unit = "row"
            yield parquet_table(_rewound(head, stream, origin, stack), origin)
        else:
            lines = decoded_lines(head, stream, origin, options.get("encoding"))
            yield _text_table(lines, origin, request)
    origin.report()


class _Unpacked(io.RawIOBase):
    """A decompressed stream of bounded size, whose faults are put down to the file."""

    def __init__(self, stream: Any, origin: Origin) -> None:
        self._stream = stream
        self._origin = origin

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._stream.readinto(buffer)
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise self._origin.error(f"it is cut or damaged ({error}). Copy it again.") from error
        if self._stream.tell() > MAX_UNPACKED_BYTES:
            raise self._origin.error(
                f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB. Unpack it."
            )
        return count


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


def _rewound(head: bytes, stream: IO[bytes], origin: Origin, stack: ExitStack) -> IO[bytes]:
    """Return the whole input as a seekable file, for libraries that read it from the start."""
    if not stream.seekable():
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        chunk = head
        while chunk:
            copy.write(chunk)
            if copy.tell() > MAX_UNPACKED_BYTES:
                raise origin.error(f"it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB.")
            chunk = stream.read(CHUNK_BYTES)
        stream = copy
    stream.seek(0)
    return stream


def _text_table(lines: Iterator[str], origin: Origin, request: Request) -> Table:
    sample, lines = peek_lines(lines)
    opening = "".join(sample).lstrip()
    if not opening:
        raise origin.error("the file is empty.")
    suffix = PurePath(_PACKED_SUFFIX.sub("", origin.name.lower())).suffix
    options = request.options
    separator = options.get("separator")
    if separator is not None:
        separator = checked_separator(separator)
    elif _JSON_ARRAY_START.match(opening):
        return record_table(json_array_records(lines, origin), origin, "jsonl")
    elif _JSON_OBJECT_START.match(opening) or suffix in _JSON_SUFFIXES:
        return record_table(json_line_records(lines, origin), origin, "jsonl")
    elif _XML_START.match(opening) or suffix == ".xml":
        return record_table(xml_records(lines, origin), origin, "xml")

    start = 1
    if declared := declared_separator(sample[0]):
        separator = separator or declared
        next(lines)
        start = 2
    if separator is None:
        may_be_plain = request.content == "texts" and not (
            suffix in _SUFFIX_SEPARATORS or request.names
        )
        fits = separator_fits(sample, request)
        if may_be_plain and not any(fit.rules_out_prose for fit in fits.values()):
            return _plain_table(lines, origin, bool(options.get("header")))
        separator = best_separator(fits, origin) or _SUFFIX_SEPARATORS.get(suffix, ",")
    rows = delimited_rows(lines, origin, separator, options.get("quoting"), start)
    return grid_table(rows, origin, request, separator)


def _plain_table(lines: Iterator[str], origin: Origin, has_header: bool) -> Table:
    rows = (Row(n, [line.rstrip("\r\n")]) for n, line in enumerate(lines, 1) if line.strip())
    columns = next(rows).cells if has_header else ["text"]
    return Table(origin, "text", None, columns, has_header, *peek(rows))
