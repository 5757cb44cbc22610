"""The pairs that show a model some of two texts' differences, with all the others undone."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain

from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._base.validation import Pair
from textsim._explaining.diff import Difference, in_order
from textsim._text.places import Span
from textsim._text.sentences import sentence_spans

# Of a longer text, only the sentences that hold the differences are shown.
_LONGEST_SHOWN = 2000


def variants_of(pair: Pair, groups: Sequence[Sequence[Difference]]) -> list[Pair]:
    """Return the second text beside itself, and then beside the first as each group leaves it."""
    second = pair[1]
    is_long = len(second) > _LONGEST_SHOWN
    shown = _sentences(second, [*chain(*groups)]) if is_long else [(0, len(second))]
    firsts = ["".join(_keeping(pair, kept, span) for span in shown) for kept in ([], *groups)]
    return [(first[:MAX_TEXT_CHARACTERS], firsts[0]) for first in firsts]


def _sentences(text: str, found: Sequence[Difference]) -> list[Span]:
    cuts = [0, *(start for start, _ in sentence_spans(text)[1:]), len(text)]
    spans: list[Span] = []
    for start, stop in sorted(difference.second.reach for difference in found) or [(0, 0)]:
        before = min(bisect_right(cuts, start), len(cuts) - 1) - 1
        start, stop = cuts[before], cuts[max(bisect_left(cuts, stop), before + 1)]
        if spans and start <= spans[-1][1]:
            start, stop = spans[-1][0], max(stop, spans.pop()[1])
        spans.append((start, stop))
    return spans


def _keeping(pair: Pair, kept: Sequence[Difference], span: Span) -> str:
    """Return a span of the second text, with the first's words where some differences are."""
    (first, second), (done, end), pieces = pair, span, []
    for difference in in_order(kept):
        start, stop = difference.second.reach
        if span[0] <= start and stop <= end:
            pieces += [second[done:start], first[slice(*difference.first.reach)]]
            done = max(done, stop)
    return "".join(pieces) + second[done:end]
