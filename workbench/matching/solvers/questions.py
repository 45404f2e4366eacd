"""How much a reviewer's answer about each candidate would settle."""

import numpy as np
from scipy.special import entr

from workbench.core.sparse import Floats, ratio
from workbench.matching.solvers.model import Model


def information(model: Model, probability: Floats) -> Floats:
    """In bits: a candidate's own entropy, and what its answer tells of each candidate that it
    excludes or supports."""
    p, bits = probability, _entropy(probability)
    asked, other = (model.exclusions.T @ model.exclusions).nonzero()
    asked, other = asked[asked != other], other[asked != other]
    if_false = ratio(p[other], 1 - p[asked]).clip(max=1)
    told = (bits[other] - (1 - p[asked]) * _entropy(if_false)).clip(0, bits[asked])
    # To second order, a support of weight w carries w² var(x) var(y) / 2 nats.
    spread = p * (1 - p)
    supported = spread * (model.supports.power(2) @ spread) / (2 * np.log(2))
    return bits + np.bincount(asked, told, len(p)) + supported


def _entropy(p: Floats) -> Floats:
    return (entr(p) + entr(1 - p)) / np.log(2)
