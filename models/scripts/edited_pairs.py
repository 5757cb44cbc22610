"""Model-labelled pairs: a real text and an edit of it, labelled by the rule that made the edit.

Each edit takes a text and a random generator, and returns the new text or None.
"""

import random
import re
from itertools import islice, pairwise

from corpus_pairs import analyse, inflections, sentences
from generated_pairs import NAMES, NEGATIVE, PLACES, TIMES, Generated, listed, replace_word
from nltk.corpus import wordnet

from textsim._lexicon.morphology import ADVERB, NOUN, OPEN_CLASSES, VERB
from textsim._text import usage

HELPER = (
    r"\b(is|are|was|were|am|will|can|could|should|would|must|(?:has|have|had)(?= \w+e[dn]\b))\b"
)
NAME = r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b"
SHORT_FORMS = {
    **{f"{verb} not": f"{verb}n't" for verb in ("do", "does", "did", "is", "was", "has", "have")},
    **{"cannot": "can't", "will not": "won't", "I am": "I'm", "it is": "it's", "I have": "I've"},
}
NUMBER_WORDS = listed("two, three, four, five, six, seven, eight, nine, ten, eleven, twelve")
SMALL_SWAPS = [
    pair.split("/")
    for pair in listed(
        "before/after, above/below, over/under, inside/outside, up/down, with/without, on/off, "
        "more/less, first/last, always/never, most/few, he/she, his/her, my/your, must/may"
    )
]
QUESTION_WORDS = ("why", "where", "when", "how", "who")


def _words(text):
    return analyse([text])[0]


