"""Slow work that a button starts, and that only its Stop button cancels.

Any click ends a run of the page, and with it the work. So the press is kept until the work is done,
and the next run starts it again.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from workbench.core.progress import Progress
from workbench.ui import session, widgets
from workbench.ui.controls.actions import once
from workbench.ui.controls.interruptions import uninterrupted
from workbench.ui.text import md

Value = TypeVar("Value")


def _unfinished() -> dict[str, bool]:
    """The label of each pressed button, and whether the user knows that its work is waiting."""
    return st.session_state.setdefault("unfinished", {})


class Start:
    """Draws the button, and keeps the place after it for Stop. Its label is its name."""

    def __init__(self, label: str, **looks: Any) -> None:
        self._label, self._possible = label, not looks.get("disabled")
        st.button(label, key=once(label), on_click=self._ask, type="primary", **looks)
        self._stop = st.empty()

    def _ask(self) -> None:
        _unfinished()[self._label] = False

    def _cancel(self) -> None:
        if _unfinished().pop(self._label, None) is not None:
            session.notify("Stopped.")

    def run(self, work: Callable[[Progress], Value], keep: Callable[[Value], object]) -> None:
        """If the button was pressed, do the work and keep its result, or show why it cannot be."""
        if not self._possible:
            self._cancel()
        with st.container():
            if self._label in _unfinished():
                self._ask()
                key = once(f"stop {self._label}")
                self._stop.button("Stop", key, on_click=self._cancel, icon=":material/stop:")
                with widgets.problems_shown(), widgets.progress_bar() as progress:
                    self._finish(work, keep, progress)
                self._stop.empty()

    def _finish(
        self, work: Callable[[Progress], Value], keep: Callable[[Value], object], progress: Progress
    ) -> None:
        waiting = _unfinished()
        try:
            progress(0, "Working…")
            result = work(progress)
            with uninterrupted():
                keep(result)
        except Exception:  # Streamlit's signal for a newer click is no Exception.
            del waiting[self._label]
            raise
        del waiting[self._label]


def tell_what_waits() -> None:
    """After a page that did not show the button of some unfinished work."""
    for label in [label for label, told in _unfinished().items() if not told]:
        st.toast(md(f"“{label}” had not finished. It starts again when you return to it."))
        _unfinished()[label] = True
