"""CSV and its kin: finding the separator, and telling quoted cells from bare quotation marks."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, filterfalse
from typing import Any, NamedTuple

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.cells import unguard_formula
from textsim._tables.header import TITLE_ROWS, grid_table, lone_header, names_columns
from textsim._tables.names import is_heading
from textsim._tables.table import File, Row, Table, option, peek

# The separator of a file with one column, whose commas are text.
_UNSPLIT = "\x1f"
_BY_SUFFIX = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_SPOKEN = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_LINES_TRIED = 1000
_NAME = re.compile(r"[^\W\d]\w*(?: [^\W\d]+)?")
_LONE_INNER_QUOTE = re.compile(r'[^"]"[^"]')
_ABOUT_QUOTES = (
    f"If quotation marks are ordinary text in this file, pass {option('quoting', False)}."
)


def delimited_table(lines: Iterator[str], sample: list[str], suffix: str, file: File) -> Table:
    """Return the table in ``lines``, which start with ``sample``; or a plain text on each."""
    separator = file.separator and _SPOKEN.get(file.separator.lower(), file.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(
            f"{option('separator')} must be one character, or tab, comma, semicolon, pipe or "
            f"space; got {separator!r}."
        )
    if declared := _DECLARED.fullmatch(sample[0]):
        next(lines)
        separator, sample, lines = separator or declared[1], sample[1:], chain(["\n"], lines)
    may_be_plain = file.content == "texts" and not (suffix in _BY_SUFFIX or file.names)
    separator = separator or _find_separator(sample[:_LINES_TRIED], file, may_be_plain)
    if separator is None and may_be_plain:
        rows = (Row(n, [line.rstrip("\r\n")]) for n, line in enumerate(lines, 1) if line.strip())
        columns = next(rows).cells if file.header else ["text"]
        return Table(file, "text", None, columns, bool(file.header), *peek(rows))
    usual = separator or _BY_SUFFIX.get(suffix, ",")
    quoted = (usual != "\t" or _is_quoted(sample)) if file.quoting is None else file.quoting
    grid = _rows(lines, sample, file, separator or _UNSPLIT, quoted)
    return replace(grid_table(grid, file, usual), is_quoted=quoted)


class _Fit(NamedTuple):
    """How well a separator explains the start of a file. Greater is better, field by field."""

    has_header: bool
    regular_share: float
    is_tab: bool
    tight_share: float
    """Punctuation in prose has a space after it; separators seldom do."""
    width: int

    @property
    def rules_out_prose(self) -> bool:
        """Whether the lines are a table's, not plain texts that happen to hold the separator."""
        if self.has_header:
            return self.regular_share > 0.5 and self.tight_share > 0.5
        return self.is_tab and self.regular_share > 0.9


def _find_separator(sample: list[str], file: File, may_be_plain: bool) -> str | None:
    """Return the separator that fits best, or None if there is one text on each line."""
    fits = {}
    for separator in "\t,;| " if file.content == "ratings" else "\t,;|":
        readings = [_trial(sample, separator, quoting) for quoting in (True, False)]
        found = [fit for records in readings if (fit := _fit(records, separator, file))]
        if found and any(len(record) != 1 for record in readings[0]):
            fits[separator] = max(found)
    if not any(fit.rules_out_prose for fit in fits.values()) and may_be_plain:
        return None
    best = [separator for separator, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        raise file.error(
            f"the columns may be separated by {best[0]!r} or by {best[1]!r}. Say which with "
            f"{option('separator')}.",
            1,
        )
    return best[0] if best else None


def _fit(records: list[list[str]], separator: str, file: File) -> _Fit | None:
    narrowest = 3 if file.content == "ratings" else 2
    searched = records[:TITLE_ROWS]
    header = next((r for r in searched if len(r) > 1 and names_columns(r, file)), None)
    widths = Counter(len(record) for record in records if len(record) >= narrowest)
    # Most rows may lack their last cells, below a first row of short names.
    is_named = bool(widths) and len(records[0]) > 1 and all(map(_NAME.fullmatch, records[0]))
    if is_named and file.content == "texts" and any(map(is_heading, records[0])):
        header = header or records[0]
    if not (header or is_named) and 2 * widths.total() < max(len(records), 1):
        return None
    width = len(header) if header else widths.most_common(1)[0][0]
    later_cells = [cell for record in records for cell in record[1:]]
    tight_share = sum(not cell.startswith(" ") for cell in later_cells) / len(later_cells)
    if separator == " ":
        # Any term of several words holds spaces, so they win only where nothing else does as well.
        tight_share = -1.0
    elif file.content == "texts" and not header and tight_share <= 0.5:
        is_ragged = widths[width] < 0.8 * len(records)
        if is_ragged or lone_header([separator.join(cells) for cells in records]) is not None:
            return None
    return _Fit(bool(header), widths[width] / len(records), separator == "\t", tight_share, width)


def _reader(lines: Iterable[str], separator: str, quoting: bool, is_padded: bool = False) -> Any:
    # The module's own limit is below a text's. It is the whole process's, so it is only raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    return csv.reader(
        (line.strip().replace("\t", " ") for line in lines) if separator == " " else lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=is_padded or separator == " ",
        strict=True,
    )


