"""Features of what turns a meaning round while leaving most words as they were."""

import functools
from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Editops, Levenshtein

from textsim._base.arrays import Array, Packing, distinct, find, ratio
from textsim._lexicon.morphology import ADJECTIVE, ADVERB, NOUN, OTHER, VERB
from textsim._measures.alignment import PairBatch
from textsim._measures.surface import Features, damped
from textsim._measures.tokens import Tokens, as_strings, joint_code
from textsim._text.words import NAME_TAGS

_PAIR_AND_CODE = Packing(32)


def _surplus(
    batch: PairBatch, listed: Sequence[str], is_counted: Array | bool = True
) -> tuple[Array, Array, Array]:
    """Return the uses of listed words, their columns, and which side has more of each word."""
    tokens, columns = batch.once(Tokens), batch.table.places_in("form", listed)
    places = np.flatnonzero((columns >= 0)[tokens.all.values] & is_counted)
    columns = columns[tokens.all.values[places]]
    cells = tokens.sides[places] * len(listed) + columns
    counts = np.bincount(cells, minlength=len(tokens.all) * len(listed)).reshape(-1, 2, len(listed))
    # By count, so that the "to" of "how to" does not hide the "to" of "to my account".
    return places, columns, (counts > counts[:, ::-1]).reshape(-1, len(listed))


@functools.cache
def _opposition(opposites: tuple[tuple[str, ...], ...]) -> tuple[list[str], Array]:
    listed = sorted({*chain(*opposites)})
    are_opposed = np.zeros((len(listed), len(listed)), dtype=bool)
    for one, other in (map(listed.index, pair) for pair in opposites):
        are_opposed[one, other] = are_opposed[other, one] = True
    return listed, are_opposed


def opposed_small_words(batch: PairBatch) -> Array:
    """Return the places of "on" in one text and "off" in the other."""
    listed, are_opposed = _opposition(batch.table.definitions.opposites)
    places, columns, has_more = _surplus(batch, listed)
    sides = batch.once(Tokens).sides[places]
    has_opposite = (has_more[sides ^ 1] & are_opposed[columns]).any(axis=1)
    opposed: Array = places[has_more[sides, columns] & has_opposite]
    return opposed


def other_questions(batch: PairBatch) -> Array:
    """Return the places of "when" in one text and "where" in the other."""
    tokens, definitions = batch.once(Tokens), batch.table.definitions
    # "What time" may well mean "when", and "how old" ask what "what" does.
    is_qualified = tokens.after((tokens.classes <= ADVERB) & (tokens.classes != VERB))
    is_counted = ~(is_qualified & tokens.among(definitions.open_question_words))
    places, columns, has_more = _surplus(batch, sorted(definitions.question_words), is_counted)
    sides = tokens.sides[places]
    others: Array = places[has_more[sides, columns] & has_more[sides ^ 1].any(axis=1)]
    return others


def opposite_small_words(batch: PairBatch) -> Features:
    found = {"opposite_small_words": opposed_small_words, "other_question": other_questions}
    counts = {name: batch.once(Tokens).count(batch.once(places)) for name, places in found.items()}
    return {name: np.minimum(count[:, 0], 1.0) for name, count in counts.items()}


def _reverse_of(pairs: Array, before: Array, after: Array) -> Array:
    """Return, for each change from one code to another, a change back in the same pair, or -1."""
    if not len(pairs):
        return pairs
    keys = _PAIR_AND_CODE.pack(pairs, joint_code(before, after))
    order = np.argsort(keys, kind="stable")
    places = find(keys[order], _PAIR_AND_CODE.pack(pairs, joint_code(after, before)))
    return np.where(places < 0, -1, order[places])


class Governors:
    """The verb or preposition before each shared word: from 5 to 10, or from 10 to 5."""

    def __init__(self, batch: PairBatch) -> None:
        tokens = batch.once(Tokens)
        is_preposition = (tokens.classes == OTHER) & tokens.tagged({"IN", "RP", "ADP"})
        governs = (tokens.classes == VERB) | is_preposition
        latest = tokens.latest(governs)
        heads = np.where(latest < 0, 0, tokens.lemmas[latest])
        self.shared = np.flatnonzero(~governs & (tokens.classes != OTHER) & ~tokens.is_unmatched)
        self.changed = self.shared[~tokens.in_other(joint_code(tokens.lemmas, heads), self.shared)]
        own = self.changed[heads[self.changed] != heads[tokens.partners[self.changed]]]
        self.traded = own[
            _reverse_of(tokens.sides[own], heads[own], heads[tokens.partners[own]]) >= 0
        ]


