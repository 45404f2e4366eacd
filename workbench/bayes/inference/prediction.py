"""Posteriors for every row of a table."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench import limits
from workbench.bayes.columns import UnreadCells, gather_match
from workbench.bayes.columns.cells import UNKNOWN
from workbench.bayes.columns.echoes import refuse_echoes
from workbench.bayes.columns.encoding import Encoder, Fixes, UnmatchedColumns
from workbench.bayes.columns.identifiers import id_column
from workbench.bayes.columns.reasoned import is_case_table, without_consequences
from workbench.bayes.columns.sources import Source, is_distributed, is_streamed, open_table
from workbench.bayes.inference.causes import require_causes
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
from workbench.core.words import counted
from workbench.tables import load_aloud, load_to_score

_TOO_MANY_UNKNOWN = 10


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
        self.encoder.require_decisions(network.nodes if targets is None else targets)
        self.encoder.require_a_match()
        absent, self.spare = self.encoder.loose_ends()
        self.absent = [name for name in absent if name != network.target]
        self.read = {name: str(column) for name, column in self.encoder.columns.items()}
        model, names = model_of(network), network.nodes if targets is None else targets
        self.wanted = model.flags(names)
        places = places_of(model, self.wanted)
        states = [
            (name, *state) for name in names for state in enumerate(network.nodes[name].states)
        ]
        order = [places[model.numbers[name]] + index for name, index, _ in states]
        self.order = slice(None) if order == sorted(order) else order
        self.columns = _header(states)

    def ask_about_loose_ends(self, table: Any) -> None:
        """Refuse a node without a column beside a column without a node, unless that names rows."""
        if not (self.absent and self.spare):
            return
        self.encoder.refuse_near_misses()
        if not isinstance(table, pd.DataFrame):
            table = (
                table.head() if is_distributed(table) else next(open_table(table).parts(self.spare))
            )
        names = id_column(table, self.spare)
        if spare := [column for column in self.spare if column != str(names)]:
            raise UnmatchedColumns(self.network, self.absent, spare)

    def score(self, part: pd.DataFrame, method: Method) -> tuple[Floats, str, dict[int, str]]:
        """A column for each row, the label that they need, and the notes on some of them."""
        model = model_of(self.network)
        cases, tallies = self.encoder.encode(part, method.threads, counting=False)
        if notes := self.encoder.notes(part, cases, tallies):
            match = gather_match(self.encoder, len(part), [tallies])
            for name in tallies:
                # A column that mostly fits no state is in other words, and is more than a slip.
                if match.count(name, UNKNOWN) >= max(_TOO_MANY_UNKNOWN, match.observed(name) / 3):
                    match.check()
        beliefs, scores, converged = method.posteriors(model, cases, self.wanted)
        if scores.min(initial=0) == -np.inf:
            beliefs[:, scores == -np.inf] = np.nan
        return beliefs[self.order], method.label(model, cases, converged), notes

    def frame(self, source: Source, method: Method, progress: Progress) -> pd.DataFrame:
        if source.rows * len(self.columns) > limits.TABLE_CELLS:
            raise TooLarge(
                f"{source.rows:,} rows by {len(self.columns):,} states is more than "
                "workbench.limits.TABLE_CELLS allows. Name fewer targets, or score fewer rows."
            )

        def task(part: pd.DataFrame, threads: int) -> tuple[Floats, str, dict[int, str]]:
            return self.score(
                part, method if threads == method.threads else replace(method, threads=threads)
            )

        values, done, label = np.empty((len(self.columns), source.rows)), 0, ""
        parts = source.parts(list(self.encoder.columns.values()))
        notes: dict[int, str] = {}
        for beliefs, note, remarks in source.spread(task, parts, method.threads):
            notes |= {done + row: text for row, text in remarks.items()}
            if beliefs.shape == values.shape:
                values = beliefs
            else:
                values[:, done : done + beliefs.shape[1]] = beliefs
            done, label = done + beliefs.shape[1], max(label, note, key=len)
            progress(done / max(source.rows, 1), f"Scored {done:,} of {source.rows:,} rows")
        frame = pd.DataFrame(values.T, source.index, self.columns.view(), copy=False)
        frame.attrs["columns"] = dict(self.read)
        if notes:
            frame.attrs["notes"], first = notes, min(notes)
            message = (
                f"In {counted(len(notes), 'row')}, a cell was not read as it was written. The "
                f"first is row {frame.index[first]}. {notes[first]}"
            )
            warnings.warn(message, UnreadCells, stacklevel=4)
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
        """A lazy frame has no place for notes, so here a cell that cannot be read is refused."""
        with warnings.catch_warnings(action="ignore", category=UnreadCells):
            found = self.frame(open_table(part), method, silent)
        if "notes" in found.attrs:
            match = gather_match(self.encoder, len(part), [self.encoder.encode(part)[1]])
            match.check(out_of_range=True)
        return found


_kept_scorer = lru_cache(maxsize=8)(_Scorer)


def rows_to_score(table: Any) -> Any:
    """A file as a table that keeps its blank rows, unless it can be streamed."""
    whole = isinstance(table, str | Path) and not is_streamed(table)
    return load_aloud(table, load_to_score) if whole else table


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
    without a posterior is NaN, with a warning. ``.attrs["label"]`` says so if it is not exact,
    and ``.attrs["columns"]`` has the column that each node read. A cell that fits no state, or is
    out of range, counts as missing, with a warning; ``.attrs["notes"]`` then says so by the row's
    place. ``wb.score_table`` sets all that beside each row's id.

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
    uncut, network = network, intervene(network, forced)
    table = rows_to_score(without_consequences(table, names))
    source = None if is_distributed(table) else open_table(table)
    header = source.columns if source else tuple(table.columns)
    scorer_for = _Scorer if fixes else _kept_scorer
    scorer = scorer_for(network, header, names, tuple(forced), fixes or None)
    scorer.ask_about_loose_ends(table)
    if names and isinstance(table, pd.DataFrame) and is_case_table(table):
        refuse_echoes(network, table, names, fixes)
    if forced:
        require_causes(uncut, forced, [*(names or network.nodes), *scorer.read])
    if source:
        return scorer.frame(source, chosen, progress)
    from workbench.bayes.learning.on_dask import score_partitions

    return score_partitions(table, scorer.partition, replace(chosen, threads=1), scorer.columns)


def predict_quietly(
    network: Network,
    table: pd.DataFrame,
    targets: str | Iterable[str] | None = None,
    method: str = "virtual",
    *,
    samples: int | None = None,
    fixes: Fixes | None = None,
) -> pd.DataFrame:
    """Score rows like those that were learned from, whose columns and cells are already settled."""
    names = None if targets is None else tuple(target_names(network, targets))
    source = open_table(without_consequences(table, names))
    chosen = Method(method, False, samples, thread_count(None))
    with warnings.catch_warnings():
        for kind in (UnscoredRows, UnreadCells):
            warnings.simplefilter("ignore", kind)
        return _Scorer(network, source.columns, names, (), fixes).frame(source, chosen, silent)
