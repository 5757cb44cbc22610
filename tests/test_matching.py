"""match, deduplicate and evaluate_matches."""

import json
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_TEXTS, random_texts
from scipy.optimize import linear_sum_assignment

import textsim
from textsim import deduplicate, match
from textsim._search import deduplication, search
from textsim._search.facts import unless_reversed
from textsim._search.matching import best_assignment
from textsim._search.rarity import scorer_for
from textsim._search.scored import Scored
from textsim.evaluation import evaluate_matches


def all_scores(left, right):
    return textsim.similarity_matrix(left, right, metric="meaning", idf=scorer_for(right).idf)


@pytest.fixture(scope="module")
def sides(data):
    return [list(dict.fromkeys(side)) for side in zip(*data[0], strict=True)]


def test_match_equals_scoring_all_pairs(sides):
    left, right = sides
    matrix, rows = all_scores(left, right), match(left, right)
    assert [row.i for row in rows] == list(range(len(left)))
    assert all(score == matrix[i, j] == matrix[i].max() for i, j, score in rows if score > 0.3)
    several = match(pd.Series(left, index=range(5, 5 + len(left))), iter(right), top_k=3)
    assert several == sorted(several, key=lambda row: (row.i, -row.score))
    assert len(several) == 3 * len(left)
    assert match(left, right, threshold=0.6) == [row for row in rows if row.score >= 0.6]


def test_a_match_does_not_depend_on_the_other_left_texts(sides):
    left, right = sides
    assert [match([text], right)[0][1:] for text in left[:20]] == [
        row[1:] for row in match(left, right)[:20]
    ]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Turn the light off", "Switch off the lights", "Turn the light on"),
        ("Send money to my account", "Transfer money to my account", "Send money from my account"),
        ("sony camera dscw120p", "Sony DSC-W120P Cyber-shot, pink", "sony camera dscw130p"),
        ("cola 2 l", "Cola bottle 2000ml", "cola 1 l"),
        ("Mein Paket ist verspätet", "Das Paket hat sich verspätet", "Das Passwort ist falsch"),
        ("我的包裹晚了", "包裹迟到了", "我忘记了密码"),
    ],
)
@pytest.mark.parametrize("others", [0, 300])
def test_what_decides_a_match(text, right, wrong, others):
    assert match([text], [wrong, right, *random_texts(others)])[0].j == 1


@pytest.mark.parametrize("one_to_one", [False, True])
def test_empty_and_odd_sides(one_to_one):
    for left, right in (([], ["a"]), (["a"], []), ([""], ["", "a"]), (["a"], [" "])):
        assert match(left, right, one_to_one=one_to_one) == []
    rows = match(ODD_TEXTS, ODD_TEXTS, one_to_one=one_to_one)
    assert rows == [(n, n, 1.0) for n, text in enumerate(ODD_TEXTS) if text.strip()]


@pytest.mark.parametrize("seed", range(20))
def test_the_sparse_assignment_equals_the_dense_one(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 12, 2)
    matrix = rng.random(shape).round(1) * (rng.random(shape) < 0.4)
    found = Scored(*np.nonzero(matrix), matrix[matrix > 0])
    i, j, scores = found.where(best_assignment(found))
    assert len(set(i)) == len(set(j)) == len(i)
    assert scores.sum() == pytest.approx(matrix[linear_sum_assignment(-matrix)].sum())


@pytest.mark.parametrize(("n_left", "n_right"), [(30, 20), (20, 30)])
def test_one_to_one_has_the_highest_total(n_left, n_right):
    left, right = random_texts(n_left, seed=1), random_texts(n_right, seed=2)
    matrix, rows = all_scores(left, right), match(left, right, one_to_one=True)
    assert len({row.i for row in rows}) == len({row.j for row in rows}) == len(rows) == 20
    assert sum(row.score for row in rows) == pytest.approx(
        matrix[linear_sum_assignment(-matrix)].sum()
    )
    assert all(row.score >= 0.4 for row in match(left, right, one_to_one=True, threshold=0.4))


