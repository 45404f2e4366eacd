"""Making a numeric property of an ontology fuzzy."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.words import split_name
from workbench.fuzzy.authoring import membership_triples
from workbench.fuzzy.labels import fuzzy_datatypes, label_properties
from workbench.fuzzy.membership import Membership
from workbench.fuzzy.partitions import propose_partition
from workbench.fuzzy.states import declared_range, number_type, property_states, stated_numbers
from workbench.fuzzy.term_names import is_numbered
from workbench.ontology.axioms.triples import with_expressions
from workbench.ontology.expressions import Some, expression_triples
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import (
    OWL,
    RDF,
    RDFS,
    Triple,
    lexical,
    literal,
    local_name,
    namespace_of,
)

_STATE_TRIPLES = 7
"""What is said of a new state: a type, a name and a definition twice over, and the shape."""


def with_states(
    onto: Ontology,
    data_property: str,
    states: Mapping[str, Membership] | None,
    count: int,
    method: str,
) -> Ontology:
    """The edit behind ``wb.make_fuzzy``, before it is checked."""
    iri = resolve(onto, data_property, "data_properties")
    values = stated_numbers(onto, iri)
    if states is None and not len(values):
        raise WorkbenchError(f"{label(onto, iri)} has no numbers to propose states from.")
    states = propose_partition(values, count, method) if states is None else states
    knots = [knot for membership in states.values() for knot in membership.knots]
    if not knots:
        raise WorkbenchError(f"Give {label(onto, iri)} at least one state.")
    span = _span(np.append(values, knots), declared_range(onto, iri))
    old, numbers = property_states(onto, iri), number_type(onto, iri)
    unclaimed = {str(membership.iri): name for name, membership in old.items()}
    add: list[Triple] = []
    remove: list[Triple] = []
    for name, membership in states.items():
        known = [d for d in unclaimed if d == membership.iri] or [
            d for d in unclaimed if unclaimed[d] == name and d not in _iris(states)
        ]
        if known:
            datatype = known[0]
            if unclaimed.pop(datatype) != name:
                labels = onto.triples(datatype, RDFS.label)
                remove += [t for t in labels if lexical(t[2]) == label(onto, datatype)]
                add.append((datatype, RDFS.label, literal(name, language="en")))
                for concept, text in _class_labels(onto, iri, datatype):
                    remove.append((concept, RDFS.label, text))
                    add.append((concept, RDFS.label, _class_label(onto, iri, name)))
            if replace(membership, iri=datatype) == fuzzy_datatypes(onto)[datatype]:
                continue
            remove += _shape_triples(onto, datatype)
        else:
            concept = _unused(onto, _class_iri(iri, name), {s for s, _, _ in add})
            datatype = f"{concept}Value"
            add += _new_state(onto, iri, name, concept)
        add += membership_triples(
            onto, replace(membership, range=membership.range or span), datatype, numbers
        )
    for datatype, name in unclaimed.items():
        remove += _leftover(onto, _class_iri(iri, name), datatype)
    return onto.edit(add=add, remove=remove)


def first_terms(
    onto: Ontology, iri: str, states: Mapping[str, Membership], numbers: str, taken: set[str]
) -> list[Triple]:
    """The triples that give a property its first states. Their IRIs join those ``taken``."""
    triples: list[Triple] = []
    for name, membership in states.items():
        concept = _unused(onto, _class_iri(iri, name), taken)
        taken.update((concept, f"{concept}Value"))
        triples += _new_state(onto, iri, name, concept)
        triples += membership_triples(onto, membership, f"{concept}Value", numbers)
    return triples


def _iris(states: Mapping[str, Membership]) -> set[str | None]:
    return {membership.iri for membership in states.values()}


def _span(values: np.ndarray, declared: tuple[float, float] | None) -> tuple[float, float]:
    """The property's own range, or else one wide enough for values that are yet to be seen."""
    low, high = float(values.min()), float(values.max())
    if declared and declared[0] <= low and high <= declared[1]:
        return declared
    reach = 10.0 ** np.ceil(np.log10(2 * max(abs(low), abs(high)) or 1))
    return 0.0 if low >= 0 else -reach, reach


def _quantity(name: str) -> list[str]:
    found = split_name(name)
    return found[1:] if len(found) > 1 and found[0].lower() == "has" else found


def _class_iri(iri: str, state: str) -> str:
    words = [state, *_quantity(local_name(iri))]
    if is_numbered(state):  # As in PotassiumUnder3p5.
        words = [*words[1:], state.replace(".", "p").replace("-", "minus ")]
    parts = re.findall(r"[^\W_]+", " ".join(words))
    return namespace_of(iri) + "".join(part[0].upper() + part[1:] for part in parts)


def _unused(onto: Ontology, wanted: str, taken: set[str]) -> str:
    iri, turn = wanted, 1
    while iri in taken or onto.id(iri) >= 0 or onto.id(f"{iri}Value") >= 0:
        turn += 1
        iri = f"{wanted}{turn}"
    return iri


def _new_state(onto: Ontology, iri: str, name: str, concept: str) -> list[Triple]:
    datatype = f"{concept}Value"
    node, definition = expression_triples(onto, Some(iri, datatype))
    return [
        (datatype, RDFS.label, literal(name, language="en")),
        (concept, RDF.type, OWL.Class),
        (concept, RDFS.label, _class_label(onto, iri, name)),
        (concept, OWL.equivalentClass, node),
        *definition,
    ]


def _class_label(onto: Ontology, iri: str, name: str) -> str:
    quantity = " ".join(w if w.isupper() else w.lower() for w in _quantity(label(onto, iri)))
    return literal(f"{quantity} {name}" if is_numbered(name) else f"{name} {quantity}", None, "en")


def _class_labels(onto: Ontology, iri: str, datatype: str) -> list[tuple[str, str]]:
    """The class of a state with its label, if that is still the one which was made here."""
    concept, text = datatype.removesuffix("Value"), _class_label(onto, iri, label(onto, datatype))
    return [(concept, text)] if (concept, RDFS.label, text) in onto else []


def _shape_triples(onto: Ontology, datatype: str) -> list[Triple]:
    """A fuzzy datatype's label and range, wherever they are written."""
    said = (*label_properties(onto), OWL.equivalentClass, OWL.onDatatype, OWL.withRestrictions)
    found = [triple for triple in onto.triples(datatype) if triple[1] in said]
    for axiom in onto.subjects(OWL.annotatedSource, datatype):
        if onto.value(axiom, OWL.annotatedProperty) in said:
            found += onto.triples(axiom)
    return list(with_expressions(onto, found))


def _leftover(onto: Ontology, concept: str, datatype: str) -> list[Triple]:
    """The triples of a state that was made here, unless the user has built on it since."""
    if datatype.removesuffix("Value").rstrip("0123456789") != concept.rstrip("0123456789"):
        return []
    concept = datatype.removesuffix("Value")
    about = onto.triples(concept) + onto.triples(datatype)
    own = set(with_expressions(onto, about))
    mentions = {*onto.triples(o=concept), *onto.triples(o=datatype)}
    texts = (text for carrier in label_properties(onto) for text in onto.objects(None, carrier))
    in_labels = any(local_name(concept) in text for text in texts)
    return list(own) if len(about) == _STATE_TRIPLES and mentions <= own and not in_labels else []
