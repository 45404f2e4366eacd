"""Predictions for cases that a network had not seen, and the figures that judge them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.decisions.net_benefit import net_benefit
from workbench.bayes.diagnostics import scores
from workbench.bayes.diagnostics.baselines import BOOSTING, LOGISTIC
from workbench.bayes.diagnostics.resampling import calibration_slope, figure_table
from workbench.bayes.model.network import Floats, Node
from workbench.bayes.structure.dependence import Codes
from workbench.core import statistics
from workbench.core.arguments import Name, Share, checked
from workbench.core.errors import UnknownName, listing
from workbench.core.results import Result

CRISP, MAJORITY = "crisp bins", "majority"


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    """Held-out predictions for the rows that have the target, by model.

    A model is an evidence method, ``crisp bins``, a baseline or ``majority``; the first is the
    default wherever one can be named. Rows that a model could not score take the majority's answer.
    ``columns`` are those that served as evidence. ``lacking`` are those among which the nodes were
    chosen, but which the table no longer has. Rows with the same number in ``owners`` are one
    patient's. With ``repeats``, each row is there so many times, at that share of its weight.
    """

    target: Node
    index: pd.Index
    truth: Codes
    folds: Codes
    chances: Mapping[str, Floats]
    unscored: Mapping[str, int]
    refitted: tuple[str, ...]
    columns: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()
    weights: Floats | None = None
    groups: str | None = None
    owners: Codes | None = None
    repeats: int = 1

    @cached_property
    def table(self) -> pd.DataFrame:
        place, counts = self._place(None), self._sizes[None]
        rows = [
            {
                "model": model,
                **scores.scores(self.truth, chances, self.weights),
                "calibration_slope": calibration_slope(
                    self.truth == place, chances[:, place], counts
                )[0],
                "unscored": self.unscored[model],
            }
            for model, chances in self.chances.items()
        ]
        table = pd.DataFrame(rows)
        # The majority ranks no row above another; its shares differ only between folds.
        table.loc[table["model"] == MAJORITY, ["auc", "calibration_slope"]] = 0.5, np.nan
        return table

    @checked
    def figures(self, state: Name | None = None, threshold: Share = 0.5) -> pd.DataFrame:
        """Every figure of every model, with its 95% interval from ``low`` to ``high``.

        A case is called positive if its probability of ``state``, by default the rarest, reaches
        the ``threshold``. ``difference`` is the figure less the first model's, with its own ends.
        """
        owners = np.arange(len(self.truth)) if self.owners is None else self.owners
        models = {model: own for model, own in self.chances.items() if model != MAJORITY}
        return figure_table(self.truth, models, self._sizes, owners, self._place(state), threshold)

    @property
    def _sizes(self) -> Floats:
        return np.ones(len(self.truth)) if self.weights is None else self.weights

    def _place(self, state: str | None) -> int:
        return self.target.index(self.rarest_state if state is None else state)

    @property
    def accuracy(self) -> float:
        return float(self.table["accuracy"].iloc[0])

    @property
    def log_loss(self) -> float:
        return float(self.table["log_loss"].iloc[0])

    @property
    def cases(self) -> float:
        return len(self.truth) if self.weights is None else float(self.weights.sum())

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval for the accuracy (Agresti and Coull)."""
        cases = self.cases + 4
        share = (self.accuracy * self.cases + 2) / cases
        return 1.96 * (share * (1 - share) / cases) ** 0.5

    @property
    def summary(self) -> str:
        together = f" Rows with the same {self.groups!r} stayed together." * bool(self.groups)
        chosen = (
            f" The figure may be too good: the nodes were chosen from more columns, and the table "
            f"lacks {listing(self.lacking, most=3)}. Pass the whole table."
        )
        dealt = f" The cases were dealt {self.repeats} times." * (self.repeats > 1)
        headline = self._headline("cases that it had not seen")
        return f"{headline}{together}{dealt}{chosen if self.lacking else ''}"

    @property
    def _commonest_share(self) -> float:
        return float(self.table.set_index("model")["accuracy"][MAJORITY])

    def _headline(self, cases: str) -> str:
        accuracy = self.table.set_index("model")["accuracy"]
        rivals = ""
        if LOGISTIC in accuracy:
            rivals = (
                f", {LOGISTIC} {accuracy[LOGISTIC]:.1%} and {BOOSTING} {accuracy[BOOSTING]:.1%}"
            )
        return (
            f"On {self.cases:,.0f} {cases}, the network got "
            f"{self.target.title} right {self.accuracy:.1%} of the time, give or take "
            f"{self.margin * 100:.1f} points. The commonest answer alone gets "
            f"{self._commonest_share:.1%}{rivals}. The network read "
            f"{listing(dict.fromkeys(self.columns)) or 'no other column'}."
        )

    @property
    def rarest_state(self) -> str:
        """The state that curves show by default, since it is usually the one to be detected."""
        counts = np.bincount(self.truth, self.weights)
        return self.target.states[np.where(counts > 0, counts, np.inf).argmin()]

    def predictions(self, model: str | None = None) -> pd.DataFrame:
        """Each row's probabilities, indexed by its label, its fold and its true state."""
        truth = np.array(self.target.states)[self.truth]
        levels = [self.index.to_flat_index(), self.folds + 1, truth]
        rows = pd.MultiIndex.from_arrays(levels, names=["row", "fold", "true"])
        return pd.DataFrame(self._of(model), rows, list(self.target.states))

    def confusion(self, model: str | None = None) -> pd.DataFrame:
        return scores.confusion(self.truth, self._of(model), self.target.states, self.weights)

    def roc(self, state: str | None = None) -> pd.DataFrame:
        """Each model's ROC curve for one state against the rest."""
        return self._curves(scores.roc_curve, state)

    def calibration(self, state: str | None = None) -> pd.DataFrame:
        """Each model's predicted probabilities of one state, beside how often it came true."""
        return self._curves(statistics.calibration, state)

    def decision_curve(
        self, state: str | None = None, thresholds: Sequence[float] | None = None
    ) -> pd.DataFrame:
        """Each model's net benefit of acting on a state from each threshold, or each percent."""
        return self._curves(partial(net_benefit, thresholds=thresholds), state)

    def _curves(self, curve: Any, state: str | None) -> pd.DataFrame:
        place = self._place(state)
        curves = {
            model: curve(self.truth == place, chances[:, place], weights=self.weights)
            for model, chances in self.chances.items()
            if model != MAJORITY
        }
        return pd.concat(curves, names=["model"]).reset_index("model").reset_index(drop=True)

    def _of(self, model: str | None) -> Floats:
        if model is not None and model not in self.chances:
            raise UnknownName("model", model, self.chances)
        return self.chances[model or next(iter(self.chances))]


def group_numbers(frame: pd.DataFrame, groups: Hashable | None) -> Codes:
    """A number for each row, shared by those of one group."""
    own = np.arange(len(frame))
    if groups is None:
        return own
    if groups not in frame:
        raise UnknownName("column", groups, map(str, frame))
    codes = pd.factorize(frame[groups])[0]
    return np.where(codes < 0, own + len(frame), codes)
