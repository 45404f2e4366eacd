"""Which correspondences the full reasoner refuses, as axioms over both ontologies."""

from typing import Any

import pandas as pd

from workbench.core.progress import Clock, Progress, silent
from workbench.ontology.axioms import model as ax
from workbench.ontology.entities import entities
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDFS, is_built_in, literal
from workbench.reasoning.full.changes import Vetting, vet
from workbench.reasoning.full.theory import theory_of

_AXIOMS: dict[str, tuple[Any, Any]] = {
    "class": (ax.EquivalentClasses, ax.SubClassOf),
    "object property": (ax.EquivalentProperties, ax.SubPropertyOf),
    "data property": (ax.EquivalentProperties, ax.SubPropertyOf),
    "individual": (ax.SameIndividual, None),
}


def axioms_of(row: Any) -> list[ax.Axiom]:
    """What a correspondence says in OWL, if anything."""
    same, narrower = _AXIOMS.get(row.kind, (None, None))
    if same and row.relation == "=":
        return [same(row.source, row.target)]
    if narrower and row.relation in ("<", ">"):
        return [narrower(*(row.source, row.target)[:: 1 if row.relation == "<" else -1])]
    return []


def with_kinds(source: Ontology, target: Ontology, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows from a file may not say what they link, but the ontologies do."""
    fields = "classes", "object_properties", "data_properties", "individuals"
    kinds = {
        iri: kind
        for onto in (source, target)
        for kind, name in reversed([*zip(_AXIOMS, fields, strict=True)])
        for iri in onto.terms[getattr(entities(onto), name)]
    }
    first, second = (rows[end].map(kinds) for end in ("source", "target"))
    return rows.assign(
        kind=rows.kind.where((rows.kind.fillna("") != "") | (first != second), first)
    )


def vet_rows(
    source: Ontology,
    target: Ontology,
    rows: pd.DataFrame,
    granted: pd.DataFrame | None = None,
    progress: Progress = silent,
    strict: bool = False,
) -> Vetting:
    """The ``rows`` that would empty a class or bring a contradiction, by their place.

    Of those that clash, the last gives way. The ``granted`` rows count as part of the ontologies.
    If time runs out while harmful rows are still being found, ``strict`` holds back all.
    """
    base = theory_of(source) + theory_of(target)
    if granted is not None:
        base += base.of(axiom for row in granted.itertuples() for axiom in axioms_of(row))
    return vet(
        base,
        [axioms_of(row) for row in rows.itertuples()],
        lambda: _names(source, target),
        Clock(progress=lambda _, step: progress(0.9, step)),
        strict=strict,
    )


def _names(*sides: Ontology) -> Ontology:
    """The labels of both ontologies. One that both use says which ontology is meant."""
    labels = [
        {iri: label(onto, iri) for names in theory_of(onto).signatures for iri in names}
        for onto in sides
    ]
    shared = set(labels[0].values()).intersection(labels[1].values())
    return Ontology.from_triples(
        (iri, RDFS.label, literal(f"{text} ({onto.name})" if text in shared else text))
        for onto, own in zip(sides, labels, strict=True)
        for iri, text in own.items()
        if not is_built_in(iri)
    )
