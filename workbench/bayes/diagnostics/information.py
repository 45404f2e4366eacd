"""How much the cases say about each probability, given what they leave unobserved.

A case's score for a cell is P(parents, state | case) - P(state | parents) P(parents | case): the
slope of its log-likelihood in the cell's logit. Summed products of scores are the information.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from workbench.bayes.learning.expectation import TrainingData
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model.network import Floats, Network
from workbench.core.statistics import entropy

MOST_JOINT_CELLS = 1500
_RIDGE = 0.1


class Information(NamedTuple):
    """``shares`` holds, by cell, the part of complete cases' information that the real ones carry.

    ``joint`` is the information matrix of the tables around latent nodes, whose cells lie at
    ``places``. ``certainty`` is the part of a latent node's entropy that an average case removes.
    """

    shares: Mapping[str, Floats]
    joint: Floats
    places: Mapping[str, slice]
    certainty: Mapping[str, float]


def by_row(table: Floats) -> Floats:
    """A table with one axis for all its parents."""
    return table.reshape(-1, table.shape[-1])


def measure_information(fit: Fit, net: Network, data: TrainingData) -> Information:
    """From the fit's rows or a sample of them, encoded for ``net``, which has its tables."""
    places = _latent_families(net, fit.hidden)
    tables = {name: by_row(node.cpt) for name, node in net.nodes.items()}
    observed = {name: np.zeros_like(table) for name, table in tables.items()}
    counts = {name: np.zeros_like(table) for name, table in tables.items()}
    size = max((place.stop for place in places.values()), default=0)
    joint, doubt = np.zeros((size, size)), dict.fromkeys(fit.hidden, 0.0)
    for block in data.family_posteriors(net):
        slopes = []
        for name, table in tables.items():
            posterior = np.nan_to_num(block[name].reshape(-1, *table.shape), copy=False)
            score = posterior - table * (posterior @ np.ones((table.shape[1], 1)))
            observed[name] += np.einsum("rjk,rjk->jk", score, score)
            counts[name] += posterior.sum(axis=0)
            if name in places:
                slopes.append(score.reshape(len(score), -1))
            if name in doubt:
                doubt[name] += entropy(posterior.sum(axis=1)).sum()
        if slopes:
            stacked = np.hstack(slopes)
            joint += stacked.T @ stacked
    joint *= fit.rows / data.rows
    shares = {name: _shares(tables[name], observed[name], counts[name]) for name in tables}
    covariance = np.linalg.inv(joint + _RIDGE * np.eye(size)).astype(float)
    for name, place in places.items():
        together = _joint_shares(tables[name], covariance[place, place], by_row(fit.counts[name]))
        shares[name] = np.minimum(shares[name], together)
    certainty = {
        name: float(np.clip(1 - left / (entropy(counts[name].sum(axis=0)) + 1e-9), 0, 1))
        for name, left in doubt.items()
    }
    return Information(shares, joint, places, certainty)


def _latent_families(net: Network, hidden: tuple[str, ...]) -> dict[str, slice]:
    places, used = {}, 0
    for name, node in net.nodes.items():
        if not node.frozen and not {name, *node.parents}.isdisjoint(hidden):
            places[name] = slice(used, used + node.cpt.size)
            used += node.cpt.size
    return places if used <= MOST_JOINT_CELLS else {}


def _shares(table: Floats, observed: Floats, counts: Floats) -> Floats:
    """One less the share of the information that is missing: the scores' variance given a case."""
    cases = counts.sum(axis=1, keepdims=True)
    missing = counts * (1 - table) ** 2 + (cases - counts) * table**2 - observed
    return np.clip(1 - missing / (cases * table * (1 - table) + 1e-9), 0, 1)


def _joint_shares(table: Floats, covariance: Floats, counts: Floats) -> Floats:
    """Shares that allow for one table's uncertainty spilling into the others."""
    rows, states = table.shape
    blocks = np.einsum("jkjl->jkl", covariance.reshape(rows, states, rows, states))
    slopes = table[:, :, None] * (np.eye(states) - table[:, None, :])
    variances = np.einsum("jkl,jlm,jkm->jk", slopes, blocks, slopes)
    return table * (1 - table) / np.maximum(variances * counts.sum(axis=1, keepdims=True), 1e-300)
