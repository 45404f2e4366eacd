"""Learn a network's tables by expectation-maximisation."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.reasoned import remarks, require_decided
from workbench.bayes.columns.sources import Weights, is_distributed
from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.learning.allowance import allowance
from workbench.bayes.learning.expectation import Sums, TrainingData
from workbench.bayes.learning.fit import LIKELIHOOD, PREDICTION, Candidate, Fit, Step
from workbench.bayes.learning.maximisation import Tables
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.node import is_uniform
from workbench.core.arguments import Amount, Count, Numbers, Whole, checked
from workbench.core.errors import ImpossibleEvidence, WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.core.threads import thread_count
from workbench.core.words import counted

if TYPE_CHECKING:
    from workbench.bayes.learning.on_dask import ClusterData

MAX_ITERATIONS, TOLERANCE, SMOOTHING = 100, 1e-6, 0.5
_LATENT_STARTS, _MOST_SAMPLED = 5, 20_000
_COUNTING_SHARE = 0.3
"""The share of the work that EM is taken to be, if tuning follows."""

Objective = Literal["auto", "likelihood", "prediction"]


@checked
def learn(
    network: Network,
    table: Any,
    *,
    weights: Weights = None,
    objective: Objective = "auto",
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
        ``objective``: ``"likelihood"`` makes each table the frequencies of its cases.
            ``"prediction"`` then tunes the tables, and the sharpness of suggested fuzzy states, to
            predict the network's target. ``"auto"`` does so if it was suggested for that target.
        ``max_iterations``: The most that each start may take.
        ``tolerance``: A start ends when the objective gains less than this share of itself. With
            0, it runs all its iterations.
        ``seed``: For the random starts, and the cases that tuning holds out.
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
        objective=objective,
        max_iterations=max_iterations,
        tolerance=tolerance,
        seed=seed,
        smoothing=smoothing,
        restarts=restarts,
        fixed_rows=fixed_rows,
        fixes=fixes,
        threads=threads,
    ):
        progress(fit.share, fit.stage)
        if stop and stop():
            break
    return fit


@checked
def learning_steps(
    network: Network,
    table: Any,
    *,
    weights: Weights = None,
    objective: Objective = "auto",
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

    ``network``, ``table``, ``weights``, ``objective``, ``max_iterations``, ``tolerance``,
    ``seed``, ``smoothing``, ``restarts``, ``fixed_rows``, ``fixes`` and ``threads`` are those of
    ``wb.learn``. Returns an iterator over the best fit so far, after each iteration.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> coin = wb.Network([wb.Node("coin", ["heads", "tails"])])
    >>> throws = pd.DataFrame({"coin": ["heads", "heads", "heads", "tails"]})
    >>> [fit.converged for fit in learning_steps(coin, throws)]
    [False, True]
    """
    target = _target(network, objective)
    ramps = _open_ramps(network, target, fixed_rows or {})
    data = _open(origin.unstretched(network, ramps), table, fixes, threads, weights)
    if objective == PREDICTION and not data.match.observed(target or ""):
        raise WorkbenchError(f"No row shows {target}, so nothing can be tuned to predict it.")
    hidden = tuple(name for name in network.nodes if not data.match.observed(name))
    kept = _kept(network, hidden, fixed_rows or {})
    start = origin.with_priors_restored(network)
    if kept:
        start = start.with_nodes(*(replace(network.nodes[name], frozen=True) for name in kept))
    tables = Tables(start, smoothing, fixed_rows or {}, hidden)
    starts = restarts or (_LATENT_STARTS if tables.has_latent else 1)
    generator = np.random.default_rng(seed)
    settings: dict[str, Any] = {"objective": objective, "seed": seed, "smoothing": smoothing}
    settings |= {"max_iterations": max_iterations, "tolerance": tolerance, "restarts": restarts}
    settings |= {"fixed_rows": fixed_rows, "fixes": fixes}
    rows = _sample(data, seed) if target or origin.recipe(network) else None
    steps: list[Step] = []
    best, free = None, tables.given.split(tables.free)
    for restart in range(starts):
        model = tables.start(generator, first=restart == 0)
        sums = _expect(data, model)
        before = sums.log_likelihood + tables.log_prior(model)
        for iteration in range(1, max_iterations + 1):
            model = tables.maximise(model, sums.counts)
            sums = _expect(data, model)
            reached = sums.log_likelihood + tables.log_prior(model)
            converged = reached - before <= tolerance * abs(reached)
            steps.append(Step(restart, iteration, sums.log_likelihood, reached))
            if best is None or best.step.restart == restart or reached > best.step.objective:
                best = Candidate(steps[-1], model, sums, converged)
            finished = converged and tolerance > 0
            share = (restart + (1 if finished else iteration / max_iterations)) / starts
            fit = Fit(
                network,
                data.match,
                hidden,
                share * (_COUNTING_SHARE if target else 1),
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
                _allowance=allowance(data.encoder, best.model, rows),
                _settings=settings,
            )
            yield fit
            if finished:
                break
            before = reached
    if target is not None:
        # Most learning needs no optimiser, so it need not wait for one to be imported.
        from workbench.bayes.learning.for_target import Tuner

        tuner = Tuner(data, tables, target, ramps, seed, thread_count(threads))
        for share in tuner.steps(fit._best.model, fit._best.sums.counts):
            yield replace(fit, share=_COUNTING_SHARE + (1 - _COUNTING_SHARE) * share, _tuning=True)
        if tuned := tuner.tuned:
            if tuned.network is not data.encoder.network:
                data = _open(tuned.network, table, fixes, threads, weights)
            sums = _expect(data, tuned.model)
            step = fit._best.step._replace(log_likelihood=sums.log_likelihood)
            best = Candidate(step, tuned.model, sums, fit.converged)
            fit = replace(fit, _untuned=replace(fit, share=1.0))
            fit = replace(fit, match=data.match, _best=best, tuned_for=target, ridge=tuned.ridge)
            fit = replace(fit, _allowance=allowance(data.encoder, tuned.model, rows))
        yield replace(fit, share=1.0)


def _sample(data: TrainingData | ClusterData, seed: int) -> pd.DataFrame:
    """The rows in which a fit looks for what its answers leave unexplained."""
    count = min(data.rows, _MOST_SAMPLED)
    return data.sample(np.sort(np.random.default_rng(seed).choice(data.rows, count, replace=False)))


def _target(network: Network, objective: Objective) -> str | None:
    """The node to tune the tables for, if any."""
    if objective == PREDICTION and network.target is None:
        raise WorkbenchError("Tuning for prediction needs a target. Choose the node to predict.")
    if objective != "auto":
        return None if objective == LIKELIHOOD else network.target
    return network.target if origin.is_for_target(network) else None


def _open_ramps(network: Network, target: str | None, fixed_rows: Collection[str]) -> list[str]:
    """The nodes whose fuzzy states came from data, and are not those of anybody's table."""
    recipe = origin.recipe(network)
    if not recipe or not (target or recipe.stretched):
        return []
    given = [node for node in network.nodes.values() if node.frozen or node.prior_strength]
    given += map(network.node, fixed_rows)
    fixed = {target, *(name for node in given for name in (node.name, *node.parents))}
    return [
        name
        for name, node in network.nodes.items()
        if name not in fixed
        and recipe.has_cut(node)
        and not (node.binding or any(curve.iri for curve in node.memberships))
    ]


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
