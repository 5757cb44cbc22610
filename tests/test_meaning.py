import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from helpers import ODD_TEXTS, random_pairs, random_texts
from varied_texts import varied_pairs

import textsim
from textsim._base.cache import clear_caches
from textsim._features import rarity
from textsim._measures import alignment, differences, records
from textsim._measures.reversals import Edits
from textsim._measures.tokens import Tokens
from textsim._text.analysis import Analyser
from textsim.datasets import load_stsb
from textsim.evaluation import evaluate_ratings

PAIRS = random_pairs(100) + random.Random(0).sample(varied_pairs(), 300)


def meaning(first, second, **options):
    return textsim.similarity(first, second, metric="meaning", **options)


def shuffled_pairs():
    rng = random.Random(1)
    return [
        (text, " ".join(rng.sample(text.split(), len(text.split()))))
        for text in random_texts(300, longest=7)
    ]


@pytest.mark.parametrize("idf", ["builtin", None, {"dog": 0, "cat": 3}])
def test_it_is_symmetric_bounded_and_alone(idf):
    pairs = PAIRS + shuffled_pairs()
    scorer = textsim.SemanticSimilarity("meaning", idf=idf)
    scores = scorer.transform(pairs)[:, 0]
    assert 0 <= scores.min() < scores.max() <= 1
    clear_caches()
    np.testing.assert_array_equal(scorer.transform([pair[::-1] for pair in pairs])[:, 0], scores)
    assert [meaning(*pair, idf=idf) for pair in pairs[::7]] == scores[::7].tolist()


def test_a_batch_in_parts_and_beside_a_long_text_keeps_its_scores(monkeypatch):
    pairs = varied_pairs()[::10]
    scorer = textsim.SemanticSimilarity("meaning", idf="builtin")
    features = textsim.PairFeatures().fit(pairs[:20])
    expected = scorer.transform(pairs), features.transform(pairs)
    clear_caches()
    monkeypatch.setattr(alignment, "_TOKENS_AT_ONCE", 1000)
    monkeypatch.setattr(rarity, "_CHARACTERS_AT_ONCE", 1000)
    # Its sums are too large for single precision.
    long = [("a dog " * 200, "a cat")]
    np.testing.assert_array_equal(scorer.transform(long + pairs)[1:], expected[0])
    np.testing.assert_array_equal(features.transform(long + pairs)[1:], expected[1])


def test_each_token_has_its_first_equal_as_its_partner():
    tokens = Tokens(alignment.PairBatch.of(varied_pairs()[::10], Analyser.of()))
    uses, firsts = list(zip(tokens.sides.tolist(), tokens.lemmas.tolist(), strict=True)), {}
    for place, use in enumerate(uses):
        firsts.setdefault(use, place)
    assert tokens.distinct.tolist() == list(firsts.values())
    assert tokens.partners.tolist() == [firsts.get((side ^ 1, code), -1) for side, code in uses]


def test_edits_are_skipped_only_where_they_show_no_swap(monkeypatch):
    rng = random.Random(0)
    shuffled = [
        (t, " ".join(rng.sample(t.split(), len(t.split())))) for t in random_texts(500, 0, 6)
    ]
    batch = alignment.PairBatch.of(varied_pairs() + shuffled, Analyser.of())
    swapped = differences._swapped(batch)
    monkeypatch.setattr(differences, "Edits", lambda batch, pairs: Edits(batch))
    assert swapped.tolist() == differences._swapped(batch).tolist() != []


def test_only_texts_that_read_the_same_score_one():
    assert {meaning(text, text) for text in ODD_TEXTS + random_texts(20)} == {1}
    same = [
        ("Flour, 2 kg.", "flour 2000 grams"),
        ("I cant go", "I can't go"),
        ("naïve", "naive"),
        ("dsc-w120", "DSCW120"),
    ]
    assert [meaning(*pair) for pair in same] == [1] * len(same)
    other = [
        ("a car", "the car"),
        ("car", "cars"),
        ("car", "automobile"),
        ("big red", "red big"),
        ("no", "no no"),
    ]
    assert max(meaning(*pair) for pair in other) < 1
    assert meaning("", "a dog") == meaning("?", "!") == 0


