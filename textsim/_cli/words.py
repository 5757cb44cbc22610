"""textsim words"""

import glob
import json
import math
from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.display import text_table
from textsim._cli import options
from textsim._cli.plots import check_plot, save_plots

_BENCHMARKS = ("rg65", "wordsim353", "simlex999", "men", "simverb3500")


@click.command()
@click.argument("benchmarks", nargs=-1)
@click.option(
    "--metric",
    "metric_names",
    multiple=True,
    metavar="NAME",
    help="May be repeated. Default: all the built-in ones.",
)
@click.option(
    "--vectors", metavar="FILE", help="Also measure these GloVe, word2vec or fastText vectors."
)
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="Read only the first N vectors."
)
@click.option("--skip-broken-words", is_flag=True, help="Skip vectors whose word is not UTF-8.")
@click.option(
    "--unknown",
    type=click.Choice(["skip", "zero", "raise"]),
    default="skip",
    help="For a pair that a metric cannot score. Default: skip.",
)
@click.option("--details", is_flag=True, help="Add intervals, p-values and skipped pairs.")
@click.option("--plot", metavar="FILE", help="Save scatter plots (extra 'plot').")
@options.as_json
@options.text_columns
@click.option("--rating-column", metavar="NAME", help="The rating column, by name or number.")
@click.option(
    "--missing",
    type=click.Choice(["error", "skip"]),
    default="error",
    help="For an incomplete row: stop (default) or leave it out.",
)
@options.reading
def words(
    benchmarks: tuple[str, ...],
    metric_names: tuple[str, ...],
    vectors: str | None,
    limit: int | None,
    skip_broken_words: bool,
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

    benchmarks = tuple(name for pattern in benchmarks for name in _matching_files(pattern))
    check_plot(plot, vectors, *benchmarks)
    data = [
        textsim.datasets.load_word_benchmark(name, **reading) for name in benchmarks or _BENCHMARKS
    ]
    # Lexical match gives different words one score, which correlates with nothing.
    metrics: list[Any] = list(metric_names) or [name for name in METRICS if name != "lexical"]
    if vectors:
        metrics.append(
            textsim.WordVectors.load(vectors, limit=limit, skip_broken_words=skip_broken_words)
        )
    grid = [
        [textsim.evaluation.evaluate_words(metric, d, unknown=unknown) for d in data]
        for metric in metrics
    ]
    reports = [report for row in grid for report in row]
    if plot:
        save_plots(plot, [[report.plot for report in row] for row in grid])
    if as_json:
        click.echo(json.dumps([_facts(report, details) for report in reports], indent=2))
    elif details:
        click.echo("\n\n".join(map(str, reports)))
    else:
        rows = [[row[0].metric, *map(_cell, row)] for row in grid]
        click.echo(
            "Spearman's rho (coverage)\n" + text_table(["metric", *(d.name for d in data)], rows)
        )


def _matching_files(pattern: str) -> list[str]:
    """Expand ``*.csv``, which the shells of Windows leave to the program."""
    matches = [] if Path(pattern).exists() else glob.glob(pattern)  # noqa: PTH207
    return sorted(matches) or [pattern]


def _cell(report: Any) -> str:
    rho = "undefined" if report.problem else f"{report.spearman:.3f}"
    return f"{rho} ({report.coverage:.1%})"


def _facts(report: Any, details: bool) -> dict[str, Any]:
    names = ["metric", "benchmark", "spearman", "p_value", "pearson", "problem", "coverage"]
    names += ["n_pairs", "n_scored", "n_skipped"]
    if details:
        names += ["skipped", "approximated", "pairs"] + ["interval"] * (not report.problem)
    facts = {name: getattr(report, name) for name in names}
    return {n: None if isinstance(v, float) and math.isnan(v) else v for n, v in facts.items()}
