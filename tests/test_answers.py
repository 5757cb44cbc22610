"""Claims, sources, and the verdicts of check_support and check_answers."""

import calendar
import datetime
import json
import pickle
import random
import re

import numpy as np
import pytest
from helpers import ODD_TEXTS

import textsim
from textsim import check_answers, check_support
from textsim._answers import checking
from textsim._answers.claims import statements_of
from textsim._answers.records import told
from textsim._answers.source import passages_of
from textsim._answers.talk import asserted
from textsim._answers.weighing import answer_score

STORY = [
    "Greta was saving for a telescope.",
    "The shop in Bergen had lowered its price to $180.",
    "The first night was cloudy.",
    "Her uncle will borrow it in May.",
]
SOURCE = " ".join(STORY)
PLANS = """| Plan | Price | Seats | Audit log |
|---|---|---|---|
| Basic | $5 | 1 | No |
| Pro | $20 | 5 | Yes |
| Pro Max | $30 | 20 | Yes |"""
CAFE = {
    "name": "Bella",
    "OutdoorSeating": False,
    "WiFi": None,
    "TakeOut": True,
    "parking": {"garage": False, "street": True},
    "dishes": ["soup", "bread"],
    "opened": datetime.date(2019, 3, 4),
}


def verdicts(source, answer, **options):
    return [claim.verdict for claim in check_support(source, answer, **options)]


@pytest.mark.parametrize(
    "written",
    [
        "The night was cloudy [1].",
        "The night was cloudy.[1][2]",
        "The night was cloudy [Source 2, 3].",
        "The night was cloudy (Passage 2).",
        "The night was cloudy (see passages 1 and 2).",
        "The night was cloudy (source: notes.pdf).",
        "The night was cloudy【4:0†source】.",
        "The night was [cloudy](https://example.org/a_b).",
        "The night was cloudy ([1](https://example.org)).",
        "The night was cloudy ([source](https://example.org)).",
        "The night was cloudy. https://example.org/night",
        "According to the provided context, the night was cloudy.",
        "The night was cloudy, as stated in passage 3.",
        "Sure! Passage 1 says that the night was **cloudy**.",
        "> 1. Step 1: However, the night was `cloudy`.",
        "I don't know, but the night was cloudy.",
        "Did you know that the night was cloudy?",
        "I'm sorry to say that the night was cloudy.",
    ],
)
def test_only_the_claim_is_left(written):
    (claim,) = [own.text for own in statements_of(written) if own.text]
    assert claim.lower().rstrip(".?") == "the night was cloudy"


@pytest.mark.parametrize(
    "text",
    [
        "Sure! Here is a summary:",
        "Here is a summary in 80 words.",
        "I hope this helps",
        "I don’t know.",
        "I'm sorry, but I can't answer that.",
        "The provided passages do not mention the price of the telescope.",
        "Unable to answer based on given passages.",
        "Without more information, it is impossible to provide an answer.",
        "Would you like to know more about the refund policy?",
        "Let me know if you have any other questions!",
        "## Opening hours",
        "```python\nprint('It rains.')\n```",
        "Sources:\n[1] https://example.org",
    ],
)
def test_no_claim(text):
    claims = check_support(SOURCE, text)
    assert {(claim.verdict, claim.probability) for claim in claims} == {("no claim", 1)}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I hope you enjoy the free parking", "parking"),
        ("I hope you enjoy the rooftop pool!", "pool"),
        ("Would you like to use your $50 voucher?", "$50"),
        ("Feel free to return it within 90 days.", "90"),
        ("Thanks to the new law, taxes fell.", "taxes"),
        ("The shop shuts at nine, right?", "nine"),
        ("Police were unable to determine the cause.", "cause"),
        ("The hotel has a pool and its price is not specified.", "pool"),
        ("Here is the thing: the shop has closed.", "closed"),
        ("Apply at https://example.org/jobs.", "example.org/jobs"),
    ],
)
def test_a_claim_inside_talk_is_kept(text, word):
    assert word in asserted(text)


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("The kit has: 1. a tent, 2. a stove.", ["The kit has: a tent, a stove."]),
        ("The kit has:\n\n1. a tent\n2. a stove", ["The kit has: a tent", "The kit has: a stove"]),
        ("The kit has the following:\n• Rope", ["The kit has: Rope"]),
        ("You must not:\n- Leave the stove on.", ["You must not: Leave the stove on."]),
        ("## Pro plan\r\n- Price: $20", ["Pro plan: Price: $20"]),
        (
            "Anna left. She is ill. Her dog stayed.",
            ["Anna left.", "Anna is ill.", "Anna's dog stayed."],
        ),
        ("The kit is new. It is wise to wait.", ["The kit is new.", "It is wise to wait."]),
    ],
)
def test_a_claim_is_read_with_what_leads_to_it(answer, claims):
    assert [own.text for own in statements_of(answer) if own.text] == claims