def _trial(sample: list[str], separator: str, quoting: bool) -> list[list[str]]:
    """Split ``sample`` without complaint: a record with faulty quotes comes back with no cells."""
    reader = _reader(filter(str.strip, sample), separator, quoting)
    records: list[list[str]] = []
    while True:
        try:
            records.extend(reader)
            return records
        except csv.Error:
            records.append([])


def _is_quoted(sample: list[str]) -> bool:
    """Tell a spreadsheet's tab-separated text from a corpus's, whose quotes are just text."""
    if not any('"' in line for line in sample):
        return True
    quoted, bare = _trial(sample, "\t", quoting=True), _trial(sample, "\t", quoting=False)
    width = Counter(map(len, filter(None, quoted + bare[:1]))).most_common(1)[0][0]
    quoted_faults, bare_faults = (sum(len(r) != width for r in rows) for rows in (quoted, bare))
    if quoted_faults != bare_faults:
        return quoted_faults < bare_faults
    # A program that quotes cells doubles the quotation marks inside them.
    return not any(_LONE_INNER_QUOTE.search(cell.strip()) for record in bare for cell in record)


def _rows(
    lines: Iterator[str], sample: list[str], file: File, separator: str, quoting: bool
) -> Iterator[Row]:
    """Yield the rows that are not empty."""
    physical: list[str] = []
    lines = filterfalse(physical.append, lines)  # Notes each line as the reader takes it.
    told = file.quoting is not None
    opening = next((line for line in sample if separator in line), "").rstrip()
    is_padded = 0 < opening.count(separator) == opening.count(f"{separator} ")  # a, "b", c
    reader, first = _reader(lines, separator, quoting, is_padded), 1
    try:
        for cells in reader:
            if len(physical) > 1 and not told and _may_be_merged(cells, physical, separator):
                raise file.error(
                    f"a quotation mark joins lines {first} to {reader.line_num}, each of which "
                    f"looks like a whole row. If they are one row, pass {option('quoting', True)}. "
                    + _ABOUT_QUOTES,
                    first,
                )
            if (joined := "".join(cells)).strip():
                yield Row(first, list(map(unguard_formula, cells)) if "'" in joined else cells)
            first += len(physical)
            physical.clear()
    except csv.Error:
        raise file.error(
            "a cell opens with a quotation mark but does not end with one. Close it, and double "
            f"the marks inside it. {_ABOUT_QUOTES}",
            first,
        ) from None


def _may_be_merged(cells: list[str], physical: list[str], separator: str) -> bool:
    """Tell whether a record of several lines may be whole rows that two stray quotes joined."""
    whole = "".join(physical).rstrip()
    if len(cells) == 1 or (whole[0] == whole[-1] == '"' and whole.count('"') >= 2 * len(cells)):
        return False
    tight = re.compile("\t" if separator == "\t" else f"{re.escape(separator)}(?! )")
    return all(len(tight.findall(line)) >= len(cells) - 1 for line in physical if line.strip())
