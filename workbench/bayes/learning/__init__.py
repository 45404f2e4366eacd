"""Learn a network's tables by expectation-maximisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.sources import is_distributed
from workbench.bayes.inference.engine.flat_network import Model, model_of
from workbench.bayes.inference.engine.planning import ancestral
from workbench.bayes.learning.expectation import Sums, TrainingData
from workbench.bayes.learning.fit import Candidate, Fit, Step
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import require
from workbench.core.errors import ImpossibleEvidence, WorkbenchError, listing
from workbench.core.progress import Progress, silent

if TYPE_CHECKING:
    from workbench.bayes.learning.cluster import ClusterData

_LATENT_STARTS = 5
_LIFT = 1e-3
"""The share of a starting row that is spread evenly if it has a zero, which EM cannot leave."""


class Settings(TypedDict, total=False):
    """The keywords that ``learn`` passes to ``learning_steps``."""

    max_iterations: int
    tolerance: float
    seed: int
    smoothing: float
    restarts: int | None
    fixed_rows: Mapping[str, ArrayLike] | None
    fixes: Fixes | None
    threads: int | None


def learn(
    network: Network,
    table: Any,
    *,
    progress: Progress = silent,
    stop: Callable[[], bool] | None = None,
    **settings: Unpack[Settings],
) -> Fit:
    """Fit the tables to every row of a DataFrame, a file or a Dask DataFrame.

    A cell is missing, a state, a number on a fuzzy node, or an uncertain report: a mapping of
    states to likelihoods. ``learning_steps`` describes the settings. As soon as ``stop()`` is
    true, the best tables so far are returned.

    >>> import pandas as pd
    >>> from workbench import Node
    >>> coin = Network([Node("coin", ("heads", "tails"))])
    >>> throws = pd.DataFrame({"coin": ["heads", "heads", "heads", "tails"]})
    >>> learn(coin, throws, smoothing=0).network.nodes["coin"].cpt.tolist()
    [0.75, 0.25]
    """
    for fit in learning_steps(network, table, **settings):
        progress(fit.share, f"Learning: log-likelihood {fit.log_likelihood:,.1f}")
        if stop and stop():
            break
    return fit


def learning_steps(
    network: Network,
    table: Any,
    *,
    max_iterations: int = 100,
    tolerance: float = 1e-6,
    seed: int = 0,
    smoothing: float = 0.5,
    restarts: int | None = None,
    fixed_rows: Mapping[str, ArrayLike] | None = None,
    fixes: Fixes | None = None,
    threads: int | None = None,
) -> Iterator[Fit]:
    """The best fit so far, after each iteration.

    A start ends when the objective gains less than the share ``tolerance`` of itself; with 0, it
    runs all ``max_iterations``. ``smoothing`` is added to every count of a node that has no
    ``prior_strength``. ``restarts`` is the number of starts: by default one, or five if a node
    is latent. ``fixed_rows`` marks, by node, combinations of parents whose rows must not change.
    ``fixes`` are those of ``match_columns``.
    """
    require(network, Network)
    _check(max_iterations=(max_iterations, 1), tolerance=(tolerance, 0), smoothing=(smoothing, 0))
    _check(restarts=(1 if restarts is None else restarts, 1))
    data = _open(network, table, fixes, threads)
    hidden = tuple(name for name in network.nodes if not data.match.observed(name))
    tables = _Tables(origin.with_priors_restored(network), smoothing, fixed_rows or {}, hidden)
    starts = restarts or (_LATENT_STARTS if tables.has_latent else 1)
    generator = np.random.default_rng(seed)
    steps: list[Step] = []
    best = None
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
            )
            if finished:
                break
            before = objective


def _check(**settings: tuple[float, float]) -> None:
    for name, (value, least) in settings.items():
        if not least <= value < np.inf:
            raise WorkbenchError(f"{name} must be {least} or more, not {value}.")


def _open(
    network: Network, table: Any, fixes: Fixes | None, threads: int | None
) -> TrainingData | ClusterData:
    data: TrainingData | ClusterData
    if is_distributed(table):
        from workbench.bayes.learning.cluster import ClusterData

        data = ClusterData(network, table, fixes)
    else:
        data = TrainingData(network, table, fixes, threads)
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
            f"{sums.impossible:,} rows{which} cannot happen under the frozen tables of "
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
        fixed_rows: Mapping[str, ArrayLike],
        hidden: tuple[str, ...],
    ) -> None:
        self.given = model = model_of(network)
        nodes, lengths = network.nodes.values(), np.diff(model.graph.table_start)
        self.widths = np.repeat(model.graph.sizes, lengths // model.graph.sizes)
        self.firsts = self.widths.cumsum() - self.widths
        self.free = np.repeat([not node.frozen for node in nodes], lengths)
        for name, rows in fixed_rows.items():
            free = model.split(self.free)[network.node(name).name]
            if np.size(rows) != free[..., 0].size:
                raise WorkbenchError(f"Mark each of the {free[..., 0].size} rows of {name}.")
            free[np.asarray(rows, bool).reshape(free.shape[:-1])] = False
        strengths = np.repeat([node.prior_strength for node in nodes], lengths)
        self.prior = np.where(strengths > 0, strengths * model.tables, smoothing) * self.free

        # A hidden node with nothing observed below it has no effect on the fit.
        unseen = model.flags(hidden)
        latent = unseen & ancestral(model.graph, ~unseen) if hidden else unseen
        touched = np.logical_or.reduceat(latent[model.graph.family], model.graph.family_start[:-1])
        self.shaken = np.repeat(touched, lengths) & self.free
        self.has_latent = bool(self.shaken.any())
        self.symmetric = any(_is_symmetric(network, model.names[i]) for i in np.flatnonzero(latent))

    def _row_sums(self, entries: Floats) -> Floats:
        return np.repeat(np.add.reduceat(entries, self.firsts), self.widths)

    def start(self, generator: np.random.Generator, *, first: bool) -> Model:
        """The given tables, or random ones where a restart or a latent node needs them."""
        tables = self.given.tables
        lifted = self.free & (self._row_sums((tables == 0).astype(float)) > 0)
        even = 1 / np.repeat(self.widths, self.widths)
        tables = np.where(lifted, (1 - _LIFT) * tables + _LIFT * even, tables)
        if self.symmetric or not first:
            drawn = generator.gamma(2.0, size=len(tables))
            shaken = self.shaken if self.has_latent else self.free
            tables = np.where(shaken, drawn / self._row_sums(drawn), tables)
        return self.given.with_tables(tables)

    def maximise(self, model: Model, counts: Floats) -> Model:
        """The best tables for these counts. A row with no count at all stays as it is."""
        weights = counts + self.prior
        totals = self._row_sums(weights)
        tables = np.divide(weights, totals, out=model.tables.copy(), where=self.free & (totals > 0))
        return model.with_tables(tables)

    def log_prior(self, model: Model) -> float:
        counted = self.prior > 0
        return float((self.prior[counted] * np.log(model.tables[counted])).sum())


def _is_symmetric(network: Network, name: str) -> bool:
    """Whether the children's tables treat two of a node's states alike, which EM would preserve."""
    children = [network.nodes[child] for child in network.children(name)]
    size = len(network.nodes[name].states)
    effects = [np.moveaxis(c.cpt, c.parents.index(name), 0).reshape(size, -1) for c in children]
    return len(np.unique(np.hstack(effects), axis=0)) < size
