"""The selected node's states: a list of names, or fuzzy states over a measurement."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from workbench.bayes import editing
from workbench.bayes.columns.observations import measurements
from workbench.bayes.model.network import Network, Node
from workbench.bayes.structure.suggestion import suggest_states
from workbench.project.learning import project_cases
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, Sheet, grid, with_cells
from workbench.ui.design import state
from workbench.ui.partition_editor import partition_editor


def typed_states(text: str) -> tuple[str, ...]:
    """One state on each line, or all on one line with commas between them.

    >>> typed_states("low, medium,high"), typed_states("mild, brief\\nsevere")
    (('low', 'medium', 'high'), ('mild, brief', 'severe'))
    >>> typed_states("(0, 5], (5, 9]"), typed_states("0,5; 1,5")
    (('(0, 5]', '(5, 9]'), ('0,5', '1,5'))
    """
    names = text.strip().splitlines()
    if len(names) == 1:
        outside_brackets = r",(?![^(\[]*[)\]])"
        names = re.split("[;\t]" if re.search("[;\t]", text) else outside_brackets, text)
    return tuple(filter(None, map(str.strip, names)))


def states_editor(net: Network, node: Node) -> None:
    if node.name in net.decisions:
        _crisp(node)
        return
    wanted = state.key(node, f"fuzzy, from {node.fuzzy}"), node.fuzzy
    fields.toggle("A measurement with fuzzy states", *fields.draft(*wanted))
    if fields.drafted(*wanted):
        _fuzzy(net, node)
    else:
        _crisp(node)


def _crisp(node: Node) -> None:
    """Each row holds a name and the state that it continues. Emptying it ends that state."""
    st.caption("Type over a name to rename it, press Delete to remove it, or add one at the end.")
    key = state.key(node, "states")
    sheet = Sheet.at(key, [[name, name] for name in node.states])

    def keep(cells: dict[Place, Any]) -> None:
        rows = with_cells(sheet.rows, cells, 2)
        sheet.rows = [[name, name and was] for name, was in rows]

    def fate(place: int, name: str | None, was: str | None) -> str:
        gone = f"{node.states[place]} is removed" if place < len(node.states) else ""
        if was:
            return "" if name == was else f"was {was}"
        return "; ".join(filter(None, [name and "new", gone]))

    columns = [Column("State", str.strip, optional=True), Column("Not saved yet")]
    shown = [[name, fate(place, name, was)] for place, (name, was) in enumerate(sheet.rows)]
    grid("States", columns, shown, keep, key, growing=True)

    def make(net: Network) -> editing.Edit:
        now, kept = state.latest(node), [row for row in sheet.rows if row[0]]
        names = [name for name, _ in kept]
        was = [old or (name if name in _unclaimed(now, kept) else None) for name, old in kept]
        return editing.set_states(net, now.name, names, was=was)

    _save_button(node, make)


def _save_button(node: Node, make: Callable[[Network], editing.Edit]) -> None:
    def save() -> None:
        state.save(make(state.network()))
        fields.forget(state.key(state.latest(node), "fuzzy"))

    widgets.action("Save states", save, type="primary")


def _unclaimed(node: Node, rows: list[list[Any]]) -> set[str]:
    """A state that was removed and typed again under its name is the same state."""
    return set(node.states) - {was for _, was in rows}


def _fuzzy(net: Network, node: Node) -> None:
    cases = project_cases(session.project(), net)
    known = session.cached(measurements)(net, cases.table, cases.fixes) if cases else {}
    values = known.get(node.name, np.empty(0))
    values = values[np.isfinite(values)]
    current = dict(zip(node.states, node.memberships, strict=True)) if node.fuzzy else None
    draft = partition_editor(
        state.key(node, "partition"), current, values, quantity=node.unit or node.title
    )

    def make(net: Network) -> editing.Edit:
        states, was = draft.states(), draft.was if node.fuzzy else None
        name = state.latest(node).name
        return editing.set_states(net, name, list(states), list(states.values()), was=was)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        _save_button(node, make)
        if cases and len(values) and net.target not in (None, node.name):
            state.button(
                "Cut by the target",
                lambda n: suggest_states(n, cases.table, node.name, fixes=cases.fixes),
                help="Place the states where the cases best separate the target. Cross-validation "
                "cuts them again in each fold.",
            )
        if node.fuzzy:
            _range(node)


def _range(node: Node) -> None:
    """One end alone waits for the other."""
    waiting = st.session_state.setdefault(f"design:range:{node.name}", {})

    def ends() -> list[float | None]:
        saved = state.latest(node).valid_range or (None, None)
        return [waiting.get(side, end) for side, end in enumerate(saved)]

    def save(side: int, end: float | None) -> None:
        both = ends()
        both[side] = end
        if both.count(None) == 1:
            waiting[side] = end
        else:
            state.change_node(node, range=None if None in both else tuple(both))
            waiting.clear()

    for side, label in enumerate(("Lowest possible value", "Highest possible value")):
        key = state.key(node, label)
        fields.number(label, ends()[side], partial(save, side), key, optional=True, width=170)
    if waiting:
        st.caption("The range is saved once it has both ends, or neither.")
