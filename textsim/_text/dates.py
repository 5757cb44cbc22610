"""Phrase rules for dates and times. One that can be read in two ways equals only itself."""

import datetime
import re

from textsim._lexicon.morphology import CARDINAL
from textsim._text.amounts import NUMBER_WORDS, ORDINALS, ordinal_at, unit_at
from textsim._text.definitions import Rule
from textsim._text.phrases import Line
from textsim._text.words import Phrase

_NAMES = "january february march april may june july august september october november december"
_MONTH_NAMES = _NAMES.split()
MONTHS = {"sept": 9} | {
    spelling: number for number, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])
}
_ALSO_VERBS = ("may", "march", "mar")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_YEAR = re.compile(r"[12]\d\d\d")
_NUMERIC = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})")
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))?(?::([0-5]\d))?")
_HALVES = {"am": 0, "a.m.": 0, "a.m": 0, "pm": 12, "p.m.": 12, "p.m": 12}
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}
HALVES = frozenset(_HALVES)


def _key(year: int | None, month: int, day: int) -> str | None:
    try:
        date = datetime.date(year or 2000, month, day).isoformat()
    except ValueError:
        return None
    return date if year else date[4:]


def _read_numeric(line: Line, at: int) -> int:
    is_split = line.touches(at + 1, "-/") and line.touches(at + 3, "-/")
    stop = at + (5 if is_split else 1)
    if not (is_split or line.forms[at].count(".") == 2) or line.touches(at - 1, "-/"):
        return 0
    parts = _NUMERIC.fullmatch("".join(word.text for word in line.words[at:stop]))
    if not parts or (line.touches(stop, "-/") and not _YEAR.fullmatch(line.forms[stop + 1])):
        return 0
    first, middle, last = int(parts[1]), int(parts[3]), int(parts[4])
    if _YEAR.fullmatch(parts[1]):
        keys = {_key(first, middle, last)}
    elif _YEAR.fullmatch(parts[4]):
        keys = {_key(last, middle, first), _key(last, first, middle)}
    elif is_split and len(parts[1]) <= len(parts[4]) == 2:
        keys = {parts[0]}
    else:
        return 0
    if not (readings := [key for key in keys if key]):
        return 0
    key = readings[0] if len(readings) == 1 else parts[0]
    line.merge(at, stop, key, CARDINAL, Phrase("date", key, line.typed(at, stop)))
    if line.touches(stop, "t"):
        line.drop(stop, stop + 1)
    return stop


def _day(line: Line, at: int) -> tuple[int, int] | None:
    if digits := _DAY.fullmatch(line.forms[at]):
        return int(digits[1]), at + 1
    return ordinal_at(line, at)


def _year(line: Line, at: int) -> tuple[int | None, int]:
    after = at + (line.forms[at] == "." and line.glued[at])
    after += line.forms[after] == "," or line.touches(after, "-/")
    return (int(line.forms[after]), after + 1) if _YEAR.fullmatch(line.forms[after]) else (None, at)


def _read_written(line: Line, at: int) -> int:
    """Read "3 March 2021", "March 3rd, 2021" or "the third of Mar"."""
    if MONTHS.keys().isdisjoint(line.forms[at : at + 5]):
        return 0
    if line.forms[at] in MONTHS:
        month_at, day_at = at, at + 1 + (line.forms[at + 1] == "." or line.touches(at + 1, "-"))
        day_at += line.forms[day_at] == "the"
        if not (day := _day(line, day_at)) or unit_at(line, day[1]):
            return 0
        year, stop = _year(line, day[1])
    else:
        if not (day := _day(line, day_at := at)):
            return 0
        month_at = day[1] + (line.forms[day[1]] == "of" or line.touches(day[1], "-/"))
        if line.forms[month_at] not in MONTHS:
            return 0
        year, stop = _year(line, month_at + 1)
    month = MONTHS[line.forms[month_at]]
    is_doubtful = line.words[month_at].text in _ALSO_VERBS and not year
    if (is_doubtful and line.forms[stop].isalpha()) or not (key := _key(year, month, day[0])):
        return 0
    phrase = Phrase("date", key, line.typed(at, stop))
    line.link(at, stop, phrase)
    if line.words[month_at].lemma != _MONTH_NAMES[month - 1] or line.words[month_at].entry < 0:
        line.rename(month_at, _MONTH_NAMES[month - 1], phrase)
    if line.forms[day_at][0].isdigit():
        line.merge(day_at, day[1], str(day[0]), CARDINAL, phrase)
    return stop


def _read_time(line: Line, at: int) -> int:
    word, half = line.words[at], _HALVES.get(line.forms[at + 1])
    if key := _NAMED_TIMES.get(word.form):
        line.link(at, at + 1, Phrase("time", key, word.typed))
        return at + 1
    if half is None and ":" not in word.form:
        return 0
    if not (parts := _CLOCK.fullmatch(word.lemma if word.form.isalpha() else word.text)):
        return 0
    hour, minute, second = (int(part or 0) for part in parts.groups())
    if hour > 23 or (half == 0 and hour > 12):
        return 0
    stop = at + 1 + (half is not None)
    clock = hour if half is None else hour % 12 + half
    key = f"{clock:02}:{minute:02}" + f":{second:02}" * (second > 0)
    phrase = Phrase("time", key, line.typed(at, stop))
    # A bare 3:30 may be in the afternoon, so it still matches the number in "3:30 pm".
    is_certain = half is not None or hour > 12 or parts[1][0] == "0"
    lemma = f"{hour}:{minute:02}" + f":{second:02}" * (second > 0) if parts[2] else str(hour)
    typed = phrase.typed if line.glued[at + 1] else ""
    line.merge(at, at + 1, lemma, CARDINAL, phrase._replace(bound=is_certain), typed)
    if half is not None:
        line.rename(at + 1, "pm" if half else "am", phrase)
    return stop


NUMERIC_DATE = Rule(_read_numeric, shape=r"\d{1,4}(?:\.\d\d?\.\d+)?$")
WRITTEN_DATE = Rule(
    _read_written, {*MONTHS, *ORDINALS, "twenty", "thirty"}, rf"(?i:{_DAY.pattern})$"
)
TIME = Rule(_read_time, {*NUMBER_WORDS, *_NAMED_TIMES}, f"{_CLOCK.pattern}$")
