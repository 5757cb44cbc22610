"""Findings, reasons in words, their marks in HTML, and compare."""

import json
import re
from html import unescape

import numpy as np
import pytest
from helpers import ODD_TEXTS, random_pairs, random_texts
from scipy.special import logit
from varied_texts import varied_pairs

import textsim
from textsim._base.artefacts import shipped_path
from textsim._base.display import html_marked
from textsim._explaining.why import why
from textsim._measures.alignment import PairBatch
from textsim._retired.features import ContrastFeatures
from textsim._retired.findings import findings
from textsim._retired.pairing import paired
from textsim._text.analysis import Analyser
from textsim._text.places import places_of
from textsim._text.versions import NEWEST


def kinds(first, second):
    (texts,) = paired(PairBatch.of([(first, second)], Analyser.of()))
    return {finding.kind for finding in findings(texts, NEWEST)}


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ("The cat chased the mouse.", "The mouse was chased by the cat.", ""),
        ("Tea and cake", "Cake and tea", ""),
        ("Good morning, it is late. Thanks!", "It is late", ""),
        ("It isn't there.", "It is not there.", ""),
        ("The cat chased the mouse.", "The cat was chased by the mouse.", "swapped"),
        ("Pay it from checking to savings", "Pay it from savings to checking", "swapped"),
        ("All cats are animals", "All animals are cats", "swapped"),
        ("Tom is taller than Sam", "Sam is shorter than Tom", "converse, parties"),
        ("It failed", "It did not succeed", "negated opposite"),
        ("It fails to load", "It does not load", ""),
        ("It failed", "It did not fail", "negated"),
        ("The item came broken", "The item never came", "negated, lone verb"),
        ("It shipped and has not arrived", "It shipped", "aside, lone verb"),
        ("It shipped and has not arrived", "It has not shipped", "aside, negated, lone verb"),
        ("No dogs bark", "No poodles bark", "more general"),
        ("Born on 3 March 2021", "Born in 2021", "narrower"),
        ("It opened on Monday, 3 March 2021", "It opened in March 2021", "narrower, lone name"),
        ("Tea and cake", "Tea or cake", "opposite"),
        ("120 people came", "More than 100 people came", "narrower"),
        ("Over 5 came", "Under 5 came", "bound, opposite"),
        ("a 62-year-old man", "a 63-year-old man", "quantity"),
        ("He may resign", "He resigned", "hedged"),
        ("They called off the match", "They cancelled the match", "synonym"),
        ("Open report.pdf", "Open report.docx", "code"),
        ("The colour is fine", "The color is fine", "spelling"),
    ],
)
def test_findings(first, second, found):
    assert kinds(first, second) == kinds(second, first) == set(filter(None, found.split(", ")))


def test_each_word_is_found_where_it_was_typed():
    texts = [text for pair in varied_pairs() for text in pair] + ["a 62-year-old, didn 't"]
    lost = []
    for text, words in zip(texts, Analyser.of()(texts), strict=True):
        for word, (start, stop) in zip(words, places_of(words, text), strict=True):
            if (
                word.typed
                and not word.is_mark
                and "".join(text[start:stop].split())[:30] != "".join(word.typed.split())[:30]
            ):
                lost.append((word.typed, text))
    assert lost == []


@pytest.mark.parametrize("task", ["paraphrase", "entailment"])
def test_contrasts_are_finite_and_do_not_depend_on_the_batch(task):
    pairs = random_pairs(60) + [tuple(pair) for pair in varied_pairs()[::20]]
    columns = ContrastFeatures(task)._columns()
    together = columns(pairs)
    assert np.isfinite(together).all()
    np.testing.assert_array_equal(
        np.vstack([columns([pair]) for pair in pairs[::4]]), together[::4]
    )


@pytest.mark.parametrize(
    ("second", "looseness"),
    [
        ("The town council voted on Monday to close three small schools and two libraries.", 0),
        ("Councillors decided on Monday to shut three little schools and two branch libraries.", 1),
        ("Councillors decided on Monday not to shut three little schools and two libraries.", 0),
        ("Councillors decided upon closures.", 0),
    ],
)
def test_only_a_long_text_that_differs_in_several_places_is_loose(second, looseness):
    first = "The town council voted on Monday to close three small schools and two museums."
    features = ContrastFeatures("entailment")
    (row,) = features.fit_transform([(first, second)])
    assert row[features.get_feature_names_out().tolist().index("looseness_second")] == looseness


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
        ("He left", "He left with a red suitcase", "only in the second: red suitcase"),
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
    assert comparison.similarity == textsim.similarity(*pair, metric="meaning")
    for task in ("paraphrase", "entailment"):
        expected = textsim.load_pretrained(task).predict_proba([pair])[0, 1]
        assert type(getattr(comparison, task)) is float
        assert getattr(comparison, task) == expected
    with pytest.raises(ValueError, match="The second text is missing"):
        textsim.compare("a", None)


def test_agreement_is_given_in_words_too():
    comparison = textsim.compare("The upload failed", "The upload did not succeed")
    assert comparison.differences == ()
    assert "same meaning: failed, not succeed" in repr(comparison)


def test_an_effect_is_what_undoing_the_difference_does():
    model, pair = textsim.load_pretrained(), ("The fee is $5", "The fee is €5")
    (reason,) = model.explain(*pair).reasons
    actual, mended = logit(model.predict_proba([pair, (pair[0], pair[0])])[:, 0])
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
    assert reason.text == "said with a negation in one only: failed, not succeed"


def test_one_difference_does_not_hide_another():
    class AnyDifference:
        classes_ = np.array([0, 1])

        def predict_proba(self, X):
            return np.array([[0.01, 0.99] if a == b else [0.99, 0.01] for a, b in X])

    pair = "Pay $5 on Monday", "Pay $6 on Friday"
    ((_, reasons),) = why(AnyDifference(), [pair], [0], "paraphrase")
    assert {r.text for r in reasons} == {"amounts differ: $5, $6", "words differ: Monday, Friday"}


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
