"""The judge, through the ready models: rewordings, exact facts, other languages and long texts."""

import random
from itertools import combinations, permutations

import numpy as np
import pytest
from helpers import random_pairs
from sklearn.base import clone

import textsim
from textsim._base.cache import clear_caches
from textsim._judge import long

TASKS = ["paraphrase", "entailment", "inference", "similarity"]
PAIRS = random_pairs(12)
REPORT = [
    "The council approved the new bridge on Monday.",
    "Work will begin in the spring.",
    "The old ferry is to be sold to a museum.",
    "Residents of the east bank had asked for a crossing for years.",
    "Cyclists will have a lane of their own.",
    "A toll of $2 will be charged to lorries.",
    "The mayor thanked the engineers for their patience.",
    "Two trees must be felled to make room for the ramp.",
    "The school nearby will get a safer footpath.",
    "Shops on the quay expect more customers.",
]


def scores(task, pairs, model=None):
    model = model or textsim.load_pretrained(task)
    return (model.predict if task == "similarity" else model.predict_proba)(pairs)


def accepted(task, *pairs):
    return textsim.load_pretrained(task).predict(pairs).tolist()


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("out of stock", "sold out", True),
        ("You must be at least 18", "You must be 18 or older", True),
        ("sign in", "log in", True),
        ("Call us if it fails", "Call us unless it fails", False),
        ("Sales rose by 5%", "Sales rose to 5%", False),
        ("She is the manager", "She was the manager", False),
        ("The dog bit the man", "The man bit the dog", False),
    ],
)
def test_rewordings_and_small_words(first, second, is_same):
    assert (textsim.compare(first, second).paraphrase > 0.5) == is_same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("$5", "€5"),
        ("500 mg", "500 g"),
        ("10² metres", "102 metres"),
        ("-4", "4"),
        ("3 March 2021", "4 March 2021"),
        ("3:30 am", "3:30 pm"),
        ("AB-12-34", "AB-34-12"),
        ("Bay 4-12", "Bay 12-4"),
        ("Flat 3, 12 Alder Road", "Flat 12, 3 Alder Road"),
        ("C++", "C#"),
        ("0042", "42"),
        ("half an hour", "40 minutes"),
        ("the fifth", "the 6th"),
        ("👍", "👎"),
        ("苹果", "香蕉"),
        ("over $5", "over €5"),
        ("50 mW", "50 MW"),
        ("20Mb", "20MB"),
        ("example.org/AbC", "example.org/abc"),
        ("aB3x", "Ab3X"),
        ("(50.00)", "50.00"),
    ],
)
def test_a_fact_that_differs_is_never_accepted(one, other):
    frame = "After a long talk with the landlord, we wrote {} on the form and sent it back."
    pair = frame.format(one), frame.format(other)
    assert accepted("paraphrase", pair) + accepted("entailment", pair, pair[::-1]) == [0, 0, 0]
    assert accepted("inference", pair) == ["contradiction"]


def test_any_two_amounts_are_the_same_only_if_they_are_equal():
    rng, pairs, expected = random.Random(0), [], []
    for _ in range(20):
        large, small, ratio = rng.choice([("kg", "g", 1000), ("hours", "minutes", 60)])
        n, slip = rng.randrange(2, 90), rng.choice([0, 1])
        pairs.append((f"The limit is {n} {large}.", f"The limit is {n * ratio + slip} {small}."))
        expected.append(1 - slip)
    assert accepted("paraphrase", *pairs) == accepted("entailment", *pairs) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2 kg", "2000 g"),
        ("3pm", "15:00"),
        ("a dozen", "12"),
        ("Example.org/AbC", "example.ORG/AbC"),
        ("AB3X", "ab3x"),
        ("3 March 2021", "2021-03-03"),
        ("2 hours 30 minutes", "150 minutes"),
        ("$5.50", "5 dollars and 50 cents"),
    ],
)
def test_a_fact_in_another_form_is_the_same_wording(one, other):
    comparison = textsim.compare(f"The form says {one}.", f"The form says {other}.")
    assert min(comparison.paraphrase, comparison.entailment) > 0.95
    assert comparison.similarity == 1


def test_a_repeated_number_is_not_the_same_wording(passes):
    scores("paraphrase", [pair := ("The scores were 3 3 4", "The scores were 3 4")])
    assert passes == [pair]