def test_no_word_is_dropped():
    rng = random.Random(0)
    marks = [
        "\n",
        "\n\n",
        "\r\n",
        "\n- ",
        "\n  1. ",
        "\n# ",
        "\n```\n",
        " | ",
        "\n|-|-|\n",
        "\n    ",
    ]
    marks += [
        ". ",
        "**",
        "\n" + "> " * 30,
        "\n[x]: ",
        "<div>",
        ":\n",
        "\n===\n",
        "\x0c",
        "\r",
        "? ",
    ]
    for _ in range(150):
        answer = "".join(f"word{n}x{rng.choice(marks)}" for n in range(12))
        spans = list(dict.fromkeys(own.span for own in statements_of(answer)))
        found = re.findall(r"word\d+", " ".join(answer[slice(*span)] for span in spans))
        assert found == [f"word{n}" for n in range(12)], answer


def test_copies_are_accepted_and_their_negations_rejected():
    claims = check_support(STORY, SOURCE)
    assert [(c.text, c.evidence, c.passages, c.probability) for c in claims] == [
        (text, (text,), (n,), 1) for n, text in enumerate(STORY)
    ]
    assert [SOURCE[slice(*claim.span)] for claim in claims] == STORY
    denials = re.sub(r"\b(was|will|had)\b", r"\1 not", SOURCE)
    assert verdicts(SOURCE, denials) == ["contradicted"] * len(STORY)


@pytest.mark.parametrize(
    ("source", "claim", "verdict"),
    [
        (SOURCE, "A shop in Bergen cut the price to 180 dollars.", "supported"),
        (SOURCE, "The shop in Bergen lowered its price to $150.", "contradicted"),
        (SOURCE, "Greta also plays the violin in an orchestra.", "unsupported"),
        ("The lamp draws 5 mW.", "The lamp draws 5 MW.", "contradicted"),
        ("It is a myth that bats are blind.", "Bats are blind.", "contradicted"),
        ("Bats are blind. This is false.", "Bats are blind.", "contradicted"),
        ("## Myths\n\n- Bats are blind.", "Bats are blind.", "contradicted"),
        ("Bats are blind. It is wrong to hunt them.", "Bats are blind.", "supported"),
        ("Refunds are given only if the seal is intact.", "Refunds are given.", "unsupported"),
        ("Der Laden ist heute offen.", "Der Laden ist heute nicht offen.", "unsupported"),
        ("Es regnet. Der Laden ist heute offen.", "Der Laden ist heute offen [1].", "supported"),
        (CAFE, "Bella has outdoor seating.", "contradicted"),
        (json.dumps({"OutdoorSeating": False}), "It has no outdoor seating.", "supported"),
        (CAFE, "Bella serves soup and offers takeout, bread and outdoor seating.", "contradicted"),
        (CAFE, "Bella offers takeout but has no outdoor seating.", "supported"),
        (CAFE, "Bella does not offer takeout.", "contradicted"),
        (CAFE, "Bella has Wi-Fi.", "unsupported"),
        (CAFE, "Bella has no WiFi.", "unsupported"),
        (CAFE, "Bella has garage parking.", "contradicted"),
        (CAFE, "Bella has street parking.", "supported"),
        (CAFE, "Bella opened in March 2019.", "supported"),
        (CAFE, "There is no outdoor seating, and the takeout is available.", "supported"),
        (CAFE, "Bella has a rooftop pool.", "unsupported"),
        (CAFE, "It hosts open mic nights.", "unsupported"),
        ("Ivo, 37, lived on a 35-foot boat.", "The 37-year-old lived on a boat.", "supported"),
        (PLANS, "The Pro plan costs $20.", "supported"),
        (PLANS, "The Pro plan costs $5.", "contradicted"),
        (PLANS, "Pro costs $30.", "contradicted"),
        (PLANS, "Pro Max costs $30.", "supported"),
        (PLANS, "Basic has 5 seats.", "contradicted"),
        (PLANS, "Basic has an audit log.", "contradicted"),
        (
            [{"item": "Lamp", "price": "$9"}, {"item": "Desk", "price": "$70"}],
            "The lamp is $70.",
            "contradicted",
        ),
        (
            {"Lamp": {"price": "$9"}, "Desk": {"price": "$70"}},
            "The lamp costs $70.",
            "contradicted",
        ),
    ],
)
def test_verdicts(source, claim, verdict):
    assert verdicts(source, claim) == [verdict]


