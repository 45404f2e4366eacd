"""A network from the class taxonomy, as BayesOWL makes one."""

import pandas as pd
import streamlit as st

from workbench.bayes.inference.query import query
from workbench.bayes.model.network import draw_network
from workbench.bridge.bayesowl.fitting import taxonomy_network
from workbench.bridge.bayesowl.targets import load_probabilities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ui import session, widgets
from workbench.ui.graph_view import graph_view
from workbench.ui.probabilities import inputs
from workbench.ui.text import md

_PART = "taxonomy"
_MOST_LISTED = 2000
_COUNTS, _STATED = "The counts of individuals", "Probabilities that I state"


def panel() -> list[str]:
    onto, project = inputs.needed_ontology(), session.project()
    saved, version = project.get(_PART, {}), project.version(_PART)
    st.markdown(
        "Each class becomes a yes-or-no node, and the network obeys the taxonomy's subclasses, "
        "disjointness, unions and intersections."
    )
    hierarchy = class_hierarchy(onto)
    branches = [iri for iri in saved.get("classes", []) if iri in hierarchy.position]
    offered = dict.fromkeys(
        [*branches, *hierarchy.roots[:_MOST_LISTED], *hierarchy.iris[:_MOST_LISTED]]
    )
    left, right = st.columns(2)
    left.multiselect(
        "Branches",
        offered,
        branches,
        lambda iri: label(onto, iri),
        placeholder="The whole taxonomy",
        **widgets.setting(_PART, "classes"),
    )
    basis = right.radio(
        "Fit it to",
        [_COUNTS, _STATED],
        int(saved.get("basis") == _STATED),
        horizontal=True,
        **widgets.setting(_PART, "basis"),
    )
    stated = _stated(saved.get("stated", []), version) if basis == _STATED else None
    with widgets.problems_shown():
        fit = session.cached(taxonomy_network)(onto, stated, classes=branches or None)
        st.subheader(md(fit.summary), anchor=False)
        if st.button("Use this network", type="primary"):
            inputs.use_network(fit.network, "Translate the taxonomy")
        drawing = draw_network(fit.network, session.cached(query)(fit.network))
        graph_view(drawing, "probabilities:taxonomy graph")
        with st.expander("Targets and logical relations"):
            st.dataframe(fit.table, hide_index=True)
            st.text("\n".join(fit.translation.logic))
    return [
        f"fit = wb.taxonomy_network(project.ontology, {stated!r}, classes={branches or None!r})",
        "fit.network",
    ]


def _stated(rows: list[list], version: str) -> dict[str, float]:
    """Edit the stated probabilities. A row counts once it has a class and a number."""
    typed, read = st.columns([2, 1])
    columns = {"Class": "str", "Given": "str", "Probability": float}
    edited = typed.data_editor(
        pd.DataFrame(rows, columns=list(columns)).astype(columns),
        key=f"{_PART}:stated:{version}",
        num_rows="dynamic",
        hide_index=True,
        column_config={
            "Given": st.column_config.TextColumn(help="Optional, as in `Human, not Male`."),
            "Probability": st.column_config.NumberColumn(min_value=0.0, max_value=1.0),
        },
    )
    now = edited.astype(object).where(edited.notna(), None).to_numpy().tolist()
    with read, widgets.problems_shown():
        for source in widgets.choose_files("A BayesOWL file of probabilities", "bayesowl"):
            found = load_probabilities(source).items()
            now += [[*text.partition(" | ")[::2], probability] for text, probability in found]
    if now != rows:
        session.update(_PART, {"stated": now})
        st.rerun()
    return {f"{event} | {given or ''}": p for event, given, p in rows if event and p is not None}
