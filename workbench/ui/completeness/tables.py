"""The overview by relation, the cross table, and the comparison with an earlier version."""

from typing import Any

import streamlit as st

import workbench as wb
from workbench.completeness.contexts.relations import TITLES
from workbench.completeness.overview import compare_versions
from workbench.completeness.plots import plot_cross_table, plot_overview
from workbench.core.words import counted
from workbench.fca.formats import to_cxt
from workbench.project import completeness as stored
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View, checked, read_table

_MARKED = 10
_LISTED = 5_000
_FIGURES: dict[str, Any] = {
    "relation": "Relation",
    "objects": "Objects",
    "attributes": "Attributes",
    "facts": "Known",
    "likely_missing": "Likely missing",
    "threshold": st.column_config.NumberColumn("Threshold p", format="%.3f"),
    "indicator": "Indicator Fs",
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
    table, suggestions = view.overview.table, view.overview.suggestions
    widgets.chart(plot_overview(table))
    st.dataframe(table.replace({"relation": TITLES}), column_config=_FIGURES, hide_index=True)
    widgets.download_table("All suggestions, as CSV", suggestions, "suggestions")


def cross_table_panel(view: View) -> None:
    view.name_relation()
    report, context = view.report, view.report.context
    left, right = st.columns(2)
    objects, attributes = (
        column.multiselect(
            title,
            names[:_LISTED].tolist(),
            key=f"completeness:{title}:{view.key}",
            placeholder="Those of the best suggestions",
        )
        for column, title, names in [
            (left, "Objects", context.objects),
            (right, "Attributes", context.attributes),
        ]
    )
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
    widgets.chart(
        plot_cross_table(signs, report.table.head(min(report.likely_missing + 2, _MARKED)))
    )
    widgets.download("The whole table, as .cxt", lambda: to_cxt(context), view.relation, ".cxt")


def versions_panel(view: View) -> None:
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
            f"**{added} added and {total['removed']:,} removed.** "
            f"Likely missing: {total['likely_missing_before']:,} then, "
            f"{total['likely_missing_after']:,} now."
        )
        st.dataframe(changes.replace({"relation": TITLES}), column_config=_CHANGES, hide_index=True)
    if st.button("Keep this version for comparison", icon=":material/bookmark:"):
        session.project().save("Keep a version", **{part: view.subject})
        st.rerun()
    widgets.file_part("Earlier version", part, wb.load_ontology if from_ontology else read_table)
