"""A data property's fuzzy datatypes as the states of a node."""

from dataclasses import replace

import numpy as np

from workbench.bridge.binding.naming import short_names
from workbench.fuzzy.membership import Membership, Modifier
from workbench.fuzzy.states import property_memberships, stated_numbers
from workbench.ontology.store import Ontology

_NEGATION = Modifier("triangular", (0, 0, 1))


def datatype_states(onto: Ontology, iri: str) -> list[tuple[str, Membership]]:
    """The states from low to high, if the property has fuzzy datatypes.

    "Very high" beside "high" is a way to give evidence, not another state. A lone datatype gets
    its complement, and a gap in which the ontology has values gets a state of its own.
    """
    found = property_memberships(onto, iri)
    bases = {(m.shape, m.parameters) for m in found if not m.modifiers}
    memberships = [m for m in found if not (m.modifiers and (m.shape, m.parameters) in bases)]
    if not memberships:
        return []
    states = list(
        zip(short_names(onto, [m.iri or "" for m in memberships]), memberships, strict=True)
    )
    if len(states) == 1:
        name, only = states[0]
        rest = replace(only, modifiers=(*only.modifiers, _NEGATION), iri=None)
        return [*states, (f"not {name}", rest)]
    values = np.unique(stated_numbers(onto, iri))
    for membership in memberships:
        values = values[membership(values) == 0]
    while len(values) and not any(m.modifiers or m.shape == "linear" for m in memberships):
        place, state = _gap_state(states, values[0])
        states.insert(place, state)
        values = values[1:][state[1](values[1:]) == 0]
    return states


def _gap_state(
    states: list[tuple[str, Membership]], value: float
) -> tuple[int, tuple[str, Membership]]:
    """Its place, and a state that is 1 in the gap and falls as its neighbours rise."""
    lower = [state for state in states if state[1].knots[0] < value]
    upper = [state for state in states if state not in lower]
    span = states[0][1].range
    if not lower:
        name, above = min(upper, key=lambda state: state[1].knots[0])
        return 0, (f"below {name}", Membership("leftshoulder", _rise(above), span))
    low, below = max(lower, key=lambda state: state[1].knots[-1])
    if not upper:
        return len(states), (f"above {low}", Membership("rightshoulder", _fall(below), span))
    high, above = min(upper, key=lambda state: state[1].knots[0])
    bridge = Membership("trapezoidal", (*_fall(below), *_rise(above)), span)
    return states.index((low, below)) + 1, (f"between {low} and {high}", bridge)


def _rise(membership: Membership) -> tuple[float, ...]:
    return membership.knots[:1] * 2 if membership.shape == "crisp" else membership.knots[:2]


def _fall(membership: Membership) -> tuple[float, ...]:
    return membership.knots[-1:] * 2 if membership.shape == "crisp" else membership.knots[-2:]
