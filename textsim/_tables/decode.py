"""From bytes to lines of text: the encoding, and the limit on a line."""

import io
import json
import re
import warnings
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.table import File, listed, option

_BLOCK_CHARACTERS = 2**18
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"'](?!utf)([\w.-]+)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Windows-1252 decodes nearly any bytes, so other encodings are told by what it makes of them.
# Libraries that guess misread many short Western files without a word, such as "£5" as "Ł5".
_NEVER_WESTERN = re.compile(
    "[\udc80-\udcff]|[ÂÃ][\xa0-¿]|â€"  # UTF-8
    "|[¡-ÿ]{4}|(?:[‚ƒ].){3}"  # other scripts
    "|[a-z][‚ƒ„†‡ˆ‰Š‹ŒŽŸÀ-ÖØ-Þ]"  # a Mac or DOS
)
_SELDOM_WESTERN = re.compile(
    "[a-zó][³¿][a-zóê]|[a-z³¿]¹|^[³£][a-zó]{2}"  # Polish
    "|[ìù][a-z]|è[aeiouk]|[aeiu][æø]|pø[eií]"  # Czech and Croatian
    "|õ(?!e)|ã[^oes]|[^çfhlm]ã$"  # Hungarian and Romanian
    "|[a-z][þº][a-z]|ý.*ý|ý$"  # Turkish
)
_ODD_SHARE = 0.03
_REMEDY = f"Save it as UTF-8, or give its {option('encoding')}, such as cp1252 or cp1250."


def line_blocks(stream: "io.BufferedReader[Any]", file: File) -> Iterator[list[str]]:
    """Yield many lines at a time, with their ends. What is not UTF-8 is tried as Windows-1252."""
    declared = _DECLARED.match(start := stream.peek())
    # json tells UTF-16 and UTF-32 by a mark, or by zero bytes.
    encoding = file.encoding or (declared[1].decode() if declared else json.detect_encoding(start))
    complaint = f"the text is not {encoding.upper().removesuffix('-SIG')}. {_REMEDY}"
    with file.blamed(f"the encoding {encoding!r} is unknown. {_REMEDY}"):
        text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    count, is_western = 0, False
    with file.blamed(complaint):
        while block := text.read(_BLOCK_CHARACTERS):
            block += text.readline(MAX_LINE_BYTES + 1)
            if not count and len(_CONTROL.findall(block, 0, 4096)) > 8 + len(block[:4096]) // 16:
                raise file.error(f"this is not text, an xlsx workbook or Parquet. {_REMEDY}")
            fault = None if block.isascii() else _UNDECODED.search(block)
            if (fault or is_western) and encoding == "utf-8" and not file.encoding:
                western = block.encode(errors="surrogateescape").decode("cp1252", "surrogateescape")
                if not _NEVER_WESTERN.search(western):
                    if not is_western:
                        _check_guess(western, file)
                    block, fault, is_western = western, None, True
            lines = io.StringIO(block[: fault and fault.end()], newline="").readlines()
            count += len(lines)
            if fault:
                raise file.error(complaint, count)
            if len(lines[-1]) > MAX_LINE_BYTES:
                limit = f"the limit of {MAX_LINE_BYTES >> 20} MiB"
                raise file.error(f"the line is over {limit}.", count)
            # Each of several joined files may bring its own mark.
            yield [line.lstrip("\ufeff") for line in lines] if "\ufeff" in block else lines


def _check_guess(block: str, file: File) -> None:
    """Refuse Eastern spelling. A short file may not show it, so the user sees what was read."""
    words = dict.fromkeys(filterfalse(str.isascii, re.findall("[A-Za-z\x80-\uffff]+", block)))
    guess = "the text is not UTF-8, and Windows-1252 gives"
    if len(odd := list(filter(_SELDOM_WESTERN.search, words))) > _ODD_SHARE * len(words):
        raise file.error(f"{guess} {listed(odd, 3)}. {_REMEDY}")
    remedy = f"If that is wrong, give its {option('encoding')}, such as cp1250."
    warnings.warn(f"{file.name}: {guess} {listed(words, 5)}. {remedy}", stacklevel=2)
