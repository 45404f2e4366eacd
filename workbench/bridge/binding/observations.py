"""What an ontology knows about one node, for every individual at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Floats, Node
from workbench.bridge.binding.state_expressions import (
    OTHER,
    along,
    comparable,
    state_concepts,
    state_values,
)
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import datatype_of, is_literal, lexical, local_name
from workbench.reasoning.reasoner import reasoner_for

_CLOSE = 1e-9


class Observed(NamedTuple):
    """Arrays over ``entities(onto).individuals``.

    A cell is NaN, a state, a number or weights by state. ``positive`` tells a finding from the mere
    absence of one, which is all that is known of the individuals that are not cases at all.
    """

    cells: NDArray[Any]
    positive: NDArray[np.bool_]


def observe(onto: Ontology, node: Node, closed_world: bool = False) -> Observed:
    """A node's evidence. It depends on neither tables nor arcs, so edits to those cost nothing."""
    return _observer(onto)(node.states, node.memberships, node.binding, closed_world)


@per_ontology
def _observer(onto: Ontology) -> Callable[..., Observed]:
    @lru_cache(maxsize=256)
    def observed(states: Any, memberships: Any, binding: Binding | None, closed: bool) -> Observed:
        node = Node("node", states, memberships=memberships, binding=binding)
        needed = () if binding is None or binding.kind == "subclasses" else (binding.entity,)
        if binding is None or (onto.ids((*binding.path, *needed)) < 0).any():
            return _nothing(onto)
        if binding.kind == "data":
            return _measured(onto, node, binding)
        if binding.kind == "class" and node.fuzzy:
            return _graded(onto, node, binding, closed)
        return _classified(onto, node, closed)

    return observed


def _nothing(onto: Ontology) -> Observed:
    count = len(entities(onto).individuals)
    return Observed(np.full(count, np.nan), np.zeros(count, bool))


def _classified(onto: Ontology, node: Node, closed_world: bool) -> Observed:
    """States that are classes. Those not entailed share what room the entailed ones leave."""
    reasoner, count = reasoner_for(onto), len(entities(onto).individuals)
    lower, upper = np.zeros((count, len(node.states))), np.ones((count, len(node.states)))
    for place, concept in enumerate(state_concepts(onto, node)):
        if concept is not None:
            lower[:, place], upper[:, place] = reasoner.bounds(concept)
    other = np.array(state_values(node)) == OTHER
    best = lower[:, ~other].max(axis=1, initial=0)
    if closed_world:
        lower[:, other] = upper[:, other] = 1 - best[:, None]
    room = np.minimum(upper, 1 - lower.max(axis=1, keepdims=True))
    return Observed(_cells(node, np.where(lower > 0, lower, room)), best > 0)


def _graded(onto: Ontology, node: Node, binding: Binding, closed_world: bool) -> Observed:
    """The degree in a fuzzy class.

    Where the ontology can fix degrees exactly but only bounds this one, because a measurement is
    missing, each state weighs as much as it could anywhere between the bounds.
    """
    lower, upper = reasoner_for(onto).bounds(along(binding.path, binding.entity))
    exact = upper - lower < _CLOSE
    measurable = (exact & (lower > 0) & (lower < 1)).any()
    settled = exact | closed_world | ((lower > 0) & (upper == 1) & ~measurable)
    bounded = np.flatnonzero(~settled & ((lower > 0) | (upper < 1)))
    cells: NDArray[Any] = np.where(settled, lower, np.nan)
    if len(bounded):
        knots = [0, 1, *(knot for membership in node.memberships for knot in membership.knots)]
        points = np.clip(knots, lower[bounded, None], upper[bounded, None])
        cells = cells.astype(object)
        cells[bounded] = _cells(node, node.degrees(points).max(axis=1))
    return Observed(cells, lower > 0)


def _measured(onto: Ontology, node: Node, binding: Binding) -> Observed:
    """A data property's values. Several on one individual leave each of their states possible."""
    values = _reached_values(onto, binding)
    readings = values.number.where(np.isfinite(values.number) & node.fuzzy)
    if len(spoken := values.value[readings.isna()]):
        names = {term: _state_for(node, term) for term in spoken.unique()}
        readings = readings.astype(object).fillna(spoken.map(names))
    found = (
        pd.DataFrame({"case": values.individual, "reading": readings}).dropna().drop_duplicates()
    )
    cells = _nothing(onto).cells.astype(float if readings.dtype == float else object)
    cells[found.case] = found.reading
    if len(repeated := found[found.case.duplicated(keep=False)]):
        cells = cells.astype(object)
        for case, group in repeated.groupby("case").reading:
            cells[case] = _one_cell(node, group.tolist())
    if node.fuzzy and (missing := pd.isna(cells)).any():
        cells = _with_terms(onto, node, cells, missing)
    return Observed(cells, pd.notna(cells))


def _reached_values(onto: Ontology, binding: Binding) -> pd.DataFrame:
    reasoner = reasoner_for(onto)
    values = reasoner.values(binding.entity)[["individual", "value", "number"]]
    for step in reversed(binding.path):
        starts, ends = reasoner.links(step).nonzero()
        links = pd.DataFrame({"individual": starts, "end": ends})
        values = links.merge(values.rename(columns={"individual": "end"})).drop(columns="end")
        values = values.drop_duplicates(ignore_index=True)
    return values


def _state_for(node: Node, term: str) -> str | None:
    """An unknown value stays as it is written, so that learning reports it."""
    if not is_literal(term):
        return local_name(term)
    values = state_values(node)
    for key in (term, datatype_of(term)):
        if key in values:
            return node.states[values.index(key)]
    for options in (values, node.states):
        if comparable(term) in (known := list(map(comparable, options))) and lexical(term):
            return node.states[known.index(comparable(term))]
    return node.states[values.index(OTHER)] if OTHER in values else lexical(term) or None


def _one_cell(node: Node, readings: list[Any]) -> Any:
    weights = np.zeros(len(node.states))
    for reading in readings:
        if not isinstance(reading, str):
            weights = np.maximum(weights, node.degrees([reading])[0])
        elif reading in node.states:
            weights[node.index(reading)] = 1
        else:
            return reading
    return _cells(node, weights[None])[0] if weights.any() else readings[0]


def _with_terms(
    onto: Ontology, node: Node, cells: NDArray[Any], missing: NDArray[Any]
) -> NDArray[Any]:
    """Fill in those of whom only a term is known: elderly, say, without an age."""
    lower = np.zeros((len(cells), len(node.states)))
    for place, concept in enumerate(state_concepts(onto, node)):
        if concept is not None:
            lower[:, place] = reasoner_for(onto).lower(concept)
    if len(rows := np.flatnonzero(missing & lower.any(axis=1))):
        room = 1 - lower[rows].max(axis=1, keepdims=True)
        cells = cells.astype(object)
        cells[rows] = _cells(node, np.where(lower[rows] > 0, lower[rows], room))
    return cells


def _cells(node: Node, weights: Floats) -> NDArray[np.object_]:
    """Each row of weights as a cell. Weights that favour no state say nothing."""
    cells = np.full(len(weights), np.nan, object)
    possible = (weights > 0).sum(axis=1)
    single = np.flatnonzero(possible == 1)
    cells[single] = np.array(node.states, object)[weights[single].argmax(axis=1)]
    for row in np.flatnonzero((possible > 1) & (weights < 1).any(axis=1)):
        cells[row] = dict(zip(node.states, weights[row].tolist(), strict=True))
    return cells
