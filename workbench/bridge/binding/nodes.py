"""A node for a class or a property, with the states that the ontology suggests."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Node
from workbench.bridge.binding.disjoint_groups import disjoint_families
from workbench.bridge.binding.fuzzy_states import datatype_states
from workbench.bridge.binding.naming import distinct_names, short_names, title
from workbench.bridge.binding.state_expressions import OTHER, class_iris, comparable, state_values
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.membership import Membership
from workbench.fuzzy.partitions import propose_partition
from workbench.fuzzy.states import declared_range
from workbench.ontology.entities import entities
from workbench.ontology.expressions import is_data_property
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.schema import properties_that_are
from workbench.ontology.store import Ontology
from workbench.ontology.terms import (
    OWL,
    RDFS,
    XSD,
    datatype_of,
    is_iri,
    lexical,
    literal,
    local_name,
)
from workbench.reasoning.reasoner import reasoner_for

Path = tuple[str, ...]

MOST_STATES = 20
YES_NO = "yes", "no"
_MOST_CODES = 5
_BINDABLE = "classes", "data_properties", "object_properties"
_DEGREE = Membership("rightshoulder", (0, 1), (0, 1)), Membership("leftshoulder", (0, 1), (0, 1))


class NoStates(WorkbenchError):
    """The ontology gives no set of states for a property."""


def binding_kind(onto: Ontology, iri: str) -> Literal["class", "data", "object"] | None:
    if is_data_property(onto, iri):
        return "data"
    if iri in property_hierarchy(onto).position:
        return "object"
    return "class" if iri in class_iris(onto) else None


def bound_node(onto: Ontology, name: str, *, path: Sequence[str] = ()) -> Node:
    """The node for a class or a property, reached from a case along the properties in ``path``.

    A class with disjoint subclasses has those as its states; any other is a yes or a no. After a
    path, ``name`` may also be an individual: is the case linked to it, or not?
    """
    steps = tuple(resolve(onto, step, "object_properties") for step in path)
    iri = resolve(onto, name, *_BINDABLE, *(["individuals"] if steps else []))
    match binding_kind(onto, iri):
        case "data":
            return data_node(onto, iri, steps)
        case "object":
            return object_node(onto, iri, steps)
        case None if steps:
            return link_node(onto, steps[-1], iri, steps[:-1])
    if families := disjoint_families(onto, iri):
        return family_node(onto, iri, families[0], steps)
    return class_node(onto, iri, steps)


def class_node(onto: Ontology, iri: str, path: Path = ()) -> Node:
    """Member or not. A fuzzy class gives a fuzzy node over the degree of membership."""
    node = crisp_class_node(onto, iri, path)
    if iri in class_iris(onto) and reasoner_for(onto).is_fuzzy(iri):
        return replace(node, memberships=_DEGREE, range=(0, 1), unit="out of 1")
    return node


def crisp_class_node(onto: Ontology, iri: str, path: Path = ()) -> Node:
    return _node(onto, Binding("class", iri, path), YES_NO)


def family_node(onto: Ontology, iri: str, family: Path, path: Path = ()) -> Node:
    return _node(onto, Binding("subclasses", iri, path, family), short_names(onto, family))


def link_node(onto: Ontology, iri: str, value: str, path: Path = ()) -> Node:
    """Whether a property that may have many values has this one."""
    node = _node(onto, Binding("object", iri, path, (value, OTHER)), YES_NO)
    return replace(node, name=local_name(value), label=f"{node.title}: {label(onto, value)}")


def data_node(onto: Ontology, iri: str, path: Path = ()) -> Node:
    """States from fuzzy datatypes, the declared range, or else the values in use."""
    binding, span = Binding("data", iri, path), declared_range(onto, iri)
    if named := datatype_states(onto, iri):
        states, memberships = zip(*named, strict=True)
        return replace(_node(onto, binding, states), memberships=memberships, range=span)
    found = reasoner_for(onto).values(iri).drop_duplicates("value")
    terms = list({comparable(term): term for term in found.value if lexical(term)}.values())
    if XSD.boolean in (*onto.objects(iri, RDFS.range), *map(datatype_of, terms[:1])):
        return _node(onto, replace(binding, values=(literal(True), literal(False))), YES_NO)
    numbers = found.number[np.isfinite(found.number)]
    values = enumerated(onto, iri)
    codes = 2 <= len(terms) <= _MOST_CODES and numbers.isin(range(-1, 11)).all() and not span
    if not values and not codes and (len(numbers) * 2 > len(found) or span):
        sample = reasoner_for(onto).values(iri).number if len(numbers) > 2 else span or numbers
        partition = propose_partition(sample, method="c-means" if len(numbers) > 2 else "even")
        node = _node(onto, binding, tuple(partition))
        return replace(node, memberships=tuple(partition.values()), range=span)
    values = values or _few(onto, iri, sorted(terms, key=_natural))
    states = distinct_names([lexical(value) for value in values])
    return _node(onto, replace(binding, values=values), states)


def object_node(onto: Ontology, iri: str, path: Path = ()) -> Node:
    """States from the range's members or disjoint subclasses, or else the values in use."""
    if many_valued(onto, iri):
        raise NoStates(
            f"An individual can have several values of {local_name(iri)!r}, so they cannot be the "
            f"states of one node. Make a node for each: ({local_name(iri)!r}, value or class)."
        )
    values = enumerated(onto, iri)
    families = [f for kind in onto.objects(iri, RDFS.range) for f in disjoint_families(onto, kind)]
    if families and not values:
        return _node(
            onto, Binding("object", iri, path, families[0]), short_names(onto, families[0])
        )
    values = values or _few(onto, iri, fillers(onto, iri))
    states = distinct_names([label(onto, value) for value in values])
    return _node(onto, Binding("object", iri, path, values), states)


