"""How a table fits a network, to be seen and fixed before it is used."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.columns import cells
from workbench.bayes.columns.cells import (
    BLANK,
    IN_GAP,
    OUT_OF_RANGE,
    PROBLEMS,
    STATE,
    UNKNOWN,
    Tally,
)
from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.reasoned import without_consequences
from workbench.bayes.columns.sources import WEIGHT, Table, Weights, open_table
from workbench.bayes.inference.engine.evidence_batch import MISSING
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.model.network import Network
from workbench.core.arguments import checked
from workbench.core.errors import Remedy, WorkbenchError, listing
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.tables.cells import cleaned

_NODES_NAMED = 8


class UnreadCells(UserWarning):
    """Some cells were not read as they were written; most such cells count as missing."""


class UnmatchedValues(WorkbenchError):
    """Cells fit no state of their node; ``problems`` is the table of them."""

    def __init__(self, message: str, problems: pd.DataFrame) -> None:
        super().__init__(message)
        self.problems = problems


@dataclass(frozen=True, eq=False, repr=False)
class ColumnMatch(Result):
    """The column that each node reads, and what its cells turned out to be."""

    network: Network
    columns: Mapping[str, Hashable]
    unused: tuple[Hashable, ...]
    rows: int
    tallies: Mapping[str, Tally]

    def count(self, node: str, *kinds: str) -> int:
        return sum(n for (kind, _, _), n in self.tallies.get(node, {}).items() if kind in kinds)

    def observed(self, node: str) -> int:
        return self.count(node, STATE, cells.MEASURED, cells.REPORT)

    @property
    def one_sided(self) -> list[str]:
        """The classes and links that some cases have, and that no case is known to lack."""
        return [
            name
            for name, node in self.network.nodes.items()
            if node.binding and node.binding.can_be_absent and self.count(name, BLANK)
            if self.observed(name) == self.tallies[name].get((STATE, "yes", "yes"))
        ]

    @property
    def ready(self) -> bool:
        """Whether every cell can be used. A value out of range counts as missing."""
        return is_usable(self.tallies)

    @cached_property
    def table(self) -> pd.DataFrame:
        rows = [
            (
                name,
                str(self.columns[name]) if name in self.columns else None,
                self.observed(name),
                self.count(name, BLANK) if name in self.columns else self.rows,
                *(self.count(name, problem) for problem in PROBLEMS),
            )
            for name in self.network.nodes
        ]
        header = ["node", "column", "observed", "missing", "unknown", "in_gap", "out_of_range"]
        return pd.DataFrame(rows, columns=header)

    @cached_property
    def values(self) -> pd.DataFrame:
        """Each written value that was read as a state, or as missing (no state)."""
        rows = [
            (name, text, state if kind == STATE else None, count)
            for name, tally in self.tallies.items()
            for (kind, text, state), count in sorted(tally.items())
            if text and kind in (STATE, BLANK)
        ]
        return pd.DataFrame(rows, columns=["node", "value", "state", "count"])

    @cached_property
    def problems(self) -> pd.DataFrame:
        """Each value that is unknown, in a gap or out of range, with a state that is like it."""
        rows = [
            (name, str(self.columns[name]), text, kind, count, self._suggestion(name, kind, text))
            for name, tally in self.tallies.items()
            for (kind, text, _), count in sorted(tally.items(), key=lambda item: -item[1])
            if kind in PROBLEMS
        ]
        header = ["node", "column", "value", "problem", "count", "suggestion"]
        return pd.DataFrame(rows, columns=header)

    def _suggestion(self, name: str, kind: str, text: str) -> str | None:
        states = {state.casefold(): state for state in self.network.nodes[name].states}
        if kind != UNKNOWN or not isinstance(key := cleaned(text), str):
            return None
        begun = [state for state in states if state.startswith(key)]
        close = begun if len(begun) == 1 else get_close_matches(key, states, n=1)
        return states[close[0]] if close else None

    @property
    def summary(self) -> str:
        found = [
            f"{counted(total, 'value is', 'values are')} {wording}"
            for kind, wording in zip(PROBLEMS, ("unknown", "in a gap", "out of range"), strict=True)
            if (total := sum(self.count(name, kind) for name in self.columns))
        ]
        return (
            f"{len(self.columns)} of {len(self.network)} nodes have a column, in "
            f"{counted(self.rows, 'row')}; {', '.join(found) or 'every value fits'}."
        )

    def check(self, *, out_of_range: bool = False) -> None:
        """Refuse a table whose cells cannot all be used, or that has values ``out_of_range``."""
        if self.ready and not (out_of_range and len(self.problems)):
            return
        blocking = self.problems[(self.problems["problem"] != OUT_OF_RANGE) | out_of_range]
        lines = []
        for (name, column, kind), found in blocking.groupby(
            ["node", "column", "problem"], sort=False
        ):
            node = self.network.nodes[name]
            reason = "is none of" if kind == UNKNOWN else "falls in a gap outside"
            reason = "is far outside" if kind == OUT_OF_RANGE else reason
            count, values = int(found["count"].sum()), listing(found["value"], "or")
            lines.append(
                f"In {counted(count, 'cell')} of column {column!r}, the value ({values}) "
                f"{reason} the states of {node.title}: {listing(node.states)}."
            )
        if len(lines) > _NODES_NAMED:
            lines[_NODES_NAMED:] = [f"{len(lines) - _NODES_NAMED} more columns have such cells."]
        name, _, value, _, _, suggestion = blocking.iloc[0]
        kinds = {n: sorted({*found}) for n, found in blocking.groupby("node")["problem"]}
        remedies = [Remedy("Treat them all as missing", "fixes", {"missing": kinds})]
        if not pd.isna(suggestion):
            mapped = {"values": {name: {value: suggestion}}}
            remedies.insert(0, Remedy(f"Read {value!r} as {suggestion!r}", "fixes", mapped))
        lines.append("Correct them, or say what they mean.")
        raise UnmatchedValues("\n".join(lines), self.problems).offering(*remedies)


def is_usable(tallies: Mapping[str, Tally]) -> bool:
    return not any(kind in (UNKNOWN, IN_GAP) for tally in tallies.values() for kind, _, _ in tally)


def gather_match(encoder: Encoder, rows: int, parts: Iterable[Mapping[str, Tally]]) -> ColumnMatch:
    """The match of a whole table, from the tallies of its parts."""
    tallies: dict[str, Counter[Any]] = {name: Counter() for name in encoder.columns}
    for part in parts:
        for name, tally in part.items():
            tallies[name].update(tally)
    used = set(encoder.matched.values())
    unused = tuple(column for column in encoder.header if column not in used and column != WEIGHT)
    return ColumnMatch(encoder.network, encoder.columns, unused, rows, tallies)


@checked
def match_columns(
    network: Network, table: Table, fixes: Fixes | None = None, *, weights: Weights = None
) -> ColumnMatch:
    """See which column each node reads and which values do not fit, before anything is learned.

    Args:
        ``network``: A column matches a node's name, label or bound entity, whatever its case.
        ``table``: A DataFrame, or the path of a file.
        ``fixes``: Corrections, under any of three keys. ``"columns"`` is ``{column: node}``, where
            None ignores a column. ``"values"`` is ``{node: {value: state}}``, where None means
            missing. ``"missing"`` is ``{node: [problem]}``, and counts all the cells that are
            ``"unknown"``, ``"in gap"`` or ``"out of range"`` as missing.
        ``weights``: As in ``wb.learn``. Rows of weight 0 are left out; the others count once.

    Returns a result whose ``.table`` counts each node's cells by kind, whose ``.problems`` lists
    the values that do not fit, and which is ``.ready`` if every cell can be used.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> cases = pd.DataFrame({"Coma": ["Yes", "nope", "?"], "calcium": [11.8, None, 9.5]})
    >>> wb.match_columns(net, cases).problems[["value", "problem", "suggestion"]]
      value  problem suggestion
    0  nope  unknown         no
    >>> wb.match_columns(net, cases, {"values": {"coma": {"nope": "no"}}}).ready
    True
    """
    source = open_table(table, weights)
    encoder = Encoder(network, source.columns, fixes)
    parts = source.parts(list(encoder.columns.values()))
    return gather_match(encoder, source.rows, (encoder.encode(part)[1] for part in parts))


@checked
def missing_cells(
    network: Network, table: pd.DataFrame, fixes: Fixes | None = None
) -> pd.DataFrame:
    """Which rows say nothing usable about each node.

    ``network``, ``table`` and ``fixes`` are those of ``wb.match_columns``. Returns a DataFrame of
    True and False, with the table's rows and a column for each node that has one.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> cases = pd.DataFrame({"Coma": ["Yes", "nope", "?"], "calcium": [11.8, None, 9.5]})
    >>> missing_cells(net, cases).sum().to_dict()
    {'calcium': 1, 'coma': 2}
    """
    encoder = Encoder(network, list(table.columns), fixes)
    codes = encoder.encode(table, counting=False)[0].codes
    rows = np.flatnonzero(model_of(network).flags(encoder.columns))
    return pd.DataFrame((codes[rows] == MISSING).T, table.index, list(encoder.columns))


@checked
def row_evidence(
    network: Network,
    table: pd.DataFrame,
    position: int,
    fixes: Fixes | None = None,
    without: Collection[str] = (),
) -> dict[str, Any]:
    """One row of a table as the evidence for a query.

    Args:
        ``network``: The network to be asked.
        ``table``: A DataFrame of cases.
        ``position``: The row's place, counted from 0, or back from -1.
        ``fixes``: Corrections to the columns and values, as in ``match_columns``.
        ``without``: The nodes to leave out, such as the one to be predicted.

    Returns a dictionary with a finding for each node whose cell is not missing. As in
    ``wb.predict``, a cell that fits no state counts as missing, with a warning.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> cases = pd.DataFrame({"Coma": ["Yes", "nope", "?"], "calcium": [11.8, None, 9.5]})
    >>> wb.row_evidence(net, cases, 0)
    {'calcium': 11.8, 'coma': 'yes'}
    """
    if not -len(table) <= position < len(table):
        raise WorkbenchError(f"The table has {len(table):,} rows, so none at position {position}.")
    left_out = [network.node(name).name for name in without]
    table = without_consequences(table, left_out)
    encoder, row = Encoder(network, list(table.columns), fixes, left_out), table.iloc[[position]]
    cases, tallies = encoder.encode(row)
    if notes := encoder.notes(row, cases, tallies):
        warnings.warn(notes[0], UnreadCells, stacklevel=3)
    codes = dict(zip(network.nodes, cases.codes[:, 0], strict=True))
    return {
        name: encoder.readers[name].finding(encoder.cells(row, name)[0])
        for name in encoder.columns
        if codes[name] != MISSING
    }