def test_a_bound_may_follow_from_another_but_is_not_the_same():
    pair = "More than 200 people came.", "More than 100 people came."
    assert accepted("paraphrase", pair) + accepted("entailment", pair) == [0, 1]


@pytest.mark.parametrize(
    "pair",
    [
        ("Der Laden ist geöffnet.", "Der Laden ist nicht geöffnet."),
        ("La tienda está abierta.", "La tienda está cerrada."),
        ("商店开门了。", "商店没开门。"),
        ("Магазин открыт.", "Магазин не открыт."),
        ("The shop is open.", "Le magasin est ouvert."),
    ],
)
def test_outside_english_only_the_same_wording_is_accepted(pair):
    comparison = textsim.compare(*pair)
    assert max(comparison.paraphrase, comparison.entailment, comparison.contradiction) < 0.1
    assert "not English" in comparison.differences[0]
    same = textsim.compare(pair[1], f" {pair[1].lower()}")
    assert min(same.paraphrase, same.entailment) > 0.95
    assert not same.differences


def test_outside_english_similarity_still_ranks():
    text = "Der Laden ist am Montag geöffnet."
    others = "Am Montag ist der Laden geöffnet.", "Meine Katze schläft auf dem Sofa."
    near, far = scores("similarity", [(text, other) for other in others])
    assert near > far + 0.3


def test_names_and_brands_are_not_another_language():
    pair = "Is Zyxtrel Vantoma costly?", "Is Zyxtrel Vantoma expensive?"
    assert accepted("paraphrase", pair) == [1]


def test_empty_texts():
    assert accepted("paraphrase", ("", " "), ("", "A dog"), ("...", "A dog")) == [1, 0, 0]
    assert accepted("entailment", ("", "A dog"), ("", "A dog barks. " * 99)) == [0, 0]
    assert scores("paraphrase", []).shape == (0, 2)


@pytest.mark.parametrize("place", [0, 4, 9])
def test_one_changed_sentence_decides_wherever_it_stands(place):
    edits = {
        0: ("On Monday the council gave the new bridge its approval.", "approved", "rejected"),
        4: ("There will be a separate lane for cyclists.", "will have", "will not have"),
        9: ("More customers are expected by shops on the quay.", "more", "fewer"),
    }
    reworded, old, new = edits[place]
    text = " ".join(REPORT)
    same, changed = (
        text.replace(REPORT[place], own) for own in (reworded, REPORT[place].replace(old, new))
    )
    assert accepted("paraphrase", (text, same), (text, changed)) == [1, 0]
    assert accepted("inference", (text, same), (text, changed)) == ["entailment", "contradiction"]


def test_case_that_is_a_value_counts_in_a_long_text():
    pair = tuple(" ".join([*REPORT, f"The lamps draw 5 {unit}."]) for unit in ("mW", "MW"))
    assert accepted("paraphrase", pair) == [0]


def test_a_part_follows_from_a_long_text_but_is_not_the_same():
    whole, part = " ".join(REPORT * 2), " ".join(REPORT[:7])
    assert accepted("entailment", (whole, part), (part, whole)) == [1, 0]
    assert accepted("paraphrase", (whole, part)) == [0]


