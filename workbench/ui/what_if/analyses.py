"""The panels that say why the answer is what it is."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from workbench.bayes.analysis.comparison import compare_methods
from workbench.bayes.analysis.contributions import contributions
from workbench.bayes.analysis.explanation import most_probable_explanation
from workbench.bayes.analysis.information import next_observations
from workbench.bayes.analysis.response import response_curve, response_surface
from workbench.bayes.analysis.sensitivity import tornado
from workbench.bayes.inference.evidence import METHODS
from workbench.project.questions import WhatIf
from workbench.ui import session, widgets
from workbench.ui.text import md
from workbench.ui.what_if.state import METHOD_TITLES


def show(result: Any) -> None:
    """An analysis: its sentence, then its picture."""
    st.markdown(md(result.summary))
    if len(result.table):
        widgets.chart(result.figure(), f"what_if:{':'.join(result.table.columns)}")


def _run(analysis: Callable[..., Any], question: WhatIf, *more: object, **named: object) -> Any:
    given = question.network, question.evidence, question.target
    return session.cached(analysis)(*given, *more, **named, **question.options)


def why(question: WhatIf) -> None:
    if question.evidence or question.scenario.interventions:
        show(_run(contributions, question, question.state))
    else:
        st.caption("Enter findings, and this shows how far each one moves the answer.")


def response(question: WhatIf) -> None:
    nodes = question.network.nodes
    taken = {question.target, *question.scenario.interventions}
    measured = [name for name, node in nodes.items() if node.fuzzy and name not in taken]
    if not measured:
        st.caption("This needs a node with fuzzy states, other than the one asked about.")
        return
    with st.container(horizontal=True):
        titles = widgets.node_titles(question.network, measured)
        first = widgets.choose("Vary", titles, key="what_if:vary", width=260)
        others = {name: title for name, title in titles.items() if name != first}
        hint = "A second value, for a heat map"
        second = widgets.choose("Together with", others, None, placeholder=hint, width=280)
    show(
        _run(response_surface, question, first, second, question.state)
        if second
        else _run(response_curve, question, first, state=question.state)
    )


def next_test(question: WhatIf) -> None:
    show(_run(next_observations, question, state=question.state))


def sensitivity(question: WhatIf) -> None:
    show(_run(tornado, question, question.state))


def explanation(question: WhatIf) -> None:
    found = session.cached(most_probable_explanation)(
        question.network, question.evidence, **question.options
    )
    st.markdown(md(found.summary))
    titles = {"label": "Node", "state": "Most probable state", "observed": "Has a finding"}
    st.dataframe(found.table[list(titles)], column_config=titles, hide_index=True)


def methods(question: WhatIf) -> None:
    options = {key: value for key, value in question.options.items() if key != "method"}
    show(
        session.cached(compare_methods)(
            question.network, question.evidence, question.target, state=question.state, **options
        )
    )
    for column, (method, meaning) in zip(st.columns(len(METHODS)), METHODS.items(), strict=True):
        column.caption(f"**{METHOD_TITLES[method]}.** {meaning}")
