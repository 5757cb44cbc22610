"""Fit a table of subwords, so that each text's sum points where the teacher's vector does.

Run ``encode_sentences.py`` first. Nothing here is random. The settings were chosen on STS-B's
development set and SICK's training set.
"""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from textsim._base.arrays import Ragged
from textsim._base.artefacts import SENTENCE_VECTORS, shipped_path, write_arrays
from textsim._vectors.subwords import in_whole_numbers

BUILD = Path("build")
DIMENSION, WHITENING, MORE_WORDS = 192, 0.2, 10_000
WORD_WEIGHT, PENALTY, ROUNDS, STEPS, LEAST_LENGTH = 0.2, 0.02, 2, 8, 0.3
LARGEST, LARGEST_SCALE = 31, 1023


def tokeniser_json(texts):
    """Return WordPiece without special tokens, and with the commonest words that it would split."""
    data = json.loads((BUILD / "tokenizer.json").read_bytes())
    pieces = dict.fromkeys(piece for piece in data["model"]["vocab"] if not piece.startswith("["))
    counts = Counter(word for text in texts for word in re.findall("[a-z]+", text.lower()))
    more = [word for word, _ in counts.most_common() if word not in pieces and len(word) > 3]
    vocabulary = ["[UNK]", *pieces, *more[:MORE_WORDS]]
    data["model"]["vocab"] = {piece: number for number, piece in enumerate(vocabulary)}
    data.update(added_tokens=[], post_processor=None, truncation=None, padding=None)
    return json.dumps(data, separators=(",", ":"))


def token_counts(tokeniser, texts):
    ids = Ragged.from_rows(encoding.ids for encoding in tokeniser.encode_batch_fast(texts))
    is_known = (ids.values > 0).astype(np.float32)
    shape = len(texts), tokeniser.get_vocab_size()
    return csr_array((is_known, (ids.owners(), ids.values)), shape=shape)


def targets(is_word):
    """Centre the teacher's vectors, and keep their main directions, a little evened out."""
    vectors = normalize(np.load(BUILD / "teacher.npy").astype(np.float32))
    vectors -= vectors[~is_word].mean(axis=0)
    strengths, axes = np.linalg.eigh(vectors[~is_word].T @ vectors[~is_word])
    return normalize(vectors @ (axes * strengths ** (-WHITENING / 2))[:, : -DIMENSION - 1 : -1])


def improve(table, design, wanted):
    """Take a few steps of ridge regression by preconditioned conjugate gradients, in place."""
    turned = design.T.tocsr()
    preconditioner = 1 / ((turned * turned).sum(axis=1) + PENALTY)[:, None]
    residual = turned @ (wanted - design @ table) - PENALTY * table
    direction = preconditioner * residual
    size = (residual * direction).sum(axis=0)
    for _ in range(STEPS):
        image = turned @ (design @ direction) + PENALTY * direction
        step = size / (direction * image).sum(axis=0)
        table += step * direction
        residual -= step * image
        size, before = (residual**2 * preconditioner).sum(axis=0), size
        direction = preconditioner * residual + size / before * direction


def main():
    sources = json.loads((BUILD / "texts.json").read_bytes())
    print({name: len(texts) for name, texts in sources.items()})
    texts = [text for part in sources.values() for text in part]
    is_word = np.repeat([name == "words" for name in sources], [*map(len, sources.values())])
    tokeniser = tokeniser_json(texts)
    counts, wanted = token_counts(Tokenizer.from_str(tokeniser), texts), targets(is_word)
    weights = np.where(is_word, WORD_WEIGHT, 1).astype(np.float32)
    table = np.zeros((counts.shape[1], DIMENSION), dtype=np.float32)
    lengths = np.sqrt((counts * counts).sum(axis=1))
    for _ in range(ROUNDS):
        # Only a sum's direction counts, so each is divided by its length in the round before.
        shares = weights / np.maximum(lengths, LEAST_LENGTH)
        improve(table, csr_array(counts * shares[:, None]), wanted * weights[:, None])
        lengths = np.linalg.norm(counts @ table, axis=1)
    matrix, scales = in_whole_numbers(table, LARGEST, np.int8)
    arrays = {
        "tokeniser": np.frombuffer(tokeniser.encode(), np.uint8),
        "matrix": matrix,
        "rows": np.arange(len(matrix), dtype=np.uint16),
        "scales": np.rint(scales * LARGEST_SCALE).astype(np.int16),
    }
    # The wheel and git compress it anyway, and it opens faster without.
    write_arrays(shipped_path(SENTENCE_VECTORS), arrays, compress=False)


if __name__ == "__main__":
    main()
