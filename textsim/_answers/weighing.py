"""From the judge's finding and the words that a source lacks to probabilities.

``models/scripts/fit_answers.py`` prints the weights.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logsumexp

from textsim._answers.evidence import Evidence
from textsim._features.judge import log_odds
from textsim._judge.short import Finding, Judge
from textsim._text.analysis import Analyser

CLAIM_WEIGHTS = {
    "constant": 0.26,
    "follows": 0.37,
    "follows_in_its_words": 0.61,
    "conflicts": -0.54,
    "weight": 0.97,
    "lacking": -1.08,
    "numbers": -1.89,
    "names": -2.06,
    "reviews": 1.55,
}
ANSWER_WEIGHTS = {"odds": 1.04, "length": 0.66}
# Or a fault would pass among enough claims: those in less doubt count in part, and only so many.
_SOME_DOUBT, _LONGEST = 0.02, 15
# This share of a claim's probability is left where the source flatly denies it, or does not know.
_LEFT_BY_A_FIELD = 0.1


def findings(asked: Sequence[tuple[str, Evidence]], n_jobs: int | None = None) -> list[Finding]:
    return Judge(Analyser.of(), n_jobs)([(own.premise, claim) for claim, own in asked])


def claim_columns(evidence: Evidence, finding: Finding) -> dict[str, float]:
    follows = float(log_odds(finding.follows))
    return {
        "constant": 1.0,
        "follows": follows,
        # The network is surest where the evidence has all the words, and only their sense is open.
        "follows_in_its_words": follows * np.exp(-evidence.lacking),
        "conflicts": finding.conflicts,
        "weight": np.log1p(evidence.weight),
        "lacking": np.log1p(evidence.lacking),
        "numbers": evidence.lacks_number,
        "names": evidence.lacks_name,
        "reviews": evidence.sums_up_reviews,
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
    """The odds against the claims add up, but each is one more chance of a false alarm."""
    length = np.minimum((1 - np.array(chances)) / _SOME_DOUBT, 1).sum().clip(1, _LONGEST)
    return {"odds": -logsumexp(-log_odds(chances)), "length": np.log(length)}


def answer_score(chances: Sequence[float]) -> float:
    return _weighed(answer_columns(chances), ANSWER_WEIGHTS) if chances else 1.0


def _weighed(columns: dict[str, float], weights: dict[str, float]) -> float:
    return float(expit(sum(weights[name] * value for name, value in columns.items())))
