"""A what-if question with a name, as it is saved."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from workbench.bayes.inference.evidence import Evidence, Finding, Not, Term
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.membership import Membership, Modifier


@checked
@dataclass(frozen=True)
class Scenario:
    """A what-if question under a ``name``, with a ``comment``, to save or to compare.

    ``evidence``, ``interventions`` and ``method`` are as in ``wb.query``.

    >>> import workbench as wb
    >>> case = wb.Scenario("Smoker", {"smoke": "yes", "age": 61})
    >>> case.to_json()["evidence"]
    {'smoke': {'state': 'yes'}, 'age': {'value': 61}}
    >>> wb.Scenario.from_json(case.to_json()) == case
    True
    """

    name: str
    evidence: Evidence = field(default_factory=dict)
    interventions: Evidence = field(default_factory=dict)
    method: str = "virtual"
    comment: str = ""

    def to_json(self) -> dict[str, Any]:
        """Returns plain data, in which each finding has one key that names its kind."""
        return {
            "name": self.name,
            "evidence": {node: _finding_to_json(f) for node, f in self.evidence.items()},
            "interventions": {node: _finding_to_json(f) for node, f in self.interventions.items()},
            "method": self.method,
            "comment": self.comment,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Scenario:
        """Returns the scenario whose ``to_json`` gave ``data``."""
        if "name" not in data:
            raise WorkbenchError("This is not a stored scenario: it has no name.")
        evidence, interventions = (
            {node: _finding_from_json(finding) for node, finding in data.get(key, {}).items()}
            for key in ("evidence", "interventions")
        )
        method, comment = data.get("method", "virtual"), data.get("comment", "")
        return cls(data["name"], evidence, interventions, method, comment)


def _finding_to_json(finding: Any) -> dict[str, Any]:
    """A finding as plain data, with one key that names its kind."""
    match finding:
        case Term():
            return {"term": asdict(finding)}
        case Not():
            return {"not": list(finding.states)}
        case Mapping():
            return {"weights": {str(state): float(weight) for state, weight in finding.items()}}
        case list() | tuple() | np.ndarray():
            return {"weights": [float(weight) for weight in finding]}
        case str() | None:
            return {"state": finding}
    value = np.asarray(finding).item()
    return {"value": None if math.isnan(value) else value}


def _finding_from_json(data: Mapping[str, Any]) -> Finding:
    match data:
        case {"term": {"state": state, "modifier": modifier, "hedge": hedge}}:
            if isinstance(state, Mapping):
                modifiers = tuple(Modifier(**each) for each in state["modifiers"])
                state = Membership(**{**state, "modifiers": modifiers})
            return Term(state, Modifier(**modifier) if modifier else None, hedge)
        case {"not": [*states]}:
            return Not(*states)
        case {"weights": finding} | {"state": finding} | {"value": finding}:
            return finding
    raise WorkbenchError(f"{data!r} is not a stored finding.")
