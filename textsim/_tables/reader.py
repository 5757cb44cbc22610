"""Opening a file or standard input, and telling its format by its content."""

import io
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, get_args

from textsim._base.files import decompressor
from textsim._base.validation import check_choice
from textsim._tables.decode import line_blocks
from textsim._tables.delimited import delimited_table
from textsim._tables.excel import sheet_rows
from textsim._tables.header import grid_table
from textsim._tables.parquet import parquet_table
from textsim._tables.records import json_records, record_table, xml_records
from textsim._tables.table import Column, File, Missing, Source, Table, peek_lines

_BLOCK_BYTES = 2**18
_LARGEST_COPY_IN_MEMORY = 2**26
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook. Save it as plain xlsx or CSV",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it first",
    b"%PDF-": "a PDF document. Save the table as CSV or xlsx",
}
_PACKED_SUFFIX = re.compile(r"\.(gz|bz2|xz)$")
_XML_START = re.compile(r"<(\?xml|!DOCTYPE|!--|entailment-corpus|pair\b)")
_JSON_START = re.compile(r'\{\s*"[^"]*"\s*:|\[\s*\{\s*"')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


@contextmanager
def open_table(
    source: Source, *, chosen: Sequence[Column | None] = (), **options: Any
) -> Iterator[Table]:
    """Open a path, ``"-"`` or a binary stream, to be read row by row. `File` has the options.

    Whatever was left out is reported in warnings when the block ends.
    """
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if source == "-" else source
        if not hasattr(raw, "read"):
            raw = stack.enter_context(Path(raw).expanduser().open("rb"))
        name = "standard input" if source == "-" else str(getattr(raw, "name", "the input"))
        file = File(name, chosen=[n for n in chosen if n is not None], **options)
        check_choice("missing", file.missing, get_args(Missing))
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
                # openpyxl warns of styles and extensions, which have no bearing on the values.
                stack.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module="openpyxl")
                yield grid_table(sheet_rows(raw, file), file)
            else:
                yield parquet_table(raw, file)
        else:
            yield _text_table(chain.from_iterable(line_blocks(stream, file)), file)
    file.report()


class _Blocks(io.RawIOBase):
    """A stream read in whole blocks, so that even a slow pipe shows its start, and left open."""

    def __init__(self, stream: IO[bytes], file: File, *, is_unpacked: bool = False) -> None:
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


def _text_table(lines: Iterator[str], file: File) -> Table:
    sample, lines = peek_lines(lines)
    opening = "".join(sample).lstrip()
    suffix = PurePath(_PACKED_SUFFIX.sub("", file.name.lower())).suffix
    if not opening:
        raise file.error("the file is empty.")
    if file.separator is None:
        if _JSON_START.match(opening) or suffix in _JSON_SUFFIXES:
            return record_table(json_records(lines, opening, file), file, "jsonl")
        if _XML_START.match(opening) or suffix == ".xml":
            return record_table(xml_records(lines, file), file, "xml")
    return delimited_table(lines, sample, suffix, file)
