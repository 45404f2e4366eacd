"""A node for a group of clauses: what they share names it, and what differs names its states."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Node
from workbench.bridge.binding.features import feature_for
from workbench.bridge.binding.features.base import OTHER, Path
from workbench.bridge.binding.features.classes import WhichSubclass
from workbench.bridge.binding.features.data_values import DataValue
from workbench.bridge.binding.naming import distinct_names
from workbench.bridge.storage.vocabulary import NETWORK, split_names
from workbench.core.words import split_name, unique_name
from workbench.fuzzy.labels import fuzzy_datatypes
from workbench.ontology.hierarchy import property_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, is_literal, lexical, local_name

_OPPOSITES = {"yes": "no", "no": "yes", "true": "false", "false": "true"}


@dataclass(frozen=True)
class Clause:
    """``terms`` are (plain property name, value); ``stored`` is our own node and state."""

    name: str
    predicate: str = ""
    terms: tuple[tuple[str, str], ...] = ()
    stored: tuple[str, str] | None = None

    @property
    def family(self) -> Hashable:
        """What a clause must share with another to be its alternative."""
        return (self.predicate, *self.values) if self.predicate == RDF.type else self.predicate

    @property
    def negated(self) -> bool:
        return any(key == "negated" and lexical(value) == "true" for key, value in self.terms)

    @property
    def values(self) -> list[str]:
        return [value for key, value in self.terms if key not in ("negated", "path")]


def clause_node(
    clauses: Sequence[Clause], ontos: Sequence[Ontology], taken: Collection[str]
) -> Node:
    """The node whose states are these clauses. A lone clause also gets its negation."""
    predicates = {clause.predicate for clause in clauses}
    if len(predicates) == 1 and all(predicates) and len({c.terms for c in clauses}) == len(clauses):
        return _from_terms(clauses, ontos, taken)
    distinct = len(predicates) == len(clauses) and all(predicates)
    names = [local_name(clause.predicate) if distinct else clause.name for clause in clauses]
    parts = [split_name(name) for name in names]
    shared = [word for word in parts[0] if all(word.lower() in map(str.lower, p) for p in parts)]
    rests = [[word for word in p if word.lower() not in map(str.lower, shared)] for p in parts]
    states = [" ".join(rest) or "yes" for rest in rests]
    if len(set(states)) < len(states) or all(state.isdigit() for state in states):
        shared, states = [], names
    whole = next((name for name, rest in zip(names, rests, strict=True) if not rest), None)
    return _node(unique_name(whole or " ".join(shared) or " or ".join(names), taken), states)


def _from_terms(
    clauses: Sequence[Clause], ontos: Sequence[Ontology], taken: Collection[str]
) -> Node:
    predicate = clauses[0].predicate
    shared = [value for value in clauses[0].values if all(value in c.values for c in clauses)]
    if len(clauses) == 1 and not clauses[0].negated:
        shared = [value for value in shared if not is_literal(value)]
    own = [[] if c.negated else [v for v in c.values if v not in shared] for c in clauses]
    states = [
        " ".join(map(_word, values)) or ("no" if clause.negated else "yes")
        for clause, values in zip(clauses, own, strict=True)
    ]
    name = local_name(predicate).removeprefix("variable." if predicate in NETWORK else "")
    if predicate == RDF.type:
        name = _word(shared[-1]) if shared and not any(own) else " or ".join(states)
    elif name in taken or not any(own):
        name = " ".join([name, *map(_word, shared)])
    node = _node(unique_name(name, taken), states)
    if any(len(values) > 1 for values in own) or len(shared) > (not any(own)):
        return node  # About a particular individual, not about any case.
    values = [found[0] if found else OTHER for found in own]
    if not any(own):
        values = [OTHER if clause.negated else shared[0] if shared else "" for clause in clauses]
    values += [OTHER] * (len(node.states) - len(values))
    path = split_names(lexical(dict(clauses[0].terms).get("path", "")))
    return _bound(node, predicate, path, tuple(values), ontos) if any(values) else node


def _bound(node: Node, predicate: str, path: Path, values: Path, ontos: Sequence[Ontology]) -> Node:
    if predicate == RDF.type:
        entity = next(filter(None, values))
        return replace(node, binding=Binding(WhichSubclass.kind, entity, path, values))
    for onto in ontos:
        if kind := predicate in property_hierarchy(onto).position and feature_for(onto, predicate):
            if (datatypes := fuzzy_datatypes(onto)).keys() >= set(values):
                node = replace(node, memberships=tuple(datatypes[value] for value in values))
                kind, values = DataValue, ()
            return replace(node, binding=Binding(kind.kind, predicate, path, values))
    return node


def _node(name: str, states: list[str]) -> Node:
    if len(states) == 1:
        states = [states[0], _OPPOSITES.get(states[0], f"not {states[0]}")]
    return Node(name, distinct_names(states))


def _word(term: str) -> str:
    return lexical(term) if is_literal(term) else local_name(term)
