"""The class tree, the search, and all about the entity that is selected."""

import streamlit as st

from workbench.core.words import counted
from workbench.fuzzy.labels import fuzzy_datatypes, label_properties
from workbench.fuzzy.plots import plot_memberships
from workbench.fuzzy.states import property_states, stated_numbers
from workbench.ontology.details import describe
from workbench.ontology.entities import entities
from workbench.ontology.names import label
from workbench.ontology.outline import Branch, outline, search
from workbench.ontology.store import Ontology
from workbench.reasoning.full.soundness import Soundness
from workbench.reasoning.neighbourhood import draw_neighbourhood
from workbench.reasoning.questions import fuzzy_terms
from workbench.ui import session, widgets
from workbench.ui.graph_view import GraphEvent, graph_view
from workbench.ui.ontology import checks, choices, editing
from workbench.ui.text import md

_SELECTED, _LIMIT = "ontology:selected", "ontology:limit"
_PAGE = 25
_DEEPEST_INDENT = 12
_REASON_AT_ONCE = 100_000
_TIGHT_LINES = "<style>.st-key-ontology-tree button {min-height: 1.9rem; text-align: left}</style>"
_KINDS = {
    "classes": ("Class", "category"),
    "object_properties": ("Object property", "link"),
    "data_properties": ("Data property", "straighten"),
    "annotation_properties": ("Annotation property", "notes"),
    "datatypes": ("Datatype", "show_chart"),
    "individuals": ("Individual", "person"),
}


