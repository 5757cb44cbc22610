"""CSV and its kin: finding the separator, and telling quoted cells from bare quotation marks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from textsim._base.limits import MAX_LINE_BYTES
from textsim._tables.cells import unguard_formula
from textsim._tables.header import TITLE_ROWS, names_columns
from textsim._tables.table import Origin, Request, Row, option

_SAMPLE_LINES = 1000
_SAMPLE_CHARACTERS = 2**20
_SPOKEN = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_LONE_INNER_QUOTE = re.compile(r'[^"]"[^"]')
_INSIDE_QUOTES = re.compile(r'[^"]*(?:""[^"]*)*')
_GUARDED = re.compile(r"'\s*[-=+@]")
_ABOUT_QUOTES = (
    f"If quotation marks are ordinary text in this file, pass {option('quoting', False)}."
)


class _FaultyQuotes(Exception):
    """A quoted cell does not end, or goes on after its closing mark."""


class Fit(NamedTuple):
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


def peek_lines(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """Return a sample of bounded size, and an iterator that still starts with it."""
    sample: list[str] = []
    size = 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) == _SAMPLE_LINES or size > _SAMPLE_CHARACTERS:
            break
    return sample, chain(sample, lines)


def checked_separator(separator: str) -> str:
    """Return the character that a user's ``separator`` stands for."""
    character = _SPOKEN.get(separator.lower(), separator)
    if len(character) != 1 or character in '"\r\n':
        raise ValueError(
            f"{option('separator')} must be one character, or tab, comma, semicolon, pipe or "
            f"space; got {separator!r}."
        )
    return character


def declared_separator(first_line: str) -> str | None:
    """Return the separator from a first line such as ``sep=;``, which Excel understands."""
    declaration = _DECLARATION.fullmatch(first_line)
    return declaration[1] if declaration else None


def separator_fits(sample: list[str], request: Request) -> dict[str, Fit]:
    """Rate each usual separator that splits most of ``sample`` into columns."""
    fits = {}
    for separator in "\t,;| " if request.content == "ratings" else "\t,;|":
        if not any(separator in line for line in sample):
            continue
        quoted = _trial(sample, separator, quoting=True)
        if all(len(record) == 1 for record in quoted):
            continue
        readings = (quoted, _trial(sample, separator, quoting=False))
        if found := [fit for r in readings if (fit := _fit(r, separator, request))]:
            fits[separator] = max(found)
    return fits


