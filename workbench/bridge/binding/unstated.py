"""What it means that a class or a link is not stated of a case: "no", or "unknown"."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.binding import Unstated
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.origin import learned_nodes
from workbench.bridge.binding.declarations import grounds, measured_for
from workbench.bridge.binding.features import feature_of, observe
from workbench.bridge.binding.population import Positions, case_positions
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError
from workbench.core.sparse import Mask
from workbench.ontology.expressions import (
    Expression,
)
from workbench.ontology.store import Ontology
from workbench.reasoning.case_reasoner import case_bounds

_RARE = 0.1
"""Denials below this share, of the settled cases and of the non-members, are exceptions."""
_SLIGHT = 0.05
"""Shares that lie further apart than this differ, however few the cases."""


class Statements(NamedTuple):
    """How many cases are known to be in a class, known to be outside it, or neither."""

    yes: int
    no: int
    unstated: int

    @property
    def reading(self) -> Unstated | None:
        """What the author's habit shows, if it is plain.

        One who hardly ever denies writes down only what holds. One who denies more cases than are
        left open writes down both. The two lie apart, so one statement cannot turn one into the
        other, and a single denial among many open cases changes nothing.

        >>> [Statements(44, no, 156 - no).reading for no in (0, 1, 40, 120)]
        ['no', 'no', None, 'unknown']
        """
        others = self.unstated if self.no == 1 else min(self.yes, self.unstated)
        if self.yes and self.no <= _RARE * (self.no + others):
            return "no"
        if self.no and (not self.unstated or self.no >= max(self.unstated, 2)):
            return "unknown"
        return None

    @property
    def shares(self) -> tuple[float, float]:
        """The share of members if the unstated are "no", and if they are like the rest."""
        return self.yes / sum(self), self.yes / (self.yes + self.no)

    @property
    def matters(self) -> bool:
        """Whether the two shares lie further apart than is slight, or than luck would put them."""
        low, high = self.shares
        return bool(high - low > min(_SLIGHT, 2 * np.sqrt(low * (1 - low) / sum(self))))


class Column(NamedTuple):
    """A node's cells for all individuals, and which of them rest on "not stated means no".

    ``torn`` marks those that are missing because the ontology puts them in every state.
    """

    cells: NDArray[Any]
    assumed: Mask
    torn: Mask


def read_column(onto: Ontology, node: Node, reading: Unstated | None) -> Column:
    """A case that lacks a measurement on which the class rests stays open in either reading."""
    known, positive = observe(onto, node)
    blank = known != known
    torn = positive & blank & (not node.fuzzy)
    if reading != "no" or (concept := _claim(onto, node)) is None:
        return Column(known, np.zeros(len(known), bool), torn)
    closed = observe(onto, node, True).cells
    assumed = differing(known, closed) & ~torn & measured_for(onto, concept)
    return Column(np.where(assumed, closed, known), assumed, torn)


def differing(first: NDArray[Any], second: NDArray[Any]) -> Mask:
    """Where two columns of cells are not the same."""
    return (first != second) & ((first == first) | (second == second))


def statements(onto: Ontology, node: Node, rows: Positions) -> Statements:
    """What is said of a node's class or link, among these cases."""
    concept = _claim(onto, node)
    return Statements(0, 0, 0) if concept is None else _count(onto, concept, rows)


def reading_of(onto: Ontology, node: Node, rows: Positions) -> Unstated | None:
    """The node's own choice, or else what these cases settle.

    A class that measurements define takes its reading from the other parts of its definition.
    """
    if node.binding and node.binding.unstated:
        return node.binding.unstated
    if (concept := _claim(onto, node)) is None:
        return None
    if feature_of(node).needs_closing(onto):
        return "no"
    measurements, others = grounds(onto, concept)
    if not measurements:
        return _count(onto, concept, rows).reading
    counts = [_count(onto, part, rows) for part in others]
    readings = {count.reading for count in counts if count.unstated} or {"unknown"}
    return readings.pop() if len(readings) == 1 else None


def with_reading(node: Node, reading: Unstated | None) -> Node:
    return replace(node, binding=replace(node.binding, unstated=reading)) if node.binding else node


def decided(onto: Ontology, network: Network) -> Network:
    """The network with each reading that the ontology's cases settle stored in its node."""
    if not (waiting := [node for node in silent_nodes(network) if _choice(node) is None]):
        return network
    rows = case_positions(onto, network)
    return network.with_nodes(*(with_reading(n, reading_of(onto, n, rows)) for n in waiting))


def silent_nodes(network: Network) -> list[Node]:
    """The nodes of which silence could mean "no"."""
    return [n for n in network.nodes.values() if n.binding and n.binding.can_be_absent]


@checked
def set_unstated(network: Network, unstated: Unstated | Mapping[str, Unstated | None]) -> Network:
    """Say what it means that an ontology neither states a class or a link nor rules it out.

    - ``network``: a network that is bound to an ontology.
    - ``unstated``: by node, ``"no"``, ``"unknown"``, or None to let the cases settle it. One word
      applies to every class and link.

    Returns the network with those choices, which tables, questions and posteriors all follow.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> net = wb.set_unstated(example.network, {"tumour": "no"})
    >>> wb.case_table(example.ontology, net)["tumour"].tolist()
    ['no', 'no', 'yes', 'no', 'yes', 'no']
    """
    names = [node.name for node in silent_nodes(network)]
    choices = dict.fromkeys(names, unstated) if isinstance(unstated, str) else unstated
    nodes = [with_reading(network.node(name), choice) for name, choice in choices.items()]
    for node in nodes:
        if node.name not in names:
            raise WorkbenchError(
                f"{node.title} is no yes-or-no node for a class or a link, so it is simply missing "
                "where it is not stated."
            )
    return network.with_nodes(*nodes)


def as_in_format_1(onto: Ontology, network: Network, closed_world: bool | None = None) -> Network:
    """A network of format 1, which stored no choices, with those under which it was used.

    Its case table gave "no" to a crisp node that was only ever affirmed, and questions left all
    open. A node whose table an expert wrote keeps its answers, and any other its cases. A choice
    is stored only where the cases would now settle it otherwise.
    """
    if closed_world is not None:
        return set_unstated(network, "no" if closed_world else "unknown")
    if not (nodes := silent_nodes(network)):
        return network
    rows, learned = case_positions(onto, network), learned_nodes(network)

    def was_open(node: Node) -> bool:
        by_hand = node.name not in learned and np.ptp(node.cpt) > 0
        return bool(by_hand or node.fuzzy or statements(onto, node, rows).no)

    changed = [node for node in nodes if reading_of(onto, node, rows) == "no" and was_open(node)]
    return network.with_nodes(*(with_reading(node, "unknown") for node in changed))


def _choice(node: Node) -> Unstated | None:
    return node.binding.unstated if node.binding else None


def _claim(onto: Ontology, node: Node) -> Expression | None:
    """The class of the cases that are in any state but the one for all the rest."""
    if not node.binding or not node.binding.can_be_absent:
        return None
    feature = feature_of(node)
    return feature.claim(onto) if feature.applies(onto) else None


def _count(onto: Ontology, concept: Expression, rows: Positions) -> Statements:
    """A low degree counts as a denial: whoever states one does not state only what holds."""
    lower, upper = (bound[rows] for bound in case_bounds(onto, concept))
    yes = lower >= 0.5
    no = ~yes & ((lower > 0) | (upper < 0.5))
    return Statements(int(yes.sum()), int(no.sum()), int((~yes & ~no).sum()))
