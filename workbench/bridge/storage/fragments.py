"""What one source says about a network: perhaps all of it, perhaps a row or two."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.bayes.model.network import Node


@dataclass(frozen=True)
class Row:
    """Probabilities for some or all of a node's states, given states of some or all parents."""

    node: str
    given: Mapping[str, str]
    probabilities: dict[str, float]
    source: str


@dataclass
class Fragment:
    """``nodes`` carry no tables; ``details`` are keyword arguments of ``Network``."""

    source: str
    nodes: list[Node] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
