"""The answer to a what-if question, in a sentence."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance, points
from workbench.bayes.inference.evidence import Evidence, value_span
from workbench.bayes.inference.question import Options, Question
from workbench.bayes.model.network import Floats, Network, Node
from workbench.fuzzy.defuzzification import defuzzify

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Analysis):
    """The baseline is the belief with no finding and no intervention.

    A fuzzy target also has an expected ``value``, in ``unit``.
    """

    target: str
    state: str
    probability: float
    baseline: float
    value: float | None
    baseline_value: float | None
    unit: str

    @property
    def change(self) -> float:
        return self.probability - self.baseline

    def _draw(self) -> Figure:
        return plots.plot_answer(self.table)


def answer(
    network: Network,
    evidence: Evidence | None,
    target: str,
    state: str | None = None,
    **options: Unpack[Options],
) -> Answer:
    """How probable a state of the target is, and how far the evidence has moved it."""
    question = Question(network, evidence, **options)
    now = Outcome(question, target, state)
    before = Outcome(
        Question(network, None, approximate=question.method.approximate), target, now.state
    )
    node, change = now.node, now.probability - before.probability
    asked = bool(question.evidence or question.interventions)
    sentence = f"The probability that {now.words} is {chance(now.probability)}"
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
    if value is not None and baseline_value is not None:
        sentence += f" The expected value is {_amount(value, node)}"
        sentence += f" (baseline {_amount(baseline_value, node)})." if asked else "."
    table = pd.DataFrame(
        {
            "state": node.states,
            "probability": now.belief,
            "baseline": before.belief,
            "change": now.belief - before.belief,
        }
    )
    figures = now.probability, before.probability, value, baseline_value
    return Answer(table, sentence, question.label, node.name, now.state, *figures, node.unit)


def _value(node: Node, belief: Floats) -> float | None:
    return float(defuzzify(node.memberships, belief, value_span(node))) if node.fuzzy else None


def _amount(value: float, node: Node) -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number} {node.unit}".strip()
