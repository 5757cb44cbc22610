"""Fine-tuning: tiny networks for the mechanisms, and the real one on a few dozen pairs."""

import copy
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_TEXTS, python_output, random_pairs
from scipy.special import logit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from tiny_networks import DESIGNS, colour_pairs, save_tiny_network

import textsim
from textsim import CrossEncoderClassifier
from textsim._base.cache import clear_caches
from textsim._cli import main
from textsim._estimators.deciding import fit_and_hold_out
from textsim._networks.served import encode, open_tokeniser
from textsim._networks.sources import locate

X, Y = colour_pairs(120)
UNSEEN = colour_pairs(60, seed=1)
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def quick(folder, task="paraphrase", **options):
    defaults = {"n_epochs": 10, "learning_rate": 5e-3, "random_state": 0}
    return CrossEncoderClassifier(task, model=folder, **defaults | options)


def trainable(folder, n_classes=3):
    from textsim._networks.trainable import Trainable

    return Trainable(locate("CrossEncoder", folder, None), n_classes)


@pytest.fixture(scope="module")
def fitted(tiny):
    return quick(tiny).fit(X, Y)


@pytest.mark.parametrize(
    ("design", "n_outputs", "n_colours"),
    [("bert", None, 2), ("bert", 1, 2), ("distilbert", 2, 4), ("deberta-v2", 3, 2)],
)
def test_it_learns_from_an_encoder_a_ranker_or_a_classifier(neural, design, n_outputs, n_colours):
    model = quick(save_tiny_network("folder", design, n_outputs), n_epochs=15)
    model.fit(*colour_pairs(160, n_colours))
    pairs, labels = colour_pairs(60, n_colours, seed=1)
    assert model.score(pairs, labels) > 0.9
    np.testing.assert_allclose(model.predict_proba(pairs).sum(axis=1), 1)


@pytest.mark.parametrize("design", DESIGNS)
def test_torch_and_the_graph_equal_the_librarys_own_network(neural, design):
    import torch
    import transformers

    network = trainable(save_tiny_network("folder", design, 3))
    pairs = [*X[:10], ("", ""), ("the box " * 14, "red now " * 15)]
    library = transformers.AutoModelForSequenceClassification.from_pretrained("folder").eval()
    tokeniser = transformers.AutoTokenizer.from_pretrained("folder")
    with torch.no_grad():
        inputs = tokeniser(*map(list, zip(*pairs, strict=True)), padding=True, return_tensors="pt")
        expected = library(**inputs).logits.numpy()
    np.testing.assert_allclose(network.scores(pairs), expected, atol=1e-5)
    served = network.served()
    assert np.abs(served.scores(pairs) - expected).max() < expected.std(0).max() / 3
    with pytest.warns(UserWarning, match="were cut"):
        assert np.isfinite(served.scores([("red " * 99, "box " * 99)])).all()


def test_a_graph_that_is_wrong_on_long_pairs_alone_is_refused_before_training(neural, monkeypatch):
    from textsim._networks.trainable import Trainable

    forward = Trainable.forward

    def wrong(self, ids, type_ids, mask=None):
        # The graph is traced without a mask.
        return forward(self, ids, type_ids, mask) + (mask is None) * (ids >= 0).sum().gt(40)

    monkeypatch.setattr(Trainable, "forward", wrong)
    monkeypatch.setattr("textsim._networks.tuning.fine_tune", None)
    with pytest.raises(ValueError, match=r"Cannot serve .*bert"):
        quick(save_tiny_network("folder"), n_epochs=20).fit(X, Y)


def test_a_network_too_large_for_a_graph_is_refused_when_it_is_opened(tiny, monkeypatch):
    monkeypatch.setattr("textsim._networks.trainable._MOST_WEIGHTS", 10_000)
    with pytest.raises(ValueError, match="at most 10,000"):
        trainable(tiny)


@pytest.mark.parametrize("claim", ["BertModel", "BertForCausalLM", "BertForSequenceClassification"])
def test_a_random_head_is_never_just_calibrated(neural, claim):
    config = Path(save_tiny_network("folder"), "config.json")
    config.write_text(config.read_text().replace("BertModel", claim))
    with pytest.raises(ValueError, match="random head"):
        quick("folder", n_epochs=0).fit(X, Y)


