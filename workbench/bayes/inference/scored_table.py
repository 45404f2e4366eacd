"""A table's scores as they are handed on: one row out for each row in, with its id and notes."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.columns import UnreadCells
from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.identifiers import id_column
from workbench.bayes.columns.sources import Table, open_table
from workbench.bayes.inference.evidence import Evidence
from workbench.bayes.inference.methods import Method
from workbench.bayes.inference.prediction import UnscoredRows, predict, rows_to_score
from workbench.bayes.inference.query import target_names
from workbench.bayes.inference.question import findings_of, intervene
from workbench.bayes.inference.row_intervals import is_quick, row_intervals
from workbench.bayes.model.network import Network
from workbench.core.arguments import Count, Name, checked
from workbench.core.errors import listing
from workbench.core.progress import Progress, silent
from workbench.core.results import Result
from workbench.core.sparse import Ints
from workbench.core.words import counted

_CONFLICT = "The network cannot meet these findings together."


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Result):
    """``probabilities`` is what ``predict`` gives, and ``ids`` names its rows.

    ``absent`` holds the nodes that had no column, ``unused`` the columns that no node read, and
    ``forced`` the nodes that an intervention set for every row. ``intervals`` has the ends of the
    90% credible intervals, in columns (node, state, "low" or "high"), if there are any.
    """

    probabilities: pd.DataFrame
    ids: pd.DataFrame
    absent: tuple[str, ...]
    unused: tuple[Hashable, ...]
    forced: tuple[str, ...]
    intervals: pd.DataFrame | None = None

    @property
    def columns(self) -> Mapping[str, str]:
        """The column that each node read."""
        return self.probabilities.attrs["columns"]

    @cached_property
    def notes(self) -> dict[int, str]:
        """By the row's place, what a reader must know about it."""
        notes = dict(self.probabilities.attrs.get("notes", {}))
        for row in np.flatnonzero(np.isnan(self.probabilities.to_numpy()[:, :1])).tolist():
            notes[row] = f"{notes.get(row, '')} {_CONFLICT}".strip()
        return notes

    @cached_property
    def table(self) -> pd.DataFrame:
        names = [f"{node}: {state}" for node, state in self.probabilities.columns]
        parts = [self.ids, pd.DataFrame(self.probabilities.to_numpy(), columns=names)]
        if self.intervals is not None:
            ends = [f"{node}: {state} ({end})" for node, state, end in self.intervals.columns]
            parts.append(pd.DataFrame(self.intervals.to_numpy(), columns=ends))
        if self.notes:
            notes = pd.Series(self.notes).reindex(range(len(self.ids)), fill_value="")
            parts.append(notes.to_frame("note"))
        return pd.concat(parts, axis=1)

    @property
    def summary(self) -> str:
        used = listing(self.columns.values(), most=30) or "no column"
        sentences = [f"Scored {counted(len(self.ids), 'row')} from {used}."]
        for wording, names in (
            ("No column stands for {}.", self.absent),
            ("Not used: {}.", self.unused),
            ("Set by intervention in every row: {}.", self.forced),
        ):
            sentences += [wording.format(listing(names))] * bool(names)
        if self.notes:
            first = min(self.notes)
            sentences.append(
                f"{counted(len(self.notes), 'row has', 'rows have')} a note; the first is row "
                f"{first + 1:,}. {self.notes[first]}"
            )
        return " ".join([*sentences, self.probabilities.attrs.get("label", "")]).strip()


@checked
def score_table(
    network: Network,
    table: Table,
    targets: str | Iterable[Name] | None = None,
    method: str = "virtual",
    *,
    interventions: Evidence | None = None,
    intervals: bool | None = None,
    approximate: bool = False,
    samples: Count | None = None,
    fixes: Fixes | None = None,
    threads: Count | None = None,
    progress: Progress = silent,
) -> Scores:
    """Score a table so that the result can be pasted back beside it.

    ``network``, ``table``, ``targets``, ``method``, ``interventions``, ``approximate``,
    ``samples``, ``fixes``, ``threads`` and ``progress`` are those of ``wb.predict``.
    ``intervals``: whether to add the ends of the targets' 90% credible intervals, which take far
        longer than the probabilities. By default they are added if that takes a second or two.

    Returns a result whose ``.table`` has a row for each row, blank ones too: its id or else its
    number, its probabilities, and a ``note`` if any row needs one. ``.summary`` says which columns
    were used, and ``.probabilities`` is what ``wb.predict`` gives.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> patients = pd.DataFrame({"id": ["A7", "B2"], "coma": ["yes", "perhaps"]})
    >>> wb.score_table(net, patients, "cancer").table.round(3).iloc[1].tolist()[::3]
    ['B2', 'Coma: perhaps fits none of its states, and counts as missing.']
    """
    table = rows_to_score(table)
    names = None if targets is None else target_names(network, targets)
    with warnings.catch_warnings():
        for kind in (UnscoredRows, UnreadCells):
            warnings.simplefilter("ignore", kind)
        found = predict(
            network,
            table,
            names,
            method,
            interventions=interventions,
            approximate=approximate,
            samples=samples,
            fixes=fixes,
            threads=threads,
            progress=progress,
        )
    source, forced = open_table(table), tuple(findings_of(network, interventions))
    encoder = Encoder(network, source.columns, fixes, {*(names or ()), *forced})
    spare = [column for column in source.columns if column not in encoder.matched.values()]
    first = next(source.parts(spare), pd.DataFrame())
    if (naming := id_column(first, map(str, spare))) is not None:
        ids = pd.concat([part[[naming]] for part in source.parts([naming])], ignore_index=True)
        ids = ids.convert_dtypes()  # A blank row must not turn 7 into 7.0.
    elif found.index.names == [None] and found.index.equals(pd.RangeIndex(source.rows)):
        ids = pd.DataFrame({"row": _row_numbers(source.rows, first.attrs.get("skipped", {}))})
    else:
        ids = found.index.to_frame(index=False).rename(columns={0: "index"})
    unused = tuple(column for column in spare if column != naming)
    ends = None
    if names and (is_quick(network, found) if intervals is None else intervals):
        asked = intervene(network, interventions), Method(method, approximate, samples)
        ends = row_intervals(*asked, table, fixes, forced, found, progress)
    return Scores(found, ids, tuple(encoder.loose_ends()[0]), unused, forced, ends)


def _row_numbers(rows: int, skipped: Mapping[str, Any]) -> Ints:
    """Each row's number in its file, which counts the blank rows that ``load_table`` left out."""
    places = np.arange(rows)
    blanks = skipped["before"] if skipped.get("rows") == rows else []
    return places + 1 + np.searchsorted(blanks, places, side="right")
