"""The overview by relation, the cross table, and the comparison with an earlier version."""

from typing import Any

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.completeness.contexts.relations import TITLES
from workbench.completeness.overview import compare_versions
from workbench.completeness.plots import plot_cross_table, plot_overview
from workbench.completeness.ranking.tuning import TUNING
from workbench.completeness.report import ArrowCounts, Report
from workbench.core.words import counted
from workbench.fca.formats import to_cxt
from workbench.project import completeness as stored
from workbench.tables import table_bytes
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View, checked, read_table
from workbench.ui.completeness.suggestions import likely, name_the_cap
from workbench.ui.controls import fields
from workbench.ui.text import md

_MARKED = 10
_LISTED = 5_000
_COUNTED_UNASKED = 200_000_000
"""Cells, up to which counting the arrows takes about a second."""
_EXPORTED_ARROWS = 2_000_000
_FIGURES: dict[str, Any] = {
    "relation": "Relation",
    "objects": "Objects",
    "attributes": "Attributes",
    "facts": "Known",
    "likely_missing": "Likely missing",
    "threshold": st.column_config.NumberColumn("Threshold p", format="%.3f"),
    "indicator": st.column_config.NumberColumn(
        "Indicator Fs",
        help="Merdygeev and Dambaeva's figure. It grows with the amount of structure, so judge "
        "completeness by the likely missing facts.",
    ),
}
_CHANGES: dict[str, Any] = {
    "relation": "Relation",
    "added": "Added",
    "removed": "Removed",
    "foreseen": st.column_config.NumberColumn(
        "Foreseen", help="Added facts that were among the earlier version's suggestions."
    ),
    "likely_missing_before": "Missing then",
    "likely_missing_after": "Missing now",
    "indicator_before": "Fs then",
    "indicator_after": "Fs now",
}


def overview_panel(view: View) -> None:
    view.name_cut()
    table, suggestions = view.overview.table, likely(view.overview.suggestions)
    widgets.chart(plot_overview(table))
    st.dataframe(table.replace({"relation": TITLES}), column_config=_FIGURES, hide_index=True)
    if len(suggestions):
        accepted = suggestions.index.isin(view.review.among(suggestions, "accepted").index)
        label = f"{counted(len(suggestions), 'suggestion')}, as CSV"
        widgets.download_table(label, suggestions.assign(accepted=accepted), "suggestions")
    name_the_cap(view.overview)


def cross_table_panel(view: View) -> None:
    view.name_cut()
    view.name_relation()
    report, context = view.report, view.report.context
    with st.container(horizontal=True, vertical_alignment="center"):
        _arrows(view)
    left, right = st.columns(2)
    with left:
        objects = _some_of("Objects", context.objects, view.key)
    with right:
        attributes = _some_of("Attributes", context.attributes, view.key)
    signs = report.cross_table(objects or None, attributes or None)
    if signs.empty:
        st.info("This relation has no cells.")
        return
    st.caption(
        f"{len(signs):,} of {context.shape[0]:,} objects and {signs.shape[1]:,} of "
        f"{context.shape[1]:,} attributes.  \n"
        "**×** known · **↙** every object with strictly more attributes has this one · "
        "**↗** the object has every broader attribute · **↕** both · **?** a top suggestion"
    )
    marked = report.table[report.table["probability"] >= TUNING.faint]
    widgets.chart(plot_cross_table(signs, marked.head(_MARKED)))
    with st.container(horizontal=True):
        widgets.download("The whole table, as .cxt", lambda: to_cxt(context), view.relation, ".cxt")
        corner = signs.reset_index(names="object", allow_duplicates=True)
        widgets.download_table("What is in view, as CSV", corner, view.relation)


def _some_of(title: str, names: pd.Index, key: str) -> list[Any]:
    key, label = f"completeness:{title}:{key}", title
    if len(names) > _LISTED:
        fields.text(f"{title} that contain", *fields.draft(f"{key}:part", ""))
        part = fields.drafted(f"{key}:part", "")
        found = names[names.astype("str").str.contains(part, case=False, regex=False)]
        label += f" (the first {_LISTED:,} of {len(found):,})" * (len(found) > _LISTED)
        names = found[:_LISTED].append(pd.Index(fields.drafted(key, [])))
    titles = {name: str(name) for name in names.tolist()}
    hint = "Those of the best suggestions"
    return fields.choices(label, titles, *fields.draft(key, []), placeholder=hint)


def _arrows(view: View) -> None:
    report, (objects, attributes) = view.report, view.report.context.shape
    asked, ask, _ = fields.draft(f"completeness:arrows:{view.key}", False)
    if objects * attributes > _COUNTED_UNASKED and not asked:
        widgets.action("Count the arrows of the whole table", lambda: ask(True))
        return
    counts = _counted_arrows(view.key, _report=report)
    st.markdown(
        f"The whole table has arrows in **{counted(sum(counts), 'cell')}**: {counts.down:,} only "
        f"↙, {counts.up:,} only ↗ and {counts.both:,} ↕."
    )
    if sum(counts) > _EXPORTED_ARROWS:
        st.caption(
            f"A download holds up to {_EXPORTED_ARROWS:,}, so download those in view, below."
        )
    elif sum(counts):
        name = f"{view.relation} arrows"
        widgets.download("Arrows, as CSV", lambda: table_bytes(report.arrows, ".csv"), name, ".csv")


@session.cached
def _counted_arrows(context: str, _report: Report) -> ArrowCounts:
    """By the context's fingerprint, since no verdict changes an arrow."""
    return _report.arrow_counts


def versions_panel(view: View) -> None:
    view.name_cut()
    from_ontology = isinstance(view.subject, wb.Ontology)
    part = stored.EARLIER_ONTOLOGY if from_ontology else stored.EARLIER_TABLE
    earlier = session.project().get(part)
    if earlier is None:
        st.info("Choose an earlier version, or keep this one to compare later versions with.")
    else:
        changes = session.cached(compare_versions)(checked(earlier), view.overview)
        total = changes.sum(numeric_only=True)
        added = counted(total["added"], "fact was", "facts were")
        st.markdown(
            f"**{added} added and {total['removed']:,} removed** since the earlier version, "
            f"{md(stored.subject_title(earlier))}. "
            f"Likely missing: {total['likely_missing_before']:,} then, "
            f"{total['likely_missing_after']:,} now."
        )
        st.dataframe(changes.replace({"relation": TITLES}), column_config=_CHANGES, hide_index=True)
    widgets.action(
        "Keep this version for comparison",
        lambda: session.edit("Keep a version", **{part: view.subject}),
        icon=":material/bookmark:",
    )
    widgets.file_part("Earlier version", part, wb.load_ontology if from_ontology else read_table)
