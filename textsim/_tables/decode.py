"""From bytes to lines of text: the encoding, and the limit on a line."""

import io
import json
import re
import warnings
from collections.abc import Iterator
from itertools import chain, filterfalse, islice
from typing import Any

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.table import Input, option

# Any bytes decode in these code pages, and only spelling tells which is meant. Libraries that
# guess tie on short files, and then read "£5" as "Ł5". Of two that fit, the earlier is taken.
_WESTERN = (
    "[a-zàâçéèêëîïôœùûü]+|[¡¿]?[a-záéíñóúü]+|(?:[a-záàâãçéêíóôú]|õe)+|[a-zàçéèíïóòúü]+|[a-z]+ì"
    "|[a-zåäæéöøüßš]+|[£¥][a-z]?|[ck]?m[²³]|n?[ºª]"
)
# So placed, a Western letter is more likely the č, ć, ř, ň, ń, ś, ę, ů, ű or ă with its byte.
_OUT_OF_PLACE = (
    "è[aeioujkáéíóú]|[aeéáí]è|[ijl]u?è$|^è[lr][^e]|è[lnr][aouáí]",
    "[aeiouy]æ|æ[aiou]|ø[aáí]|[aeiou]ø|[pt]ø[ei]|ò[aeou]|[aeo]ò|ñ(?![aeiouáéíóú])|œ(?![distu])",
    "ê[bdgkz]|[ajkwyz]ê|iê(?!n)|stê|ù.|[cdkm]ù|[nty]û|[eé]rû|ã(?![oe]|s?$)|[^çfhlm]ã$|alã$",
)
_SPELLINGS = (
    ("cp1252", f"(?!.*(?:{'|'.join(_OUT_OF_PLACE)}))(?:{_WESTERN})"),
    ("cp1254", "[a-zâçğıîöşü]+"),  # Turkish
    ("cp1250", "[a-ząćęłńóśźżäéöü]+"),  # Polish
    ("cp1250", "[a-záäčďéěíĺľňóôöřšťúůüýž]+"),  # Czech and Slovak
    ("cp1250", "[a-záäéíóöőúüű]+"),  # Hungarian
    ("cp1250", "[a-zčćđšžäéöü]+"),  # Croatian and Slovene
    ("cp1250", "[a-zăâîşţäéöü]+"),  # Romanian
    ("cp1252", f"{_WESTERN}|[a-záæðéíóöúýþ]+"),  # Icelandic
)
_LEAST_WELL_SPELLED = 0.9
_LINES_SPELLED = 200
_BLOCK_CHARACTERS = 2**18
# The bytes that are a letter in any of those pages.
_WORD = re.compile(
    rb"[A-Za-z\x81\x83\x88\x8a\x8c-\x90\x9a\x9c-\x9f\xa1\xa3\xa5\xaa\xaf\xb3\xb9\xba\xbc\xbe-\xd6"
    rb"\xd8-\xf6\xf8-\xff]+"
)
_OTHERWISE_ENCODED = (
    rb"[\x82-\x84\x86-\x8f\xc0-\xd6\xd8-\xde](?<=[a-z].)",  # a Mac or DOS: capitals inside words
    rb"\xe2\x80",  # parts in UTF-8
    rb"[\x81-\x83][\x40-\xff](?:[\x81-\x83][\x40-\xff]){2}",  # Shift JIS
)
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"'](?!utf)([\w.-]+)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_REMEDY = f"Save it as UTF-8, or give its {option('encoding')}, such as cp1252 or cp1251."


def decoded_lines(stream: "io.BufferedReader[Any]", file: Input) -> Iterator[str]:
    """Return the lines of a stream, with their ends."""
    start, told = stream.peek(), file.options.get("encoding")
    declared = _DECLARED.match(start)
    # json tells UTF-16 and UTF-32 by a mark, or by zero bytes.
    encoding = told or (declared[1].decode() if declared else json.detect_encoding(start))
    try:
        text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    except LookupError:
        raise file.error(f"the encoding {encoding!r} is unknown. {_REMEDY}") from None
    return chain.from_iterable(_blocks(text, file, may_guess=encoding == "utf-8" and not told))


def _blocks(text: io.TextIOWrapper, file: Input, *, may_guess: bool) -> Iterator[list[str]]:
    """Yield many lines at a time. The first that are not ASCII tell UTF-8 from a code page."""
    complaint = f"the text is not {text.encoding.upper()}. {_REMEDY}"
    count, page = 0, None
    with file.blamed(complaint):
        while block := text.read(_BLOCK_CHARACTERS):
            block += text.readline(MAX_LINE_BYTES + 1)
            if not count and len(_CONTROL.findall(start := block[:4096])) > 8 + len(start) // 16:
                raise file.error(f"this is not text, an xlsx workbook or Parquet. {_REMEDY}")
            if may_guess and not block.isascii():
                may_guess = bool(page or _up_to_a_fault(block))
                data = block.encode(errors="surrogateescape")
                if may_guess and (page := _code_page(data, page, file)):
                    block = data.decode(page, "surrogateescape")
            fault = _up_to_a_fault(block)
            lines = io.StringIO(fault or block, newline="").readlines()
            count += len(lines)
            if fault:
                raise file.error(complaint, count)
            if len(lines[-1]) > MAX_LINE_BYTES:
                limit = f"the limit of {MAX_LINE_BYTES >> 20} MiB"
                raise file.error(f"the line is over {limit}.", count)
            # Each of several joined files may bring its own mark.
            yield [line.lstrip("\ufeff") for line in lines] if "\ufeff" in block else lines


def _up_to_a_fault(block: str) -> str:
    """Return the text as far as the first byte that did not decode; or nothing, if all did."""
    try:
        block.encode()
    except UnicodeEncodeError as error:
        return block[: error.end]
    return ""


def _code_page(data: bytes, so_far: str | None, file: Input) -> str | None:
    """Return the page that spells the first accented words; warn if later ones fit another."""
    if any(re.search(sign, data) for sign in _OTHERWISE_ENCODED):
        return None
    accented = (line for line in data.splitlines() if not line.isascii())
    sample = b" ".join(islice(accented, _LINES_SPELLED))
    words = list(filterfalse(bytes.isascii, dict.fromkeys(_WORD.findall(sample))))
    scores = [
        (sum(bool(re.fullmatch(spelling, w.decode(page, "replace"), re.I)) for w in words), page)
        for page, spelling in _SPELLINGS
    ]
    score, best = max(scores, key=lambda item: item[0])
    if not so_far and score < _LEAST_WELL_SPELLED * len(words):
        return None
    if best not in ("cp1252", so_far):
        word = max(words, key=lambda w: w.decode(best, "replace") != w.decode("cp1252", "replace"))
        warnings.warn(
            f"{file.name}: read as {so_far or best}, which gives "
            f"{word.decode(so_far or best, 'replace')!r}. If that is wrong, give the "
            f"{option('encoding')}.",
            stacklevel=2,
        )
    return so_far or best
