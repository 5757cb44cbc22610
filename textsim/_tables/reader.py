"""Opening a file or standard input, and telling its format by its content."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, Unpack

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
from textsim._tables.table import Content, Origin, ReadOptions, Row, Source, Table, peek

_UNSUPPORTED = {
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected workbook. Save it as plain xlsx or CSV",
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed. Unpack it first",
    (b"%PDF-",): "a PDF document. Save the table as CSV or xlsx",
}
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
    wanted: Sequence[str] = (),
    **options: Unpack[ReadOptions],
) -> Iterator[Table]:
    """Open a table of any supported format, to be read row by row.

    Parameters
    ----------
    source : path, "-" or binary file
        What to read; ``"-"`` is standard input.
    content : {"pairs", "ratings", "texts"}
        What the table should hold. Ratings may be separated by spaces, and texts may be plain
        lines.
    wanted : sequence of str
        Column names given by the user, which help to find the header and the sheet.
    **options
        ``separator``, ``encoding``, ``header``, ``quoting`` and ``sheet``; detected if None.

    Examples
    --------
    >>> import io
    >>> with open_table(io.BytesIO(b"Survey 3\\n\\ntext1;text2\\nNA;null\\n")) as table:
    ...     table.columns, table.separator, list(table)
    (['text1', 'text2'], ';', [Row(line=4, cells=['NA', 'null'])])
    """
    with ExitStack() as stack:
        stream, name = _open_bytes(source, stack)
        head = stream.read(CHUNK_BYTES)
        for signatures, description in _UNSUPPORTED.items():
            if head.startswith(signatures):
                raise Origin(name).error(f"the file is {description}.")
        origin = Origin(name, "row")
        if head.startswith(b"PK\x03\x04"):
            stream = _rewound(head, stream, origin, stack)
            yield grid_table(
                sheet_rows(stream, origin, stack, options.get("sheet"), content, wanted),
                origin,
                format="xlsx",
                separator=None,
                header=options.get("header"),
                content=content,
                wanted=wanted,
            )
        elif head.startswith(b"PAR1\x15"):
            yield parquet_table(_rewound(head, stream, origin, stack), origin)
        else:
            lines = decoded_lines(head, stream, Origin(name), options.get("encoding"))
            yield _text_table(lines, Origin(name), content, wanted, options)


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
    """Return the whole input as a seekable file, because these formats keep their index last."""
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


def _text_table(
    lines: Iterator[str],
    origin: Origin,
    content: Content,
    wanted: Sequence[str],
    options: ReadOptions,
) -> Table:
    sample, lines = peek_lines(lines)
    opening = "".join(sample).lstrip()
    if not opening:
        raise origin.error("the file is empty.")
    suffix = PurePath(origin.name).suffix.lower()
    header = options.get("header")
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
        may_be_plain = content == "texts" and suffix not in _SUFFIX_SEPARATORS and not wanted
        fits = separator_fits(sample, content, wanted)
        if may_be_plain and not any(fit.rules_out_prose for fit in fits.values()):
            return _plain_table(lines, origin, bool(header))
        separator = best_separator(fits, origin) or _SUFFIX_SEPARATORS.get(suffix, ",")
    return grid_table(
        delimited_rows(lines, origin, separator, options.get("quoting"), start),
        origin,
        format="tsv" if separator == "\t" else "csv",
        separator=separator,
        header=header,
        content=content,
        wanted=wanted,
    )


def _plain_table(lines: Iterator[str], origin: Origin, has_header: bool) -> Table:
    rows = (Row(n, [line.rstrip("\r\n")]) for n, line in enumerate(lines, 1) if line.strip())
    columns = next(rows).cells if has_header else ["text"]
    return Table(origin, "text", None, columns, has_header, *peek(rows))
