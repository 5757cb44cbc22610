"""What one cell holds: nothing, text, a number, a label, or something that looks like a formula."""

import datetime
import json
import math
import re
from dataclasses import dataclass
from typing import Any

from textsim._base.labels import as_rating, is_usual_label

# An amount or a phone number, perhaps with its unit or extension, has nothing to call.
_CALLS_NOTHING = r"[-+][-+\d\s.,()/%$€£¥]*(?:(?<=\d)(?:[eE][-+]?\d+| ?[^\W\d_]+\.?[ \d]*))?"
_FORMULA = re.compile(rf"\s*(?!{_CALLS_NOTHING}\Z)[-=+@]")
_CODE = re.compile(r"(?=.*[\d@])[!-~]+|(?=.*\d)[\W\d]+")
SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {"#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#PYTHON!", "#GETTING_DATA"}
    | {"#ERROR!", "#NV", "#WERT!", "#BEZUG!", "#NOM?", "#VALEUR!", "#¿NOMBRE?", "#¡VALOR!"}
    | {f"Err:{number}" for number in range(501, 541)}
)
_NO_LABEL = frozenset(
    {"", "-", "?", "na", "n/a", "nan", "<na>", "null"} | {e.lower() for e in SPREADSHEET_ERRORS}
)


@dataclass(frozen=True)
class Formatted:
    """A workbook's number or date: what it means, how it reads, and how it was kept."""

    value: Any
    text: str
    stored: Any
    number_format: str


class Uncalculated(str):
    """A formula whose result the workbook does not store."""


def plain(cell: Any) -> Any:
    """Return a cell's value, without any number format."""
    return cell.value if isinstance(cell, Formatted) else cell


def as_text(cell: Any) -> str:
    """Return a cell as a text file would hold it; an absent value is the empty string."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Formatted):
        return cell.text
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=as_text)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    return str(cell)


def stripped(cell: Any) -> str:
    """Return a cell's value as text without surrounding space."""
    return (cell if isinstance(cell, str) else as_text(plain(cell))).strip()


def used_width(cells: list[Any]) -> int:
    """Return the number of cells up to the last that is filled."""
    return next((width for width in range(len(cells), 0, -1) if stripped(cells[width - 1])), 0)


def is_value(text: str) -> bool:
    """Tell whether ``text`` is a number or a label, and so neither a text nor a column's name."""
    return as_rating(text) is not None or is_usual_label(text)


def is_code(text: str) -> bool:
    """Tell whether ``text`` is something like an id, a date, a phone number or an email address."""
    return len(text) < 300 and bool(_CODE.fullmatch(text))


def is_sentence(text: str) -> bool:
    """Tell whether ``text`` reads more like a sentence than like a column's name."""
    return text.endswith((".", "!")) or len(text.split(maxsplit=4)) > 4


def is_no_label(text: str) -> bool:
    """Tell whether ``text`` stands for a label or rating that is absent."""
    return text.lower() in _NO_LABEL


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    """Undo `guard_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
