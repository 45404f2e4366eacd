"""90% credible intervals for answers, from the cases behind the tables.

Each row of a table has a Dirichlet posterior, and the delta method carries their variances to the
answer (Van Allen, Singh, Greiner and Hooper, 2008). The slopes of the answer's log-odds, by the
logarithms of the entries, are the family beliefs given the state less those given any other.

The interval is laid out on the scale of arcsin √p, where a proportion's spread is even and 0 and 1
can be reached. It is also moved against the pull that smoothing has on the answer, since a network
with many impossible combinations adds up many half cases that never happened.

Where the arcs and cuts came from data, each finding adds the variance that ``learning.misfit``
measured for it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.bayes.inference import loopy
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import MISSING, Cases
from workbench.bayes.inference.engine.flat_network import Flags, Ints, Model, model_of
from workbench.bayes.inference.methods import Method
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.support import cases_behind
from workbench.core.errors import TooLarge

Z = 1.6448536269514722
"""Standard deviations on each side of a 90% interval."""
HALF_CASE = 0.5
"""What each cell counts for before any case: Jeffreys's prior."""
FEW_CASES = 30
"""An answer is from few cases if a plain count of this many would pin it down better."""

_BELIEFS_AT_ONCE = 2**21
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Posterior:
    """``strengths`` has the Dirichlet parameter of each table entry; infinite in a given row.

    ``model`` has the network's tables, but for the zeros of counted rows, which get half a case.
    ``firsts`` has the first entry of each row. ``misfits`` are by the node that is asked about.
    """

    model: Model
    strengths: Floats
    firsts: Ints
    misfits: Mapping[str, origin.Misfit]

    @cached_property
    def totals(self) -> Floats:
        return np.add.reduceat(self.strengths, self.firsts)

    @cached_property
    def widths(self) -> Ints:
        return np.diff(self.firsts, append=len(self.strengths))


@dataclass(frozen=True, eq=False)
class Intervals:
    """A row for each state that was asked about, and a column for each case.

    ``low`` and ``high`` are NaN where no cases stand behind the answer. ``cases`` is the size of
    the plain count that would be as precise. ``given`` marks the nodes with a row that bears on
    some answer and was taken as exact.
    """

    low: Floats
    high: Floats
    cases: Floats
    given: Flags


def posterior_of(network: Network) -> Posterior | None:
    """None if no row has cases behind it. It lives as long as the network does."""
    kept = vars(network)
    if "_posterior" not in kept:
        kept["_posterior"] = _posterior(network)
    return kept["_posterior"]


