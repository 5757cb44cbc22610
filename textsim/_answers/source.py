"""A source as sentences: those of its passages, and one for each field of a table or a record."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from textsim._answers.claims import with_leads
from textsim._answers.markdown import pieces_of
from textsim._answers.records import Field, told
from textsim._answers.talk import CITATION
from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._base.validation import check_text
from textsim._text.analysis import Analyser

_LABEL = re.compile(r"(?i)^(?:passage|document|source) \d+ ?: ?")
_LONGEST_LEAD = 200


class Sentence(NamedTuple):
    passage: int
    field: Field
    # Its heading, or the line above its list.
    lead: str = ""
    is_in_record: bool = False


def passages_of(source: Any, where: str) -> tuple[str, ...]:
    """Return a source's passages, with any record as JSON, or say what is wrong with it."""
    if hasattr(source, "columns"):
        raise ValueError(f"{where} is a data frame. Pass its rows: frame.to_dict('records').")
    if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping):
        passages = tuple(_passage(own, f"{where}[{n}]") for n, own in enumerate(source))
    else:
        passages = (_passage(source, where),)
    if (size := sum(map(len, passages))) > MAX_TEXT_CHARACTERS:
        raise ValueError(
            f"{where} has {size:,} characters; the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Keep only the passages that the answer was written from."
        )
    return passages


def _passage(passage: Any, where: str) -> str:
    if not isinstance(passage, Mapping):
        return passage if isinstance(passage, str) else check_text(passage, where)
    try:
        return json.dumps(dict(passage), ensure_ascii=False, default=_plain_value)
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"{where} cannot be read as JSON ({error}).") from None


def _plain_value(value: Any) -> Any:
    if isinstance(value, Mapping | set):
        return dict(value) if isinstance(value, Mapping) else sorted(value, key=str)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def sentences_in(passages: tuple[str, ...]) -> Iterator[Sentence]:
    for n, passage in enumerate(passages):
        if fields := _json_fields(passage, is_row=len(passages) > 1):
            yield from (Sentence(n, field, is_in_record=True) for field in fields)
            continue
        pieces = pieces_of(passage)
        texts = [CITATION.sub(_unless_address, _LABEL.sub("", own.text)).strip() for own in pieces]
        whole = with_leads(pieces, texts, Analyser.of()(texts))
        for piece, text in zip(pieces, whole, strict=True):
            lead = "" if piece.lead is None else texts[piece.lead][:_LONGEST_LEAD]
            if piece.cells:
                fields = told(dict(piece.cells), is_row=True)
            elif piece.kind == "code":
                fields = _json_fields(piece.text) or told(piece.text)
            else:
                fields = [Field(text, is_prose=True)] * bool(text)
            yield from (Sentence(n, field, lead) for field in fields)


def _unless_address(citation: re.Match[str]) -> str:
    return citation[0] if "://" in citation[0] else ""


def _json_fields(text: str, *, is_row: bool = False) -> list[Field]:
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return told(json.loads(text), is_row=is_row)
    return []
