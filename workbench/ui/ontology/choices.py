"""What the Ontology page's panels share: the saved choices, the reasoner and ranked tables."""

from typing import Any

import pandas as pd
import streamlit as st

from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.reasoning.reasoner import Reasoner, reasoner_for
from workbench.ui import session, widgets
from workbench.ui.controls import fields

PART = "ontology_page"
SHOWN_ROWS = 1000


def chosen(name: str, default: Any = None) -> Any:
    return session.project().get(PART, {}).get(name, default)


def field(name: str, default: Any = None) -> tuple[Any, fields.Save, str]:
    """The value, ``save`` and key of a field that the project remembers. It makes no step."""
    return chosen(name, default), lambda new: session.remember(PART, {name: new}), f"{PART}:{name}"


def reasoner(onto: Ontology) -> Reasoner:
    with st.spinner("Reasoning…"):
        return reasoner_for(onto, chosen("logic"))


def ranking(onto: Ontology, table: pd.DataFrame, **options: Any) -> Any:
    """Show the top of a table of IRIs and degrees, with labels and bars."""
    top = table.head(SHOWN_ROWS)
    column = top.columns[0]
    shown = pd.DataFrame(
        {"Degree": top["degree"], column.capitalize(): [label(onto, iri) for iri in top[column]]}
    )
    bars = widgets.bar_column(form="%.2f", width="small")
    event = st.dataframe(shown, hide_index=True, column_config={"Degree": bars}, **options)
    if len(table) > len(top):
        st.caption(f"The best {len(top):,} of {len(table):,}.")
    return event
