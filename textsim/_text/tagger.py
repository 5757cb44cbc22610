"""A linear word-class tagger that tags a whole batch in array operations.

Each token is scored from hashed features of a five-token window and from no earlier decision,
so nothing is sequential. Integer weights make the tags the same on every platform.
"""

import functools
import re
import zlib
from collections.abc import Sequence
from itertools import chain

import numpy as np

from textsim._arrays import Array
from textsim._artefacts import TAGGER, read_arrays, shipped_path
from textsim._cache import load_once
from textsim._lexicon.handle import builtin_wordnet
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
_GAP = ("", "")
_BLOCK = 4096
_REPEATS = re.compile(r"(.)\1+")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "9" * 10
)


@functools.lru_cache(maxsize=2**17)
def _traits(token: str) -> bytes:
    form = plain_form(token)
    shape = _REPEATS.sub(r"\1\1", token.translate(_SHAPES))[:6]
    wordnet = builtin_wordnet()
    readings = wordnet.readings(form)
    # The classes that WordNet allows, likeliest first, each with the ending that it implies.
    classes = " ".join(
        f"{entry % 4}{'' if wordnet.lemma_of(entry) == form else form[-1]}"
        f"{'!' if wordnet.entry_counts[entry] * 8 >= wordnet.entry_counts[readings[0]] else ''}"
        for entry in readings[:3]
    )
    is_short = len(form) <= 4 and shape[:1] != "9"
    kind = (
        form if is_short or form in ("would", "could", "should", "their") else classes + shape[:1]
    )
    values = (form, form[-1:], form[-2:], form[-3:], form[-4:], form[:3], shape, classes, kind, "")
    hashes = [zlib.crc32(value.encode("utf-8", "replace")) for value in values]
    return np.array(hashes, dtype=np.uint32).tobytes()


def observe(texts: Sequence[Sequence[str]]) -> tuple[Array, Array]:
    """Return the traits of all tokens, with gaps between texts, and where each token's begin."""
    padded = chain(_GAP, chain.from_iterable((*tokens, *_GAP) for tokens in texts))
    traits = np.frombuffer(b"".join(map(_traits, padded)), dtype=np.uint32)
    text_of_token = np.arange(len(texts)).repeat([len(tokens) for tokens in texts])
    rows = np.arange(len(text_of_token)) + len(_GAP) * (text_of_token + 1)
    return traits, rows * (_NONE + 1)


def hash_features(traits: Array, starts: Array) -> Array:
    """Return the weight rows of the tokens at ``starts``, as features by tokens."""
    first, second = traits[_OFFSETS[:, :1] + starts], traits[_OFFSETS[:, 1:] + starts]
    mixed = (first * np.uint32(0x85EBCA6B) + second + _SALTS[:, None]) * np.uint32(0x9E3779B1)
    rows: Array = mixed >> np.uint32(32 - HASH_BITS)
    return rows


@load_once
def _weights() -> Array:
    return read_arrays(shipped_path(TAGGER))["weights"]


def tag_batch(texts: Sequence[Sequence[str]]) -> list[str]:
    """Return the tags of all the tokens of all the texts, end to end."""
    traits, starts = observe(texts)
    weights = _weights()
    tags: list[str] = []
    for begin in range(0, len(starts), _BLOCK):
        rows = hash_features(traits, starts[begin : begin + _BLOCK])
        scores = weights.take(rows, axis=0).sum(axis=0, dtype=np.int16)
        tags += map(TAGS.__getitem__, scores.argmax(axis=1).tolist())
    return tags
