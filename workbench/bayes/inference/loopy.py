"""Approximate posteriors for networks too large for the exact engine."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import MISSING, Cases
from workbench.bayes.inference.engine.exact import Posteriors
from workbench.bayes.inference.engine.flat_network import Flags, Model
from workbench.bayes.inference.engine.planning import ancestral
from workbench.bayes.inference.propagation import FactorGraph, Propagation
from workbench.bayes.model.network import Floats
from workbench.core.progress import time_limit

_DAMPINGS = (0.0, 0.5)
_SWEEPS = 200
_TOLERANCE = 1e-12
_TIE_BREAK = 1e-9


def posteriors(model: Model, cases: Cases, wanted: Flags, *, maximise: bool = False) -> Posteriors:
    """As the exact engine's. A case scores 0, or -inf if propagation finds it impossible."""
    chosen = np.repeat(wanted, model.graph.sizes)
    beliefs, scores = np.zeros((chosen.sum(), cases.rows)), np.zeros(cases.rows)
    active, converged = ancestral(model.graph, wanted | (cases.codes != MISSING).any(axis=1)), True
    for case, found in enumerate(_propagate(model, cases, active, maximise=maximise)):
        if np.isnan(found.beliefs).any():
            scores[case] = -np.inf
        else:
            beliefs[:, case] = found.beliefs[chosen]
            converged &= found.converged
    return Posteriors(beliefs, scores, converged)


def family_beliefs(model: Model, cases: Cases) -> Floats:
    """Each case's belief in each table entry, in a column of its own."""
    runs = _propagate(model, cases, model.everything, table_beliefs=True)
    return np.nan_to_num(np.column_stack([found.table_beliefs for found in runs]))


def _propagate(
    model: Model, cases: Cases, active: Flags, maximise: bool = False, table_beliefs: bool = False
) -> Iterator[Propagation]:
    sizes, family_start, family, _ = model.graph
    graph = FactorGraph(sizes)
    for node, table in enumerate(model.split(model.tables).values()):
        if active[node]:
            graph.add_tables(family[None, family_start[node] : family_start[node + 1]], table)
    unary = np.hstack([cases.weights(node, size) for node, size in enumerate(sizes)])
    if maximise:  # Tied nodes could otherwise choose states that do not go together.
        unary *= 1 - _TIE_BREAK * np.random.default_rng(0).random(unary.shape[1])
    wanted = {"maximise": maximise, "table_beliefs": table_beliefs}
    for weights in unary:
        with time_limit("Belief propagation", "Remove arcs into the nodes with most parents."):
            for damping in _DAMPINGS:
                found = graph.propagate(weights, damping, _SWEEPS, _TOLERANCE, **wanted)
                if found.converged:
                    break
        yield found
