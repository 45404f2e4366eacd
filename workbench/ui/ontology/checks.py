"""What is wrong with an ontology, and what the reasoner leaves unused."""

import pandas as pd
import streamlit as st

from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ui import widgets
from workbench.ui.ontology import choices


def checks_panel(onto: Ontology) -> list[str]:
    """Gives the Python for the three tables."""
    _section(onto, "Problems in the files", onto.problems, "Everything was read as written.")
    reasoner = choices.reasoner(onto)
    _section(onto, "Clashes", reasoner.clashes, "The reasoner found no contradiction.")
    _section(onto, "Axioms not used in full", reasoner.unused, "The reasoner draws on every axiom.")
    return [
        f"reasoner = wb.Reasoner(project.ontology, logic={choices.chosen('logic')!r})",
        "project.ontology.problems, reasoner.clashes, reasoner.unused",
    ]


def _section(onto: Ontology, title: str, table: pd.DataFrame, all_well: str) -> None:
    st.subheader(f"{title} ({len(table):,})", anchor=False)
    if table.empty:
        st.success(all_well, icon=":material/check_circle:")
        return
    shown = table.head(choices.SHOWN_ROWS).copy()
    for column in {"entity", "individual"} & set(shown):
        shown[column] = [label(onto, term) for term in shown[column]]
    st.dataframe(shown.rename(columns=str.capitalize), hide_index=True)
    widgets.download_table("Download", table, f"{onto.name} {title}", f"ontology:{title}")
