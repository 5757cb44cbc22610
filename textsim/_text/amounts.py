"""Phrase rules for numbers: in words, signed, scaled, as fractions, and with a unit."""

import re
from decimal import Context, Decimal
from math import gcd, inf

from textsim._lexicon.morphology import CARDINAL, NOUN, SYMBOL
from textsim._text.definitions import Rule, word_set
from textsim._text.phrases import Line
from textsim._text.units import CURRENCIES, UNITS, Unit
from textsim._text.words import NAME_TAGS, Phrase

# A value, and the place after its last token.
Number = tuple[Decimal, int]

# Wide enough for every product below to be exact, whatever the program's own context is.
_EXACT = Context(prec=120)
_DECIMAL = re.compile(r"-?\d{1,24}(?:\.\d{1,24})?")
_POWER = re.compile(r"(\d{1,3})\^(-?\d{1,2})")
_FRACTION = re.compile(r"(\d{1,3})⁄(\d{1,3})")
_DENOMINATORS = (2, 3, 4, 5, 8, 16, 32)
_SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_SHORT_SCALES = {"k": 10**3, "mn": 10**6, "mln": 10**6, "bn": 10**9}
# Away from money, these are metres, millimetres or a letter.
_MONEY_SCALES = _SHORT_SCALES | {"m": 10**6, "mm": 10**6, "b": 10**9}
# The most tokens in a unit that begins with each token.
_LONGEST_UNITS = {spelling[0]: len(spelling) for spelling in sorted(UNITS, key=len)}
_UNIT_STARTS = frozenset(_LONGEST_UNITS)
# "1990s" is a decade.
SUFFIXES = (_UNIT_STARTS | _SHORT_SCALES.keys()) - {"s", "a", "c", "us"}

_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split())} | {
    word: str(10 * value) for value, word in enumerate(TENS.split(), start=2)
}
_OPENERS = frozenset({"-", "a", *(spelling[-1] for spelling in CURRENCIES)})
_SEQUELS = frozenset({"-", "/", "and", *_UNIT_STARTS, *_SCALES, *_MONEY_SCALES, *NUMBER_WORDS})
# After these, 2.10 comes later than 2.9.
NUMBERED = word_set("""
    android angular article build chapter chrome clause edition exercise fig figure firmware flask
    go item java kernel lesson node pandas paragraph part patch python question rails react
    release revision ruby rule rust section spark spring step swift table update v ver version
    windows
""")
_MEASURED = word_set("amount balance cost fee price rate rating score total value weight")
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}


def _digits(value: Decimal) -> str:
    return f"{_EXACT.plus(value).normalize(_EXACT):f}"


def _spelt(line: Line, at: int) -> Number | None:
    """Read a number below 100 that is written in words."""
    words = line.definitions.number_words
    if (value := int(words.get(line.forms[at], -1))) < 0:
        return None
    after = at + 1 + line.touches(at + 1, "-")
    if value >= 20 and 0 < (ones := int(words.get(line.forms[after], 0))) < 10:
        return Decimal(value + ones), after + 1
    return Decimal(value), at + 1


def _fraction(line: Line, at: int) -> Number | None:
    """Read ½ or 1/2. 24/7 and 9/11 are no fractions."""
    forms = line.forms
    if "⁄" in forms[at] and (parts := _FRACTION.fullmatch(forms[at])):
        top, bottom, stop = int(parts[1]), int(parts[2]), at + 1
    elif line.touches(at + 1, "/") and (
        parts := _FRACTION.fullmatch(f"{forms[at]}⁄{forms[at + 2]}")
    ):
        top, bottom, stop = int(parts[1]), int(parts[2]), at + 3
        if not (top < bottom and bottom in _DENOMINATORS and gcd(top, bottom) == 1):
            return None
    else:
        return None
    return (_EXACT.quantize(_EXACT.divide(top, bottom), Decimal("1e-9")), stop) if bottom else None


def _simple(line: Line, at: int) -> Number | None:
    form = line.forms[at]
    if fraction := _fraction(line, at):
        return fraction
    if _DECIMAL.fullmatch(form):
        if form.isdecimal() and (part := _fraction(line, at + 1 + line.touches(at + 1, "-"))):
            return _EXACT.add(Decimal(form), part[0]), part[1]
        return Decimal(form), at + 1
    if (power := _POWER.fullmatch(form)) and int(power[1]) == 10:
        return _EXACT.power(10, int(power[2])), at + 1
    if form in _SCALES and line.forms[at - 1] == "a":
        return Decimal(1), at
    return _spelt(line, at)


