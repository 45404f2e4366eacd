"""The diagnostics of a fit: each in a sentence, with its figures behind a fold."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.bayes import editing
from workbench.bayes.diagnostics import plots
from workbench.bayes.diagnostics.checks import Diagnostics
from workbench.bayes.model.network import draw_network
from workbench.ui import session, widgets
from workbench.ui.graph_view import graph_view
from workbench.ui.text import md

_PERCENT = st.column_config.NumberColumn(format="percent")
_FIGURES = st.column_config.NumberColumn(format="%.3g")
_DECIMAL = st.column_config.NumberColumn(format="%.1f")
_FORMATS = {
    **dict.fromkeys(("probability", "low", "high", "prior", "learned", "data", "change"), _PERCENT),
    **dict.fromkeys(("strength", "certainty"), _PERCENT),
    **dict.fromkeys(("bits", "p_value"), _FIGURES),
    **dict.fromkeys(("count", "cases", "log_likelihood", "objective", "behind"), _DECIMAL),
    **dict.fromkeys(("bic", "surprise"), _DECIMAL),
}
_LINKS_OFFERED = 3


def checks(found: Diagnostics) -> None:
    with st.spinner("Checking the tables"):
        verdicts = found.table.sort_values("attention", ascending=False, kind="stable")
    for check, attention, finding, advice in verdicts.to_numpy():
        with st.container(border=True, gap="xsmall"):
            badge = (
                ":orange-badge[:material/warning: Look]"
                if attention
                else ":green-badge[:material/check: Sound]"
            )
            st.markdown(f"{badge} **{check}.** {md(finding)}")
            st.caption(md(advice))
            widgets.folded("Details", _DETAILS[check], found, key=f"learn:{check}", type="compact")


def _titled(found: Diagnostics, table: pd.DataFrame) -> pd.DataFrame:
    titles = widgets.node_titles(found.fit.network)
    named = {"node", "parent", "child"}.intersection(table.columns)
    return table.assign(**{column: table[column].map(titles) for column in named})


def _show(found: Diagnostics, table: pd.DataFrame) -> None:
    if len(table):
        headers = {c: c.replace("_", " ").capitalize().replace("Bic", "BIC") for c in table}
        config = {headers[c]: look for c, look in _FORMATS.items() if c in headers}
        shown = _titled(found, table).rename(columns=headers)
        st.dataframe(shown, column_config=config, hide_index=True)


def _convergence(found: Diagnostics) -> None:
    _show(found, found.starts.assign(restart=found.starts["restart"] + 1))


def _support(found: Diagnostics) -> None:
    nodes, rows = found.fit.network.nodes, found.rows
    weak = rows["status"].isin(["thin", "unseen"]).groupby(rows["node"], sort=False).sum()
    titles = {
        name: nodes[str(name)].title + f" ({count} thin or unseen)" * bool(count)
        for name, count in weak.sort_values(ascending=False, kind="stable").items()
    }
    name = widgets.choose("Intervals of", titles)
    cells = found.intervals[found.intervals["node"] == name]
    widgets.chart(plots.plot_intervals(cells), "learn:intervals")
    st.caption(
        f"Bars are {found.level:.0%} credible intervals; in brackets, the cases in each row. "
        f"At most {plots.ROWS_DRAWN} rows are drawn."
    )
    _show(found, cells.drop(columns="node"))
    widgets.download_table("All tables with intervals", found.intervals, "intervals")


def _changes(found: Diagnostics) -> None:
    if found.changes.empty:
        widgets.link_to("design", "Enter an expert's table", "edit")
        return
    widgets.chart(plots.plot_changes(_titled(found, found.changes)), "learn:changes")
    _show(found, found.changes)


def _strength(found: Diagnostics) -> None:
    arcs = found.arcs
    widths = arcs.set_index(["parent", "child"])["strength"] / (arcs["strength"].max() or 1)
    drawing = draw_network(found.fit.network, strengths=widths.to_dict())
    graph_view(drawing, "learn:strengths", height=440)
    st.caption("A wider arc removes more of the uncertainty about its child.")
    _show(found, arcs)


def _dependence(found: Diagnostics) -> None:
    nodes = found.fit.network.nodes
    _show(found, found.dependence)
    st.caption("Each two nodes' cross table is compared with the one that the network implies.")
    with st.container(horizontal=True):
        for parent, child in found.dependence[["parent", "child"]][:_LINKS_OFFERED].to_numpy():
            label = md(f"Link {nodes[parent].title} → {nodes[child].title}")
            widgets.action(label, partial(_link, parent, child), f"learn:link:{parent}:{child}")


def _link(parent: str, child: str) -> None:
    edit = editing.add_arc(session.project().get("network"), parent, child)
    session.edit(edit.action, network=edit)
    session.notify(f"{edit.summary} Learn again to fill in the larger table.")


def _cases(found: Diagnostics) -> None:
    _show(found, found.least_likely)
    st.caption(
        "“Node” and “Value” name the finding that the rest of the case makes least likely. "
        "A table's rows count from 0, under its header."
    )
    widgets.chart(plots.plot_surprises(found.surprises), "learn:surprises")


_DETAILS = {
    "Convergence": _convergence,
    "Cases per row": _support,
    "Change from the prior": _changes,
    "Arc strength": _strength,
    "Unexplained dependence": _dependence,
    "Overall fit": lambda found: _show(found, found.scores),
    "Least likely cases": _cases,
    "Latent nodes": lambda found: _show(found, found.latent),
}
