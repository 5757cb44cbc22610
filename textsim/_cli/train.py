"""textsim train"""

from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.labels import Labels, as_rating, listed_labels
from textsim._cli import options
from textsim._cli.inputs import check_output, labelled_pairs
from textsim._cli.options import note

_KINDS = ("fast", "ready", "neural", "fine-tuned")
# Below this share, the positive label's probability seldom reaches a half.
_SCARCE, _LABELS_SHOWN = 0.15, 12
_THRESHOLD_HELP = "The probability to exceed, or its aim. Default: 0.5, or f1 if few are positive."
_FOLDS_HELP = "0 skips cross-validation. Default: 5, or for fine-tuning some held-out pairs."


@click.command()
@click.argument("file")
@options.value("-o --output", "MODEL", "The model's file.", required=True)
@options.choice("--kind", _KINDS, "Save this kind. Fine-tuning a network needs the extra 'neural'.")
@options.flag("--neural", "The same as --kind neural.")
@options.choice("--task", options.TASKS, "Default: as the columns or labels say, else paraphrase.")
@options.value("--threshold", "P|accuracy|f1", _THRESHOLD_HELP)
@options.flag("--balanced", "Give rare labels as much weight as common ones.")
@options.number("--folds", 0, _FOLDS_HELP)
@options.value("--seed", "N", "Of the folds and the learner.", 0, type=click.IntRange(0, 2**32 - 1))
@options.value("--group-column", "NAME", "Keep rows that agree here in one fold.")
@options.labelled_input
@options.flag("--ratings", "Take whole numbers as ratings, not as classes.")
def train(
    file: str,
    output: str,
    kind: str | None,
    neural: bool,
    task: str | None,
    folds: int | None,
    seed: int,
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
    for_classes = {name: reading.pop(name) for name in ("threshold", "balanced", "pos_label")}
    pairs = labelled_pairs(file, for_training=True, **reading)
    names = None if group_column is None else _group_names(file, group_column, pairs.X, reading)
    data, task = Examples(pairs.X, pairs.y, names), task or options.TASKS[pairs.is_entailment]
    click.echo(f"{len(data.X):,} pairs, task {task}")
    if pairs.columns:
        note("Texts from {!r} and {!r}, labels from {!r}".format(*pairs.columns))
        if task == "entailment":
            note("The first text is the source. If it is not, reorder them with --text-columns.")
    settings = {"task": task, "n_jobs": jobs, "progress": True, "random_state": seed}
    if not data.are_rated:
        settings |= _for_classes(Labels(data.y.tolist()), **for_classes)
    elif set(for_classes.values()) - {None, False, "0.5"} or kind == "fine-tuned":
        raise ValueError(
            "The labels are ratings, but --threshold, --balanced, --pos-label and fine-tuning "
            "are for classes. Leave them out, or name a column of classes with --label-column."
        )
    else:
        note(f"Ratings from {data.y.min():g} to {data.y.max():g}, mean {data.y.mean():.3g}")
    textsim.save(trained(kind, data, settings, folds), Path(output).expanduser())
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


def _for_classes(labels: Labels, threshold: Any, balanced: bool, pos_label: Any) -> dict[str, Any]:
    """Describe the labels, and return a classifier's settings for them."""
    counts = [f"{label} ({count:,})" for label, count in labels.counts.most_common()]
    more = f", and {len(counts) - _LABELS_SHOWN:,} more" * (len(counts) > _LABELS_SHOWN)
    note(f"Labels: {', '.join(counts[:_LABELS_SHOWN])}{more}")
    if len(counts) > 3 and None not in map(as_rating, labels.counts):
        note("These numbers are taken as classes. If they are ratings, give --ratings.")
    if labels.rare:
        remedy = "Correct it if it is a slip; otherwise add such pairs, or try --balanced."
        note(f"Warning: Few pairs have the label {listed_labels(labels.rare)}. {remedy}")
    positive = labels.positive(pos_label)
    is_scarce = len(counts) == 2 and labels.counts[positive] < _SCARCE * labels.counts.total()
    if threshold is None and is_scarce and not balanced:
        threshold = "f1"
        note("Few pairs are positive, so the threshold is tuned for F1. --threshold sets another.")
    number = as_rating(threshold := threshold or 0.5)
    settings = {"threshold": threshold if number is None else number, "pos_label": positive}
    return settings | {"class_weight": "balanced" if balanced else None}
