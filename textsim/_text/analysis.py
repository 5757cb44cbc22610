"""Analysing texts: each distinct one once, however many transformers ask."""

import functools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, pairwise
from operator import attrgetter
from typing import Any

import numpy as np

from textsim._base.arrays import Array, Ragged, number_distinct, number_rows, renumber
from textsim._base.cache import Cache, text_bytes
from textsim._lexicon.handle import Lexicon, check_lexicon, lexicon_key, open_lexicon
from textsim._lexicon.senses import Senses
from textsim._text.definitions import Definitions
from textsim._text.phrases import Cues, read_phrases
from textsim._text.tagger import TAGS, tag_numbers
from textsim._text.tokens import Tokenised, plain_form, tokenise
from textsim._text.versions import NEWEST
from textsim._text.words import Word, readings_alone, words_in_text

Tagger = Callable[[list[str]], Iterable[Any]]
Analysis = tuple[Word, ...]
Numbered = tuple[list[Word], Ragged]

_BATCH = 16_384
# The object, its numbers, and its phrase.
_WORD_BYTES = 260


def _weigh_words(words: Collection[Word]) -> int:
    # A word has up to four spellings, of about one size.
    return _WORD_BYTES * len(words) + 4 * text_bytes(map(attrgetter("typed"), words))


def _weigh_analyses(found: dict[str, Analysis]) -> int:
    # Texts keep their words alive after the cache of words has dropped them.
    words = set(chain.from_iterable(found.values()))
    return text_bytes(found) + 8 * sum(map(len, found.values())) + _weigh_words(words)


_words: Cache[str, Word] = Cache(lambda found: text_bytes(found) + _weigh_words(found.values()))
_analyses: Cache[str, Analysis] = Cache(_weigh_analyses)


@functools.cache
def _cues(definitions: Definitions) -> Cues:
    return Cues(definitions.phrase_rules)


@dataclass(frozen=True)
class Analyser:
    """Everything that decides what the words of a text are, and the only way to them."""

    definitions: Definitions
    lexicon: Lexicon
    tagger: Tagger | None

    @classmethod
    def of(
        cls, lexicon: object = None, tagger: Any = None, definitions: Definitions = NEWEST
    ) -> "Analyser":
        if tagger is not None and not callable(tagger):
            raise ValueError(
                f"tagger must be a function from tokens to tags, or None; got {tagger!r:.80}. "
                "nltk.pos_tag is one."
            )
        return cls(definitions, check_lexicon(lexicon), tagger)

    @property
    def senses(self) -> Senses:
        return open_lexicon(self.lexicon, self.definitions.lexicon)

    @property
    def key(self) -> Hashable | None:
        """What results may be remembered under, or None if the tagger cannot be recognised."""
        if not isinstance(self.tagger, Hashable):
            return None
        return self.definitions, lexicon_key(self.lexicon), self.tagger

    def __call__(self, texts: Sequence[str]) -> list[Analysis]:
        return self._analyses(texts, [])

    def numbered(self, texts: Sequence[str]) -> Numbered:
        """Return the distinct words of some texts, and each text as indices into them."""
        fresh: list[Numbered] = []
        analyses = self._analyses(texts, fresh)
        # Texts that were all new have just been numbered.
        return fresh[0] if fresh and len(fresh[0][1]) == len(texts) else number_rows(analyses)

    def _analyses(self, texts: Sequence[str], fresh: list[Numbered]) -> list[Analysis]:
        """Return each text's words, and leave the last batch that had to be read in ``fresh``."""

        def analyse(new: list[str]) -> list[Analysis]:
            fresh[:] = [self._analyse(new)]
            words, rows = fresh[0]
            flat = tuple(np.fromiter(words, object, len(words))[rows.values].tolist())
            return [flat[a:b] for a, b in pairwise([*rows.starts.tolist(), len(flat)])]

        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return [a for batch in batches for a in _analyses.get_many(self.key, batch, analyse)]

    def lemmas(self, texts: Sequence[str]) -> Iterator[Iterable[str]]:
        return (map(attrgetter("lemma"), words) for words in self(texts))

    def terms(self, texts: Sequence[str]) -> list[list[str]]:
        """Return each text's untagged tokens in their plain form, or its marks if it has none."""
        definitions = self.definitions
        spellings, _, rows, _ = tokenise(texts, definitions)
        terms = [
            definitions.fold(plain_form(text, definitions))
            if len(text) > 1 or text.isalnum() or text in definitions.term_marks
            else ""
            for text in spellings
        ]
        return [
            list(filter(None, map(terms.__getitem__, row))) or [spellings[n] for n in row]
            for row in rows.tolist()
        ]

    def letters(self, texts: Sequence[str]) -> list[str]:
        """Return each text as one run of letters and digits."""
        return list(map(self.definitions.letters, texts))

    def alone(self, word: str, word_class: int | None) -> list[Word]:
        """Return what a word with no context can be, in one class or in any."""
        return readings_alone(word, word_class, self.senses.wordnet, self.definitions)

    def _analyse(self, texts: list[str]) -> Numbered:
        split = tokenise(texts, self.definitions)
        (tags, chosen), rows = self._tags(split), split.rows
        readings, places = renumber(rows.values * len(tags) + chosen, len(split.texts) * len(tags))
        token_rows, tag_rows = (part.tolist() for part in np.divmod(readings, len(tags)))
        words = self._words(
            [split.texts[n] for n in token_rows],
            [split.typed[n] for n in token_rows],
            [tags[n] for n in tag_rows],
        )
        rows = rows.with_values(places)
        return read_phrases(words, rows, split.glued, self.senses.wordnet, self.definitions)

    def _tags(self, split: Tokenised) -> tuple[Sequence[str], Array]:
        """Return the tags in use, and each token's place among them."""
        texts = split.texts
        if self.tagger is None:
            return TAGS, tag_numbers(texts, split.rows, self.definitions)
        rows = ([texts[n] for n in row] for row in split.rows.tolist() if row)
        return number_distinct([tag for row in rows for tag in _own_tags(self.tagger, row)])

    def _words(self, texts: list[str], typed: list[str], tags: list[str]) -> list[Word]:
        # Strings, unlike tuples, keep their hash and never set off the garbage collector.
        keys = list(map("\0".join, zip(texts, typed, tags, strict=True)))

        def read(new: list[str]) -> list[Word]:
            tagged = zip(zip(texts, typed, strict=True), tags, strict=True)
            is_new = map(set(new).__contains__, keys)
            words = words_in_text(compress(tagged, is_new), self.senses.wordnet, self.definitions)
            _cues(self.definitions).mark(words)
            return words

        return _words.get_many((self.definitions, lexicon_key(self.lexicon)), keys, read)


def _own_tags(tagger: Tagger, tokens: list[str]) -> list[str]:
    tags = [tag[-1] if isinstance(tag, tuple | list) else tag for tag in tagger(list(tokens))]
    if len(tags) != len(tokens) or not all(isinstance(tag, str) for tag in tags):
        raise ValueError(
            f"The tagger gave {tags!r:.80} for {len(tokens)} tokens. It must return one tag, or "
            "one (token, tag) pair, for each token: Penn Treebank or universal tags, as strings."
        )
    return tags
