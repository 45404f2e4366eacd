"""From a reader's draft to nodes. All tables are converted and checked as one array."""

import math
from contextlib import suppress
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import limits
from workbench.bayes.formats import intervals
from workbench.bayes.formats.decision_nodes import KINDS, decision_nodes
from workbench.bayes.formats.parsed_nodes import (
    CHANCE,
    Cells,
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    counted,
    numbers,
)
from workbench.bayes.model.faults import ROUNDING
from workbench.bayes.model.network import Floats, Node
from workbench.bayes.model.node import EXACT, node_as_given
from workbench.core import words
from workbench.core.errors import TooLarge, listing
from workbench.core.reading import note

_AXES = 32
_FEW_CELLS = 600
"""Up to here, Python converts the numbers before Arrow has started."""
_LAST_DIGITS = 1e-5
"""Programs write six digits, so a row that is off by less was not changed in any real sense."""

Shape = tuple[int, ...]


def assemble(draft: Draft, normalise: bool) -> list[Node]:
    """The nodes in the file's order. No table is built before all sizes are known to fit."""
    variables = draft.variables
    _refuse_other_kinds(variables)
    states = {variable.name: variable.states for variable in variables}
    # Some programs put every node at the origin to say that none has a place.
    if len({variable.position for variable in variables}) == 1 < len(variables):
        for variable in variables:
            variable.position = None
    if all(variable.kind == CHANCE for variable in variables):
        nodes = _chance_nodes(draft, variables, draft.tables, states, normalise)
    else:
        others = {variable.name for variable in variables if variable.kind != CHANCE}
        chance = [variable for variable in variables if variable.kind == CHANCE]
        tables = [table for table in draft.tables if table.node not in others]
        nodes = _chance_nodes(draft, chance, tables, states, normalise) if chance else []
        nodes += decision_nodes(draft, states)
    draft.report_dropped()
    return nodes


def _chance_nodes(
    draft: Draft,
    variables: list[Variable],
    given_tables: list[Table],
    states: dict[str, States],
    normalise: bool,
) -> list[Node]:
    sized = _sized_tables(given_tables, states)
    for variable in variables:
        if variable.name not in sized:
            lacking = "table" if variable.states else "states"
            raise Malformed(f"{variable.name} has no {lacking}. Add what is missing.", variable.at)
    tables = [sized[variable.name] for variable in variables]
    cells, sound = _proper(_cells(tables, states), tables, normalise)
    cells.flags.writeable = False
    intervals.guess_bins(() if draft.note else variables)
    nodes, start = [], 0
    for variable, (table, shape, size) in zip(variables, tables, strict=True):
        given = {
            "name": variable.name,
            "states": variable.states,
            "parents": table.parents,
            "cpt": cells[start : start + size].reshape(shape),
            "label": variable.label if variable.label != variable.name else "",
            "comment": variable.comment,
            "unit": variable.unit,
            "position": variable.position,
            "memberships": intervals.memberships(variable.bins) if variable.bins else (),
        }
        nodes.append(node_as_given(given, rows_sum_to_one=sound))
        start += size
    return nodes


def _refuse_other_kinds(variables: list[Variable]) -> None:
    if not variables:
        raise Malformed("it defines no nodes. Check that it is the right file.")
    others: dict[str, list[str]] = {}
    for variable in variables:
        if variable.kind != CHANCE and variable.kind not in KINDS:
            others.setdefault(variable.kind, []).append(variable.name)
    if others:
        kinds = "; ".join(f"{kind} nodes {listing(names)}" for kind, names in others.items())
        raise Malformed(
            f"it has {kinds}. Only discrete chance nodes, decisions and utilities are read; "
            "convert or remove the others."
        )


