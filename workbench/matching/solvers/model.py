"""What the three methods reason over: a yes-or-no variable for each candidate, and rules."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from workbench.core.sparse import Floats, Mask, Matrix


@dataclass(frozen=True, eq=False)
class Model:
    """A choice x of candidates has the weight ``exp(log_odds · x + x · supports · x / 2)``.

    ``supports`` is symmetric and not negative. Each row of ``exclusions`` is a set of candidates
    of which at most one can hold; a choice that breaks one has weight 0.
    """

    log_odds: Floats
    supports: Matrix
    exclusions: Matrix

    def __len__(self) -> int:
        return len(self.log_odds)

    def excluded_by(self, chosen: Mask) -> Mask:
        """The candidates that cannot hold beside the chosen ones."""
        return (self.exclusions.T @ (self.exclusions @ chosen) > 0) & ~chosen

    def given(self, true: Mask, false: Mask) -> tuple[Model, Mask]:
        """The model of the candidates that are still open, and which those are."""
        free = ~(true | false | self.excluded_by(true))
        exclusions = self.exclusions[:, free]
        rest = Model(
            (self.log_odds + self.supports @ true)[free],
            self.supports[free][:, free],
            exclusions[np.diff(exclusions.indptr) > 1],
        )
        return rest, free

    def supporting_pairs(self) -> sparse.coo_array:
        """Each support once."""
        return sparse.triu(self.supports, format="coo")


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))
