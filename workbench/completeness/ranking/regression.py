"""A logistic regression whose chances stay under a ceiling: P(hole) = ceiling · σ(w · signs + b).

The holes were made on purpose, but a context's own gaps look just like them and are not labelled.
So even the surest cell is a hole only with some chance, the ceiling, and the rest of that chance
measures how common the gaps are (Elkan and Noto).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from workbench.completeness.ranking.tuning import TUNING
from workbench.core.sparse import Floats, Floats32, Mask

_HOPELESS, _MOST_OWN, _LONGEST_RETURN = -5, 0.7, 3.0
"""For taking back a cell's own pull: the log-odds below which it is not worth it, and two caps."""
_STEPS, _LONGEST_STEP, _SETTLED = 25, 6.0, 0.1


class Support(NamedTuple):
    """From 0 to 1 for each cell: its best single reason, and the best that names both its ends."""

    best: Floats
    direct: Floats


class _Fit(NamedTuple):
    weights: Floats
    ceiling: float
    curvature: Floats


class Model:
    """A fit to some cells. Each column of ``signs`` stands for ``counts`` cells."""

    def __init__(self, signs: Floats32, holes: Mask, counts: Floats) -> None:
        design = _design(signs)
        self._fit = _climb(design, holes, counts, _prior(len(design)), TUNING.ranking_ceiling)
        self._ceiling = self._fit.ceiling
        if self._ceiling == TUNING.ranking_ceiling:
            self._ceiling = _climb(
                design, holes, counts, self._fit.weights, TUNING.highest_ceiling
            ).ceiling

    def log_odds(self, signs: Floats32, support: Support, repeats: float) -> Floats32:
        """That each cell should hold a cross, among cells of which some were emptied on purpose.

        Each was itself among the examples so many times, as no hole. One Newton step takes that
        back, or a small context would have learned its own gaps as rightly empty.

        A cell unlike the examples, such as any of a well-linked individual's, is drawn down towards
        its ``support``: the strength of its best single reason.
        """
        weights, ceiling, curvature = self._fit
        scores = weights[:-1].astype(np.float32) @ signs + np.float32(weights[-1])
        near = np.flatnonzero(scores > _HOPELESS)
        design, chance = _design(signs[:, near]), expit(scores[near].astype(float))
        variance = (design * (np.linalg.inv(curvature) @ design)).sum(axis=0)
        leverage = repeats * variance
        own = (leverage * _information(chance, ceiling)).clip(0, _MOST_OWN)
        pull = leverage * (chance - _gap(chance, ceiling)) / (1 - own)
        scores[near] += np.minimum(pull, _LONGEST_RETURN)
        excess = (scores[near] - self._score(support.best[near])).clip(0)
        scores[near] -= excess * variance / (variance + TUNING.plain_doubt)
        # The chances multiply softly, so that the order of cells with equal support is kept.
        most = self._score(TUNING.beyond_support * support.best, 1e-9)
        # Hiding facts teaches nothing of a kind that is always absent, so it stays a long shot.
        least = np.log((TUNING.untaught * support.direct**2).clip(1e-30) / (1 - self._ceiling))
        return np.maximum(-np.logaddexp(-scores, -most), least).astype(np.float32)

    def _score(self, probability: Floats, doubt: float = 0.02) -> Floats:
        return logit(probability.clip(0.01, 1 - doubt)) - np.log1p(-self._ceiling)

    def probability(self, log_odds: Floats32) -> Floats:
        """The chance that a cell which nobody emptied on purpose is a gap."""
        return expit(log_odds.astype(float) + np.log1p(-self._ceiling))


def _design(signs: Floats32) -> Floats32:
    return np.vstack([signs, np.ones(signs.shape[1], np.float32)])


def _gap(chance: Floats, ceiling: float) -> Floats:
    """The chance that a cell which is no hole should hold a cross all the same."""
    return chance * (1 - ceiling) / (1 - chance * ceiling)


def _information(chance: Floats, ceiling: float) -> Floats:
    return ceiling * chance * (1 - chance) ** 2 / (1 - ceiling * chance)


def _prior(size: int) -> Floats:
    """Until the examples say otherwise, only the first two signs count."""
    weights = np.zeros(size)
    weights[[0, 1, -1]] = TUNING.prior
    return weights


def _climb(design: Floats32, holes: Mask, counts: Floats, weights: Floats, top: float) -> _Fit:
    """Fisher scoring for the weights, in turn with EM steps for a ceiling of at most ``top``."""
    prior, penalty = _prior(len(design)), np.full(len(design), TUNING.penalty)
    # Half the signs of a sparse relation are 0 throughout, and keep their prior weights.
    used = np.append(design[:-1].any(axis=1), True)
    penalty[-1], made, ceiling = (
        TUNING.offset_penalty,
        float(counts @ holes),
        TUNING.ranking_ceiling,
    )
    whole = _Fit(weights.copy(), ceiling, np.diag(penalty))
    design, weights, prior, penalty = design[used], weights[used], prior[used], penalty[used]
    curvature = np.diag(penalty)
    for _ in range(_STEPS):
        chance = expit(weights.astype(np.float32) @ design).astype(float).clip(1e-9, 1 - 1e-9)
        for _ in range(4):
            gaps = ~holes * _gap(chance, ceiling)
            share = (made + TUNING.usual_ceiling * TUNING.belief) / (
                made + counts @ gaps + TUNING.belief
            )
            ceiling = min(max(float(share), TUNING.lowest_ceiling), top)
        if ceiling == TUNING.highest_ceiling:
            break
        slope = design @ (counts * (holes + gaps - chance)).astype(np.float32)
        information = counts * _information(chance, ceiling)
        scaled = design * np.sqrt(information, dtype=np.float32)
        curvature = scaled @ scaled.T + np.diag(penalty)
        step = np.linalg.solve(curvature, slope - penalty * (weights - prior))
        change = np.abs(step.astype(np.float32) @ design).max(initial=0)
        weights = weights + step * _LONGEST_STEP / max(change, _LONGEST_STEP)
        if change < _SETTLED:
            break
    whole.weights[used], whole.curvature[np.ix_(used, used)] = weights, curvature
    return whole._replace(ceiling=ceiling)
