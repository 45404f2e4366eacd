"""What learning found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.columns import ColumnMatch
from workbench.bayes.columns.cells import OUT_OF_RANGE
from workbench.bayes.inference.engine.flat_network import Flags, Model
from workbench.bayes.learning.allowance import Allowance
from workbench.bayes.learning.expectation import Sums
from workbench.bayes.learning.unreached import unreached_rows
from workbench.bayes.model import origin, support
from workbench.bayes.model.network import Floats, Network
from workbench.bayes.model.node import Node, is_uniform
from workbench.core.errors import listing
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.fuzzy.term_names import SLOPE_NAMES
from workbench.tables.columns import names_counts

LIKELIHOOD, PREDICTION = "likelihood", "prediction"
_LEAST_SHOWN = 0.1
"""What a case tells of a node that it does not show, through its neighbours, at the least."""


def reading_advice(network: Network) -> str:
    """A sentence on how the learned tables were fitted, and so on how to read them."""
    if (target := origin.tuned_for(network)) is None:
        return "The tables were counted: each row gives the frequencies among its cases."
    title = network.nodes[target].title if target in network.nodes else target
    return (
        f"The tables were tuned to predict {title}: a row weighs a finding beside all the others, "
        "and is not its frequency."
    )


class Step(NamedTuple):
    """The tables after one iteration of one start, and how well they fit."""

    restart: int
    iteration: int
    log_likelihood: float
    objective: float


class Candidate(NamedTuple):
    """One start's latest tables, with the E-step under them."""

    step: Step
    model: Model
    sums: Sums
    converged: bool


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """The best tables so far. ``initial`` is the network that was given.

    What EM raises is the log-likelihood plus the logarithm of the prior, which never falls.
    ``hidden`` names the nodes with no observed cell, and ``kept`` those of them whose tables were
    left as they were. ``cases`` is what the rows' ``weights`` add up to, and ``share`` says how
    much work is done. ``objective`` is ``"prediction"`` if the tables were then ``tuned_for`` a
    target, under the ``ridge`` that held-out cases chose; ``history`` is still that of counting.
    """

    stands_for = "network"

    initial: Network
    match: ColumnMatch
    hidden: tuple[str, ...]
    share: float
    _best: Candidate
    _steps: list[Step]
    _taken: int
    _prior: Floats
    _index: pd.Index | None
    kept: tuple[str, ...]
    cases: float
    weights: Any
    _free: Mapping[str, Flags]
    _remarks: tuple[str, ...] = ()
    tuned_for: str | None = None
    ridge: float | None = None
    _tuning: bool = False
    _untuned: Fit | None = None
    _allowance: Allowance | None = None
    _settings: Mapping[str, Any] | None = None

    @cached_property
    def network(self) -> Network:
        model, given = self._best.model, self.initial
        tables = {n: cpt for n, cpt in model.split(model.tables).items() if n not in self.fixed}
        for name, (rows, expert) in self._unreached.items():
            tables[name] = np.where(rows[..., None], expert, tables[name])
        learned = {*origin.learned_nodes(given), *tables}
        drafts = {name: expert for name, (_, expert) in self._unreached.items()}
        fitted = origin.mark_learned(given, self.match.network.with_tables(tables), learned, drafts)
        fitted = support.with_cases(fitted, {name: self._cases_behind(name) for name in tables})
        fitted = origin.with_tuned_for(fitted, self.tuned_for)
        fitted = origin.with_misfits(fitted, self._allowance.misfits if self._allowance else {})
        return origin.with_guessed(fitted, (name for name in self.hidden if name in tables))

    @property
    def from_cases_alone(self) -> Network:
        """The network without the unreached rows, which other programs may have learned."""
        model = self._best.model
        tables = model.split(model.tables)
        return self.network.with_tables({name: tables[name] for name in self._unreached})

    @cached_property
    def _unreached(self) -> dict[str, tuple[Flags, Floats]]:
        """By node, the rows that stay as an expert gave them, and the expert's table."""
        model, found = self._best.model, {}
        before = origin.unlearned(self.initial).nodes
        for name, cpt in model.split(model.tables).items():
            node = self.initial.nodes[name]
            if not (node.latent or node.prior_strength or is_uniform(before[name])):
                rows = unreached_rows(before[name].cpt, cpt, self.counts[name])
                # Unsmoothed, every row ends in the proportions of its counts.
                rows &= self.pseudo_counts[name].all(axis=-1) | ~self.counts[name].any(axis=-1)
                if (rows := rows & self._free[name].all(axis=-1)).any():
                    found[name] = rows, before[name].cpt
        return found

    def _cases_behind(self, name: str) -> Floats:
        """For each row, the cases that showed the node's state, and those of an expert's prior."""
        node, free = self.initial.nodes[name], self._free[name].any(axis=-1)
        if name in self._unreached:
            free = free & ~self._unreached[name][0]
        shown = max(self.match.observed(name) / self.rows, _LEAST_SHOWN)
        if not set(self.hidden).isdisjoint(node.parents):  # No case says which row is its own.
            shown = _LEAST_SHOWN
        cases = self.counts[name].sum(axis=-1) * shown
        if node.prior_strength:
            cases = cases + self.pseudo_counts[name].sum(axis=-1)
        return np.where(free, cases, np.nan)

    @cached_property
    def fixed(self) -> frozenset[str]:
        """The nodes whose tables did not change."""
        return frozenset([*self.kept, *(n.name for n in self.initial.nodes.values() if n.frozen)])

    @property
    def counted(self) -> Fit:
        """The fit before any tuning, whose tables are the frequencies of the cases."""
        return self if self._untuned is None else self._untuned

    @property
    def objective(self) -> str:
        return LIKELIHOOD if self.tuned_for is None else PREDICTION

    @property
    def rows(self) -> int:
        return self.match.rows

    @property
    def log_likelihood(self) -> float:
        return self._best.step.log_likelihood

    @property
    def converged(self) -> bool:
        return self._best.converged

    @property
    def stopped(self) -> bool:
        """Whether there was more to do."""
        return self.share < 1

    @property
    def stage(self) -> str:
        """What to show while learning goes on."""
        if self._tuning:
            return f"Tuning the tables to predict {self.initial.target}"
        return f"Learning: log-likelihood {self.log_likelihood:,.1f}"

    @property
    def best_restart(self) -> int:
        return self._best.step.restart

    @cached_property
    def restarts(self) -> pd.DataFrame:
        """A row for each iteration of each start."""
        return pd.DataFrame(self._steps[: self._taken])

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row for each iteration of the best start."""
        steps = [
            step[1:] for step in self._steps[: self._taken] if step.restart == self.best_restart
        ]
        return pd.DataFrame(steps, columns=Step._fields[1:])

    @property
    def table(self) -> pd.DataFrame:
        return self.history

    @cached_property
    def counts(self) -> Mapping[str, Floats]:
        """The expected number of rows behind each table entry."""
        return self._best.model.split(self._best.sums.counts)

    @cached_property
    def pseudo_counts(self) -> Mapping[str, Floats]:
        """What smoothing, or an expert's prior, adds to each count."""
        return self._best.model.split(self._prior)

    @cached_property
    def row_log_likelihood(self) -> pd.Series | None:
        """For each row of a table in memory; a streamed or distributed table has none."""
        scores = self._best.sums.scores
        return None if scores is None else pd.Series(scores, self._index, name="log_likelihood")

    @property
    def summary(self) -> str:
        count = self._best.step.iteration
        ending = "stopped" if self.stopped else "converged" if self.converged else "not converged"
        rows = f"all {self.rows:,} rows" if self.rows > 1 else "one row"
        rows += f", which stand for {self.cases:,.10g} cases," * (self.weights is not None)
        sentences = [
            f"Learned from {rows} in {counted(count, 'iteration')} "
            f"({ending}); log-likelihood {self.log_likelihood:,.1f}."
        ]
        if self.tuned_for is not None:
            title = self.initial.nodes[self.tuned_for].title
            sentences.append(f"Then tuned for {title}, so rows are not frequencies.")
        elif slopes := [n for n, node in self.initial.nodes.items() if _is_slope(node)]:
            sentences.append(
                f"Counting flattens the slope of {listing(slopes)}, so answers are too timid. "
                "Tables that are tuned for prediction are not."
            )
        if self.hidden:
            sentences.append(f"No row observes {listing(self.hidden)}.")
        if self.kept:
            sentences.append(f"Kept the table{'s' * (len(self.kept) > 1)} of {listing(self.kept)}.")
        if self._unreached:
            left = counted(sum(int(rows.sum()) for rows, _ in self._unreached.values()), "row")
            sentences.append(f"Kept {left} of {listing(self._unreached)}, on which no case bears.")
        if self.weights is None and (counts := [*filter(names_counts, self.match.unused)]):
            sentences.append(f"Each row was one case: {listing(counts)} was not given as weights.")
        if self.match.unused and not all(self.initial.nodes[name].latent for name in self.hidden):
            sentences.append(f"No node reads {listing(self.match.unused)}.")
        if self.match.one_sided:
            sentences.append(
                f"No row says no to {listing(self.match.one_sided, 'or')}, so yes was learned as "
                "nearly certain. If unstated means no, say so in the node's settings."
            )
        if outside := [name for name in self.match.columns if self.match.count(name, OUT_OF_RANGE)]:
            total = sum(self.match.count(name, OUT_OF_RANGE) for name in outside)
            values = counted(total, "value is", "values are")
            sentences.append(f"In {listing(outside)}, {values} out of range, and taken as missing.")
        return " ".join([*sentences, *self._remarks])


def as_learned(source: Fit | Network, **given: Any) -> tuple[Network, dict[str, Any]]:
    """The network, and these keywords of ``learn``. One that is None is the fit's, or left out."""
    if isinstance(source, Fit):
        own = {**(source._settings or {}), "weights": source.weights}
        given = {name: own.get(name) if value is None else value for name, value in given.items()}
        source = source.network
    return source, {name: value for name, value in given.items() if value is not None}


def _is_slope(node: Node) -> bool:
    return bool(node.memberships) and node.states == SLOPE_NAMES
