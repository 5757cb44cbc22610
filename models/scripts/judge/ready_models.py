"""Fit the four ready models on the judge: ``python models/scripts/judge/ready_models.py``.

They only calibrate its findings, on pairs that it did not learn from.
"""

from collections import Counter

import numpy as np
from corpora import rows
from lessons import CONFLICTS, FOLLOWS, NEUTRAL, NLI_LABELS, Lesson
from public_lessons import reorderings
from sklearn.linear_model import LogisticRegression, Ridge
from written import CLAIMS, GROUPED, grouped, rated, retold

import textsim
from textsim._base.artefacts import shipped_path
from textsim._features.judge import JudgeFeatures

_NAMES = {relation: name for name, relation in NLI_LABELS.items()}
# Scaled features are multiples of 1/64, so with such weights every sum is exact, in any batch.
_WEIGHT_STEP = 2.0**-16


def held_apart():
    names = dict.fromkeys((*GROUPED, *CLAIMS))
    lessons = [lesson for name in names for lesson in grouped(name, apart=True)]
    columns = "sentence1", "sentence2", "gold_label"
    for first, second, label in list(rows("wiki-nli/*/val.tsv", *columns, delimiter="\t"))[::6]:
        if label in NLI_LABELS:
            lessons.append(Lesson("Wikipedia NLI", first, second, NLI_LABELS[label]))
    return [*lessons, *retold(apart=True), *reorderings(apart=True)]


def _balanced(labels):
    counts = Counter(labels)
    return np.array([len(labels) / len(counts) / counts[label] for label in labels])


def _rounded(learner):
    learner.coef_ = np.rint(learner.coef_ / _WEIGHT_STEP) * _WEIGHT_STEP


def _classifier(task, lessons, labels, weights):
    model = textsim.PairClassifier(
        task, features=JudgeFeatures(task), classifier=LogisticRegression(), random_state=0
    )
    model.fit([lesson.pair for lesson in lessons], labels, weights)
    _rounded(model.classifier_)
    return model


def paraphrase(lessons):
    """A claim is too plainly no paraphrase of its source to teach anything."""
    lessons = [own for own in lessons if own.kind not in CLAIMS and not np.isnan(own.paraphrase)]
    labels = [int(lesson.paraphrase > 0.5) for lesson in lessons]
    return _classifier("paraphrase", lessons, labels, _balanced(labels))


def entailment_and_inference(lessons):
    """Each takes its own labels to be equally common."""
    lessons = [own for own in lessons if own.forward in (FOLLOWS, NEUTRAL, CONFLICTS)]
    lessons = [own for own in lessons if own.kind not in ("questions", "PAWS")]
    names = [_NAMES[lesson.forward] for lesson in lessons]
    labels = [int(name == "entailment") for name in names]
    return [_classifier("entailment", lessons, y, _balanced(y)) for y in (labels, names)]


def similarity(lessons):
    model = textsim.PairRegressor(features=JudgeFeatures("similarity"), regressor=Ridge())
    model.fit([lesson.pair for lesson in lessons], [lesson.rating for lesson in lessons])
    _rounded(model.regressor_)
    return model


def ready_models():
    lessons = held_apart()
    models = paraphrase(lessons), *entailment_and_inference(lessons), similarity(rated(apart=True))
    names = "paraphrase-3", "entailment-3", "inference-1", "similarity-1"
    return dict(zip(names, models, strict=True))


if __name__ == "__main__":
    for name, model in ready_models().items():
        textsim.save(model, shipped_path(f"{name}.textsim"))
