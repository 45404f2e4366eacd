"""The cases on which a network is tuned: held out in turn, and copied with cells blanked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Encoder
from workbench.bayes.columns.sources import weights_of
from workbench.bayes.inference.engine.evidence_batch import MISSING, Cases
from workbench.bayes.inference.engine.flat_network import Ints, model_of
from workbench.bayes.learning.tuning import TUNING
from workbench.bayes.model.network import Floats
from workbench.tables.columns import numbers_in


class Rows(NamedTuple):
    """Cases that show the ``target``, and the ``values`` behind the nodes in ``measured``."""

    cases: Cases
    values: Floats
    weights: Floats
    target: int
    measured: Ints

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    def take(self, rows: Ints, weights: Floats) -> Rows:
        values = self.values.take(rows, axis=1)
        return self._replace(cases=self.cases.take(rows), values=values, weights=weights)

    def weighted(self, weights: Floats) -> Rows:
        rows = np.flatnonzero(weights > 1e-9 * self.weights)
        return self.take(rows, weights[rows])

    def beside(self, other: Rows) -> Rows:
        """These rows and then others that have the same pool."""
        return self._replace(
            cases=Cases(np.hstack([self.cases.codes, other.cases.codes]), self.cases.pool),
            values=np.hstack([self.values, other.values]),
            weights=np.concatenate([self.weights, other.weights]),
        )

    def without_target(self) -> Rows:
        codes = self.cases.codes.copy()
        codes[self.target] = MISSING
        return self._replace(cases=Cases(codes, self.cases.pool))

    def dealt(self, fold: int, folds: int) -> Floats:
        """How much of each row lies in one fold, when the cases are dealt like cards."""
        card = min(1.0, self.total / len(self.weights))
        rounds, rest = np.divmod(np.r_[0, self.weights.cumsum()] / card, folds)
        return card * np.diff(rounds + np.clip(rest - fold, 0, 1))

    def single_findings(self, sizes: Ints, weights: Floats) -> Rows:
        """A row for each state of each node, in which that is all that is known."""
        codes = np.full((len(sizes), len(weights)), MISSING, np.int32)
        nodes = np.repeat(np.arange(len(sizes)), sizes)
        codes[nodes, np.arange(len(nodes))] = np.concatenate([*map(np.arange, sizes)])
        values = np.full((len(self.measured), len(nodes)), np.nan)
        rows = self._replace(cases=Cases(codes, self.cases.pool), values=values, weights=weights)
        return rows.weighted(weights)

    def blanked(self, generator: np.random.Generator) -> Rows:
        """Copies that lack many findings, which keep the answers to a few findings good."""
        count = max(TUNING.fewest_blanked, len(self.weights) // 2)
        drawn = np.searchsorted(
            self.weights.cumsum(), (np.arange(count) + 0.5) * self.total / count
        )
        copies = self.take(drawn, np.full(count, TUNING.blanked * self.total / count))
        shares = generator.uniform(*TUNING.blank_shares, count)
        blank = generator.random(copies.cases.codes.shape) < shares
        blank[self.target] = False
        copies.cases.codes[blank], copies.values[blank[self.measured]] = MISSING, np.nan
        return copies


def rows_of(
    encoder: Encoder,
    frame: pd.DataFrame,
    target: str,
    measured: Sequence[str],
    generator: np.random.Generator,
) -> Rows:
    """The distinct rows with a target, by class and then at random, whatever order they came in.

    A row whose target lies between states becomes one row for each of them.
    """
    network, model = encoder.network, model_of(encoder.network)
    cases, goal = encoder.encode(frame, counting=False)[0], model.numbers[target]
    read = [cases.weights(node, size) for node, size in enumerate(model.graph.sizes)]
    places = np.array([model.numbers[name] for name in measured], np.int64)
    values = np.empty((len(measured), cases.rows))
    for name, place, own in zip(measured, places, values, strict=True):
        numbers = numbers_in(pd.Series(encoder.cells(frame, name)))
        same = abs(network.nodes[name].degrees(numbers) - read[place]).max(axis=1) < 1e-9
        own[:] = np.where(same, numbers, np.nan)  # Not so where a fix replaced the number.
    marks = [(own * np.log(np.arange(own.shape[1]) + np.pi)).sum(axis=1) for own in read]
    keys = pd.util.hash_pandas_object(pd.DataFrame(np.vstack([*marks, values]).T), index=False)
    _, firsts, twins = np.unique(keys.to_numpy(), return_index=True, return_inverse=True)
    order = generator.permutation(len(firsts))
    firsts, weights = firsts[order], np.bincount(twins, weights_of(frame)).astype(float)[order]
    shares = read[goal][firsts].T * (cases.codes[goal, firsts] != MISSING)
    classes, kept = shares.nonzero()
    parts = weights[kept] * shares[classes, kept] / shares.sum(axis=0)[kept]
    rows = Rows(cases, values, weights, goal, places).take(firsts[kept], parts)
    rows.cases.codes[goal] = classes
    return rows
