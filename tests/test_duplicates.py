from itertools import permutations

import numpy as np
import pytest
from helpers import ODD_TEXTS, random_texts
from usearch.index import Index

import textsim
from textsim import find_duplicates, group_duplicates, similarity_matrix
from textsim._search import search
from textsim._search.neighbours import Graph, scan


def test_small_pools_equal_scoring_all_pairs():
    texts = random_texts(40) + [text for text in ODD_TEXTS if text.strip()]
    matrix = similarity_matrix(texts, metric="hybrid")
    expected = set()
    for i, row in enumerate(matrix):
        best = sorted(set(range(len(texts))) - {i}, key=lambda j: (-row[j], j))[:3]
        expected |= {(min(i, j), max(i, j), row[j]) for j in best}
    assert find_duplicates(texts, top_k=3, metric="hybrid") == sorted(
        expected, key=lambda row: (-row[2], row)
    )
    assert set(find_duplicates(texts, top_k=3, threshold=0.8, metric="hybrid")) == {
        row for row in expected if row[2] >= 0.8
    }


@pytest.mark.parametrize(
    "options",
    [{}, {"metric": "hybrid"}, {"metric": "hybrid", "direction": "first"}, {"metric": "lexical"}],
)
def test_recall_in_a_larger_pool(data, options):
    texts = sorted({text for pair in data[0] for text in pair})
    pool = [
        f"{a} {b}"
        for a, b in zip(texts * 4, np.random.default_rng(0).permutation(texts * 4), strict=True)
    ]
    pool += ODD_TEXTS
    queries = texts[::4] + [text for text in ODD_TEXTS if text.strip()]
    matrix = similarity_matrix(queries, pool, **options)
    found = find_duplicates(queries, against=pool, **options)
    assert all(score == matrix[i, j] for i, j, score in found)
    cutoffs = np.sort(matrix, axis=1)[:, -5]
    assert sum(score >= cutoffs[i] for i, _, score in found) >= 0.95 * 5 * len(queries)


def test_many_copies_make_one_group():
    texts = random_texts(300, longest=30) + ["The printer is jammed"] * 60
    groups = group_duplicates(find_duplicates(texts, threshold=0.999))
    assert groups[0] == list(range(300, 360))


