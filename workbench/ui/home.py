"""The Home page's panels: this project, the others and the examples."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from workbench.bayes.model.network import Network, draw_network
from workbench.core.errors import WorkbenchError
from workbench.examples.example import describe_example, example_names
from workbench.project.project import Project
from workbench.project.storage.archive import export_project
from workbench.project.workspace import Workspace
from workbench.ui import session, widgets
from workbench.ui.controls import actions, fields
from workbench.ui.graph_view import graph_view
from workbench.ui.text import md

_PREVIEWED_NODES = 40


def network_preview(network: Network) -> None:
    if len(network) <= _PREVIEWED_NODES:
        graph_view(draw_network(network), "home:graph", height=380)


def table_road() -> None:
    """The way in for someone who has a spreadsheet, and the way back to what they said of it."""
    if st.button("Start from a table", _key("start"), icon=":material/table:"):
        from workbench.ui.start.choices import begin

        begin()
        st.switch_page("pages/start.py")
    if "start" in session.project().parts:
        widgets.link_to("start", "Columns and terms", "edit_note")


def report_button() -> None:
    folder = session.project().folder

    def report() -> str:
        from workbench.project.report.page import report_html

        return report_html(Project(folder))

    widgets.download("Report", report, f"{session.project().name} report", ".html")


def project_controls() -> None:
    """Switch, create, rename, duplicate, import, export and delete."""
    project, workspace = session.project(), Workspace()
    names = dict(sorted(workspace.names().items(), key=lambda n: (n[1].casefold(), n[0])))
    inside = project.folder.parent == workspace.folder
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.choice(
            "Open project",
            names,
            project.folder.name if inside else None,
            lambda key: session.switch_to(workspace.open(key)),
            _key(f"open:{project.name}"),
            width=280,
        )
        _ask_name("New", "add", "Create", lambda name: session.switch_to(workspace.create(name)))
        _ask_name("Rename", "edit", "Save name", project.rename, project.name)
        st.button(
            "Duplicate",
            actions.once(_key("duplicate")),
            icon=":material/content_copy:",
            on_click=lambda: session.switch_to(workspace.duplicate(project)),
        )
        with st.popover("Import", icon=":material/upload:", key=_key("import")):
            widgets.upload(
                "A project's zip file",
                _key("archive"),
                lambda archive: session.switch_to(workspace.import_project(archive)),
            )
        widgets.download("Export", lambda: export_project(project), project.name, ".zip")
        if inside:
            _ask_to_delete(project, workspace)


def _key(name: str) -> str:
    """A click that was meant for one project, such as a double click's second, hits no other."""
    return f"home:{name}:{session.project().folder}"


def _ask_name(
    label: str, icon: str, action: str, take: Callable[[str], object], value: str = ""
) -> None:
    key = _key(f"{label}:{value}")
    with (
        st.popover(label, icon=f":material/{icon}:", key=key),
        st.form(f"{key}:form", border=False),
    ):
        st.text_input("Project name", value, key=f"{key}:name", required=True)
        submit = partial(_submit, f"{key}:name", take)
        st.form_submit_button(action, key=actions.once(key), type="primary", on_click=submit)
        if refusal := st.session_state.pop(f"{key}:name:refusal", None):
            widgets.show_error(refusal)


def _submit(key: str, take: Callable[[str], object]) -> None:
    try:
        take(st.session_state[key].strip())
    except WorkbenchError as error:
        st.session_state[f"{key}:refusal"] = error


def _ask_to_delete(project: Project, workspace: Workspace) -> None:
    def delete() -> None:
        workspace.delete(project)
        others = workspace.names()
        session.switch_to(
            workspace.open(next(iter(others))) if others else workspace.create("Untitled")
        )
        session.notify(f"Deleted {project.name}.")

    with st.popover("Delete", icon=":material/delete:", key=_key("delete")):
        st.markdown(f"Undo cannot bring **{md(project.name)}** back. Export keeps a copy.")
        key = actions.once(_key("delete for good"))
        st.button("Delete for good", key, type="primary", on_click=delete)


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
