"""Pairs of texts, made from templates, that reach every rule and list entry of the reading."""

import random
from itertools import product

from helpers import ODD_TEXTS, labelled_pairs, random_pairs

from textsim._retired import usage
from textsim._text import amounts, codes, dates, sentences, spelling, units
from textsim._text.versions import VERSION_1, VERSION_2
from textsim._vectors import builtin

# Spellings of one thing, or of things that are easily confused. Each meets its neighbour.
SPELLINGS = """
50km|50 km|50 kilometres|50000 m|31 miles|500ml|500 ml|0.5 l|2 kg|2000 grams|2kg|5 lb|5 pounds|£5
5%|5 percent|5 per cent|five percent|5 %|50%|%|R&D|R and D|R & D|&|24"|24 in|24 inches|2 ft|20°C
$5|€5|5 dollars|$ 5|-$250|$250|$-250|−250|(-250)|x-250|$1.5m|1,500,000 dollars|1.5 million|¥5|₹5
1,200|1200|1200.0|1,200.50|1200.5|12,00|1,2000|1,200,000|.5|0.5|0.50|a.5|00|0|007|7|-0|-.5|1e5|+5
3:30|3.30|15:30|3:30pm|3 p.m.|3pm|15:00|3 PM|1:2:3|1.2.3|version 2.10|version 2.1|v2.10|10.0|10
1980-03-05|1980-05-03|03/05/1980|5 March 1980|March 5th, 1980|25/12/1980|5-3|5 - 3|3-5|3rd|third
10²|102|10^2|1½|11/2|1 1/2|½|1/2|H₂O|H2O|m²|①|٣|３|3|twenty-one|21|twenty one|a hundred|100
C++|C#|C|A+|A-|A|.NET|x < 5|x > 5|x ≤ 5|x = 5|6 + 3|6 * 3|6 × 3|6 ÷ 3|6 / 3|#5|@home|a_b|a/b
Hepatitis A|Hepatitis|Hepatitis B|World War I|vitamin a|US|us|U.S.|U.S|u.s.a.|IT|it|e.g.|p.m|a.m.
dscw120p|dsc-w120p|DSC-W120P|dsc w120p|covid-19|covid19|MA623LL/A|555-1234|B52s|1990s|mid-1990s
naïve|naive|nai\u0308ve|café|cafe|Zürich|Zurich|Straße|STRASSE|ﬁle|file|ｆｉｌｅ|Brand™|Brand|5K|5\u212a
can't|cant|can’t|can`t|cannot|Cannot|can not|CAN'T|ca n't|didn't|didn 't|didnt|did n't|did not|cannon
won't|wont|shan't|ain't|isn't|n't|O'Neil|o'clock|dogs'|dog's|dog 's|rock'n'roll|'tis|U.S.'s|"word",
e-mail|email|e-1|well-known|well known|non-stop|nonstop|x-ray|t-shirt|re-entry|hot dog|hot-dog|hot_dog
Привет|привет|你好世界|हिन्दी|مرحبا،|سؤال؟|وقف؛|वाक्य।|श्लोक॥|「引用」|終わり。|人々|🙂|🙁|©|°|★|a×b|a÷b|¿qué?|a…b|a—b
recieve|receive|adress|address|occassion|tomorow|hoose|house|begining|catphoto|photograph|giraffes
chipolata|sausage|blorfs|blorf|zzzq|river-otter|dog_kennel|ice cream|ice-cream|bluetooth|wifi|wi-fi
buses|bus|wolves|wolf|boxes|box|waltzes|waltz|churches|church|dishes|dish|firemen|fireman|cities|city
tries|try|makes|make|fixes|fix|baked|bake|walked|walk|making|walking|taller|tallest|larger|largest
mice|mouse|was|is|has|does|boss|Bos|went|go|better|good|saw|see|leaves|leaf|left|axes|Windows|window
hot|cold|big|little|large|buy|sell|rise|fall|open|closed|poodle|dog|animal|cat|decide|decision|happy
""".strip()  # noqa: E501
TITLES = "Mr Mrs Ms Dr Prof St Jr Sr Inc Corp Ltd vs etc"
FRAMES = (
    "{}",
    "The note says {} on the label.",
    "Please send {} to the depot today",
    "{} was entered by the clerk, not the manager",
    "Why does it show ({})?",
)
CONTRASTS = (
    ("She left {} him", "She left with him"),
    ("The driver {} signed the form.", "The driver signed the form."),
    ("{} parcels arrived late", "Parcels arrived late"),
    ("{}", "the green door"),
)
ROLES = (
    ("The baker {} the pilot", "The pilot {} the baker"),
    ("Anna sent Omar the file {} the bank", "Anna sent the bank the file {} Omar"),
    ("The nurse {} watched the guard", "The guard {} watched the nurse"),
    ("The nurse {} watched by the guard", "The nurse watched the guard"),
    ("The van passed the bus {} the old grey tall tower", "The van passed the tower {} the bus"),
)


