"""Hugin's two passes for ``LANES`` cases at a time, on one tree.

Each cell is visited once on the way up and once on the way down, and stays in registers while all
of its links are applied. A case that underflows is left with a score of NaN, to be run alone.
"""

from __future__ import annotations

import numpy as np
from numpy import uint64

from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, MISSING, Cases
from workbench.bayes.inference.engine.flat_network import Ints
from workbench.bayes.inference.engine.planning import SLOT, Job, Plan
from workbench.bayes.inference.engine.vector_lanes import (
    LANES,
    load,
    over,
    plus,
    repeat,
    store,
    times,
    total,
)
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel

SMALLEST_TOTAL = 1e-280
"""No weight exceeds 1, so what underflows cannot have changed a total that is larger than this."""


@kernel
def _load_findings(plan: Plan, cases: Cases, first: int, width: int, work: Floats) -> None:
    links, codes = plan.links, np.empty(LANES, np.int32)
    for k in range(len(links)):
        if links[k].kind != SLOT or not links[k].up:
            continue
        node, pooled = links[k].node, False
        for lane in range(uint64(width)):
            codes[lane] = cases.codes[node, uint64(first) + lane]
            pooled |= codes[lane] <= FIRST_ENTRY
        for lane in range(width, LANES):
            codes[lane] = MISSING
        for state in range(links[k].length):
            slot = uint64((links[k].source + state) * LANES)
            for lane in range(uint64(len(codes))):
                work[slot + lane] = (codes[lane] == np.int32(state)) | (codes[lane] == MISSING)
            for lane in range(uint64(width if pooled else 0)):
                if codes[lane] <= FIRST_ENTRY:
                    work[slot + lane] = cases.pool[FIRST_ENTRY - codes[lane] + 1 + state]


@kernel
def _collect(plan: Plan, base: Floats, work: Floats) -> None:
    """Multiply out each clique and send its sums. Only a clique to be visited again is stored."""
    cliques, links, maps = plan.cliques, plan.links, plan.maps
    sources, entries = np.empty(len(links), np.int64), np.empty(len(links), np.int64)
    inner = np.empty(len(links), np.uint64)
    for row in range(len(cliques)):
        k, count, visited = cliques[row].link, 0, cliques[row].visited
        while k >= 0:
            sources[count], inner[count] = links[k].source, links[k].map
            k, count = links[k].next, count + links[k].up
        cell, run = uint64(cliques[row].start), uint64(cliques[row].run)
        message, separator = cliques[row].message, cliques[row].separator
        rest = left = cliques[row].cells // separator
        running = repeat(0.0)
        for i in range(uint64(cliques[row].cells) // run):
            for n in range(uint64(count)):
                entries[n] = sources[n] + maps[inner[n] + run + i]
            for j in range(run):
                if base[cell] > 0:
                    value = repeat(base[cell])
                    for n in range(uint64(count)):
                        value = times(value, load(work, entries[n] + maps[inner[n] + j]))
                    if visited:
                        store(work, cell, value)
                    running = plus(running, value)
                cell, left = cell + uint64(1), left - 1
                if not left:
                    store(work, message, running)
                    if visited:
                        store(work, message + separator, running)
                    message, left, running = message + 1, rest, repeat(0.0)


@kernel
def _distribute(plan: Plan, base: Floats, work: Floats, sums: Floats) -> None:
    """Scale each clique to the beliefs that came down, pass them on, and add them to ``sums``."""
    cliques, links, maps = plan.cliques, plan.links, plan.maps
    sources, inner = np.empty(len(links), np.int64), np.empty(len(links), np.uint64)
    for row in range(len(cliques) - 1, -1, -1):
        if not cliques[row].visited:
            continue
        k, count = cliques[row].link, 0
        while k >= 0:
            sources[count], inner[count] = links[k].source, links[k].map
            for entry in range(links[k].length * links[k].down):
                store(work, links[k].source + entry, repeat(0.0))
            k, count = links[k].next, count + links[k].down
        cell, run = uint64(cliques[row].start), uint64(cliques[row].run)
        message, separator = cliques[row].message, cliques[row].separator
        rest, left, scale = cliques[row].cells // separator, 0, repeat(0.0)
        for i in range(run, run + uint64(cliques[row].cells) // run):
            for j in range(run):
                if not left:
                    scale = over(load(work, message), load(work, message + separator))
                    message, left = message + 1, rest
                if base[cell] > 0:
                    value = times(scale, load(work, cell))
                    for n in range(uint64(count)):
                        entry = sources[n] + maps[inner[n] + i] + maps[inner[n] + j]
                        store(work, entry, plus(value, load(work, entry)))
                    if len(sums):
                        sums[cell] += total(value)
                cell, left = cell + uint64(1), left - 1


@kernel
def _turn_at_roots(roots: Ints, work: Floats, job: Job, first: int, width: int) -> None:
    """Score the cases, and start the way down with their weights; with 0, where they underflow."""
    for lane in range(width):
        score = 0.0
        for root in roots:
            value = work[root * LANES + lane]
            score += np.log(value) if value >= SMALLEST_TOTAL else np.nan
        job.scores[first + lane] = score
    for root in roots:
        for lane in range(LANES):
            scored = lane < width and job.scores[first + lane] > -np.inf
            work[root * LANES + lane] = job.weights[first + lane] if scored else 0.0


@kernel
def _unload(plan: Plan, work: Floats, job: Job, first: int, width: int) -> None:
    """Copy out the beliefs of the wanted slots."""
    links, beliefs = plan.links, job.beliefs
    for k in range(len(links)):
        if links[k].kind == SLOT and links[k].down:
            for state in range(links[k].length):
                row, slot = job.places[links[k].node] + state, (links[k].source + state) * LANES
                for lane in range(uint64(width)):
                    beliefs[row, uint64(first) + lane] = work[uint64(slot) + lane]


@kernel
def run_batch(
    plan: Plan, base: Floats, work: Floats, cases: Cases, job: Job, first: int, end: int
) -> None:
    """Run cases on cliques whose tables multiply to ``base``. Counts here are of their cells."""
    roots, count = np.empty(len(plan.cliques), np.int64), 0
    for row in range(len(plan.cliques)):
        roots[count] = plan.cliques[row].message
        count += plan.cliques[row].root
    for start in range(first, end, LANES):
        width = min(LANES, end - start)
        _load_findings(plan, cases, start, width, work)
        _collect(plan, base, work)
        _turn_at_roots(roots[:count], work, job, start, width)
        _distribute(plan, base, work, job.counts)
        _unload(plan, work, job, start, width)
