"""Proposing fuzzy states for a column of numbers, and adjusting them against its histogram."""

import math
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pandas as pd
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
    propose_partition,
    ramps_of,
)
from workbench.fuzzy.plots import plot_memberships
from workbench.ui import widgets
from workbench.ui.text import md

_METHODS = {
    "c-means": "Clusters (c-means)",
    "quantiles": "Equal numbers of cases",
    "even": "Even steps",
}


@dataclass
class _Draft:
    """The states that the widgets started from, and what the user has made of them since."""

    start: Partition
    latest: Partition
    turn: int = 0

    def restart(self, states: Partition | None = None) -> None:
        self.start = self.latest = states or self.latest
        self.turn += 1


def partition_editor(
    key: str, states: Partition | None, values: ArrayLike, *, quantity: str = ""
) -> Partition | None:
    """The states as the user has edited them, or None while they are not valid.

    Without ``states`` it starts from a proposal. A new ``key`` starts afresh. A state that is
    reshaped keeps its IRI.
    """
    numbers = np.asarray(values, float)
    known = numbers[np.isfinite(numbers)]
    if key not in st.session_state:
        first = states or propose_partition(known if len(known) else [0, 1, 2])
        st.session_state[key] = _Draft(first, first)
    draft: _Draft = st.session_state[key]
    if not any(str(held).startswith(f"{key}:{draft.turn}:") for held in st.session_state):
        draft.restart()  # Streamlit forgets widgets while another tab or page is shown.
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(known):
            _proposal(key, draft, numbers)
        ramps = ramps_of(draft.start)
        by_curve = not ramps or st.toggle(
            "Edit each curve", key=f"{key}:curves", on_change=draft.restart
        )
    edited = None
    with widgets.problems_shown():
        stem = f"{key}:{draft.turn}"
        if ramps and not by_curve:
            edited = _by_ramps(stem, draft.start, ramps, known)
        else:
            edited = _by_curves(stem, draft.start)
        draft.latest = edited
    with picture:
        widgets.chart(
            plot_memberships(draft.latest, values=known, quantity=quantity), f"{key}:plot"
        )
    return edited


def _proposal(key: str, draft: _Draft, numbers: np.ndarray) -> None:
    count = st.number_input(
        "States", 2, 9, min(max(len(draft.start), 2), 9), key=f"{key}:n", width=130
    )
    method = widgets.choose("Placed by", _METHODS, key=f"{key}:method", width=230)
    if st.button("Propose", key=f"{key}:propose", icon=":material/auto_fix_high:"):
        with widgets.problems_shown():
            new, old = propose_partition(numbers, count, method), draft.latest
            if len(new) == len(old):
                new = in_place_of(old, dict(zip(old, new.values(), strict=True)))
            draft.restart(new)


def _by_ramps(key: str, start: Partition, ramps: list[Ramp], values: np.ndarray) -> Partition:
    columns = st.columns(len(start))
    names = [
        column.text_input(f"State {place + 1}", name, key=f"{key}:name:{place}").strip()
        for place, (column, name) in enumerate(zip(columns, start, strict=True))
    ]
    ends = list(extent(list(start.values())))
    if len(values):
        ends += np.quantile(values, [0.005, 0.995]).tolist()
    digits = 2 - math.floor(math.log10(max(ends) - min(ends)))
    step = 10.0**-digits
    low = min(*ends, round(math.floor(min(ends) / step) * step, digits))
    high = max(*ends, round(math.ceil(max(ends) / step) * step, digits))
    keys = [f"{key}:ramp:{place}" for place in range(len(ramps))]

    def push_aside(moved: int) -> None:
        placed = make_room([st.session_state[each] for each in keys], moved, step)
        for each, ramp in zip(keys, placed, strict=True):
            st.session_state[each] = tuple(np.clip(ramp, low, high).round(digits + 9).tolist())

    chosen = []
    for place, (lower, higher) in enumerate(pairwise(names)):
        st.session_state.setdefault(keys[place], ramps[place])
        moved: Any = st.slider(
            f"{md(lower)} turns into {md(higher)}",
            low,
            high,
            None,
            step,
            f"%.{max(digits, 0)}f",
            key=keys[place],
            on_change=push_aside,
            args=(place,),
        )
        chosen.append(tuple(moved))
    if chosen == ramps and names == list(start):
        return start
    return in_place_of(start, from_ramps(chosen, names))


def _by_curves(key: str, start: Partition) -> Partition:
    rows = [
        {"State": name, "Shape": curve.shape, **dict(zip_longest("abcd", curve.parameters))}
        for name, curve in start.items()
    ]
    st.caption("Shoulders use a and b, a triangle a to c, and a trapezoid a to d.")
    table = st.data_editor(
        pd.DataFrame(rows).astype(dict.fromkeys("abcd", float)),
        key=f"{key}:table",
        num_rows="dynamic",
        hide_index=True,
        column_config={
            "State": st.column_config.TextColumn(required=True),
            "Shape": st.column_config.SelectboxColumn(options=list(SHAPES), required=True),
        },
    )
    before = dict(enumerate(start.values()))
    edited: Partition = {}
    for place, row in table.iterrows():
        name, old = str(row["State"]).strip(), before.get(place)
        if not name or name in edited:
            raise WorkbenchError("Give each state a name of its own.")
        try:
            curve = Membership(
                row["Shape"],
                tuple(row[list(SHAPES.get(row["Shape"], ""))].astype(float)),
                old.range if old else None,
                old.modifiers if old else (),
            )
        except WorkbenchError as error:
            raise WorkbenchError(f"{name}: {error}") from error
        edited |= in_place_of({name: old or curve}, {name: curve})
    if not edited:
        raise WorkbenchError("Add a state, or propose some.")
    return edited
