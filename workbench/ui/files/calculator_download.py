"""The button that downloads the project's calculator."""

import streamlit as st

from workbench.bayes.board.description import check_solvable
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.project.project import Project
from workbench.ui import session, widgets
from workbench.ui.text import md


def calculator_button() -> None:
    """A download cannot say why it failed, so a refusal is found beforehand."""
    project = session.project()
    if not project.network:
        return
    if refusal := _refusal(project.network):
        with st.popover("Calculator", icon=":material/block:"):
            st.markdown(md(refusal))
        return
    folder = project.folder

    def calculator() -> str:
        from workbench.project.report.calculator import project_calculator

        return project_calculator(Project(folder))

    widgets.download("Calculator", calculator, f"{project.name} calculator", ".html")


@session.cached
def _refusal(network: Network) -> str:
    try:
        check_solvable(network)
    except WorkbenchError as error:
        return error.cause
    return ""
