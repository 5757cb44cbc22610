"""Saved networks, which need no extra."""

import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, python_output, rewrite

import textsim
from textsim._base.cache import clear_caches
from textsim._networks.served import ServedNetwork, encode, open_tokeniser

NAME, GRAPH = "format-2-network.textsim", "networks/0.onnx"
EXPECTED = json.loads((DATA / "format-2.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["probabilities"])
def test_models_of_format_2_keep_their_scores(name):
    """These files are permanent. Another runtime or processor may round an activation otherwise."""
    model = textsim.load(DATA / name)
    textsim.save(model, "again")
    for copy in (model, textsim.load("again"), pickle.loads(pickle.dumps(model))):
        clear_caches()
        chances = copy.predict_proba(EXPECTED["pairs"])
        np.testing.assert_allclose(chances, EXPECTED["probabilities"][name], rtol=0, atol=0.01)


def test_serving_opens_no_socket_and_imports_no_torch():
    code = """if True:
        import sys, textsim
        events = []
        sys.addaudithook(lambda event, _: events.append(event))
        textsim.load(sys.argv[1]).explain("The box is red. It rained.", "a red box")
        heavy = {"torch", "transformers", "onnx", "huggingface_hub"}
        print({"socket.connect", "socket.getaddrinfo"} & set(events), heavy & set(sys.modules))
    """
    assert python_output(code, DATA / NAME) == "set() set()"


def test_threads_share_a_model():
    model, pairs = textsim.load(DATA / NAME), [[pair] for pair in EXPECTED["pairs"]] * 4
    alone = [model.predict_proba(pair).tolist() for pair in pairs]
    clear_caches()
    with ThreadPoolExecutor(4) as pool:
        assert [found.tolist() for found in pool.map(model.predict_proba, pairs)] == alone


def test_two_long_texts_are_cut_before_their_overflows_multiply():
    network = textsim.load(DATA / NAME).network_
    pairs = [("red box " * 2000, "a box " * 3000), ("red" + " " * 7000 + "box", "a box")]
    assert len(encode(open_tokeniser(network.tokeniser), pairs[0]).overflowing) < 5000
    with pytest.warns(UserWarning, match="2 of 2 inputs"):
        network.scores(pairs)


def outside_weights(onnx, model):
    """Move a real tensor to a file beside the model, where the runtime could find it."""
    tensor = max(model.graph.initializer, key=lambda own: len(own.raw_data))
    Path("weights").write_bytes(tensor.raw_data)
    onnx.external_data_helper.set_external_data(tensor, "weights")
    tensor.ClearField("raw_data")
    return tensor


def outside_constant(onnx, model):
    tensor = outside_weights(onnx, model)
    model.graph.node.insert(0, onnx.helper.make_node("Constant", [], [tensor.name], value=tensor))
    model.graph.initializer.remove(tensor)


def custom_operator(onnx, model):
    model.graph.node[-1].domain = "com.microsoft"


def custom_operator_in_a_branch(onnx, model):
    node = onnx.helper.make_node("Anything", [], ["x"], domain="somewhere")
    branch = onnx.helper.make_graph([node], "branch", [], [])
    model.graph.node.append(onnx.helper.make_node("If", ["ids"], ["y"], then_branch=branch))


def function(onnx, model):
    model.functions.append(onnx.helper.make_function("", "Own", [], [], [], []))


def loop(onnx, model):
    model.graph.node.append(onnx.helper.make_node("Loop", [], []))


def unknown_operator(onnx, model):
    model.graph.node[-1].op_type = "Anything"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (outside_weights, "outside itself"),
        (outside_constant, "outside itself"),
        (custom_operator, "custom operators"),
        (custom_operator_in_a_branch, "custom operators"),
        (function, "custom operators"),
        (loop, "a loop"),
        (unknown_operator, "damaged"),
    ],
)
def test_a_graph_that_could_do_more_is_refused(neural, change, message):
    import onnx

    network = textsim.load(DATA / NAME).network_
    change(onnx, model := onnx.load_from_string(network.graph))
    rewrite(NAME, lambda _: {GRAPH: model.SerializeToString()}, seal=True)
    with pytest.raises(ValueError, match=f"bad.textsim: its network.*{message}"):
        textsim.load("bad.textsim")
    unpickled = ServedNetwork(model.SerializeToString(), network.tokeniser)
    with pytest.raises(ValueError, match=message):
        unpickled.scores([("a", "b")])


@pytest.mark.parametrize("member", [GRAPH, "networks/0.tokenizer.json"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda _: b"", lambda _: random.Random(0).randbytes(999)],
)
@pytest.mark.parametrize(("seal", "message"), [(False, "altered"), (True, "damaged")])
def test_a_damaged_network_is_refused(member, damage, seal, message):
    rewrite(NAME, lambda members: {member: damage(members[member])}, seal=seal)
    with pytest.raises(ValueError, match=f"bad.textsim.*{message}"):
        textsim.load("bad.textsim")
