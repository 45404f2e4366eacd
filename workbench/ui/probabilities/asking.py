"""Asking about one individual."""

import streamlit as st

from workbench.bayes.inference.query import query
from workbench.bayes.model.network import draw_network
from workbench.bridge.binding.population import individual_titles
from workbench.bridge.individual_queries import state_probability, type_probability
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.graph_view import graph_view
from workbench.ui.probabilities import inputs
from workbench.ui.text import md

_MOST_LISTED = 2000


def panel() -> list[str]:
    onto, network, names = inputs.needed_cases()
    titles = individual_titles(onto)
    with st.container(horizontal=True):
        individual = _individual({name: titles.get(name, name) for name in names})
        node = inputs.choose_node(network, "ask")
        states: dict[str | None, str] = {state: state for state in network.nodes[node].states}
        if len(states) > 2:  # Of two, either tells the other.
            states = {None: "The likeliest", **states}
        state = inputs.remembered("Answer", states, "ask state")
        concept, save, key = inputs.view("class", "")
        fields.text(
            "Or a class",
            concept,
            save,
            key,
            placeholder="a name or an expression",
            help="For instance `Elderly`, `not Ill` or `hasSymptom value fever`.",
        )
    options = inputs.reading_options()
    task = type_probability if concept else state_probability
    question = [concept] if concept else [node, state or network.nodes[node].states[0]]
    with widgets.problems_shown():
        if not (concept or state):
            first = session.cached(task)(onto, network, individual, *question, **options)
            beliefs = session.cached(query)(network, first.evidence)[node]
            question = [node, max(beliefs, key=beliefs.__getitem__)]
        verdict = session.cached(task)(onto, network, individual, *question, **options)
        st.subheader(md(verdict.summary), anchor=False)
        picture, known = widgets.picture_and_panel()
        with known.container(border=True):
            st.markdown("**What the ontology knows**")
            findings = "\n".join(f"- {md(finding)}" for finding in verdict.findings)
            st.markdown(findings or "Nothing that bears on the network.")
            st.caption("Asserted or inferred. These findings are the evidence.")
            if verdict.left_out:
                st.markdown(f"**Left out for a second opinion:** {md(verdict.left_out)}")
        with picture:
            drawing = draw_network(
                network,
                session.cached(query)(network, verdict.evidence),
                findings={name: _brief(cell) for name, cell in verdict.evidence.items()},
                selected=None if concept else node,
            )
            graph_view(drawing, "probabilities:individual graph", height=480)
    arguments = ", ".join(map(repr, [individual, *question])) + inputs.keywords(options)
    return [f"wb.{task.__name__}(project.ontology, project.network, {arguments})"]


def _individual(titles: dict[str, str]) -> str:
    """Among very many, a search narrows the list."""
    if len(titles) > _MOST_LISTED:
        words, save, key = inputs.view("search", "")
        fields.text("Search the individuals", words, save, key)
        found = [name for name, title in titles.items() if words.casefold() in title.casefold()]
        if not found:
            st.caption("No name holds that.")
        titles = {name: titles[name] for name in sorted(found or titles, key=len)[:_MOST_LISTED]}
    return inputs.remembered("Individual", titles, "individual")


def _brief(cell: object) -> str:
    return (
        f"{cell:g}" if isinstance(cell, float) else cell if isinstance(cell, str) else "uncertain"
    )
