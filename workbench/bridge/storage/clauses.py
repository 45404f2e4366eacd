"""Clauses and their probabilities as triples, for stored tables and for statements alike."""

from collections.abc import Iterator

from workbench.bayes.model.network import Node
from workbench.bridge.binding.features import feature_of
from workbench.bridge.storage.vocabulary import NETWORK, PROB, exact, segment
from workbench.ontology.terms import RDF, Triple, literal


def state_clause(node: Node, place: int) -> list[tuple[str, str]]:
    """What one state says about a case, in Fukushige's terms (2005)."""
    if node.binding:
        return list(feature_of(node).clause(place))
    unbound = NETWORK[f"variable.{segment(node.name)}"]
    return [(PROB.predicate, unbound), (PROB.object, literal(node.states[place]))]


def clause_triples(iri: str, clause: list[tuple[str, str]]) -> Iterator[Triple]:
    yield iri, RDF.type, PROB.Clause
    for predicate, value in clause:
        yield iri, predicate, value


def statement_triples(iri: str, clause_iri: str, probability: float) -> Iterator[Triple]:
    amount = f"{iri}.probability"
    yield iri, RDF.type, PROB.ProbabilisticStatement
    yield iri, PROB.about, clause_iri
    yield iri, PROB.hasProbability, amount
    yield amount, RDF.type, PROB.Probability
    yield amount, PROB.value, exact(probability)
