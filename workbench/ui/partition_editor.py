"""Proposing fuzzy states for a column of numbers, and adjusting them against its histogram."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from workbench.core.errors import WorkbenchError
from workbench.fuzzy.defuzzification import extent
from workbench.fuzzy.membership import SHAPES, Membership
from workbench.fuzzy.partitions import (
    Partition,
    Ramp,
    from_ramps,
    in_place_of,
    make_room,
    names_after,
    propose_partition,
    ramps_of,
)
from workbench.fuzzy.plots import plot_memberships
from workbench.ui import widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, Rows, grid, with_cells
from workbench.ui.controls.numbers import Scale, slider_scale, typed_number
from workbench.ui.text import md

_METHODS = {
    "c-means": "Clusters (c-means)",
    "quantiles": "Equal numbers of cases",
    "even": "Even steps",
}
_COUNTS = {count: str(count) for count in range(2, 10)}
_COLUMNS = [
    Column("State", str.strip, optional=True),
    Column("Shape", options=list(SHAPES), optional=True),
    *(Column(letter, typed_number, optional=True) for letter in "abcd"),
]


def _row(name: str, curve: Membership) -> list[Any]:
    return [name, curve.shape, *curve.parameters, *[None] * (4 - len(curve.parameters))]


@dataclass
class Draft:
    """States being edited, as ``rows`` of the table of curves, which may be unfinished.

    ``origins`` holds the ``given`` state that each row continues. ``drawn`` are the states when
    they were last valid, and ``scale`` the ends of the sliders.
    """

    given: Partition
    drawn: Partition
    rows: Rows = field(default_factory=list)
    origins: list[str | None] = field(default_factory=list)
    scale: Scale | None = None

    def start_from(self, states: Partition) -> None:
        self.origins = [name if name in self.given else None for name in states]
        self.rows = list(map(_row, states, states.values()))

    def reshape(self, states: Partition) -> None:
        names = names_after(states, states.values())
        self.rows = list(map(_row, names, states.values()))

    def enter(self, cells: dict[Place, Any]) -> None:
        """A row whose name is emptied is left out, and continues no state from then on."""
        self.rows = with_cells(self.rows, cells, len(_COLUMNS))
        self.origins = [row[0] and was for row, was in zip_longest(self.rows, self.origins)]
        with suppress(WorkbenchError):
            if all(column for _, column in cells):
                states = self.states()
                names = names_after(states, states.values())
                for (row, _), name in zip(self._named(), names, strict=True):
                    row[0] = name

    def _named(self) -> list[tuple[list[Any], str | None]]:
        return [(row, was) for row, was in zip(self.rows, self.origins, strict=True) if row[0]]

    @property
    def was(self) -> list[str | None]:
        """The former name of each of the states."""
        return [was for _, was in self._named()]

    def states(self) -> Partition:
        """The states as they stand, or an error. One that is renamed or reshaped keeps its IRI."""
        edited: Partition = {}
        for row, was in self._named():
            if row[0] in edited:
                raise WorkbenchError("Give each state a name of its own.")
            edited[row[0]] = _curve(row, self.given.get(was or ""))
        if not edited:
            raise WorkbenchError("Add a state, or propose some.")
        return edited


def _curve(row: list[Any], old: Membership | None) -> Membership:
    name, shape, *numbers = row
    if old and row == _row(name, old):
        return old
    if not shape or None in (numbers := numbers[: len(SHAPES[shape])]):
        raise WorkbenchError(f"{name} needs a shape, and the numbers for that shape.")
    try:
        curve = Membership(shape, tuple(numbers), None, old.modifiers if old else ())
    except WorkbenchError as error:
        raise WorkbenchError(f"{name}: {error.cause}") from error
    return in_place_of({name: old or curve}, {name: curve})[name]


def partition_editor(
    key: str, states: Partition | None, values: ArrayLike, *, quantity: str = ""
) -> Draft:
    """Edit ``states``, or without them a proposal. The draft lasts until other states are given."""
    numbers = np.asarray(values, float)
    known = numbers[np.isfinite(numbers)]
    draft: Draft | None = st.session_state.get(key)
    if draft is None or draft.given != (states or {}):
        first = states or propose_partition(known if len(known) else [0, 1, 2])
        draft = st.session_state[key] = Draft(states or {}, first)
        draft.start_from(first)
    try:
        draft.drawn, fault = draft.states(), None
    except WorkbenchError as error:
        fault = error
    curves = plot_memberships(draft.drawn, values=known, quantity=quantity)
    widgets.chart(curves, f"{key}:plot", savable=False)
    ramps = None if fault or len(draft.rows) > len(draft.drawn) else ramps_of(draft.drawn)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(known):
            _proposal(key, draft, numbers)
        by_curve = not ramps or fields.drafted(f"{key}:curves", False)
        _, keep, own = fields.draft(f"{key}:curves", False)
        keep(by_curve)  # Finishing a row must not swap the table for sliders under the hand.
        fields.toggle("Edit each curve", by_curve, keep, own, disabled=not ramps)
    with st.container():
        if ramps and not by_curve:
            _names(key, draft)
            _ramps(key, draft, ramps, known)
        else:
            st.caption(
                "Shoulders use a and b, a triangle a to c, and a trapezoid a to d. "
                "A row without a name is left out."
            )
            grid("Curves", _COLUMNS, draft.rows, draft.enter, f"{key}:table", growing=True)
        if fault:
            widgets.show_error(fault)
    return draft


def _proposal(key: str, draft: Draft, numbers: np.ndarray) -> None:
    count, method = (f"{key}:n", min(max(len(draft.drawn), 2), 9)), (f"{key}:method", "c-means")
    fields.choice("States", _COUNTS, *fields.draft(*count), width=100)
    fields.choice("Placed by", _METHODS, *fields.draft(*method), width=220)

    def propose() -> None:
        new = propose_partition(numbers, fields.drafted(*count), fields.drafted(*method))
        if len(new) == len(draft.rows) == len(draft.drawn):
            draft.reshape(dict(zip(draft.drawn, new.values(), strict=True)))
        else:
            draft.start_from(new)

    widgets.action("Propose", propose, f"{key}:propose", icon=":material/auto_fix_high:")


def _names(key: str, draft: Draft) -> None:
    def rename(place: int, name: str) -> None:
        if not name or name in (row[0] for row in draft.rows):
            raise WorkbenchError("Give each state a name of its own.")
        draft.enter({(place, 0): name})

    for place, (column, row) in enumerate(
        zip(st.columns(len(draft.rows)), draft.rows, strict=True)
    ):
        with column:
            fields.text(f"State {place + 1}", row[0], partial(rename, place), f"{key}:name:{place}")


def _ramps(key: str, draft: Draft, ramps: list[Ramp], values: np.ndarray) -> None:
    """A slider is another widget once its ends move, so they only ever move outwards."""
    ends = list(extent(list(draft.drawn.values())))
    if len(values):
        ends += np.quantile(values, [0.005, 0.995]).tolist()
    if draft.scale is None or not draft.scale[0] <= ramps[0][0] <= ramps[-1][1] <= draft.scale[1]:
        draft.scale = slider_scale(min(ends), max(ends))
    low, high, step, form = draft.scale

    def move(place: int, ramp: Ramp) -> None:
        states = draft.states()
        wanted = [ramp if at == place else own for at, own in enumerate(ramps_of(states) or ())]
        placed = np.round(make_room(wanted, place, step), 9 - round(math.log10(step))).tolist()
        draft.reshape(from_ramps(list(map(tuple, placed)), list(states)))

    for place, (lower, higher) in enumerate(pairwise(draft.drawn)):
        ramp = float(ramps[place][0]), float(ramps[place][1])
        keywords = fields.bound(f"{key}:ramp:{place}", ramp, partial(move, place))
        label = f"{md(lower)} turns into {md(higher)}"
        st.slider(label, low, high, ramp, step, form, **keywords)
