"""Run each case on a tree of its own, from which its hard findings are gone."""

from __future__ import annotations

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import Cases
from workbench.bayes.inference.engine.flat_network import Graph, Ints
from workbench.bayes.inference.engine.message_passing import MAXIMA, run_case
from workbench.bayes.inference.engine.planning import Job, Tree, grow_tree, lay_out
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel

_CELLS_A_PLAN = 30
"""What planning a tree costs for each node of the network, in cells of a tree."""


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
def run_singly(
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
            run_case(plan, tables, cases, job, case, mode)
        for node in range(0 if len(job.counts) else len(state)):
            if job.wanted[node] and state[node] >= 0:
                job.beliefs[job.places[node] + state[node], case] = job.weights[case]
    return -1
