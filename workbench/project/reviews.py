"""A person's verdicts on what the workbench proposes, kept in the project.

``Review.apply`` is the one place where an accepted change enters the ontology, and ``decide`` the
one where it leaves again. The project sets verdicts aside when their input is replaced.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd

from workbench.core.progress import Clock
from workbench.core.words import counted
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.terms import OWL, RDF, Triple, blank, is_blank, local_name
from workbench.project import patches
from workbench.project.project import Project
from workbench.reasoning.full.changes import Vetting, objection, vet_triples

Verdict = Literal["accepted", "rejected"]
Patch = Callable[[pd.Series], Iterable[Triple]]
Row = Mapping[str, Any]
Record = dict[str, Any]
"""A ``verdict``, its ``row``, the ``triples`` that it asks for, and which of them the ontology
``had`` without it: None until it is applied."""

APPLIED, TO_APPLY = "Applied", "Not yet applied"
_CHECK_AT_ONCE, _BRIEFLY = 5000, 2
"""Up to so many triples, changes are checked for so many seconds even before they are applied."""
_VERBS = {"accepted": "Accept", "rejected": "Reject", None: "Take back"}


class Standing(NamedTuple):
    """The keys of the accepted changes. Those that are held back have a reason each."""

    applied: list[str]
    ready: list[str]
    held_back: dict[str, str]


class Review:
    """The verdicts on one kind of proposal, told apart by the values in the ``identity`` columns.

    A verdict keeps its row and its triples, so it outlives the run that proposed it.
    """

    def __init__(self, project: Project, topic: str, identity: Sequence[str]) -> None:
        self.project, self.topic, self.identity = project, topic, list(identity)
        self._part, self.doubt = f"review:{topic}", ""

    def keys(self, rows: pd.DataFrame) -> list[str]:
        """For each row, a text that is the same wherever that proposal is listed."""
        columns = (map(_text, rows[name].tolist()) for name in self.identity)
        return list(map("\t".join, zip(*columns, strict=True)))

    def title(self, row: Row) -> str:
        """What a step of the history calls a proposal."""
        return " ".join(_text(row[name]) for name in self.identity)

    def note(self, verdict: Verdict | None, what: str) -> str:
        """What the history calls the step that decides it."""
        return f"{_VERBS[verdict]} {what}"

    def terms(self, row: Row) -> Iterable[str]:
        """The terms that a proposal is about, which the ontology must have."""
        return ()

    def displaced(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The accepted proposals that cannot stay so if these are accepted."""
        return rows[:0]

    def decide(
        self, rows: pd.DataFrame, verdict: Verdict | None, patch: Patch | None = None
    ) -> list[str]:
        """Record a verdict on each row, or take it back with ``None``, as one step.

        What was applied and is no longer accepted leaves the ontology in that step. Gives a
        sentence on each thing that followed.
        """
        if rows.empty:
            return []
        records, keys = self._records(), self.keys(rows)
        displaced = self.displaced(rows) if verdict == "accepted" else rows[:0]
        gone = [records.pop(key) for key in self.keys(displaced)]
        remarks = [f"Taken back in its place: {self.title(record['row'])}." for record in gone]
        for key, (_, row) in zip(keys, rows.iterrows(), strict=True):
            if records.get(key, {}).get("verdict") == verdict:
                continue
            gone += [records.pop(key)] if key in records else []
            if verdict:
                triples = list(patch(row)) if patch and verdict == "accepted" else []
                cells = row.dropna().to_dict()
                records[key] = {"verdict": verdict, "row": cells, "triples": triples, "had": None}
        parts: dict[str, Any] = {self._part: records}
        if (onto := self.project.ontology) is not None:
            reduced, count = _taken_out(onto, gone, records.values())
            if count:
                parts["ontology"] = reduced
                remarks.append(f"Took {counted(count, 'change')} out of the ontology.")
        what = self.title(rows.iloc[0]) if len(rows) == 1 else counted(len(rows), "proposal")
        return [*remarks, *self.project.revise(self.note(verdict, what), **parts).remarks]

    def apply(self) -> int:
        """Add to the ontology what was accepted and is not held back, as one step.

        Gives the count. ``doubt`` then says why the changes were not checked in full, if so.
        """
        onto, records = self.project.ontology, self._records()
        if onto is None or not (ready := self.standing().ready):
            return 0
        vetting = _vetted(onto, tuple(tuple(_triples(records[key])) for key in ready), None)
        held = {ready[place]: f"Held back. {objection(why)}" for place, why in vetting.held.items()}
        ready, self.doubt = [key for key in ready if key not in held], vetting.doubt
        ours = {triple for record in records.values() for triple in _brought(record)}
        added = []
        for key in ready:
            added += (triples := _triples(records[key]))
            records[key]["had"] = [t for t in triples if t in onto and t not in ours]
        onto = patches.edited(onto, add=added)
        for key, reason in held.items():
            records[key]["held_back"] = [onto.fingerprint, reason]
        parts = {"ontology": onto, self._part: records}
        self.project.revise(f"Apply {len(ready):,} accepted", **parts)
        return len(ready)

    def standing(self) -> Standing:
        """Which accepted changes are in the ontology, which can go in, and which cannot."""
        onto, standing, records = self.project.ontology, Standing([], [], {}), self._records()
        for key, record in records.items():
            if onto is None or not (triples := _triples(record)):
                continue
            if patches.as_found(onto, triples) is not None:
                standing.applied.append(key)
            elif reason := self._objection(onto, record):
                standing.held_back[key] = reason
            else:
                standing.ready.append(key)
        if onto is not None and standing.ready and len(onto) < _CHECK_AT_ONCE:
            changes = tuple(tuple(_triples(records[key])) for key in standing.ready)
            vetting = _vetted(onto, changes, _BRIEFLY)
            for place, why in sorted([] if vetting.doubt else vetting.held.items(), reverse=True):
                standing.held_back[standing.ready.pop(place)] = f"Held back. {objection(why)}"
        return standing

    def begun(self) -> bool:
        """Whether any proposal has a verdict."""
        return bool(self._records())

    def waiting(self, proposals: pd.DataFrame) -> pd.DataFrame:
        """The proposals that have no verdict yet."""
        if not (records := self._records()):
            return proposals
        return proposals.loc[[key not in records for key in self.keys(proposals)]]

    def among(self, proposals: pd.DataFrame, verdict: Verdict) -> pd.DataFrame:
        """Those of the proposals that have this verdict."""
        decided = set(self.keys(self.rows(verdict)))
        return proposals.loc[[key in decided for key in self.keys(proposals)] if decided else []]

    def rows(self, verdict: Verdict) -> pd.DataFrame:
        """The proposals that got this verdict, in the order in which they got it."""
        return self._table(r for r in self._records().values() if r["verdict"] == verdict)

    def progress(self) -> pd.DataFrame:
        """The accepted proposals. Where they change the ontology, ``standing`` says if they did."""
        rows, standing = self.rows("accepted"), self.standing()
        words = dict.fromkeys(standing.applied, APPLIED) | dict.fromkeys(standing.ready, TO_APPLY)
        if not (words := words | standing.held_back):
            return rows
        return rows.assign(standing=[words.get(key, "") for key in self.keys(rows)])

    def patches(self, missing_from: Ontology | None = None) -> list[list[Triple]]:
        """The triples of each accepted proposal; optionally only of those not yet applied."""
        held_back = self.standing().held_back
        found = [_triples(r) for key, r in self._records().items() if key not in held_back]
        return [
            triples
            for triples in filter(None, found)
            if missing_from is None or patches.as_found(missing_from, triples) is None
        ]

    def _objection(self, onto: Ontology, record: Record) -> str:
        """Why a change must not be applied, or nothing."""
        for term in self.terms(record["row"]):
            if not is_blank(term) and onto.id(term) < 0:
                return f"Held back: {onto.name} has no {local_name(term)}."
        checked_on, reason = record.get("held_back", ("", ""))
        return reason if checked_on == onto.fingerprint else ""

    def _records(self) -> dict[str, Record]:
        stored = list(self.project.get(self._part, {}).values())
        return dict(zip(self.keys(self._table(stored)), stored, strict=True))

    def _table(self, records: Iterable[Record]) -> pd.DataFrame:
        rows = [record["row"] for record in records]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=self.identity)


