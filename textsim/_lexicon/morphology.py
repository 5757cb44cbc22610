"""Word classes, and the dictionary forms that an inflected word may stand for."""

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
