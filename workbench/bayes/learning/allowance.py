"""What a fit adds to its intervals, at whatever step learning ends."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from workbench.bayes.columns.encoding import Encoder
from workbench.bayes.inference.engine.flat_network import Model
from workbench.bayes.model.origin import Misfit


class Allowance:
    """The misfits of one step's tables, measured when first asked for. A project keeps no rows."""

    made_from = ("misfits",)

    def __init__(self, misfits: dict[str, Misfit] | Callable[[], dict[str, Misfit]]) -> None:
        self._misfits = misfits

    @property
    def misfits(self) -> dict[str, Misfit]:
        if callable(self._misfits):
            self._misfits = self._misfits()
        return self._misfits


def allowance(encoder: Encoder, model: Model, frame: pd.DataFrame | None) -> Allowance | None:
    return None if frame is None else Allowance(partial(_measured, encoder, model, frame))


def _measured(encoder: Encoder, model: Model, frame: pd.DataFrame) -> dict[str, Misfit]:
    from workbench.bayes.learning.misfit import misfits  # Most learning need not wait for SciPy.

    return misfits(encoder, model, frame)
