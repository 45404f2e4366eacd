"""One network from several sources, with what they disagree on and what none of them says."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.decision_nodes import following_states
from workbench.bayes.model.faults import ROUNDING, node_faults
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.origin import learned_nodes, mark_learned
from workbench.core.errors import InvalidNetwork, listing
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.ontology.store import Ontology

_SAME = 1e-6
_ROWS_LISTED = 100


@dataclass(frozen=True)
class Row:
    """Probabilities for some or all of a node's states, given states of some or all parents."""

    node: str
    given: Mapping[str, str]
    probabilities: dict[str, float]
    source: str


@dataclass
class Fragment:
    """What one source says about a network: perhaps all of it, perhaps a row or two.

    ``nodes`` carry no tables; ``details`` are keyword arguments of ``Network``. ``format_1`` is the
    ontology, if it stored the network in that format.
    """

    source: str
    nodes: list[Node] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    format_1: Ontology | None = None


class Issue(NamedTuple):
    """``kind`` is "disagreement", "cycle" or "gap"."""

    kind: str
    node: str
    given: str
    detail: str
    sources: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.node}{f', given {self.given}' if self.given else ''}: {self.detail}"


@dataclass(frozen=True, repr=False)
class Merged(Result):
    """``stated`` holds each node's table as the sources give it, with NaN where they do not."""

    stands_for = "network"

    nodes: tuple[Node, ...]
    details: Mapping[str, Any]
    stated: Mapping[str, Floats]
    issues: tuple[Issue, ...]
    sources: tuple[str, ...]

    @property
    def network(self) -> Network:
        """The earlier source wins a disagreement, and a gap is uniform. A cycle is an error."""
        if cycles := [issue.detail for issue in self.issues if issue.kind == "cycle"]:
            raise InvalidNetwork(cycles)
        tables = {}
        for name, stated in self.stated.items():
            gaps = np.isnan(stated)
            left = np.maximum(1 - np.nansum(stated, axis=-1, keepdims=True), 0)
            tables[name] = np.where(gaps, left / gaps.sum(axis=-1, keepdims=True).clip(1), stated)
        return Network(self.nodes, **self.details).with_tables(tables)

    def fill_gaps(self, cases: pd.DataFrame, *, max_iterations: int = 100) -> Network:
        """Learn the probabilities that no source gives, by EM, and keep all those that one does."""
        from workbench.bayes.learning import learn

        network = self.network
        free = Network(replace(n, frozen=False, prior_strength=0) for n in network.nodes.values())
        given = {name: ~np.isnan(stated) for name, stated in self.stated.items()}
        fit = learn(
            free,
            cases,
            fixed_rows=given,
            restarts=1,
            tolerance=1e-10,
            max_iterations=max_iterations,
        )
        filled = network.with_tables({name: node.cpt for name, node in fit.network.nodes.items()})
        gaps = [name for name, known in given.items() if not known.all()]
        return mark_learned(network, filled, {*learned_nodes(network), *gaps})

    def count(self, kind: str) -> int:
        return sum(issue.kind == kind for issue in self.issues)

    @property
    def table(self) -> pd.DataFrame:
        rows = [(*issue[:4], ", ".join(issue.sources)) for issue in self.issues]
        return pd.DataFrame(rows, columns=Issue._fields)

    @property
    def summary(self) -> str:
        counts = {kind: self.count(kind) for kind in ("disagreement", "cycle", "gap")}
        found = [counted(n, kind) for kind, n in counts.items() if n]
        verdict = ", ".join(found) or "no disagreements, cycles or gaps"
        return f"{counted(len(self.nodes), 'node')} from {listing(self.sources)}, with {verdict}."


def merge(fragments: Sequence[Fragment]) -> Merged:
    """Join fragments by the names of their nodes and states."""
    issues: list[Issue] = []
    rows = defaultdict(list)
    for fragment in fragments:
        for row in fragment.rows:
            rows[row.node].append(row)
    nodes, arcs = _structure(fragments, issues)
    issues += _cycles(arcs)
    if faults := node_faults(list(nodes.values())):
        raise InvalidNetwork(faults)
    stated = {name: _Table(node, nodes, issues).fill(rows[name]) for name, node in nodes.items()}
    details: dict[str, Any] = {"name": fragments[0].source}
    for fragment in reversed(fragments):
        details |= {key: value for key, value in fragment.details.items() if value or key == "name"}
    if deciding := [fragment for fragment in fragments if fragment.details.get("decision_nodes")]:
        details["decision_nodes"] = _decision_nodes(deciding, nodes, issues)
    sources = tuple(dict.fromkeys(fragment.source for fragment in fragments))
    return Merged(tuple(nodes.values()), details, stated, tuple(dict.fromkeys(issues)), sources)


