"""deduplicate, on texts and on records."""

import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_TEXTS, random_texts

from textsim import deduplicate
from textsim._search import blocking, sameness
from textsim._search.deduplication import Contradiction


def cases(table):
    return [line.strip().split(" | ") for line in table.strip().splitlines()]


def pairs(links):
    return [link[:2] for link in links]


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
    ("first", "second"),
    cases("""
        Give the patient Naloxone at once | Give the patient Naltrexone at once
        give the patient naloxone at once | give the patient naltrexone at once
        The office is on Fifth Avenue | The office is on Sixth Avenue
        See chapter XXI of the code | See chapter XXII of the code
        The balance is (50.00) | The balance is 50.00
        Flat 3, 12 Alder Road | Flat 12, 3 Alder Road
        FLAT A, 12 ALDER ROAD | FLAT C, 12 ALDER ROAD
        Deliver it to 15 Oak Road | Deliver it to 15 Oak Lane
        DELIVER IT TO 15 OAK ROAD | DELIVER IT TO 15 OAK LANE
        She won the gold medal at the games | She won the silver medal at the games
        The tenant pays for all repairs | The landlord pays for all repairs
        A speech by George W. Bush | A speech by George H. W. Bush
        The invoice was paid in full | The invoice will be paid in full
        Visitors must wear a badge | Visitors may wear a badge
        The prices are in USD | The prices are in EUR
        A flight from London to Paris | A flight from Paris to London
        See https://example.org/aBc now | See https://example.org/abc now
        Das Paket ist heute angekommen | Das Paket ist heute nicht angekommen
        我喜欢这部电影 | 我不喜欢这部电影
        Bay 4-12 is closed | Bay 12-4 is closed
        Photo Studio | Photo Studio Deluxe
        12 Oak | 12 Oak Road
        How do I pay? | How do I complain?
        The fee is about 50 dollars | The fee is 50 dollars
        She left with high honours | She left with highest honours
        Delete the file in the folder | Delete the files in the folder
        The wind is from the northeast | The wind is from the north-northeast
        The bell rings whenever the door is shut | The door is shut whenever the bell rings
        Did you go to the fair today? | What did you do at the fair today?
        Why did you do that? | Why did you do that to it?
        Ann does not want to stay | Ann does not want us to stay
        If it rains the match is cancelled | It rains and the match is cancelled
        Can I have a virtual card? | Can I have a card?
    """),
)
@pytest.mark.parametrize("prompt", ["", LONG.format("help me. ") * 3], ids=["bare", "prompt"])
def test_no_threshold_merges_what_differs(first, second, prompt):
    result = deduplicate([prompt + first, prompt + second], threshold=0)
    assert (result.kept, result.merged) == ([0, 1], [])
    assert all(link.reasons for link in result.review)


@pytest.mark.parametrize(
    "texts",
    [
        ["Water 500ml", "water, 0.5 l"],
        ["Sony DSC-W120P camera", "sony dscw120p camera"],
        ["Born on 3 March 2021", "Born on 2021-03-03"],
        [LONG.format("where is my parcel?"), LONG.format("where is my package?")],
        ["I can't log in", "i cant log in"],
        ["adress", "address"],
        ["15 Station Road", "15 Station Rd"],
        ["GreenLeaf Dental", "Green Leaf Dental"],
        ["Flat 3b, 12 Alder Road, Leeds ls6 2ab", "FLAT 3B, 12 ALDER ROAD, LEEDS LS6 2AB"],
        ["ann@example.org", "Ann@Example.org"],
        ["Das Paket ist da", "das Paket ist da!"],
        ["How do I reset my password?", "How can I reset my password?"],
    ],
)
def test_what_comes_together(texts):
    assert deduplicate(texts).groups == [[0, 1]]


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


def test_each_link_has_its_score_and_reasons():
    texts = [
        "Send it to Oak Road today",
        "Send it to Oak Lane today",
        "Tea",
        "send it to Oak Rd today",
    ]
    result = deduplicate(texts, threshold=0.5)
    assert result.merged == [(0, 3, 1.0, ("harmless: case, abbreviation",))]
    ((i, j, score, reasons),) = result.review
    assert (i, j, reasons) == (0, 1, ("names differ: Road / Lane",))
    assert deduplicate(texts, threshold=score).review == result.review
    stricter = deduplicate(texts, threshold=score + 1e-6)
    assert (stricter.merged, stricter.review) == (result.merged, [])