def _posterior(network: Network) -> Posterior | None:
    cases = np.concatenate([[], *(rows.ravel() for rows in cases_behind(network).values())])
    if np.isnan(cases).all():
        return None
    model = model_of(network)
    sizes = model.graph.sizes
    widths = np.repeat(sizes, np.diff(model.graph.table_start) // sizes)
    firsts, totals = widths.cumsum() - widths, np.repeat(cases + HALF_CASE * widths, widths)
    tables = model.tables
    if (unseen := (tables == 0) & ~np.isnan(totals)).any():
        tables = np.where(unseen, HALF_CASE / totals, tables)
        tables = tables / np.repeat(np.add.reduceat(tables, firsts), widths)
    strengths = np.nan_to_num(np.maximum(totals * tables, HALF_CASE), nan=np.inf)
    return Posterior(model.with_tables(tables), strengths, firsts, origin.misfits(network))


def intervals(
    network: Network,
    method: Method,
    cases: Cases,
    target: int,
    states: Sequence[int],
    probabilities: Floats,
) -> Intervals | None:
    """The intervals around the ``probabilities`` of these states of the node numbered ``target``.

    None if the network has no cases behind it, or is too dense to give all the slopes.
    """
    if (posterior := posterior_of(network)) is None:
        return None
    model = posterior.model
    step = max(1, _BELIEFS_AT_ONCE // (len(model.tables) * int(model.graph.sizes[target])))
    centre, variance, pull = np.zeros((3, len(states), cases.rows))
    bearing, given = np.zeros(cases.rows, bool), np.zeros(len(model.tables), bool)
    try:
        for first in range(0, cases.rows, step):
            some = slice(first, first + step)
            centre[:, some], slopes = _slopes(model, method, cases.take(some), target, states, step)
            by_row = np.add.reduceat(slopes, posterior.firsts, axis=2)
            variance[:, some] = slopes**2 @ (1 / posterior.strengths)
            variance[:, some] -= by_row**2 @ (1 / posterior.totals)
            pull[:, some] = slopes @ (HALF_CASE / posterior.strengths)
            pull[:, some] -= by_row @ (HALF_CASE * posterior.widths / posterior.totals)
            taken = (abs(slopes) > _NEGLIGIBLE).any(axis=0) & np.isinf(posterior.strengths)
            bearing[some], given = taken.any(axis=1), given | taken.any(axis=0)
    except TooLarge:
        return None
    if misfit := posterior.misfits.get(model.names[target]):
        spread = centre * (1 - centre)
        by_node = np.array([misfit.findings.get(name, misfit.each) for name in model.names])
        added = misfit.own + by_node @ (cases.codes != MISSING)
        variance += (variance > 0) * added / np.where(spread > 0, spread, np.inf)
    low, high = ends(centre, variance.clip(0), pull)
    unknown = np.where(bearing & (variance <= 0), np.nan, 0)
    with np.errstate(divide="ignore"):
        worth = 1 / (variance.clip(0) * centre * (1 - centre))
    nodes = np.logical_or.reduceat(given, model.graph.table_start[:-1])
    return Intervals(
        np.minimum(low, probabilities) + unknown,
        np.maximum(high, probabilities) + unknown,
        worth,
        nodes,
    )


def ends(probability: Floats, variance: Floats, pull: Floats) -> tuple[Floats, Floats]:
    """The interval, from the variance of the log-odds and the pull of smoothing on them.

    The pull counts half as much again, since EM passes it on through the gaps; that factor was
    chosen by the coverage in ``benchmarks/bench_certainty``. The end towards which it points gives
    way by only half of that, to stay on the safe side.
    """
    angle, slope = np.arcsin(np.sqrt(probability)), np.sqrt(probability * (1 - probability)) / 2
    spread = Z * np.sqrt(variance)
    low = angle - slope * (spread + np.maximum(1.5 * pull, 0.75 * pull))
    high = angle + slope * (spread - np.minimum(1.5 * pull, 0.75 * pull))
    return np.sin(low.clip(0, angle)) ** 2, np.sin(high.clip(angle, np.pi / 2)) ** 2


def _slopes(
    model: Model, method: Method, cases: Cases, target: int, states: Sequence[int], step: int
) -> tuple[Floats, Floats]:
    """Each state's probability in each case, and the slopes of its log-odds along a last axis."""
    size, wanted = int(model.graph.sizes[target]), np.arange(len(model.names)) == target
    mixture = method.mixture(model, cases)
    beliefs, scores, _ = method.run(model, mixture.cases, wanted)
    mixture = mixture.without(scores == -np.inf)
    beliefs = np.where(mixture.weights > 0, beliefs, 0)
    others = (np.arange(size) != np.array(states)[:, None]).astype(float)
    own, rest = beliefs[list(states)], others @ beliefs
    slopes = np.zeros((len(states), cases.rows, len(model.tables)))
    unsettled = np.flatnonzero((own * rest).any(axis=0))
    for first in range(0, len(unsettled), step):
        rows = unsettled[first : first + step]
        clamped = mixture.cases.take(np.tile(rows, size))
        clamped.codes[target] = np.repeat(np.arange(size), len(rows))
        joint = _family_beliefs(model, method, clamped).reshape(size, len(rows), -1)
        joint *= (beliefs[:, rows] * mixture.weights[rows])[..., None]
        rises = joint[list(states)] * rest[:, rows, None]
        rises -= np.tensordot(others, joint, 1) * own[:, rows, None]
        owners, firsts = np.unique(mixture.owners[rows], return_index=True)
        slopes[:, owners] += np.add.reduceat(rises, firsts, axis=1)
    firsts = np.searchsorted(mixture.owners, np.arange(cases.rows))
    own, rest = (np.add.reduceat(part * mixture.weights, firsts, axis=1) for part in (own, rest))
    return own.clip(0, 1), slopes / np.where(own * rest > 0, own * rest, np.inf)[..., None]


def _family_beliefs(model: Model, method: Method, cases: Cases) -> Floats:
    """A row for each case."""
    if method.approximate:
        return loopy.family_beliefs(model, cases).T
    return exact.family_beliefs(model, cases, (cases.codes != MISSING).all(axis=1)).beliefs.T
