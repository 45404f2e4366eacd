"""Hugin's two passes for one case on a tree of its own.

Nothing is rescaled on the way. If a root's total comes out so small that underflow may have
mattered, the way up is run again in logarithms.
"""

from __future__ import annotations

import math

import numpy as np
from numpy import uint64

from workbench.bayes.inference.engine.batch_passing import SMALLEST_TOTAL
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, Cases
from workbench.bayes.inference.engine.flat_network import ZERO
from workbench.bayes.inference.engine.planning import (
    CELLS,
    DOWN,
    FIRST_LINK,
    KIND,
    LENGTH,
    MAP,
    MESSAGE,
    NEXT_LINK,
    NODE,
    ROOT,
    RUN,
    SEPARATOR,
    SLOT,
    SOURCE,
    START,
    TABLE,
    UP,
    VISITED,
    Job,
    Plan,
)
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel

PRODUCTS, LOGARITHMS, MAXIMA, PROJECTION = (ZERO + mode for mode in range(4))
"""How cells and entries combine. ``MAXIMA`` is in logarithms, and keeps only the best cell."""


@kernel
def _meet(plan: Plan, row: int, k: int, cells: Floats, entries: Floats, mode: int) -> None:
    """Multiply a clique's cells by a link's entries or, in projection, add them to the entries."""
    run, inner, maps = uint64(plan.cliques[row, RUN]), uint64(plan.links[k, MAP]), plan.maps
    for i in range(uint64(plan.cliques[row, CELLS]) // run):
        cell = uint64(plan.cliques[row, START]) + i * run
        entry = uint64(plan.links[k, SOURCE]) + maps[inner + run + i]
        if mode == PRODUCTS:
            for j in range(run):
                cells[cell + j] *= entries[entry + maps[inner + j]]
        elif mode == PROJECTION:
            for j in range(run):
                entries[entry + maps[inner + j]] += cells[cell + j]
        else:
            for j in range(run):
                cells[cell + j] += entries[entry + maps[inner + j]]


@kernel
def meet_tables(plan: Plan, cells: Floats, tables: Floats, mode: int) -> None:
    """Multiply the cliques by their tables, or project them onto an array like the tables."""
    for row in range(len(plan.cliques)):
        k = plan.cliques[row, FIRST_LINK]
        while k >= 0:
            if plan.links[k, KIND] == TABLE:
                _meet(plan, row, k, cells, tables, mode)
            k = plan.links[k, NEXT_LINK]


@kernel
def _send(work: Floats, first: int, end: int, mode: int) -> tuple[float, float]:
    """The message for a run of cells, and their sum once they are plain weights."""
    best, total = first, 0.0
    if mode == PRODUCTS:
        for cell in range(uint64(first), uint64(end)):
            total += work[cell]
        return total, total
    for cell in range(first, end):
        if work[cell] > work[best]:
            best = cell
    peak = work[best]
    for cell in range(first, end):
        dropped = peak == -np.inf or (mode == MAXIMA and cell != best)
        work[cell] = 0.0 if dropped else math.exp(work[cell] - peak)
        total += work[cell]
    return peak + np.log(total), total


@kernel
def _collect(plan: Plan, cases: Cases, case: int, work: Floats, mode: int) -> float:
    """Pass messages to the roots, and return log P(e); NaN if it underflows."""
    cliques, links, score = plan.cliques, plan.links, 0.0
    for row in range(len(cliques)):
        k = cliques[row, FIRST_LINK]
        while k >= 0:
            if links[k, UP]:
                for state in range(links[k, LENGTH] if links[k, KIND] == SLOT else 0):
                    weight = cases.pool[FIRST_ENTRY - cases.codes[links[k, NODE], case] + 1 + state]
                    work[links[k, SOURCE] + state] = weight if mode == PRODUCTS else np.log(weight)
                _meet(plan, row, k, work, work, mode)
            k = links[k, NEXT_LINK]
        message, separator = cliques[row, MESSAGE], cliques[row, SEPARATOR]
        first, rest = cliques[row, START], cliques[row, CELLS] // separator
        for entry in range(message, message + separator):
            work[entry], work[entry + separator] = _send(work, first, first + rest, mode)
            first += rest
        if cliques[row, ROOT] and mode != PRODUCTS:
            score += work[message]
        elif cliques[row, ROOT]:
            score += np.log(work[message]) if work[message] >= SMALLEST_TOTAL else np.nan
    return score


@kernel
def _distribute(plan: Plan, work: Floats, job: Job, case: int) -> None:
    """Pass down beliefs that sum to the case's weight, and copy out those of the wanted slots."""
    cliques, links = plan.cliques, plan.links
    for row in range(len(cliques) - 1, -1, -1):
        if not cliques[row, VISITED]:
            continue
        message, separator = cliques[row, MESSAGE], cliques[row, SEPARATOR]
        first, rest = uint64(cliques[row, START]), uint64(cliques[row, CELLS] // separator)
        if cliques[row, ROOT]:
            work[message] = job.weights[case]
        for entry in range(message, message + separator):
            scale = work[entry] / work[entry + separator] if work[entry + separator] > 0 else 0.0
            for cell in range(first, first + rest):
                work[cell] *= scale
            first += rest
        k = cliques[row, FIRST_LINK]
        while k >= 0:
            if links[k, DOWN]:
                source = links[k, SOURCE]
                for entry in range(uint64(source), uint64(source + links[k, LENGTH])):
                    work[entry] = 0.0
                _meet(plan, row, k, work, work, PROJECTION)
                for state in range(links[k, LENGTH] if links[k, KIND] == SLOT else 0):
                    job.beliefs[job.places[links[k, NODE]] + state, case] = work[source + state]
            k = links[k, NEXT_LINK]


@kernel
def run_case(plan: Plan, tables: Floats, cases: Cases, job: Job, case: int, mode: int) -> None:
    work, factors, score = np.empty(plan.size), tables, 0.0
    for _ in range(2):
        if mode != PRODUCTS:
            factors = np.empty(len(tables))
            for entry in range(len(tables)):
                factors[entry] = np.log(tables[entry])
        for cell in range(uint64(plan.cells)):
            work[cell] = mode == PRODUCTS
        meet_tables(plan, work, factors, mode)
        score = _collect(plan, cases, case, work, mode)
        if not math.isnan(score):
            break
        mode = LOGARITHMS
    for entry in plan.settled:
        score += np.log(tables[entry])
    job.scores[case] = score
    if score > -np.inf:
        _distribute(plan, work, job, case)
    if score > -np.inf and len(job.counts):
        meet_tables(plan, work, job.counts, PROJECTION)
        for entry in plan.settled:
            job.counts[entry] += job.weights[case]
