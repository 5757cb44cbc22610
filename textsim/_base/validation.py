"""Checks of users' texts and options, with errors that say what to do."""

import difflib
from collections.abc import Collection, Iterator, Mapping, Set
from numbers import Integral
from typing import Any, TypeVar, cast

from textsim._base.limits import MAX_TEXT_CHARACTERS

Pair = tuple[str, str]
Choice = TypeVar("Choice", str, int)

_PAIRS = "X must be pairs of strings: tuples in a list, or two columns of an array or frame"


def check_text(text: object, where: str) -> str:
    if not isinstance(text, str):
        missing = text is None or repr(text) in {"nan", "<NA>", "NaT", "np.float64(nan)"}
        if missing:
            raise ValueError(
                f"{where} is missing ({text!r}); expected a string. Drop the row, or fill it "
                'with "" to score it as an empty text.'
            )
        raise ValueError(
            f"{where} is {type(text).__name__} {text!r:.60}; expected a string. "
            "Convert it with str(), or decode it if it is bytes."
        )
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError(
            f"{where} has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Split it into passages."
        )
    return str(text)


def check_pair(first: object, second: object) -> Pair:
    return check_text(first, "The first text"), check_text(second, "The second text")


def check_texts(texts: Any, name: str) -> list[str]:
    if isinstance(texts, str | bytes | Mapping | Set) or not hasattr(texts, "__iter__"):
        raise ValueError(
            f"{name} must be a sequence of strings, got {type(texts).__name__}. "
            "Put a single text in a list: [text]."
        )
    if len(getattr(texts, "shape", ())) > 1:
        raise ValueError(f"{name} has shape {texts.shape}; expected texts. Select one column.")
    return [check_text(text, f"{name}[{row}]") for row, text in enumerate(texts)]


def rereadable(X: Any) -> Any:
    """Return rows that can be read more than once, and otherwise as they came."""
    return list(X) if isinstance(X, Iterator) else X


def check_pairs(X: Any) -> list[Pair]:
    """Return ``X`` as a list of pairs, or say which row is wrong."""
    if isinstance(X, str | bytes):
        raise ValueError(f"{_PAIRS}. Got a lone string; write one pair as [(first, second)].")
    if isinstance(X, Mapping | Set) or not hasattr(X, "__iter__"):
        raise ValueError(f"{_PAIRS}. Got {type(X).__name__}; try list(zip(firsts, seconds)).")
    shape: Any = getattr(X, "shape", ())
    if len(shape) == 2:
        if shape[1] != 2:
            raise ValueError(f"{_PAIRS}. Got {shape[1]} columns; select the two text columns.")
        if hasattr(X, "iter_rows"):
            X = X.iter_rows()
        elif hasattr(X, "to_numpy"):
            X = X.to_numpy(dtype=object).tolist()
        elif hasattr(X, "tolist"):
            X = X.tolist()
    return [
        row
        if type(row) is tuple
        and len(row) == 2
        and type(row[0]) is type(row[1]) is str
        and len(row[0]) + len(row[1]) <= MAX_TEXT_CHARACTERS
        else _check_row(row, number)
        for number, row in enumerate(X)
    ]


def _check_row(row: Any, number: int) -> Pair:
    if isinstance(row, str | bytes | Mapping | Set) or not hasattr(row, "__len__"):
        raise ValueError(
            f"{_PAIRS}. Row {number} is a lone {type(row).__name__} ({row!r:.60}); "
            "write one pair as [(first, second)]."
        )
    if len(row) != 2:
        raise ValueError(f"{_PAIRS}. Row {number} has {len(row)} columns; keep the two texts.")
    first, second = row
    return (
        check_text(first, f"The first text in row {number} of X"),
        check_text(second, f"The second text in row {number} of X"),
    )


def check_choice(name: str, value: Any, choices: Collection[Choice], *, other: str = "") -> Choice:
    if isinstance(value, str | Integral) and value in choices:
        return cast(Choice, value)
    close = difflib.get_close_matches(str(value).lower(), map(str, choices), n=1)
    raise ValueError(
        f"Unknown {name} {value!r:.80}; use one of {', '.join(map(repr, choices))}"
        + (f", or {other}." if other else ".")
        + (f" Did you mean {close[0]!r}?" if close else "")
    )


def check_count(name: str, value: Any, *, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, got {value!r}.")
    return int(value)
