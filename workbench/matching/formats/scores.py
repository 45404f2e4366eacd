"""Matchers' scores as probabilities."""

import numpy as np
import pandas as pd

from workbench.core.reading import note
from workbench.core.words import counted

_ANOTHER_SCALE, _PERCENT = 2, 100


def as_probabilities(scores: pd.Series) -> pd.Series:
    """Bring written scores between 0 and 1. What is no number stays, to be refused by its row."""
    scores = scores.astype("str").str.replace(",", ".").astype(object)
    numbers = pd.to_numeric(scores, errors="coerce").astype(float)
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) and (unstated := int(scores.isna().sum())):
        note("guessed", f"{counted(unstated, 'row has', 'rows have')} no score, so 1 is assumed.")
    if len(numbers) and numbers.median() > _ANOTHER_SCALE:
        top = max(numbers.max(), _PERCENT)
        note("guessed", f"The scores reach {numbers.max():g}, so all are divided by {top:g}.")
        numbers = numbers / top
        scores[numbers.index] = numbers
    for beyond, end in ((numbers[numbers > 1], 1.0), (numbers[numbers < 0], 0.0)):
        if len(beyond):
            which = counted(len(beyond), "score lies", "scores lie")
            which += f" beyond {end:g}, as far as {max(beyond, key=abs):g}"
            note("changed", f"{which}. Each counts as {end:g}.")
            scores[beyond.index] = end
    return scores
