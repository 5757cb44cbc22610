"""Reasons in words: the differences of a pair, by what each does to a model's answer."""

from dataclasses import dataclass

from textsim._base.arrays import Array
from textsim._base.validation import Pair
from textsim._explaining.remarks import Remarks
from textsim._explaining.variants import variants_of
from textsim._text.places import Span

# The least effect that is a reason: in log-odds, and as a share of the range of a rating.
_LEAST_LOG_ODDS, _LEAST_SHARE = 0.5, 0.03
# A rewording is accepted if it costs a rating less than this share of its range.
_ACCEPTED_SHARE = 0.15
# A difference that did not decide needs this many times the least effect. One that is all there
# is to say needs this many times less.
_OBJECTION, _FAINTNESS = 3, 4
# Beside the strongest difference, one this much weaker is not worth giving.
_LEAST_OF_PEAK = 0.15


@dataclass(frozen=True)
class Reason:
    """Something that two texts differ or agree on, and how far that moved a model.

    ``effect`` is how far it moves the model by itself, from its answer on equal texts: positive
    for the verdict, or for a higher rating. ``is_difference`` is False where the model accepts
    it. ``first`` and ``second`` are the spans of its words in the two texts.
    """

    text: str
    effect: float
    is_difference: bool
    first: tuple[Span, ...]
    second: tuple[Span, ...]

    def __str__(self) -> str:
        return self.text


class Trial:
    """The ``variants`` of a pair to put to a model, and the reasons that its answers give.

    The first has every difference undone. Each other has all undone but those of one remark, so
    that one difference cannot hide another.
    """

    def __init__(self, pair: Pair, task: str) -> None:
        remarks = Remarks(pair, task)
        self._remarks, self._agreement = remarks.chosen(), remarks.agreement()
        self.variants = variants_of(pair, [remark.differences for remark in self._remarks])

    def for_label(self, log_odds: Array, verdict: int) -> tuple[Reason, ...]:
        """Take a row for each variant with a column for each class, and the verdict's column."""
        # Whatever its labels are called, a model's verdict on two equal texts is its "alike".
        alike, *labels = log_odds.argmax(axis=1).tolist()
        effects = (log_odds[1:, verdict] - log_odds[0, verdict]).tolist()
        if verdict == alike:
            agreement = [Reason(self._agreement, 0.0, False, (), ())] if self._agreement else []
            reasons = self._reasons(effects, -1, [True] * len(effects), _LEAST_LOG_ODDS)
            return *agreement, *sorted(reasons, key=lambda reason: reason.is_difference)
        accepted = [label == alike for label in labels]
        if all(accepted):
            # It takes several together, or the model is barely sure.
            accepted = [False] * len(effects)
        return self._reasons(effects, 1, accepted, _LEAST_LOG_ODDS)

    def for_rating(self, ratings: Array, extent: float) -> tuple[Reason, ...]:
        effects = (ratings[1:] - ratings[0]).tolist()
        accepted = [-effect < _ACCEPTED_SHARE * extent for effect in effects]
        return self._reasons(effects, -1, accepted, _LEAST_SHARE * extent)

    def _reasons(
        self, effects: list[float], sign: int, accepted: list[bool], least: float
    ) -> tuple[Reason, ...]:
        """Return the objections, the strongest first, and then what was accepted.

        ``sign`` is that of an effect that makes the texts less alike.
        """
        peak = max((sign * effect for effect in effects), default=0)
        objections, acceptances = [], []
        for remark, effect, is_accepted in zip(self._remarks, effects, accepted, strict=True):
            floor = _OBJECTION * least if is_accepted else least / _FAINTNESS
            is_strong = sign * effect >= max(floor, _LEAST_OF_PEAK * peak)
            if is_accepted and remark.acceptance:
                acceptances.append(Reason(remark.acceptance, effect, False, *remark.spans))
            elif is_strong and not (is_accepted and remark.is_idle):
                objections.append(Reason(remark.objection, effect, True, *remark.spans))
        return *sorted(objections, key=lambda reason: -sign * reason.effect), *acceptances
