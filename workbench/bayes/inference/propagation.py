"""Loopy belief propagation on a factor graph.

Factors send their messages one after another, in breadth-first order and back again, so that two
sweeps are exact on a tree. Messages are logarithms. A variable keeps the sum of its finite messages
and a count of its zeros, so that taking one message out again is a subtraction.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.bayes.inference.engine.flat_network import Ints, starts
from workbench.bayes.model.network import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.kernels import kernel
from workbench.core.progress import heed

_AT_MOST_ONE = -1
_NEGLIGIBLE = -40.0
"""A message whose logarithm stays below this has settled, even if it is still falling."""


class Propagation(NamedTuple):
    """``beliefs`` are NaN where the factors contradict each other.

    ``table_beliefs``, if asked for, runs parallel to the tables, in the order that they were added.
    """

    beliefs: Floats
    converged: bool
    iterations: int
    table_beliefs: Floats


class _Wiring(NamedTuple):
    """An edge joins a factor to a variable, and carries a message with an entry for each state.

    An entry's place among the messages, plus its edge's shift, is its place among the states.
    """

    edge_start: Ints
    message_start: Ints
    shifts: Ints
    table_start: Ints
    tables: Floats


class FactorGraph:
    """Variables with the given numbers of states, and factors over them.

    >>> graph = FactorGraph([2, 2, 2])
    >>> graph.add_at_most_one([0, 3], [0, 1, 2])
    >>> graph.propagate([[1, 1], [1, 2], [1, 6]]).beliefs[:, 1].round(3).tolist()
    [0.1, 0.2, 0.6]
    """

    def __init__(self, sizes: ArrayLike) -> None:
        self.sizes = np.asarray(sizes, np.int64)
        nothing = np.empty(0, np.int64)
        self._factors = [(nothing, nothing, nothing, np.empty(0))]
        self._entries = 0
        self._built: tuple[_Wiring, bool] | None = None

    def add_tables(self, scopes: ArrayLike, tables: ArrayLike) -> None:
        """A factor for each row of ``scopes``, with a table each or one that they all share."""
        scopes, tables = np.asarray(scopes, np.int64), np.asarray(tables, float)
        if not scopes.size:
            return
        count, arity = scopes.shape
        shared = tables.ndim == arity
        shape = tables.shape[not shared :]
        fits = len(shape) == arity and (shared or len(tables) == count)
        if not fits or (self._sizes_of(scopes) != shape).any():
            raise WorkbenchError(f"Tables of shape {tables.shape} do not fit their variables.")
        firsts = self._entries + np.arange(count) * (0 if shared else math.prod(shape))
        self._add(np.full(count, arity), scopes.ravel(), firsts, _weights(tables).ravel())

    def add_at_most_one(self, bounds: ArrayLike, members: ArrayLike) -> None:
        """In each group ``members[bounds[i]:bounds[i + 1]]``, at most one is in state 1."""
        bounds = np.asarray(bounds, np.int64)
        members, lengths = np.asarray(members, np.int64), np.diff(bounds)
        if (lengths < 0).any() or bounds[0] != 0 or bounds[-1] != len(members):
            raise WorkbenchError("The groups' bounds must rise from 0 to the number of members.")
        if (self._sizes_of(members) != 2).any():
            raise WorkbenchError("An at-most-one factor needs variables with two states.")
        self._add(lengths, members, np.full(len(lengths), _AT_MOST_ONE), np.empty(0))

    def _sizes_of(self, variables: Ints) -> Ints:
        if variables.size and not 0 <= variables.min() <= variables.max() < len(self.sizes):
            raise WorkbenchError(f"Variables are numbered from 0 to {len(self.sizes) - 1}.")
        return self.sizes[variables]

    def _add(self, arities: Ints, variables: Ints, table_start: Ints, tables: Floats) -> None:
        self._factors.append((arities, variables, table_start, tables))
        self._entries += len(tables)
        self._built = None

    def _build(self) -> tuple[_Wiring, bool]:
        """The factors in the order of their turns, which a sweep then reads straight through."""
        parts = map(np.concatenate, zip(*self._factors, strict=True))
        arities, variables, table_start, tables = parts
        factor_start = starts(np.bincount(variables, minlength=len(self.sizes)))
        given = starts(arities)
        order, is_forest = _breadth_first(given, variables, factor_start)
        edge_start = starts(arities[order])
        moves = np.repeat(given[order] - edge_start[:-1], arities[order])
        variables = variables[np.arange(len(variables)) + moves]
        message_start = starts(self.sizes[variables])
        shifts = starts(self.sizes)[variables] - message_start[:-1]
        return _Wiring(edge_start, message_start, shifts, table_start[order], tables), is_forest

    def propagate(
        self,
        unary: ArrayLike,
        damping: float = 0.0,
        max_iterations: int = 200,
        tolerance: float = 1e-8,
        *,
        maximise: bool = False,
        table_beliefs: bool = False,
    ) -> Propagation:
        """Each variable's beliefs, in the shape of ``unary``: a weight for each of its states.

        An iteration is one sweep. ``damping`` is the share of the old message that is kept; a
        tree needs none and gets none. With ``maximise``, beliefs are max-marginals.
        """
        weights = _weights(unary)
        if weights.size != self.sizes.sum() or not 0 <= damping < 1:
            raise WorkbenchError("Give a weight for every state, and a damping from 0 to below 1.")
        wiring, is_forest = self._built = self._built or self._build()
        zeros = (weights == 0).astype(np.int64).ravel()
        logs = np.log(weights.ravel() + zeros)
        messages, unwanted = np.zeros(wiring.message_start[-1]), np.empty(0)
        kept = 0.0 if is_forest else float(damping)
        iteration, converged = 0, False
        while iteration < max_iterations and not converged:
            heed()
            iteration += 1
            change = _sweep(
                wiring, iteration % 2 == 1, logs, zeros, messages, kept, maximise, unwanted
            )
            converged = iteration == 2 if is_forest else change <= tolerance
        cells = np.zeros(self._entries if table_beliefs else 0)
        if table_beliefs:
            _sweep(wiring, False, logs, zeros, messages, kept, maximise, cells)
        logs[zeros > 0] = -np.inf
        firsts = starts(self.sizes)[:-1]
        with np.errstate(invalid="ignore"):
            beliefs = np.exp(logs - np.repeat(np.maximum.reduceat(logs, firsts), self.sizes))
        beliefs /= np.repeat(np.add.reduceat(beliefs, firsts), self.sizes)
        return Propagation(beliefs.reshape(weights.shape), converged, iteration, cells)


def _weights(given: ArrayLike) -> Floats:
    weights = np.asarray(given, float)
    if not ((weights >= 0) & (weights < np.inf)).all():
        raise WorkbenchError("Weights must be finite numbers, 0 or more.")
    return weights


@kernel
def _breadth_first(edge_start: Ints, variables: Ints, factor_start: Ints) -> tuple[Ints, bool]:
    """The factors, nearest to a root first, and whether the graph has no loop."""
    count, factors, filled = len(edge_start) - 1, variables.copy(), factor_start.copy()
    for factor in range(count):
        for edge in range(edge_start[factor], edge_start[factor + 1]):
            factors[filled[variables[edge]]] = factor
            filled[variables[edge]] += 1
    order, queued = np.empty(count, np.int64), np.zeros(count, np.int64)
    reached = np.zeros(len(factor_start), np.int64)
    done = end = spanning = 0
    for root in range(count):
        if not queued[root]:
            order[end], queued[root] = root, 1
            end += 1
        while done < end:
            for edge in range(edge_start[order[done]], edge_start[order[done] + 1]):
                variable = variables[edge]
                if reached[variable]:
                    continue
                reached[variable] = 1
                spanning += 1
                for i in range(factor_start[variable], factor_start[variable + 1]):
                    if not queued[factors[i]]:
                        order[end], queued[factors[i]] = factors[i], 1
                        end += 1
                        spanning += 1
            done += 1
    return order, spanning == len(variables)


@kernel
def _sweep(
    wiring: _Wiring,
    backwards: bool,
    logs: Floats,
    zeros: Ints,
    messages: Floats,
    damping: float,
    maximise: bool,
    cells: Floats,
) -> float:
    """Update every factor's messages, and return the largest change in a logarithm."""
    edge_start, message_start, shifts, table_start, tables = wiring
    count, widest = len(table_start), 0
    for factor in range(count):
        width = message_start[edge_start[factor + 1]] - message_start[edge_start[factor]]
        widest = max(widest, width)
    heard, said, before = np.empty(widest), np.empty(widest), np.empty(widest)
    digits, change = np.zeros(widest, np.int64), 0.0
    for turn in range(count):
        factor = count - 1 - turn if backwards else turn
        first, end = edge_start[factor], edge_start[factor + 1]
        origin = message_start[first]
        for edge in range(first, end):
            shift, peak = shifts[edge], -np.inf
            for m in range(message_start[edge], message_start[edge + 1]):
                own_zero = messages[m] == -np.inf
                rest = logs[m + shift] - (0.0 if own_zero else messages[m])
                heard[m - origin] = -np.inf if zeros[m + shift] > own_zero else rest
                peak = max(peak, heard[m - origin])
            for i in range(message_start[edge] - origin, message_start[edge + 1] - origin):
                heard[i], said[i] = _relative(heard[i], peak), 0.0
        if table_start[factor] == _AT_MOST_ONE:
            _at_most_one(heard, said, end - first, maximise)
        else:
            slots = message_start[first : end + 1]
            _table(tables, table_start[factor], slots, heard, said, before, digits, maximise, cells)
        for edge in range(first, end):
            shift, peak = shifts[edge], 0.0
            for m in range(message_start[edge], message_start[edge + 1]):
                peak = max(peak, said[m - origin])
            for m in range(message_start[edge], message_start[edge + 1]):
                old, value = messages[m], said[m - origin]
                new = -np.inf if value == 0 else 0.0 if value == peak else np.log(value / peak)
                if old == -np.inf:  # What has been ruled out stays so.
                    continue
                if max(old, new) > _NEGLIGIBLE:
                    change = max(change, abs(new - old))
                if new == -np.inf:
                    zeros[m + shift] += 1
                    logs[m + shift] -= old
                else:
                    new += damping * (old - new)
                    logs[m + shift] += new - old
                messages[m] = new
    return change