def listed_words():
    prefixes = [
        f"{prefix}-{word}" for prefix in spelling.PREFIXES.split("|") for word in ("war", "set")
    ]
    titles = [f"{t}. Lee" for t in TITLES.split()]
    clitics = [f"they'{clitic}" for clitic in spelling.CLITICS.split("|")]
    marks = [f"it{chr(mark)}s 5{chr(mark)}3 {chr(mark)}4" for mark in spelling.PLAIN_MARKS]
    affixed = [f"{prefix}ladder" for prefix in builtin._PREFIXES] + [
        f"kettle{suffix}" for suffix in builtin._SUFFIXES
    ]
    lists = (
        VERSION_1.function_words
        | VERSION_1.negations
        | VERSION_1.operators
        | {*VERSION_1.number_words}
    )
    return [*sorted(lists), *prefixes, *titles, *clitics, *marks, *affixed]


def varied_pairs():
    rng = random.Random(0)
    pairs = [*labelled_pairs()[0], *random_pairs(100), *product(ODD_TEXTS[:6], repeat=2)]
    for line in SPELLINGS.splitlines():
        spellings = line.split("|")
        for first, second in zip(spellings, spellings[1:] + spellings[:1], strict=True):
            frames = FRAMES[0], *rng.sample(FRAMES[1:], 3)
            pairs += [(frame.format(first), frame.format(second)) for frame in frames]
    for word in listed_words():
        pairs += [(a.format(word), b) for a, b in CONTRASTS]
    pairs += [(f"{word} boxes", f"{value} boxes") for word, value in VERSION_1.number_words.items()]
    governors = sorted(
        {"get", "got", "was", "bit", *VERSION_1.auxiliaries}.union(*VERSION_1.prepositions)
    )
    pairs += [(a.format(word), b.format(word)) for word in governors for a, b in ROLES]
    passages = [" ".join(first for first, _ in rng.sample(pairs, 25)) for _ in range(10)]
    return pairs + [(passage, passage[200:] + " " + passage[:150]) for passage in passages]


def entries(*modules):
    """Return every word and phrase in the modules' lists, each list in a fixed order."""

    def spelt(entry):
        return " ".join(map(str, entry)) if isinstance(entry, tuple) else str(entry)

    lists = (
        value
        for module in modules
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, set | frozenset | dict)
    )
    return [*dict.fromkeys(word for own in lists for word in sorted(map(spelt, own)))]


def pairs_of_version_2():
    """Reach each entry of the lists that version 2 added."""
    rng, measures = random.Random(0), entries(units)
    pairs = [(f"Send 2 {unit} now", "Send 2000 g now") for unit in measures]
    pairs += [
        (f"On 3 {word} 2021, the {word} of May at 5 {word}", f"{word} A is {word} -5, 2021-03-03")
        for word in entries(dates, codes, amounts)
        if word not in measures
    ]
    pairs += [(f"They {word} sent it", "They sent it") for word in spelling.WITHOUT_APOSTROPHE]
    pairs += [(f"Turn it {a} the list", f"Turn it {b} the list") for a, b in VERSION_2.opposites]
    for word in entries(usage):
        pairs.append(
            (f"The clerk {word} to pay the fee".replace("_", " "), "The clerk paid the fee")
        )
    for table in (usage.SYNONYMS, usage.OPPOSITES, usage.CONVERSES):
        pairs += [
            (f"We {word} the order".replace("_", " "), f"We {min(table[word])} the order")
            for word in sorted(table)
        ]
    pairs += [
        (f"It is not here. We met {word}. Lee paid 5. {word.title()} van left.", "Lee paid 5.")
        for word in entries(sentences)
    ]
    pages = [rng.sample(labelled_pairs()[0], 12) for _ in range(40)]
    return sorted(pairs) + [(" ".join(a for a, _ in page), page[5][1]) for page in pages]
