"""What a user sees when something goes wrong: a sentence, never a traceback."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.ui.controls.actions import offer_remedies
from workbench.ui.text import md

_PENDING = "failure"

# Streamlit would log a traceback for a user's mistake too; we log only our own faults.
logging.getLogger("streamlit.error_util").disabled = True


def show_error(error: object, key: str = "", **ways: Callable[[Any], object]) -> None:
    """The cause, and a button for each of its remedies whose keyword is among ``ways``.

    A way gets the remedy's value. ``key`` tells apart the places that may show the same error.
    """
    if not isinstance(error, WorkbenchError):
        error = WorkbenchError(error)
    with st.container(gap="xsmall"):
        st.error(md(error.cause), icon=":material/error:")
        offer_remedies(error, key, ways)


@contextmanager
def explained() -> Iterator[None]:
    """Around a whole page."""
    try:
        yield
    except Exception as error:
        show_error(_sentence(error))


def after_callback(error: Exception) -> bool:
    """A failed callback would leave the page blank, so draw it again and say why."""
    st.session_state[_PENDING] = _sentence(error)
    st.rerun()  # Outside a run this only queues the next one, and returns.
    return True


def show_pending() -> None:
    """The slot is always there, so that a message does not rebuild the page below it."""
    with st.empty():
        if message := st.session_state.pop(_PENDING, None):
            show_error(message)


def _sentence(error: Exception) -> str:
    if isinstance(error, WorkbenchError):
        return error.cause
    if isinstance(error, MemoryError):
        return "This needs more memory than the computer has. Try a smaller input."
    logging.getLogger("workbench").error("A page failed", exc_info=error)
    return (
        f"The workbench failed here ({type(error).__name__}). Your project is as it was last "
        "saved. The terminal has the details for a bug report."
    )
