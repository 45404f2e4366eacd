"""Checks on the structure: arcs that do little, and dependence that no arc explains."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from workbench.bayes.inference.prediction import predict_quietly
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.paths import directed_path
from workbench.core.statistics import BIT, entropy

_FALSE_ALARMS = 0.05
_SCALINGS = 30


def arc_strengths(fit: Fit, shares: Mapping[str, Floats]) -> pd.DataFrame:
    """What each parent tells about its child beyond the other parents, strongest first.

    ``strength`` is the share of the child's remaining entropy that it removes. An arc is
    ``supported`` if a G-test on the expected counts rejects independence at 5%.
    """
    rows = []
    for parent, child in fit.network.arcs:
        counts, axis = fit.counts[child], fit.network.nodes[child].parents.index(parent)
        without = entropy(counts.sum(axis=axis)).sum()
        gain = max(without - entropy(counts).sum(), 0)
        seen = counts > 0.5
        spread = seen.any(axis=-1).sum(axis=axis) - 1, seen.any(axis=axis).sum(axis=-1) - 1
        freedom = max((np.maximum(spread[0], 0) * np.maximum(spread[1], 0)).sum(), 1)
        share = (shares[child].ravel() @ counts.ravel()) / max(counts.sum(), 1e-300)
        chance = chdtrc(freedom, 2 * gain * share)
        bits = gain / fit.cases / BIT
        rows.append(
            (parent, child, gain / max(without, 1e-9), bits, chance, chance < _FALSE_ALARMS)
        )
    header = ["parent", "child", "strength", "bits", "p_value", "supported"]
    return pd.DataFrame(rows, columns=header).sort_values(
        "strength", ascending=False, ignore_index=True
    )


def unexplained_dependence(network: Network, weights: Mapping[str, Floats]) -> pd.DataFrame:
    """Unlinked pairs whose cross table differs from the one that the network implies.

    The implied table is scaled to the observed margins, so only the association is tested. The
    G-test allows 5% of false alarms over all pairs together. ``parent`` to ``child`` is an arc
    that would close no cycle.
    """
    names = [name for name in network.order if name in weights and weights[name].any()]
    header = ["parent", "child", "bits", "cases", "p_value"]
    if len(names) < 2:
        return pd.DataFrame(columns=header)
    sizes = [weights[name].shape[1] for name in names]
    starts = np.cumsum([0, *sizes[:-1]])
    stacked = np.hstack([weights[name] for name in names])
    seen = stacked.T @ stacked

    def margins(table: Floats, axis: int) -> Floats:
        return np.add.reduceat(table, starts, axis=axis)

    implied = _conditionals(network, names) + 1e-12
    for axis in (1, 0) * _SCALINGS:
        scale = margins(seen, axis) / np.maximum(margins(implied, axis), 1e-300)
        implied *= scale.repeat(sizes, axis=axis)
    gains = margins(margins(xlogy(seen, seen / np.maximum(implied, 1e-300)), 0), 1)
    cases = margins(margins(seen, 0), 1)
    freedom = np.maximum(np.outer(np.subtract(sizes, 1), np.subtract(sizes, 1)), 1)
    chances = chdtrc(freedom, 2 * np.maximum(gains, 0))
    pairs = len(names) * (len(names) - 1) / 2
    rows = [
        (
            *_direction(network, names[a], names[b]),
            gains[a, b] / cases[a, b] / BIT,
            round(cases[a, b]),
            chances[a, b],
        )
        for a, b in np.argwhere(np.triu(chances < _FALSE_ALARMS / pairs, 1))
        if names[a] not in network.nodes[names[b]].parents
    ]
    return pd.DataFrame(rows, columns=header).sort_values(
        "bits", ascending=False, ignore_index=True
    )


def _conditionals(network: Network, names: list[str]) -> Floats:
    """P(state | state) for all states of these nodes; a row of zeros where one is impossible."""
    states = {name: network.nodes[name].states for name in names}
    owners = np.repeat(names, [*map(len, states.values())])
    codes = np.concatenate([np.arange(len(own)) for own in states.values()])
    probes = {
        name: pd.Categorical.from_codes(np.where(owners == name, codes, -1), own)
        for name, own in states.items()
    }
    beliefs = predict_quietly(network, pd.DataFrame(probes))
    return np.nan_to_num(np.hstack([beliefs[name].to_numpy() for name in names]))


def _direction(network: Network, earlier: str, later: str) -> tuple[str, str]:
    """Into the smaller table, unless that would close a cycle."""
    smaller = network.nodes[earlier].cpt.size < network.nodes[later].cpt.size
    turned = (
        smaller and earlier != network.target and not directed_path(network.arcs, earlier, later)
    )
    return (later, earlier) if turned else (earlier, later)
