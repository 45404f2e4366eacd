"""Carrying a network over to a second ontology, through an alignment."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError
from workbench.matching.alignment import Alignment
from workbench.ontology.store import Ontology
from workbench.ontology.terms import is_built_in, is_iri


def rebind_network(
    network: Network,
    mapping: Mapping[str, str] | Alignment | pd.DataFrame,
    onto: Ontology | None = None,
) -> Network:
    """The same nodes and tables, bound to the entities that ``mapping`` leads to.

    ``mapping`` is a dictionary of IRIs, an alignment or its table, written in either direction. A
    node stays bound only if all that it mentions is mapped or is in ``onto`` already; otherwise it
    loses its binding, and takes no evidence from the second ontology.
    """
    pairs = _pairs(mapping)
    used = {iri for node in network.nodes.values() if node.binding for iri in _needs(node.binding)}
    if len(used & set(pairs.values())) > len(used & pairs.keys()):
        pairs = {target: source for source, target in pairs.items()}
    if onto is not None:
        known = {iri for iri in (*used, network.population or "") if onto.id(iri) >= 0}
        pairs = {iri: iri for iri in known} | pairs
    nodes = [_rebound(node, pairs) for node in network.nodes.values()]
    if not any(node.binding for node in nodes):
        raise WorkbenchError(
            "The alignment covers none of the network's nodes. Match the classes and properties "
            "that they are bound to, and try again."
        )
    return network.replace(nodes, population=pairs.get(network.population or ""))


def _pairs(mapping: Any) -> dict[str, str]:
    if isinstance(mapping, pd.DataFrame):
        mapping = Alignment(mapping)
    return dict(mapping.equivalents() if isinstance(mapping, Alignment) else mapping)


def _needs(binding: Binding) -> list[str]:
    """The entities without which a binding gives no evidence, or one-sided evidence."""
    values = [] if binding.kind == "data" else filter(None, binding.values)
    entity = [] if binding.kind == "subclasses" else [binding.entity]
    return [
        iri for iri in (*binding.path, *entity, *values) if is_iri(iri) and not is_built_in(iri)
    ]


def _rebound(node: Node, pairs: Mapping[str, str]) -> Node:
    binding = node.binding
    if binding is None or not pairs.keys() >= set(_needs(binding)):
        return replace(node, binding=None)
    entity = pairs.get(binding.entity, binding.entity)
    path, values = (tuple(pairs.get(x, x) for x in part) for part in (binding.path, binding.values))
    return replace(node, binding=Binding(binding.kind, entity, path, values))
