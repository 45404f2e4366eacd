"""The concept lattice and the implications of the relation in view."""

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.fca.diagrams import DRAWN_CONCEPTS, lattice_diagram
from workbench.fca.implications import near_implications
from workbench.fca.lattices import iceberg
from workbench.tables import table_bytes
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View
from workbench.ui.graph_view import GraphEvent, graph_view

_SHOWN_RULES, _SHOWN_NAMES = 1_000, 12


def lattice_panel(view: View) -> None:
    view.name_relation()
    most = st.select_slider(
        "Draw at most this many concepts",
        [15, 30, 60, 120, DRAWN_CONCEPTS],
        30,
        key="completeness:most",
        width=360,
    )
    lattice = session.cached(iceberg)(view.report.context, most)
    key = f"completeness:concept:{view.key}:{most}"

    def select(event: GraphEvent) -> None:
        st.session_state[key] = int(event.node) if event.kind == "node" else None

    selected = st.session_state.get(key)
    st.caption(
        f"{lattice.summary} Each dot is a group of objects with all the attributes that they "
        "share. An attribute, written above a dot, holds for everything beneath it; an object, "
        "written below, has everything above it."
    )
    picture, detail = st.columns([3, 1])
    with picture:
        graph_view(
            session.cached(lattice_diagram)(lattice, selected),
            "completeness:lattice",
            on_event=select,
        )
    with detail:
        if selected is None:
            st.info("Click a dot to list its objects and attributes.")
            return
        extent, intent = lattice[selected]
        for title, names in (("Attributes", intent), ("Objects", extent)):
            listed = pd.DataFrame({f"{title} ({len(names):,})": list(map(str, names))}, dtype=str)
            st.dataframe(listed, hide_index=True, height=260 if len(names) > 6 else "auto")


def implications_panel(view: View) -> None:
    view.name_relation()
    context = view.report.context
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control(
            "Rules that hold",
            ["Nearly always", "Always"],
            default="Nearly always",
            required=True,
            key="completeness:rules",
        )
        if kind == "Always":
            support = st.number_input("For at least this many objects", 0, value=1, width=240)
        else:
            confidence = st.slider("Least confidence", 0.5, 0.99, 0.8, width=240)
    with widgets.problems_shown():
        if kind == "Always":
            rules = session.cached(wb.implications)(context, support)
            note = "Every other rule that always holds follows from them (the canonical basis)."
        else:
            rules = session.cached(near_implications)(context, confidence)
            note = "An exception is either a gap or a truly unusual case."
        st.caption(f"{rules.summary} {note}")
        share = st.column_config.NumberColumn("Confidence", format="percent", step=0.01)
        titles = {"premise": "Whatever has", "conclusion": "Also has", "support": "Objects"}
        st.dataframe(
            _in_words(rules.table.head(_SHOWN_RULES), _SHOWN_NAMES),
            column_config=titles | {"confidence": share, "exceptions": "Except"},
            hide_index=True,
        )
        widgets.download(
            "All rules, as CSV",
            lambda: table_bytes(_in_words(rules.table), ".csv"),
            "implications",
            ".csv",
        )


def _in_words(rules: pd.DataFrame, most: int | None = None) -> pd.DataFrame:
    def joined(names: tuple) -> str:
        return ", ".join(map(str, names[:most])) + ", …" * (len(names[:most]) < len(names))

    sets = rules.columns.intersection(["premise", "conclusion", "exceptions"])
    return rules.assign(**{column: rules[column].map(joined) for column in sets})
