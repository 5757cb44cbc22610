"""textsim train"""

from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.display import text_table
from textsim._base.labels import label_key, positive_label
from textsim._base.progress import progress_bar
from textsim._cli import options
from textsim._cli.inputs import CORPORA, check_output, is_corpus, labelled_pairs


@click.command()
@click.argument("file")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model's file.")
@click.option(
    "--task",
    type=click.Choice(options.TASKS),
    help="Default: entailment for RTE and for labels that say so, otherwise paraphrase.",
)
@click.option(
    "--threshold",
    default="0.5",
    metavar="P|accuracy|f1",
    help="The probability to exceed, or what to tune it for.",
)
@click.option("--balanced", is_flag=True, help="Give rare labels as much weight as common ones.")
@click.option(
    "--folds",
    type=click.IntRange(min=0),
    default=5,
    metavar="N",
    help="Of the cross-validation; 0 skips it. Default: 5.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Default: 0."
)
@options.neural
@options.pos_label
@options.jobs
@options.text_columns
@options.label_column
@options.missing
@options.reading
def train(
    file: str,
    output: str,
    task: str | None,
    threshold: str,
    balanced: bool,
    folds: int,
    seed: int,
    neural: bool,
    pos_label: str | None,
    jobs: int | None,
    **reading: Any,
) -> None:
    """Cross-validate a model on labelled pairs, then train it on all of them and save it.

    FILE is a table, - for standard input, or one of: msrp, rte1, rte2, rte3, example.

    \b
    Examples:
      textsim train example -o first.textsim
      textsim train tickets.xlsx --label-column same --threshold f1 -o tickets.textsim
    """
    if output == "-":
        raise ValueError("A model cannot go to standard output; give -o the name of a file.")
    check_output(output, file)
    X, y = labelled_pairs(file, for_training=True, **reading)
    labels = sorted(set(y.tolist()))
    if len(labels) == 2 or pos_label is not None:
        positive = positive_label(labels, pos_label)
    else:
        positive = None
    if task is None:
        says_entailment = "entailment" in map(label_key, labels)
        task = CORPORA[file] if is_corpus(file) else options.TASKS[says_entailment]
    model = textsim.PairClassifier(
        task,
        threshold=_number_or_name(threshold),
        neural=neural,
        pos_label=positive,
        class_weight="balanced" if balanced else None,
        n_jobs=jobs,
        progress=True,
        random_state=seed,
    ).fit(X, y)
    click.echo(f"{len(X):,} pairs, task {task}")
    if folds:
        click.echo(_cross_validate(model, X, y, max(folds, 2), seed))
    textsim.save(model.set_params(n_jobs=None, progress=False), Path(output).expanduser())
    click.echo(f"Saved {output}")


def _number_or_name(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _cross_validate(model: Any, X: list[tuple[str, str]], y: Any, n_folds: int, seed: int) -> str:
    import numpy as np
    from sklearn.base import clone
    from sklearn.dummy import DummyClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    from textsim._base.folds import stratified_folds
    from textsim.evaluation._pairs import MEASURES, report_predictions

    codes = np.searchsorted(model.classes_, y)
    if np.bincount(codes).min() < 4:
        return "Not cross-validated: that takes at least four pairs of each label."
    systems = {
        "most frequent label": DummyClassifier(strategy="most_frequent"),
        "tf.idf cosine": make_pipeline(textsim.TfidfCosine(), LogisticRegression(C=100)),
        "textsim": model,
    }
    splits, rows = stratified_folds(codes, n_folds, seed), []
    with progress_bar("Cross-validating", total=len(systems) * len(splits), unit="fit") as bar:
        for name, system in systems.items():
            predictions = np.empty_like(y)
            for seen, unseen in splits:
                fitted = clone(system).fit([X[row] for row in seen], y[seen])
                predictions[unseen] = fitted.predict([X[row] for row in unseen])
                bar.update()
            report = report_predictions(
                y, predictions, model.classes_.tolist(), pos_label=model.pos_label
            )
            figures = [f"{getattr(report, measure):.3f}" for measure in MEASURES]
            rows.append([name, *figures, "{:.3f} to {:.3f}".format(*report.intervals["accuracy"])])
    return text_table(
        [f"{len(splits)}-fold cross-validation", *MEASURES, "95% interval of accuracy"], rows
    )
