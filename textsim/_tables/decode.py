"""From bytes to lines of text: encodings, line ends and the limit on a line."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.table import Origin, option

CHUNK_BYTES = 2**18

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"'](?!utf)([\w.-]+)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Windows-1252 decodes almost any bytes, so other encodings have to be told by how odd they look.
_NOT_WESTERN = re.compile(
    rb"[\xa1-\xff]{4}"  # a word in another script
    rb"|(?:[\x81-\x84\x86-\x90\x98-\x9f][\x40-\xff]){3}"  # Shift JIS
    rb"|[a-z][\x82-\x84\x86-\x8c\x8e\x9f\xc0-\xd6\xd8-\xde]"  # Mac and DOS accents
    rb"|[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]"  # UTF-8
)


def decoded_lines(
    head: bytes, rest: IO[bytes], origin: Origin, encoding: str | None
) -> Iterator[str]:
    """Return the lines, with their ends, of the bytes ``head`` followed by ``rest``."""
    decoder = _Decoder(origin, encoding or _evident_encoding(head))
    chunks = chain([head], iter(partial(rest.read, CHUNK_BYTES), b""), [b""])
    return chain.from_iterable(_line_batches(chunks, decoder, origin))


def _line_batches(
    chunks: Iterator[bytes], decoder: "_Decoder", origin: Origin
) -> Iterator[list[str]]:
    unfinished = ""
    line = 1
    for position, chunk in enumerate(chunks):
        text = decoder.decode(chunk, line + unfinished.endswith("\r"))
        if position == 0:
            text = text.lstrip("\ufeff")
            _refuse_binary(text, origin)
        if "\n" in text or "\r" in text or not chunk:
            # str.splitlines would also break at form feeds and U+2028, which are text.
            lines = io.StringIO(unfinished + text, newline="").readlines()
        else:
            lines = [unfinished + text]
        if lines and len(lines[0]) > MAX_LINE_BYTES:
            raise origin.error(f"the line is over the limit of {MAX_LINE_BYTES >> 20} MiB.", line)
        unfinished = lines.pop() if chunk and not lines[-1].endswith("\n") else ""
        line += len(lines)
        if lines and ("\ufeff" in text or lines[0].startswith("\ufeff")):
            # Each of several joined files may bring its own byte-order mark.
            lines = [line.lstrip("\ufeff") for line in lines]
        yield lines


def _evident_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    declared = _DECLARED.match(head)
    return declared[1].decode() if declared else None


def _refuse_binary(text: str, origin: Origin) -> None:
    start = text[:4096]
    if len(_CONTROL.findall(start)) > 8 + len(start) // 16:
        raise origin.error(
            "this is not text, an xlsx workbook or Parquet. Save it as one of those or, if it is "
            f"text, give its {option('encoding')}."
        )


class _Decoder:
    """Decodes as told; else as UTF-8, or as Windows-1252 if the first non-ASCII bytes are not."""

    def __init__(self, origin: Origin, encoding: str | None) -> None:
        self._origin = origin
        self._undecided = encoding is None
        self._assumed_western = False
        self._use(encoding or "utf-8")

    def _use(self, encoding: str) -> None:
        try:
            "a".encode(encoding)  # Unlike the lookup, this refuses codecs such as zlib.
        except (LookupError, UnicodeError):
            raise self._origin.error(
                f"the encoding {encoding!r} is unknown. Give one such as utf-8, utf-16 or cp1252 "
                f"as {option('encoding')}."
            ) from None
        self._encoding = encoding
        self._incremental = codecs.getincrementaldecoder(encoding)()

    def decode(self, chunk: bytes, line: int) -> str:
        if self._assumed_western and not chunk.isascii() and (odd := _NOT_WESTERN.search(chunk)):
            raise self._error(chunk, odd.start(), line)
        try:
            text = self._incremental.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            if not self._undecided:
                raise self._error(error.object, error.start, line) from None
            if not error.object[: error.start].isascii():
                raise self._error(error.object, error.start, line) from None
            self._undecided, self._assumed_western = False, True
            self._use("cp1252")
            return self.decode(error.object, line)
        except UnicodeError:
            raise self._error(chunk, 0, line) from None
        self._undecided = self._undecided and text.isascii()
        return text

    def _error(self, chunk: bytes, position: int, line: int) -> ValueError:
        from charset_normalizer import from_bytes

        before = chunk[:position].decode(self._encoding, "replace")
        line += before.count("\n") + before.count("\r") - before.count("\r\n")
        tried = "UTF-8 or Windows-1252" if self._assumed_western else self._encoding.upper()
        guess = from_bytes(chunk).best()
        return self._origin.error(
            f"the text is not {tried}. Save the file as UTF-8, or give its {option('encoding')}"
            + (f", which may be {guess.encoding}." if guess else "."),
            line,
        )
