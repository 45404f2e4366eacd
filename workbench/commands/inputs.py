"""What the paths on a command line hold."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.commands.terminal import say
from workbench.core import files

NETWORKS = {".bif", ".xmlbif", ".bifxml", ".net", ".xdsl", ".dne", ".dnet"}
CONTEXTS = {".cxt", ".cex", ".slf"}
TABLES = {".csv", ".tsv", ".txt", ".data", ".xlsx", ".xls", ".ods", ".parquet"}
READING = ("columns", "missing", "text", "encoding", "sheet", "decimal")


def project_at(name: str) -> wb.Project:
    """A project by its folder, or by its name in the workspace."""
    return wb.Project(name) if Path(name).is_dir() else wb.Workspace().open(name)


def ontology_in(paths: list[str]) -> wb.Ontology:
    onto = _part(paths[0], "ontology") if Path(paths[0]).is_dir() else wb.load_ontology(paths)
    problems = [f"{kind}: {entity}: {reason}" for kind, entity, reason in onto.problems.to_numpy()]
    say(*problems[:5], f"and {len(problems) - 5:,} more problems" if len(problems) > 5 else "")
    return onto


def model_in(path: str) -> tuple[wb.Network, wb.Ontology | None]:
    """The network in a network file, an enriched ontology or a project, and the ontology if any."""
    if Path(path).is_dir():
        return _part(path, "network"), wb.Project(path).ontology
    if files.suffix(path) in NETWORKS:
        return wb.load_network(path), None
    onto = ontology_in([path])
    return wb.extract_network(onto), onto


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that were given, so that the library's defaults hold."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def table_in(path: str, options: Namespace, *, blank_rows: bool = False) -> Any:
    """A table, or the path itself where the library can stream it."""
    reading = given(options, *READING)
    return (
        path
        if path.endswith(".parquet") and not reading
        else wb.load_table(path, blank_rows=blank_rows, **reading)
    )


def _part(folder: str, part: str) -> Any:
    if (value := wb.Project(folder).get(part)) is None:
        raise wb.WorkbenchError(f"The project in {folder} has no {part}. Add one in the app.")
    return value
