"""Decision curves (Vickers and Elkin, Medical Decision Making 26, 2006)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from workbench.bayes.model.network import Floats
from workbench.core.errors import WorkbenchError


def net_benefit(
    true: NDArray[np.bool_],
    chances: Floats,
    weights: Floats | None = None,
    thresholds: ArrayLike | None = None,
) -> pd.DataFrame:
    """What acting from each threshold upwards gains for each case, beside acting on all.

    A case that is found counts 1, and a false alarm minus the odds of the threshold.
    """
    at = np.arange(1, 100) / 100 if thresholds is None else np.array(thresholds, float).ravel()
    if not ((at >= 0) & (at < 1)).all():
        raise WorkbenchError("A threshold is a probability from 0 to below 1.")
    order = np.argsort(chances)
    shares = np.ones(len(true)) if weights is None else weights
    shares = (shares / shares.sum())[order]
    found, alarms = (
        np.append((shares * kind)[::-1].cumsum()[::-1], 0) for kind in (true[order], ~true[order])
    )
    first, odds = np.searchsorted(chances[order], at), at / (1 - at)
    columns = {
        "threshold": at,
        "net_benefit": found[first] - odds * alarms[first],
        "act_on_all": found[0] - odds * alarms[0],
    }
    return pd.DataFrame(columns)
