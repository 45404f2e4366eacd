"""The statistics that several subjects share."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

BIT = float(np.log(2))
"""One bit, in nats."""


def entropy(counts: NDArray[np.number], axis: int = -1) -> NDArray[np.float64]:
    """The nats that it takes to tell all the counted cases apart along an axis.

    Probabilities count as one case, so they give their own entropy.

    >>> (entropy(np.array([[0.5, 0.5], [5, 5], [9, 0]])) / BIT).round(9).tolist()
    [1.0, 10.0, 0.0]
    """
    from scipy.special import xlogy  # Slow to import, and a query needs none of this.

    totals = counts.sum(axis=axis)
    return xlogy(totals, totals) - xlogy(counts, counts).sum(axis=axis)


def calibration(
    hits: ArrayLike, chances: ArrayLike, bins: int = 10, *, weights: ArrayLike | None = None
) -> pd.DataFrame:
    """For each band of predicted probability, its mean and the share of cases that came true.

    >>> calibration([False, True, True], [0.2, 0.4, 1.0], bins=2)
       predicted  observed  cases
    0        0.3       0.5      2
    1        1.0       1.0      1
    """
    cases = pd.DataFrame({"predicted": np.asarray(chances, float), "observed": np.asarray(hits)})
    bands = np.minimum(cases["predicted"] * bins, bins - 1) // 1
    sizes = pd.Series(np.ones(len(cases), int) if weights is None else np.asarray(weights))
    totals = cases.mul(sizes, axis=0).assign(cases=sizes).groupby(bands).sum()
    totals[list(cases)] = totals[list(cases)].div(totals["cases"], axis=0)
    return totals.reset_index(drop=True)
