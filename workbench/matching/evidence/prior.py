"""From a candidate's evidence to its probability before any rule is applied."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.core.sparse import Floats

FITTED: Mapping[str, float] = {
    "base": -3.5,
    "likeness": 3.6,
    "complete": 2.0,
    "sole_kind": 2.1,
    "outranked": -5.4,
    "outranked_twice": -4.0,
    "unmatched_ends": -2.4,
    "apart": -1.9,
}
"""A logistic regression on OAEI's references; ``benchmarks/matching_fit.py`` repeats it."""

CHOSEN: Mapping[str, float] = {"identifiers": 5.0, "content": 2.5, "instances": 1.0}
"""Set by judgement, since those references hold too little of this evidence to fit."""


def log_odds(evidence: pd.DataFrame, fitted: Mapping[str, float] = FITTED) -> Floats:
    weights = {**fitted, **CHOSEN}
    return evidence.assign(base=1)[list(weights)].to_numpy(float) @ np.array([*weights.values()])
