"""How well probabilities predict classes. ``truth`` holds each row's column in ``chances``."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.dependence import Codes

LEAST_CHANCE = 1e-15


def scores(truth: Codes, chances: Floats, weights: Floats | None = None) -> dict[str, float]:
    """Accuracy, log-loss in nats, the Brier score from 0 to 1, and the area under the ROC curve.

    With more than two classes the area is the mean over each class against the rest. With one
    class there is nothing to rank, and it is NaN.

    >>> scores(np.array([0, 1]), np.array([[0.5, 0.5], [0.5, 0.5]]))
    {'accuracy': 0.5, 'log_loss': 0.6931471805599453, 'brier': 0.25, 'auc': 0.5}
    """
    hits = np.eye(chances.shape[1], dtype=bool)[truth]
    curves = (_roc(hits[:, state], chances[:, state], weights) for state in np.unique(truth))
    areas = [np.trapezoid(found, false) for false, found, _ in curves]

    def mean(values: np.ndarray) -> float:
        return float(np.average(values, weights=weights))

    return {
        "accuracy": mean(chances.argmax(axis=1) == truth),
        "log_loss": mean(-np.log(np.maximum(chances[hits], LEAST_CHANCE))),
        "brier": mean(((chances - hits) ** 2).sum(axis=1)) / 2,
        "auc": float(np.mean(areas)) if len(areas) > 1 else np.nan,
    }


def roc_curve(hits: np.ndarray, chances: Floats, weights: Floats | None = None) -> pd.DataFrame:
    """The rates of false and true positives when a row is called positive from a threshold up."""
    columns = ("false_positive_rate", "true_positive_rate", "threshold")
    return pd.DataFrame(dict(zip(columns, _roc(hits, chances, weights), strict=True)))


def _roc(
    hits: np.ndarray, chances: Floats, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    lowered, places = np.unique(-chances, return_inverse=True)
    sides = (rows if weights is None else rows * weights for rows in (~hits, hits))
    false, found = (np.append(0, np.bincount(places, rows).cumsum()) for rows in sides)
    return false / (false[-1] or 1), found / (found[-1] or 1), np.append(np.inf, -lowered)


def confusion(
    truth: Codes, chances: Floats, states: Sequence[str], weights: Floats | None = None
) -> pd.DataFrame:
    """Counts of rows, by their true state and their most probable one."""
    size = len(states)
    counts = np.bincount(truth * size + chances.argmax(axis=1), weights, minlength=size * size)
    axes = pd.Index(states, name="true"), pd.Index(states, name="predicted")
    return pd.DataFrame(counts.reshape(size, size), *axes)
