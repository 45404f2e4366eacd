"""What every page has around it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import NoReturn

import streamlit as st

from workbench.core.errors import UnreadableFile
from workbench.core.progress import heeding
from workbench.project.workspace import Workspace
from workbench.ui import failures, session, widgets
from workbench.ui.controls import actions, fields
from workbench.ui.controls.components import take_what_was_typed
from workbench.ui.controls.interruptions import end_if_asked
from workbench.ui.controls.starting import tell_what_waits
from workbench.ui.text import md

_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_NOTE_LENGTH = 90
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 2.6rem 2rem 3rem; }
[data-testid="stMainBlockContainer"] h1 { padding: 0.4rem 0 0; }
[data-testid="stHeader"] { background: none; pointer-events: none; }
[data-testid="stHeader"] button { pointer-events: auto; }
.st-key-history button { padding-inline: 0.3rem; }
/* A section opens at once: while it slides open, a list that is opened in it closes again. */
[data-testid="stExpander"] > details { height: auto !important; overflow: visible !important; }
/* The board answers by itself, so it does not fade while the page is drawn again. */
.st-key-board [data-stale="true"] { opacity: 1; }
/* Always in view, and the list stays under the pointer when it first appears. */
.st-key-apply {
  position: fixed; right: 2rem; bottom: 1rem; z-index: 10; width: auto; padding: 0.5rem;
  border-radius: 12px; backdrop-filter: blur(16px); box-shadow: 0 1px 8px #0005;
}
[data-testid="stMainBlockContainer"]:has(.st-key-apply) { padding-bottom: 5rem; }
@media (max-width: 1180px) {
  .st-key-picture-and-panel > * > * > [data-testid="stColumn"] { min-width: 100%; }
}
</style>"""


def configure() -> None:
    """Call before the navigation, or the browser fetches each page's icon from the web."""
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=210)


@contextmanager
def surround() -> Iterator[None]:
    st.html(_STYLE)
    # A project that cannot be opened must not bar the way to the others.
    try:
        session.keep_in_step()
    except UnreadableFile as error:
        failures.show_error(error)
        _offer_others()
    failures.show_pending()
    project, notes = session.project(), _notes()
    with st.sidebar:
        _history(notes)
        st.caption(f"Project: **{md(project.name)}**  \nEvery change is saved.")
        actions.ignore_second_clicks()
    with heeding(end_if_asked):
        yield
    tell_what_waits()
    fields.tell_unseen_refusals()
    if _notes() != notes:  # The page made a step after the buttons were drawn.
        st.rerun()


def _notes() -> dict[str, str | None]:
    return {"Undo": session.project().undo_note(), "Redo": session.project().redo_note()}


def _step(move: Callable[[], None]) -> None:
    take_what_was_typed()
    move()


def _history(notes: dict[str, str | None]) -> None:
    """The names of the steps come below both buttons, so that a long one moves neither."""
    with st.container(key="history", gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            for label, note in notes.items():
                st.button(
                    label,
                    key=f"history:{label}",
                    icon=f":material/{label.lower()}:",
                    disabled=note is None,
                    width="stretch",
                    on_click=_step,
                    args=(session.undo if label == "Undo" else session.redo,),
                )
        named = (
            f"**{label}:** {md(shorten(note, _NOTE_LENGTH, placeholder='…'))}"
            for label, note in notes.items()
            if note
        )
        st.caption("  \n".join(named) or "Nothing to undo yet.")


def _offer_others() -> NoReturn:
    workspace = Workspace()
    if key := widgets.choose("Open another project", workspace.names(), None):
        session.switch_to(workspace.open(key))
        st.rerun()
    if st.button("Start a new project"):
        session.switch_to(workspace.create("Untitled"))
        st.rerun()
    st.stop()