@pytest.mark.parametrize(
    ("source", "claim", "lost"),
    [
        ("The shop is in Fresno, CA.", "The shop is in California.", ()),
        ("The shop is in Fresno, CA.", "The shop is in Oregon.", ("Oregon",)),
        ("Ana left the UK for the U.S.", "Ana left Britain for the United States.", ()),
        ("The cafe has Wi-Fi.", "The cafe has WiFi.", ()),
        ("Swish the tea gently.", "Swishing the tea.", ()),
        ({"open": dict.fromkeys(calendar.day_name, "9-5")}, "It is open seven days a week.", ()),
    ],
)
def test_words_are_found_in_other_forms(source, claim, lost):
    ((_, evidence),) = checking.cases_of(checking.Index(passages_of(source, "")), claim)
    assert evidence.lost == lost


def test_only_what_reviewers_think_may_be_freely_worded():
    def is_free(source, claim):
        ((_, evidence),) = checking.cases_of(checking.Index(passages_of(source, "")), claim)
        return evidence.sums_up_reviews

    review = "I loved the soup. My wife waited an hour for hers."
    assert is_free({"reviews": [review]}, "Customers praise the soup.")
    assert not is_free({"reviews": [review]}, "The soup is organic.")
    assert not is_free(review, "Customers get the soup free.")


def test_a_pronoun_stands_for_the_subject_before_it():
    source = "Anna joined in 2010. Beth joined in 2012. She won the prize."
    assert verdicts(source, "Beth joined in 2012. She won the prize.")[1] == "supported"
    assert (
        verdicts("Anna sings. Beth won the prize.", "Anna sings. She won the prize.")[1]
        != "supported"
    )


def test_a_table_in_an_answer_is_checked_by_row():
    answer = PLANS.replace("| 5 |", "| 6 |")
    assert verdicts(PLANS, answer) == ["no claim", "supported", "contradicted", "supported"]


def test_records_as_sentences():
    record = {
        "id": 7,
        "in_stock": False,
        "tags": [],
        "hours": {"Mon": "9:0-17:0", "Tue": "9:0-17:0"},
    }
    assert [field.text for field in told(record)] == [
        "The id is 7.",
        "id 7 is not in stock.",
        "id 7 has no tags.",
        "The mon and tue hours of id 7 is 9:00 to 17:00.",
    ]


def test_reasons():
    def reasons(source, claim):
        return check_support(source, claim, why=True)[0].reasons

    claim = "The shop in Lisbon had lowered its price."
    assert reasons(STORY, claim)[0] == "not in the source: Lisbon (it has Bergen)"
    assert reasons(PLANS, "The Pro plan costs $5.")[0] == "amounts differ: $20, $5"
    assert reasons("Es regnet nicht.", "Der Laden ist heute offen.")[0].startswith("not English")
    assert reasons("", claim) == ("the source is empty",)
    assert check_support(STORY, claim)[0].reasons == ()


def test_any_entailment_model_will_do():
    class ThreeWay:
        classes_ = np.array(["contradiction", "entailment", "neutral"])

        def predict_proba(self, X):
            self.seen = X
            return np.tile([0.7, 0.1, 0.2], (len(X), 1))

    model = ThreeWay()
    (claim,) = check_support(SOURCE, "It was cloudy [1].", model=model)
    assert (claim.probability, claim.verdict) == (0.1, "contradicted")
    assert model.seen == [(STORY[2], "It was cloudy.")]


