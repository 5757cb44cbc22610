"""Choose the vocabulary of the built-in vectors and run the sentence encoder on each word.

The result goes to ``build/encoded-words.npz``, which ``build_vectors.py`` distils. It is a step
of its own because it takes a quarter of an hour and the distillation a minute.
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np
from nltk.corpus import masc_tagged, wordnet
from sentence_transformers import SentenceTransformer

ENCODER = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
OUTPUT = Path("build/encoded-words.npz")
WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")


def choose_vocabulary(encoder_words):
    """Return the words, most frequent first. No benchmark is consulted."""
    lemmas = {name for name in wordnet.all_lemma_names() if WORD.fullmatch(name)}
    counts = Counter()
    for synset in wordnet.all_synsets():
        counts.update(WORD.findall(" ".join([synset.definition(), *synset.examples()]).lower()))
        for lemma in synset.lemmas():
            counts[lemma.name().lower()] += lemma.count()
    documents = Counter()
    for name in masc_tagged.fileids():
        words = [word.lower() for word in masc_tagged.words(name)]
        counts.update(words)
        documents.update(set(words))

    # The encoder's whole-word tokens are a frequency list of a large corpus, names included.
    common = set(encoder_words) | {word for word, n in documents.items() if n >= 3}
    chosen = {word for word in lemmas if counts[word] or len(wordnet.synsets(word)) > 1}
    chosen |= lemmas & set(wordnet.all_lemma_names("v"))
    for word in filter(WORD.fullmatch, common):
        # An inflected form borrows its lemma's vector at run time.
        chosen.add(word if word in lemmas or counts[word] > 500 else wordnet.morphy(word) or word)
    return sorted(filter(WORD.fullmatch, chosen), key=lambda word: (-counts[word], word))


def main():
    encoder = SentenceTransformer(ENCODER, revision=REVISION, device="cpu")
    words = choose_vocabulary(encoder.tokenizer.get_vocab())
    print(f"Encoding {len(words):,} words", flush=True)
    # Words with the same number of pieces share a batch, so that nothing is padded.
    lengths = np.array([len(ids) for ids in encoder.tokenizer(words)["input_ids"]])
    vectors = np.empty((len(words), 768), dtype=np.float32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        vectors[rows] = encoder.encode([words[row] for row in rows], batch_size=256)
    OUTPUT.parent.mkdir(exist_ok=True)
    np.savez(OUTPUT, words=np.array(words), vectors=vectors)


if __name__ == "__main__":
    main()
