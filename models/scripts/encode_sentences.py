"""Run the teacher of the sentence vectors on their texts, and on single words.

The result goes to ``build/``, from where ``build_sentence_vectors.py`` distils it. It is a step of
its own because it takes a quarter of an hour and the distillation a minute.
"""

import json
from pathlib import Path

import numpy as np
import torch
from sentence_corpus import sources
from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer

from textsim._text.versions import VERSION_1
from textsim._vectors.builtin import builtin_vectors

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TEACHER_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
# The teacher's own vocabulary is eight times as large, and mostly of other languages.
TOKENISER = "sentence-transformers/all-MiniLM-L6-v2"
TOKENISER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
BUILD = Path("build")


def main():
    BUILD.mkdir(exist_ok=True)
    tokeniser = AutoTokenizer.from_pretrained(TOKENISER, revision=TOKENISER_REVISION)
    tokeniser.backend_tokenizer.save(str(BUILD / "tokenizer.json"))
    words = {token for token in tokeniser.get_vocab() if token.isalnum()}
    texts = sources() | {"words": sorted(words.union(builtin_vectors(VERSION_1).words))}
    (BUILD / "texts.json").write_text(json.dumps(texts))
    flat = [text for part in texts.values() for text in part]
    teacher = SentenceTransformer(TEACHER, revision=TEACHER_REVISION, device="cpu")
    teacher.to(torch.bfloat16)
    # Texts with the same number of pieces share a batch, so that nothing is padded.
    lengths = np.array([len(ids) for ids in teacher.tokenizer(flat)["input_ids"]])
    vectors = np.empty((len(flat), 384), dtype=np.float16)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        vectors[rows] = teacher.encode([flat[r] for r in rows], batch_size=1 + 1000 // int(length))
        print(f"{(lengths <= length).mean():.0%}", flush=True)
    np.save(BUILD / "teacher.npy", vectors)


if __name__ == "__main__":
    main()
