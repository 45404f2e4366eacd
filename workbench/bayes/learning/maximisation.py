"""The M-step: the best tables for given counts, where some entries may not change."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from workbench.bayes.inference.engine.flat_network import Model, model_of
from workbench.bayes.inference.engine.planning import ancestral
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.node import is_uniform
from workbench.core.errors import WorkbenchError

_LIFT = 1e-3
"""The share of a starting row that is spread evenly if it has a zero, which EM cannot leave."""


class Tables:
    """The M-step and the starting points, over all of a network's table entries at once."""

    def __init__(
        self,
        network: Network,
        smoothing: float,
        fixed_rows: Mapping[str, Floats],
        hidden: tuple[str, ...],
    ) -> None:
        self.given = model = model_of(network)
        nodes, lengths = network.nodes.values(), np.diff(model.graph.table_start)
        self.widths = np.repeat(model.graph.sizes, lengths // model.graph.sizes)
        self.firsts = self.widths.cumsum() - self.widths
        self.free = np.repeat([not node.frozen for node in nodes], lengths)
        for name, rows in fixed_rows.items():
            free = model.split(self.free)[network.node(name).name]
            if rows.size not in (free.size, free[..., 0].size):
                raise WorkbenchError(f"Mark each of the {free[..., 0].size} rows of {name}.")
            free &= rows.reshape(*free.shape[:-1], -1) == 0
        self.room = np.maximum(1 - self.row_sums(model.tables * ~self.free), 0)
        """For each entry, the probability that the fixed ones in its row leave over."""
        strengths = np.repeat([node.prior_strength for node in nodes], lengths)
        self.prior = np.where(strengths > 0, strengths * model.tables, smoothing) * self.free

        # A hidden node with nothing observed below it has no effect on the fit.
        unseen = model.flags(hidden)
        latent = unseen & ancestral(model.graph, ~unseen) if hidden else unseen
        touched = np.logical_or.reduceat(latent[model.graph.family], model.graph.family_start[:-1])
        alike = {model.names[i] for i in np.flatnonzero(latent)}
        alike = {name for name in alike if _is_symmetric(network, name)}
        blank = [
            bool(near) and (node.latent or is_uniform(node) or not alike.isdisjoint(node.parents))
            for node, near in zip(nodes, touched, strict=True)
        ]
        self.shaken = np.repeat(blank, lengths) & self.free
        self.has_latent, self.symmetric = bool(self.shaken.any()), bool(alike)

    def row_sums(self, entries: Floats) -> Floats:
        return np.repeat(np.add.reduceat(entries, self.firsts), self.widths)

    def start(self, generator: np.random.Generator, *, first: bool) -> Model:
        """The given tables, or random ones where a restart or a latent node needs them."""
        tables = self.given.tables
        lifted = self.free & (self.row_sums(1.0 * (self.free & (tables == 0))) > 0)
        even = self.shared(np.ones(len(tables)), tables)
        tables = np.where(lifted, (1 - _LIFT) * tables + _LIFT * even, tables)
        if (self.symmetric and self.has_latent) or not first:
            drawn = self.shared(generator.gamma(2.0, size=len(tables)), tables)
            tables = np.where(self.shaken if self.has_latent else self.free, drawn, tables)
        return self.given.with_tables(tables)

    def maximise(self, model: Model, counts: Floats) -> Model:
        """The best tables for these counts."""
        return model.with_tables(self.shared(counts + self.prior, model.tables))

    def shared(self, weights: Floats, tables: Floats) -> Floats:
        """Share each row's room among its free entries. A row with no weight stays as it is."""
        totals, room = self.row_sums(weights * self.free), weights * self.room
        return np.divide(room, totals, out=tables.copy(), where=self.free & (totals > 0))

    def log_prior(self, model: Model) -> float:
        counted = self.prior > 0
        return float((self.prior[counted] * np.log(model.tables[counted])).sum())


def _is_symmetric(network: Network, name: str) -> bool:
    """Whether the children's tables treat two of a node's states alike, which EM would preserve."""
    children = [network.nodes[child] for child in network.children(name)]
    size = len(network.nodes[name].states)
    effects = [np.moveaxis(c.cpt, c.parents.index(name), 0).reshape(size, -1) for c in children]
    return len(np.unique(np.hstack(effects), axis=0)) < size
