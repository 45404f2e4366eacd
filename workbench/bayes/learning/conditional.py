"""How well a network predicts its target, and the gradient of that.

The gradient of log P(target | findings) by a table's logarithms is the difference between the
expected counts with and without the target, so the E-step's kernel supplies it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from workbench.bayes.inference.engine.exact import counts_and_beliefs, expected_counts, posteriors
from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.learning.ramps import Ramps
from workbench.bayes.learning.rows import Rows
from workbench.bayes.learning.shifts import Shifts
from workbench.bayes.learning.tuning import TUNING
from workbench.bayes.model.network import Floats

_TABLE_CURVATURE, _RAMP_CURVATURE = 0.15, 0.005
"""About what a case adds to the curvature. These only scale the steps, and move no optimum."""
_LOWEST_SCORE = -1e6


@dataclass(frozen=True)
class Problem:
    """What may change in a model. Its parameters are those of ``shifts``, then of ``ramps``.

    ``prior`` holds the imaginary cases that pull on each table entry.
    """

    model: Model
    shifts: Shifts
    ramps: Ramps
    prior: Floats
    threads: int


def _paired(rows: Rows) -> Rows:
    """The rows with their target, and without it at the opposite weight."""
    return rows.beside(rows.without_target()._replace(weights=-rows.weights))


class Objective:
    """The penalised log-loss on some rows, and the ``point`` that has been reached.

    ``counts`` are the rows' expected counts, towards which the tables are drawn.
    """

    def __init__(
        self,
        problem: Problem,
        rows: Rows,
        counts: Floats,
        generator: np.random.Generator,
        start: Floats | None = None,
    ) -> None:
        self._problem, shifts = problem, problem.shifts
        self._centre = shifts.centre(counts)
        self._anchor = (TUNING.joint * counts + problem.prior) * shifts.movable
        self.point = np.zeros(shifts.size + problem.ramps.size) if start is None else start
        paired = _paired(rows.beside(rows.blanked(generator)))
        self._rows = self._with_room(paired.beside(self._belief_bars(rows, counts)))
        cases = (_TABLE_CURVATURE + TUNING.bars / 3) * counts * (
            1 - np.exp(self._centre.logs)
        ) + self._anchor
        by_ramp = np.full(problem.ramps.size, _RAMP_CURVATURE * rows.total)
        self._curvature = np.r_[shifts.curvatures(self._centre, cases), by_ramp]

    def _belief_bars(self, rows: Rows, counts: Floats) -> Rows:
        """Rows whose likelihood is highest if each node's marginal is its frequency."""
        model, ramps = self._problem.model, self._problem.ramps
        cases = [own.reshape(-1, own.shape[-1]).sum(axis=0) for own in model.split(counts).values()]
        stretches = self.parts(self.point)[1]
        for node, moved in ramps.moved_cases(stretches, rows.values, rows.weights).items():
            cases[node] = np.maximum(cases[node] + moved, 0)
        cases[rows.target] = cases[rows.target] * TUNING.baseline
        return rows.single_findings(model.graph.sizes, TUNING.bars * np.concatenate(cases))

    def _with_room(self, rows: Rows) -> Rows:
        return rows._replace(cases=self._problem.ramps.with_room(rows.cases))

    def parts(self, point: Floats) -> tuple[Model, Floats]:
        """The model at a point, and the stretches of its ramps."""
        shifts = self._problem.shifts
        tables = shifts.tables(self._centre, point[: shifts.size])
        return self._problem.model.with_tables(tables), self._problem.ramps.bounded(
            point[shifts.size :]
        )

    def loss(self, point: Floats, ridge: float) -> tuple[float, Floats]:
        """The objective and its gradient."""
        problem, (cases, values, weights, *_) = self._problem, self._rows
        (model, stretches), by_ramp = self.parts(point), np.empty(0)
        if len(stretches):
            problem.ramps.encode(stretches, values, cases)
            counts, found = counts_and_beliefs(model, cases, weights, problem.threads)
            scores, by_ramp = found.scores, problem.ramps.slopes(stretches, values, found.beliefs)
            by_ramp *= stretches == point[problem.shifts.size :]
        else:
            counts, scores = expected_counts(model, cases, weights, problem.threads)
        logs = np.log(model.tables, out=np.zeros(len(counts)), where=problem.shifts.movable)
        fit = (weights * np.maximum(scores, _LOWEST_SCORE)).sum() + (self._anchor * logs).sum()
        by_shift = problem.shifts.slopes(self._centre, model.tables, counts + self._anchor)
        slopes = np.concatenate([by_shift, by_ramp])
        return ridge * (point * point).sum() / 2 - fit, ridge * point - slopes

    def descend(self, ridge: float, steps: int) -> None:
        """Take steps of L-BFGS, with each parameter scaled by its rough curvature."""
        scale = np.sqrt(self._curvature + ridge)

        def scaled(point: Floats) -> tuple[float, Floats]:
            value, slopes = self.loss(point / scale, ridge)
            return value, slopes / scale

        options = {"maxiter": steps, "maxfun": steps + steps // 2, "ftol": 1e-5}
        found = minimize(scaled, self.point * scale, jac=True, method="L-BFGS-B", options=options)
        self.point = found.x / scale

    def log_loss(self, rows: Rows) -> float:
        """The total log-loss of some other rows."""
        model, stretches = self.parts(self.point)
        cases, values, weights, *_ = self._with_room(_paired(rows))
        self._problem.ramps.encode(stretches, values, cases)
        scores = posteriors(model, cases, ~model.everything, likelihood=True).scores
        return -float((weights * np.maximum(scores, _LOWEST_SCORE)).sum())
