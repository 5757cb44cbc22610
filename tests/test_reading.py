"""Texts as people write them: what must differ, and what must be the same."""

import decimal
import random
from itertools import pairwise

import numpy as np
import pytest
from helpers import labelled_pairs, random_pairs
from varied_texts import SPELLINGS

import textsim
from textsim._text import codes, dates
from textsim._text.analysis import Analyser
from textsim._text.units import CURRENCIES, UNITS
from textsim._text.versions import VERSION_1

# On each line, any two differ.
DIFFERENT = """
stands at -$250|stands at $250|stands at -€250
x = -5|x = 5
it is -5°C|it is 5°C|it is 5°F
C++ developer|C# developer|C developer|F# developer
a .NET job|a net job
blood type A+|blood type A-|blood type A|blood type AB+|blood type AB-
ages 18+|ages 18
Disney+|Disney
The fee is $5|The fee is €5|The fee is £5|The fee is ¥5|The fee is ₩5|The fee is A$5|The fee is 5%
prices in $|prices in €
$5 and €6|$6 and €5
£5|5 lb
x < 5|x > 5|x = 5|x <= 5|x >= 5|x != 5
x<5|x>5
price < cost|price > cost
under <5 mg|under >5 mg
6 + 3|6 * 3|6 - 3|6 / 3
6+3|6*3|6^3
Born on 1980-03-05|Born on 1980-05-03|Born on 03/05/1980|Born on 05/03/1980
on 03/05/1980|on 3 May 1980|on 5 March 1980
on 03.05.1980|on 05.03.1980
due 03/05/21|due 05/03/21
open 24/7|open 7/24
3/4 cup|4/3 cup
version 2.10|version 2.1|version 2.100
Python 3.10|Python 3.1
use django 1.10|use django 1.1
v2.10|v2.1
10²|102|10³|10⁻²
x²|x2
1½|11/2|1/2
Hepatitis A|Hepatitis|Hepatitis B
hepatitis a vaccine|hepatitis vaccine
Plan A failed|Plan failed
go from A to B|go to B
World War I ended|World War ended
a Type I error|a Type error
call the IT team|call the team
3pm|3am|03:30
at 15:00|at 3 am
500 mg|500 g|500 ml|5000 mg
5 km|5 miles
$1.5m|$1.5|$1.5bn|$1.5k
5 million|5|5 thousand
twenty-one|twenty|one and twenty-two
part AB-12-34|part AB-34-12
1-2|12
мой|мои
"""
# On each line, all are the same.
SAME = """
water 500ml|water 500 ml|water 0.5 l|water 500 millilitres|water 0.5L|water 50cl|water ½ litre
a naïve plan|a naive plan|a nai\u0308ve plan|A NAÏVE PLAN
José in Zürich|Jose in Zurich
Łódź|Lodz
dscw120p|dsc-w120p|DSC-W120P|dsc_w120p
sony dscw120p camera|sony dsc-w120p camera
the dscw120p|the dsc w120p
covid-19|covid19|COVID 19
an iPhone 13|an iphone13
MA623LL/A|ma623lla
call 555-123-4567|call 5551234567
I can't log in|I cant log in|I can`t log in|I can´t log in|I ca n't log in|I cannot log in|I can 't log in
I didn't pay|I didnt pay|I didn 't pay|I didn ' t pay|I did n't pay|I did not pay|I didn t pay
It won't start|It wont start|It will not start
I'm locked out|Im locked out|im locked out|I 'm locked out
John's dog|John 's dog|John`s dog
twenty-one dogs|21 dogs|twenty one dogs
one hundred and five dogs|105 dogs|a hundred and five dogs
two hundred and five thousand|205,000|205k
between one hundred and two hundred|between 100 and 200
$1.5m|1,500,000 dollars|$1.5 million|USD 1,500,000|1.5 million USD|US$1.5M|$1500000.00
€5|5€|5 euros|EUR 5|five euros|€5.00
-$250|$-250|−$250|-250 dollars
£5|5 pounds
5 lb|5 pounds|5lbs
2 kg|2000 grams|2kg|2,000 g|two kilos
5 km|5000 m|5 kilometres|5,000 meters
12 inches|1 ft|30.48 cm|12"|12in|12-inch
90 minutes|1.5 hours|1½ hours|1 1/2 hrs|one and a half hours
2 years|24 months
1 TB|1000 GB|1tb
5%|5 percent|5 per cent|five percent
20°C|20 °C|20℃|20 degrees Celsius
50 m²|50 square metres|50 sqm
3 March 2021|2021-03-03|March 3, 2021|March 3rd, 2021|3rd of March 2021|03/03/2021|3-Mar-2021|2021/03/03
25/12/1980|12/25/1980|25.12.1980|Dec. 25, 1980|1980-12-25
on 5 May|on May 5th|on the fifth of May
03/05/1980|03/05/1980
3pm|15:00|3 p.m.|3:00 PM|three pm|15:00:00
at noon|at 12pm|at 12:00
at 09:30|at 9:30|at 9:30am|at 9.30 am
2021-03-03T15:00|3 March 2021 at 3pm
It costs 3.50|It costs 3.5
Price 3.50|Price 3.5
version 2.0|version 2
v2.10|version 2.10
10²|10^2|100
H₂O|H2O
x ≤ 5|x <= 5|x<=5
1920x1080|1920 x 1080|1920×1080
6 * 3|6 × 3
the 3rd floor|the third floor
the 21st time|the twenty-first time
Brand™ shoes|Brand shoes|Brand® shoes
Settings > Privacy|Settings -> Privacy|Settings, Privacy
<b>late</b>|b late b
from 1990-1995|from 1990 - 1995
"""  # noqa: E501