def _swap_one(text, rng, pairs):
    present = set(re.findall(r"\w+", text.lower()))
    found = [(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if a in present]
    return replace_word(text, *rng.choice(found)) if found else None


def names_in(text):
    return re.findall(NAME, text)


def lower_first(text):
    is_name = text[:2] in ("I ", "I'") or _words(text)[0].tag == "NNP"
    return text if is_name else text[0].lower() + text[1:]


def casual(text, rng):
    return rng.choice(
        [text.lower(), text.rstrip(".?!"), text.lower().rstrip(".?!").replace("'", "")]
    )


def contract(text, rng):
    found = [pair for both in SHORT_FORMS.items() for pair in (both, both[::-1]) if pair[0] in text]
    return replace_word(text, *rng.choice(found)) if found else None


def misspell(text, rng):
    if not (words := re.findall(r"\b[a-z]{6,}\b(?!')", text)):
        return None
    word = rng.choice(words)
    at = rng.randrange(1, len(word) - 2)
    slip = rng.choice([word[at + 1], word[at + 1] + word[at], word[at] + word[at : at + 2]])
    typed = word[:at] + slip + word[at + 2 :]
    return None if wordnet.synsets(typed) else text.replace(word, typed, 1)


def be_polite(text, rng):
    if not re.search(r"\b(I|my|My)\b|\?", text):
        return None
    opening = rng.choice(["Hi, ", "Hello. ", "Hey ", "Quick question: ", "Good morning, ", "", ""])
    return (
        opening + text + rng.choice([" Thanks!", " Please help.", " Thank you.", " Any ideas?", ""])
    )


def spell_number(text, rng):
    return _swap_one(text, rng, [(word, str(n)) for n, word in enumerate(NUMBER_WORDS, start=2)])


def front_phrase(text, rng):
    match = re.fullmatch(r"(.{15,}) ((?:in|on|at|after|during|because|when) [^,]{3,30})\.", text)
    return match and f"{match[2][0].upper()}{match[2][1:]}, {lower_first(match[1])}."


def reorder_list(text, rng):
    tags = {word.text: word.tag for word in _words(text)}
    for match in re.finditer(r"(?<=[a-z] )(\w+) (and|or) (\w+)(?=[.,?])", text):
        if tags.get(match[1]) == tags.get(match[3]):
            return text.replace(match[0], f"{match[3]} {match[2]} {match[1]}")
    return None


def drop_articles(text, rng):
    return re.sub(r"\b([Tt]he|an?) (?!few|little|lot)", "", text)


def negate(text, rng):
    if text.endswith("?") or (NEGATIVE.search(text) and len(text) < 80):
        return None
    if helpers := list(re.finditer(HELPER + r"(?!'|n't| not| no\b| never)", text)):
        match = helpers[0] if rng.random() < 0.7 else rng.choice(helpers)
        short = "n't" if match[0] not in ("am", "will", "can") else " not"
        word = rng.choice([" not", " not", " not", short, " never"])
        return text[: match.end()] + word + text[match.end() :]
    words = _words(text)
    for last, word in pairwise(words):
        is_finite = (
            word.word_class == VERB and word.lemma not in (word.form, "be") and word.text.isalpha()
        )
        is_after_subject = last.word_class == NOUN or last.tag == "PRP"
        if is_finite and is_after_subject and not word.form.endswith("ing"):
            helper = "does" if word.form.endswith("s") else "did"
            forms = [
                f"{helper} not {word.lemma}",
                f"{helper}n't {word.lemma}",
                f"never {word.text}",
            ]
            return replace_word(text, word.text, rng.choice(forms))
    return None


def affirm(text, rng):
    if text.endswith("?") or re.search(r"not (only|just)|or not|\bany|\byet", text):
        return None
    plain = text.replace("can't", "can not").replace("won't", "will not")
    edited = re.sub(r" not\b|n't\b| never\b", "", plain, count=1)
    return edited if edited != plain else None


def change_number(text, rng):
    if not (numbers := re.findall(rf"\b(?:\d+|{'|'.join(NUMBER_WORDS)})\b", text)):
        return None
    if re.search(r"\b(than|over|under|least|most|about|around|nearly|almost)\b", text):
        return None
    old = rng.choice(numbers)
    new = (
        str(int(old) + rng.choice([1, 2, 3, 10, 25])) if old.isdigit() else rng.choice(NUMBER_WORDS)
    )
    return replace_word(text, old, new)


def change_name(text, rng):
    others = NAMES + PLACES + names_in(rng.choice(sentences()["Wikipedia NLI"])) * 10
    names, new = names_in(text), rng.choice(others)
    return text.replace(rng.choice(names), new, 1) if names and new not in text else None


def oppose(text, rng):
    found = []
    for word in _words(text):
        if word.word_class <= ADVERB and word.entry >= 0 and word.lemma not in usage.AUXILIARIES:
            lemmas = wordnet.lemmas(word.lemma, OPEN_CLASSES[word.word_class])[:1]
            others = {a.name() for lemma in lemmas for a in lemma.antonyms()}
            others |= usage.OPPOSITES.get(word.lemma, set())
            forms = (inflections().get((other, word.tag)) for other in sorted(others))
            found += [(word.text, form) for form in forms if form and form not in text]
    return replace_word(text, *rng.choice(found)) if found else None


def choose_another(text, rng):
    if not (words := [word for word in _words(text) if word.form in usage.ALTERNATIVES]):
        return None
    word = rng.choice(words)
    other = rng.choice(sorted(usage.ALTERNATIVES[word.form]))
    return None if other in text.lower() else replace_word(text, word.text, other)


def change_small_word(text, rng):
    directed = re.search(r"\b(to|from) (my|the|your|another)\b", text)
    if directed and re.search(r"transfer|send|sent|mov|money|went|flew|travel|letter", text):
        other = "to" if directed[1] == "from" else "from"
        return text.replace(directed[0], f"{other} {directed[2]}", 1)
    return _swap_one(text, rng, SMALL_SWAPS)


def ask_otherwise(text, rng):
    if not re.match(r"(Why|Where|When|How) (do|did|is|was|can|will|does|should)\b", text):
        return None
    return replace_word(text, text.split()[0], rng.choice(QUESTION_WORDS[:-1]))


def replace_content(text, rng):
    def plain(words):
        usable = [w for w in words if w.word_class <= VERB and w.text.islower() and len(w.text) > 3]
        return [w for w in usable if w.lemma not in usage.LIGHT_WORDS | usage.AUXILIARIES]

    source = sentences()["banking77" if text.endswith("?") else "WordNet examples"]
    others = [word for _ in range(3) for word in plain(_words(rng.choice(source)))]
    found = [(a.text, b.text) for a in plain(_words(text)) for b in others if a.tag == b.tag]
    return replace_word(text, *rng.choice(found)) if found else None


def exchange(text, rng):
    """Exchange two names or numbers that are not in a list together."""
    items = list(dict.fromkeys(rng.choice([names_in(text), re.findall(r"\b\d+\b", text)])))
    if len(items) < 2:
        return None
    one, other = rng.sample(items, 2)
    start, stop = sorted((text.find(one), text.find(other)))
    if (
        re.search(r"\b(and|or|with|as|is|was)\b|,", text[start:stop])
        or one in other
        or other in one
    ):
        return None
    return re.sub(rf"\b({one}|{other})\b", lambda m: one if m[0] == other else other, text)


def exchange_things(text, rng):
    """Exchange the things before and after a verb, in a short sentence."""
    match = re.fullmatch(
        r"((?:The|A|My|His|Her) )(\w+)( (?:is |was )?(\w+)(?: \w+)? (?:the|a|my|his|her) )"
        r"(\w+)(\W.{0,20}|)",
        text,
    )
    tags = {word.text: word for word in _words(text)} if match else {}
    if not match or not all(match[n] in tags for n in (2, 4, 5)):
        return None
    one, verb, other = (tags[match[n]] for n in (2, 4, 5))
    is_plain = (one.word_class, verb.word_class, other.word_class) == (NOUN, VERB, NOUN)
    if (
        not is_plain
        or verb.lemma in {"be", *usage.MUTUAL_VERBS}
        or re.search(" (and|or) ", match[3])
    ):
        return None
    return match[1] + match[5] + match[3] + match[2] + match[6]


def suppose(text, rng):
    """Make a statement one that is only supposed. The plain one does not follow from it."""
    if text.endswith("?") or NEGATIVE.search(text) or re.search(r"\b(may|might|if|If)\b", text):
        return None
    frames = ["They denied that {}.", "It is unlikely that {}.", "Perhaps {}.", "We doubt that {}."]
    forms = {
        " is ": " may be ",
        " are ": " might be ",
        " will ": " could ",
        " was ": " may have been ",
    }
    found = [text.replace(old, new, 1) for old, new in forms.items() if old in text]
    if "," not in text:
        found.append(rng.choice(frames).format(lower_first(text[:-1])))
    return rng.choice(found) if found else None


def inquire(text, rng):
    """Ask whether a statement is true, which does not say that it is."""
    match = re.fullmatch(r"((?:\w+ ){1,3}?)(is|are|was|were|will) ((?!not )[^,]+)\.", text)
    return match and f"{match[2].title()} {lower_first(match[1])}{match[3]}?"


def drift(text, rng):
    """Put a related word in the place of each main word of a short text: it is then another."""
    words = [word for word in _words(text) if word.word_class <= VERB]
    words = [word for word in words if word.lemma not in usage.AUXILIARIES]
    for word in words if 1 < len(words) < 4 else ():
        senses = wordnet.synsets(word.lemma, OPEN_CLASSES[word.word_class])
        near = [s for sense in senses[:3] for s in sense.hypernyms() + sense.hyponyms()]
        lemmas = {name for sense in near for name in sense.lemma_names()}
        lemmas -= {name for sense in senses for name in sense.lemma_names()}
        forms = sorted(filter(None, (inflections().get((lemma, word.tag)) for lemma in lemmas)))
        if not forms:
            return None
        text = replace_word(text, word.text, rng.choice(forms))
    return text


def shorten(text, rng):
    """Leave a detail out. What remains still follows."""
    if NEGATIVE.search(text) or re.search(
        r"\b(all|every|if|only|most|first|than)\b|\?", text, re.I
    ):
        return None
    words = _words(text)
    patterns = [r", (?:which|who) [^,]+(?:,|(?=\.$))", r"^(?:In|On|At|After|During) [^,]+, "]
    patterns += [
        r"(?<=.{25})(?:,? (?:in|on|at|for|with|after|because|when|while|but) [^,]+)(?=\.$)"
    ]
    patterns += [
        rf"(?<= ){re.escape(a.text)} (?={re.escape(b.text)})"
        for a, b in pairwise(words)
        if (a.tag, b.tag) == ("JJ", "NN")
    ][:1]
    found = [edited for p in patterns if (edited := re.sub(p, "", text, count=1)) != text]
    edited = rng.choice(found) if found else ""
    return edited[:1].upper() + edited[1:]


def invent(text, rng):
    extra = rng.choice(
        [
            f"in {rng.choice(PLACES)}",
            f"with {rng.choice(NAMES)}",
            f"in {rng.randint(1950, 2024)}",
            rng.choice(TIMES),
        ]
    )
    return f"{text[:-1]} {extra}." if text.endswith(".") and extra.split()[-1] not in text else None


HARMLESS = (casual, contract, misspell, be_polite, spell_number, front_phrase, reorder_list)
HARMLESS += (drop_articles,)
HARMFUL = (negate, negate, affirm, change_number, change_name, oppose, oppose, choose_another)
HARMFUL += (change_small_word, ask_otherwise, replace_content, exchange)


def edited(text, edits, rng, tries=4):
    """Return the result and the name of the first of a few edits that changes a text."""
    for edit in rng.sample(edits, min(tries, len(edits))):
        if (result := edit(text, rng)) and result != text:
            return result, edit.__name__
    return None, None


def reworded(text, rng):
    edits = rng.sample(HARMLESS, len(HARMLESS))
    for part in (edits[:4], edits[4:])[: rng.choice([0, 1, 1, 2])]:
        text = edited(text, part, rng)[0] or text
    return text


def either_way(first, second, rng):
    return (first, second) if rng.random() < 0.5 else (second, first)


def from_sentences(n_each=1500):
    rng = random.Random(0)
    for texts in sentences().values():
        chosen = rng.sample(texts, n_each)
        analyse(chosen)
        for text in chosen:
            if (same := reworded(text, rng)) != text or rng.random() < 0.3:
                yield Generated(*either_way(text, same, rng), 1, 1, "edit, harmless")
            wrong, kind = edited(text, HARMFUL, rng)
            if wrong:
                pair = either_way(reworded(text, rng) if rng.random() < 0.3 else text, wrong, rng)
                yield Generated(*pair, 0, 0, f"edit, {kind}")
            draw = rng.random()
            if draw < 0.1:
                yield Generated(text, rng.choice(texts), 0, 0, "edit, unrelated")
            elif draw < 0.25 and (supposed := suppose(text, rng)):
                yield Generated(supposed, text, 0, 0, "edit, suppose")
            elif draw < 0.35 and (longer := invent(text, rng)):
                yield Generated(text, longer, None, 0, "edit, invent")
            elif draw > 0.6 and (short := shorten(text, rng)):
                paraphrase = 0 if len(short) < 0.65 * len(text) else None
                yield Generated(text, short, paraphrase, 1, "edit, shorten")
                yield Generated(short, text, None, 0, "edit, lengthen")
    # Few sentences allow these edits, so they get a search of their own.
    texts = [text for part in sentences().values() for text in part]
    for edit in (affirm, change_number, ask_otherwise, exchange, exchange_things):
        results = ((text, edit(text, rng)) for text in rng.sample(texts, len(texts)))
        for text, wrong in islice(((a, b) for a, b in results if b and a != b), n_each // 4):
            yield Generated(*either_way(text, wrong, rng), 0, 0, f"edit, {edit.__name__}")
    short = [text for text in texts if len(text) < 40]
    analyse(short)
    for edit in (inquire, drift):
        results = ((edit(text, rng), text) for text in rng.sample(short, len(short)))
        for pair in islice(((a, b) for a, b in results if a and a != b), n_each // 2):
            pair = pair if edit is inquire else either_way(*pair, rng)
            yield Generated(*pair, 0, 0, f"edit, {edit.__name__}")


def spoiled(pairs, share, edits=HARMFUL):
    """Spoil true pairs by one edit, so that a difference decides however the rest is worded."""
    rng = random.Random(0)
    true = [pair for pair in pairs if 1 in (pair.paraphrase, pair.entailment)]
    chosen = [pair for pair in true if rng.random() < share]
    analyse([pair.second for pair in chosen])
    for pair in chosen:
        wrong, kind = edited(pair.second, edits, rng)
        if wrong:
            labels = (0 if label == 1 else None for label in (pair.paraphrase, pair.entailment))
            yield Generated(pair.first, wrong, *labels, f"spoiled, {kind}")
