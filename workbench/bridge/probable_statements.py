"""Probabilistic statements about individuals and axioms.

A statement describes a proposition without asserting it, so no reasoner takes it for a fact.
Degrees are written in terms of their own, so that no query takes one for a probability.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.cases import case_positions, case_table, individual_names
from workbench.bridge.storage.vocabulary import PROB, STATEMENT, UOFBN, exact, restate, segment
from workbench.bridge.storage.writing import clause_triples, state_clause, statement_triples
from workbench.core.arguments import Share, checked
from workbench.core.errors import WorkbenchError
from workbench.core.words import unique_name
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, Triple, is_iri, literal, n_triples
from workbench.reasoning.reasoner import reasoner_for

_DIGITS = 12
"""SPARQL engines need not compare decimals of more than 18 digits."""


@checked
def write_posteriors(
    onto: Ontology,
    network: Network,
    targets: Iterable[str] | None = None,
    *,
    blind: bool = False,
    closed_world: bool = False,
) -> Ontology:
    """Write each case's probabilities, and its degrees in the fuzzy classes, into the ontology.

    - ``onto``: the ontology, whose individuals are the cases.
    - ``network``: a network that is bound to it.
    - ``targets``: the nodes to write about. By default the network's target, or else every node.
    - ``blind``: leave out what the ontology says about the node that is being asked about.
    - ``closed_world``: count a class or a link that does not follow as "no".

    Returns a new ontology with ``prob:`` statements, which assert nothing and can be queried.
    They replace any earlier ones about the same nodes.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> scored = wb.write_posteriors(onto, net, ["cancer"])
    >>> len(wb.sparql(scored, 'SELECT ?who { [] prob:subject ?who ; prob:state "yes" }'))
    6
    """
    from workbench.bayes.inference.prediction import predict

    default = [network.target] if network.target else network.nodes
    nodes = [network.node(name) for name in (default if targets is None else targets)]
    cases = case_table(onto, network, closed_world=closed_world)
    if cases.empty:
        raise WorkbenchError(
            f"No individual of {onto.name} is a case of this network. Bind its nodes to the "
            "ontology's classes and properties, and check its population."
        )
    rows = case_positions(onto, network)
    people = list(zip(onto.terms[entities(onto).individuals[rows]], cases.index, strict=True))
    triples = list(_degrees(onto, rows))
    provenance = [(PROB.network, literal(f"{network.name} {network.fingerprint}"))]
    options = {PROB.blind: blind, PROB.closedWorld: closed_world}
    provenance += [(option, literal(True)) for option, chosen in options.items() if chosen]
    for node in nodes:
        # predict() hides a target's own column, so a copy of the node is asked in its stead.
        name = unique_name("copy", network.nodes)
        copy = Node(name, node.states, (node.name,), np.eye(len(node.states)))
        asked = node.name if blind else name
        posteriors = predict(network.with_nodes(copy), cases, [asked]).to_numpy()
        triples += _posteriors(node, people, posteriors.round(_DIGITS).tolist(), provenance)
    stale = (STATEMENT["degree."], *(_posterior_stem(node) for node in nodes))
    return restate(onto, lambda term: term.startswith(stale), triples)


def graded_classes(onto: Ontology) -> list[str]:
    """The fuzzy classes for which degrees have been written."""
    return sorted(set(onto.objects(None, UOFBN.inClass)))


def degree_and_probability_query(
    fuzzy_class: str | None, degree: float, node: str, state: str, probability: float
) -> str:
    """SPARQL for who is in a fuzzy class (an IRI) to a degree, and probably in a state."""
    lines = [
        f"?clause prob:subject ?individual ; prob:node {literal(node)} ;",
        f"        prob:state {literal(state)} .",
        "?statement prob:about ?clause ; prob:hasProbability/prob:value ?probability .",
        f"FILTER (?probability > {probability:g})",
    ]
    if fuzzy_class:
        lines += [
            f"?membership uofbn:inClass {n_triples(fuzzy_class)} ;",
            "            uofbn:individual ?individual ; uofbn:degree ?degree .",
            f"FILTER (?degree >= {degree:g})",
        ]
    body = "".join(f"  {line}\n" for line in lines)
    return (
        f"PREFIX prob: <{PROB}>\nPREFIX uofbn: <{UOFBN}>\n"
        f"SELECT ?individual {'?degree ' if fuzzy_class else ''}?probability WHERE {{\n{body}}}\n"
        "ORDER BY DESC(?probability) ?individual"
    )


@checked
def state_axiom(
    onto: Ontology, axiom: str, probability: Share, *, terms: Sequence[str] = (), pattern: str = ""
) -> Ontology:
    """Record that an axiom holds with some probability, without asserting it.

    - ``onto``: the ontology.
    - ``axiom``: the axiom, in Manchester syntax.
    - ``probability``: from 0 to 1.
    - ``terms``: the IRIs that it mentions, by which a query can find it.
    - ``pattern``: the pattern of ``wb.learn_axioms`` that proposed it, if one did.

    Returns a new ontology with the statement. Stating an axiom again replaces its probability.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> stated = wb.state_axiom(onto, "BrainTumour SubClassOf MetastaticCancer", 0.5)
    >>> wb.sparql(stated, "SELECT ?p { [] prob:value ?p }")["p"].tolist()
    [0.5]
    """
    key = hashlib.blake2b(repr((axiom, *map(str, terms))).encode(), digest_size=8).hexdigest()
    iri = STATEMENT[f"axiom.{key}"]
    clause = [(PROB.axiom, literal(axiom)), *((PROB.term, term) for term in terms if is_iri(term))]
    if pattern:
        clause.append((PROB.pattern, literal(pattern)))
    triples = [
        *clause_triples(f"{iri}.clause", clause),
        *statement_triples(iri, f"{iri}.clause", round(probability, _DIGITS)),
    ]
    return restate(onto, lambda term: term.startswith(iri), triples)


def _posterior_stem(node: Node) -> str:
    return STATEMENT[f"posterior.{segment(node.name)}."]


def _posteriors(
    node: Node,
    people: Sequence[tuple[str, str]],
    posteriors: list[list[float]],
    provenance: Sequence[tuple[str, str]],
) -> Iterator[Triple]:
    stem = _posterior_stem(node)
    clauses = [
        [*state_clause(node, place), (PROB.node, literal(node.name)), (PROB.state, literal(state))]
        for place, state in enumerate(node.states)
    ]
    for (term, name), row in zip(people, posteriors, strict=True):
        for place, probability in enumerate(row):
            if probability == probability:
                iri = f"{stem}{segment(name)}.{place}"
                yield from clause_triples(f"{iri}.clause", [(PROB.subject, term), *clauses[place]])
                yield from statement_triples(iri, f"{iri}.clause", probability)
                yield from ((iri, *remark) for remark in provenance)


def _degrees(onto: Ontology, rows: np.ndarray) -> Iterator[Triple]:
    reasoner, classes = reasoner_for(onto), class_hierarchy(onto).iris
    terms, names = onto.terms[entities(onto).individuals[rows]], individual_names(onto)[rows]
    degrees, stem = reasoner.degree_matrix[rows].tocsc(), STATEMENT["degree."]
    stems = [f"{stem}{segment(name)}." for name in names]
    for place, (start, end) in enumerate(pairwise(degrees.indptr)):
        if start < end and reasoner.is_fuzzy(classes[place]):
            members = degrees.indices[start:end].tolist(), degrees.data[start:end].tolist()
            for row, degree in zip(*members, strict=True):
                if degree > 0:
                    iri = f"{stems[row]}{place}"
                    yield iri, RDF.type, UOFBN.Degree
                    yield iri, UOFBN.individual, terms[row]
                    yield iri, UOFBN.inClass, classes[place]
                    yield iri, UOFBN.degree, exact(round(degree, _DIGITS))
