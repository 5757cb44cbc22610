import numpy as np
import pytest

from textsim._base.labels import label_key, positive_label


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
