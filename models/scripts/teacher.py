"""A network's judgement of pairs of texts, remembered in ``build/`` because it is slow."""

import functools
import json
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.special import softmax

TEACHER = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
BUILD = Path(__file__).parents[1] / "build"
CONTRADICTION, ENTAILMENT, NEUTRAL = range(3)
_TOKENS_AT_ONCE = 500


@functools.cache
def _network():
    """Return the tokeniser, and the network in int8, which halves the time."""
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained(TEACHER, revision=REVISION)
    network = AutoModelForSequenceClassification.from_pretrained(TEACHER, revision=REVISION)
    exact, small = BUILD / "teacher.onnx", BUILD / "teacher-int8.onnx"
    torch.onnx.export(
        network.eval(),
        (tokeniser(["a b"] * 2, ["c"] * 2, return_tensors="pt")["input_ids"],),
        exact,
        input_names=["ids"],
        dynamic_axes={"ids": {0: "pairs", 1: "tokens"}},
        dynamo=False,
    )
    quantize_dynamic(exact, small, per_channel=True, op_types_to_quantize=["MatMul"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(small, options)
    exact.unlink()
    small.unlink()
    return tokeniser, session


def _judge(pairs):
    tokeniser, session = _network()
    ids = tokeniser(*map(list, zip(*pairs, strict=True)))["input_ids"]
    # Pairs of one length share a batch, so that nothing is padded.
    by_length = sorted(range(len(pairs)), key=lambda row: len(ids[row]))
    for length, group in groupby(by_length, key=lambda row: len(ids[row])):
        rows, size = list(group), 1 + _TOKENS_AT_ONCE // length
        for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
            (logits,) = session.run(None, {"ids": np.array([ids[row] for row in batch])})
            for row, chances in zip(batch, softmax(logits, axis=1).tolist(), strict=True):
                yield *pairs[row], [round(chance, 3) for chance in chances]


def judged(pairs):
    """Return, for each pair, the probabilities of contradiction, entailment and neither."""
    BUILD.mkdir(exist_ok=True)
    with (BUILD / "judgements.jsonl").open("a+", encoding="utf-8") as stream:
        stream.seek(0)
        known = {(first, second): chances for first, second, chances in map(json.loads, stream)}
        if missing := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            print(f"{TEACHER} is labelling {len(missing):,} pairs", flush=True)
            for first, second, chances in _judge(missing):
                known[first, second] = chances
                print(json.dumps([first, second, chances]), file=stream)
    return np.array([known[pair] for pair in pairs])


def judged_both_ways(pairs):
    both = judged([*pairs, *(pair[::-1] for pair in pairs)])
    return both[: len(pairs)], both[len(pairs) :]
