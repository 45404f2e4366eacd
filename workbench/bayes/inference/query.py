"""What a network believes, given evidence about one case."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from workbench.bayes.inference.engine.exact import places_of
from workbench.bayes.inference.engine.flat_network import Flags
from workbench.bayes.inference.evidence import Evidence, describe
from workbench.bayes.inference.question import Question
from workbench.bayes.model.network import Network
from workbench.core.arguments import require
from workbench.core.errors import UnknownName
from workbench.core.results import Result


class Beliefs(Result, Mapping[str, dict[str, float]]):
    """The probability of each state of each target: ``beliefs["lung"]["yes"]``.

    ``network`` is the one that was asked, without the arcs that interventions cut. ``label`` is
    empty for an exact result, and otherwise a sentence to show with it.
    """

    def __init__(self, question: Question, targets: Collection[str], wanted: Flags) -> None:
        self._values = question.ask(wanted).beliefs.ravel().tolist()
        self._targets, self._wanted, self._question = targets, wanted, question
        self.network, self.method = question.network, question.method.name
        self.evidence, self.interventions = question.evidence, question.interventions

    @cached_property
    def _places(self) -> list[int]:
        return places_of(self._question.model, self._wanted).tolist()

    def __getitem__(self, name: str) -> dict[str, float]:
        node = self.network.node(name)
        number = self._question.model.numbers[node.name]
        first, end = self._places[number : number + 2]
        if first == end:
            raise UnknownName("target of this query", name, self._targets)
        return dict(zip(node.states, self._values[first:end], strict=True))

    def __contains__(self, name: object) -> bool:
        return name in self._targets

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self._targets else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._targets)

    def __len__(self) -> int:
        return len(self._targets)

    @property
    def label(self) -> str:
        return self._question.label

    @property
    def table(self) -> pd.DataFrame:
        rows = [(name, *belief) for name in self for belief in self[name].items()]
        return pd.DataFrame(rows, columns=["node", "state", "probability"])

    @property
    def summary(self) -> str:
        nodes = self.network.nodes
        given = [describe(nodes[name], finding) for name, finding in self.evidence.items()]
        given += [
            f"{describe(nodes[n], f)}, by intervention" for n, f in self.interventions.items()
        ]
        about = nodes[next(iter(self))].title if len(self) == 1 else f"{len(self)} nodes"
        return f"Beliefs about {about}, given {'; '.join(given) or 'nothing'}. {self.label}".strip()


def target_names(network: Network, targets: str | Iterable[str]) -> list[str]:
    """The nodes that a user named, once each."""
    require(network, Network)
    names = [targets] if isinstance(targets, str) else targets
    return list({network.node(name).name: None for name in names})


def query(
    network: Network,
    evidence: Evidence | None = None,
    targets: str | Iterable[str] | None = None,
    method: str = "virtual",
    *,
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: int | None = None,
) -> Beliefs:
    """The posterior of each target, or of every node.

    A finding is a state, a number on a fuzzy node, weights by state, a ``Term`` or a ``Not``.
    ``method`` says what weights and memberships mean; ``evidence.METHODS`` explains the three.
    ``interventions`` set nodes instead of observing them. ``approximate`` chooses loopy belief
    propagation, and ``samples`` bounds the combinations that the distribution method visits.

    Raises ``ImpossibleEvidence`` if findings conflict, ``NoConvergence`` if soft evidence cannot
    be met, and ``TooLarge`` if the exact answer needs too much memory.

    >>> from workbench import Node
    >>> rain = Node("rain", ("yes", "no"), cpt=[0.2, 0.8])
    >>> wet = Node("wet", ("yes", "no"), ("rain",), [[0.9, 0.1], [0.1, 0.9]])
    >>> round(query(Network([rain, wet]), {"wet": "yes"})["rain"]["yes"], 3)
    0.692
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    if targets is None:
        return Beliefs(question, network.nodes, question.model.everything)
    names = target_names(network, targets)
    return Beliefs(question, names, question.model.flags(names))
