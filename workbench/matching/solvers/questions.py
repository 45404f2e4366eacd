"""How much a reviewer's answer about each candidate would settle."""

import numpy as np

from workbench.core.sparse import Floats, ratio
from workbench.core.statistics import BIT, entropy
from workbench.matching.solvers.model import Model


def information(model: Model, probability: Floats) -> Floats:
    """In bits: a candidate's own entropy, and what its answer tells of each candidate that it
    excludes or supports."""
    p, bits = probability, _bits(probability)
    asked, other = (model.exclusions.T @ model.exclusions).nonzero()
    asked, other = asked[asked != other], other[asked != other]
    if_false = ratio(p[other], 1 - p[asked]).clip(max=1)
    told = (bits[other] - (1 - p[asked]) * _bits(if_false)).clip(0, bits[asked])
    # To second order, a support of weight w carries w² var(x) var(y) / 2 nats.
    spread = p * (1 - p)
    supported = spread * (model.supports.power(2) @ spread) / (2 * BIT)
    return bits + np.bincount(asked, told, len(p)) + supported


def _bits(p: Floats) -> Floats:
    return entropy(np.stack([p, 1 - p]), axis=0) / BIT
