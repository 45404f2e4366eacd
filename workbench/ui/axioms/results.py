"""All proposals at once, and how they were ranked."""

import pandas as pd
import streamlit as st

from workbench.axioms.plots import plot_proposals
from workbench.axioms.proposals import Proposals
from workbench.drawing.shapes import percent
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.text import md

_MEASURES = {
    "score": "Score",
    "sc": "Confidence",
    "hc": "Head coverage",
    "pca": "PCA confidence",
    "accuracy": "Accuracy",
    "auc": "AUC",
}
_COLUMNS = {name: st.column_config.NumberColumn(t, format="%.2f") for name, t in _MEASURES.items()}


def table_panel(onto: Ontology, proposals: Proposals) -> None:
    table = proposals.table
    widgets.chart(session.cached(plot_proposals)(table[["pattern", "score"]]), "axioms:overview")
    _show(table.drop(columns="terms"))
    st.caption("What you rejected is left out of this list and of both downloads.")
    with st.container(horizontal=True):
        listed = table.assign(terms=table.terms.str.join(" "))
        widgets.download_table("All, as CSV", listed, f"{onto.name} proposals")
        widgets.download_ontology(
            "All, as OWL", proposals.to_ontology, f"{onto.name} proposals", ".owl"
        )


def ranking_panel(onto: Ontology, proposals: Proposals) -> None:
    st.markdown(
        "A score is a cautious confidence, joined with the verdict of a classifier. It orders the "
        f"proposals and is not a probability. About **{percent(proposals.completeness)}** of the "
        "facts seem present, and the scores allow for the rest."
    )
    for note in proposals.notes[len(proposals.shortfalls) :]:
        st.caption(md(note))
    if len(proposals.classifiers):
        _show(proposals.classifiers)
        st.caption(
            "Accuracy and AUC are cross-validated. Where the samples come from statistics, they "
            "measure agreement with the counts rather than with a person."
        )


def _show(table: pd.DataFrame) -> None:
    titles = {name: name.capitalize() for name in table}
    st.dataframe(table, column_config=titles | _COLUMNS, hide_index=True)
