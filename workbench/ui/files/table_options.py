"""The form with which a user corrects how a table was read."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.core.files import Source, file_name
from workbench.tables import sheet_names
from workbench.ui.controls.fields import choose
from workbench.ui.text import md

TABLE_HINT = "CSV, Excel, OpenDocument, SPSS, Stata, SAS, ARFF or Parquet, a row for each case."
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "header": (
        "The first row holds",
        {True: "Names of the columns", False: "A case like the others"},
    ),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "separator": (
        "Cells are parted by",
        {",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Bars", " ": "Spaces"},
    ),
    "encoding": (
        "Encoding, if letters look wrong",
        {
            "utf-8": "Unicode (UTF-8)",
            "utf-16": "Unicode (UTF-16)",
            "cp1252": "Western European (Windows-1252)",
            "mac_roman": "Western European (Mac)",
            "cp850": "Western European (DOS)",
            "cp1250": "Central European (Windows-1250)",
            "iso8859_2": "Central European (ISO 8859-2)",
            "cp1257": "Baltic (Windows-1257)",
            "cp1254": "Turkish (Windows-1254)",
            "cp1251": "Cyrillic (Windows-1251)",
            "koi8_r": "Cyrillic (KOI8-R)",
            "cp1253": "Greek (Windows-1253)",
            "cp1255": "Hebrew (Windows-1255)",
            "cp1256": "Arabic (Windows-1256)",
            "cp1258": "Vietnamese (Windows-1258)",
            "cp874": "Thai (Windows-874)",
            "gb18030": "Chinese, simplified (GB18030)",
            "cp950": "Chinese, traditional (Big5)",
            "cp932": "Japanese (Shift JIS)",
            "cp949": "Korean (Windows-949)",
        },
    ),
}
_OF_TEXT = ("separator", "encoding")


def table_options(
    source: Source, options: Mapping[str, Any], read: Callable[..., object], key: str
) -> None:
    """Offer the keywords of ``load_table``, now at ``options``. ``read`` gets the chosen ones."""
    sheets = _sheets(source)
    offered = [name for name in _CHOICES if not (sheets and name in _OF_TEXT)]

    def submit() -> None:
        state = st.session_state
        state[f"{key}:open"] = False  # Or the form would hide what it has changed.
        read(
            **{name: state[f"{key}:{name}"] for name in offered},
            sheet=state.get(f"{key}:sheet") or None if len(sheets) > 1 else None,
            columns=state[f"{key}:columns"].strip().splitlines() or None,
        )

    menu = st.popover("Not read as you meant?", key=f"{key}:open", on_change="rerun")
    with menu, st.form(key, border=False):
        if len(sheets) > 1:
            label, chosen = "Sheets (several are stacked)", options.get("sheet")
            st.multiselect(label, sheets, chosen, key=f"{key}:sheet", placeholder="Decide for me")
        beside = st.container(horizontal=True, width=540)
        for name in offered:
            label, titles = _CHOICES[name]
            titles = {None: "Decide for me", **titles}
            with beside:
                choose(label, titles, options.get(name), key=f"{key}:{name}", width=260)
        names = "\n".join(options.get("columns") or ())
        st.text_area("Column names, one on each line", names, key=f"{key}:columns")
        st.form_submit_button(f"Read {md(file_name(source))} again", on_click=submit)


def _sheets(source: Source) -> list[str]:
    """A file that cannot be opened has had its error shown already."""
    try:
        return sheet_names(source)
    except WorkbenchError:
        return []
