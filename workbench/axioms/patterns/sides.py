"""The cases of one axiom: the individuals, or pairs of them, on each of its sides."""

from collections.abc import Sequence

import numpy as np

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import Pattern
from workbench.core.sparse import Matrix, Numbers, entries, row


def sides(graph: Graph, pattern: Pattern, terms: Sequence[int]) -> tuple[Numbers, Numbers]:
    """The distinct cases of the left and the right side. A pair (x, y) is ``x * size + y``."""
    a, b, c, d = [*terms, 0, 0][:4]

    def members(kind: int) -> Numbers:
        return row(graph.members, kind)

    def both(one: Numbers, other: Numbers) -> Numbers:
        return np.intersect1d(one, other, assume_unique=True)

    def some(role: int, fillers: Numbers) -> Numbers:
        subjects, objects = _ends(graph, role)
        return np.unique(subjects[np.isin(objects, fillers)])

    def pairs(role: int, direction: int = 1) -> Numbers:
        subjects, objects = _ends(graph, role)[::direction]
        return subjects.astype(np.int64) * graph.size + objects

    return {
        "P1": lambda: (members(a), members(b)),
        "P2": lambda: (members(a), members(b)),
        "P3": lambda: (pairs(a), pairs(b)),
        "P4": lambda: (pairs(a), pairs(b)),
        "P5": lambda: (row(graph.leaving, a), members(b)),
        "P6": lambda: (row(graph.arriving, a), members(b)),
        "P7": lambda: (_joined(graph, a, b), pairs(c)),
        "P8": lambda: (some(a, members(b)), members(c)),
        "P9": lambda: (members(a), both(members(b), members(c))),
        "P10": lambda: (members(a), both(members(b), some(c, members(d)))),
        "P11": lambda: (members(a), some(b, some(c, members(d)))),
        "P12": lambda: (pairs(a), pairs(b, -1)),
    }[pattern.name]()


def _ends(graph: Graph, role: int) -> tuple[Numbers, Numbers]:
    span = slice(graph.link_starts[role], graph.link_starts[role + 1])
    return graph.subject[span], graph.object[span]


def _joined(graph: Graph, first: int, second: int) -> Numbers:
    (starts, steps), (middles, onward) = graph.links(first), graph.links(second)
    x, z, _ = entries(Matrix(steps[:, middles] @ onward))
    return starts[x].astype(np.int64) * graph.size + z
