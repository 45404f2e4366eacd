"""The concept lattice and the implications of the relation in view."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import workbench as wb
from workbench.completeness.degrees import fuzzy_context, is_graded
from workbench.core.words import counted
from workbench.fca.diagrams import DRAWN_CONCEPTS, lattice_diagram
from workbench.fca.implications import Implications, near_implications
from workbench.fca.lattices import Lattice, iceberg, lattice_size
from workbench.fca.mining import NeedsSupport
from workbench.fca.scaling import degree_columns
from workbench.project.completeness import completeness_settings, with_degrees
from workbench.tables import table_bytes
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.graph_view import GraphEvent, graph_view

_SHOWN_RULES, _SHOWN_NAMES, _NEAR_RULES = 1_000, 12, 200
_EXPORTED_CONCEPTS = 200_000
_ROUNDINGS = {"kept": "Keep them all", "hundredths": "Round to 0.01", "tenths": "Round to 0.1"}
_DIGITS = {"hundredths": 2, "tenths": 1}


def _context(view: View) -> wb.Context:
    """The relation in view, with its degrees if it has any, unless the user chooses otherwise."""
    view.name_relation()
    subject, settings = view.subject, completeness_settings(session.project())
    if isinstance(subject, wb.Ontology):
        ways = _ROUNDINGS | {"cut": f"Count as true from {settings['alpha']:g}"}
        if not is_graded(subject, view.relation):
            return view.report.context
    elif degree_columns(subject):
        ways = _ROUNDINGS
    else:
        return view.report.context
    way, save, key = fields.draft("completeness:degrees", "kept")
    fields.choice("Degrees", ways, way := way if way in ways else "kept", save, key, width=240)
    if way == "cut":
        return view.report.context
    digits = _DIGITS.get(way)
    if isinstance(subject, wb.Ontology):
        return session.cached(fuzzy_context)(subject, view.relation, digits=digits)
    return session.cached(with_degrees)(subject, settings["scale"], digits)


def lattice_panel(view: View) -> None:
    context = _context(view)
    most, save, key = fields.draft("completeness:most", 30)
    sizes, kept = [15, 30, 60, 120, DRAWN_CONCEPTS], fields.bound(key, most, save)
    st.select_slider("Draw at most this many concepts", sizes, most, width=360, **kept)
    lattice = session.cached(iceberg)(context, most)
    size, exact = session.cached(lattice_size)(context)
    st.markdown(_sizes(lattice, size, exact))
    key = f"completeness:concept:{context.fingerprint}:{most}"

    def select(event: GraphEvent) -> None:
        st.session_state[key] = int(event.node) if event.kind == "node" else None

    selected = st.session_state.get(key)
    st.caption(
        "Each dot is a group of objects with all the attributes that they "
        "share. An attribute, written above a dot, holds for everything beneath it; an object, "
        "written below, has everything above it."
        + " “≥ 0.6” means to at least that degree."
        * bool(context.meaning.cuts)
    )
    picture, detail = st.columns([3, 1])
    with picture:
        graph_view(
            session.cached(lattice_diagram)(lattice, selected),
            "completeness:lattice",
            on_event=select,
        )
        if exact and size <= _EXPORTED_CONCEPTS:
            label = f"All {counted(size, 'concept')}, as CSV"
            widgets.download(
                label, lambda: rules_csv(wb.lattice(context).table), "concepts", ".csv"
            )
    with detail:
        if selected is None:
            st.info("Click a dot to list its objects and attributes.")
            return
        extent, intent = lattice[selected]
        for title, names in (("Attributes", intent), ("Objects", extent)):
            listed = pd.DataFrame({f"{title} ({len(names):,})": list(map(str, names))}, dtype=str)
            st.dataframe(listed, hide_index=True, height=260 if len(names) > 6 else "auto")


def _sizes(drawn: Lattice, size: int, exact: bool) -> str:
    whole = f"**The lattice has {'' if exact else 'more than '}{counted(size, 'concept')}.**"
    if exact and len(drawn) == size:
        return f"{whole} All are drawn."
    least = counted(drawn.min_support, "object")
    return f"{whole} Only the {len(drawn):,} with at least {least} are drawn."


def implications_panel(view: View) -> None:
    context = _context(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind, save, key = fields.draft("completeness:rules", "Nearly always")
        kinds, kept = ["Nearly always", "Always"], fields.bound(key, kind, save)
        st.segmented_control("Rules that hold", kinds, default=kind, required=True, **kept)
        setting = st.container()
    rules = (_exact_rules if kind == "Always" else _near_rules)(context, setting)
    if rules is None or not len(rules):
        return
    share = st.column_config.NumberColumn("Confidence", format="percent", step=0.001)
    titles = {"premise": "Whatever has", "conclusion": "Also has", "support": "Objects"}
    st.dataframe(
        _in_words(rules.table.head(_SHOWN_RULES), _SHOWN_NAMES),
        column_config=titles | {"confidence": share, "exceptions": "Except"},
        hide_index=True,
    )
    if len(rules) > _SHOWN_RULES:
        st.caption(f"The table shows the first {_SHOWN_RULES:,}. The download has them all.")
    label = f"{counted(len(rules), 'rule')}, as CSV"
    widgets.download(label, lambda: rules_csv(rules.table), "implications", ".csv")


def _exact_rules(context: wb.Context, setting: DeltaGenerator) -> Implications | None:
    support, save, key = fields.draft(f"completeness:support:{context.fingerprint}", 0)
    with setting:
        whole = partial(typed_number, least=0, whole=True)
        fields.number("For at least this many objects", support, save, key, whole, width=240)
    rules = _basis(context, support)
    if isinstance(rules, int):
        action = {f"List those for at least {counted(rules, 'object')}": lambda: save(rules)}
        widgets.remedy("There are too many rules to list.", action, "completeness:too many")
        return None
    if support:
        st.markdown(
            f"**{counted(len(rules), 'implication')}** for at least {counted(support, 'object')}. "
            "This is only a part of the canonical basis: set 0 for the whole."
        )
    else:
        never = int((rules.table["support"] == 0).sum())
        st.markdown(
            f"**The canonical basis has {counted(len(rules), 'implication')}.** Every other rule "
            "that always holds follows from them."
            + f" Those for 0 objects ({never:,}) say what never occurs together."
            * bool(never)
        )
    return rules


@session.cached
def _basis(context: wb.Context, support: int) -> Implications | int:
    """The rules, or if they are too many, a support that leaves few enough."""
    try:
        return wb.implications(context, support)
    except NeedsSupport as error:
        return error.min_support


def _near_rules(context: wb.Context, setting: DeltaGenerator) -> Implications:
    least, save, key = fields.draft("completeness:confidence", 0.8)
    setting.slider(
        "Least confidence", 0.5, 0.99, least, width=240, **fields.bound(key, least, save)
    )
    top, lengthen, _ = fields.draft("completeness:near", _NEAR_RULES)
    rules = session.cached(near_implications)(context, least, top=top)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{rules.summary}** An exception is either a gap or a truly unusual case.")
        if rules.capped:
            widgets.action("List more", lambda: lengthen(5 * top))
    return rules


def rules_csv(table: pd.DataFrame) -> bytes:
    return table_bytes(_in_words(table), ".csv")


def _in_words(rules: pd.DataFrame, most: int | None = None) -> pd.DataFrame:
    def joined(names: tuple) -> str:
        listed = ", ".join(map(str, names[:most])) + ", …" * (len(names[:most]) < len(names))
        return listed or "(no attribute)"

    sets = rules.columns.intersection(["premise", "conclusion", "exceptions", "intent"])
    return rules.assign(**{column: rules[column].map(joined) for column in sets})
