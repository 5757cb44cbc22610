"""The diff: what it calls harmless, exact or other words, and that nothing slips by it."""

import random
from itertools import pairwise

import pytest
from helpers import ODD_TEXTS, python_output, random_pairs
from rapidfuzz.distance import Levenshtein
from varied_texts import varied_pairs

from textsim._explaining import alignment
from textsim._explaining.alignment import equal_places
from textsim._explaining.diff import differences
from textsim._explaining.terms import terms_of
from textsim._explaining.variants import variants_of

PAIRS = [
    *random_pairs(100),
    *map(tuple, varied_pairs()[::5]),
    *pairwise(ODD_TEXTS),
]


def cases(table):
    return [line.strip().split(" | ") for line in table.strip().splitlines()]


def kinds(first, second):
    forwards, backwards = (
        {difference.kind for difference in differences(*pair)}
        for pair in ((first, second), (second, first))
    )
    assert forwards == backwards
    return forwards


@pytest.mark.parametrize(
    ("what", "first", "second"),
    cases("""
        case | 12a Alder Road | 12A ALDER ROAD
        case | Leeds ls6 2ab | Leeds LS6 2AB
        case | ann@example.org | Ann@Example.org
        case | call us | CALL US
        punctuation | Well, it "works"! | Well it works.
        punctuation | How do I pay? | How do I pay
        punctuation | Heat (1995) | Heat 1995
        punctuation | Suite #5 | Suite 5
        spacing | a  dog | a dog
        spacing | GreenLeaf Dental | Green Leaf Dental
        spacing | T-R-V Holdings | TRV Holdings
        spacing | Sony DSC-W120 | Sony DSCW120
        spacing | iPhone 13 | iPhone13
        spacing | (773) 555-1234 | 7735551234
        spelling | my neighbour's colours | my neighbors colors
        spelling | José's café | Jose's cafe
        spelling | It won't start | It will not start
        spelling | It's not here | It isn't here
        spelling | They didn 't come | They didnt come
        spelling | Smith & Sons | Smith and Sons
        abbreviation | 15 Station Road | 15 Station Rd
        abbreviation | 37 W Main Street | 37 West Main St
        abbreviation | Elm Av | Elm Ave
        abbreviation | Acme Ltd | Acme Limited
        typo | my adress | my address
        typo | recieve a seperate pakage | receive a separate package
        amount | It weighs 2 kg | It weighs 2000 grams
        amount | $1.5m | 1,500,000 dollars
        date | Due 3 March 2021 | Due 2021-03-03
        time | at 3 p.m. sharp | at 15:00 sharp
        number | twenty-one of 1,000 | 21 of 1000
        number | Harbour Lights 2 | Harbour Lights II
        number | Fifth Avenue | 5th Avenue
    """),
)
def test_harmless_differences(what, first, second):
    assert kinds(first, second) == {"harmless"}
    assert what in {difference.what for difference in differences(first, second)}


@pytest.mark.parametrize(
    ("first", "second"),
    cases("""
        Bay 4-12 is closed | Bay 12-4 is closed
        Bay 4-12 is closed | Bay 41-2 is closed
        Bay 4 12 | Bay 412
        It is 4-12 km | It is 5-12 km
        part 12-345-67 | part 123-45-67
        10.0.1.11 | 10.0.11.1
        The fee is $5 | The fee is €5
        The fee is -$5 | The fee is $5
        It is -5 | It is 5
        It is .5 | It is 5
        (50.00) | 50.00
        1.500 kg | 1.5 kg
        5 Mb | 5 MB
        5M | 5 m
        5' tall | 5" tall
        Python 3.10 | Python 3.1
        agent 007 | agent 7
        03/04/2021 | 04/03/2021
        Fifth Avenue | Sixth Avenue
        Part XXI | Part XXII
        Flat 3, 12 Alder Road | Flat 12, 3 Alder Road
        from 5 to 10 | from 10 to 5
        FLAT A | FLAT C
        group A+ | group A-
        C++ | C#
        Pay in USD | Pay in EUR
        on Monday | on Friday
        code aB3x | code Ab3X
        see https://example.org/aBc | see https://example.org/abc
        my-site.com | mysite.com
        a.b@example.org | ab@example.org
        Pay now | Pay $5 now
    """),
)
def test_exact_differences(first, second):
    assert kinds(first, second) - {"harmless"} == {"exact"}


