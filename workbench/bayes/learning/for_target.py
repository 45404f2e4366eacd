"""Tune counted tables, and the fuzzy states that came from data, to predict a target."""

from __future__ import annotations

import math
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.learning.conditional import Objective, Problem
from workbench.bayes.learning.expectation import Part, TrainingData
from workbench.bayes.learning.maximisation import Tables
from workbench.bayes.learning.ramps import Ramps
from workbench.bayes.learning.rows import Rows, rows_of
from workbench.bayes.learning.shifts import Shifts
from workbench.bayes.learning.tuning import TUNING
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.structure.relevance import luck, relevance

if TYPE_CHECKING:
    from workbench.bayes.learning.on_dask import ClusterData


class Tuned(NamedTuple):
    """The ``network`` has the tuned fuzzy states, and the ``model`` the tuned tables."""

    network: Network
    model: Model
    ridge: float


@dataclass
class Tuner:
    """Tunes what ``tables`` leaves free, and the fuzzy states of the nodes in ``stretchable``.

    ``tuned`` stays None if the target has no arc, or if the cases do not show two of its states.
    """

    data: TrainingData | ClusterData
    tables: Tables
    target: str
    stretchable: Collection[str]
    seed: int
    threads: int
    tuned: Tuned | None = None

    def steps(self, model: Model, counts: Floats) -> Iterator[float]:
        """Start from the tables and the counts that EM found. Yield the share that is done."""
        data, network, target = self.data, self.data.encoder.network, self.target
        if not (data.match.observed(target) and any(target in arc for arc in network.arcs)):
            return
        count = min(data.rows, max(TUNING.fewest_rows, TUNING.work // len(model.tables)))
        places = np.random.default_rng(self.seed).choice(data.rows, count, replace=False)
        names = [name for name in self.stretchable if name in data.encoder.columns]
        generator = np.random.default_rng(self.seed)
        rows = rows_of(data.encoder, data.sample(np.sort(places)), target, names, generator)
        if len(np.unique(rows.cases.codes[rows.target])) < 2:
            return
        experts = model.flags(name for name, node in network.nodes.items() if node.prior_strength)
        pull = np.repeat(np.where(experts, 1, TUNING.joint), np.diff(model.graph.table_start))
        problem = Problem(
            model,
            Shifts(network, target, self.tables, model.tables),
            Ramps(model, {n: origin.node_ramps(network.nodes[n]) for n in names}, rows.values),
            self.tables.prior * pull * (count / data.rows),
            self.threads,
        )
        counts, ridge, start = counts * (count / data.rows), TUNING.usual_ridge, None
        if rows.total > TUNING.most_cases:
            ridge = TUNING.weak_ridge
        elif rows.total >= TUNING.fewest_cases:
            growth = 1 + TUNING.luck * _luck(network, model, rows)
            ridge, start = yield from _validated(problem, rows, counts, growth, generator)
        final = Objective(problem, rows, counts, generator, start)
        yield 0.9
        final.descend(ridge, TUNING.steps if start is not None else TUNING.cold_steps)
        model, stretches = final.parts(final.point)
        stretched = origin.with_stretched(network, problem.ramps.rounded(stretches))
        self.tuned = Tuned(stretched, model, ridge)


def _luck(network: Network, model: Model, rows: Rows) -> float:
    """How much of what a suggested network's findings tell is owed to the choice of them."""
    if (recipe := origin.recipe(network)) is None:
        return 0.0
    target, sizes = model.names[rows.target], model.graph.sizes
    columns = {name: rows.cases.degrees(i, sizes[i]) for i, name in enumerate(model.names)}
    by_class = columns.pop(target).T * rows.weights
    told = relevance(columns, by_class, recipe.cuts)
    return luck(told[name] for name in network.children(target))


def _validated(
    problem: Problem, rows: Rows, counts: Floats, growth: float, generator: np.random.Generator
) -> Generator[float, None, tuple[float, Floats]]:
    """Weaken the ridge while held-out cases gain by it. Return it, with the folds' mean point."""
    folds = []
    needed = math.ceil(TUNING.held_cases * TUNING.folds / rows.total)
    for fold in range(min(needed, TUNING.folds)):
        share = rows.dealt(fold, TUNING.folds)
        held, rest = rows.weighted(share), rows.weighted(rows.weights - share)
        theirs = Part(problem.model, held.cases, held.weights).sums(problem.model).counts
        folds.append((Objective(problem, rest, np.maximum(counts - theirs, 0), generator), held))
    usual, caution = TUNING.usual_ridge * growth, TUNING.caution * growth**2
    best = math.inf, usual, folds[0][0].point
    for tried, ridge in enumerate(own for own in TUNING.ridges if own <= 3 * usual):
        yield tried / (len(TUNING.ridges) + 1)
        loss = caution * math.log(ridge / usual) ** 2
        for objective, held in folds:
            objective.descend(ridge, TUNING.trial_steps)
            loss += objective.log_loss(held)
        if loss >= best[0]:
            break
        best = loss, ridge, np.mean([objective.point for objective, _ in folds], axis=0)
    return best[1:]
