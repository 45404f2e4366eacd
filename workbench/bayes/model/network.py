"""The fuzzy Bayesian network: immutable, and valid from the moment that it exists."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from enum import Enum
from functools import cached_property
from graphlib import TopologicalSorter
from types import MappingProxyType
from typing import Any, Literal

import numpy as np
import pandas as pd

from workbench.bayes.model.diagram import Distributions, draw_nodes
from workbench.bayes.model.faults import has_parents_first, network_faults
from workbench.bayes.model.node import EXACT, Floats, Node, altered
from workbench.bayes.model.positions import completed
from workbench.core.arguments import Numbers, checked
from workbench.core.errors import (
    AmbiguousName,
    InvalidNetwork,
    UnknownName,
    WorkbenchError,
    listing,
)
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.drawing.graph import Drawing

__all__ = ["Floats", "Network", "Node", "draw_network"]

UNCHANGED: Any = Enum("Default", "UNCHANGED").UNCHANGED  # type: ignore[attr-defined]
"""The default of a keyword that keeps what is there, since None would clear it."""

_DETAILS = ("name", "objective", "target", "population", "origin")


@checked
class Network(Result):
    """Nodes by name, with what the network is for. Networks are immutable.

    Table rows within 0.01 of summing to 1 are normalised. Any other fault raises one error that
    lists them all.

    Args:
        ``nodes``: The ``Node`` objects, in any order. The attribute holds them by name.
        ``name``: What to call the network.
        ``objective``: Its purpose, in your own words.
        ``target``: The name of the node that it asks about.
        ``population``: The class of an ontology whose individuals are the cases.
        ``origin``: Which parts came from data, for cross-validation to fit again. Learning fills
            this in.

    >>> import workbench as wb
    >>> rain = wb.Node("rain", ["yes", "no"], cpt=[0.2, 0.8])
    >>> net = wb.Network([rain], name="garden")
    >>> net = net.with_nodes(wb.Node("wet", ["yes", "no"], ["rain"], label="Wet grass"))
    >>> net = net.with_tables({"wet": [[0.9, 0.1], [0.1, 0.9]]})
    >>> net.cpt_table("wet").loc["yes"].to_numpy().tolist()
    [[0.9, 0.1]]
    >>> net.children("rain"), net.node("wet grass").name
    (('wet',), 'wet')
    >>> net.replace(target="wet").target
    'wet'
    """

    nodes: Mapping[str, Node]
    name: str
    objective: str
    target: str | None
    population: str | None
    origin: str

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        *,
        name: str = "network",
        objective: str | None = "",
        target: str | None = None,
        population: str | None = None,
        origin: str = "",
    ) -> None:
        given = list(nodes)
        if faults := network_faults(given, target):
            raise InvalidNetwork(faults)
        sizes = {node.name: len(node.states) for node in given}
        complete = MappingProxyType({node.name: _with_table(node, sizes) for node in given})
        details = zip(_DETAILS, (name, objective or "", target, population, origin), strict=True)
        vars(self).update(details, nodes=complete)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A network is immutable; replace() and with_nodes() give a new one.")

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (list(self.nodes.values()), self.details)

    def __len__(self) -> int:
        return len(self.nodes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @property
    def details(self) -> dict[str, Any]:
        """Everything but the nodes, as the constructor's keyword arguments."""
        return {name: getattr(self, name) for name in _DETAILS}

    def replace(
        self,
        nodes: Iterable[Node] | None = None,
        *,
        name: str = UNCHANGED,
        objective: str = UNCHANGED,
        target: str | None = UNCHANGED,
        population: str | None = UNCHANGED,
        origin: str = UNCHANGED,
    ) -> Network:
        """Returns a copy that differs only in what is given.

        ``nodes``, ``name``, ``objective``, ``target``, ``population`` and ``origin`` are those of
        ``Network``. None clears the target or the population.
        """
        new = changes(
            name=name, objective=objective, target=target, population=population, origin=origin
        )
        if nodes is None and "target" not in new:  # Nothing that could be at fault has changed.
            twin = object.__new__(Network)
            vars(twin).update(self.details | new, nodes=self.nodes)
            return twin
        return Network(self.nodes.values() if nodes is None else nodes, **self.details | new)

    def with_nodes(self, *nodes: Node) -> Network:
        """Returns a copy in which these ``nodes`` are added, or replace their namesakes."""
        return self.replace({**self.nodes, **{node.name: node for node in nodes}}.values())

    def with_tables(self, tables: Mapping[str, Numbers]) -> Network:
        """Returns a copy with new ``tables``: by a node's name, what its ``cpt`` should be."""
        return self.with_nodes(*(altered(self.node(name), cpt=cpt) for name, cpt in tables.items()))

    def node(self, name: str) -> Node:
        """Returns the node with this ``name`` or, failing that, this label or bound entity."""
        if name in self.nodes:
            return self.nodes[name]
        wanted = str(name).strip().casefold()
        found = [
            node.name
            for node in self.nodes.values()
            if wanted in (node.name.casefold(), node.title.casefold())
            or (node.binding and node.binding.entity == name)
        ]
        if len(found) > 1:
            raise AmbiguousName(name, found)
        if not found:
            raise UnknownName("node", name, self.nodes)
        return self.nodes[found[0]]

    @cached_property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """Every (parent, child)."""
        return tuple((parent, name) for name, node in self.nodes.items() for parent in node.parents)

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The node names, parents first."""
        parents = {name: node.parents for name, node in self.nodes.items()}
        return tuple(TopologicalSorter(parents).static_order())

    @property
    def parents_first(self) -> tuple[str, ...]:
        """Like ``order``, but the nodes' own order if that has parents first already."""
        return tuple(self.nodes) if has_parents_first(self.nodes.values()) else self.order

    def children(self, name: str) -> tuple[str, ...]:
        """Returns the names of the nodes that have the node called ``name`` as a parent."""
        name = self.node(name).name
        return tuple(child for parent, child in self.arcs if parent == name)

    def cpt_table(self, name: str) -> pd.DataFrame:
        """Returns the table of the node ``name``, with a row for each set of parents' states."""
        node = self.node(name)
        states = [self.nodes[parent].states for parent in node.parents]
        rows = pd.MultiIndex.from_product(states, names=node.parents) if states else None
        return pd.DataFrame(node.cpt.reshape(-1, len(node.states)), rows, list(node.states))

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of everything in the network but where its nodes are drawn."""
        digest = hashlib.blake2b(repr(self.details).encode(), digest_size=8)
        for node in self.nodes.values():
            digest.update(repr([getattr(node, f.name) for f in fields(node) if f.repr]).encode())
            digest.update(node.cpt.tobytes())
        return digest.hexdigest()

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            (n.name, n.title, "fuzzy" if n.fuzzy else "crisp", list(n.states), list(n.parents))
            for n in self.nodes.values()
        ]
        return pd.DataFrame(rows, columns=["node", "label", "kind", "states", "parents"])

    @property
    def summary(self) -> str:
        return f"{self.name}, {counted(len(self), 'node')} and {counted(len(self.arcs), 'arc')}"

    def _repr_html_(self) -> str:
        return draw_network(self)._repr_html_()


@checked
def draw_network(
    net: Network,
    beliefs: Distributions | None = None,
    *,
    baseline: Distributions | None = None,
    findings: Mapping[str, str] | None = None,
    forced: Mapping[str, str] | None = None,
    selected: str | tuple[str, str] | None = None,
    only: Collection[str] | None = None,
    strengths: Mapping[tuple[str, str], float] | None = None,
    direction: Literal["TB", "LR", "BT", "RL"] | None = None,
) -> Drawing:
    """Draw a network. Fuzzy nodes have round corners, and latent ones a dashed border.

    Args:
        ``net``: The network.
        ``beliefs``: By node, the probability of each state, as ``query`` gives it. Shown as bars.
        ``baseline``: Other such probabilities, marked on the bars for comparison.
        ``findings``: By node, what was observed, in words.
        ``forced``: By node, the state that it was set to. This dims the arcs into it.
        ``selected``: A node's name, or an arc as (parent, child), to highlight.
        ``only``: The names of the nodes to show; by default all.
        ``strengths``: By (parent, child), a number from 0 to 1 that sets the arc's width.
        ``direction``: ``"TB"`` runs from the top down and ``"LR"`` from left to right; ``"BT"``
            and ``"RL"`` are the reverse. By default the nodes stand at their positions if they
            have any, and else the graph runs downwards, unless that is hard to read.

    Returns a drawing, which shows itself in a notebook and has ``.svg`` and ``.save(path)``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> wb.draw_network(net, wb.query(net, {"coma": "yes"})).save("cancer.svg")
    """
    shown = net.nodes if only is None else {n: node for n, node in net.nodes.items() if n in only}
    beliefs, baseline = beliefs or {}, baseline or {}
    for name, chances in (*beliefs.items(), *baseline.items()):
        if absent := [state for state in net.node(name).states if state not in chances]:
            raise WorkbenchError(f"The probabilities of {name} lack {listing(absent)}.")
    marks = findings or {}, forced or {}, selected, strengths or {}
    placed = len(shown) == len(net) and any(node.position for node in shown.values())
    places = completed(shown) if placed and not direction else {}
    return draw_nodes(shown, net.target, beliefs, baseline, *marks, direction, places)


def neighbourhood(net: Network, centres: Collection[str], steps: int = 1) -> set[str]:
    """The nodes within so many arcs of any centre, in either direction."""
    near = set(centres)
    for _ in range(steps):
        near |= {end for arc in net.arcs if not near.isdisjoint(arc) for end in arc}
    return near


def changes(**keywords: Any) -> dict[str, Any]:
    """The keywords that were not left ``UNCHANGED``."""
    return {name: value for name, value in keywords.items() if value is not UNCHANGED}


def _rebuild(nodes: list[Node], details: dict[str, Any]) -> Network:
    return Network(nodes, **details)


def _with_table(node: Node, sizes: Mapping[str, int]) -> Node:
    """The node with a table of the full shape. Rows that already sum to 1 keep their exact bits."""
    shape = (*map(sizes.__getitem__, node.parents), len(node.states))
    if node.cpt.shape == shape and node.drift <= EXACT:
        return node
    cpt = node.cpt.reshape(shape) if node.cpt.size else np.ones(shape)
    sums = cpt.sum(axis=-1, keepdims=True)
    return altered(node, cpt=np.where(abs(sums - 1) > EXACT, cpt / sums, cpt))
