"""textsim reproduce"""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.display import markdown_table, text_table
from textsim._base.files import atomic_write
from textsim._base.progress import progress_bar
from textsim._cli.inputs import check_output

_FORMATS = {".txt": "text", ".md": "markdown", ".csv": "csv", ".json": "json"}
_TITLES = {
    "msrp": "MSRP (4,076 training pairs, 1,725 test pairs)",
    "rte": "RTE-1 (567 training pairs, where the paper counts 580; 800 test pairs)",
    "unsupervised": "unsupervised, threshold 0.5",
    "supervised": "supervised, voted perceptron",
}
_MEASURES = ("accuracy", "precision", "recall", "f1")


@click.command()
@click.argument("corpus", required=False, type=click.Choice(["msrp", "rte"]))
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Also write the tables to a .md, .csv, .json or .txt file.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(list(_FORMATS.values())),
    help="Of the file or, without one, of what is printed.",
)
@click.option(
    "--all-senses", is_flag=True, help="Use every sense of a word, not just its most frequent."
)
@click.option(
    "--data-home",
    metavar="FOLDER",
    help="Where the corpora are. Default: TEXTSIM_DATA, or a download.",
)
@click.option("--neural", is_flag=True, help="Add a model that learns on top of the judge.")
def reproduce(
    corpus: str | None,
    output: str | None,
    output_format: str | None,
    all_senses: bool,
    data_home: str | None,
    neural: bool,
) -> None:
    """Run Corley and Mihalcea's (2005) experiments on MSRP and RTE-1.

    \b
    Examples:
      textsim reproduce
      textsim reproduce rte -o rte.md
    """
    check_output(output)
    if output == "-":
        output = None
    if output and not (output_format := output_format or _FORMATS.get(Path(output).suffix.lower())):
        raise ValueError(
            f"Cannot tell a format from {output}; use {', '.join(_FORMATS)} or give --format."
        )
    corpora = [corpus] if corpus else ["msrp", "rte"]
    results = _run(corpora, data_home, None if all_senses else 1, neural)
    _write(results, output or "-", output_format)
    if output:
        _write(results, "-", "text")


def _run(
    corpora: list[str], data_home: str | None, max_senses: int | None, neural: bool
) -> list[dict[str, Any]]:
    from textsim.datasets import load_msrp, load_rte
    from textsim.evaluation._paper import PUBLISHED, SETTINGS, systems

    data = {
        corpus: [load_msrp(split, data_home=data_home) for split in ("train", "test")]
        if corpus == "msrp"
        else [load_rte(1, split, data_home=data_home) for split in ("dev", "test")]
        for corpus in corpora
    }
    runs = [
        (corpus, setting, system)
        for corpus in corpora
        for setting in SETTINGS
        for system in systems(corpus, setting, max_senses=max_senses, neural=neural)
    ]
    results = []
    with progress_bar("Reproducing", total=len(runs), unit="system") as bar:
        for corpus, setting, system in runs:
            training, test = data[corpus]
            report = textsim.evaluation.evaluate_pairs(system.model.fit(*training), *test)
            published = PUBLISHED[corpus, setting] if system.name == "Combined" else None
            results.append(
                {"corpus": corpus, "setting": setting, "system": system.name}
                | {"in_paper": system.in_paper}
                | {measure: round(getattr(report, measure), 6) for measure in _MEASURES}
                | {"paper_accuracy": published}
            )
            bar.update()
    return results


def _write(results: list[dict[str, Any]], target: str, output_format: str | None) -> None:
    from textsim._tables import open_writer

    if output_format == "csv":
        with open_writer(target, list(results[0]), format="csv") as writer:
            writer.write_all(list(row.values()) for row in results)
    elif target == "-":
        click.echo(_render(results, output_format), nl=False)
    else:
        with atomic_write(Path(target).expanduser()) as stream:
            stream.write(_render(results, output_format).encode())


def _render(results: list[dict[str, Any]], output_format: str | None) -> str:
    if output_format == "json":
        return json.dumps(results, indent=2) + "\n"
    table, mark = (markdown_table, "### ") if output_format == "markdown" else (text_table, "")
    header = ["System", "Accuracy", "Precision", "Recall", "F-measure", "Paper's accuracy"]
    sections = []
    for (corpus, setting), rows in groupby(results, lambda row: (row["corpus"], row["setting"])):
        cells = [
            [row["system"] + ("" if row["in_paper"] else " (not in the paper)")]
            + [
                "" if row[name] is None else f"{100 * row[name]:.1f}"
                for name in (*_MEASURES, "paper_accuracy")
            ]
            for row in rows
        ]
        sections.append(f"{mark}{_TITLES[corpus]}: {_TITLES[setting]}\n\n{table(header, cells)}\n")
    return "\n".join(sections)
