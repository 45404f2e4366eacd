"""Arithmetic for filling in a probability table by hand."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import Numbers, Share, checked
from workbench.core.errors import UnknownName, WorkbenchError

_TYPED_ROUNDING = 1e-5  # What a row that was copied with six digits can be off by.


@checked
def normalise(table: Numbers) -> Floats:
    """Turn counts, weights or percentages into probabilities.

    ``table`` has the states along its last axis. Returns an array of the same shape, in which each
    row sums to 1. A row of zeros becomes uniform.

    >>> import workbench as wb
    >>> wb.normalise([[3, 1], [0, 0]]).tolist()
    [[0.75, 0.25], [0.5, 0.5]]
    """
    if not table.ndim:
        raise WorkbenchError("A table needs a number for each state, in a list.")
    if not (np.isfinite(table) & (table >= 0)).all():
        raise WorkbenchError("The table has an empty or negative cell; use numbers from 0 up.")
    rows = np.where(table.sum(axis=-1, keepdims=True) > 0, table, 1)
    return rows / rows.sum(axis=-1, keepdims=True)


@checked
def rebalance(table: Numbers, locked: Numbers) -> Floats:
    """Make each row sum to 1, without touching the probabilities that you are sure of.

    ``table`` has the states along its last axis. ``locked`` is True for each cell, or each state,
    that must stay. Returns an array in which the other cells are scaled in proportion.

    >>> import workbench as wb
    >>> wb.rebalance([0.6, 0.3, 0.1, 0.2], [True, False, False, True]).round(2).tolist()
    [0.6, 0.15, 0.05, 0.2]
    """
    try:
        held = np.broadcast_to(locked != 0, table.shape)
    except ValueError:
        raise WorkbenchError(
            "Give True or False in 'locked' for each cell, or each state."
        ) from None
    free = normalise(table) * ~held
    taken = (table * held).sum(axis=-1, keepdims=True)
    stuck = (taken > 1 + 1e-9) | (held.all(axis=-1, keepdims=True) & (taken < 1 - 1e-9))
    if stuck.any():
        row = int(np.flatnonzero(stuck)[0])
        raise WorkbenchError(
            f"The locked probabilities of row {row + 1} sum to {taken.flat[row]:.4g}, so the row "
            "cannot sum to 1. Change or unlock one of them."
        )
    shares = normalise(np.where(free.sum(axis=-1, keepdims=True) > 0, free, ~held))
    return np.where(held, table, shares * np.maximum(1 - taken, 0))


def type_into(
    table: Floats, cells: Mapping[tuple[int, int], float], locked: ArrayLike, earlier: ArrayLike
) -> tuple[Floats, NDArray[np.bool_]]:
    """A table with ``cells`` entered by row and state, and the rest of their rows making room.

    ``locked`` states stay. So do cells typed ``earlier``, while their row can hold them. Also gives
    the next ``earlier``, in which a row that was typed to its end starts afresh.

    >>> table, earlier = type_into(np.array([0.5, 0.25, 0.25]), {(0, 0): 0.25}, False, False)
    >>> type_into(table, {(0, 1): 0.25}, False, earlier)[0].tolist()
    [0.25, 0.25, 0.5]
    """
    rows = table.reshape(-1, table.shape[-1]).copy()
    typed = np.zeros(rows.shape, bool)
    for place, probability in cells.items():
        rows[place], typed[place] = probability, True
    held, sums = np.logical_or(typed, locked), rows.sum(axis=-1)
    rounded = held.all(axis=-1) & (abs(sums - 1) < _TYPED_ROUNDING)
    rows[rounded] /= sums[rounded, None]
    taken = (rows * held).sum(axis=-1)
    for row in np.flatnonzero((taken > 1 + 1e-9) | (held.all(axis=-1) & (taken < 1 - 1e-9))):
        raise WorkbenchError(
            f"What is typed or locked in row {row + 1} sums to {taken[row]:.6g}, not 1. Change a "
            "number, or enter the row as weights to have it scaled."
        )
    wider = np.logical_or(held, earlier)
    room = ((rows * wider).sum(axis=-1) <= 1 + 1e-9) & ~wider.all(axis=-1)
    held = np.where(room[:, None], wider, held)
    return rebalance(rows, held).reshape(table.shape), held & ~wider.all(axis=-1, keepdims=True)


@checked
def noisy_or(
    network: Network,
    name: str,
    causes: Mapping[str, Mapping[str, Share]],
    *,
    leak: Share = 0.0,
    present: str | None = None,
) -> Floats:
    """The table of a two-state node whose parents each cause it independently.

    Args:
        ``network``: The network, which is not changed.
        ``name``: The node.
        ``causes``: By parent and state, the chance that this state alone brings the node about.
        ``leak``: The chance that something outside the network does.
        ``present``: The state that is brought about; by default the node's first.

    Returns an array to pass to the network's ``.with_tables``.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("flu", ["yes", "no"]), wb.Node("fever", ["yes", "no"], ["flu"])])
    >>> wb.noisy_or(net, "fever", {"flu": {"yes": 0.8}}, leak=0.1).round(2).tolist()
    [[0.82, 0.18], [0.1, 0.9]]
    """
    node = network.node(name)
    if len(node.states) != 2:
        raise WorkbenchError(
            f"Noisy-OR needs a node with two states, and {node.title} has {len(node.states)}."
        )
    absent = np.full(node.cpt.shape[:-1], 1.0 - leak)
    for parent_name, chances in causes.items():
        parent = network.node(parent_name)
        if parent.name not in node.parents:
            raise UnknownName(f"parent of {node.title}", parent_name, node.parents)
        along_parent = np.moveaxis(absent, node.parents.index(parent.name), 0)
        for state, chance in chances.items():
            along_parent[parent.index(state)] *= 1 - chance
    table = np.stack([1 - absent, absent], axis=-1)
    return table[..., ::-1] if present is not None and node.index(present) else table
