"""textsim evaluate"""

import json
from typing import Any

import click

import textsim
from textsim._base.display import printable, text_table
from textsim._base.labels import Labels, as_rating
from textsim._cli import options
from textsim._cli.inputs import labelled_pairs, open_model_or_metric
from textsim._cli.plots import check_plot, save_plots


@click.command()
@click.argument("model_name", metavar="MODEL")
@click.argument("file")
@click.option(
    "--mistakes",
    type=click.IntRange(min=0),
    default=5,
    metavar="N",
    help="How many of the worst to show. Default: 5.",
)
@click.option("--plot", metavar="FILE", help="Save plots of the quality (extra 'plot').")
@options.as_json
@options.pos_label
@options.jobs
@options.text_columns
@options.label_column
@options.missing
@options.reading
def evaluate(
    model_name: str,
    file: str,
    mistakes: int,
    plot: str | None,
    as_json: bool,
    pos_label: str | None,
    jobs: int | None,
    **reading: Any,
) -> None:
    """Measure a model on labelled pairs that it was not trained on.

    MODEL is as in predict. FILE is a table, - for standard input, or the test set of msrp, rte1,
    rte2, rte3 or stsb. A regressor, a metric, or any model on ratings gets correlations.

    \b
    Examples:
      textsim evaluate my.textsim held-out.csv --plot quality.png
      textsim evaluate paraphrase msrp
      textsim evaluate meaning stsb
    """
    from sklearn.base import is_classifier

    check_plot(plot, file, model_name)
    model = open_model_or_metric(model_name, jobs=jobs)
    X, y, *_ = labelled_pairs(file, for_training=False, **reading)
    if y.dtype.kind == "f" or not is_classifier(model):
        _evaluate_ratings(model, X, _as_ratings(y, pos_label), mistakes, plot, as_json)
        return
    report = textsim.evaluation.evaluate_pairs(model, X, y, pos_label=pos_label)
    worst = _worst_mistakes(report, X)[:mistakes]
    if plot:
        save_plots(plot, [[report.plot_precision_recall, report.plot_calibration]])
    if as_json:
        click.echo(json.dumps(report.to_dict() | {"mistakes": worst}, indent=2))
        return
    counts = [
        [str(label), *map(str, row)]
        for label, row in zip(report.labels, report.confusion, strict=True)
    ]
    click.echo(f"{report}\n")
    click.echo(
        text_table(["true label", *(f"predicted {label}" for label in report.labels)], counts)
    )
    if worst:
        click.echo("\nWorst mistakes")
    for mistake in worst:
        verdict = f"is {mistake['label']}, predicted {mistake['predicted']}"
        if mistake["probability"] is not None:
            verdict += f" with probability {mistake['probability']:.2f}"
        _show(mistake, verdict)


def _as_ratings(y: Any, pos_label: str | None) -> Any:
    """Let a score be measured against two labels too: the positive one counts as 1."""
    labels = Labels(y.tolist())
    are_numbers = None not in map(as_rating, labels.counts)
    if pos_label is None and (are_numbers or labels.kind != "binary"):
        return y
    return y == labels.positive(pos_label)


def _evaluate_ratings(
    model: Any, X: list[tuple[str, str]], y: Any, n_shown: int, plot: str | None, as_json: bool
) -> None:
    from scipy.stats import rankdata

    report = textsim.evaluation.evaluate_ratings(model, X, y)
    gaps = abs(rankdata(report.ratings) - rankdata(report.scores))
    worst: list[dict[str, Any]] = [
        {"pair": row + 1, "first": X[row][0], "second": X[row][1]}
        | {"rating": float(report.ratings[row]), "score": float(report.scores[row])}
        for row in (-gaps).argsort(kind="stable")[:n_shown].tolist()
    ]
    if plot:
        save_plots(plot, [[report.plot]])
    if as_json:
        click.echo(json.dumps(report.to_dict() | {"mistakes": worst}, indent=2))
        return
    click.echo(f"{report}" + "\n\nFurthest out of rank" * bool(worst))
    for mistake in worst:
        _show(mistake, f"rated {mistake['rating']:g}, scored {mistake['score']:.2f}")


def _show(mistake: dict[str, Any], verdict: str) -> None:
    click.echo(printable(f"Pair {mistake['pair']}: {verdict}"))
    click.echo(f"  {printable(mistake['first'])}\n  {printable(mistake['second'])}")


def _worst_mistakes(report: Any, X: list[tuple[str, str]]) -> list[dict[str, Any]]:
    truth, predicted = report.y_true.tolist(), report.y_pred.tolist()
    mistakes = [
        {
            "pair": row + 1,
            "first": X[row][0],
            "second": X[row][1],
            "label": truth[row],
            "predicted": label,
            "probability": None
            if report.probabilities is None
            else float(report.probabilities[row, report.labels.index(label)]),
        }
        for row, label in enumerate(predicted)
        if label != truth[row]
    ]
    return sorted(mistakes, key=lambda mistake: -(mistake["probability"] or 0))
