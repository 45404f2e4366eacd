"""The probabilities and measured values at which the best action changes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from workbench.bayes.analysis.outcome import Analysis, Outcome, chance
from workbench.bayes.decisions.actions import Actions, actions_of
from workbench.bayes.decisions.plan import require_decision
from workbench.bayes.decisions.plots import plot_costs
from workbench.bayes.inference.engine.evidence_batch import SHARES
from workbench.bayes.inference.engine.flat_network import Ints
from workbench.bayes.inference.evidence import Evidence, value_span
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Floats, Network, Node
from workbench.core.arguments import Name, checked
from workbench.core.errors import WorkbenchError, listing

_POINTS, _ZOOMS, _NO_ANSWER = 128, 3, -1


@checked
def tipping_points(
    network: Network,
    evidence: Evidence | None = None,
    state: Name | None = None,
    *,
    method: str = "virtual",
) -> Analysis:
    """Where the best action changes, as one thing varies and the other findings stay.

    ``network``: one with a table of costs, as ``wb.set_actions`` gives it.
    ``evidence`` and ``method`` are as in ``wb.query``.
    ``state``: that whose probability is varied; by default the one with the highest cost.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table``. A row has the ``node``, the
    probability of its ``state`` or the measured value ``at`` which the action changes, the
    actions ``below`` and ``above`` that, and where the case is ``now``.

    >>> import workbench as wb
    >>> costs = {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}}
    >>> net = wb.set_actions(wb.load_example("cancer").network, costs)
    >>> wb.tipping_points(net).table.loc[0, ["at", "below", "above"]].tolist()[1:]
    ['wait', 'scan']
    """
    require_decision(network)
    if not (actions := actions_of(network)):
        raise WorkbenchError(
            f"Tipping points need one table of costs, but the diagram has "
            f"{listing(node.title for node in network.decision_nodes)}. Use wb.decide for it."
        )
    about, names = actions.node, actions.decision.states
    state = about.states[actions.costs.max(axis=0).argmax()] if state is None else state
    outcome = Outcome(question := Question(network, evidence, method), about.name, state)
    flips = actions.flips(outcome.belief, outcome.index)
    now = outcome.probability
    rows = [
        (about.name, about.title, outcome.state, at, "", names[below], names[above], now)
        for at, below, above in flips
    ]
    for node in network.nodes.values():
        if node.fuzzy and not node.latent:
            found = question.evidence.get(node.name)
            value = found if isinstance(found, float) else np.nan
            rows += [
                (node.name, node.title, "", at, node.unit, names[below], names[above], value)
                for at, below, above in _changes(outcome, actions, node)
            ]
    columns = ["node", "label", "state", "at", "unit", "below", "above", "now"]
    steps = [
        f"from {names[below]!r} to {names[above]!r} at {chance(at)}" for at, below, above in flips
    ]
    sentence = f"The best action is the same however probable it is that {outcome.words}."
    if steps:
        sentence = (
            f"As the probability that {outcome.words} rises, the best action changes "
            f"{', and '.join(steps)}. It is now {chance(now)}."
        )
    ends = dict(zip(names, actions.ends(outcome.belief, outcome.index).tolist(), strict=True))
    plot = partial(plot_costs, ends=ends, outcome=outcome.words, now=now, unit=actions.unit)
    return Analysis(pd.DataFrame(rows, columns=columns), sentence, "", plot)


def _changes(outcome: Outcome, actions: Actions, node: Node) -> Iterator[tuple[float, int, int]]:
    """Each value at which the action changes, with the actions on either side."""
    question = outcome.question

    def best(values: Floats) -> Ints:
        degrees = node.degrees(values)
        gaps = ~degrees.any(axis=1)
        degrees[gaps] = 1
        number, copies = question.model.numbers[node.name], question.copies(len(values))
        cases = copies.with_weights(number, slice(None), degrees, SHARES)
        costs = actions.costs @ question.ask_all(cases, outcome.wanted).beliefs
        return np.where(gaps | np.isnan(costs[0]), _NO_ANSWER, costs.round(12).argmin(axis=0))

    def within(values: Floats, zooms: int) -> Iterator[tuple[float, int, int]]:
        found = best(values)
        values, found = values[found != _NO_ANSWER], found[found != _NO_ANSWER]
        for place in np.flatnonzero(np.diff(found)):
            low, high = values[place : place + 2]
            if zooms:
                yield from within(np.linspace(low, high, _POINTS), zooms - 1)
            else:
                yield float(low + high) / 2, int(found[place]), int(found[place + 1])

    low, high = value_span(node)
    knots = np.clip([knot for curve in node.memberships for knot in curve.knots], low, high)
    return within(np.union1d(np.linspace(low, high, _POINTS), knots), _ZOOMS)
