"""One run of a method over the candidates, in arrays."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.sparse import Floats, Mask, Matrix
from workbench.matching.evidence import prior
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import Sides
from workbench.matching.solvers import rules
from workbench.matching.solvers.coherence import Coherence
from workbench.matching.solvers.model import Model, logit
from workbench.matching.solvers.selection import METHODS, infer

_NEGLIGIBLE = logit(0.005)


@dataclass(frozen=True)
class Settings:
    """How candidates become an alignment."""

    method: str = "markov_logic"
    threshold: float = 0.4
    one_to_one: bool = True

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UnknownName("matching method", self.method, METHODS)
        if not 0 < self.threshold < 1:
            raise WorkbenchError(f"The threshold must lie between 0 and 1, not {self.threshold}.")


@dataclass(frozen=True, eq=False)
class Solution:
    """Everything runs parallel to the rows of ``evidence``."""

    evidence: pd.DataFrame
    model: Model
    supports: Mapping[str, Matrix]
    coherence: Coherence
    probability: Floats
    chosen: Mask


def solve(
    sides: Sides,
    evidence: pd.DataFrame,
    settings: Settings,
    weights: Mapping[str, float] = prior.FITTED,
) -> Solution:
    """Weigh the evidence, ground the rules and run the method."""
    given = evidence.given.to_numpy()
    soft = (given > 0) & (given < 1)
    log_odds = prior.log_odds(evidence, weights)
    log_odds[soft] = np.log(given[soft] / (1 - given[soft]))
    kept = (log_odds > _NEGLIGIBLE) | ~np.isnan(given)
    evidence = evidence[kept].reset_index(drop=True)
    i, j = evidence.i.to_numpy(), evidence.j.to_numpy()
    source, target = (structure(side.onto) for side in sides)
    supports, coherence = rules.supports(source, target, i, j), Coherence(source, target, i, j)
    model = rules.ground(log_odds[kept], supports, coherence, (i, j) if settings.one_to_one else ())
    probability, chosen = infer(model, coherence, given[kept], settings.method, settings.threshold)
    return Solution(evidence, model, supports, coherence, probability, chosen)
