"""Putting an ONNX graph's weights into int8, with standard operators alone.

Each token gets a scale of its own. ONNX Runtime's quantiser gives all tokens one, and the few
with huge activations then leave no precision for the rest: it wrecks nli-deberta-v3-base.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, load_from_string, numpy_helper

from textsim._base.arrays import Array

# Smaller matrices cost little, and the last of them decides the answer.
_LEAST_SIZE = 1024
_TOP = 127


def quantised(exact: bytes, *, by_token: bool = True) -> bytes:
    """Take a graph of opset 17 whose activations are (1, tokens, width).

    One scale for all tokens is an eighth faster, for a network that is known to bear it.
    """
    model = load_from_string(exact)
    graph = _Rewriter(model.graph)
    for node in model.graph.node:
        if node.op_type == "MatMul" and graph.is_matrix(node.input[1]):
            (graph.multiply_by_token if by_token else graph.multiply)(*node.input, *node.output)
        elif node.op_type == "Gather" and graph.is_matrix(node.input[0]) and _takes_rows(node):
            graph.look_up(*node.input, *node.output)
        else:
            graph.nodes.append(node)
    used = {name for node in graph.nodes for name in node.input}
    weights = [tensor for name, tensor in graph.weights.items() if name in used]
    old = model.graph
    new = helper.make_graph(graph.nodes, old.name, old.input, old.output, weights)
    small = helper.make_model(new, opset_imports=model.opset_import, ir_version=model.ir_version)
    return bytes(small.SerializeToString())


def _takes_rows(node: Any) -> bool:
    return all(attribute.i == 0 for attribute in node.attribute)


class _Rewriter:
    def __init__(self, graph: Any) -> None:
        self.nodes: list[Any] = []
        self.weights = {tensor.name: tensor for tensor in graph.initializer}
        self._made: set[str] = set()

    def is_matrix(self, name: str) -> bool:
        tensor = self.weights.get(name)
        return bool(
            tensor
            and tensor.data_type == TensorProto.FLOAT
            and len(tensor.dims) == 2
            and np.prod(tensor.dims) >= _LEAST_SIZE
        )

    def multiply(self, tokens: str, matrix: str, result: str) -> None:
        whole, scales = self._whole(matrix, axis=0)
        steps, step, zero = (f"{tokens}/{name}" for name in ("steps", "step", "zero"))
        self._node("DynamicQuantizeLinear", [tokens], steps, step, zero)
        sums = self._node("MatMulInteger", [steps, whole, zero], f"{result}/sums")
        sums = self._node("Cast", [sums], f"{sums}/float", to=TensorProto.FLOAT)
        self._node("Mul", [sums, self._node("Mul", [step, scales], f"{result}/units")], result)

    def multiply_by_token(self, tokens: str, matrix: str, result: str) -> None:
        sizes = self._node("Abs", [tokens], f"{tokens}/sizes")
        peaks = self._node("ReduceMax", [sizes], f"{tokens}/peaks", axes=[-1])
        peaks = self._node("Add", [peaks, self._number("least", np.float32(1e-6))], f"{peaks}/safe")
        shares = self._node("Div", [tokens, peaks], f"{tokens}/shares")
        self.multiply(shares, matrix, f"{result}/scaled")
        self._node("Mul", [f"{result}/scaled", peaks], result)

    def look_up(self, table: str, ids: str, result: str) -> None:
        whole, scales = self._whole(table, axis=1)
        rows = self._node("Gather", [whole, ids], f"{result}/rows")
        rows = self._node("Cast", [rows], f"{rows}/float", to=TensorProto.FLOAT)
        self._node("Mul", [rows, self._node("Gather", [scales, ids], f"{result}/scales")], result)

    def _whole(self, name: str, axis: int) -> tuple[str, str]:
        """Store a matrix in whole numbers, with a scale for each column (axis 0) or row."""
        matrix = numpy_helper.to_array(self.weights[name])
        peaks = np.abs(matrix).max(axis=axis, keepdims=True)
        if axis == 0:
            # x86 without VNNI adds neighbouring products in 16 bits, so their sum must fit too.
            peaks = np.maximum(peaks, np.abs(matrix[:-1:2] + matrix[1::2]).max(axis=0))
        scales = np.maximum(peaks, 1e-12) / _TOP
        return (
            self._number(f"{name}/whole{axis}", np.rint(matrix / scales).astype(np.int8)),
            self._number(f"{name}/scales{axis}", scales if axis else scales[0]),
        )

    def _number(self, name: str, value: Array | np.generic) -> str:
        self.weights[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def _node(self, operator: str, inputs: list[str], *outputs: str, **attributes: Any) -> str:
        # Queries, keys and values are made from the same tokens.
        if outputs[0] not in self._made:
            self._made.add(outputs[0])
            self.nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs[0]