@pytest.mark.parametrize(
    ("first", "second"),
    cases("""
        Take naloxone | Take naltrexone
        copper sulfate | copper sulfite
        retiring staff | rehiring staff
        defending it | defunding it
        the form | the from
        Mr Smith | Mr Smyth
        ask Johnson | ask Jonson
        filled in | filed in
        Oak Road | Oak Lane
        Oak Street | Oak Saint
        George W. Bush | George H. W. Bush
        was paid | will be paid
        we'll go | well go
        it's tail | its tail
        London to Paris | Paris to London
        It is now here | It is nowhere
        not able | notable
        re-sign | resign
        Tell the US | Tell the us
        No, refund it | No refund it
        It works. | It works?
        a != b | a = b
        a - b | a / b
        run -v | run v
        fine :) | fine :(
        good 👍 | good 👎
        Das ist ein Fehler | Das ist kein Fehler
        Es ist schon | Es ist schön
        我喜欢你 | 我不喜欢你
        On 3 May he paid $5 | He paid $5 on 3 May
    """),
)
def test_other_words_are_never_harmless(first, second):
    assert kinds(first, second) - {"harmless"} == {"words"}


def test_spans_hold_the_words():
    pair = "It is sold out in Porto on Monday", "it is out of stock in Lisbon"
    found = [
        (d.what, pair[0][slice(*d.first.span)], pair[1][slice(*d.second.span)])
        for d in differences(*pair)
    ]
    assert found == [
        ("case", "It", "it"),
        ("word", "sold out", "out of stock"),
        ("name", "Porto", "Lisbon"),
        ("word", "on Monday", ""),
    ]


def test_the_differences_are_in_order_and_account_for_every_term():
    for pair in PAIRS:
        found = differences(*pair)
        assert bool(found) == (pair[0] != pair[1]), pair
        rests = []
        for side, text in enumerate(pair):
            ends = [0, *(end for d in found for end in d.sides[side].span), len(text)]
            assert ends == sorted(ends), pair
            taken = {term for d in found for term in d.sides[side].terms}
            rests.append([term.typed for term in terms_of(text) if term not in taken])
        assert rests[0] == rests[1], pair


def test_no_letter_or_digit_is_left_out_of_the_terms():
    for text in {text for pair in PAIRS for text in pair}:
        typed = "".join(term.typed for term in terms_of(text))
        assert [*filter(str.isalnum, typed)] == [*filter(str.isalnum, text)]


def test_keeping_every_difference_gives_the_first_text():
    rng, words = random.Random(0), ["red", "dog", "ran", "$5", "not", "12", "Oslo", "the", "on"]
    for _ in range(300):
        first, second = (" ".join(rng.choices(words, k=rng.randrange(7))) for _ in range(2))
        variants = variants_of((first, second), [differences(first, second)])
        assert variants == [(second, second), (first, second)]


def test_of_a_long_text_only_the_sentences_that_differ_are_shown():
    filler = "".join(f"Crate {n} is shut. " for n in range(200))
    pair = (
        f"Do not go. {filler}It is $5. {filler}Stop now",
        f"Do go. {filler}It is $6. {filler}Stop",
    )
    same, *variants = variants_of(pair, [[difference] for difference in differences(*pair)])
    assert same == ("Do go. It is $6. Stop",) * 2
    assert [first for first, _ in variants] == [
        "Do not go. It is $6. Stop",
        "Do go. It is $5. Stop",
        "Do go. It is $6. Stop now",
    ]
    assert variants_of((filler, filler), []) == [("Crate 0 is shut. ",) * 2]


def test_an_alignment_in_pieces_is_as_good_as_a_whole_one(monkeypatch):
    rng = random.Random(0)
    first = [str(rng.randrange(300)) for _ in range(600)]
    second = ["new"] * 90 + [w if rng.random() < 0.95 else "x" for w in first[:200] + first[330:]]
    whole = sum(block.size for block in Levenshtein.editops(first, second).as_matching_blocks())
    monkeypatch.setattr(alignment, "_PIECE", 20)
    places = list(equal_places(first, second))
    assert all(first[i] == second[j] for i, j in places)
    assert all(list(own) == sorted(set(own)) for own in zip(*places, strict=True))
    assert len(places) >= whole > 400
    # With no landmark, the pieces are even.
    assert len(list(equal_places(["a"] * 100, ["a"] * 100))) == 100


def test_the_diff_loads_nothing_for_a_usual_pair():
    code = """if True:
        import sys
        opened = []
        sys.addaudithook(lambda event, details: event == "open" and opened.append(str(details[0])))
        from textsim._explaining.diff import differences
        differences("It costs $5 and is sold out", "It costs €5 and is out of stock")
        print([name for name in opened if ".npz" in name], {"scipy", "sklearn"} & set(sys.modules))
    """
    assert python_output(code) == "[] set()"


@pytest.mark.parametrize(
    ("first", "second", "is_equal"),
    [
        ("five dollars and fifty cents", "$5.50", True),
        ("2 hours 30 minutes", "150 minutes", True),
        ("2 hours 30 minutes", "2 hours 40 minutes", False),
        ("2 hours and 1 hour", "3 hours", False),
    ],
)
def test_an_amount_in_two_units_is_one_amount(first, second, is_equal):
    kinds = {own.kind for own in differences(f"It says {first}", f"It says {second}")}
    assert kinds == {"harmless"} if is_equal else "exact" in kinds
