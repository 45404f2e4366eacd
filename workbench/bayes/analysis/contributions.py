"""What each finding does to the answer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.bayes.analysis import plots
from workbench.bayes.analysis.outcome import Analysis, Outcome, points
from workbench.bayes.inference.engine.evidence_batch import MISSING
from workbench.bayes.inference.evidence import Evidence, describe
from workbench.bayes.inference.question import Options, Question
from workbench.bayes.model.network import Network

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Contributions(Analysis):
    """The probability ``without`` each finding and with it ``alone``; it adds ``change``."""

    outcome: str
    probability: float

    def _draw(self) -> Figure:
        return plots.plot_contributions(self.table, self.outcome)


def contributions(
    network: Network,
    evidence: Evidence | None,
    target: str,
    state: str | None = None,
    **options: Unpack[Options],
) -> Contributions:
    """Leave out each finding in turn, the interventions staying as they are. Largest first."""
    question = Question(network, evidence, **options)
    outcome, found = Outcome(question, target, state), question.evidence
    count = len(found)
    nodes = np.array([question.model.numbers[name] for name in found], int)
    cases = question.copies(2 * count)
    cases.codes[:, count:] = MISSING
    cases.codes[nodes, count + np.arange(count)] = question.case.codes[nodes, 0]
    cases.codes[nodes, np.arange(count)] = MISSING
    without, alone = outcome.given(cases).reshape(2, count)
    table = pd.DataFrame(
        {
            "node": list(found),
            "finding": [describe(network.nodes[name], found[name]) for name in found],
            "without": without,
            "alone": alone,
            "change": outcome.probability - without,
        }
    ).sort_values("change", key=abs, ascending=False, kind="stable", ignore_index=True)
    if not count:
        sentence = "There is no finding yet."
    elif not abs(change := table["change"][0]) > 1e-12:
        sentence = f"No single finding changes the probability that {outcome.words}."
    else:
        sentence = (
            f"The finding that matters most is that {table['finding'][0]}: it "
            f"{'raises' if change > 0 else 'lowers'} the probability that {outcome.words} "
            f"by {points(change)}."
        )
    return Contributions(table, sentence, question.label, outcome.words, outcome.probability)
