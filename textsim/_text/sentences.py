"""Splitting a text into sentences.

The rules are our own because saved models depend on them: a library's next release would move
their scores.
"""

import re
from collections.abc import Iterator

from textsim._text.definitions import word_set
from textsim._text.places import Span

# These lead up to a name or a number, and so never end a sentence.
_LEADING = word_set("""
    mr mrs ms messrs dr prof rev hon sen rep gov gen col maj lt sgt capt cpl adm pres mt ft st vs v
    e.g i.e cf approx ca
""")
_BEFORE_NUMBERS = word_set("""
    no nos fig figs vol pp p ch sec art ref ext est jan feb mar apr jun jul aug sep sept oct nov dec
""")
# These may end one, which only the next word shows.
_TRAILING = word_set("inc ltd co corp bros jr sr etc al dept univ ave blvd rd oz lb lbs calif fla")
_OPENERS = word_set("""
    a after also an and as at but by for he her his however i if in it its my on our please she so
    that the their then there these they this those we what when you your
""")
_UNFINISHED = word_set("a an the and or but of to in at by for with from as that is are was were")
_BULLET = r"(?:[-*•–+>]|#{1,6}|\d{1,3}[.)]|\(\w{1,3}\))[ \t]+"
_LEADING_BULLET = re.compile(rf"\s*(?:{_BULLET})*")
_BREAK = re.compile(
    r"(?<![.?!…])(?P<stop>[.?!…]++)(?P<close>[\"'”’)\]*]*+(?:\[\d{1,3}\])*+)(?:[^\S\n]++|(?=\n))"
    r"|[。？！]++|(?<=[a-z]{2})[.?!](?=[A-Z][a-z]+ [a-z])|\n"
)
_LAST_WORD = re.compile(r"(?<![\w'’.])[\w.]+$")
_NEXT_WORD = re.compile(r"\s*[\"'“‘(\[]*(\w*)")
_NEW_BLOCK = re.compile(rf"[^\S\n]*(?:\n|{_BULLET}|\||\w[\w ]{{0,20}}: )")
_WORDS = re.compile(r"\S+(?:\s+\S+){0,79}")
# A line of this length may have been wrapped.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED, _LONGEST_WORD = 55, 100, 20
_LONGEST_SENTENCE = 1000


def sentence_spans(text: str) -> list[Span]:
    """Return where each sentence stands, without its bullet. An endless one is cut up."""
    spans, start = [], 0
    for stop in (*_ends(text), len(text)):
        if bullet := _LEADING_BULLET.match(text, start, stop):
            start = bullet.end()
        if len(sentence := text[start:stop].rstrip()) > _LONGEST_SENTENCE:
            spans += [piece.span() for piece in _WORDS.finditer(text, start, stop)]
        elif any(map(str.isalnum, sentence)):
            spans.append((start, start + len(sentence)))
        start = stop
    return spans


def sentences_of(text: str) -> list[str]:
    return [text[start:stop] for start, stop in sentence_spans(text)]


def _ends(text: str) -> Iterator[int]:
    line_start = start = 0
    for match in _BREAK.finditer(text):
        if match[0] == "\n":
            is_end = _ends_line(text, start, line_start, match.start())
            line_start = match.end()
        else:
            is_end = not match["stop"] or _ends_sentence(text, match, line_start)
        if is_end:
            start = match.end()
            yield start


def _next_word(text: str, place: int) -> str:
    match = _NEXT_WORD.match(text, place, place + 2 * _LONGEST_WORD)
    return match[1] if match else ""


def _ends_line(text: str, sentence_start: int, start: int, stop: int) -> bool:
    line = text[start:stop].rstrip()
    if not line or _NEW_BLOCK.match(text, stop + 1):
        return True
    if line.endswith(",") or line.rsplit(maxsplit=1)[-1].lower() in _UNFINISHED:
        return False
    if _SHORTEST_WRAPPED <= len(line) <= _LONGEST_WRAPPED:
        following = _next_word(text, stop)
        return following.istitle() and following != "I" and following.lower() in _OPENERS
    # In a chat, each line may begin without a capital.
    return (
        text[sentence_start : sentence_start + 1].islower() or not _next_word(text, stop).islower()
    )


def _ends_sentence(text: str, match: re.Match[str], line_start: int) -> bool:
    following = _next_word(text, match.end())
    if match["stop"] != ".":
        # "Stop!" he said, and "well... maybe".
        return not (following.islower() and (match["close"] or match["stop"][0] in ".…"))
    last = _LAST_WORD.search(text, max(match.start() - _LONGEST_WORD, 0), match.start())
    word = last[0] if last else ""
    plain = word.lower()
    if plain in _LEADING or (plain in _BEFORE_NUMBERS and following[:1].isdigit()):
        return False
    if last and word.isdigit() and len(word) < 4 and last.start() - line_start < _LONGEST_WORD:
        return bool(text[line_start : last.start()].strip())
    is_initials = all(len(part) == 1 and part.isalpha() for part in word.split("."))
    if is_initials or plain in _TRAILING or plain == "ph.d":
        return following.istitle() and following.lower() in _OPENERS and following != "A"
    return True