Arcs = dict[tuple[str, str], str]
"""Each (parent, child), with the first source that has it."""


def _structure(fragments: Iterable[Fragment], issues: list[Issue]) -> tuple[dict[str, Node], Arcs]:
    nodes: dict[str, Node] = {}
    origins: dict[str, str] = {}
    arcs: Arcs = {}
    for fragment in fragments:
        for node in fragment.nodes:
            first, origin = (
                nodes.setdefault(node.name, node),
                origins.setdefault(node.name, fragment.source),
            )
            if differences := _differences(first, node):
                detail = f"{origin} and {fragment.source} give it different {differences}."
                issues.append(
                    Issue("disagreement", node.name, "", detail, (origin, fragment.source))
                )
            elif first is not node:
                nodes[node.name] = _joined(first, node)
        stated = [(node.name, node.parents) for node in fragment.nodes]
        for child, parents in (*stated, *((row.node, tuple(row.given)) for row in fragment.rows)):
            for parent in parents:
                arcs.setdefault((parent, child), fragment.source)
    parents_of = defaultdict(list)
    for parent, child in arcs:
        parents_of[child].append(parent)
    return {n: replace(node, parents=tuple(parents_of[n])) for n, node in nodes.items()}, arcs


def _decision_nodes(
    fragments: Sequence[Fragment], nodes: Mapping[str, Node], issues: list[Issue]
) -> tuple[Node, ...]:
    """The first source's, whole: two sets of utilities would add up, and count a cost twice."""
    first, *others = (_laid_out(fragment, nodes) for fragment in fragments)
    for fragment, other in zip(fragments[1:], others, strict=True):
        sources = fragments[0].source, fragment.source
        detail = f"{listing(sources)} have different decisions or utilities; the first's are used."
        issues += [
            Issue("disagreement", name, "", detail, sources)
            for name in first | other
            if _meaning(first.get(name)) != _meaning(other.get(name))
        ]
    return tuple(first.values())


def _laid_out(fragment: Fragment, nodes: Mapping[str, Node]) -> dict[str, Node]:
    """A source's decisions and utilities, with their values in the merged order of states."""
    own = {node.name: node for node in fragment.details["decision_nodes"]}
    old, new = {node.name: node for node in fragment.nodes} | own, {**nodes, **own}
    return {
        name: following_states(node, old, new) if old.keys() >= set(node.parents) else node
        for name, node in own.items()
    }


def _meaning(node: Node | None) -> tuple[object, ...]:
    return () if node is None else (node.kind, node.states, node.parents, node.cpt.tolist())


def _differences(first: Node, second: Node) -> str:
    if set(first.states) != set(second.states):
        return f"states ({listing(first.states)} against {listing(second.states)})"
    curves = [
        {
            s: (m.shape, m.parameters, m.modifiers)
            for s, m in zip(n.states, n.memberships, strict=False)
        }
        for n in (first, second)
    ]
    if all(curves) and curves[0] != curves[1]:
        return "membership functions"
    if first.binding and second.binding and first.binding.entity != second.binding.entity:
        return "classes or properties to stand for"
    if first.cost and second.cost and first.cost != second.cost:
        return f"costs ({first.cost:g} against {second.cost:g})"
    return ""


def _joined(first: Node, second: Node) -> Node:
    """The fuller of two descriptions that agree."""
    fuller = max(first, second, key=lambda node: (node.fuzzy, bool(node.binding)))
    return replace(fuller, cost=first.cost or second.cost)


def _cycles(arcs: Arcs) -> list[Issue]:
    issues = []
    left = dict(arcs)
    while True:
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for parent, child in left:
            sorter.add(child, parent)
        try:
            sorter.prepare()
        except CycleError as error:
            path = list(pairwise(error.args[1]))
            steps = ", ".join(f"{a} → {b} ({arcs[a, b]})" for a, b in path)
            detail = f"The arcs form a cycle: {steps}. Remove one of them."
            sources = tuple(dict.fromkeys(arcs[arc] for arc in path))
            issues.append(Issue("cycle", path[0][0], "", detail, sources))
            del left[path[-1]]
        else:
            return issues