def matrix(line, metric):
    return textsim.similarity_matrix(line.split("|"), metric=metric)


@pytest.mark.parametrize("metric", ["hybrid", "lexical", "meaning"])
@pytest.mark.parametrize("line", DIFFERENT.strip().splitlines())
def test_what_must_differ(line, metric):
    scores = matrix(line, metric)
    assert scores[~np.eye(len(scores), dtype=bool)].max() < (1 if metric == "meaning" else 0.95), (
        scores.round(2)
    )


@pytest.mark.parametrize("metric", ["hybrid", "lexical"])
@pytest.mark.parametrize("line", SAME.strip().splitlines())
def test_what_must_be_the_same(line, metric):
    assert matrix(line, metric).min() == pytest.approx(1), matrix(line, metric).round(2)


@pytest.mark.parametrize("spelling", UNITS, ids=" ".join)
def test_every_unit_is_read(spelling):
    unit, written = UNITS[spelling], "".join(spelling) if "'" in spelling else " ".join(spelling)
    glued, spaced = f"7{written}", f"7 {written}"
    # A mark for inches must touch its number, and "7s" may be a plural.
    may_touch = len(spelling) == 1 and written != "s"
    for words in Analyser.of()([glued] if written[0] in "\"'" else [spaced, *[glued] * may_touch]):
        value, base = words[0].phrase.key.split(" ", 1)
        assert (decimal.Decimal(value), base) == (7 * unit.size, unit.base)


def test_every_currency_month_and_label_is_read():
    texts = {f"{''.join(spelling)} 7": f"7 {unit.base}" for spelling, unit in CURRENCIES.items()}
    texts |= {f"2 {name} 2020": f"2020-{month:02}-02" for name, month in dates.MONTHS.items()}
    assert [words[0].phrase.key for words in Analyser.of()(list(texts))] == list(texts.values())
    labelled = [f"see {noun} A" for noun in codes.LETTERED | codes.SOMETIMES_LETTERED]
    assert max(textsim.similarity(text, text[:-2]) for text in labelled) < 1


