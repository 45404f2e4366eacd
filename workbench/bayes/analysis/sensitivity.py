"""The table entries that the answer depends on most.

When one entry moves and the rest of its row keep their proportions, P(outcome, evidence) and
P(evidence) are both linear in it, with slopes that the family beliefs give for all entries at once.
That ranks the entries; the figures shown are then computed by asking the changed network.
"""

from __future__ import annotations

from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance, possible_mixture
from workbench.bayes.inference import loopy
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.flat_network import Flags
from workbench.bayes.inference.evidence import Evidence
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import Between, Count, Name, checked

_FLOOR = 1e-60
"""Stands in for a zero entry, so that its belief can be divided by it to give a slope."""
_ROWS_RANKED = 256
_SPARE_ENTRIES = 30
"""How many more are tried where the ranking is only a guide."""


@checked
def tornado(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    state: Name | None = None,
    spread: Annotated[float, Between(1e-9, 1)] = 0.1,
    top: Count = 12,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """The entries of the network's tables on which the answer depends most.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: its state of interest; by default the most probable one.
    ``spread``: how far each entry is moved down and up, within 0 and 1.
    ``top``: how many entries to list. A row of two entries is listed once.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` of the entries, widest
    ``swing`` first. ``low`` and ``high`` are the answer with the entry lowered and raised; an end
    at which the evidence becomes impossible counts as no change.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> wb.tornado(net, {"coma": "yes"}, "cancer", "yes", top=1).table["node"].tolist()
    ['cancer']
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    outcome = Outcome(question, target, state)
    swings = _estimated_swings(outcome, spread) * _listed(question)
    guide = approximate or (method != "virtual" and len(question.case.pool) > 0)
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
    plot = partial(plots.plot_tornado, outcome=outcome.words, probability=outcome.probability)
    return Analysis(table, sentence, question.label, plot)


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
        if table.shape[-2] > 1:
            slope[...] = belief / table - _others(belief) / _others(table)
    own = model.split(beliefs)[outcome.node.name][..., outcome.index, : len(rows)]
    now = own.reshape(-1, len(rows)).sum(axis=0)
    ends = []
    for step in (-spread, spread):
        moves = np.clip(model.tables + step, 0, 1) - model.tables
        evidence, both = np.split(1 + moves[:, None] * slopes, 2, axis=1)
        ratios = np.divide(both, evidence, out=np.ones_like(both), where=evidence > 1e-9)
        ends.append(np.clip(now * ratios, 0, 1) @ weights[rows])
    return abs(ends[1] - ends[0])


def _others(rows: Floats) -> Floats:
    """For each state, the sum over the others. Subtracting it from the total would lose digits."""
    sums = np.zeros_like(rows)
    sums[..., 1:, :] += rows[..., :-1, :].cumsum(axis=-2)
    sums[..., :-1, :] += rows[..., :0:-1, :].cumsum(axis=-2)[..., ::-1, :]
    return sums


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
