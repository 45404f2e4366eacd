"""Hugin's two passes for each case on a tree of its own, from which its hard findings are gone.

Nothing is rescaled on the way. If a root's total comes out so small that underflow may have
mattered, the way up is run again in logarithms.
"""

from __future__ import annotations

import math

import numpy as np
from numpy import uint64

from workbench.bayes.inference.engine.batch_passing import SMALLEST_TOTAL
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, Cases
from workbench.bayes.inference.engine.flat_network import ZERO, Graph, Ints
from workbench.bayes.inference.engine.planning import (
    SLOT,
    TABLE,
    Job,
    Plan,
    Tree,
    grow_tree,
    lay_out,
)
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel

PRODUCTS, LOGARITHMS, MAXIMA, PROJECTION = (ZERO + mode for mode in range(4))
"""How cells and entries combine. ``MAXIMA`` is in logarithms, and keeps only the best cell."""
_CELLS_A_PLAN = 30
"""What planning a tree costs for each node of the network, in cells of a tree."""


@kernel
def _meet(plan: Plan, row: int, k: int, cells: Floats, entries: Floats, mode: int) -> None:
    """Multiply a clique's cells by a link's entries or, in projection, add them to the entries."""
    run, inner, maps = uint64(plan.cliques[row].run), uint64(plan.links[k].map), plan.maps
    for i in range(uint64(plan.cliques[row].cells) // run):
        cell = uint64(plan.cliques[row].start) + i * run
        entry = uint64(plan.links[k].source) + maps[inner + run + i]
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
        k = plan.cliques[row].link
        while k >= 0:
            if plan.links[k].kind == TABLE:
                _meet(plan, row, k, cells, tables, mode)
            k = plan.links[k].next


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
        k = cliques[row].link
        while k >= 0:
            if links[k].up:
                for state in range(links[k].length if links[k].kind == SLOT else 0):
                    weight = cases.pool[FIRST_ENTRY - cases.codes[links[k].node, case] + 1 + state]
                    work[links[k].source + state] = weight if mode == PRODUCTS else np.log(weight)
                _meet(plan, row, k, work, work, mode)
            k = links[k].next
        message, separator = cliques[row].message, cliques[row].separator
        first, rest = cliques[row].start, cliques[row].cells // separator
        for entry in range(message, message + separator):
            work[entry], work[entry + separator] = _send(work, first, first + rest, mode)
            first += rest
        if cliques[row].root and mode != PRODUCTS:
            score += work[message]
        elif cliques[row].root:
            score += np.log(work[message]) if work[message] >= SMALLEST_TOTAL else np.nan
    return score


@kernel
def _distribute(plan: Plan, work: Floats, job: Job, case: int) -> None:
    """Pass down beliefs that sum to the case's weight, and copy out those of the wanted slots."""
    cliques, links = plan.cliques, plan.links
    for row in range(len(cliques) - 1, -1, -1):
        if not cliques[row].visited:
            continue
        message, separator = cliques[row].message, cliques[row].separator
        first, rest = uint64(cliques[row].start), uint64(cliques[row].cells // separator)
        if cliques[row].root:
            work[message] = job.weights[case]
        for entry in range(message, message + separator):
            scale = work[entry] / work[entry + separator] if work[entry + separator] > 0 else 0.0
            for cell in range(first, first + rest):
                work[cell] *= scale
            first += rest
        k = cliques[row].link
        while k >= 0:
            if links[k].down:
                source = links[k].source
                for entry in range(uint64(source), uint64(source + links[k].length)):
                    work[entry] = 0.0
                _meet(plan, row, k, work, work, PROJECTION)
                for state in range(links[k].length if links[k].kind == SLOT else 0):
                    job.beliefs[job.places[links[k].node] + state, case] = work[source + state]
            k = links[k].next


@kernel
def _run_case(plan: Plan, tables: Floats, cases: Cases, job: Job, case: int, mode: int) -> None:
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


@kernel
def _cover(graph: Graph, state: Ints, job: Job, whole: Tree, limit: float) -> list[Tree]:
    """Trees that between them hold every wanted node: the whole one, or several that cost less.

    A node's parents need not share a clique unless the node or something below it matters, so the
    trees for single targets can be far smaller than the one for all.
    """
    count = len(state)
    budget = whole.cells if whole.cells <= limit else 100 * limit
    lowest, left = job.wanted.copy(), job.wanted.copy()
    for node in range(count):
        if whole.active[node]:
            for i in range(graph.family_start[node], graph.family_start[node + 1] - 1):
                lowest[graph.family[i]] = False
    for node in range(count):
        left[node] &= state[node] < 0
        budget -= _CELLS_A_PLAN * count * (lowest[node] and left[node])
    trees = [whole]
    for turn in range(2 * count):
        node = turn % count
        if budget > 0 and left[node] and (lowest[node] or turn >= count):
            single = np.zeros(count, np.bool_)
            single[node] = True
            tree = grow_tree(graph, state, single, job.checked, 1.0)
            budget -= tree.cells if tree.cells <= limit else np.inf
            trees.append(tree)
            for member in tree.nodes:
                left[member] = False
    return trees[1:] if budget > 0 and len(trees) > 1 else trees[:1]


@kernel
def run_each(
    graph: Graph, tables: Floats, cases: Cases, job: Job, chosen: Ints, mode: int, limit: float
) -> int:
    """Run the chosen cases. Return the first whose tree has over ``limit`` cells, or else -1."""
    state = graph.sizes.copy()
    for case in chosen:
        for node in range(len(state)):
            state[node] = cases.codes[node, case]
        whole = grow_tree(graph, state, job.wanted, job.checked, 1.0)
        trees = [whole]
        if whole.cells > _CELLS_A_PLAN * len(state) and not len(job.counts) and mode != MAXIMA:
            trees = _cover(graph, state, job, whole, limit)
        for tree in trees:
            if tree.cells > limit:
                return case
            plan = lay_out(graph, tree, state, job.wanted, len(job.counts) > 0)
            _run_case(plan, tables, cases, job, case, mode)
        for node in range(0 if len(job.counts) else len(state)):
            if job.wanted[node] and state[node] >= 0:
                job.beliefs[job.places[node] + state[node], case] = job.weights[case]
    return -1
