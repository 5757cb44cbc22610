"""From matches between the first texts of families to matches between all their texts."""

import numpy as np

from textsim._base.arrays import Array, spans
from textsim._search.exact import Score
from textsim._search.pool import View
from textsim._search.scored import Scored


def with_members(view: View, found: Scored, texts: Array, top_k: int, score: Score) -> Scored:
    """Let a family's first few texts, and one that equals the query, follow the first."""
    members = view.members(view.families[found.j])
    rows, places = spans(members.starts + 1, np.minimum(members.lengths, top_k) - 1)
    i, j = found.i[rows], members.values[places]
    if len(crowded := np.flatnonzero(members.lengths > top_k)):
        last_to_first = members.values[::-1]
        numbers = dict(zip(view.texts[last_to_first].tolist(), last_to_first, strict=True))
        same = np.array([numbers.get(text, -1) for text in texts[found.i[crowded]]])
        is_left_out = (same > members.values[members.starts[crowded] + top_k - 1]) & (
            view.families[same] == view.families[found.j[crowded]]
        )
        i, j = np.append(i, found.i[crowded[is_left_out]]), np.append(j, same[is_left_out])
    return Scored.joined([found, Scored(i, j, score(i, j))])


def among_members(view: View, found: Scored, top_k: int, score: Score) -> Scored:
    """Return each text's best matches, in its own family and in those that the family matched."""
    members = view.members(view.families[found.i])
    rows, places = spans(members.starts, members.lengths)
    numbers = np.flatnonzero(view.families >= 0)
    i = np.append(members.values[places], numbers)
    j = np.append(found.j[rows], view.firsts[view.families[numbers]])
    every = with_members(view, Scored(i, j, score(i, j)), view.texts, top_k + 1, score)
    return every.where(every.i != every.j).both_ways().best(top_k)
