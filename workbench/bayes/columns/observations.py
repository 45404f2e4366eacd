"""A table's cells as arrays, node by node, for the work that counts rather than infers."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.model.network import Floats, Network
from workbench.tables.columns import numbers_in


def state_weights(
    network: Network,
    table: pd.DataFrame,
    fixes: Fixes | None = None,
    only: Collection[str | None] | None = None,
) -> dict[str, Floats]:
    """Rows by states, for each node with a column. A row sums to 1, or to 0 if it is unusable."""
    skipped = () if only is None else network.nodes.keys() - only
    encoder = Encoder(network, list(table.columns), fixes, skipped)
    cases, numbers = encoder.encode(table, counting=False)[0], model_of(network).numbers
    return {n: cases.degrees(numbers[n], len(network.nodes[n].states)) for n in encoder.columns}


def measurements(
    network: Network,
    table: pd.DataFrame,
    fixes: Fixes | None = None,
    only: Collection[str] | None = None,
) -> dict[str, Floats]:
    """The numbers in each node's column; NaN where a cell is no number, or was marked missing."""
    skipped = () if only is None else network.nodes.keys() - only
    encoder = Encoder(network, list(table.columns), fixes, skipped)
    found = {name: numbers_in(table[column]) for name, column in encoder.columns.items()}
    if fixed := [name for name, own in encoder.readers.items() if own.replacements or own.dropped]:
        for name, weights in state_weights(network, table, fixes, fixed).items():
            found[name] = np.where(weights.any(axis=1), found[name], np.nan)
    return found
