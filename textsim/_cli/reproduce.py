"""textsim reproduce"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

import textsim
from textsim._base.display import markdown_table, text_table
from textsim._base.files import atomic_write
from textsim._base.progress import progress_bar
from textsim._cli import options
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
@options.value("-o --output", "FILE", "Also write the tables to a .md, .csv, .json or .txt file.")
@options.choice("--format form", [*_FORMATS.values()], "Of the file, or else of what is printed.")
@options.flag("--all-senses", "Use every sense of a word, not just its most frequent.")
@options.value("--data-home", "FOLDER", "Of the corpora. Default: TEXTSIM_DATA, or a download.")
@options.flag("--neural", "Add a model that learns on top of the judge.")
def reproduce(corpus: str | None, output: str | None, form: str | None, **settings: Any) -> None:
    """Run Corley and Mihalcea's (2005) experiments on MSRP and RTE-1.

    \b
    Examples:
      textsim reproduce
      textsim reproduce rte -o rte.md
    """
    from textsim._tables import open_writer

    check_output(output := output or "-")
    if output != "-" and not (form := form or _FORMATS.get(Path(output).suffix.lower())):
        raise ValueError(
            f"Cannot tell a format from {output}; use {', '.join(_FORMATS)} or give --format."
        )
    results = [*_results([corpus] if corpus else ["msrp", "rte"], **settings)]
    if form == "csv":
        with open_writer(output, list(results[0]), format="csv") as writer:
            writer.write_all(list(row.values()) for row in results)
    elif output != "-":
        with atomic_write(Path(output).expanduser()) as stream:
            stream.write(_render(results, form).encode())
    if output != "-" or form != "csv":
        click.echo(_render(results, form if output == "-" else "text"), nl=False)


def _results(
    corpora: list[str], all_senses: bool, data_home: str | None, neural: bool
) -> Iterator[Any]:
    from textsim.datasets import load_msrp, load_rte
    from textsim.evaluation._paper import NOT_IN_PAPER, PUBLISHED, systems

    loaders: Any = {"msrp": (load_msrp, "train"), "rte": (partial(load_rte, 1), "dev")}
    for corpus in corpora:
        load, split = loaders[corpus]
        training, test = (load(own, data_home=data_home) for own in (split, "test"))
        for setting, published in PUBLISHED[corpus].items():
            models = systems(corpus, setting, max_senses=None if all_senses else 1, neural=neural)
            with progress_bar(f"{corpus}, {setting}", total=len(models), unit="system") as bar:
                for name, model in models.items():
                    report = textsim.evaluation.evaluate_pairs(model.fit(*training), *test)
                    yield (
                        {"corpus": corpus, "setting": setting, "system": name}
                        | {"in_paper": name not in NOT_IN_PAPER}
                        | {measure: round(getattr(report, measure), 6) for measure in _MEASURES}
                        | {"paper_accuracy": published if name == "Combined" else None}
                    )
                    bar.update()


def _render(results: list[dict[str, Any]], form: str | None) -> str:
    if form == "json":
        return json.dumps(results, indent=2) + "\n"
    table, mark = (markdown_table, "### ") if form == "markdown" else (text_table, "")
    header = ["System", "Accuracy", "Precision", "Recall", "F-measure", "Paper's accuracy"]
    tables: dict[str, list[list[str]]] = {}
    for row in results:
        corpus, setting, name, in_paper, *shares = row.values()
        figures = ["" if share is None else f"{100 * share:.1f}" for share in shares]
        cells = [name + " (not in the paper)" * (not in_paper), *figures]
        tables.setdefault(f"{mark}{_TITLES[corpus]}: {_TITLES[setting]}", []).append(cells)
    return "\n".join(f"{title}\n\n{table(header, rows)}\n" for title, rows in tables.items())
