"""Learning and scoring over the partitions of a Dask DataFrame, on the user's scheduler."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import dask
import numpy as np
import pandas as pd

from workbench.bayes.columns import gather_match
from workbench.bayes.columns.cells import Tally
from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.ranges import sketches, unranged, with_ranges
from workbench.bayes.columns.sources import WEIGHT, Weights, open_table, weight_column, weighted
from workbench.bayes.inference.engine.flat_network import Ints, Model
from workbench.bayes.inference.methods import Method
from workbench.bayes.learning.expectation import Part, Sums, add_up, encode_part, rows_within
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError

Encoded = list[tuple[Part, dict[str, Tally]]]

_SUMS_AT_ONCE = 16


class ClusterData:
    """Partitions are encoded once and stay on the workers; Dask rebuilds those that a worker loses.

    A pass sends out the tables and brings back the sum of the expected counts.
    """

    index = None

    def __init__(self, network: Network, table: Any, fixes: Fixes | None, weights: Weights) -> None:
        if weights is not None:
            if not isinstance(weights, str):
                raise WorkbenchError("The weights of a Dask table must be a column's name.")
            table = table.map_partitions(weighted, weight_column(table.columns, weights))
        encoder = Encoder(network, list(table.columns), fixes)
        encoder.require_decisions()
        encoder.require_a_match()
        carried = [WEIGHT] * (weights is not None)
        partitions = table[[*dict.fromkeys(encoder.columns.values()), *carried]].to_delayed()
        if names := unranged(network, encoder.columns):
            sketch = dask.delayed(partial(sketches, network, fixes=fixes, names=names), pure=False)
            network = with_ranges(network, dask.compute(*map(sketch, partitions)))
            encoder = Encoder(network, encoder.header, fixes)
        self.encoder, self._parts = encoder, dask.persist(*map(_task(_encode, encoder), partitions))
        rows, totals, tallies = zip(
            *dask.compute(*map(dask.delayed(_census), self._parts)), strict=True
        )
        self._partitions, self._firsts = partitions, np.cumsum([0, *rows[:-1]])
        self.rows, self.total = sum(rows), sum(totals)
        self.match = gather_match(encoder, self.rows, (one for some in tallies for one in some))
        self.match.check()

    def sample(self, rows: Ints) -> pd.DataFrame:
        """The rows at these ascending places."""
        pairs = zip(self._partitions, self._firsts, strict=True)
        taken = [dask.delayed(rows_within)(part, rows - first) for part, first in pairs]
        return pd.concat(dask.compute(*taken))

    def sums(self, model: Model) -> Sums:
        sums = list(map(_task(_sums, model), self._parts))
        while len(sums) > 1:
            groups = (sums[i : i + _SUMS_AT_ONCE] for i in range(0, len(sums), _SUMS_AT_ONCE))
            sums = [_task(_total, model)(*group) for group in groups]
        return sums[0].compute()


def _task(function: Callable[..., Any], argument: object) -> Callable[..., Any]:
    """A delayed function whose first argument Dask neither hashes nor looks into."""
    return dask.delayed(partial(function, argument), pure=False)


def _encode(encoder: Encoder, frame: pd.DataFrame) -> Encoded:
    return [encode_part(encoder, part) for part in open_table(frame).parts(())]


def _census(encoded: Encoded) -> tuple[int, float, list[dict[str, Tally]]]:
    rows, total = sum(part.rows for part, _ in encoded), sum(part.total for part, _ in encoded)
    return rows, total, [tallies for _, tallies in encoded]


def _sums(model: Model, encoded: Encoded) -> Sums:
    return _total(model, *(part.sums(model) for part, _ in encoded))


def _total(model: Model, *sums: Sums) -> Sums:
    return add_up(sums, model, keep_scores=False)


def score_partitions(
    table: Any,
    score: Callable[..., pd.DataFrame],
    method: Method,
    columns: pd.MultiIndex,
) -> Any:
    """A lazy frame of each partition's scores."""
    meta = pd.DataFrame(index=table._meta.index, columns=columns, dtype=float)
    return table.map_partitions(partial(score, method=method), meta=meta, enforce_metadata=False)
