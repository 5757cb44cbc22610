"""Features that count what two statements agree and differ on."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np

from textsim._measures.alignment import PairBatch
from textsim._measures.surface import Features, damped
from textsim._retired.findings import findings
from textsim._retired.pairing import Statements, paired
from textsim._retired.statements import Statement, Term
from textsim._text.definitions import Definitions

# Findings that are counted for the pair, and those that are counted for each text.
MUTUAL = (
    *("quantity", "code", "name", "person", "opposite", "alternative", "sibling", "rival"),
    *("similar", "derived", "synonym", "spelling", "tense", "bound", "direction"),
    *("question", "open question", "lone question", "swapped", "converse"),
)
ONE_SIDED = (
    *("negated", "negated nearby", "aside", "negated opposite", "implied negation"),
    *("narrower", "stronger", "sweeping", "hedged", "misplaced", "misplaced name"),
    *("lone name", "lone quantity", "lone code", "lone noun", "lone verb", "lone modifier"),
    *("lone person", "lone variant", "lone denial", "repeated", "more general"),
)
_CLASHES = (
    *("quantity", "code", "name", "person", "opposite", "alternative", "question", "swapped"),
    *("bound", "direction", "negated", "tense"),
)
_RESTATEMENTS = ("negated opposite", "implied negation", "converse", "same question", "repeated")
_MEASURES = (
    *("missing_share", "missing_weight", "heaviest_missing", "longest_missing", "inexact_share"),
    *("other_roles", "other_polarity", "seams", "sentence_seams", "spare_small_words"),
    *("guesses", "only_inquires", "looseness"),
)
_GUESSES = ("wider", "narrower", "similar", "sibling")
_USUAL_WEIGHT, _BRIEF = 7.0, 6
# A text grows loose between these numbers of terms, and of places where it leaves the other.
_LOOSE_LENGTHS, _LOOSE_DEPARTURES = (5, 9), (1, 4)
_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|u)\b|\bplease\b", re.IGNORECASE)


def contrasts(batch: PairBatch) -> Features:
    rows = [_row(texts, batch.table.definitions) for texts in paired(batch)]

    def column(name: str, side: int | None = None) -> list[float]:
        return [row.get((name, side), 0.0) for row in rows]

    def both(name: str) -> list[list[float]]:
        return [column(name, 0), column(name, 1)]

    features = {f"found_{kind}": damped(np.sum(both(kind), axis=0)) for kind in MUTUAL}
    features |= {f"found_{kind}": damped(np.transpose(both(kind))) for kind in ONE_SIDED}
    features |= {name: np.array(both(name), dtype=float).T for name in _MEASURES}
    features |= {name: np.array(column(name)) for name in ("one_asks", "both_ask")}
    clashes = np.minimum(np.sum([both(kind) for kind in _CLASHES], axis=(0, 1)), 2)
    # In a long or reworded text, a clash is more often a misreading.
    shares = features["missing_share"].min(axis=1)
    features["clashes_in_brief"] = clashes * _BRIEF / np.maximum(column("length"), _BRIEF)
    features["clashes_in_like"] = clashes * (1 - shares) ** 4
    # A plain negation is seldom a misreading, however much else differs.
    features["looseness"] *= ~features["found_negated"].any(axis=1, keepdims=True)
    return {name.replace(" ", "_"): values for name, values in features.items()}


def _row(texts: Statements, definitions: Definitions) -> dict[tuple[str, int | None], float]:
    row: defaultdict[tuple[str, int | None], float] = defaultdict(float)
    credited: set[Term] = set()
    for finding in findings(texts, definitions):
        row[finding.kind, finding.side] += 1
        if finding.kind in _RESTATEMENTS:
            credited.update(finding.own, finding.other)
    for side, text in enumerate(texts):
        for name, value in zip(_MEASURES, _measures(text, texts[1 - side], credited), strict=True):
            row[name, side] = value
    row["length", None] = max(len(text.content) for text in texts)
    row["one_asks", None] = texts[0].asks != texts[1].asks
    row["both_ask", None] = texts[0].asks and texts[1].asks
    return row


def _measures(text: Statement, other: Statement, credited: set[Term]) -> tuple[float, ...]:
    total = missing = inexact = heaviest = run = longest = 0.0
    n_roles = n_polarities = 0
    for term in text.content:
        lost = 0.0 if term in credited else term.weight * (1 - term.likeness)
        total, missing, heaviest = total + term.weight, missing + lost, max(heaviest, lost)
        inexact += term.weight * (term.relation != "same")
        run = run + lost if term.likeness < 0.5 else 0.0
        longest = max(longest, run)
        if (partner := term.partner) and term.relation == "same" and term not in credited:
            n_roles += term.role != partner.role
            n_polarities += bool(term.negation) and not partner.negation
    linked = [(t, t.partner) for t in text.content if t.partner and t.relation != "rival"]
    steps = [
        (a, b) for (own, a), (next_own, b) in pairwise(linked) if own.clause == next_own.clause
    ]
    steps = [(a, b) for a, b in steps if b.clause not in other.referring]
    n_small = sum(term.kind == "small" and not term.partner for term in text.terms)
    n_sentence_seams = sum(a.sentence != b.sentence for a, b in steps)
    n_inexact = sum(term.relation != "same" for term in text.content)
    n_guesses = sum(term.relation in _GUESSES for term in text.content)
    is_inquiry = text.text.rstrip().endswith("?") and not any(t.sentence for t in text.terms)
    return (
        missing / total if total else 0.0,
        np.log1p(missing / _USUAL_WEIGHT),
        heaviest / _USUAL_WEIGHT,
        np.log1p(longest / _USUAL_WEIGHT),
        inexact / total if total else 0.0,
        min(n_roles, 9) ** 0.5,
        min(n_polarities, 9) ** 0.5,
        min(sum(a.clause != b.clause for a, b in steps), 9) ** 0.5,
        min(n_sentence_seams, 9) ** 0.5,
        min(n_small, 9) ** 0.5,
        # One related word among equal ones is a rewording, but with no equal ones it is chance.
        min(n_guesses, 3) * (n_inexact / len(text.content)) ** 2 if n_guesses else 0.0,
        is_inquiry and not other.asks and not _REQUEST.search(text.text),
        _ramp(len(text.content), *_LOOSE_LENGTHS)
        * _ramp(n_inexact + n_sentence_seams, *_LOOSE_DEPARTURES),
    )


def _ramp(value: int, low: int, high: int) -> float:
    return min(max((value - low) / (high - low), 0), 1)
