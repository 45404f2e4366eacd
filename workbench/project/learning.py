"""The cases that a project learns from, with the user's fixes and settings.

The project's ``learning`` part holds ``source``, the keywords of ``learn`` in
``options``, and ``fixes`` for each source.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.bayes.model.network import Network
from workbench.core.arguments import checked
from workbench.project.fixes import matched_columns, still_valid
from workbench.project.following.fuzzy_terms import lost_nodes, lost_sentence
from workbench.project.project import Project

ONTOLOGY, TABLE = "ontology", "table"
TO_SCORE = "table_to_score"

_NOTICEABLE = 0.01


@dataclass(frozen=True, eq=False)
class Cases:
    """What to pass on: ``learn(network, cases.table, fixes=cases.fixes, **cases.options)``."""

    source: str
    table: pd.DataFrame
    fixes: dict[str, dict[str, Any]]
    options: dict[str, Any]


def sources(project: Project, network: Network) -> list[str]:
    """Where cases could come from, the default first."""
    bound = sum(node.binding is not None for node in network.nodes.values())
    found = (
        bound
        and ONTOLOGY in project.parts
        and len(lost_nodes(project.get(ONTOLOGY), network)) < bound
    )
    return [TABLE] * (TABLE in project.parts) + [ONTOLOGY] * bool(found)


def misfit(project: Project) -> str:
    """A sentence on the nodes that stand for things which the ontology lacks, if there are any."""
    onto, network = project.ontology, project.network
    return lost_sentence(onto, network) if onto is not None and network else ""


def learning_inputs(network: Network, cases: Cases) -> dict[str, Any]:
    """What the result "learn" depends on. ``network`` is the one that learning gave."""
    return {"network": network, "cases": [cases.table, cases.fixes], "settings": cases.options}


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
    """The cases in one of the :func:`sources`, or in the table that is only to be scored."""
    settings = project.get("learning", {})
    if source != ONTOLOGY:
        table = project.get(source)
    else:
        from workbench.bridge.binding.cases import case_table

        table = case_table(project.get(ONTOLOGY), network)
    fixes = still_valid(settings.get("fixes", {}).get(source, {}), network)
    return Cases(source, table, fixes, settings.get("options", {}))


def stale_nodes(network: Network, relearned: Network) -> list[str]:
    """The titles of the nodes to which learning again has given noticeably other tables."""
    pairs = ((node, relearned.nodes[name]) for name, node in network.nodes.items())
    return [node.title for node, new in pairs if abs(new.cpt - node.cpt).max() > _NOTICEABLE]


def with_fix(
    settings: Mapping[str, Any], source: str, kind: str, changes: Mapping[str, Any]
) -> dict[str, Any]:
    """The ``learning`` part with some ``columns``, ``values`` or ``missing`` fixes replaced."""
    by_source = settings.get("fixes", {})
    fixes = by_source.get(source, {})
    fixes = {**fixes, kind: {**fixes.get(kind, {}), **changes}}
    return {**settings, "fixes": {**by_source, source: fixes}}


def zero_columns(project: Project) -> list[str]:
    """The columns of the project's table in which 0 means missing."""
    values = project.get("learning", {}).get("fixes", {}).get(TABLE, {}).get("values", {})
    nodes = _readers(project)
    return [column for column in nodes if values.get(nodes[column], {}).get("0", "") is None]


def with_zeros(project: Project, columns: Collection[str]) -> dict[str, Any]:
    """The ``learning`` part in which 0 means missing in these columns, and in no others."""
    settings = project.get("learning", {})
    values = settings.get("fixes", {}).get(TABLE, {}).get("values", {})
    changes = {}
    for column, node in _readers(project).items():
        known = values.get(node, {})
        if column in columns:
            changes[node] = {**known, "0": None}
        elif known.get("0", "") is None:
            changes[node] = {value: state for value, state in known.items() if value != "0"}
    return with_fix(settings, TABLE, "values", changes)


def _readers(project: Project) -> dict[str, str]:
    """The node that reads each column of the table, or that would if it were suggested."""
    table, network = project.table, project.network
    nodes = {} if table is None else {str(column): str(column) for column in table}
    if nodes and network:
        fixes = cases_from(project, network, TABLE).fixes
        nodes |= {at: name for name, at in matched_columns(network, table, fixes).items()}
    return nodes
