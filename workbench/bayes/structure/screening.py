"""Picking, from very many columns of numbers, the few that together tell most about a target.

Each column is tried as a few soft steps along its ranks. A logistic model takes in, one at a time,
the step with the best score test. That is repeated on half the rows and some columns, and the
columns that are taken most often win, as in Meinshausen and Bühlmann's stability selection. One
run alone stops at two or three columns, and predicts far worse.
"""

import math

import numpy as np
import pandas as pd
from scipy.special import expit

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes
from workbench.core.statistics import entropy

MOST_PICKS = 20
"""More would predict a little better, and could no longer be read."""

_STEPS, _STEP_WIDTH = np.array([0.1, 0.3, 0.5, 0.7, 0.9]), 0.35
_ROUNDS, _ROW_SHARE, _COLUMN_SHARE, _ROUND_PICKS = 40, 0.5, 0.3, 6
_FURTHER = 4.0
"""The chi-square that a step needs once the round has one that is beyond chance."""
_SETTLED = 0.1
"""A model that leaves this share of the target's variance has no need of further columns."""
_ALIKE = 0.95
"""A rank correlation beyond which a second column would only crowd the network."""
_STRAYS, _LEAST_TO_TELL = 0.02, 10
_RIDGE, _GIVEN_RIDGE = 0.3, 5.0
_ROWS_A_CLASS, _MOST_COLUMNS, _ROWS_A_PICK = 1_000, 400, 10


