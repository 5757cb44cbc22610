import json
import random

import numpy as np
import pytest
from helpers import ODD_TEXTS, random_pairs, random_texts
from rapidfuzz.distance import OSA
from varied_texts import varied_pairs

import textsim
from textsim import explain, similarity, similarity_matrix, word_similarity
from textsim._lexicon.handle import builtin_wordnet
from textsim._lexicon.morphology import CARDINAL, OTHER, VERB
from textsim._measures import alignment
from textsim._metrics.pairs import WordPairs
from textsim._metrics.registry import ACROSS_CLASSES, METRICS, check_metric
from textsim._text.analysis import Analyser
from textsim._text.corpus import WordTable
from textsim._text.versions import NEWEST
from textsim._vectors import builtin

TAXONOMY = ["path", "lch", "wup", "res", "lin", "jcn", "lesk"]
every_metric = pytest.mark.parametrize("metric", METRICS)


@every_metric
def test_word_metrics_are_symmetric_and_bounded(metric):
    words = random.Random(0).sample(builtin_wordnet().lemmas, 150) + ODD_TEXTS
    for first, second in [("doctor", "professional"), *zip(words[::2], words[1::2], strict=True)]:
        score = word_similarity(first, second, metric=metric)
        assert 0 <= score <= 1
        assert score == word_similarity(second, first, metric=metric)


@every_metric
def test_equal_lemmas_score_one_and_unknown_words_nothing(metric):
    for first, second in [("dog", "dog"), ("Dogs", "dog"), ("was", "be"), ("zzzq", "zzzq")]:
        assert word_similarity(first, second, metric=metric) == 1
    assert word_similarity("zzzq", "dog", metric=metric) == 0


@pytest.mark.parametrize("metric", TAXONOMY)
def test_taxonomy_needs_a_common_class(metric):
    assert word_similarity("oxygen", "write", metric=metric) == 0
    assert word_similarity("good", "purple", metric=metric, pos="a") == 0


@pytest.mark.parametrize(
    ("word", "misreading"), [("was", "washington"), ("has", "hectare"), ("does", "deer")]
)
def test_auxiliaries_are_not_plural_nouns(word, misreading):
    assert word_similarity(word, misreading, metric="path") == 0


def test_hybrid_tells_similar_from_opposed_and_related():
    assert word_similarity("big", "large") > 0.8 > 0.3 > word_similarity("big", "little")
    assert word_similarity("decide", "decision") > 0.6
    assert word_similarity("hot", "cold", metric="relatedness") > word_similarity("hot", "cold")


@pytest.mark.parametrize(
    ("word", "near", "how"),
    [
        ("giraffes", "zebra", "lemma"),
        ("recieve", "get", "spelling"),
        ("catphoto", "photograph", "parts"),
        ("chipolata", "sausage", "definition"),
    ],
)
def test_borrowed_vectors_are_useful_and_reported(word, near, how):
    assert word_similarity(word, near, metric="embedding") > 0.35
    assert explain(word, near, metric="embedding").rows[0].note.startswith(how)


def test_own_function():
    calls = []

    def initials(first, second):
        calls.append((first, second))
        return {"c": 0.5, "d": -0.5}.get(first[0])

    assert similarity("cars and cars", "vans", metric=initials) == 0.5
    assert calls == [("car", "van")]
    assert word_similarity("van", "car", metric=initials) == 0.5
    assert (
        word_similarity("dog", "van", metric=initials)
        == word_similarity("x", "y", metric=initials)
        == 0
    )
    for bad in (2.0, float("nan"), "high"):
        with pytest.raises(ValueError, match="The metric gave"):
            word_similarity("car", "van", metric=lambda a, b, bad=bad: bad)


def test_the_papers_worked_example():
    rows = [
        (1, 5.80),
        (0.30, 5.23),
        (1, 3.57),
        (0.29, 0.85),
        (1, 0.09),
        (1, 0.28),
        (1, 0.45),
        (0.86, 1.29),
        (0, 0.06),
        (0, 1.39),
    ]
    words = [f"w{letter}" for letter in "bcdfghjklm"]
    best, idf = (
        {word: row[column] for word, row in zip(words, rows, strict=True)} for column in (0, 1)
    )
    score = similarity(
        " ".join(words), "zz", metric=lambda word, _: best[word], idf=idf, direction="first"
    )
    assert score == pytest.approx(0.6899, abs=5e-5)


def naive_direction(own, other, metric):
    wordnet = builtin_wordnet()

    def kept(words):
        return (
            [w for w in words if w.word_class != OTHER]
            or [w for w in words if not w.is_mark]
            or words
        )

    def score(a, b):
        phrases = [w.phrase for w in (a, b) if w.phrase]
        is_bound = len(phrases) == 2 and all(phrase.bound for phrase in phrases)
        if (a.lemma == b.lemma or a.form == b.form) and not is_bound:
            return 1.0
        for one, other in ((a, b), (b, a)):
            if one.phrase and one.phrase.key in (other.lemma, other.phrase and other.phrase.key):
                return 1.0
        across = metric.reach == ACROSS_CLASSES and max(a.word_class, b.word_class) < CARDINAL
        if not (across or a.word_class == b.word_class <= VERB):
            return 0.0
        table = WordTable([a, b], Analyser.of())
        return metric(WordPairs(table, np.array([0]), np.array([1])))[0]

    if not own:
        return float(not other)
    best = [max((score(a, b) for b in kept(other)), default=0) for a in kept(own)]
    return np.average(
        best, weights=[wordnet.idf[wordnet.lemma_ids.get(w.lemma, -1)] for w in kept(own)]
    )


