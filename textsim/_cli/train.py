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
    "--kind",
    type=click.Choice(["fast", "ready", "neural", "fine-tuned"]),
    help="Save this kind, whichever is best. Fine-tuning a network needs the extra 'neural'.",
)
@click.option("--neural", is_flag=True, help="Learn on top of the judge, as --kind neural does.")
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
    help="Of the cross-validation; 0 skips it and saves the fast model. Default: 5, or for a "
    "fine-tuned network some held-out pairs.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Default: 0."
)
@options.pos_label
@options.jobs
@options.text_columns
@options.label_column
@click.option("--group-column", metavar="NAME", help="Keep rows that agree here in one fold.")
@options.missing
@options.reading
@click.option("--ratings", is_flag=True, help="Take whole numbers as ratings, not as classes.")
def train(
    file: str,
    output: str,
    kind: str | None,
    neural: bool,
    task: str | None,
    threshold: str,
    balanced: bool,
    folds: int | None,
    seed: int,
    pos_label: str | None,
    jobs: int | None,
    group_column: str | None,
    **reading: Any,
) -> None:
    """Cross-validate three models, and save the fastest that is not clearly worse than the best.

    They are fast, which matches words; ready, the judge calibrated for your labels; and neural,
    which learns from both. FILE is a table, - for standard input, or one of: msrp, rte1, rte2,
    rte3, stsb, example. Ratings, which are numbers with decimals, make a regressor.

    \b
    Examples:
      textsim train example -o first.textsim
      textsim train tickets.xlsx --label-column same --threshold f1 -o tickets.textsim
      textsim train tickets.xlsx --group-column customer --kind fast -o fast.textsim
      textsim train graded.csv --ratings -o grader.textsim
    """
    from textsim._cli.candidates import trained
    from textsim.evaluation._choosing import Examples

    if output == "-":
        raise ValueError("A model cannot go to standard output; give -o the name of a file.")
    if neural and kind not in (None, "neural"):
        raise click.UsageError(f"--neural and --kind {kind} ask for two models; give one of them.")
    kind = "neural" if neural else kind or ("fast" if folds == 0 else None)
    check_output(output, file)
    pairs = labelled_pairs(file, for_training=True, **reading)
    names = None if group_column is None else _group_names(file, group_column, pairs.X, reading)
    data, task = Examples(pairs.X, pairs.y, names), task or options.TASKS[pairs.is_entailment]
    click.echo(f"{len(data.X):,} pairs, task {task}")
    if pairs.columns:
        _say("Texts from {!r} and {!r}, labels from {!r}".format(*pairs.columns))
    settings: dict[str, Any] = {
        "task": task,
        "n_jobs": jobs,
        "progress": True,
        "random_state": seed,
    }
    if data.are_rated:
        if threshold != "0.5" or balanced or pos_label is not None or kind == "fine-tuned":
            raise ValueError(
                "The labels are ratings, but --threshold, --balanced, --pos-label and fine-tuning "
                "are for classes. Leave them out, or name a column of classes with --label-column."
            )
        _say(f"Ratings from {data.y.min():g} to {data.y.max():g}, mean {data.y.mean():.3g}")
    else:
        _describe(labels := Labels(data.y.tolist()))
        settings |= {
            "threshold": threshold if (number := as_rating(threshold)) is None else number,
            "pos_label": labels.positive(pos_label),
            "class_weight": "balanced" if balanced else None,
        }
    model = trained(kind, data, settings, folds)
    for part in (model, getattr(model, "features", None), *getattr(model, "features_", ())):
        if part is not None:
            part.set_params(n_jobs=None, progress=False)
    textsim.save(model, Path(output).expanduser())
    click.echo(f"Saved {output}")


def _group_names(file: str, column: str, X: list[tuple[str, str]], reading: dict[str, Any]) -> Any:
    """Read each pair's group. A row with a blank there is a group of its own."""
    import numpy as np

    from textsim._tables import open_pairs
    from textsim._tables.columns import column_index
    from textsim._tables.pairs import value_in

    if not Path(file).expanduser().is_file():
        raise ValueError(f"--group-column needs a file, but {file} is not one. Save it first.")
    names: list[str] = []
    with open_pairs(file, **{n: own for n, own in reading.items() if n != "ratings"}) as pairs:
        index = column_index(pairs.table, column, "group_column")
        for row in pairs:
            # Rows with no label are not in X.
            if [(row.first, row.second)] == X[len(names) : len(names) + 1]:
                names.append(value_in(pairs.table, row, index).casefold() or f" {row.line}")
    return np.array(names, dtype=object)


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
