"""textsim train"""

import warnings
from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.display import printable
from textsim._base.labels import Labels, as_rating, listed_labels
from textsim._cli import options
from textsim._cli.inputs import check_output, labelled_pairs

_LABELS_SHOWN = 12


@click.command()
@click.argument("file")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model's file.")
@click.option(
    "--task",
    type=click.Choice(options.TASKS),
    help="Default: entailment if the columns or the labels say so, otherwise paraphrase.",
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
@click.option("--ratings", is_flag=True, help="Take whole numbers as ratings, not as classes.")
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

    FILE is a table, - for standard input, or one of: msrp, rte1, rte2, rte3, stsb, example.
    Labels make a classifier. Ratings, which are numbers with decimals, make a regressor.

    \b
    Examples:
      textsim train example -o first.textsim
      textsim train tickets.xlsx --label-column same --threshold f1 -o tickets.textsim
      textsim train graded.csv --ratings -o grader.textsim
    """
    from textsim.evaluation._validating import cross_validate_labels, cross_validate_ratings

    if output == "-":
        raise ValueError("A model cannot go to standard output; give -o the name of a file.")
    check_output(output, file)
    X, y, columns, is_entailment = labelled_pairs(file, for_training=True, **reading)
    task = task or options.TASKS[is_entailment]
    shared: dict[str, Any] = {
        "neural": neural,
        "n_jobs": jobs,
        "progress": True,
        "random_state": seed,
    }
    click.echo(f"{len(X):,} pairs, task {task}")
    if columns:
        _say("Texts from {!r} and {!r}, labels from {!r}".format(*columns))
    model: Any
    if y.dtype.kind == "f":
        if threshold != "0.5" or balanced or pos_label is not None:
            raise ValueError(
                "The labels are ratings, but --threshold, --balanced and --pos-label are for "
                "classes. Leave them out, or name a column of classes with --label-column."
            )
        _say(f"Ratings from {y.min():g} to {y.max():g}, mean {y.mean():.3g}")
        model, validate = textsim.PairRegressor(task, **shared), cross_validate_ratings
    else:
        labels = Labels(y.tolist())
        _describe(labels)
        model = textsim.PairClassifier(
            task,
            threshold=_number_or_name(threshold),
            pos_label=labels.positive(pos_label),
            class_weight="balanced" if balanced else None,
            **shared,
        )
        validate = cross_validate_labels
    model.fit(X, y)
    if folds:
        click.echo(validate(model, X, y, max(folds, 2), seed))
    textsim.save(model.set_params(n_jobs=None, progress=False), Path(output).expanduser())
    click.echo(f"Saved {output}")


def _say(note: str) -> None:
    # Standard output keeps to the figures, which scripts may read by line.
    click.echo(printable(note, 1000), err=True)


def _describe(labels: Labels) -> None:
    counts = [f"{label} ({count:,})" for label, count in labels.counts.most_common()]
    more = f", and {len(counts) - _LABELS_SHOWN:,} more" * (len(counts) > _LABELS_SHOWN)
    _say(f"Labels: {', '.join(counts[:_LABELS_SHOWN])}{more}")
    if len(counts) > 3 and None not in map(as_rating, labels.counts):
        _say("These numbers are taken as classes. If they are ratings, give --ratings.")
    if rare := labels.rare:
        warnings.warn(
            printable(
                f"Few pairs have the label {listed_labels(rare)}. Correct it if it is a slip; "
                "otherwise add such pairs, or try --balanced.",
                1000,
            ),
            stacklevel=1,
        )


def _number_or_name(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
