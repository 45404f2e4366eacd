"""Every check on a fit, each computed when it is first asked for."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.sources import Table, Weights, in_memory, sample_rows, weights_of
from workbench.bayes.diagnostics import arcs, outliers, table_rows, verdicts
from workbench.bayes.diagnostics.identifiability import (
    Information,
    latent_nodes,
    measure_information,
)
from workbench.bayes.learning.expectation import TrainingData
from workbench.bayes.learning.fit import Fit, as_learned
from workbench.bayes.model.crisp import crisp_network
from workbench.bayes.model.network import Floats
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.results import Result
from workbench.core.statistics import entropy

_CASES_LISTED = 10


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostics(Result):
    """``table`` has a row for each check: whether it needs attention, what it found, what to do.

    The other attributes are the DataFrames behind those sentences. Tuned tables do not claim to
    describe the cases, so the checks of arcs, overall fit and outliers look at the counted ones.
    """

    fit: Fit
    _cases: pd.DataFrame
    _fixes: Fixes | None
    level: float

    @cached_property
    def table(self) -> pd.DataFrame:
        fit, net = self.fit, self.fit.network
        found = {
            "Convergence": verdicts.convergence(fit, self.starts),
            "Cases per row": verdicts.support(net, self.rows),
            "Change from the prior": verdicts.priors(net, self.changes),
            "Arc strength": verdicts.strength(net, self.arcs),
            "Unexplained dependence": verdicts.dependence(net, self.dependence),
            "Overall fit": verdicts.overall(self.scores),
            "Least likely cases": verdicts.outliers(self.surprises),
            "Latent nodes": verdicts.hidden(net, self.latent),
        }
        listed = [(check, *verdict) for check, verdict in found.items() if verdict]
        return pd.DataFrame(listed, columns=["check", *verdicts.Verdict._fields])

    @property
    def summary(self) -> str:
        flagged = self.table.loc[self.table["attention"], "check"]
        if flagged.empty:
            return f"All {len(self.table)} checks look sound."
        verb = "needs" if len(flagged) == 1 else "need"
        return f"{len(flagged)} of {len(self.table)} checks {verb} a look: {listing(flagged)}."

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            return super()._repr_html_()

    @cached_property
    def starts(self) -> pd.DataFrame:
        """Where each start ended."""
        last = self.fit.restarts.groupby("restart").last().reset_index()
        return last.assign(behind=last["objective"].max() - last["objective"])

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The cases behind each row of each table: enough, thin, unseen or frozen."""
        return table_rows.support(self.fit, self._information.shares)

    @cached_property
    def intervals(self) -> pd.DataFrame:
        """Each probability with its expected count and credible interval, in the tables' order."""
        return table_rows.intervals(self.fit, self._information.shares, self.rows, self.level)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """How far the rows that were filled in beforehand moved, and which the cases contradict."""
        return table_rows.prior_changes(self.fit, self._information.shares)

    @cached_property
    def arcs(self) -> pd.DataFrame:
        return arcs.arc_strengths(self.fit.counted, self._information.shares)

    @cached_property
    def dependence(self) -> pd.DataFrame:
        states, counts = self._states()
        # Its cross tables are products of two columns, so each carries the root of a row's weight.
        roots = np.sqrt(counts)[:, None]
        return arcs.unexplained_dependence(
            self.fit.counted.network, {n: roots * w for n, w in states.items()}
        )

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Log-likelihood and BIC (higher is better) of the network, and of its nodes unlinked."""
        fit = self.fit.counted
        nodes = [node for node in fit.network.nodes.values() if node.name not in fit.fixed]
        free = sum(node.cpt.size - node.cpt.size // len(node.states) for node in nodes)
        states, weights = self._states()
        totals = {name: weights @ shares for name, shares in states.items() if shares.any()}
        alone = -sum(map(entropy, totals.values())) * fit.cases / weights.sum()
        table = pd.DataFrame(
            {
                "model": ["network", "no arcs"],
                "log_likelihood": [fit.log_likelihood, alone],
                "parameters": [free, sum(len(counts) - 1 for counts in totals.values())],
            }
        )
        penalty = table["parameters"] * math.log(fit.cases) / 2
        return table.assign(bic=table["log_likelihood"] - penalty)

    @cached_property
    def surprises(self) -> pd.DataFrame:
        """Every case's log-likelihood, and how unusual that is."""
        return outliers.surprises(self.fit.counted, self._cases, self._fixes)

    @cached_property
    def least_likely(self) -> pd.DataFrame:
        return outliers.least_likely(
            self.fit.counted, self._cases, self._fixes, self.surprises, _CASES_LISTED
        )

    @cached_property
    def latent(self) -> pd.DataFrame:
        return latent_nodes(self.fit.counted, self._information)

    @cached_property
    def _information(self) -> Information:
        # Crisp bins, since a value between two states is known, and no information is missing.
        net = crisp_network(self.fit.counted.network)
        sample = sample_rows(self._cases, sum(node.cpt.size for node in net.nodes.values()))
        data = TrainingData(net, sample, self._fixes)
        return measure_information(self.fit.counted, net, data, weights_of(sample))

    def _states(self) -> tuple[dict[str, Floats], Floats]:
        """For a sample of the rows, their shares in each node's states, and their weights."""
        net = self.fit.counted.network
        width = sum(len(node.states) for node in net.nodes.values())
        sample = sample_rows(self._cases, width)
        return state_weights(net, sample, self._fixes), weights_of(sample)


@checked
def diagnose(
    fit: Fit,
    table: Table,
    *,
    weights: Weights = None,
    fixes: Fixes | None = None,
    level: float = 0.95,
) -> Diagnostics:
    """Say how far a learned network can be trusted, and what to do about each weakness.

    Args:
        ``fit``: The whole result of ``learn``, not only its network.
        ``table``: The cases that it was learned from.
        ``weights``: Those of the rows; by default the ones that it was learned with.
        ``fixes``: Corrections to the columns and values; by default the ones it was learned with.
        ``level``: That of the credible intervals, between 0 and 1.

    Returns a result whose ``.table`` has a row for each check, with ``attention``, ``finding`` and
    ``advice``. The DataFrames behind it are ``.starts``, ``.rows``, ``.intervals``, ``.changes``,
    ``.arcs``, ``.dependence``, ``.scores``, ``.surprises``, ``.least_likely`` and ``.latent``.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> coin = wb.Network([wb.Node("coin", ["heads", "tails"])])
    >>> throws = pd.DataFrame({"coin": ["heads"] * 30 + ["tails"] * 10})
    >>> checks = wb.diagnose(wb.learn(coin, throws), throws)
    >>> checks.intervals[["state", "low", "high"]].round(2)
       state   low  high
    0  heads  0.60  0.86
    1  tails  0.14  0.40
    """
    if not 0 < level < 1:
        raise WorkbenchError(f"The level of an interval lies between 0 and 1, so not {level:g}.")
    frame = in_memory(table, fit.weights if weights is None else weights)
    if len(frame) != fit.rows:
        raise WorkbenchError(
            f"The network was learned from {fit.rows:,} rows, and this table has {len(frame):,}. "
            "Pass the same table."
        )
    if not math.isclose(total := weights_of(frame).sum(), fit.cases):
        raise WorkbenchError(
            f"The network was learned from {fit.cases:,.10g} cases, and these weights add up to "
            f"{total:,.10g}. Pass the same weights."
        )
    return Diagnostics(fit, frame, as_learned(fit, fixes=fixes)[1].get("fixes"), level)
