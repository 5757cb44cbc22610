"""What a column of labels is: yes or no, three-way entailment, other classes, or ratings."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

_TRUTH_KEYS = {"true": "1", "yes": "1", "y": "1", "false": "0", "no": "0", "n": "0"}
_YES = frozenset(
    {"1", "t", "same", "match", "matched", "matching", "duplicate", "dup", "paraphrase"}
    | {"equivalent", "ja", "oui", "si", "sí", "✓", "✔"}
)
# Beside another word for the same side, these are grades of their own: same, similar, different.
_PARTLY_YES = frozenset({"similar", "related", "entailment", "entails", "entailed"})
_PARTLY_NO = frozenset({"unrelated"})
_NO = frozenset(
    {"0", "f", "different", "diff", "dissimilar", "mismatch", "unmatched", "nein", "non", "✗", "✘"}
)
_NEGATED = re.compile(r"(?:not|non|no)[-_ ]?(?:an?[-_ ]|the[-_ ])?(.{3,})")
# A grader's verdicts. They say which label is positive, but are merged with no other spelling:
# "invalid" beside yes and no is a third class.
_PASSED = frozenset(
    {"correct", "right", "accurate", "valid", "good", "ok", "pass", "passed", "accept", "accepted"}
    | {"acceptable", "approved", "positive", "relevant", "supported", "supports", "faithful"}
    | {"grounded", "consistent", "factual", "attributable", "verified"}
)
_FAILED = frozenset(
    {"wrong", "bad", "fail", "failed", "reject", "rejected", "negative", "refuted", "refutes"}
    | {"contradicted", "hallucinated", "hallucination", "fabricated"}
)
_OPPOSITE = re.compile(r"(?:not|non|no|un|in|ir)[-_ ]?(?:an?[-_ ])?(.+)")
# A verdict on whether a source bears an answer out.
_OF_SUPPORT = re.compile("entail|support(?:ed|s)|refute|faithful|hallucinat|grounded|attributable")
_NOT_ENTAILED = frozenset({"neutral", "contradiction"})
_LARGEST_EXACT_FLOAT = 2**53
_LABELS_SHOWN = 10
# A label is rare below both this share of the rows and this share of an even split.
_RARE_SHARE, _RARE_SHARE_OF_EVEN = 0.05, 0.2

RECODING = (
    "VotingClassifier, cross_val_predict and CalibratedClassifierCV recode labels to 0, 1 in sort "
    "order: give them labels that are 0 and 1 already, with 1 the positive one."
)


def label_key(label: Any) -> str:
    """Return the spelling under which labels are compared.

    Examples
    --------
    >>> [label_key(label) for label in (1.0, "TRUE", "n", " Neutral ")]
    ['1', '1', '0', 'neutral']
    """
    spelling, number = unicodedata.normalize("NFKC", str(label)).strip().lower(), as_rating(label)
    if number is not None and number.is_integer() and abs(number) < _LARGEST_EXACT_FLOAT:
        return str(int(number))
    return _TRUTH_KEYS.get(spelling, spelling)


def as_rating(label: Any) -> float | None:
    """Return the finite number that a label spells, with a decimal point or comma; or None."""
    spelling = (
        unicodedata.normalize("NFKC", str(label)).replace(",", ".").replace("\N{MINUS SIGN}", "-")
    )
    try:
        number = float(spelling)
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in spelling else None


def says_yes(label: Any) -> bool | None:
    """Return whether a usual spelling means yes or no, or None if it is not one."""
    key = label_key(label_key(label).rstrip(".!"))
    if (verdict := _verdict(label)) is not None:
        return verdict
    if key in _YES or key in _PARTLY_YES:
        return True
    negated = _NEGATED.fullmatch(key)
    if key in _NO or key in _PARTLY_NO or (negated and negated[1] in _YES | _PARTLY_YES):
        return False
    return None


def _verdict(label: Any) -> bool | None:
    word = label_key(label).rstrip(".!")
    opposite = _OPPOSITE.fullmatch(word)
    stem = opposite[1] if opposite else word
    return (stem in _PASSED) != bool(opposite) if stem in _PASSED or stem in _FAILED else None


def is_usual_label(text: str) -> bool:
    """Tell whether ``text`` is a label in any file, and so no column's name and no text."""
    key, negated = label_key(text), _NEGATED.fullmatch(text.lower())
    if len(text) == 1 and text.isalpha():
        return False
    known = ("entailment", "paraphrase", "duplicate")
    return key in ("0", "1", *known, *_NOT_ENTAILED) or bool(negated and negated[1] in known)


