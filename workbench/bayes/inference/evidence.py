"""Findings: the things that can be known about a node, as weights, as words and as JSON."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from workbench.bayes.columns.cells import (
    BLANK,
    MEASURED,
    NEW_GRADE,
    STATE,
    beyond,
    find_state,
    read_value,
    report_weights,
)
from workbench.bayes.model.network import Floats, Node
from workbench.core.arguments import checked
from workbench.core.errors import Remedy, WorkbenchError, listing
from workbench.fuzzy.defuzzification import extent, grid
from workbench.fuzzy.membership import Membership, Modifier

METHODS = {
    "virtual": "Weights are a likelihood: they say how well each state fits what was seen, and "
    "are combined with what the network already expects.",
    "distribution": "Weights are probabilities: the answer is averaged over the combinations of "
    "states, each weighted by the product of its probabilities.",
    "soft": "Weights are fixed probabilities: the network changes as little as it can until each "
    "observed node shows exactly those.",
}


@checked
@dataclass(frozen=True)
class Term:
    """A finding known only in words, such as "very old", on a fuzzy node.

    ``state``: one of the node's states, or any ``wb.Membership`` over its values.
    ``modifier``: a ``wb.Modifier`` that sharpens or softens it.
    ``hedge``: the word for that modifier, for sentences.

    A state's weight is its mean membership over the values that the term covers, within the node's
    declared range or else that of its data.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> very = wb.Term("raised", wb.Modifier("linear", (3,)), "very")
    >>> for finding in (wb.Term("raised"), very):
    ...     print(round(wb.query(net, {"calcium": finding})["cancer"]["yes"], 2))
    0.46
    0.48
    """

    state: str | Membership
    modifier: Modifier | None = None
    hedge: str = ""


@checked
@dataclass(frozen=True, init=False)
class Not:
    """A finding that rules out ``states``. Under every method, the others keep their proportions.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("smoker", ["never", "once", "still"], cpt=[0.6, 0.3, 0.1])])
    >>> round(wb.query(net, {"smoker": wb.Not("never")})["smoker"]["still"], 2)
    0.25
    """

    states: tuple[str, ...]

    def __init__(self, *states: str | float | bool | Iterable[str]) -> None:
        groups = (each if isinstance(each, list | tuple | set) else [each] for each in states)
        object.__setattr__(self, "states", tuple(str(name) for each in groups for name in each))


Finding = str | float | Mapping[str, float] | Term | Not | None
Evidence = Annotated[Mapping[str, Finding], Mapping[Any, Any]]
"""Only its node can judge a finding, so ``checked`` leaves that to ``settled``."""


def settled(node: Node, finding: Any) -> Finding:
    """The finding in its plainest form, with the node's own state names; ``None`` if it is none."""
    if isinstance(finding, Term):
        return finding
    if isinstance(finding, Not):
        return Not(*(node.states[state_of(node, state)] for state in finding.states))
    if hasattr(finding, "items"):
        if not len(finding):
            return None
        report_weights(node, finding)
        return {node.states[state_of(node, s)]: float(w or 0) for s, w in finding.items()}
    if isinstance(finding, list | tuple | np.ndarray):
        if len(finding) != len(node.states):
            raise WorkbenchError(
                f"{node.title} needs a weight for each of {listing(node.states)}, "
                f"but was given {len(finding)}."
            )
        return settled(node, dict(zip(node.states, finding, strict=True)))
    kind, meaning = read_value(node, finding)
    if kind in (MEASURED, BLANK):
        return meaning
    if kind == NEW_GRADE:
        return dict(zip(node.states, meaning.tolist(), strict=True))
    if kind != STATE and node.fuzzy and any(map(str.isdigit, str(finding))):
        raise WorkbenchError(
            f"{node.title} cannot be {finding!r}. Give a plain number, such as 1700 or 17.3, with "
            f"no unit, or one of {listing(node.states, 'or')}."
        )
    return node.states[meaning if kind == STATE else node.index(finding)]


def state_of(node: Node, name: Any) -> int:
    """The state that a name means, however it is spelt."""
    index = find_state(node, name)
    return node.index(name) if index is None else index


