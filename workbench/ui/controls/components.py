"""Our own browser components, whose events each arrive once and in order.

Streamlit keeps only the last of the events that wait while a page is drawn. So a component's script
sends them through ``outbox.js``.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

_OUTBOX = Path(__file__).with_name("outbox.js")
_TYPED_INTO = "components typed into"


def take_what_was_typed() -> None:
    """For a button's callback. Leaving a table for a button enters the cell in hand, and when both
    reach the server together, Streamlit calls the button first."""
    for key, deliver in list(st.session_state.get(_TYPED_INTO, {}).items()):
        if key in st.session_state:
            deliver()


class Component:
    """Made of ``html``, and of the script and any style sheet that lie beside ``module``.

    ``library`` is more script for that one to call, and ``style`` is what that needs.
    """

    def __init__(
        self,
        module: str,
        html: str,
        *,
        typed_into: bool = False,
        library: str = "",
        style: str = "",
    ) -> None:
        self._typed_into = typed_into
        path = Path(module)
        outbox, script = (
            file.read_text(encoding="utf-8") for file in (_OUTBOX, path.with_suffix(".js"))
        )
        if (sheet := path.with_suffix(".css")).exists():
            style += sheet.read_text(encoding="utf-8")
        self._mount = st.components.v2.component(
            path.stem, html=html, css=style, js=library + outbox + script
        )

    def show(self, key: str, data: dict[str, Any], on_event: Callable[[Any], object]) -> None:
        """``on_event`` runs before the page is drawn again, and must not ask for a rerun."""
        handled: dict[str, int] = st.session_state.setdefault(f"handled:{key}", {})

        def deliver() -> None:
            box = st.session_state[key].get("outbox") or {"waiting": []}
            for letter in box["waiting"]:
                if letter["number"] > handled.get(box["sender"], 0):
                    handled[box["sender"]] = letter["number"]
                    on_event(letter["event"])

        if self._typed_into:
            st.session_state.setdefault(_TYPED_INTO, {})[key] = deliver
        self._mount(key=key, data={**data, "handled": handled}, on_outbox_change=deliver)
