"""Whether the accuracy that `textsim train` reports holds on questions that it has not seen.

Each third of SciEntsBank's questions is set aside in turn, and the command trains on the rest.
"""

import contextlib
import io
import os
import re
import tempfile
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

import textsim
from textsim._base.display import markdown_table
from textsim._cli import commands


def train(lines, flags):
    """Return the kind that is chosen, the accuracy that is reported for it, and the model."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as said:
        file, model = Path(folder, "answers.tsv"), Path(folder, "model")
        file.write_text("\n".join(lines), encoding="utf-8")
        arguments = ["train", str(file), "-o", str(model), "--text-columns", "reference,answer"]
        commands([*arguments, "--no-quoting", *flags], standalone_mode=False)
        kind = re.search(r"Chose (\w+)", said.getvalue())[1]
        reported = re.search(rf"(?m)^{kind} +([\d.]+)", said.getvalue())[1]
        return kind, float(reported), textsim.load(model)


def main():
    path = Path(os.environ["TEXTSIM_DATA"], "scientsbank", "dev.tsv")
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    cells = np.array([line.split("\t") for line in lines])
    questions, X, y = cells[:, 0], cells[:, 1:3], cells[:, 3]
    rows = []
    for flags in ([], ["--group-column", "question"]):
        kinds, figures = [], []
        for seen, unseen in GroupKFold(3).split(X, y, questions):
            kind, reported, model = train([header, *(lines[row] for row in seen)], flags)
            kinds.append(kind)
            figures.append((reported, model.score(X[unseen], y[unseen])))
        means = (f"{100 * mean:.1f}" for mean in np.mean(figures, axis=0))
        rows.append([" ".join(["train", *flags]), ", ".join(kinds), *means])
    print(markdown_table(["Command", "Chose", "Reported", "Unseen questions"], rows))


if __name__ == "__main__":
    main()
