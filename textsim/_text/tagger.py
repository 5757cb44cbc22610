"""A linear word-class tagger that tags a whole batch in array operations.

Each token is scored from hashed features of a five-token window and from no earlier decision,
so nothing is sequential. Integer weights make the tags the same on every platform.
"""

import re
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from textsim._base.arrays import Array, Ragged, number_distinct
from textsim._base.artefacts import read_arrays, shipped_path
from textsim._base.cache import Cache, load_once, text_bytes
from textsim._lexicon.handle import shipped_wordnet
from textsim._lexicon.wordnet import WordNet
from textsim._text.definitions import Definitions
from textsim._text.tokens import plain_form
from textsim._text.words import codes_of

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
_OF_THE_CONTEXT = np.flatnonzero(_FEATURES[:, :, 0].any(axis=1))
_OF_THE_TOKEN = np.flatnonzero(~_FEATURES[:, :, 0].any(axis=1))
_SALTS = np.array([zlib.crc32(bytes([n])) for n in range(len(_FEATURES))], dtype=np.uint32)
_GAP = 2
_BLOCK = 1024
_SMALL_WORDS = frozenset({"would", "could", "should", "their"})
_REPEATS = re.compile(r"(.)\1+")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "9" * 10
)


def _shapes(tokens: list[str]) -> list[str]:
    spelt, numbers = number_distinct("\0".join(tokens).translate(_SHAPES).split("\0"))
    shapes = [_REPEATS.sub(lambda run: 2 * run[1], shape)[:6] for shape in spelt]
    return list(map(shapes.__getitem__, numbers.tolist()))


# A class, then a place for the ending that it implies, then a mark if it is a common reading.
_READINGS = np.array(
    [f" {c}{ending}{mark}" for c in range(4) for ending in ("", "-") for mark in ("", "!")], object
).reshape(4, 2, 2)


def _classes(forms: list[str], wordnet: WordNet) -> list[str]:
    """Describe the three likeliest readings that WordNet allows each form."""
    owners, entries, is_inflected, counts = wordnet.readings_of_all(forms)
    firsts = owners.searchsorted(owners)
    ranks, is_common = np.arange(len(owners)) - firsts, counts * 8 >= counts[firsts]
    described = _READINGS[entries % 4, 1 * is_inflected, 1 * is_common]
    parts, kept = np.full((3, len(forms)), "", dtype=object), ranks < 3
    parts[ranks[kept], owners[kept]] = described[kept]
    return [
        joined[1:].replace("-", form[-1:])
        for joined, form in zip(parts.sum(axis=0).tolist(), forms, strict=True)
    ]


_known: Cache[str, bytes] = Cache(text_bytes)


def _traits(tokens: list[str], definitions: Definitions) -> list[bytes]:
    """Return the hashes of each token's traits."""
    tokens = list(map(definitions.fold, tokens))
    forms, shapes = [plain_form(token, definitions) for token in tokens], _shapes(tokens)
    classes = _classes(forms, shipped_wordnet(definitions.lexicon))
    kinds = [
        form if (len(form) <= 4 and shape[:1] != "9") or form in _SMALL_WORDS else own + shape[:1]
        for form, shape, own in zip(forms, shapes, classes, strict=True)
    ]
    hashes = np.zeros((len(tokens), _NONE + 1), dtype=np.uint32)
    whole = {_WORD: forms, _SHAPE: shapes, _CLASSES: classes, _KIND: kinds}
    for trait, values in (whole | {_START: [form[:3] for form in forms]}).items():
        hashes[:, trait] = codes_of(values)
    endings, numbers = number_distinct([form[-4:] for form in forms])
    ends = codes_of([ending[-size:] for ending in endings for size in (1, 2, 3, 4)])
    hashes[:, _END1 : _END4 + 1] = ends.reshape(-1, 4)[numbers]
    packed: list[bytes] = hashes.view(f"V{hashes[0].nbytes}").reshape(-1).tolist()
    return packed


def observe(
    tokens: Sequence[str], texts: Ragged, definitions: Definitions
) -> tuple[Array, Array, Array]:
    """Return each distinct token's traits, all tokens with gaps round the texts, and their windows.

    Window ``n`` begins at place ``n``, and has its token in the middle.
    """
    traits = _known.get_many(definitions, [*tokens, ""], lambda new: _traits(new, definitions))
    windows = np.arange(len(texts.values)) + _GAP * texts.owners()
    padded = np.full(len(windows) + _GAP * (len(texts) + 1), len(tokens))
    padded[_GAP:][windows] = texts.values
    return np.frombuffer(b"".join(traits), np.uint32).reshape(-1, _NONE + 1), padded, windows


def hash_features(traits: Array, chosen: Array | None = None) -> Array:
    """Return the weight rows of every window, as features by windows."""
    chosen = np.arange(len(_FEATURES)) if chosen is None else chosen
    by_trait, size = np.ascontiguousarray(traits.T), len(traits) - 2 * _GAP
    shifted = np.array([by_trait[:, start : start + size] for start in range(2 * _GAP + 1)])
    offsets, kinds = _FEATURES[chosen].T
    rows: Array = shifted[offsets[0] + _GAP, kinds[0]]
    rows *= np.uint32(0x85EBCA6B)
    rows += shifted[offsets[1] + _GAP, kinds[1]]
    rows += _SALTS[chosen, None]
    rows *= np.uint32(0x9E3779B1)
    rows >>= np.uint32(32 - HASH_BITS)
    return rows


@load_once
def _weights(name: str) -> Array:
    return read_arrays(shipped_path(name))["weights"]


def tag_numbers(tokens: Sequence[str], texts: Ragged, definitions: Definitions) -> Array:
    """Tag texts that are rows of indices into ``tokens``. Return indices into ``TAGS``."""
    traits, padded, windows = observe(tokens, texts, definitions)
    weights = _weights(definitions.tagger)

    def scores(tokens: Array, features: Array) -> Iterator[tuple[slice, Array]]:
        for begin in range(0, len(tokens) - 2 * _GAP, _BLOCK):
            block = traits.take(tokens[begin : begin + _BLOCK + 2 * _GAP], axis=0)
            sums = weights.take(hash_features(block, features), axis=0).sum(axis=0, dtype=np.int16)
            yield slice(begin, begin + len(sums)), sums

    # What a token says by itself is added up once, however often it is used.
    each_once = np.arange(-_GAP, len(traits) + _GAP) % len(traits)
    alone = np.concatenate([sums for _, sums in scores(each_once, _OF_THE_TOKEN)])
    tags = np.empty(len(padded), dtype=np.uint8)
    for block, sums in scores(padded, _OF_THE_CONTEXT):
        sums += alone.take(padded[_GAP:][block], axis=0)
        tags[block] = sums.argmax(axis=1)
    return tags[windows]
