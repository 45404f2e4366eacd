"""Clicks that wait behind a busy page, and clicks that end a slow one."""

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from streamlit.runtime.scriptrunner_utils import script_requests
from streamlit.runtime.state import SafeSessionState
from streamlit.testing.v1 import AppTest

from workbench.ui.controls.interruptions import take_clicks_in_turn


def notebook():
    import streamlit as st

    log = st.session_state.setdefault("log", [])
    st.text_input("Name", key="name", on_change=lambda: log.append(st.session_state.name))
    st.button("Undo", on_click=log.append, args=("undo",))
    if st.button("Plain"):
        log.append("plain")


def test_waiting_clicks_each_count_and_keep_their_order(monkeypatch):
    for owner, name in [
        (script_requests, "_coalesce_widget_states"),
        (SafeSessionState, "on_script_will_rerun"),
    ]:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    take_clicks_in_turn()
    page = AppTest.from_function(notebook, default_timeout=60).run()
    undo, plain = (WidgetState(id=button.id, trigger_value=True) for button in page.button)
    a, b = (WidgetState(id=page.text_input[0].id, string_value=text) for text in "ab")
    requests = script_requests.ScriptRequests()
    for widgets in ([a], [a, plain], [a, undo], [a, undo], [b]):
        states = WidgetStates(widgets=widgets)
        requests.request_rerun(script_requests.RerunData(widget_states=states))
    page._run(requests.on_scriptrunner_ready().rerun_data.widget_states)
    assert page.session_state.log == ["a", "undo", "undo", "b", "plain"]


def slow_page():
    import streamlit as st

    from workbench.core.errors import WorkbenchError
    from workbench.ui.controls.starting import Start, tell_what_waits

    def work(progress):
        if st.session_state.ending == "refused":
            raise WorkbenchError("Too few cases.")
        if st.session_state.ending == "cut short":
            st.stop()
        return 42

    if not st.toggle("Elsewhere"):
        Start("Count").run(work, lambda result: st.session_state.update(result=result))
    tell_what_waits()


@pytest.fixture
def cut_short():
    page = AppTest.from_function(slow_page, default_timeout=60)
    page.session_state.ending = "cut short"
    page.run().button[0].click().run()
    page.session_state.ending = "whole"
    return page


def test_work_that_a_click_cut_short_is_done_after_all(cut_short):
    assert cut_short.run().session_state.result == 42


def test_work_that_was_left_says_so_once_and_goes_on_at_the_return(cut_short):
    assert "had not finished" in cut_short.toggle[0].set_value(True).run().toast[0].value
    assert not cut_short.run().toast
    assert cut_short.toggle[0].set_value(False).run().session_state.result == 42


def test_stop_cancels_the_work(cut_short):
    assert "result" not in cut_short.button[1].click().run().session_state


def test_refused_work_is_not_tried_again(cut_short):
    cut_short.session_state.ending = "refused"
    assert "Too few cases" in cut_short.run().error[0].value
    cut_short.session_state.ending = "whole"
    assert "result" not in cut_short.run().session_state
