"""The front doors: checking one answer, or many, against a source."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from numbers import Real
from typing import Any

from textsim._answers.claims import Statement, statements_of
from textsim._answers.evidence import Evidence, Index
from textsim._answers.results import CheckedAnswer, Claim, Claims, Verdict
from textsim._answers.source import passages_of
from textsim._answers.weighing import answer_score, claim_probability, findings
from textsim._base.labels import declared_positive, label_key
from textsim._base.progress import progress_bar
from textsim._base.validation import check_text
from textsim._estimators.threshold import positive_index
from textsim._explaining import why as asking
from textsim._explaining.explanation import in_words
from textsim._features.base import check_fitted
from textsim._judge.short import wording
from textsim._ready.pretrained import shared_pretrained

Source = str | Mapping[Any, Any] | Iterable[str | Mapping[Any, Any]]
THRESHOLD = 0.5
_OTHER_MATTER = 0.6


def check_support(source: Source, answer: str, *, model: Any = None, why: bool = False) -> Claims:
    """Judge each claim of an answer against the parts of a source that bear on it.

    Parameters
    ----------
    source : str, dict, or a sequence of them
        A document, the passages that were retrieved, or records: up to 200,000 characters in all.
        A text may be Markdown, with tables, or JSON.
    answer : str
        An answer or a summary, as plain text or Markdown.
    model : classifier, optional
        An entailment model over pairs, with ``predict_proba``, which then decides alone. It gives
        "contradicted" only if it has the label ``contradiction``. By default the judge is weighed
        together with the words and facts that the source lacks.
    why : bool, default False
        Also give the reasons, which takes up to five more predictions for each claim.

    Returns
    -------
    list of claims
        One for each sentence, table row and block of code: its ``text`` and its ``span`` in the
        answer; its ``verdict``, which is "supported", "contradicted", "unsupported" or "no claim";
        the ``probability`` that it follows from the source, which is over 0.5 if it is supported
        and 1 for no claim; its ``evidence``, and the numbers, from 0, of the ``passages`` that
        hold it; and with ``why``, its ``reasons`` in words.

    See Also
    --------
    check_answers : A score for each of many answers.
    compare : For two short texts.

    Examples
    --------
    >>> source = "The order shipped on Monday. It has not arrived."
    >>> for claim in check_support(source, "Sure! The order shipped [1]. It has arrived."):
    ...     print(claim.verdict, claim.evidence)
    no claim ()
    supported ('The order shipped on Monday.',)
    contradicted ('It has not arrived.',)
    """
    index, answer = Index(passages_of(source, "The source")), check_text(answer, "The answer")
    return _claims(index, answer, model, why, None)


def check_answers(
    sources: Source | Iterable[Source],
    answers: Iterable[str],
    *,
    model: Any = None,
    threshold: float = THRESHOLD,
    why: bool = False,
    n_jobs: int | None = None,
    progress: bool = False,
) -> list[CheckedAnswer]:
    """Score each answer by the probability that its source supports all of it.

    Parameters
    ----------
    sources : sequence, str or dict
        A source for each answer, as :func:`check_support` takes it; or one text or record for all.
        A source that several answers share is read once.
    answers : sequence of str
    model, why
        As in :func:`check_support`.
    threshold : float, default 0.5
        The least score of a supported answer.
    n_jobs : int, optional
        Threads for the judge. By default, every core.
    progress : bool, default False
        Show a bar, on a terminal or in a notebook.

    Returns
    -------
    list of results
        Each has a ``score``, for which clean and flawed answers are taken to be equally common;
        ``supported``; a ``verdict``, as for a claim, or "not checked"; its ``claims``, and those
        that are ``failing``, the worst first. If a source or an answer is missing or too long,
        ``error`` says so, with a warning, and the score is 0.

    See Also
    --------
    check_support : The claims of one answer.

    Examples
    --------
    >>> record = {"name": "Bella", "OutdoorSeating": False}
    >>> answers = ["Bella has no outdoor seating.", "Bella has outdoor seating."]
    >>> [result.verdict for result in check_answers(record, answers)]
    ['supported', 'contradicted']
    """
    if isinstance(answers, str | bytes | Mapping) or not isinstance(answers, Iterable):
        raise ValueError(
            f"answers must be a sequence of strings, got {type(answers).__name__}. "
            "Put a single answer in a list: [answer]."
        )
    answers = list(answers)
    is_shared = isinstance(sources, str | Mapping) or not isinstance(sources, Iterable)
    if is_shared or hasattr(sources, "columns"):
        sources = [passages_of(sources, "The source")] * len(answers)
    if len(sources := list(sources)) != len(answers):
        raise ValueError(
            f"There are {len(sources):,} sources for {len(answers):,} answers. Give one for each; "
            "to share a list of passages, pass [passages] * len(answers)."
        )
    rows = [
        (source, answer, f"sources[{n}]", f"answers[{n}]")
        for n, (source, answer) in enumerate(zip(sources, answers, strict=True))
    ]
    with progress_bar("Checking", total=len(rows), unit="answer", show=progress) as bar:
        return checked(rows, model, threshold, why, n_jobs, bar)


def checked(
    rows: Sequence[tuple[Any, Any, str, str]],
    model: Any,
    threshold: float,
    why: bool,
    n_jobs: int | None,
    bar: Any,
) -> list[CheckedAnswer]:
    """Take sources and answers, each pair followed by what an error should call the two."""
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise ValueError(f"threshold must be a number from 0 to 1, got {threshold!r:.80}.")
    results: dict[int, CheckedAnswer] = {}
    sharing = defaultdict(list)
    for n, (source, answer, source_name, answer_name) in enumerate(rows):
        try:
            answer = check_text(answer, answer_name)
            sharing[passages_of(source, source_name)].append((n, answer))
        except ValueError as error:
            warnings.warn(f"Not checked: {error}", stacklevel=3)
            results[n] = CheckedAnswer(0.0, False, Claims(), str(error))
            bar.update()
    for passages, answers in sharing.items():
        index = Index(passages)
        for n, answer in answers:
            claims = _claims(index, answer, model, why, n_jobs)
            score = answer_score([own.probability for own in claims if own.verdict != "no claim"])
            results[n] = CheckedAnswer(score, bool(score >= threshold), claims)
            bar.update()
    return [results[n] for n in range(len(rows))]


def cases_of(index: Index, answer: str) -> list[tuple[Statement, Evidence | None]]:
    said = wording(answer)
    return [(own, index.evidence(own, said) if own.text else None) for own in statements_of(answer)]


def _claims(index: Index, answer: str, model: Any, why: bool, n_jobs: int | None) -> Claims:
    cases = cases_of(index, answer)
    # A user's model decides alone, on copies too.
    asked = [
        (statement.text, evidence)
        for statement, evidence in cases
        if evidence and evidence.premise and not (evidence.is_copy and model is None)
    ]
    decisions = dict(zip(asked, _decisions(asked, model, n_jobs), strict=True))
    claims = Claims()
    # The cells of a table's row are checked apart, and the worst speaks for the row.
    for span, group in groupby(cases, lambda case: case[0].span):
        text, found = answer[slice(*span)], []
        for statement, evidence in group:
            if evidence:
                chance, conflicts = decisions.get(
                    (statement.text, evidence), (evidence.is_copy, False)
                )
                found.append((float(chance), conflicts, statement, evidence))
        if not found:
            claims.append(Claim(text, 1.0, (), (), "no claim", span, ()))
            continue
        chance, conflicts, statement, evidence = min(found, key=lambda own: own[0])
        verdict: Verdict = (
            "supported" if chance > 0.5 else "contradicted" if conflicts else "unsupported"
        )
        reasons = _reasons(statement, evidence, model, chance) if why else ()
        claims.append(
            Claim(text, chance, evidence.sentences, reasons, verdict, span, evidence.passages)
        )
    return claims


def _decisions(
    asked: list[tuple[str, Evidence]], model: Any, n_jobs: int | None
) -> Iterator[tuple[float, bool]]:
    """Yield each claim's probability, and whether its evidence conflicts with it."""
    if model is None:
        for (_, own), found in zip(asked, findings(asked, n_jobs), strict=True):
            # The judge also calls a sentence on another matter a conflict.
            is_near = not (_is_on_another_matter(own) or own.unknown)
            is_denied = bool(own.denied) or (found.conflicts > 0.5 and is_near)
            yield claim_probability(own, found), is_denied
        return
    column, pairs = _entailment_column(model), [(own.premise, claim) for claim, own in asked]
    for chances in model.predict_proba(pairs) if pairs else ():
        yield chances[column], label_key(model.classes_[chances.argmax()]) == "contradiction"


def _is_on_another_matter(evidence: Evidence) -> bool:
    return evidence.reworded >= _OTHER_MATTER and len(evidence.lost) > 1


def _reasons(
    statement: Statement, evidence: Evidence, model: Any, chance: float
) -> tuple[str, ...]:
    holds = chance > 0.5
    if not evidence.sentences:
        return ("the source is empty",)
    if model is None and not holds and (fields := evidence.denied + evidence.unknown):
        return tuple(f"the source has: {field}" for field in fields)
    # A diff of unrelated sentences says little. At 0, the reason is the language.
    if 0 < chance <= 0.5 and _is_on_another_matter(evidence):
        return (f"not in the source: {', '.join(evidence.lost)}",)
    model = shared_pretrained("entailment") if model is None else model
    pair = " ".join(evidence.sentences), statement.written or statement.text
    chances, column = model.predict_proba([pair])[0].copy(), _entailment_column(model)
    chances[column] = 2 if holds else -1
    ((_, reasons),) = asking.why(model, [pair], [model.classes_[chances.argmax()]], "entailment")
    lines = [reason.text for reason in reasons if reason.is_difference != holds]
    return tuple(lines or in_words(reasons))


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
