"""Telling the texts that the judge cannot read. It knows English alone."""

from textsim._lexicon.morphology import CARDINAL, OTHER
from textsim._text.analysis import Analysis
from textsim._text.definitions import word_set
from textsim._text.words import Word

# Common words of other languages in the Latin script, without their accents. None is usual English.
_FOREIGN_WORDS = word_set("""
    das dass dem der des ein eine einem einen einer er es ich ihr ist kein keine mit nein nicht
    sich sie sind und wir wird zu auf aus bitte fur ja
    au aux avec ce cette dans du elle est et ils je les mais ne nous oui pas qui sont suis une vous
    el ella esta estan estoy hay las lo los muy nunca para pero por que se si su tengo un una uno y
    che della gli il io nel sono questo al da di la le de en
    ao ele em nao nem sao sim tem um uma voce
    een geen het ik niet zijn voor
    att det ej har ikke inte jag jeg och og ar
    czy jest nie sie tak neni je jsem
    bir bu degil ve yok icin evet hayir
    ada bukan ini itu saya tidak yang khong toi
    ei ole nu este az egy nincs
""")
# English words that are as common in one of those languages.
_SHARED_WORDS = word_set("a am an as die do for he i im in me no on per so to was we")
_LATIN_ENDS = "\u0250"
_MOST_OTHER_SCRIPT, _MOST_UNKNOWN = 0.3, 0.5


def is_unreadable(first: Analysis, second: Analysis) -> bool:
    """Say whether a text is in another language, and the two differ in words that are not English.

    The second test spares titles, in which names and brands are unknown words too.
    """
    forms = [{word.form for word in words} for words in (first, second)]
    changed = [word for word in (*first, *second) if not all(word.form in own for own in forms)]
    return any(map(_is_unknown, changed)) and (_is_foreign(first) or _is_foreign(second))


def _is_unknown(word: Word) -> bool:
    is_listed = word.form in _FOREIGN_WORDS or word.lemma in _FOREIGN_WORDS
    return word.form.isalpha() and (is_listed or (word.entry < 0 and word.word_class < CARDINAL))


def _is_grammar(word: Word) -> bool:
    return word.word_class == OTHER or word.lemma in ("be", "do", "have")


def _is_foreign(words: Analysis) -> bool:
    words = tuple(word for word in words if word.form.isalpha())
    if sum(word.form > _LATIN_ENDS for word in words) > _MOST_OTHER_SCRIPT * len(words):
        return True
    telling = [word for word in words if _SHARED_WORDS.isdisjoint((word.form, word.shown.lower()))]
    unknown = list(filter(_is_unknown, telling))
    n_listed = sum(word.form in _FOREIGN_WORDS and not word.text.istitle() for word in unknown)
    n_english = sum(_is_grammar(word) and not _is_unknown(word) for word in telling)
    # A row of capitalised words is a name.
    is_name = all(word.text[0].isupper() for word in unknown)
    if n_listed >= max(n_english, 1):
        return len(unknown) > _MOST_OTHER_SCRIPT * len(telling)
    return not (n_english or is_name) and len(unknown) > max(_MOST_UNKNOWN * len(telling), 1)
