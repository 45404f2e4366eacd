"""The two models that a referee asks for, from scikit-learn, on the network's own columns."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import measurements, state_weights
from workbench.bayes.columns.reasoned import without_consequences
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.structure.dependence import Codes
from workbench.core.progress import heed

LOGISTIC, BOOSTING = "logistic regression", "gradient boosting"

_FEW_CASES = 0.5
"""Added to each class's count where there is nothing to fit, as for the commonest answer."""
_TREES = {"learning_rate": 0.06, "max_depth": 4, "l2_regularization": 1, "early_stopping": False}
"""Gentler than the defaults, which are far too sure of themselves on a few hundred cases."""


class Examples(NamedTuple):
    """Rows of numbers, with each one's class (-1 if unknown) and weight."""

    inputs: Floats
    truth: Codes
    weights: Floats

    def take(self, rows: np.ndarray) -> Examples:
        return Examples(*(part[rows] for part in self))


def inputs_of(network: Network, table: pd.DataFrame, fixes: Fixes | None) -> Floats:
    """A measurement as its number, any other node as a column for each state; NaN if missing."""
    table = without_consequences(table, [network.target or ""])
    states, numbers = state_weights(network, table, fixes), measurements(network, table, fixes)
    columns = [np.empty((len(table), 0))]
    for name, node in network.nodes.items():
        if name == network.target:
            continue
        weights = states.get(name, np.zeros((len(table), len(node.states))))
        known = weights.any(axis=1, keepdims=True)
        if node.fuzzy:
            values = numbers.get(name, np.full(len(table), np.nan))[:, None]
            columns.append(np.where(known, values, np.nan))
            known = known & np.isnan(values)  # A word or a report, in a column of numbers.
        columns.append(np.where(known, weights, np.nan))
    return np.hstack(columns)


def baseline_answers(
    train: Examples, test: Floats, classes: int, seed: int
) -> Iterator[tuple[str, Floats]]:
    """Each model's probabilities for the ``test`` rows."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from threadpoolctl import threadpool_limits

    inputs, truth, weights = train.take(train.truth >= 0)
    used = (~np.isnan(inputs)).any(axis=0)
    seen = np.unique(truth)
    models = {
        LOGISTIC: make_pipeline(
            SimpleImputer(add_indicator=True),
            StandardScaler(),
            LogisticRegression(max_iter=1000),
        ),
        BOOSTING: make_pipeline(HistGradientBoostingClassifier(**_TREES, random_state=seed)),
    }
    counts = np.bincount(truth, weights, classes) + _FEW_CASES
    for name, model in models.items():
        heed()
        chances = np.tile(counts / counts.sum(), (len(test), 1))
        if used.any() and len(seen) > 1:
            with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
                model.fit(
                    inputs[:, used], truth, **{f"{model.steps[-1][0]}__sample_weight": weights}
                )
                room = chances[:, seen].sum(axis=1, keepdims=True)
                chances[:, seen] = room * model.predict_proba(test[:, used])
        yield name, chances