@pytest.mark.parametrize("other", ["My parcel is late", "My package is late"])
def test_one_to_one_places_every_copy(other):
    rows = match(["My parcel is late"] * 250, [other] * 250, one_to_one=True)
    assert sorted(row.j for row in rows) == [row.i for row in rows] == list(range(250))


def test_a_model_gives_the_scores(model):
    left, right = ["The parcel is late"], ["Dogs bark", "The package is late"]
    chance = model.predict_proba([(left[0], right[1])])[0, list(model.classes_).index("duplicate")]
    assert match(left, right, model=model) == [(0, 1, chance)]
    assert deduplicate(left + right, model=model, threshold=chance).groups == [[0, 2]]
    assert deduplicate(left + right, model=model, threshold=chance + 1e-9).groups == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: match("a dog", ["a"]), r"left must be a sequence"),
        (lambda: match(["a"], ["b", None]), r"right\[1\] is missing"),
        (lambda: match(["a"], ["b"], top_k=2, one_to_one=True), "top_k is 2"),
        (lambda: match(["a"], ["b"], threshold=80), "0 to 1"),
        (lambda: match(["a"], ["b"], model="paraphrase"), "load_pretrained"),
        (lambda: deduplicate(["a", float("nan")]), r"texts\[1\] is missing"),
        (lambda: deduplicate(["a"], threshold=-1), "0 to 1"),
        (lambda: evaluate_matches([(0, 1)], [(0, 1)]), "row 0"),
        (lambda: evaluate_matches([(0, 1, None)], [(0, 1)]), "gaps"),
        (lambda: evaluate_matches([], {0: 1}), r"items\(\)"),
        (lambda: evaluate_matches([], []), "empty"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("block", [16, 2048])
def test_members_are_close_to_their_kept_text_and_kept_texts_are_apart(monkeypatch, seed, block):
    monkeypatch.setattr(deduplication, "BLOCK", block)
    rng, words = random.Random(seed), ["red", "dog", "river", "bank", "tea", "printer", "lamp"]
    texts = [" ".join(sorted(rng.sample(words, rng.randint(2, 5)))) for _ in range(120)]
    threshold = (0.45, 0.7)[seed % 2]
    result, matrix = deduplicate(texts, threshold=threshold), all_scores(texts, texts)
    if threshold > 0.5:
        every = [(a, b) for a in texts for b in texts]
        matrix *= unless_reversed(scorer_for(texts), every).reshape(matrix.shape) > 0
    members = [member for group in result.groups for member in group[1:]]
    assert sorted(result.kept + members) == list(range(len(texts)))
    assert result.kept == sorted(result.kept)
    assert all((matrix[group[0], group] >= threshold).all() for group in result.groups)
    assert np.triu(matrix[np.ix_(result.kept, result.kept)], 1).max() < threshold


def test_the_first_of_a_crowd_is_kept():
    texts = [f"The printer {w} in our office is jammed again and nobody can print" for w in "xyz"]
    crowd = [texts[0].replace(" x", "") + "!" * n for n in range(50)]
    result = deduplicate(["", *crowd, "", *crowd, " "])
    assert result.kept == [0, 1, 51, 102]
    assert result.groups == [[*range(1, 51), *range(52, 102)]]


LONG = (
    "I am writing because our office printer keeps stopping halfway through every large job, and "
    "the engineer who visited us could find nothing wrong with it, so {}"
)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("turn the heating on", "turn the heating off"),
        ("raise the limit", "lower the limit"),
        ("the card works", "the card doesn't work"),
        ("reactivate it", "deactivate it"),
        ("subscribe me", "unsubscribe me"),
        ("fix the login", "fix the logout"),
        ("send the red one", "send the blue one"),
        ("call Alice", "call Robert"),
        ("install the home edition", "install the professional edition"),
        ("refund $50", "refund $60"),
        ("refund $50", "refund €50"),
        ("refund $50 now", "refund now"),
        ("charge 19.99", "charge 18.99"),
        ("come on 3 March 2021", "come on 4 March 2021"),
        ("come on Monday", "come on Tuesday"),
        ("come in January", "come in February"),
        ("come today", "come tomorrow"),
        ("come at 3pm", "come at 4pm"),
        ("cancel order AB-1234", "cancel order AB-1235"),
        ("cancel order 1234567", "cancel order 12345678"),
        ("buy vitamin A", "buy vitamin B"),
        ("move it from 5 to 10", "move it from 10 to 5"),
    ],
)
@pytest.mark.parametrize("frame", ["{}", LONG], ids=["short", "long"])
def test_what_stays_apart(first, second, frame):
    texts = [frame.format(first), frame.format(second), frame.format(first).upper() + "!"]
    assert deduplicate(texts).groups == [[0, 2]]


