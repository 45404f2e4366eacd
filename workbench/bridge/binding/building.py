"""Binding nodes and networks to an ontology by names, or to a second one by an alignment."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.features import feature_for, feature_of
from workbench.bridge.binding.features.base import NoStates
from workbench.bridge.binding.features.classes import WhichSubclass
from workbench.bridge.binding.features.links import LinkedTo
from workbench.bridge.binding.formula_nodes import formula_node, is_formula
from workbench.bridge.binding.listed import Listing, members_of
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.population import implied_population, observable, with_findings
from workbench.bridge.binding.roles import Arc, role_arcs
from workbench.bridge.binding.unstated import decided, silent_nodes
from workbench.core.arguments import checked
from workbench.core.errors import AmbiguousName, UnknownName, WorkbenchError
from workbench.matching.alignment import Alignment
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester.parsing import BadExpression

Name = str | Node | Sequence[str]
"""A class, a property or a candidate; or the properties that lead to one, followed by it."""

_BINDABLE = "classes", "data_properties", "object_properties"


@checked
def bind_network(
    onto: Ontology,
    names: Mapping[str, Name] | Iterable[Name],
    *,
    arcs: Iterable[Arc] = (),
    roles: Iterable[str] = (),
    target: str | None = None,
    population: str | None = None,
    objective: str = "",
    name: str = "network",
) -> Network:
    """Make a network whose nodes stand for an ontology's classes and properties.

    - ``onto``: the ontology, which suggests each node's states.
    - ``names``: a class or property for each node, or a path such as ("hasTest", "glucose").
      A name or a node of ``wb.candidate_nodes`` will also do, and so will the text of a class
      expression or an aggregate (see ``wb.expression_node`` and ``wb.aggregate_node``).
      Given as a dictionary, its keys name the nodes.
    - ``arcs``: (parent, child) pairs of nodes.
    - ``roles``: properties whose domains, ranges and restrictions suggest further arcs.
    - ``target``: the node of interest. Without arcs or roles, it is the parent of all the others.
    - ``population``: the class whose individuals are the cases. Left out, it is the smallest class
      that holds them, if a node needs one to count those of whom nothing is stated.
    - ``objective``: what the network is for, in your words.
    - ``name``: what the network is called.

    Returns a network with uniform tables, for ``wb.learn`` to fill in. Each class and link keeps
    what "not stated" means for it, where the cases settle that; see ``wb.set_unstated``.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> net = wb.bind_network(onto, ["BrainTumour", "calcium"], target="BrainTumour")
    >>> net.nodes["calcium"].states, net.arcs
    (('normal', 'raised'), (('BrainTumour', 'calcium'),))
    """
    nodes: dict[str, Node] = {}
    population = population and resolve(onto, population, "classes")
    wanted = list(names.values() if isinstance(names, Mapping) else names)
    keys = list(names) if isinstance(names, Mapping) else [""] * len(wanted)
    listing = Listing(onto, population)
    for key, node in zip(keys, _named_nodes(onto, wanted, listing), strict=True):
        node = distinguished(onto, replace(node, name=key or node.name), nodes)
        nodes[node.name] = node
    network = Network(nodes.values(), name=name, objective=objective)
    target = target and network.node(target).name
    links = [(network.node(parent).name, network.node(child).name) for parent, child in arcs]
    if roles := list(roles):
        links += role_arcs(onto, _linked(nodes.values(), links), roles)
    elif target and not links:
        links = [(target, other) for other in nodes if other != target]
    network = network.replace(_linked(nodes.values(), links), target=target, population=population)
    if not population and silent_nodes(network):
        # What holds for want of a statement, as "not Smoker" does, is a finding of nobody.
        found = with_findings(onto, nodes.values()).any()
        implied = implied_population(onto, nodes.values()) if found else listing.population
        network = network.replace(population=implied)
    return decided(onto, network)


@checked
def bind_by_name(onto: Ontology, network: Network) -> Network:
    """Bind a network from a file or a table to the classes and properties that its nodes name.

    - ``onto``: the ontology.
    - ``network``: its nodes are looked up by name, then by label.

    Returns the network with bindings and a population. Names mean what they do in
    ``wb.bind_network``. A node stays as it is if it is bound or latent, or if its name or its
    states fit nothing in the ontology.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> net = wb.bind_by_name(onto, wb.Network([wb.Node("Brain tumour", ("yes", "no"))]))
    >>> net.nodes["Brain tumour"].binding.entity
    'urn:pfo-workbench:example:cancer#BrainTumour'
    """

    def as_named(node: Node) -> Node:
        for name in dict.fromkeys((node.name, node.title)):
            with suppress(UnknownName, AmbiguousName):
                return bind_states(onto, node, name)
        with suppress(WorkbenchError):
            if written := _formula(onto, node.name, listing):
                return feature_of(written).lent_to(onto, node)
        return node

    def as_listed(node: Node) -> Node:
        for name in dict.fromkeys((node.name, node.title)):
            with suppress(AmbiguousName):
                if listed := listing.find(name):
                    return feature_of(listed).lent_to(onto, node)
        return node

    known = network.population in class_hierarchy(onto).position
    listing = Listing(onto, network.population if known else None)
    free = [node for node in network.nodes.values() if not node.binding and not node.latent]
    nodes = list(map(as_named, free))
    if not listing.is_of_other_cases([node for node in nodes if node.binding]):
        for place, node in enumerate(nodes):
            astray = not node.binding or not listing.describes_cases(node)
            if astray and (listed := as_listed(free[place])).binding:
                nodes[place] = listed
    if not any(node.binding for node in nodes):
        return network
    network = network.with_nodes(*nodes)
    population = network.population or implied_population(onto, observable(network))
    return decided(onto, network.replace(population=population))


@checked
def rebind_network(
    network: Network,
    mapping: Mapping[str, str] | Alignment | pd.DataFrame,
    onto: Ontology | None = None,
) -> Network:
    """Carry a network over to a second ontology, to score that ontology's individuals.

    - ``network``: a network that is bound to the first ontology.
    - ``mapping``: an alignment, its table or a dictionary of IRIs, written in either direction.
    - ``onto``: the second ontology. Entities that it shares with the first then need no mapping.

    Returns the same nodes and tables with new bindings. A node that mentions an entity without a
    counterpart becomes unbound, and takes no evidence from the second ontology.

    >>> import workbench as wb
    >>> example = wb.load_example("clinics")
    >>> moved = wb.rebind_network(example.network, example.parts["reference"])
    >>> moved.nodes["age"].binding.entity
    'http://example.org/clinic#age'
    """
    mapping = Alignment(mapping) if isinstance(mapping, pd.DataFrame) else mapping
    pairs = dict(mapping.equivalents() if isinstance(mapping, Alignment) else mapping)
    features = {name: feature_of(node) for name, node in network.nodes.items() if node.binding}
    used = {iri for feature in features.values() for iri in feature.mentioned}
    if len(used & set(pairs.values())) > len(used & pairs.keys()):
        pairs = {target: source for source, target in pairs.items()}
    if onto is not None:
        known = {iri for iri in (*used, network.population or "") if onto.id(iri) >= 0}
        pairs = {iri: iri for iri in known} | pairs
    bindings = {name: feature.translated(pairs) for name, feature in features.items()}
    if not any(bindings.values()):
        raise WorkbenchError(
            "The alignment covers none of the network's nodes. Match the classes and properties "
            "that they are bound to, and try again."
        )
    nodes = [replace(node, binding=bindings.get(name)) for name, node in network.nodes.items()]
    moved = network.replace(nodes, population=pairs.get(network.population or ""))
    if onto is not None and network.population and not moved.population:
        return moved.replace(population=implied_population(onto, observable(moved)))
    return moved


def bound_node(onto: Ontology, name: str, *, path: Sequence[str] = ()) -> Node:
    """The node for a class or a property, reached from a case along the properties in ``path``.

    After a path, ``name`` may also be an individual: is the case linked to it, or not?
    """
    steps = tuple(resolve(onto, step, "object_properties") for step in path)
    iri = resolve(onto, name, *_BINDABLE, *(["individuals"] if steps else []))
    if (kind := feature_for(onto, iri)) is None and steps:
        return LinkedTo.one_value(onto, steps[-1], iri, steps[:-1])
    return (kind or WhichSubclass).suggest(onto, iri, steps)


def bind_states(onto: Ontology, node: Node, name: str) -> Node:
    """Bind a node that already has its states. It stays unbound if they do not fit the entity."""
    iri = resolve(onto, name, *_BINDABLE)
    return kind.bind(onto, node, iri) if (kind := feature_for(onto, iri)) else node


def _named_nodes(onto: Ontology, names: Sequence[Name], listing: Listing) -> list[Node]:
    """A bare name means the cases' own class or property, or else the candidate of that name."""
    direct = {name: _direct(onto, name) for name in names if isinstance(name, str)}
    elsewhere = listing.is_of_other_cases([node for node in direct.values() if node])

    def node_for(name: Name) -> Node:
        if isinstance(name, Node):
            return replace(name, parents=(), cpt=np.empty(0))
        if not name:
            raise WorkbenchError("In bind_network, 'names' holds an empty name or path.")
        if not isinstance(name, str):
            return bound_node(onto, name[-1], path=name[:-1])
        if (node := direct[name]) and (elsewhere or listing.describes_cases(node)):
            return node
        if node is None and (written := _formula(onto, name, listing)):
            return written
        listed = listing.find(name)
        if node and listed and listed.binding == node.binding:
            return node
        return listed or bound_node(onto, name)

    return list(map(node_for, names))


def _direct(onto: Ontology, name: str) -> Node | None:
    with suppress(UnknownName, AmbiguousName, NoStates):
        return bound_node(onto, name)
    return None


def _formula(onto: Ontology, text: str, listing: Listing) -> Node | None:
    """The node for an expression or an aggregate. A candidate's label may only look like one."""
    if not is_formula(text):
        return None
    try:
        return formula_node(onto, text, members_of(onto, listing.population))
    except BadExpression:
        if listing.find(text):
            return None
        raise


def _linked(nodes: Iterable[Node], arcs: Sequence[Arc]) -> list[Node]:
    return [
        replace(node, parents=tuple(dict.fromkeys(a for a, b in arcs if b == node.name)))
        for node in nodes
    ]
