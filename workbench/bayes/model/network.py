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

from workbench.bayes.model.decision_nodes import following_states, gathered, with_stand_ins
from workbench.bayes.model.diagram import Distributions, draw_nodes
from workbench.bayes.model.faults import has_parents_first, network_faults
from workbench.bayes.model.node import (
    CHANCE,
    DECISION,
    EXACT,
    STAND_IN,
    UTILITY,
    Floats,
    Node,
    altered,
)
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

_DETAILS = ("name", "objective", "target", "population", "origin", "decision_nodes")


@checked
class Network(Result):
    """Nodes by name, with what the network is for. Networks are immutable.

    Table rows within 0.01 of summing to 1 are normalised. Any other fault raises one error that
    lists them all.

    Decisions and utilities are given among the nodes, and kept apart in ``.decisions`` and
    ``.utilities``. ``.diagram`` holds the nodes of every kind. ``.nodes`` holds the chance nodes,
    and for each decision that acts on one, a stand-in of the kind "chosen".

    Args:
        ``nodes``: The ``Node`` objects, in any order. The attribute holds them by name.
        ``name``: What to call the network.
        ``objective``: Its purpose, in your own words.
        ``target``: The name of the node that it asks about.
        ``population``: The class of an ontology whose individuals are the cases.
        ``origin``: Which parts came from data, for cross-validation to fit again. Learning fills
            this in.
        ``decision_nodes``: Further decisions and utilities. The attribute holds them all.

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
    >>> net.with_nodes(wb.Node("water", ["yes", "no"], kind="decision")).without_decisions() == net
    True
    """

    nodes: Mapping[str, Node]
    name: str
    objective: str
    target: str | None
    population: str | None
    origin: str
    decision_nodes: tuple[Node, ...]

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        *,
        name: str = "network",
        objective: str | None = "",
        target: str | None = None,
        population: str | None = None,
        origin: str = "",
        decision_nodes: Iterable[Node] = (),
    ) -> None:
        given, others = list(nodes), tuple(decision_nodes)
        if deciding := bool(others) or any(node.kind != CHANCE for node in given):
            given = gathered(given, others)
        if faults := network_faults(given, target):
            raise InvalidNetwork(faults)
        sizes = {node.name: len(node.states) for node in given}
        complete = {node.name: _with_table(node, sizes) for node in given}
        if deciding:
            others = tuple(node for node in complete.values() if node.kind != CHANCE)
            complete = with_stand_ins(complete)
        details = name, objective or "", target, population, origin, others
        vars(self).update(zip(_DETAILS, details, strict=True), nodes=MappingProxyType(complete))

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
        ``Network``. None clears the target or the population. Decisions and utilities stay.
        """
        new = changes(
            name=name, objective=objective, target=target, population=population, origin=origin
        )
        if nodes is None and "target" not in new:  # Nothing that could be at fault has changed.
            twin = object.__new__(Network)
            vars(twin).update(self.details | new, nodes=self.nodes)
            return twin
        given = list(self.nodes.values() if nodes is None else nodes)
        named = {node.name: node for node in given}
        new["decision_nodes"] = [
            following_states(node, self.diagram, named) for node in self.decision_nodes
        ]
        return Network(given, **self.details | new)

    def without_decisions(self) -> Network:
        """Returns the chance nodes alone. A decision that acts on one is left to even chances."""
        nodes = [altered(n, kind=CHANCE) if n.kind == STAND_IN else n for n in self.nodes.values()]
        return with_diagram(self, nodes, self.target)

    @cached_property
    def decisions(self) -> Mapping[str, Node]:
        """The decision nodes, by name."""
        return MappingProxyType({n.name: n for n in self.decision_nodes if n.kind == DECISION})

    @cached_property
    def utilities(self) -> Mapping[str, Node]:
        """The utility nodes, by name."""
        return MappingProxyType({n.name: n for n in self.decision_nodes if n.kind == UTILITY})

    @cached_property
    def diagram(self) -> Mapping[str, Node]:
        """The chance nodes, decisions and utilities, by name."""
        if not self.decision_nodes:
            return self.nodes
        chance = [node for node in self.nodes.values() if node.kind == CHANCE]
        return MappingProxyType({node.name: node for node in (*chance, *self.decision_nodes)})

    @cached_property
    def diagram_arcs(self) -> tuple[tuple[str, str], ...]:
        """Every (parent, child), with those into decisions and utilities."""
        return tuple((up, name) for name, node in self.diagram.items() for up in node.parents)

    def with_nodes(self, *nodes: Node) -> Network:
        """Returns a copy in which these ``nodes`` are added, or replace their namesakes."""
        return self.replace({**self.nodes, **{node.name: node for node in nodes}}.values())

    def with_tables(self, tables: Mapping[str, Numbers]) -> Network:
        """Returns a copy with new ``tables``: by a node's name, what its ``cpt`` should be."""
        return self.with_nodes(*(altered(member(self, n), cpt=cpt) for n, cpt in tables.items()))

    def node(self, name: str) -> Node:
        """Returns the node with this ``name`` or, failing that, this label or bound entity."""
        if name in self.nodes:
            return self.nodes[name]
        found = member(self, name)
        if found.name not in self.nodes:
            raise WorkbenchError(
                f"{found.title} is a {found.kind}, which has no probabilities. Choose a chance "
                "node, or ask wb.decide."
            )
        return self.nodes[found.name]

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
        node = self.utilities.get(name) or self.node(name)
        states = [self.diagram[parent].states for parent in node.parents]
        rows = pd.MultiIndex.from_product(states, names=node.parents) if states else None
        return pd.DataFrame(node.cpt.reshape(-1, len(node.states)), rows, list(node.states))

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of everything in the network but where its nodes are drawn."""
        digest = hashlib.blake2b(repr(self.details).encode(), digest_size=8)
        for node in self.diagram.values():
            digest.update(repr([getattr(node, f.name) for f in fields(node) if f.repr]).encode())
            digest.update(node.cpt.tobytes())
        return digest.hexdigest()

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            (n.name, n.title, _kind_in_words(n), list(n.states), list(n.parents))
            for n in self.diagram.values()
        ]
        return pd.DataFrame(rows, columns=["node", "label", "kind", "states", "parents"])

    @property
    def summary(self) -> str:
        size = f"{self.name}, {counted(len(self), 'node')} and {counted(len(self.arcs), 'arc')}"
        if not self.decision_nodes:
            return size
        decisions = counted(len(self.decisions), "decision")
        return (
            f"{size}, with {decisions} and {counted(len(self.utilities), 'utility', 'utilities')}"
        )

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

    Decisions have a heavy square frame, and utilities pointed ends.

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
    shown = {n: node for n, node in net.diagram.items() if only is None or n in only}
    beliefs, baseline = beliefs or {}, baseline or {}
    for name, chances in (*beliefs.items(), *baseline.items()):
        if absent := [state for state in member(net, name).states if state not in chances]:
            raise WorkbenchError(f"The probabilities of {name} lack {listing(absent)}.")
    marks = findings or {}, forced or {}, selected, strengths or {}
    placed = len(shown) == len(net.diagram) and any(node.position for node in shown.values())
    places = completed(shown) if placed and not direction else {}
    return draw_nodes(shown, net.target, beliefs, baseline, *marks, direction, places)


def member(net: Network, name: str) -> Node:
    """The node of any kind with this name or, failing that, this label or bound entity."""
    if name in net.diagram:
        return net.diagram[name]
    wanted = str(name).strip().casefold()
    found = [
        node
        for node in net.diagram.values()
        if wanted in (node.name.casefold(), node.title.casefold())
        or (node.binding and node.binding.entity == name)
    ]
    if len(found) > 1:
        raise AmbiguousName(name, [node.name for node in found])
    if not found:
        raise UnknownName("node", name, net.diagram)
    return found[0]


def with_diagram(net: Network, nodes: Iterable[Node], target: str | None) -> Network:
    """A network that has the details of ``net``, and these nodes of every kind and no others."""
    details = net.details
    details.update(target=target, decision_nodes=())
    return Network(nodes, **details)


def _kind_in_words(node: Node) -> str:
    return node.kind if node.kind != CHANCE else "fuzzy" if node.fuzzy else "crisp"


def neighbourhood(net: Network, centres: Collection[str], steps: int = 1) -> set[str]:
    """The nodes within so many arcs of any centre, in either direction."""
    near = set(centres)
    for _ in range(steps):
        near |= {end for arc in net.diagram_arcs if not near.isdisjoint(arc) for end in arc}
    return near


def changes(**keywords: Any) -> dict[str, Any]:
    """The keywords that were not left ``UNCHANGED``."""
    return {name: value for name, value in keywords.items() if value is not UNCHANGED}


def _rebuild(nodes: list[Node], details: dict[str, Any]) -> Network:
    return Network(nodes, **details)


def _with_table(node: Node, sizes: Mapping[str, int]) -> Node:
    """The node with a table of the full shape. Rows that already sum to 1 keep their exact bits."""
    shape = (*map(sizes.__getitem__, node.parents), len(node.states))
    if node.kind == DECISION:
        return altered(node, cpt=()) if node.cpt.size else node
    if node.kind == UTILITY:
        return altered(node, cpt=node.cpt.reshape(shape) if node.cpt.size else np.zeros(shape))
    if node.cpt.shape == shape and node.drift <= EXACT:
        return node
    cpt = node.cpt.reshape(shape) if node.cpt.size else np.ones(shape)
    sums = cpt.sum(axis=-1, keepdims=True)
    return altered(node, cpt=np.where(abs(sums - 1) > EXACT, cpt / sums, cpt))
