"""textsim evaluate"""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

import textsim
from textsim._base.display import printable, text_table
from textsim._cli import options
from textsim._cli.inputs import labelled_pairs, open_model_or_metric
from textsim._cli.plots import check_plot, save_plots

# A row, what went wrong with it, and the same in words.
_Mistake = tuple[int, dict[str, Any], str]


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
    """Measure a model or a metric on labelled pairs that it was not trained on.

    MODEL is as in predict. FILE is a table, - for standard input, or the test set of msrp, rte1,
    rte2, rte3 or stsb. A regressor, a metric, or any model on ratings gets correlations. Two
    labels also give the AUC, and the threshold that makes the fewest mistakes on these pairs.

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
    report: Any
    if y.dtype.kind == "f" or not is_classifier(model):
        report = textsim.evaluation.evaluate_ratings(model, X, y, pos_label=pos_label)
        plots, heading, worst = [report.plot], "Furthest out of rank", _out_of_rank(report)
        summary = str(report)
    else:
        report = textsim.evaluation.evaluate_pairs(model, X, y, pos_label=pos_label)
        plots = [report.plot_precision_recall, report.plot_calibration]
        heading, worst = "Worst mistakes", _surest_mistakes(report)
        summary = f"{report}\n\n{_confusion_table(report)}"
    shown = list(islice(worst, mistakes))
    if plot:
        save_plots(plot, [plots])
    if as_json:
        rows = [{"pair": n + 1, "first": X[n][0], "second": X[n][1]} | own for n, own, _ in shown]
        click.echo(json.dumps(report.to_dict() | {"mistakes": rows}, indent=2))
        return
    click.echo(summary + f"\n\n{heading}" * bool(shown))
    for row, _, verdict in shown:
        click.echo("\n  ".join(map(printable, (f"Pair {row + 1}: {verdict}", *X[row]))))


def _confusion_table(report: Any) -> str:
    rows = zip(report.labels, report.confusion, strict=True)
    header = ["true label", *(f"predicted {label}" for label in report.labels)]
    return text_table(header, [[str(label), *map(str, counts)] for label, counts in rows])


def _out_of_rank(report: Any) -> Iterator[_Mistake]:
    from scipy.stats import rankdata

    gaps = abs(rankdata(report.ratings) - rankdata(report.scores))
    for row in (-gaps).argsort(kind="stable").tolist():
        rating, score = float(report.ratings[row]), float(report.scores[row])
        yield row, {"rating": rating, "score": score}, f"rated {rating:g}, scored {score:.2f}"


def _surest_mistakes(report: Any) -> Iterator[_Mistake]:
    chances, truth, said = report.probabilities, report.y_true.tolist(), report.y_pred.tolist()
    wrong = {
        row: None if chances is None else float(chances[row, report.labels.index(label)])
        for row, label in enumerate(said)
        if label != truth[row]
    }
    for row in sorted(wrong, key=lambda row: -(wrong[row] or 0)):
        facts = {"label": truth[row], "predicted": said[row], "probability": wrong[row]}
        how_sure = "" if chances is None else f" with probability {wrong[row]:.2f}"
        yield row, facts, f"is {truth[row]}, predicted {said[row]}{how_sure}"
