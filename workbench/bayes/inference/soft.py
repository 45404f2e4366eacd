"""Soft evidence: find the likelihoods under which each observed node shows its given shares.

This is iterative proportional fitting, which climbs Σ share · log likelihood − log P(e) one node at
a time. Nearly deterministic arcs make that crawl, so from the third sweep on, each is followed by a
damped Newton step, which is kept if it lands higher.

A sweep takes a pass for each node. So with many nodes L-BFGS goes first, which moves them all in
one pass, and the sweeps get only the cases that it did not settle.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, LIKELIHOOD, Cases
from workbench.bayes.inference.engine.exact import Posteriors
from workbench.bayes.inference.engine.expansion import Mixture, plain
from workbench.bayes.inference.engine.flat_network import Flags, Ints, Model, starts
from workbench.bayes.model.network import Floats
from workbench.core.progress import time_limit

FITTING_CELLS = 32
"""About how many numbers a case needs for each state that is shared."""

_NEWTON_CELLS = 2**23
_FITTED = 1e-11
_PLAIN_SWEEPS = 2
_MOST_SWEEPS = 2000
_PATIENCE = 40
_LONGEST_STEP = 8.0
_MOST_NEWTON_STATES = 1000
_MANY_NODES, _MOST_CLIMBS, _REMEMBERED = 20, 100, 10
_TINY = 1e-300

Engine = Callable[[Model, Cases, Flags], Posteriors]


@time_limit("Fitting soft evidence", "Use the virtual method, or fewer uncertain findings.")
def fit_shares(model: Model, cases: Cases, run: Engine, *, newton: bool) -> Mixture:
    """The cases with likelihoods in place of shares; a case that has none gets no weight.

    Newton's steps need P(e), and so the exact engine.
    """
    fitting = _Fitting(model, cases)
    live, failed = np.asarray(fitting.shared.any(axis=0)), np.zeros(cases.rows, bool)
    if newton and len(fitting.nodes) > _MANY_NODES:
        live[fitting.climb(np.flatnonzero(live))] = False
    newton = newton and fitting.goals.shape[1] <= _MOST_NEWTON_STATES
    least, earlier = np.ones(cases.rows), np.ones(cases.rows)
    for sweep in range(1, _MOST_SWEEPS + 1):
        errors = fitting.sweep(run, live)
        least = np.minimum(least, errors)
        live &= errors > _FITTED
        failed |= errors == np.inf
        if sweep % _PATIENCE == 0:
            failed |= live & (least > 0.99 * earlier)
            earlier = least
        live &= ~failed
        if not live.any():
            break
        if newton and sweep > _PLAIN_SWEEPS:
            rows, states = np.flatnonzero(live), fitting.goals.shape[1]
            count = max(1, _NEWTON_CELLS // (states * (4 * states + len(model.names))))
            for first in range(0, len(rows), count):
                fitting.step(rows[first : first + count])
    return plain(fitting.cases).without(failed | live)


class _Fitting:
    """Cases whose pool is changed in place.

    ``goals`` has a row for each case, and a column for each state of each node that some case
    shares. ``places`` says where the matching likelihood is in the pool.
    """

    def __init__(self, model: Model, cases: Cases) -> None:
        self.model, self.shared = model, cases.shared()
        self.wanted = np.asarray(self.shared.any(axis=1))
        self.nodes = np.flatnonzero(self.wanted).tolist()
        edges = starts(model.graph.sizes[self.nodes])
        self.spans = list(map(slice, edges[:-1], edges[1:]))
        self.goals = np.zeros((cases.rows, edges[-1]))
        self.places = np.zeros(self.goals.shape, int)
        for node, span in zip(self.nodes, self.spans, strict=True):
            rows, size = np.flatnonzero(self.shared[node]), model.graph.sizes[node]
            shares = cases.weights(node, size)[rows]
            cases = cases.with_weights(node, rows, np.sign(shares), LIKELIHOOD)
            totals = shares.sum(axis=1, keepdims=True)
            self.goals[rows, span] = shares / np.where(totals > 0, totals, 1)
            self.places[rows, span] = FIRST_ENTRY - cases.codes[node, rows, None] + 1 + range(size)
        self.cases, self.reach = cases, np.full(cases.rows, _LONGEST_STEP)

    def sweep(self, run: Engine, live: Flags) -> Floats:
        """Rescale each node in turn. Return how far each case was off; inf if it is stuck."""
        errors, pool, model = np.zeros(len(live)), self.cases.pool, self.model
        for node, span in zip(self.nodes, self.spans, strict=True):
            rows = np.flatnonzero(live & self.shared[node])
            if not len(rows):
                continue
            goal, places = self.goals[rows, span], self.places[rows, span]
            found = run(model, self.cases.take(rows), model.flags([model.names[node]]))
            beliefs = found.beliefs.T
            stuck = ((goal > _FITTED) & (beliefs < _TINY)).any(axis=1) | (found.scores == -np.inf)
            scaled = pool[places] * goal / np.maximum(beliefs, _TINY)
            scaled[stuck] = 1
            pool[places] = scaled / scaled.max(axis=1, keepdims=True)
            error = np.where(stuck, np.inf, abs(beliefs - goal).max(axis=1))
            errors[rows] = np.maximum(errors[rows], error)
        return errors

    def climb(self, rows: Ints) -> Ints:
        """L-BFGS for each case, all in step. Return the rows that it fitted; others start anew."""
        goals, fitted = self.goals[rows], np.zeros(len(rows), bool)
        point, reach = np.zeros(goals.shape), np.ones((len(rows), 1))
        height, slope = self._placed(rows, point)
        past: list[tuple[Floats, Floats, Floats]] = []
        for _ in range(_MOST_CLIMBS):
            fitted = (abs(slope).max(axis=1) <= _FITTED) & np.isfinite(height)
            if not len(live := np.flatnonzero(~fitted & np.isfinite(height))):
                break
            move = _direction(slope, np.maximum(goals, goals - slope), past)
            move *= reach / np.maximum(abs(move).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
            reached, after = height.copy(), slope.copy()
            reached[live], after[live] = self._placed(rows[live], point[live] + move[live])
            higher = (np.isfinite(reached) & (reached >= height - _FITTED) & ~fitted)[:, None]
            move, after = move * higher, np.where(higher, after, slope)
            bend = ((slope - after) * move).sum(axis=1, keepdims=True)
            past = [
                *past[1 - _REMEMBERED :],
                (move, slope - after, (bend > _TINY) / bend.clip(_TINY)),
            ]
            point, height, slope = point + move, np.where(higher[:, 0], reached, height), after
            reach = np.where(higher, 1, reach / 4)
        if not fitted.all():
            self._placed(rows[~fitted], 0 * point[~fitted])
        return rows[fitted]

    def _placed(self, rows: Ints, logs: Floats) -> tuple[Floats, Floats]:
        """Give the cases these log-likelihoods. Return the objective and its slopes."""
        goals, firsts = self.goals[rows], [span.start for span in self.spans]
        free, widths = goals > 0, np.diff(firsts, append=goals.shape[1])
        peaks = np.maximum.reduceat(np.where(free, logs, -1 / _TINY), firsts, axis=1)
        logs = np.where(free, logs - np.repeat(peaks, widths, axis=1), 0)
        self.cases.pool[self.places[rows][free]] = np.exp(logs[free])
        found = exact.posteriors(self.model, self.cases.take(rows), self.wanted, likelihood=True)
        height = np.where(found.scores > -np.inf, (goals * logs).sum(axis=1) - found.scores, np.nan)
        return height, np.nan_to_num(goals - found.beliefs.T) * free

    def step(self, rows: Ints) -> None:
        """One Newton step in the logarithms, no longer than a reach that failures shorten."""
        cases, goals, places = self.cases.take(rows), self.goals[rows], self.places[rows]
        now, free = exact.posteriors(self.model, cases, self.wanted, likelihood=True), goals > 0
        beliefs = now.beliefs.T * free
        slope = goals - beliefs
        damping = np.maximum(np.linalg.norm(slope, axis=1) / self.reach[rows], 1e-13)
        curvature = self._covariances(cases, beliefs) * free[:, None]
        curvature += damping[:, None, None] * np.eye(goals.shape[1])
        move = np.linalg.solve(curvature, slope[..., None])[..., 0] * free
        old = np.maximum(cases.pool[places], _TINY)
        new = old * np.exp(move.clip(-_LONGEST_STEP, _LONGEST_STEP)) * free
        for span in self.spans:
            new[:, span] /= np.maximum(new[:, span].max(axis=1, keepdims=True), _TINY)
        cases.pool[places[free]] = new[free]
        then = exact.posteriors(self.model, cases, ~self.model.everything, likelihood=True)
        gain = (goals * np.log(np.maximum(new, _TINY) / old)).sum(axis=1) - then.scores + now.scores
        higher = (gain > -1e-13) & (gain < np.inf)
        undone = free & ~higher[:, None]
        cases.pool[places[undone]] = old[undone]
        self.reach[rows] = (self.reach[rows] * np.where(higher, 2, 0.25)).clip(1e-9, _LONGEST_STEP)

    def _covariances(self, cases: Cases, beliefs: Floats) -> Floats:
        """Between the shared states in each case, found by supposing each of them in turn."""
        count = beliefs.shape[1]
        supposed = cases.take(np.repeat(np.arange(cases.rows), count))
        codes = supposed.codes.reshape(-1, cases.rows, count)
        for node, span in zip(self.nodes, self.spans, strict=True):
            codes[node, :, span] = range(self.model.graph.sizes[node])
        given = exact.posteriors(self.model, supposed, self.wanted).beliefs
        return beliefs[..., None] * (given.T.reshape(-1, count, count) - beliefs[:, None])


def _direction(slope: Floats, scale: Floats, past: list[tuple[Floats, Floats, Floats]]) -> Floats:
    """The two loops of L-BFGS, for a case in each row. ``scale`` is the rough curvature."""
    move, shares = slope.copy(), []
    for step, change, weight in reversed(past):
        shares.append(weight * (step * move).sum(axis=1, keepdims=True))
        move -= shares[-1] * change
    move /= np.maximum(scale, _FITTED)
    for (step, change, weight), share in zip(past, reversed(shares), strict=True):
        move += step * (share - weight * (change * move).sum(axis=1, keepdims=True))
    return move