def _sized_tables(
    tables: list[Table], states: dict[str, States]
) -> dict[str, tuple[Table, Shape, int]]:
    """By node, its table with the shape and the number of cells."""
    width = {name: len(own) for name, own in states.items() if own}.get
    sized, total = {}, 0
    for table in tables:
        family = (*table.parents, table.node)
        shape: Shape = tuple(map(width, family))  # type: ignore[arg-type]
        if None in shape:
            unknown = listing(name for name in family if not width(name))
            raise Malformed(
                f"a table is over {unknown}, for which no states are declared.", table.at
            )
        if table.node in sized:
            raise Malformed(f"{table.node} has two tables. Remove one.", table.at)
        size = math.prod(shape[:_AXES])
        total += size
        if len(shape) > _AXES or size > limits.NODE_CELLS or total > limits.TREE_CELLS:
            raise TooLarge(
                f"The table of {table.node}, over {len(table.parents)} parents, takes the network "
                "past workbench.limits.NODE_CELLS or TREE_CELLS. Remove some of its parents."
            )
        sized[table.node] = table, shape, size
    return sized


def _cells(tables: list[tuple[Table, Shape, int]], states: dict[str, States]) -> Floats:
    """Every table's numbers, end to end."""
    every: list[str | float] = []
    try:
        for table, _, _ in tables:
            if callable(table.cells):
                table.cells = table.cells([states[name] for name in (*table.parents, table.node)])
        many = sum([size for _, _, size in tables]) > _FEW_CELLS
        if many and (plain := _plain_numbers(tables)) is not None:
            return plain
        for table, _, size in tables:
            every += counted(_words(table.cells), size)
        with suppress(Malformed):
            return numbers(every)
        parts = []
        for table, _, _ in tables:  # One by one, so that the culprit is named.
            parts.append(numbers(_words(table.cells)))
    except Malformed as fault:
        raise Malformed(f"the table of {table.node} {fault.reason}", table.at) from fault
    return np.concatenate(parts)


def _words(cells: Any) -> Cells:
    return cells.split() if isinstance(cells, str) else cells


def _plain_numbers(tables: list[tuple[Table, Shape, int]]) -> Floats | None:
    """The usual case, converted by Arrow. None if anything needs a closer look."""
    texts = [table.cells.strip() for table, _, _ in tables if isinstance(table.cells, str)]
    split = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    if split.offsets.to_numpy()[1:].tolist() != list(accumulate([size for *_, size in tables])):
        return None
    try:
        return split.values.cast(pa.float64()).to_numpy().copy()
    except pa.ArrowInvalid:
        return None


def _proper(
    cells: Floats, tables: list[tuple[Table, Shape, int]], normalise: bool
) -> tuple[Floats, bool]:
    """The cells with every row mended that may be, and whether all now sum to 1."""
    counts = [size // shape[-1] for _, shape, size in tables]
    widths = np.array([shape[-1] for _, shape, _ in tables]).repeat(counts)
    starts = widths.cumsum() - widths
    with np.errstate(all="ignore"):
        sums = np.add.reduceat(cells, starts)
        drift = abs(sums - 1)
        worst, signed = drift.max(), not cells.min() >= 0
        if worst <= EXACT and not signed:
            return cells, True
        if worst <= _LAST_DIGITS and not signed:
            return cells / np.where(drift > EXACT, sums, 1).repeat(widths), True
        unseen = np.logical_and.reduceat((cells == 0) | np.isnan(cells), starts)
        proper = np.logical_and.reduceat(cells >= 0, starts) & np.isfinite(sums) & ~unseen
        scaled = proper & (drift > EXACT) & (normalise | (drift <= ROUNDING))
        cells = cells / np.where(scaled, sums, 1).repeat(widths)
    cells = np.where(unseen.repeat(widths), 1 / widths.repeat(widths), cells)
    ends = list(accumulate(counts))
    for marked, what in (
        (unseen, "Made {} uniform, in place of zeros or no numbers, in {}."),
        (scaled & (drift > _LAST_DIGITS), "Scaled {} to sum to 1, in {}."),
    ):
        if len(found := np.flatnonzero(marked)):
            owners = np.unique(np.searchsorted(ends, found, "right"))
            names = listing(tables[place][0].node for place in owners)
            note("changed", what.format(words.counted(len(found), "row"), names))
    return cells, bool((unseen | scaled | (proper & (drift <= EXACT))).all())