def test_weights_cannot_overflow_on_older_processors(neural, fitted):
    import onnx

    graph = onnx.load_from_string(fitted.network_.graph).graph
    factors = {node.input[1] for node in graph.node if node.op_type == "MatMulInteger"}
    matrices = [onnx.numpy_helper.to_array(t) for t in graph.initializer if t.name in factors]
    assert len(matrices) == 6
    assert all(255 * np.abs(m[::2].astype(int) + m[1::2]).max() < 2**15 for m in matrices)


def test_a_score_is_symmetric_and_the_same_in_any_batch(fitted):
    pairs = [*UNSEEN[0], *((text[:100], "red") for text in ODD_TEXTS)]
    scores = fitted.decision_function(pairs)
    assert np.isfinite(scores).all()
    assert fitted.decision_function([pair[::-1] for pair in pairs]).tolist() == scores.tolist()
    clear_caches()
    threaded = copy.deepcopy(fitted).set_params(n_jobs=2)
    assert threaded.decision_function(pairs[::-1])[::-1].tolist() == scores.tolist()
    clear_caches()
    assert [fitted.decision_function([pair])[0] for pair in pairs] == scores.tolist()
    assert fitted.predict_proba([]).shape == (0, 2)


def test_the_seed_decides_and_torchs_own_is_left_alone(fitted):
    import torch

    before = torch.get_rng_state()
    with torch.no_grad():
        assert clone(fitted).fit(X, Y).network_.graph == fitted.network_.graph
    assert (
        clone(fitted).set_params(random_state=1).fit(X, Y).network_.graph != fitted.network_.graph
    )
    assert torch.equal(before, torch.get_rng_state())


def test_weights_settle_a_conflict_and_weight_zero_is_absence(tiny, fitted):
    swapped = [{"red": "green", "green": "red"}[label] for label in Y]
    model = quick(tiny).fit(X + X, Y + swapped, sample_weight=[0.05] * 120 + [1] * 120)
    assert model.score(*UNSEEN) < 0.1
    model.fit(X + X, Y + swapped, sample_weight=[1] * 120 + [0] * 120)
    assert model.network_.graph == fitted.network_.graph


def test_labels_that_mean_nothing_give_no_confidence(tiny):
    noise = np.random.default_rng(0).integers(2, size=300)
    model = quick(tiny, n_epochs=25)
    held_out = fit_and_hold_out(model, colour_pairs(300, 5)[0], noise)
    # Pairs that share a text stay together, so it is not exactly a quarter.
    assert 65 <= len(held_out.rows) <= 85
    assert np.abs(model.predict_proba(UNSEEN[0]) - 0.5).mean() < 0.15


def test_pieces_of_a_batch_add_up_to_its_gradient(tiny, monkeypatch):
    from textsim._networks import tuning

    examples = tuning.Examples(X[:16], np.arange(16) % 2, np.arange(1.0, 17))
    gradients = []
    monkeypatch.setattr(tuning, "has_bfloat16", lambda _: False)
    for tokens in (10_000, 40):
        monkeypatch.setattr(tuning, "_TOKENS_AT_ONCE", tokens)
        with tuning.seeded(0):
            network = trainable(tiny, 2)
        trainer = tuning._Trainer(network, examples, tuning.Recipe(1, 0.1, 16, False), 0)
        network.eval()
        trainer.step(np.arange(16), 0)
        gradients.append(network.network.classifier.weight.grad.numpy())
    np.testing.assert_allclose(*gradients, atol=1e-5)


def test_it_learns_in_bfloat16(tiny, monkeypatch):
    monkeypatch.setattr("textsim._networks.tuning.has_bfloat16", lambda _: True)
    assert quick(tiny).fit(X, Y).score(*UNSEEN) > 0.9


def test_a_search_over_a_frame_and_a_threshold(neural):
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = quick(save_tiny_network("folder", "bert", 2), threshold="f1", pos_label="green")
    search = GridSearchCV(model, {"n_epochs": [0, 15]}, cv=2).fit(frame, Y)
    assert search.best_params_ == {"n_epochs": 15}
    assert set(search.best_estimator_.set_params(threshold=1).predict(frame)) == {"red"}
    with pytest.raises(ValueError, match="columns"):
        search.predict(frame[["b", "a"]])


