"""Train the built-in tagger on MASC. Needs NLTK's masc_tagged data and the built-in lexicon.

Of every ten documents, one is for development and one is held out for benchmarks/tagger.py.
"""

import numpy as np
from nltk.corpus import masc_tagged
from scipy.sparse import csr_array
from scipy.special import softmax

from textsim._base.arrays import number_rows
from textsim._base.artefacts import TAGGER, shipped_path, write_arrays
from textsim._text.tagger import HASH_BITS, TAGS, hash_features, observe
from textsim._text.versions import VERSION_1
from textsim._text.words import class_of_tag

EPOCHS, BATCH, RATE, DROPOUT, MIN_COUNT, STEP = 6, 512, 0.12, 0.15, 3, 0.06
MERGED = {"NNPS": "NNP", "TO": "IN", "PRP$": "DT", "WDT": "DT", "PDT": "DT", "WP$": "DT"}
MERGED |= {"WP": "PRP", "EX": "PRP", "WRB": "CC"}


def sentences(split):
    """Return the tagged sentences of "train", "dev" or "test"."""
    names = enumerate(sorted(masc_tagged.fileids()))
    chosen = [name for n, name in names if {3: "dev", 7: "test"}.get(n % 10, "train") == split]
    tagged = masc_tagged.tagged_sents(chosen)
    return [[(word, tag or "") for word, tag in sentence if word] for sentence in tagged]


def tag_number(tag):
    tag = MERGED.get(tag, tag)
    return TAGS.index(next((t for t in (tag, tag[:2]) if t in TAGS), "."))


def examples(split):
    tagged = sentences(split)
    tokens = number_rows([[word for word, _ in sentence] for sentence in tagged])
    traits, padded, windows = observe(*tokens, VERSION_1)
    rows = hash_features(traits[padded]).T[windows]
    return rows.copy(), np.array([tag_number(tag) for sentence in tagged for _, tag in sentence])


def train(rows, tags, rng):
    """Fit a softmax model by AdaGrad. Dropping features teaches it to tag unseen words."""
    weights = np.zeros((2**HASH_BITS, len(TAGS)), dtype=np.float32)
    squares = np.full_like(weights, 0.1)
    frequent = np.bincount(rows.ravel(), minlength=len(weights)) >= MIN_COUNT
    for _ in range(EPOCHS):
        for batch in np.array_split(rng.permutation(len(rows)), len(rows) // BATCH):
            active = frequent[rows[batch]] & (rng.random(rows[batch].shape) > DROPOUT)
            used, columns = np.unique(rows[batch][active], return_inverse=True)
            present = csr_array(
                (np.ones(len(columns)), (np.nonzero(active)[0], columns)),
                shape=(len(batch), len(used)),
            )
            errors = softmax(present @ weights[used], axis=1)
            errors[np.arange(len(batch)), tags[batch]] -= 1
            gradient = present.T @ errors
            squares[used] += gradient**2
            weights[used] -= RATE * gradient / np.sqrt(squares[used])
    return np.clip(np.round(weights / STEP), -127, 127).astype(np.int8)


def main():
    weights = train(*examples("train"), np.random.default_rng(0))
    rows, tags = examples("dev")
    classes = np.array([class_of_tag(tag) for tag in TAGS])
    guesses = weights[rows].sum(axis=1).argmax(axis=1)
    print(f"Word-class accuracy on development: {np.mean(classes[guesses] == classes[tags]):.2%}")
    write_arrays(shipped_path(TAGGER), {"weights": weights})


if __name__ == "__main__":
    main()
