"""The real network that needs no training. The process converts it once."""

import sys

import numpy as np
import pytest
from sklearn.base import clone
from tiny_networks import save_tiny_network

import textsim
from textsim._base.files import cache_folder
from textsim._networks.sources import locate
from textsim._saving import ready_networks

PAIRS = [
    ("The firm let two hundred people go.", "Two hundred people lost their jobs at the firm."),
    ("I own a poodle.", "I have a dog."),
    ("I have a dog.", "I own a poodle."),
    ("The parcel arrived on time.", "The parcel was late."),
]
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


@pytest.mark.parametrize(
    ("task", "labels"),
    [
        ("paraphrase", [1, 0, 0, 0]),
        ("entailment", [1, 1, 0, 0]),
        ("inference", ["entailment", "entailment", "neutral", "contradiction"]),
    ],
)
def test_each_task(neural, task, labels):
    model = textsim.load_pretrained(task, neural=True)
    assert model.predict(PAIRS).tolist() == labels
    network = model if task == "inference" else model.slow_.estimator
    assert clone(network).revision == network.revision_ == ready_networks.COMMIT


@pytest.mark.parametrize("task", ["paraphrase", "entailment"])
def test_the_shipped_model_sees_what_the_network_misses(neural, task):
    pair = "The area is 10² metres.", "The area is 102 metres."
    model = textsim.load_pretrained(task, neural=True)
    by_network, by_both = (judge.predict_proba([pair])[0, 1] for judge in (model.slow_, model))
    assert by_both < by_network - 0.3
    assert model.explain(*pair).reasons[0].text == "amounts differ: 10² metres, 102 metres"
    alone = textsim.load_pretrained(task).predict_proba(PAIRS)
    np.testing.assert_allclose(model.set_params(share=0).predict_proba(PAIRS), alone)


def test_the_network_sees_what_the_shipped_model_misses(neural):
    opposed = [PAIRS[3], ("The lamp gives plenty of light.", "The lamp is dim.")]
    reworded = [("We are short of staff.", "We do not have enough workers.")]
    model = textsim.load_pretrained(neural=True)
    assert model.predict_proba(opposed)[:, 1].max() < 0.35
    assert model.predict_proba(reworded)[:, 1].min() > 0.65


def test_a_few_labels_calibrate_it_without_torch(neural, monkeypatch):
    model = textsim.load_pretrained(neural=True)
    monkeypatch.setitem(sys.modules, "torch", None)
    lenient = clone(model).fit(PAIRS * 8, [1, 1, 1, 0] * 8)
    assert lenient.slow_.network_ is model.slow_.network_
    assert (lenient.decision_function(PAIRS[1:3]) > model.decision_function(PAIRS[1:3])).all()


def test_paraphrase_is_symmetric_also_when_saved(neural):
    model = textsim.load_pretrained(neural=True)
    textsim.save(model, "model")
    turned = textsim.load("model").predict_proba([pair[::-1] for pair in PAIRS])
    np.testing.assert_array_equal(turned, model.predict_proba(PAIRS))


@pytest.mark.parametrize("task", ["entailment", "inference"])
def test_checking_support(neural, task):
    source = "Nothing else was on the agenda. " * 200 + "The board dismissed its chairman in May."
    answer = "The chairman was fired by the board. The chairman resigned in June."
    model = textsim.load_pretrained(task, neural=True)
    true, false = textsim.check_support(source, answer, model=model)
    assert true.probability > 0.5 > false.probability
    assert true.evidence == ("The board dismissed its chairman in May.",)


def test_the_converted_copy_needs_no_torch_and_is_mended_if_damaged(neural, monkeypatch):
    source = locate("CrossEncoder", save_tiny_network("tiny", "deberta-v2", 3), None)
    fetch = ready_networks._network.__wrapped__
    with monkeypatch.context() as patch:
        patch.setattr(ready_networks, "trainable_source", lambda *_: source)
        graph = fetch().graph
        (path,) = (cache_folder() / "networks").iterdir()
        path.write_bytes(path.read_bytes()[:-100])
        assert fetch().graph == graph
    monkeypatch.setitem(sys.modules, "torch", None)
    assert fetch().graph == graph
    path.unlink()
    with pytest.raises(ImportError, match=r"\[neural\]"):
        fetch()


def test_with_no_way_to_fetch_it_the_error_gives_the_remedy(neural, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(ready_networks, "COMMIT", "0" * 40)
    with pytest.raises(OSError, match=r"textsim\.save"):
        ready_networks._network.__wrapped__()


def test_tasks_that_do_not_exist():
    with pytest.raises(ValueError, match="neural=True"):
        textsim.load_pretrained("inference")
    with pytest.raises(ValueError, match="'inference'"):
        textsim.load_pretrained("paraphrase-2", neural=True)
