"""Missing cells, for a search that counts complete cases: a stochastic structural EM.

``codes`` has a row for each column, with -1 for a missing cell.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import Codes
from workbench.bayes.inference.engine.flat_network import Ints
from workbench.bayes.structure.discovery.families import members
from workbench.bayes.structure.discovery.scores import Scorer

_SWEEPS = 4
_FEWEST_WHOLE = 30
"""With fewer cases that show a whole family, an arc is judged by its two ends alone."""


def first_filling(codes: Codes, generator: np.random.Generator) -> Codes:
    """A copy in which each gap has the state of some other case."""
    filled = codes.copy()
    for column in filled:
        known = column[column >= 0]
        column[column < 0] = generator.choice(known, len(column) - len(known)) if len(known) else 0
    return filled


def refill(
    filled: Codes, codes: Codes, sizes: Ints, graph: Sequence[int], generator: np.random.Generator
) -> None:
    """Draw the gaps afresh by Gibbs sampling, from the graph's tables as the cases now stand."""
    families = [[child, *members(parents)] for child, parents in enumerate(graph)]
    steps = [np.cumprod([1, *sizes[family[:-1]]]) for family in families]
    mentions: list[list[tuple[int, int]]] = [[] for _ in graph]
    for child, family in enumerate(families):
        for member, step in zip(family, steps[child].tolist(), strict=True):
            mentions[member].append((child, step))
    cells = [step @ filled[family] for family, step in zip(families, steps, strict=True)]
    gaps = [(node, rows) for node, row in enumerate(codes) if len(rows := np.flatnonzero(row < 0))]
    for _ in range(_SWEEPS):
        logs = []
        for family, own in zip(families, cells, strict=True):
            size = sizes[family[0]]
            counts = np.bincount(own, minlength=math.prod(sizes[family])).reshape(-1, size) + 0.1
            logs.append(np.log(counts / counts.sum(axis=1, keepdims=True)).ravel())
        for node, rows in gaps:
            moves = np.arange(sizes[node])[:, None] - filled[node, rows]
            chances = generator.gumbel(size=moves.shape)
            for child, step in mentions[node]:
                chances += logs[child][cells[child][rows] + step * moves]
            move = chances.argmax(axis=0) - filled[node, rows]
            filled[node, rows] += move
            for child, step in mentions[node]:
                cells[child][rows] += step * move


def is_shown(codes: Codes, sizes: Ints, child: int, parent: int, others: Sequence[int]) -> bool:
    """Whether cells that were really seen speak for an arc, beside the child's other parents."""
    family = [child, parent, *others]
    whole = (codes[family] >= 0).all(axis=0)
    if whole.sum() < _FEWEST_WHOLE:
        family, whole = family[:2], (codes[family[:2]] >= 0).all(axis=0)
    scorer = Scorer(codes[family][:, whole], sizes[family])
    linked, apart = scorer.scores(0, range(2, len(family)), [1])
    return linked > apart + 1
