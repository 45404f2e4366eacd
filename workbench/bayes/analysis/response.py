"""How the answer moves as one or two measured values do."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance
from workbench.bayes.columns.watchers import implied
from workbench.bayes.inference.engine.evidence_batch import SHARES, Cases
from workbench.bayes.inference.evidence import Evidence, value_span
from workbench.bayes.inference.question import Question, findings_of
from workbench.bayes.model.crisp import crisp_network
from workbench.bayes.model.network import Floats, Network, Node
from workbench.core.arguments import Between, Count, Name, checked
from workbench.core.errors import WorkbenchError

Points = Annotated[int, Between(2)]


@checked
def response_curve(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    node: Name,
    points: Points = 200,
    state: Name | None = None,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """The target's beliefs across a fuzzy node's values, the other findings staying as they are.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: its state of interest; by default the most probable one.
    ``node``: the fuzzy node whose value is varied.
    ``points``: how many values to try, evenly over its range.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` with the ``probability`` of
    each ``state`` at each ``value``. ``crisp`` is the probability if the value counted wholly
    towards its best state. If cases stand behind the tables, ``low`` and ``high`` are the ends of
    the 90% credible interval.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> curve = wb.response_curve(net, {}, "cancer", "calcium", points=2).table
    >>> curve.query("state == 'yes'")["probability"].round(2).tolist()
    [0.06, 0.5]
    """
    swept = network.node(node)
    found, forced, (current,) = _freed(network, evidence, interventions, [swept])
    question = Question(network, found, method, forced, approximate, samples)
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
    if spread := outcome.intervals(cases.take(slice(points)), beliefs[:, :points]):
        table = table.assign(low=spread.low.ravel(), high=spread.high.ravel())
    last = f"{values[-1]:.4g} {swept.unit}".strip()
    sentence = (
        f"As {swept.title} goes from {values[0]:.4g} to {last}, "
        f"{_reach(outcome, beliefs[outcome.index, :points])}."
    )
    about = {"quantity": _quantity(swept), "target": outcome.node.title, "state": outcome.state}
    plot = partial(plots.plot_response, **about, current=current)
    return Analysis(table, sentence, question.label, plot)


@checked
def response_surface(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    x: Name,
    y: Name,
    state: Name | None = None,
    points: Points = 40,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """The probability of a state of the target over a grid of two fuzzy nodes' values.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: its state of interest; by default the most probable one.
    ``x``, ``y``: the fuzzy nodes whose values are varied.
    ``points``: how many values of each to try.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` with the ``probability`` at
    each pair of values.

    >>> import workbench as wb
    >>> terms = [wb.Membership(shape, (40, 60)) for shape in ("leftshoulder", "rightshoulder")]
    >>> causes = [wb.Node(name, ["low", "high"], memberships=terms) for name in ("age", "dose")]
    >>> risks = [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.8, 0.2]]
    >>> net = wb.Network([*causes, wb.Node("harm", ["yes", "no"], ["age", "dose"], risks)])
    >>> surface = wb.response_surface(net, {}, "harm", "age", "dose", "yes", points=2)
    >>> surface.table["probability"].round(2).tolist()
    [0.1, 0.3, 0.2, 0.8]
    """
    first, second = network.node(x), network.node(y)
    if first is second:
        raise WorkbenchError(f"A heat map needs two different nodes, not {first.title} twice.")
    found, forced, (now_x, now_y) = _freed(network, evidence, interventions, [first, second])
    question = Question(network, found, method, forced, approximate, samples)
    outcome = Outcome(question, target, state)
    xs, ys = (grid.ravel() for grid in np.meshgrid(_values(first, points), _values(second, points)))
    cases = _varied(question, question.copies(len(xs)), first, first.degrees(xs))
    probabilities = outcome.given(_varied(question, cases, second, second.degrees(ys)))
    table = pd.DataFrame({"x": xs, "y": ys, "probability": probabilities})
    sentence = f"Over {first.title} and {second.title}, {_reach(outcome, probabilities)}."
    axes, now = (_quantity(first), _quantity(second)), (now_x, now_y)
    plot = partial(plots.plot_surface, quantities=axes, outcome=outcome.words, current=now)
    return Analysis(table, sentence, question.label, plot)


def _freed(
    network: Network, evidence: Evidence | None, interventions: Evidence | None, swept: list[Node]
) -> tuple[Evidence, Evidence, list[float | None]]:
    """The findings and interventions without the swept nodes' values, and those values.

    A swept node that was set by intervention stays cut off from its parents.
    """
    found, forced = findings_of(network, evidence), findings_of(network, interventions)
    sure = implied(network, [node.name for node in swept if node.name not in forced])
    found |= {name: state for name, state in sure.items() if name not in forced}
    current = [found.pop(node.name, forced.get(node.name)) for node in swept]
    forced |= {node.name: dict.fromkeys(node.states, 1.0) for node in swept if node.name in forced}
    return found, forced, [value if isinstance(value, float) else None for value in current]


def _values(node: Node, points: int) -> Floats:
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
