"""Start from a table: a spreadsheet becomes a fuzzy ontology and a network, ready to learn."""

from functools import partial

import streamlit as st

from workbench.core.reading import ReadingReport
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.files.reading_report import show_reading
from workbench.ui.learn import running
from workbench.ui.start import choices, columns
from workbench.ui.table_input import table_file
from workbench.ui.text import md

if st.session_state.pop("start:built", False):
    running.start_on_arrival()
    st.switch_page("pages/learn.py")
widgets.heading("Start from a table", "A spreadsheet becomes a fuzzy ontology and a network.")
project = session.project()

st.subheader("1. The table", anchor=False)
name = "" if project.table is None else project.get("table_name", "Table")
table_file("A table with a row for each case", choices.PART, choices.take_table, name)
if project.table is None:
    st.stop()
show_reading(project.table)

st.subheader("2. The question", anchor=False)
said, names = choices.chosen(), list(choices.table())
what, target, key = st.columns(3)
with what:
    save = partial(choices.choose, "population", "Say what a row is")
    fields.text("A row is a", said["population"], save, "start:population", help="Such as Patient")
with target:
    save = partial(choices.choose, "target", "Choose the column to predict")
    fields.choice("Column to predict", names, said["target"], save, "start:target")
with key:
    save = partial(choices.choose, "key", "Choose the column that names the rows")
    offered = {None: "Decide for me", **{column: column for column in names}}
    fields.choice("Column that names the rows", offered, said["key"], save, "start:key")

st.subheader("3. What the columns mean", anchor=False)
st.caption(
    "All of this is optional. Type a normal range, such as *3.5 to 5* or *under 200*, and the "
    "terms become low, normal and high. Write codes as *0 = no; 1-4 = yes*."
)
plan = None
with st.container():
    if notes := choices.codebook_notes():
        st.info("  \n".join(map(md, ReadingReport(tuple(notes)).lines())), icon=":material/book_2:")
    with widgets.problems_shown():
        plan = choices.plan()
columns.codebook_grid(plan)
with st.container():
    if plan:
        columns.doubts(plan)
with st.container(horizontal=True):
    with st.popover("Fill this in from a codebook", icon=":material/upload:"):
        hint = "A table with a row for each column, and headings such as Label, Unit and Normal."
        widgets.upload("A codebook", "start:codebook", choices.take_codebook, hint=hint)
    with st.popover("See the first rows", icon=":material/table:"):
        st.dataframe(choices.table()[:10], hide_index=True, width=900)
if plan:
    widgets.folded("See the terms over the values", columns.terms_chart, plan)


def build() -> None:
    choices.build()
    st.session_state["start:built"] = True


st.subheader("4. The model", anchor=False)
widgets.action("Build and learn", build, type="primary", icon=":material/play_arrow:")
if plan:
    replaced = project.network or project.ontology
    st.caption(
        f"The ontology will hold {plan.summary}"
        + " It replaces the present ontology and network, which Undo brings back." * bool(replaced)
    )
