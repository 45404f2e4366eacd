"""Which arcs could be turned round without any data noticing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable
from itertools import combinations
from typing import TypeVar

End = TypeVar("End", bound=Hashable)


def reversible(
    arcs: Collection[tuple[End, End]], settled: Collection[tuple[End, End]] = ()
) -> set[tuple[End, End]]:
    """The arcs that point the other way in some graph with the same independences.

    Two unlinked parents fix their arcs to a common child, as knowledge fixes the ``settled`` ones.
    Meek's four rules (1995) then fix all that follows.

    >>> sorted(reversible([("a", "b"), ("b", "c")])), reversible([("a", "c"), ("b", "c")])
    ([('a', 'b'), ('b', 'c')], set())
    """
    near: dict[End, set[End]] = defaultdict(set)
    parents: dict[End, set[End]] = defaultdict(set)
    for parent, child in arcs:
        near[parent].add(child)
        near[child].add(parent)
        parents[child].add(parent)
    loose = {(a, b) for a, b in arcs if parents[b] <= near[a] | {a} and (a, b) not in settled}

    def fixed(a: End, b: End) -> bool:
        return a in parents[b] and (a, b) not in loose

    def follows(a: End, b: End) -> bool:
        into = [c for c in parents[b] & near[a] if fixed(c, b)]
        return (
            any(fixed(c, a) and c not in near[b] for c in parents[a])
            or any(fixed(a, c) for c in into)
            or any(d not in near[c] and not {c, d} <= parents[a] for c, d in combinations(into, 2))
            or any(fixed(d, c) for c in into for d in near[a] - near[b] - {b})
        )

    while decided := {arc for arc in loose if follows(*arc)}:
        loose -= decided
    return loose
