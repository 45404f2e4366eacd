"""The answer to a what-if question, in a sentence."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import (
    Analysis,
    Outcome,
    chance,
    interval_words,
    points,
    probability_of,
)
from workbench.bayes.inference.evidence import Evidence, value_domain
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Floats, Network, Node
from workbench.core.arguments import Count, Name, checked
from workbench.core.errors import listing
from workbench.fuzzy.defuzzification import defuzzify


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Analysis):
    """The baseline is the belief with no finding and no intervention.

    ``interval`` holds the probability with a credibility of 90%, by the cases behind the tables.
    It is None if there are none. ``cases`` is the size of a plain count that would be as precise.
    ``taken_as_exact`` has the titles of the nodes whose given tables add nothing to the interval.
    A fuzzy target also has an expected ``value``, in ``unit``; or the one that was given for it.
    """

    target: str
    state: str
    probability: float
    baseline: float
    value: float | None
    baseline_value: float | None
    unit: str
    interval: tuple[float, float] | None
    cases: float | None
    taken_as_exact: tuple[str, ...] = ()

    @property
    def change(self) -> float:
        return self.probability - self.baseline


@checked
def answer(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    state: Name | None = None,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Answer:
    """How probable a state of the target is, and how far the evidence has moved it.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: its state of interest; by default the most probable one.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` of all the states. It also
    has ``.state``, ``.probability``, ``.baseline`` (before any finding) and ``.change``, and for a
    fuzzy target the expected ``.value``, in ``.unit``. ``.interval`` is the 90% credible interval,
    as (low, high), or None if no cases stand behind the tables that the answer depends on.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> found = wb.answer(net, {"coma": "yes"}, "cancer", "yes")
    >>> round(found.probability, 3), round(found.baseline, 3)
    (0.425, 0.2)
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    now = Outcome(question, target, state)
    before = Outcome(Question(network, None, approximate=approximate), target, now.state)
    node, change = now.node, now.probability - before.probability
    asked = bool(question.evidence or question.interventions)
    sentence = f"{probability_of(node, now.state)} is {chance(now.probability)}"
    found = now.intervals(question.case, now.belief[:, None])
    interval = worth = None
    if found and not np.isnan(found.low[now.index, 0]):
        interval = float(found.low[now.index, 0]), float(found.high[now.index, 0])
        worth = float(found.cases[now.index, 0])
        sentence += interval_words(*interval, worth)
    if not asked:
        sentence += ", before any finding."
    elif abs(change) < 0.0005:
        sentence += ", the same as the baseline."
    else:
        direction = "up" if change > 0 else "down"
        sentence += (
            f", {direction} {points(change)} from a baseline of {chance(before.probability)}."
        )
    value, baseline_value = _value(node, now.belief), _value(node, before.belief)
    given = question.evidence.get(node.name, question.interventions.get(node.name))
    if isinstance(given, float):
        value = given
        sentence += f" Its value is {f'{given:g} {node.unit}'.strip()}, as given."
    elif value is not None and baseline_value is not None:
        sentence += f" The expected value is {_amount(value, node)}"
        sentence += f" (baseline {_amount(baseline_value, node)})." if asked else "."
    titles = []
    if interval and found and found.given.any():
        names = set(compress(question.model.names, found.given)) - set(question.interventions)
        titles = [each.title for each in network.nodes.values() if each.name in names]
        if titles:
            sentence += f" The interval takes what was given for {listing(titles)} as exact."
    table = pd.DataFrame(
        {
            "state": node.states,
            "probability": now.belief,
            "baseline": before.belief,
            "change": now.belief - before.belief,
        }
    )
    if interval and found:
        table = table.assign(low=found.low[:, 0], high=found.high[:, 0])
    figures = now.state, now.probability, before.probability, value, baseline_value, node.unit
    certainty = interval, worth, tuple(titles)
    return Answer(
        table, sentence, question.label, plots.plot_answer, node.name, *figures, *certainty
    )


def _value(node: Node, belief: Floats) -> float | None:
    return float(defuzzify(node.memberships, belief, value_domain(node))) if node.fuzzy else None


def _amount(value: float, node: Node) -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number} {node.unit}".strip()
