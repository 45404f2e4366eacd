"""From an ontology and a few names to a network that is bound to it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.nodes import bind_states, bound_node
from workbench.bridge.binding.roles import Arc, role_arcs
from workbench.core.arguments import require
from workbench.core.errors import AmbiguousName, UnknownName
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology

Name = str | Sequence[str]
"""A class or a property; or the properties that lead to one, followed by it."""


def bind_network(
    onto: Ontology,
    names: Iterable[Name] | Mapping[str, Name],
    *,
    arcs: Iterable[Arc] = (),
    roles: Iterable[str] = (),
    target: str | None = None,
    population: str | None = None,
    objective: str = "",
    name: str = "network",
) -> Network:
    """A network with uniform tables and a node for each name.

    The keys of a mapping name the nodes. The arcs are ``arcs`` and those that ``roles`` suggest;
    without either, one from ``target`` to every other node.
    """
    nodes: dict[str, Node] = {}
    names = [names] if isinstance(names, str) else names
    wanted = names.items() if isinstance(names, Mapping) else ((None, each) for each in names)
    for key, each in wanted:
        *path, last = [each] if isinstance(each, str) else each
        node = bound_node(onto, last, path=path)
        node = distinguished(onto, replace(node, name=key or node.name), nodes)
        nodes[node.name] = node
    network = Network(nodes.values(), name=name, objective=objective)
    target = target and network.node(target).name
    links = [(network.node(parent).name, network.node(child).name) for parent, child in arcs]
    if roles := list(roles):
        links += role_arcs(onto, _linked(nodes.values(), links), roles)
    elif target and not links:
        links = [(target, other) for other in nodes if other != target]
    population = population and resolve(onto, population, "classes")
    return network.replace(_linked(nodes.values(), links), target=target, population=population)


def bind_by_name(onto: Ontology, network: Network) -> Network:
    """Bind each unbound node to the class or property of its name or label, if its states fit."""
    require(network, Network)

    def bound(node: Node) -> Node:
        for name in dict.fromkeys((node.name, node.title)):
            with suppress(UnknownName, AmbiguousName):
                return bind_states(onto, node, name)
        return node

    return network.replace(n if n.binding or n.latent else bound(n) for n in network.nodes.values())


def _linked(nodes: Iterable[Node], arcs: Sequence[Arc]) -> list[Node]:
    return [
        replace(node, parents=tuple(dict.fromkeys(a for a, b in arcs if b == node.name)))
        for node in nodes
    ]
