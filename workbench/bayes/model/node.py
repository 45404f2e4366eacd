"""A variable of a network: its states, its parents and its table."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding
from workbench.core.arguments import Amount, Numbers, checked
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.fuzzy.membership import Membership

Floats = NDArray[np.float64]

EXACT = 1e-13
"""A row that sums this closely to 1 is left as it is."""
FAR = 1e300
"""The end of a bin that is open on one side."""

Kind = Literal["chance", "decision", "utility", "chosen"]
CHANCE: Final = "chance"
DECISION: Final = "decision"
UTILITY: Final = "utility"
STAND_IN: Final = "chosen"


@dataclass(frozen=True, eq=False, init=False)
class Node:
    """A variable and its table. Nodes are immutable.

    Args:
        ``name``: What evidence, columns and other nodes call it.
        ``states``: A list of the names of its states.
        ``parents``: The names of the nodes on which it depends.
        ``cpt``: Its probabilities, with one axis for each parent, in order, and a last one for
            its own states. Left out, they become uniform when the node joins a network.
        ``memberships``: A ``Membership`` for each state. This makes the node fuzzy.
        ``range``: The lowest and the highest measurement that make sense.
        ``seen``: The lowest and the highest value in the data. Suggestion and learning fill this
            in. On a node whose states are whole numbers, it marks them as the grades of a scale.
        ``label``: What to show in place of the name.
        ``unit``: That of its measurements.
        ``comment``: A description, shown as a tooltip.
        ``binding``: What it stands for in an ontology.
        ``latent``: Whether it is never observed.
        ``frozen``: Whether learning must leave its table alone.
        ``prior_strength``: As how many cases each row of ``cpt`` counts in learning.
        ``position``: Where it is drawn, as (x, y) with y growing downwards. Moving a node changes
            no result, and leaves its network equal.
        ``kind``: "chance", "decision" or "utility". A decision's states are its options, its
            parents are what is known when it is taken, and it has no table. A utility has no
            states, and its ``cpt`` holds a value for each set of its parents' states.
        ``cost``: What it costs to observe the node, in the unit of the utilities.

    >>> import workbench as wb
    >>> curves = wb.Membership("leftshoulder", (40, 60)), wb.Membership("rightshoulder", (40, 60))
    >>> age = wb.Node("age", ["young", "old"], cpt=[0.7, 0.3], memberships=curves, unit="years")
    >>> age.degrees(55).tolist()
    [0.25, 0.75]
    >>> age.index("old")
    1
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    cpt: Floats = field(repr=False)
    memberships: tuple[Membership, ...]
    range: tuple[float, float] | None
    label: str
    unit: str
    comment: str
    binding: Binding | None
    latent: bool
    frozen: bool
    prior_strength: float
    seen: tuple[float, float] | None
    position: tuple[float, float] | None = field(repr=False)
    kind: Kind
    cost: float

    @checked
    def __init__(
        self,
        name: str,
        states: Iterable[object] | str,
        parents: Iterable[object] = (),
        cpt: Numbers = (),
        *,
        memberships: Iterable[Membership] = (),
        range: tuple[float, float] | None = None,  # noqa: A002
        label: str | None = "",
        unit: str | None = "",
        comment: str | None = "",
        binding: Binding | None = None,
        latent: bool = False,
        frozen: bool = False,
        prior_strength: float = 0.0,
        seen: tuple[float, float] | None = None,
        position: tuple[float, float] | None = None,
        kind: Kind = CHANCE,
        cost: Amount = 0.0,
    ) -> None:
        if isinstance(states, str):
            raise WorkbenchError(
                f"The states of {name} must be a list, like ['yes', 'no'], not {states!r}."
            )
        if position and not np.isfinite(position).all():
            raise WorkbenchError(f"The position of {name} must be two numbers, not {position}.")
        table = np.array(cpt, float, order="C")
        table.flags.writeable = False
        vars(self).update(
            name=name,
            states=(UTILITY,) if kind == UTILITY else tuple(map(str, states)),
            parents=tuple(map(str, parents)),
            cpt=table,
            memberships=tuple(memberships),
            range=range and tuple(map(float, range)),
            label=label or "",
            unit=unit or "",
            comment=comment or "",
            binding=binding,
            latent=latent,
            frozen=frozen,
            prior_strength=float(prior_strength),
            seen=seen and tuple(map(float, seen)),
            position=position and tuple(map(float, position)),
            kind=kind,
            cost=float(cost),
        )

    @property
    def fuzzy(self) -> bool:
        return bool(self.memberships)

    @property
    def title(self) -> str:
        """What to show: the label, or else the name."""
        return self.label or self.name

    @property
    def valid_range(self) -> tuple[float, float] | None:
        """The values that make sense: the node's own range, or else that of its datatypes."""
        ranges = [membership.range for membership in self.memberships if membership.range]
        if self.range or not ranges or len(ranges) < len(self.memberships):
            return self.range
        return min(low for low, _ in ranges), max(high for _, high in ranges)

    @cached_property
    def plausible(self) -> tuple[float, float] | None:
        """The measurements that are believed; None if nothing is known of them.

        That is the node's own range. Without one, it is the span of the data and of the states'
        curves, and as much again on each side, but not below 0 if nothing was. What the datatypes
        allow is always believed. The ends are rounded outwards, or they would give away the
        data's lowest and highest value.
        """
        if self.range or not (known := self.seen or self.valid_range):
            return self.range
        knots = [knot for each in self.memberships for knot in each.knots if abs(knot) < FAR]
        low, high = min([known[0], *knots]), max([known[1], *knots])
        low, high = max(2 * low - high, 0 if known[0] >= 0 else -np.inf), 2 * high - low
        if self.seen and 0 < high - low < np.inf:
            digits = 1 - int(np.floor(np.log10(high - low)))
            ends = np.floor(low * 10.0**digits), np.ceil(high * 10.0**digits)
            low, high = (round(float(end) / 10.0**digits, digits) for end in ends)
        allowed = self.valid_range or known
        return min(low, allowed[0]), max(high, allowed[1])

    @cached_property
    def drift(self) -> float:
        """How far from 1 the worst row sums; infinite if a cell is no probability."""
        rows = self.cpt.reshape(-1, len(self.states))
        return abs(rows.sum(axis=1) - 1).max() if rows.min() >= 0 else np.inf

    @checked
    def degrees(self, values: Numbers) -> Floats:
        """Returns the membership of measured ``values`` in each state, along a new last axis."""
        if not self.memberships:
            raise WorkbenchError(f"{self.title} has no fuzzy states, so it takes no measurement.")
        return np.stack([membership(values) for membership in self.memberships], axis=-1)

    def index(self, state: Hashable) -> int:
        """Returns the place of a ``state`` among the states, counted from 0."""
        if str(state) not in self.states:
            raise UnknownName(f"state of {self.title}", state, self.states)
        return self.states.index(str(state))


_DEFAULTS = vars(Node("", ()))


def node_as_given(fields: dict[str, Any], *, rows_sum_to_one: bool) -> Node:
    """A node from fields that already have their final types, with a table that is read-only.

    For readers of files, which spend longer in the constructor's checks than in parsing.
    """
    node = object.__new__(Node)
    own = {**_DEFAULTS, **fields}
    if rows_sum_to_one:
        own["drift"] = 0.0
    object.__setattr__(node, "__dict__", own)
    return node


def is_uniform(node: Node) -> bool:
    """Whether the node's table has yet to be filled in."""
    return (
        bool(np.ptp(node.cpt) < 1e-12)
        if node.kind not in (DECISION, UTILITY)
        else not node.cpt.any()
    )


def altered(node: Node, **values: object) -> Node:
    """A copy with some fields replaced. Nothing is checked or converted but the table."""
    if "cpt" in values:
        values["cpt"] = table = np.array(values["cpt"], float, order="C")
        table.flags.writeable = False
    twin, own = object.__new__(Node), vars(node)
    vars(twin).update({name: own[name] for name in Node.__dataclass_fields__}, **values)
    return twin
