"""Keeping a user's next click from cutting the last one short, or from taking its place.

Streamlit abandons a run at any use of the session state once a newer request waits, even halfway
through a callback, and it never calls that callback again. It also merges the requests that wait,
so that two clicks on Undo are one, and an edit made after an Undo comes before it. And it takes the
value of a widget that has just left the page for a change, so that an undone edit is made again.
It has no setting for any of these, so they are changed here. ``runner.fastReruns`` is off for the
same reason: requests then queue, rather than starting a second thread on the same project.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from streamlit.runtime.scriptrunner_utils import script_requests
from streamlit.runtime.state import SafeSessionState, get_session_state

_call_callbacks = SafeSessionState.on_script_will_rerun
_NEXT_REQUEST = WidgetState(id="next request")
_LAST_SENT = "widgets as last sent"


@contextmanager
def uninterrupted(state: SafeSessionState | None = None) -> Iterator[None]:
    """Around an edit, which may use the session state but must draw nothing."""
    inside = vars(get_session_state() if state is None else state)
    check, inside["_yield_callback"] = inside["_yield_callback"], lambda: None
    try:
        yield
    finally:
        inside["_yield_callback"] = check


def end_if_asked() -> None:
    """For ``heeding``: Stop or any other click ends the run here, unless ``uninterrupted``."""
    vars(get_session_state())["_yield_callback"]()


def take_clicks_in_turn() -> None:
    """From now on, in every tab, each request's callbacks run to their end and in their order."""
    script_requests._coalesce_widget_states = _queued
    setattr(SafeSessionState, _call_callbacks.__name__, _in_turn)


def _queued(
    old_states: WidgetStates | None, new_states: WidgetStates | None
) -> WidgetStates | None:
    if old_states is None or new_states is None:
        return old_states or new_states
    return WidgetStates(widgets=[*old_states.widgets, _NEXT_REQUEST, *new_states.widgets])


def _in_turn(state: SafeSessionState, queued: WidgetStates | None, **named: Any) -> None:
    """The page is drawn once, after the last. It still sees every button that was pressed."""
    parts = groupby(queued.widgets if queued else (), lambda one: one.id == _NEXT_REQUEST.id)
    requests: list[WidgetStates | None]
    requests = [WidgetStates(widgets=widgets) for between, widgets in parts if not between]
    pressed = named.pop("replay_trigger_states", None)
    with uninterrupted(state):
        for request in requests or [queued]:
            _leave_out_echoes(state, request)
            _call_callbacks(state, request, replay_trigger_states=pressed, **named)
            pressed = script_requests._coalesce_replay_trigger_states(pressed, request)


def _leave_out_echoes(state: SafeSessionState, request: WidgetStates | None) -> None:
    """A late page still sends its widgets that have gone. Only a change in one of them counts."""
    if request is None:
        return
    inside = state._state
    last = inside[_LAST_SENT] if _LAST_SENT in inside else {}  # noqa: SIM401 - it has no get
    inside[_LAST_SENT] = {one.id: one.SerializeToString() for one in request.widgets}
    for place, one in reversed(list(enumerate(request.widgets))):
        known = inside._new_widget_state.widget_metadata.get(one.id)
        if not known or one.id in inside or script_requests._has_active_trigger_value(one):
            continue
        if last.get(one.id) == one.SerializeToString():
            del request.widgets[place]
        elif one.id not in last:
            inside._old_state[one.id] = known.deserializer(None)  # As it was drawn.
