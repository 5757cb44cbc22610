"""A linear word-class tagger that tags a whole batch in array operations.

Each token is scored from hashed features of a five-token window and from no earlier decision,
so nothing is sequential. Integer weights make the tags the same on every platform.
"""

import re
import struct
import zlib
from collections.abc import Sequence

import numpy as np

from textsim._base.arrays import Array, Ragged
from textsim._base.artefacts import read_arrays, shipped_path
from textsim._base.cache import Cache, load_once, text_bytes
from textsim._lexicon.handle import shipped_wordnet
from textsim._lexicon.wordnet import WordNet
from textsim._text.definitions import Definitions
from textsim._text.tokens import plain_form

# Penn Treebank tags, merged where the difference is of no use to us.
TAGS = (
    "NN",
    "NNP",
    "VB",
    "VBN",
    "VBG",
    "JJ",
    "RB",
    "CD",
    "DT",
    "IN",
    "PRP",
    "MD",
    "CC",
    "RP",
    "POS",
    ".",
)
HASH_BITS = 18

_WORD, _END1, _END2, _END3, _END4, _START, _SHAPE, _CLASSES, _KIND, _NONE = range(10)
_ALONE = (0, _NONE)
# A feature joins two (offset, trait) observations.
_FEATURES = np.array(
    [((0, trait), _ALONE) for trait in (_WORD, _END1, _END2, _END3, _END4, _START)]
    + [((offset, _KIND), _ALONE) for offset in (-2, -1, 1, 2)]
    + [((offset, _WORD), _ALONE) for offset in (-1, 1)]
    + [((0, _CLASSES), (offset, _KIND)) for offset in (-2, -1, 1)]
    + [((0, _WORD), (offset, _KIND)) for offset in (-1, 1)]
    + [((0, _SHAPE), (offset, _SHAPE)) for offset in (-1, 1)]
    + [((0, _SHAPE), (0, _CLASSES)), ((0, _SHAPE), (0, _WORD)), ((0, _END2), (-1, _KIND))]
    + [((-2, _KIND), (-1, _KIND)), ((-1, _KIND), (1, _KIND)), ((1, _KIND), (2, _KIND))]
)
_OFFSETS = _FEATURES[:, :, 0] * (_NONE + 1) + _FEATURES[:, :, 1]
_SALTS = np.array([zlib.crc32(bytes([n])) for n in range(len(_FEATURES))], dtype=np.uint32)
_GAP = 2
_HASHES = struct.Struct(f"={_NONE + 1}I")
_BLOCK = 1024
_REPEATS = re.compile(r"(.)\1+")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "9" * 10
)


def _shape(token: str) -> str:
    shape = token.translate(_SHAPES)
    # Nearly every word is lower case after its first letter, and needs no pattern.
    if not shape[1:].strip("x"):
        return shape[: 2 if shape[:1] == "x" else 3]
    return _REPEATS.sub(r"\1\1", shape)[:6]


_known: Cache[str, bytes] = Cache(text_bytes)


def _traits(token: str, wordnet: WordNet, definitions: Definitions) -> bytes:
    token = definitions.fold(token)
    form, shape = plain_form(token, definitions), _shape(token)
    readings, counts = wordnet.readings(form), wordnet.entry_counts
    # The classes that WordNet allows, likeliest first, each with the ending that it implies.
    classes = " ".join(
        [
            f"{entry % 4}{'' if wordnet.lemma_of(entry) == form else form[-1]}"
            f"{'!' if counts[entry] * 8 >= counts[readings[0]] else ''}"
            for entry in readings[:3]
        ]
    )
    is_short = len(form) <= 4 and shape[:1] != "9"
    kind = (
        form if is_short or form in ("would", "could", "should", "their") else classes + shape[:1]
    )
    values = (form, form[-1:], form[-2:], form[-3:], form[-4:], form[:3], shape, classes, kind, "")
    return _HASHES.pack(*map(zlib.crc32, "\0".join(values).encode("utf-8", "replace").split(b"\0")))


def observe(tokens: Sequence[str], texts: Ragged, definitions: Definitions) -> tuple[Array, Array]:
    """Return the traits of all tokens, with gaps between texts, and where each token's begin."""
    wordnet = shipped_wordnet(definitions.lexicon)
    traits = _known.get_many(
        definitions, [*tokens, ""], lambda new: [_traits(t, wordnet, definitions) for t in new]
    )
    known = np.frombuffer(b"".join(traits), np.uint32).reshape(-1, _NONE + 1)
    rows = np.arange(len(texts.values)) + _GAP * (texts.owners() + 1)
    padded = np.full(len(rows) + _GAP * (len(texts) + 1), len(tokens))
    padded[rows] = texts.values
    return known.take(padded, axis=0).reshape(-1), rows * (_NONE + 1)


def hash_features(traits: Array, starts: Array) -> Array:
    """Return the weight rows of the tokens at ``starts``, as features by tokens."""
    first, second = traits.take(_OFFSETS[:, :1] + starts), traits.take(_OFFSETS[:, 1:] + starts)
    mixed = (first * np.uint32(0x85EBCA6B) + second + _SALTS[:, None]) * np.uint32(0x9E3779B1)
    rows: Array = mixed >> np.uint32(32 - HASH_BITS)
    return rows


@load_once
def _weights(name: str) -> Array:
    return read_arrays(shipped_path(name))["weights"]


def tag_numbers(tokens: Sequence[str], texts: Ragged, definitions: Definitions) -> Array:
    """Tag texts that are rows of indices into ``tokens``. Return indices into ``TAGS``."""
    traits, starts = observe(tokens, texts, definitions)
    weights, tags = _weights(definitions.tagger), np.empty(len(starts), dtype=np.intp)
    for begin in range(0, len(starts), _BLOCK):
        rows = hash_features(traits, starts[begin : begin + _BLOCK])
        scores = weights.take(rows, axis=0).sum(axis=0, dtype=np.int16)
        tags[begin : begin + _BLOCK] = scores.argmax(axis=1)
    return tags
