"""Reasons in words, their marks in HTML, and compare."""

import json
import re
from html import unescape

import numpy as np
import pytest
from helpers import ODD_TEXTS, random_pairs, random_texts
from scipy.special import logit

import textsim
from textsim._base.artefacts import shipped_path
from textsim._base.display import html_marked
from textsim._explaining.explanation import in_words
from textsim._explaining.why import why


@pytest.mark.parametrize(
    ("first", "second", "difference"),
    [
        ("The fee is $5", "The fee is €5", "amounts differ: $5, €5"),
        ("It stands at -$250", "It stands at $250", "amounts differ: -$250, $250"),
        ("Due 3 March 2021", "Due 2021-05-03", "dates differ: 3 March 2021, 2021-05-03"),
        ("The link is broken", "The link is not broken", "only the second is negated: not"),
        ("It won't start", "It will start", "only the first is negated: won't"),
        ("Turn the heating on", "Turn the heating off", "opposites: on, off"),
        ("sign in", "sign out", "opposites: in, out"),
        ("to my account", "from my account", "opposites: to, from"),
        ("Move a.md to b.md", "Move b.md to a.md", "roles swapped: a.md, b.md"),
        ("When is the meeting?", "Where is the meeting?", "questions differ: When, Where"),
        ("C++ developer", "C# developer", "codes differ: C++, C#"),
        ("She lives in Madrid", "She lives in Lisbon", "names differ: Madrid, Lisbon"),
        ("He left", "He left with a red suitcase", "only in the second: with a red suitcase"),
        ("Prices rose", "Prices fell", "opposites: rose, fell"),
        ("It works", "It does not work", "only the second is negated: not"),
    ],
)
def test_compare_names_the_difference(first, second, difference):
    comparison = textsim.compare(first, second)
    assert comparison.differences == (difference,)
    assert max(comparison.paraphrase, comparison.entailment) < 0.5
    assert repr(comparison).splitlines()[:2] == ["They differ", f"- {difference}"]


def test_compare_is_a_thin_layer():
    pair = "She bought a red car", "She purchased a car"
    comparison = textsim.compare(*pair)
    for task in ("paraphrase", "entailment"):
        expected = textsim.load_pretrained(task).predict_proba([pair])[0, 1]
        assert type(getattr(comparison, task)) is float
        assert getattr(comparison, task) == expected
    with pytest.raises(ValueError, match="The second text is missing"):
        textsim.compare("a", None)


def test_agreement_is_given_in_words_too():
    comparison = textsim.compare("The upload failed", "The upload did not succeed")
    assert comparison.differences == ()
    assert "reworded: failed, did not succeed" in repr(comparison)


def test_an_effect_is_what_undoing_the_difference_does():
    model, pair = textsim.load_pretrained(), ("The fee is $5", "The fee is €5")
    (reason,) = model.explain(*pair).reasons
    actual, mended = logit(model.predict_proba([pair, (pair[1], pair[1])])[:, 0])
    assert reason.effect == pytest.approx(actual - mended)
    assert (reason.first, reason.second) == (((11, 13),), ((11, 13),))


def test_a_difference_that_a_model_cannot_see_is_not_its_reason():
    released = textsim.load(shipped_path("paraphrase-1.textsim"))
    explanation = released.explain("The fee is $5", "The fee is €5")
    assert explanation.decision.label == 1
    assert not any(reason.is_difference for reason in explanation.reasons)


def test_a_negation_that_misled_a_model_is_its_reason():
    released = textsim.load(shipped_path("paraphrase-1.textsim"))
    reason = released.explain("The upload failed", "The upload did not succeed").reasons[0]
    assert reason.text == "only the second is negated: not"


