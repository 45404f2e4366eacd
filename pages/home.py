"""Home: where the project stands, what to do next, and the other projects and examples."""

import streamlit as st

from workbench.project.learning import misfit
from workbench.project.steps import next_step, steps
from workbench.ui import home, session, widgets
from workbench.ui.files.calculator_download import calculator_button
from workbench.ui.text import md

project = session.project()
network = project.network
title, road = st.columns([3, 2], vertical_alignment="bottom")
with title:
    widgets.heading(
        md(project.name),
        md(network.objective)
        if network and network.objective
        else "Knowledge that is vague and uncertain.",
    )
with road.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
    home.table_road()

stages = steps(project)
coming = next_step(project)
for number, (column, stage) in enumerate(zip(st.columns(len(stages)), stages, strict=True), 1):
    with column.container(border=True, height="stretch", gap="xsmall"):
        st.page_link(
            f"pages/{stage.page}.py",
            label=f"**{number}. {stage.title}**",
            icon=":material/check_circle:" if stage.done else ":material/radio_button_unchecked:",
        )
        st.caption(stage.state)
with st.container(horizontal=True, vertical_alignment="center"):
    if st.button(f"Next: {coming.title}", type="primary", icon=":material/arrow_forward:"):
        st.switch_page(f"pages/{coming.page}.py")
    st.markdown(md(coming.what), width="stretch")
    calculator_button()
    home.report_button()

if lost := misfit(project):
    st.warning(md(lost), icon=":material/link_off:")
if network:
    home.network_preview(network)
if about := project.get("about"):
    st.caption(md(about))

st.subheader("Projects", anchor=False)
home.project_controls()
st.subheader("Examples", anchor=False)
home.example_cards()
