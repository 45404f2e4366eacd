"""Split cases that hold shares into weighted cases that hold states.

The full expansion of a case has a row for each combination of its shared cells, weighted by the
product of the shares. Far fewer rows give the same expected counts and log-likelihood, because two
cells need be independent only if they meet: in one family, or in families that hidden nodes tie
together. So cells are dealt out one at a time. The rows so far are grouped by the states of the
earlier cells that the new one meets, and each group's weight is divided by its shares, which
splits at most one row for each state but the first.

Past a bound on the rows, groups stop being refined, first by distant cells and last by members of
the cell's own families. Rows are dealt in a seeded random order, so what is no longer exactly
independent is nearly so, and each cell's own shares still hold exactly.

That adds a few rows for each cell, so the work would grow with the square of the cells. A case with
very many gets a fixed number of rows instead. Once those are made, a row that straddles two states
goes to one of them by lot, which is right on average.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, Cases, Codes
from workbench.bayes.inference.engine.flat_network import NONE, ZERO, Flags, Graph, Ints, Model
from workbench.bayes.inference.engine.planning import connect, filled
from workbench.bayes.model.network import Floats
from workbench.core.kernels import kernel

_FEWEST_GROUPS = 4
_MOST_SPLITS = 48
_LOTS = 2147483647
_SLIVER = 1e-12
_APART, _TIED, _KIN = range(3)


class Mixture(NamedTuple):
    """Weighted cases. ``owners`` gives the case that each came from, in ascending order."""

    cases: Cases
    weights: Floats
    owners: Ints

    def without(self, dropped: Flags) -> Mixture:
        """The same rows, with the weight of the dropped ones passed to their owner's others."""
        weights = np.where(dropped, 0, self.weights)
        totals = np.bincount(self.owners, weights)[self.owners]
        return self._replace(weights=weights / np.where(totals > 0, totals, 1))

    def average(self, scores: Floats) -> Floats:
        """The weighted mean of each owner's scores; -inf if all of its rows were dropped."""
        kept = self.weights > 0
        means = np.bincount(self.owners, self.weights * np.where(kept, scores, 0))
        return np.where(np.bincount(self.owners, kept) > 0, means, -np.inf)


def plain(cases: Cases) -> Mixture:
    return Mixture(cases, np.ones(cases.rows), np.arange(cases.rows))


def expand(model: Model, cases: Cases, bound: int, *, fully: bool = False) -> Mixture:
    """About ``bound`` rows a case at most. With ``fully``, every two cells count as meeting."""
    shared = cases.shared()
    if not shared.any():
        return plain(cases)
    codes, weights, owners = _expand(model.graph, cases, shared, bound, fully)
    return Mixture(Cases(np.ascontiguousarray(codes.T), cases.pool), weights, owners)


@kernel
def _meetings(graph: Graph, codes: Codes, shared: Flags, cells: Ints, fully: bool) -> Ints:
    """How closely each two shared cells of a case are tied."""
    count, total = len(cells), len(codes)
    hidden, places = shared.copy(), filled(total, NONE)
    for node in range(total):
        hidden[node] = codes[node] < 0 and not shared[node]
    for place in range(count):
        places[cells[place]] = place
    parts = connect(graph, np.ones(total, np.bool_), hidden)
    ties = filled(count * count, ZERO + (_TIED if fully else _APART)).reshape((count, count))
    # Each part keeps a chain of the mentions of shared cells in its families.
    heads, before = filled(total, NONE), graph.family.copy()
    for node in range(total):
        for i in range(graph.family_start[node], graph.family_start[node + 1]):
            a = places[graph.family[i]]
            if a >= 0:
                j = before[i] = heads[parts[node]]
                heads[parts[node]] = i
                while j >= 0:
                    b = places[graph.family[j]]
                    tie = _KIN if j >= graph.family_start[node] else _TIED
                    ties[a, b] = ties[b, a] = max(ties[a, b], tie)
                    j = before[j]
    return ties


@kernel
def _group(graph: Graph, rows: Codes, earlier: Ints, ties: Ints, most: int, groups: Ints) -> int:
    """Number the rows by the states of the earlier cells, as far as ``most`` groups allow."""
    count, finer = 1, filled(len(rows), ZERO)
    for row in range(len(rows)):
        groups[row] = 0
    for tie in (_KIN, _TIED):
        for place in range(len(earlier)):
            if ties[place] != tie:
                continue
            size, found = graph.sizes[earlier[place]], 0
            numbers = filled(count * size, NONE)
            for row in range(len(rows)):
                key = groups[row] * size + rows[row, earlier[place]]
                if numbers[key] < 0:
                    numbers[key] = found
                    found += 1
                finer[row] = numbers[key]
            if found > most:
                return count
            count = found
            for row in range(len(rows)):
                groups[row] = finer[row]
    return count


