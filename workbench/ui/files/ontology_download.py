"""The one download of the project's ontology, the same on every page that offers it."""

import streamlit as st

from workbench.ontology.files.writing import FORMATS, formats_for, refusal
from workbench.project.enriched import contents, project_ontology
from workbench.project.project import Project
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.text import md

_VOCABULARIES = {
    "uofbn": ("UOFBN", "Nodes, states and table cells, after Riali and others."),
    "prob": ("Probabilistic relations", "Partitions, conditions and clauses, after Fukushige."),
}


def ontology_download() -> tuple[str, str]:
    """Gives the chosen vocabulary and file ending. The button names both."""
    project = session.project()
    st.caption(md(contents(project)))
    onto = project.ontology
    offered = FORMATS if onto is None else formats_for(onto)
    opened = next(iter(offered))
    syntax, terms = (f"download:format{opened}", opened), ("download:vocabulary", "uofbn")
    fields.choice("Ontology format", offered, *fields.draft(*syntax))
    ending, vocabulary = fields.drafted(*syntax), fields.drafted(*terms)
    label = f"Download as {FORMATS[ending]}"
    if project.network:
        titles = {name: title for name, (title, _) in _VOCABULARIES.items()}
        fields.choice("Vocabulary of the network", titles, *fields.draft(*terms))
        st.caption(_VOCABULARIES[vocabulary][1])
        label += f", in {titles[vocabulary]}"
    folder, name = project.folder, getattr(project.ontology, "name", "") or project.name
    # The file is made after the click, when no message could be shown any more.
    if onto is not None and (reason := refusal(onto, ending)):
        st.warning(md(reason))
    else:
        widgets.download_ontology(
            label, lambda: project_ontology(Project(folder), vocabulary), name, ending
        )
    return vocabulary, ending
