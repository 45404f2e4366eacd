"""The rows of an expert's table on which no case bears. Smoothing alone would make them uniform."""

import numpy as np

from workbench.bayes.inference.engine.flat_network import Flags
from workbench.bayes.model.network import Floats

_ROUNDING, _UNEVEN = 1e-12, 1e-9


def unreached_rows(given: Floats, fitted: Floats, counts: Floats) -> Flags:
    """Which rows of ``given`` say something, while the ``counts`` under ``fitted`` say nothing.

    A row that only unobserved cells reach gets counts in its own proportions. With smoothing, an
    observed row does so only if its cases are evenly split.

    >>> given, fitted = np.array([[0.9, 0.1]] * 3), np.array([[0.5, 0.5], [0.5, 0.5], [0.6, 0.4]])
    >>> unreached_rows(given, fitted, np.array([[0, 0], [5, 5], [6, 4]])).tolist()
    [True, False, True]
    """
    totals = counts.sum(axis=-1)
    mirrored = abs(counts - totals[..., None] * fitted).max(axis=-1) <= _ROUNDING * totals
    split = (np.ptp(fitted, axis=-1) < _UNEVEN) & (totals >= counts.shape[-1])
    return mirrored & ~split & (np.ptp(given, axis=-1) > _UNEVEN)
