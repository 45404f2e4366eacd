"""The button that makes the project's calculator."""

import streamlit as st

from workbench.ui import session, widgets
from workbench.ui.text import md


def calculator_button() -> None:
    if session.project().network and st.button("Calculator", icon=":material/calculate:"):
        _offer()


@st.dialog("Calculator")
def _offer() -> None:
    """A plain download could not say why it failed, or what it left out."""
    from workbench.project.report.calculator import project_calculator

    project = session.project()
    st.markdown(
        "One file that answers questions of this network in any browser, offline, also on a "
        "phone. It has your saved scenarios, and none of your cases."
    )
    with widgets.problems_shown():
        with st.spinner("Making it, with the network's scores"):
            page, omissions = project_calculator(project)
        for sentence in omissions:
            st.warning(md(sentence))
        widgets.download("Download the calculator", lambda: page, project.name, ".html")
