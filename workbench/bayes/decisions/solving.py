"""Backward induction on the exact engine.

A utility becomes a node whose probabilities are its scaled values (Cooper, UAI 1988), and a
decision a node whose table is its policy. The expected counts of that table, once a utility's node
is observed, are then what each option is worth in each situation. Gains and losses have a state
each, so that one huge penalty costs the other values no precision.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from workbench import limits
from workbench.bayes.decisions.information import Stage
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import MISSING, Cases
from workbench.bayes.inference.engine.flat_network import Ints, Model, flattened
from workbench.bayes.model.network import Floats, Network
from workbench.core.errors import TooLarge, listing

_TIE = 1e-12
_MOST_READ = 31


class Solved(NamedTuple):
    """A stage's arrays have a row for each situation, with the last node read varying fastest.

    ``worth`` is the expected utility of each option, times the situation's ``chance``. Both suppose
    that earlier decisions were taken at random. ``best`` is the place of the best option.
    """

    stage: Stage
    worth: Floats
    chance: Floats
    best: Ints


class Solver:
    """A diagram as a model for the engine. The network's own nodes keep their numbers."""

    def __init__(self, network: Network, stages: list[Stage]) -> None:
        self.stages = stages
        reads = {stage.decision: stage.reads for stage in stages}
        families = {name: (node.parents, node.cpt) for name, node in network.nodes.items()}
        for name in network.decisions:
            family = (*reads.get(name, ()), name)
            shape = [len(network.diagram[each].states) for each in family]
            _require_room(network, family, math.prod(shape))
            families[name] = family[:-1], np.full(shape, 1 / shape[-1])
        self.parts: list[tuple[str, int, float]] = []
        """Each utility with a state of its node, and what a probability of 1 there is worth."""
        for name, node in network.utilities.items():
            low, high = float(node.cpt.min()), float(node.cpt.max())
            scale = 2 * max(high, -low) or 1.0
            share = node.cpt / scale
            rows = np.maximum(share, 0), np.maximum(-share, 0), 1 - abs(share)
            families[name] = node.parents, np.concatenate(rows, axis=-1)
            self.parts += [(name, 0, scale)] * (high > 0) + [(name, 1, -scale)] * (low < 0)
        self.model = flattened(families)

    def widened(self, cases: Cases, chosen: dict[str, int]) -> Cases:
        """Cases of the network as cases of this model, with some options ``chosen``."""
        codes = np.full((len(self.model.names), cases.rows), MISSING, np.int32)
        codes[: len(cases.codes)] = cases.codes
        for name, option in chosen.items():
            codes[self.model.numbers[name]] = option
        return Cases(codes, cases.pool)

    def solve(self, cases: Cases, weights: Floats) -> tuple[float, list[Solved], Floats]:
        """For a mixture of possible cases: the expected utility, the stages, and the best tables.

        The first stage counts every utility, and each later one those that it can still change.
        """
        model = self.model.with_tables(self.model.tables.copy())
        solved: list[Solved] = []
        if not self.stages:
            return float(self._shares(model, cases, weights, self.parts).sum()), [], model.tables
        for stage in reversed(self.stages):
            first = stage is self.stages[0]
            parts = [part for part in self.parts if first or part[0] in stage.utilities]
            shares = self._shares(model, cases, weights, parts).ravel()
            codes = cases.codes.repeat(len(parts), axis=1)
            for place, (name, state, _) in enumerate(parts):
                codes[model.numbers[name], place :: len(parts)] = state
            possible = shares.nonzero()[0]
            supposed = Cases(codes, cases.pool).take(possible)
            counts = family_counts(model, stage.decision, supposed, shares[possible])
            chance = family_counts(model, stage.decision, cases, weights).sum(axis=1)
            worth = counts * counts.shape[1]
            top = worth.max(axis=1, keepdims=True)
            best = (worth >= top - _TIE * abs(top)).argmax(axis=1)
            model.tables[_span(model, stage.decision)] = np.eye(worth.shape[1])[best].ravel()
            solved.append(Solved(stage, worth, chance, best))
        return float(top.sum()), solved[::-1], model.tables

    @staticmethod
    def _shares(
        model: Model, cases: Cases, weights: Floats, parts: list[tuple[str, int, float]]
    ) -> Floats:
        """What each case (a row) and each part of a utility adds to the expected utility."""
        wanted = model.flags([name for name, _, _ in parts])
        places = exact.places_of(model, wanted)
        rows = [places[model.numbers[name]] + state for name, state, _ in parts]
        beliefs = exact.posteriors(model, cases, wanted).beliefs[rows]
        return beliefs.T * [scale for _, _, scale in parts] * weights[:, None]


def family_counts(model: Model, name: str, cases: Cases, weights: Floats) -> Floats:
    """The weighted sum of the cases' beliefs in each situation (a row) and option of a decision."""
    counts = exact.counts_above(model, cases, weights, model.flags([name]))
    return counts[_span(model, name)].reshape(-1, model.shapes[model.numbers[name]][-1])


def _span(model: Model, name: str) -> slice:
    number, starts = model.numbers[name], model.graph.table_start
    return slice(starts[number], starts[number + 1])


def _require_room(network: Network, family: tuple[str, ...], cells: int) -> None:
    if cells > limits.NODE_CELLS or len(family) > _MOST_READ + 1:
        *reads, decision = (network.diagram[name].title for name in family)
        raise TooLarge(
            f"The policy of {decision} would have {cells:,} cells, as it reads {listing(reads)}; "
            f"workbench.limits.NODE_CELLS allows {limits.NODE_CELLS:,}. Give findings for some of "
            "them, or remove their arcs into the decisions."
        )
