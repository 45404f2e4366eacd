"""How much the cases say about each probability, given what they leave unobserved.

A case's score for a cell is P(parents, state | case) - P(state | parents) P(parents | case): the
slope of its log-likelihood in the cell's logit. Summed products of scores are the information.
The tables around a node that is never observed are identified, locally, if that has full rank.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.learning.expectation import TrainingData
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.paths import directed_path
from workbench.core.statistics import entropy

IDENTIFIED, FAINT, UNIDENTIFIED, CUT_OFF, FIXED, UNCHECKED = (
    "identified",
    "faint",
    "not identified",
    "nothing observed below",
    "frozen",
    "too large to check",
)
_FAINT_CERTAINTY = 0.2
_FLAT = 1e-9
_MOST_JOINT_CELLS = 1500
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


def measure_information(fit: Fit, net: Network, data: TrainingData, weights: Floats) -> Information:
    """From the fit's rows or a sample of them, encoded for ``net``, which has its tables."""
    places = _latent_families(fit)
    tables = {name: by_row(node.cpt) for name, node in net.nodes.items()}
    observed = {name: np.zeros_like(table) for name, table in tables.items()}
    counts = {name: np.zeros_like(table) for name, table in tables.items()}
    size = max((place.stop for place in places.values()), default=0)
    joint, doubt = np.zeros((size, size)), dict.fromkeys(fit.hidden, 0.0)
    for block in data.family_posteriors(net):
        slopes, rows = [], len(next(iter(block.values())))
        own, weights = weights[:rows], weights[rows:]
        for name, table in tables.items():
            posterior = np.nan_to_num(block[name].reshape(-1, *table.shape), copy=False)
            score = posterior - table * (posterior @ np.ones((table.shape[1], 1)))
            if fit.weights is not None:
                score *= np.sqrt(own)[:, None, None]
                posterior = posterior * own[:, None, None]
            observed[name] += np.einsum("rjk,rjk->jk", score, score)
            counts[name] += posterior.sum(axis=0)
            if name in places:
                slopes.append(score.reshape(len(score), -1))
            if name in doubt:
                doubt[name] += entropy(posterior.sum(axis=1)).sum()
        if slopes:
            stacked = np.hstack(slopes)
            joint += stacked.T @ stacked
    joint *= fit.cases / data.total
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


def _latent_families(fit: Fit) -> dict[str, slice]:
    places, used = {}, 0
    for name, node in fit.network.nodes.items():
        if name not in fit.fixed and not {name, *node.parents}.isdisjoint(fit.hidden):
            places[name] = slice(used, used + node.cpt.size)
            used += node.cpt.size
    return places if used <= _MOST_JOINT_CELLS else {}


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


def latent_nodes(fit: Fit, information: Information) -> pd.DataFrame:
    """Each unobserved node's status.

    ``undetermined`` counts the ways in which its own and its children's tables could change
    without changing the fit. ``certainty`` is the share of its entropy that a case removes.
    """
    net, (cells, flat) = fit.network, _flat_directions(fit, information)
    observed = [name for name in net.nodes if name not in fit.hidden]
    rows = []
    for name in fit.hidden:
        family = [n for n in (name, *net.children(name)) if n not in fit.fixed]
        own = np.zeros(len(information.joint), bool)
        for member in information.places.keys() & family:
            own[information.places[member]] = True
        undetermined = int((np.linalg.svdvals(flat[own[cells]]) > 1e-3).sum())
        findings = {
            FIXED: not family,
            CUT_OFF: not any(directed_path(net.arcs, name, other) for other in observed),
            UNCHECKED: not information.places,
            UNIDENTIFIED: undetermined > 0,
            FAINT: information.certainty[name] < _FAINT_CERTAINTY,
        }
        status = next((status for status, found in findings.items() if found), IDENTIFIED)
        rows.append((name, status, undetermined, information.certainty[name]))
    return pd.DataFrame(rows, columns=["node", "status", "undetermined", "certainty"])


def _flat_directions(fit: Fit, information: Information) -> tuple[np.ndarray, np.ndarray]:
    """The free cells that some case reaches, and the information's null space over them."""
    cells, scales = [], []
    for name, place in information.places.items():
        counts = by_row(fit.counts[name])
        free = counts > 0.5
        free[np.arange(len(counts)), counts.argmax(axis=1)] = False
        cells += (place.start + np.flatnonzero(free)).tolist()
        scales += (counts[free] ** -0.5).tolist()
    chosen = np.array(cells, int)
    values, vectors = np.linalg.eigh(
        information.joint[np.ix_(chosen, chosen)] * np.outer(scales, scales)
    )
    return chosen, vectors[:, values < _FLAT]
