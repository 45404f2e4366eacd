"""Which columns tell about the target, beyond what the luckiest of so many would by chance.

Each column's gain becomes a Bayes factor, as under Zellner's g-prior. The share of the columns that
matter is judged from all of them together, so a faint link counts among many clear ones, and not
among columns of noise.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import common_states, variation
from workbench.bayes.structure.sharpness import is_slope
from workbench.bayes.structure.tuning import TUNING
from workbench.core.statistics import entropy

_SIZES = 4.0 ** np.arange(1, 6)[:, None]
"""The variances that true effects may have, in units of that of their estimates."""
_SIZE_ODDS = np.log(np.array([8, 4, 2, 1, 1])[:, None] / 16)
_SHARES = (np.arange(100)[:, None] + 0.5) / 100


class Relevance(NamedTuple):
    """What a column tells about the classes.

    Its ``gain`` is in nats, of which ``worth`` is left beyond its parameters and ``real`` is
    expected to recur. ``search`` is the price of its cuts, and ``chance`` that of a true link.
    """

    gain: float
    worth: float
    real: float
    search: float
    chance: float

    @property
    def telling(self) -> bool:
        return self.worth > 0 and self.chance >= TUNING.least_chance


def relevance(
    columns: Mapping[str, Floats], by_class: Floats, searched: Collection[str]
) -> dict[str, Relevance]:
    """``by_class`` has each row's cases in each class. The ``searched`` were cut to suit those."""
    contrasts, found = int(common_states(by_class.T).sum()) - 1, []
    weights = by_class.sum(axis=0)
    for name, column in columns.items():
        counts = by_class @ column
        cases = counts.sum(axis=0)
        gain, free = entropy(cases) - entropy(counts).sum(), max(int((cases > 0).sum()) - 1, 0)
        # Rao and Scott's correction: degrees vary less than states, and so gain less by chance.
        spread = variation(column, weights)
        whole = gain * free / spread if spread > 1e-9 else 0.0
        cuts = free * (name in searched and not is_slope(column))
        found.append((whole, TUNING.cut_margin * cuts, contrasts * free))
    gains, searches, freedoms = np.transpose(found)
    factors = (gains - searches) * _SIZES / (1 + _SIZES) - freedoms / 2 * np.log1p(_SIZES)
    odds = logit(_SHARES) + np.logaddexp.reduce(factors + _SIZE_ODDS)
    fits = (np.logaddexp(0, odds) + np.log1p(-_SHARES)).sum(axis=1)
    chances = softmax(fits) @ expit(odds)
    reals = chances * (gains - searches * math.sqrt(contrasts)).clip(0)
    told = map(Relevance, gains, gains - freedoms, reals, searches, chances)
    return dict(zip(columns, told, strict=True))


def is_diffuse(told: Collection[Relevance]) -> bool:
    """Whether much of what the columns tell lies in those that are too faint to tell alone."""
    faint, clear = (sum(own.real for own in told if own.telling == side) for side in (False, True))
    by_chance = TUNING.faint_gain * math.sqrt(max(len(told), TUNING.faint_columns))
    return faint > max(by_chance, TUNING.faint_share * clear)


def luck(chosen: Iterable[Relevance]) -> float:
    """The share of these columns' gains that is probably owed to their having been chosen."""
    whole = real = 1e-9
    for own in chosen:
        whole, real = whole + own.gain, real + own.real
    return min(max(1 - real / whole, 0), 1)
