"""Lessons from the texts that a language model wrote and labelled for this project."""

import random
import zlib
from math import nan
from pathlib import Path

import numpy as np
from lessons import CONFLICTS, DOES_NOT_FOLLOW, FOLLOWS, NEUTRAL, Lesson, Relation

from textsim import SentenceVectors

FOLDER = Path(__file__).parents[2] / "data"
GROUPED = ("everyday", "small-words", "questions", "news", "claims", "phrases")
CLAIMS = ("claims", "passages", "summaries")
# Forward, backward, paraphrase, cosine and rating. models/data/README.md explains the marks.
_MARKS = {
    "=": (FOLLOWS, FOLLOWS, 1, nan, 0.97),
    "~": (Relation(nan, 0), Relation(nan, 0), 0.85, nan, 0.8),
    ">": (FOLLOWS, NEUTRAL, 0.05),
    "<": (NEUTRAL, FOLLOWS, 0.05),
    "!": (CONFLICTS, CONFLICTS, 0),
    "?": (NEUTRAL, NEUTRAL, 0),
}
# One group in so many is kept apart, for development and calibration.
_APART = 12


def lines(name):
    text = (FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    return [line.split(" | ") for line in text.splitlines() if line and not line.startswith("#")]


def _is_apart(text, one_in=_APART):
    return zlib.crc32(text.encode()) % one_in == 0


def grouped(name, *, apart=False, n_groups=None):
    """Pair each text with its anchor; and, for training, one with a rewording of the anchor."""
    lessons = []
    for anchor, *others in lines(name)[:n_groups]:
        if _is_apart(anchor) != apart:
            continue
        marked = [(other[0], other[2:]) for other in others]
        found = [(anchor, text, mark) for mark, text in marked]
        rewordings = [text for mark, text in marked if mark == "="]
        crossed = [
            (same, text, mark) for same in rewordings for mark, text in marked if text != same
        ]
        if crossed and not apart and name != "news":
            found.append(random.Random(anchor).choice(crossed))
        for first, second, mark in found:
            lesson = Lesson(name, first, second, *_MARKS[mark])
            if name in CLAIMS:
                backward = DOES_NOT_FOLLOW if mark == "!" else NEUTRAL
                lesson = lesson._replace(backward=backward, paraphrase=0)
            lessons.append(lesson)
    return lessons


def rated(*, apart=False):
    return [
        Lesson("rated", first, second, rating=float(rating) / 5)
        for first, second, rating in lines("rated")
        if _is_apart(first, one_in=4) == apart
    ]


def retold(*, apart=False):
    """Two writers' versions of a report are rated 3 or 4 if they differ in minor details alone."""
    return [
        Lesson("retold", first, second, paraphrase=float(int(rating) >= 3))
        for first, second, rating in lines("retold")[not apart :: 2]
    ]


def strangers(seed, n_random, n_related):
    """Pair short texts from different lines.

    Within a line, two texts with no word in common nearly always mean the same.
    """
    rng, names = random.Random(seed), ("everyday", "phrases")
    line_of = {text: own.first for n in names for own in grouped(n) for text in own.pair}
    texts = [text for text in line_of if len(text) < 45]
    vectors = SentenceVectors().fit_transform(texts)
    for n, row in enumerate(rng.sample(range(len(texts)), n_random + n_related)):
        cosines = vectors @ vectors[row]
        low, high, rating = (-1, 0.2, 0.04) if n < n_random else (0.25, 0.45, 0.2)
        others = np.flatnonzero((low < cosines) & (cosines < high)).tolist()
        pair = texts[row], texts[rng.choice(others or [row])]
        if line_of[pair[0]] != line_of[pair[1]]:
            yield Lesson("strangers", *pair, NEUTRAL, NEUTRAL, 0, nan, rating)


def with_rough_rating(lesson):
    """Rate a marked pair that differs, or all pairs of its kind would seem to be rated high."""
    if lesson.paraphrase > 0.5 or lesson.kind in CLAIMS:
        return lesson
    rating = 0.65 if FOLLOWS in (lesson.forward, lesson.backward) else 0.4
    return lesson._replace(rating=rating + 0.1 * (lesson.kind == "small-words"))
