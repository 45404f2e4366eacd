"""Loading a table, with a remedy for a file that is not read as meant."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.core.files import Source, file_name
from workbench.core.words import counted
from workbench.tables import StrayValues, load_table
from workbench.ui import session, widgets
from workbench.ui.files.reading_report import show_reading
from workbench.ui.files.table_options import TABLE_HINT, table_options
from workbench.ui.text import md

Use = Callable[[pd.DataFrame, str, bool], None]
"""Gets a table, the name of its file, and whether that same file was in use already."""

_PROJECT_TABLE = "table"


@dataclass
class _Reading:
    """The file that was chosen last, which can be read again with other ``options``."""

    source: Source
    use: Use
    load: Callable[..., pd.DataFrame]
    options: dict[str, Any] = field(default_factory=dict)
    fault: WorkbenchError | None = None
    used: bool = False

    def read(self, **changes: Any) -> None:
        self.options |= changes
        try:
            table = self.load(self.source, **self.options)
        except WorkbenchError as error:
            self.fault = error
            return
        self.use(table, file_name(self.source), self.used)
        self.fault, self.used = None, True

    def mend(self, keyword: str, value: object) -> None:
        self.read(**{keyword: value})


def table_file(
    label: str, key: str, use: Use, in_view: str, load: Callable[..., pd.DataFrame] = load_table
) -> None:
    """An upload box for a table. ``load`` takes the options of ``load_table``."""

    def take(source: Source) -> None:
        st.session_state[f"{key}:reading"] = reading = _Reading(source, use, load)
        reading.read()

    widgets.upload(label, key, take, in_view=in_view, hint=TABLE_HINT)
    reading: _Reading | None = st.session_state.get(f"{key}:reading")
    with st.container():
        if reading and reading.fault:
            _fault(reading, reading.fault, key)
        if reading and (reading.fault or file_name(reading.source) == in_view):
            form = f"{key}:form:{file_name(reading.source)}"
            table_options(reading.source, reading.options, reading.read, form)


def source_of(key: str) -> Source:
    """The file that was last chosen in the :func:`table_file` with this key."""
    return st.session_state[f"{key}:reading"].source


def table_input(*, folded: bool = False) -> None:
    """The project's table of cases. The box is folded away once there is one."""
    project, reading = session.project(), st.session_state.get(f"{_PROJECT_TABLE}:reading")
    table, title, name = project.table, "Load a table of cases", ""
    if table is not None:
        name = project.get("table_name", "Table")
        title = f"{md(name)}: {counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
    wanted = bool(reading and reading.fault) or (table is None and not folded)
    with st.container():
        with st.expander(title, expanded=wanted, icon=":material/table:"):
            table_file("Table of cases", _PROJECT_TABLE, _keep, name)
            if table is not None:
                st.dataframe(table[:5].rename(columns=str), hide_index=True)
        show_reading(table)


def _keep(table: pd.DataFrame, name: str, again: bool) -> None:
    learning = {**session.project().get("learning", {}), "source": "table"}
    save, note = (session.revise, f"Read {name} again") if again else (session.edit, f"Load {name}")
    save(note, table=table, table_name=name, learning=learning)


def _fault(reading: _Reading, fault: WorkbenchError, key: str) -> None:
    if not isinstance(fault, StrayValues):
        ways = {way.keyword: partial(reading.mend, way.keyword) for way in fault.remedies}
        widgets.show_error(fault, key, **ways)
        return
    words, columns = (list(fault.cells[name].unique()) for name in ("value", "column"))
    widgets.remedy(
        f"{file_name(reading.source)} is not loaded yet: these cells hold words in columns of "
        "numbers.",
        {
            "Treat them as missing": partial(reading.read, missing=words),
            "Keep them, to sort out before learning": partial(reading.read, text=columns),
        },
        key,
    )
    st.dataframe(fault.cells, hide_index=True)
