"""The credible intervals of a table's scores."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.reasoned import without_consequences
from workbench.bayes.columns.sources import Table, open_table
from workbench.bayes.inference import credible
from workbench.bayes.inference.engine.evidence_batch import SHARES
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.inference.methods import Method
from workbench.bayes.model.network import Network
from workbench.core.progress import Progress

_QUICK_CELLS, _CELLS_A_PASS, _ROWS_AT_ONCE = 40_000_000, 1000, 2000


def is_quick(network: Network, scores: pd.DataFrame) -> bool:
    """Whether the intervals of these scores would take no more than a second or two."""
    return scores.size * (len(model_of(network).tables) + _CELLS_A_PASS) <= _QUICK_CELLS


def row_intervals(
    network: Network,
    method: Method,
    table: Table,
    fixes: Fixes | None,
    forced: Collection[str],
    scores: pd.DataFrame,
    progress: Progress,
) -> pd.DataFrame | None:
    """For what ``predict`` gave, the columns (node, state, "low" or "high"), if any."""
    if credible.posterior_of(network) is None or scores.empty:
        return None
    owners, numbers = scores.columns.get_level_values("node"), model_of(network).numbers
    names = tuple(owners.unique())
    source = open_table(without_consequences(table, names))
    encoder = Encoder(network, source.columns, fixes, {*names, *forced}, SHARES)
    beliefs, ends, done = scores.to_numpy().T, np.full((*scores.shape, 2), np.nan), 0
    for part in source.parts(list(encoder.columns.values())):
        cases = encoder.encode(part, counting=False)[0]
        for first in range(0, cases.rows, _ROWS_AT_ONCE):
            progress(done / len(scores), "Finding the credible intervals")
            some = cases.take(slice(first, first + _ROWS_AT_ONCE))
            rows, done = slice(done, done + some.rows), done + some.rows
            for name in names:
                own = owners == name
                asked = numbers[name], range(own.sum()), beliefs[own, rows]
                if found := credible.intervals(network, method, some, *asked):
                    ends[rows, own] = np.stack([found.low.T, found.high.T], axis=-1)
    if np.isnan(ends).all():
        return None
    header = [(*column, end) for column in scores.columns for end in ("low", "high")]
    columns = pd.MultiIndex.from_tuples(header)
    return pd.DataFrame(ends.reshape(len(scores), -1), scores.index, columns)
