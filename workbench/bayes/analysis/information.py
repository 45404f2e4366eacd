"""Which observation would say most about the target."""

from __future__ import annotations

from functools import partial

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, chance, possible_mixture
from workbench.bayes.inference.engine.exact import places_of
from workbench.bayes.inference.engine.flat_network import Flags
from workbench.bayes.inference.evidence import Evidence, Not
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import Count, Name, checked
from workbench.core.statistics import BIT, entropy


@checked
def next_observations(
    network: Network,
    evidence: Evidence | None,
    target: Name,
    state: Name | None = None,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Analysis:
    """Which of the nodes that are still open, and not latent, would say most about the target.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``target``: the node that the question is about.
    ``state``: its state of interest; by default the most probable one.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` of those nodes, best first.
    ``bits`` is the mutual information with the target, and ``share`` its part of the uncertainty.
    ``lowest`` and ``highest`` are where the observation could leave the probability of the state.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> wb.next_observations(net, {"headache": "yes"}, "cancer").table["node"][0]
    'calcium'
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    outcome, model = Outcome(question, target, state), question.model
    closed = {name for name, finding in question.evidence.items() if not isinstance(finding, Not)}
    closed |= {outcome.node.name, *question.interventions}
    nodes = [node for node in network.nodes.values() if not (node.latent or node.name in closed)]
    wanted = model.flags(node.name for node in nodes)
    joints, places = _joints(outcome, wanted), places_of(model, wanted)
    doubt, rows = _bits(outcome.belief), []
    for node in nodes:
        first = places[model.numbers[node.name]]
        joint = joints[first : first + len(node.states)]
        seen = joint.sum(axis=1)
        bits = _bits(seen) + _bits(joint.sum(axis=0)) - _bits(joint)
        bits = bits if bits > 1e-12 else 0.0
        after = joint[seen > 0, outcome.index] / seen[seen > 0]
        share = min(bits / doubt, 1.0) if bits and doubt else 0.0
        rows.append((node.name, node.title, bits, share, after.min(), after.max()))
    table = pd.DataFrame(rows, columns=["node", "label", "bits", "share", "lowest", "highest"])
    table = table.sort_values("bits", ascending=False, kind="stable", ignore_index=True)
    sentence = f"No further observation would say anything about {outcome.node.title}."
    if table["bits"].any():
        best = table.iloc[0]
        sentence = (
            f"Observe {best['label']} next: it should remove {chance(best['share'])} of the "
            f"uncertainty about {outcome.node.title}, and could take the probability of "
            f"{outcome.state} to between {chance(best['lowest'])} and {chance(best['highest'])}."
        )
    plot = partial(plots.plot_information, target=outcome.node.title)
    return Analysis(table, sentence, question.label, plot)


def _joints(outcome: Outcome, wanted: Flags) -> Floats:
    """P(state of a wanted node, state of the target), by supposing each state of the target."""
    question = outcome.question
    model, method = question.model, question.method
    cases, weights, _ = possible_mixture(question)
    shares = question.note(method.run(model, cases, outcome.wanted)).beliefs * weights
    columns = []
    for state, share in enumerate(shares):
        supposed = cases.take(np.flatnonzero(share))
        supposed.codes[outcome.number] = state
        columns.append(
            question.note(method.run(model, supposed, wanted)).beliefs @ share[share > 0]
        )
    return np.column_stack(columns)


def _bits(probabilities: Floats) -> float:
    return float(entropy(probabilities.ravel())) / BIT
