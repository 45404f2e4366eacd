"""An alignment: correspondences between the entities of two ontologies."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.ontology.terms import OWL, RDF, RDFS, SKOS

NOTES = "urn:pfo-workbench:alignment#"
"""The namespace of what exports add to a correspondence: its status, kind and reasons."""

_IN_SKOS = {
    "=": SKOS.exactMatch,
    "<": SKOS.broadMatch,
    ">": SKOS.narrowMatch,
    "%": OWL.disjointWith,
    "InstanceOf": RDF.type,
}
_SIGNS = {
    **{predicate: sign for sign, predicate in _IN_SKOS.items()},
    **dict.fromkeys((OWL.equivalentClass, OWL.equivalentProperty, OWL.sameAs), "="),
    **dict.fromkeys((RDFS.subClassOf, RDFS.subPropertyOf), "<"),
    "https://w3id.org/sssom/superClassOf": ">",
}
Pair = tuple[str, str]
Claim = tuple[str, str, str]
Answers = Mapping[Pair, bool] | Mapping[Claim, bool] | Mapping[Pair | Claim, bool]
"""A reviewer's verdicts on whether (source, target) are the same, or (source, target, relation)."""
RELATIONS = {"=": "the same as", "<": "narrower than", ">": "broader than"}

ACCEPTED, REJECTED, UNREVIEWED = STATUSES = "accepted", "rejected", "unreviewed"

_DEFAULTS = {
    "relation": "=",
    "probability": 1.0,
    "status": UNREVIEWED,
    "kind": "",
    "source_label": "",
    "target_label": "",
    "reasons": "",
}
COLUMNS = ("source", "target", *_DEFAULTS)
AS_READ = "sssom"
"""A further column of the records of an SSSOM table, with each row's own cells as JSON. The
header is under the same key in ``records.attrs``, so that it goes wherever the records do."""
NO_PAIRS = "rows without a pair"
"""The key of the metadata under which such rows, as with ``sssom:NoTermFound``, are kept."""
_ENDS = {"subject": "object", "object": "subject"}
_MIRRORED = {"<": ">", ">": "<", "InstanceOf": "HasInstance", "HasInstance": "InstanceOf"}


