"""The fuzzy Bayesian network: immutable, and valid from the moment that it exists."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from graphlib import TopologicalSorter
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.faults import network_faults
from workbench.core.errors import AmbiguousName, InvalidNetwork, UnknownName
from workbench.core.results import Result
from workbench.fuzzy.membership import Membership

Floats = NDArray[np.float64]

_DETAILS = ("name", "objective", "target", "population", "origin")
_EXACT = 1e-13


@dataclass(frozen=True, eq=False)
class Node:
    """A variable and its table.

    ``cpt`` has one axis for each parent, in order, and a last one for the node's own states. Left
    out, it becomes uniform when the node joins a network. A node with ``memberships``, one for
    each state, is fuzzy. In learning, ``cpt`` counts as ``prior_strength`` cases a row, and a
    ``frozen`` table does not change. A ``latent`` node is never observed.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...] = ()
    cpt: Floats = field(default_factory=lambda: np.empty(0), repr=False)
    _: KW_ONLY
    memberships: tuple[Membership, ...] = ()
    range: tuple[float, float] | None = None
    label: str = ""
    unit: str = ""
    comment: str = ""
    binding: Binding | None = None
    latent: bool = False
    frozen: bool = False
    prior_strength: float = 0.0

    def __post_init__(self) -> None:
        if isinstance(self.parents, str):
            object.__setattr__(self, "parents", (self.parents,))
        for name in ("states", "parents"):
            object.__setattr__(self, name, tuple(map(str, getattr(self, name))))
        object.__setattr__(self, "memberships", tuple(self.memberships))
        object.__setattr__(self, "prior_strength", float(self.prior_strength))
        if self.range is not None:
            object.__setattr__(self, "range", tuple(map(float, self.range)))
        cpt = np.array(self.cpt, float, order="C")
        cpt.flags.writeable = False
        object.__setattr__(self, "cpt", cpt)

    @property
    def fuzzy(self) -> bool:
        return bool(self.memberships)

    @property
    def title(self) -> str:
        """What to show: the label, or else the name."""
        return self.label or self.name

    @property
    def valid_range(self) -> tuple[float, float] | None:
        """The values that make sense: the node's own range, or else that of its datatypes."""
        ranges = [membership.range for membership in self.memberships if membership.range]
        if self.range or not ranges or len(ranges) < len(self.memberships):
            return self.range
        return min(low for low, _ in ranges), max(high for _, high in ranges)

    @cached_property
    def drift(self) -> float:
        """How far from 1 the worst row sums; infinite if a cell is no probability."""
        rows = self.cpt.reshape(-1, len(self.states))
        return abs(rows.sum(axis=1) - 1).max() if rows.min() >= 0 else np.inf

    def degrees(self, values: ArrayLike) -> Floats:
        """The membership of measured values in each state, along a new last axis."""
        return np.stack([membership(values) for membership in self.memberships], axis=-1)

    def index(self, state: str) -> int:
        if state not in self.states:
            raise UnknownName(f"state of {self.title}", state, self.states)
        return self.states.index(state)


class Network(Result):
    """Nodes by name, with what the network is for.

    ``objective`` is the user's statement of purpose, ``target`` the node that it asks about and
    ``population`` the class whose individuals are the cases. ``origin`` records what was fitted
    from data, for cross-validation to refit. Table rows within 0.01 of summing to 1 are
    normalised; any other fault raises :class:`InvalidNetwork`, which lists them all.

    >>> rain = Node("rain", ("yes", "no"), cpt=[0.2, 0.8])
    >>> Network([rain, Node("wet", ("yes", "no"), ("rain",))]).nodes["wet"].cpt.tolist()
    [[0.5, 0.5], [0.5, 0.5]]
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
        objective: str = "",
        target: str | None = None,
        population: str | None = None,
        origin: str = "",
    ) -> None:
        given = list(nodes)
        if faults := network_faults(given, target):
            raise InvalidNetwork(faults)
        sizes = {node.name: len(node.states) for node in given}
        complete = MappingProxyType({node.name: _with_table(node, sizes) for node in given})
        details = zip(_DETAILS, (name, objective, target, population, origin), strict=True)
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

    def replace(self, nodes: Iterable[Node] | None = None, **details: Any) -> Network:
        """A copy with other nodes, or another name, objective, target or population."""
        kept = self.nodes.values() if nodes is None else nodes
        return Network(kept, **{**self.details, **details})

    def with_nodes(self, *nodes: Node) -> Network:
        """A copy in which these nodes are added, or take the place of their namesakes."""
        return self.replace({**self.nodes, **{node.name: node for node in nodes}}.values())

    def with_tables(self, tables: Mapping[str, ArrayLike]) -> Network:
        """A copy with new tables for the named nodes."""
        return self.with_nodes(
            *(replace(self.node(name), cpt=np.asarray(cpt)) for name, cpt in tables.items())
        )

    def node(self, name: str) -> Node:
        """The node with this name or, failing that, this label or bound entity."""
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

    def children(self, name: str) -> tuple[str, ...]:
        return tuple(child for parent, child in self.arcs if parent == name)

    def cpt_table(self, name: str) -> pd.DataFrame:
        """A node's table, with a row for each combination of its parents' states."""
        node = self.node(name)
        states = [self.nodes[parent].states for parent in node.parents]
        rows = pd.MultiIndex.from_product(states, names=node.parents) if states else None
        return pd.DataFrame(node.cpt.reshape(-1, len(node.states)), rows, list(node.states))

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of everything in the network."""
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
        return f"{self.name}, {len(self)} nodes and {len(self.arcs)} arcs"

    def _repr_html_(self) -> str:
        from workbench.bayes.model.diagram import draw_network

        return draw_network(self)._repr_html_()


def _rebuild(nodes: list[Node], details: dict[str, Any]) -> Network:
    return Network(nodes, **details)


def _with_table(node: Node, sizes: Mapping[str, int]) -> Node:
    """The node with a table of the full shape. Rows that already sum to 1 keep their exact bits."""
    shape = (*(sizes[parent] for parent in node.parents), len(node.states))
    if node.cpt.shape == shape and node.drift <= _EXACT:
        return node
    cpt = node.cpt.reshape(shape) if node.cpt.size else np.ones(shape)
    sums = cpt.sum(axis=-1, keepdims=True)
    return replace(node, cpt=np.where(abs(sums - 1) > _EXACT, cpt / sums, cpt))