def spelt(number):
    names = {int(value): word for word, value in VERSION_1.number_words.items()}
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spelt(number // size)} {name}" + (
                f"{' and' * (rest < 100)} {spelt(rest)}" if rest else ""
            )
    return names.get(number) or f"{names[number // 10 * 10]}-{names[number % 10]}"


def test_numbers_in_words_equal_their_digits():
    rng = random.Random(0)
    numbers = [rng.randrange(2, 10 ** rng.randint(2, 9)) for _ in range(500)]
    read = Analyser.of().lemmas([spelt(number) for number in numbers])
    assert [list(lemmas) for lemmas in read] == [[str(number)] for number in numbers]


def test_amounts_ignore_the_programs_decimal_context():
    with decimal.localcontext(prec=2):
        assert textsim.similarity("1234½ kg", "1,234,500 grams") == 1


def test_plain_words_keep_their_values(monkeypatch):
    texts = [text for pair in labelled_pairs()[0] for text in pair]
    plain = [text for text in texts if text.rstrip(".?").replace(" ", "").isalpha()]
    plain += ["I waited two years", "He waited two days", "the first of five dollars", "one day"]
    pairs = list(pairwise(plain))
    now = textsim.SemanticSimilarity(["hybrid", "wup"], idf="builtin").fit_transform(pairs)
    monkeypatch.setattr("textsim._features.base.NEWEST", VERSION_1)
    before = textsim.SemanticSimilarity(["hybrid", "wup"], idf="builtin").fit_transform(pairs)
    assert len(pairs) > 200
    np.testing.assert_allclose(now, before, rtol=0, atol=1e-12)


def jumbles(count):
    rng = random.Random(0)
    pieces = SPELLINGS.replace("\n", "|").split("|") + [*"-/.,:$+x'\"^½²"] * 10 + ["9" * 40, "May"]
    return [
        "".join(rng.choice(pieces) + rng.choice(["", " ", " "]) for _ in range(rng.randint(1, 6)))
        for _ in range(count)
    ]


def test_any_jumble_is_read_and_shown_as_typed():
    texts = jumbles(5000) + [text for pair in random_pairs(50) for text in pair]
    for text, words in zip(texts, Analyser.of()(texts), strict=True):
        assert all(word.typed in " ".join(text.split()) for word in words), text
    pairs = list(zip(texts, texts, strict=True))
    assert (textsim.LexicalMatch(idf=None).transform(pairs) == 1).all()


@pytest.mark.parametrize(
    "typed",
    [
        "naïve",
        "ｆｉｌｅ",
        "ﬁle",
        "10²",
        "1½",
        "C++",
        "$1.5m",
        "500ml",
        "cant",
        "won’t",
        "1980-03-05",
    ],
)
def test_explanations_show_words_as_typed(typed):
    explanation = textsim.explain(f"({typed}), then", "then")
    assert typed in [row.word for row in explanation.rows]


def test_explanations_say_why_unlike_words_are_equal():
    assert textsim.explain("2 kg", "2000 grams").rows[0].note == "2 kg = 2000 grams"


@pytest.mark.parametrize(
    "word", ["at\u00a0home", "ﬁle", "x²", "don’t", "Ｔｅａ", "café", "cafe\u0301"]
)
def test_a_word_is_found_as_the_vectors_spell_it(word):
    vectors = textsim.WordVectors({word: [3, 4], "indoors": [4, 3]})
    assert textsim.word_similarity(word, "indoors", metric=vectors) == pytest.approx(0.96)
    if word.isalpha():
        assert textsim.similarity(f"the {word}", "indoors", metric=vectors) == pytest.approx(0.96)


def test_tfidf_reads_the_same_tokens():
    pairs = [("500ml naïve", "500 ml naive"), ("I cant", "I can't"), ("$5", "€5"), ("C++", "C#")]
    assert (textsim.TfidfCosine().fit_transform(pairs)[:, 0] == 1).tolist() == [1, 1, 0, 0]
