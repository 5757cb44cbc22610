"""Features of what turns a meaning round while leaving most words as they were."""

from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein

from textsim._base.arrays import Array, Packing, distinct, find, ratio
from textsim._features.surface import Features, damped
from textsim._features.tokens import Tokens, joint_code
from textsim._lexicon.morphology import ADJECTIVE, ADVERB, NOUN, OTHER, VERB
from textsim._scores.alignment import PairBatch
from textsim._text.words import NAME_TAGS

_PAIR_AND_CODE = Packing(32)


def opposite_small_words(batch: PairBatch) -> Features:
    """Say whether "on" became "off", or "when" became "where"."""
    tokens, definitions = batch.once(Tokens), batch.table.definitions
    listed = sorted({*chain(*definitions.opposites), *definitions.question_words})
    places = {word: place for place, word in enumerate(listed)}
    columns = np.array([places.get(w.form, -1) for w in batch.table.words], np.intp)
    columns = columns[tokens.all.values]
    cells = (tokens.sides * len(listed) + columns)[columns >= 0]
    counts = np.bincount(cells, minlength=len(tokens.all) * len(listed)).reshape(-1, 2, len(listed))
    # By count, so that the "to" of "how to" does not hide the "to" of "to my account".
    more, fewer = counts[:, 0] > counts[:, 1], counts[:, 0] < counts[:, 1]
    ones, others = np.array([[*map(places.get, pair)] for pair in definitions.opposites]).T
    opposed = more[:, ones] & fewer[:, others] | more[:, others] & fewer[:, ones]
    asking = [places[word] for word in definitions.question_words]
    asks_otherwise = more[:, asking].any(axis=1) & fewer[:, asking].any(axis=1)
    return {
        "opposite_small_words": np.asarray(opposed.any(axis=1), np.float64),
        "other_question": np.asarray(asks_otherwise, np.float64),
    }


def _reverse_of(pairs: Array, before: Array, after: Array) -> Array:
    """Return, for each change from one code to another, a change back in the same pair, or -1."""
    keys = _PAIR_AND_CODE.pack(pairs, joint_code(before, after))
    order = np.argsort(keys, kind="stable")
    places = find(keys[order], _PAIR_AND_CODE.pack(pairs, joint_code(after, before)))
    return np.where(places < 0, -1, order[places])


def governors(batch: PairBatch) -> Features:
    """Compare the verb or preposition before each shared word: from 5 to 10, or from 10 to 5."""
    tokens = batch.once(Tokens)
    governs = (tokens.classes == VERB) | (tokens.classes == OTHER) & tokens.tagged(
        {"IN", "RP", "ADP"}
    )
    latest = tokens.latest(governs)
    heads = np.where(latest < 0, 0, tokens.lemmas[latest])
    shared = np.flatnonzero(~governs & (tokens.classes != OTHER) & ~tokens.is_unmatched)
    changed = shared[~tokens.in_other(joint_code(tokens.lemmas, heads), shared)]
    own = changed[heads[changed] != heads[tokens.partners[changed]]]
    sides = tokens.sides[own]
    traded = own[_reverse_of(sides, heads[own], heads[tokens.partners[own]]) >= 0]
    n_changed = tokens.count(changed).sum(axis=1)
    return {
        "other_governors": damped(n_changed / 2),
        "share_of_other_governors": ratio(n_changed, tokens.count(shared).sum(axis=1)),
        "traded_governors": damped(tokens.count(traded).sum(axis=1) / 2),
    }


class Edits:
    """The fewest edits from each first text to its second, by the tokens that they touch."""

    def __init__(self, batch: PairBatch) -> None:
        tokens = batch.once(Tokens)
        rows = tokens.all.with_values(tokens.lemmas).tolist()
        scripts = [
            Levenshtein.editops(*pair).as_list() for pair in zip(rows[::2], rows[1::2], strict=True)
        ]
        edits = list(chain.from_iterable(scripts))
        kinds, firsts, seconds = zip(*edits, strict=True) if edits else ((), (), ())
        pairs = np.arange(batch.n_pairs).repeat([*map(len, scripts)])
        initials = np.frombuffer("".join([kind[0] for kind in kinds]).encode(), "S1")
        first = tokens.all.starts[2 * pairs] + np.array(firsts, np.intp)
        second = tokens.all.starts[2 * pairs + 1] + np.array(seconds, np.intp)
        self.replaced = first[initials == b"r"], second[initials == b"r"]
        edited = distinct(np.append(first[initials != b"i"], second[initials != b"d"]))
        partners = tokens.equal_in_other(tokens.lemmas, edited)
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


def swaps(batch: PairBatch) -> Features:
    """Count the words that took each other's places: side by side, in a list, or otherwise."""
    tokens, (first, second) = batch.once(Tokens), batch.once(Edits).replaced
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
    kinds = {
        "displaced_words": first,
        "like_displaced_words": first[tokens.classes[first] == tokens.classes[second]],
        "swapped_neighbours": starts[is_adjacent],
        "swapped_in_a_list": starts[is_listed],
        "swapped_words": starts[~is_adjacent & ~is_listed],
    }
    return {name: damped(tokens.count(chosen)[:, 0]) for name, chosen in kinds.items()}
