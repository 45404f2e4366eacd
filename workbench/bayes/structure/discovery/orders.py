"""The search over orders of the nodes, each of which takes its best parents among those before it.

Three kinds of move, each dearer than the last, are tried until none helps. A node goes to its best
place, as in BOSS (Andrews and others, 2023). An arc is turned round with the ancestors that stand
between its ends, as in GRaSP (Lam and others, 2022). And a node is thrown to one end, with its
neighbours left to settle, which turns a whole hub at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from workbench.bayes.structure.discovery.families import Families, members
from workbench.bayes.structure.discovery.tuning import TUNING
from workbench.core.progress import heed

_BETTER = 1e-4
_SETTLINGS = 2


class Found(NamedTuple):
    """``graph`` has the set of each node's parents."""

    score: float
    order: list[int]
    graph: list[int]


class OrderSearch:
    """``pause`` is called between sweeps, and may raise to end the search."""

    def __init__(
        self, families: Families, generator: np.random.Generator, pause: Callable[[], None]
    ) -> None:
        self._families, self._generator, self._pause = families, generator, pause

    def run(self, order: list[int], graph: list[int], *, thorough: bool) -> Found:
        """The best that can be reached from an order, looking first for parents beside these."""
        self._families.widen([0] * len(order))
        self._families.widen(graph)
        found = self._scored(order)
        for _ in range(TUNING.looks):
            found = self._climb(found, self._move_each, self._turn_each)
            if not self._families.widen(found.graph):
                break
        moves = [self._move_each, self._turn_each]
        if thorough and len(order) <= TUNING.most_nodes_shaken:
            moves.append(self._throw_each)
        return self._climb(found, *moves)

    def _climb(self, found: Found, *moves: Callable[[Found, list[int]], Found]) -> Found:
        found = self._scored(found.order)
        for _ in range(TUNING.sweeps):
            before = found.score
            for move in moves:
                self._pause()
                found = move(found, self._generator.permutation(len(found.order)).tolist())
                if found.score > before + _BETTER:
                    break
            else:
                break
        return found

    def _scored(self, order: list[int]) -> Found:
        heed()
        best, before, graph, total = self._families.best, 0, [0] * len(order), 0.0
        for node in order:
            score, graph[node] = best(node, before)
            total, before = total + score, before | 1 << node
        return Found(total, order, graph)

    def _move_each(self, found: Found, nodes: Iterable[int]) -> Found:
        order = list(found.order)
        for node in nodes:
            self._move(order, node)
        return found if order == found.order else self._scored(order)

    def _move(self, order: list[int], node: int) -> None:
        """Only a candidate's score can change as the node passes it."""
        best, near, bit = self._families.best, self._families.near[node], 1 << node
        was = order.index(node)
        del order[was]
        before, others, place = 0, 0.0, 0
        now = highest = best(node, 0)[0]
        for i, other in enumerate(order):
            if near >> other & 1:
                others += best(other, before)[0] - best(other, before | bit)[0]
                score = others + best(node, before | 1 << other)[0]
                now = score if i < was else now
                if score > highest + _BETTER:
                    highest, place = score, i + 1
            before |= 1 << other
        order.insert(place if highest > now + _BETTER else was, node)

    def _turn_each(self, found: Found, nodes: Iterable[int]) -> Found:
        for child in nodes:
            for parent in members(found.graph[child]):
                first, last = found.order.index(parent), found.order.index(child)
                if first > last:
                    continue
                between, above = found.order[first : last + 1], 1 << child
                for node in reversed(between):
                    above |= found.graph[node] if above >> node & 1 else 0
                above &= ~(1 << parent)
                between.sort(key=lambda node, above=above: not above >> node & 1)  # type: ignore[misc]
                if self._gain(found.order, first, between, above) > _BETTER:
                    found = self._scored([*found.order[:first], *between, *found.order[last + 1 :]])
        return found

    def _gain(self, order: list[int], first: int, stretch: list[int], moved: int) -> float:
        """Of a new ``stretch`` at ``first``. Only the moved and their candidates change."""
        heed()
        touched = reduce(or_, (self._families.near[node] for node in members(moved)), moved)
        start, gain = sum(1 << node for node in order[:first]), 0.0
        for sign, nodes in ((1, stretch), (-1, order[first : first + len(stretch)])):
            before = start
            for node in nodes:
                if touched >> node & 1:
                    gain += sign * self._families.best(node, before)[0]
                before |= 1 << node
        return gain

    def _throw_each(self, found: Found, nodes: Iterable[int]) -> Found:
        for node in nodes:
            for place in (0, len(found.order)):
                order = [other for other in found.order if other != node]
                order.insert(place, node)
                before, trial = found, self._scored(order)
                for _ in range(_SETTLINGS):
                    touched = _differences(before.graph, trial.graph) & ~(1 << node)
                    before, trial = trial, self._move_each(trial, members(touched))
                found = _better(found, trial)
        return found


def _better(found: Found, rival: Found) -> Found:
    return rival if rival.score > found.score + _BETTER else found


def _differences(one: list[int], other: list[int]) -> int:
    """The members of the families that two graphs do not share."""
    touched = 0
    for child, (old, new) in enumerate(zip(one, other, strict=True)):
        if old != new:
            touched |= old | new | 1 << child
    return touched
