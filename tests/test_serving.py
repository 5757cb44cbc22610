"""Saved networks, which need no extra."""

import json
import pickle
import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, ROOT, python_environment, require, rewrite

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


@pytest.fixture
def offline():
    """Run Python with no route out, a bare home, and no word on telemetry but what is given."""
    script = ROOT / ".ci" / "offline"
    works = sys.platform == "linux" and not subprocess.run([script, "true"], check=False).returncode
    require(works, "this system gives no network namespaces")

    def run(code, *arguments, **variables):
        Path("home").mkdir(exist_ok=True)
        inherited = {name: python_environment()[name] for name in ("PATH", "PYTHONPATH")}
        environment = inherited | {"HOME": str(Path("home").resolve())} | variables
        command = [script, sys.executable, "-c", code, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    return run


def test_serving_tries_no_address_writes_nothing_and_imports_no_torch(offline):
    code = """if True:
        import os, sys, textsim
        def before_import(event, details):
            if event == "import" and details[0] == "onnxruntime":
                assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
        sys.addaudithook(before_import)
        assert "onnxruntime" not in sys.modules
        textsim.load(sys.argv[1]).explain("The box is red. It rained.", "a red box")
        print({"torch", "transformers", "onnx", "huggingface_hub"} & set(sys.modules))
    """
    result = offline(code, DATA / NAME)
    assert (result.returncode, result.stdout, result.stderr) == (0, "set()\n", "")
    assert not list(Path("home").iterdir())


def test_the_offline_check_sees_a_native_connection(offline):
    code = """if True:
        import ctypes, socket, struct, sys
        libc, port = ctypes.CDLL(None), socket.htons(int(sys.argv[1]))
        address = struct.pack("HH4s8x", socket.AF_INET, port, socket.inet_aton("127.0.0.1"))
        libc.connect(libc.socket(socket.AF_INET, socket.SOCK_STREAM, 0), address, len(address))
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = offline(code, server.getsockname()[1])
    assert result.returncode == 3
    assert "Not offline" in result.stderr
    assert offline("raise SystemExit(7)").returncode == 7


def test_a_worker_turns_telemetry_off_and_a_users_setting_stays(offline):
    """A worker gets only a pickle. Neither process imports the runtime."""
    code = """if True:
        import os, pickle, sys
        pickle.loads(bytes.fromhex(sys.argv[1]))
        print(os.environ["ORT_DISABLE_TELEMETRY"], "onnxruntime" in sys.modules)
    """
    pickled = pickle.dumps(textsim.set_cache_limit).hex()
    assert offline(code, pickled).stdout == "1 False\n"
    assert offline(code, pickled, ORT_DISABLE_TELEMETRY="0").stdout == "0 False\n"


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
