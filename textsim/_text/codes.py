"""Phrase rules for codes, signed names, operators and letters that label something."""

import re

from textsim._lexicon.morphology import ADVERB, CARDINAL, NOUN, SYMBOL, VERB
from textsim._text.amounts import unit_at
from textsim._text.definitions import Rule, word_set
from textsim._text.phrases import Line
from textsim._text.words import NAME_TAGS, Phrase, Word

_DIGIT = re.compile(r"\d")
_MIXED = re.compile(r"(?=.*\d)(?=.*[^\W\d])\w[\w-]*")
_LONGEST_CODE = 24
# With fewer digits, 1-2 would be 12.
_DIGITS_IN_A_NUMERIC_CODE = 7


def is_code(form: str) -> bool:
    """Say whether a token mixes letters and digits."""
    return bool(_MIXED.fullmatch(form))


def _is_part(word: Word) -> bool:
    return word.text[:1].isalnum() and word.text.replace("-", "").replace(".", "").isalnum()


def _joins(line: Line, at: int) -> bool:
    """Say whether a mark joins two parts of a code. Slashes and stops also part plain words."""
    return (
        line.touches(at, "-_/.")
        and _is_part(line.words[at - 1])
        and _is_part(line.words[at + 1])
        and (line.forms[at] in "-_" or is_code(line.forms[at - 1]))
    )


def _read_joined(line: Line, at: int) -> int:
    """Let "dsc-w120p" match "dscw120p"."""
    if not (line.touches(at - 1, "-_/.") or line.glued[at + 1]):
        return 0
    start, stop = at, at + 1
    while start - 2 >= max(line.done, at - _LONGEST_CODE) and _joins(line, start - 1):
        start -= 2
    while stop - start < _LONGEST_CODE and line.glued[stop]:
        if not (step := 2 if _joins(line, stop) else int(_is_part(line.words[stop]))):
            break
        stop += step
    if stop - start == 1:
        return 0
    parts = [word.text.casefold() for word in line.words[start:stop] if not word.is_mark]
    numbered = sum(bool(_DIGIT.search(part)) for part in parts)
    key = "".join(parts).replace("-", "")
    if len(parts) < 2 or line.forms[start] == "v":
        return 0
    if line.words[start].word_class == CARDINAL and not is_code(line.forms[start]):
        # "10-bit", "2x4" and "5-10kg" are amounts.
        is_amount = "x" in parts or any(unit_at(line, n + 1) for n in range(start, stop))
        if is_amount or numbered < 2 or "." in key or ":" in key:
            return 0
        if key.isdigit() and len(key) < _DIGITS_IN_A_NUMERIC_CODE:
            return 0
    # Two plain numbers are more often a range.
    kind = "spelling" if key.isdigit() and len(parts) == 2 else "code"
    bound = len(parts) > 2 and numbered > 1
    line.link(start, stop, Phrase(kind, line.definitions.fold(key), line.typed(start, stop), bound))
    return stop


def _read_spaced(line: Line, at: int) -> int:
    """Let "iPhone 13" match "iphone13"."""
    name = line.words[at - 1]
    if at <= line.done or name.word_class > ADVERB or not name.form.isalpha() or line.glued[at]:
        return 0
    if name.word_class == VERB and name.entry >= 0:
        return 0
    key = line.definitions.fold(name.form) + line.forms[at]
    line.link(at - 1, at + 1, Phrase("spelling", key, line.typed(at - 1, at + 1)))
    return at + 1


def _read_signed_name(line: Line, at: int) -> int:
    line.merge(at, at + 1, line.forms[at], SYMBOL)
    return at + 1


_COMPARISONS = {"<=": "<=", ">=": ">=", "!=": "!=", "<>": "!=", "==": "="}
_ARITHMETIC = {"+": "plus", "*": "×", "×": "×", "x": "×", "/": "÷", "÷": "÷", "^": "^", "±": "±"}
_RELATIONS = ("<", ">", "=", "≈")


def _is_operand(word: Word) -> bool:
    return word.word_class == CARDINAL or (len(word.form) == 1 and word.form.isalpha())


