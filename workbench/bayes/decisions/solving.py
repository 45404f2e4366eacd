"""Backward induction on the exact engine.

A utility becomes a node whose probabilities are its scaled values (Cooper, UAI 1988), and a
decision a node whose table is its policy. The expected counts of that table, once a utility's node
is observed, are then what each option is worth in each situation. Gains and losses have a state
each, so that one huge penalty costs the other values no precision.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from workbench import limits
from workbench.bayes.decisions.information import Stage
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import MISSING, Cases
from workbench.bayes.inference.engine.flat_network import Flags, Ints, Model, flattened
from workbench.bayes.model.network import Floats, Network
from workbench.core.errors import TooLarge, listing

_TIE = 1e-12
_MOST_READ = 31
_TINY = 4000


class Solved(NamedTuple):
    """A stage's arrays have a row for each situation, with the last node read varying fastest.

    ``worth`` is the expected utility of each option, times the chance of the situation if earlier
    decisions are taken at random. ``best`` is the place of the best option.
    """

    stage: Stage
    worth: Floats
    best: Ints


class Solver:
    """A diagram made ready for one kind of case. The network's own nodes keep their numbers."""

    def __init__(self, network: Network, stages: list[Stage]) -> None:
        self.stages, self._utilities = stages, network.utilities
        reads = {stage.decision: stage.reads for stage in stages}
        self._families = {name: (node.parents, node.cpt) for name, node in network.nodes.items()}
        for name in network.decisions:
            family = (*reads.get(name, ()), name)
            shape = [len(network.diagram[each].states) for each in family]
            _require_room(network, family, math.prod(shape))
            self._families[name] = family[:-1], np.full(shape, 1 / shape[-1])
        self._numbers = {name: number for number, name in enumerate(self._families)}
        self._sizes = [cpt.shape[-1] for _, cpt in self._families.values()]
        self._tiny = len(self._sizes) <= _MOST_READ and math.prod(self._sizes) <= _TINY

    @cached_property
    def model(self) -> Model:
        """For the engine, with every decision taken at random."""
        families = dict(self._families)
        for name, node in self._utilities.items():
            share = node.cpt / self.scales[name]
            rows = np.maximum(share, 0), np.maximum(-share, 0), 1 - abs(share)
            families[name] = node.parents, np.concatenate(rows, axis=-1)
        return flattened(families)

    @cached_property
    def scales(self) -> dict[str, float]:
        """By utility, what a sure gain or loss of its node in the ``model`` is worth."""
        return {name: 2 * float(abs(u.cpt).max()) or 1.0 for name, u in self._utilities.items()}

    def widened(self, cases: Cases, chosen: dict[str, int]) -> Cases:
        """Cases of the network as cases of the model, with some options ``chosen``."""
        codes = np.full((len(self._sizes) + len(self._utilities), cases.rows), MISSING, np.int32)
        codes[: len(cases.codes)] = cases.codes
        for name, option in chosen.items():
            codes[self._numbers[name]] = option
        return Cases(codes, cases.pool)

    def solve(self, cases: Cases, weights: Floats) -> tuple[float, list[Solved]]:
        """For a mixture of possible cases: the expected utility, and the stages in order.

        The first stage counts every utility, and each later one those that it can still change.
        """
        if not self.stages:
            return float(self._shares(self.model, cases, weights, self._utilities).sum()), []
        solved: list[Solved] = []
        for stage in reversed(self.stages):
            counted = stage.utilities if stage is not self.stages[0] else self._utilities
            if self._tiny and cases.rows == 1:
                worth = self._summed(stage, counted, solved, cases)
            else:
                worth = self._counted(stage, counted, self.following(solved), cases, weights)
            solved.append(Solved(stage, worth, best_options(worth)))
        return float(worth.max(axis=1).sum()), solved[::-1]

    def worth_by_state(self, cases: Cases, weights: Floats, wanted: Flags) -> Floats:
        """What each option of a lone decision is worth, times the chance of each wanted state."""
        model, (stage,), columns = self.model, self.stages, []
        for option in range(self._sizes[number := self._numbers[stage.decision]]):
            taken = Cases(cases.codes.copy(), cases.pool)
            taken.codes[number] = option
            supposed, shares = self._supposed(self._utilities, model, taken, weights)
            columns.append(exact.posteriors(model, supposed, wanted).beliefs @ shares)
        return np.column_stack(columns)

    def following(self, solved: list[Solved]) -> Model:
        """The model in which these decisions follow their policies."""
        model = self.model.with_tables(self.model.tables.copy())
        for stage, worth, best in solved:
            model.tables[_span(model, stage.decision)] = _identity(worth.shape[1])[best].ravel()
        return model

    def chances(self, stage: Stage, model: Model, cases: Cases, weights: Floats) -> Floats:
        """The probability of each situation of a stage."""
        if not stage.reads:
            return np.ones(1)
        return _family_counts(model, stage.decision, cases, weights).sum(axis=1)

    def _counted(
        self, stage: Stage, utilities: Collection[str], model: Model, cases: Cases, weights: Floats
    ) -> Floats:
        supposed = self._supposed(utilities, model, cases, weights)
        counts = _family_counts(model, stage.decision, *supposed)
        return counts * counts.shape[1]

    def _supposed(
        self, utilities: Collection[str], model: Model, cases: Cases, weights: Floats
    ) -> tuple[Cases, Floats]:
        """The cases with each gain and loss observed in turn, and what each should bring."""
        shares = self._shares(model, cases, weights, utilities).ravel()
        codes = cases.codes.repeat(2 * len(utilities), axis=1)
        for place, (name, state) in enumerate(product(utilities, (0, 1))):
            codes[model.numbers[name], place :: 2 * len(utilities)] = state
        possible = shares.nonzero()[0]
        return Cases(codes, cases.pool).take(possible), shares[possible]

    def _shares(
        self, model: Model, cases: Cases, weights: Floats, utilities: Collection[str]
    ) -> Floats:
        """What each case (a row) expects of the gains, then the losses, of each utility."""
        wanted = model.flags(utilities)
        places = exact.places_of(model, wanted)
        rows = [places[model.numbers[name]] + state for name in utilities for state in (0, 1)]
        scales = [sign * self.scales[name] for name in utilities for sign in (1, -1)]
        return exact.posteriors(model, cases, wanted).beliefs[rows].T * scales * weights[:, None]

    def _summed(
        self, stage: Stage, utilities: Collection[str], later: list[Solved], case: Cases
    ) -> Floats:
        """The same for a diagram so small that one sum over it ends before a tree is planned."""
        numbers, sizes = self._numbers, self._sizes
        tables = {name: cpt for name, (_, cpt) in self._families.items()}
        for (name, _, _), worth, best in later:
            tables[name] = _identity(worth.shape[1])[best].reshape(tables[name].shape)
        factors: list[Any] = []
        for table, axes in zip(tables.values(), self._axes, strict=True):
            factors += table, axes
        if seen := [n for n, (code,) in enumerate(case.codes.tolist()) if code != MISSING]:
            for number in seen:
                weights = case.weights(number, sizes[number])[0]
                factors[2 * number] = factors[2 * number] * weights
        kept = self._axes[numbers[stage.decision]]
        worth = np.zeros(tables[stage.decision].shape)
        for name in utilities:
            node = self._utilities[name]
            worth += np.einsum(*factors, node.cpt[..., 0], [numbers[p] for p in node.parents], kept)
        options = sizes[numbers[stage.decision]]
        return worth.reshape(-1, options) * (options / np.einsum(*factors, []) if seen else options)

    @cached_property
    def _axes(self) -> list[list[int]]:
        families = ((*parents, name) for name, (parents, _) in self._families.items())
        return [[self._numbers[name] for name in family] for family in families]


_identity = lru_cache(np.eye)


def best_options(worth: Floats) -> Ints:
    """For each row, the first option that is as good as any, but for rounding."""
    top = worth.max(axis=1, keepdims=True)
    return (worth >= top - _TIE * abs(top)).argmax(axis=1)


def _family_counts(model: Model, name: str, cases: Cases, weights: Floats) -> Floats:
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
