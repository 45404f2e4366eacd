"""The edits of the network that errors offer as remedies, on whichever page they are met."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.bayes import editing
from workbench.ui.design import state


def widen_ranges(ranges: Mapping[str, tuple[float, float]]) -> None:
    for name, wider in ranges.items():
        state.save(editing.change_node(state.network(), name, range=wider))


def mark_causal(arcs: Sequence[tuple[str, str]]) -> None:
    state.save(editing.mark_causal(state.network(), arcs))


NETWORK_REMEDIES: dict[str, Callable[[Any], object]] = {
    "range": widen_ranges,
    "causal": mark_causal,
}
