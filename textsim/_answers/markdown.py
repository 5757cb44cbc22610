"""The sentences, table rows and code of a Markdown text, with their places and their leads."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from textsim._text.places import Span
from textsim._text.sentences import sentence_spans

# Indented text is seldom code, and the other two rules would hide text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference"])
_MARKUP = re.compile(r"[*_`\[<\\&]")
_LEFT_OVER = re.compile(r"\*\*+|^[*•]|\*$|</?(?:b|br|div|em|i|li|ol|p|span|strong|sup|u|ul) ?/?>")
_CITING_LINK = re.compile(
    r"(?i) ?\(\[[^][]*\]\([^()]*\)\)| ?\[(?:\[?\^?\d{1,3}\]?|link|(?:source|ref)\W?\d*)\]\([^()]*\)"
)
_ENUMERATOR = re.compile(r"(?<!\S)\(?(\d{1,2})[.)](?=[ \t])")
_BULLET = re.compile(r"\s*[•–·▪◦]")


class Piece(NamedTuple):
    kind: Literal["sentence", "item", "heading", "row", "code"]
    span: Span
    text: str
    # The place of the piece that introduces it: the line above its list, or else its heading.
    lead: int | None = None
    # Each cell of a table's row, after its column's name.
    cells: tuple[tuple[str, str], ...] = ()


def pieces_of(text: str) -> list[Piece]:
    """Return the pieces in order. Every word of the text is in one, but for the marks of lists."""
    pieces: list[Piece] = []
    heading = opener = None
    # The last piece at each depth of a list.
    parents: dict[int, int] = {}
    for block, depth in _blocks(text):
        parts = [block] if block.kind in ("row", "code") else _sentences(text, block)
        for n, part in enumerate(parts):
            start = part.span[0]
            is_bulleted = _BULLET.match(text[max(start - 3, 0) : start].rpartition("\n")[2])
            lead = heading
            if part.kind == "heading":
                heading, lead, opener, parents = len(pieces), None, None, {}
            elif depth or is_bulleted:
                lead = parents.get(depth - 1, heading if opener is None else opener)
                part = part._replace(kind="item") if is_bulleted or not n else part
                parents = {d: place for d, place in parents.items() if d < depth}
                parents[depth] = len(pieces)
            else:
                # Lines with no stop are a list, even without marks.
                is_line = not part.text.endswith((".", "!", "?", ":"))
                if opener is not None and (is_line or opener == len(pieces) - 1):
                    lead = heading if part.text.endswith(":") else opener
                opener = len(pieces) if part.text.endswith(":") else opener if is_line else None
                parents = {}
            pieces.append(part._replace(lead=lead))
    return pieces


def _blocks(text: str) -> Iterator[tuple[Piece, int]]:
    """Yield each block, with how many lists it is in."""
    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]
    tokens, depth, done = _PARSER.parse(text), 0, 0
    names: list[str] = []
    for n, token in enumerate(tokens):
        depth += token.nesting * (token.tag == "li")
        if not token.map or token.type not in (
            "paragraph_open",
            "heading_open",
            "tr_open",
            "fence",
        ):
            continue
        start, stop = (starts[line] for line in token.map)
        # The parser passes over what is nested too deeply.
        yield Piece("sentence", (done, start), ""), depth
        span, done = (start, start + len(text[start:stop].rstrip())), stop
        if token.type == "fence":
            yield Piece("code", span, token.content), 0
        elif token.type == "tr_open":
            last = next(m for m in range(n, len(tokens)) if tokens[m].type == "tr_close")
            cells = [plain(cell.content) for cell in tokens[n + 2 : last : 3]]
            if tokens[n + 1].tag == "th":
                names = cells
                yield Piece("row", span, ""), 0
            elif text[start:stop].strip("| \r\n").count("|") >= len(names):
                yield Piece("sentence", span, ""), 0
            else:
                yield Piece("row", span, "", None, tuple(zip(names, cells, strict=True))), 0
        else:
            is_bold = re.fullmatch(r"\*\*[^*.]+\*\*", tokens[n + 1].content) and not depth
            is_heading = token.type == "heading_open" or is_bold
            yield Piece("heading" if is_heading else "sentence", span, ""), depth
    yield Piece("sentence", (done, len(text)), ""), 0


def _sentences(text: str, block: Piece) -> Iterator[Piece]:
    offset, own = block.span[0], text[slice(*block.span)]
    # The stops of "1. a tent, 2. a stove" end no sentence.
    numbers = [found[1] for found in _ENUMERATOR.finditer(own)]
    if len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]:
        own = _ENUMERATOR.sub(lambda found: " " * len(found[0]), own)
    for start, stop in sentence_spans(own):
        yield Piece(block.kind, (offset + start, offset + stop), plain(own[start:stop]))


def plain(text: str) -> str:
    """Return a line without its emphasis, and with the words of its links alone."""
    if _MARKUP.search(text):
        parts = _PARSER.parseInline(_CITING_LINK.sub("", text))[0].children or []
        text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
    return " ".join(_LEFT_OVER.sub(" ", text).split())