@pytest.mark.parametrize(
    ("text", "reversal", "rewording", "part", "words"),
    [
        (
            "Turn the heating on",
            "Turn the heating off",
            "Switch the heater on",
            "opposites",
            "on, off",
        ),
        (
            "Move it to my account",
            "Move it from my account",
            "Transfer it into my account",
            "opposites",
            "to, from",
        ),
        (
            "When is the meeting?",
            "Where is the meeting?",
            "What time is the meeting?",
            "questions differ",
            "When, Where",
        ),
        ("Enable alerts", "Disable alerts", "Turn on alerts", "opposites", "Enable, Disable"),
        ("It works", "It doesn't work", "It is working", "only one is negated", "doesn't"),
        (
            "The payment failed",
            "The payment succeeded",
            "The payment did not succeed",
            "opposites",
            "failed, succeeded",
        ),
        ("The fee is $5", "The fee is €5", "It costs 5 dollars", "numbers differ", "$5, €5"),
        (
            "Due 2021-03-05",
            "Due 2021-05-03",
            "It is due on 5 March 2021",
            "numbers differ",
            "2021-03-05, 2021-05-03",
        ),
        (
            "Sony DSC-W120 camera",
            "Sony DSC-W150 camera",
            "dscw120 digital camera",
            "codes differ",
            "DSC-W120, DSC-W150",
        ),
        ("Vitamin A tablets", "Vitamin B tablets", "Vitamin A pills", "codes differ", "A, B"),
        (
            "The dog bit the man",
            "The man bit the dog",
            "The man was bitten by a dog",
            "roles swapped",
            "dog, man",
        ),
        (
            "It rose from 5 to 10",
            "It rose from 10 to 5",
            "It went up from five to ten",
            "roles swapped",
            "5, 10",
        ),
    ],
)
def test_a_reversal_scores_below_a_rewording_and_is_named(text, reversal, rewording, part, words):
    assert meaning(text, reversal) < meaning(text, rewording) - 0.05
    found = {p.name: p for p in textsim.explain(text, reversal, metric="meaning").parts}[part]
    assert (found.words, found.effect < 0) == (words, True)


def test_a_moved_clause_swaps_no_roles():
    said = "The mayor told the council that the bridge is closed to trucks"
    assert meaning(said, "The bridge is closed to trucks, the mayor told the council") > 0.9


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("Mein Paket ist verspätet", "Das Paket hat Verspätung", "Ich esse gern Kuchen"),
        ("Где моя посылка?", "Не могу найти посылку", "Сегодня хорошая погода"),
        ("我的包裹晚了", "我的包裹迟到了", "今天天气很好"),
        ("荷物が届きません", "荷物がまだ届いていません", "今日はいい天気です"),
        ("พัสดุของฉันมาช้า", "พัสดุของฉันล่าช้า", "วันนี้อากาศดี"),
    ],
)
def test_other_languages_fall_back_on_characters(text, near, far):
    assert meaning(text, near) > meaning(text, far) + 0.1
    parts = textsim.explain(text, near, metric="meaning").parts
    assert max(parts, key=lambda part: part.effect).name == "characters"


def test_the_characters_equal_a_naive_cosine():
    def runs(text):
        counts = Counter()
        for lemma in {word.lemma for word in Analyser.of()([text])[0]}:
            for start in range(len(lemma)):
                counts[f" {lemma} "[start : start + 3]] += len(lemma) ** -0.5
        return counts

    for pair in [
        ("Mein Paket fehlt", "Meine Pakete fehlen"),
        ("a red red rose", "roses are redder"),
    ]:
        a, b = map(runs, pair)
        expected = (
            sum(a[run] * b[run] for run in a) / math.hypot(*a.values()) / math.hypot(*b.values())
        )
        parts = textsim.explain(*pair, metric="meaning", idf=None).parts
        assert {p.name: p.value for p in parts}["characters"] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("metric", ["meaning", textsim.SentenceVectors()], ids=repr)
