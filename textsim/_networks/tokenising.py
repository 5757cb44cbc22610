"""Keeping a user's text apart from a network's special tokens: a typed "[SEP]" is just text."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

from tokenizers import Regex, Tokenizer, pre_tokenizers


def description_of(tokeniser: Tokenizer, most_tokens: int) -> bytes:
    """Return the JSON that a served network keeps as its tokeniser."""
    own = Tokenizer.from_str(tokeniser.to_str())
    own.no_padding()
    own.enable_truncation(most_tokens)
    # Told to pass over special tokens, a unigram model still finds them among its own pieces.
    split = pre_tokenizers.Split(
        Regex(_openings(own.get_added_tokens_decoder())), "merged_with_previous"
    )
    steps = [step for step in (own.pre_tokenizer, split) if step is not None]
    own.pre_tokenizer = pre_tokenizers.Sequence(steps)
    return json.dumps(json.loads(own.to_str())).encode()


def special_token_breaker(tokeniser: Any) -> Callable[[str], str]:
    """Return a function that puts a space into each special token in a text.

    This is for a library's tokeniser, which must still find those in its prompts and templates.
    """
    is_bare = isinstance(tokeniser, Tokenizer)
    added = tokeniser.get_added_tokens_decoder() if is_bare else tokeniser.added_tokens_decoder
    openings = re.compile(_openings(added))

    def broken(text: str) -> str:
        # Many tokenisers turn full-width brackets into plain ones.
        plain, count = openings.subn(r"\g<0> ", unicodedata.normalize("NFKC", text))
        return plain if count else text

    return broken


def _openings(added: Mapping[int, Any]) -> str:
    """Return a pattern for the first character of any special token."""
    names = sorted(own.content for own in added.values() if own.special and len(own.content) > 1)
    return "|".join(f"{re.escape(name[0])}(?={re.escape(name[1:])})" for name in names) or "(?!)"
