"""A what-if question with a name, as it is saved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.bayes.inference.evidence import Evidence, finding_from_json, finding_to_json


@dataclass(frozen=True)
class Scenario:
    name: str
    evidence: Evidence = field(default_factory=dict)
    interventions: Evidence = field(default_factory=dict)
    method: str = "virtual"
    comment: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "evidence": {node: finding_to_json(f) for node, f in self.evidence.items()},
            "interventions": {node: finding_to_json(f) for node, f in self.interventions.items()},
            "method": self.method,
            "comment": self.comment,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Scenario:
        evidence, interventions = (
            {node: finding_from_json(finding) for node, finding in data.get(key, {}).items()}
            for key in ("evidence", "interventions")
        )
        method, comment = data.get("method", "virtual"), data.get("comment", "")
        return cls(data["name"], evidence, interventions, method, comment)
