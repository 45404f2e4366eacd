"""Match a table's columns to nodes, and turn its rows into the engine's cases."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.columns.cells import PROBLEMS, CellReader, Column, Tally, find_state
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, LIKELIHOOD, MISSING, Cases
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.model.network import Network, Node
from workbench.core.arguments import taken
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.threads import each

Fixes = Mapping[str, Mapping[Any, Any]]
"""``{"columns": {column: node}, "values": {node: {value: state}}, "missing": {node: [problem]}}``.

``None`` in place of a node ignores the column; in place of a state, it means missing.
"""

_FIXES = ("columns", "values", "missing")
_ROWS_FOR_THREADS = 5000


class Encoder:
    """Reads tables that have these columns. The nodes named in ``without`` are left unobserved."""

    def __init__(
        self,
        network: Network,
        columns: Sequence[Hashable],
        fixes: Fixes | None = None,
        without: Collection[str] = (),
        reports: float = LIKELIHOOD,
    ) -> None:
        fixes = fixes or {}
        for kind in fixes.keys() - _FIXES:
            raise UnknownName("kind of fix", kind, _FIXES)
        values, dropped = (
            {network.node(name).name: fix for name, fix in fixes.get(kind, {}).items()}
            for kind in ("values", "missing")
        )
        values = taken("The fix of 'values'", values, Mapping[str, Mapping[Any, Any]])
        dropped = taken("The fix of 'missing'", dropped, Mapping[str, Collection[str]])
        for problem in {problem for kinds in dropped.values() for problem in kinds} - {*PROBLEMS}:
            raise UnknownName("kind of problem", problem, PROBLEMS)
        self.network, self.header = network, tuple(columns)
        self.matched = _match(network, self.header, fixes.get("columns", {}))
        self.columns = {name: at for name, at in self.matched.items() if name not in without}
        self.readers = {
            name: CellReader(
                network.nodes[name], values.get(name, {}), dropped.get(name, ()), reports
            )
            for name in self.columns
        }

    def require_a_match(self) -> None:
        if not self.matched:
            raise WorkbenchError(
                f"No column is named after a node. The columns are {listing(self.header) or 'none'}"
                f", and the nodes are {listing(self.network.nodes) or 'none'}. Rename the columns, "
                "or match them with fixes={'columns': {column: node}}."
            )

    def cells(self, frame: pd.DataFrame, name: str) -> Any:
        """A node's column. ``load_table`` blanks NA among numbers, but it may be a state here."""
        column, node = self.columns[name], self.network.nodes[name]
        marks = frame.attrs.get("missing_marks", {}).get(column, ())
        states = {find_state(node, mark) for mark in marks}
        if states <= {None}:
            return frame[column].array
        if len(states) > 1:
            raise WorkbenchError(
                f"The cells {listing(marks)} in column {column!r} were all read as missing, but "
                f"{node.title} has such a state. Use load_table(..., text=[{column!r}])."
            )
        return frame[column].astype(object).fillna(marks[0]).array

    def encode(
        self, frame: pd.DataFrame, threads: int = 1, *, counting: bool = True
    ) -> tuple[Cases, dict[str, Tally]]:
        """The rows as cases, in which a problem is a missing cell, and a tally for each node."""
        numbers = model_of(self.network).numbers
        codes = np.full((len(numbers), len(frame)), MISSING, np.int32)
        pools, tallies, used = [np.empty(0)], {}, 0

        def read(name: str) -> Column:
            return self.readers[name].read(cells[name], counting=counting)

        cells = {name: self.cells(frame, name) for name in self.columns}
        columns = each(read, self.columns, threads if len(frame) > _ROWS_FOR_THREADS else 1)
        for name, column in zip(self.columns, columns, strict=True):
            row, tallies[name] = codes[numbers[name]], column.tally
            row[:] = column.codes
            if len(column.pool):
                row[row <= FIRST_ENTRY] -= used
                pools.append(column.pool)
                used += len(column.pool)
        return Cases(codes, np.concatenate(pools)), tallies


def _match(
    network: Network, header: Sequence[Hashable], chosen: Mapping[str, str | None]
) -> dict[str, Hashable]:
    """The column of each node that has one: as chosen, or by name, or else by a looser likeness."""
    chosen = {str(column): node for column, node in chosen.items()}
    claims: dict[str, list[Hashable]] = defaultdict(list)
    for column in header:
        if (name := chosen.get(str(column))) is not None:
            claims[network.node(name).name].append(column)
    left = [column for column in header if str(column) not in chosen]
    for key, aliases in ((str, _name), (str, _aliases), (_folded, _aliases), (_bare, _aliases)):
        owners = defaultdict(set)
        for node in network.nodes.values() if left else ():
            if node.name not in claims:
                for alias in aliases(node):
                    owners[key(alias)].add(node.name)
        unclaimed: list[Hashable] = []
        for column in left:
            names = owners.get(key(column), ()) if key(column) else ()
            (claims[next(iter(names))] if len(names) == 1 else unclaimed).append(column)
        left = unclaimed if len(claims) < len(network) else []
    for name, columns in claims.items():
        if len(columns) > 1:
            raise WorkbenchError(
                f"The columns {listing(columns)} all stand for {network.nodes[name].title}. "
                "Rename or remove all but one."
            )
    nodes = network.nodes.values()
    return {
        node.name: claims[node.name][0] for node in nodes if node.name in claims and not node.latent
    }


def _name(node: Node) -> list[str]:
    return [node.name]


def _aliases(node: Node) -> list[str]:
    entity = node.binding.entity if node.binding else node.name
    return [node.name, node.title, entity, re.split("[#/]", entity)[-1] if node.binding else entity]


def _folded(name: Hashable) -> str:
    return unicodedata.normalize("NFC", str(name).strip().casefold())


def _bare(name: Hashable) -> str:
    return re.sub(r"[\s_.\-:()\[\]?\ufeff]+", "", _folded(name))
