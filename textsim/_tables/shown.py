"""What a workbook shows for a number or a date, given the cell's number format."""

import datetime
import re
from decimal import Decimal
from typing import Any

from textsim._tables.cells import Formatted

_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|(?i:General)|.')
_PLACEHOLDERS = ("0", "#")


def formatted(stored: Any, number_format: str) -> Formatted:
    """Return a cell with its text, which unlike the screen's never rounds away what is stored.

    Examples
    --------
    >>> cells = [(7, "00000"), (0.256, "0%"), (-1234.5, '"$"#,##0.00'), (42, "000-000")]
    >>> [formatted(*cell).text for cell in cells]
    ['00007', '25.6%', '-$1,234.50', '000-042']
    """
    # openpyxl spells the accounting format without the semicolons between its sections.
    tokens = _TOKEN.findall(number_format.replace("_)_(", "_);_("))
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    value = stored
    if isinstance(stored, bool):
        text = str(stored).upper()
    elif isinstance(stored, int | float):
        text = _number_text(stored, tokens)
        if tokens.count("0") > 1 and {".", ",", "%"}.isdisjoint(tokens):
            value = text  # Padding marks a code, such as an id or a postcode.
    elif isinstance(stored, datetime.timedelta):
        hours, rest = divmod(abs(stored), datetime.timedelta(hours=1))
        text = f"{'-' * (stored.days < 0)}{hours}{str(rest)[1:]}"
    else:
        is_midnight = isinstance(stored, datetime.datetime) and stored.time() == datetime.time()
        if is_midnight and {"h", "H", "s"}.isdisjoint(tokens):
            value = stored.date()
        text = str(value)
    return Formatted(value, text, stored, number_format)


def _number_text(number: float, tokens: list[str]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _PLACEHOLDERS]
    is_conditional = any(token[:2] in ("[<", "[>", "[=") for token in tokens)
    if "general" in map(str.lower, tokens) and not is_conditional:
        return "".join(
            str(number) if t.lower() == "general" else _literal(t) for t in tokens
        ).strip()
    if not places or is_conditional or {"E", "e", "?"}.intersection(tokens):
        return str(number)
    before, after = tokens[: places[0]], tokens[places[-1] + 1 :]
    if "." in before or "," in after:  # No whole part, or shown in thousands.
        return str(number)
    body = tokens[places[0] : places[-1] + 1]
    point = body.index(".") if "." in body else len(body)
    # A spreadsheet shows 15 digits at most; any further ones are the noise of arithmetic.
    exact = Decimal(abs(number) if isinstance(number, int) else f"{abs(number):.15g}")
    exact = exact.scaleb(2 * tokens.count("%"))
    whole, _, decimals = f"{exact:f}".partition(".")
    digits = list((f"{int(whole):,}" if "," in body else whole).zfill(body[:point].count("0")))
    shown = ""
    for token in reversed(body[:point]):
        if token in _PLACEHOLDERS:
            shown = "".join(digits[-1:]) + shown
            del digits[-1:]
        elif token != ",":
            shown = _literal(token) + shown
    decimals = decimals.ljust(body[point:].count("0"), "0")
    parts = ["-" * (number < 0), *map(_literal, before), *digits, shown]
    return "".join([*parts, decimals and f".{decimals}", *map(_literal, after)]).strip()


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency and its locale, as in [$€-407].
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.removeprefix("\\").strip('"')
