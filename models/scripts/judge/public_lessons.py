"""Lessons from public corpora. What people's labels leave open is model-labelled, by a teacher."""

import random
import re
from math import nan

import numpy as np
from corpora import corpus, sentences
from lessons import (
    DOES_NOT_FOLLOW,
    FOLLOWS,
    NEUTRAL,
    NLI_LABELS,
    UNKNOWN,
    Lesson,
    different,
    same,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from teachers import relations, with_cosines

from textsim import SentenceVectors

# The teacher overlooks these, so it is not asked about texts that differ in little else.
_SMALL_WORDS = re.compile(r"is|are|am|was|were|will|ll|did|had|has|have|may|must|can|should|only")
_PAWS_APART = 500


def _drawn(name, n, longest=330):
    found = [row for row in corpus(name) if len(row[0]) + len(row[1]) <= longest]
    return random.Random(name).sample(found, min(n, len(found)))


def _paraphrase(forward, backward):
    """Entailment both ways is enough for a paraphrase, and one way leaves it open."""
    low, high = sorted((forward.follows, backward.follows))
    return low if low > 0.6 or high < 0.4 else nan


def inference(name, n, n_cosines):
    """People said how the hypothesis stands to the premise. The teacher reads them backwards."""
    drawn = _drawn(name, n)
    close = [(b, a) for a, b, _ in drawn if len(b) > 0.6 * len(a)]
    backwards, lessons = dict(zip(close, relations(close), strict=True)), []
    for first, second, label in drawn:
        forward = NLI_LABELS[label]
        if backward := backwards.get((second, first)):
            paraphrase = 0 if label == "contradiction" else _paraphrase(forward, backward)
        else:
            backward = DOES_NOT_FOLLOW if label == "contradiction" else NEUTRAL
            paraphrase = 0 if label != "entailment" or len(second) < 0.45 * len(first) else nan
        lessons.append(Lesson(name, first, second, forward, backward, paraphrase))
    return with_cosines(lessons[:n_cosines]) + lessons[n_cosines:]


def longer_hypotheses():
    """The judge reads these from its second text to its first, which it has most to learn of."""
    for name, n in (("MNLI", 2400), ("Wikipedia NLI", 700), ("SNLI", 600)):
        found = [row for row in _drawn(name, 70_000, longest=220) if len(row[1]) > len(row[0])]
        yield from (Lesson(name, a, b, NLI_LABELS[label]) for a, b, label in found[-n:])


def revision():
    """Further pairs of MultiNLI. The teacher's doubts disturb less than people's firm labels."""
    pairs = _drawn("MNLI unlabelled", 10_500, longest=260)
    return [
        Lesson("MNLI", *pair, own, paraphrase=0 if own.follows < 0.1 else nan)
        for pair, own in zip(pairs, relations(pairs), strict=True)
    ]


def fragments(n):
    """Pair a few words of one text with a few, or all, of another on a different subject."""
    rng = random.Random(0)
    pools = [sentences(name, longest=70) for name in ("Tatoeba", "queries", "banking77")]
    pools += [sentences(name, 1, longest=70) for name in ("MNLI", "Wikipedia NLI")]

    def fragment(sizes):
        words = rng.choice(rng.choice(pools)).split()
        size = min(rng.choice(sizes), len(words))
        start = rng.choice((len(words) - size, rng.randint(0, len(words) - size)))
        text = " ".join(words[start : start + size]).strip(".,?!")
        return rng.choice((str, str, str.capitalize, str.title))(text)

    pairs = [(fragment((2, 3, 4, 5, 99)), fragment((1, 2, 2, 3, 4))) for _ in range(n)]
    firsts, seconds = (SentenceVectors().fit_transform(texts) for texts in zip(*pairs, strict=True))
    for pair, cosine in zip(pairs, (firsts * seconds).sum(axis=1), strict=True):
        if cosine < 0.25:
            yield Lesson("fragments", *pair, NEUTRAL, NEUTRAL, 0, nan, 0.04)


def taught(kind, pairs):
    """Leave every label to the teachers."""
    both = relations([*pairs, *(pair[::-1] for pair in pairs)])
    lessons = []
    for pair, forward, backward in zip(pairs, both, both[len(pairs) :], strict=False):
        changed = set.symmetric_difference(*(set(re.findall(r"\w+", t.lower())) for t in pair))
        if len(changed) <= 4 and any(map(_SMALL_WORDS.fullmatch, changed)):
            forward, backward = (r if r.follows < 0.3 else UNKNOWN for r in (forward, backward))
        is_known = UNKNOWN not in (forward, backward)
        paraphrase = _paraphrase(forward, backward) if is_known else nan
        lessons.append(Lesson(kind, *pair, forward, backward, paraphrase))
    return with_cosines(lessons)


def neighbours(texts, n, reaches=(1, 1, 2, 4, 12, 60)):
    """Pair texts with others that share their rarer words, some closely and some not."""
    rng, pairs = random.Random(n), {}
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    for row in rng.sample(range(len(texts)), n):
        scores = (vectors @ vectors[row].toarray()[0]).round(6)
        scores[scores > 0.999] = 0
        least = np.partition(scores, -max(reaches))[-max(reaches)]
        near = np.flatnonzero(scores >= least)
        near = near[np.argsort(-scores[near], kind="stable")]
        partner = rng.choice(near[: rng.choice(reaches)].tolist())
        pairs[tuple(sorted((texts[row], texts[partner])))] = None
    return list(pairs)


def customers(n):
    """Two questions of different intents are no paraphrase, whatever the teacher says."""
    intents = dict(corpus("banking77"))
    for lesson in taught("banking77", neighbours(sentences("banking77", longest=90), n)):
        if intents[lesson.first] != intents[lesson.second]:
            yield lesson._replace(paraphrase=0 if not lesson.paraphrase > 0.6 else nan)
        else:
            yield lesson._replace(paraphrase=lesson.paraphrase if lesson.paraphrase > 0.6 else nan)


def unrelated(n):
    rng = random.Random(0)
    pools = [sentences(name, longest=80) for name in ("Tatoeba", "queries", "SNLI", "MNLI")]
    pairs = (rng.sample(rng.choice(pools), 2) for _ in range(n))
    return with_cosines([different("unrelated", *pair, NEUTRAL, NEUTRAL) for pair in pairs])


def reorderings(*, apart=False):
    rows = corpus("PAWS")
    for first, second, label in rows[-_PAWS_APART:] if apart else rows[:-_PAWS_APART]:
        yield (same if label == "1" else different)("PAWS", first, second)


def replies(n):
    for source, reply, label in _drawn("BEGIN", n):
        relation = FOLLOWS if label == "Fully attributable" else DOES_NOT_FOLLOW
        yield Lesson("BEGIN", source, reply, relation)


def splits(n):
    """A sentence against the two that an editor made of it, if they have the same main words."""

    def main_words(text):
        return {word[:5] for word in re.findall(r"\w{5,}|\d+|(?<=\w )[A-Z]\w+", text)}

    found = [
        (whole, first, second)
        for whole, first, second in _drawn("WikiSplit", 15_000, longest=270)
        if main_words(whole.lower()) == main_words(f"{first} {second}".lower())
    ]
    for row, (whole, first, second) in enumerate(found[:n]):
        if row % 3:
            yield same("WikiSplit", whole, f"{first} {second}")
        else:
            yield Lesson("WikiSplit", whole, first, FOLLOWS, NEUTRAL)


def public_lessons():
    lessons = [
        *inference("MNLI", 7500, 2000),
        *inference("Wikipedia NLI", 3600, 600),
        *inference("SNLI", 1500, 1500),
        *inference("counterfactual NLI", 1000, 300),
        *taught("Tatoeba pairs", _drawn("Tatoeba pairs", 1800)),
        *taught("Tatoeba", neighbours(sentences("Tatoeba", longest=70), 900)),
        *taught("queries", neighbours(sentences("queries", longest=70), 1200)),
        *taught("captions", neighbours(sentences("SNLI", 1, longest=70), 1200)),
        *customers(1100),
        *unrelated(700),
        *reorderings(),
        *replies(1000),
        *splits(700),
    ]
    # Longer texts that share a part of their matter teach the middle of the scale.
    for name, column in (("Wikipedia NLI", 1), ("MNLI unlabelled", 1), ("SNLI", 0)):
        pairs = neighbours(sentences(name, column, longest=120), 900)
        lessons += with_cosines([Lesson(f"{name}, neighbours", *pair) for pair in pairs])
    return lessons


def public_sample():
    """A little of the chief kinds, so that a late stage does not forget them."""
    return [
        *inference("Wikipedia NLI", 900, 200),
        *inference("SNLI", 500, 500),
        *taught("Tatoeba pairs", _drawn("Tatoeba pairs", 400)),
        *taught("queries", neighbours(sentences("queries", longest=70), 350)),
        *customers(350),
        *list(reorderings())[::4],
        *replies(300),
        *splits(200),
    ]
