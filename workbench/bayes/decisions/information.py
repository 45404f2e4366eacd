"""What is known at each decision, and which part of that can matter.

Nothing is forgotten: a decision knows the earlier ones and all that they knew. Most of that is
irrelevant, and d-separation finds the rest (Lauritzen and Nilsson, Management Science 47, 2001).
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from workbench.bayes.model.network import Network

Links = Mapping[str, Sequence[str]]


class Stage(NamedTuple):
    """An open ``decision``, what its policy ``reads``, and the ``utilities`` that it can change."""

    decision: str
    reads: tuple[str, ...]
    utilities: tuple[str, ...]


def sequence(network: Network) -> list[str]:
    """The decisions in the order of the arcs or, where those leave it open, as they are listed."""
    if len(network.decisions) < 2:
        return list(network.decisions)
    parents = {name: node.parents for name, node in network.diagram.items()}
    earlier = {name: _reached(parents, [name]) - {name} for name in network.decisions}
    order: list[str] = []
    while earlier:
        order.append(next(name for name, above in earlier.items() if above.isdisjoint(earlier)))
        del earlier[order[-1]]
    return order


def remembered(network: Network) -> dict[str, tuple[str, ...]]:
    """By decision, in order, all that it knows."""
    known: dict[str, None] = {}
    found = {}
    for name in sequence(network):
        known |= dict.fromkeys(network.decisions[name].parents)
        found[name] = tuple(known)
        known[name] = None
    return found


def stages(
    network: Network, certain: Collection[str], measured: Collection[str], vague: Collection[str]
) -> list[Stage]:
    """The decisions that are not ``certain``, in order.

    No policy reads a node that is ``certain`` or ``measured``, since its finding is what is seen.
    The state of a ``vague`` one is still to be seen.
    """
    parents = {name: node.parents for name, node in network.diagram.items()}
    known = remembered(network)
    for name, reads in known.items():
        seen = [each for each in reads if each not in certain and each not in measured]
        parents[name] = () if name in certain else tuple(seen)
    found = []
    for name in reversed([name for name in known if name not in certain]):
        children = _turned(parents)
        below = _reached(children, [name])
        utilities = tuple(each for each in network.utilities if each in below)
        if parents[name]:
            given = {name, *parents[name], *certain}
            met = _met(parents, children, utilities, given, {*measured, *vague})
            parents[name] = tuple(each for each in parents[name] if each in met)
        found.append(Stage(name, parents[name], utilities))
    return found[::-1]


def _turned(parents: Links) -> Links:
    children: dict[str, list[str]] = {name: [] for name in parents}
    for name, above in parents.items():
        for parent in above:
            children[parent].append(name)
    return children


def _reached(links: Links, starts: Collection[str]) -> set[str]:
    found, waiting = set(starts), list(starts)
    while waiting:
        new = [name for name in links[waiting.pop()] if name not in found]
        found.update(new)
        waiting += new
    return found


def _met(
    parents: Links, children: Links, starts: Collection[str], given: set[str], weighted: set[str]
) -> set[str]:
    """The nodes that Shachter's Bayes ball visits. A ``weighted`` node has an observed child."""
    visits = {(name, True) for name in starts}
    waiting = list(visits)
    while waiting:
        name, from_below = waiting.pop()
        free = name not in given
        up = free if from_below else not free or name in weighted
        onward = {(parent, True) for parent in (parents[name] if up else ())}
        onward |= {(child, False) for child in (children[name] if free else ())}
        waiting += onward - visits
        visits |= onward
    return {name for name, _ in visits}
