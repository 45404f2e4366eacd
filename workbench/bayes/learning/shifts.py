"""Tables as parameters: shifts of their logarithms, from a cautious version of what was counted.

The ridge is on the parameters, so the way in which they spread over a table is a prior. One
parameter moves an entry under all states of another parent, and neighbouring fuzzy states move
together, so that a sparse row borrows from the rows beside it. A last parameter for each node
scales all that its counts say about the target.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.bayes.learning.maximisation import Tables
from workbench.bayes.learning.tuning import TUNING
from workbench.bayes.model.network import Floats, Network

_SMALLEST = 1e-12


class Centre(NamedTuple):
    """The logarithms of counted tables, and the ``effect`` of the target that is part of them.

    ``start`` has the logarithms with as much of that effect as is trusted before tuning.
    """

    logs: Floats
    effect: Floats
    start: Floats


class Shifts:
    """Which entries may move, and the map from parameters to the changes of their logarithms."""

    def __init__(self, network: Network, target: str, tables: Tables, counted: Floats) -> None:
        self._tables, self._counted, nodes = tables, counted, network.nodes
        self.movable = tables.free & (counted > 0)
        if not nodes[target].parents:
            tables.given.split(self.movable)[target][:] = False
        self._axes = {
            name: node.parents.index(target)
            for name, node in nodes.items()
            if target in node.parents and not node.prior_strength
        }

        def axis(member: str, child: str) -> tuple[int, bool, bool]:
            node, other = nodes[member], member != target
            return len(node.states), node.fuzzy and other, other and member != child

        families = ([axis(m, name) for m in (*node.parents, name)] for name, node in nodes.items())
        self._spread = sparse.block_diag([_block(tuple(axes)) for axes in families], "csr")
        self._gather = self._spread.T
        self._starts = tables.given.graph.table_start
        self._lengths = np.diff(self._starts)
        self.size = self._spread.shape[1] + len(nodes)

    def centre(self, counts: Floats) -> Centre:
        model, weights = self._tables.given, counts + self._tables.prior + _SMALLEST
        logs, effect = np.log(weights / self._tables.row_sums(weights)), np.zeros(len(weights))
        own, cases, effects = model.split(logs), model.split(weights), model.split(effect)
        for name, axis in self._axes.items():
            pooled = cases[name].sum(axis=axis, keepdims=True)
            effects[name][:] = own[name] - np.log(pooled / pooled.sum(axis=-1, keepdims=True))
        trusted = TUNING.trust * effect + (1 - TUNING.trust) * self._exclusions(counts)
        return Centre(logs, effect, logs - effect + trusted)

    def _exclusions(self, counts: Floats) -> Floats:
        """The effects of states that rule a class out, shared among the nodes that have such."""
        model, effect, found, rivals = self._tables.given, np.zeros(len(counts)), {}, np.zeros(1)
        counted, effects = model.split(counts), model.split(effect)
        for name, axis in self._axes.items():
            own = np.moveaxis(counted[name], axis, 0)
            cases = own.reshape(len(own), -1, own.shape[-1]).sum(axis=1)
            expected = np.outer(cases.sum(axis=1), cases.sum(axis=0)) / (cases.sum() + _SMALLEST)
            ruled_out = (expected >= TUNING.decisive) & (cases < TUNING.stray * expected)
            found[name] = np.log((cases + 0.5) / (expected + 0.5)) * ruled_out
            rivals = rivals + ruled_out.any(axis=1)
        for name, axis in self._axes.items():
            np.moveaxis(effects[name], axis, -2)[:] = found[name] / rivals.clip(1)[:, None]
        return effect

    def tables(self, centre: Centre, point: Floats) -> Floats:
        """The tables at a point. At 0 they keep a small share of the counted effects."""
        rows, cut = self._tables, self._spread.shape[1]
        scales = np.repeat(TUNING.scale * point[cut:], self._lengths)
        logs = centre.start + self._spread @ point[:cut] + scales * centre.effect
        weights = np.exp(logs - np.repeat(np.maximum.reduceat(logs, rows.firsts), rows.widths))
        return rows.shared(np.maximum(weights, _SMALLEST) * self.movable, self._counted)

    def slopes(self, centre: Centre, tables: Floats, counts: Floats) -> Floats:
        """The gradient of the sum of ``counts`` times the logarithms of the ``tables``."""
        rows, counts = self._tables, counts * self.movable
        by_log = counts - rows.row_sums(counts) * tables * self.movable / (rows.room + _SMALLEST)
        by_scale = TUNING.scale * np.add.reduceat(by_log * centre.effect, self._starts[:-1])
        return np.concatenate([self._gather @ by_log, by_scale])

    def curvatures(self, centre: Centre, cases: Floats) -> Floats:
        """About how firmly so many cases in each entry hold each parameter."""
        by_scale = np.add.reduceat(cases * (TUNING.scale * centre.effect) ** 2, self._starts[:-1])
        return np.concatenate([self._gather.power(2) @ cases, by_scale])


@lru_cache(maxsize=256)
def _block(axes: tuple[tuple[int, bool, bool], ...]) -> sparse.coo_array:
    """The map for one table: the Kronecker product of a map for each axis.

    An axis is its size, whether its states are in order, and whether they share a parameter.
    """
    rows = columns = np.zeros(1, np.int64)
    values, shape = np.ones(1), (1, 1)
    for size, ordered, shared in axes:
        factor = np.eye(size)
        if ordered:
            factor = np.eye(size, size + 1) + np.eye(size, size + 1, 1)
        if shared:
            factor = np.hstack([TUNING.apart * factor, np.ones((size, 1))])
        at = factor.nonzero()
        rows = np.add.outer(rows * size, at[0]).ravel()
        columns = np.add.outer(columns * factor.shape[1], at[1]).ravel()
        values = np.outer(values, factor[at]).ravel()
        shape = shape[0] * size, shape[1] * factor.shape[1]
    return sparse.coo_array((values, (rows, columns)), shape)