def test_a_rewording_scores_at_least_what_the_judge_gives():
    texts = ["How do I close my account?", "How can I close my account?"]
    ((*_, score, reasons),) = deduplicate(texts).merged
    assert reasons[-1] == "the judge agrees"
    assert sameness.SAME <= score < 1
    assert deduplicate(texts, threshold=score + 1e-6).merged == []


def test_no_other_language_reaches_a_yes():
    result = deduplicate(["Das Paket ist in Ordnung", "Das Paket ist so in Ordnung"], threshold=0)
    assert (result.merged, len(result.review)) == ([], 1)


def test_empty_and_odd_input():
    assert deduplicate([]).kept == deduplicate(pd.DataFrame(columns=["a", "b"])).kept == []
    assert deduplicate([(None, ""), (None, "")]).kept == [0, 1]
    assert deduplicate([{}, {}]).kept == [0, 1]
    texts = [text for text in ODD_TEXTS if text.strip()]
    assert max(deduplicate(texts * 2).kept) < len(texts)


def test_a_template_is_no_evidence():
    asked = ["How do I pay?", "How do I complain?", *(f"{text}?" for text in random_texts(10))]
    prompt = LONG.format("please answer this. ")
    assert deduplicate([prompt + text for text in asked]).review == deduplicate(asked).review


