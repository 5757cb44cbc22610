"""Print the weights of ``textsim/_answers/weighing.py``: ``python models/scripts/fit_answers.py``.

They are fitted on ``models/data/answers.txt``, which the judge did not learn from. Nothing is
random. Fit them again whenever the judge or the reading of answers changes.
"""

import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from textsim._answers import weighing
from textsim._answers.checking import THRESHOLD, cases_of
from textsim._answers.evidence import Index

DATA = Path(__file__).parents[1] / "data" / "answers.txt"
CHOICE = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")


def versions(template):
    """Yield the clean answer, and then one with each flaw, with the flaw's span."""
    yield CHOICE.sub(r"\1", template), None
    for flaw in CHOICE.finditer(template):
        before, after = (
            CHOICE.sub(r"\1", t) for t in (template[: flaw.start()], template[flaw.end() :])
        )
        yield before + flaw[2] + after, (len(before), len(before) + len(flaw[2]))


def written_answers():
    """Yield each source, with the versions of each of its answers."""
    text = DATA.read_text(encoding="utf-8")
    for block in re.split(r"(?m)^=== \w+\n", text)[1:]:
        source, *templates = block.split("\n---\n")
        yield source, [list(versions(template)) for template in templates]


def judged(index, answer):
    """Yield each claim's span, with its evidence and the judge's finding."""
    for claim, evidence in cases_of(index, answer):
        if evidence:
            finding = None if evidence.is_copy else weighing.findings([(claim.text, evidence)])[0]
            yield claim.span, (evidence, finding)


def examples():
    """Return the labels of the distinct claims, and the answers as their claims."""
    claims, answers = {}, []
    for source, templates in written_answers():
        index = Index((source,))
        for own in templates:
            for answer, flaw in own:
                found = dict(judged(index, answer))
                for (start, stop), claim in found.items():
                    if not flaw or (start < flaw[1] and flaw[0] < stop):
                        claims.setdefault(claim, not flaw)
                # An answer's flawed versions together weigh as much as the clean one.
                answers.append((found.values(), not flaw, 1 / (len(own) - 1) if flaw else 1))
    return claims, answers


def fitted(name, rows, labels, weights=None):
    learner = LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
    learner.fit([list(row.values()) for row in rows], labels, weights)
    found = dict(zip(rows[0], learner.coef_[0].round(2).tolist(), strict=True))
    print(name, "=", found)
    getattr(weighing, name).update(found)


def chance(evidence, finding):
    return 1.0 if evidence.is_copy else weighing.claim_probability(evidence, finding)


def main():
    claims, answers = examples()
    weighed = [(e, f) for e, f in claims if not (e.is_copy or e.denied or e.unknown)]
    fitted(
        "CLAIM_WEIGHTS",
        [weighing.claim_columns(*own) for own in weighed],
        [claims[own] for own in weighed],
    )
    auc = roc_auc_score([*claims.values()], [chance(*claim) for claim in claims])
    print(f"{len(claims)} claims, {sum(claims.values())} supported: AUC {auc:.3f}")
    parts, is_clean, weights = zip(*answers, strict=True)
    chances = [[chance(*claim) for claim in own] for own in parts]
    fitted("ANSWER_WEIGHTS", [*map(weighing.answer_columns, chances)], is_clean, weights)
    passes = np.array([*map(weighing.answer_score, chances)]) >= THRESHOLD
    for name, own in (("clean", np.array(is_clean)), ("flawed", ~np.array(is_clean))):
        print(f"{own.sum()} {name} answers, of which {passes[own].mean():.0%} pass")


if __name__ == "__main__":
    main()
