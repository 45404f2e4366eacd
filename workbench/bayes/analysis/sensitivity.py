"""The table entries that the answer depends on most.

When one entry moves and the rest of its row keep their proportions, P(outcome, evidence) and
P(evidence) are both linear in it, with slopes that the family beliefs give for all entries at once.
That ranks the entries; the figures shown are then computed by asking the changed network.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance, possible_mixture
from workbench.bayes.inference import loopy
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.flat_network import Flags
from workbench.bayes.inference.evidence import Evidence
from workbench.bayes.inference.question import Options, Question
from workbench.bayes.model.network import Floats, Network
from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_FLOOR = 1e-60
"""Stands in for a zero entry, so that its belief can be divided by it to give a slope."""
_ROWS_RANKED = 256
_SPARE_ENTRIES = 30
"""How many more are tried where the ranking is only a guide."""


@dataclass(frozen=True, eq=False, repr=False)
class Tornado(Analysis):
    """``low`` and ``high`` are the probabilities with the entry lowered and raised."""

    outcome: str
    probability: float

    def _draw(self) -> Figure:
        return plots.plot_tornado(self.table, self.outcome, self.probability)


def tornado(
    network: Network,
    evidence: Evidence | None,
    target: str,
    state: str | None = None,
    spread: float = 0.1,
    top: int = 12,
    **options: Unpack[Options],
) -> Tornado:
    """Move each entry down and up by ``spread``, within 0 and 1. Widest swing first.

    A row of two entries is listed once. An end at which the evidence becomes impossible counts
    as no change.
    """
    if not 0 < spread <= 1 or top < 1:
        raise WorkbenchError("Give a spread above 0 and at most 1, and a top of 1 or more.")
    question = Question(network, evidence, **options)
    outcome = Outcome(question, target, state)
    swings = _estimated_swings(outcome, spread) * _listed(question)
    method = question.method
    guide = method.approximate or (method.name != "virtual" and len(question.case.pool) > 0)
    ranked = np.argsort(-swings, kind="stable")[: top + _SPARE_ENTRIES * guide]
    rows = [_tried(outcome, entry, spread) for entry in ranked[swings[ranked] > 1e-12].tolist()]
    table = pd.DataFrame(rows, columns=["node", "entry", "value", "low", "high", "swing"])
    table = table[table["swing"] > 1e-10].sort_values("swing", ascending=False, kind="stable")
    table = table.head(top).reset_index(drop=True)
    sentence = f"No table entry changes the probability that {outcome.words}."
    if len(table):
        low, high = sorted(table.loc[0, ["low", "high"]])
        sentence = (
            f"The answer depends most on {table['entry'][0]}: moving it by up to {100 * spread:g} "
            f"points takes the probability that {outcome.words} "
            f"from {chance(low)} to {chance(high)}."
        )
    return Tornado(table, sentence, question.label, outcome.words, outcome.probability)


def _listed(question: Question) -> Flags:
    """Not the tables that interventions wrote, nor the mirror image in a row of two."""
    listed = np.ones(len(question.model.tables), bool)
    for name, entries in question.model.split(listed).items():
        if name in question.interventions:
            entries[...] = False
        elif entries.shape[-1] <= 2:
            entries[..., -1] = False
    return listed


def _estimated_swings(outcome: Outcome, spread: float) -> Floats:
    question = outcome.question
    model = question.model.with_tables(np.maximum(question.model.tables, _FLOOR))
    cases, weights, _ = possible_mixture(question)
    rows = np.argsort(-weights, kind="stable")[:_ROWS_RANKED]
    cases = cases.take(np.tile(rows, 2))
    cases.codes[outcome.number, len(rows) :] = outcome.index
    if question.method.approximate:
        beliefs = loopy.family_beliefs(model, cases)
    else:
        beliefs = exact.family_beliefs(model, cases, outcome.wanted).beliefs
    slopes = np.zeros_like(beliefs)
    arrays = (model.split(array).values() for array in (model.tables[:, None], beliefs, slopes))
    for table, belief, slope in zip(*arrays, strict=True):
        others = 1 - np.eye(table.shape[-2])
        if len(others) > 1:
            slope[...] = belief / table - (others @ belief) / (others @ table)
    own = model.split(beliefs)[outcome.node.name][..., outcome.index, : len(rows)]
    now = own.reshape(-1, len(rows)).sum(axis=0)
    ends = []
    for step in (-spread, spread):
        moves = np.clip(model.tables + step, 0, 1) - model.tables
        evidence, both = np.split(1 + moves[:, None] * slopes, 2, axis=1)
        ratios = np.divide(both, evidence, out=np.ones_like(both), where=evidence > 1e-9)
        ends.append(np.clip(now * ratios, 0, 1) @ weights[rows])
    return abs(ends[1] - ends[0])


def _tried(
    outcome: Outcome, entry: int, spread: float
) -> tuple[str, str, float, float, float, float]:
    question, model = outcome.question, outcome.question.model
    number = int(np.searchsorted(model.graph.table_start, entry, side="right")) - 1
    node = question.network.nodes[model.names[number]]
    *given, state = np.unravel_index(entry - model.graph.table_start[number], node.cpt.shape)
    value, ends = float(model.tables[entry]), []
    for step in (-spread, spread):
        tables, moved = model.tables.copy(), min(max(value + step, 0), 1)
        row = tables[entry - state :][: len(node.states)]
        row[state] = 0
        row[:] = (1 - moved) * (row / row.sum() if row.any() else 1 / (len(row) - 1))
        row[state] = moved
        found = question.method.posteriors(model.with_tables(tables), question.case, outcome.wanted)
        possible = question.note(found).scores[0] > -np.inf
        ends.append(float(found.beliefs[outcome.index, 0]) if possible else outcome.probability)
    parents = (question.network.nodes[name] for name in node.parents)
    context = ", ".join(f"{p.title} = {p.states[i]}" for p, i in zip(parents, given, strict=True))
    words = f"P({node.title} = {node.states[state]}{' | ' * bool(context)}{context})"
    return node.name, words, value, ends[0], ends[1], abs(ends[1] - ends[0])
