"""The cases before learning: where they come from, how they fit the nodes, and what is missing."""

import streamlit as st

from workbench.bayes.columns import ColumnMatch, missing_cells
from workbench.bayes.columns.cells import BLANK, OTHER_VALUES, OUT_OF_RANGE
from workbench.bayes.columns.reasoned import questions, remarks
from workbench.bayes.diagnostics.plots import plot_missingness
from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.unstated import silent_nodes
from workbench.core.errors import listing
from workbench.core.words import counted
from workbench.project.learning import ONTOLOGY, TABLE, Cases, sources
from workbench.ui import session, widgets
from workbench.ui.design.unstated import unstated_choice
from workbench.ui.learn import settings
from workbench.ui.table_input import table_input
from workbench.ui.text import md

_SOURCES = {ONTOLOGY: "The ontology's individuals", TABLE: "The table"}
_VALUES_OFFERED = 8
_MISSING = -1


def source_choice(net: Network, cases: Cases) -> None:
    if len(offered := sources(session.project(), net)) > 1:
        st.segmented_control(
            "Learn from",
            offered,
            default=cases.source,
            required=True,
            format_func=_SOURCES.__getitem__,
            **settings.saving("source"),
        )
    if cases.source == ONTOLOGY:
        _unstated_choices([n for n in silent_nodes(net) if n.name not in questions(cases.table)])
    table_input(folded=True)


def _unstated_choices(nodes: list[Node]) -> None:
    for node in nodes:
        unstated_choice(session.project().get(ONTOLOGY), node)


def headline(cases: Cases, match: ColumnMatch) -> str:
    cells = match.rows * len(match.columns)
    missing = sum(match.count(name, BLANK) for name in match.columns)
    origin = "individuals of the ontology" if cases.source == ONTOLOGY else "rows of the table"
    return (
        f"**{match.rows:,} cases**, the {origin}. They describe {len(match.columns)} of the "
        f"{len(match.network)} nodes, with {missing / max(cells, 1):.0%} of the values missing."
    ) + "".join(f" {md(remark)}" for remark in remarks(cases.table))


def problems(cases: Cases, match: ColumnMatch) -> None:
    """Values that do not fit, each with its remedy."""
    net = match.network
    for name, question in questions(cases.table).items():
        with st.container(border=True):
            st.warning(md(question), icon=":material/help:")
            _unstated_choices([net.nodes[name]])
    if absent := [
        n.title for n in net.nodes.values() if n.name not in match.columns and not n.latent
    ]:
        advice = "Choose one under Cases, or it is learned as a latent node."
        st.warning(md(f"No column stands for {listing(absent)}. {advice}"))
    for name, found in match.problems.groupby("node", sort=False):
        node, kinds = net.nodes[str(name)], list(found["problem"].unique())
        fate = (
            "Left alone, they are used as they are"
            if kinds == [OUT_OF_RANGE]
            else "Say what they mean before learning"
        )
        with st.container(border=True):
            cells = f"{found['count'].sum():,} of {match.rows:,}"
            wording = f"values that are {' or '.join(kinds)}, in {cells} cases. {fate}."
            st.markdown(f":orange[:material/warning:] **{md(node.title)}**: {wording}")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for row in found[found["value"] != OTHER_VALUES][:_VALUES_OFFERED].itertuples():
                    _value_choice(cases, node, row.value, row.count, row.suggestion)
                dropped = [*cases.fixes["missing"].get(node.name, []), *kinds]
                st.button(
                    "Treat all as missing",
                    key=f"learn:drop:{name}",
                    on_click=settings.fix,
                    args=(cases, "missing", {name: dropped}),
                )


def _value_choice(cases: Cases, node: Node, text: str, count: int, suggestion: object) -> None:
    name = f"value:{node.name}:{text}"

    def save() -> None:
        place = settings.value(name)
        _map_value(cases, node.name, text, None if place == _MISSING else node.states[place])

    widgets.choose(
        md(f"“{text}” ({count:,}×) means"),
        {_MISSING: "(missing)", **dict(enumerate(node.states))},
        None,
        placeholder=f"Perhaps {suggestion}" if isinstance(suggestion, str) else "Choose",
        key=settings.key(name),
        on_change=save,
        width=190,
    )


def _map_value(cases: Cases, node: str, text: str, meaning: str | None) -> None:
    settings.fix(cases, "values", {node: {**cases.fixes["values"].get(node, {}), text: meaning}})


def details(cases: Cases, match: ColumnMatch) -> None:
    net = match.network
    st.subheader("Columns", anchor=False)
    _columns(cases, match)
    if match.columns and match.rows:
        st.subheader("Missing values", anchor=False)
        missing = session.cached(missing_cells)(net, cases.table, cases.fixes)
        titles = widgets.node_titles(net)
        widgets.chart(plot_missingness(missing.rename(columns=titles)), "learn:missing")
        complete = (~missing.any(axis=1)).sum()
        st.caption(
            f"{counted(complete, 'case is', 'cases are')} complete; the others are used too. "
            "Learning assumes that a value is not missing because of what it would have been."
        )
        st.subheader("Values", anchor=False)
        _values(cases, match)
    if any(cases.fixes.values()):
        st.button("Forget my fixes", on_click=settings.forget_fixes, args=(cases,))


def _columns(cases: Cases, match: ColumnMatch) -> None:
    net, table = match.network, match.table

    def save() -> None:
        changes: dict[str, str | None] = {}
        for row, cells in settings.value("columns")["edited_rows"].items():
            name = table["node"].iloc[int(row)]
            changes |= {at: None for at, node in cases.fixes["columns"].items() if node == name}
            if name in match.columns:
                changes.setdefault(str(match.columns[name]), None)
            if cells["column"] is not None:
                changes[cells["column"]] = name
        settings.fix(cases, "columns", changes)

    columns = [str(column) for column in cases.table]
    headers = {name: name.replace("_", " ").capitalize() for name in table}
    st.data_editor(
        table.assign(node=[node.title for node in net.nodes.values()]),
        column_config={
            **headers,
            "column": st.column_config.SelectboxColumn("Column", options=columns),
        },
        disabled=[name for name in table if name != "column"],
        hide_index=True,
        key=settings.key("columns"),
        on_change=save,
    )
    unused = f" Not used: {listing(match.unused)}." if match.unused else ""
    st.caption(md(f"Double-click in “Column” to choose another.{unused}"))


def _values(cases: Cases, match: ColumnMatch) -> None:
    nodes = match.network.nodes
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("In", match.columns, 0, lambda own: nodes[own].title, width=240)
        text = st.text_input("the value", placeholder="such as 0 or -9", width=160).strip()
        st.button(
            "means missing", disabled=not text, on_click=_map_value, args=(cases, name, text, None)
        )
    read = match.values[match.values["node"] == name].drop(columns="node")
    fixed = cases.fixes["values"].get(name, {})
    if fixed:
        fixes = (f"{value} means {meaning or 'missing'}" for value, meaning in fixed.items())
        st.caption(md(f"Your fixes: {'; '.join(fixes)}."))
    if len(read):
        shown = read.fillna({"state": "(missing)"}).set_axis(
            ["Written", "Read as", "Cells"], axis=1
        )
        st.dataframe(shown, hide_index=True, width="content")
