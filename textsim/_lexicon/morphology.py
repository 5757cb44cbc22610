"""Word classes, and the dictionary forms that an inflected word may stand for."""

from collections import defaultdict
from collections.abc import Sequence

# Like a cardinal, a symbol counts towards a text's score but matches only its equal.
NOUN, VERB, ADJECTIVE, ADVERB, CARDINAL, OTHER, SYMBOL = range(7)
OPEN_CLASSES = "nvar"
CLASS_NAMES = ("noun", "verb", "adjective", "adverb", "cardinal", "other", "symbol")

# WordNet's detachment rules, by class.
_ENDINGS = (
    "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "er: est: er:e est:e",
    "",
)
_RULES = [
    (c, old, new)
    for c, endings in enumerate(_ENDINGS)
    for old, new in (rule.split(":") for rule in endings.split())
]
# The rules that a word's last two letters leave open. "boss" is not the plural of the genus Bos.
_BY_ENDING = {
    ending: [] if ending == "ss" else [r for r in _RULES if ending.endswith(r[1][-2:])]
    for ending in {"ss", *(old[-2:] for _, old, _ in _RULES)}
}


def regular_bases(form: str) -> list[tuple[int, str]]:
    """Return each class and form that ``form`` could inflect, known to WordNet or not."""
    if not (rules := _BY_ENDING.get(form[-2:], _BY_ENDING.get(form[-1:]))):
        return []
    return [(c, form[: -len(old)] + new) for c, old, new in rules if form.endswith(old)]


def regular_bases_of_all(forms: Sequence[str]) -> tuple[list[int], list[int], list[str]]:
    """Do ``regular_bases`` for many forms. Return each base's row, its class and the base."""
    by_ending: defaultdict[str, list[int]] = defaultdict(list)
    for row, form in enumerate(forms):
        by_ending[form[-2:]].append(row)
    rows, classes, bases = [], [], []
    for ending, members in by_ending.items():
        for word_class, old, new in _BY_ENDING.get(ending, _BY_ENDING.get(ending[-1:], ())):
            fitting = [row for row in members if forms[row].endswith(old)]
            rows += fitting
            classes += [word_class] * len(fitting)
            bases += [forms[row].removesuffix(old) + new for row in fitting]
    return rows, classes, bases