def ontology_of(changes: Iterable[Sequence[Triple]], prefixes: Mapping[str, str]) -> Ontology:
    """Some changes alone, as an ontology that other tools can import."""
    header = Ontology.from_triples([(blank(), RDF.type, OWL.Ontology)], prefixes=prefixes)
    return patches.edited(header, add=[triple for change in changes for triple in change])


@per_question
def _vetted(
    onto: Ontology, changes: tuple[tuple[Triple, ...], ...], seconds: int | None
) -> Vetting:
    return vet_triples(onto, changes, Clock(seconds))


def _text(value: object) -> str:
    return " ".join(value) if isinstance(value, list | tuple) else str(value)


def _triples(record: Record) -> list[Triple]:
    return patches.essential(record["triples"]) if record["verdict"] == "accepted" else []


def _brought(record: Record) -> list[Triple]:
    """The triples that applying a record put in.

    Format 1 did not note what was there before. All but the declarations was new then.
    """
    had = record.get("had", patches.declarations(_triples(record)))
    if had is None:
        return []
    return [triple for triple in _triples(record) if triple not in set(map(tuple, had))]


def _taken_out(
    onto: Ontology, gone: Iterable[Record], staying: Iterable[Record]
) -> tuple[Ontology, int]:
    """The ontology without what some records brought and no other needs, and how many those are."""
    leaving = [
        [real for real, asked in zip(found, _triples(record), strict=True) if asked in brought]
        for record in gone
        if (brought := _brought(record)) and (found := patches.as_found(onto, _triples(record)))
    ]
    if not leaving:
        return onto, 0
    needed = {t for record in staying for t in patches.as_found(onto, _triples(record)) or ()}
    removed = [triple for triples in leaving for triple in triples if triple not in needed]
    return patches.edited(onto, remove=removed), len(leaving)
