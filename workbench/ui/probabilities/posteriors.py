"""Writing every case's posteriors into the ontology, and querying them beside its degrees."""

import streamlit as st

from workbench.bridge.probable_statements import (
    degree_and_probability_query,
    graded_classes,
    write_posteriors,
)
from workbench.ontology.names import label
from workbench.ontology.sparql import sparql
from workbench.ui import session, widgets
from workbench.ui.probabilities import inputs


def panel() -> list[str]:
    onto, network, names = inputs.needed_cases()
    st.markdown(
        f"Each of the {len(names):,} cases gets its probabilities as statements that assert "
        "nothing, and its fuzzy degrees apart from those. One query can ask for both."
    )
    likely, vague = st.columns(2, border=True)
    with likely:
        with st.container(horizontal=True):
            node, state = inputs.choose_state(network, "probabilities:write")
        probability = st.slider("With a probability over", 0.0, 1.0, 0.5, 0.05)
    options = inputs.reading_options()
    written = session.cached(write_posteriors)(onto, network, [node], **options)
    with vague:
        classes = graded_classes(written)
        fuzzy_class = st.selectbox(
            "And in the fuzzy class",
            [*classes, None],
            format_func=lambda iri: label(onto, iri) if iri else "(any)",
        )
        degree = st.slider("To a degree of at least", 0.0, 1.0, 0.7, 0.05, disabled=not fuzzy_class)
    answer = st.container()
    with st.expander("The query, to read or change", icon=":material/edit:"):
        generated = degree_and_probability_query(fuzzy_class, degree, node, state, probability)
        text = st.text_area("SPARQL", generated, height="content")
    with answer, widgets.problems_shown():
        found = session.cached(sparql)(written, text)
        st.subheader(f"{len(found):,} found", anchor=False)
        if "individual" in found:
            found = found.assign(individual=[label(onto, str(term)) for term in found.individual])
        bars = {"degree": widgets.bar_column(form="%.2f"), "probability": widgets.bar_column()}
        st.dataframe(found, hide_index=True, column_config=bars)
    with st.container(horizontal=True):
        if st.button(
            "Keep them in the project's ontology", disabled=written.fingerprint == onto.fingerprint
        ):
            session.revise("Write posteriors", ontology=written)
            session.notify("The posteriors are in the ontology.")
            st.rerun()
        widgets.download_ontology(
            "Download the ontology with them", lambda: written, onto.name, ".ttl"
        )
    arguments = f"[{node!r}]{inputs.keywords(options)}"
    return [
        f"written = wb.write_posteriors(project.ontology, project.network, {arguments})",
        f"wb.sparql(written, {text!r})",
    ]