@kernel
def _relative(log: float, peak: float) -> float:
    return 0.0 if log == -np.inf else 1.0 if log == peak else math.exp(log - peak)


@kernel
def _at_most_one(heard: Floats, said: Floats, count: int, maximise: bool) -> None:
    """A member may be on if all others are off, and off if at most one other is on."""
    odds = 0.0
    for turn in range(2 * count):
        i = 2 * (turn if turn < count else 2 * count - 1 - turn)
        odds = 0.0 if turn == count else odds
        said[i] = max(said[i], odds) if maximise else said[i] + odds
        own = heard[i + 1] / heard[i] if heard[i + 1] else 0.0
        odds = max(odds, own) if maximise else odds + own
    for i in range(0, 2 * count, 2):
        said[i + 1] = 1 / (max(1.0, said[i]) if maximise else 1 + said[i])
        said[i] = 1.0


@kernel
def _table(
    tables: Floats,
    start: int,
    slots: Ints,
    heard: Floats,
    said: Floats,
    before: Floats,
    digits: Ints,
    maximise: bool,
    cells: Floats,
) -> None:
    """For each variable, sum the table times what all the other variables say."""
    arity, size, total = len(slots) - 1, 1, 0.0
    for k in range(arity):
        digits[k] = slots[k] - slots[0]
        size *= slots[k + 1] - slots[k]
    for cell in range(start, start + size):
        product, after = tables[cell], 1.0
        for k in range(arity):
            before[k] = product
            product *= heard[digits[k]]
        for k in range(arity - 1, -1, -1):
            i = digits[k]
            said[i] = max(said[i], before[k] * after) if maximise else said[i] + before[k] * after
            after *= heard[i]
        if len(cells):
            cells[cell] = product
            total += product
        for k in range(arity - 1, -1, -1):
            digits[k] += 1
            if digits[k] < slots[k + 1] - slots[0]:
                break
            digits[k] = slots[k] - slots[0]
    for cell in range(start, start + size if len(cells) else start):
        cells[cell] /= total
