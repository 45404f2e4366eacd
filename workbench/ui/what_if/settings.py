"""The row above the board."""

import streamlit as st

from workbench.project.questions import WhatIf
from workbench.ui.controls import fields
from workbench.ui.files.calculator_download import calculator_button
from workbench.ui.what_if.state import METHOD_TITLES, REMEDIES, presenting

_READABLE_NODES = 30
_WITHOUT_SIDEBAR = """<style>
[data-testid="stSidebar"], [data-testid="stExpandSidebarButton"] { display: none; }
</style>"""
_THIN_MARGINS = """<style>
@media (width <= 1100px) { [data-testid="stMainBlockContainer"] { padding-inline: 8px; } }
</style>"""


def top_row(question: WhatIf) -> bool:
    """Says whether to draw only the nodes near the question."""
    size = len(question.network)
    st.html(_THIN_MARGINS)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("What if", anchor=False)
        st.toggle("Present", key="what_if:presenting", help="Hide everything but the essentials.")
        near = size > _READABLE_NODES and st.toggle(
            "Only nearby nodes",
            size > 3 * _READABLE_NODES,
            key="what_if:near",
            help="The findings, and the neighbours of the question and of the node last clicked.",
        )
        if presenting():
            st.html(_WITHOUT_SIDEBAR)
        else:
            _inference(question)
            calculator_button()
    return near


def _inference(question: WhatIf) -> None:
    with st.popover("Inference", icon=":material/settings:", type="tertiary"):
        method = question.scenario.method, REMEDIES["method"], "what_if:method"
        fields.choice("Read weights and memberships as", METHOD_TITLES, *method)
        st.caption(
            "A likelihood shifts what the network expects, so the bars will not equal your "
            "weights; a fixed probability makes them equal."
        )
        approximate = question.approximate, REMEDIES["approximate"], "what_if:approximate"
        fields.toggle("Approximate, for networks too large to solve exactly", *approximate)
