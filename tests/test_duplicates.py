import pickle

import numpy as np
import pytest
from helpers import ODD_TEXTS, random_texts

import textsim
from textsim import DuplicateIndex, find_duplicates, group_duplicates, similarity_matrix
from textsim._search.neighbours import largest


def test_small_pools_equal_scoring_all_pairs():
    texts = random_texts(40) + ODD_TEXTS
    matrix = similarity_matrix(texts)
    expected = set()
    for i, row in enumerate(matrix):
        best = sorted(set(range(len(texts))) - {i}, key=lambda j: (-row[j], j))[:3]
        expected |= {(min(i, j), max(i, j), row[j]) for j in best}
    assert find_duplicates(texts, top_k=3) == sorted(expected, key=lambda row: (-row[2], row))
    assert set(find_duplicates(texts, top_k=3, threshold=0.8)) == {
        row for row in expected if row[2] >= 0.8
    }


@pytest.mark.parametrize("options", [{}, {"direction": "first"}, {"metric": "lexical"}])
def test_recall_in_a_larger_pool(data, options):
    texts = sorted({text for pair in data[0] for text in pair})
    pool = [
        f"{a} {b}"
        for a, b in zip(texts * 4, np.random.default_rng(0).permutation(texts * 4), strict=True)
    ]
    pool += ODD_TEXTS
    queries = texts[::4] + ODD_TEXTS
    matrix = similarity_matrix(queries, pool, **options)
    found = find_duplicates(queries, against=pool, **options)
    assert all(score == matrix[i, j] for i, j, score in found)
    cutoffs = np.sort(matrix, axis=1)[:, -5]
    assert sum(score >= cutoffs[i] for i, _, score in found) >= 0.95 * 5 * len(queries)


def test_many_copies_make_one_group():
    texts = random_texts(300, longest=30) + ["The printer is jammed"] * 60
    groups = group_duplicates(find_duplicates(texts, threshold=0.999))
    assert groups[0] == list(range(300, 360))


def test_model_scores_are_the_positive_labels(data):
    X, y = data
    model = textsim.PairClassifier(random_state=0).fit(
        X, np.where(y == "duplicate", y, "not_duplicate")
    )
    texts = ["The parcel is late", "Dogs bark", "The package is late"]
    (i, j, score), *_ = find_duplicates(texts, model=model)
    assert (i, j, score) == (0, 2, model.predict_proba([(texts[0], texts[2])])[0, 0])


def test_an_index_pickles():
    index, queries = DuplicateIndex(random_texts(250), metric="wup"), random_texts(5, seed=1)
    assert pickle.loads(pickle.dumps(index)).query(queries) == index.query(queries)


def test_nothing_to_find():
    assert (
        find_duplicates([]) == find_duplicates(["one"]) == find_duplicates(["a"], against=[]) == []
    )
    assert find_duplicates([], against=random_texts(250)) == []
    assert len(find_duplicates([""] * 250, top_k=1)) == 249


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top_k": 0}, "top_k"),
        ({"threshold": 80}, "0 to 1"),
        ({"model": "x"}, "predict_proba"),
        ({"against": "x"}, "in a list"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        find_duplicates(["a", "b"], **options)


def test_largest_equals_sorting():
    rng = np.random.default_rng(0)
    for size in (3, 50, 1000, 1003):
        values = rng.integers(40, size=size)
        np.testing.assert_array_equal(largest(values, 7), np.argsort(-values, kind="stable")[:7])
