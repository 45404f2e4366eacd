"""Storing a network in an ontology: the third phase of Riali, Fareh and Bouarfa (2019)."""

from collections.abc import Iterator
from itertools import product

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.features import feature_of
from workbench.bridge.probable_statements import with_current_posteriors
from workbench.bridge.storage.clauses import clause_triples, state_clause, statement_triples
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.settings import NETWORK_TERMS, settings_text
from workbench.bridge.storage.vocabulary import (
    FORMAT,
    NETWORK,
    PROB,
    SHAPE_CLASSES,
    UOFBN,
    VOCABULARIES,
    exact,
    join_names,
    restate,
    segment,
)
from workbench.core.arguments import checked
from workbench.core.errors import UnknownName
from workbench.fuzzy.membership import Membership, Modifier
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, RDFS, XSD, Triple, literal, local_name


@checked
def embed_network(onto: Ontology, network: Network, *, vocabulary: str = "uofbn") -> Ontology:
    """Store a network inside an ontology, in place of any that was stored before.

    - ``onto``: the ontology. Every triple of its own stays. Posteriors that were written into it
      are written afresh by this network.
    - ``network``: the network, bound or not.
    - ``vocabulary``: the terms for the tables, ``"uofbn"`` or Fukushige's ``"prob"``.

    Returns a new ontology for ``wb.save_ontology``, from which ``wb.extract_network`` gives back
    an equal network.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> enriched = wb.embed_network(onto, net, vocabulary="prob")
    >>> wb.extract_network(enriched) == net
    True
    """
    if vocabulary not in VOCABULARIES:
        raise UnknownName("vocabulary", vocabulary, VOCABULARIES)
    onto = with_current_posteriors(without_network(onto), network)
    writer = _Writer(network)
    tables = writer.uofbn_table if vocabulary == "uofbn" else writer.partitions
    triples = list(writer.header(supersedes=holds_network(onto)))
    for position, node in enumerate(network.nodes.values()):
        triples += [*writer.node(node, position), *tables(node)]
    return restate(onto, NETWORK.__contains__, triples)


def without_network(onto: Ontology) -> Ontology:
    """The ontology as it was before :func:`embed_network`."""
    if not onto.subjects(RDF.type, UOFBN.Network):
        return onto
    return restate(onto, NETWORK.__contains__, ())