def best_separator(fits: dict[str, Fit], origin: Origin) -> str | None:
    """Return the separator that fits best, or None for a file with a single column."""
    best = [separator for separator, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        raise origin.error(
            f"the columns may be separated by {best[0]!r} or by {best[1]!r}. Say which with "
            f"{option('separator')}.",
            1,
        )
    return best[0] if best else None


def _fit(records: list[list[str]], separator: str, request: Request) -> Fit | None:
    narrowest = 3 if request.content == "ratings" else 2
    searched = records[:TITLE_ROWS]
    header = next((r for r in searched if len(r) > 1 and names_columns(r, request)), None)
    widths = Counter(len(record) for record in records if len(record) >= narrowest)
    width = len(header) if header else max(widths, key=widths.__getitem__, default=0)
    if not header and (not width or 2 * widths.total() < len(records)):
        return None
    later_cells = [cell for record in records for cell in record[1:]]
    tight_share = sum(not cell.startswith(" ") for cell in later_cells) / len(later_cells)
    if separator == " ":
        # Any term of several words holds spaces, so they win only where nothing else does as well.
        tight_share = -1.0
    return Fit(bool(header), widths[width] / len(records), separator == "\t", tight_share, width)


def _trial(sample: list[str], separator: str, quoting: bool) -> list[list[str]]:
    """Split ``sample`` without complaint: a record with faulty quotes comes back with no cells."""
    if not quoting:
        return [_split(line, separator) for line in sample if line.strip()]
    records: list[list[str]] = []
    lines = iter(sample)
    padded = _is_padded(sample, separator)
    for line in lines:
        if '"' in line:
            try:
                records.append(_quoted_record(line, lines, separator, padded)[0])
            except _FaultyQuotes:
                records.append([])
        elif line.strip():
            records.append(_split(line, separator))
    return records


def delimited_rows(
    lines: Iterator[str], origin: Origin, separator: str, quoting: bool | None, start: int
) -> Iterator[Row]:
    """Yield the rows that are not empty; ``start`` is the number of the first line."""
    sample, lines = peek_lines(lines)
    padded = _is_padded(sample, separator)
    told = quoting is not None
    if not told and separator != "\t":
        quoting = True
    number = start - 1
    while (line := next(lines, None)) is not None:
        number += 1
        first = number
        if quoting is None and '"' in line:
            # Up to the first quotation mark both readings agree, however late it comes.
            ahead, lines = peek_lines(lines)
            quoting = _tabs_are_quoted([line, *ahead], _usual_width(sample))
        if quoting and '"' in line:
            try:
                cells, physical = _quoted_record(line, lines, separator, padded)
            except _FaultyQuotes:
                raise origin.error(
                    "a cell opens with a quotation mark but does not end with one. Close it, and "
                    f"double the marks inside it. {_ABOUT_QUOTES}",
                    first,
                ) from None
            if len(physical) > 1:
                number += len(physical) - 1
                line = "".join(physical)
                if not told and _may_be_merged(cells, physical, separator):
                    raise origin.error(
                        f"a quotation mark joins lines {first} to {number}, each of which looks "
                        f"like a whole row. If they are one row, pass {option('quoting', True)}. "
                        + _ABOUT_QUOTES,
                        first,
                    )
        else:
            cells = _split(line, separator)
        if padded:
            cells = [cell.lstrip(" ") for cell in cells]
        if "'" in line and _GUARDED.search(line):
            cells = [unguard_formula(cell) for cell in cells]
        if any(map(str.strip, cells)):
            yield Row(first, cells)


def _usual_width(sample: list[str]) -> int:
    widths = Counter(len(record) for record in _trial(sample, "\t", quoting=True) if record)
    return max(widths, key=widths.__getitem__, default=sample[0].count("\t") + 1)


def _split(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else line.rstrip("\r\n").split(separator)


def _is_padded(sample: list[str], separator: str) -> bool:
    """Tell whether the file puts a space after every separator, as in ``a, "b", c``."""
    if separator == " ":
        return True
    first = next((line for line in sample if separator in line), "").rstrip()
    return 0 < first.count(separator) == first.count(f"{separator} ")


def _quoted_record(
    line: str, following: Iterator[str], separator: str, padded: bool
) -> tuple[list[str], list[str]]:
    """Return the cells of the record that starts with ``line``, and the lines it took."""
    # The csv module's limit on a cell is below ours, and is shared by the whole process.
    cells, physical, size, start = [], [line], len(line), 0
    while True:
        while padded and line.startswith(" ", start):
            start += 1
        if line.startswith('"', start):
            parts, start = [], start + 1
            while (end := _INSIDE_QUOTES.match(line, start).end()) == len(line):  # type: ignore[union-attr]
                parts.append(line[start:])
                line, start = next(following, ""), 0
                physical.append(line)
                size += len(line)
                if not line or size > MAX_LINE_BYTES:
                    raise _FaultyQuotes
            cells.append(("".join(parts) + line[start:end]).replace('""', '"'))
            end += 1
            if not line.startswith(separator, end):
                if line[end:].strip("\r\n"):
                    raise _FaultyQuotes
                return cells, physical
        elif (end := line.find(separator, start)) >= 0:
            cells.append(line[start:end])
        else:
            return [*cells, line[start:].rstrip("\r\n")], physical
        start = end + 1


def _may_be_merged(cells: list[str], physical: list[str], separator: str) -> bool:
    """Tell whether a record of several lines may be whole rows that two stray quotes joined."""
    if len(cells) == 1:
        return False
    if sum(line.count('"') for line in physical) >= 2 * len(cells) and (
        physical[0].startswith('"') and physical[-1].rstrip().endswith('"')
    ):
        return False
    prose = "" if separator == "\t" else f"{separator} "
    return all(
        line.count(separator) - (line.count(prose) if prose else 0) >= len(cells) - 1
        for line in physical
        if line.strip()
    )


def _tabs_are_quoted(sample: list[str], width: int) -> bool:
    """Tell a spreadsheet's tab-separated text from a corpus's, whose quotes are just text."""
    quoted, bare = _trial(sample, "\t", quoting=True), _trial(sample, "\t", quoting=False)
    quoted_faults = sum(len(record) != width for record in quoted)
    bare_faults = sum(len(record) != width for record in bare)
    if quoted_faults != bare_faults:
        return quoted_faults < bare_faults
    # A program that quotes cells doubles the quotation marks inside them.
    return not any(_LONE_INNER_QUOTE.search(cell.strip()) for record in bare for cell in record)
