"""The crisp counterpart of a fuzzy network, for comparison."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.node import FAR
from workbench.core.arguments import checked
from workbench.fuzzy.membership import Membership

_GRID = 64


@checked
def crisp_network(network: Network) -> Network:
    """The same nodes and tables, with each number counted wholly towards its best state.

    Returns a copy of ``network`` whose fuzzy states are bins, cut where neighbouring states cross.
    Learn it again to see what the fuzziness is worth.

    >>> import workbench as wb
    >>> low, high = wb.Membership("leftshoulder", (0, 10)), wb.Membership("rightshoulder", (0, 10))
    >>> net = wb.Network([wb.Node("x", ["low", "high"], memberships=[low, high])])
    >>> wb.crisp_network(net).nodes["x"].degrees([4, 6]).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    fuzzy = (node for node in network.nodes.values() if node.fuzzy)
    return network.with_nodes(
        *(
            replace(node, memberships=_bins(node), range=node.valid_range and node.plausible)
            for node in fuzzy
        )
    )


def _bins(node: Node) -> tuple[Membership, ...]:
    """Intervals in the order of the states' peaks, cut where neighbours' degrees cross."""
    knots = np.unique([knot for membership in node.memberships for knot in membership.knots])
    x = np.interp(np.arange((len(knots) - 1) * _GRID + 1) / _GRID, range(len(knots)), knots)
    degrees = node.degrees(x).T
    tops = degrees >= degrees.max(axis=1, keepdims=True)
    peaks = np.array([round(np.flatnonzero(top).mean()) for top in tops])
    order = np.argsort(peaks, kind="stable")
    edges = [-FAR]
    for left, right in pairwise(order):
        between = slice(peaks[left], peaks[right] + 1)
        cut = _crossing(x[between], degrees[left, between] - degrees[right, between])
        edges.append(max(cut, np.nextafter(edges[-1], np.inf)))
    ends = [*np.nextafter(edges[1:], -np.inf), FAR]
    bins = [Membership("crisp", interval) for interval in zip(edges, ends, strict=True)]
    return tuple(bins[place] for place in np.argsort(order))


def _crossing(x: Floats, lead: Floats) -> float:
    """Where the left state's lead ends; the middle, where the two are level for a stretch."""
    behind = np.flatnonzero(lead < 0)
    last = behind[0] if len(behind) else len(x) - 1
    ahead = np.flatnonzero(lead[:last] > 0)
    first = ahead[-1] if len(ahead) else 0
    if last - first == 1 and lead[first] > 0 > lead[last]:
        cut = np.interp(0, lead[[last, first]], x[[last, first]])
    else:
        cut = (x[min(first + 1, last)] + x[max(last - 1, first)]) / 2
    return float(f"{cut:.12g}")
