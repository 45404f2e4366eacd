"""Keeping a user's next click from cutting the last one short.

Streamlit abandons a run at any use of the session state once a newer request waits, even halfway
through a callback, and it never calls that callback again. It has no setting for this, so its
check is suspended here. ``runner.fastReruns`` is off for the same reason: requests then queue,
rather than starting a second thread on the same project.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from streamlit.runtime.state import SafeSessionState, get_session_state

_call_callbacks = SafeSessionState.on_script_will_rerun


@contextmanager
def uninterrupted(state: SafeSessionState | None = None) -> Iterator[None]:
    """Around an edit, which may use the session state but must draw nothing."""
    inside = vars(get_session_state() if state is None else state)
    check, inside["_yield_callback"] = inside["_yield_callback"], lambda: None
    try:
        yield
    finally:
        inside["_yield_callback"] = check


def let_callbacks_finish() -> None:
    """From now on, in every tab."""

    def to_the_end(state: SafeSessionState, *given: Any, **named: Any) -> None:
        with uninterrupted(state):
            _call_callbacks(state, *given, **named)

    setattr(SafeSessionState, _call_callbacks.__name__, to_the_end)
