"""Lessons against two easy guesses: that much shared text, or any initials, mean the same."""

import random
import re
from math import nan
from string import ascii_uppercase

from corpora import sentences
from lessons import CONFLICTS, FOLLOWS, NEUTRAL, Lesson
from written import GROUPED, grouped, lines

_JOINS = (". ", ". ", ", and ", ", and ", "; ", ": ", ", but ", " - ")


def padded_lessons(n):
    """Put the same real text before or after both texts of a short pair."""
    rng = random.Random(0)
    pools = [sentences(name, longest=190) for name in ("Wikipedia NLI", "MNLI", "WikiSplit")]
    pools.append(sentences("banking77"))
    short = [
        own
        for name in ("small-words", "everyday", "questions")
        for own in grouped(name)
        if len(own.first) + len(own.second) < 110
    ]
    for relation, share in ((FOLLOWS, 0.4), (CONFLICTS, 0.35), (NEUTRAL, 0.25)):
        plain = [own for own in short if own.forward == own.backward == relation]
        for lesson in rng.sample(plain, round(share * n)):
            shared = [rng.choice(rng.choice(pools)) for _ in range(rng.choice((1, 1, 2)))]
            join, place = rng.choice(_JOINS), rng.choice((0, 1, len(shared), len(shared)))
            first, second = (
                join.join(part.rstrip(".") for part in (*shared[:place], text, *shared[place:]))
                for text in lesson.pair
            )
            yield lesson._replace(kind="padded", first=first, second=second, rating=nan)


def initials(n):
    """Pair capitals, real or made up, with others or with a phrase that they do not spell."""
    rng = random.Random(0)
    texts = [text for name in GROUPED for line in lines(name) for text in line]
    real = sorted({word for text in texts for word in re.findall(r"\b[A-Z]{2,5}\b", text)})
    phrases = sorted({text for own in grouped("phrases") for text in own.pair if len(text) < 28})

    def capitals():
        made_up = "".join(rng.choices(ascii_uppercase, k=rng.choice((2, 3, 3, 3, 4))))
        return rng.choice((made_up, rng.choice(real)))

    for _ in range(n):
        first, second = capitals(), rng.choice((capitals(), *rng.sample(phrases, 2)))
        if first[0] != second[0].upper() or (second.isupper() and first != second):
            yield Lesson("initials", first, second, NEUTRAL, NEUTRAL, 0, 0.15, 0.04)
