"""The models that ship with the package."""

from typing import Any

from textsim._base.artefacts import shipped_path
from textsim._base.cache import load_once
from textsim._base.validation import check_choice
from textsim._saving.models import load

NEWEST = {"paraphrase": "paraphrase-2", "entailment": "entailment-2"}
# These are for non-commercial use only, so they are in the repository but in no package.
RETIRED = ("paraphrase-1", "entailment-1")
PRETRAINED = (*NEWEST, *NEWEST.values(), *RETIRED)


def load_pretrained(task: str = "paraphrase", *, neural: bool = False) -> Any:
    """Load a ready model. It predicts 1 for a paraphrase, or an entailment, and 0 otherwise.

    The shipped models learned only from data that allows commercial use.

    Parameters
    ----------
    task : {"paraphrase", "entailment"} or str, default "paraphrase"
        A task gives its newest model. A name such as "paraphrase-2" gives that one for ever.
        With ``neural``, "inference" predicts "entailment", "neutral" or "contradiction".
    neural : bool, default False
        Add the Apache-licensed network nli-deberta-v3-base, which reasons better and is far slower.
        The first call needs the ``neural`` extra, downloads 740 MB and converts it.

    Returns
    -------
    estimator
        A PairClassifier. With ``neural``, a CascadeClassifier of that and the network, both frozen;
        for "inference", a CrossEncoderClassifier.

    Examples
    --------
    >>> pairs = [("A poodle is snoring.", "A dog is snoring."), ("It rains.", "It doesn't rain.")]
    >>> load_pretrained("entailment").predict(pairs).tolist()
    [1, 0]
    """
    if neural:
        from textsim._saving.ready_networks import ready_network

        return ready_network(task)
    if task == "inference":
        raise ValueError("Only a network tells contradiction from neutral; give neural=True.")
    check_choice("task", task, PRETRAINED, other="textsim.load(path) for a model of your own")
    path = shipped_path(f"{NEWEST.get(task, task)}.textsim")
    if task in RETIRED and not path.exists():
        raise FileNotFoundError(
            f"{task} is for non-commercial use only, and so is not installed. Take "
            f"models/shipped/{path.name} from textsim's repository, and open it with textsim.load."
        )
    return load(path)


# For callers that only predict, and so can share one copy.
shared_pretrained = load_once(load_pretrained)
