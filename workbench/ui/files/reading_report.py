"""The report of a reading, as every page that takes a file shows it."""

import streamlit as st

from workbench.core.reading import reading_report
from workbench.ui.text import md


def show_reading(loaded: object) -> None:
    """Show what a reader dropped, changed or guessed, if anything. Many notes are folded."""
    if loaded is None or not (report := reading_report(loaded)):
        return
    lost = any(note.action == "dropped" for note in report.notes)
    icon = ":material/warning:" if lost else ":material/info:"
    if len(report) == 1:
        (st.warning if lost else st.info)(md(report.lines()[0]), icon=icon)
        return
    with st.expander(md(report.summary), expanded=lost and len(report) <= 5, icon=icon):
        table = report.table
        if table["file"].nunique() == 1:
            st.caption(md(report.notes[0].file))
            table = table.drop(columns="file")
        if len(table) > 12:
            st.dataframe(table.rename(columns=str.capitalize), hide_index=True)
            return
        for row in table.to_dict("records"):
            place = ", ".join(filter(None, (row.get("file"), row["place"])))
            where = f"**{md(place)}:** " if place else ""
            st.markdown(f":gray-badge[{md(row['action'])}] {where}{md(row['what'])}")
