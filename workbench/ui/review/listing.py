"""A list of proposals under the buttons that decide them.

The browser says which proposals a press was about, by their keys. So what is decided is what was
marked on the screen, however far the server lags behind.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import pandas as pd
import streamlit as st

from workbench.drawing.shapes import percent
from workbench.ui.controls.components import Component

_PAGE = 100
_FRAME = """<div class="review">
<div class="actions"></div>
<p class="question" aria-live="polite"></p>
<div class="scroll" tabindex="0" role="group" aria-label="Proposals">
<table><thead></thead><tbody></tbody></table>
</div>
<p class="foot"><span></span> <button></button></p>
</div>"""
_component = Component(__file__, _FRAME)


class Column(NamedTuple):
    """A ``share`` is drawn as a bar with a percentage, and a ``score`` as one with a decimal."""

    title: str
    form: Literal["text", "share", "score", "count"] = "text"
    hint: str = ""

    def cell(self, value: Any) -> dict[str, Any]:
        if pd.isna(value):
            return {"text": ""}
        if self.form in ("share", "score"):
            return {
                "text": percent(value) if self.form == "share" else f"{value:.2f}",
                "bar": value,
            }
        return {"text": f"{value:,.0f}" if self.form == "count" else str(value)}


class Action(NamedTuple):
    """A button. ``label`` words it for one row, or gives None where it is not on offer."""

    name: str
    run: Callable[[pd.DataFrame], list[str]]
    label: Callable[[pd.Series], str | None] | None = None
    primary: bool = False


@dataclass
class _Place:
    """Where the user is in a list. Without a ``hand``, the first row is in hand."""

    hand: str | None = None
    length: int = _PAGE
    column: str | None = None
    descending: bool = False


def listing(
    key: str,
    rows: pd.DataFrame,
    *,
    keys: Callable[[pd.DataFrame], list[str]],
    columns: Mapping[str, Column],
    question: Callable[[pd.Series], str],
    actions: list[Action],
    on_action: Callable[[Action, list[str]], None],
) -> pd.Series:
    """Show the start of some rows, and give the one in hand."""
    place: _Place = st.session_state.setdefault(f"place:{key}", _Place())
    columns = {name: column for name, column in columns.items() if name in rows}
    if place.column in columns:
        rows = rows.sort_values(place.column, ascending=not place.descending, kind="stable")
    shown = rows[: place.length]
    listed = dict(zip(keys(shown), (row for _, row in shown.iterrows()), strict=True))
    hand = place.hand if place.hand in listed else next(iter(listed))

    def heard(event: dict[str, Any]) -> None:
        place.hand = event.get("hand", place.hand)
        if event["kind"] == "more":
            place.length *= 2
        elif event["kind"] == "sort":
            numbers = columns.get(event["column"], Column("")).form != "text"
            place.descending = not place.descending if place.column == event["column"] else numbers
            place.column = event["column"]
        elif event["kind"] == "act":
            on_action(next(a for a in actions if a.name == event["action"]), event["keys"])

    data = {
        "columns": [{"name": name, **column._asdict()} for name, column in columns.items()],
        "sorted": [place.column, "descending" if place.descending else "ascending"],
        "actions": [{"name": action.name, "primary": action.primary} for action in actions],
        "rows": [
            {
                "key": name,
                "cells": [column.cell(row[title]) for title, column in columns.items()],
                "question": question(row),
                "offers": [a.label(row) if a.label else a.name for a in actions],
            }
            for name, row in listed.items()
        ],
        "hand": hand,
        "total": len(rows),
    }
    _component.show(key, data, heard)
    return listed[hand]
