"""Explaining any classifier of pairs by leaving out each word in turn."""

import math
import re
from dataclasses import replace
from typing import Any

from textsim._base.validation import Pair, check_pair
from textsim._explaining.explain import ONE_WAY, explain
from textsim._explaining.explanation import Decision, Explanation, FeatureEffect
from textsim._explaining.why import log_odds, task_of, verdict_of, why
from textsim._text.places import Span

# Beyond this many in a text, neighbouring words are left out together.
_MOST_PIECES = 60
_WORD = re.compile(r"[^\s.,;:!?]+(?:[.,;:][^\s.,;:!?]+)*")


def explain_by_omission(model: Any, first: str, second: str) -> Explanation:
    pair = check_pair(first, second)
    label, task = model.predict([pair]).tolist()[0], task_of(model)
    column = model.classes_.tolist().index(label)
    ((judged, reasons),) = why(model, [pair], [label], task)
    pieces = [(side, span) for side, text in enumerate(judged) for span in _pieces(text)]
    variants = [_without(judged, *piece) for piece in pieces]
    whole, *parts = log_odds(model, [pair, *variants])[:, column].tolist()
    effects = [
        FeatureEffect(judged[side][slice(*span)], side + 1.0, whole - part)
        for (side, span), part in zip(pieces, parts, strict=True)
    ]
    effects.sort(key=lambda own: -abs(own.effect))
    decision = Decision(
        label,
        float(model.predict_proba([pair])[0, column]),
        whole - sum(own.effect for own in effects),
        tuple(effects),
        verdict_of(model, label, task),
        features_are_words=True,
    )
    return replace(
        explain(*judged, metric="hybrid", direction=ONE_WAY[task]),
        first=pair[0],
        decision=decision,
        reasons=reasons,
        evidence=None if judged == pair else judged[0],
    )


def _pieces(text: str) -> list[Span]:
    words = [word.span() for word in _WORD.finditer(text)]
    step = math.ceil(len(words) / _MOST_PIECES) or 1
    return [(words[n][0], words[n : n + step][-1][1]) for n in range(0, len(words), step)]


def _without(pair: Pair, side: int, span: Span) -> Pair:
    text = pair[side]
    before, after = text[: span[0]].rstrip(" "), text[span[1] :]
    shorter = before + after if before else after.lstrip(" ")
    return (pair[0], shorter) if side else (shorter, pair[1])