def test_a_chain_of_pairs_is_cut():
    chain = [(n, n + 1, 0.9) for n in range(8)]
    assert group_duplicates(chain) == [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
    assert group_duplicates(chain, threshold=0.95) == []
    # In one direction, scores of 1 can make a chain too.
    assert len(group_duplicates([(n, n + 1, 1.0) for n in range(100)])[0]) == 9


@pytest.mark.parametrize("scoring", ["meaning", "hybrid", "model"])
def test_groups_have_a_centre_and_keep_copies_together(data, scoring):
    rng = np.random.default_rng(0)
    originals = sorted({text for pair in data[0][:40] for text in pair})
    texts = rng.permutation(np.repeat(originals, rng.choice([1, 1, 2, 9], len(originals)))).tolist()
    model = textsim.load_pretrained("paraphrase-2")
    options = {"model": model} if scoring == "model" else {"metric": scoring}
    pairs = find_duplicates(texts, threshold=0.3, **options)
    groups = group_duplicates(pairs)
    assert groups == group_duplicates(pairs[::-1])
    numbers = {n: number for number, group in enumerate(groups) for n in group}
    assert len({(text, numbers.get(n, n - 999)) for n, text in enumerate(texts)}) == len(originals)
    paired = {frozenset((texts[i], texts[j])) for i, j, _ in pairs}
    wordings = [{texts[n] for n in group} for group in groups]
    assert max(map(len, wordings)) > 1 + (scoring != "model")
    for own in wordings:
        assert any(all({centre, text} in paired for text in own - {centre}) for centre in own)


@pytest.mark.parametrize(("n_jobs", "threads"), [(None, 1), (3, 3)])
def test_the_graph_uses_the_threads_that_it_is_given(monkeypatch, n_jobs, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setattr(search, "GRAPH_POINTS", 1)
    monkeypatch.setattr(search, "GRAPH_QUERIES", 1)
    asked, original = set(), Index.search

    def spy(*arguments, threads=0):
        asked.add(threads)
        return original(*arguments, threads=threads)

    monkeypatch.setattr(Index, "search", spy)
    texts = random_texts(250)
    find_duplicates(texts[:5], against=texts, n_jobs=n_jobs)
    textsim.match(texts[:5], texts, n_jobs=n_jobs)
    textsim.deduplicate(texts[:30], n_jobs=n_jobs)
    assert asked == {threads}


def test_model_scores_are_the_positive_labels(data):
    X, y = data
    model = textsim.PairClassifier(random_state=0).fit(
        X, np.where(y == "duplicate", y, "not_duplicate")
    )
    texts = ["The parcel is late", "Dogs bark", "The package is late"]
    (i, j, score), *_ = find_duplicates(texts, model=model)
    assert (i, j, score) == (0, 2, model.predict_proba([(texts[0], texts[2])])[0, 0])


def test_nothing_to_find():
    assert (
        find_duplicates([]) == find_duplicates(["one"]) == find_duplicates(["a"], against=[]) == []
    )
    assert find_duplicates([], against=random_texts(250)) == []


@pytest.mark.parametrize("others", [0, 250])
def test_blank_texts_match_nothing(others):
    blanks = ["", " ", "\u200b", "\n", ""]
    texts = blanks + random_texts(others)
    assert all(row.i >= len(blanks) for row in find_duplicates(texts))
    assert all(min(row[:2]) >= len(blanks) for row in find_duplicates(texts, against=texts))


@pytest.mark.parametrize("others", [0, 250])
@pytest.mark.parametrize("query", ["Turn the light off", "Please turn the lights off"])
def test_a_tie_goes_to_the_same_text_or_the_closest_in_meaning(others, query):
    texts = [
        "Turn the light on",
        "turn the light off!",
        "Turn the light off",
        *random_texts(others),
    ]
    found = find_duplicates([query], against=texts, top_k=3, metric="hybrid")
    assert len({row.score for row in found}) == 1
    assert [row.j for row in found] == ([2, 1, 0] if query in texts else [1, 2, 0])
    assert find_duplicates([query], against=texts, top_k=1, metric="hybrid") == found[:1]


def test_the_very_same_text_is_found_among_many_spellings():
    texts = ["Turn it off" + "!" * n for n in range(30)]
    assert find_duplicates([texts[17]], against=texts, top_k=1) == [(0, 17, 1.0)]


@pytest.mark.parametrize("others", [0, 250])
@pytest.mark.parametrize("copies", [5, 6, 40])
@pytest.mark.parametrize("ending", ["", "!"])
def test_copies_do_not_use_up_top_k(others, copies, ending):
    texts = [f"My {w} is late" + ending * n for w in ("parcel", "package") for n in range(copies)]
    pairs = find_duplicates(texts + random_texts(others), threshold=0.8, metric="hybrid")
    assert list(range(2 * copies)) in group_duplicates(pairs)
    assert len({row[:2] for row in pairs}) == len(pairs)


# In a larger pool a model can like a distant text, whose place among the candidates is a tie.
@pytest.mark.parametrize(
    ("size", "scoring"),
    [(30, "first"), (260, "first"), (30, "second"), (260, "second"), (30, "model")],
)
def test_what_is_found_does_not_depend_on_the_order_of_the_rows(data, size, scoring):
    texts = [
        "a dog",
        "a dog and a cat by the river",
        *sorted({t for p in data[0] for t in p})[:size],
    ]
    options = {"metric": "hybrid", "direction": scoring}
    if scoring == "model":
        options = {"model": textsim.load_pretrained("entailment-2")}

    def found(rows):
        pairs = find_duplicates(rows, threshold=0.9, top_k=3, **options)
        return {(frozenset((rows[i], rows[j])), score) for i, j, score in pairs}

    forward = found(texts)
    assert forward == found(texts[::-1])
    assert len(forward) > 2 if scoring == "model" else frozenset(texts[:2]) in dict(forward)


def test_look_alikes_do_not_hide_a_rewording():
    query = "Turn the heating in the kitchen on"
    orders = permutations(["turn", "the heating", "in the kitchen", "off"])
    texts = list(map(" ".join, orders))
    texts += [*random_texts(250), "Switch on the kitchen's heater"]
    (row,) = find_duplicates([query], against=texts, top_k=1, metric="meaning")
    assert row.j == similarity_matrix([query], texts, metric="meaning").argmax() == len(texts) - 1


@pytest.mark.parametrize("graph", [False, True])
@pytest.mark.parametrize(("metric", "threshold"), [("meaning", 0.6), ("hybrid", 0.8)])
def test_pairs_above_a_threshold_against_scoring_all(
    data_home, monkeypatch, graph, metric, threshold
):
    if graph:
        monkeypatch.setattr(search, "GRAPH_POINTS", 1)
        monkeypatch.setattr(search, "GRAPH_QUERIES", 1)
    texts = textsim.datasets.load_banking77()[0][:1500:5]
    matrix = np.triu(similarity_matrix(texts, metric=metric), 1)
    expected = {(i, j, matrix[i, j]) for i, j in np.argwhere(matrix >= threshold).tolist()}
    found = set(find_duplicates(texts, metric=metric, threshold=threshold, top_k=50))
    assert found <= expected
    assert len(found) >= 0.98 * len(expected) > 100


@pytest.mark.parametrize("n_queries", [0, 1, 20])
def test_the_scan_and_the_graph_equal_sorting(n_queries):
    rng = np.random.default_rng(0)
    points, queries = (rng.integers(-20, 21, (n, 64), np.int8) for n in (700, n_queries))
    is_live, graph = rng.random(600) > 0.2, Graph()
    graph.extend(points[:300])
    graph.extend(points)
    products = np.where(is_live, queries.astype(int) @ points[:600].T, -np.inf)
    expected = np.argsort(-products, kind="stable")[:, :5]
    i, j, found = scan(points[:600], is_live, queries, 5)
    np.testing.assert_array_equal(j, expected.reshape(-1))
    np.testing.assert_array_equal(found, products[i, j])
    i, j, found = graph.search(is_live, queries, 30)
    np.testing.assert_array_equal(found, products[i, j])
    assert sum(np.isin(row, j[i == n]).sum() for n, row in enumerate(expected)) >= 4 * n_queries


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


def test_the_scan_gives_ties_to_the_earliest():
    points = np.random.default_rng(0).integers(4, size=(1003, 1))
    found = scan(points, np.ones(1003, bool), np.ones((1, 1)), 7)
    np.testing.assert_array_equal(found.j, np.argsort(-points[:, 0], kind="stable")[:7])