def test_variants_are_found_among_many_rows_of_one_template(monkeypatch):
    monkeypatch.setattr(blocking, "_BLOCK", 256)
    texts = [f"My order {n} has a wrong address" for n in range(100, 700)]
    texts += [f"my order {n} has a wrong adress" for n in range(100, 700, 10)]
    assert deduplicate(texts).groups == [[n, 600 + n // 10] for n in range(0, 600, 10)]


@pytest.mark.parametrize("seed", range(3))
def test_the_rows_that_meet_are_those_of_a_naive_scan(seed):
    keys = np.random.default_rng(seed).integers(-1, 4, (60, 1))
    wanted = set()
    for row, (key,) in enumerate(keys):
        earlier = [n for n in range(row) if keys[n] == key >= 0]
        wanted |= {60 * row + n for n in earlier[-blocking._WINDOW :]}
    runs = blocking._Runs(keys)
    i, j, _ = blocking.Scored.joined([runs.met(range(25)), runs.met(range(25, 60))])
    assert sorted(60 * i + j) == sorted(wanted)


FIELDS = ["name", "address", "zip", "phone"]
DENTIST = "GreenLeaf Dental", "15 Station Road", None, "020 7946 0000"


@pytest.mark.parametrize("kind", ["pandas", "polars", "dicts", "tuples"])
def test_records_of_every_kind(kind):
    rows = [DENTIST, ("Green Leaf Dental", "15 STATION RD", 60614, "02079460000")]
    rows += [("GreenLeaf Dental", "15 Station Road", 60614, "020 7946 0999")]
    dicts = [{"id": n} | dict(zip(FIELDS, row, strict=True)) for n, row in enumerate(rows)]
    makers = {"pandas": pd.DataFrame, "dicts": iter, "tuples": lambda _: rows}
    result = deduplicate((makers.get(kind) or pytest.importorskip(kind).DataFrame)(dicts))
    assert (result.kept, result.groups, len(result.review)) == ([0, 2], [[0, 1]], 1)
    assert "numbers differ: 0000 / 0999" in result.review[0].reasons[0]
    assert result.filled == {0: {2 if kind == "tuples" else "zip": 60614}}


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    cases("""
        Acme,1 Oak Rd,5550100 | Acme Dental,1 Oak Road,555-0100 | merged
        Acme,1 N Oak Rd,5550100 | Acme,1 North Oak,5550100 | merged
        Acme,1 Winthrop Ave,5550100 | Acme,1 Winthorp,5550100 | review
        Acme,2021-03-03,$5 | ACME,3 March 2021,5 dollars | merged
        Acme,1 Oak Rd, | Acme Dental,1 Oak Rd, | review
        Acme,1 Oak Rd,5550100 | Acme,1 Oak Lane,5550100 | review
        Acme,Flat 3 12 Oak Rd,5550100 | Acme,Flat 12 3 Oak Rd,5550100 | review
        Acme,1 Oak Rd,5550100 | Acme,1 Oak Rd Flat B,5550100 | review
        Acme,5550100 | Acme,5550199 | review
        Acme,1 Oak Rd,5550100 | Acme,1 Oak Court Rd,5550100 | review
        Cable,1234567,7654321 | Cable Tie,1234567,7654321 | review
        Ann Lee,1 Oak Rd,5550100 | Bo Lee,1 Oak Rd,5550100 | review
        Al Lee,1 Oak Rd,5550100 | Al Lee Jr,1 Oak Rd,5550100 | review
        George W. Bush,1 Oak Rd,5550100 | George H. W. Bush,1 Oak Rd,5550100 | review
        Fund,1 Oak Rd,5550100 | Fund II,1 Oak Rd,5550100 | review
        Al Lee,1 Oak Rd,5550100,Cable | Al Lee,1 Oak Rd,5550100,Cable Tie | review
        Office rent,2024-01-01,950 | Office rent deposit,2024-01-01,950 | review
        2024-01-01,Rent,950, | 2024-01-01,Rent,,950 | review
        Ann Lee,Hull,,red | ,Hull,5550100, | review
    """),
)
def test_what_two_records_come_to(first, second, outcome):
    result = deduplicate([first.split(","), second.split(",")])
    assert pairs(result.merged + result.review) == pairs(getattr(result, outcome)) == [(0, 1)]


def test_a_short_name_bridges_no_two_people():
    rows = [(name, "1 Oak Rd", "5550100") for name in ("Lee", "Ann Lee", "Bo Lee")]
    assert len(deduplicate(rows).kept) == 2


@pytest.mark.parametrize("seed", range(5))
def test_no_blank_bridges_a_conflict_and_no_value_is_lost(seed):
    rng = random.Random(seed)
    values = ["Acme", "Apex"], ["1 Oak Rd", "2 Oak Rd", ""], ["601", "602", ""], ["5550100", ""]
    rows = [tuple(map(rng.choice, values)) for _ in range(40)]
    result = deduplicate(rows)
    assert len(result.kept) + len(result.merged) == 40 > len(result.kept) + 15
    for group in result.groups:
        kept = dict(enumerate(rows[group[0]])) | result.filled.get(group[0], {})
        assert all(cell in ("", kept[n]) for row in group for n, cell in enumerate(rows[row]))
    assert all(rows[i] != rows[j] for i, j in combinations(result.kept, 2))


def test_the_judge_is_asked_only_about_what_the_diff_leaves(monkeypatch):
    asked, judge = [], sameness.Judge.__call__
    monkeypatch.setattr(
        sameness.Judge, "__call__", lambda own, pairs: asked.extend(pairs) or judge(own, pairs)
    )
    wordings = "How do I reset my password?", "How can I reset my password?"
    rows = [(f"Hello there. {text}", "Ann") for text in (*wordings, wordings[0].lower())]
    result = deduplicate([*rows, (rows[1][0], "Bo 2")])
    assert (result.groups, asked) == ([[0, 1, 2]], [wordings])


def test_decisions():
    texts = ["15 Oak Road", "15 Oak Road", "15 Oak Rd", "15 Oak Lane", "Tea"]
    assert deduplicate(texts, threshold=0.5, decisions={(3, 0): False}).review == []
    assert deduplicate(texts, decisions={(0, 1): False}).groups == [[0, 2]]
    assert deduplicate([*texts, texts[2]], decisions={(1, 2): False}).groups == [[0, 1], [2, 5]]
    result = deduplicate(texts, decisions={(0, 2): False, (4, 3): True})
    assert result.groups == [[0, 1], [3, 4]]
    assert result.merged[-1].reasons == ("decided",)
    with pytest.raises(Contradiction, match="0 and 4"):
        deduplicate(texts, decisions={(0, 3): True, (3, 4): True, (0, 4): False})
