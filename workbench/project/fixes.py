"""The user's fixes to a source of cases, as the network can use them now."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from workbench.bayes.columns.cells import UNKNOWN, read_value
from workbench.bayes.columns.encoding import Encoder
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError


def matched_columns(
    network: Network, table: pd.DataFrame | None, fixes: Mapping[str, Any]
) -> dict[str, str]:
    """The column that each node reads. None has one while the match is in dispute."""
    try:
        found = Encoder(network, [] if table is None else list(table.columns), fixes).columns
    except WorkbenchError:
        return {}
    return {name: str(column) for name, column in found.items()}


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
