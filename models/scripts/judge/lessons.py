"""What the judge is told of a pair. Whatever a source of pairs does not know is NaN."""

from math import nan
from typing import NamedTuple


class Relation(NamedTuple):
    """The chance that one text follows from another; and, if it does not, that they conflict."""

    follows: float = nan
    conflicts: float = nan


UNKNOWN, FOLLOWS, DOES_NOT_FOLLOW = Relation(), Relation(1), Relation(0)
NEUTRAL, CONFLICTS = Relation(0, 0), Relation(0, 1)
NLI_LABELS = {"entailment": FOLLOWS, "neutral": NEUTRAL, "contradiction": CONFLICTS}


class Lesson(NamedTuple):
    kind: str
    first: str
    second: str
    # From the first text to the second, and from the second to the first.
    forward: Relation = UNKNOWN
    backward: Relation = UNKNOWN
    paraphrase: float = nan
    # A teacher's cosine, and a rating of how alike the meanings are. Both run from 0 to 1.
    cosine: float = nan
    rating: float = nan

    @property
    def pair(self):
        return self.first, self.second

    def turned(self):
        return self._replace(
            first=self.second, second=self.first, forward=self.backward, backward=self.forward
        )


def same(kind, first, second):
    return Lesson(kind, first, second, FOLLOWS, FOLLOWS, 1)


def different(kind, first, second, forward=DOES_NOT_FOLLOW, backward=DOES_NOT_FOLLOW):
    return Lesson(kind, first, second, forward, backward, 0)
