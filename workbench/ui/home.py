"""The Home page's panels: this project, the others and the examples."""

import streamlit as st

from workbench.bayes.model.network import Network, draw_network
from workbench.examples.example import describe_example, example_names
from workbench.project.project import Project
from workbench.project.storage.archive import export_project
from workbench.project.workspace import Workspace
from workbench.ui import session, widgets
from workbench.ui.graph_view import graph_view

_PREVIEWED_NODES = 40


def network_preview(network: Network) -> None:
    if len(network) <= _PREVIEWED_NODES:
        graph_view(draw_network(network), "home:graph", height=380)


def report_button() -> None:
    folder = session.project().folder

    def report() -> str:
        from workbench.project.report.page import report_html

        return report_html(Project(folder))

    widgets.download("Report", report, f"{session.project().name} report", ".html")


def project_controls() -> None:
    """Switch, create, rename, duplicate, import and export."""
    project, workspace = session.project(), Workspace()
    names = workspace.names()
    inside = project.folder.parent == workspace.folder
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.choose(
            "Open project",
            dict(sorted(names.items(), key=lambda named: named[1].casefold())),
            project.folder.name if inside else None,
            key=(key := f"open:{project.folder}:{project.name}"),
            on_change=lambda: session.switch_to(workspace.open(st.session_state[key])),
            width=280,
        )
        if name := _ask_name("New", "add", "Create"):
            session.switch_to(workspace.create(name))
            st.rerun()
        if name := _ask_name("Rename", "edit", "Save name", project.name):
            project.rename(name)
            st.rerun()
        if st.button("Duplicate", icon=":material/content_copy:"):
            session.switch_to(workspace.duplicate(project))
            st.rerun()
        with st.popover("Import", icon=":material/upload:"), widgets.problems_shown():
            for archive in widgets.choose_files("A project's zip file", "import"):
                session.switch_to(workspace.import_project(archive))
                st.rerun()
        widgets.download("Export", lambda: export_project(project), project.name, ".zip")


def _ask_name(label: str, icon: str, action: str, value: str = "") -> str:
    key = f"{label}:{session.project().folder}:{value}"
    with (
        st.popover(label, icon=f":material/{icon}:", key=key),
        st.form(f"{key}:form", border=False),
    ):
        name = st.text_input("Project name", value, required=True)
        return name.strip() if st.form_submit_button(action, type="primary") else ""


def example_cards() -> None:
    """A card for each example. Opening one makes a new project."""
    names = example_names()
    for start in range(0, len(names), 3):
        for column, name in zip(st.columns(3), names[start : start + 3], strict=False):
            title, description, _ = describe_example(name)
            with column.container(border=True, height="stretch"):
                st.markdown(f"**{title}**")
                st.caption(description)
                widgets.offer_example(name, "Open a copy", key=f"example:{name}")
