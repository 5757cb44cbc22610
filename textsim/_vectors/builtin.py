"""The built-in vectors, and the vectors that they lend to words outside their vocabulary."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from textsim._base.arrays import Array, Ragged
from textsim._base.artefacts import ShippedArrays, unpack_words
from textsim._base.cache import Cache, lazy, load_once, text_bytes
from textsim._lexicon.handle import shipped_wordnet
from textsim._lexicon.morphology import VERB, regular_bases
from textsim._lexicon.wordnet import WordNet
from textsim._text.definitions import Definitions
from textsim._text.words import Word

NO_VECTOR = "no vector"

_SEPARATORS = re.compile(r"[-_ ']+")
_MAX_GUESSED_LENGTH = 40
_MIN_MISSPELT_LENGTH = 5
# Only common words are offered as corrections and parts: rare ones match by accident.
_COMMON_WORDS = 20_000
_PREFIXES = ("re", "pre", "co", "sub", "mis", "out", "bio", "eco", "e", "cyber", "multi", "micro")
_SUFFIXES = ("ly", "ness", "ish", "ful", "able", "er", "ers", "ism", "ist", "ize", "ise", "y")


class Recipe(NamedTuple):
    """The vocabulary rows whose mean stands for a word, and how they were found."""

    rows: tuple[int, ...]
    how: str


_recipes: Cache[str, Recipe] = Cache(
    lambda found: text_bytes(found) + sum(100 + 8 * len(rows) for rows, _ in found.values())
)


class BuiltinVectors:
    """Two tables of small integers over one vocabulary, most frequent word first.

    ``plain`` is the distilled encoder; ``fitted`` has been moved to agree with WordNet.
    """

    def __init__(self, name: str, wordnet: WordNet, function_words: frozenset[str]) -> None:
        self.tables = ShippedArrays(name)
        self.words = tuple(unpack_words(self.tables["words"]))
        self.rows = dict(zip(self.words, range(len(self.words)), strict=True))
        self._wordnet, self._function_words = wordnet, function_words

    def recipes(self, lemmas: list[str]) -> list[Recipe]:
        return _recipes.get_many(self, lemmas, lambda new: map(self._recipe, new))

    def vectors_of(self, lemmas: list[str], table: str) -> Array:
        """Return a row of whole numbers for each lemma, of zeros where nothing is known."""
        matrix = self.tables[table]
        rows = np.fromiter(map(self.rows.get, lemmas, repeat(-1)), np.intp, len(lemmas))
        vectors: Array = matrix.take(rows, axis=0).astype(np.float32)
        unknown = np.flatnonzero(rows < 0)
        recipes = self.recipes([lemmas[position] for position in unknown.tolist()])
        parts = Ragged.from_rows(recipe.rows for recipe in recipes)
        vectors[unknown] = 0
        if (made := np.flatnonzero(parts.lengths)).size:
            totals = np.add.reduceat(matrix[parts.values], parts.starts[made], dtype=np.int64)
            vectors[unknown[made]] = np.rint(totals / parts.lengths[made, None])
        return vectors

    def describe(self, word: Word) -> str:
        """Say where a word's vector comes from, or nothing if it is the word's own."""
        ((rows, how),) = self.recipes([word.lemma])
        if not how and word.form not in self.rows:
            how = "lemma"
        return f"{how}: {', '.join(self.words[row] for row in rows[:4])}" if rows and how else how

    def _recipe(self, word: str) -> Recipe:
        if word in self.rows:
            return Recipe((self.rows[word],), "")
        if len(word) <= _MAX_GUESSED_LENGTH and not any(map(str.isdigit, word)):
            for how, find in (
                ("lemma", self._lemma),
                ("definition", self._definition),
                ("parts", self._separated),
                ("spelling", self._corrected),
                ("parts", self._compound),
            ):
                if rows := find(word):
                    return Recipe(tuple(rows), how)
        return Recipe((), NO_VECTOR)

    def _known(self, forms: Sequence[str]) -> list[int]:
        return [self.rows[form] for form in forms if form in self.rows]

    def _lemma(self, word: str) -> list[int]:
        wordnet = self._wordnet
        forms = [word]
        if not word.isalpha():
            forms += [_SEPARATORS.sub("", word), _SEPARATORS.sub("-", word)]
        forms += map(wordnet.lemma_of, wordnet.readings(word))
        if len(word) > 4 and word not in wordnet.lemma_ids:
            forms += [base for word_class, base in regular_bases(word) if word_class <= VERB]
        return self._known(forms)[:1]

    def _definition(self, word: str) -> list[int]:
        wordnet = self._wordnet
        if not (readings := wordnet.readings(word)):
            return []
        lemmas = wordnet.gloss_words[wordnet.senses[readings[0]][0]]
        names = [wordnet.lemmas[lemma] for lemma in lemmas.tolist()]
        return self._known([name for name in names if name not in self._function_words])

    def _separated(self, word: str) -> list[int]:
        parts = _SEPARATORS.split(word)
        content = [part for part in parts if len(part) > 2 and part not in self._function_words]
        return [r for part in content for r in self._recipe(part).rows] if len(parts) > 1 else []

    def _common(self, word: str) -> list[int]:
        return [row for row in self._lemma(word) if row < _COMMON_WORDS]

    def _corrected(self, word: str) -> list[int]:
        """Return the likeliest common word that is one slip away and has the same first letter."""
        if len(word) < _MIN_MISSPELT_LENGTH or not word.isascii():
            return []
        # One slip leaves the second letter or the last as it was.
        alike = [
            meant
            for length in range(len(word) - 1, len(word) + 2)
            for letters in (word[:2], f"{word[0]}-{word[-1]}")
            for meant in self._spelt_like.get(f"{letters}{length}", ())
        ]
        near = process.extract(word, alike, scorer=OSA.distance, score_cutoff=1, limit=None)
        slips = [(_slip(word, meant), self.rows[meant]) for meant, *_ in near]
        return [min(slips)[1]] if slips else []

    @lazy
    def _spelt_like(self) -> dict[str, list[str]]:
        """The common words of each length, by their first two letters and by the outer two."""
        groups = defaultdict(list)
        for word in filter(str.isalpha, self.words[:_COMMON_WORDS]):
            groups[f"{word[:2]}{len(word)}"].append(word)
            groups[f"{word[0]}-{word[-1]}{len(word)}"].append(word)
        return groups

    def _compound(self, word: str) -> list[int]:
        for cut in sorted(range(3, len(word) - 2), key=lambda cut: abs(2 * cut - len(word))):
            head = self.rows.get(word[:cut], _COMMON_WORDS)
            if len(word) > 6 and head < _COMMON_WORDS and (tail := self._common(word[cut:])):
                return [head, *tail]
        stems = [word.removeprefix(p) for p in _PREFIXES] + [
            word.removesuffix(s) for s in _SUFFIXES
        ]
        stems = [stem for stem in stems if 3 < len(stem) < len(word)]
        return next(filter(None, map(self._common, stems)), [])


def _slip(typed: str, meant: str) -> int:
    """Rank the slip between two words: letters swapped or not doubled, left out, added, wrong."""
    if len(meant) == len(typed):
        return 0 if sorted(meant) == sorted(typed) else 3
    if len(meant) < len(typed):
        return 2
    return int(not any(meant == typed[: n + 1] + typed[n:] for n in range(len(typed))))


_open = load_once(BuiltinVectors)


def builtin_vectors(definitions: Definitions) -> BuiltinVectors:
    wordnet = shipped_wordnet(definitions.lexicon)
    return _open(definitions.vectors, wordnet, definitions.function_words)
