"""Write the trained judge as an int8 ONNX graph: ``python models/scripts/judge/export.py``.

The graph is put together by hand, for one pair. A traced one has several times as many nodes,
which slow both the start of a process and every short pair.
"""

from itertools import count

import numpy as np
import torch
from network import MOST_TOKENS, N_HEADS, WIDTH, Judge, small_tokeniser
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from train import STATE

from textsim._base.artefacts import JUDGE, JUDGE_TOKENISER, shipped_path
from textsim._networks.quantising import quantised
from textsim._networks.served import INPUTS
from textsim._networks.tokenising import description_of

_HEAD = WIDTH // N_HEADS
_SCALE = (3 * _HEAD) ** -0.5


class Graph:
    """``graph.Add(x, 1.0)`` adds a node, and returns the name of its result."""

    def __init__(self):
        self.nodes, self.weights, self._numbers = [], [], count()

    def __getattr__(self, operator):
        def node(*inputs, name=None, **attributes):
            names = [own if isinstance(own, str) else self.constant(own) for own in inputs]
            result = name or f"n{next(self._numbers)}"
            self.nodes.append(helper.make_node(operator, names, [result], **attributes))
            return result

        return node

    def constant(self, value):
        array = value.detach().numpy() if torch.is_tensor(value) else np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.weights.append(numpy_helper.from_array(array, f"w{next(self._numbers)}"))
        return self.weights[-1].name

    def projector(self, part, scale=1.0):
        weight, bias = self.constant(scale * part.weight.T), self.constant(scale * part.bias)
        return lambda values: self.Add(self.MatMul(values, weight), bias)

    def linear(self, part, values):
        return self.projector(part)(values)

    def exact_linear(self, part, values):
        """The quantiser leaves a Gemm alone, and the last products decide the answer."""
        return self.Gemm(values, part.weight, part.bias, transB=1)

    def norm(self, part, values):
        return self.LayerNormalization(values, part.weight, part.bias, epsilon=part.eps)

    def gelu(self, values):
        # The runtime knows this pattern, and makes one node of it.
        erf = self.Erf(self.Div(values, 2**0.5))
        return self.Mul(self.Mul(values, self.Add(erf, 1.0)), 0.5)

    def heads(self, values, order):
        return self.Transpose(self.Reshape(values, [-1, N_HEADS, _HEAD]), perm=order)


def _places(graph, judge, n_tokens):
    """Return the bounds of the positions in use, and each two tokens' place among them."""
    steps = graph.Range(0, graph.Squeeze(n_tokens), 1)
    distances = graph.Sub(graph.Unsqueeze(graph.Add(steps, MOST_TOKENS - 1), [1]), steps)
    places = graph.Gather(judge.buckets, distances)
    start = graph.Reshape(graph.ReduceMin(places), [1])
    stop = graph.Reshape(graph.Add(graph.ReduceMax(places), 1), [1])
    return (start, stop), graph.Expand(graph.Sub(places, start), [N_HEADS, 1, 1])


def _layer(graph, layer, asking, tokens, positions, bounds, places):
    attention, joining = layer.attention.self, layer.attention.output
    query, key = graph.projector(attention.query_proj, _SCALE), graph.projector(attention.key_proj)

    def table(project, order, axis):
        # The positions are constants, so the runtime projects them once, when it opens the graph.
        return graph.Slice(graph.heads(project(positions), order), *bounds, [axis])

    queries, keys = graph.heads(query(asking), (1, 0, 2)), graph.heads(key(tokens), (1, 2, 0))
    to_places = graph.MatMul(queries, table(key, (1, 2, 0), 2))
    from_places = graph.MatMul(table(query, (1, 0, 2), 1), keys)
    scores = graph.Add(graph.MatMul(queries, keys), graph.GatherElements(to_places, places, axis=2))
    weights = graph.Softmax(graph.Add(scores, graph.GatherElements(from_places, places, axis=1)))
    values = graph.heads(graph.linear(attention.value_proj, tokens), (1, 0, 2))
    mixed = graph.Transpose(graph.MatMul(weights, values), perm=(1, 0, 2))
    mixed = graph.linear(joining.dense, graph.Reshape(mixed, [1, -1, WIDTH]))
    tokens = graph.norm(joining.LayerNorm, graph.Add(mixed, asking))
    wide = graph.gelu(graph.linear(layer.intermediate.dense, tokens))
    narrow = graph.linear(layer.output.dense, wide)
    return graph.norm(layer.output.LayerNorm, graph.Add(narrow, tokens))


def exact_graph(judge):
    """Return the graph in float32. It gives the ``scores``, and the ``state`` behind them."""
    graph, (ids, type_ids) = Graph(), INPUTS
    bounds, places = _places(graph, judge, graph.Shape(ids, start=1))
    positions = graph.constant(judge.positions[None])
    tokens = graph.norm(judge.norm, graph.Gather(judge.table, ids))
    for layer in judge.layers[:-1]:
        tokens = _layer(graph, layer, tokens, tokens, positions, bounds, places)
    first, its_places = (graph.Slice(own, [0], [1], [1]) for own in (tokens, places))
    first = _layer(graph, judge.layers[-1], first, tokens, positions, bounds, its_places)
    first = graph.Flatten(first)

    sides = graph.Cast(graph.Equal(type_ids, [[0], [1]]), to=TensorProto.FLOAT)
    means = graph.MatMul(graph.Div(sides, graph.ReduceSum(sides, [1])), tokens)
    joined = graph.Concat(first, graph.Flatten(means), axis=1)
    state = graph.Identity(graph.gelu(graph.linear(judge.head.pool, joined)), name="state")
    known = graph.exact_linear(judge.known, graph.gelu(graph.linear(judge.pooler, first)))
    graph.Add(known, graph.exact_linear(judge.head.read, state), name="scores")

    describe = helper.make_tensor_value_info
    inputs = [describe(name, TensorProto.INT64, [1, "tokens"]) for name in INPUTS]
    outputs = [describe(name, TensorProto.FLOAT, None) for name in ("scores", "state")]
    whole = helper.make_graph(graph.nodes, "judge", inputs, outputs, graph.weights)
    model = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return model.SerializeToString()


def trained():
    """Return the judge in torch, and its tokeniser's JSON."""
    description, rows = small_tokeniser()
    judge = Judge(rows)
    judge.load_state_dict(torch.load(STATE)[0])
    return judge, description_of(Tokenizer.from_str(description.decode()), MOST_TOKENS)


if __name__ == "__main__":
    judge, description = trained()
    shipped_path(JUDGE).write_bytes(quantised(exact_graph(judge), by_token=False))
    shipped_path(JUDGE_TOKENISER).write_bytes(description)