@pytest.mark.parametrize("direction", ["mean", "second"])
def test_explanations_add_up(metric, direction):
    for pair in PAIRS[::8]:
        explanation = textsim.explain(*pair, metric=metric, direction=direction)
        assert explanation.score == textsim.similarity(*pair, metric=metric, direction=direction)
        assert sum(part.effect for part in explanation.parts) == pytest.approx(explanation.score)
        if explanation.rows:
            assert sum(row.contribution for row in explanation.rows) == pytest.approx(
                explanation.score
            )
        assert json.loads(json.dumps(explanation.to_dict()))["score"] == explanation.score


@pytest.mark.parametrize("metric", ["meaning", textsim.SentenceVectors()], ids=repr)
def test_it_works_wherever_a_metric_does(metric, data):
    texts = [text for pair in data[0] for text in pair]
    matrix = textsim.similarity_matrix(texts[:20], texts[20:], metric=metric)
    assert matrix[3, 5] == textsim.similarity(texts[3], texts[25], metric=metric)
    found = textsim.find_duplicates(texts[:20], against=texts[20:], top_k=1, metric=metric)
    assert sum(score == matrix[i].max() for i, _, score in found) >= 19
    assert textsim.word_similarity("car", "automobile", metric=metric) > 0.6


def test_a_released_estimator_says_why_it_has_no_meaning():
    from frozen import TRANSFORMERS

    old = textsim.load(TRANSFORMERS).transformer_list[0][1].set_params(metrics="meaning")
    with pytest.raises(ValueError, match="fit it again"):
        old.transform([("a", "b")])


def test_agreement_with_people_on_the_development_sets(data_home):
    assert evaluate_ratings("meaning", *load_stsb("dev")).spearman > 0.86
    for language in ("de", "es", "zh"):
        X, y = load_stsb("dev", language=language)
        assert evaluate_ratings(textsim.SemanticSimilarity("meaning").fit(X), X, y).spearman > 0.77


def differences_in(first, second):
    parts = textsim.explain(first, second, metric="meaning").parts
    return [part.name for part in parts if part.name.endswith("differ")]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("acme office suite 129.95", "acme office suite 119.99", ["prices differ"]),
        ("acme office suite 1,299.0", "acme office suite 999.0", ["prices differ"]),
        ("acme office suite 9.99", "acme office suite, 7.5", ["prices differ"]),
        ("acme suite 2006 129.95", "acme suite 2007 119.99", ["prices differ", "numbers differ"]),
        ("acme office suite 129.95", "acme office suite 19.99", ["numbers differ"]),
        ("acme office suite $129.95", "acme office suite $119.99", ["numbers differ"]),
        ("acme office suite 7.0", "acme office suite 8.0", ["numbers differ"]),
        ("install the server 10.14", "install the server 10.15", ["numbers differ"]),
        ("the total is 129.95", "the total is 119.99", ["numbers differ"]),
        ("lower it to 129.95", "lower it to 119.99", ["numbers differ"]),
        ("acme office suite 129.95", "acme office suite 129.95", []),
    ],
)
def test_only_a_price_column_counts_as_prices(first, second, expected):
    assert differences_in(first, second) == differences_in(second, first) == expected


def test_a_nearer_price_costs_less():
    record = "acme photo studio deluxe upgrade for mac {}"
    others = [record.format(119.99), record.format(79.99)]
    scores = textsim.similarity_matrix([record.format(129.95)], others, metric="meaning")[0]
    assert scores[0] > scores[1] > 0.6


@pytest.mark.parametrize("text", ["turn the heating on", "He leaves the building", "I saw her"])
def test_capitals_read_the_same(text):
    assert textsim.similarity(text, f"{text.upper()}!", metric="meaning") == 1


def test_it_is_the_default():
    pair = "The dog bit the man", "The man bit the dog"
    assert textsim.similarity(*pair) == textsim.similarity_matrix(pair)[0, 1] < 0.5
    assert textsim.find_duplicates(pair, threshold=0.5) == []


def test_many_codes_are_found_as_a_few_are():
    rng = random.Random(0)
    letters = "".join(rng.choices("ab12", k=300))
    sizes = [4] * 400 + [5] * 400 + [3, 6, 6, 400]
    codes = [*dict.fromkeys("".join(rng.choices("ab12", k=n)) for n in sizes), letters[-5:]]
    assert records._found_in(letters, codes) == [code for code in codes if code in letters]
