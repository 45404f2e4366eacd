"""Clicks that wait behind a busy page, and clicks that end a slow one."""

import re
from pathlib import Path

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


@pytest.fixture(autouse=True)
def in_turn(monkeypatch):
    for owner, name in [
        (script_requests, "_coalesce_widget_states"),
        (SafeSessionState, "on_script_will_rerun"),
    ]:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    take_clicks_in_turn()


def test_waiting_clicks_each_count_and_keep_their_order():
    page = AppTest.from_function(notebook, default_timeout=60).run()
    undo, plain = (WidgetState(id=button.id, trigger_value=True) for button in page.button)
    a, b = (WidgetState(id=page.text_input[0].id, string_value=text) for text in "ab")
    requests = script_requests.ScriptRequests()
    for widgets in ([a], [a, plain], [a, undo], [a, undo], [b]):
        states = WidgetStates(widgets=widgets)
        requests.request_rerun(script_requests.RerunData(widget_states=states))
    page._run(requests.on_scriptrunner_ready().rerun_data.widget_states)
    assert page.session_state.log == ["a", "undo", "undo", "b", "plain"]


def undoable():
    import streamlit as st

    from workbench.ui.controls import fields

    steps = st.session_state.setdefault("steps", ["", "first", "second", "third"])
    fields.long_text("Note", steps[-1], steps.append, "note")
    fields.choice("Last", {"last": f"Step {len(steps)}", "none": "None"}, "last", steps.append, "a")
    fields.choices("All", {"last": f"Step {len(steps)}"}, ["last"], steps.append, "b")
    fields.checkbox("Even", len(steps) % 2 == 0, steps.append, "even")
    st.button("Undo", on_click=steps.pop)


def test_a_late_page_makes_no_undone_edit_again_and_loses_no_new_one():
    page = AppTest.from_function(undoable, default_timeout=60).run()
    note, undo = page.text_area[0].id, WidgetState(id=page.button[0].id, trigger_value=True)
    late = [*page._tree.get_widget_states().widgets]
    for _ in range(3):
        page._run(WidgetStates(widgets=[*late, undo]))
    assert page.session_state.steps == [""]
    assert (page.selectbox[0].value, page.multiselect[0].value) == ("last", ["last"])
    page._run(WidgetStates(widgets=[*late, WidgetState(id=note, string_value="new")]))
    assert page.session_state.steps == ["", "new"]
    assert page.text_area[0].value == "new"


def two_panels():
    import streamlit as st

    from workbench.ui.controls import fields

    if not st.toggle("Elsewhere"):
        fields.number("Seed", 1, print, "seed")
    fields.tell_unseen_refusals()


def test_a_refusal_is_told_when_its_field_has_gone():
    page = AppTest.from_function(two_panels, default_timeout=60).run()
    assert not page.text_input[0].set_value("few").run().toast
    page.text_input[0].set_value("many")
    assert "“many” is not a number" in page.toggle[0].set_value(True).run().toast[0].value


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


def test_no_page_starts_stoppable_work_from_a_bare_button():
    """Such a button's press lasts for one run, which the next click ends."""
    panels = (Path(__file__).parents[2] / "workbench" / "ui").rglob("*.py")
    texts = {path.name: path.read_text(encoding="utf-8") for path in panels}
    slow = {name: text for name, text in texts.items() if "widgets.progress_bar()" in text}
    assert [name for name, text in slow.items() if re.search(r"(if|not|=) st\.button", text)] == []