def browse_panel(onto: Ontology) -> list[str]:
    """Gives the Python that lists what is stated about the selected entity."""
    selected, logic = st.session_state.get(_SELECTED), checks.soundness(onto)
    tree, empty = (logic.tree, set(logic.unsatisfiable)) if logic else (None, set())
    if not selected or onto.id(selected) < 0:
        tops = outline(onto, hierarchy=tree)
        selected = max(tops, key=lambda top: top.size if top.iri else -1).iri if tops else None
    left, right = st.columns([2, 3], gap="medium")
    with left:
        text = st.text_input(
            "Search",
            **widgets.lasting("ontology:search"),
            placeholder="Search classes, properties and individuals",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        limit = st.session_state.get(_LIMIT, _PAGE)
        st.html(_TIGHT_LINES)
        with st.container(height=520, gap=None, key="ontology-tree"):
            if text.strip() or not len(entities(onto).classes):
                _matches(onto, text, selected, limit)
            else:
                for branch in outline(onto, selected, limit, tree):
                    _branch(onto, branch, selected, branch.iri in empty)
        is_class = onto.id(selected or "") in entities(onto).classes
        editing.new_class(onto, selected if is_class else None, _select)
    if not selected:
        return []
    with right:
        _details(onto, selected, logic)
    return [f"project.ontology.triples({selected!r})"]


def _matches(onto: Ontology, text: str, selected: str | None, limit: int) -> None:
    found = search(onto, text)
    if found.empty:
        st.caption("No name holds those words.")
    for iri, name, kind in found.head(limit).to_numpy():
        _line(_icon(_KINDS[kind][1]) + _title(name, iri == selected), f"{kind}:{iri}", iri)
    if len(found) > limit:
        _more("", "found", len(found) - limit)


def _branch(onto: Ontology, branch: Branch, selected: str | None, empty: bool) -> None:
    indent = "&emsp;" * min(branch.depth, _DEEPEST_INDENT)
    if branch.iri is None:
        _more(indent, str(branch.depth), branch.size)
        return
    icon = "remove" if not branch.size else "expand_more" if branch.opened else "chevron_right"
    title = _title(label(onto, branch.iri), branch.iri == selected)
    count = f" :gray[({branch.size:,})]" if branch.size else ""
    count += " :red[empty]" if empty else " :green[:small[inferred]]" * branch.inferred
    _line(f"{indent}{_icon(icon)}{title}{count}", f"{branch.depth}:{branch.iri}", branch.iri)


def _icon(name: str) -> str:
    return f":gray[:material/{name}:] "


def _title(name: str, selected: bool) -> str:
    text = md(" ".join(name.split()))
    return f":primary-background[{text}]" if selected else text


def _line(text: str, key: str, iri: str) -> None:
    st.button(text, f"ontology:{key}", type="tertiary", on_click=_select, args=(iri,))


def _select(iri: str) -> None:
    st.session_state[_SELECTED] = iri


def _neighbourhood(onto: Ontology, iri: str, logic: Soundness | None) -> None:
    def follow(event: GraphEvent) -> None:
        if event.kind == "node" and onto.id(event.node) >= 0:
            _select(event.node)

    if (drawing := draw_neighbourhood(onto, iri, logic)).edges:
        graph_view(drawing, "ontology:neighbourhood", on_event=follow, height=300)


def _more(indent: str, key: str, count: int) -> None:
    wider = {_LIMIT: st.session_state.get(_LIMIT, _PAGE) + 2 * _PAGE}
    st.button(
        f"{indent}{_icon('more_horiz')}:gray[{count:,} more]",
        f"ontology:more:{key}",
        type="tertiary",
        on_click=st.session_state.update,
        args=(wider,),
    )


def _details(onto: Ontology, iri: str, logic: Soundness | None) -> None:
    kinds = [kind for kind in _KINDS if onto.id(iri) in getattr(entities(onto), kind)]
    name = label(onto, iri)
    st.subheader(md(name), anchor=False)
    st.caption(f"{', '.join(_KINDS[kind][0] for kind in kinds)} · {md(iri)}")
    if logic and iri in logic.causes:
        st.error(f"{md(name)} can have no members. **Checks** says why.")
    if iri in fuzzy_datatypes(onto):
        widgets.chart(plot_memberships({name: fuzzy_datatypes(onto)[iri]}))
        for title, concept in fuzzy_terms(onto).values():
            if concept.filler == iri:
                found = choices.reasoner(onto).instances(concept)
                st.caption(f"**{md(title)}**: {counted(len(found), 'individual')}")
                choices.ranking(onto, found.table, height=min(38 + 35 * len(found), 250))
    if "data_properties" in kinds:
        states, values = property_states(onto, iri), session.cached(stated_numbers)(onto, iri)
        if states or len(values):
            widgets.chart(plot_memberships(states, values=values, quantity=name))
    statements = describe(onto, iri)
    shapes = [label(onto, carrier) for carrier in label_properties(onto)]
    for relation, group in statements.groupby("relation", sort=False):
        with st.container(horizontal=True, wrap=False):
            st.caption(md(relation), width=130)
            if relation in shapes:
                st.code("\n".join(group["value"]), "xml", wrap_lines=True)
            else:
                st.text("\n".join(group["value"]), width="stretch")
    looks = {"expanded": len(onto) < _REASON_AT_ONCE, "key": "ontology:around"}
    widgets.folded("Neighbourhood", _neighbourhood, onto, iri, logic, **looks)
    widgets.folded("Edit its axioms", editing.axiom_editor, onto, iri, key="ontology:edit")
    if {"classes", "individuals"} & set(kinds):
        looks = {"expanded": len(onto) < _REASON_AT_ONCE, "key": "ontology:infer"}
        widgets.folded("Inferred by reasoning", _inferred, onto, iri, "classes" in kinds, **looks)


def _inferred(onto: Ontology, iri: str, is_class: bool) -> None:
    reasoner = choices.reasoner(onto)
    if is_class:
        tables = {
            "It has no known members.": reasoner.instances(iri).table,
            "It falls under no other class.": reasoner.superclasses(iri),
        }
    else:
        tables = {"It belongs to no named class.": reasoner.classes_of(iri)}
    for column, (nothing, table) in zip(st.columns(len(tables)), tables.items(), strict=True):
        with column:
            if table.empty:
                st.caption(nothing)
            else:
                choices.ranking(onto, table, height=min(38 + 35 * len(table), 250))
