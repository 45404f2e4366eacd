"""What the paths on a command line hold."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.commands.terminal import say
from workbench.core import files
from workbench.core.reading import Loaded

NETWORKS = {".bif", ".xmlbif", ".bifxml", ".net", ".xdsl", ".dne", ".dnet"}
CONTEXTS = {".cxt", ".cex", ".slf"}
TABLES = {
    *(".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".parquet", ".arff"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
}
READING = ("columns", "missing", "text", "encoding", "sheet", "decimal", "separator")


def reported(loaded: Loaded) -> Loaded:
    """Print the report of a reading, and hand on what was read."""
    say(*wb.reading_report(loaded).lines())
    return loaded


def project_at(name: str) -> wb.Project:
    """A project by its folder, or by its name in the workspace."""
    return wb.Project(name) if Path(name).is_dir() else wb.Workspace().open(name)


def ontology_in(paths: list[str]) -> wb.Ontology:
    in_project = Path(paths[0]).is_dir()
    return reported(_part(paths[0], "ontology") if in_project else wb.load_ontology(paths))


def model_in(path: str) -> tuple[wb.Network, wb.Ontology | None]:
    """The network in a network file, an enriched ontology or a project, and the ontology if any."""
    if Path(path).is_dir():
        return _part(path, "network"), wb.Project(path).ontology
    if files.suffix(path) in NETWORKS:
        return reported(wb.load_network(path)), None
    onto = ontology_in([path])
    return wb.extract_network(onto), onto


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that were given, so that the library's defaults hold."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def table_in(path: str, options: Namespace, *, to_score: bool = False) -> Any:
    """A table, or the path itself where the library can stream it."""
    reading = given(options, *READING)
    if path.endswith(".parquet") and not reading:
        return path
    from workbench.tables import load_table, load_to_score

    return reported((load_to_score if to_score else load_table)(path, **reading))


def _part(folder: str, part: str) -> Any:
    if (value := wb.Project(folder).get(part)) is None:
        raise wb.WorkbenchError(f"The project in {folder} has no {part}. Add one in the app.")
    return value
