"""Posteriors for every row of a table."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from workbench import limits
from workbench.bayes.columns import gather_match, is_usable
from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.sources import Source, is_distributed, open_table
from workbench.bayes.inference.engine.evidence_batch import SHARES
from workbench.bayes.inference.engine.exact import places_of
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.inference.evidence import Evidence
from workbench.bayes.inference.methods import Method
from workbench.bayes.inference.query import target_names
from workbench.bayes.inference.question import findings_of, intervene
from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import Count, Name, checked
from workbench.core.errors import TooLarge, listing
from workbench.core.progress import Progress, silent
from workbench.core.threads import thread_count


class UnscoredRows(UserWarning):
    """Some rows have no posterior, and hold NaN."""


class _Scorer:
    """All that scoring needs to know before it sees a row."""

    def __init__(
        self,
        network: Network,
        header: tuple[Hashable, ...],
        targets: tuple[str, ...] | None,
        forced: tuple[str, ...],
        fixes: Fixes | None,
    ) -> None:
        self.network = network
        self.encoder = Encoder(network, header, fixes, {*(targets or ()), *forced}, SHARES)
        self.encoder.require_a_match()
        model, names = model_of(network), network.nodes if targets is None else targets
        self.wanted = model.flags(names)
        places = places_of(model, self.wanted)
        states = [
            (name, *state) for name in names for state in enumerate(network.nodes[name].states)
        ]
        order = [places[model.numbers[name]] + index for name, index, _ in states]
        self.order = slice(None) if order == sorted(order) else order
        self.columns = _header(states)

    def score(self, part: pd.DataFrame, method: Method) -> tuple[Floats, str]:
        """A column for each row, and the label that they need."""
        model = model_of(self.network)
        cases, tallies = self.encoder.encode(part, method.threads, counting=False)
        if not is_usable(tallies):
            gather_match(self.encoder, len(part), [tallies]).check()
        beliefs, scores, converged = method.posteriors(model, cases, self.wanted)
        if scores.min(initial=0) == -np.inf:
            beliefs[:, scores == -np.inf] = np.nan
        return beliefs[self.order], method.label(model, cases, converged)

    def frame(self, source: Source, method: Method, progress: Progress) -> pd.DataFrame:
        if source.rows * len(self.columns) > limits.TABLE_CELLS:
            raise TooLarge(
                f"{source.rows:,} rows by {len(self.columns):,} states is more than "
                "workbench.limits.TABLE_CELLS allows. Name fewer targets, or score fewer rows."
            )

        def task(part: pd.DataFrame, threads: int) -> tuple[Floats, str]:
            return self.score(
                part, method if threads == method.threads else replace(method, threads=threads)
            )

        values, done, label = np.empty((len(self.columns), source.rows)), 0, ""
        parts = source.parts(list(self.encoder.columns.values()))
        for beliefs, note in source.spread(task, parts, method.threads):
            if beliefs.shape == values.shape:
                values = beliefs
            else:
                values[:, done : done + beliefs.shape[1]] = beliefs
            done, label = done + beliefs.shape[1], max(label, note, key=len)
            progress(done / max(source.rows, 1), f"Scored {done:,} of {source.rows:,} rows")
        frame = pd.DataFrame(values.T, source.index, self.columns.view(), copy=False)
        if label:
            frame.attrs["label"] = label
        if (unscored := np.isnan(values[:1])).any():
            rows = frame.index[unscored[0]]
            message = (
                f"{len(rows):,} rows hold findings that the network cannot meet together, and are "
                f"NaN: {listing(rows[:5])}{' and others' * (len(rows) > 5)}. "
                "A query of such a row names the findings that conflict."
            )
            warnings.warn(message, UnscoredRows, stacklevel=4)
        return frame

    def partition(self, part: pd.DataFrame, method: Method) -> pd.DataFrame:
        return self.frame(open_table(part), method, silent)


_kept_scorer = lru_cache(maxsize=8)(_Scorer)


def _header(states: list[tuple[str, int, str]]) -> pd.MultiIndex:
    """Levels stay in the order given, so that pandas finds a node's columns without sorting."""
    nodes: dict[str, int] = {}
    names: dict[str, int] = {}
    codes = [
        [nodes.setdefault(node, len(nodes)) for node, _, _ in states],
        [names.setdefault(state, len(names)) for _, _, state in states],
    ]
    return pd.MultiIndex(
        [[*nodes], [*names]], codes, names=["node", "state"], verify_integrity=False
    )


@checked
def predict(
    network: Network,
    table: Any,
    targets: str | Iterable[Name] | None = None,
    method: str = "virtual",
    *,
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
    fixes: Fixes | None = None,
    threads: Count | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """What ``wb.query`` gives for each row of a table.

    ``network``: what is asked.
    ``table``: a DataFrame, a Dask DataFrame or a path. Parquet is streamed.
    ``targets``: the nodes to score, whose own columns are then not evidence. Without them, every
        column is evidence and every node is scored.
    ``fixes``: which column or value means what, as in ``wb.match_columns``.
    ``threads``: how many to use; by default one for each core.
    ``progress``: called with the share done and the step at hand.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a DataFrame with columns (node, state) on the table's index, a lazy one for Dask. A row
    without a posterior is NaN, with a warning. ``.attrs["label"]`` says so if it is not exact.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> patients = pd.DataFrame({"coma": ["yes", "no", None]})
    >>> wb.predict(net, patients, "cancer")["cancer", "yes"].round(3).tolist()
    [0.425, 0.094, 0.2]
    """
    chosen = Method(method, approximate, samples, thread_count(threads))
    names = None if targets is None else tuple(target_names(network, targets))
    forced = findings_of(network, interventions)
    network = intervene(network, forced)
    scorer_for = _Scorer if fixes else _kept_scorer
    if is_distributed(table):
        scorer = scorer_for(network, tuple(table.columns), names, tuple(forced), fixes or None)
        from workbench.bayes.learning.on_dask import score_partitions

        return score_partitions(table, scorer.partition, replace(chosen, threads=1), scorer.columns)
    source = open_table(table)
    scorer = scorer_for(network, source.columns, names, tuple(forced), fixes or None)
    return scorer.frame(source, chosen, progress)
