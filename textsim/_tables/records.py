"""Formats whose rows name their own fields: JSON Lines, a JSON array, and RTE's XML."""

import json
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any
from xml.etree import ElementTree

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.table import File, Row, Table, listed, peek, peek_lines

Record = tuple[int, Any]

_RECORDS_SEARCHED_FOR_KEYS = 1000


def record_table(records: Iterator[Record], file: File, format: str) -> Table:
    """Return a table whose columns are the keys of the first records."""
    head, objects = peek(records, _RECORDS_SEARCHED_FOR_KEYS)
    columns = list(dict.fromkeys(key for _, record in head for key in record))
    if not columns:
        raise file.error("there is no <pair>." if format == "xml" else "the file is empty.")

    def rows() -> Iterator[Row]:
        known = set(columns)
        late_keys = f"keys that the first {len(head):,} records lack, in {{rows}}"
        for line, record in objects:
            if not known.issuperset(record):
                file.leave_out(late_keys, line, min(record.keys() - known))
            yield Row(line, list(map(record.get, columns)))

    return Table(file, format, None, columns, True, *peek(rows()))


def json_records(lines: Iterator[str], opening: str, file: File) -> Iterator[Record]:
    """Yield the object on each line; or those of one array, which has a line's limit."""
    records: Iterator[Record]
    if re.match(r"\[\s*\{", opening):
        if len(text := "".join(peek_lines(lines, MAX_LINE_BYTES)[0])) > MAX_LINE_BYTES:
            raise file.error(
                f"a JSON array may take up to {MAX_LINE_BYTES >> 20} MiB. Save the file as JSON "
                "Lines, with one object on each line."
            )
        records, file.unit = enumerate(_parsed(text, file, 1), 1), "row"
    else:
        records = ((n, _parsed(t.rstrip(), file, n)) for n, t in enumerate(lines, 1) if t.strip())
    for line, value in records:
        if not isinstance(value, dict):
            example = '{"text1": ..., "text2": ...}'
            raise file.error(f"expected an object such as {example}; got {listed([value])}.", line)
        yield line, value


def _parsed(text: str, file: File, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause, line = error.msg, line + error.lineno - 1
    except (ValueError, RecursionError):
        cause = "too deep or too long"
    raise file.error(f"invalid JSON ({cause}). Expected one object on each line.", line)


def xml_records(lines: Iterator[str], file: File) -> Iterator[Record]:
    """Yield the attributes and child elements of each ``<pair>``."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    number = start = 0
    try:
        # XML allows nothing before its declaration; editors add blank lines.
        for number, line in dropwhile(lambda item: item[1].isspace(), enumerate(lines, 1)):
            if "<!ENTITY" in line:
                raise file.error("XML entities are not expanded. Write out their text.", number)
            parser.feed(line.lstrip() if line.lstrip().startswith("<?xml") else line)
            for event, element in parser.read_events():
                if event == "start" and _name(element) == "pair":
                    start = number
                elif _name(element) == "pair":
                    fields = {_name(child): "".join(child.itertext()).strip() for child in element}
                    if len(fields) < len(element) or "pair" in fields:
                        raise file.error("an element comes twice inside one pair.", start)
                    yield start, element.attrib | fields
                    element.clear()
        parser.close()
    except ElementTree.ParseError as error:
        raise file.error(f"invalid XML ({error.msg.partition(':')[0]}).", number) from None


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2].lower()
