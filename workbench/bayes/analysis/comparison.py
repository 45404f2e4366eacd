"""One target under several methods, or in several scenarios."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance, probability_of
from workbench.bayes.inference.evidence import METHODS, Evidence
from workbench.bayes.inference.methods import Method
from workbench.bayes.inference.question import Question
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.arguments import Count, Name, checked
from workbench.core.errors import WorkbenchError


@checked
def compare_methods(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    *,
    state: Name | None = None,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """The target's beliefs under each of the three readings of weights.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: the one that the summary speaks of; by default the one that varies most.
    ``method`` changes nothing, and is taken so that one set of keywords suits every analysis.
    ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` with the ``probability`` of
    each ``state`` under each method. What has no answer is NaN, with the reason in ``note``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> found = wb.compare_methods(net, {"coma": {"yes": 0.7, "no": 0.3}}, "cancer")
    >>> found.table.query("state == 'yes'")["probability"].round(2).tolist()
    [0.27, 0.33, 0.33]
    """
    Outcome(Question(network, evidence, "virtual", interventions, approximate), target)
    scenarios = [Scenario(name, evidence or {}, interventions or {}, name) for name in METHODS]
    return _compare(
        network, scenarios, target, state, "method", Method(method, approximate, samples)
    )


@checked
def compare_scenarios(
    network: Network,
    scenarios: Iterable[Scenario],
    target: Name,
    *,
    state: Name | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """The target's beliefs in each scenario, under its own interventions and method.

    ``network``: what is asked.
    ``scenarios``: a list of ``wb.Scenario``.
    ``target``: the node that the question is about.
    ``state``: the one that the summary speaks of; by default the one that varies most.
    ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` with the ``probability`` of
    each ``state`` in each scenario. What has no answer is NaN, with the reason in ``note``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> cases = [wb.Scenario("Awake", {"coma": "no"}), wb.Scenario("In a coma", {"coma": "yes"})]
    >>> found = wb.compare_scenarios(net, cases, "cancer")
    >>> found.table.query("state == 'yes'")["probability"].round(3).tolist()
    [0.094, 0.425]
    """
    effort = Method(approximate=approximate, samples=samples)
    return _compare(network, list(scenarios), target, state, "scenario", effort)


def _compare(
    network: Network,
    scenarios: Sequence[Scenario],
    target: str,
    asked: str | None,
    kind: str,
    effort: Method,
) -> Analysis:
    node, rows, label = network.node(target), [], ""
    beliefs = np.full((len(scenarios), len(node.states)), np.nan)
    for scenario, belief in zip(scenarios, beliefs, strict=True):
        own = scenario.evidence, scenario.method, scenario.interventions
        try:
            question = Question(network, *own, effort.approximate, effort.samples)
            belief[:], note = Outcome(question, target).belief, ""
            label = max(label, question.label, key=len)
        except WorkbenchError as error:
            note = str(error)
        rows += [(scenario.name, *pair, note) for pair in zip(node.states, belief, strict=True)]
    table = pd.DataFrame(rows, columns=[kind, "state", "probability", "note"])
    answered = np.flatnonzero(~np.isnan(beliefs[:, 0]))
    if not len(answered):
        reason = rows[0][-1] if rows else ""
        return Analysis(
            table, f"No {kind} has an answer. {reason}".strip(), label, plots.plot_comparison
        )
    ranges = np.ptp(beliefs[answered], axis=0).round(12)
    state = ranges.argmax() if ranges.any() else beliefs[answered[0]].argmax()
    state = state if asked is None else node.index(asked)
    ranked = answered[np.argsort(beliefs[answered, state], kind="stable")]
    low, high = (f"{chance(beliefs[i, state])} ({scenarios[i].name})" for i in ranked[[0, -1]])
    extent = f"runs from {low} to {high}"
    if not ranges.any():
        extent = f"is {chance(beliefs[ranked[0], state])} in every {kind} that has an answer"
    sentence = f"{probability_of(node, node.states[state])} {extent}."
    return Analysis(table, sentence, label, plots.plot_comparison)
