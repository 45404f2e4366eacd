"""Each node's best parents among those that come before it. A set of nodes is an integer's bits."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from workbench.bayes.structure.discovery.scores import Scorer
from workbench.bayes.structure.discovery.shortlists import Screen
from workbench.bayes.structure.discovery.tuning import TUNING
from workbench.core.progress import heed

_BROKEN_RULE = 1e8
"""What an order pays for putting a node before a parent that it must have."""


class Knowledge(NamedTuple):
    """For each node, the parents that it must have, must not have, and is expected to have."""

    required: list[int]
    forbidden: list[int]
    likely: list[int]


def members(nodes: int) -> Iterator[int]:
    """The numbers in a set.

    >>> list(members(0b1010))
    [1, 3]
    """
    while nodes:
        yield (nodes & -nodes).bit_length() - 1
        nodes &= nodes - 1


class Families:
    """Scores are remembered. ``near`` has each node's candidates, which are mutual.

    A parent costs the logarithm of the number of nodes, as the best of so many, unless likely.
    """

    def __init__(self, scorer: Scorer, knowledge: Knowledge) -> None:
        self._scorer, self.knowledge = scorer, knowledge
        self.count = count = len(knowledge.required)
        self.penalty = math.log(max(count, 8))
        self.near = [0] * count
        self._screen = Screen(*scorer.table) if count > TUNING.most_nodes_scored else None
        # Keyed by text: the integers 2**k have only 61 hashes between them.
        self._scores: list[dict[str, float]] = [{} for _ in range(count)]
        self._offers: list[dict[int, list[int]]] = [{} for _ in range(count)]
        self._best: list[dict[int, tuple[float, int]]] = [{} for _ in range(count)]
        self._introduce([a | b for a, b in zip(knowledge.required, knowledge.likely, strict=True)])

    def score(self, child: int, parents: int) -> float:
        if (key := hex(parents)) not in self._scores[child]:
            self._measure(child, parents, [])
        return self._scores[child][key]

    def widen(self, graph: Sequence[int]) -> bool:
        """Look over all the nodes for parents to add to these. Return whether any are new."""
        wanted = list(graph)
        for child, (parents, among) in enumerate(zip(graph, self._shortlists(graph), strict=True)):
            for gain, other in self._ranked(child, parents, among)[: TUNING.candidates]:
                wanted[child] |= (gain > -self.penalty / 2) << other
            for parent in members(parents):
                wanted[parent] |= parents ^ 1 << parent
        return self._introduce(wanted)

    def best(self, child: int, before: int) -> tuple[float, int]:
        """The score and the parents that growing and shrinking find among those ``before``."""
        before &= self.near[child]
        if (found := self._best[child].get(before)) is None:
            required = self.knowledge.required[child]
            score, parents = self._shrunk(child, self._grown(child, before), required)
            broken = (required & ~before).bit_count()
            found = self._best[child][before] = score - _BROKEN_RULE * broken, parents
        return found

    def _shortlists(self, graph: Sequence[int]) -> Iterator[int]:
        """For each node, the allowed parents that promise most, or all in a narrow table."""
        if self._screen is None:
            yield from repeat(~0, self.count)
            return
        for child, promise in enumerate(self._screen.promise([[*members(own)] for own in graph])):
            barred = graph[child] | 1 << child | self.knowledge.forbidden[child]
            allowed = (n for n in map(int, np.argsort(-promise)) if not barred >> n & 1)
            yield sum(1 << other for other in islice(allowed, TUNING.shortlist))

    def _grown(self, child: int, before: int) -> int:
        parents, offers = self.knowledge.required[child] & before, self._offers[child]
        while parents.bit_count() < TUNING.most_parents:
            if parents not in offers:
                ranked = self._ranked(child, parents, self.near[child])
                offers[parents] = [1 << other for gain, other in ranked if gain > 0]
            if not (added := next((bit for bit in offers[parents] if bit & before), 0)):
                break
            parents |= added
        return parents

    def _shrunk(self, child: int, parents: int, required: int) -> tuple[float, int]:
        best = self.score(child, parents), parents
        while True:
            fewer = [best[1] ^ 1 << parent for parent in members(best[1] & ~required)]
            rival = max(((self.score(child, each), each) for each in fewer), default=best)
            if rival[0] <= best[0]:
                return best
            best = rival

    def _ranked(self, child: int, parents: int, among: int) -> list[tuple[float, int]]:
        """The gain from each further parent that is allowed, the greatest first."""
        barred = parents | 1 << child | self.knowledge.forbidden[child]
        others, known = members(among & ~barred & (1 << self.count) - 1), self._scores[child]
        keys = {other: hex(parents | 1 << other) for other in others}
        if new := [other for other, key in keys.items() if key not in known]:
            self._measure(child, parents, new)
        now = self.score(child, parents)
        gains = [(known[key] - now, other) for other, key in keys.items()]
        return sorted(gains, key=lambda offer: -offer[0])

    def _measure(self, child: int, parents: int, others: list[int]) -> None:
        heed()
        sets = [*(parents | 1 << other for other in others), parents]
        scores = self._scorer.scores(child, list(members(parents)), others)
        unexpected = ~(self.knowledge.likely[child] | self.knowledge.required[child])
        for each, score in zip(sets, scores, strict=True):
            self._scores[child][hex(each)] = score - self.penalty * (each & unexpected).bit_count()

    def _introduce(self, wanted: Sequence[int]) -> bool:
        changed = False
        for one, others in enumerate(wanted):
            for other in members(others & ~self.near[one]):
                for node, newcomer in ((one, other), (other, one)):
                    self.near[node] |= 1 << newcomer
                    self._offers[node], self._best[node], changed = {}, {}, True
        return changed
