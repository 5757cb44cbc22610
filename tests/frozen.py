"""What a release makes of varied texts: their words, each named column, and each model's scores.

The record of version 1 was written by ``main`` when that version was the newest, and never changes.
"""

import json

import numpy as np
from helpers import DATA
from sklearn.pipeline import FeatureUnion
from varied_texts import varied_pairs

import textsim
from textsim._base.artefacts import read_arrays, shipped_path, write_arrays
from textsim._metrics.registry import METRICS
from textsim._text.analysis import Analyser
from textsim._text.versions import NEWEST, VERSION_1

MODELS = (
    DATA / "format-1-classifier.textsim",
    DATA / "format-1-pipeline.textsim",
    shipped_path("paraphrase-1.textsim"),
    shipped_path("entailment-1.textsim"),
)
TRANSFORMERS = DATA / "format-1-transformers.textsim"
RECORD = DATA / "definitions-1.npz"


def readings(pairs, definitions=VERSION_1):
    analyses = Analyser.of(definitions=definitions)([text for pair in pairs for text in pair])
    return {
        name: [[getattr(word, attribute) for word in words] for words in analyses]
        for name, attribute in {"tokens": "text", "tags": "tag", "lemmas": "lemma"}.items()
    }


def columns(transformer, pairs):
    return dict(
        zip(transformer.get_feature_names_out(), transformer.transform(pairs).T, strict=True)
    )


def changed_columns(transformer, pairs, record, prefix=""):
    """Name each column that is not as it was released, with the first pair that shows it."""
    changes = {}
    for name, values in columns(transformer, pairs).items():
        expected = record[prefix + name]
        if (wrong := np.flatnonzero(~np.isclose(values, expected, rtol=1e-6, atol=1e-7))).size:
            row = wrong[0]
            changes[name] = f"{pairs[row]!a:.200} gives {values[row]}, not {expected[row]}"
    return changes


def read_record(path=RECORD):
    arrays = read_arrays(path)
    return json.loads(arrays.pop("texts").tobytes()), arrays


def every_transformer():
    spellings = ["Cafe", "café", "naive", "ﬁle", "file", "n't", "can’t", "50km", "km", "$", "dog"]
    vectors = textsim.WordVectors(spellings, np.random.default_rng(0).random((len(spellings), 4)))
    parts = {
        "builtin": textsim.SemanticSimilarity([*METRICS, vectors], idf="builtin"),
        "first_senses": textsim.SemanticSimilarity(lexicon=textsim.Lexicon(ic="bnc", max_senses=1)),
        "fitted": textsim.LexicalMatch(direction="separate"),
        "own_idf": textsim.LexicalMatch(idf={"parcels": 9.0, "leave": 0.1, "5": 2.0}),
        "terms": textsim.TfidfCosine(),
        "topics": textsim.TfidfCosine(n_components=4),
        "surface": textsim.SurfaceFeatures(direction="separate"),
        "alignment": textsim.AlignmentFeatures(direction="separate"),
    }
    union = FeatureUnion(list(parts.items()))
    for name in ("first_senses", "fitted", "terms", "topics"):
        parts[name].fit(varied_pairs()[::10])
    return union


def main():
    assert NEWEST is VERSION_1, "Give the newest version a record and files of its own"
    pairs, transformers = varied_pairs(), every_transformer()
    textsim.save(transformers, TRANSFORMERS)
    texts = json.dumps({"pairs": pairs} | readings(pairs)).encode()
    arrays = {
        name: values.astype(np.float32) for name, values in columns(transformers, pairs).items()
    }
    arrays |= {path.name: textsim.load(path).decision_function(pairs) for path in MODELS}
    write_arrays(RECORD, arrays | {"texts": np.frombuffer(texts, np.uint8)})


if __name__ == "__main__":
    main()
