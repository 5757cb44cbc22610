"""The shipped models' features: the usual groups, and what two statements differ on."""

from textsim._base.validation import check_choice
from textsim._features.default import DIRECTIONS
from textsim._features.engineered import GroupColumns, GroupTransformer


class ContrastFeatures(GroupTransformer):
    """Features that learn no words, and so carry over to text of another kind.

    They take several times as long as :class:`PairFeatures`.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
    n_jobs, progress
        As in :class:`SemanticSimilarity`.
    """

    def __init__(
        self, task: str = "paraphrase", *, n_jobs: int | None = None, progress: bool = False
    ) -> None:
        self.task = task
        self.n_jobs = n_jobs
        self.progress = progress

    def _artefacts(self) -> set[str]:
        return self._definitions.artefacts

    def _columns(self) -> GroupColumns:
        direction = DIRECTIONS[check_choice("task", self.task, DIRECTIONS)]
        return GroupColumns(self._definitions.contrast_groups, direction, self._analyser())
