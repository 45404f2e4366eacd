"""Narrower ramps where the target changes abruptly, as it does at a laboratory's threshold."""

from __future__ import annotations

import math

import numpy as np

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes
from workbench.bayes.structure.tuning import TUNING
from workbench.core.kernels import kernel
from workbench.fuzzy.partitions import Ramp, stretched

_FACTORS = np.array([1, 0.5, 0.2, 0.05])
_ROUNDS = 5


def sharpened(ramps: list[Ramp], values: Floats, classes: Floats) -> list[Ramp]:
    """Each ramp at the width that fits the classes best, if that is clearly better than it was."""
    known = np.isfinite(values + classes)
    x, y = values[known], classes[known].astype(np.intp)
    knots = [-math.inf, *np.ravel(ramps), math.inf]
    narrowed: list[Ramp] = []
    for place, (start, end) in enumerate(ramps):
        near = (knots[2 * place] <= x) & (x <= knots[2 * place + 3])
        offsets, reaches = x[near] - (start + end) / 2, _FACTORS * (end - start) / 2
        reaches = np.maximum(reaches, abs(offsets).min(initial=reaches[0]))
        fits = _fits(offsets, y[near], y.max() + 1, reaches)
        fits[0] += TUNING.sharpness_margin
        narrowed.append(stretched((start, end), reaches[fits.argmax()]))
    return narrowed


@kernel
def _fits(offsets: Floats, classes: Codes, width: int, reaches: Floats) -> Floats:
    """For each reach, the classes' log-likelihood when the ramp blends those of its two sides."""
    fits = np.zeros(len(reaches))
    for i in range(len(reaches)):
        sides = np.ones((2, width))
        for turn in range(_ROUNDS):
            counts = np.full((2, width), 0.5)
            for row in range(len(offsets)):
                above = min(max(0.5 + offsets[row] / (2 * reaches[i]), 0.0), 1.0)
                low, high = (1 - above) * sides[0, classes[row]], above * sides[1, classes[row]]
                counts[0, classes[row]] += low / (low + high)
                counts[1, classes[row]] += high / (low + high)
                if turn == _ROUNDS - 1:
                    fits[i] += math.log(low + high)
            for side in range(2):
                total = counts[side].sum()
                for k in range(width):
                    sides[side, k] = counts[side, k] / total
    return fits