class Strict:
    """Any model: it takes "sold out" for "out of stock", ignores case, and refuses all else."""

    classes_ = np.array(["other", "same"])

    def __init__(self):
        self.calls = []

    def agrees(self, first, second):
        return first == second

    def predict_proba(self, X):
        self.calls.append(X)
        plain = [[text.lower().replace("sold out", "out of stock") for text in pair] for pair in X]
        same = [
            0.01 + self.agrees(*p) * (0.9 + 0.08 * (a == b))
            for p, (a, b) in zip(plain, X, strict=True)
        ]
        return np.column_stack([np.subtract(1, same), same])


class Within(Strict):
    """A claim follows if the source has it, and sets no condition."""

    def agrees(self, first, second):
        return second.rstrip(".") in first and "only if" not in first


def said(model, first, second, task="paraphrase"):
    label = model.classes_[model.predict_proba([(first, second)]).argmax()]
    model.calls.clear()
    return in_words(why(model, [(first, second)], [label], task)[0].reasons)


@pytest.mark.parametrize(
    ("first", "second", "reasons"),
    [
        (
            "Pay $5 on Monday",
            "Pay $6 on Friday",
            "amounts differ: $5, $6; dates differ: Monday, Friday",
        ),
        ("It is sold out", "It is out of stock", "reworded: sold out, out of stock"),
        (
            "The $5 lamp is sold out",
            "The €5 lamp is out of stock",
            "amounts differ: $5, €5; reworded: sold out, out of stock",
        ),
        ("Bay 4-12 is closed", "Bay 12-4 is closed", "numbers differ: 4-12, 12-4"),
        ("Flat 3, 12 Oak Road", "Flat 12, 3 Oak Road", "numbers differ: 3, 12 / 12, 3"),
        ("The dog bit the man", "The man bit the dog", "roles swapped: dog, man"),
        ("Only I saw the red van", "I saw the only red van", "word order differs: only"),
        ("It weighs 2 kg", "It weighs 2000 g", "written otherwise: 2 kg, 2000 g"),
        ("There is no man dancing", "A man is dancing", "only the first is negated: no"),
        ("It is open.", "It is open", "case, spacing or punctuation differs"),
        ("IT IS OPEN", "it is open", "the same main words"),
        ("It left. It has not come", "It left", "only in the first: It has not come"),
    ],
)
def test_any_model_has_reasons_and_one_difference_does_not_hide_another(first, second, reasons):
    assert "; ".join(said(Strict(), first, second)) == reasons


@pytest.mark.parametrize(
    ("source", "claim", "reason"),
    [
        ("It left Porto on Monday.", "It left Porto.", "the source has all its main words"),
        ("It left Porto on Monday.", "It left Oslo.", "not in the source: Oslo (it has Porto)"),
        ("It left.", "It left early.", "not in the source: early"),
        ("We refund only if it is shut.", "We refund.", "only in the source: only if it is shut"),
    ],
)
def test_a_source_may_say_more_unless_that_decides(source, claim, reason):
    assert said(Within(), source, claim, "entailment") == [reason]


class Lenient(Strict):
    def agrees(self, first, second):
        return True


@pytest.mark.parametrize(
    ("first", "second", "rewordings"),
    [
        ("She has a dozen eggs", "She has 12 eggs", ["a dozen, 12"]),
        ("Wait half an hour", "Wait 30 minutes", ["half an hour, 30 minutes"]),
        ("It weighs 5 pounds", "It weighs 5 lb", ["5 pounds, 5 lb"]),
        ("It costs $5", "It costs $6", []),
        (
            "The big dog, the red van, the old inn, the wet cat that was asleep on the roof ran",
            "The huge dog, the pink van, the new inn, the dry cat that was asleep on the roof left",
            ["big, huge", "red, pink", "old, new"],
        ),
    ],
)
def test_a_rewording_is_one_stretch_for_another(first, second, rewordings):
    reasons = said(Lenient(), first, second)
    assert [r.removeprefix("reworded: ") for r in reasons if "reworded" in r] == rewordings


