"""Which correspondences, taken together, would leave a class without any possible member."""

from collections import deque
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from workbench.core.sparse import Ints, Mask, Matrix, from_values, row, stacked, values_at, widths
from workbench.matching.evidence.structure import Structure
from workbench.ontology.schema import Disjointness


class Coherence:
    """Tests candidates (``i[c]``, ``j[c]``) against both ontologies' disjointness axioms.

    It follows hierarchies, types, domains and ranges. A pair of properties links two pairs of
    nodes, their subjects and their values. ``relations`` may make some candidates "<" or ">",
    which only ``emptied`` and ``conflicts`` heed.
    """

    def __init__(
        self, source: Structure, target: Structure, i: Ints, j: Ints, relations: ArrayLike = "="
    ) -> None:
        self._relations = np.broadcast_to(np.asarray(relations), len(i))
        self._sides, self._size = (source, target), len(i)
        valued = np.flatnonzero(source.values_node[i] >= 0)
        self._owner = np.r_[np.arange(len(i)), valued]
        self._nodes = (
            np.r_[i, source.values_node[i[valued]]],
            np.r_[j, target.values_node[j[valued]]],
        )

    def conflicting_pairs(self) -> tuple[Ints, Ints]:
        """Two candidates conflict if one is within the other here and disjoint from it there."""
        found = []
        for (here, there), (own, theirs) in (
            (self._sides, self._nodes),
            (self._sides[::-1], self._nodes[::-1]),
        ):
            barred = (there.within[theirs] @ there.disjoint.bans).sorted_indices()
            links = np.flatnonzero(widths(barred))
            inner, outer = (links[end] for end in here.within[own[links]][:, own[links]].nonzero())
            pair, above = (there.within @ there.disjoint.marks)[theirs[outer]].nonzero()
            clash = np.bincount(pair, values_at(barred, inner[pair], above), len(inner)) > 0
            sound = ~there.disjoint.within(there.within)[theirs]
            clash &= sound[inner] & sound[outer]
            found.append((self._owner[inner[clash]], self._owner[outer[clash]]))
        first, second = np.sort(stacked(found), axis=0)
        pairs = from_values(first[first != second], second[first != second], (self._size,) * 2)
        return pairs.nonzero()

    def emptied(self, chosen: Mask) -> Mask:
        """The nodes of both ontologies that can have no member once the chosen candidates hold."""
        mentioned = np.flatnonzero(widths(self._disjoint.marks))
        graph = self._under + (self._bridges(chosen) > 0)
        within = fresh = from_values(mentioned, mentioned, graph.shape) > 0
        while (fresh := (graph @ fresh) > within).nnz:
            within = within + fresh
        return self._disjoint.within(within)

    def conflicts(self, chosen: Mask, granted: Mask) -> list[Ints]:
        """Sets of chosen candidates that empty a node not ``granted`` to be empty already."""
        empty, bridges = self.emptied(chosen) & ~granted, self._bridges(chosen)
        if not empty.any():
            return []
        graph = self._under + (bridges > 0)
        # Emptiness is inherited, so explain it only where it arises.
        inherited = (self._strictly_under @ empty) > 0
        sets = {
            self._explain(node, graph, bridges)
            for node in np.flatnonzero(empty & ~inherited).tolist()
        }
        return [np.array(members) for members in sorted(sets)]

    def _explain(self, start: int, graph: Matrix, bridges: Matrix) -> tuple[int, ...]:
        """The candidates on the shortest ways from a node to two disjoint classes."""
        used: dict[int, frozenset[int]] = {start: frozenset()}
        queue, (marks, bans, _) = deque([start]), self._disjoint
        holders = dict.fromkeys(_row(marks, start), start)
        while True:
            node = queue.popleft()
            if others := [holders[mark] for mark in _row(bans, node) if mark in holders]:
                return tuple(sorted(used[node] | used[min(others)]))
            for above in _row(graph, node):
                if above not in used:
                    crossed = above in _row(bridges, node)
                    used[above] = used[node] | (
                        {int(bridges[node, above]) - 1} if crossed else set()
                    )
                    queue.append(above)
                    holders |= {m: min(above, holders.get(m, above)) for m in _row(marks, above)}

    def _bridges(self, chosen: Mask) -> Matrix:
        """Node by node: one more than the number of the candidate that puts one in the other."""
        links = np.flatnonzero(chosen[self._owner])
        left, right = self._nodes[0][links], self._nodes[1][links] + self._sides[0].under.shape[0]
        owners, signs = np.tile(self._owner[links] + 1, 2), self._relations[self._owner[links]]
        held = np.r_[signs != ">", signs != "<"]
        cells = np.r_[left, right][held], np.r_[right, left][held]
        return from_values(*cells, self._under.shape, owners[held])

    @cached_property
    def _under(self) -> Matrix:
        return sparse.block_diag([side.under for side in self._sides], format="csr")

    @cached_property
    def _strictly_under(self) -> Matrix:
        return sparse.block_diag([side.under > side.within.T for side in self._sides], format="csr")

    @cached_property
    def _disjoint(self) -> Disjointness:
        parts = zip(*(side.disjoint for side in self._sides), strict=True)
        return Disjointness._make(sparse.block_diag(both, format="csr") for both in parts)


def _row(table: Matrix, number: int) -> list[int]:
    return row(table, number).tolist()
