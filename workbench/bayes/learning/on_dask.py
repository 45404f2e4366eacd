"""Learning and scoring over the partitions of a Dask DataFrame, on the user's scheduler."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import dask
import pandas as pd

from workbench.bayes.columns import gather_match
from workbench.bayes.columns.cells import Tally
from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.sources import open_table
from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.inference.methods import Method
from workbench.bayes.learning.expectation import Part, Sums, add_up, encode_part
from workbench.bayes.model.network import Network

Encoded = list[tuple[Part, dict[str, Tally]]]

_SUMS_AT_ONCE = 16


class ClusterData:
    """Partitions are encoded once and stay on the workers; Dask rebuilds those that a worker loses.

    A pass sends out the tables and brings back the sum of the expected counts.
    """

    index = None

    def __init__(self, network: Network, table: Any, fixes: Fixes | None) -> None:
        encoder = Encoder(network, list(table.columns), fixes)
        encoder.require_a_match()
        partitions = table[list(encoder.columns.values())].to_delayed()
        self._parts = dask.persist(*map(_task(_encode, encoder), partitions))
        found = dask.compute(*map(dask.delayed(_census), self._parts))
        self.rows = sum(rows for rows, _ in found)
        self.match = gather_match(encoder, self.rows, (t for _, tallies in found for t in tallies))
        self.match.check()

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


def _census(encoded: Encoded) -> tuple[int, list[dict[str, Tally]]]:
    return sum(part.rows for part, _ in encoded), [tallies for _, tallies in encoded]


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
