"""The concepts and roles that only a Fuzzy OWL 2 label can define."""

from dataclasses import dataclass

import numpy as np

from workbench.core.errors import UnknownName, WorkbenchError
from workbench.fuzzy.membership import Degrees, Modifier

AGGREGATES = (
    "weightedSum",
    "weightedSumZero",
    "weightedMaximum",
    "weightedMinimum",
    "owa",
    "choquet",
    "sugeno",
    "quasisugeno",
)
_INTEGRALS = ("choquet", "sugeno", "quasisugeno")
"""As in fuzzyDL, their weights are scaled to a largest of 1, and Choquet's are put in order."""
_ROUNDING = 0.011
"""How far from 1 a total may be, so that three weights of 0.33 pass."""


@dataclass(frozen=True)
class Modified:
    """A class or a property under a hedge."""

    modifier: Modifier
    base: str


@dataclass(frozen=True)
class Nominal:
    """One individual, to a degree."""

    value: float
    individual: str

    def __post_init__(self) -> None:
        if not 0 < self.value <= 1:
            raise WorkbenchError(f"A nominal's value must lie in (0, 1], not at {self.value:g}.")


@dataclass(frozen=True)
class Aggregate:
    """Classes combined by weights. Every kind rises with each of its parts.

    >>> owa = Aggregate("owa", (0.5, 0.3, 0.2), ("A", "B", "C"))
    >>> owa.combine(np.array([[0.9], [0.3], [0.6]])).round(3).tolist()
    [0.69]
    """

    kind: str
    weights: tuple[float, ...]
    parts: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.kind not in AGGREGATES:
            raise UnknownName("concept type", self.kind, AGGREGATES)
        if self.kind in _INTEGRALS and min(self.weights, default=-1) >= 0 < max(self.weights):
            weights = sorted(self.weights) if self.kind == "choquet" else self.weights
            object.__setattr__(self, "weights", tuple(w / max(weights) for w in weights))
        if demand := self._broken_demand():
            given = ", ".join(f"{weight:g}" for weight in self.weights) or "none"
            raise WorkbenchError(f"This {self.kind} concept needs {demand}, but has {given}.")

    def _broken_demand(self) -> str | None:
        weights, total = self.weights, sum(self.weights)
        if not weights or len(weights) != len(self.parts):
            return f"a weight for each of its {len(self.parts)} concepts"
        if not all(0 <= weight <= 1 for weight in weights):
            return "weights between 0 and 1"
        match self.kind:
            case "weightedSum" | "weightedSumZero":
                return "weights that sum to at most 1" if total > 1 + _ROUNDING else None
            case "owa":
                return "weights that sum to 1" if abs(total - 1) > _ROUNDING else None
        return "a largest weight of 1" if max(weights) < 1 else None

    def combine(self, degrees: Degrees) -> Degrees:
        """The degree for each column of ``degrees``, which has a row for each part."""
        weights = np.array(self.weights)
        match self.kind:
            case "weightedSum":
                return np.minimum(weights @ degrees, 1)
            case "weightedSumZero":
                return np.minimum(weights @ degrees, 1) * (degrees > 0).all(axis=0)
            case "weightedMaximum":
                return np.minimum(weights[:, None], degrees).max(axis=0)
            case "weightedMinimum":
                return np.maximum(1 - weights[:, None], degrees).min(axis=0)
        order = np.argsort(-degrees, axis=0)
        ranked = np.take_along_axis(degrees, order, axis=0)
        if self.kind in ("owa", "choquet"):
            shares = weights if self.kind == "owa" else np.diff(weights, prepend=0)
            return np.minimum(shares @ ranked, 1)
        measure = np.minimum(weights[order].cumsum(axis=0), 1)
        if self.kind == "sugeno":
            return np.minimum(ranked, measure).max(axis=0)
        return np.maximum(ranked + measure - 1, 0).max(axis=0)


FuzzyConcept = Modified | Nominal | Aggregate


def bases(concept: FuzzyConcept) -> tuple[str, ...]:
    """The classes, or the property, that a definition is built from."""
    if isinstance(concept, Aggregate):
        return concept.parts
    return (concept.base,) if isinstance(concept, Modified) else ()