def _read_operator(line: Line, at: int) -> int:
    """Make a word of a sign in a formula, but not of one in a tag, an arrow or a path."""
    forms, glued = line.forms, line.glued
    sign, stop = forms[at], at + 1
    if glued[stop] and sign + forms[stop] in _COMPARISONS:
        sign, stop = sign + forms[stop], stop + 1
    if (glued[at] and forms[at - 1] in "-=<>*+") or (glued[stop] and forms[stop] in "=<>*+"):
        return 0
    left, right = line.words[at - 1], line.words[stop + (forms[stop] in ("-", "(", "$", "€", "£"))]
    is_spaced = at > line.start and not (glued[at] or glued[stop]) and bool(forms[stop])
    has_numbers = CARDINAL in (left.word_class, right.word_class)
    is_between = (_is_operand(left) or left.form == ")") and _is_operand(right)
    if sign in _COMPARISONS:
        lemma, fits = _COMPARISONS[sign], True
    elif sign in _RELATIONS:
        is_tag = sign == ">" and glued[at] and "<" in forms[at - 3 : at]
        is_tag |= sign == "<" and glued[stop] and ">" in forms[stop : stop + 3]
        # A spaced ">" also parts the steps of a menu.
        is_formula = is_between or right.word_class == CARDINAL or (is_spaced and sign == "<")
        lemma, fits = sign, is_formula and not is_tag
    elif sign == "x":
        follows_number = left.word_class == CARDINAL or at == line.done > line.start
        lemma, fits = "×", follows_number and right.word_class == CARDINAL
    elif sign in _ARITHMETIC:
        is_formula = is_between and (is_spaced or (sign != "/" and (has_numbers or sign != "*")))
        lemma, fits = _ARITHMETIC[sign], is_formula or (sign == "±" and has_numbers)
    else:
        return 0
    if not fits:
        return 0
    line.merge(at, stop, lemma, SYMBOL)
    return stop


# After the first, a letter is always a label. The others are also verbs, or can end a clause.
LETTERED = word_set("annex appendix hemophilia hepatitis influenza vitamin")
SOMETIMES_LETTERED = word_set("""
    act article block building category chapter class column division exhibit figure gate grade
    group level model option part phase plan platform row schedule section series size stage step
    table team terminal tier title track type unit variant version volume war wing zone
""")
# None of these can follow the article.
_NOT_AFTER_ARTICLE = word_set(
    ". , ; : ! ? ) and are at but by for from has in is of on or than to vs vs. was were with"
) | {""}


def _read_letter(line: Line, at: int) -> int:
    """Keep the letter of "Hepatitis A" and "World War I", which looks like a function word."""
    if line.forms[at] not in ("a", "i"):
        at += 1
    text, before, after = line.words[at].text, line.words[at - 1], line.words[at + 1]
    ends_phrase = after.form in _NOT_AFTER_ARTICLE and not line.touches(at + 2, "-")
    may_be_label = before.form in SOMETIMES_LETTERED
    in_sentence = before.form.isalpha() and before.text[-1].islower()
    if text == "A":
        is_letter = ends_phrase or (in_sentence and (may_be_label or after.text[:1].islower()))
        is_letter &= not (may_be_label and before.word_class == VERB and after.text.istitle())
    elif text == "I":
        is_subject = after.word_class in (VERB, ADVERB) or after.tag == "MD"
        is_title = before.text.istitle() and (may_be_label or before.tag in NAME_TAGS)
        is_letter = (may_be_label and not is_subject) or (
            is_title and (ends_phrase or before.form == "war")
        )
    else:
        is_letter = text in ("a", "i") and may_be_label and ends_phrase
    if is_letter or (before.form in LETTERED and text in ("a", "A")):
        line.merge(at, at + 1, text.lower(), SYMBOL)
        return at + 1
    return 0


ACRONYMS = frozenset({"US", "IT", "WHO"})


def _read_acronym(line: Line, at: int) -> int:
    """Keep "IT" and "WHO", unless the words beside them are in capitals too."""
    beside = line.words[at - 1].text + line.words[at + 1].text
    if line.words[at].word_class == NOUN or not any(map(str.islower, beside)):
        return 0
    line.rename(at, line.forms[at])
    return at + 1


SIGNED_NAME = Rule(_read_signed_name, shape=r"(?i).+[-+#*]$|\.net$")
JOINED_CODE = Rule(_read_joined, shape=r".*\d")
SPACED_CODE = Rule(_read_spaced, shape=r"(?=.*\d)\w+$")
OPERATOR = Rule(_read_operator, {*_ARITHMETIC, *_RELATIONS, "!"})
LETTER = Rule(_read_letter, {"A", "I", *LETTERED, *SOMETIMES_LETTERED})
ACRONYM = Rule(_read_acronym, ACRONYMS)
