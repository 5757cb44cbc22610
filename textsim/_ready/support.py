"""Checking each sentence of an answer against a source."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from textsim._base.labels import declared_positive, label_key
from textsim._base.validation import check_text, check_texts
from textsim._estimators.threshold import positive_index
from textsim._explaining import why as asking
from textsim._explaining.explanation import in_words
from textsim._features.base import check_fitted
from textsim._ready.pretrained import shared_pretrained
from textsim._scores.evidence import evidence_for, joined
from textsim._text.analysis import Analyser
from textsim._text.sentences import sentences_of


@dataclass(frozen=True)
class Claim:
    """A sentence of an answer, and how well the source supports it."""

    text: str
    probability: float
    evidence: tuple[str, ...]
    reasons: tuple[str, ...] = ()


def check_support(
    source: str | Iterable[str], answer: str, *, model: Any = None, why: bool = False
) -> list[Claim]:
    """Judge each sentence of an answer against the sentences of a source that bear on it.

    Parameters
    ----------
    source : str or sequence of str
        A document, or the passages that were retrieved: up to 200,000 characters in all.
    answer : str
        An answer or a summary.
    model : classifier, optional
        An entailment model over pairs, with ``predict_proba``. The default is the judge.
    why : bool, default False
        Also give the reasons, which takes about ten more predictions for each sentence.

    Returns
    -------
    list of claims
        One for each sentence of the answer: its ``text``; the ``probability`` that it follows
        from the source; its ``evidence``, the sentences of the source that it was judged against;
        and with ``why``, its ``reasons`` in words.

    See Also
    --------
    compare : For two short texts.

    Examples
    --------
    >>> source = "The order shipped on Monday. It has not arrived."
    >>> for claim in check_support(source, "The order shipped. It has arrived.", why=True):
    ...     print(claim.probability > 0.5, claim.evidence, claim.reasons[0])
    True ('The order shipped on Monday.',) the source has all its main words
    False ('It has not arrived.',) only the first is negated: not
    """
    if isinstance(source, Iterable) and not isinstance(source, str | bytes):
        source = "\n\n".join(check_texts(source, "source"))
    source = check_text(source, "The source")
    claims = sentences_of(check_text(answer, "The answer"))
    model = shared_pretrained("entailment") if model is None else model
    column = _entailment_column(model)
    evidence = evidence_for([(source, claim) for claim in claims], Analyser.of())
    if not any(evidence):
        return [Claim(claim, 0.0, (), ("the source is empty",) * why) for claim in claims]
    pairs = list(zip(map(joined, evidence), claims, strict=True))
    chances = model.predict_proba(pairs)
    reasons: list[tuple[str, ...]] = [()] * len(claims)
    if why:
        asked = asking.why(model, pairs, model.classes_[chances.argmax(axis=1)], "entailment")
        reasons = [tuple(in_words(found.reasons)) for found in asked]
    return list(map(Claim, claims, chances[:, column].tolist(), map(tuple, evidence), reasons))


def _entailment_column(model: Any) -> int:
    remedy = 'Pass a PairClassifier("entailment"), or leave model out.'
    if not hasattr(model, "predict_proba"):
        raise ValueError(f"model must have predict_proba; got {model!r:.80}. {remedy}")
    if asking.task_of(model, "entailment") == "paraphrase":
        raise ValueError(f"model was trained for paraphrase, not entailment. {remedy}")
    check_fitted(model, "classes_")
    keys, declared = [label_key(label) for label in model.classes_], declared_positive(model)
    if declared is None and "entailment" in keys:
        return keys.index("entailment")
    return positive_index(model.classes_, declared)
