"""A person's verdicts on what the workbench proposes, kept in the project."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import pandas as pd

from workbench.ontology.store import Ontology
from workbench.ontology.terms import Triple, is_blank
from workbench.project.project import Project
from workbench.project.storage.codecs import to_json

Verdict = Literal["accepted", "rejected"]
Patch = Callable[[pd.Series], Iterable[Triple]]


class Review:
    """The verdicts on one kind of proposal, told apart by the values in the ``identity`` columns.

    A verdict keeps its row and its triples, so it outlives the run that proposed it.
    """

    def __init__(self, project: Project, topic: str, identity: Sequence[str]) -> None:
        self.project, self.topic, self.identity = project, topic, list(identity)
        self._part = f"review:{topic}"

    def decide(
        self, rows: pd.DataFrame, verdict: Verdict | None, patch: Patch | None = None
    ) -> None:
        """Record a verdict on each row, or take it back with ``None``."""
        records = self._records()
        for key, (_, row) in zip(self._keys(rows), rows.iterrows(), strict=True):
            earlier = records.pop(key, {})
            if verdict:
                triples = earlier.get("triples") or (
                    list(patch(row)) if patch and verdict == "accepted" else []
                )
                records[key] = {"verdict": verdict, "row": row.to_dict(), "triples": triples}
        self.project.save(**{self._part: records})

    def waiting(self, proposals: pd.DataFrame) -> pd.DataFrame:
        """The proposals that have no verdict yet."""
        records = self._records()
        if not records:
            return proposals
        return proposals.loc[[key not in records for key in self._keys(proposals)]]

    def rows(self, verdict: Verdict) -> pd.DataFrame:
        """The proposals that got this verdict, in the order in which they got it."""
        rows = [
            record["row"] for record in self._records().values() if record["verdict"] == verdict
        ]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=self.identity)

    def patches(self, missing_from: Ontology | None = None) -> list[list[Triple]]:
        """The triples of each accepted proposal; optionally only of those not yet applied."""
        patches = [
            [(s, p, o) for s, p, o in record["triples"]]
            for record in self._records().values()
            if record["verdict"] == "accepted" and record["triples"]
        ]
        return [p for p in patches if missing_from is None or not _holds(missing_from, p)]

    def apply(self) -> int:
        """Add what was accepted to the project's ontology, as one undo step. Gives the count."""
        onto = self.project.ontology
        if onto is None or not (patches := self.patches(missing_from=onto)):
            return 0
        added = [triple for patch in patches for triple in patch]
        self.project.revise(f"Apply {len(patches)} accepted", ontology=onto.edit(add=added))
        return len(patches)

    def _records(self) -> dict[str, dict[str, Any]]:
        return self.project.get(self._part, {})

    def _keys(self, rows: pd.DataFrame) -> list[str]:
        return [to_json(values) for values in rows[self.identity].to_numpy(object).tolist()]


def _holds(onto: Ontology, triples: Sequence[Triple]) -> bool:
    """Whether the ontology has these triples, under any names for their blank nodes."""

    def unknowns(triple: Triple, known: dict[str, str]) -> int:
        return sum(is_blank(term) and term not in known for term in triple)

    attempts: list[tuple[list[Triple], dict[str, str]]] = [(list(triples), {})]
    while attempts:
        left, known = attempts.pop()
        if not left:
            return True
        first, *rest = sorted(left, key=lambda triple: unknowns(triple, known))
        pattern = [known.get(term) if is_blank(term) else term for term in first]
        for found in onto.triples(*pattern):
            attempts.append((rest, known | dict(zip(first, found, strict=True))))
    return False
