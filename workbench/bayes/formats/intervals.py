"""Nodes whose states are intervals of a measurement. Each state gets a crisp membership."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from workbench.bayes.formats.parsed_nodes import Bins, Malformed, States, Variable
from workbench.bayes.model.node import FAR, Node
from workbench.core.errors import listing
from workbench.core.reading import note
from workbench.fuzzy.membership import Membership

_END = r"\s*([-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|\.\d+|inf(?:inity)?))\s*"
_BRACKETED = re.compile(rf"[\\']*([\[(\]]){_END}[,;-]{_END}([\])\[])[\\']*", re.IGNORECASE)
"""As pandas and R write ``(20, 50]``, pyAgrum ``[20;50[`` and Weka ``'(20-50]'``."""
_GENIE = re.compile(r"s\d+_(below|\d+)_(\d+|up)")
_OPENINGS = ("(", "[", "]", "'", "\\", "s1_below_")


def between(edges: Sequence[str], name: str, count: int, at: int | None) -> Bins:
    """Bins that hold their lower edge. The highest also holds its upper one."""
    try:
        values = [float(edge) for edge in edges]
    except ValueError:
        values = []
    rising = sorted(values)
    if len(values) != count + 1 or values not in (rising, rising[::-1]) or _any_nan(values):
        raise Malformed(f"the {count} intervals of {name} need {count + 1} edges in order.", at)
    points = {low for low, high in pairwise(rising) if low == high}
    bins = [
        _bin(low, high, low == high or low not in points, high in (low, rising[-1]))
        if low == high or high not in points
        else _bin(low, high, low not in points, False)
        for low, high in pairwise(rising)
    ]
    return bins if values == rising else bins[::-1]


def _any_nan(values: Iterable[float]) -> bool:
    return any(map(math.isnan, values))


def _bin(low: float, high: float, with_low: bool, with_high: bool) -> tuple[float, float]:
    low = low if with_low else math.nextafter(low, math.inf)
    high = high if with_high else math.nextafter(high, -math.inf)
    return min(max(low, -FAR), FAR), max(min(high, FAR), -FAR)


def guess_bins(variables: Iterable[Variable]) -> None:
    """Give bins to the variables whose states are all named as intervals that do not overlap."""
    guessed = []
    for variable in variables:
        if variable.states[0].startswith(_OPENINGS) and not variable.bins:
            variable.bins = _named(variable.states)
            guessed += [variable.name] if variable.bins else []
    if guessed:
        what = f"The states of {listing(guessed)} are named as intervals, so measured values count."
        note("guessed", what)


def _named(states: States) -> Bins:
    bins = []
    for state in states:
        if found := _BRACKETED.fullmatch(state):
            bins.append(_bin(float(found[2]), float(found[3]), found[1] == "[", found[4] == "]"))
        elif found := _GENIE.fullmatch(state):
            low, high = found[1].replace("below", "-inf"), found[2].replace("up", "inf")
            bins.append(_bin(float(low), float(high), True, False))
        else:
            return ()
    apart = all(a[1] < b[0] for a, b in pairwise(sorted(bins)))
    return bins if apart and all(low <= high for low, high in bins) else ()


def memberships(bins: Bins) -> tuple[Membership, ...]:
    return tuple(Membership("crisp", ends) for ends in bins)


def bins_of(node: Node) -> Bins:
    """The node's bins, or none unless every state is one."""
    if any(each.shape != "crisp" or each.modifiers for each in node.memberships):
        return ()
    return [(each.parameters[0], each.parameters[1]) for each in node.memberships]


def edges_of(bins: Bins) -> list[float]:
    """The edges of bins that rise without gaps, whichever bin holds each; else none."""
    if not bins or any(math.nextafter(a[1], math.inf) != b[0] for a, b in pairwise(bins)):
        return []
    edges = [float(f"{end:.15g}") for end in (*(low for low, _ in bins), bins[-1][1])]
    edges = [0.0 if abs(edge) < 1 / FAR else edge for edge in edges]
    return [edge * math.inf if abs(edge) >= FAR else edge for edge in edges]
