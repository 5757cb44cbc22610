"""From bytes to lines of text: the encoding, and the limit on a line."""

import io
import json
import re
import warnings
from collections.abc import Generator
from functools import partial
from itertools import filterfalse
from typing import IO

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.table import Origin, option, peek_lines

# Any bytes decode in these code pages, and only spelling tells which is meant. Libraries that
# guess tie on short files, and then read "£5" as "Ł5". Of two that fit, the earlier is taken.
_WESTERN = (
    "[a-zàâçéèêëîïôœùûü]+|[¡¿]?[a-záéíñóúü]+|(?:[a-záàâãçéêíóôú]|õe)+|[a-z]+[ìò]|[a-zåäæéöøüßš]+"
    "|[£¥][a-z]?|[ck]?m[²³]|n?[ºª]"
)
_SPELLINGS = (
    ("cp1252", _WESTERN),
    ("cp1254", "[a-zâçğıîöşûü]+"),  # Turkish
    ("cp1250", "[a-ząćęłńóśźżäéöü]+"),  # Polish
    ("cp1250", "[a-záäčďéěíĺľňóôöřšťúůüýž]+"),  # Czech and Slovak
    ("cp1250", "[a-záäéíóöőúüű]+"),  # Hungarian
    ("cp1250", "[a-zčćđšžäéöü]+"),  # Croatian and Slovene
    ("cp1250", "[a-zăâîşţäéöü]+"),  # Romanian
    ("cp1252", f"{_WESTERN}|[a-záæðéíóöúýþ]+"),  # Icelandic
)
_LEAST_WELL_SPELLED = 0.9
# The bytes that are a letter in any of those pages.
_WORD = re.compile(
    rb"[A-Za-z\x81\x83\x88\x8a\x8c-\x90\x9a\x9c-\x9f\xa1\xa3\xa5\xaa\xaf\xb3\xb9\xba\xbc\xbe-\xd6"
    rb"\xd8-\xf6\xf8-\xff]+"
)
# Signs of a Mac or DOS (capitals inside words), of parts in UTF-8, and of Shift JIS.
_OTHERWISE_ENCODED = re.compile(
    rb"[a-z][\x82-\x84\x86-\x8f\xc0-\xd6\xd8-\xde]|\xe2\x80|(?:[\x81-\x83][\x40-\xff]){3}"
)
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"'](?!utf)([\w.-]+)", re.IGNORECASE)
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def decoded_lines(
    stream: IO[bytes], origin: Origin, encoding: str | None
) -> Generator[str, None, None]:
    """Yield the lines of a seekable stream, with their ends."""
    encoding = encoding or _encoding_of(stream, origin)
    stream.seek(0)
    remedy = f"Save it as UTF-8, or give its {option('encoding')}, such as cp1252 or cp1251."
    try:
        text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    except LookupError:
        raise origin.error(f"the encoding {encoding!r} is unknown. {remedy}") from None
    try:
        if len(_CONTROL.findall(start := text.read(4096))) > 8 + len(start) // 16:
            raise origin.error(f"this is not text, an xlsx workbook or Parquet. {remedy}")
        text.seek(0)
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                limit = f"the limit of {MAX_LINE_BYTES >> 20} MiB"
                raise origin.error(f"the line is over {limit}.", number)
            if not line.isascii() and _UNDECODED.search(line):
                raise origin.error(f"the text is not {encoding.upper()}. {remedy}", number)
            yield line.lstrip("\ufeff")  # Each of several joined files may bring its own mark.
    except UnicodeError:
        raise origin.error(f"the text is not {encoding.upper()}. {remedy}") from None
    finally:
        text.detach()


def _encoding_of(stream: IO[bytes], origin: Origin) -> str:
    start = stream.read(256)
    if declared := _DECLARED.match(start):
        return declared[1].decode()
    if (unicode := json.detect_encoding(start)) != "utf-8":  # by a mark, or by zero bytes
        return unicode
    stream.seek(0)
    lines = iter(partial(stream.readline, MAX_LINE_BYTES), b"")
    sample = b"".join(peek_lines(filterfalse(bytes.isascii, lines))[0])
    if sample.decode(errors="ignore").encode() == sample or _OTHERWISE_ENCODED.search(sample):
        return unicode
    words = list(filterfalse(bytes.isascii, dict.fromkeys(_WORD.findall(sample))))

    def well_spelled(choice: tuple[str, str]) -> int:
        page, spelling = choice
        return sum(bool(re.fullmatch(spelling, w.decode(page, "replace"), re.I)) for w in words)

    page, _ = best = max(_SPELLINGS, key=well_spelled)
    if well_spelled(best) < _LEAST_WELL_SPELLED * len(words):
        return unicode
    if page != "cp1252":
        warnings.warn(
            f"{origin.name}: read as {page}, which gives {words[0].decode(page, 'replace')!r}. If "
            f"that is wrong, give the {option('encoding')}.",
            stacklevel=2,
        )
    return page
