"""Model-labelled training pairs for the plain cases that MSRP, RTE and SICK lack.

Each pair is a sentence and an edit of it, labelled by the rule that made the edit. The sentences
come from templates, from WordNet's usage examples, and from long texts that the caller supplies.
"""

import random
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from nltk.corpus import wordnet

from textsim._text.analysis import Analyser
from textsim._text.versions import VERSION_1


class Generated(NamedTuple):
    first: str
    second: str
    paraphrase: int | None
    entailment: int | None
    kind: str


def listed(text):
    return [item.strip() for item in text.split(",")]


PEOPLE = listed(
    "teacher, farmer, pilot, lawyer, student, baker, judge, soldier, driver, singer, clerk, "
    "boy, woman, coach, waiter, guard, horse, goat, wolf, fox"
)
THINGS = listed(
    "fence, report, boat, window, parcel, cake, engine, map, roof, camera, ladder, poster, "
    "lamp, basket, drum, coat, kettle, statue, ring, tent"
)
NAMES = listed(
    "Anna, Omar, Maria, David, Chen, Priya, John, Sofia, Peter, Emma, Kenji, Laura, Tom, "
    "Sarah, Mary, James"
)
PLACES = listed(
    "London, Rome, Tokyo, Cairo, Kenya, Brazil, Texas, India, Sweden, Madrid, Chicago, Japan, "
    "Italy, Dublin"
)
TIMES = listed(
    "last week, this morning, on Tuesday, in March, after lunch, today, in the evening, last night"
)
# Base, past and participle: first of verbs that take a person, then of those that take a thing.
PERSON_VERBS = [
    forms.split()
    for forms in listed(
        "follow followed followed, help helped helped, see saw seen, thank thanked thanked, push "
        "pushed pushed, beat beat beaten, hire hired hired, call called called, catch caught "
        "caught, attack attacked attacked, teach taught taught, love loved loved"
    )
]
THING_VERBS = [
    forms.split()
    for forms in listed(
        "paint painted painted, steal stole stolen, build built built, clean cleaned cleaned, "
        "break broke broken, sell sold sold, find found found, carry carried carried, make made "
        "made, hide hid hidden, design designed designed, take took taken"
    )
]
NUMBERS = listed("two, four, six, seven, nine, twelve, twenty, 8, 15, 42, 75, 250, 600, 3000")
QUALITIES = [
    listed("blue, yellow, purple, brown, pink, grey, orange"),
    listed("round, square, oval, flat"),
    listed("French, German, Italian, Chinese, Mexican, Greek"),
    listed("wooden, plastic, steel, leather"),
]
ASKING = [
    "How do I {}?",
    "How can I {}?",
    "How should I {}?",
    "What is the best way to {}?",
    "How do you {}?",
    "How to {}?",
]
OTHER_ASKING = ["Why should I {}?", "When should I {}?", "Where can I {}?", "Who can {}?"]
SWAPS = [
    pair.split()
    for pair in listed(
        "before after, above below, over under, inside outside, up down, with without, all some, "
        "on off"
    )
]
AUXILIARY = re.compile(r"\b(is|are|was|were|will|can|could|should|would|must)\b(?!'| not| no\b)")
NEGATIVE = re.compile(r"\b(not|no|never|nobody|nothing|none|without|cannot)\b|n't", re.IGNORECASE)


def sentence(text):
    return text[0].upper() + text[1:] + ("" if text[-1] in ".?!" else ".")


def replace_word(text, old, new):
    """Replace the first use of a word, keeping its capital and mending the article before it."""

    def swap(match):
        word = new[0].upper() + new[1:] if match[2][0].isupper() else new
        return (f"{match[1][0]}{'n' * (new[0] in 'aeiou')} " if match[1] else "") + word

    return re.sub(
        rf"\b(an? )?({re.escape(old)})\b(?![-'])", swap, text, count=1, flags=re.IGNORECASE
    )