def bind_states(onto: Ontology, node: Node, name: str) -> Node:
    """Bind a node that already has its states. It stays unbound if they do not fit the entity."""
    iri = resolve(onto, name, *_BINDABLE)
    kind, keys = binding_kind(onto, iri), [comparable(state) for state in node.states]
    if kind == "data":
        terms = {comparable(state): curve for state, curve in datatype_states(onto, iri)}
        if not node.fuzzy and terms.keys() >= set(keys):
            node = replace(node, memberships=tuple(terms[key] for key in keys))
        return replace(node, binding=Binding("data", iri))
    if kind == "class" and node.fuzzy:
        return replace(node, binding=Binding("class", iri))
    if kind == "class" and keys in ([1, 0], [0, 1]):
        values = (iri, OTHER) if keys[0] else (OTHER, iri)
        binding = Binding("class", iri) if keys[0] else Binding("subclasses", iri, (), values)
        return replace(node, binding=binding)
    options = class_hierarchy(onto).children(iri)
    if kind == "object":
        options = fillers(onto, iri)
        with suppress(NoStates):
            options = [*state_values(object_node(onto, iri)), *options]
    spellings: dict[str | float, str] = {}
    if options := list(dict.fromkeys(options)):
        for option, short in zip(options, short_names(onto, options), strict=True):
            for text in (short, label(onto, option), local_name(option)):
                spellings[comparable(text)] = option
    if not spellings.keys() >= set(keys):
        return node
    matched = tuple(spellings[key] for key in keys)
    return replace(
        node, binding=Binding("object" if kind == "object" else "subclasses", iri, (), matched)
    )


def enumerated(onto: Ontology, iri: str) -> Path:
    """The individuals or literals that a property's range lists."""
    for declared in onto.objects(iri, RDFS.range):
        for term in (declared, *onto.objects(declared, OWL.equivalentClass)):
            if len(members := onto.items(onto.value(term, OWL.oneOf))) > 1:
                return tuple(members)
    return ()


def fillers(onto: Ontology, iri: str) -> list[str]:
    """The named individuals to which an object property leads."""
    ends = np.unique(reasoner_for(onto).links(iri).nonzero()[1])
    return sorted(filter(is_iri, onto.terms[entities(onto).individuals[ends]]))


def many_valued(onto: Ontology, iri: str) -> bool:
    if iri in properties_that_are(onto, "Functional"):
        return False
    return bool((reasoner_for(onto).links(iri) > 0).sum(axis=1).max(initial=0) > 1)


def _node(onto: Ontology, binding: Binding, states: Sequence[str]) -> Node:
    iri = binding.entity
    notes = {local_name(p).casefold(): value for _, p, value in onto.triples(iri)}
    unit = next((notes[key] for key in ("unit", "units", "hasunit") if key in notes), None)
    return Node(
        local_name(iri),
        tuple(states),
        label=title(onto, iri),
        unit=label(onto, unit) if unit else "",
        comment=lexical(notes.get("comment", "")),
        binding=binding,
    )


def _natural(term: str) -> tuple[bool, str | float]:
    key = comparable(term)
    return isinstance(key, str), key


def _few(onto: Ontology, iri: str, values: Sequence[str]) -> Path:
    if not 2 <= len(values) <= MOST_STATES:
        raise NoStates(
            f"{label(onto, iri)!r} has {len(values):,} different values, and a node needs from 2 "
            f"to {MOST_STATES} states. Give it fuzzy datatypes, or a range that lists its values "
            "or has disjoint subclasses."
        )
    return tuple(values)
