"""The order in which variables are summed out.

Greedy elimination by least weighted fill. Where the tree is large enough to repay the effort,
further tries perturb the scores and the smallest tree wins.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from workbench.bayes.inference.engine.flat_network import NONE, ZERO, Ints
from workbench.core.kernels import kernel

Bitsets = NDArray[np.int64]

trailing_zeros: Any = numbers.trailing_zeros

_HOPELESS = 1e15
"""A clique of this many cells is never built, so its fill is not worth counting."""
_CELLS_A_TRY = 1500
"""What one try costs for each variable, in cells of a tree."""
_MOST_TRIES = 200


@kernel
def link(graph: Bitsets, a: int, b: int) -> None:
    graph[a, b >> 6] |= 1 << (b & 63)


@kernel
def neighbours(graph: Bitsets, vertex: int, found: Ints) -> int:
    """Write a vertex's neighbours to ``found``, and return how many there are."""
    count = 0
    for index in range(graph.shape[1]):
        word = graph[vertex, index]
        while word:
            found[count] = 64 * index + trailing_zeros(word)
            word &= word - 1
            count += 1
    return count


@kernel
def _score(graph: Bitsets, sizes: Ints, vertex: int, near: Ints, style: int) -> float:
    """Zero if the neighbours are all linked; else higher the more harm elimination does."""
    count = neighbours(graph, vertex, near)
    cells = float(sizes[vertex])
    for i in range(count):
        cells *= sizes[near[i]]
    if cells > _HOPELESS:
        return _HOPELESS + count
    fill = 0.0
    for i in range(count):
        a = near[i]
        for j in range(i):
            b = near[j]
            if not (graph[a, b >> 6] >> (b & 63)) & 1:
                fill += 1 if style == 1 else sizes[a] * sizes[b]
    if fill == 0:
        return 0.0
    return cells if style == 2 else fill + 1 - 1 / cells


@kernel
def _eliminate(graph: Bitsets, sizes: Ints, order: Ints, attempt: int, last: int) -> float:
    """Leave each vertex with its neighbours at elimination, and return the cells of all cliques."""
    count, words = graph.shape
    scores, near = np.empty(count), np.empty(count, np.int64)
    stale = np.empty(words, np.int64)
    for word in range(words):
        stale[word] = -1
    for vertex in range(count):
        order[vertex] = vertex
    total, noise = 0.0, 7919 * attempt
    for step in range(count):
        best = step
        for place in range(step, count):
            vertex = order[place]
            if (stale[vertex >> 6] >> (vertex & 63)) & 1:
                stale[vertex >> 6] ^= 1 << (vertex & 63)
                scores[vertex] = _score(graph, sizes, vertex, near, attempt % 3)
                if vertex == last:
                    scores[vertex] = np.inf
                if attempt > 2:
                    noise = (noise * 48271 + 11) % 2147483647
                    scores[vertex] *= 1 + noise / 2147483647
            if scores[vertex] < scores[order[best]]:
                best = place
            if scores[vertex] == 0:
                break
        vertex = order[best]
        order[best], order[step] = order[step], vertex
        cells = float(sizes[vertex])
        for i in range(neighbours(graph, vertex, near)):
            other = near[i]
            cells *= sizes[other]
            for word in range(words):
                graph[other, word] |= graph[vertex, word]
                if scores[vertex] > 0:
                    stale[word] |= graph[other, word]
            graph[other, vertex >> 6] ^= 1 << (vertex & 63)
            graph[other, other >> 6] ^= 1 << (other & 63)
            stale[other >> 6] |= 1 << (other & 63)
        total += cells
    return total


@kernel
def triangulate(moral: Bitsets, sizes: Ints, uses: float, last: int) -> tuple[Ints, Bitsets]:
    """An elimination order, and each vertex's later neighbours, for a tree run ``uses`` times.

    A tree that is run often is rooted at the vertex ``last``, if that is not -1.
    """
    count = len(sizes)
    best_order, best, least = sizes, moral, np.inf
    for attempt in range(_MOST_TRIES):
        order, graph = np.empty(count, np.int64), moral.copy()
        cells = _eliminate(graph, sizes, order, attempt, NONE)
        if attempt == 0 or cells < least:
            best_order, best, least = order, graph, cells
        if least > _HOPELESS or least * uses <= (attempt + 1) * count * _CELLS_A_TRY:
            break
    if last >= 0 and uses > 1 and least <= _HOPELESS:
        # A triangulated graph can be eliminated towards any vertex without further fill.
        for vertex in range(count):
            for i in range(neighbours(best, vertex, best_order)):
                link(best, best_order[i], vertex)
        _eliminate(best, sizes, best_order, ZERO, last)
    return best_order, best
