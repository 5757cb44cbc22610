"""What each way to make the judge faster costs: ``python models/scripts/judge/shortcuts.py``.

Accuracy is that of the network's own entailment output, on pairs that it did not learn from.
"""

import time

import numpy as np
import onnxruntime
import torch
from export import exact_graph, trained
from network import EXITS, padded
from ready_models import held_apart
from scipy.special import softmax

from textsim._base.display import markdown_table
from textsim._judge.short import reading_order
from textsim._networks.quantising import quantised
from textsim._networks.served import INPUTS, open_tokeniser

_N_LAYERS, _SURE = 12, 0.9


def _served(graph, encodings):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, start = onnxruntime.InferenceSession(graph, options), time.process_time()
    feeds = ({name: np.array([getattr(own, name)]) for name in INPUTS} for own in encodings)
    scores = np.vstack([session.run(None, feed)[0] for feed in feeds])
    return scores, time.process_time() - start


def _follows(scores):
    """Return the probability of entailment in each direction."""
    return softmax(scores[:, :6].reshape(-1, 2, 3), axis=2)[..., 1]


def main():
    judge, description = trained()
    lessons = [own if reading_order(own.pair) == own.pair else own.turned() for own in held_apart()]
    lessons = [own for own in lessons if own.kind != "retold"][::4]
    encodings = open_tokeniser(description).encode_batch([own.pair for own in lessons])
    wanted = np.array([(own.forward.follows, own.backward.follows) for own in lessons])

    def accuracy(chances):
        return f"{100 * ((chances > 0.5) == wanted)[~np.isnan(wanted)].mean():.1f}"

    with torch.no_grad():
        heads = [torch.cat(judge(*padded([own]))).numpy() for own in encodings]
    whole, *early = map(_follows, np.swapaxes(heads, 0, 1))
    rows = [["All layers, float32", accuracy(whole), ""]]
    for depth, chances in zip(EXITS, early, strict=True):
        rows.append([f"{depth} layers", accuracy(chances), f"{_N_LAYERS / depth:.2f}"])
        stops = (np.abs(chances - 0.5) > _SURE - 0.5).all(axis=1)
        gain = _N_LAYERS / np.where(stops, depth, _N_LAYERS).mean()
        mixed = np.where(stops[:, None], chances, whole)
        rows.append([f"Exit at {depth} where sure", accuracy(mixed), f"{gain:.2f}"])
    exact, base = exact_graph(judge), None
    for name, by_token in (("int8, a scale for each token", True), ("int8, one scale", False)):
        scores, seconds = _served(quantised(exact, by_token=by_token), encodings)
        base = base or seconds
        rows.append([name, accuracy(_follows(scores)), f"{base / seconds:.2f}"])
    print(markdown_table([f"On {len(lessons):,} pairs", "Accuracy", "Speed"], rows))


if __name__ == "__main__":
    main()
