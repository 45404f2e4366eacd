"""What every page has around it."""

from pathlib import Path
from typing import NoReturn

import streamlit as st

from workbench.core.errors import UnreadableFile
from workbench.project.workspace import Workspace
from workbench.ui import failures, session, widgets
from workbench.ui.text import md

_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 2.6rem 2rem 3rem; }
[data-testid="stMainBlockContainer"] h1 { padding: 0.4rem 0 0; }
[data-testid="stHeader"] { background: none; pointer-events: none; }
[data-testid="stHeader"] button { pointer-events: auto; }
</style>"""


def configure() -> None:
    """Call before the navigation, or the browser fetches each page's icon from the web."""
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=210)


def surround() -> None:
    st.html(_STYLE)
    # A project that cannot be opened must not bar the way to the others.
    try:
        session.keep_in_step()
    except UnreadableFile as error:
        failures.show_error(error)
        _offer_others()
    failures.show_pending()
    with st.sidebar:
        _history_buttons()
        st.caption(f"Project: **{md(session.project().name)}**  \nEvery change is saved.")


def _history_buttons() -> None:
    project = session.project()
    for label, note in (("Undo", project.undo_note()), ("Redo", project.redo_note())):
        st.button(
            f"{label}: {md(note)}" if note else label,
            key=f"history:{label}",
            icon=f":material/{label.lower()}:",
            disabled=note is None,
            width="stretch",
            on_click=getattr(project, label.lower()),
        )


def _offer_others() -> NoReturn:
    workspace = Workspace()
    if key := widgets.choose("Open another project", workspace.names(), None):
        session.switch_to(workspace.open(key))
        st.rerun()
    if st.button("Start a new project"):
        session.switch_to(workspace.create("Untitled"))
        st.rerun()
    st.stop()
