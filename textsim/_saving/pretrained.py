"""The models that ship with the package."""

from textsim._base.artefacts import shipped_path
from textsim._base.validation import check_choice
from textsim._classifiers.pair import PairClassifier
from textsim._saving.models import load

PRETRAINED = {"paraphrase": "paraphrase-1.textsim", "entailment": "entailment-1.textsim"}


def load_pretrained(task: str = "paraphrase") -> PairClassifier:
    """Load a shipped model. It predicts 1 for a paraphrase, or an entailment, and 0 otherwise.

    The shipped models learned from MSRP and SICK, and so are **for non-commercial use only**.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"

    Returns
    -------
    PairClassifier

    Examples
    --------
    >>> pairs = [("A poodle is snoring.", "A dog is snoring."), ("It rains.", "It doesn't rain.")]
    >>> load_pretrained("entailment").predict(pairs).tolist()
    [1, 0]
    """
    check_choice("task", task, PRETRAINED, other="textsim.load(path) for a model of your own")
    model: PairClassifier = load(shipped_path(PRETRAINED[task]))
    return model