class _Writer:
    """Names carry the network's fingerprint, so two networks in one graph stay apart."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._iri = NETWORK[network.fingerprint]
        self._nodes = {name: f"{self._iri}#{segment(name)}" for name in network.nodes}
        self._states = {
            name: [f"{self._nodes[name]}.state.{segment(state)}" for state in node.states]
            for name, node in network.nodes.items()
        }

    def header(self, supersedes: bool) -> Iterator[Triple]:
        yield self._iri, RDF.type, UOFBN.Network
        yield self._iri, UOFBN["format"], literal(FORMAT)
        for detail in NETWORK_TERMS:
            if (value := getattr(self._network, detail)) is not None:
                yield self._iri, UOFBN[detail], literal(value)
        if settings := settings_text(self._network):
            yield self._iri, UOFBN.settings, literal(settings)
        if supersedes:
            yield self._iri, UOFBN.supersedes, literal(True)

    def node(self, node: Node, position: int) -> Iterator[Triple]:
        iri = self._nodes[node.name]
        yield self._iri, UOFBN.hasNode, iri
        yield iri, RDF.type, UOFBN.FuzzyNode if node.fuzzy else UOFBN.CrispNode
        yield from _listed(iri, node.name, position)
        yield from _range(iri, node.range)
        for parent in node.parents:
            yield iri, UOFBN.hasParent, self._nodes[parent]
        optional = {
            RDFS.label: node.label,
            RDFS.comment: node.comment,
            UOFBN.unit: node.unit,
            UOFBN.latent: node.latent,
            UOFBN.frozen: node.frozen,
            UOFBN.parentOrder: join_names(node.parents),
            UOFBN.settings: settings_text(node),
        }
        if node.binding:
            yield from ((iri, *said) for said in feature_of(node).record())
        yield from ((iri, key, literal(value)) for key, value in optional.items() if value)
        if node.prior_strength:
            yield iri, UOFBN.priorStrength, exact(node.prior_strength)
        for place, state in enumerate(self._states[node.name]):
            yield iri, UOFBN.hasState, state
            yield state, RDF.type, UOFBN.State
            yield from _listed(state, node.states[place], place)
            if node.fuzzy:
                yield from _membership(state, node.memberships[place])

    def uofbn_table(self, node: Node) -> Iterator[Triple]:
        kind = "Cond" if node.parents else "Prior"
        link, cell_class = UOFBN[f"has{kind}Tab"], UOFBN[f"{kind}Prob"]
        state_of, value_of = UOFBN[f"{kind.lower()}State"], UOFBN[f"{kind.lower()}ProbValue"]
        table = f"{self._nodes[node.name]}.table"
        yield self._nodes[node.name], link, table
        yield table, RDF.type, UOFBN[f"{kind}Tab"]
        parents, states = literal(join_names(node.parents)), [literal(s) for s in node.states]
        conditions = product(*(self._network.nodes[parent].states for parent in node.parents))
        for row, (condition, values) in enumerate(zip(conditions, _rows(node), strict=True)):
            given = literal(join_names(condition))
            for place, value in enumerate(values):
                cell = f"{table}.{row}.{place}"
                yield cell, RDF.type, cell_class
                yield cell, link, table
                yield cell, state_of, states[place]
                yield cell, value_of, exact(value)
                if node.parents:
                    yield cell, UOFBN.EvidenceNodesList, parents
                    yield cell, UOFBN.EvidenceStateList, given

    def partitions(self, node: Node) -> Iterator[Triple]:
        clauses = self._states[node.name]
        for place, clause in enumerate(clauses):
            yield from clause_triples(clause, state_clause(node, place))
        conditions = product(*(self._states[parent] for parent in node.parents))
        for row, (condition, values) in enumerate(zip(conditions, _rows(node), strict=True)):
            partition = f"{self._nodes[node.name]}.partition.{row}"
            yield partition, RDF.type, PROB.Partition
            yield from ((partition, PROB.condition, clause) for clause in condition)
            for place, value in enumerate(values):
                yield partition, PROB.case, f"{partition}.{place}"
                yield from statement_triples(f"{partition}.{place}", clauses[place], value)


def _rows(node: Node) -> list[list[float]]:
    return node.cpt.reshape(-1, len(node.states)).tolist()


def _listed(iri: str, name: str, position: int) -> Iterator[Triple]:
    yield iri, UOFBN.name, literal(name)
    yield iri, UOFBN.position, literal(position)


def _range(iri: str, ends: tuple[float, float] | None) -> Iterator[Triple]:
    if ends:
        yield iri, UOFBN.minimum, exact(ends[0])
        yield iri, UOFBN.maximum, exact(ends[1])


def _membership(state: str, membership: Membership) -> Iterator[Triple]:
    iri = f"{state}.membership"
    if membership.iri:
        yield state, UOFBN.Attached, literal(local_name(membership.iri))
    yield state, UOFBN.hasMembership, iri
    yield from _curve(iri, UOFBN[SHAPE_CLASSES[membership.shape]], membership)
    yield from _range(iri, membership.range)
    for position, modifier in enumerate(membership.modifiers):
        hedge = f"{iri}.{position}"
        yield iri, UOFBN.hasModifier, hedge
        yield hedge, UOFBN.position, literal(position)
        yield hedge, UOFBN.shape, literal(modifier.shape)
        yield from _curve(hedge, UOFBN.Modifier, modifier)


def _curve(iri: str, kind: str, curve: Membership | Modifier) -> Iterator[Triple]:
    yield iri, RDF.type, kind
    for letter, value in zip("ABCD", curve.parameters, strict=False):
        yield iri, UOFBN[letter], exact(value)
    if curve.iri:
        yield iri, UOFBN.definedBy, literal(curve.iri, XSD.anyURI)
