"""Who does what to whom, guessed without a parser."""

import numpy as np

from textsim._base.arrays import Array, Packing, distinct, find
from textsim._lexicon.morphology import NOUN, VERB
from textsim._measures.alignment import PairBatch
from textsim._measures.surface import Features
from textsim._measures.tokens import Tokens
from textsim._text.corpus import WordTable

_AGENT, _PATIENT, _BY = range(3)
_REACH = 4
_ARTICLES = ("a", "an", "the")
_PAIR_AND_ROLES = Packing(4, 4)


def _preposition_roles(table: WordTable) -> Array:
    """Return the role that each word gives to its noun, or 0."""
    listed = enumerate(table.definitions.prepositions, start=_BY)
    roles = {word: role for role, words in listed for word in words}
    given: Array = np.array([*roles.values(), 0])[table.places_in("lemma", roles)]
    return given


def _roles(tokens: Tokens, table: WordTable) -> Array:
    """Give each token a role: by its preposition, or by its place beside the first verb."""
    here = np.arange(len(tokens.sides))
    # Between a noun and an article stands a verb, whatever the tagger says: "the dog bit the man".
    is_noun = tokens.classes == NOUN
    mistagged = tokens.before(is_noun) & is_noun & tokens.after(tokens.among(_ARTICLES))
    is_verb = ((tokens.classes == VERB) | mistagged) & ~tokens.among(tokens.definitions.auxiliaries)
    follows_verb = tokens.latest(is_verb) >= 0
    is_first_verb = is_verb & ~tokens.before(follows_verb)
    be = tokens.latest(tokens.among({"be", "get"}) & ~is_first_verb)
    passives = is_first_verb & (be >= 0) & (here - be <= 2) & ~tokens.tagged({"VBG"})
    is_passive = tokens.count(passives).reshape(-1)[tokens.sides] > 0
    roles = np.where(follows_verb != is_passive, _PATIENT, _AGENT)

    kinds = table.once(_preposition_roles)[tokens.all.values]
    governor = tokens.latest((kinds > 0) | (tokens.classes == VERB) | ~tokens.is_word)
    governed = (governor >= 0) & (kinds[governor] > 0) & (here - governor <= _REACH)
    roles = np.where(governed, kinds[governor], roles)
    return np.where((roles == _BY) & is_passive, _AGENT, roles)


def swapped_nouns(batch: PairBatch) -> Array:
    """Return the first text's nouns that trade places. A passive is no such trade."""
    tokens = batch.once(Tokens)
    role, nouns = _roles(tokens, batch.table), tokens.distinct
    nouns = nouns[(tokens.sides[nouns] % 2 == 0) & ~tokens.is_unmatched[nouns]]
    partners = tokens.partners[nouns]
    moved = (role[nouns] != role[partners]) & (
        np.minimum(tokens.classes[nouns], tokens.classes[partners]) == NOUN
    )
    nouns, partners = nouns[moved], partners[moved]
    pairs, before, after = tokens.sides[nouns] // 2, role[nouns], role[partners]
    moves = distinct(_PAIR_AND_ROLES.pack(pairs, before, after))
    traded = find(moves, _PAIR_AND_ROLES.pack(pairs, after, before)) >= 0
    swapped: Array = nouns[traded]
    return swapped


def roles(batch: PairBatch) -> Features:
    swapped = batch.once(Tokens).count(batch.once(swapped_nouns))[:, 0]
    return {"roles_swapped": np.minimum(swapped, 1.0)}