def from_templates(rng):
    """Yield (first, second, paraphrase, entailment, kind) for one random cast."""
    who, whom, third = rng.sample(rng.choice([NAMES, [f"the {person}" for person in PEOPLE]]), 3)
    thing, other_thing = rng.sample(THINGS, 2)
    (base, past, done), (other_base, other_past, _) = rng.sample(THING_VERBS, 2)
    _, met, been_met = rng.choice(PERSON_VERBS)
    (here, there), when = rng.sample(PLACES, 2), rng.choice(TIMES)
    few, many = rng.sample(NUMBERS, 2)
    tail = rng.choice(["", "", f" {when}", f" in {here}"])
    plain, meeting = f"{who} {past} the {thing}{tail}", f"{who} {met} {whom}{tail}"

    yield plain, f"the {thing} was {done} by {who}{tail}", 1, 1, "passive"
    yield meeting, f"{whom} was {been_met} by {who}{tail}", 1, 1, "passive"
    yield f"{who} will {base} the {thing}", f"the {thing} will be {done} by {who}", 1, 1, "passive"
    yield meeting, f"{whom} {met} {who}{tail}", 0, 0, "roles"
    yield meeting, f"{who} was {been_met} by {whom}{tail}", 0, 0, "roles"
    yield f"{who} went from {here} to {there}", f"{who} went from {there} to {here}", 0, 0, "roles"
    yield f"{when}, {who} {past} the {thing}", f"{who} {past} the {thing} {when}", 1, 1, "order"
    yield f"{who} and {whom} {past} a {thing}", f"{whom} and {who} {past} a {thing}", 1, 1, "order"
    yield f"{who}'s {thing} is here", f"the {thing} of {who} is here", 1, 1, "order"
    denial = rng.choice([f"did not {base}", f"didn't {base}", f"never {past}"])
    yield plain, f"{who} {denial} the {thing}{tail}", 0, 0, "negation"
    yield f"{who} did not {base} it{tail}", f"{who} {denial} it{tail}", 1, 1, "negation kept"
    yield (
        f"{who} {past} {few} {thing}s{tail}",
        f"{who} {past} {many} {thing}s{tail}",
        0,
        0,
        "number",
    )
    yield f"{who} {past} {few} {thing}s", f"{few} {thing}s were {done} by {who}", 1, 1, "passive"
    yield meeting, f"{third} {met} {whom}{tail}", 0, 0, "name"
    yield f"{who} works in {here}", f"{who} works in {there}", 0, 0, "name"
    yield plain, f"{who} {past} the {other_thing}{tail}", 0, 0, "other word"
    yield plain, f"{who} {other_past} the {thing}{tail}", 0, 0, "other word"
    frame = rng.choice([f"the {thing} is {{}}", f"{who} {past} the {{}} {thing}"])
    yield *map(frame.format, rng.sample(rng.choice(QUALITIES), 2)), 0, 0, "other quality"
    one, other = rng.sample(rng.choice(SWAPS[:4]), 2)
    yield f"{who} stood {one} the {thing}", f"{who} stood {other} the {thing}", 0, 0, "small word"

    detailed = rng.choice(
        [
            f"{who} {past} the {thing} in {here} {when}",
            f"{who} {past} the {thing} and {other_past} the {other_thing}",
            f"{who}, who {met} {whom} {when}, {past} the {thing}",
        ]
    )
    yield detailed, f"{who} {past} the {thing}", 0, 1, "detail dropped"
    yield f"{who} {past} the {thing}", detailed, 0, 0, "detail added"

    (ask, reask), task = rng.sample(ASKING, 2), f"{base} a {thing}"
    yield ask.format(task), reask.format(task), 1, None, "question"
    changed = rng.choice([f"{base} a {other_thing}", f"{other_base} a {thing}"])
    yield ask.format(task), rng.choice([ask, reask]).format(changed), 0, None, "other question"
    yield ask.format(task), rng.choice(OTHER_ASKING).format(task), 0, None, "other question"
    why, where = rng.sample(["why", "where", "when", "how"], 2)
    yield (
        f"{why} was the {thing} {done}?",
        f"{where} was the {thing} {done}?",
        0,
        0,
        "other question",
    )


def common_names(synset):
    """Return the single words whose commonest sense this is, and that a corpus has seen."""
    return [
        lemma.name()
        for lemma in synset.lemmas()
        if lemma.name().isalpha()
        and lemma.name().islower()
        and lemma.count() > 0
        and synset in wordnet.synsets(lemma.name(), synset.pos().replace("s", "a"))[:2]
    ]


def substitutions(text, word, synset, rng):
    """Yield the edits that put a relative of ``synset`` in the place of ``word``."""
    parents = synset.hypernyms()
    wider = [*parents, *(grand for parent in parents for grand in parent.hypernyms())]
    siblings = [child for parent in parents for child in parent.hyponyms() if child != synset]
    antonyms = [a.name() for own in synset.lemmas() if own.name() == word for a in own.antonyms()]
    is_noun = synset.pos() == "n"
    for kind, names, labels in (
        ("synonym", common_names(synset), (1, 1)),
        ("opposite", antonyms, (0, 0)),
        ("wider", [n for s in wider if is_noun for n in common_names(s)], (None, 1)),
        ("sibling", [n for s in siblings if is_noun for n in common_names(s)], (0, 0)),
    ):
        if names := sorted(name for name in set(names) - {word} if name.isalpha()):
            edited = replace_word(text, word, rng.choice(names))
            yield text, edited, *labels, kind
            if kind == "wider":
                yield edited, text, None, 0, "narrower"


