"""Checks on each row of each table: the cases behind it, and its distance from the prior."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import betaincinv, chdtrc, xlogy

from workbench.bayes.diagnostics.identifiability import by_row
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.node import is_uniform

THIN = 10
"""A row with fewer effective cases than this is flagged."""
_FALSE_ALARMS = 0.05


def row_names(network: Network, name: str) -> list[str]:
    """The condition of each row of a node's table, in words."""
    parents = (network.nodes[parent] for parent in network.nodes[name].parents)
    conditions = ([f"{parent.title} = {state}" for state in parent.states] for parent in parents)
    return [", ".join(row) for row in product(*conditions)]


def support(fit: Fit, shares: Mapping[str, Floats]) -> pd.DataFrame:
    """The expected ``cases`` of each row, and as how many complete ones they are ``effective``."""
    net = fit.network
    counts = {name: by_row(fit.counts[name]) for name in net.nodes}
    sizes = [len(table) for table in counts.values()]
    effective = np.concatenate([(n * shares[name]).sum(axis=1) for name, n in counts.items()])
    frozen = np.repeat([name in fit.fixed for name in net.nodes], sizes)
    flags = {"frozen": frozen, "unseen": effective < 0.5, "thin": effective < THIN - 1e-6}
    columns = {
        "node": np.repeat(list(counts), sizes),
        "given": [given for name in counts for given in row_names(net, name)],
        "cases": np.concatenate([table.sum(axis=1) for table in counts.values()]),
        "effective": effective,
        "status": np.select(list(flags.values()), list(flags), "enough"),
    }
    return pd.DataFrame(columns)


def intervals(
    fit: Fit, shares: Mapping[str, Floats], rows: pd.DataFrame, level: float
) -> pd.DataFrame:
    """Each probability with its equal-tailed Beta interval, from the information in its counts."""
    parts = []
    for name, node in fit.network.nodes.items():
        table, counts, prior = map(by_row, (node.cpt, fit.counts[name], fit.pseudo_counts[name]))
        if fit.tuned_for is not None:  # A tuned row has its cases, but not their proportions.
            counts, prior = (table * own.sum(axis=1, keepdims=True) for own in (counts, prior))
        hits, misses = (
            np.maximum(shares[name] * seen + assumed, 1e-6)
            for seen, assumed in ((counts, prior), (_others(counts), _others(prior)))
        )
        low, high = (betaincinv(hits, misses, tail) for tail in ((1 - level) / 2, (1 + level) / 2))
        fixed = name in fit.fixed
        bounds = (table, table) if fixed else (np.fmin(low, table), np.fmax(high, table))
        parts.append(np.stack([table, *bounds, by_row(fit.counts[name])]).reshape(4, -1))
    states = [fit.network.nodes[name].states for name in rows["node"]]
    cells = rows.loc[rows.index.repeat([*map(len, states)])].reset_index(drop=True)
    numbers = dict(zip(("probability", "low", "high", "count"), np.hstack(parts), strict=True))
    cells = cells.assign(state=[state for row in states for state in row], **numbers)
    return cells[["node", "given", "state", *numbers, "cases", "status"]]


def prior_changes(fit: Fit, shares: Mapping[str, Floats]) -> pd.DataFrame:
    """For each row that was filled in before learning, the state that moved most.

    ``data`` is what the cases alone say. They ``conflict`` with the row if a G-test rejects it,
    with 5% of false alarms allowed over all rows together.
    """
    found = []
    for name, before in origin.unlearned(fit.initial).nodes.items():
        if is_uniform(before):
            continue
        old, new, counts = map(by_row, (before.cpt, fit.network.nodes[name].cpt, fit.counts[name]))
        cases = counts.sum(axis=1, keepdims=True)
        alone = np.where(cases > 0, counts / np.maximum(cases, 1e-300), old)
        surprise = 2 * xlogy(counts, alone / np.maximum(old, 1e-12)).sum(axis=1)
        # Expected counts of missing cells echo the table, so only the observed share is evidence.
        chances = chdtrc(old.shape[1] - 1, np.maximum(surprise * shares[name].mean(axis=1), 0))
        moved = abs(alone - old).argmax(axis=1)
        for row, (given, k) in enumerate(zip(row_names(fit.network, name), moved, strict=True)):
            values = old[row, k], new[row, k], alone[row, k], abs(new[row] - old[row]).sum() / 2
            found.append((name, given, before.states[k], *values, cases[row, 0], chances[row]))
    header = ["node", "given", "state", "prior", "learned", "data", "change", "cases", "p_value"]
    table = pd.DataFrame(found, columns=header)
    table["conflict"] = table["p_value"] < _FALSE_ALARMS / max(len(table), 1)
    return table.sort_values(["conflict", "change"], ascending=False, ignore_index=True)


def _others(counts: Floats) -> Floats:
    return counts.sum(axis=1, keepdims=True) - counts