def test_a_source_at_the_limit():
    filler = " ".join(f"Crate {n} was not opened on day {n % 31}." for n in range(5400))
    source = f"{filler[:100_000]}. The old vault is empty. {filler[:99_000]}"
    (claim,) = check_support(source, "The vault is empty.")
    assert (claim.evidence, claim.probability > 0.9) == (("The old vault is empty.",), True)
    with pytest.raises(ValueError, match=r"The source has 39.* limit is 200,000"):
        check_support([source, source], "It is.")


def test_empty_and_odd_texts():
    assert check_support(SOURCE, " ") == []
    for empty in ("", [], {}):
        assert [(c.probability, c.evidence) for c in check_support(empty, "It rains.")] == [(0, ())]
    for text in ODD_TEXTS:
        for source in (f"{text}. {SOURCE} {text}", {text: text, "a": [{text: None}, [text], 1]}):
            claims = check_support(source, f"{text}:\n- {text}\n\nIt {text}")
            assert claims
            assert all(0 <= claim.probability <= 1 for claim in claims)


@pytest.mark.parametrize(
    ("source", "answer", "model", "message"),
    [
        (None, "a", None, "The source is missing"),
        (["a", 3], "a", None, r"source\[1\] is int"),
        ("a", ["a"], None, "The answer is list"),
        ("a", "a", "entailment", "must have predict_proba"),
        ("a", "a", textsim.PairClassifier(), "for paraphrase, not entailment"),
        ("a", "a", textsim.PairClassifier("entailment"), "not fitted"),
    ],
)
def test_bad_input(source, answer, model, message):
    with pytest.raises(ValueError, match=message):
        check_support(source, answer, model=model)


def test_a_batch_agrees_with_single_calls_and_reads_each_source_once(monkeypatch):
    sources = [STORY, CAFE, list(STORY), dict(CAFE)]
    answers = [STORY[0], "Bella has outdoor seating.", "Hi! The night was clear.", "I don't know."]
    alone, read, index = list(map(check_support, sources, answers)), [], checking.Index
    monkeypatch.setattr(checking, "Index", lambda own: read.append(own) or index(own))
    results = check_answers(iter(sources), iter(answers), n_jobs=2)
    assert ([result.claims for result in results], len(read)) == (alone, 2)
    assert [(own.verdict, own.supported) for own in results] == [
        ("supported", True),
        ("contradicted", False),
        ("contradicted", False),
        ("no claim", True),
    ]
    assert pickle.loads(pickle.dumps(results)) == results
    assert check_answers(CAFE, answers[1:2], threshold=0)[0].supported


def test_a_score_allows_for_length_but_not_for_a_plain_fault():
    assert answer_score([0.45]) < 0.5 < answer_score([0.45] + [0.95] * 10)
    assert answer_score([0.1] + [0.98] * 100) < 0.5
    # Copies raise no false alarms, so they excuse nothing; and two faults are worse than one.
    assert answer_score([0.45] + [1] * 20) < 0.5
    assert answer_score([0.3, 0.3, 0.9]) < answer_score([0.3, 0.9, 0.9])


def test_a_bad_row_does_not_stop_the_others():
    with pytest.warns(UserWarning, match="Not checked") as caught:
        results = check_answers(["x" * 200_001, SOURCE, SOURCE], [STORY[0], None, STORY[0]])
    assert [own.verdict for own in results] == ["not checked", "not checked", "supported"]
    assert results[0].error.startswith("sources[0] has 200,001 characters")
    assert (results[0].score, results[0].supported, len(caught)) == (0, False, 2)


@pytest.mark.parametrize(
    ("sources", "answers", "options", "message"),
    [
        (["a"], "a", {}, "Put a single answer in a list"),
        (["a", "b"], ["a"], {}, "2 sources for 1 answers"),
        (["a"], ["a"], {"threshold": 50}, "threshold must be a number from 0 to 1"),
    ],
)
def test_bad_batches(sources, answers, options, message):
    with pytest.raises(ValueError, match=message):
        check_answers(sources, answers, **options)


def test_a_notebook_shows_text_as_text():
    (result,) = check_answers("The <i onclick=x> tag is old.", ["The <script> tag costs $5 or $6."])
    for shown in (result, result.claims, result.claims[0]):
        page = shown._repr_html_()
        assert ("&lt;script&gt;" in page, "&lt;i onclick" in page, "<mark" in page) == (True,) * 3
