"""An alignment as an ontology that links the two, for a reasoner or a thesaurus tool."""

from typing import Any, Literal

from workbench.core.arguments import checked
from workbench.matching.alignment import ACCEPTED, NOTES, Alignment, predicate_of
from workbench.matching.soundness import vet_rows, with_kinds
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, SKOS, STANDARD_PREFIXES, Triple, literal

_IN_OWL = {
    "class": (OWL.Class, OWL.equivalentClass, RDFS.subClassOf),
    "object property": (OWL.ObjectProperty, OWL.equivalentProperty, RDFS.subPropertyOf),
    "data property": (OWL.DatatypeProperty, OWL.equivalentProperty, RDFS.subPropertyOf),
    "individual": (OWL.NamedIndividual, OWL.sameAs, None),
}
"""For each kind: its declaration, and how to say "the same" and "narrower"."""


@checked
def bridge_axioms(
    alignment: Alignment,
    vocabulary: Literal["owl", "skos"] = "owl",
    *,
    between: tuple[Ontology, Ontology] | None = None,
) -> Ontology:
    """State an ``alignment`` as axioms, each annotated with its probability and review status.

    ``vocabulary``: "owl" for equivalence and subsumption, or "skos" for mappings. SKOS concepts,
    and entities whose kind the alignment does not know, are always linked in SKOS.
    ``between``: the two ontologies. The result of ``wb.match`` knows them itself.

    Returns an ontology that holds only these axioms. Where the two ontologies are known, an axiom
    that would empty a class or bring a contradiction is left out with a ``wb.HeldBack`` warning.

    >>> import workbench as wb
    >>> bridge = wb.bridge_axioms(wb.Alignment([("urn:a:Doctor", "urn:b:Physician")]), "skos")
    >>> bridge.objects("urn:a:Doctor", "http://www.w3.org/2004/02/skos/core#exactMatch")
    ['urn:b:Physician']
    """
    status, probability = NOTES + "status", NOTES + "probability"
    triples = [("_:header", RDF.type, OWL.Ontology)]
    triples += [(note, RDF.type, OWL.AnnotationProperty) for note in (status, probability)]
    rows, matcher = alignment.table.reset_index(drop=True), getattr(alignment, "matcher", None)
    sides = between or (matcher and [side.onto for side in matcher.sides])
    if sides and vocabulary == "owl":
        rows = with_kinds(sides[0], sides[1], rows)
        surest = rows.assign(open=rows.status != ACCEPTED, unequal=rows.relation != "=")
        surest = surest.sort_values(
            ["open", "unequal", "probability"], ascending=[True, True, False]
        )
        (vetting := vet_rows(sides[0], sides[1], surest)).warn()
        rows = rows.drop(surest.index[list(vetting.held)])
    for number, row in enumerate(rows.itertuples()):
        axiom = _in_owl(row) if vocabulary == "owl" else None
        if axiom:
            triples += [(end, RDF.type, _IN_OWL[row.kind][0]) for end in axiom[::2]]
        else:
            axiom = row.source, predicate_of(row.relation), row.target
            triples += [(axiom[1], RDF.type, OWL.AnnotationProperty)] if axiom[1] in SKOS else []
        notes = {
            RDF.type: OWL.Axiom,
            OWL.annotatedSource: axiom[0],
            OWL.annotatedProperty: axiom[1],
            OWL.annotatedTarget: axiom[2],
            status: literal(row.status),
            probability: literal(row.probability),
        }
        triples += [axiom, *((f"_:axiom{number}", *note) for note in notes.items())]
    prefixes = {**STANDARD_PREFIXES, "skos": str(SKOS), "note": NOTES}
    return Ontology.from_triples(triples, name="bridge", prefixes=prefixes)


def _in_owl(row: Any) -> Triple | None:
    _, same, narrower = _IN_OWL.get(row.kind, (None, None, None))
    if same and row.relation == "=":
        return row.source, same, row.target
    if narrower and row.relation in ("<", ">"):
        below, above = (row.source, row.target)[:: 1 if row.relation == "<" else -1]
        return below, narrower, above
    return None
