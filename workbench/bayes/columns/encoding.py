"""Match a table's columns to nodes, and turn its rows into the engine's cases."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.columns.cells import NEW_GRADE, PROBLEMS, CellReader, Column, Tally, find_state
from workbench.bayes.columns.sources import WEIGHT
from workbench.bayes.columns.watchers import WatchReader, watched
from workbench.bayes.inference.causes import require_choices
from workbench.bayes.inference.engine.evidence_batch import FIRST_ENTRY, LIKELIHOOD, MISSING, Cases
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.core.arguments import taken
from workbench.core.errors import Remedy, UnknownName, WorkbenchError, listing
from workbench.core.threads import each
from workbench.tables.units import is_unit, same_unit, without_unit

Fixes = Mapping[str, Mapping[Any, Any]]
"""``{"columns": {column: node}, "values": {node: {value: state}}, "missing": {node: [problem]}}``.

``None`` in place of a node ignores the column; in place of a state, it means missing.
"""

_FIXES = ("columns", "values", "missing")
_ROWS_FOR_THREADS = 5000
_ALIKE = 0.8
_UNIT = re.compile(r"(.*\S)\s*[(\[]([^()\[\]]+)[)\]]\s*")


class UnmatchedColumns(WorkbenchError):
    """Some ``nodes`` have no column while some ``columns`` have no node, so they may be pairs."""

    def __init__(self, network: Network, nodes: Sequence[str], columns: Sequence[str]) -> None:
        titles = listing(network.nodes[name].title for name in nodes)
        super().__init__(
            f"No column stands for {titles}, and no node reads {listing(columns)}. "
            "Say whether they belong together."
        )
        self.nodes, self.columns = tuple(nodes), tuple(columns)
        _, name, column = max((_likeness(n, c), n, c) for n in nodes for c in columns)
        title = network.nodes[name].title
        self.offering(
            Remedy(f"Read {column!r} as {title}", "fixes", {"columns": {column: name}}),
            Remedy("Leave them unread", "fixes", {"columns": dict.fromkeys(columns)}),
        )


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
        pairs = watched(network).items()
        self._watched = {n: s for n, s in pairs if s in self.matched and n not in self.matched}
        if self._watched:
            both = self.matched | {n: self.matched[s] for n, s in self._watched.items()}
            self.matched = {name: both[name] for name in network.nodes if name in both}
        self._settled = {*map(str, fixes.get("columns", {})), WEIGHT}
        self._without = without
        self.columns = {name: at for name, at in self.matched.items() if name not in without}

        def reader(name: str) -> CellReader:
            if name in self._watched:
                return WatchReader(network.nodes[name], source=reader(self._watched[name]))
            node = network.nodes[name]
            return CellReader(node, values.get(name, {}), dropped.get(name, ()), reports)

        self.readers = {name: reader(name) for name in self.columns}

    def require_a_match(self) -> None:
        if not self.matched:
            raise WorkbenchError(
                f"No column is named after a node. The columns are {listing(self.header) or 'none'}"
                f", and the nodes are {listing(self.network.nodes) or 'none'}. Rename the columns, "
                "or say which node each stands for."
            )

    def require_decisions(self, asked: Collection[str] = ()) -> None:
        """Refuse a table that lacks a decision which acts on its columns or the ``asked`` nodes."""
        require_choices(self.network, self.columns, [*self.columns, *asked])

    def loose_ends(self) -> tuple[list[str], list[str]]:
        """The nodes that lack a column, and the columns that nothing accounts for."""
        net = self.network
        absent = [
            name
            for name, node in net.nodes.items()
            if not (name in self.matched or node.latent or name in self._without)
        ]
        if not absent:
            return [], []
        designed = origin.recipe(net) or origin.Recipe()
        known = {*designed.nodes, *designed.left_out, *net.nodes}
        known |= {*self._settled, *map(str, self.matched.values())}
        return absent, [str(column) for column in self.header if str(column) not in known]

    def refuse_near_misses(self) -> None:
        """Ask about a node without a column whose name is much like that of a spare column."""
        absent, spare = self.loose_ends()
        alike = [(n, c) for n in absent for c in spare if _likeness(n, c) >= _ALIKE]
        if alike:
            nodes, columns = ([*dict.fromkeys(side)] for side in zip(*alike, strict=True))
            raise UnmatchedColumns(self.network, nodes, columns)

    def notes(
        self, frame: pd.DataFrame, cases: Cases, tallies: Mapping[str, Tally]
    ) -> dict[int, str]:
        """By the row's place, what to say about its cells that were not read as written."""
        notes: dict[int, str] = {}
        for name, tally in tallies.items():
            if any(kind in PROBLEMS or kind == NEW_GRADE for kind, _, _ in tally):
                codes = cases.codes[model_of(self.network).numbers[name]]
                for row, text in self.readers[name].remarks(self.cells(frame, name), codes).items():
                    notes[row] = f"{notes.get(row, '')} {text}".strip()
        return dict(sorted(notes.items()))

    def cells(self, frame: pd.DataFrame, name: str) -> Any:
        """A node's column. ``load_table`` makes numbers of NA and 10 mg, which may be states."""
        column, node = self.columns[name], self.network.nodes[self._watched.get(name, name)]
        unit = frame.attrs.get("units", {}).get(column)
        if unit and is_unit(node.unit) and not same_unit(unit, node.unit):
            raise WorkbenchError(
                f"Column {column!r} is in {unit}, and {node.title} is in {node.unit}. Convert the "
                "column or, if those are the same, spell the node's unit like it."
            )
        cells, written = frame[column], frame.attrs.get("written", {}).get(column, ())
        if not node.fuzzy and any(find_state(node, word) is not None for _, word in written):
            cells = cells.astype(object).replace(dict(written))
        if node.unit and node.fuzzy:
            cells = without_unit(cells, node.unit)
        marks = frame.attrs.get("missing_marks", {}).get(column, ())
        states = {find_state(node, mark) for mark in marks}
        if states <= {None}:
            return cells.array
        if len(states) > 1:
            raise WorkbenchError(
                f"The cells {listing(marks)} in column {column!r} were all read as missing, but "
                f"{node.title} has such a state. Use load_table(..., text=[{column!r}])."
            )
        return cells.astype(object).fillna(marks[0]).array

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
    left = [column for column in header if str(column) not in chosen and column != WEIGHT]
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
    waiting = [node for node in network.nodes.values() if node.name not in claims]
    for column in left:
        if len(fits := [node.name for node in waiting if _same_but_for_unit(node, column)]) == 1:
            claims[fits[0]].append(column)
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


