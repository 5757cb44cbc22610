"""Two larger networks' answers, remembered in ``models/build/`` because they are slow."""

import functools
import io
import json
import sys
import warnings
from itertools import groupby
from pathlib import Path

import numpy as np
from lessons import Relation
from scipy.special import softmax

from textsim._networks.quantising import quantised
from textsim._networks.sources import trainable_source

BUILD = Path(__file__).parents[2] / "build"
INFERENCE = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
SIMILARITY = (
    "sentence-transformers/paraphrase-mpnet-base-v2",
    "6cc9279c672dc57f94445ef259b28a1b736fec8f",
)
# The teacher is too sure of itself. This slope calibrates it.
_SLOPE = 0.6
_SAVED_AT_ONCE, _TOKENS_AT_ONCE = 500, 300


def _remembered(name, pairs, answer):
    BUILD.mkdir(exist_ok=True)
    with (BUILD / f"{name}.jsonl").open("a+", encoding="utf-8") as stream:
        stream.seek(0)
        known = {(first, second): value for first, second, value in map(json.loads, stream)}
        missing = [pair for pair in dict.fromkeys(pairs) if pair not in known]
        for start in range(0, len(missing), _SAVED_AT_ONCE):
            print(f"{name}: {start:,} of {len(missing):,}", file=sys.stderr, flush=True)
            part = missing[start : start + _SAVED_AT_ONCE]
            for pair, value in zip(part, np.round(answer(part), 3).tolist(), strict=True):
                known[pair] = value
                print(json.dumps([*pair, value]), file=stream)
            stream.flush()
    return np.array([known[pair] for pair in pairs])


@functools.cache
def _inference_network():
    from textsim._networks.trainable import Trainable

    return Trainable(trainable_source(*INFERENCE), 3).served()


def relations(pairs):
    """Return how each second text stands to its first."""
    logits = _remembered("inference", pairs, lambda part: _inference_network().scores(part))
    return [
        Relation(follows, conflicts / (conflicts + neutral))
        for conflicts, follows, neutral in softmax(_SLOPE * logits, axis=1).tolist()
    ]


@functools.cache
def _similarity_network():
    """Return the tokeniser, and the network in int8, which halves the time."""
    import onnxruntime
    import torch
    from transformers import AutoModel, AutoTokenizer

    name, revision = SIMILARITY
    network = AutoModel.from_pretrained(name, revision=revision, add_pooling_layer=False)
    with io.BytesIO() as stream, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.full((2, 5), 7),),
            stream,
            input_names=["ids"],
            dynamic_axes={"ids": {0: "texts", 1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
        graph = quantised(stream.getvalue())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(graph, options)
    return AutoTokenizer.from_pretrained(name, revision=revision), session


def _cosines(pairs):
    tokeniser, session = _similarity_network()
    texts = sorted({text for pair in pairs for text in pair})
    ids, vectors = dict(zip(texts, tokeniser(texts)["input_ids"], strict=True)), {}
    # Texts of one length share a batch, so that nothing is padded.
    for length, group in groupby(sorted(texts, key=lambda t: len(ids[t])), lambda t: len(ids[t])):
        alike, size = list(group), 1 + _TOKENS_AT_ONCE // length
        for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
            means = session.run(None, {"ids": np.array([ids[t] for t in batch])})[0].mean(axis=1)
            units = means / np.linalg.norm(means, axis=1, keepdims=True)
            vectors.update(zip(batch, units.astype(float), strict=True))
    return [vectors[first] @ vectors[second] for first, second in pairs]


def with_cosines(lessons):
    cosines = _remembered("similarity", [lesson.pair for lesson in lessons], _cosines)
    return [
        own._replace(cosine=cosine) for own, cosine in zip(lessons, cosines.tolist(), strict=True)
    ]
