"""What the user has said about the project's table. It is the part ``start``, edited in steps."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.bridge.from_table import codebook_for, planned_network, planned_ontology
from workbench.bridge.from_table.codebook import Codebook, Entry, read_codebook
from workbench.bridge.from_table.plan import Plan, named_columns, plan_table
from workbench.bridge.from_table.variables import variable
from workbench.core.errors import WorkbenchError
from workbench.core.files import Source, file_name
from workbench.core.reading import Note, recording
from workbench.core.words import unique_name
from workbench.project.learning import ONTOLOGY
from workbench.project.workspace import Workspace
from workbench.ui import session
from workbench.ui.table_input import source_of

PART, UNTITLED = "start", "Untitled"


def begin() -> None:
    """Open a project with nothing in it, unless this one is such."""
    if any(part in session.project().parts for part in ("ontology", "network", "table")):
        session.switch_to(Workspace().create(UNTITLED))


def table() -> pd.DataFrame:
    return named_columns(session.project().get("table"))


def chosen() -> dict[str, Any]:
    """The choices, without any about a column that has gone."""
    said, columns = session.project().get(PART, {}), list(table())
    return {
        "population": said.get("population") or "Case",
        **{role: said[role] if said.get(role) in columns else None for role in ("target", "key")},
        "codebook": {c: texts for c, texts in said.get("codebook", {}).items() if c in columns},
    }


def plan() -> Plan:
    return session.cached(plan_table)(session.project().get("table"), **chosen())


def codebook_notes() -> list[Note]:
    return [Note(*row) for row in session.project().get(PART, {}).get("notes", [])]


def take_table(frame: pd.DataFrame, name: str, again: bool) -> None:
    """Keep a table with the codebook in its workbook, and call a new project after it."""
    project, parts = session.project(), {"table": frame, "table_name": name}
    with recording(name) as notes:
        found = codebook_for(frame, None, source_of(PART))
    if found:
        said = project.get(PART, {}) if again else {}
        book = _merged(found, said.get("codebook", {}))
        parts[PART] = {**said, "codebook": book, "notes": list(map(list, notes))}
    save, step = (session.revise, f"Read {name} again") if again else (session.edit, f"Load {name}")
    save(step, **parts)
    if project.name.rstrip("0123456789 ") == UNTITLED:
        project.rename(unique_name(Path(name).stem, Workspace().names().values()))


def take_codebook(source: Source) -> None:
    with recording(file_name(source)) as notes:
        book = _merged(chosen()["codebook"], read_codebook(source, table()))
    changes = {"codebook": book, "notes": list(map(list, notes))}
    session.update(PART, changes, f"Use the codebook {file_name(source)}")


def choose(role: str, step: str, value: str | None) -> None:
    session.update(PART, {role: value}, step)


def describe(changes: Codebook) -> None:
    """Change some fields of the codebook, unless a column could not be read by them."""
    now, frame = chosen(), table()
    book = _merged(now["codebook"], changes)
    for column in changes:
        variable(column, frame[column], Entry.of(book[column]), target=column == now["target"])
    session.update(PART, {"codebook": book}, f"Describe {', '.join(changes)}")


def count_as_missing(codes: Mapping[str, tuple[str, ...]]) -> None:
    book = chosen()["codebook"]
    known = {column: book.get(column, {}).get("missing", "") for column in codes}
    describe({c: {"missing": "; ".join(filter(None, (known[c], *codes[c])))} for c in codes})


def build() -> None:
    """Make the ontology and its network, in one step."""
    project, planned = session.project(), plan()
    if planned.target is None:
        raise WorkbenchError("Choose the column to predict first.")
    onto = planned_ontology(planned, project.name)
    told = (Note(project.get("table_name", "The table"), *row) for row in planned.notes)
    session.edit(
        "Build from the table",
        ontology=replace(onto, reading=tuple(told)),
        network=planned_network(planned, onto).replace(name=project.name),
        learning={**project.get("learning", {}), "source": ONTOLOGY},
    )


def _merged(book: Codebook, changes: Codebook) -> Codebook:
    return {column: book.get(column, {}) | changes.get(column, {}) for column in book | changes}
