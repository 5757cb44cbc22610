"""Choose the settings of ``textsim reproduce``, on training data only.

Each figure is the accuracy of the Combined system on a training set: as it stands for the
unsupervised one, and by repeated cross-validation for the supervised one.
"""

from itertools import product

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_union

from textsim import LexicalMatch, Lexicon, SemanticSimilarity, VotedPerceptron
from textsim._base.display import markdown_table
from textsim.datasets import load_msrp, load_rte

SETS = {"MSRP": (*load_msrp("train"), "mean")}
SETS |= {f"RTE-{n}": (*load_rte(n, "dev"), "second") for n in (1, 2, 3)}


def accuracies(learner=None, **options):
    figures = []
    for X, y, direction in SETS.values():
        six = SemanticSimilarity(direction=direction, **options)
        if learner is None:
            figures.append(np.mean((six.fit_transform(X).mean(axis=1) > 0.5) == y))
            continue
        features = make_union(six, LexicalMatch(direction=direction, **options)).fit_transform(X)
        runs = [
            cross_val_score(
                learner.set_params(random_state=seed),
                features,
                y,
                cv=StratifiedKFold(5, shuffle=True, random_state=seed),
            )
            for seed in range(1 if len(y) > 1000 else 6)
        ]
        figures.append(np.mean(runs))
    return [f"{100 * figure:.1f}" for figure in (*figures, np.mean(figures))]


def main():
    rows = [
        [ic, str(senses), idf, *accuracies(lexicon=Lexicon(ic=ic, max_senses=senses), idf=idf)]
        for ic, senses, idf in product(("brown", "bnc", "semcor"), (None, 3, 1), ("fit", "builtin"))
    ]
    print(markdown_table(["IC", "senses", "idf", *SETS, "mean"], rows), end="\n\n")
    rows = []
    for senses, kernel, epochs in product((None, 1), ("linear", "poly"), (10, 30, 100)):
        learner = VotedPerceptron(kernel=kernel, n_epochs=epochs, gamma=1.0)
        figures = accuracies(learner, lexicon=Lexicon(max_senses=senses))
        rows.append([str(senses), kernel, str(epochs), *figures])
    print(markdown_table(["senses", "kernel", "epochs", *SETS, "mean"], rows))


if __name__ == "__main__":
    main()
