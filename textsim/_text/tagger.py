"""A linear word-class tagger that tags a whole batch in array operations.

Each token is scored from hashed features of a five-token window and from no earlier decision,
so nothing is sequential. Integer weights make the tags the same on every platform.
"""

import re
import zlib
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np
from numpy.lib.stride_tricks import as_strided

from textsim._base.arrays import Array, Packing, Ragged, number_distinct, rank_distinct
from textsim._base.artefacts import read_arrays, shipped_path
from textsim._base.cache import Cache, load_once, text_bytes
from textsim._base.threads import map_in_threads
from textsim._lexicon.handle import shipped_wordnet
from textsim._lexicon.wordnet import WordNet
from textsim._text.definitions import Definitions
from textsim._text.tokens import plain_form
from textsim._text.words import codes_of

# Penn Treebank tags, merged where the difference is of no use to us.
TAGS = (
    *("NN", "NNP", "VB", "VBN", "VBG", "JJ", "RB", "CD"),
    *("DT", "IN", "PRP", "MD", "CC", "RP", "POS", "."),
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
_BLOCK = 4096
_SMALL_WORDS = frozenset({"would", "could", "should", "their"})
_REPEATS = re.compile(r"(.)\1+")
_SHAPES = bytes.maketrans(
    (ascii_uppercase + ascii_lowercase + digits).encode(), b"X" * 26 + b"x" * 26 + b"9" * 10
)


def _shapes(tokens: list[str]) -> tuple[list[str], Array]:
    """Return the shapes in use, and each token's place among them."""
    # Bytes are translated many times faster than a string that is not all ASCII.
    joined = "\0".join(tokens).encode("utf-8", "surrogatepass").translate(_SHAPES)
    spelt, numbers = number_distinct(joined.decode("utf-8", "surrogatepass").split("\0"))
    return [_REPEATS.sub(lambda run: 2 * run[1], shape)[:6] for shape in spelt], numbers


# A class, then a place for the ending that it implies, then a mark if it is a common reading.
_READINGS = [f" {c}{end}{mark}" for c in range(4) for end in ("", "-") for mark in ("", "!")] + [""]
_READINGS_AND_LETTERS = Packing(5, 5, 21, 21)


def _classes(forms: list[str], initials: Array, wordnet: WordNet) -> tuple[list[str], Array]:
    """Describe the three likeliest readings of each form, once for all that are alike in those.

    Return the descriptions, each followed by its initial, and each form's place among them.
    """
    usual = wordnet.usual_entries(forms)
    entries, is_inflected = usual["likeliest"], usual["is_inflected"]
    counts = wordnet.arrays["entry_counts"][entries].astype(np.int64)
    is_common = counts * 8 >= counts[:, :1]
    readings = np.where(entries < 0, 16, entries % 4 * 4 + 2 * is_inflected + is_common)
    lasts = np.array([form[-1:] for form in forms], "U1").view(np.uint32) * is_inflected.any(axis=1)
    keys, places = rank_distinct(_READINGS_AND_LETTERS.pack(*readings.T, lasts, initials))
    fields = zip(*(field.tolist() for field in _READINGS_AND_LETTERS.unpack(keys)), strict=True)
    return [
        (_READINGS[a] + _READINGS[b] + _READINGS[c])[1:].replace("-", chr(last)) + chr(initial)
        for a, b, c, last, initial in fields
    ], places


_known: Cache[str, bytes] = Cache(text_bytes)


def _traits(tokens: list[str], definitions: Definitions) -> list[bytes]:
    """Return the hashes of each token's traits."""
    tokens = list(map(definitions.fold, tokens))
    forms, (shapes, shape_rows) = [plain_form(t, definitions) for t in tokens], _shapes(tokens)
    initials = np.array(shapes, "U1").view(np.uint32)[shape_rows]
    classes, class_rows = _classes(forms, initials, shipped_wordnet(definitions.lexicon))
    hashes = np.zeros((len(tokens), _NONE + 1), dtype=np.uint32)
    hashes[:, _WORD] = codes_of(forms)
    hashes[:, _START] = codes_of([form[:3] for form in forms])
    hashes[:, _SHAPE] = codes_of(shapes)[shape_rows]
    hashes[:, _CLASSES] = codes_of([text[:-1] for text in classes])[class_rows]
    is_small = (np.fromiter(map(len, forms), np.intp, len(forms)) <= 4) & (initials != ord("9"))
    is_small |= np.fromiter(map(_SMALL_WORDS.__contains__, forms), bool, len(forms))
    kinds = codes_of([text.rstrip("\0") for text in classes])[class_rows]
    hashes[:, _KIND] = np.where(is_small, hashes[:, _WORD], kinds)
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
    # A view of each trait at each of the five offsets.
    strides = (len(traits) * by_trait.itemsize, by_trait.itemsize, by_trait.itemsize)
    shifted = as_strided(by_trait, (len(by_trait), 2 * _GAP + 1, size), strides)
    offsets, kinds = _FEATURES[chosen].T
    rows: Array = shifted[kinds[0], offsets[0] + _GAP]
    rows *= np.uint32(0x85EBCA6B)
    rows += shifted[kinds[1], offsets[1] + _GAP]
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

    def scores(tokens: Array, features: Array, begin: int) -> Array:
        block = traits.take(tokens[begin : begin + _BLOCK + 2 * _GAP], axis=0)
        sums: Array = weights.take(hash_features(block, features), 0).sum(axis=0, dtype=np.int16)
        return sums

    # What a token says by itself is added up once, however often it is used.
    each_once = np.arange(-_GAP, len(traits) + _GAP) % len(traits)
    alone = np.vstack([scores(each_once, _OF_THE_TOKEN, n) for n in range(0, len(traits), _BLOCK)])

    def tags(begin: int) -> Array:
        sums = scores(padded, _OF_THE_CONTEXT, begin)
        sums += alone.take(padded[_GAP + begin :][: len(sums)], axis=0)
        best: Array = sums.argmax(axis=1)
        return best

    blocks = map_in_threads(tags, range(0, len(padded) - 2 * _GAP, _BLOCK))
    return np.concatenate([windows[:0], *blocks]).take(windows)