def edits(text, others, rng):
    """Yield the edits that need no knowledge of a sentence's senses."""
    yield text, rng.choice([text, text, text.lower().rstrip(".")]), 1, 1, "identical"
    yield text, rng.choice(others), 0, 0, "unrelated"
    if AUXILIARY.search(text) and not NEGATIVE.search(text):
        yield text, AUXILIARY.sub(r"\1 not", text, count=1), 0, 0, "negation"
    (words,) = Analyser.of(definitions=VERSION_1)([text])
    if numbers := [word.text for word in words if word.text.isdigit()]:
        number = rng.choice(numbers)
        yield (
            text,
            replace_word(text, number, str(int(number) + rng.randint(1, 60))),
            0,
            0,
            "number",
        )
    if len(words) < 16:
        if names := [word.text for word in words[1:] if word.tag == "NNP"]:
            yield (
                text,
                replace_word(text, rng.choice(names), rng.choice(NAMES + PLACES)),
                0,
                0,
                "name",
            )
        for one, other in SWAPS:
            yield text, replace_word(text, one, other), 0, 0, "small word"
        adjectives = [a.text for a, b in pairwise(words[1:]) if (a.tag, b.tag) == ("JJ", "NN")]
        if adjectives and not NEGATIVE.search(text):
            shorter = text.replace(f" {rng.choice(adjectives)} ", " ", 1)
            yield text, shorter, None, 1, "detail dropped"
            yield shorter, text, None, 0, "detail added"


def from_wordnet(rng):
    examples = [
        (s, e) for s in wordnet.all_synsets() for e in s.examples() if 1 < len(e.split()) < 13
    ]
    texts = [text for _, text in examples]
    for synset, text in rng.sample(examples, 14_000):
        yield from edits(text, texts, rng)
        for word in common_names(synset):
            if word in text.split():
                yield from substitutions(text, word, synset, rng)
    familiar = [s for s in wordnet.all_synsets() if common_names(s)]
    for synset in rng.sample(familiar, 3000):
        word = rng.choice(common_names(synset))
        for *pair, kind in substitutions(word, word, synset, rng):
            yield *pair, f"one word, {kind}"
        yield word, word, 1, 1, "one word, identical"
        yield word, common_names(rng.choice(familiar))[0], 0, 0, "one word, unrelated"
        if synset.lexname() in (
            "noun.animal",
            "noun.artifact",
            "noun.food",
            "noun.person",
            "noun.plant",
        ):
            frame = f"{rng.choice(NAMES)} {rng.choice(PERSON_VERBS + THING_VERBS)[1]} the {word}"
            yield from substitutions(frame, word, synset, rng)


# How many pairs of each kind to keep from each source.
QUOTAS = {
    "roles": 300,
    "passive": 300,
    "synonym": 700,
    "opposite": 300,
    "sibling": 250,
    "wider": 300,
    "narrower": 300,
}
DEFAULT_QUOTA, ONE_WORD_QUOTA = 120, 50


def generate(long_texts, seed=0):
    """Return the pairs. ``long_texts`` are edited too, so that the rules hold at any length."""
    rng = random.Random(seed)
    sources = (
        [pair for _ in range(300) for pair in from_templates(rng)],
        list(from_wordnet(rng)),
        [pair for text in rng.sample(long_texts, 600) for pair in edits(text, long_texts, rng)],
    )
    chosen = []
    for source in sources:
        rng.shuffle(source)
        counts = Counter()
        for first, second, paraphrase, entailment, kind in source:
            quota = QUOTAS.get(kind, ONE_WORD_QUOTA if "one word" in kind else DEFAULT_QUOTA)
            if counts[kind] >= quota or (first == second and "identical" not in kind):
                continue
            counts[kind] += 1
            if rng.random() < 0.8 and "one word" not in kind:
                first, second = sentence(first), sentence(second)
            if paraphrase == entailment and rng.random() < 0.5:
                first, second = second, first
            chosen.append(Generated(first, second, paraphrase, entailment, kind))
    return chosen