def test_a_pair_costs_one_batch_of_five_predictions_at_most():
    model = Strict()
    prices = [" ".join(f"Lamp {n} costs ${n + more}." for n in range(800)) for more in (0, 900)]
    for pair in [*random_pairs(30), prices]:
        reasons = said(model, *pair)
        assert len(model.calls) == 1
        assert len(model.calls[0]) <= 5
    assert max(len(text) for variant in model.calls[0] for text in variant) < 500
    assert reasons[0] == "amounts differ: $0, $900"
    assert reasons[3] == "amounts differ: $3 ... $4 ... $5 ..., $903 ... $904 ... $905 ..."


def test_any_regressor_has_reasons():
    class Rater:
        range_ = (0, 5)

        def predict(self, X):
            return 5 * Strict().predict_proba(X)[:, 1]

    pair = "The $5 lamp is sold out", "The €5 lamp is out of stock"
    ((_, reasons),) = why(Rater(), [pair], [0.05], "paraphrase")
    assert [(r.text, r.is_difference, round(r.effect, 1)) for r in reasons] == [
        ("amounts differ: $5, €5", True, -4.9),
        ("reworded: sold out, out of stock", False, -0.4),
    ]


def test_reasons_come_first_and_tables_say_which_way():
    explanation = textsim.load_pretrained().explain("Turn it on", "Turn it off")
    lines = repr(explanation).splitlines()
    assert lines[0].startswith("Label 0 (not paraphrase), with probability")
    assert lines[1] == "- opposites: on, off"
    assert re.search(r"\+\d\.\d\d +for not paraphrase", repr(explanation))
    data = explanation.to_dict()
    assert json.loads(json.dumps(data))["reasons"] == data["reasons"] != []


def test_a_rating_has_reasons_too(data):
    model = textsim.PairRegressor(random_state=0).fit(data[0], 5.0 * (data[1] == "duplicate"))
    reason = model.explain("The link is broken", "The link is not broken").reasons[0]
    assert (reason.text, reason.effect < 0) == ("only the second is negated: not", True)


def test_reasons_are_the_same_in_any_batch_and_point_into_the_texts():
    model, pairs = textsim.load_pretrained(), random_pairs(20)
    labels = model.predict(pairs)
    together = why(model, pairs, labels, "paraphrase")
    for pair, label, found in zip(pairs, labels, together, strict=True):
        assert why(model, [pair], [label], "paraphrase") == [found]
        for reason in found.reasons:
            assert all(0 <= a <= b <= len(pair[0]) for a, b in reason.first)
            assert all(0 <= a <= b <= len(pair[1]) for a, b in reason.second)


def marks(page):
    found = re.findall(r"<mark [^>]*>(.*?)</mark>", page)
    return [unescape(re.sub(r"</?span>", "", text)) for text in found]


def test_html_marks_the_words():
    pair = "I paid $5 and it isn't here", "I paid €5 and it is here"
    for shown in (textsim.compare(*pair), textsim.load_pretrained().explain(*pair)):
        page = shown._repr_html_()
        assert marks(page) == ["$5", "isn't", "€5"]
        assert pair[0] in unescape(re.sub(r"<[^>]*>", "", page))


def test_html_of_a_long_text_shows_what_is_near_the_marks():
    page = html_marked(f"{'a ' * 2000}not{' z' * 2000}", [(4000, 4003, "", "why")])
    assert marks(page) == ["not"]
    assert re.fullmatch(r" ?\.\.\. (a ){40}not( z){40} \.\.\. ?", re.sub(r"<[^>]*>", "", page))


def test_users_text_stays_text():
    texts = ['<script>alert(1)</script> " onclick="x', "a \x1b[2J <b>b</b> \u202e", *ODD_TEXTS]
    for first, second in zip(texts, [*random_texts(1), *texts], strict=False):
        comparison = textsim.compare(first, second)
        tags = set(re.findall(r"</?(\w+)", comparison._repr_html_()))
        assert tags <= {"div", "p", "b", "i", "ul", "li", "mark", "span"}
        assert not re.search(
            'onclick="|[\x1b\u202e]', comparison._repr_html_() + repr(comparison).replace('"', "")
        )
