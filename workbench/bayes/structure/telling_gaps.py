"""The columns whose missing cells say something about the target."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Floats
from workbench.bayes.structure.tuning import TUNING
from workbench.core.statistics import entropy


def with_gaps(frame: pd.DataFrame) -> list[str]:
    """The columns that are missing in a handful of rows, and known in another."""
    missing = frame.isna().sum()
    return missing.index[np.minimum(missing, len(frame) - missing) >= TUNING.handful].tolist()


def telling_gaps(frame: pd.DataFrame, classes: Floats) -> list[str]:
    """Those whose gaps go with the classes by more than chance allows, the most telling first."""
    known = np.isfinite(classes)
    codes, names, gains = classes[known].astype(int), with_gaps(frame), {}
    whole = np.bincount(codes)
    for name in names:
        gaps = np.bincount(codes, frame[name].isna().to_numpy()[known])
        gains[name] = entropy(whole) - entropy(gaps) - entropy(whole - gaps)
    price = np.count_nonzero(whole) - 1 + math.log(len(names) or 1) + 2 * TUNING.link_margin
    return sorted((name for name in names if gains[name] > price), key=lambda name: -gains[name])
