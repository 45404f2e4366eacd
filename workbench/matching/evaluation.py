"""An alignment measured against a reference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arguments import checked
from workbench.core.results import Result
from workbench.core.statistics import calibration
from workbench.core.words import counted
from workbench.matching.alignment import UNREVIEWED, Alignment

_KEY = ["source", "target", "relation"]
_BANDS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """``table`` has a row for each correspondence of either, with its ``outcome``: correct, wrong
    or missed. ``calibration`` sets probabilities against how often they came true.
    ``unjudged`` counts the narrower and broader rows, if the reference has none to judge by."""

    table: pd.DataFrame
    calibration: pd.DataFrame
    unjudged: int = 0

    def count(self, outcome: str) -> int:
        return int((self.table.outcome == outcome).sum())

    @property
    def precision(self) -> float:
        return self._share(self.count("wrong"))

    @property
    def recall(self) -> float:
        return self._share(self.count("missed"))

    @property
    def f1(self) -> float:
        return self._share((self.count("wrong") + self.count("missed")) / 2)

    def _share(self, errors: float) -> float:
        correct = self.count("correct")
        return correct / (correct + errors) if correct else 0.0

    @property
    def summary(self) -> str:
        scores = f"Precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}."
        return f"{scores} {self.caveat}".rstrip()

    @property
    def caveat(self) -> str:
        """What the scores leave out, if anything."""
        rows = counted(self.unjudged, "narrower or broader row is", "narrower or broader rows are")
        return f"{rows} not judged, since the reference has none." if self.unjudged else ""


@checked
def evaluate_alignment(alignment: Alignment, reference: Alignment) -> Evaluation:
    """Measure an ``alignment`` against a ``reference``, the true one, which may run either way.

    Returns a result with ``precision`` (the share of those found that are true), ``recall`` (the
    share of the true that were found) and their harmonic mean, ``f1``. Its ``table`` marks each
    correspondence as correct, wrong or missed, and ``calibration`` says for each band of
    probability how many pairs were true; ``workbench.matching.plots.plot_calibration`` draws that.

    A row is correct only with the reference's relation. A reference without narrower or broader
    rows says nothing of yours, unless it calls the same two entities equal.

    >>> import workbench as wb
    >>> found = wb.Alignment([("urn:a", "urn:x"), ("urn:b", "urn:z")])
    >>> wb.evaluate_alignment(found, wb.Alignment([("urn:a", "urn:x")])).summary
    'Precision 0.500, recall 1.000, F1 0.667.'
    """
    found = alignment.table.drop_duplicates(_KEY)
    truth = max(
        (way.table.drop_duplicates(_KEY) for way in (reference, reference.reversed())),
        key=lambda way: way.source.isin(found.source).sum() + way.target.isin(found.target).sum(),
    )
    unequal, total = found.relation.isin(["<", ">"]), len(found)
    if not truth.relation.isin(["<", ">"]).any():
        found = found[~unequal | _among(found.assign(relation="="), truth)]
        unequal[:] = False
    missed = truth[~_among(truth, found)].assign(outcome="missed", probability=np.nan)
    judged = found.assign(outcome=np.where(_among(found, truth), "correct", "wrong"))
    weighed = getattr(alignment, "candidates", found)
    weighed = pd.concat([weighed, found[unequal[found.index]]]).drop_duplicates(_KEY)
    weighed = weighed[weighed.status == UNREVIEWED]
    bands = calibration(_among(weighed, truth), weighed.probability, _BANDS)
    bands = bands.rename(columns={"predicted": "probability", "cases": "pairs"})
    return Evaluation(pd.concat([judged, missed], ignore_index=True), bands, total - len(found))


def _among(rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(rows[_KEY]).isin(pd.MultiIndex.from_frame(others[_KEY]))
