"""Nodes that say whether another node was measured, and so read that node's column.

A missing cell is no evidence. Where a user holds that leaving a test out says something, a second
node carries that, and "not known yet" stays apart from "not measured".
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.columns.cells import STATE, CellReader, Column
from workbench.bayes.inference.engine.evidence_batch import MISSING, Codes
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node

MEASURED = "yes"
STATES = MEASURED, "no"


def watcher(name: str) -> Node:
    """The node that says whether the node ``name`` was measured."""
    return Node(f"{name} measured", STATES, comment=f"No, if a case has no value for {name}.")


def watched(network: Network) -> Mapping[str, str]:
    """By watcher, the node that it watches. Kept with the network, since each query asks."""
    kept, nodes = vars(network), network.nodes
    if "_watched" not in kept:
        pairs = (origin.recipe(network) or origin.Recipe()).watched.items()
        kept["_watched"] = {
            name: source
            for name, source in pairs
            if name in nodes and source in nodes and {*nodes[name].states} == {*STATES}
        }
    return kept["_watched"]


def implied(network: Network, known: Collection[str]) -> dict[str, str]:
    """The findings which say that the ``known`` nodes were measured."""
    pairs = watched(network).items()
    return {name: MEASURED for name, source in pairs if source in known and name not in known}


@dataclass(frozen=True)
class WatchReader(CellReader):
    """Reads "no" where ``source`` finds a blank. A value that it cannot use was still measured."""

    source: CellReader = field(kw_only=True)

    def read(self, cells: Any, *, counting: bool = True) -> Column:
        codes = self.source.read(cells, counting=False).codes
        blank = codes == MISSING
        blank[list(self.source.remarks(cells, codes))] = False
        counts = len(blank) - int(blank.sum()), int(blank.sum())
        tally = {(STATE, "", state): count for state, count in zip(STATES, counts, strict=True)}
        places = np.array([*map(self.node.index, STATES)], np.int32)
        return Column(places[blank.astype(int)], np.empty(0), tally)

    def finding(self, value: object) -> str:
        return self.node.states[self.read(pd.array([value], object)).codes[0]]

    def remarks(self, cells: Any, codes: Codes) -> dict[int, str]:
        return {}