@pytest.mark.parametrize(
    "texts",
    [
        ["Water 500ml", "water, 0.5 l"],
        ["Sony DSC-W120P camera", "sony dscw120p camera"],
        ["Born on 3 March 2021", "Born on 2021-03-03"],
        [LONG.format("where is the parcel?"), LONG.format("where is my package?")],
        ["I can't log in", "i cant log in"],
        ["How do I reset my password?", "How can I reset my password?"],
    ],
)
def test_what_comes_together(texts):
    assert deduplicate(texts).groups == [[0, 1]]


@pytest.mark.parametrize("graph", [False, True])
def test_one_template_with_many_numbers(monkeypatch, graph):
    monkeypatch.setattr(deduplication, "BLOCK", 256)
    if graph:
        monkeypatch.setattr(search, "GRAPH_POINTS", 1)
        monkeypatch.setattr(search, "GRAPH_QUERIES", 1)
    texts = [f"My order {n} has not arrived yet" for n in range(100, 800)]
    texts += [f"My order {n} has not yet arrived" for n in range(100, 800, 10)]
    assert deduplicate(texts).groups == [[n, 700 + n // 10] for n in range(0, 700, 10)]


def test_groups_of_real_questions_share_their_intent(data_home):
    texts, intents = (column[:3000] for column in textsim.datasets.load_banking77())
    groups = deduplicate(texts).groups
    agreeing = sum(Counter(intents[group]).most_common(1)[0][1] for group in groups)
    assert agreeing >= 0.97 * sum(map(len, groups)) > 450


def test_evaluate_matches():
    rows = [(0, 9, 0.2), (0, 1, 0.9), (1, 7, 0.5), (1, 2, 0.5), (1, 3, 0.1), (5, 5, 1.0)]
    truth = [(0, 1), (1, 2), (1, 3), (1, 4), (2, 2), (0, 1)]
    report = evaluate_matches(rows, truth)
    figures = report.top1, report.recall, report.mrr, report.precision, report.n_queries
    assert figures == pytest.approx((1 / 3, 3 / 5, 1 / 2, 3 / 6, 3))
    assert all(low <= getattr(report, n) <= high for n, (low, high) in report.intervals.items())
    assert evaluate_matches(pd.DataFrame(rows), np.array(truth)) == report
    assert json.loads(json.dumps(report.to_dict()))["top1"] == report.top1
    assert "3 queries" in str(report)
    assert evaluate_matches([], truth).top1 == 0


@pytest.mark.parametrize(
    "frame",
    [
        *(
            "Bay {}-{} is closed",
            "We won {}\u2013{}",
            "Flat {}, {} Alder Road",
            "Part 4-{}-{} is in",
        ),
        *("Part {0}-{0}-{1} is in", "Tickets cost ${}, ${}", "Open on {} May, {} May"),
    ],
)
def test_numbers_in_another_order_stay_apart(frame):
    texts = [frame.format(4, 12), frame.format(12, 4), frame.format(4, 12).lower() + "!"]
    assert deduplicate(texts).groups == [[0, 2]]


def test_facts_of_different_kinds_may_come_in_any_order():
    texts = ["Order 7 on 3 May 2020, total $5", "On 3 May 2020, order 7, total $5"]
    assert deduplicate(texts).kept == [0]
