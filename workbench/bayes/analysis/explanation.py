"""The most probable explanation: the one combination of all nodes' states that fits best."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, possible_mixture
from workbench.bayes.inference import loopy
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.evidence_batch import Cases
from workbench.bayes.inference.engine.flat_network import Ints, Model
from workbench.bayes.inference.evidence import Evidence
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Floats, Network
from workbench.core.arguments import Count, checked

_STATES_NAMED = 5


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Analysis):
    """``probability`` is that of the whole combination; ``belief`` is each state's own."""

    probability: float

    @property
    def states(self) -> dict[str, str]:
        return dict(zip(self.table["node"], self.table["state"], strict=True))


@checked
def most_probable_explanation(
    network: Network,
    evidence: Evidence | None = None,
    *,
    method: str = "virtual",
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Explanation:
    """The one combination of all nodes' states that is most probable given the evidence.

    ``network``, ``evidence``: what is asked, and the findings, as in ``wb.query``.
    ``method``, ``interventions``, ``approximate`` and ``samples`` are as in ``wb.query``.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table`` of the nodes, in which
    ``belief`` is each state's own probability. ``.states`` gives the combination by node, and
    ``.probability`` is that of the whole.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> wb.most_probable_explanation(net, {"coma": "yes"}).states["calcium"]
    'raised'
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    model, every = question.model, question.model.everything
    beliefs = question.ask(every).beliefs[:, 0]
    cases, weights, _ = possible_mixture(question)
    best = question.note(question.method.run(model, cases, every, maximise=True))
    states = np.array(
        [best.beliefs[a:b].argmax(axis=0) for a, b in pairwise(model.state_start)], int
    )
    states = states.reshape(len(network), cases.rows)
    if approximate:
        scores = _bethe_scores(model, cases, states)
    else:
        scores = best.scores - exact.posteriors(model, cases, ~every, likelihood=True).scores
    scores += np.log(weights)
    chosen, probability = states[:, scores.argmax()], float(np.exp(scores.max()))
    known = {*question.evidence, *question.interventions}
    rows = [
        (node.name, node.title, node.states[state], node.name in known, beliefs[first + state])
        for node, state, first in zip(
            network.nodes.values(), chosen, model.state_start[:-1], strict=True
        )
    ]
    table = pd.DataFrame(rows, columns=["node", "label", "state", "observed", "belief"])
    rows.sort(key=lambda row: row[0] != network.target)
    parts = [f"{label} is {state}" for _, label, state, observed, _ in rows if not observed]
    if len(parts) > _STATES_NAMED:
        parts[_STATES_NAMED:] = [f"and {len(parts) - _STATES_NAMED:,} more"]
    sentence = (
        f"The most probable explanation has a probability of {probability:.3g}: "
        f"{'; '.join(parts) or 'every node has a finding'}."
    )
    return Explanation(table, sentence, question.label, plots.plot_explanation, probability)


def _bethe_scores(model: Model, cases: Cases, states: Ints) -> Floats:
    """log P(states | case) from the family beliefs, as it would be on a tree."""
    _, family_start, family, _ = model.graph
    children, columns = np.bincount(family) - 1, np.arange(cases.rows)
    scores = np.zeros(cases.rows)
    for node, belief in enumerate(model.split(loopy.family_beliefs(model, cases)).values()):
        members = family[family_start[node] : family_start[node + 1]]
        own = belief.reshape(-1, *belief.shape[-2:]).sum(axis=0)[states[node], columns]
        joint = belief[(*states[members], columns)]
        scores += np.log(np.maximum(joint, 1e-300)) - children[node] * np.log(
            np.maximum(own, 1e-300)
        )
    return scores
