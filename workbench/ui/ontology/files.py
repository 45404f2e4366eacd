"""Opening and saving the project's ontology."""

import streamlit as st

from workbench.bridge.storage.extraction import extract_network
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.writing import without_network
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.loading import load_ontology
from workbench.ontology.files.writing import FORMATS
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.ontology.choices import PART


def open_panel() -> None:
    sources = widgets.choose_files(
        "Ontology files",
        "ontology:files",
        several=True,
        hint="OWL or RDF in any common syntax, or OBO; gzipped or not. Several files become one "
        "ontology, so add the files that it imports.",
    )
    if sources:
        with widgets.problems_shown():
            with st.spinner("Reading…"):
                onto = load_ontology(sources)
            _keep(onto)
            st.rerun()


def _keep(onto: Ontology) -> None:
    """Save the ontology in the project, and with it any network that it holds."""
    parts: dict[str, object] = {"ontology": onto, PART: None}
    note = f"Opened {onto.summary}."
    if holds_network(onto):
        try:
            parts |= {"network": extract_network(onto), "ontology": without_network(onto)}
            note += " The network in it is now this project's."
        except WorkbenchError:
            note += " The network in it has faults: settle them on the page 'In the ontology'."
    session.project().save(f"Open {onto.name}", **parts)
    session.notify(note)


def download_buttons(onto: Ontology) -> None:
    for ending, title in FORMATS.items():
        widgets.download_ontology(title, lambda: onto, onto.name, ending)