def pick_columns(numbers: Floats, classes: Floats, given: Floats, most: int) -> list[int]:
    """The places of at most ``most`` columns that add to the ``given`` ones, the best first.

    None is picked unless one tells more than the best of so many would by chance.
    """
    rng = np.random.default_rng(0)
    kinds = [rng.permutation(np.flatnonzero(classes == kind)) for kind in np.unique(classes)]
    if len(kinds := [rows[:_ROWS_A_CLASS] for rows in kinds if len(rows)]) < 2 or not numbers.size:
        return []
    rows = np.concatenate(kinds)
    truths = [(classes[rows] == classes[own[0]]) * 1.0 for own in kinds[len(kinds) == 2 :]]
    chance = 2 * math.log(numbers.shape[1] * len(truths)) + 6
    bases = [_base(given[rows], truth) for truth in truths]
    places = _shortlist(numbers[rows], bases, truths)
    steps, votes = _steps(numbers[np.ix_(rows, places)]), np.zeros(len(places))
    runs = [_forward(steps, *own, chance, chance) for own in zip(bases, truths, strict=True)]
    leading = list(dict.fromkeys(place for picks, _ in runs for place in picks))
    open_ended = [turn for turn, (picks, left) in enumerate(runs) if picks and left > _SETTLED]
    for turn in np.resize(open_ended, _ROUNDS) if open_ended else ():
        some, tried = _part(rng, len(rows), _ROW_SHARE), _part(rng, len(places), _COLUMN_SHARE)
        part = steps[np.ix_(some, tried)], bases[turn][some], truths[turn][some]
        votes[tried[_forward(*part, chance * _ROW_SHARE, _FURTHER)[0]]] += 1
    voted = [place for place in np.argsort(-votes, kind="stable") if votes[place] > 1]
    most = min(most, max(len(rows) // _ROWS_A_PICK, 1))
    return places[_unlike(steps.sum(axis=2), [*leading, *voted])[:most]].tolist()


def explained_share(weights: Floats, truth: Floats) -> float:
    """How much of a target's entropy one column removes, less Akaike's price for its states."""
    counts = truth.T @ weights
    freedoms = math.prod(max(int(np.count_nonzero(counts.sum(axis=a))) - 1, 0) for a in (0, 1))
    gain = entropy(counts.sum(axis=0)) - entropy(counts).sum() - freedoms
    return float(gain / entropy(truth.sum(axis=0))) if gain > 1e-9 else 0.0


def quantile_weights(numbers: Floats) -> Floats:
    """A column of numbers as weights, rows by bins. The bins owe nothing to a target."""
    known = np.isfinite(numbers)
    shares = np.linspace(0, 1, np.clip(known.sum() // 25, 2, 10) + 1)[:-1]
    edges = np.unique(np.quantile(numbers[known] if known.any() else 0, shares, method="lower"))
    return np.eye(len(edges) + 1)[np.searchsorted(edges, numbers)] * known[:, None]


def gives_away(values: Floats, classes: Codes, *, ordered: bool) -> bool:
    """Whether each class has values of its own, or if ``ordered`` one stretch of them.

    A stray case in fifty is allowed, and there must be enough cases for that not to be luck.
    """
    sizes = np.bincount(classes)
    rest = len(classes) - sizes.max(initial=0)
    distinct, places = np.unique(values, return_inverse=True)
    if rest < _LEAST_TO_TELL or (not ordered and 5 * len(distinct) > len(classes)):
        return False
    counts = np.zeros((len(distinct), len(sizes)))
    np.add.at(counts, (places, classes), 1)
    if not ordered:
        return bool(len(classes) - counts.max(axis=1).sum() <= _STRAYS * rest)
    right = np.zeros(len(distinct) + 1)  # The most that the classes so far get right up to here.
    kinds = np.flatnonzero(sizes)
    for kind in sorted(kinds, key=lambda kind: np.median(places[classes == kind])):
        own = np.append(0, counts[:, kind].cumsum())
        right = np.maximum.accumulate(right - own) + own
    return bool(len(classes) - right[-1] <= _STRAYS * rest)


def _unlike(ranks: Floats, order: list[int]) -> list[int]:
    """The columns that are no near copy of an earlier one."""
    units = ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-9)
    kept: list[int] = []
    for place in order:
        if not (abs(units[:, place] @ units[:, kept]) > _ALIKE).any():
            kept.append(place)
    return kept


def _part(rng: np.random.Generator, count: int, share: float) -> Codes:
    return np.sort(rng.permutation(count)[: math.ceil(count * share)])


def _steps(numbers: Floats) -> Floats:
    """Rows by columns by steps, centred, so that the 0 of a missing cell says nothing."""
    ranks = pd.DataFrame(numbers).rank().to_numpy()
    known = np.maximum(np.isfinite(numbers).sum(axis=0), 1)
    steps = np.clip((((ranks - 0.5) / known)[..., None] - _STEPS) / _STEP_WIDTH + 0.5, 0, 1)
    return np.nan_to_num(steps - np.nansum(steps, axis=0) / known[:, None])


def _shortlist(numbers: Floats, bases: list[Floats], truths: list[Floats]) -> Codes:
    """The columns that are best by themselves, in their own order."""
    if numbers.shape[1] <= _MOST_COLUMNS:
        return np.arange(numbers.shape[1])
    models = [
        (base, truth, _fit(base, truth, _RIDGE)) for base, truth in zip(bases, truths, strict=True)
    ]
    best = []
    for block in np.array_split(numbers, math.ceil(numbers.shape[1] / _MOST_COLUMNS), axis=1):
        steps = _steps(block)
        best.append(np.max([_scores(steps, *model).max(axis=1) for model in models], axis=0))
    return np.sort(np.argsort(-np.concatenate(best), kind="stable")[:_MOST_COLUMNS])


def _base(given: Floats, truth: Floats) -> Floats:
    """A constant, and the log-odds that the given columns suggest."""
    centred = given - given.mean(axis=0)
    design = np.column_stack([np.full(len(truth), 10.0), centred])
    return np.column_stack([np.ones(len(truth)), centred @ _fit(design, truth, _GIVEN_RIDGE)[1:]])


def _forward(
    steps: Floats, design: Floats, truth: Floats, first: float, further: float
) -> tuple[list[int], float]:
    """The columns whose steps are taken in, and the share of the variance that is then left."""
    picks: dict[int, None] = {}
    for _ in range(2 * _ROUND_PICKS):
        scores = _scores(steps, design, truth, weights := _fit(design, truth, _RIDGE))
        left = ((truth - expit(design @ weights)) ** 2).mean() / max(truth.var(), 1e-9)
        column, step = np.unravel_index(scores.round(6).argmax(), scores.shape)
        if scores.max() < (further if picks else first) or len(picks) == _ROUND_PICKS:
            break
        design, picks[int(column)] = np.column_stack([design, steps[:, column, step]]), None
    return list(picks), left


def _fit(design: Floats, truth: Floats, ridge: float) -> Floats:
    """A logistic model's weights, by Newton's method."""
    weights = np.zeros(design.shape[1])
    for _ in range(7):
        chances = expit(design @ weights)
        slope = design.T @ (truth - chances) - ridge * weights
        weights += np.linalg.solve(_curvature(design, chances, ridge), slope)
    return weights


def _curvature(design: Floats, chances: Floats, ridge: float) -> Floats:
    return design.T * (chances * (1 - chances)) @ design + ridge * np.eye(design.shape[1])


def _scores(steps: Floats, design: Floats, truth: Floats, weights: Floats) -> Floats:
    """Columns by steps: Rao's chi-square for adding each to the model."""
    flat, chances = steps.reshape(len(truth), -1), expit(design @ weights)
    spread, errors = chances * (1 - chances), truth - chances
    shared = design.T * spread @ flat
    explained = np.linalg.solve(_curvature(design, chances, _RIDGE), shared)
    variance = np.einsum("i,ij,ij->j", spread, flat, flat) - (shared * explained).sum(axis=0)
    gain = errors @ flat - errors @ design @ explained
    return (gain**2 / (variance + _RIDGE)).reshape(steps.shape[1:])
