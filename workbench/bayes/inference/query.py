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
from workbench.core.arguments import Count, Name, checked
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
    names = [targets] if isinstance(targets, str) else targets
    return list({(network.nodes.get(name) or network.node(name)).name: None for name in names})


@checked
def query(
    network: Network,
    evidence: Evidence | None = None,
    targets: str | Iterable[Name] | None = None,
    method: str = "virtual",
    *,
    interventions: Evidence | None = None,
    approximate: bool = False,
    samples: Count | None = None,
) -> Beliefs:
    """The probability of each state of some nodes, given what is known of one case.

    ``network``: what is asked.
    ``evidence``: a finding by node. That is a state, a number on a fuzzy node, weights by state,
        a ``wb.Term``, a ``wb.Not``, or None.
    ``targets``: a node or several; by default every node.
    ``method``: what weights and memberships mean. "virtual" reads them as a likelihood,
        "distribution" as probabilities to average over, and "soft" as probabilities to be met.
    ``interventions``: like evidence, for nodes that are set from outside and not observed.
    ``approximate``: use loopy belief propagation, for a network too dense to solve exactly.
    ``samples``: estimate the distribution method from about this many combinations of states.

    Returns the beliefs, as ``beliefs[node][state]`` and as ``.table``. Their ``.label`` is a
    sentence if they are not exact. Raises ``wb.ImpossibleEvidence`` if findings conflict,
    ``wb.NoConvergence`` if soft evidence cannot be met, and ``wb.TooLarge`` if the exact answer
    needs too much memory.

    >>> import workbench as wb
    >>> rain = wb.Node("rain", ["yes", "no"], cpt=[0.2, 0.8])
    >>> wet = wb.Node("wet", ["yes", "no"], ["rain"], [[0.9, 0.1], [0.1, 0.9]])
    >>> round(wb.query(wb.Network([rain, wet]), {"wet": "yes"})["rain"]["yes"], 3)
    0.692
    """
    question = Question(network, evidence, method, interventions, approximate, samples)
    if targets is None:
        return Beliefs(question, network.nodes, question.model.everything)
    names = target_names(network, targets)
    return Beliefs(question, names, question.model.flags(names))
