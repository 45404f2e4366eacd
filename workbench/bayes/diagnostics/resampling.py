"""The figures of a validation with their 95% intervals, by resampling the cases.

Every model is scored on the same resamples, so the differences between models have intervals too.
``counts`` has a row for each resample, which says how often each case is in it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import beta

from workbench.bayes.diagnostics.scores import LEAST_CHANCE
from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes

_RESAMPLES, _FEWEST_RESAMPLES, _RESAMPLED_CASES, _COUNTS_AT_ONCE = 1000, 200, 2_000_000, 250_000
_SUREST = 1e-6
_NEWTON_STEPS = 30


def figure_table(
    truth: Codes,
    chances: Mapping[str, Floats],
    weights: Floats,
    owners: Codes,
    state: int,
    threshold: float,
) -> pd.DataFrame:
    """A row for each model and figure. The rows of one owner are resampled together."""
    drawn: dict[str, list[pd.DataFrame]] = {model: [] for model in chances}
    for counts in _resamples(weights, owners):
        for model, own in chances.items():
            drawn[model].append(pd.DataFrame(_figures(truth, own, counts, state, threshold)))
    found = {model: pd.concat(parts, ignore_index=True) for model, parts in drawn.items()}
    first, tables = next(iter(found.values())), {}
    for model, values in found.items():
        table = _ends(values, "value", "low", "high")
        for name, (_, among) in _shares(truth, chances[model], state, threshold).items():
            if (value := table["value"][name]) in (0, 1):  # Resampling never moves these.
                reach = beta.ppf(0.975, 1, weights @ among)
                table.loc[name, ["low", "high"]] = (1 - reach, 1) if value else (0, reach)
        gaps = _ends(values - first, "difference", "difference_low", "difference_high")
        tables[model] = table.join(gaps)
    return pd.concat(tables, names=["model", "figure"]).reset_index()


def calibration_slope(hits: np.ndarray, chances: Floats, counts: Floats) -> Floats:
    """The slope of a logistic regression of what came true on the log-odds that were given.

    1 is honest, less is too bold and more is too timid. NaN if the odds or the outcomes do not
    vary, or if the odds sort the cases without a mistake, since any slope from there up would do.

    >>> hits, chances = np.array([0, 1, 0, 1]), np.array([0.1, 0.1, 0.9, 0.9])
    >>> calibration_slope(hits, chances, np.array([[3.0, 1, 1, 3]])).round(2).tolist()
    [0.5]
    """
    odds = logit(chances.clip(_SUREST, 1 - _SUREST))
    powers = np.stack([np.ones(len(odds)), odds, odds**2], axis=1)
    line, step = np.zeros((2, len(counts), 2))
    with np.errstate(all="ignore"):
        for _ in range(_NEWTON_STEPS):
            fitted = expit(line @ powers[:, :2].T)
            level, tilt = ((counts * (hits - fitted)) @ powers[:, :2]).T
            a, b, c = ((counts * fitted * (1 - fitted)) @ powers).T
            spread = np.where(a * c - b * b > 1e-9 * a * c, a * c - b * b, np.nan)
            step = np.stack([c * level - b * tilt, a * tilt - b * level], axis=1) / spread[:, None]
            line += step
            if not (abs(step) > 1e-5).any():
                break
    mixed = (counts @ hits > 0) & (counts @ ~hits.astype(bool) > 0)
    return np.where(mixed & (abs(step[:, 1]) <= 1e-3), line[:, 1], np.nan)


def _resamples(weights: Floats, owners: Codes) -> Iterator[Floats]:
    """First the cases as they are. An owner of several whole cases is redrawn case by case."""
    yield weights[None]
    generator, owners = np.random.default_rng(0), pd.factorize(owners)[0]
    sizes = np.bincount(owners, weights)
    counted = len(sizes) == len(owners) and not (weights % 1).any()
    shares = sizes if counted else np.ones(len(sizes))
    wanted = int(np.clip(_RESAMPLED_CASES // len(owners), _FEWEST_RESAMPLES, _RESAMPLES))
    step = max(1, _COUNTS_AT_ONCE // len(owners))
    for done in range(0, wanted, step):
        draws = generator.multinomial(
            int(shares.sum()), shares / shares.sum(), min(step, wanted - done)
        )
        yield (draws[:, owners] * (1 if counted else weights)).astype(float)


def _shares(
    truth: Codes, chances: Floats, state: int, threshold: float
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each figure that is a share: which cases are right, and which cases count."""
    hits, called = truth == state, chances[:, state] >= threshold
    return {
        "accuracy": (chances.argmax(axis=1) == truth, np.ones(len(truth), bool)),
        "sensitivity": (called, hits),
        "specificity": (~called, ~hits),
        "positive_predictive_value": (hits, called),
        "negative_predictive_value": (~hits, ~called),
    }


def _figures(
    truth: Codes, chances: Floats, counts: Floats, state: int, threshold: float
) -> dict[str, Floats]:
    hits, cases = np.eye(chances.shape[1], dtype=bool)[truth], counts.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = {
            name: counts @ (right & among) / (counts @ among)
            for name, (right, among) in _shares(truth, chances, state, threshold).items()
        }
        areas = [_area(hits[:, each], chances[:, each], counts) for each in np.unique(truth)]
        return {
            "accuracy": shares.pop("accuracy"),
            "log_loss": counts @ -np.log(np.maximum(chances[hits], LEAST_CHANCE)) / cases,
            "brier": counts @ ((chances - hits) ** 2).sum(axis=1) / cases / 2,
            "auc": pd.DataFrame(areas).mean().to_numpy(),
            "calibration_slope": calibration_slope(hits[:, state], chances[:, state], counts),
            "observed_to_expected": counts @ hits[:, state] / (counts @ chances[:, state]),
            **shares,
        }


def _area(hits: np.ndarray, chances: Floats, counts: Floats) -> Floats:
    order = np.argsort(chances, kind="stable")
    firsts = np.flatnonzero(np.diff(chances[order], prepend=-1))
    ordered = counts[:, order]
    found, false = (
        np.add.reduceat(ordered * side[order], firsts, axis=1) for side in (hits, ~hits)
    )
    below = false.cumsum(axis=1) - false / 2
    return (found * below).sum(axis=1) / found.sum(axis=1) / false.sum(axis=1)


def _ends(values: pd.DataFrame, *names: str) -> pd.DataFrame:
    """The first row, and the ends of the middle 95% of the others."""
    own, resampled = values.iloc[0], values.iloc[1:].replace([np.inf, -np.inf], np.nan)
    ends = [resampled.quantile(share).where(own.notna()) for share in (0.025, 0.975)]
    return pd.concat([own, *ends], axis=1, keys=names)
