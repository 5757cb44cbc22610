import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import textsim
from textsim._base.labels import Labels, label_key, positive_label
from textsim.datasets import read_pairs
from textsim.evaluation import compare_pairs, evaluate_pairs


@pytest.mark.parametrize(
    "spellings",
    [
        [1, 1.0, "1", "1.0", "1,0", "1E+00", True, np.True_, np.float32(1), "TRUE", " Yes "],
        [0, -0.0, "0", False, "false", "NO"],
        ["Neutral", " neutral", "NEUTRAL"],
        [2, 2.0, "2"],
    ],
)
def test_spellings_of_one_label_share_a_key(spellings):
    assert len({label_key(spelling) for spelling in spellings}) == 1


def test_different_labels_have_different_keys():
    labels = [0, 1, -1, 10, "1_0", 0.5, "inf", "entailment", "not_entailment", 2**60, 2**60 + 1]
    assert len({label_key(label) for label in labels}) == len(labels)


@pytest.mark.parametrize(
    ("positive", "others"),
    [
        (1, [0]),
        (1, [-1]),
        (True, [False]),
        ("Yes", ["No"]),
        ("duplicate", ["not_duplicate"]),
        ("PARAPHRASE", ["unrelated"]),
        ("entailment", ["contradiction", "neutral"]),
        ("Correct", ["INCORRECT"]),
        ("supported", ["hallucinated"]),
        ("supported", ["unsupported", "contradicted"]),
        ("faithful", ["unfaithful"]),
        ("relevant", ["irrelevant"]),
        ("MATCH", ["no match"]),
        ("PASS", ["FAIL"]),
        ("not_hallucinated", ["hallucinated"]),
        # Released models decide so, and no newer word may change that.
        ("duplicate", ["ok"]),
        ("similar", ["correct"]),
    ],
)
def test_usual_positive_label_is_found_in_any_order(positive, others):
    assert positive_label([positive, *others, positive]) is positive
    assert positive_label([*others, positive]) is positive


@pytest.mark.parametrize("labels", [["alike", "unlike"], ["yes", "duplicate"], ["no"]])
def test_unclear_positive_label_is_not_guessed(labels):
    with pytest.raises(ValueError, match=f"labels '{labels[0]}'.*pos_label=.*--pos-label"):
        positive_label(np.array(labels))


def test_given_label_comes_back_as_the_data_spells_it():
    assert positive_label([0, 1], "0") == 0
    assert positive_label(["Alike", "Unlike"], "alike") == "Alike"
    assert positive_label(["a", "A"], "A") == "A"


def test_given_label_must_be_present_unless_there_is_only_one():
    assert positive_label(["unlike"], "alike") == "alike"
    with pytest.raises(ValueError, match=r"'same' is not .* 'alike', 'unlike'"):
        positive_label(["alike", "unlike"], "same")


@pytest.mark.parametrize(
    ("values", "kind", "counts", "positive"),
    [
        ("yes,no,no,n", "binary", {"yes": 1, "no": 3}, "yes"),
        ("Yes,Y,no,N", "binary", {"Yes": 2, "no": 2}, "Yes"),
        ("same,different", "binary", {"same": 1, "different": 1}, "same"),
        ("match,match,no match,Same,0,No-Match", "binary", {"match": 3, "no match": 3}, "match"),
        ("T,F", "binary", {"T": 1, "F": 1}, "T"),
        (
            "equivalent,not_equivalent",
            "binary",
            {"equivalent": 1, "not_equivalent": 1},
            "equivalent",
        ),
        ("entailment,Neutral,neutral,contradiction", "three-way", None, None),
        ("same,similar,different", "classes", None, None),
        ("yes,no,maybe", "classes", None, None),
        ("pass,Pass,fail", "binary", {"pass": 2, "fail": 1}, "pass"),
        ("yes,no,invalid", "classes", None, None),
        ("supported,unsupported,contradicted", "classes", None, None),
        ("E,N,C", "classes", None, None),
        ("1,2,3,4.0,5", "classes", None, None),
        ("1,2.5,5", "ratings", None, None),
    ],
)
def test_what_a_column_is(values, kind, counts, positive):
    labels = Labels(values.split(","))
    assert (labels.kind, labels.positive()) == (kind, positive)
    assert len(labels.counts) == len(counts or set(values.lower().split(",")))
    assert counts is None or labels.counts == counts


def labels_read(labels, header="a,b,label", **options):
    rows = [f"Text number {n}.,Another text {n}.,{label}" for n, label in enumerate(labels)]
    Path("pairs.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    return read_pairs("pairs.csv", **options)[1].tolist()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("yes no no n", [1, 0, 0, 0]),
        ("Yes Y no N", [1, 1, 0, 0]),
        ("y n Y", ["y", "n", "y"]),
        (
            "same different same y N different",
            ["same", "different", "same", "same", *["different"] * 2],
        ),
        ("1 1 0 0 same different", [1, 1, 0, 0, 1, 0]),
        ("same different same. ｓａｍｅ same", ["same", "different", *["same"] * 3]),
        ("４．５ 1", [4.5, 1.0]),
        ("1 2 3", ["1", "2", "3"]),
        ("1 2.5 4.75", [1.0, 2.5, 4.75]),
    ],
)
def test_labels_in_a_file(labels, expected):
    read = labels_read(labels.split())
    assert (read, type(read[0])) == (expected, type(expected[0]))


