"""From the judge's finding and the words that a source lacks to probabilities.

``models/scripts/fit_answers.py`` prints the weights.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from textsim._answers.evidence import Evidence
from textsim._base.arrays import Array
from textsim._judge.short import Finding, Judge
from textsim._text.analysis import Analyser

CLAIM_WEIGHTS = {
    "constant": 1.47,
    "follows": 0.42,
    "follows_one_sentence": 0.4,
    "conflicts": -2.18,
    "weight": 0.13,
    "lacking_nouns": -0.79,
    "numbers": -1.32,
    "names": -1.75,
}
ANSWER_WEIGHTS = {"worst": 0.9, "length": 0.16}
_MEASURE = re.compile(r"(?<=\d)-(?=[a-z]{3})")
_DOUBT = 0.002
# This share of a claim's probability is left where the source flatly denies it, or does not know.
_LEFT_BY_A_FIELD = 0.1


def findings(asked: Sequence[tuple[str, Evidence]], n_jobs: int | None = None) -> list[Finding]:
    # The judge would take "37-year-old" for a code, and find it at odds with "35-foot".
    pairs = [(_MEASURE.sub(" ", own.premise), _MEASURE.sub(" ", claim)) for claim, own in asked]
    return Judge(Analyser.of(), n_jobs)(pairs)


def claim_columns(evidence: Evidence, finding: Finding) -> dict[str, float]:
    follows = _odds(finding.follows)
    return {
        "constant": 1.0,
        "follows": follows,
        # The network is surest where one sentence has all the words, and only their sense is open.
        "follows_one_sentence": follows * max(1 - 2 * evidence.reworded, 0),
        "conflicts": finding.conflicts,
        "weight": float(np.log1p(evidence.weight)),
        "lacking_nouns": float(np.log1p(evidence.lacking_nouns)),
        "numbers": evidence.lacks_number,
        "names": evidence.lacks_name,
    }


def claim_probability(evidence: Evidence, finding: Finding) -> float:
    # Where we cannot judge, we do not accept.
    if np.isnan(finding.cosine):
        return 0.0
    chance = _weighed(claim_columns(evidence, finding), CLAIM_WEIGHTS)
    if evidence.denied or evidence.unknown:
        return chance * _LEFT_BY_A_FIELD
    # Under "it is a myth that" or "only if", having all the words counts for nothing.
    return min(chance, finding.follows) if evidence.is_framed else chance


def answer_columns(chances: Sequence[float]) -> dict[str, float]:
    """Each claim is one more chance of a false alarm, so the worst of many is less alarming."""
    return {"worst": _odds(min(chances)), "length": float(np.log(len(chances)))}


def answer_score(chances: Sequence[float]) -> float:
    return _weighed(answer_columns(chances), ANSWER_WEIGHTS) if chances else 1.0


def _weighed(columns: dict[str, float], weights: dict[str, float]) -> float:
    return float(expit(sum(weights[name] * value for name, value in columns.items())))


def _odds(chance: float | Array) -> float:
    return float(logit(np.clip(chance, _DOUBT, 1 - _DOUBT)))
