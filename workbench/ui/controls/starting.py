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


def _unfinished() -> dict[tuple[str, str], bool]:
    """By a pressed button's label and key, whether the user knows that its work is waiting."""
    return st.session_state.setdefault("unfinished", {})


class Start:
    """Draws the button, and keeps the place after it for Stop. Namesakes need a ``key``."""

    def __init__(self, label: str, key: str = "", **looks: Any) -> None:
        self._name, self._possible = (label, key), not looks.get("disabled")
        looks.setdefault("type", "primary")
        st.button(label, once(label + key), on_click=self._ask, **looks)
        self._stop = st.empty()

    def _ask(self) -> None:
        _unfinished()[self._name] = False

    def _cancel(self) -> None:
        if _unfinished().pop(self._name, None) is not None:
            session.notify("Stopped.")

    def run(self, work: Callable[[Progress], Value], keep: Callable[[Value], object]) -> None:
        """If the button was pressed, do the work and keep its result, or show why it cannot be."""
        if not self._possible:
            self._cancel()
        with st.container():
            if self._name in _unfinished():
                self._ask()
                key = once(f"stop {self._name}")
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
            del waiting[self._name]
            raise
        del waiting[self._name]


def drop_outdated(prefix: str, current: str) -> bool:
    """Forget the presses whose keys start so, but not as ``current``. Says if there were any."""
    keyed = (name for name in _unfinished() if name[1].startswith(prefix))
    for name in (outdated := [name for name in keyed if not name[1].startswith(current)]):
        del _unfinished()[name]
    return bool(outdated)


def tell_what_waits() -> None:
    """After a page that did not show the button of some unfinished work."""
    for label, key in [name for name, told in _unfinished().items() if not told]:
        st.toast(md(f"“{label}” had not finished. It starts again when you return to it."))
        _unfinished()[label, key] = True