def test_it_is_the_same_when_saved_or_pickled(fitted):
    textsim.save(fitted, "model")
    expected = fitted.predict_proba(UNSEEN[0]).tolist()
    for model in (textsim.load("model"), pickle.loads(pickle.dumps(fitted))):
        clear_caches()
        assert model.predict_proba(UNSEEN[0]).tolist() == expected
    code = f"""if True:
        import sys, textsim
        print(textsim.load("model").predict_proba({UNSEEN[0]}).tolist(), "torch" in sys.modules)
    """
    assert python_output(code) == f"{expected} False"


def test_each_words_effect_is_that_of_leaving_it_out(fitted):
    explanation = fitted.explain("the box", "a red box, now")
    decision, strongest = explanation.decision, explanation.decision.features[0]
    whole, without = fitted.decision_function(
        [("the box", t) for t in ("a red box, now", "a box, now")]
    )
    assert (decision.label, strongest.name, strongest.value) == ("red", "red", 2)
    assert strongest.effect == pytest.approx(whole - without)
    total = decision.baseline + sum(word.effect for word in decision.features)
    assert total == pytest.approx(logit(decision.probability))
    assert "The words that move it most" in str(explanation)
    for pair in random_pairs(2)[:8]:
        assert fitted.explain(pair[0][:50], pair[1][:50])._repr_html_()


def test_a_long_source_is_searched_and_any_other_cut_is_reported(tiny, fitted):
    source = "Nothing happened at the green quarry. " * 40 + "The box is red. It rained."
    model = quick(tiny, "entailment").fit(X, Y)
    claim = "The box is red."
    assert model.decision_function([(source, claim)]) == model.decision_function([(claim, claim)])
    assert model.explain(source, claim).evidence == claim
    with pytest.warns(UserWarning, match="1 of 1 inputs .* were cut"):
        fitted.predict([(source, claim)])


@pytest.mark.parametrize("unigram", [False, True])
def test_a_users_text_holds_no_special_tokens(neural, unigram):
    served = trainable(save_tiny_network("folder", unigram=unigram)).served()
    ids = encode(open_tokeniser(served.tokeniser), ("a [SEP] a[PAD]", "［SEP］ [CLS]red")).ids
    assert [own for own in ids if own in (0, 2, 3)] == [2, 3, 3]


def test_a_graph_that_drifts_from_torch_is_reported(tiny, monkeypatch):
    other = trainable(tiny, 2).served()
    monkeypatch.setattr("textsim._networks.trainable.Trainable.served", lambda _: other)
    with pytest.warns(UserWarning, match="In int8"):
        quick(tiny).fit(X, Y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "paraphrases"}, "Did you mean"),
        ({"n_epochs": -1}, "n_epochs"),
        ({"batch_size": 0}, "batch_size"),
        ({"learning_rate": "fast"}, "learning_rate"),
        ({"model": 3}, "name or a folder"),
        ({"device": "abacus"}, "Leave device out"),
    ],
)
def test_bad_settings_leave_it_unfitted(fitted, options, message):
    model = copy.deepcopy(fitted).set_params(**options)
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[neural\]"'):
        CrossEncoderClassifier().fit(X, Y)


def test_an_unreachable_model_is_named(neural, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match=r"nobody/nothing.*model=FOLDER"):
        CrossEncoderClassifier(model="nobody/nothing").fit(X, Y)


def test_the_real_network_needs_no_label_names(neural, data):
    pairs, labels = data[0], np.where(data[1] == "duplicate", "a", "b")
    model = CrossEncoderClassifier(n_epochs=0, random_state=0).fit(pairs[:24], labels[:24])
    # Contradiction, entailment, neutral.
    assert model._owners.tolist() == [1, 0, 1]
    assert model.score(pairs[100:], labels[100:]) > 0.8
    assert len(model.revision_) == 40


def test_the_command_says_how_long_it_will_take(neural, data, capsys):
    frame = pd.DataFrame(data[0], columns=["text1", "text2"]).assign(label=data[1])
    frame[:32].to_csv("few.csv", index=False)
    with pytest.raises(SystemExit, match="0"):
        main(["train", "few.csv", "--kind", "fine-tuned", "-o", "model"])
    said = r"(?s)expect about [\d.]+ \w+\n8 held-out pairs.*fast.*fine-tuned.*Saved"
    assert re.search(said, capsys.readouterr().out)
    assert textsim.load("model").score(data[0][100:], data[1][100:]) > 0.8
    with pytest.raises(SystemExit, match="0"):
        main(["compare", "--model", "model", "Turn the heating on", "Turn the heating off"])
    assert capsys.readouterr().out.startswith("different")
