"""textsim predict"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import click

from textsim._base.labels import declared_positive
from textsim._base.progress import progress_bar
from textsim._cli import options
from textsim._cli.inputs import check_output, open_model_or_metric

_FIRST_CHARACTERS, _CHARACTERS_A_JOB, _QUICK_SECONDS = 20_000, 1_000_000, 2


@click.command()
@click.argument("model_name", metavar="MODEL")
@click.argument("file")
@options.table_output
@options.flag("--why", "Add the reasons, in words. It takes longer.")
@options.pos_label
@options.jobs
@options.text_columns
@options.missing
@options.reading
def predict(
    model_name: str, file: str, output: str, output_format: str | None, why: bool, **reading: Any
) -> None:
    """Copy a table of pairs, adding a label and a probability, or a score, to each row.

    MODEL is a saved model; paraphrase, entailment, inference or similarity for a ready one; a
    metric such as meaning; or a folder of sentence vectors. FILE may be - for standard input.
    With two labels the probability is the positive label's; with more, the predicted label's.

    \b
    Examples:
      textsim predict my.textsim new.xlsx -o labelled.xlsx
      textsim predict meaning pairs.csv -o scored.csv
      textsim predict entailment claims.csv --why
      textsim predict paraphrase - < pairs.csv > labelled.csv
    """
    from joblib import effective_n_jobs

    from textsim._tables import open_pairs, open_writer

    check_output(output, file, model_name)
    model = open_model_or_metric(model_name, jobs=(jobs := reading.pop("jobs")))
    added, decide = _decider(model, reading.pop("pos_label"))
    added += ["why"] * why
    with open_pairs(file, **reading) as pairs:
        table = pairs.table
        while {name.casefold() for name in table.columns}.intersection(added):
            added = [f"predicted_{name}" for name in added]
        with (
            open_writer(output, added, format=output_format, copying=table) as writer,
            progress_bar("Predicting", total=None, unit="pair") as bar,
        ):
            for rows in _batches(pairs, _CHARACTERS_A_JOB * effective_n_jobs(jobs)):
                X = [(row.first, row.second) for row in rows]
                *columns, scores = (result.tolist() for result in decide(X))
                columns.append([round(score, 6) for score in scores])
                if why:
                    columns.append(_reasons(model, X, columns[0]))
                for row, *cells in zip(rows, *columns, strict=True):
                    writer.copy(row.line, row.cells, cells)
                bar.update(len(rows))


def _reasons(model: Any, X: list[tuple[str, str]], verdicts: list[Any]) -> list[str]:
    from textsim._explaining.explanation import in_words
    from textsim._explaining.why import task_of, why

    is_rating = not hasattr(model, "classes_")
    found = why(model, X, verdicts, task_of(model))
    return ["; ".join(in_words(reasons, is_rating=is_rating)) for _, reasons in found]


def _batches(pairs: Iterable[Any], most: int) -> Iterator[list[Any]]:
    """Grow the batches while they are quick, so that a slow model shows progress too."""
    rows, size, budget = [], 0, min(_FIRST_CHARACTERS, most)
    for row in pairs:
        rows.append(row)
        size += len(row.first) + len(row.second) + 50 * len(row.cells)
        if size >= budget:
            start = time.perf_counter()
            yield rows
            is_quick = time.perf_counter() - start < _QUICK_SECONDS
            rows, size, budget = [], 0, min(budget * (3 if is_quick else 1), most)
    if rows:
        yield rows


def _decider(model: Any, pos_label: str | None) -> tuple[list[str], Callable[[Any], Any]]:
    """Return the names of the columns to add, and the function from pairs to their values."""
    from sklearn.base import is_classifier

    from textsim._estimators.threshold import positive_index
    from textsim._features.base import check_fitted
    from textsim.evaluation._pairs import decisions
    from textsim.evaluation._ratings import graded_scores

    if not is_classifier(model):
        return ["score"], lambda X: [graded_scores(model, X)]
    check_fitted(model, "classes_")
    pos_label = declared_positive(model, pos_label)
    has_positive = len(model.classes_) == 2 or pos_label is not None
    column = positive_index(model.classes_, pos_label) if has_positive else None

    def decide(X: Any) -> tuple[Any, Any]:
        labels, scores = decisions(model, X)
        return labels, scores.max(axis=1) if column is None else scores[:, column]

    return ["label", "probability" if hasattr(model, "predict_proba") else "score"], decide
