"""match and evaluate_matches."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_TEXTS, random_texts
from scipy.optimize import linear_sum_assignment

import textsim
from textsim import deduplicate, match
from textsim._search.matching import best_assignment
from textsim._search.rarity import scorer_for
from textsim._search.scored import Scored
from textsim.evaluation import evaluate_matches


class Letters:
    """An encoder to which anagrams are equal."""

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return [[text.count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts]


class Broken:
    def encode(self, texts):
        return np.full((len(texts), 3), np.nan)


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
    left, right = ([f"{text}?" for text in random_texts(n, seed=n)] for n in (n_left, n_right))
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
        (lambda: match(["a"], ["b"], within="country"), "left_keys"),
        (lambda: match(["a"], ["b"], within=("uk", "uk")), "a key for each"),
        (lambda: match(["a"], ["b"], within=(["uk"], ["uk", "fr"])), "1 rows of right, but has 2"),
        (lambda: match(["a"], ["b"], encoder=3), "encode"),
        (lambda: match(["a"], ["b"], encoder=Broken()), "finite numbers"),
        (lambda: textsim.DuplicateIndex([], metric="hybrid", encoder=Letters()), "Leave them"),
        (lambda: deduplicate([("a", "b"), ("a",)]), r"texts\[1\] is .* one length"),
        (lambda: deduplicate([{"a": "b"}, "a"]), "only dicts"),
        (lambda: deduplicate({"a": ["b"]}), "sequence"),
        (lambda: deduplicate(["a", "b"], decisions={(0, 2): True}), "two of the 2 rows"),
        (lambda: deduplicate(["a", "b"], decisions={(0, 1): "no"}), "True or False"),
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
    ("name", "right", "wrong"),
    [
        ("Acme Ltd", "Acme Limited", "Apex Ltd"),
        ("ACME LTD", "Acme GmbH", "Apex Ltd"),
        ("GE", "General Electric Company", "GEICO"),
        ("International Business Machines", "IBM Corp.", "International Paper"),
        ("FBI", "Federal Bureau of Investigation", "FB Industries"),
        ("Nova", "Nova Inc.", "Novartek"),
        ("Nova", "Nova Holdings", "Novartek"),
        ("Harbour Lights 2", "Harbour Lights II", "Harbour Lights"),
        ("Harbour Lights 2", "Harbour Lights II", "Harbour Lights 3"),
        ("T-R-V Holdings", "TRV Holdings", "TV Holdings"),
        ("GreenLeaf Dental", "Green Leaf Dental", "Greenfield Dental"),
        ("P&G", "Procter & Gamble", "PG Tips"),
        ("MIT", "Massachusetts Institute of Technology", "MITRE"),
        ("Nokia Oyj", "Nokia Corporation", "Nokian Oyj"),
        ("Grand Prix XLV", "Grand Prix 45", "Grand Prix XLIV"),
        ("Night Watch X", "Night Watch 10", "Night Watch IX"),
        ("J. Okafor", "Jane Okafor", "Ann Okafor"),
        ("Marlow (Ontario)", "Marlow", "Ontario"),
        ("Marlow (Ontario)", "Marlow, Ontario", "Marlow (Kent)"),
    ],
)
def test_what_decides_a_name(name, right, wrong):
    others = [f"{text.title()} Ltd" for text in random_texts(60)]
    assert match([name], [wrong, right])[0].j == match([name], [wrong, right, *others])[0].j == 1


def test_a_rare_word_outweighs_common_ones():
    right = [f"{town} General Hospital Trust" for town in ("Avon", "Bude", "Crewe", "Deal", "Ely")]
    assert match(["Zennor General Hospital Trust"], [*right, "Zennor Hospital"])[0].j == 5


@pytest.mark.parametrize("one_to_one", [False, True])
def test_the_margin_is_over_the_best_other_match(sides, one_to_one):
    left, right = (side[:30] for side in sides)
    left += [f"{left[0]} Thanks"]
    matrix, rows = all_scores(left, right), match(left, right, threshold=0.4, one_to_one=one_to_one)
    margins = [score - np.delete(matrix[i], j).max() for i, j, score in rows]
    assert [row.margin for row in pickle.loads(pickle.dumps(rows))] == pytest.approx(margins)
    assert [row.margin for row in match(["Acme"], ["Acme"], one_to_one=one_to_one)] == [1]
    assert [row.margin for row in match(["Acme"], ["Acme"] * 2, one_to_one=one_to_one)] == [0]


@pytest.mark.parametrize("one_to_one", [False, True])
def test_within_matches_only_inside_a_key(one_to_one):
    left, right = ["Acme", "Acme", "Acme", "Acme", "Acme"], ["Acme", "Acme Ltd", "Apex", "Acme"]
    keys = pd.Series(["fr", " UK", 7.0, None, "de"]), ["FR", "uk", 7, None]
    rows = match(left, right, within=keys, one_to_one=one_to_one)
    assert [row[:2] for row in rows] == [(0, 0), (1, 1), (2, 2)]
    assert all(row.margin == row.score for row in rows)


@pytest.mark.parametrize("one_to_one", [False, True])
def test_records_are_matched_field_by_field(one_to_one):
    right = pd.DataFrame(
        [(8, "Scott", "James", "Hull"), (5, "James", "Scott", None), (6, "Jane", "Scott", "Hull")],
        columns=["id", "first", "last", "town"],
    )
    left = [{"Town": "Hull", "Last": "Scott", "First": "James"}]
    assert match(left, right, one_to_one=one_to_one)[0].j == 1
    # Other fields are joined.
    assert match([("Jane Scott", "Hull")], right, one_to_one=one_to_one)[0].j == 2


def test_an_encoder_gives_the_candidates_and_the_scores():
    left, right = ["silent"], [*(f"{text} a" for text in random_texts(250)), "listen", "silence"]
    encoder = Letters()
    assert match(left, right, encoder=encoder) == [(0, 250, pytest.approx(1))]
    assert len(encoder.seen) == len(set(encoder.seen))
    index = textsim.DuplicateIndex(right, encoder=encoder)
    vectors = np.array(encoder.encode(left + right))
    cosines = vectors[1:] @ vectors[0] / np.linalg.norm(vectors[1:], axis=1) / 6**0.5
    for own in (index, pickle.loads(pickle.dumps(index))):
        assert [row.score for row in own.query(left)] == pytest.approx(np.sort(cosines)[:-6:-1])
    # A cosine shows nothing to be the same.
    result = deduplicate(["listen", "dog", "silent"], encoder=encoder)
    assert ([link[:2] for link in result.review], result.merged) == ([(0, 2)], [])
