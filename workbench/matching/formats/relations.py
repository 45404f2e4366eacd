"""The RDF predicates that stand for the relations of an alignment."""

from workbench.core.errors import WorkbenchError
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


def sign_of(predicate: str) -> str:
    """A predicate without a sign, such as ``skos:closeMatch``, stands for itself."""
    return _SIGNS.get(predicate, predicate)


def predicate_of(relation: str) -> str:
    if relation not in _IN_SKOS and ":" not in relation:
        raise WorkbenchError(f"The relation {relation!r} has no RDF form. Save as '.rdf' instead.")
    return _IN_SKOS.get(relation, relation)
