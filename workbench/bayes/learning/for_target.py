"""Tune counted tables, and the fuzzy states that came from data, to predict a target."""

from __future__ import annotations

import math
from collections.abc import Generator, Mapping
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
from workbench.bayes.model.network import Floats
from workbench.fuzzy.partitions import Ramp

if TYPE_CHECKING:
    from workbench.bayes.learning.on_dask import ClusterData


class Tuned(NamedTuple):
    """The tables, the ramps of the nodes on which one moved, and the ridge that was chosen."""

    model: Model
    ramps: dict[str, list[Ramp]]
    ridge: float


@dataclass(frozen=True)
class Counted:
    """What EM found: a ``model`` and its ``counts``, for the ``data`` and within ``tables``."""

    data: TrainingData | ClusterData
    tables: Tables
    model: Model
    counts: Floats


def tuning_steps(
    counted: Counted, target: str, ramps: Mapping[str, list[Ramp]], seed: int, threads: int
) -> Generator[float, None, Tuned | None]:
    """Yield the share that is done. The result is None if the target shows under two states."""
    data, model, generator = counted.data, counted.model, np.random.default_rng(seed)
    count = min(data.rows, max(TUNING.fewest_rows, TUNING.work // len(model.tables)))
    frame = data.sample(np.sort(generator.choice(data.rows, count, replace=False)))
    ramps = {name: own for name, own in ramps.items() if name in data.encoder.columns}
    generator = np.random.default_rng(seed)
    rows = rows_of(data.encoder, frame, target, list(ramps), generator)
    if len(np.unique(rows.cases.codes[rows.target])) < 2:
        return None
    network = data.encoder.network
    experts = model.flags(name for name, node in network.nodes.items() if node.prior_strength)
    pull = np.repeat(np.where(experts, 1, TUNING.joint), np.diff(model.graph.table_start))
    problem = Problem(
        model,
        Shifts(network, target, counted.tables, model.tables),
        Ramps(model, ramps, rows.values),
        counted.tables.prior * pull * (count / data.rows),
        threads,
    )
    counts = counted.counts * (count / data.rows)
    ridge, start = TUNING.usual_ridge, None
    if rows.total >= TUNING.fewest_cases:
        ridge, start = yield from _validated(problem, rows, counts, generator)
    final = Objective(problem, rows, counts, generator, start)
    final.descend(ridge, TUNING.steps)
    model, stretches = final.parts(final.point)
    return Tuned(model, problem.ramps.rounded(stretches), ridge)


def _validated(
    problem: Problem, rows: Rows, counts: Floats, generator: np.random.Generator
) -> Generator[float, None, tuple[float, Floats]]:
    """Weaken the ridge while held-out cases gain by it. Return it, with the folds' mean point."""
    folds = []
    needed = math.ceil(TUNING.held_cases * TUNING.folds / rows.total)
    for fold in range(min(needed, TUNING.folds)):
        share = rows.dealt(fold, TUNING.folds)
        held, rest = rows.weighted(share), rows.weighted(rows.weights - share)
        theirs = Part(problem.model, held.cases, held.weights).sums(problem.model).counts
        folds.append((Objective(problem, rest, np.maximum(counts - theirs, 0), generator), held))
    best = math.inf, TUNING.usual_ridge, folds[0][0].point
    for tried, ridge in enumerate(TUNING.ridges):
        yield tried / (len(TUNING.ridges) + 1)
        loss = TUNING.caution * math.log(ridge / TUNING.usual_ridge) ** 2
        for objective, held in folds:
            objective.descend(ridge, TUNING.trial_steps)
            loss += objective.log_loss(held)
        if loss >= best[0]:
            break
        best = loss, ridge, np.mean([objective.point for objective, _ in folds], axis=0)
    return best[1:]
