"""Word classes, and the dictionary forms that an inflected word may stand for."""

from collections.abc import Mapping, Sequence

NOUN, VERB, ADJECTIVE, ADVERB, CARDINAL, OTHER = range(6)
OPEN_CLASSES = "nvar"
CLASS_NAMES = ("noun", "verb", "adjective", "adverb", "cardinal", "other")

# WordNet's detachment rules, by class.
_ENDINGS = (
    "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "er: est: er:e est:e",
    "",
)
_RULES = [[rule.split(":") for rule in endings.split()] for endings in _ENDINGS]
_SUFFIXES = [tuple(old for old, _ in rules) for rules in _RULES]


def base_forms(form: str, word_class: int, irregular: Mapping[str, Sequence[str]]) -> Sequence[str]:
    """Return the forms that ``form`` could be an inflection of, known to WordNet or not."""
    if form in irregular:
        return irregular[form]
    # "boss" is not the plural of the genus Bos.
    if not form.endswith(_SUFFIXES[word_class]) or form.endswith("ss"):
        return ()
    return [form[: -len(old)] + new for old, new in _RULES[word_class] if form.endswith(old)]
