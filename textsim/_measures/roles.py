"""Who does what to whom, guessed without a parser."""

import numpy as np

from textsim._base.arrays import Array, Packing, distinct, find
from textsim._lexicon.morphology import NOUN, VERB
from textsim._measures.alignment import PairBatch
from textsim._measures.surface import Features
from textsim._measures.tokens import Tokens

_AGENT, _PATIENT, _BY = range(3)
_REACH = 4
_PAIR_AND_ROLES = Packing(4, 4)


def _roles(tokens: Tokens) -> Array:
    """Give each token a role: by its preposition, or by its place beside the first verb."""
    here = np.arange(len(tokens.sides))
    # Between a noun and an article stands a verb, whatever the tagger says: "the dog bit the man".
    is_noun = tokens.classes == NOUN
    inside = (np.roll(tokens.sides, 1) == tokens.sides) & (
        np.roll(tokens.sides, -1) == tokens.sides
    )
    mistagged = (
        inside & np.roll(is_noun, 1) & is_noun & np.roll(tokens.among({"a", "an", "the"}), -1)
    )
    is_verb = ((tokens.classes == VERB) | mistagged) & ~tokens.among(tokens.definitions.auxiliaries)
    follows_verb = tokens.latest(is_verb) >= 0
    is_first_verb = is_verb & (
        np.roll(~follows_verb, 1) | (here == tokens.all.starts[tokens.sides])
    )
    be = tokens.latest(tokens.among({"be", "get"}) & ~is_first_verb)
    passives = is_first_verb & (be >= 0) & (here - be <= 2) & ~tokens.tagged({"VBG"})
    is_passive = tokens.count(passives).reshape(-1)[tokens.sides] > 0
    roles = np.where(follows_verb != is_passive, _PATIENT, _AGENT)

    kinds = np.zeros(len(here), dtype=np.intp)
    for kind, words in enumerate(tokens.definitions.prepositions, start=_BY):
        kinds[tokens.among(words)] = kind
    governor = tokens.latest((kinds > 0) | (tokens.classes == VERB) | ~tokens.is_word)
    governed = (governor >= 0) & (kinds[governor] > 0) & (here - governor <= _REACH)
    roles = np.where(governed, kinds[governor], roles)
    return np.where((roles == _BY) & is_passive, _AGENT, roles)


def swapped_nouns(batch: PairBatch) -> Array:
    """Return the first text's nouns that trade places. A passive is no such trade."""
    tokens = batch.once(Tokens)
    role, nouns = _roles(tokens), tokens.distinct
    nouns = nouns[(tokens.sides[nouns] % 2 == 0) & ~tokens.is_unmatched[nouns]]
    partners = tokens.partners[nouns]
    moved = (role[nouns] != role[partners]) & (
        np.minimum(tokens.classes[nouns], tokens.classes[partners]) == NOUN
    )
    pairs, before, after = (
        tokens.sides[nouns[moved]] // 2,
        role[nouns[moved]],
        role[partners[moved]],
    )
    moves = distinct(_PAIR_AND_ROLES.pack(pairs, before, after))
    traded = find(moves, _PAIR_AND_ROLES.pack(pairs, after, before)) >= 0
    swapped: Array = nouns[moved][traded]
    return swapped


def roles(batch: PairBatch) -> Features:
    swapped = batch.once(Tokens).count(batch.once(swapped_nouns))[:, 0]
    return {"roles_swapped": np.minimum(swapped, 1.0)}
