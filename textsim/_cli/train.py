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

_LABELS_SHOWN, _FOLDS = 12, 5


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
    metavar="N",
    help="Of the cross-validation; 0 skips it. Default: 5, or for a network some held-out pairs.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Default: 0."
)
@click.option(
    "--neural",
    is_flag=True,
    help="Fine-tune a network; for ratings, add pretrained encoders (extra 'neural').",
)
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
    folds: int | None,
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
      textsim train tickets.xlsx --neural -o network.textsim
      textsim train graded.csv --ratings -o grader.textsim
    """
    from textsim._estimators.deciding import fit_and_hold_out
    from textsim.evaluation._validating import (
        cross_validate_labels,
        cross_validate_ratings,
        validate_network,
    )

    if output == "-":
        raise ValueError("A model cannot go to standard output; give -o the name of a file.")
    check_output(output, file)
    X, y, columns, is_entailment = labelled_pairs(file, for_training=True, **reading)
    task = task or options.TASKS[is_entailment]
    shared: dict[str, Any] = {"n_jobs": jobs, "progress": True, "random_state": seed}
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
        model = textsim.PairRegressor(task, neural=neural, **shared)
        validate = cross_validate_ratings
    else:
        labels = Labels(y.tolist())
        _describe(labels)
        shared |= {
            "threshold": _number_or_name(threshold),
            "pos_label": labels.positive(pos_label),
            "class_weight": "balanced" if balanced else None,
        }
        model = (textsim.CrossEncoderClassifier if neural else textsim.PairClassifier)(
            task, **shared
        )
        validate = cross_validate_labels
    n_folds = _FOLDS if folds is None else folds and max(folds, 2)
    is_network = isinstance(model, textsim.CrossEncoderClassifier)
    if is_network:
        # Each fold trains on all but one fold's pairs.
        _announce(model, X, y, n_fits=n_folds if folds else 1)
    if is_network and folds is None:
        rows = fit_and_hold_out(model, X, y).rows
        rival = textsim.PairClassifier(task, **shared)
        click.echo(validate_network(model, rival, X, y, rows))
    else:
        model.fit(X, y)
        if n_folds:
            click.echo(validate(model, X, y, n_folds, seed))
    textsim.save(model.set_params(n_jobs=None, progress=False), Path(output).expanduser())
    click.echo(f"Saved {output}")


def _say(note: str) -> None:
    # Standard output keeps to the figures, which scripts may read by line.
    click.echo(printable(note, 1000), err=True)


def _announce(network: Any, X: Any, y: Any, n_fits: int) -> None:
    from textsim._estimators.cross_encoder import expected_seconds

    seconds, device = expected_seconds(network, X, y)
    seconds *= n_fits
    unit, size = (
        ("hours", 3600) if seconds > 7200 else ("minutes", 60) if seconds > 100 else ("seconds", 1)
    )
    click.echo(f"Fine-tuning {network.model} on {device}: expect about {seconds / size:.0f} {unit}")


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
