"""Arithmetic for filling in a probability table by hand."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import ArrayLike

from workbench.bayes.model.network import Floats, Network
from workbench.core.errors import UnknownName, WorkbenchError


def normalise(table: ArrayLike) -> Floats:
    """Scale each row to sum to 1. A row of zeros becomes uniform.

    >>> normalise([[3, 1], [0, 0]]).tolist()
    [[0.75, 0.25], [0.5, 0.5]]
    """
    rows = np.asarray(table, float)
    if not (np.isfinite(rows) & (rows >= 0)).all():
        raise WorkbenchError("The table has an empty or negative cell; use numbers from 0 up.")
    rows = np.where(rows.sum(axis=-1, keepdims=True) > 0, rows, 1)
    return rows / rows.sum(axis=-1, keepdims=True)


def rebalance(table: ArrayLike, locked: ArrayLike) -> Floats:
    """Make each row sum to 1 by scaling the cells that are not ``locked``, in proportion.

    >>> rebalance([0.6, 0.3, 0.1, 0.2], [True, False, False, True]).round(2).tolist()
    [0.6, 0.15, 0.05, 0.2]
    """
    rows = np.asarray(table, float)
    held = np.broadcast_to(np.asarray(locked, bool), rows.shape)
    free = normalise(rows) * ~held
    taken = (rows * held).sum(axis=-1, keepdims=True)
    stuck = (taken > 1 + 1e-9) | (held.all(axis=-1, keepdims=True) & (taken < 1 - 1e-9))
    if stuck.any():
        row = int(np.flatnonzero(stuck)[0])
        raise WorkbenchError(
            f"The locked probabilities of row {row + 1} sum to {taken.flat[row]:.4g}, so the row "
            "cannot sum to 1. Change or unlock one of them."
        )
    shares = normalise(np.where(free.sum(axis=-1, keepdims=True) > 0, free, ~held))
    return np.where(held, rows, shares * np.maximum(1 - taken, 0))


def rebalance_typed(
    table: ArrayLike, typed: ArrayLike, locked: ArrayLike = False, earlier: ArrayLike = False
) -> Floats:
    """Rebalance around the cells just ``typed``, holding those typed ``earlier`` where possible.

    >>> rebalance_typed([0.2, 0.3, 0.4], [0, 1, 0], earlier=[1, 0, 0]).tolist()
    [0.2, 0.3, 0.5]
    """
    rows = np.asarray(table, float)
    held = np.logical_or(typed, locked)
    wider = np.logical_or(held, earlier)
    room = ((rows * wider).sum(axis=-1) <= 1 + 1e-9) & ~wider.all(axis=-1)
    return rebalance(rows, np.where(room[..., None], wider, held))


def noisy_or(
    network: Network,
    name: str,
    causes: Mapping[str, Mapping[str, float]],
    *,
    leak: float = 0.0,
    present: str | None = None,
) -> Floats:
    """The table of a two-state node whose parents each cause it independently.

    ``causes[parent][state]`` is the chance that this state alone makes the node ``present`` (by
    default its first state), and ``leak`` the chance that something outside the network does.

    >>> from workbench import Node
    >>> both = ("yes", "no")
    >>> net = Network([Node("flu", both), Node("fever", both, ("flu",))])
    >>> noisy_or(net, "fever", {"flu": {"yes": 0.8}}, leak=0.1).round(2).tolist()
    [[0.82, 0.18], [0.1, 0.9]]
    """
    node = network.node(name)
    if len(node.states) != 2:
        raise WorkbenchError(
            f"Noisy-OR needs a node with two states, and {node.title} has {len(node.states)}."
        )
    _check_chances(
        [leak, *(chance for by_state in causes.values() for chance in by_state.values())]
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


def _check_chances(chances: Collection[float]) -> None:
    for chance in chances:
        if not 0 <= chance <= 1:
            raise WorkbenchError(f"A noisy-OR chance must lie from 0 to 1, so not {chance:g}.")