class _Table:
    """One node's table, filled from the most specific rows first."""

    def __init__(self, node: Node, nodes: Mapping[str, Node], issues: list[Issue]) -> None:
        self.node, self.issues = node, issues
        self.parents = [nodes[parent] for parent in node.parents]
        shape = [len(parent.states) for parent in self.parents]
        self.values = np.full((*shape, len(node.states)), np.nan)
        self.authors: dict[tuple[int, ...], Row] = {}

    def fill(self, rows: Iterable[Row]) -> Floats:
        for row in sorted(rows, key=lambda row: -len(row.given)):
            if self._usable(row):
                self._add(row)
        open_cells = np.isnan(self.values)
        left = 1 - np.nansum(self.values, axis=-1, keepdims=True)
        settled = (open_cells.sum(axis=-1, keepdims=True) == 1) | (left < _SAME)
        self.values = np.where(open_cells & settled, np.maximum(left, 0), self.values)
        self._list_gaps(np.argwhere(np.isnan(self.values).any(axis=-1)))
        return self.values

    def _usable(self, row: Row) -> bool:
        """A row in states that the node does not have was reported with the node."""
        known = all(row.given[p.name] in p.states for p in self.parents if p.name in row.given)
        if not known or not row.probabilities.keys() <= set(self.node.states):
            self._disagree(row.given, f"{row.source} uses states that another source lacks.", row)
            return False
        if len(row.given) < len(self.parents):
            ignored = listing(p.name for p in self.parents if p.name not in row.given)
            detail = f"{row.source} leaves out {ignored}, on which it also depends."
            self._disagree(row.given, detail, row)
        return True

    def _add(self, row: Row) -> None:
        new = np.array([row.probabilities.get(state, np.nan) for state in self.node.states])
        if not all(0 <= value <= 1 for value in row.probabilities.values()):
            return self._disagree(row.given, f"{row.source} has a probability outside 0 to 1.", row)
        choices = [
            [p.states.index(row.given[p.name])] if p.name in row.given else range(len(p.states))
            for p in self.parents
        ]
        for place in product(*choices):
            author = self.authors.get(place)
            if author and len(author.given) > len(row.given):
                continue
            old = self.values[place]
            both = np.where(np.isnan(old), new, old) if author else new
            total = sum(value for value in both.tolist() if value == value)
            if author and (abs(old - new) > _SAME).any():
                said = " but ".join(f"{r.source} says {self._numbers(r)}" for r in (author, row))
                self._disagree(self._given(place), f"{said}.", author, row)
            elif total > 1 + ROUNDING or (total < 1 - ROUNDING and not np.isnan(both).any()):
                detail = f"the probabilities sum to {total:.4g} with those of {row.source}."
                self._disagree(self._given(place), detail, author or row, row)
            else:
                self.values[place] = both
                self.authors.setdefault(place, row)
        return None

    def _list_gaps(self, places: NDArray[np.intp]) -> None:
        for place in places[:_ROWS_LISTED]:
            given = _condition(self._given(tuple(place)))
            self.issues.append(
                Issue("gap", self.node.name, given, "no source gives its probabilities.", ())
            )
        if (more := len(places) - _ROWS_LISTED) > 0:
            self.issues.append(
                Issue("gap", self.node.name, "", f"{more:,} more rows are open.", ())
            )

    def _disagree(self, given: Mapping[str, str], detail: str, *rows: Row) -> None:
        sources = tuple(dict.fromkeys(row.source for row in rows))
        self.issues.append(
            Issue("disagreement", self.node.name, _condition(given), detail, sources)
        )

    def _given(self, place: tuple[int, ...]) -> dict[str, str]:
        return {p.name: p.states[i] for p, i in zip(self.parents, place, strict=True)}

    def _numbers(self, row: Row) -> str:
        return ", ".join(f"{state} {value:g}" for state, value in row.probabilities.items())


def _condition(given: Mapping[str, str]) -> str:
    return ", ".join(f"{parent} = {state}" for parent, state in given.items())
