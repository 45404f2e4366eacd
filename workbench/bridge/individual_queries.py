"""The reasoning tasks of ProbFuzzOnto: how probable is a type, a value or a link of an individual?

All that the ontology knows about the individual, asserted or inferred, is the evidence.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.inference.evidence import describe, weights
from workbench.bayes.inference.query import query
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bridge.binding.cases import individual_evidence, individual_term
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.features.links import link_concept
from workbench.core.arguments import require
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.results import Result
from workbench.drawing.shapes import percent
from workbench.ontology.expressions import Expression, Not, Or, read_expression
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.terms import OWL
from workbench.reasoning.reasoner import reasoner_for


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """How probable a claim about an individual is, beside its ``prior`` for any case.

    The prior is NaN where the ontology settles a claim of which the network says nothing.
    ``left_out`` is the finding that a blind question ignored.
    """

    individual: str
    claim: str
    probability: float
    prior: float
    evidence: Mapping[str, Any]
    findings: tuple[str, ...]
    left_out: str = ""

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
        return f"{answer}, against {percent(self.prior)} with nothing known."


def type_probability(
    onto: Ontology, network: Network, individual: str, concept: str, **options: bool
) -> Verdict:
    """The probability that an individual belongs to a class, named or in Manchester syntax.

    ``options`` are those of :func:`state_probability`.
    """
    try:
        expression: Expression = resolve(onto, concept, "classes")
    except UnknownName:
        expression = parse_expression(onto, concept)
    return _concept_probability(onto, network, individual, expression, options)


def value_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    data_property: str,
    value: Any,
    **options: bool,
) -> Verdict:
    """The probability that a data property has a value: a state, a fuzzy datatype or a number.

    A number on a fuzzy node stands for its states, each in proportion to its membership.
    """
    iri = resolve(onto, data_property, "data_properties")
    nodes = [node for node in network.nodes.values() if node.binding and node.binding.entity == iri]
    if not nodes:
        raise _unanswerable(network, label(onto, iri))
    node = min(nodes, key=lambda node: len(node.binding.path) if node.binding else 0)
    if node.fuzzy and isinstance(value, str) and value not in node.states:
        with suppress(UnknownName, ValueError):
            datatypes = [membership.iri for membership in node.memberships]
            value = node.states[datatypes.index(resolve(onto, value, "datatypes"))]
    return state_probability(onto, network, individual, node.name, value, **options)


def relation_probability(
    onto: Ontology, network: Network, individual: str, role: str, related: str, **options: bool
) -> Verdict:
    """The probability that a property links an individual to another, or to a member of a class."""
    iri, end = (
        resolve(onto, role, "object_properties"),
        resolve(onto, related, "individuals", "classes"),
    )
    concept = link_concept(onto, iri, end)
    return _concept_probability(onto, network, individual, concept, options)


def state_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    node: str,
    state: Any,
    *,
    blind: bool = False,
    closed_world: bool = False,
) -> Verdict:
    """The probability that an individual is in a state of any node, bound or not.

    With ``blind``, what the ontology says about that very node is left out, which gives a second
    opinion on a fact. With ``closed_world``, what is not entailed counts as "no".
    """
    require(network, Network)
    asked = network.node(node)
    shares = weights(asked, state)
    shares = shares / shares.sum()
    claim = f"{asked.title}: {state}" if state in asked.states else describe(asked, state)
    return _verdict(onto, network, individual, asked, shares, claim, blind, closed_world)


def _verdict(
    onto: Ontology,
    network: Network,
    individual: str,
    node: Node,
    shares: Floats,
    claim: str,
    blind: bool = False,
    closed_world: bool = False,
) -> Verdict:
    evidence = individual_evidence(onto, network, individual, closed_world=closed_world)
    left_out = describe(node, evidence.pop(node.name)) if blind and node.name in evidence else ""
    probability, prior = (
        float(shares @ list(query(network, given, [node.name])[node.name].values()))
        for given in (evidence, {})
    )
    findings = tuple(describe(network.nodes[name], finding) for name, finding in evidence.items())
    return Verdict(
        _called(onto, individual), claim, probability, prior, evidence, findings, left_out
    )


def _concept_probability(
    onto: Ontology,
    network: Network,
    individual: str,
    concept: Expression,
    options: Mapping[str, bool],
) -> Verdict:
    claim = label(onto, concept) if isinstance(concept, str) else write_expression(onto, concept)
    for node in network.nodes.values():
        concepts = feature_of(node).concepts(onto) if node.binding else []
        if (states := _states_in(onto, concepts, concept)) is not None:
            return _verdict(onto, network, individual, node, states, claim, **options)
    for certain, expression in ((1.0, concept), (0.0, Not(concept))):
        if reasoner_for(onto).degree(individual, expression) == 1:
            return Verdict(_called(onto, individual), claim, certain, np.nan, {}, ())
    raise _unanswerable(network, claim)


def _states_in(
    onto: Ontology, states: list[Expression | None], concept: Expression, seen: tuple[str, ...] = ()
) -> Floats | None:
    """Which of a node's states make up a concept, as ones and zeros, if some of them do."""
    found = np.array([state == concept for state in states], float)
    if found.any():
        return found
    match concept:
        case Not(part):
            inner = _states_in(onto, states, part, seen)
            return None if inner is None else 1 - inner
        case Or(parts):
            each = [s for part in parts if (s := _states_in(onto, states, part, seen)) is not None]
            return np.max(each, axis=0) if len(each) == len(parts) else None
        case str(iri) if iri not in seen:
            for definition in _definitions(onto, iri):
                if (inner := _states_in(onto, states, definition, (*seen, iri))) is not None:
                    return inner
    return None


def _definitions(onto: Ontology, iri: str) -> Iterator[Expression]:
    for term in onto.objects(iri, OWL.equivalentClass) + onto.subjects(OWL.equivalentClass, iri):
        with suppress(WorkbenchError):
            yield read_expression(onto, term)


def _called(onto: Ontology, individual: str) -> str:
    return label(onto, individual_term(onto, individual))


def _unanswerable(network: Network, claim: str) -> WorkbenchError:
    bound = listing(node.title for node in network.nodes.values() if node.binding) or "none"
    return WorkbenchError(
        f"No node stands for {claim!r}, and the ontology does not settle it. Add a node for it, "
        f"or ask about one of the bound nodes: {bound}."
    )
