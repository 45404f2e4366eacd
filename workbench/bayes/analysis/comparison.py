"""One target under several methods, or in several scenarios."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance
from workbench.bayes.inference.evidence import METHODS, Evidence
from workbench.bayes.inference.question import Options, Question
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Analysis):
    """What has no answer is NaN, with the reason in ``note``."""

    def _draw(self) -> Figure:
        return plots.plot_comparison(self.table)


def compare_methods(
    network: Network, evidence: Evidence | None, target: str, **options: Unpack[Options]
) -> Comparison:
    """The target's beliefs under each reading of the weights."""
    Outcome(Question(network, evidence, **(options | {"method": "virtual"})), target)
    forced = options.get("interventions") or {}
    scenarios = [Scenario(method, evidence or {}, forced, method) for method in METHODS]
    return _compare(network, scenarios, target, "method", options)


def compare_scenarios(
    network: Network,
    scenarios: Iterable[Scenario],
    target: str,
    *,
    approximate: bool = False,
    samples: int | None = None,
) -> Comparison:
    """The target's beliefs in each scenario, under its own interventions and method."""
    options: Options = {"approximate": approximate, "samples": samples}
    return _compare(network, list(scenarios), target, "scenario", options)


def _compare(
    network: Network, scenarios: Sequence[Scenario], target: str, kind: str, options: Options
) -> Comparison:
    node, rows, label = network.node(target), [], ""
    beliefs = np.full((len(scenarios), len(node.states)), np.nan)
    for scenario, belief in zip(scenarios, beliefs, strict=True):
        own = options | {"method": scenario.method, "interventions": scenario.interventions}
        try:
            question = Question(network, scenario.evidence, **own)
            belief[:], note = Outcome(question, target).belief, ""
            label = max(label, question.label, key=len)
        except WorkbenchError as error:
            note = str(error)
        rows += [(scenario.name, *pair, note) for pair in zip(node.states, belief, strict=True)]
    table = pd.DataFrame(rows, columns=[kind, "state", "probability", "note"])
    answered = np.flatnonzero(~np.isnan(beliefs[:, 0]))
    if not len(answered):
        return Comparison(table, f"No {kind} has an answer.", label)
    ranges = np.ptp(beliefs[answered], axis=0).round(12)
    state = ranges.argmax() if ranges.any() else beliefs[answered[0]].argmax()
    ranked = answered[np.argsort(beliefs[answered, state], kind="stable")]
    low, high = (f"{chance(beliefs[i, state])} ({scenarios[i].name})" for i in ranked[[0, -1]])
    extent = f"runs from {low} to {high}"
    if not ranges.any():
        extent = f"is {chance(beliefs[ranked[0], state])} in every {kind} that has an answer"
    sentence = f"The probability that {node.title} is {node.states[state]} {extent}."
    return Comparison(table, sentence, label)
