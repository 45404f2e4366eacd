"""A box for files that is always ready for the next one."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from workbench.core.errors import WorkbenchError, listing
from workbench.core.files import Source, file_name
from workbench.ui import session
from workbench.ui.controls.interruptions import uninterrupted
from workbench.ui.failures import show_error
from workbench.ui.text import md


@dataclass
class _Box:
    turn: int = 0
    waiting: list[Source] = field(default_factory=list)
    refusal: str = ""


def upload(
    label: str,
    key: str,
    take: Callable[..., object],
    *,
    in_view: str = "",
    several: bool = False,
    hint: str = "",
) -> None:
    """An upload box, and on loopback a box for a path.

    ``take`` gets each chosen file once, or with ``several`` all that were chosen together, as its
    arguments. It draws nothing, and refuses with a ``WorkbenchError``, which stays under the box
    until the next file. ``in_view`` names the file that the page is showing.
    """
    box: _Box = st.session_state.setdefault(f"upload:{key}", _Box())
    with st.container(gap="xsmall"):
        _inputs(box, label, key, several, hint)
        if in_view:
            st.caption(f":material/description: In use: **{md(in_view)}**")
        if box.waiting:
            with st.spinner("Reading…"), uninterrupted():
                _hand_over(box, take)
            st.rerun()
        if box.refusal:
            show_error(box.refusal)


def _inputs(box: _Box, label: str, key: str, several: bool, hint: str) -> None:
    files, path = f"{key}:files#{box.turn}", f"{key}:path#{box.turn}"

    def chosen(sources: list[Source]) -> None:
        """The boxes are replaced by empty ones in the very run that reads the file."""
        box.waiting, box.turn = [source for source in sources if source], box.turn + 1

    st.file_uploader(
        label,
        key=files,
        accept_multiple_files=several,
        help=hint or None,
        on_change=lambda: chosen(st.session_state[files] if several else [st.session_state[files]]),
    )
    if session.on_loopback():
        st.text_input(
            f"{label}: path",
            key=path,
            placeholder="or type a path on this computer and press Enter",
            label_visibility="collapsed",
            on_change=lambda: chosen([st.session_state[path].strip(' "')]),
        )


def _hand_over(box: _Box, take: Callable[..., object]) -> None:
    sources, box.waiting, box.refusal = box.waiting, [], ""
    try:
        take(*sources)
    except WorkbenchError as error:
        names = [file_name(source) for source in sources]
        named = any(name in error.cause for name in names)
        box.refusal = error.cause if named else f"{listing(names)} was not loaded. {error}"
