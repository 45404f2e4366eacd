"""Probabilistic statements about individuals and axioms.

A statement describes a proposition without asserting it, so no reasoner takes it for a fact.
Degrees are written in terms of their own, so that no query takes one for a probability.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.cases import Cases
from workbench.bridge.binding.population import case_positions, individual_names, observable
from workbench.bridge.storage.clauses import clause_triples, state_clause, statement_triples
from workbench.bridge.storage.vocabulary import PROB, STATEMENT, UOFBN, exact, restate, segment
from workbench.core.arguments import Share, checked
from workbench.core.errors import WorkbenchError
from workbench.core.words import unique_name
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, Triple, is_iri, lexical, literal, n_triples
from workbench.reasoning.case_reasoner import case_reasoner

_DIGITS = 12
"""SPARQL engines need not compare decimals of more than 18 digits."""
_Options = tuple[bool, bool | None]
"""``blind`` and ``closed_world``."""


@checked
def write_posteriors(
    onto: Ontology,
    network: Network,
    targets: Iterable[str] | None = None,
    *,
    blind: bool = False,
    closed_world: bool | None = None,
) -> Ontology:
    """Write each case's probabilities, and its degrees in the fuzzy classes, into the ontology.

    - ``onto``: the ontology, whose individuals are the cases.
    - ``network``: a network that is bound to it.
    - ``targets``: the nodes to write about. By default the network's target, or else every node.
    - ``blind``: hide the node that is being asked about, and what follows only from it.
    - ``closed_world``: overrules the nodes' own choices, as in ``wb.case_table``.

    Returns a new ontology with ``prob:`` statements, which assert nothing and can be queried.
    They replace any earlier ones about the same nodes, and the others are brought up to date.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> scored = wb.write_posteriors(onto, net, ["cancer"])
    >>> len(wb.sparql(scored, 'SELECT ?who { [] prob:subject ?who ; prob:state "yes" }'))
    6
    """
    default = [network.target] if network.target else network.nodes
    names = [network.node(name).name for name in (default if targets is None else targets)]
    if not _has_cases(onto, network):
        raise WorkbenchError(
            f"No individual of {onto.name} is a case of this network. Bind its nodes to the "
            "ontology's classes and properties, and check its population."
        )
    return _rewritten(onto, network, _written(onto) | dict.fromkeys(names, (blind, closed_world)))


def with_current_posteriors(onto: Ontology, network: Network) -> Ontology:
    """The ontology with the posteriors and degrees that it holds worked out afresh.

    Those about a node or a case that the network no longer has are taken out.
    """
    written = _written(onto)
    return _rewritten(onto, network, written) if written or graded_classes(onto) else onto


def without_posteriors(onto: Ontology) -> tuple[Ontology, dict[str, dict[str, bool | None]]]:
    """The ontology without them, and by node the keywords with which they were written."""
    if not (written := _written(onto)):
        return onto, {}
    keywords = {node: {"blind": b, "closed_world": closed} for node, (b, closed) in written.items()}
    return _rewritten(onto, Network(), {}), keywords


def _written(onto: Ontology) -> dict[str, _Options]:
    """The nodes about which posteriors were written, with the options of that call."""
    clauses = {node: clause for clause, _, node in onto.triples(p=PROB.node) if clause in STATEMENT}
    found = {}
    for node, clause in clauses.items():
        statement = clause.removesuffix(".clause")
        blind, closed = (onto.value(statement, key) for key in (PROB.blind, PROB.closedWorld))
        found[lexical(node)] = bool(blind), lexical(closed) == "true" if closed else None
    return found


def _has_cases(onto: Ontology, network: Network) -> bool:
    return bool(observable(network) and len(case_positions(onto, network)))


def _rewritten(onto: Ontology, network: Network, wanted: Mapping[str, _Options]) -> Ontology:
    triples: list[Triple] = []
    if _has_cases(onto, network):
        read = cache(partial(Cases, onto, network))
        rows = case_positions(onto, network)
        terms = onto.terms[entities(onto).individuals[rows]]
        people = list(zip(terms, individual_names(onto)[rows], strict=True))
        triples += _degrees(onto, rows)
        for name, (blind, closed_world) in wanted.items():
            if name in network.nodes:
                provenance = [(PROB.network, literal(f"{network.name} {network.fingerprint}"))]
                provenance += [(PROB.blind, literal(True))] * blind
                if closed_world is not None:
                    provenance.append((PROB.closedWorld, literal(closed_world)))
                chances = _chances(network, name, read(closed_world), blind).round(_DIGITS)
                triples += _posteriors(network.nodes[name], people, chances.tolist(), provenance)
    stale = STATEMENT["degree."], STATEMENT["posterior."]
    return restate(onto, lambda term: term.startswith(stale), triples)


def _chances(network: Network, name: str, cases: Cases, blind: bool) -> np.ndarray:
    """Each case's posterior, as ``state_probability`` gives it."""
    from workbench.bayes.inference.prediction import predict

    node, table = network.nodes[name], cases.table
    stated = cases.settled(name)[cases.rows] & (not blind)
    chances = np.empty((len(table), len(node.states)))
    if not stated.all():
        chances[~stated] = predict(network, table[~stated], [name]).to_numpy()
    if stated.any():
        # predict() hides a target's own column, so a copy of the node is asked in its stead.
        copy = Node(
            unique_name("copy", network.nodes), node.states, [name], np.eye(len(node.states))
        )
        chances[stated] = predict(network.with_nodes(copy), table[stated], [copy.name]).to_numpy()
    return chances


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
    reasoner, classes = case_reasoner(onto), class_hierarchy(onto).iris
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