class Labels:
    """A column of labels.

    Attributes
    ----------
    kind : {"binary", "three-way", "classes", "ratings"}
        Numbers are ratings if any has a fraction.
    is_yes_or_no : bool
        Whether each label is a usual spelling of yes or of no, and both occur.
    unified : dict
        For each spelling, the commonest that means the same.
    counts : Counter
        Of the unified labels.

    Examples
    --------
    >>> labels = Labels(["same", "same", "Y", "no match", "no match", "different"])
    >>> labels.kind, dict(labels.counts), labels.positive()
    ('binary', {'same': 3, 'no match': 3}, 'same')
    """

    def __init__(self, values: Iterable[Any]) -> None:
        spellings = Counter(values)
        self.is_yes_or_no = _is_yes_or_no(spellings)
        self.kind = _kind_of(list(spellings), self.is_yes_or_no)
        group = says_yes if self.is_yes_or_no else label_key
        sizes: Counter[str] = Counter()
        firsts: dict[str, Any] = {}
        for label, count in spellings.items():
            sizes[str(label).lower()] += count
            firsts.setdefault(str(label).lower(), label)
        chosen: dict[Any, Any] = {}
        for key, _ in sizes.most_common():
            chosen.setdefault(group(firsts[key]), firsts[key])
        self.unified = {label: chosen[group(label)] for label in spellings}
        self.counts = Counter[Any]()
        for label, count in spellings.items():
            self.counts[self.unified[label]] += count

    def positive(self, pos_label: Any = None) -> Any:
        """Return the positive label, or None if there are over two and none is named."""
        if pos_label is None and self.kind != "binary":
            return None
        return positive_label(self.counts, self.unified.get(pos_label, pos_label))

    @property
    def mean_entailment(self) -> bool:
        return any(_OF_SUPPORT.search(label_key(label)) for label in self.counts)

    @property
    def rare(self) -> list[Any]:
        """The labels so rare that they may be slips."""
        total = self.counts.total()
        limit = min(_RARE_SHARE_OF_EVEN * total / len(self.counts), _RARE_SHARE * total)
        return [label for label, count in self.counts.items() if count < limit]


def _kind_of(spellings: list[Any], is_yes_or_no: bool) -> str:
    numbers, keys = [as_rating(label) for label in spellings], set(map(label_key, spellings))
    if None not in numbers and any(number and number % 1 for number in numbers):
        return "ratings"
    if len(keys) == 2 or is_yes_or_no:
        return "binary"
    is_three_way = keys >= _NOT_ENTAILED and all(map(says_yes, keys - _NOT_ENTAILED))
    return "three-way" if is_three_way and len(keys) == 3 else "classes"


def _is_yes_or_no(spellings: Iterable[Any]) -> bool:
    sides: dict[bool | None, set[str]] = {}
    for label in spellings:
        sides.setdefault(says_yes(label), set()).add(label_key(label))
    has_grades = any(
        (len(keys - {"0", "1"}) > 1 and keys & (_PARTLY_YES | _PARTLY_NO))
        or (len(keys) > 1 and any(_verdict(key) is not None for key in keys))
        for keys in sides.values()
    )
    return sides.keys() == {True, False} and not has_grades


def positive_label(labels: Iterable[Any], pos_label: Any = None) -> Any:
    """Return the member of ``labels`` that is positive. Sort order plays no part.

    It is the one with the `label_key` of ``pos_label`` or, by default, the one that `says_yes`. A
    ``pos_label`` that is absent from a sample with only one label comes back unchanged.

    Examples
    --------
    >>> positive_label(["not_duplicate", "duplicate"])
    'duplicate'
    >>> positive_label([1, 2], pos_label="2")
    2
    """
    distinct = list(dict.fromkeys(labels))
    if pos_label is None:
        matches = [label for label in distinct if says_yes(label)]
        # Saved models decide by this order, so a word that is added must yield to those before it.
        matches = [label for label in matches if not _verdict(label)] or matches
        if len(matches) > 1:
            matches = [label for label in matches if label_key(label) not in ("similar", "related")]
        if len(matches) != 1:
            raise ValueError(
                f"Cannot tell which of the labels {listed_labels(distinct)} is the positive one. "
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
            f"The positive label {listed_labels([pos_label])} is not exactly one of the labels "
            f"{listed_labels(distinct)}. Give one of them as pos_label= (--pos-label on the "
            "command line)." + f" {RECODING}" * (distinct == [0, 1])
        )
    return matches[0]


def inner_models(model: Any) -> Iterable[Any]:
    """Yield a model, then what decides within it: a search's best, a Pipeline's last step."""
    while model is not None:
        yield model
        for part in ("fast", "slow"):
            yield from inner_models(getattr(model, f"{part}_", getattr(model, part, None)))
        wrapped = (getattr(model, n, None) for n in ("best_estimator_", "estimator_", "estimator"))
        last = getattr(model, "steps", [(None, None)])[-1][1]
        model = next((inner for inner in (*wrapped, last) if inner is not None), None)


def declared_positive(model: Any, pos_label: Any = None) -> Any:
    """Return ``pos_label`` or else the one that the model, or one within it, was given."""
    declared = (getattr(inner, "pos_label", None) for inner in inner_models(model))
    return next((label for label in (pos_label, *declared) if label is not None), None)


def listed_labels(labels: list[Any]) -> str:
    # Going through str() keeps NumPy's "np.str_(...)" out of the message.
    shown = [
        repr(str(label)) if isinstance(label, str) else str(label)
        for label in labels[:_LABELS_SHOWN]
    ]
    return ", ".join(shown) + (", ..." if len(labels) > _LABELS_SHOWN else "")
