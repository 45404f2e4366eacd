"""Loading the project's table of cases, with a remedy for a file that is not read as meant."""

from typing import Any

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.core.files import Source, file_name
from workbench.core.words import counted
from workbench.tables import StrayValues, load_table
from workbench.ui import session, widgets
from workbench.ui.text import md

_FILE, _FAULT, _OPTIONS = "table:file", "table:fault", "table:options"
_HEADERS = {None: "Decide for me", True: "Names of the columns", False: "A case like the others"}
_DECIMALS = {None: "Decide for me", ".": "Point (1.5)", ",": "Comma (1,5)"}


def table_input(*, folded: bool = False) -> None:
    """An upload box, folded away once the project has a table."""
    project, fault = session.project(), st.session_state.get(_FAULT)
    table, title = project.table, "Load a table of cases"
    if table is not None:
        name = md(project.get("table_name", "Table"))
        title = f"{name}: {counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
    with st.expander(
        title, expanded=bool(fault) or (table is None and not folded), icon=":material/table:"
    ):
        hint = "CSV, TSV, Excel or Parquet, with a row for each case."
        for source in widgets.choose_files("Table of cases", "table:upload", hint=hint):
            st.session_state[_FILE], st.session_state[_OPTIONS] = source, {}
            _read()
            st.rerun()
        if isinstance(fault, StrayValues):
            _stray_values(fault)
        elif fault:
            widgets.show_error(fault)
        if _FILE in st.session_state:
            _reading_options()
        if table is not None:
            st.dataframe(table[:5].rename(columns=str), hide_index=True)


def _read(**changes: Any) -> None:
    source: Source = st.session_state[_FILE]
    project, options = session.project(), st.session_state[_OPTIONS]
    options.update(changes)
    try:
        table = load_table(source, **options)
    except WorkbenchError as error:
        st.session_state[_FAULT] = error
        return
    st.session_state.pop(_FAULT, None)
    name, learning = file_name(source), {**project.get("learning", {}), "source": "table"}
    project.save(f"Loaded {name}", table=table, table_name=name, learning=learning)


def _stray_values(fault: StrayValues) -> None:
    st.warning("These cells hold words in columns of numbers. The table is not loaded yet.")
    st.dataframe(fault.cells, hide_index=True)
    remedies = {
        "Treat them as missing": {"missing": list(fault.cells["value"].unique())},
        "Keep them, to sort out before learning": {"text": list(fault.cells["column"].unique())},
    }
    with st.container(horizontal=True):
        for label, remedy in remedies.items():
            st.button(label, on_click=_read, kwargs=remedy)


def _reading_options() -> None:
    with st.popover("Not read as you meant?"), st.form("table:form", border=False):
        options = {
            "header": widgets.choose("The first row holds", _HEADERS),
            "columns": st.text_area("Column names, one on each line").strip().splitlines() or None,
            "decimal": widgets.choose("Decimal mark", _DECIMALS),
            "sheet": st.text_input("Sheet of the workbook").strip() or None,
        }
        if st.form_submit_button("Read it again"):
            _read(**options)
            st.rerun()