@pytest.mark.parametrize("filler", ["word ", "7 ", "x9", "é"])
def test_the_end_of_an_endless_sentence_is_read(filler):
    start = filler * (3000 // len(filler))
    assert accepted("paraphrase", (f"{start} and it is open", f"{start} and it is shut")) == [0]


def test_a_claim_is_judged_against_its_evidence(passes):
    source = "Nothing else was on the agenda. " * 200 + "The board dismissed its chairman in May."
    model = textsim.load_pretrained("entailment")
    assert model.predict([(source, "The chairman was fired.")]).tolist() == [1]
    assert passes == [("The board dismissed its chairman in May.", "The chairman was fired.")]
    assert model.explain(source, "The chairman was fired.").evidence == passes[0][0]


def test_shortlists_find_what_a_search_of_every_sentence_finds(monkeypatch):
    pair = " ".join(REPORT), " ".join(f"{text[:-1]}, they say." for text in REPORT[::-1])
    by_shortlist = scores("paraphrase", [pair])
    monkeypatch.setattr(long, "_MOST_SEARCHES", 100)
    clear_caches()
    np.testing.assert_array_equal(scores("paraphrase", [pair]), by_shortlist)


def test_only_the_sentences_that_differ_cost_a_pass(passes):
    lines = [f"Room {n} is on the left." for n in range(300)]
    text = " ".join(lines)
    assert accepted("paraphrase", (text, text.replace("150 is on the left", "150 is shut"))) == [0]
    assert len(passes) <= 2


def test_compare_takes_its_four_numbers_from_one_pass(passes):
    pair = "The shop is shut. It is late.", "The shop is closed. It is late."
    comparison = textsim.compare(*pair)
    assert len(passes) == 1
    assert comparison.similarity == scores("similarity", [pair])[0]
    assert comparison.paraphrase == scores("paraphrase", [pair])[0, 1]
    assert comparison.entailment == scores("entailment", [pair])[0, 1]
    assert comparison.contradiction == scores("inference", [pair])[0, 0]


def test_short_texts_on_other_subjects_are_not_the_same():
    texts = ["Auto-renew is off", "Accidental damage", "Forgot password", "out of the blue", "ETD"]
    texts += ["Log out everywhere", "The walls are paper thin", "Mind the step", "Free parking"]
    pairs = list(combinations(texts, 2))
    assert not any(accepted("paraphrase", *pairs))
    assert np.mean(accepted("entailment", *permutations(texts, 2))) < 0.1
    assert scores("similarity", pairs).mean() < 0.2


def test_unlike_initials_are_not_the_same():
    pairs = list(combinations(["KPI", "HVAC", "SLA", "RSVP", "MRI", "CRM"], 2))
    assert not any(accepted("paraphrase", *pairs) + accepted("entailment", *pairs))


def test_a_long_shared_opening_does_not_hide_what_follows():
    opening = "You answer for the billing desk of a small water company, so be brief and polite: "
    ends = "How do I pay?", "How do I complain?", "How can I make a payment?"
    pairs = [(opening + ends[0], opening + end) for end in ends[1:]]
    assert accepted("paraphrase", *pairs) == [0, 1]


def test_inference_has_three_answers():
    pairs = [("I own a poodle", "I have a dog"), ("I have a dog", "I own a poodle")]
    pairs += [("It is shut", "It is open")]
    assert accepted("inference", *pairs) == ["entailment", "neutral", "contradiction"]


def test_a_typed_separator_is_text():
    assert accepted("entailment", ("It rains. [SEP] It snows.", "It is [SEP] sunny.")) == [0]


@pytest.mark.parametrize("task", ["paraphrase", "similarity"])
def test_symmetry_is_exact(task):
    pairs = [*PAIRS, (" ".join(REPORT), " ".join(REPORT[1:]).replace("spring", "autumn"))]
    np.testing.assert_array_equal(scores(task, pairs), scores(task, [p[::-1] for p in pairs]))


@pytest.mark.parametrize("task", TASKS)
def test_scores_are_the_same_alone_and_from_a_small_saved_file(task, tmp_path):
    together = scores(task, PAIRS).tolist()
    textsim.save(textsim.load_pretrained(task), path := tmp_path / "copy.textsim")
    copy = textsim.load(path)
    clear_caches()
    assert [scores(task, [pair], copy).tolist()[0] for pair in PAIRS] == together
    assert path.stat().st_size < 10_000


def test_a_clone_learns_other_labels_and_keeps_facts_exact():
    rows = [("a big car", "a large car", "ok"), ("I own a poodle", "I own a dog", "ok")]
    rows += [("It is hot", "It is cold", "no"), ("a big car", "green tea", "no")]
    model = clone(textsim.load_pretrained()).fit(
        [r[:2] for r in rows] * 5, [r[2] for r in rows] * 5
    )
    pairs = [("She plays the violin", "She plays an instrument"), ("It costs $5", "It costs €5")]
    assert model.predict(pairs).tolist() == ["ok", "no"]
    rated = clone(textsim.load_pretrained("similarity")).fit([r[:2] for r in rows], [5, 4, 2, 1])
    assert rated.predict([("a small boat", "a little boat")])[0] > 3


@pytest.mark.parametrize("task", TASKS)
def test_the_most_accurate_network_is_the_judge(task):
    model = textsim.load_pretrained(task, neural=True)
    np.testing.assert_array_equal(scores(task, PAIRS, model), scores(task, PAIRS))
