"""Every version of the definitions. Each is the one before it with some fields replaced."""

import copyreg
from dataclasses import replace

from textsim._base.artefacts import LEXICON, SENTENCE_VECTORS, TAGGER, VECTORS
from textsim._text import amounts, codes, dates, spelling
from textsim._text.definitions import Definitions, word_set

_OPPOSITES = """
    on/off onto/off in/out into/out to/from into/from up/down before/after until/after until/since
    above/below over/under above/under over/below with/without for/against inside/outside
    within/outside more/less more/fewer most/least first/last always/never all/none all/some
    all/no and/or yes/no </> <=/>= </>= >/<= =/!=
"""

VERSION_1 = Definitions(
    version=1,
    checksum="820713fbb5c73e6c6f124463e7cc72a035b9ab2a5be1338f319427fca8df3ddd",
    lexicon=LEXICON,
    tagger=TAGGER,
    vectors=VECTORS,
    sentence_vectors=None,
    chunks=str.split,
    normalisers=(spelling.plain_unicode,),
    token=spelling.token_pattern(),
    fused_words=word_set("cannot"),
    stems={"ca": "can", "wo": "will", "sha": "shall", "ai": "is"},
    keeps_typed=False,
    letters=str,
    fold=str,
    short_forms={
        "n't": "not",
        "'re": "are",
        "'m": "am",
        "'ve": "have",
        "'ll": "will",
        "'d": "would",
        "%": "percent",
        "&": "and",
    },
    number_words=amounts.NUMBER_WORDS,
    function_words=word_set("""
        a about above across after against all along although amid among an and another any anybody
        anyone anything around as at away back because before behind below beneath beside besides
        between beyond both but by can could despite down during each either else every everybody
        everyone everything except few for from half he her hers herself him himself his how i if in
        inside into it its itself like may me might mine must my myself near neither no nobody none
        nor nothing of off on once onto or ought our ours ourselves out outside over past per shall
        she should since so some somebody someone something such than that the their theirs them
        themselves there these they this those though through throughout till to toward towards
        under unless unlike until up upon us versus via we what whatever when whenever where whereas
        wherever whether which whichever while who whoever whom whose why will with within without
        would yet you your yours yourself yourselves 's
    """),
    term_marks=frozenset(),
    phrase_rules=(),
    negations=word_set("not no never none nobody nothing nowhere neither nor without hardly"),
    # Small words that change what is said or asked, though they carry no weight in a text score.
    operators=word_set("""
        who when where why how what before after above below over under inside outside up down off
        against all every some few may might must if unless
    """),
    # Each set gives its nouns a role of their own. The first marks the agent of a passive.
    prepositions=(
        word_set("by"),
        word_set("to into for"),
        word_set("from"),
        word_set("than"),
        word_set("in on at with"),
        word_set("before after under behind above"),
    ),
    auxiliaries=word_set("be have do"),
    opposites=(),
    question_words=frozenset(),
    open_question_words=frozenset(),
    list_words=frozenset(),
    surface_groups=(
        *("word_ngrams", "character_ngrams", "sequence", "lengths", "numbers", "names"),
        *("negation", "small_words", "roles"),
    ),
    alignment_groups=(
        *("best_match", "linked", "unmatched", "unmatched_by_class", "antonyms", "hypernyms"),
        *("order", "centroids"),
    ),
    further_groups=(),
    term_groups=("lemma_terms",),
    learns_rarity=False,
    reads_passages=False,
)

VERSION_2 = replace(
    VERSION_1,
    version=2,
    checksum="d14d91ad3b8e08e385334d40acc6bfd76032ae54347c9678312537f2475b2516",
    sentence_vectors=SENTENCE_VECTORS,
    chunks=spelling.chunks_as_written,
    normalisers=(spelling.keep_notation, spelling.plain_unicode, spelling.mend_contractions),
    token=spelling.token_pattern(spelling.technical_tokens(amounts.SUFFIXES | dates.HALVES)),
    fused_words=VERSION_1.fused_words | spelling.WITHOUT_APOSTROPHE,
    keeps_typed=True,
    letters=spelling.letters_only,
    fold=spelling.without_accents,
    term_marks=frozenset("$€£¥₹%<>+*×÷"),
    phrase_rules=(
        *(codes.SIGNED_NAME, dates.NUMERIC_DATE, dates.WRITTEN_DATE, dates.TIME),
        *(amounts.VERSION, codes.JOINED_CODE, amounts.RATIO, amounts.ORDINAL, amounts.AMOUNT),
        *(codes.SPACED_CODE, amounts.CURRENCY, codes.OPERATOR, codes.LETTER, codes.ACRONYM),
    ),
    negations=VERSION_1.negations | {"unable"},
    opposites=tuple(tuple(pair.split("/")) for pair in _OPPOSITES.split()),
    question_words=word_set("who whose what which when where why how"),
    open_question_words=word_set("what which how"),
    list_words=word_set("and or , - / ( ) the"),
    further_groups=(
        *("codes", "amounts", "number_gaps", "opening"),
        *("opposite_small_words", "governors", "moves", "swaps", "meaning"),
    ),
    term_groups=("lemma_terms", "break_terms", "move_terms"),
    learns_rarity=True,
    reads_passages=True,
)

VERSIONS = {definitions.version: definitions for definitions in (VERSION_1, VERSION_2)}
NEWEST = VERSION_2


def definitions_of(version: int) -> Definitions:
    if version not in VERSIONS:
        raise ValueError(f"This textsim has no definitions {version!r:.20}; upgrade textsim.")
    return VERSIONS[version]


# Caches know a record by its identity, so a pickle or a copy gives the same record back.
copyreg.pickle(Definitions, lambda definitions: (definitions_of, (definitions.version,)))
