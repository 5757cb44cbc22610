"""Refusing an ONNX graph that could do more than arithmetic on its own weights."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

# The fields of onnx.proto, by number, that lead to nodes and tensors.
_PARTS = {
    "model": {7: "graph"},
    "graph": {1: "node", 5: "tensor"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph"},
    "tensor": {},
}
_OUTSIDE, _CUSTOM = "names a file outside itself", "has custom operators"
_REFUSED = {
    ("model", 20): "holds a program for training",
    ("model", 25): _CUSTOM,
    **dict.fromkeys([("graph", 15), ("attribute", 22), ("attribute", 23)], "has sparse weights"),
    ("tensor", 13): _OUTSIDE,
}
_OPERATOR, _DOMAIN, _LOCATION = ("node", 4), ("node", 7), ("tensor", 14)


def fault_in_graph(graph: bytes) -> str | None:
    """Say what is wrong with a graph, before any runtime sees it."""
    try:
        return next(_faults(graph, "model"), None)
    except (DecodeError, TypeError, RecursionError):
        return "is damaged"


def _faults(data: Any, kind: str) -> Iterator[str]:
    for field in UnknownFieldSet(Empty.FromString(data)):
        place = kind, field.field_number
        if place in _REFUSED:
            yield _REFUSED[place]
        elif place == _LOCATION and field.data:
            yield _OUTSIDE
        elif place == _DOMAIN and field.data not in (b"", b"ai.onnx"):
            yield _CUSTOM
        elif place == _OPERATOR and field.data == b"Loop":
            yield "has a loop, which might never end"
        elif part := _PARTS[kind].get(field.field_number):
            yield from _faults(field.data, part)
