"""What the analyses share: their kind of result, and the outcome that they ask about."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, floor
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.bayes.inference.credible import FEW_CASES, Intervals, intervals
from workbench.bayes.inference.engine.evidence_batch import Cases
from workbench.bayes.inference.engine.expansion import Mixture
from workbench.bayes.inference.evidence import state_of
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Floats, Node
from workbench.core.results import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result):
    """``label`` is empty for an exact result; any other ends the summary and heads the figure."""

    rows: pd.DataFrame
    sentence: str
    label: str
    plot: Callable[[pd.DataFrame], Figure]

    @property
    def table(self) -> pd.DataFrame:
        return self.rows

    @property
    def summary(self) -> str:
        return f"{self.sentence} {self.label}".strip()

    def figure(self) -> Figure:
        """The table as a Plotly chart."""
        chart = self.plot(self.rows)
        if self.label:
            title = {"text": self.label, "font_size": 12, "x": 0, "y": 0.99, "yanchor": "top"}
            chart.update_layout(title=title, margin_t=75)
        return chart


class Outcome:
    """One state of a target: the one named, or else the most probable given the evidence."""

    def __init__(self, question: Question, target: str, state: Any = None) -> None:
        self.question, self.node = question, question.network.node(target)
        self.number = question.model.numbers[self.node.name]
        self.wanted = question.model.flags([self.node.name])
        self.belief = question.ask(self.wanted).beliefs[:, 0]
        self.index = int(self.belief.argmax()) if state is None else state_of(self.node, state)
        self.state, self.probability = self.node.states[self.index], float(self.belief[self.index])
        self.words = f"{self.node.title} is {self.state}"

    def given(self, cases: Cases) -> Floats:
        """Its probability in each case; NaN where there is none."""
        return self.question.ask_all(cases, self.wanted).beliefs[self.index]

    def intervals(self, cases: Cases, beliefs: Floats) -> Intervals | None:
        """The credible intervals around the ``beliefs`` in all its node's states, in each case."""
        network, method = self.question.network, self.question.method
        return intervals(network, method, cases, self.number, range(len(beliefs)), beliefs)


def possible_mixture(question: Question) -> Mixture:
    """The question's case as weighted cases with plain likelihoods, all of which can happen."""
    model, method = question.model, question.method
    mixture = method.mixture(model, question.case)
    scores = question.note(method.run(model, mixture.cases, ~model.everything)).scores
    mixture = mixture.without(scores == -np.inf)
    kept = np.flatnonzero(mixture.weights)
    if not len(kept):
        question.refuse()
    return Mixture(mixture.cases.take(kept), mixture.weights[kept], mixture.owners[kept])


def probability_of(node: Node, state: str) -> str:
    """The subject of a sentence, which reads as well for "no" as for "malignant"."""
    return f"For {node.title}, the probability of {state!r}"


def chance(probability: float) -> str:
    """A probability for a sentence, never rounded to a certainty that it is not.

    >>> chance(0.4886), chance(0.99996), chance(0.0)
    ('48.9%', 'over 99.9%', '0%')
    """
    if 0 < probability < 0.0005:
        return "under 0.1%"
    if 0.9995 <= probability < 1 - 1e-15:
        return "over 99.9%"
    return f"{100 * probability:.1f}".removesuffix(".0") + "%"


def interval_words(low: float, high: float, cases: float) -> str:
    """What follows a probability in a sentence. Its ends are rounded outwards.

    >>> interval_words(0.214, 0.517, 22), interval_words(0.0012, 0.0181, 500)
    (' (90% interval 21 to 52, from few similar cases)', ' (90% interval 0.1 to 1.9)')
    """
    if high - low < 1e-12:
        return ""
    scale = 1 if high - low >= 0.05 else 10
    ends = floor(100 * scale * low + 1e-9) / scale, ceil(100 * scale * high - 1e-9) / scale
    few = ", from few similar cases" * (cases < FEW_CASES and high - low >= 0.05)
    return f" (90% interval {ends[0]:g} to {ends[1]:g}{few})"


def points(change: float) -> str:
    """The size of a change in a probability."""
    return "less than 0.1 points" if abs(change) < 0.0005 else f"{100 * abs(change):.1f} points"
