"""The table's columns as a codebook to fill in, with the terms that follow from it."""

from functools import partial

import streamlit as st

from workbench.bridge.from_table.codebook import Codebook
from workbench.bridge.from_table.plan import Plan
from workbench.core.errors import listing
from workbench.fuzzy.plots import plot_memberships
from workbench.tables.cells import number_text
from workbench.tables.columns import KINDS
from workbench.ui import widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, grid
from workbench.ui.start import choices
from workbench.ui.text import md

_FIELDS = {
    "kind": "Read as",
    "label": "Label",
    "unit": "Unit",
    "normal": "Normal",
    "range": "Plausible",
    "values": "Codes",
    "missing": "Means missing",
}


def codebook_grid(plan: Plan | None) -> None:
    """Without a plan, as when a column cannot be read, it shows only what was typed."""
    names, book = list(choices.table()), choices.chosen()["codebook"]

    def save(cells: dict[Place, str]) -> None:
        changes: Codebook = {}
        for (row, column), text in cells.items():
            changes.setdefault(names[row], {})[list(_FIELDS)[column - 1]] = text or ""
        choices.describe(changes)

    columns = [Column("Column"), Column(_FIELDS["kind"], options=list(KINDS), optional=True)]
    columns += [Column(title, str.strip) for title in list(_FIELDS.values())[1:]]
    rows = [_row(name, book.get(name, {}), plan) for name in names]
    grid("Columns", [*columns, Column("Terms or states")], rows, save, "start:columns")


def _row(name: str, texts: dict[str, str], plan: Plan | None) -> list[str]:
    shown, states = {field: texts.get(field, "") for field in _FIELDS}, ""
    if plan:
        found = plan.variables[name]
        shown |= {"kind": found.kind, "label": found.label, "unit": found.entry.unit}
        shown["range"] = " to ".join(map(number_text, found.range or ()))
        states = ", ".join(found.states) or " ".join(found.notes).partition(". ")[0]
        states = "It names the cases." if name == plan.key else states
    return [name, *(text.replace("\n", "; ") for text in shown.values()), states]


def doubts(plan: Plan) -> None:
    """What deserves a second look, with one click for codes that seem to mean missing."""
    if not plan.notes:
        return
    lines = (f"**{md(column)}:** {md(said)}" for column, _, said in plan.notes)
    st.warning("  \n".join(lines), icon=":material/warning:")
    if codes := {found.column: found.doubtful for found in plan.modelled if found.doubtful}:
        marks = " or ".join(sorted({mark for own in codes.values() for mark in own}))
        label = f"Yes, {marks} means missing in {listing(codes)}"
        widgets.action(md(label), partial(choices.count_as_missing, codes), "start:missing")


def terms_chart(plan: Plan) -> None:
    if not (titles := {found.column: found.label for found in plan.modelled if found.terms}):
        return
    wanted, keep, key = fields.draft("start:plotted", None)
    found = plan.variables[wanted if wanted in titles else next(iter(titles))]
    fields.choice("Show the terms of", titles, found.column, keep, key, width=280)
    quantity = f"{found.label} ({found.entry.unit})" if found.entry.unit else found.label
    values = plan.cases[found.column].dropna()
    widgets.chart(plot_memberships(found.terms, values=values, quantity=quantity), "start:terms")
