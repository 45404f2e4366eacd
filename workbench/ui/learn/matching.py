"""The cases before learning: where they come from, how they fit the nodes, and what is missing."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.bayes.columns import ColumnMatch, missing_cells
from workbench.bayes.columns.cells import BLANK, OTHER_VALUES, OUT_OF_RANGE
from workbench.bayes.columns.reasoned import questions, remarks
from workbench.bayes.diagnostics.plots import plot_missingness
from workbench.bayes.model.network import Network, Node
from workbench.bridge.binding.unstated import silent_nodes
from workbench.core.errors import WorkbenchError, listing
from workbench.core.words import counted
from workbench.project.learning import ONTOLOGY, TABLE, Cases, sources
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, grid
from workbench.ui.design.remedies import widen_ranges
from workbench.ui.design.unstated import unstated_choice
from workbench.ui.learn import settings
from workbench.ui.table_input import table_input
from workbench.ui.text import md

_SOURCES = {ONTOLOGY: "The ontology's individuals", TABLE: "The table"}
_VALUES_OFFERED = 8
_MISSING = -1
_NODE, _VALUE = "learn:node in hand", "learn:value in hand"


def source_choice(net: Network, cases: Cases) -> None:
    if len(offered := sources(session.project(), net)) > 1:
        save, key = settings.saving("source")
        st.segmented_control(
            "Learn from",
            offered,
            default=cases.source,
            required=True,
            format_func=_SOURCES.__getitem__,
            **fields.bound(key, cases.source, save),
        )
    if cases.source == ONTOLOGY:
        _unstated_choices([n for n in silent_nodes(net) if n.name not in questions(cases.table)])
    else:
        _weights_choice(cases)
    table_input(folded=True)


def _unstated_choices(nodes: list[Node]) -> None:
    for node in nodes:
        unstated_choice(session.project().get(ONTOLOGY), node)


def _weights_choice(cases: Cases) -> None:
    columns = {
        str(name): f"as many cases as {name} says" for name in cases.table.select_dtypes("number")
    }
    fields.choice(
        "Each row counts as",
        {None: "one case"} | columns,
        cases.options.get("weights"),
        partial(settings.set_option, "Each row counts as", "weights"),
        "learn:weights",
        width=360,
    )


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
        advice = "Choose one under Cases. Otherwise a table that is filled in is kept as it is."
        st.warning(md(f"No column stands for {listing(absent)}. {advice}"))
    for name, found in match.problems.groupby("node", sort=False):
        node, kinds = net.nodes[str(name)], list(found["problem"].unique())
        fate = (
            "Left alone, they count as missing"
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
                dropped = {"missing": {name: kinds}}
                note = f"Treat the odd values of {node.title} as missing"
                drop = partial(settings.fix, cases, dropped, note)
                widgets.action("Treat all as missing", drop, f"learn:drop:{name}")
                if OUT_OF_RANGE in kinds:
                    widen = partial(_take_in, node, cases.table[match.columns[node.name]])
                    widgets.action("Widen the range to use them", widen, f"learn:range:{name}")


def _take_in(node: Node, column: pd.Series) -> None:
    ends = [
        *pd.to_numeric(column, errors="coerce").dropna().agg(["min", "max"]),
        *(node.plausible or ()),
    ]
    widen_ranges({node.name: (min(ends), max(ends))})


def _value_choice(cases: Cases, node: Node, text: str, count: int, suggestion: object) -> None:
    def save(place: int) -> None:
        _map_value(cases, node.name, text, None if place == _MISSING else node.states[place])

    fields.choice(
        md(f"“{text}” ({count:,}×) means"),
        {_MISSING: "(missing)", **dict(enumerate(node.states))},
        None,
        save,
        f"learn:value:{node.name}:{text}",
        placeholder=f"Perhaps {suggestion}" if isinstance(suggestion, str) else "Choose",
        width=190,
    )


def _map_value(cases: Cases, node: str, text: str, meaning: str | None) -> None:
    note = f"Read “{text}” as {meaning or 'missing'}"
    settings.fix(cases, {"values": {node: {text: meaning}}}, note)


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
        widgets.action("Forget my fixes", partial(settings.forget_fixes, cases))


def _columns(cases: Cases, match: ColumnMatch) -> None:
    net, table = match.network, match.table

    def save(cells: dict[Place, str | None]) -> None:
        changes: dict[str, str | None] = {}
        for (row, _), column in cells.items():
            name, chosen = table["node"].iloc[row], settings.fixes_now(cases, "columns")
            before = [at for at, node in chosen.items() if node == name]
            if name in match.columns and str(match.columns[name]) not in chosen:
                before.append(str(match.columns[name]))
            changes = dict.fromkeys(before) | changes | ({column: name} if column else {})
        settings.fix(cases, {"columns": changes}, "Choose another column")

    offered = Column("Column", options=[str(column) for column in cases.table], optional=True)
    columns = [
        offered if n == "column" else Column(n.replace("_", " ").capitalize()) for n in table
    ]
    shown = table.assign(node=[node.title for node in net.nodes.values()]).astype(object)
    rows = shown.where(shown.notna(), None).to_numpy().tolist()
    grid("Columns of the nodes", columns, rows, save, "learn:columns")
    if match.unused:
        st.caption(md(f"Not used: {listing(match.unused)}."))


def _values(cases: Cases, match: ColumnMatch) -> None:
    titles = widgets.node_titles(match.network, match.columns)

    def in_hand() -> str:
        chosen = fields.drafted(_NODE)
        return chosen if chosen in titles else next(iter(titles))

    def mark() -> None:
        if not (text := fields.drafted(_VALUE, "")):
            raise WorkbenchError("Type the value first.")
        _map_value(cases, in_hand(), text, None)
        fields.forget(_VALUE)

    name = in_hand()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.choice("In", titles, name, *fields.draft(_NODE, None)[1:], width=240)
        fields.text(
            "the value", *fields.draft(_VALUE, ""), placeholder="such as 0 or -9", width=160
        )
        widgets.action("means missing", mark)
    with st.container(horizontal=True, gap="xsmall"):
        for value, meaning in cases.fixes["values"].get(name, {}).items():
            widgets.action(
                md(f"{value} means {meaning or 'missing'}"),
                partial(settings.forget_value, cases, name, value),
                f"learn:forget:{name}:{value}",
                icon=":material/close:",
                help="Remove this fix",
            )
    read = match.values[match.values["node"] == name].drop(columns="node")
    if len(read):
        shown = read.fillna({"state": "(missing)"}).set_axis(
            ["Written", "Read as", "Cells"], axis=1
        )
        st.dataframe(shown, hide_index=True, width="content")