@kernel
def _deal(rows: Codes, weights: Floats, groups: Ints, count: int, node: int, shares: Floats) -> int:
    """Give each row a state of ``node``, splitting rows while there is room. Return the total."""
    used, size = len(groups), len(shares)
    totals, order, noise = np.zeros(count), filled(used, ZERO), 7919 * node + 1
    for row in range(used):
        totals[groups[row]] += weights[row]
        noise = noise * 48271 % _LOTS
        other = noise % (row + 1)
        order[row] = order[other]
        order[other] = row
    last, whole = 0, 0.0
    for state in range(size):
        whole += shares[state]
        if shares[state] > 0:
            last = state
    states, quotas = filled(count, NONE), np.zeros(count)
    lot = (noise / _LOTS + 7919.5 * (shares[last] + weights[0])) % 1  # Another in each case.
    for row in order:
        group = groups[row]
        while True:
            least = _SLIVER * totals[group]
            if used == len(rows):
                least += (lot + group / count) % 1 * weights[row]
            while states[group] < last and quotas[group] <= least:
                states[group] += 1
                quotas[group] += totals[group] * shares[states[group]] / whole
            rows[row, node] = states[group]
            excess = weights[row] - quotas[group]
            if states[group] == last or excess <= _SLIVER * totals[group] or used == len(rows):
                quotas[group] = -excess
                break
            for other in range(rows.shape[1]):
                rows[used, other] = rows[row, other]
            weights[row], weights[used], quotas[group] = quotas[group], excess, 0.0
            row = used
            used += 1
    return used


@kernel
def _shared_cells(graph: Graph, codes: Codes, shared: Flags, pool: Floats) -> tuple[Ints, int]:
    """A case's shared cells, the most evenly shared first, and how many splits they need."""
    cells, peaks = np.empty(len(codes), np.int64), np.empty(len(codes))
    count = splits = 0
    for node in range(len(codes)):
        if shared[node]:
            peak = whole = 0.0
            for state in range(graph.sizes[node]):
                share = pool[FIRST_ENTRY - codes[node] + 1 + state]
                peak, whole = max(peak, share), whole + share
                splits += share > 0
            place = count
            while place and peaks[place - 1] > peak / whole:
                cells[place], peaks[place] = cells[place - 1], peaks[place - 1]
                place -= 1
            cells[place], peaks[place] = node, peak / whole
            count += 1
    return cells[:count], splits - count


@kernel
def _expand(
    graph: Graph, cases: Cases, shared: Flags, bound: int, fully: bool
) -> tuple[Codes, Floats, Ints]:
    total, count = cases.codes.shape
    rows, weights = np.empty((0, total), np.int32), np.empty(0)
    owners, used = np.empty(0, np.int64), 0
    for case in range(count):
        codes, flags = cases.codes[:, case].copy(), shared[:, case].copy()
        cells, splits = _shared_cells(graph, codes, flags, cases.pool)
        aim, most = bound, int(min(2.0**splits, bound + _FEWEST_GROUPS * splits))
        if splits > _MOST_SPLITS:
            aim = most = bound if fully else bound // 2
        if used + most > len(rows):
            room = 2 * used + most + count
            rows = np.concatenate((rows[:used], np.empty((room - used, total), np.int32)))
            weights = np.concatenate((weights[:used], np.empty(room - used)))
            owners = np.concatenate((owners[:used], np.empty(room - used, np.int64)))
        for node in range(total):
            rows[used, node] = codes[node]
        weights[used], made = 1.0, ZERO + 1
        if len(cells):
            ties, groups = _meetings(graph, codes, flags, cells, fully), np.empty(most, np.int64)
            for place, node in enumerate(cells):
                entry = FIRST_ENTRY - codes[node] + 1
                shares, cuts = cases.pool[entry : entry + graph.sizes[node]], -1
                for share in shares:
                    cuts += share > 0
                room = max(_FEWEST_GROUPS, (aim - made) // max(cuts, 1))
                found = _group(
                    graph, rows[used : used + made], cells[:place], ties[place], room, groups
                )
                own = rows[used : used + most]
                made = _deal(own, weights[used:], groups[:made], found, node, shares)
        for row in range(used, used + made):
            owners[row] = case
        used += made
    return rows[:used], weights[:used].copy(), owners[:used].copy()
