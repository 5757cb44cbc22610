"""The models that ship with the package."""

from typing import Any

from textsim._base.artefacts import shipped_path
from textsim._base.cache import load_once
from textsim._base.validation import check_choice
from textsim._saving.models import load

NEWEST = {
    "paraphrase": "paraphrase-3",
    "entailment": "entailment-3",
    "inference": "inference-1",
    "similarity": "similarity-1",
}
# These are for non-commercial use only, so they are in the repository but in no package.
NON_COMMERCIAL = ("paraphrase-1", "entailment-1")
PRETRAINED = (*NEWEST, *NEWEST.values(), "paraphrase-2", "entailment-2", *NON_COMMERCIAL)


def load_pretrained(task: str = "paraphrase", *, neural: bool = False) -> Any:
    """Load a ready model for English. It needs no training, no download and no torch.

    The newest of each task rests on the judge, a small network in the package, and learned only
    from data that allows commercial use.

    Parameters
    ----------
    task : {"paraphrase", "entailment", "inference", "similarity"} or str, default "paraphrase"
        The first two predict 1 or 0. "inference" predicts "entailment", "neutral" or
        "contradiction", and "similarity" a rating from 0 to 1. A task gives its newest model;
        a name such as "paraphrase-3" gives that one for ever.
    neural : bool, default False
        Ask for a task's most accurate network. For every task that is the judge, so it changes
        nothing.

    Returns
    -------
    PairClassifier or PairRegressor
        Fitted. ``sklearn.base.clone(model).fit(X, y)`` calibrates it for your own labels.

    See Also
    --------
    compare : All four answers for one pair, with the reasons.

    Examples
    --------
    >>> pairs = [("A poodle is snoring.", "A dog is snoring."), ("It rains.", "It doesn't rain.")]
    >>> load_pretrained("entailment").predict(pairs).tolist()
    [1, 0]
    >>> load_pretrained("inference").predict(pairs).tolist()
    ['entailment', 'contradiction']
    """
    choices = NEWEST if neural else PRETRAINED
    check_choice("task", task, choices, other="textsim.load(path) for a model of your own")
    path = shipped_path(f"{NEWEST.get(task, task)}.textsim")
    if task in NON_COMMERCIAL and not path.exists():
        raise FileNotFoundError(
            f"{task} is for non-commercial use only, and so is not installed. Take "
            f"models/shipped/{path.name} from textsim's repository, and open it with textsim.load."
        )
    return load(path)


# For callers that only predict, and so can share one copy.
shared_pretrained = load_once(load_pretrained)