@checked
class Alignment(Result):
    """Correspondences between the entities of two ontologies.

    ``rows``: a table, or a list of (source IRI, target IRI, relation, probability, status). All
    but the two IRIs may be left out. The relation is "=", "<" (the source is the narrower) or ">",
    and the status "unreviewed", "accepted" or "rejected".
    ``source_ontology``, ``target_ontology``: the IRIs of the ontologies, which files record.
    ``metadata``: the header of an SSSOM table, such as its licence and its creators.

    ``table`` holds what the alignment claims, ``rejected`` what a reviewer has denied, and
    ``records`` both.

    >>> import workbench as wb
    >>> alignment = wb.Alignment([("a:Doctor", "b:Physician"), ("a:GP", "b:Physician", "<", 0.8)])
    >>> alignment.pairs()
    {('a:Doctor', 'b:Physician')}
    >>> alignment.reversed().equivalents()
    {'b:Physician': 'a:Doctor'}
    """

    def __init__(
        self,
        rows: pd.DataFrame | Iterable[Sequence[Any]] = (),
        *,
        source_ontology: str = "",
        target_ontology: str = "",
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(rows, pd.DataFrame):
            named = [dict(zip(COLUMNS, row, strict=False)) for row in rows]
            rows = pd.DataFrame(named, columns=COLUMNS)
        records = rows.reindex(columns=COLUMNS).astype(object).fillna(_DEFAULTS)
        _check(records)
        records["probability"] = records.probability.mask(records.status == REJECTED, 0.0)
        types = {**dict.fromkeys(COLUMNS, "str"), "probability": float}
        self.records = records.astype(types).reset_index(drop=True)
        if AS_READ in rows:
            self.records[AS_READ] = rows[AS_READ].fillna("").astype("str").array
        if metadata:
            self.records.attrs = {AS_READ: json.dumps(dict(metadata), default=str)}
        self.source_ontology, self.target_ontology = source_ontology, target_ontology

    @property
    def table(self) -> pd.DataFrame:
        return self._rows(self.records.status != REJECTED)

    @property
    def rejected(self) -> pd.DataFrame:
        return self._rows(self.records.status == REJECTED)

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of the SSSOM header that the alignment came with, if any."""
        return json.loads(self.records.attrs.get(AS_READ, "{}"))

    def _rows(self, chosen: pd.Series) -> pd.DataFrame:
        rows = self.records.loc[chosen, list(COLUMNS)].reset_index(drop=True)
        rows.attrs = {}
        return rows

    def __len__(self) -> int:
        return int((self.records.status != REJECTED).sum())

    def pairs(self) -> set[Pair]:
        """Returns the set of every (source, target) claimed to be the same."""
        return set(pairs_of(self.table[self.table.relation == "="]))

    def equivalents(self) -> dict[str, str]:
        """Returns for each source its equal: an accepted one if any, else the most probable."""
        equal = self.table[self.table.relation == "="]
        return dict(pairs_of(equal.sort_values(["status", "probability"], ascending=[False, True])))

    def reversed(self) -> Alignment:
        """Returns the same claims, read from the target ontology."""
        swaps = {"source": "target", "source_label": "target_label"}
        records = self.records.rename(columns=swaps | {new: old for old, new in swaps.items()})
        if AS_READ in records:
            cells = (text and json.dumps(_swapped(json.loads(text))) for text in records[AS_READ])
            records[AS_READ] = list(cells)
        return Alignment(
            records.assign(relation=[_MIRRORED.get(sign, sign) for sign in records.relation]),
            source_ontology=self.target_ontology,
            target_ontology=self.source_ontology,
            metadata=_swapped(self.metadata),
        )

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the records."""
        return hashlib.blake2b(self.records.to_csv().encode(), digest_size=8).hexdigest()

    @property
    def summary(self) -> str:
        accepted = int((self.records.status == ACCEPTED).sum())
        reviewed = f"; {accepted:,} accepted and {len(self.rejected):,} rejected in review"
        count, relations = counted(len(self), "correspondence"), self.table.relation
        if relations.isin(["<", ">"]).any():
            words = {"=": "equal", "<": "narrower", ">": "broader"}
            counts = {word: (relations == sign).sum() for sign, word in words.items()}
            count += f" ({', '.join(f'{n:,} {word}' for word, n in counts.items() if n)})"
        return f"{count}{reviewed if accepted or len(self.rejected) else ''}."


def pairs_of(table: pd.DataFrame) -> list[Pair]:
    """Each row's (source, target)."""
    return list(zip(table.source.tolist(), table.target.tolist(), strict=True))


def claims_of(table: pd.DataFrame) -> list[Claim]:
    """Each row's (source, target, relation)."""
    return list(zip(*(table[name].tolist() for name in COLUMNS[:3]), strict=True))


def rival_groups(pairs: Iterable[Pair]) -> list[list[Pair]]:
    """For each entity that is in several pairs, those pairs."""
    groups: dict[tuple[int, str], list[Pair]] = {}
    for pair in dict.fromkeys(pairs):
        for end in enumerate(pair):
            groups.setdefault(end, []).append(pair)
    return [group for group in groups.values() if len(group) > 1]


def sign_of(predicate: str) -> str:
    """A predicate without a sign, such as ``skos:closeMatch``, stands for itself."""
    return _SIGNS.get(predicate, predicate)


def predicate_of(relation: str) -> str:
    if relation not in _IN_SKOS and ":" not in relation:
        raise WorkbenchError(f"The relation {relation!r} has no RDF form. Save as '.rdf' instead.")
    return _IN_SKOS.get(relation, relation)


def with_provenance(rows: pd.DataFrame, seed: Alignment) -> pd.DataFrame:
    """Rows that keep who made them, when and why, if the seed had them from an SSSOM table."""
    if AS_READ not in seed.records:
        return rows
    keys = ["source", "target", "relation"]
    known = seed.records.drop_duplicates(keys).set_index(keys)[AS_READ]
    found = known.reindex(pd.MultiIndex.from_frame(rows[keys])).to_numpy()
    return rows.assign(**{AS_READ: found})


def _swapped(slots: dict[str, Any]) -> dict[str, Any]:
    """SSSOM's slots with the subject's and the object's exchanged."""
    swapped = {}
    for slot, value in slots.items():
        end, bar, rest = slot.partition("_")
        if slot == NO_PAIRS:
            swapped[slot] = list(map(_swapped, value))
        else:
            turned = slot == "mapping_cardinality"
            swapped[_ENDS.get(end, end) + bar + rest] = value[::-1] if turned else value
    return swapped


def _check(records: pd.DataFrame) -> None:
    numbers = pd.to_numeric(records.probability, errors="coerce")
    demands = {
        "source": (records.source.notna(), "a source"),
        "target": (records.target.notna(), "a target"),
        "probability": (numbers.between(0, 1), "a probability from 0 to 1"),
        "status": (records.status.isin(STATUSES), f"the status {listing(STATUSES, 'or')}"),
    }
    for column, (met, demand) in demands.items():
        if not met.all():
            row = met.to_numpy().argmin()
            found = records[column].iloc[row]
            instead = "" if pd.isna(found) else f", not {found!r}"
            raise WorkbenchError(f"Correspondence {row + 1} needs {demand}{instead}.")
