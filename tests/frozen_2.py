"""The record of version 2, as ``frozen`` has that of version 1. It never changes once released."""

import json

import frozen
import numpy as np
from helpers import DATA, labelled_pairs
from sklearn.pipeline import FeatureUnion
from varied_texts import pairs_of_version_2, varied_pairs

import textsim
from textsim._base.artefacts import shipped_path, write_arrays
from textsim._retired.features import ContrastFeatures
from textsim._scores.evidence import narrowed
from textsim._text.analysis import Analyser
from textsim._text.versions import NEWEST, VERSION_2

CLASSIFIER, REGRESSOR, TRANSFORMERS = (
    DATA / f"definitions-2-{name}.textsim" for name in ("classifier", "regressor", "transformers")
)
MODELS = (
    *(CLASSIFIER, REGRESSOR),
    *(shipped_path(f"{task}-2.textsim") for task in ("paraphrase", "entailment")),
)
RECORD, EVIDENCE = DATA / "definitions-2.npz", DATA / "definitions-2-evidence.npz"


def scores(model, pairs):
    return getattr(model, "decision_function", model.predict)(pairs)


def evidence(pairs):
    """Return the size of what is found for each second text among six first texts."""
    sources = [" ".join(first for first, _ in pairs[n : n + 6]) for n in range(len(pairs))]
    claims = [(source, pair[1]) for source, pair in zip(sources, pairs, strict=True)]
    return [len(found) for found, _ in narrowed(claims, Analyser.of(definitions=VERSION_2))]


def main():
    assert NEWEST is VERSION_2, "Give the newest version a record and files of its own"
    pairs, (X, y) = varied_pairs()[::4] + pairs_of_version_2(), labelled_pairs()
    parts = {
        "scores": textsim.SemanticSimilarity(["hybrid", "lin", "meaning"], idf="builtin"),
        "fitted": textsim.SemanticSimilarity(["lexical", "meaning"]).fit(X),
        "terms": textsim.TfidfCosine().fit(X),
        "pair": textsim.PairFeatures("entailment").fit(X, y),
        "contrast": ContrastFeatures("paraphrase"),
    }
    textsim.save(transformers := FeatureUnion(list(parts.items())), TRANSFORMERS)
    textsim.save(textsim.PairClassifier(random_state=0).fit(X, y), CLASSIFIER)
    ratings = np.where(y == "duplicate", 4.5, 1.0)
    textsim.save(textsim.PairRegressor("entailment", random_state=0).fit(X, ratings), REGRESSOR)
    texts = json.dumps({"pairs": pairs} | frozen.readings(pairs, VERSION_2)).encode()
    arrays = {n: own.astype(np.float32) for n, own in frozen.columns(transformers, pairs).items()}
    arrays |= {path.name: scores(textsim.load(path), pairs) for path in MODELS}
    write_arrays(RECORD, arrays | {"texts": np.frombuffer(texts, np.uint8)})
    write_arrays(EVIDENCE, {"sizes": np.array(evidence(pairs), np.int32)})


if __name__ == "__main__":
    main()
