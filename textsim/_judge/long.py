"""Judging texts of any length. Each sentence of a long one is judged against its evidence."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

import numpy as np

from textsim._base.cache import Cache, text_bytes
from textsim._base.validation import Pair
from textsim._judge.short import EQUAL, UNJUDGED, Finding, Judge, exact_wording
from textsim._scores.evidence import evidence_for, joined
from textsim._text.sentences import sentences_of

# In characters. The network learned from pairs of this size, and overlooks more in longer ones.
_LONGEST_PAIR, _LONGEST_SENTENCE, _LONGEST_EVIDENCE = 800, 400, 1200
# So short a text is one claim, whatever its full stops.
_LONGEST_CLAIM = 250
# A text cannot follow from one that is so many times shorter, so the network is spared.
_MOST_GROWTH = 4
# Many claims would take too long to search for in all of a source. Each gets a shortlist, by
# those of its words that few sentences have.
_MOST_SEARCHES, _SHORTLIST, _COMMON = 8, 6, 30


# The four ready models, and the fits of a search, ask about the same pairs.
_findings: Cache[Pair, Finding] = Cache(lambda found: sum(text_bytes(p) + 300 for p in found))


def findings(pairs: Sequence[Pair], judge: Judge) -> list[Finding]:
    return _findings.get_many(judge.analyser.key, pairs, lambda new: _found(new, judge))


def _found(pairs: list[Pair], judge: Judge) -> list[Finding]:
    are_whole = list(map(is_read_whole, pairs))
    whole = iter(judge(list(compress(pairs, are_whole))))
    return [
        next(whole) if is_whole else _aligned(pair, judge)
        for pair, is_whole in zip(pairs, are_whole, strict=True)
    ]


def is_read_whole(pair: Pair) -> bool:
    shorter, longer = sorted(pair, key=len)
    if len(longer) + len(shorter) > _LONGEST_PAIR:
        return False
    return len(shorter) <= _LONGEST_CLAIM or len(sentences_of(shorter)) < 2


def openings(pairs: Sequence[Pair]) -> list[Pair]:
    """Return as much of each pair as the network can take in at one reading."""
    half = _LONGEST_PAIR // 2
    return [(a, b) if len(a) + len(b) <= _LONGEST_PAIR else (a[:half], b[:half]) for a, b in pairs]


def with_evidence(pairs: Sequence[Pair], judge: Judge) -> list[Pair]:
    """Put its evidence in the place of a long text that is to support one sentence."""
    rows = [
        row
        for row, pair in enumerate(pairs)
        if not is_read_whole(pair)
        and len(pair[1]) <= _LONGEST_SENTENCE
        and len(_pieces(pair[1])) == 1
    ]
    sources = {source: joined(_pieces(source)) for source in {pairs[row][0] for row in rows}}
    searches = [(sources[pairs[row][0]], pairs[row][1]) for row in rows]
    found = dict(zip(rows, _evidence(searches, judge), strict=True))
    return [found.get(row, pair) for row, pair in enumerate(pairs)]


def _pieces(text: str) -> list[str]:
    """Return a text's distinct sentences, with any that is too long cut up."""
    pieces = (
        piece
        for sentence in sentences_of(text)
        for piece in (
            textwrap.wrap(sentence, _LONGEST_SENTENCE)
            if len(sentence) > _LONGEST_SENTENCE
            else [sentence]
        )
    )
    return list(dict.fromkeys(pieces))


def _aligned(pair: Pair, judge: Judge) -> Finding:
    """The least supported sentence decides whether a text follows, and all of them how alike."""
    if exact_wording(pair[0]) == exact_wording(pair[1]):
        return EQUAL
    first, second = map(_pieces, pair)
    if not (first and second):
        return UNJUDGED
    forward, backward = _support(first, second, judge), _support(second, first, judge)
    both, sizes = np.array([*forward, *backward]), np.array([*map(len, second + first)])
    is_known = ~np.isnan(both[:, -1])
    likeness = sizes[is_known] @ both[is_known, -2:] / sizes.sum()
    return Finding(
        *_relation(forward),
        *_relation(backward),
        min(max(own.same, own.follows) for own in (*forward, *backward)),
        *(likeness if 2 * sizes[is_known].sum() > sizes.sum() else UNJUDGED[-2:]),
    )


def _relation(found: list[Finding]) -> tuple[float, float]:
    follows = min(own.follows for own in found)
    return follows, min(max(own.conflicts for own in found), 1 - follows)


def _support(source: list[str], claims: list[str], judge: Judge) -> list[Finding]:
    if sum(map(len, claims)) > _MOST_GROWTH * sum(map(len, source)):
        return [UNJUDGED] * len(claims)
    said = set(map(exact_wording, source))
    new = [claim for claim in claims if exact_wording(claim) not in said]
    sources = _shortlists(source, new) if len(new) > _MOST_SEARCHES else [joined(source)] * len(new)
    judged = judge(_evidence(list(zip(sources, new, strict=True)), judge))
    found = dict(zip(new, judged, strict=True))
    return [found.get(claim, EQUAL) for claim in claims]


def _shortlists(source: list[str], claims: list[str]) -> Iterator[str]:
    holders = defaultdict(list)
    for row, sentence in enumerate(source):
        for term in _terms(sentence):
            holders[term].append(row)
    for n, claim in enumerate(claims):
        # With no rare word to go by, the sentence in the same place is the likeliest.
        votes = Counter({n * len(source) // len(claims): 1e-3})
        for rows in filter(None, map(holders.get, sorted(_terms(claim)))):
            if len(rows) <= _COMMON:
                votes.update(dict.fromkeys(rows, 1 / len(rows)))
        yield joined([source[row] for row in sorted(dict(votes.most_common(_SHORTLIST)))])


def _terms(text: str) -> set[str]:
    """Return the beginnings of the words, and of each two neighbours."""
    words = [word[:6] for word in re.findall(r"\w+", text.casefold())]
    return {*words, *map(" ".join, pairwise(words))}


def _evidence(searches: list[Pair], judge: Judge) -> list[Pair]:
    pairs = []
    for (_, claim), found in zip(searches, evidence_for(searches, judge.analyser), strict=True):
        while len(found) > 1 and sum(map(len, found)) > _LONGEST_EVIDENCE:
            found.remove(min(found, key=lambda sentence: len(_terms(sentence) & _terms(claim))))
        pairs.append((joined(found), claim))
    return pairs
