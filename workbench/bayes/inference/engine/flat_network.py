"""A network as the flat arrays that kernels read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.network import Floats, Network

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

ZERO: Any = np.int64(0)
NONE: Any = np.int64(-1)
"""For kernels to pass to each other: numba compiles a copy of the callee for each literal."""


class Graph(NamedTuple):
    """Nodes are numbered in the network's order. A family is a node's parents, then the node."""

    sizes: Ints
    family_start: Ints
    family: Ints
    table_start: Ints


def starts(lengths: Ints | list[int]) -> Ints:
    """Where each run begins when runs are laid end to end, and where the last one ends."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


@dataclass(frozen=True, eq=False)
class Model:
    """A graph with all of its tables in one array."""

    names: tuple[str, ...]
    numbers: dict[str, int]
    shapes: tuple[tuple[int, ...], ...]
    graph: Graph
    tables: Floats

    def with_tables(self, tables: Floats) -> Model:
        return replace(self, tables=tables)

    @cached_property
    def has_zero(self) -> Flags:
        """The nodes whose tables rule something out."""
        return np.logical_or.reduceat(self.tables == 0, self.graph.table_start[:-1])

    @cached_property
    def everything(self) -> Flags:
        return np.ones(len(self.names), bool)

    @cached_property
    def state_start(self) -> Ints:
        return starts(self.graph.sizes)

    def flags(self, names: Iterable[str]) -> Flags:
        chosen = np.zeros(len(self.names), bool)
        for name in names:
            chosen[self.numbers[name]] = True
        return chosen

    def split(self, flat: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """An array whose first axis runs parallel to ``tables``, as one array for each node."""
        edges = self.graph.table_start.tolist()
        return {
            name: flat[edges[i] : edges[i + 1]].reshape(self.shapes[i] + flat.shape[1:])
            for i, name in enumerate(self.names)
        }


def model_of(network: Network) -> Model:
    """The network's model, which is built once and lives as long as the network does."""
    kept = vars(network)
    if "_model" not in kept:
        kept["_model"] = flattened(
            {n: (node.parents, node.cpt) for n, node in network.nodes.items()}
        )
    return kept["_model"]


def flattened(nodes: Mapping[str, tuple[tuple[str, ...], Floats]]) -> Model:
    """The model of some nodes, each given by name with its parents and its table."""
    numbers = {name: number for number, name in enumerate(nodes)}
    families = [[numbers[each] for each in (*up, name)] for name, (up, _) in nodes.items()]
    cpts = [cpt for _, cpt in nodes.values()]
    graph = Graph(
        np.array([cpt.shape[-1] for cpt in cpts], np.int64),
        starts([len(family) for family in families]),
        np.fromiter(chain.from_iterable(families), np.int64),
        starts([cpt.size for cpt in cpts]),
    )
    tables = np.concatenate([np.empty(0), *(cpt.ravel() for cpt in cpts)])
    return Model(tuple(numbers), numbers, tuple(cpt.shape for cpt in cpts), graph, tables)
