"""The usual names of columns, compared without case, spaces or punctuation."""

import re
import unicodedata
from typing import Any

from textsim._tables.cells import as_text

_STEMS = (
    *("sentence", "sent", "s", "text", "t", "question", "q", "string", "phrase"),
    *("document", "doc", "title", "word", "w", "term"),
)
_SIDES = (("1", "2"), ("a", "b"), ("one", "two"), ("left", "right"), ("first", "second"))

PAIR_NAMES = (
    *((stem + first, stem + second) for stem in _STEMS for first, second in _SIDES),
    *((first + stem, second + stem) for stem in _STEMS for first, second in _SIDES),
    ("premise", "hypothesis"),
    ("text", "hypothesis"),
    ("t", "h"),
)
# These may just as well name other things, so they count only where none of the above is present.
VAGUE_PAIR_NAMES = (
    *((name, "claim") for name in ("evidence", "source", "context", "passage", "document", "doc")),
    ("question", "sentence"),
    ("text", "textpair"),
    ("source", "target"),
    ("original", "paraphrase"),
    ("sentence", "paraphrase"),
    ("text", "paraphrase"),
    ("left", "right"),
    ("first", "second"),
    ("a", "b"),
)

# In each of the following, an earlier name wins over a later one.
LABEL_NAMES = (
    *("goldlabel", "label", "labels", "isduplicate", "isparaphrase", "entailmentjudgment"),
    *("entailmentlabel", "entailment", "paraphrase", "duplicate", "quality", "gold", "class"),
    *("issame", "same", "ismatch", "match", "target", "y", "value"),
)
RATING_NAMES = (
    *("simlex999", "humanmean", "rating", "score", "similarity", "relatedness", "sim"),
    *("meanrating", "similarityscore", "relatednessscore", "mean", "gold", "human"),
)
TEXT_NAMES = (
    *("text", "sentence", "question", "document", "content", "body", "message"),
    *("description", "title", "texts", "sentences", "questions"),
)
WORD_CLASS_NAMES = ("pos", "partofspeech", "wordclass")
ID_NAMES = ("id", "idx", "index", "pairid", "1id", "2id", "qid1", "qid2")
NOTE_WORDS = ("note", "notes", "comment", "comments", "remark", "remarks")
# A name that ends in one of these or in a usual name is more likely a column's than a text.
_HEADING_WORDS = (
    *("original", "rewritten", "rewrite", "revised", "edited", "query", "answer", "response"),
    *("reply", "summary", "claim", "evidence", "reference", "candidate", "input", "output"),
    *("prompt", "translation", "subject", "category", "source", "version", "feedback"),
    *("review", "ticket", "issue", "problem", "request", "product", "item"),
)
# A record's fields, in which any other word or number makes another person, place or thing.
FIELD_WORDS = (
    *("name", "firstname", "lastname", "surname", "company", "email", "phone", "address"),
    *("street", "city", "town", "country", "zip", "postcode", "url", "sku", "date", "amount"),
)

PAIR_HALVES = frozenset(name for pair in PAIR_NAMES for name in pair) - {"text"}
USUAL_NAMES = PAIR_HALVES.union(LABEL_NAMES, RATING_NAMES, TEXT_NAMES, ID_NAMES)

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LONGEST_NAME = 200


def name_key(name: Any) -> str:
    """Return the spelling under which column names are compared."""
    start = as_text(name)[:_LONGEST_NAME]
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", start).casefold())


def last_word(name: str) -> str:
    """Return the word that says what a column holds, such as ``note`` in ``agent_note``."""
    words = _NOT_ALPHANUMERIC.sub(" ", name[:_LONGEST_NAME]).casefold().split()
    return next((word for word in reversed(words) if not word.isdecimal()), "")


def is_heading(name: str) -> bool:
    """Tell whether ``name`` ends in a word that columns are commonly named with."""
    word = last_word(name)
    return name[-1:] != "?" and (
        word in USUAL_NAMES or word in _HEADING_WORDS + FIELD_WORDS + NOTE_WORDS
    )


def named_pairs(keys: list[str]) -> list[tuple[str, str]]:
    """Return the usual pairs of names that are among ``keys``."""
    present = set(keys)
    clear = [pair for pair in PAIR_NAMES if present.issuperset(pair)]
    return clear or [pair for pair in VAGUE_PAIR_NAMES if present.issuperset(pair)][:1]
