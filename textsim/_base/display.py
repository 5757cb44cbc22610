"""Tables for a terminal, for Markdown and for HTML. Users' text stays text in all of them."""

import html
import re
import unicodedata
from collections.abc import Sequence

Rows = Sequence[Sequence[str]]
# A span of a text, its CSS, and its tooltip.
Mark = tuple[int, int, str, str]

_SHOWN_WHOLE, _CONTEXT, _MOST_MARKS = 1000, 80, 100

# Control codes could drive a terminal, and direction overrides could disguise a text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FIGURE = re.compile(r"[-+(]?[\d.,]+.{0,24}|-|")


def printable(text: str, limit: int = 200) -> str:
    shown = _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))
    return shown if len(shown) <= limit else f"{shown[: limit - 3]}..."


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _numeric_columns(header: Sequence[str], rows: Rows) -> list[bool]:
    return [all(_FIGURE.fullmatch(row[column]) for row in rows) for column in range(len(header))]


def text_table(header: Sequence[str], rows: Rows) -> str:
    lines = [list(map(printable, row)) for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    numeric = _numeric_columns(header, rows)

    def pad(cell: str, width: int, right: bool) -> str:
        space = " " * (width - _width(cell))
        return space + cell if right else cell + space

    return "\n".join("  ".join(map(pad, line, widths, numeric)).rstrip() for line in lines)


def text_list(lines: Sequence[str]) -> str:
    return "\n".join(f"- {printable(line, _SHOWN_WHOLE)}" for line in lines)


def markdown_table(header: Sequence[str], rows: Rows) -> str:
    rule = ["--:" if right else "---" for right in _numeric_columns(header, rows)]
    cells = [
        [re.sub(r"([\\|<>*`\[])", r"\\\1", printable(cell)) for cell in row]
        for row in (header, *rows)
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in (cells[0], rule, *cells[1:]))


def html_text(text: str, limit: int = 200) -> str:
    # Notebooks typeset whatever stands between two dollar signs, unless an element parts them.
    return html.escape(printable(text, limit)).replace("$", "<span>$</span>")


def html_list(lines: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{html_text(line, _SHOWN_WHOLE)}</li>' for line in lines)}</ul>"


def html_marked(text: str, marks: Sequence[Mark]) -> str:
    """Return a text with some spans marked. Of a long one, return only what is near them."""
    pieces, done = [], 0
    context = _CONTEXT if len(text) > _SHOWN_WHOLE else len(text)
    for start, stop, style, title in sorted(marks)[:_MOST_MARKS]:
        if done <= start < stop:
            pieces.append(_html_between(text[done:start], context * bool(done), context))
            # An element cannot part the dollar signs of an attribute, and none is typeset there.
            attributes = f'style="{style}" title="{html.escape(printable(title))}"'
            pieces.append(f"<mark {attributes}>{html_text(text[start:stop])}</mark>")
            done = stop
    return "".join(pieces) + _html_between(text[done:], context if done else _SHOWN_WHOLE, 0)


def _html_between(text: str, head: int, tail: int) -> str:
    if len(text) > head + tail:
        text = f"{text[:head]} ... {text[len(text) - tail :]}"
    before, after = (" " * text[end].isspace() for end in (slice(1), slice(-1, None)))
    return before + html_text(text, len(text)) + after


def html_table(header: Sequence[str], rows: Rows) -> str:
    sides = ["right" if right else "left" for right in _numeric_columns(header, rows)]

    def line(row: Sequence[str], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align:{side};padding:2px 8px">{html_text(cell)}</{tag}>'
            for cell, side in zip(row, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line(row, "td") for row in rows)
    return f"<table><thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"
