"""A network suggested from the project's table, reviewed before it is applied."""

import math
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network, draw_network
from workbench.bayes.structure.search import STRUCTURES
from workbench.bayes.structure.suggestion import Suggestion, review_table
from workbench.core.errors import WorkbenchError
from workbench.project.learning import TABLE, with_fix, with_zeros, zero_columns
from workbench.tables.columns import KINDS
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, Sheet, draft_grid, grid
from workbench.ui.design import state
from workbench.ui.graph_view import graph_view
from workbench.ui.learn.arcs import confidence
from workbench.ui.table_input import table_input
from workbench.ui.text import md

_RULES = "required", "likely", "forbidden"
_TIERS = {"first": "These come first", "next": "Then these", "last": "These come last"}


def from_table(net: Network) -> None:
    table_input()
    if (table := session.project().table) is None:
        return
    names = [str(column) for column in table]
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.action("Use this network", _use, type="primary")
        if net.nodes:
            st.caption("It takes the place of the present network, which Undo brings back.")
    choices, preview = st.columns([2, 3])
    with choices:
        nothing = "None: only describe the table"
        fields.choice("Column to predict", names, *_draft("target"), placeholder=nothing)
        fields.choices(
            "Columns in which 0 means missing",
            names,
            zero_columns(session.project()),
            _save_zeros,
            "design:zeros",
            placeholder="None",
            wrap=True,
        )
        _expert_options(names)
    try:
        suggestion = _suggestion()
    except WorkbenchError as error:
        widgets.show_error(error)
        kinds, keep, _ = _draft("kinds")
        if kinds:
            widgets.action("Take back my changes of kind", lambda: keep({}))
        return
    with choices:
        _gaps_as_evidence(suggestion)
        st.markdown(md(suggestion.summary))
    with preview:
        graph_view(draw_network(suggestion.network), "design:offer", height=400)
    asked = suggestion.network, _blanked(table, zero_columns(session.project())), "suggested arcs"
    widgets.folded("How sure is each arc?", confidence, *asked, key="design:arcs")
    _review(suggestion)


def _key(name: str) -> str:
    """Choices last while the table does."""
    return f"design:suggest:{name}:{session.project().version(TABLE)}"


def _draft(name: str) -> tuple[Any, fields.Save, str]:
    target = state.network().target
    defaults: dict[str, Any] = {
        "target": target if target in [*map(str, session.project().get(TABLE))] else None,
        "structure": next(iter(STRUCTURES)),
        "max_states": 5,
        "kinds": {},
        "not_measured": [],
        **{tier: [] for tier in _TIERS},
    }
    return fields.draft(_key(name), defaults[name])


def _save_zeros(columns: list[str]) -> None:
    session.edit("Say where 0 means missing", learning=with_zeros(session.project(), columns))


def _gaps_as_evidence(suggestion: Suggestion) -> None:
    """Offered only where it would tell something."""
    chosen, keep, key = _draft("not_measured")
    if offered := list(suggestion.telling_gaps):
        fields.choices(
            "Columns in which “not measured” is evidence",
            offered,
            [name for name in chosen if name in offered],
            keep,
            key,
            placeholder="None",
            wrap=True,
            help="Whether these are missing goes with the column to predict. Choose one only if "
            "it will be left out for the same reasons where the network is used.",
        )


def _expert_options(names: list[str]) -> None:
    with st.expander("Arcs and states"):
        fields.choice("Arcs", STRUCTURES, *_draft("structure"))
        most, keep, key = _draft("max_states")
        st.slider(
            "Most fuzzy states for a measurement", 2, 9, most, **fields.bound(key, most, keep)
        )
        columns = [Column(end, options=names, optional=True) for end in ("From", "To")]
        columns.append(Column("Rule", options=_RULES, optional=True))
        draft_grid("Rules for arcs", columns, [], _key("rules"), growing=True)
        st.caption("A rule counts once its row is complete.")
        for tier, label in _TIERS.items():
            fields.choices(label, names, *_draft(tier), placeholder="None", wrap=True)
        st.caption("Causes come before effects: no arc leads back to an earlier group.")


def _suggestion() -> Suggestion:
    """For the choices as they are now."""
    project, rules = session.project(), Sheet.at(_key("rules"), []).rows
    options = {name: _draft(name)[0] for name in ("target", "structure", "max_states", "kinds")}
    arcs = {rule: [(a, b) for a, b, own in rules if a and b and own == rule] for rule in _RULES}
    options["tiers"] = [tier for name in _TIERS if (tier := _draft(name)[0])]
    suggest = partial(_suggest, project.get(TABLE), zero_columns(project), **options, **arcs)
    plain = suggest()
    agreed = [name for name in _draft("not_measured")[0] if name in plain.telling_gaps]
    return suggest(not_measured=agreed) if agreed else plain


@session.cached
def _suggest(table: pd.DataFrame, zeros: list[str], **options: Any) -> Suggestion:
    return review_table(_blanked(table, zeros), **options)


def _blanked(table: pd.DataFrame, zeros: list[str]) -> pd.DataFrame:
    if not zeros:
        return table
    return table.rename(columns=str).replace({name: [0, "0"] for name in zeros}, math.nan)


def _review(suggestion: Suggestion) -> None:
    table = suggestion.table[["column", "kind", "states", "parents", "note"]]

    def save(cells: dict[Place, str]) -> None:
        kinds, keep, _ = _draft("kinds")
        keep(kinds | {table["column"].iloc[row]: kind for (row, _), kind in cells.items()})

    columns = [Column("Column"), Column("Read as", options=list(KINDS))]
    columns += map(Column, ("States", "Depends on", "Note"))
    grid("Columns", columns, table.to_numpy().tolist(), save, _key("review"))


def _use() -> None:
    project, old, suggestion = session.project(), state.network(), _suggestion()
    net = suggestion.network.replace(name=old.name, objective=old.objective)
    columns = {name: name if name in net.nodes else None for name in suggestion.columns}
    settings = with_fix({**project.get("learning", {}), "source": TABLE}, TABLE, "columns", columns)
    known = settings["fixes"][TABLE].get("values", {})
    zeros = {name: {**known.get(name, {}), "0": None} for name in zero_columns(project)}
    edit = Edit(net, "Suggested a network from the table")
    state.save(edit, learning=with_fix(settings, TABLE, "values", zeros))
    if old.decision_nodes:
        session.notify(
            "The new network has no decision. Undo brings back the old one, with its own."
        )
    state.open_tab(state.GRAPH_TAB)
