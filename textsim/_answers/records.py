"""Telling a record, or a row of a table, as one sentence for each field."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from textsim._explaining.terms import DAYS
from textsim._text.definitions import word_set
from textsim._text.sentences import sentences_of

_NAMING = word_set("name title product item plan model sku id")
_CONTAINERS = word_set("""
    amenities attributes data details features fields info items metadata options properties
    records results rows settings specs
""")
_VERBS = word_set("accepts allows can has includes is offers requires supports was")
_STATE = re.compile(r"(?:in|on) .*|.*(?:[a-z]{2}ed|able|proof|active|free|friendly)|.*good for .*")
_TRUTHS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "yes", "✓", "✔", "✅"), True),
    **dict.fromkeys(("false", "no", "✗", "✘", "❌"), False),
    **dict.fromkeys(("", "-", "—", "n/a", "null", "nan", "nat", "<na>", "unknown")),
}
_KEY_WORDS = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*|[%$€£]")
_HOURS = re.compile(r"(\d\d?):(\d\d?) ?[-–] ?(\d\d?):(\d\d?)")
_LONGEST_NAME, _LONGEST_VALUE = 8, 25


class Flag(NamedTuple):
    """A field that is true, false or unknown: the words of its key, and of the key above."""

    words: tuple[str, ...]
    parent: tuple[str, ...]
    value: bool | None


class Field(NamedTuple):
    text: str
    # For one of several like records: the keys that lead to them, and its own name.
    row: tuple[str, str] | None = None
    flag: Flag | None = None
    is_prose: bool = False


def told(value: Any, *, is_row: bool = False) -> list[Field]:
    """Tell a mapping or a list. Where records are alike, each field bears its record's name.

    >>> [field.text for field in told({"name": "Bella", "OutdoorSeating": False, "tables": 9})]
    ['The name is Bella.', 'Bella has no outdoor seating.', 'The tables of Bella is 9.']
    """
    return list(_told([value] if is_row else value, (), "", None))


def _told(
    value: Any, path: tuple[str, ...], subject: str, row: tuple[str, str] | None
) -> Iterator[Field]:
    if isinstance(value, Mapping):
        yield from _record(value, path, subject, row, is_listed=False)
    elif not _is_list(value):
        yield from _field(value, path, subject, row)
    elif not value:
        yield from _field(False, path, subject, row)
    elif any(_is_nested(item) or len(str(item).split()) > _LONGEST_NAME for item in value):
        for item in value:
            if isinstance(item, Mapping):
                yield from _record(item, path, "", row, is_listed=True)
            else:
                yield from _told(item, path, subject, row)
    else:
        yield from _field(_joined([str(item) for item in value]), path, subject, row)


def _record(
    record: Mapping[Any, Any],
    path: tuple[str, ...],
    subject: str,
    row: tuple[str, str] | None,
    is_listed: bool,
) -> Iterator[Field]:
    shapes = {tuple(own) if isinstance(own, Mapping) else None for own in record.values()}
    if len(record) > 1 and len(shapes) == 1 and None not in shapes:
        for key, own in record.items():
            yield from _record(own, path, str(key), (" ".join(path), str(key)), is_listed=False)
        return
    keys = dict(zip(record, _keys([*map(str, record)]), strict=True))
    names = [key for key, own in record.items() if _may_be_name(own)]
    naming = [key for key in names if keys[key].rpartition(" ")[2] in _NAMING]
    naming.sort(key=lambda key: keys[key].endswith("id"))
    naming += [key for key in names[:1] if is_listed and key == next(iter(record))]
    if naming and not subject:
        label, name = keys.pop(naming[0]), str(record[naming[0]])
        subject = name if name[0].isalpha() else f"{label} {name}"
        row = (" ".join(path), name) if is_listed else row
        yield from _field(name, (*path[-1:], label), "", row)
        path = ()
    # Neighbours with one value, such as the hours of several days, are told together.
    alike = defaultdict(list)
    for key in keys:
        is_shared = path and isinstance(record[key], str) and _truth(record[key]) == record[key]
        alike[(record[key],) if is_shared else key].append(key)
    for own in alike.values():
        labels = [keys[key] for key in own]
        label = _joined(labels) + " (every day, seven days a week)" * ({*labels} == DAYS)
        yield from _told(record[own[0]], (*path, label), subject, row)


def _field(
    value: Any, path: tuple[str, ...], subject: str, row: tuple[str, str] | None
) -> Iterator[Field]:
    *above, key = [label for label in path[:-1] if label not in _CONTAINERS] + [*path[-1:]] or [""]
    parent = [word for word in "".join(above[-1:]).split() if word not in (*_CONTAINERS, key)]
    what = " ".join(dict.fromkeys([*key.split(), *parent]))
    value = _truth(value)
    if not isinstance(value, str):
        flag = Flag(tuple(key.split()), tuple(parent), value)
        yield Field(_flag_sentence(what, subject, value), row, flag)
    elif (
        len(sentences := sentences_of(value)) > 1 or len(value.split()) > _LONGEST_VALUE or not key
    ):
        yield from (Field(" ".join(text.split()), row, is_prose=True) for text in sentences)
    else:
        if hours := _HOURS.fullmatch(value):
            value = "{}:{:0>2} to {}:{:0>2}".format(*hours.groups())
        yield Field(f"The {what}{f' of {subject}' * bool(subject)} is {value.rstrip('.')}.", row)


def _flag_sentence(what: str, subject: str, value: bool | None) -> str:
    verb, _, rest = what.partition(" ")
    if verb not in _VERBS or not rest:
        verb, rest = "is" if _STATE.fullmatch(what) else "has", what
    if value is None:
        return f"Nothing is known about the {rest}{f' of {subject}' * bool(subject)}."
    denial = "" if value else " not" if verb in ("is", "was", "can") else " no"
    return f"{subject or 'It'} {verb}{denial} {rest}."


def _keys(keys: list[str]) -> list[str]:
    """Return keys as words, without a first word that only sorts them: "ShopWifi", "ShopMusic"."""
    split = [[word.lower() for word in _KEY_WORDS.findall(key)] for key in keys]
    firsts = Counter(words[0] for words in split if len(words) > 1 and words[0] not in _VERBS)
    common = [word for word, n in firsts.items() if n > 2 and word.endswith("s")]
    return [" ".join(words[len(words) > 1 and words[0] in common :]) for words in split]


def _truth(value: Any) -> str | bool | None:
    text = "" if value is None else str(value).strip()
    return _TRUTHS.get(text.lower(), text)


def _may_be_name(value: Any) -> bool:
    is_word = isinstance(value, str | int) and isinstance(_truth(value), str)
    return is_word and len(str(value).split()) <= _LONGEST_NAME and len(str(value)) < 100


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_nested(value: Any) -> bool:
    return isinstance(value, Mapping) or _is_list(value)


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
