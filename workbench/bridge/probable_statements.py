"""Probabilistic statements about individuals and axioms.

A statement describes a proposition without asserting it, so no reasoner takes it for a fact.
Degrees are written in terms of their own, so that no query takes one for a probability.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.cases import case_positions, case_table, individual_names
from workbench.bridge.binding.naming import unique_name
from workbench.bridge.storage.vocabulary import PROB, STATEMENT, UOFBN, exact, restate, segment
from workbench.bridge.storage.writing import clause_triples, state_clause, statement_triples
from workbench.core.arguments import require
from workbench.core.errors import WorkbenchError
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, Triple, is_iri, literal, n_triples
from workbench.reasoning.reasoner import reasoner_for

_DIGITS = 12
"""SPARQL engines need not compare decimals of more than 18 digits."""


def write_posteriors(
    onto: Ontology,
    network: Network,
    targets: Iterable[str] | None = None,
    *,
    blind: bool = False,
    closed_world: bool = False,
) -> Ontology:
    """Add each case's posteriors for ``targets``, and its degrees in the fuzzy classes.

    The default is the network's target, or else every node. Earlier posteriors for the same nodes
    are replaced. The options are those of ``state_probability``.
    """
    require(network, Network)
    from workbench.bayes.inference.prediction import predict

    names = [targets] if isinstance(targets, str) else targets
    default = [network.target] if network.target else network.nodes
    nodes = [network.node(name) for name in (default if names is None else names)]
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


def state_axiom(
    onto: Ontology, axiom: str, probability: float, *, terms: Sequence[str] = (), pattern: str = ""
) -> Ontology:
    """State that an axiom, in Manchester syntax, holds with a probability. Nothing is asserted.

    ``terms`` are the IRIs that it mentions. Stating it again replaces its probability.
    """
    return state_axioms(onto, [(axiom, probability, terms, pattern)])


def state_axioms(onto: Ontology, rows: Iterable[tuple[str, float, Sequence[str], str]]) -> Ontology:
    """As :func:`state_axiom`, for many (axiom, probability, terms, pattern) in one edit."""
    stated: dict[str, Iterable[Triple]] = {}
    for axiom, probability, terms, pattern in rows:
        if not 0 <= probability <= 1:
            raise WorkbenchError(f"The probability of {axiom!r} is {probability:g}; use 0 to 1.")
        key = hashlib.blake2b(repr((axiom, *map(str, terms))).encode(), digest_size=8).hexdigest()
        iri = STATEMENT[f"axiom.{key}"]
        clause = [
            (PROB.axiom, literal(axiom)),
            *((PROB.term, term) for term in terms if is_iri(term)),
        ]
        if pattern:
            clause.append((PROB.pattern, literal(pattern)))
        stated[iri] = chain(
            clause_triples(f"{iri}.clause", clause),
            statement_triples(iri, f"{iri}.clause", round(probability, _DIGITS)),
        )

    def stale(term: str) -> bool:
        return term.removesuffix(".clause").removesuffix(".probability") in stated

    return restate(onto, stale, chain.from_iterable(stated.values()))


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
    degrees = reasoner.degree_matrix[rows].tocoo()
    fuzzy = {place: reasoner.is_fuzzy(classes[place]) for place in np.unique(degrees.col).tolist()}
    for row, place, degree in zip(
        *(a.tolist() for a in (*degrees.coords, degrees.data)), strict=True
    ):
        if fuzzy[place] and degree > 0:
            iri = STATEMENT[f"degree.{segment(names[row])}.{place}"]
            yield iri, RDF.type, UOFBN.Degree
            yield iri, UOFBN.individual, terms[row]
            yield iri, UOFBN.inClass, classes[place]
            yield iri, UOFBN.degree, exact(round(degree, _DIGITS))
