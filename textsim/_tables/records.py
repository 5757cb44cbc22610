"""Formats whose rows name their own fields: JSON Lines, a JSON array, and RTE's XML."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.table import Origin, Row, Table, listed, peek

Record = tuple[int, dict[str, Any]]

_RECORDS_SEARCHED_FOR_KEYS = 1000
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def record_table(records: Iterator[Record], origin: Origin, format: str) -> Table:
    """Return a table whose columns are the keys of the first records."""
    head, records = peek(records, _RECORDS_SEARCHED_FOR_KEYS)
    columns = list(dict.fromkeys(key for _, record in head for key in record))
    if not columns:
        raise origin.error("there is no <pair>." if format == "xml" else "the file is empty.")

    def rows() -> Iterator[Row]:
        known = set(columns)
        late_keys = f"keys that the first {len(head):,} records lack, in {{rows}}"
        for line, record in records:
            if not known.issuperset(record):
                origin.leave_out(late_keys, line, min(record.keys() - known))
            yield Row(line, list(map(record.get, columns)))

    return Table(origin, format, None, columns, True, *peek(rows()))


def json_line_records(lines: Iterator[str], origin: Origin) -> Iterator[Record]:
    """Yield the object on each line."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                value = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise _json_error(error, origin, number) from None
            yield number, _checked_object(value, origin, number)


def json_array_records(lines: Iterator[str], origin: Origin) -> Iterator[Record]:
    """Yield the objects in one JSON array, which is read whole and so has a line's limit."""
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        size += len(line)
        if size > MAX_LINE_BYTES:
            raise origin.error(
                f"a JSON array may take up to {MAX_LINE_BYTES >> 20} MiB. Save the file as JSON "
                "Lines, with one object on each line."
            )
    text = "".join(parts).rstrip()
    decoder = json.JSONDecoder()
    number, start, end = 1, 0, text.index("[") + 1
    while True:
        previous, start = start, _BETWEEN_ITEMS.match(text, end).end()  # type: ignore[union-attr]
        number += text.count("\n", previous, start)
        if start == len(text) - 1 and text.endswith("]"):
            return
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _json_error(error, origin, number) from None
        yield number, _checked_object(value, origin, number)


def _json_error(error: Exception, origin: Origin, line: int) -> ValueError:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
    return origin.error(f"invalid JSON ({cause}). Expected one object on each line.", line)


def _checked_object(value: Any, origin: Origin, line: int) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise origin.error(
            f'expected an object such as {{"text1": ..., "text2": ...}}; got {listed([value])}.',
            line,
        )
    return value


def entity_refusing_parser(origin: Origin) -> expat.XMLParserType:
    """Return an XML parser that expands no entity other than XML's own five."""
    parser = expat.ParserCreate()

    def refuse(name: str, *_: object) -> None:
        raise origin.error(
            f"the XML entity {listed([name])} is not expanded. Write out its text instead.",
            parser.CurrentLineNumber if origin.unit == "line" else None,
        )

    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    return parser


def xml_records(lines: Iterator[str], origin: Origin) -> Iterator[Record]:
    """Yield the attributes and child elements of each ``<pair>``."""
    reader = _PairReader(origin)
    skipped = 0
    try:
        for line in lines:
            if not reader.has_started and not line.strip():
                skipped += 1  # XML allows nothing before its declaration; editors add blank lines.
                continue
            for number, record in reader.feed(line):
                yield number + skipped, record
        yield from reader.feed("", is_last=True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise origin.error(f"invalid XML ({cause}).", error.lineno + skipped) from None


class _PairReader:
    def __init__(self, origin: Origin) -> None:
        self.has_started = False
        self._origin = origin
        self._parser = entity_refusing_parser(origin)
        self._parser.StartElementHandler = self._open
        self._parser.EndElementHandler = self._close
        self._parser.CharacterDataHandler = self._add_text
        self._finished: list[Record] = []
        self._current: Record = (0, {})
        self._text: list[str] = []
        self._depth = 0  # 1 inside a pair, 2 inside one of its fields

    def feed(self, text: str, *, is_last: bool = False) -> list[Record]:
        self._parser.Parse(text if self.has_started else text.lstrip(), is_last)
        self.has_started = True
        finished, self._finished = self._finished, []
        return finished

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber
        is_pair = _local(tag) == "pair"
        if self._depth and (is_pair or (self._depth == 1 and _local(tag) in self._current[1])):
            raise self._origin.error(f"there is a second <{tag}> inside one pair.", line)
        if is_pair:
            self._current = (line, attributes)
        if is_pair or self._depth:
            self._depth += 1

    def _add_text(self, text: str) -> None:
        if self._depth >= 2:
            self._text.append(text)

    def _close(self, tag: str) -> None:
        if self._depth == 2:
            self._current[1][_local(tag)] = "".join(self._text).strip()
            self._text.clear()
        elif self._depth == 1:
            self._finished.append(self._current)
        self._depth = max(self._depth - 1, 0)


def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()
