"""The reasoning tasks of ProbFuzzOnto: how probable is a type, a value or a link of an individual?

All that the ontology knows about the individual, asserted or inferred, is the evidence.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.inference.evidence import describe, weights
from workbench.bayes.inference.query import query
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bridge.binding.cases import Cases
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.features.links import link_concept
from workbench.bridge.binding.population import individual_term
from workbench.core.arguments import checked
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.results import Result
from workbench.drawing.shapes import percent
from workbench.ontology.expressions import Expression, Not, Or
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.reasoning.case_reasoner import case_reasoner


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """How probable a claim about an individual is, beside its ``prior`` for any case.

    The prior is NaN where the ontology settles a claim of which the network says nothing.
    ``left_out`` is the finding that a blind question ignored, and ``assumed`` names the findings
    that are "no" only because nothing is stated.
    """

    individual: str
    claim: str
    probability: float
    prior: float
    evidence: Mapping[str, Any]
    findings: tuple[str, ...]
    left_out: str = ""
    assumed: tuple[str, ...] = ()

    @property
    def table(self) -> pd.DataFrame:
        columns = "individual", "claim", "probability", "prior"
        return pd.DataFrame([{column: getattr(self, column) for column in columns}])

    @property
    def summary(self) -> str:
        chance = percent(self.probability)
        answer = f"For {self.individual}, the probability of “{self.claim}” is {chance}"
        if np.isnan(self.prior):
            return f"{answer}: the ontology settles it."
        silence = f" Not stated, so counted as “no”: {', '.join(self.assumed)}." * bool(
            self.assumed
        )
        return f"{answer}, against {percent(self.prior)} with nothing known.{silence}"


@checked
def type_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    concept: str,
    *,
    blind: bool = False,
    closed_world: bool | None = None,
) -> Verdict:
    """Ask how probable it is that an individual belongs to a class.

    - ``onto``: the ontology. All that it knows about the individual is the evidence.
    - ``network``: a network that is bound to it.
    - ``individual``: a name, label or IRI.
    - ``concept``: a class, named or in Manchester syntax. It must be made of one node's states,
      or be settled by the ontology.
    - ``blind``: for a second opinion, hide the node asked about and what follows only from it.
    - ``closed_world``: overrules the nodes' own choices, as in ``wb.case_table``.

    Returns a result with the ``.probability``, the ``.prior`` for any case, and the ``.evidence``.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> round(wb.type_probability(onto, net, "Patient 2", "BrainTumour").probability, 2)
    0.12
    """
    try:
        expression: Expression = resolve(onto, concept, "classes")
    except UnknownName:
        expression = parse_expression(onto, concept)
    return _Case(onto, network, individual, blind, closed_world).in_class(expression)


@checked
def value_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    data_property: str,
    value: Any,
    *,
    blind: bool = False,
    closed_world: bool | None = None,
) -> Verdict:
    """Ask how probable it is that an individual's data property has a value.

    - ``onto``: the ontology. All that it knows about the individual is the evidence.
    - ``network``: a network that is bound to it.
    - ``individual``: a name, label or IRI.
    - ``data_property``: a property that a node stands for.
    - ``value``: a state, a fuzzy datatype or a number. On a fuzzy node, a number stands for the
      states, each in proportion to its membership.
    - ``blind``: for a second opinion, hide the node asked about and what follows only from it.
    - ``closed_world``: overrules the nodes' own choices, as in ``wb.case_table``.

    Returns a result with the ``.probability``, the ``.prior`` for any case, and the ``.evidence``.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> round(wb.value_probability(onto, net, "Patient 1", "calcium", "raised").probability, 2)
    0.1
    """
    iri = resolve(onto, data_property, "data_properties")
    features = [feature_of(node) for node in network.nodes.values() if node.binding]
    if not (features := [feature for feature in features if feature.entity == iri]):
        raise _unanswerable(network, label(onto, iri))
    nearest = min(features, key=lambda feature: len(feature.path))
    node = nearest.node
    if node.fuzzy and isinstance(value, str) and value not in node.states:
        with suppress(ValueError):
            value = node.states[nearest.values.index(resolve(onto, value, "datatypes"))]
    return _Case(onto, network, individual, blind, closed_world).in_state(node, value)


@checked
def relation_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    role: str,
    related: str,
    *,
    blind: bool = False,
    closed_world: bool | None = None,
) -> Verdict:
    """Ask how probable it is that a property links an individual to another.

    - ``onto``: the ontology. All that it knows about the individual is the evidence.
    - ``network``: a network that is bound to it.
    - ``individual``: a name, label or IRI.
    - ``role``: an object property.
    - ``related``: the other individual, or a class of which any member will do.
    - ``blind``: for a second opinion, hide the node asked about and what follows only from it.
    - ``closed_world``: overrules the nodes' own choices, as in ``wb.case_table``.

    Returns a result with the ``.probability``, the ``.prior`` for any case, and the ``.evidence``.

    >>> import pathlib, workbench as wb
    >>> _ = pathlib.Path("ward.ttl").write_text('''@prefix : <urn:ward#> .
    ...     :ann a :Patient ; :has :fever . :bob a :Patient . :fever a :Symptom .''')
    >>> onto = wb.load_ontology("ward.ttl")
    >>> net = wb.bind_network(onto, [("has", "fever")]).with_tables({"fever": [0.3, 0.7]})
    >>> wb.relation_probability(onto, net, "bob", "has", "fever").probability
    0.3
    """
    iri = resolve(onto, role, "object_properties")
    concept = link_concept(onto, iri, resolve(onto, related, "individuals", "classes"))
    return _Case(onto, network, individual, blind, closed_world).in_class(concept)


@checked
def state_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    node: str,
    state: Any,
    *,
    blind: bool = False,
    closed_world: bool | None = None,
) -> Verdict:
    """Ask how probable it is that an individual is in a state of a node.

    - ``onto``: the ontology. All that it knows about the individual is the evidence.
    - ``network``: a network that is bound to it.
    - ``individual``: a name, label or IRI.
    - ``node``: any node, bound or not.
    - ``state``: one of its states, or a number on a fuzzy node.
    - ``blind``: for a second opinion, hide the node asked about and what follows only from it.
    - ``closed_world``: overrules the nodes' own choices, as in ``wb.case_table``.

    Returns a result with the ``.probability``, the ``.prior`` for any case, and the ``.evidence``.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> onto, net = example.ontology, example.network
    >>> verdict = wb.state_probability(onto, net, "Patient 2", "coma", "yes", blind=True)
    >>> round(verdict.probability, 2)
    0.8
    """
    return _Case(onto, network, individual, blind, closed_world).in_state(network.node(node), state)


@dataclass(frozen=True)
class _Case:
    onto: Ontology
    network: Network
    individual: str
    blind: bool
    closed_world: bool | None

    @property
    def name(self) -> str:
        return label(self.onto, individual_term(self.onto, self.individual))

    def in_state(self, node: Node, state: Any) -> Verdict:
        shares = weights(node, state)
        named = isinstance(state, str) and state in node.states
        claim = f"{node.title}: {state}" if named else describe(node, state)
        return self._verdict(node, shares / shares.sum(), claim)

    def in_class(self, concept: Expression) -> Verdict:
        onto = self.onto
        claim = (
            label(onto, concept) if isinstance(concept, str) else write_expression(onto, concept)
        )
        bound = [node for node in self.network.nodes.values() if node.binding]
        states_of = {node: feature_of(node).concepts(onto) for node in bound}
        for node in sorted(bound, key=lambda node: concept not in states_of[node]):
            if (states := _states_in(onto, states_of[node], concept)) is not None:
                return self._verdict(node, states, claim)
        for certain, expression in ((1.0, concept), (0.0, Not(concept))):
            if case_reasoner(onto).degree(self.individual, expression) == 1:
                return Verdict(self.name, claim, certain, np.nan, {}, ())
        raise _unanswerable(self.network, claim)

    def _verdict(self, node: Node, shares: Floats, claim: str) -> Verdict:
        network = self.network
        cases = Cases(self.onto, network, self.closed_world)
        row = cases.position(self.individual)
        evidence, stated, left_out = cases.evidence(row), cases.settled(node.name)[row], ""
        if self.blind or not stated:
            left_out = describe(node, evidence[node.name]) if stated else ""
            evidence = cases.evidence(row, hidden=node.name)
        probability, prior = (
            float(shares @ list(query(network, given, [node.name])[node.name].values()))
            for given in (evidence, {})
        )
        findings = tuple(describe(network.nodes[name], found) for name, found in evidence.items())
        read = (name for name in evidence if name in cases.columns)
        assumed = tuple(network.nodes[n].title for n in read if cases.columns[n].assumed[row])
        return Verdict(self.name, claim, probability, prior, evidence, findings, left_out, assumed)


def _states_in(
    onto: Ontology, states: list[Expression | None], concept: Expression
) -> Floats | None:
    """Which of a node's states make up a concept, as ones and zeros, if some of them do.

    Either the concept is the union of those states, or its complement is the union of the rest.
    """
    reasoner = case_reasoner(onto)
    for side, flipped in ((concept, False), (Not(concept), True)):
        under = [state is not None and reasoner.subsumption(state, side) == 1 for state in states]
        parts = tuple(
            state for state, inside in zip(states, under, strict=True) if state and inside
        )
        if parts and not all(under) and reasoner.subsumption(side, Or(parts)) == 1:
            return (np.array(under) != flipped).astype(float)
    return None


def _unanswerable(network: Network, claim: str) -> WorkbenchError:
    bound = listing(node.title for node in network.nodes.values() if node.binding) or "none"
    return WorkbenchError(
        f"No node stands for {claim!r}, and the ontology does not settle it. Add a node for it, "
        f"or ask about one of the bound nodes: {bound}."
    )
