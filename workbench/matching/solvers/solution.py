"""One run of a method over the candidates, in arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Floats, Ints, Mask, Matrix
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import Sides
from workbench.matching.solvers.coherence import Coherence
from workbench.matching.solvers.markov_logic import Search
from workbench.matching.solvers.model import Model, ground, likeliest_first, logit, supports
from workbench.matching.solvers.networks import bayesian_marginals, markov_marginals
from workbench.matching.tuning import CHOSEN, FITTED, Rules

METHODS = {
    "markov_logic": "Markov logic (CODI)",
    "markov_network": "Markov network (iMatch)",
    "bayesian_network": "Bayesian network (OMEN)",
}


@dataclass(frozen=True)
class Settings:
    """How candidates become an alignment."""

    method: str = "markov_logic"
    threshold: float = Rules.threshold
    one_to_one: bool = True
    subsumption: bool = False

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UnknownName("matching method", self.method, METHODS)
        if not 0 < self.threshold < 1:
            raise WorkbenchError(f"The threshold must lie between 0 and 1, not {self.threshold}.")


@dataclass(frozen=True, eq=False)
class Solution:
    """Everything runs parallel to the rows of ``evidence``. ``unproven`` is as in ``Search``."""

    evidence: pd.DataFrame
    model: Model
    supports: Mapping[str, Matrix]
    coherence: Coherence
    probability: Floats
    chosen: Mask
    unproven: int


def solve(
    sides: Sides,
    evidence: pd.DataFrame,
    settings: Settings,
    fitted: Mapping[str, float] = FITTED,
    progress: Progress = silent,
) -> Solution:
    """Weigh the evidence, ground the rules and run the method."""
    given = evidence.given.to_numpy()
    soft = (given > 0) & (given < 1)
    weights = {**fitted, **CHOSEN}
    log_odds = evidence.assign(base=1)[list(weights)].to_numpy(float) @ [*weights.values()]
    log_odds[soft] = np.log(given[soft] / (1 - given[soft]))
    kept = (log_odds > logit(Rules.negligible)) | ~np.isnan(given)
    evidence = evidence[kept].reset_index(drop=True)
    i, j = evidence.i.to_numpy(), evidence.j.to_numpy()
    source, target = (structure(side.onto) for side in sides)
    support, coherence = supports(source, target, i, j), Coherence(source, target, i, j)
    model = ground(log_odds[kept], support, coherence, (i, j) if settings.one_to_one else ())
    search = Search(progress)
    probability, chosen = _infer(model, coherence, given[kept], settings, search)
    return Solution(evidence, model, support, coherence, probability, chosen, search.unproven)


def _infer(
    model: Model, coherence: Coherence, verdicts: Floats, settings: Settings, search: Search
) -> tuple[Floats, Mask]:
    """Each candidate's probability, and whether it is chosen.

    A verdict of 1 or 0 is final. Conflicts that need more than two candidates are found in the
    choice and forbidden, until it has none but those among accepted candidates.
    """
    method, threshold, accepted = settings.method, settings.threshold, verdicts == 1
    rest, free = model.given(accepted, verdicts == 0)
    probability, chosen = accepted.astype(float), accepted.copy()
    if not len(rest):
        return probability, chosen
    directed = method == "bayesian_network"
    probability[free] = (bayesian_marginals if directed else markov_marginals)(rest)
    # Of fifty namesakes the most probable world holds some one; such a guess is no match.
    least = threshold / 2 if method == "markov_logic" else threshold
    rest, hopeful = rest.given(np.zeros(len(rest), bool), probability[free] < least)
    free[free] = hopeful
    demanding = replace(rest, log_odds=rest.log_odds - logit(threshold))
    place, granted = np.cumsum(free) - 1, coherence.emptied(accepted)
    forbidden: list[Ints] = []
    while True:
        if method == "markov_logic":
            chosen[free] = search.most_probable(demanding, probability[free], forbidden)
        else:
            chosen[free] = likeliest_first(rest, probability[free], forbidden)
        if not (conflicts := coherence.conflicts(chosen, granted)):
            return probability, chosen
        forbidden += [place[members[free[members]]] for members in conflicts]
