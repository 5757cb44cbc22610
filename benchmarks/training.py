"""Whether the accuracy that `textsim train` reports holds on questions that it has not seen.

Each fifth of SciEntsBank's questions is set aside in turn, and the command trains on the rest.
"""

import contextlib
import io
import os
import re
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.model_selection import GroupKFold

import textsim
from textsim._base.display import markdown_table
from textsim._cli import commands


# Speeds are not read here, so the judge may keep what it has found.
@mock.patch("textsim._cli.candidates.clear_caches", lambda: None)
def train(lines):
    """Return the kind that is chosen, the accuracy that is reported for it, and the model."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as said:
        file, model = Path(folder, "answers.tsv"), Path(folder, "model")
        file.write_text("\n".join(lines), encoding="utf-8")
        arguments = ["train", str(file), "-o", str(model), "--text-columns", "reference,answer"]
        commands([*arguments, "--no-quoting"], standalone_mode=False)
        kind = re.search(r"Chose (\w+)", said.getvalue())[1]
        reported = re.search(rf"(?m)^{kind} +([\d.]+)", said.getvalue())[1]
        return kind, float(reported), textsim.load(model)


def main():
    path = Path(os.environ["TEXTSIM_DATA"], "scientsbank", "dev.tsv")
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    cells = np.array([line.split("\t") for line in lines])
    questions, X, y = cells[:, 0], cells[:, 1:3], cells[:, 3]
    rows, figures = [], []
    for number, (seen, unseen) in enumerate(GroupKFold(5).split(X, y, questions), 1):
        kind, reported, model = train([header, *(lines[row] for row in seen)])
        figures.append((reported, model.score(X[unseen], y[unseen])))
        rows.append([f"Fifth {number}", kind, *(f"{100 * own:.1f}" for own in figures[-1])])
    rows.append(["Mean", "", *(f"{100 * mean:.1f}" for mean in np.mean(figures, axis=0))])
    print(markdown_table(["Set aside", "Chose", "Reported", "Unseen questions"], rows))


if __name__ == "__main__":
    main()
