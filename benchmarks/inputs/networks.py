"""Networks, rows drawn from them, and their twins in pyAgrum."""

from typing import Any

import numpy as np
import pandas as pd
import pyagrum as gum

import workbench as wb
from benchmarks.harness import DATA
from workbench.bayes.model.network import Network


def published(name: str) -> Network:
    return wb.load_network(DATA / "networks" / "bif" / f"{name}.bif.gz")


def sample(network: Network, rows: int, seed: int = 0, missing: float = 0.0) -> pd.DataFrame:
    """Rows of text drawn from the network, with a share of the cells blank."""
    generator, columns = np.random.default_rng(seed), {}
    drawn: dict[str, Any] = {}
    for name in network.order:
        node = network.nodes[name]
        edges = node.cpt[tuple(drawn[parent] for parent in node.parents)].cumsum(-1)
        drawn[name] = (generator.random((rows, 1)) * edges[..., -1:] >= edges[..., :-1]).sum(-1)
        codes = np.where(generator.random(rows) < missing, -1, drawn[name])
        columns[name] = pd.array(node.states, "str").take(codes, allow_fill=True)
    return pd.DataFrame(columns)[list(network.nodes)]


def findings(table: pd.DataFrame) -> list[dict[str, str]]:
    """Each row without its blanks."""
    rows = table.to_dict("records")
    return [{name: cell for name, cell in row.items() if isinstance(cell, str)} for row in rows]


def agrum_twin(network: Network) -> Any:
    """The same tables to the last bit, in a pyAgrum that uses one thread."""
    gum.setNumberOfThreads(1)
    twin = gum.BayesNet()
    for node in network.nodes.values():
        twin.add(gum.LabelizedVariable(node.name, "", list(node.states)))
    for node in network.nodes.values():
        for parent in reversed(node.parents):
            twin.addArc(parent, node.name)
        twin.cpt(node.name).fillWith(node.cpt.ravel().tolist())
    return twin