def governors(batch: PairBatch) -> Features:
    tokens, found = batch.once(Tokens), batch.once(Governors)
    n_changed = tokens.count(found.changed).sum(axis=1)
    return {
        "other_governors": damped(n_changed / 2),
        "share_of_other_governors": ratio(n_changed, tokens.count(found.shared).sum(axis=1)),
        "traded_governors": damped(tokens.count(found.traded).sum(axis=1) / 2),
    }


def _edits(first: str, second: str) -> Editops:
    """Of equally short ways, take the same whichever text comes first."""
    if first <= second:
        return Levenshtein.editops(first, second)
    return Levenshtein.editops(second, first).inverse()


class Edits:
    """The fewest edits from each first text to its second, by the tokens that they touch.

    If some ``pairs`` are chosen, the others count as having none.
    """

    def __init__(self, batch: PairBatch, pairs: Array | None = None) -> None:
        tokens = batch.once(Tokens)
        pairs = np.arange(batch.n_pairs) if pairs is None else pairs
        sides = (2 * pairs[:, None] + (0, 1)).reshape(-1)
        rows, counts = as_strings(tokens.all.with_values(tokens.ranks).take(sides)), []
        fields: list[object] = []
        for edits in map(_edits, rows[::2], rows[1::2]):
            fields.extend(chain.from_iterable(edits.as_list()))
            counts.append(len(edits))
        self.counts = np.zeros(batch.n_pairs, dtype=np.intp)
        self.counts[pairs] = counts
        pairs, firsts, seconds = pairs.repeat(self.counts[pairs]), fields[1::3], fields[2::3]
        initials = np.array(fields[::3], dtype="S1")
        first = tokens.all.starts[2 * pairs] + np.array(firsts, np.intp)
        second = tokens.all.starts[2 * pairs + 1] + np.array(seconds, np.intp)
        self.replaced = first[initials == b"r"], second[initials == b"r"]
        edited = distinct(np.append(first[initials != b"i"], second[initials != b"d"]))
        partners = tokens.equal_in_other(tokens.ranks, edited)
        # Tokens that were taken out in one place and put in at another.
        self.moved, self.moved_to = edited[partners >= 0], partners[partners >= 0]


def moves(batch: PairBatch) -> Features:
    tokens, moved = batch.once(Tokens), batch.once(Edits).moved
    classes, is_name = tokens.classes[moved], tokens.tagged(NAME_TAGS)[moved]
    kinds = {
        "names": is_name,
        "nouns": (classes == NOUN) & ~is_name,
        "verbs": classes == VERB,
        "modifiers": (classes == ADJECTIVE) | (classes == ADVERB),
    }
    return {
        f"moved_{kind}": damped(tokens.count(moved[chosen]).sum(axis=1) / 2)
        for kind, chosen in kinds.items()
    }


class Swaps:
    """The first texts' words that took each other's places: side by side, in a list, or apart."""

    def __init__(self, batch: PairBatch, edits: Edits | None = None) -> None:
        tokens, (first, second) = batch.once(Tokens), (edits or batch.once(Edits)).replaced
        is_shared = (tokens.classes != OTHER) & ~tokens.is_unmatched
        kept = is_shared[first] & is_shared[second]
        first, second = first[kept], second[kept]
        back = _reverse_of(tokens.sides[first], tokens.lemmas[first], tokens.lemmas[second])
        is_earlier = (back >= 0) & (first[back] > first)
        starts, stops = first[is_earlier], first[back[is_earlier]]

        def between(chosen: Array) -> Array:
            counts = np.cumsum(chosen)
            found: Array = counts[stops - 1] > counts[starts]
            return found

        lists = tokens.among(tokens.definitions.list_words)
        relates = ((tokens.classes == VERB) | (tokens.classes == OTHER)) & ~lists
        is_adjacent, is_listed = stops == starts + 1, between(lists) & ~between(relates)
        self.displaced = first
        self.displaced_by_like = first[tokens.classes[first] == tokens.classes[second]]
        self.neighbours, self.listed = starts[is_adjacent], starts[is_listed]
        # One row for each of the two words.
        self.apart = np.array([starts, stops])[:, ~is_adjacent & ~is_listed]


def swaps(batch: PairBatch) -> Features:
    tokens, found = batch.once(Tokens), batch.once(Swaps)
    kinds = {
        "displaced_words": found.displaced,
        "like_displaced_words": found.displaced_by_like,
        "swapped_neighbours": found.neighbours,
        "swapped_in_a_list": found.listed,
        "swapped_words": found.apart[0],
    }
    return {name: damped(tokens.count(chosen)[:, 0]) for name, chosen in kinds.items()}
