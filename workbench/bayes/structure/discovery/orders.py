"""The search over orders of the nodes, each of which takes its best parents among those before it.

Three kinds of move, each dearer than the last, are tried until none helps. A node goes to its best
place, as in BOSS (Andrews and others, 2023). An arc is turned round with the ancestors that stand
between its ends, as in GRaSP (Lam and others, 2022). And a node is thrown to one end, with its
neighbours left to settle, which turns a whole hub at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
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


class _Line:
    """An order, with each node's place and the set of the nodes ``before`` it."""

    def __init__(self, order: list[int]) -> None:
        self.order, self.places, self.before = list(order), [0] * len(order), [0] * len(order)
        self.rewrite(0, order)

    def rewrite(self, first: int, stretch: list[int]) -> None:
        """Put the nodes that stand from ``first`` on in another order."""
        before = self.before[self.order[first]]
        self.order[first : first + len(stretch)] = stretch
        for place, node in enumerate(stretch, first):
            self.places[node], self.before[node] = place, before
            before |= 1 << node

    def move(self, node: int, place: int) -> None:
        """To just before the node that now has this ``place``."""
        if (was := self.places[node]) < place:
            self.rewrite(was, [*self.order[was + 1 : place], node])
        else:
            self.rewrite(place, [node, *self.order[place:was]])


class OrderSearch:
    """``pause`` is called between sweeps, and may raise to end the search."""

    def __init__(
        self, families: Families, generator: np.random.Generator, pause: Callable[[], None]
    ) -> None:
        self._families, self._generator, self._pause = families, generator, pause

    def run(self, order: list[int], graph: list[int], *, thorough: bool) -> Found:
        """The best that can be reached from an order, looking first for parents beside these.

        Unless ``thorough``, a wide table gets one climb: the next search goes on from there.
        """
        self._families.widen([0] * len(order))
        self._families.widen(graph)
        found, moves = self._scored(order), [self._move_each, self._turn_each]
        if not thorough and len(order) > TUNING.most_nodes_scored:
            return self._climb(found, *moves)
        for _ in range(TUNING.looks):
            found = self._climb(found, *moves)
            if not self._families.widen(found.graph):
                break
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
        line = _Line(found.order)
        for node in nodes:
            self._move(line, node)
        return found if line.order == found.order else self._scored(line.order)

    def _move(self, line: _Line, node: int) -> None:
        """Only a candidate's score can change as the node passes it."""
        best, bit, places = self._families.best, 1 << node, line.places
        others, place = 0.0, 0
        now = highest = best(node, 0)[0]
        for other in sorted(members(self._families.near[node]), key=places.__getitem__):
            before = line.before[other]
            others += best(other, before & ~bit)[0] - best(other, before | bit)[0]
            score = others + best(node, before | 1 << other)[0]
            now = score if places[other] < places[node] else now
            if score > highest + _BETTER:
                highest, place = score, places[other] + 1
        if highest > now + _BETTER:
            line.move(node, place)

    def _turn_each(self, found: Found, nodes: Iterable[int]) -> Found:
        line = _Line(found.order)
        for child in nodes:
            heed()
            for parent in members(self._families.best(child, line.before[child])[1]):
                if line.places[parent] < line.places[child]:
                    self._turn(line, parent, child)
        return found if line.order == found.order else self._scored(line.order)

    def _turn(self, line: _Line, parent: int, child: int) -> None:
        """Only the scores of the moved, and of the candidates that they pass, can change."""
        best, near, before = self._families.best, self._families.near, line.before
        passed, moved, met = before[child] & ~before[parent], [child], 0
        for node in moved:
            above = best(node, before[node])[1] & passed & ~(1 << parent)
            passed, met = passed ^ above, met | near[node]
            moved += members(above)
        ahead = sum(1 << node for node in moved)
        changes = [(node, before[node] & ~passed) for node in moved]
        changes += [(node, before[node] | ahead) for node in members(met & passed)]
        if sum(best(node, new)[0] - best(node, before[node])[0] for node, new in changes) > _BETTER:
            between = line.order[line.places[parent] : line.places[child] + 1]
            line.rewrite(line.places[parent], sorted(between, key=lambda node: passed >> node & 1))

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
