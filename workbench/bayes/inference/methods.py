"""The three readings of weights.

Each turns a case into a mixture of cases whose weights are plain likelihoods, which is all that
the exact engine and belief propagation need to know.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench import limits
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import Cases
from workbench.bayes.inference.engine.exact import Posteriors
from workbench.bayes.inference.engine.expansion import Mixture, expand, plain
from workbench.bayes.inference.engine.flat_network import Flags, Model
from workbench.bayes.inference.evidence import METHODS
from workbench.bayes.inference.soft import FITTING_CELLS, fit_shares
from workbench.bayes.model.network import Floats
from workbench.core.errors import Remedy, TooLarge, UnknownName

_MIXED_CELLS = 2**23


@dataclass(frozen=True)
class Method:
    """How weights are read, and whether by the exact engine or by belief propagation."""

    name: str = "virtual"
    approximate: bool = False
    samples: int | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise UnknownName("evidence method", self.name, METHODS)

    def run(self, model: Model, cases: Cases, wanted: Flags, maximise: bool = False) -> Posteriors:
        """Posteriors with every weight as a likelihood."""
        if self.approximate:
            from workbench.bayes.inference import loopy

            return loopy.posteriors(model, cases, wanted, maximise=maximise)
        return exact.posteriors(model, cases, wanted, maximise=maximise, threads=self.threads)

    def posteriors(self, model: Model, cases: Cases, wanted: Flags) -> Posteriors:
        """Posteriors by this method. A case that has none scores -inf."""
        if self.name == "virtual" or not len(cases.pool):
            return self.run(model, cases, wanted)
        beliefs, scores, converged = [], [], True
        for some in self._batches(model, cases):
            mixture = self.mixture(model, some)
            found = self.run(model, mixture.cases, wanted)
            mixture = mixture.without(found.scores == -np.inf)
            firsts = np.searchsorted(mixture.owners, np.arange(some.rows))
            beliefs.append(np.add.reduceat(found.beliefs * mixture.weights, firsts, axis=1))
            scores.append(mixture.average(found.scores))
            converged &= found.converged
        return Posteriors(np.hstack(beliefs), np.concatenate(scores), converged)

    def mixture(self, model: Model, cases: Cases) -> Mixture:
        """The cases as weighted cases that hold only states and likelihoods."""
        if self.name == "soft":
            return fit_shares(model, cases, self.run, newton=not self.approximate)
        if self.name == "virtual":
            return plain(cases)
        most = combinations(model, cases).max()
        if self.samples is None and most > limits.COMBINATIONS:
            raise TooLarge(
                f"The distribution method would average over {most:.3g} combinations of states, "
                f"and workbench.limits.COMBINATIONS allows {limits.COMBINATIONS:,}."
            ).offering(
                Remedy("Use the virtual method", "method", "virtual"),
                Remedy("Use the soft method", "method", "soft"),
                Remedy("Accept an estimate", "samples", 1000),
            )
        return expand(model, cases, self.samples or limits.COMBINATIONS, fully=True)

    def label(self, model: Model, cases: Cases, converged: bool = True) -> str:
        """What a reader must know about a result that is not exact."""
        notes = []
        if self.approximate:
            unsettled = "" if converged else ", which did not converge"
            notes.append(f"Approximate: loopy belief propagation{unsettled}.")
        if self.name == "distribution" and self.samples:
            most = combinations(model, cases).max(initial=0)
            if most > self.samples:
                notes.append(f"Estimated from about {self.samples:,} of {most:,.0f} combinations.")
        return " ".join(notes)

    def _batches(self, model: Model, cases: Cases) -> Iterator[Cases]:
        """Runs of cases whose working fits in memory."""
        if self.name == "soft":
            states = model.graph.sizes @ cases.shared().any(axis=1)
            cells = np.full(cases.rows, FITTING_CELLS * states + len(model.names))
        else:
            rows = np.minimum(combinations(model, cases), self.samples or limits.COMBINATIONS)
            cells = rows * len(model.names)
        batch = cells.cumsum() // _MIXED_CELLS
        for first, end in pairwise([0, *np.flatnonzero(np.diff(batch)) + 1, cases.rows]):
            yield cases.take(slice(first, end))


def combinations(model: Model, cases: Cases) -> Floats:
    """How many combinations of states each case's shared cells allow."""
    counts, shared = np.ones(cases.rows), cases.shared()
    for node in np.flatnonzero(shared.any(axis=1)).tolist():
        states = np.count_nonzero(cases.weights(node, model.graph.sizes[node]), axis=1)
        counts = np.minimum(counts * np.where(shared[node], states, 1), 1e300)
    return counts