def _scaled(line: Line, number: Number, ceiling: float) -> Number | None:
    """Go on from "two" to "two hundred and five thousand", with scales below ``ceiling``."""
    value, at = number
    while (scale := _SCALES.get(line.forms[at], 0)) and -1000 < value < 1000:
        if scale >= ceiling:
            # In "one hundred and two hundred", the second is a number of its own.
            return None if scale == ceiling else (value, at)
        value, at = _EXACT.multiply(value, scale), at + 1
        rest = _spelt(line, at + (line.forms[at] == "and"))
        if rest and (rest := _scaled(line, rest, scale)):
            value, at = _EXACT.add(value, rest[0]), rest[1]
    return value, at


def _number(line: Line, at: int, *, is_money: bool) -> Number | None:
    if not (number := _simple(line, at)):
        return None
    value, stop = number
    if line.forms[stop : stop + 3] == ["and", "a", "half"]:
        value, stop = _EXACT.add(value, Decimal("0.5")), stop + 3
    if scale := (_MONEY_SCALES if is_money else _SHORT_SCALES).get(line.forms[stop]):
        return _EXACT.multiply(value, scale), stop + 1
    return _scaled(line, (value, stop), inf)


def unit_at(line: Line, at: int) -> tuple[Unit, int, int] | None:
    """Return the unit that follows a number, with the places of its first token and after it."""
    at += line.touches(at, "-")
    if (form := line.forms[at]) not in _UNIT_STARTS:
        return None
    if form in ("in", '"', "'") and not _is_inches(line, at):
        return None
    for stop in range(at + _LONGEST_UNITS[form], at, -1):
        if unit := UNITS.get(tuple(line.forms[at:stop])):
            # In "5 $6" the sign belongs to the next number.
            is_taken = unit.base != "cent" and form in "$€£¥₹" and line.forms[stop][:1].isdigit()
            return None if is_taken and not line.glued[at] else (unit, at, stop)
    return None


def _is_inches(line: Line, at: int) -> bool:
    if line.forms[at] == "in":
        return line.forms[at + 1] in ("", "x", "×", ")") or (
            line.glued[at] and not line.touches(at + 1, "-")
        )
    # A quotation may end in a number, but it will have begun with a space before its mark.
    near = range(at - 1, max(at - 30, line.start - 1), -1)
    before = next((n for n in near if line.forms[n] == line.forms[at]), None)
    return line.glued[at] and (before is None or line.glued[before])


def _currency_before(line: Line, at: int) -> tuple[Unit, int] | None:
    if line.forms[at - 1] not in _OPENERS:
        return None
    for start in (at - 2, at - 1):
        unit = CURRENCIES.get(tuple(line.forms[start:at])) if start >= line.done else None
        if unit and (start == at - 1 or line.glued[at - 1]):
            return unit, start
    return None


def _has_minus(line: Line, at: int) -> bool:
    """Say whether the hyphen before a place is a sign, not a dash or part of a range."""
    if not (line.forms[at - 1] == "-" and line.glued[at] and at > line.done):
        return False
    before = line.forms[at - 2]
    return not line.glued[at - 1] or before in "([{=<>*/+,;$€£¥₹" or (before,) in CURRENCIES


