"""Writing every case's posteriors into the ontology, and querying them beside its degrees."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes.model.network import Network
from workbench.bridge.probable_statements import (
    degree_and_probability_query,
    graded_classes,
    write_posteriors,
)
from workbench.core.progress import Progress
from workbench.ontology.names import label
from workbench.ontology.sparql.queries import sparql
from workbench.ontology.store import Ontology
from workbench.project.enriched import POSTERIORS, contents, kept_posteriors
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.probabilities import inputs
from workbench.ui.text import md


def _answer(onto: Ontology, text: str) -> pd.DataFrame:
    """Any click stops a query that is under way."""
    with widgets.progress_bar() as progress:
        return session.cached(_query_answer)(onto, text, _progress=progress)


def _query_answer(onto: Ontology, text: str, _progress: Progress) -> pd.DataFrame:
    return sparql(onto, text, progress=_progress)


def panel() -> list[str]:
    onto, network, names = inputs.needed_cases()
    st.markdown(
        f"Each of the {len(names):,} cases gets its probabilities as statements that assert "
        "nothing, and its fuzzy degrees apart from those. One query can ask for both."
    )
    likely, vague = st.columns(2, border=True)
    with likely:
        with st.container(horizontal=True):
            node = inputs.choose_node(network, "write")
            states = {state: state for state in network.nodes[node].states}
            state = inputs.remembered("Answer", states, "write state")
        probability = _share("With a probability over", 0.5)
    options = inputs.reading_options()
    written = session.cached(write_posteriors)(onto, network, [node], **options)
    with vague:
        classes = {iri: label(onto, iri) for iri in graded_classes(written)}
        fuzzy_class = inputs.remembered(
            "And in the fuzzy class", {**classes, None: "(any)"}, "fuzzy"
        )
        degree = _share("To a degree of at least", 0.7, disabled=not fuzzy_class)
    answer = st.container()
    with st.expander("The query, to read or change", icon=":material/edit:"):
        generated = degree_and_probability_query(fuzzy_class, degree, node, state, probability)
        text = _query(generated)
    with answer, widgets.problems_shown():
        if text != generated:
            widgets.remedy(
                "This answers the query that you typed, not the choices above.",
                {"Follow the choices again": partial(inputs.view("query", None)[1], None)},
                "probabilities:query",
            )
        found = _answer(written, text)
        st.subheader(f"{len(found):,} found", anchor=False)
        if "individual" in found:
            found = found.assign(individual=[label(onto, str(term)) for term in found.individual])
        bars = {"degree": widgets.bar_column(form="%.2f"), "probability": widgets.bar_column()}
        st.dataframe(found, hide_index=True, column_config=bars)
    _keeping(network, node, options)
    arguments = f"[{node!r}]{inputs.keywords(options)}"
    return [
        f"written = wb.write_posteriors(project.ontology, project.network, {arguments})",
        f"wb.sparql(written, {text!r})",
    ]


def _share(title: str, usual: float, **looks: Any) -> float:
    share, save, key = inputs.view(title, usual)
    st.slider(title, 0.0, 1.0, float(share), 0.05, **fields.bound(key, share, save), **looks)
    return share


def _query(generated: str) -> str:
    """What was typed stays until the user lets go of it."""
    typed, save, key = inputs.view("query", None)
    text = typed or generated
    fields.long_text(
        "SPARQL", text, lambda new: save(None if new == generated else new), key, height="content"
    )
    return text


def _keeping(network: Network, node: str, options: dict[str, bool]) -> None:
    project = session.project()

    def drop(name: str) -> None:
        others = {own: kept for own, kept in project.get(POSTERIORS, {}).items() if own != name}
        session.edit(f"Leave out the posteriors of {titles[name]}", **{POSTERIORS: others})

    titles, kept = widgets.node_titles(network), kept_posteriors(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if kept.get(node) != options:
            note = f"Keep the posteriors of {titles[node]}"
            keep = partial(session.update, POSTERIORS, {node: options}, note)
            widgets.action(md(f"{note} in the ontology"), keep, "probabilities:keep")
        st.caption(f"{md(contents(project))} It is under **Download**.", width="content")
        for name in kept:
            title = md(f"Leave out {titles[name]}")
            widgets.action(
                title, partial(drop, name), f"probabilities:drop:{name}", type="tertiary"
            )
