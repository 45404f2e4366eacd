"""One case put to a network: its findings and interventions, checked and encoded."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import Any, NoReturn

import numpy as np

from workbench.bayes.columns.watchers import MEASURED, implied, watched
from workbench.bayes.inference.causes import idle_decisions, require_causes, require_choices
from workbench.bayes.inference.engine.evidence_batch import (
    FIRST_ENTRY,
    LIKELIHOOD,
    MISSING,
    SHARES,
    Cases,
)
from workbench.bayes.inference.engine.exact import Posteriors
from workbench.bayes.inference.engine.flat_network import Flags, model_of
from workbench.bayes.inference.evidence import Evidence, Finding, Not, describe, settled, weights
from workbench.bayes.inference.methods import Method
from workbench.bayes.model.network import Network, member, with_diagram
from workbench.bayes.model.node import CHANCE, DECISION
from workbench.core.errors import ImpossibleEvidence, NoConvergence, WorkbenchError, listing

_method = lru_cache(Method)


def findings_of(network: Network, evidence: Evidence | None) -> dict[str, Finding]:
    """The evidence by node name and in its plainest form, without what says nothing.

    A decision that acts on no chance node says nothing of them, whichever option was taken.
    """
    found: dict[str, Finding] = {}
    if evidence is None:
        return found
    for name, given in evidence.items():
        if name not in network.nodes and member(network, name).name in idle_decisions(network):
            choices_apart(network, {name: given})  # It refuses what is no option.
            continue
        node = network.nodes.get(name) or network.node(name)
        finding = given if type(given) is str and given in node.states else settled(node, given)
        if finding is None:
            continue
        if node.name in found:
            raise WorkbenchError(f"{node.title} has two findings; keep one.")
        found[node.name] = finding
    return found


def choices_apart(
    network: Network, evidence: Evidence | None
) -> tuple[dict[str, str], dict[str, Any]]:
    """The options that are chosen, and the findings on the other nodes."""
    chosen, findings = {}, {}
    for name, given in () if evidence is None else evidence.items():
        if (node := member(network, name)).kind != DECISION:
            findings[name] = given
        elif isinstance(option := settled(node, given), str):
            chosen[node.name] = option
        elif option is not None:
            raise WorkbenchError(
                f"{node.title} is a decision. Give one of {listing(node.states, 'or')}, or nothing."
            )
    return chosen, findings


def intervene(network: Network, interventions: Evidence | None) -> Network:
    """The network in which these nodes are set from outside, and so cut off from their parents.

    Weights, or a number's memberships, become the probabilities of the states that are set.
    """
    settings = []
    for name, finding in findings_of(network, interventions).items():
        shares = weights(network.nodes[name], finding)
        settings.append((name, tuple(shares / shares.sum())))
    return _cut(network, tuple(settings)) if settings else network


@lru_cache(maxsize=8)
def _cut(network: Network, settings: tuple[tuple[str, Any], ...]) -> Network:
    nodes = network.nodes
    cut = {
        n: replace(nodes[n], parents=(), cpt=cpt, prior_strength=0, kind=CHANCE)
        for n, cpt in settings
    }
    return with_diagram(network, {**network.diagram, **cut}.values(), network.target)


class Question:
    """``network`` has the interventions built in, and ``case`` holds the findings."""

    def __init__(
        self,
        network: Network,
        evidence: Evidence | None,
        method: str = "virtual",
        interventions: Evidence | None = None,
        approximate: bool = False,
        samples: int | None = None,
    ) -> None:
        self._uncut = network
        self.method = _method(method, approximate, samples)
        self.evidence = findings_of(network, evidence)
        self.interventions = findings_of(network, interventions)
        if self.interventions:
            if both := [name for name in self.interventions if name in self.evidence]:
                raise WorkbenchError(
                    f"{listing(both)} cannot be both observed and set; retract one of the two."
                )
            network = intervene(network, self.interventions)
        if watched(network):
            _require_measured(network, self.evidence)
            sure = implied(network, self.evidence).items()
            self.evidence |= {name: state for name, state in sure if name not in self.interventions}
        self.network, self.model = network, model_of(network)
        self.case = self._encode()
        self._converged = True
        self._estimated = self.case

    def _encode(self) -> Cases:
        codes = np.empty((len(self.model.names), 1), np.int32)
        codes.fill(MISSING)
        pool: list[float] = []
        for name, finding in self.evidence.items():
            node = self.network.nodes[name]
            if isinstance(finding, str):
                code = node.states.index(finding)
            else:
                shares = weights(node, finding).tolist()
                if shares.count(0) == len(shares) - 1:
                    code = shares.index(max(shares))
                else:
                    code = FIRST_ENTRY - len(pool)
                    pool += (LIKELIHOOD if isinstance(finding, Not) else SHARES, *shares)
            codes[self.model.numbers[name], 0] = code
        return Cases(codes, np.array(pool))

    @property
    def label(self) -> str:
        """Empty if all that was asked so far is exact; or else a sentence to show with it."""
        return self.method.label(self.model, self._estimated, self._converged)

    def copies(self, count: int) -> Cases:
        """The case several times over, to be varied."""
        return Cases(np.repeat(self.case.codes, count, axis=1), self.case.pool)

    def ask_all(self, cases: Cases, wanted: Flags) -> Posteriors:
        """Posteriors for variations of the case; NaN for those that have none."""
        found = self.note(self.method.posteriors(self.model, cases, wanted))
        found.beliefs[:, found.scores == -np.inf] = np.nan
        if self.method.samples and not self.label:
            self._estimated = cases
        return found

    def ask(self, wanted: Flags) -> Posteriors:
        """Posteriors for the case itself."""
        if self.network.decision_nodes:
            asked = [*compress(self.model.names, wanted), *self.evidence]
            require_choices(self.network, {*self.evidence, *self.interventions}, asked)
        if self.interventions:
            others = [*compress(self.model.names, wanted), *self.evidence]
            require_causes(self._uncut, self.interventions, others)
        found = self.note(self.method.posteriors(self.model, self.case, wanted))
        if found.scores[0] == -np.inf:
            self.refuse()
        return found

    def note(self, found: Posteriors) -> Posteriors:
        """Remember, for the label, whether a run converged."""
        self._converged &= found.converged
        return found

    def refuse(self) -> NoReturn:
        """Say why the case has no answer, naming findings of which none can be spared."""
        likelihoods = replace(self.method, name="virtual")
        impossible = self._fails(likelihoods, list(self.evidence))
        culprits = list(self.evidence)
        for name in self.evidence:
            others = [other for other in culprits if other != name]
            if self._fails(likelihoods if impossible else self.method, others):
                culprits = others
        nodes = self.network.nodes
        words = "; ".join(describe(nodes[name], self.evidence[name]) for name in culprits)
        setting = f", once {listing(self.interventions)} is set" if self.interventions else ""
        if impossible and len(culprits) == 1:
            message = f"The network rules this finding out{setting}: {words}. Retract it."
            raise ImpossibleEvidence(message, culprits)
        if impossible:
            message = f"These findings cannot hold together{setting}: {words}. Retract one of them."
            raise ImpossibleEvidence(message, culprits)
        raise NoConvergence(
            f"The network cannot be made to show these probabilities together{setting}: {words}. "
            "Change one of them, or read the weights as a likelihood (the virtual method)."
        )

    def _fails(self, method: Method, names: list[str]) -> bool:
        case = self.copies(1)
        case.codes[~self.model.flags(names)] = MISSING
        return method.posteriors(self.model, case, ~self.model.everything).scores[0] == -np.inf


def _require_measured(network: Network, found: Evidence) -> None:
    """Refuse a finding on a node that is also said not to have been measured."""
    for name, source in watched(network).items():
        node = network.nodes[name]
        if {name, source} <= {*found} and not weights(node, found[name])[node.index(MEASURED)]:
            raise ImpossibleEvidence(
                f"{network.nodes[source].title} has a finding, so it was measured. "
                "Retract one of the two.",
                [source, name],
            )