def _read_amount(line: Line, at: int) -> int:
    before, form, after = line.forms[at - 1], line.forms[at], line.forms[at + 1]
    if form.isalnum() and not (before in _OPENERS or after in _SEQUELS or after[:1].isdigit()):
        # Most numbers stand alone.
        return 0
    has_minus = _has_minus(line, at)
    start = first = at - (has_minus or (line.forms[at] in _SCALES and line.forms[at - 1] == "a"))
    if currency := _currency_before(line, start):
        first = currency[1]
        if not has_minus and (has_minus := _has_minus(line, first)):
            first -= 1
    if not (number := _number(line, at, is_money=bool(currency))):
        return 0
    value, stop = number
    value = _EXACT.minus(value) if has_minus else value
    is_rewritten = has_minus or stop - start > 1 or line.words[at].word_class != CARDINAL
    found = (currency[0], currency[1], start) if currency else unit_at(line, stop)
    if not found:
        if is_rewritten and (stop - start > 1 or line.forms[at][0].isdigit()):
            line.merge(start, stop, _digits(value), CARDINAL)
            return stop
        return 0
    unit, unit_start, unit_stop = found
    last = max(stop, unit_stop)
    digits, typed = _digits(value), line.typed(first, last)
    key = f"{digits if unit.size == 1 else _digits(_EXACT.multiply(value, unit.size))} {unit.base}"
    phrase = Phrase("amount", key, typed)
    if line.forms[at].isalpha() and stop - start == 1:
        line.link(start, stop, phrase)
    else:
        bound = Phrase("amount", key, typed, True)
        line.merge(start, stop, digits, CARDINAL, bound, "" if " " in typed else typed)
    if unit.is_short:
        line.drop(unit_start + 1, unit_stop)
        line.rename(unit_start, unit.name, phrase, line.typed(unit_start, unit_stop))
    else:
        line.link(unit_start, unit_stop, phrase)
    return last


def _read_version(line: Line, at: int) -> int:
    """Keep the zero of "version 2.10", which a decimal number may drop."""
    name, text = line.words[at - 1], line.words[at].text
    is_name = name.word_class == NOUN and (name.tag in NAME_TAGS or name.entry < 0)
    if not (name.form in NUMBERED or (is_name and name.lemma not in _MEASURED)):
        return 0
    if (name.form,) in CURRENCIES or unit_at(line, at + 1) or line.forms[at + 1] in _SCALES:
        return 0
    if name.form in ("v", "ver"):
        line.rename(at - 1, "version")
    line.merge(at, at + 1, text if text.partition(".")[2].strip("0") else line.forms[at], CARDINAL)
    return at + 1


def _read_ratio(line: Line, at: int) -> int:
    """Keep 24/7 whole, so that it is not 7/24."""
    if line.touches(at + 1, "/") and line.forms[at + 2].isdecimal() and not _fraction(line, at):
        stop = at + 3
        while line.touches(stop, "/") and line.forms[stop + 1].isdecimal():
            stop += 2
        if not (unit_at(line, stop) or _currency_before(line, at)):
            line.merge(at, stop, "".join(line.forms[at:stop]), CARDINAL)
            return stop
    return 0


def ordinal_at(line: Line, at: int) -> tuple[int, int] | None:
    """Return the value of "third" or "twenty-first", and the place after it."""
    after = at + 1 + line.touches(at + 1, "-")
    tens = int(line.definitions.number_words.get(line.forms[at], 0))
    if tens >= 20 and (ones := ORDINALS.get(line.forms[after], 10)) < 10:
        return tens + ones, after + 1
    return (ORDINALS[line.forms[at]], at + 1) if line.forms[at] in ORDINALS else None


def _read_ordinal(line: Line, at: int) -> int:
    # "A thirty second wait" is a time.
    if not (ordinal := ordinal_at(line, at)) or line.forms[at + 1] == "second":
        return 0
    value, stop = ordinal
    ending = "th" if 10 < value < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    line.link(at, stop, Phrase("spelling", f"{value}{ending}", line.typed(at, stop)))
    return stop


def _read_currency(line: Line, at: int) -> int:
    """Make a word of a currency's sign. It stays free for a number that follows."""
    if unit := CURRENCIES.get((line.forms[at],)):
        line.rename(at, unit.name)
    else:
        line.merge(at, at + 1, line.forms[at], SYMBOL)
    return 0


_SIGNS = r"[$¢-¥֏؋৳฿៛\u20a0-\u20c0]$"

CURRENCY = Rule(_read_currency, shape=_SIGNS)
VERSION = Rule(_read_version, shape=r"\d+(?:\.\d+)+$")
RATIO = Rule(_read_ratio, shape=r"\d+$")
ORDINAL = Rule(_read_ordinal, {*ORDINALS, *TENS.split()})
AMOUNT = Rule(_read_amount, {*NUMBER_WORDS, *_SCALES}, r"[-.]?\d[-\d.,^⁄]*$")
