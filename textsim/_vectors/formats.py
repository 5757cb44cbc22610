"""Reading GloVe, word2vec and fastText vector files, plain or compressed."""

import codecs
import io
import math
import re
import zipfile
from array import array
from collections.abc import Iterator
from itertools import chain, count, islice, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np

from textsim._base.files import Unreadable, decompressor, refusing
from textsim._base.limits import MAX_LINE_BYTES, MAX_VECTOR_FILE_BYTES
from textsim._base.progress import progress_bar
from textsim._vectors.table import VectorTable

_OTHER_FORMATS = {
    b"\xba\x16\x4f\x2f": "it is a fastText .bin model; use the .vec file that goes with it",
    b"\x80": "it is a pickle; load it with gensim and pass the result to WordVectors()",
    codecs.BOM_UTF16_LE: "it is UTF-16; save it as UTF-8",
    codecs.BOM_UTF16_BE: "it is UTF-16; save it as UTF-8",
}
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,12})[ \t]+(\d{1,6})[ \t]*(?:\r\n?|\n|\Z)")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_BUFFER = 2**20

# Where a vector stands in the file, its word and its numbers.
_Record = tuple[str, bytes, "array[float]"]


def read_vectors(path: Path, limit: int | None, skip_broken: bool) -> tuple[VectorTable, list[str]]:
    """Return the vectors, and the places of the words that were skipped."""
    words: dict[str, None] = {}
    # A growing buffer needs no count of rows, and becomes the matrix without a copy.
    numbers = array("f")
    skipped = []
    with (
        path.open("rb") as raw,
        progress_bar(path.name, total=path.stat().st_size, unit="B") as bar,
        refusing(f"Cannot read the vectors in {path}"),
        io.BufferedReader(_unpacked(raw), _BUFFER) as stream,
    ):
        for number, (place, word, vector) in enumerate(_records(stream)):
            if not math.isfinite(sum(vector)):
                raise Unreadable(f"{place} has NaN or infinity; mend or remove it")
            try:
                text = word.decode("utf-8")
            except UnicodeDecodeError:
                if not skip_broken:
                    raise Unreadable(
                        f"the word on {place} is not UTF-8 ({word!r:.40}); mend it, or pass "
                        "skip_broken_words=True"
                    ) from None
                skipped.append(place)
                continue
            if text not in words:
                words[text] = None
                numbers += vector
            if len(words) == limit:
                break
            if number % 2048 == 0:
                bar.update(raw.tell() - bar.n)
        if not words:
            raise Unreadable("it holds no vector; expected lines of a word and its numbers")
    matrix = np.frombuffer(numbers, dtype=np.float32).reshape(len(words), -1)
    return VectorTable(list(words), matrix), skipped


def _unpacked(raw: "io.BufferedReader[Any]") -> Any:
    if not (start := raw.peek()).startswith(b"PK\x03\x04"):
        return decompress(raw) if (decompress := decompressor(start)) else raw
    archive = zipfile.ZipFile(raw)
    names = [n for n in archive.namelist() if not (n.endswith("/") or n.startswith("__MACOSX"))]
    if len(names) != 1:
        raise Unreadable(f"it holds {len(names)} files ({', '.join(names[:6])}); unzip one")
    return archive.open(names[0])


def _records(stream: "io.BufferedReader[Any]") -> Iterator[_Record]:
    start = stream.peek(_BUFFER)
    for magic, cause in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise Unreadable(cause)
    lines = _lines(stream)
    if not (header := _HEADER.match(start)):
        if (first := next(lines, None)) is None:
            return
        fields = first[1].split()
        dimension = len(list(takewhile(_is_number, reversed(fields[1:]))))
        if not dimension:
            raise Unreadable(f"line {first[0]} is not a word and its numbers, with spaces between")
        yield from _text_records(chain([first], lines), dimension)
        return
    promised, dimension = map(int, header.groups())
    header_line = len(header[0].splitlines())
    if not dimension:
        raise Unreadable(f"line {header_line} gives the vectors no dimension; mend it")
    if _is_binary(start[header.end() :][: 4 * dimension + 4096], dimension):
        stream.read(header.end())
        records = _binary_records(stream, dimension)
    else:
        records = _text_records(islice(lines, 1, None), dimension)
    found = 0
    for record in records:
        found += 1
        yield record
    if found != promised:
        raise Unreadable(
            f"line {header_line} promises {promised:,} vectors but {found:,} follow. If the file "
            "was cut by accident, copy it again; otherwise correct that line"
        )


def _lines(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    total = 0
    # Latin-1 passes every byte through, and the wrapper knows all three line ends.
    with io.TextIOWrapper(stream, "latin-1") as text:
        for number in count(1):
            if not (line := text.readline(MAX_LINE_BYTES + 1).encode("latin-1")):
                return
            if len(line) > MAX_LINE_BYTES:
                raise Unreadable(f"line {number} is over {MAX_LINE_BYTES:,} bytes; check the file")
            total = _check_size(total + len(line))
            if number == 1:
                line = line.removeprefix(codecs.BOM_UTF8)
            if line.strip():
                yield number, line


def _check_size(total: int) -> int:
    if total > MAX_VECTOR_FILE_BYTES:
        raise Unreadable(f"it unpacks to over {MAX_VECTOR_FILE_BYTES:,} bytes; pass limit=")
    return total


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _is_binary(sample: bytes, dimension: int) -> bool:
    fields = re.split(rb"[\r\n]", sample.lstrip(), maxsplit=1)[0].split()
    if len(fields) > 1 and all(map(_is_number, fields[1:][-min(dimension, 8) :])):
        return False
    numbers = sample.partition(b" ")[2][: 4 * dimension]
    return bool(_CONTROL_BYTE.search(sample)) or not numbers.isascii()


def _text_records(lines: Iterator[tuple[int, bytes]], dimension: int) -> Iterator[_Record]:
    for number, line in lines:
        # From the right, because a word may contain spaces.
        word, *fields = line.rsplit(None, dimension)
        parts = word.split()
        if len(fields) < dimension or (len(parts) > 1 and _is_number(parts[-1])):
            raise Unreadable(
                f"line {number} has {len(fields) + len(parts) - 1} numbers, not {dimension}; "
                "mend or remove it"
            )
        try:
            vector = array("f", list(map(float, fields)))
        except ValueError:
            stray = next(field for field in fields if not _is_number(field))
            raise Unreadable(
                f"line {number} has {stray!r:.40} among what should be {dimension} numbers; "
                "mend or remove it"
            ) from None
        yield f"line {number}", word.strip(), vector


def _binary_records(stream: IO[bytes], dimension: int) -> Iterator[_Record]:
    size = 4 * dimension
    buffer, start, total = b"", 0, 0
    for number in count(1):
        while (space := buffer.find(b" ", start)) < 0 or space + 1 + size > len(buffer):
            if len(buffer) - start > MAX_LINE_BYTES:
                raise Unreadable(f"entry {number} is over {MAX_LINE_BYTES:,} bytes; it is damaged")
            if not (more := stream.read(_BUFFER)):
                if buffer[start:].strip():
                    raise Unreadable(f"it ends within entry {number}; copy it again")
                return
            total = _check_size(total + len(more))
            buffer, start = buffer[start:] + more, 0
        word, start = buffer[start:space].lstrip(b"\n"), space + 1 + size
        yield f"entry {number}", word, array("f", buffer[space + 1 : start])
