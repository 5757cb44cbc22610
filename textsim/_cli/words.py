"""textsim words"""

import glob
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.display import text_table
from textsim._cli import options
from textsim._cli.plots import plot_saver

_BENCHMARKS = ("rg65", "wordsim353", "simlex999", "men", "simverb3500")


@click.command()
@click.argument("benchmarks", nargs=-1)
@options.value("--metric metrics", "NAME", "May be repeated. Default: all built in.", multiple=True)
@options.value("--vectors", "FILE", "Also measure these GloVe, word2vec or fastText vectors.")
@options.number("--limit", 1, "Read only the first N vectors.")
@options.flag("--skip-broken-words", "Skip vectors whose word is not UTF-8.")
@options.choice("--unknown", ("skip", "zero", "raise"), "For a pair with no score.", "skip")
@options.flag("--details", "Add intervals, p-values and skipped pairs.")
@options.value("--plot", "FILE", "Save scatter plots (extra 'plot').")
@options.as_json
@options.text_columns
@options.value("--rating-column", "NAME", "The rating column, by name or number.")
@options.choice("--missing", ("error", "skip"), "For an incomplete row: stop, or skip it.", "error")
@options.reading
def words(
    benchmarks: Sequence[str],
    metrics: Sequence[Any],
    vectors: str | None,
    unknown: str,
    details: bool,
    plot: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Correlate word metrics with people's ratings.

    Each of BENCHMARKS is a file of ratings or a name. The default is rg65, wordsim353, simlex999,
    men and simverb3500.

    \b
    Examples:
      textsim words
      textsim words simlex999 my-ratings.csv --metric hybrid --vectors glove.txt --plot fit.png
    """
    from textsim._metrics.registry import METRICS

    benchmarks = [name for pattern in benchmarks for name in _matching_files(pattern)]
    save_plots = plot_saver(plot, vectors, *benchmarks)
    loading = {name: reading.pop(name) for name in ("limit", "skip_broken_words")}
    data = [textsim.datasets.load_word_benchmark(n, **reading) for n in benchmarks or _BENCHMARKS]
    # Lexical match gives different words one score, which correlates with nothing.
    metrics = list(metrics) or [name for name in METRICS if name != "lexical"]
    if vectors:
        metrics.append(textsim.WordVectors.load(vectors, **loading))
    evaluate = textsim.evaluation.evaluate_words
    grid = [[evaluate(metric, own, unknown=unknown) for own in data] for metric in metrics]
    reports = [report for row in grid for report in row]
    save_plots([[report.plot for report in row] for row in grid])
    if as_json:
        click.echo(json.dumps([_facts(report, details) for report in reports], indent=2))
    elif details:
        click.echo("\n\n".join(map(str, reports)))
    else:
        rows = [[row[0].metric, *map(_cell, row)] for row in grid]
        click.echo("Spearman's rho (coverage)")
        click.echo(text_table(["metric", *(own.name for own in data)], rows))


def _matching_files(pattern: str) -> list[str]:
    """Expand ``*.csv``, which the shells of Windows leave to the program."""
    matches = [] if Path(pattern).exists() else glob.glob(pattern)  # noqa: PTH207
    return sorted(matches) or [pattern]


def _cell(report: Any) -> str:
    rho = "undefined" if report.problem else f"{report.spearman:.3f}"
    return f"{rho} ({report.coverage:.1%})"


def _facts(report: Any, details: bool) -> Any:
    if details:
        return report.to_dict() | ({} if report.problem else {"interval": report.interval})
    return {n: own for n, own in report.to_dict().items() if not isinstance(own, list | dict)}
