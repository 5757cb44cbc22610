"""Analysing texts: each distinct one once, however many transformers ask."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np

from textsim._base.arrays import number_distinct, renumber
from textsim._base.cache import Cache
from textsim._lexicon.handle import Lexicon, check_lexicon
from textsim._text.tagger import TAGS, number_tokens, tag_numbers
from textsim._text.tokens import tokenize
from textsim._text.words import Word, word_in_text

Tagger = Callable[[list[str]], Iterable[Any]]
Analysis = tuple[Word, ...]

_BATCH = 4096
_analyses: Cache[str, Analysis] = Cache(
    128 * 2**20, lambda text, words: len(text) + 12 * len(words)
)


@dataclass(frozen=True)
class Analyser:
    """A lexicon and a tagger: everything that decides what the words of a text are."""

    lexicon: Lexicon
    tagger: Tagger | None

    @classmethod
    def of(cls, lexicon: object = None, tagger: Any = None) -> "Analyser":
        if tagger is not None and not callable(tagger):
            raise ValueError(
                f"tagger must be a function from tokens to tags, or None; got {tagger!r:.80}. "
                "nltk.pos_tag is one."
            )
        return cls(check_lexicon(lexicon), tagger)

    @property
    def key(self) -> Hashable | None:
        """What results may be remembered under, or None if the tagger cannot be recognised."""
        return self if isinstance(self.tagger, Hashable) else None

    def __call__(self, texts: Sequence[str]) -> list[Analysis]:
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return [a for batch in batches for a in _analyses.get_many(self.key, batch, self._analyse)]

    def lemmas(self, texts: Sequence[str]) -> Iterator[Iterable[str]]:
        return (map(attrgetter("lemma"), words) for words in self(texts))

    def _analyse(self, texts: list[str]) -> list[Analysis]:
        tokens, rows = number_tokens(map(tokenize, texts))
        tags: Sequence[str]
        if self.tagger is None:
            tags, chosen = TAGS, tag_numbers(tokens, rows)
        else:
            tags, chosen = number_distinct(
                [
                    tag
                    for text in map(tokenize, texts)
                    if text
                    for tag in _own_tags(self.tagger, text)
                ]
            )
        readings, places = renumber(rows.values * len(tags) + chosen, len(tokens) * len(tags))
        wordnet = self.lexicon._wordnet
        words = [
            word_in_text(wordnet, tokens[n // len(tags)], tags[n % len(tags)])
            for n in readings.tolist()
        ]
        flat = tuple(np.fromiter(words, object, len(words))[places].tolist())
        return [flat[start:stop] for start, stop in pairwise([*rows.starts.tolist(), len(flat)])]


def _own_tags(tagger: Tagger, tokens: list[str]) -> list[str]:
    tags = [tag[-1] if isinstance(tag, tuple | list) else tag for tag in tagger(list(tokens))]
    if len(tags) != len(tokens) or not all(isinstance(tag, str) for tag in tags):
        raise ValueError(
            f"The tagger gave {tags!r:.80} for {len(tokens)} tokens. It must return one tag, or "
            "one (token, tag) pair, for each token: Penn Treebank or universal tags, as strings."
        )
    return tags