@every_metric
def test_text_scores_equal_a_naive_loop(metric, monkeypatch):
    monkeypatch.setattr(alignment, "_CELLS_AT_ONCE", 50)
    pairs = random_pairs(25) + random.Random(0).sample(varied_pairs()[300:1500], 60)
    analysed = [Analyser.of()(pair) for pair in pairs]
    expected = [
        [naive_direction(*texts[::step], METRICS[metric]) for step in (1, -1)] for texts in analysed
    ]
    scores = textsim.SemanticSimilarity(metric, direction="separate", idf="builtin").transform(
        pairs
    )
    np.testing.assert_allclose(scores, expected, atol=1e-12)


@pytest.mark.parametrize("largest_tile", [1, 3, 64])
def test_equals_and_best_cosines_are_those_of_all_cells(largest_tile, monkeypatch):
    monkeypatch.setattr(alignment, "_LARGEST_TILE", largest_tile)
    monkeypatch.setattr(alignment, "_TOKENS_AT_ONCE", 500)
    batch = alignment.PairBatch.of(random_pairs(50) + varied_pairs()[::5], Analyser.of())
    own = textsim.WordVectors(["dog", "car", "big"], [[1, 2], [2, 1], [-1, 0]])
    for metric in map(check_metric, ["lexical", own, textsim.SentenceVectors()]):
        expected = np.zeros(len(batch.words))
        for cells in batch.cells():
            cells.matches(metric).improve(expected)
        np.testing.assert_array_equal(batch.best_scores([metric])[0], expected)


def test_corrections_are_the_likeliest_of_all_common_words():
    vectors, rng = builtin.builtin_vectors(NEWEST), random.Random(0)
    common = list(filter(str.isalpha, vectors.words[: builtin._COMMON_WORDS]))
    for word in rng.sample([word for word in common if len(word) > 5 and word.isascii()], 100):
        at = rng.randrange(len(word) - 1)
        start, one, other, end = word[:at], word[at], word[at + 1], word[at + 2 :]
        for middle in (other + one, one, one + "e", one + other + "e"):
            typed = start + middle + end
            near = [w for w in common if w[0] == typed[0] and OSA.distance(w, typed) <= 1]
            slips = sorted((builtin._slip(typed, w), vectors.rows[w]) for w in near)
            assert vectors._corrected(typed) == [row for _, row in slips[:1]]


@every_metric
def test_equal_texts_score_one(metric):
    texts = ODD_TEXTS + random_texts(10)
    assert np.diag(similarity_matrix(texts, metric=metric)).tolist() == [1] * len(texts)
    assert similarity("", "a dog", metric=metric) == similarity("the", "...", metric=metric) == 0


def test_weightless_words_count_equally():
    assert similarity("big dog", "dog", idf={"big": 0, "dog": 0}, metric="lexical") == 0.75


@pytest.mark.parametrize("direction", ["mean", "first", "second"])
def test_matrix_equals_single_scores(direction, monkeypatch):
    monkeypatch.setattr("textsim._scores.functions._TILE", 1)
    firsts, seconds = random_texts(9, 1), [*random_texts(6, 2), ""]
    expected = [[similarity(a, b, direction=direction) for b in seconds] for a in firsts]
    assert similarity_matrix(firsts, seconds, direction=direction).tolist() == expected
    assert similarity_matrix([], seconds).shape == (0, 7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "wpu"}, "Did you mean 'wup'"),
        ({"direction": "separate"}, "use one of 'mean'"),
        ({"idf": "fit"}, "for transformers"),
        ({"idf": {"a": -1}}, "0 or more"),
        ({"lexicon": "x"}, "Lexicon"),
        ({"tagger": "x"}, "function"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        similarity("a", "b", **options)


def test_bad_texts():
    with pytest.raises(ValueError, match="second text is missing"):
        similarity("a", None)
    with pytest.raises(ValueError, match="limit is 200,000"):
        similarity("a" * 200_001, "b")
    with pytest.raises(ValueError, match="in a list"):
        similarity_matrix("a lone text")


@every_metric
@pytest.mark.parametrize("direction", ["mean", "second"])
def test_explanations_add_up(metric, direction):
    for pair in random_pairs(8):
        explanation = explain(*pair, metric=metric, direction=direction)
        assert explanation.score == similarity(*pair, metric=metric, direction=direction)
        if any(text.strip() for text in pair):
            assert sum(row.contribution for row in explanation.rows) == pytest.approx(
                explanation.score
            )
        assert json.loads(json.dumps(explanation.to_dict()))["score"] == explanation.score


@pytest.mark.parametrize("metric", ["path", "wup", "res", "hybrid"])
def test_explanations_name_the_senses(metric):
    row = explain("the lion", "the tiger", metric=metric).rows[0]
    assert (row.sense, row.match_sense, row.ancestor) == ("lion.n.01", "tiger.n.02", "big_cat.n.01")


def test_explanations_keep_text_as_text():
    explanation = explain("<script>alert(1)</script> $x$", "\x1b[2J dog")
    assert "<script>" not in explanation._repr_html_()
    assert "&lt;script&gt;" in explanation._repr_html_()
    assert "\x1b" not in str(explanation)


def test_heat_map():
    from matplotlib.figure import Figure

    ax = explain("a big car", "an automobile").plot(ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["big", "car"]
    assert ax.images[0].get_array()[1, 0] > 0.8