def weights(node: Node, finding: Any) -> Floats:
    """What a finding says of each state, from 0 to 1."""
    match finding := settled(node, finding):
        case None:
            return np.ones(len(node.states))
        case str():
            return report_weights(node, {finding: 1})
        case Not():
            if set(finding.states) == set(node.states):
                raise WorkbenchError(f"Every state of {node.title} is ruled out; leave one in.")
            return np.array([float(state not in finding.states) for state in node.states])
        case Term():
            return _term_weights(node, finding)
        case Mapping():
            return report_weights(node, finding)
    degrees = node.degrees([finding])[0]
    if not (degrees.any() and math.isfinite(finding)):
        raise WorkbenchError(
            f"{node.title} = {finding:g} falls in a gap: it belongs to none of "
            f"{listing(node.states)}. Check the value, or widen a state to cover it."
        )
    low, high = node.plausible or (finding, finding)
    if not low <= finding <= high:
        wider = min(low, finding), max(high, finding)
        code = f"workbench.bayes.editing.change_node(network, {node.name!r}, range={wider})"
        raise WorkbenchError(
            f"{node.title} = {finding:g} {beyond(node)}. Check the value and its unit, or leave it "
            "out if it is a code for missing."
        ).offering(Remedy("Widen the range", "range", {node.name: wider}, code))
    return degrees


def value_span(node: Node) -> tuple[float, float]:
    """The values of a fuzzy node that are worth showing."""
    if not node.fuzzy:
        raise WorkbenchError(f"{node.title} has no fuzzy states, so it has no measured value.")
    return node.range or extent(node.memberships)


def value_domain(node: Node) -> tuple[float, float]:
    """The values over which a word or a state is averaged: those declared, or else the data's."""
    span = node.valid_range or node.seen
    return span if node.fuzzy and span and 0 < span[1] - span[0] < math.inf else value_span(node)


def _term_weights(node: Node, term: Term) -> Floats:
    low, high = value_domain(node)
    meaning = term.state
    if isinstance(meaning, str):
        meaning = node.memberships[state_of(node, meaning)]
    curves = [*node.memberships, meaning]
    if not (node.valid_range or meaning(grid(curves, (low, high))).any()):
        low, high = extent(curves)  # No case has shown such a value yet.
    # A wide range would leave too few values where the curves bend.
    values = np.union1d(grid(curves, (low, high)), grid(curves, extent(curves)).clip(low, high))
    cover = term.modifier(meaning(values)) if term.modifier else meaning(values)
    overlaps = np.asarray(np.trapezoid(cover * node.degrees(values).T, values))
    overlaps[overlaps < 1e-12 * overlaps.max()] = 0
    if not overlaps.any():
        raise WorkbenchError(f"No state of {node.title} overlaps {_words(term)!r}; choose another.")
    return np.minimum(overlaps / np.trapezoid(cover, values), 1)


def _words(term: Term) -> str:
    name = term.state
    if isinstance(name, Membership):
        shape = f"{name.shape} ({', '.join(f'{knot:g}' for knot in name.parameters)})"
        name = name.iri.replace("#", "/").rpartition("/")[2] if name.iri else shape
    return f"{term.hedge or ('modified' if term.modifier else '')} {name}".strip()


def describe(node: Node, finding: Any) -> str:
    """A finding in plain words.

    >>> describe(Node("Smoker", ("never", "once", "still")), Not("never"))
    'Smoker is not never'
    """
    finding = settled(node, finding)
    pairs = zip(node.states, weights(node, finding), strict=True)
    gap = ": " if any(state[-1:].isdigit() for state in node.states) else " "
    shares = ", ".join(f"{state}{gap}{weight:.2g}" for state, weight in pairs if weight)
    match finding:
        case None:
            return f"{node.title} is not known"
        case str():
            return f"{node.title} is {finding}"
        case Not():
            return f"{node.title} is not {' or '.join(finding.states)}"
        case Term():
            if not (node.valid_range or node.seen):
                shares += "; with no range set, averaged from {:g} to {:g}".format(
                    *value_span(node)
                )
            return f"{node.title} is {_words(finding)} ({shares})"
        case Mapping():
            return f"{node.title} is uncertain ({shares})"
    low, high = node.valid_range or (finding, finding)
    remark = "" if low <= finding <= high else f"; outside its range of {low:g} to {high:g}"
    return f"{node.title} is {f'{finding:g} {node.unit}'.strip()} ({shares}{remark})"
