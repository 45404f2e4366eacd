"""The thresholds and the budget of a search, and the table in which its candidates come back.

A candidate is a row. ``a`` to ``d`` number its terms in the pattern's written order. ``body`` and
``head`` count the cases of the axiom's left and right sides, and ``support`` those of both.
``pca_body`` counts the left cases about which the data says something on the right side's subject;
``pca_head`` is its mirror image. ``degenerate`` is the support that exists only because two
variables are one individual, and ``baseline`` the confidence of the nearest simpler statement.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.core.errors import Remedy, WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Numbers
from workbench.ontology.names import label

SLOTS = ["a", "b", "c", "d"]
BUDGET = 3_000_000_000


class Shortfall(NamedTuple):
    """What a search did not give, in plain words, and the settings that would give it."""

    cause: str
    remedies: tuple[Remedy, ...]

    def __str__(self) -> str:
        return str(WorkbenchError(self.cause).offering(*self.remedies))


@dataclass
class Search:
    """What a candidate must reach, and how many steps each pattern may take."""

    graph: Graph
    min_support: int = 2
    min_confidence: float = 0.3
    budget: int = BUDGET
    progress: Progress = silent
    shortfalls: list[Shortfall] = field(default_factory=list)
    pattern: str = ""
    """What the shortfalls call the pattern that is being counted."""

    def passes(self, support: Any, *wholes: Any) -> Numbers:
        """Whether the support is enough in itself, and as a share of each of the wholes."""
        enough = support >= self.min_support
        for whole in wholes:
            enough = enough & (support >= self.min_confidence * whole)
        return enough

    def affordable(self, costs: Numbers, unit: str, name: Callable[[int], str]) -> Numbers:
        """Which jobs fit the budget, cheapest first. The others are named in ``shortfalls``."""
        order = np.argsort(costs, kind="stable")
        left_out = order[np.cumsum(costs[order], dtype=float) > self.budget]
        if len(left_out):
            names = listing(map(name, left_out[::-1][:3]))
            cause = (
                f"{self.pattern} reached its budget of {self.budget:,} steps and left out the "
                f"{len(left_out):,} costliest of {np.count_nonzero(costs):,} {unit}, such as "
                f"{names}."
            )
            enough = Remedy("Raise the budget", "budget", int(costs.sum(dtype=float)) + 1)
            self.shortfalls.append(Shortfall(cause, (enough,)))
        fits = np.ones(len(costs), bool)
        fits[left_out] = False
        return fits

    def class_name(self, number: int) -> str:
        return label(self.graph.onto, self.graph.classes.iris[number])

    def property_name(self, number: int) -> str:
        return label(self.graph.onto, self.graph.properties.iris[number])


Columns = dict[str, Numbers]


def columns(terms: Sequence[Any], support: Numbers, body: Any, head: Any, **more: Any) -> Columns:
    """Candidates as arrays of one length. A single number stands for all rows."""
    given = dict(zip(SLOTS, [*terms, 0, 0], strict=False))
    given |= {"support": support, "body": body, "head": head, "pca_body": body, "pca_head": head}
    given |= {"degenerate": 0, "baseline": 0.0} | more
    return {
        name: np.full(len(support), value, float if name == "baseline" else np.int64)
        for name, value in given.items()
    }


def candidates(*parts: Columns) -> pd.DataFrame:
    """One table from any number of batches."""
    empty = columns((0, 0), np.zeros(0), 0, 0)
    return pd.DataFrame({n: np.concatenate([part[n] for part in (empty, *parts)]) for n in empty})
