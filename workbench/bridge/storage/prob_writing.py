"""Writing propositions and their probabilities in Fukushige's terms (2005)."""

from collections.abc import Iterator

from workbench.bayes.model.network import Node
from workbench.bridge.binding.state_expressions import OTHER, state_values
from workbench.bridge.storage.vocabulary import NETWORK, PROB, exact, join_names, segment
from workbench.ontology.terms import RDF, Triple, literal


def state_clause(node: Node, place: int) -> list[tuple[str, str]]:
    """What one state says about a case, as the properties and values of a clause."""
    binding, values = node.binding, state_values(node)
    if binding is None:
        unbound = NETWORK[f"variable.{segment(node.name)}"]
        return [(PROB.predicate, unbound), (PROB.object, literal(node.states[place]))]
    negated = values[place] == OTHER
    objects = [value for value in values if value != OTHER] if negated else [values[place]]
    predicate = RDF.type if binding.kind in ("class", "subclasses") else binding.entity
    clause = [(PROB.predicate, predicate), *((PROB.object, term) for term in objects)]
    if negated:
        clause.append((PROB.negated, literal(True)))
    if binding.path:
        clause.append((PROB.path, literal(join_names(binding.path))))
    return clause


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
