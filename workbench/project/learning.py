"""The cases that a project learns from, with the user's fixes and settings.

The project's ``learning`` part holds ``source``, ``closed_world``, the keywords of ``learn`` in
``options``, and ``fixes`` for each source.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.bayes.columns.cells import UNKNOWN, read_value
from workbench.bayes.model.network import Network, Node
from workbench.core.arguments import checked
from workbench.project.project import Project

ONTOLOGY, TABLE = "ontology", "table"


@dataclass(frozen=True, eq=False)
class Cases:
    """What to pass on: ``learn(network, cases.table, fixes=cases.fixes, **cases.options)``."""

    source: str
    table: pd.DataFrame
    fixes: dict[str, dict[str, Any]]
    options: dict[str, Any]


def sources(project: Project, network: Network) -> list[str]:
    """Where cases could come from, the default first."""
    bound = ONTOLOGY in project.parts and any(node.binding for node in network.nodes.values())
    return [TABLE] * (TABLE in project.parts) + [ONTOLOGY] * bound


@checked
def project_cases(project: Project, network: Network | None = None) -> Cases | None:
    """The cases that a ``project`` learns from, for its own network or for another ``network``.

    Returns them as ``.table``, with the ``.fixes`` and the ``.options`` of ``wb.learn`` that were
    chosen in the app, and their ``.source``: "table" or "ontology". None if there are no cases.

    >>> import workbench as wb
    >>> cases = wb.project_cases(wb.Project.create("study", parts=wb.load_example("cancer").parts))
    >>> cases.source, len(cases.table)
    ('ontology', 6)
    """
    network = project.network if network is None else network
    if not network or not (offered := sources(project, network)):
        return None
    chosen = project.get("learning", {}).get("source")
    return cases_from(project, network, chosen if chosen in offered else offered[0])


def cases_from(project: Project, network: Network, source: str) -> Cases:
    """The cases in one of the :func:`sources`."""
    settings = project.get("learning", {})
    if source == TABLE:
        table = project.get(TABLE)
    else:
        from workbench.bridge.binding.cases import case_table

        closed = settings.get("closed_world")
        table = case_table(project.get(ONTOLOGY), network, closed_world=closed)
    fixes = still_valid(settings.get("fixes", {}).get(source, {}), network)
    return Cases(source, table, fixes, settings.get("options", {}))


def with_fix(
    settings: Mapping[str, Any], source: str, kind: str, changes: Mapping[str, Any]
) -> dict[str, Any]:
    """The ``learning`` part with some ``columns``, ``values`` or ``missing`` fixes replaced."""
    by_source = settings.get("fixes", {})
    fixes = by_source.get(source, {})
    fixes = {**fixes, kind: {**fixes.get(kind, {}), **changes}}
    return {**settings, "fixes": {**by_source, source: fixes}}


def still_valid(fixes: Mapping[str, Any], network: Network) -> dict[str, dict[str, Any]]:
    """The fixes without those for nodes and states that have since gone."""
    nodes = network.nodes
    columns, values, missing = (fixes.get(kind, {}) for kind in ("columns", "values", "missing"))
    return {
        "columns": {at: name for at, name in columns.items() if name is None or name in nodes},
        "values": {
            name: _followed(nodes[name], mapped)
            for name, mapped in values.items()
            if name in nodes and mapped
        },
        "missing": {name: kinds for name, kinds in missing.items() if name in nodes and kinds},
    }


def _followed(node: Node, mapped: Mapping[str, Any]) -> dict[str, Any]:
    """Each value's meaning, traced through any renamings to a state that the node has now."""
    found = {}
    for value, meaning in mapped.items():
        for _ in mapped:
            if read_value(node, meaning)[0] != UNKNOWN:
                found[value] = meaning
                break
            meaning = mapped.get(meaning, meaning)
    return found
