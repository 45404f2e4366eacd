"""The cases that the network finds least likely, and the value in each that stands out."""

import numpy as np
import pandas as pd

from workbench.bayes.columns import missing_cells
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.sources import weights_of
from workbench.bayes.inference.prediction import predict_quietly
from workbench.bayes.learning.expectation import TrainingData
from workbench.bayes.learning.fit import Fit


def surprises(fit: Fit, table: pd.DataFrame, fixes: Fixes | None) -> pd.DataFrame:
    """Each row's log-likelihood, and how far below that of rows with as many values it lies.

    ``surprise`` is in standard deviations. It divides by the root of the number of values, so
    that neither full nor nearly empty rows crowd out the rest.
    """
    scores = fit.row_log_likelihood
    if scores is None:
        scores = TrainingData(fit.network, table, fixes).expect(fit.network).row_log_likelihood
    nats = -np.asarray(scores)
    values = (~missing_cells(fit.network, table, fixes)).sum(axis=1).to_numpy()
    weights = weights_of(table)
    excess = (nats - values * (weights @ nats) / (weights @ values)) / np.sqrt(
        np.maximum(values, 1)
    )
    deviation = float(np.sqrt(np.cov(excess, aweights=weights, ddof=0))) or 1
    columns = {"values": values, "log_likelihood": -nats, "surprise": excess / deviation}
    return pd.DataFrame(columns, table.index)


def least_likely(
    fit: Fit, table: pd.DataFrame, fixes: Fixes | None, scored: pd.DataFrame, top: int
) -> pd.DataFrame:
    """The most surprising rows, each with the ``value`` that the rest of it makes least likely."""
    places = np.argsort(-scored["surprise"].to_numpy(), kind="stable")[:top]
    rows, chances = table.iloc[places], {}
    for name, weights in state_weights(fit.network, rows, fixes).items():
        beliefs = predict_quietly(fit.network, rows, [name], fixes=fixes).to_numpy()
        chances[name] = np.where(weights.any(axis=1), (beliefs * weights).sum(axis=1), np.inf)
    by_node = pd.DataFrame(chances).fillna(0)
    oddest = by_node.idxmin(axis=1).tolist()
    found = scored.iloc[places].assign(
        node=oddest,
        value=[str(rows[fit.match.columns[name]].iloc[i]) for i, name in enumerate(oddest)],
        probability=by_node.min(axis=1).to_numpy(),
    )
    found.insert(0, "row", found.index.to_flat_index())
    return found[found["values"] > 0].reset_index(drop=True)