def test_ratings_in_a_file():
    assert labels_read(["3", "1", "5"], ratings=True) == [3.0, 1.0, 5.0]
    assert labels_read(["3.5", "1", "5"], "a,b,score") == [3.5, 1.0, 5.0]
    assert labels_read(["3.5", "1.25", "5"], "") == [3.5, 1.25, 5.0]
    assert labels_read(["yes,2", "no,4"], "a,b,label,rating", ratings=True) == [2.0, 4.0]
    with pytest.raises(ValueError, match=r"line 3.*expected a rating, but got 'good'"):
        labels_read(["3", "good", "5"], ratings=True)


def test_ratings_with_a_gap_are_not_dropped_silently():
    Path("pairs.csv").write_text(
        "a,b,score\nIt is.,It was.,2.5\nIt is.,I am.,n/a\nI am.,I was.,1.5\n"
    )
    with pytest.warns(UserWarning, match="left out the ratings in the column 'score'.*line 3"):
        assert read_pairs("pairs.csv")[1] is None


def hugging_face_file(names, codes):
    table = pa.table(
        {
            "sentence1": ["It rains."] * len(codes),
            "sentence2": ["It is wet."] * len(codes),
            "label": codes,
        }
    )
    features = {"label": {"names": names, "_type": "ClassLabel"}, "sentence1": {"dtype": "string"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(metadata), "pairs.parquet")
    return "pairs.parquet"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["entailment", "not_entailment"], ["entailment", "not_entailment"]),
        (["not_equivalent", "equivalent"], [0, 1]),
        (["correct", "incorrect"], ["correct", "incorrect"]),
        (["entailment", "neutral", "contradiction"], ["entailment", "neutral"]),
    ],
)
def test_hugging_face_classes(names, expected):
    with pytest.warns(UserWarning, match=r"left out 1 row .*row 2"):
        assert read_pairs(hugging_face_file(names, [0, -1, 1]))[1].tolist() == expected
    X, y = read_pairs(hugging_face_file(names, [-1, -1]))
    assert (len(X), y) == (2, None)


def test_fit_reads_spellings_as_a_file_does(data):
    y = np.where(data[1] == "duplicate", "yes", "no").tolist()
    y[y.index("no")] = "n"
    with pytest.warns(UserWarning, match="'n' as 'no'"):
        assert textsim.PairClassifier().fit(data[0], y).classes_.tolist() == ["no", "yes"]


CLASSIFIERS = [
    (textsim.PairClassifier(), [("a", "a"), ("a", "b")] * 2),
    (textsim.ThresholdClassifier(), [[1], [0]] * 2),
    (textsim.VotedPerceptron(), [[1], [0]] * 2),
]


@pytest.mark.parametrize(("model", "X"), CLASSIFIERS)
@pytest.mark.parametrize("wrap", [list, np.array, pd.Series])
def test_missing_labels_and_ratings_are_refused(model, X, wrap):
    with pytest.raises(ValueError, match="row 1 is missing"):
        model.fit(X, wrap(["yes", np.nan, "no", np.nan]))
    with pytest.raises(ValueError, match=r"holds ratings .*PairRegressor"):
        model.fit(X, wrap([1.5, 2, 1.5, 2]))


def test_ratings_are_refused_as_strings_too():
    with pytest.raises(ValueError, match="holds ratings"):
        textsim.PairClassifier().fit(CLASSIFIERS[0][1], ["1.5", "2", "1.5", "2"])


@pytest.mark.parametrize(("model", "X"), CLASSIFIERS)
@pytest.mark.parametrize(
    ("y", "kind"),
    [
        (pd.Series([True, False] * 2, dtype="boolean"), "b"),
        (pd.Series([1, 0] * 2, dtype="Int64"), "i"),
        (pd.Series([1, 0] * 2, dtype="category"), "i"),
        (pl.Series([True, False] * 2), "b"),
    ],
)
def test_labels_come_back_in_their_own_type(model, X, y, kind):
    assert model.fit(X, y).predict(X).dtype.kind == kind
    with pytest.raises(ValueError, match="row 3 is missing"):
        model.fit(X, pd.Series([1, 0, 1, None], dtype="Int64"))


def test_a_two_label_model_is_evaluated_on_three():
    model = textsim.load_pretrained("entailment")
    X = [("A dog runs", second) for second in ("A dog runs", "Tea is hot", "A dog does not run")]
    assert evaluate_pairs(model, X, ["entailment", "neutral", "contradiction"]).accuracy == 1
    assert evaluate_pairs(model, X, ["0", "1", "2"], pos_label="0").f1 == 1
    assert compare_pairs(model, model, X, ["entailment", "neutral", "contradiction"]).first == 1
    with pytest.raises(ValueError, match="name y's positive one"):
        evaluate_pairs(model, X, ["0", "1", "2"])
