"""Reasons in words: the remarks on a pair whose undoing changes what a model says of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textsim._base.arrays import Array
from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._base.validation import Pair
from textsim._measures.alignment import PairBatch
from textsim._measures.findings import findings
from textsim._measures.pairing import paired
from textsim._scores.remarks import Edit, Remark, Remarks
from textsim._scores.rows import chunks_of
from textsim._text.analysis import Analyser
from textsim._text.places import Span

# From pairs, and the row of the pair that each was made from, to how strongly its verdict holds.
Outcome = Callable[[list[Pair], Array], Array]

_MOST_REASONS = 5
# Beside the strongest difference, one this much weaker is not worth giving.
_LEAST_SHARE = 0.15
# A difference that did not decide needs this many times the least effect. One that is all there
# is to say needs this many times less.
_OBJECTION, _FAINTNESS = 3, 4
# The remainder is the vaguest remark, so it must outweigh the others by this much.
_VAGUENESS = 2


@dataclass(frozen=True)
class Reason:
    """Something that two texts differ or agree on, and how far that moved a model.

    ``effect`` is positive if it speaks for the model's verdict, or raised its rating.
    ``first`` and ``second`` are the spans of its words in the two texts.
    """

    text: str
    effect: float
    is_difference: bool
    first: tuple[Span, ...]
    second: tuple[Span, ...]

    def __str__(self) -> str:
        return self.text


def reasons_for(
    pairs: Sequence[Pair], task: str, outcome: Outcome, least: float, *, is_rating: bool = False
) -> list[tuple[Reason, ...]]:
    """Return each pair's reasons, the strongest first. An effect below ``least`` is none."""
    analyser, results = Analyser.of(), list[tuple[Reason, ...]]()
    for chunk in chunks_of(pairs):
        trials = [
            _Trial(pair, Remarks(texts, findings(texts, analyser.definitions), task), task)
            for pair, texts in zip(chunk, paired(PairBatch.of(chunk, analyser)), strict=True)
        ]
        variants = [variant for trial in trials for variant in trial.variants]
        rows = np.arange(len(trials)).repeat([len(trial.variants) for trial in trials])
        values = iter(outcome(variants, len(results) + rows).tolist())
        for trial in trials:
            own = dict(zip(trial.variants, islice(values, len(trial.variants)), strict=True))
            results.append(trial.reasons(own, least, is_rating))
    return results


class _Trial:
    """A pair with each remark undone, and with every difference undone but one."""

    def __init__(self, pair: Pair, remarks: Remarks, task: str) -> None:
        differences, self._remainder = remarks.differences(), remarks.remainder()
        mended = _undone(pair, differences)
        kept = pair[task == "entailment"]
        self._same = kept, kept
        # Each effect is a mean of changes from one variant to another. One difference can hide
        # another, so it is measured both among the others and alone.
        self._changes = {
            r: [(pair, _undone(pair, [r]))] for r in differences + remarks.agreements()
        }
        for remark in differences:
            self._changes[remark].append((_undone(pair, set(differences) - {remark}), mended))
        if self._remainder:
            self._changes[self._remainder] = [(mended, self._same)]
        variants = (
            variant for steps in self._changes.values() for step in steps for variant in step
        )
        self.variants = list(dict.fromkeys([self._same, *variants]))

    def reasons(
        self, values: dict[Pair, float], least: float, is_rating: bool
    ) -> tuple[Reason, ...]:
        found = {
            remark: Reason(
                remark.text,
                sum(values[kept] - values[undone] for kept, undone in steps) / len(steps),
                remark.is_difference,
                *remark.spans,
            )
            for remark, steps in self._changes.items()
        }
        vague = [found.pop(self._remainder)] if self._remainder else []
        differences = [reason for reason in found.values() if reason.is_difference]
        agreements = _strongest([r for r in found.values() if not r.is_difference], 1, least)
        # Whatever its labels are called, a model's verdict on two equal texts is its "alike".
        if not is_rating and values[self._same] <= 0:
            named = _strongest(differences, 1, least)
            floor = _VAGUENESS * named[0].effect if named else least
            return (*named, *_strongest(vague, 1, floor))[:_MOST_REASONS] or tuple(
                _strongest(differences + vague, 1, least / _FAINTNESS)
            )
        if is_rating:
            return _apart(_strongest(differences + vague, -1, least) + agreements)
        return _apart(agreements + _strongest(differences, -1, _OBJECTION * least))


def _strongest(reasons: list[Reason], sign: int, least: float) -> list[Reason]:
    ranked = sorted(reasons, key=lambda reason: -sign * reason.effect)
    peak = sign * ranked[0].effect * ranked[0].is_difference if ranked else 0
    return [reason for reason in ranked if sign * reason.effect >= max(least, _LEAST_SHARE * peak)]


def _apart(reasons: list[Reason]) -> tuple[Reason, ...]:
    """Keep the first reason about the same words: "alike" is also "not quite the same"."""
    firsts = {(reason.first, reason.second): reason for reason in reversed(reasons)}
    return tuple(r for r in reasons if firsts[r.first, r.second] is r)[:_MOST_REASONS]


def _undone(pair: Pair, remarks: Iterable[Remark]) -> Pair:
    edits = sorted(edit for remark in remarks for edit in remark.undoing)
    first, second = (
        _edited(text, [e for e in edits if e.side == n]) for n, text in enumerate(pair)
    )
    return first, second


def _edited(text: str, edits: list[Edit]) -> str:
    pieces, done = [], 0
    for _, (start, stop), replacement in edits:
        if start >= done:
            pieces += [text[done:start], replacement]
            done = stop
    return ("".join(pieces) + text[done:])[:MAX_TEXT_CHARACTERS]
