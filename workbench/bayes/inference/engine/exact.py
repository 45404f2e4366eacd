"""Posteriors and expected counts for a batch of cases, by whichever run costs less."""

from __future__ import annotations

import math
import time
from typing import NamedTuple

import numpy as np

from workbench import limits
from workbench.bayes.inference.engine.batch_passing import run_batch
from workbench.bayes.inference.engine.case_by_case import (
    MAXIMA,
    PRODUCTS,
    PROJECTION,
    meet_tables,
    run_each,
)
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, MISSING, Cases
from workbench.bayes.inference.engine.flat_network import Flags, Ints, Model
from workbench.bayes.inference.engine.planning import SLOT, Job, Plan, grow_tree, lay_out
from workbench.bayes.inference.engine.vector_lanes import LANES
from workbench.bayes.model.network import Floats
from workbench.core.errors import Remedy, TooLarge, listing
from workbench.core.progress import heed
from workbench.core.threads import each

_NO_BELIEFS, _NO_COUNTS = np.empty((0, 0)), np.empty(0)
_SMALLEST_BATCH = 8
_MOST_BATCH_CELLS = 500_000
_CELLS_A_TASK = 2**23
_SECONDS_A_CALL = 0.1
_SINGLE_NODE_COST, _SINGLE_CELL_COST = 400, 20
"""What a tree of its own costs a case, for each node and each cell, in cells of a batch."""


class Posteriors(NamedTuple):
    """``beliefs`` has a row for each state of each wanted node, and a column for each case.

    A case's score is -inf if its findings are impossible; its beliefs then mean nothing.
    """

    beliefs: Floats
    scores: Floats
    converged: bool = True


def places_of(model: Model, wanted: Flags) -> Ints:
    """The first row of each wanted node in ``Posteriors.beliefs``, and then the number of rows."""
    if wanted is model.everything:
        return model.state_start
    places = np.zeros(len(wanted) + 1, np.int64)
    np.add.accumulate(model.graph.sizes * wanted, out=places[1:])
    return places


def posteriors(
    model: Model,
    cases: Cases,
    wanted: Flags,
    *,
    likelihood: bool = False,
    maximise: bool = False,
    threads: int = 1,
) -> Posteriors:
    """The beliefs of the wanted nodes. With ``likelihood``, the scores are log P(e).

    With ``maximise``, the beliefs mark the most probable combination, and the scores are its own.
    """
    places, rows = places_of(model, wanted), cases.rows
    checked = model.everything if likelihood or maximise else model.has_zero
    beliefs, scores = np.zeros((places[-1], rows)), np.zeros(rows)
    job = Job(wanted, checked, places, np.ones(rows), beliefs, scores, _NO_COUNTS)
    try:
        _run(model, cases, job, MAXIMA if maximise else PRODUCTS, threads)
    except TooLarge:
        if likelihood or maximise:
            raise
        # The large part may hold only findings that cannot reach the wanted nodes.
        scores[:] = 0
        _run(model, cases, job._replace(checked=~model.everything), PRODUCTS, threads)
    return Posteriors(beliefs, scores)


def expected_counts(
    model: Model, cases: Cases, weights: Floats, threads: int = 1
) -> tuple[Floats, Floats]:
    """The weighted sum of the cases' beliefs in each table entry, and each case's log P(e)."""
    every, scores, counts = model.everything, np.zeros(cases.rows), np.zeros(len(model.tables))
    job = Job(every, every, model.state_start, weights, _NO_BELIEFS, scores, counts)
    _run(model, cases, job, PRODUCTS, threads)
    return counts, scores


def counts_above(model: Model, cases: Cases, weights: Floats, wanted: Flags) -> Floats:
    """Expected counts, of the tables at or above wanted and observed nodes only."""
    scores, counts = np.zeros(cases.rows), np.zeros(len(model.tables))
    job = Job(wanted, model.everything, model.state_start, weights, _NO_BELIEFS, scores, counts)
    _run(model, cases, job, PRODUCTS, 1)
    return counts


def counts_and_beliefs(
    model: Model, cases: Cases, weights: Floats, threads: int = 1
) -> tuple[Floats, Posteriors]:
    """``expected_counts``, with each case's weighted beliefs in the nodes that have findings."""
    every, scores, counts = model.everything, np.zeros(cases.rows), np.zeros(len(model.tables))
    beliefs = np.zeros((model.state_start[-1], cases.rows))
    job = Job(every, every, model.state_start, weights, beliefs, scores, counts)
    _run(model, cases, job, PRODUCTS, threads)
    if len(alone := np.flatnonzero(~beliefs.any(axis=0))):  # A tree of its own gave only counts.
        beliefs[:, alone] = posteriors(model, cases.take(alone), every).beliefs * weights[alone]
    return counts, Posteriors(beliefs, scores)