def _same_but_for_unit(node: Node, column: Hashable) -> bool:
    """Whether the names agree once a unit in brackets is set aside, and no two units differ."""
    quantity, unit = _with_unit(str(column))
    if unit and unit != _bare(node.unit) and not is_unit(_UNIT.sub(r"\2", str(column)).strip()):
        return False  # As in smoker (father).
    own = [_with_unit(alias) for alias in _aliases(node)]
    units = {unit, _bare(node.unit), *(unit for _, unit in own)} - {""}
    return len(units) == 1 and any(quantity == name for name, _ in own)


@lru_cache(maxsize=4096)
def _with_unit(name: str) -> tuple[str, str]:
    found = _UNIT.fullmatch(name)
    return (_bare(found[1]), _bare(found[2])) if found else (_bare(name), "")


def _likeness(name: str, column: str) -> float:
    """From 0 to 1. Names that differ only in a number, as x1 and x2 do, are not alike."""
    first, second = sorted((_with_unit(name)[0], _with_unit(column)[0]), key=len)
    if first != second and re.sub(r"\d", "", first) == re.sub(r"\d", "", second):
        return 0.0
    begun = first == second or (len(first) > 3 and second.startswith(first))
    return max(SequenceMatcher(None, first, second).ratio(), _ALIKE * begun)


def _name(node: Node) -> list[str]:
    return [node.name]


def _aliases(node: Node) -> list[str]:
    iri = node.binding and node.binding.iri
    return [node.name, node.title, *([iri, re.split("[#/]", iri)[-1]] if iri else [node.name] * 2)]


def _folded(name: Hashable) -> str:
    return unicodedata.normalize("NFC", str(name).strip().casefold())


def _bare(name: Hashable) -> str:
    return re.sub(r"[\s_.\-:()\[\]?\ufeff]+", "", _folded(name))
