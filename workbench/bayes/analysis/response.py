"""How the answer moves as one or two measured values do."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance
from workbench.bayes.inference.engine.evidence_batch import SHARES, Cases
from workbench.bayes.inference.evidence import Evidence, value_span
from workbench.bayes.inference.question import Options, Question, findings_of
from workbench.bayes.model.crisp import crisp_network
from workbench.bayes.model.network import Floats, Network, Node
from workbench.core.arguments import require
from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class ResponseCurve(Analysis):
    """``crisp`` is the probability if the value counted wholly towards its best state.

    ``current`` is the value in the evidence, if it holds one.
    """

    quantity: str
    target: str
    state: str
    current: float | None

    def _draw(self) -> Figure:
        shown = self.table
        if shown["state"].nunique() == 2:
            shown = shown[shown["state"] == self.state]
        return plots.plot_response(shown, self.quantity, self.target, self.current)


@dataclass(frozen=True, eq=False, repr=False)
class ResponseSurface(Analysis):
    quantities: tuple[str, str]
    outcome: str
    current: tuple[float, float] | None

    def _draw(self) -> Figure:
        return plots.plot_surface(self.table, self.quantities, self.outcome, self.current)


def response_curve(
    network: Network,
    evidence: Evidence | None,
    target: str,
    node: str,
    points: int = 200,
    state: str | None = None,
    **options: Unpack[Options],
) -> ResponseCurve:
    """The target's beliefs across a fuzzy node's values, the other findings staying as they are."""
    require(network, Network)
    swept = network.node(node)
    question, (current,) = _freed(network, evidence, [swept], options)
    outcome, values = Outcome(question, target, state), _values(swept, points)
    size, states = len(swept.states), outcome.node.states
    degrees = np.vstack([swept.degrees(values), np.eye(size)])
    cases = _varied(question, question.copies(len(degrees)), swept, degrees)
    beliefs = question.ask_all(cases, outcome.wanted).beliefs
    alone = Network([replace(swept, parents=(), cpt=np.empty(0))])
    bins = crisp_network(alone).nodes[swept.name].degrees(values).argmax(axis=1)
    table = pd.DataFrame(
        {
            "value": np.tile(values, len(states)),
            "state": np.repeat(states, points),
            "probability": beliefs[:, :points].ravel(),
            "crisp": beliefs[:, points + bins].ravel(),
        }
    )
    last = f"{values[-1]:.4g} {swept.unit}".strip()
    sentence = (
        f"As {swept.title} goes from {values[0]:.4g} to {last}, "
        f"{_reach(outcome, beliefs[outcome.index, :points])}."
    )
    details = _quantity(swept), outcome.node.title, outcome.state, current
    return ResponseCurve(table, sentence, question.label, *details)


def response_surface(
    network: Network,
    evidence: Evidence | None,
    target: str,
    x: str,
    y: str,
    state: str | None = None,
    points: int = 40,
    **options: Unpack[Options],
) -> ResponseSurface:
    """The probability of a state of the target over a grid of two fuzzy nodes' values."""
    require(network, Network)
    first, second = network.node(x), network.node(y)
    if first is second:
        raise WorkbenchError(f"A heat map needs two different nodes, not {first.title} twice.")
    question, (now_x, now_y) = _freed(network, evidence, [first, second], options)
    outcome = Outcome(question, target, state)
    xs, ys = (grid.ravel() for grid in np.meshgrid(_values(first, points), _values(second, points)))
    cases = _varied(question, question.copies(len(xs)), first, first.degrees(xs))
    probabilities = outcome.given(_varied(question, cases, second, second.degrees(ys)))
    return ResponseSurface(
        pd.DataFrame({"x": xs, "y": ys, "probability": probabilities}),
        f"Over {first.title} and {second.title}, {_reach(outcome, probabilities)}.",
        question.label,
        (_quantity(first), _quantity(second)),
        outcome.words,
        None if now_x is None or now_y is None else (now_x, now_y),
    )


def _freed(
    network: Network, evidence: Evidence | None, swept: list[Node], options: Options
) -> tuple[Question, list[float | None]]:
    """The question without its findings on the swept nodes, and their measured values.

    A swept node that was set by intervention stays cut off from its parents.
    """
    found = findings_of(network, evidence)
    forced = findings_of(network, options.get("interventions"))
    current = [found.pop(node.name, forced.get(node.name)) for node in swept]
    forced |= {node.name: dict.fromkeys(node.states, 1.0) for node in swept if node.name in forced}
    question = Question(network, found, **(options | {"interventions": forced}))
    return question, [value if isinstance(value, float) else None for value in current]


def _values(node: Node, points: int) -> Floats:
    if points < 2:
        raise WorkbenchError(f"A response needs 2 points or more, not {points}.")
    return np.linspace(*value_span(node), points)


def _varied(question: Question, cases: Cases, node: Node, degrees: Floats) -> Cases:
    return cases.with_weights(question.model.numbers[node.name], slice(None), degrees, SHARES)


def _quantity(node: Node) -> str:
    return f"{node.title} ({node.unit})" if node.unit else node.title


def _reach(outcome: Outcome, probabilities: Floats) -> str:
    known = probabilities[~np.isnan(probabilities)]
    if not len(known):
        return "no value can go with the other findings"
    low, high = chance(known.min()), chance(known.max())
    extent = f"stays at {low}" if low == high else f"ranges from {low} to {high}"
    return f"the probability that {outcome.words} {extent}"