def family_beliefs(model: Model, cases: Cases, wanted: Flags) -> Posteriors:
    """Each case's belief in each entry of the tables at or above wanted and observed nodes."""
    beliefs, scores = np.zeros((cases.rows, len(model.tables))), np.zeros(cases.rows)
    every, weights = model.everything, np.ones(cases.rows)
    job = Job(wanted, every, model.state_start, weights, _NO_BELIEFS, scores, _NO_COUNTS)
    for case, counts in zip(np.arange(cases.rows)[:, None], beliefs, strict=True):
        _run_each(model, cases, job._replace(counts=counts), case, PRODUCTS)
    return Posteriors(beliefs.T, scores)


def _run(model: Model, cases: Cases, job: Job, mode: int, threads: int) -> None:
    """Fill in the job. Tasks do not depend on the number of threads, so neither do the sums."""
    rows = cases.rows
    if rows < _SMALLEST_BATCH or mode == MAXIMA:
        _run_each(model, cases, job, np.arange(rows), mode)
        return
    plan, cost = _choose(model, cases, job)
    step = LANES * max(4 if plan else 1, int(_CELLS_A_TASK / cost / LANES))
    base = np.ones(plan.cells if plan else 0)
    if plan:
        meet_tables(plan, base, model.tables, PRODUCTS)
        if len(job.counts) and len(job.beliefs):
            plan.links["down"][plan.links["kind"] == SLOT] = True

    def task(first: int) -> Floats:
        counts, end = np.zeros(len(job.counts)), min(first + step, rows)
        left = np.arange(first, end)
        if plan:
            cells = np.zeros(plan.cells if len(counts) else 0)
            run_batch(plan, base, _workspace(plan), cases, job._replace(counts=cells), first, end)
            if len(counts):
                meet_tables(plan, cells, counts, PROJECTION)
            left = left[np.isnan(job.scores[first:end])]
        if len(left):
            _run_each(model, cases, job._replace(counts=counts), left, mode)
        return counts

    for counts in each(task, range(0, rows, step), threads):
        np.add(job.counts, counts, out=job.counts)


def _workspace(plan: Plan) -> Floats:
    """Room for the plan's lanes, starting on a cache line."""
    work = np.empty(plan.size * LANES + 8)
    return work[-(work.__array_interface__["data"][0] // 8) % 8 :]


def _choose(model: Model, cases: Cases, job: Job) -> tuple[Plan | None, float]:
    """One plan for all the cases, unless trees of their own cost less; and the cost of a case."""
    graph, codes = model.graph, cases.codes
    seen = (codes.max(axis=1) != MISSING) | (codes.min(axis=1) != MISSING)
    state = np.where(seen, FIRST_ENTRY, MISSING)
    tree = grow_tree(graph, state, job.wanted, job.checked, min(cases.rows / 200, 30.0))
    alone = float(_SINGLE_NODE_COST * len(state))
    if tree.cells > alone:
        sample = codes[:, :: math.ceil(cases.rows / 8)].T.astype(np.int64, order="C")
        cells = [grow_tree(graph, case, job.wanted, job.checked, 0.0).cells for case in sample]
        alone += _SINGLE_CELL_COST * sum(cells) / len(cells)
    if tree.cells > min(alone, _MOST_BATCH_CELLS, limits.TREE_CELLS):
        return None, alone
    return lay_out(graph, tree, state, job.wanted, len(job.counts) > 0), tree.cells + len(state)


def _run_each(model: Model, cases: Cases, job: Job, chosen: Ints, mode: int) -> None:
    """A kernel cannot be stopped, so it gets more cases at a time only while that is quick."""
    limit, step, case = float(limits.TREE_CELLS), 1, -1
    while len(chosen) and case < 0:
        heed()
        start, some, chosen = time.monotonic(), chosen[:step], chosen[step:]
        case = run_each(model.graph, model.tables, cases, job, some, mode, limit)
        step *= 4 if time.monotonic() - start < _SECONDS_A_CALL else 1
    if case < 0:
        return
    state = cases.codes[:, case].astype(np.int64)
    tree = grow_tree(model.graph, state, job.wanted, job.checked, 1.0)
    scopes = np.split(tree.nodes[tree.scope], tree.scope_start[1:-1])
    widest = max(scopes, key=lambda nodes: np.log(model.graph.sizes[nodes]).sum())
    raise TooLarge(
        f"The network is too densely connected for an exact answer: it needs {tree.cells:.3g} "
        f"cells, and workbench.limits.TREE_CELLS allows {limit:.3g}. The largest clique ties "
        f"{len(widest)} nodes together: {listing(model.names[node] for node in widest)}. Remove "
        "arcs among them, observe some of them, or choose the approximate method for queries."
    ).offering(Remedy("Approximate the answer to a query", "approximate", True))
