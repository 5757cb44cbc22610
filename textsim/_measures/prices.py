"""The price that ends a record, which differs from shop to shop for one and the same product."""

import re

import numpy as np

from textsim._base.arrays import Array
from textsim._lexicon.morphology import CARDINAL, OTHER
from textsim._measures.alignment import PairBatch
from textsim._measures.tokens import Tokens

_DECIMAL = re.compile(r"[0-9][0-9,]{0,11}\.[0-9][0-9]?")
# Versions are seldom this high, before the point or after it.
_HIGH_UNITS, _HIGH_CENTS = 20, 40
_SHORTEST_RECORD = 4
_WIDEST_RATIO = 2


def near_prices(batch: PairBatch) -> tuple[Array, Array]:
    """Find the pairs that end in two like prices: bare decimals, as a price column leaves them.

    Return their places, one row a pair, and how far apart they are, from 0 to 1.
    """
    tokens, words = batch.once(Tokens), batch.table.words
    lasts = (tokens.all.starts + tokens.all.lengths - 1).reshape(-1, 2)
    lasts = lasts[(tokens.all.lengths >= _SHORTEST_RECORD).reshape(-1, 2).all(axis=1)]
    lasts = lasts[(tokens.classes[lasts] == CARDINAL).all(axis=1)]
    if not len(lasts):
        return lasts, np.empty(0)
    # After "is" or "to", a number is what the text is about.
    is_verb = tokens.among(tokens.definitions.auxiliaries)[lasts - 1]
    is_stated = is_verb | (tokens.is_word[lasts - 1] & (tokens.classes[lasts - 1] == OTHER))
    lasts = lasts[~is_stated.any(axis=1)]
    numbers = [words[row] for row in tokens.all.values[lasts].flat]
    values = np.reshape(
        [
            float(word.text.replace(",", "")) * (word.phrase is None)
            if _DECIMAL.fullmatch(word.text)
            else 0.0
            for word in numbers
        ],
        (-1, 2),
    )
    cents = np.reshape([len(word.text.partition(".")[2]) == 2 for word in numbers], (-1, 2))
    is_price = (values >= _HIGH_UNITS) | (np.rint(values % 1 * 100) * cents >= _HIGH_CENTS)
    low, high = np.sort(values).T
    is_near = is_price.any(axis=1) & (low < high) & (high < _WIDEST_RATIO * low)
    return lasts[is_near], np.log(high[is_near] / low[is_near]) / np.log(_WIDEST_RATIO)
