"""textsim evaluate"""

import json
from typing import Any

import click

import textsim
from textsim._base.display import printable, text_table
from textsim._cli import options
from textsim._cli.inputs import labelled_pairs, open_model_or_metric
from textsim._cli.plots import plot_saver

_MOST_NAMED_COLUMNS = 4


@click.command()
@click.argument("model_name", metavar="MODEL")
@click.argument("file")
@options.number("--mistakes", 0, "How many of the worst to show.", 5)
@options.value("--plot", "FILE", "Save plots of the quality (extra 'plot').")
@options.as_json
@options.labelled_input
def evaluate(
    model_name: str, file: str, mistakes: int, plot: str | None, as_json: bool, **reading: Any
) -> None:
    """Measure a model or a metric on labelled pairs that it was not trained on.

    MODEL is as in predict. FILE is a table, - for standard input, or the test set of msrp, rte1,
    rte2, rte3 or stsb. A regressor, a metric, or any model on ratings gets correlations. Two
    labels also give the AUC, and the best threshold on these pairs.

    \b
    Examples:
      textsim evaluate my.textsim held-out.csv --plot quality.png
      textsim evaluate paraphrase msrp
      textsim evaluate meaning stsb
    """
    import numpy as np
    from scipy.stats import rankdata
    from sklearn.base import is_classifier

    save_plots, pos_label = plot_saver(plot, file, model_name), reading.pop("pos_label")
    model = open_model_or_metric(model_name, jobs=reading.pop("jobs"))
    X, y, *_ = labelled_pairs(file, for_training=False, **reading)
    report: Any
    if y.dtype.kind == "f" or not is_classifier(model):
        report = textsim.evaluation.evaluate_ratings(model, X, y, pos_label=pos_label)
        plots, summary, heading = [report.plot], str(report), "Furthest out of rank"
        facts, wording = {"rating": report.ratings, "score": report.scores}, "scored {score:.2f}"
        worst = np.argsort(-abs(rankdata(report.ratings) - rankdata(report.scores)), kind="stable")
    else:
        report = textsim.evaluation.evaluate_pairs(model, X, y, pos_label=pos_label)
        plots = [report.plot_precision_recall, report.plot_calibration]
        summary, heading = f"{report}\n\n{_confusion_table(report)}", "Worst mistakes"
        sure = np.full(len(y), None)
        worst, wording = np.flatnonzero(report.y_true != report.y_pred), "predicted {predicted}"
        if report.probabilities is not None:
            sure = report.probabilities[report.y_pred[:, None] == report.labels]
            worst = worst[np.argsort(-sure[worst], kind="stable")]
            wording += " with probability {probability:.2f}"
        facts = {"label": report.y_true, "predicted": report.y_pred, "probability": sure}
    shown = {int(n): {name: own.item(n) for name, own in facts.items()} for n in worst[:mistakes]}
    save_plots([plots])
    if as_json:
        rows = [{"pair": n + 1, "first": X[n][0], "second": X[n][1]} | shown[n] for n in shown]
        click.echo(json.dumps(report.to_dict() | {"mistakes": rows}, indent=2))
        return
    click.echo(summary + f"\n\n{heading}" * bool(shown))
    for row, own in shown.items():
        verdict = f"Pair {row + 1}: is {y[row]}, {wording.format(**own)}"
        click.echo("\n  ".join(map(printable, (verdict, *X[row]))))


def _confusion_table(report: Any) -> str:
    names, header = map(str, report.labels), [f"predicted {label}" for label in report.labels]
    if len(header) > _MOST_NAMED_COLUMNS:
        header = [str(number + 1) for number in range(len(header))]
        names = map("{}. {}".format, header, report.labels)
    rows = [[name, *map(str, own)] for name, own in zip(names, report.confusion, strict=True)]
    return text_table(["true label", *header], rows)
