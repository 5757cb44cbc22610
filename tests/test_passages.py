"""Sentences, and the search for evidence."""

import pickle
import random

import numpy as np
import pytest
from helpers import ODD_TEXTS, labelled_pairs, random_texts
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import textsim
from textsim._base.artefacts import shipped_path
from textsim._base.cache import clear_caches
from textsim._scores import evidence
from textsim._scores.evidence import evidence_for, joined, narrowed
from textsim._text.analysis import Analyser
from textsim._text.corpus import Corpus
from textsim._text.sentences import sentence_spans, sentences_of

STORY = [
    "Greta was saving for a telescope.",
    "Her uncle did not think that it was a good idea.",
    "The shop in Bergen had lowered its price to $180.",
    "She was delighted, because she had never seen Saturn.",
    "The first night was cloudy.",
    "On the second night the rings were clearly visible.",
    "Her uncle will borrow it in May.",
]
SOURCE = " ".join(STORY)


@pytest.mark.parametrize(
    "marked",
    [
        "It shipped. |It has not arrived.",
        "Dr. Ng met Mr. J. R. Ortiz at 3 p.m. on Friday. |They talked.",
        "It costs $4.50, e.g. in St. Louis. |See fig. 3 and notes.md.",
        "She works in the U.S. |He works for Acme Inc. in Rome.",
        "The U.S. Navy said no. |Take vitamin D. |It helps.",
        '"Stop!" he said. |"Why?" |Nobody knew... |The end.',
        "it broke. |i want a refund! |can you help? |thanks",
        "the firm said so . |it was late .",
        "It was built in 1990.[3] |It fell in 2001.",
        "It arrived.|Please call me.",
        "Opening hours\n\n|We open at nine\n|Closed on Sundays",
        "This line is long enough to have been wrapped by a mail program in\nLondon, and goes on.",
        'In\nRome, "x < 1"\nis false.',
        "it broke\n|i want a refund",
        "Ann: is it done\r\n|Bob: not yet",
        "下雨了。|我们在家。",
    ],
)
def test_sentences(marked):
    assert sentences_of(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_bullets_are_no_part_of_a_sentence():
    text = "## Steps\n1. Open the lid.\n2) Add 3. Then stir\n- It is -5 outside\n\n---\n"
    assert sentences_of(text) == [
        "Steps",
        "Open the lid.",
        "Add 3.",
        "Then stir",
        "It is -5 outside",
    ]


def test_splitting_loses_no_word_and_cuts_an_endless_sentence():
    texts = [*ODD_TEXTS, *random_texts(200, longest=40), "word " * 5000]
    for text in texts:
        spans = sentence_spans(text)
        assert [place for span in spans for place in span] == sorted(sum(spans, ()))
        kept = "".join(text[start:stop] for start, stop in spans)
        assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))
    assert max(map(len, sentences_of(texts[-1]))) < 1000


def test_matches_equal_those_of_each_sentence_alone(monkeypatch):
    monkeypatch.setattr(evidence, "_CELLS_AT_ONCE", 300)
    sentences, claims = random_texts(12, seed=1), [t.lower() for t in random_texts(8, seed=2)]
    corpus = Corpus(sentences + claims, Analyser.of())
    tasks = [(np.arange(12), 12 + n) for n in range(8)]
    for claim, bearing in zip(claims, evidence._Reader(corpus).bearings(tasks), strict=True):
        for sentence, matches in zip(sentences, bearing.matches, strict=True):
            rows = textsim.explain(sentence, claim, metric="hybrid", direction="second").rows
            np.testing.assert_allclose(matches, [row.score**2 for row in rows], atol=1e-12)


def test_a_long_source_is_read_once_for_all_its_claims(monkeypatch):
    source, read = " ".join(f"Item {n} costs ${n}.50." for n in range(300)), []
    pairs = [(source, f"Item {n} costs ${n}.50.") for n in range(0, 300, 30)]
    monkeypatch.setattr("textsim._scores.rows._CHARACTERS_AT_ONCE", 2 * len(source))
    monkeypatch.setattr(evidence, "Corpus", lambda *given: read.append(given) or Corpus(*given))
    assert narrowed(pairs, Analyser.of()) == [(claim, claim) for _, claim in pairs]
    assert len(read) == 1


def test_evidence_is_its_own_evidence_and_does_not_depend_on_the_batch():
    rng, analyser = random.Random(0), Analyser.of()
    texts = [text.rstrip(".?") + "." for pair in labelled_pairs()[0] for text in pair]
    pairs = [(" ".join(rng.sample(texts, 30)), " ".join(rng.sample(texts, 2))) for _ in range(40)]
    once = narrowed(pairs, analyser)
    assert narrowed(once, analyser) == once != pairs
    clear_caches()
    assert [narrowed([pair], analyser)[0] for pair in pairs] == once


@pytest.mark.parametrize(
    ("claim", "wanted"),
    [
        ("The first night was not cloudy.", [4]),
        ("The store in Bergen reduced its price.", [2]),
        ("Greta saved for a telescope, and saw the rings on the second night.", [0, 5]),
        ("The first night was cloudy. Her uncle will borrow it.", [4, 6]),
    ],
)
def test_evidence(claim, wanted):
    assert evidence_for([(SOURCE, claim)], Analyser.of()) == [[STORY[n] for n in wanted]]


def test_a_like_name_does_not_stand_in_for_the_right_one():
    source = ["The firm opened an office in Porto.", "Rents are low.", "Lisbon has one too."]
    claim = "The firm opened an office in Lisbon."
    assert evidence_for([(" ".join(source), claim)], Analyser.of()) == [source[::2]]


def test_joined_sentences_still_end_where_they_did():
    assert sentences_of(joined(["a heading", "and more", "Is it?"])) == [
        "a heading.",
        "and more.",
        "Is it?",
    ]


@pytest.fixture(scope="module")
def models(data):
    features = textsim.PairFeatures("entailment")
    return [
        textsim.load_pretrained("entailment-2"),
        textsim.PairClassifier("entailment", random_state=0).fit(*data),
        textsim.PairClassifier("entailment", features=textsim.SurfaceFeatures()).fit(*data),
        make_pipeline(features, LogisticRegression(max_iter=1000)).fit(*data),
    ]


def test_the_rest_of_a_source_does_not_count(models):
    claim = "The first night was cloudy."
    for model in models:
        for copy in (model, pickle.loads(pickle.dumps(model))):
            alone, among = copy.predict_proba([(STORY[4], claim), (SOURCE, claim)])
            assert alone.tolist() == among.tolist()


def test_other_models_read_the_whole_text(model):
    released = textsim.load(shipped_path("entailment-1.textsim"))
    for whole in (released, model):
        alone, among = whole.predict_proba([(STORY[4], STORY[4]), (SOURCE, STORY[4])])
        assert alone.tolist() != among.tolist()


def test_an_explanation_shows_the_evidence(models):
    explanation = models[0].explain(SOURCE, "The first night was not cloudy.")
    assert (explanation.first, explanation.evidence) == (SOURCE, STORY[4])
    assert explanation.reasons[0].text == "only the second is negated: not"
    assert "Greta" not in repr(explanation) + explanation._repr_html_()
