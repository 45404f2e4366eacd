"""Buttons that act once, and messages that carry their own remedy."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.ui.controls.components import take_what_was_typed
from workbench.ui.text import md

_ONE_CLICK = """<script>
window.onceOnly ??= (event) => {
  if (event.detail > 1 && event.target.closest("[class*=st-key-once-]")) event.stopPropagation();
};
addEventListener("click", window.onceOnly, true);
</script>"""


def ignore_second_clicks() -> None:
    """On every page: a double click on a button with a key from :func:`once` is one click."""
    st.html(_ONE_CLICK, unsafe_allow_javascript=True)


def once(key: str) -> str:
    return f"once:{key}"


def action(label: str, do: Callable[[], object], key: str = "", **looks: Any) -> None:
    """A button that acts before the page is drawn again, and shows a refusal after itself.

    A field beside it may have been saved since it was drawn. So ``do`` must read its inputs itself,
    and refuse where one would otherwise disable the button.
    """
    key = once(key or label)

    def clicked() -> None:
        take_what_was_typed()
        try:
            do()
        except WorkbenchError as error:
            st.session_state[f"refusal:{key}"] = error.cause

    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.button(label, key=key, on_click=clicked, **looks)
        if refusal := st.session_state.pop(f"refusal:{key}", None):
            st.markdown(f":red[:material/error:] {md(refusal)}")


def remedy(message: str, ways: Mapping[str, Callable[[], object]], key: str) -> None:
    """A warning in plain text, with a button for each way out of it."""
    with st.container(gap="xsmall"):
        st.warning(md(message), icon=":material/warning:")
        _buttons(ways, key)


def offer_remedies(
    error: WorkbenchError, key: str, ways: Mapping[str, Callable[[Any], object]]
) -> None:
    """A button for each of the error's remedies whose keyword has a way, which gets its value."""
    if offered := [remedy for remedy in error.remedies if remedy.keyword in ways]:
        _buttons({r.label: partial(ways[r.keyword], r.value) for r in offered}, key)


def _buttons(ways: Mapping[str, Callable[[], object]], key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", width="content"):
        for label, do in ways.items():
            action(md(label), do, f"{key}:{label}")
