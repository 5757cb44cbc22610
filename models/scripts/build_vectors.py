"""Distil the output of ``encode_words.py`` into the built-in vectors.

Two tables come out. Both start from the encoder's principal components and are retrofitted to
the built-in lexicon: each word moves towards what surrounds its senses, in proportion to how
often each sense is used. The plain table moves a little, the fitted one a long way, and away from
antonyms too. Nothing is random.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from textsim._base.artefacts import VECTORS, pack_words, shipped_path, write_arrays
from textsim._lexicon.handle import builtin_wordnet

COMMON_WORDS = 15_000  # the components are those of the common words
WORKING_DIMENSION = 256
LARGEST_VALUE = 63
# Dimension and pulls. They maximise the correlation on MEN-dev and MTurk-287 for the plain table,
# and on SimVerb-dev and YP-130 for the fitted one.
TABLES = {
    "plain": (
        160,
        {
            "names": -0.28,
            "gloss": 0.24,
            "parents": 0.2,
            "children": 0.75,
            "links": 0.37,
        },
    ),
    "fitted": (
        160,
        {
            "names": -0.25,
            "gloss": 0.5,
            "parents": 1.2,
            "children": 1.15,
            "links": 1.6,
            "antonyms": -0.9,
        },
    ),
}


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def principal_components(vectors, dimension, whitening):
    centred = vectors - vectors[:COMMON_WORDS].mean(axis=0)
    common = centred[:COMMON_WORDS].astype(np.float64)
    variances, axes = np.linalg.eigh(common.T @ common)
    variances, axes = variances[::-1][:dimension], axes[:, ::-1][:, :dimension]
    return unit((centred @ (axes / variances**whitening)).astype(np.float32))


def sparse(rows, columns, weights, shape):
    weights = np.broadcast_to(weights, len(rows)).astype(np.float32)
    return csr_array((weights, (rows, columns)), shape=shape)


def surroundings(words, vectors):
    """Return, for each relation, the direction in which it pulls each word."""
    wordnet = builtin_wordnet()
    n_lemmas, n_senses = len(wordnet.lemmas), wordnet.n_senses
    lemmas = np.array([wordnet.lemma_ids.get(word, -1) for word in words])
    known = np.flatnonzero(lemmas >= 0)
    lemma_of = sparse(known, lemmas[known], 1, (len(words), n_lemmas))

    entries = wordnet.senses.owners()
    ranks = np.arange(len(entries)) - wordnet.senses.starts[entries]
    use = np.sqrt(wordnet.sense_counts + 1 / (ranks + 1))
    senses_of = lemma_of @ sparse(entries // 4, wordnet.senses.values, use, (n_lemmas, n_senses))
    senses_of = diags_array(1 / np.maximum(senses_of.sum(axis=1), 1e-9)) @ senses_of

    gloss, above, links = wordnet.gloss_words, wordnet.ancestors, wordnet.links
    glosses = sparse(gloss.owners(), gloss.values, wordnet.idf[gloss.values], (n_senses, n_lemmas))
    is_parent = (wordnet.ancestor_edges == 1) & (above.values < n_senses - 1)
    parents = sparse(above.owners(), above.values, is_parent, (n_senses, n_senses))
    linked = sparse(links.owners(), links.values, 1, (n_senses, n_senses))
    opposed = np.divmod(wordnet.arrays["antonym_keys"], n_lemmas)
    antonyms = sparse(*opposed, wordnet.arrays["antonym_grades"] ** 3, (n_lemmas, n_lemmas))

    by_names, by_gloss = unit(senses_of.T @ vectors), unit(glosses @ (lemma_of.T @ vectors))
    senses = unit(by_names + by_gloss)
    return {
        "names": senses_of @ by_names,
        "gloss": senses_of @ by_gloss,
        "parents": senses_of @ unit(parents @ senses),
        "children": senses_of @ unit(parents.T @ senses),
        "links": senses_of @ unit((linked + linked.T) @ senses),
        "antonyms": unit(lemma_of @ (antonyms + antonyms.T) @ lemma_of.T @ vectors),
    }


def quantise(vectors):
    """Scale each row to whole numbers. A cosine needs no record of the scale."""
    return np.rint(vectors * LARGEST_VALUE / np.abs(vectors).max(axis=1, keepdims=True)).astype(
        np.int8
    )


def main():
    with np.load("build/encoded-words.npz") as encoded:
        words = encoded["words"].tolist()
        vectors = principal_components(encoded["vectors"], WORKING_DIMENSION, 0.125)
    directions = surroundings(words, vectors)
    arrays = {"words": pack_words(words)}
    for name, (dimension, pulls) in TABLES.items():
        moved = unit(vectors + sum(pull * directions[relation] for relation, pull in pulls.items()))
        arrays[name] = quantise(principal_components(moved, dimension, 0.0))
    write_arrays(shipped_path(VECTORS), arrays)


if __name__ == "__main__":
    main()
