"""Comparing labels however they are spelt, and telling which one is positive."""

from collections.abc import Iterable
from typing import Any

_TRUTH_KEYS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_POSITIVE_KEYS = frozenset({"1", "paraphrase", "duplicate", "entailment"})
_LARGEST_EXACT_FLOAT = 2**53
_LABELS_SHOWN = 10


def label_key(label: Any) -> str:
    """Return the spelling under which labels are compared.

    Parameters
    ----------
    label : object
        A label from an array, a file or the command line.

    Returns
    -------
    str
        ``"1"`` for 1, 1.0, true and yes, ``"0"`` for their opposites, and otherwise the label
        in lower case without surrounding space.

    Examples
    --------
    >>> [label_key(label) for label in (1.0, "TRUE", "no", " Neutral ")]
    ['1', '1', '0', 'neutral']
    """
    spelling = str(label).strip().lower()
    try:
        number = float(spelling.replace(",", "."))
    except ValueError:
        return _TRUTH_KEYS.get(spelling, spelling)
    if number.is_integer() and abs(number) < _LARGEST_EXACT_FLOAT and "_" not in spelling:
        return str(int(number))
    return spelling


def positive_label(labels: Iterable[Any], pos_label: Any = None) -> Any:
    """Return the member of ``labels`` that is positive. Sort order plays no part.

    Parameters
    ----------
    labels : iterable
        The labels in use; repeats are ignored.
    pos_label : object, optional
        The positive label, in any spelling that has the same `label_key`. By default it is the
        one that reads 1, true, yes, paraphrase, duplicate or entailment.

    Returns
    -------
    object
        The label as ``labels`` spells it. A ``pos_label`` that is absent from a sample with
        only one label comes back unchanged.

    Raises
    ------
    ValueError
        If no label, or more than one, can be the positive one.

    Examples
    --------
    >>> positive_label(["not_duplicate", "duplicate"])
    'duplicate'
    >>> positive_label([1, 2], pos_label="2")
    2
    """
    distinct = list(dict.fromkeys(labels))
    if pos_label is None:
        matches = [label for label in distinct if label_key(label) in _POSITIVE_KEYS]
        if len(matches) != 1:
            raise ValueError(
                f"Cannot tell which of the labels {_listed(distinct)} is the positive one. "
                "Name it with pos_label= (--pos-label on the command line)."
            )
        return matches[0]

    matches = [label for label in distinct if str(label) == str(pos_label)] or [
        label for label in distinct if label_key(label) == label_key(pos_label)
    ]
    if not matches and len(distinct) < 2:
        return pos_label
    if len(matches) != 1:
        raise ValueError(
            f"The positive label {_listed([pos_label])} is not exactly one of the labels "
            f"{_listed(distinct)}. Give one of them as pos_label= (--pos-label on the command "
            "line)."
        )
    return matches[0]


def declared_positive(model: Any, pos_label: Any) -> Any:
    """Return ``pos_label`` or else the one that the model, or a Pipeline's last step, was given."""
    if pos_label is not None:
        return pos_label
    return getattr(model[-1] if hasattr(model, "steps") else model, "pos_label", None)


def _listed(labels: list[Any]) -> str:
    # Going through str() keeps NumPy's "np.str_(...)" out of the message.
    shown = [
        repr(str(label)) if isinstance(label, str) else str(label)
        for label in labels[:_LABELS_SHOWN]
    ]
    return ", ".join(shown) + (", ..." if len(labels) > _LABELS_SHOWN else "")
