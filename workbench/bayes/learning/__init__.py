"""Learn a network's tables by expectation-maximisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.reasoned import remarks, require_decided
from workbench.bayes.columns.sources import Weights, is_distributed
from workbench.bayes.editing import is_uniform
from workbench.bayes.inference.engine.flat_network import Model, model_of
from workbench.bayes.inference.engine.planning import ancestral
from workbench.bayes.learning.expectation import Sums, TrainingData
from workbench.bayes.learning.fit import Candidate, Fit, Step
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import Amount, Count, Numbers, Whole, checked
from workbench.core.errors import ImpossibleEvidence, WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.core.words import counted

if TYPE_CHECKING:
    from workbench.bayes.learning.on_dask import ClusterData

MAX_ITERATIONS, TOLERANCE, SMOOTHING = 100, 1e-6, 0.5
_LATENT_STARTS = 5
_LIFT = 1e-3
"""The share of a starting row that is spread evenly if it has a zero, which EM cannot leave."""


@checked
def learn(
    network: Network,
    table: Any,
    *,
    weights: Weights = None,
    max_iterations: Count = MAX_ITERATIONS,
    tolerance: Amount = TOLERANCE,
    seed: Whole = 0,
    smoothing: Amount = SMOOTHING,
    restarts: Count | None = None,
    fixed_rows: Mapping[str, Numbers] | None = None,
    fixes: Fixes | None = None,
    threads: Count | None = None,
    progress: Progress = silent,
    stop: Callable[[], bool] | None = None,
) -> Fit:
    """Fit a network's tables to cases by expectation-maximisation, using every row.

    A cell is missing, a state, a number on a fuzzy node, or an uncertain report: a mapping of
    states to likelihoods.

    Args:
        ``network``: Its nodes and arcs stay as they are, and so do its frozen tables, and the
            table of a node that no row observes, unless that node is latent or a prior.
        ``table``: The cases, as a DataFrame, the path of a file or a Dask DataFrame.
        ``weights``: How many cases each row stands for: a column's name, or a number for each row.
        ``max_iterations``: The most that each start may take.
        ``tolerance``: A start ends when the objective gains less than this share of itself. With
            0, it runs all its iterations.
        ``seed``: For the random starts.
        ``smoothing``: The cases added to each cell of a table that is not an expert's prior.
        ``restarts``: The number of starts: by default one, or five if a node is latent.
        ``fixed_rows``: By node, True for each row of its table that must not change. Give a flag
            for each cell to keep single probabilities; the others share what those leave.
        ``fixes``: Corrections to the columns and values, as in ``match_columns``.
        ``threads``: How many cores to use; by default all. The result does not depend on it.
        ``progress``: Called with the share that is done and the step at hand.
        ``stop``: Called after each iteration. Once it is true, the best tables so far are kept.

    Returns a fit, with the learned ``.network``, a ``.history`` of the iterations, the expected
    ``.counts`` by node, each row's ``.row_log_likelihood`` and the ``.match`` of the columns.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> coin = wb.Network([wb.Node("coin", ["heads", "tails"])])
    >>> throws = pd.DataFrame({"coin": ["heads", "heads", "heads", "tails"]})
    >>> wb.learn(coin, throws, smoothing=0).network.nodes["coin"].cpt.tolist()
    [0.75, 0.25]
    """
    for fit in learning_steps(
        network,
        table,
        weights=weights,
        max_iterations=max_iterations,
        tolerance=tolerance,
        seed=seed,
        smoothing=smoothing,
        restarts=restarts,
        fixed_rows=fixed_rows,
        fixes=fixes,
        threads=threads,
    ):
        progress(fit.share, f"Learning: log-likelihood {fit.log_likelihood:,.1f}")
        if stop and stop():
            break
    return fit


@checked
def learning_steps(
    network: Network,
    table: Any,
    *,
    weights: Weights = None,
    max_iterations: Count = MAX_ITERATIONS,
    tolerance: Amount = TOLERANCE,
    seed: Whole = 0,
    smoothing: Amount = SMOOTHING,
    restarts: Count | None = None,
    fixed_rows: Mapping[str, Numbers] | None = None,
    fixes: Fixes | None = None,
    threads: Count | None = None,
) -> Iterator[Fit]:
    """Learn one iteration at a time, to watch a fit or to end it by a rule of your own.

    ``network``, ``table``, ``weights``, ``max_iterations``, ``tolerance``, ``seed``,
    ``smoothing``, ``restarts``, ``fixed_rows``, ``fixes`` and ``threads`` are those of
    ``wb.learn``. Returns an iterator over the best fit so far, after each iteration.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> coin = wb.Network([wb.Node("coin", ["heads", "tails"])])
    >>> throws = pd.DataFrame({"coin": ["heads", "heads", "heads", "tails"]})
    >>> [fit.converged for fit in learning_steps(coin, throws)]
    [False, True]
    """
    data = _open(network, table, fixes, threads, weights)
    hidden = tuple(name for name in network.nodes if not data.match.observed(name))
    kept = _kept(network, hidden, fixed_rows or {})
    start = origin.with_priors_restored(network)
    if kept:
        start = start.with_nodes(*(replace(network.nodes[name], frozen=True) for name in kept))
    tables = _Tables(start, smoothing, fixed_rows or {}, hidden)
    starts = restarts or (_LATENT_STARTS if tables.has_latent else 1)
    generator = np.random.default_rng(seed)
    steps: list[Step] = []
    best, free = None, tables.given.split(tables.free)
    for restart in range(starts):
        model = tables.start(generator, first=restart == 0)
        sums = _expect(data, model)
        before = sums.log_likelihood + tables.log_prior(model)
        for iteration in range(1, max_iterations + 1):
            model = tables.maximise(model, sums.counts)
            sums = _expect(data, model)
            objective = sums.log_likelihood + tables.log_prior(model)
            converged = objective - before <= tolerance * abs(objective)
            steps.append(Step(restart, iteration, sums.log_likelihood, objective))
            if best is None or best.step.restart == restart or objective > best.step.objective:
                best = Candidate(steps[-1], model, sums, converged)
            finished = converged and tolerance > 0
            share = (restart + (1 if finished else iteration / max_iterations)) / starts
            yield Fit(
                network,
                data.match,
                hidden,
                share,
                best,
                steps,
                len(steps),
                tables.prior,
                data.index,
                kept,
                data.total,
                weights,
                free,
                remarks(table),
            )
            if finished:
                break
            before = objective


def _kept(
    network: Network, hidden: tuple[str, ...], fixed_rows: Mapping[str, Floats]
) -> tuple[str, ...]:
    """The unobserved nodes whose tables somebody gave, or earlier cases showed."""
    open_to_change = {*origin.guessed_nodes(network), *(network.node(n).name for n in fixed_rows)}
    return tuple(
        node.name
        for node in map(network.nodes.__getitem__, hidden)
        if not (node.latent or node.frozen or node.prior_strength or is_uniform(node))
        and node.name not in open_to_change
    )


def _open(
    network: Network, table: Any, fixes: Fixes | None, threads: int | None, weights: Weights
) -> TrainingData | ClusterData:
    require_decided(table)
    data: TrainingData | ClusterData
    if is_distributed(table):
        from workbench.bayes.learning.on_dask import ClusterData

        data = ClusterData(network, table, fixes, weights)
    else:
        data = TrainingData(network, table, fixes, threads, weights, ranging=True)
    data.encoder.refuse_near_misses()
    if not any(map(data.match.observed, data.match.columns)):
        state = "every cell that matches a node is missing" if data.rows else "it has no rows"
        raise WorkbenchError(f"There is nothing to learn from this table: {state}.")
    return data


def _expect(data: TrainingData | ClusterData, model: Model) -> Sums:
    sums = data.sums(model)
    if sums.impossible:
        strict = [name for name, zero in zip(model.names, model.has_zero, strict=True) if zero]
        which = ""
        if sums.scores is not None and data.index is not None:
            which = f" ({listing(data.index[sums.scores == -np.inf])})"
        raise ImpossibleEvidence(
            f"{counted(sums.impossible, 'row')}{which} cannot happen under the frozen tables of "
            f"{listing(strict)}. Correct those rows, or unfreeze a table or soften its zeros.",
            strict,
        )
    return sums


class _Tables:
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
        self.room = np.maximum(1 - self._row_sums(model.tables * ~self.free), 0)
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

    def _row_sums(self, entries: Floats) -> Floats:
        return np.repeat(np.add.reduceat(entries, self.firsts), self.widths)

    def start(self, generator: np.random.Generator, *, first: bool) -> Model:
        """The given tables, or random ones where a restart or a latent node needs them."""
        tables = self.given.tables
        lifted = self.free & (self._row_sums(1.0 * (self.free & (tables == 0))) > 0)
        even = self._shared(np.ones(len(tables)), tables)
        tables = np.where(lifted, (1 - _LIFT) * tables + _LIFT * even, tables)
        if (self.symmetric and self.has_latent) or not first:
            drawn = self._shared(generator.gamma(2.0, size=len(tables)), tables)
            tables = np.where(self.shaken if self.has_latent else self.free, drawn, tables)
        return self.given.with_tables(tables)

    def maximise(self, model: Model, counts: Floats) -> Model:
        """The best tables for these counts."""
        return model.with_tables(self._shared(counts + self.prior, model.tables))

    def _shared(self, weights: Floats, tables: Floats) -> Floats:
        """Share each row's room among its free entries. A row with no weight stays as it is."""
        totals, room = self._row_sums(weights * self.free), weights * self.room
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
