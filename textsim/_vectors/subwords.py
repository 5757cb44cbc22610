"""A table of subword vectors with its tokeniser. A text's vector is the sum of its pieces'."""

import functools
import json
import re
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, Ragged, number_rows, ratio, renumber
from textsim._base.artefacts import checksum_arrays, read_arrays, shipped_path
from textsim._base.cache import Cache, Unchanging, lazy, load_once, text_bytes

_LONGEST_WORD = 100
_ASCII_WORD = re.compile(r"[a-z0-9]+|\S")

_pieces: Cache[str, tuple[int, ...]] = Cache(
    lambda found: text_bytes(found) + 40 * sum(map(len, found.values()))
)


class SubwordTable(Unchanging):
    """The vector of token ``t`` is ``scales[t] * matrix[rows[t]]``, all in whole numbers.

    Sums are therefore exact, and the same in any batch. ``tokeniser`` is the UTF-8 JSON of a
    Hugging Face tokeniser.
    """

    def __init__(self, tokeniser: Array, matrix: Array, rows: Array, scales: Array) -> None:
        self.arrays = {"tokeniser": tokeniser, "matrix": matrix, "rows": rows, "scales": scales}
        self.dimension = int(matrix.shape[1])

    @lazy
    def checksum(self) -> str:
        return checksum_arrays(self.arrays)

    @lazy
    def tokeniser(self) -> Any:
        from tokenizers import Tokenizer

        tokeniser = Tokenizer.from_str(self.arrays["tokeniser"].tobytes().decode())
        tokeniser.no_padding()
        tokeniser.no_truncation()
        return tokeniser

    def pieces(self, texts: Sequence[str]) -> Ragged:
        encoded = self.tokeniser.encode_batch_fast(encodable(texts), add_special_tokens=False)
        return Ragged.from_rows(encoding.ids for encoding in encoded)

    def pieces_of_words(self, words: Sequence[str]) -> Ragged:
        """Do ``pieces`` for distinct words, which hold no white space but plain spaces."""
        return self.pieces(words)

    def sums(self, pieces: Ragged) -> Array:
        """Return the sum of each row of tokens."""
        matrix, rows, scales = (self.arrays[name] for name in ("matrix", "rows", "scales"))
        used, columns = renumber(rows[pieces.values], len(matrix))
        bounds = np.append(pieces.starts, len(columns))
        weights = scales[pieces.values].astype(np.float64)
        counts = csr_array((weights, columns, bounds), shape=(len(pieces), len(used)))
        sums: Array = counts @ matrix[used].astype(np.float64)
        return sums

    def vectors(self, texts: Sequence[str]) -> Array:
        """Return a row of length 1 for each text, or of zeros if none of its pieces is known."""
        sums = self.sums(self.pieces(texts))
        return ratio(sums, np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SubwordTable) and self.checksum == other.checksum

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __reduce__(self) -> tuple[Any, ...]:
        return SubwordTable, tuple(self.arrays.values())

    def __repr__(self) -> str:
        return f"<{len(self.arrays['rows']):,} subwords, {self.dimension} dimensions>"


class _ShippedTable(SubwordTable):
    """Its tokeniser never looks across a space, so each distinct chunk is split only once."""

    def __init__(self, name: str) -> None:
        super().__init__(**read_arrays(shipped_path(name)))
        self._name = vars(self)["checksum"] = name
        model = json.loads(self.arrays["tokeniser"].tobytes())["model"]
        self._vocabulary: dict[str, int] = model["vocab"]
        self._unknown = self._vocabulary[model["unk_token"]]

    def pieces(self, texts: Sequence[str]) -> Ragged:
        chunks, by_text = number_rows(map(str.split, map(str.lower, texts)))
        return self.pieces_of_words(chunks).joined(by_text)

    def pieces_of_words(self, words: Sequence[str]) -> Ragged:
        chunks = list(map(str.lower, words))
        ids = np.fromiter(map(self._vocabulary.get, chunks, repeat(-1)), np.intp, len(chunks))
        ids[np.array([not chunk.isascii() or chunk[:1] in "#[" for chunk in chunks], bool)] = -1
        lengths = np.ones(len(ids), dtype=np.intp)
        if unlisted := [chunks[row] for row in (ids < 0).nonzero()[0].tolist()]:
            split = _pieces.get_many(self._name, unlisted, lambda new: map(self._split, new))
            lengths[ids < 0] = list(map(len, split))
            ids = ids.repeat(lengths)
            ids[ids < 0] = list(chain.from_iterable(split))
        return Ragged.from_lengths(ids, lengths)

    def _split(self, chunk: str) -> tuple[int, ...]:
        if chunk.isascii() and chunk.isalnum():
            return tuple(self._longest_first(chunk))
        return tuple(chain.from_iterable(map(self._longest_first, _bert_words(chunk))))

    def _longest_first(self, word: str) -> list[int]:
        """Cut a word as WordPiece does. The tokeniser itself is slow to open and to call."""
        if len(word) > _LONGEST_WORD:
            return [self._unknown]
        vocabulary, ids, first = self._vocabulary, [], 0
        while True:
            for stop in range(len(word), first, -1):
                if word[:stop] in vocabulary:
                    break
            else:
                return [self._unknown]
            ids.append(vocabulary[word[:stop]])
            if stop == len(word):
                return ids
            word, first = f"##{word[stop:]}", len("##")

    def __reduce__(self) -> tuple[Any, ...]:
        return shipped_subwords, (self._name,)


@functools.cache
def _bert_steps() -> tuple[Any, Any]:
    from tokenizers.normalizers import BertNormalizer
    from tokenizers.pre_tokenizers import BertPreTokenizer

    return BertNormalizer().normalize_str, BertPreTokenizer().pre_tokenize_str


def _bert_words(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isprintable():
        return _ASCII_WORD.findall(chunk)
    normalise, split = _bert_steps()
    return [word for word, _ in split(normalise(*encodable([chunk])))]


_open = load_once(_ShippedTable)


def shipped_subwords(name: str | None) -> SubwordTable:
    if name is None:
        raise ValueError("This estimator's definitions have no sentence vectors; fit it again.")
    return _open(name)


def encodable(texts: Sequence[str]) -> list[str]:
    return [text if text.isascii() else text.encode(errors="ignore").decode() for text in texts]


def in_whole_numbers(vectors: Array, largest: int, dtype: type) -> tuple[Array, Array]:
    """Return rows of whole numbers up to ``largest``, and a scale from 0 to 1 for each row."""
    peaks = np.maximum(vectors.max(axis=1), -vectors.min(axis=1)).astype(np.float64)
    matrix: Array = np.empty(vectors.shape, dtype=dtype)
    for start in range(0, len(vectors), 4096):
        block = slice(start, start + 4096)
        matrix[block] = np.rint(ratio(vectors[block], peaks[block, None]) * largest)
    return matrix, ratio(peaks, peaks.max(keepdims=True))


class HoldsSubwords:
    """What the layers below the transformers know of ``SentenceVectors``."""

    def _subwords(self) -> SubwordTable:
        raise NotImplementedError


def subwords_of(holder: HoldsSubwords) -> SubwordTable:
    return holder._subwords()
