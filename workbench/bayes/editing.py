"""Edits to a network's nodes, states, arcs and tables, which keep every table that stays valid."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from workbench.bayes.model import origin, support
from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import (
    UNCHANGED,
    Floats,
    Network,
    Node,
    changes,
    member,
    with_diagram,
)
from workbench.bayes.model.node import CHANCE, DECISION, UTILITY, is_uniform
from workbench.bayes.model.paths import directed_path
from workbench.bayes.table_editing import normalise
from workbench.core.arguments import Amount, Numbers, checked
from workbench.core.errors import InvalidNetwork, WorkbenchError, listing
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.fuzzy.membership import Membership


@dataclass(frozen=True, repr=False)
class Edit(Result):
    """The edited ``network``, with the ``action`` that made it in words.

    ``reset`` names the nodes whose tables are uniform again, and ``adjusted`` those whose tables
    were kept in part. An edit does wherever a network is wanted, so one can follow another.
    ``renamed_states`` gives the new name of each state that was renamed, and not just replaced.
    """

    stands_for = "network"

    network: Network
    action: str
    reset: tuple[str, ...] = ()
    adjusted: tuple[str, ...] = ()
    renamed_states: Mapping[str, str] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        fates = dict.fromkeys(self.adjusted, "adjusted") | dict.fromkeys(self.reset, "reset")
        rows = [(name, fates.get(name, "kept")) for name in self.network.diagram]
        return pd.DataFrame(rows, columns=["node", "table"])

    @property
    def summary(self) -> str:
        sentences = [f"{self.action}."]
        for names, fate in ((self.reset, "Reset"), (self.adjusted, "Adjusted")):
            if names:
                titles = listing(self.network.diagram[name].title for name in names)
                sentences.append(f"{fate} the table{'s' * (len(names) > 1)} of {titles}.")
        return " ".join(sentences)


@checked
def add_node(network: Network, node: Node) -> Edit:
    """Add a ``node`` to a ``network``, under a name that is not yet taken.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> add_node(net, wb.Node("fever", ["yes", "no"], ["cancer"])).summary
    "Added 'fever'."
    """
    return Edit(network.replace([*network.diagram.values(), node]), f"Added {node.title!r}")


@checked
def extend(network: Network, nodes: Iterable[Node] = (), arcs: Iterable[origin.Arc] = ()) -> Edit:
    """Add several ``nodes`` to a ``network``, and then ``arcs`` as (parent, child).

    An arc that is there already, or would close a cycle, is skipped.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> extend(net, [wb.Node("fever", ["yes", "no"])], [("cancer", "fever")]).summary
    'Added 1 node and 1 arc.'
    """
    grown = network.replace([*network.diagram.values(), *nodes])
    for parent, child in arcs:
        parent, child = member(grown, parent).name, member(grown, child).name
        if (parent, child) not in grown.diagram_arcs and not directed_path(
            grown.diagram_arcs, child, parent
        ):
            grown = add_arc(grown, parent, child).network
    new_nodes, new_arcs = (
        len(grown.diagram) - len(network.diagram),
        len(grown.diagram_arcs) - len(network.diagram_arcs),
    )
    return Edit(grown, f"Added {counted(new_nodes, 'node')} and {counted(new_arcs, 'arc')}")


@checked
def change_node(
    network: Network,
    name: str,
    *,
    label: str = UNCHANGED,
    unit: str = UNCHANGED,
    comment: str = UNCHANGED,
    range: tuple[float, float] | None = UNCHANGED,  # noqa: A002
    binding: Binding | None = UNCHANGED,
    cpt: Numbers = UNCHANGED,
    latent: bool = UNCHANGED,
    frozen: bool = UNCHANGED,
    prior_strength: Amount = UNCHANGED,
    cost: Amount = UNCHANGED,
) -> Edit:
    """Change what no other table depends on, in the node of a ``network`` that is called ``name``.

    ``label``, ``unit``, ``comment``, ``range``, ``binding``, ``cpt``, ``latent``, ``frozen``,
    ``prior_strength`` and ``cost`` are those of ``wb.Node``. What you do not give stays as it is.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> change_node(net, "coma", frozen=True).network.nodes["coma"].frozen
    True
    """
    described = changes(label=label, unit=unit, comment=comment, range=range, binding=binding)
    in_learning = changes(cpt=cpt, latent=latent, frozen=frozen, prior_strength=prior_strength)
    node = replace(member(network, name), **described, **in_learning, **changes(cost=cost))
    if node.range and not node.range[0] < node.range[1]:
        raise InvalidNetwork([f"The lowest value of {node.title} must lie below its highest."])
    return Edit(network.with_nodes(node), f"Changed {node.title!r}")


@checked
def remove_node(network: Network, name: str) -> Edit:
    """Remove the node called ``name`` from a ``network``, with its arcs.

    A child's table is reset if it depended on the node.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> remove_node(net, "tumour").reset
    ('coma', 'headache')
    """
    gone = member(network, name)

    def change(net: Network) -> Network:
        kept = [_without_parent(n, gone.name) for n in net.diagram.values() if n.name != gone.name]
        return with_diagram(net, kept, None if net.target == gone.name else net.target)

    return _edit(network, change, f"Removed {gone.title!r}")


@checked
def rename_node(network: Network, name: str, new_name: str) -> Edit:
    """Give the node called ``name`` a ``new_name``, wherever the ``network`` mentions it.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> rename_node(net, "cancer", "metastasis").network.target
    'metastasis'
    """
    old = member(network, name).name
    names = {kept: kept for kept in network.diagram} | {old: new_name.strip()}
    if names[old] != old and names[old] in network.diagram:
        raise InvalidNetwork([f"Another node is called {names[old]!r}; choose another name."])

    def change(net: Network) -> Network:
        nodes = [
            replace(node, name=names[node.name], parents=tuple(names[p] for p in node.parents))
            for node in net.diagram.values()
        ]
        renamed = with_diagram(net, nodes, net.target and names[net.target])
        return origin.renamed(renamed, old, names[old])

    return _edit(network, change, f"Renamed {old!r} to {names[old]!r}", names=names)


@checked
def move_nodes(network: Network, positions: Mapping[str, tuple[float, float] | None]) -> Edit:
    """Draw nodes of ``network`` elsewhere. No table changes, and no result goes out of date.

    ``positions`` gives (x, y) by a node's name, with y growing downwards, or None to leave its
    place to the workbench. Returns an ``Edit``.

    >>> import workbench as wb
    >>> from workbench.bayes import editing
    >>> net = wb.load_example("cancer").network
    >>> editing.move_nodes(net, {"coma": (300, 40)}).network.nodes["coma"].position
    (300.0, 40.0)
    """
    moved = [replace(member(network, name), position=place) for name, place in positions.items()]
    action = f"Moved {moved[0].title}" if len(moved) == 1 else "Arranged the nodes"
    return Edit(network.with_nodes(*moved), action)


@checked
def add_arc(network: Network, parent: str, child: str) -> Edit:
    """Link the nodes ``parent`` and ``child`` of a ``network``. A cycle is refused with its path.

    The child's table is repeated for each state of its new parent.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> add_arc(net, "cancer", "headache").network.nodes["headache"].parents
    ('tumour', 'cancer')
    """
    tail, head = member(network, parent), member(network, child)
    if tail.name == head.name:
        raise InvalidNetwork([f"{tail.title} cannot be its own parent; link two different nodes."])
    if tail.name in head.parents:
        raise InvalidNetwork([f"There already is an arc from {tail.title} to {head.title}."])
    if way_back := directed_path(network.diagram_arcs, head.name, tail.name):
        cycle = " → ".join(network.diagram[name].title for name in (tail.name, *way_back))
        fault = f"An arc from {tail.title} to {head.title} would close the cycle {cycle}."
        raise InvalidNetwork([f"{fault} Remove or reverse one of its other arcs first."])

    def change(net: Network) -> Network:
        node = net.diagram[head.name]
        # Linked without a table first, so that an oversized one is refused before it is built.
        linked = net.with_nodes(replace(node, parents=(*node.parents, tail.name), cpt=np.empty(0)))
        if node.kind == DECISION:
            return linked
        shape = linked.diagram[head.name].cpt.shape
        linked = linked.with_tables({head.name: np.broadcast_to(node.cpt[..., None, :], shape)})
        return origin.with_causal(linked, [(tail.name, head.name)])

    return _edit(network, change, f"Linked {tail.title!r} to {head.title!r}")


@checked
def remove_arc(network: Network, parent: str, child: str) -> Edit:
    """Unlink the nodes ``parent`` and ``child`` of a ``network``.

    The child's table is reset if it depended on that parent.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> remove_arc(net, "tumour", "headache").reset
    ('headache',)
    """
    tail, head = member(network, parent), member(network, child)
    if tail.name not in head.parents:
        raise WorkbenchError(f"There is no arc from {tail.title} to {head.title}.")
    return _edit(
        network,
        lambda net: net.with_nodes(_without_parent(net.diagram[head.name], tail.name)),
        f"Removed the arc from {tail.title!r} to {head.title!r}",
    )


@checked
def reverse_arc(network: Network, parent: str, child: str) -> Edit:
    """Turn round the arc of a ``network`` that leads from ``parent`` to ``child``.

    The former child's table is reset if it depended on that parent.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> reverse_arc(net, "tumour", "headache").network.nodes["tumour"].parents
    ('cancer', 'headache')
    """
    removed = remove_arc(network, parent, child)
    action = f"Reversed the arc to {member(network, child).title!r}"
    return Edit(add_arc(removed.network, child, parent).network, action, removed.reset)


@checked
def mark_causal(
    network: Network, arcs: Iterable[origin.Arc] | None = None, *, causal: bool = True
) -> Edit:
    """Vouch that suggested ``arcs`` of a ``network``, by default all, lead from cause to effect.

    Interventions may then act along them. ``causal`` set to False takes that back. An arc that you
    drew yourself is a cause already.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"rash": ["yes", "no"] * 10, "measles": ["yes", "no"] * 10})
    >>> mark_causal(wb.suggest_network(cases, "measles"), [("measles", "rash")]).summary
    'Marked 1 arc as causal.'
    """
    given = network.diagram_arcs if arcs is None else arcs
    chosen = [
        (member(network, parent).name, member(network, child).name) for parent, child in given
    ]
    for parent, child in set(chosen) - set(network.diagram_arcs):
        raise WorkbenchError(f"There is no arc from {parent} to {child}.")
    action = f"Marked {counted(len(chosen), 'arc')} as {'causal' if causal else 'not causal'}"
    return Edit(origin.with_causal(network, chosen, causal), action)


@checked
def add_state(
    network: Network, name: str, state: str, membership: Membership | None = None
) -> Edit:
    """Give the node of a ``network`` that is called ``name`` a new last ``state``.

    It gets an even share of each row. A fuzzy node needs its ``membership`` function.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("pain", ["none", "mild", "severe"], cpt=[0.375, 0.5, 0.125])])
    >>> add_state(net, "pain", "extreme").network.nodes["pain"].cpt.tolist()
    [0.28125, 0.375, 0.09375, 0.25]
    """
    node = member(network, name)
    memberships = (*node.memberships, membership) if membership else node.memberships
    return set_states(network, name, (*node.states, state), memberships)


@checked
def remove_state(network: Network, name: str, state: str) -> Edit:
    """Remove a ``state`` from the node of a ``network`` that is called ``name``.

    The other states share its probability in proportion.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("pain", ["none", "mild", "severe"], cpt=[0.375, 0.5, 0.125])])
    >>> remove_state(net, "pain", "mild").network.nodes["pain"].cpt.tolist()
    [0.75, 0.25]
    """
    node = member(network, name)
    gone = node.index(state)
    states = node.states[:gone] + node.states[gone + 1 :]
    return set_states(network, name, states, node.memberships[:gone] + node.memberships[gone + 1 :])


@checked
def rename_state(network: Network, name: str, state: str, new_state: str) -> Edit:
    """Call a ``state`` of the node ``name`` by a ``new_state``. The ``network`` keeps its tables.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> rename_state(net, "coma", "yes", "deep").network.nodes["coma"].states
    ('deep', 'no')
    """
    node = member(network, name)
    states = list(node.states)
    states[node.index(state)] = new_state
    return set_states(network, name, states, node.memberships, was=node.states)


@checked
def set_states(
    network: Network,
    name: str,
    states: Sequence[str],
    memberships: Sequence[Membership] = (),
    *,
    was: Sequence[str | None] | None = None,
) -> Edit:
    """Give the node of a ``network`` that is called ``name`` other ``states``.

    They are crisp, or fuzzy with ``memberships``, one for each. ``was`` holds each state's former
    name, or None for a new one; by default a state continues its namesake. Tables that were learned
    under other membership functions are reset.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("pain", ["none", "mild", "severe"], cpt=[0.375, 0.5, 0.125])])
    >>> set_states(net, "pain", ["strong", "none"], was=["severe", "none"]).adjusted
    ('pain',)
    """
    node = member(network, name)
    if node.kind == UTILITY:
        raise WorkbenchError(f"{node.title} is a utility, which has values and no states.")
    states = tuple(state.strip() for state in states)
    if not states or not all(states):
        raise InvalidNetwork([f"{node.title} needs at least one state, and a name for each."])
    if was and len(was) != len(states):
        raise WorkbenchError(f"Give a former name, or None, for each of the {len(states)} states.")
    sources = [node.states.index(s) if s in node.states else None for s in was or states]
    family = (node.name, *(child for up, child in network.diagram_arcs if up == node.name))
    moved = bool(node.fuzzy and memberships) and any(
        source is not None and node.memberships[source] != membership
        for source, membership in zip(sources, memberships, strict=False)
    )
    binding = node.binding and node.binding.reordered(sources)
    if node.binding and not binding:
        raise WorkbenchError(
            f"The states of {node.title} stand for things in the ontology, which has nothing for "
            "this change. Rename them, or unbind the node first."
        )

    def change(net: Network) -> Network:
        nodes = []
        for old in (net.diagram[each] for each in family):
            axis = -1 if old.name == node.name else old.parents.index(node.name)
            stale = moved and old.name in origin.learned_nodes(net)
            lost = stale or all(source is None for source in sources)
            nodes.append(_reset(old) if lost else replace(old, cpt=_moved(old, axis, sources)))
        own = replace(nodes[0], states=states, memberships=tuple(memberships), binding=binding)
        own = own if own.fuzzy == node.fuzzy else replace(own, seen=None)
        return net.with_nodes(own, *nodes[1:])

    adjusted: tuple[str, ...] = family if None in sources else ()
    if not adjusted and len(sources) < len(node.states):
        adjusted = (node.name,)
    edit = _edit(network, change, f"Changed the states of {node.title!r}", adjusted=adjusted)
    pairs = zip(was or states, states, strict=True)
    renamed = {old: new for old, new in pairs if old in node.states and old != new}
    return replace(edit, renamed_states=renamed)


@checked
def set_table(network: Network, name: str, table: Numbers) -> Edit:
    """Give the node of a ``network`` that is called ``name`` an expert's ``table``.

    It is laid out as a node's ``cpt``. Rows of a learned table that are left alone stay learned.

    Returns an ``Edit``, which has the new ``.network``.

    >>> import workbench as wb
    >>> net = wb.load_example("cancer").network
    >>> set_table(net, "cancer", [0.1, 0.9]).network.nodes["cancer"].cpt.tolist()
    [0.1, 0.9]
    """
    node = member(network, name)
    if node.kind == DECISION:
        raise WorkbenchError(f"{node.title} is a decision, which has options and no table.")
    edited = network.with_tables({node.name: table})
    action = f"Changed the table of {node.title!r}"
    cpt = edited.diagram[node.name].cpt
    untouched = np.isclose(cpt, node.cpt).all(axis=-1, keepdims=True)
    if node.name not in origin.learned_nodes(network) or not untouched.any():
        return Edit(edited, action)
    before = origin.unlearned(network)
    before = before.with_tables(
        {node.name: np.where(untouched, before.diagram[node.name].cpt, cpt)}
    )
    return Edit(origin.mark_learned(before, edited, origin.learned_nodes(network)), action)


def _edit(
    network: Network,
    change: Callable[[Network], Network],
    action: str,
    *,
    adjusted: Iterable[str] = (),
    names: Mapping[str, str] | None = None,
) -> Edit:
    """Apply a change, also to the expert's priors that learning has put aside."""
    edited = change(network)
    names = names or {name: name for name in edited.diagram}
    filled = [old for old in names if not is_uniform(network.diagram[old])]
    reset = tuple(names[old] for old in filled if is_uniform(edited.diagram[names[old]]))
    if learned := origin.learned_nodes(network):
        still = {names[old] for old in learned if old in names} - set(reset)
        before = change(origin.unlearned(network))
        edited = origin.mark_learned(before, edited, still)
        # A learned table that is reset falls back on the expert's prior, if that is still valid.
        edited = edited.with_nodes(*(before.diagram[name] for name in reset))
    kept_in_part = tuple(name for name in adjusted if name in filled and name not in reset)
    return Edit(support.carried(network, edited, names), action, reset, kept_in_part)


def _reset(node: Node) -> Node:
    return replace(node, cpt=np.empty(0), frozen=False, prior_strength=0)


def _without_parent(node: Node, parent: str) -> Node:
    if parent not in node.parents:
        return node
    axis = node.parents.index(parent)
    unlinked = replace(node, parents=node.parents[:axis] + node.parents[axis + 1 :])
    if node.kind == DECISION:
        return unlinked
    if np.ptp(node.cpt, axis=axis).max() > 1e-12:
        return _reset(unlinked)
    return replace(unlinked, cpt=np.moveaxis(node.cpt, axis, 0)[0])


def _moved(node: Node, axis: int, sources: Sequence[int | None]) -> Floats:
    """The table with the slices along one axis rearranged, and even ones for new states."""
    if not (cpt := node.cpt).size:
        return cpt
    new = np.array([source is None for source in sources])
    table = cpt.take([source or 0 for source in sources], axis)
    if axis != -1:
        np.moveaxis(table, axis, 0)[new] = 1 / cpt.shape[-1] if node.kind == CHANCE else 0
    elif new.any() or len(sources) < cpt.shape[-1]:
        table[..., ~new] = normalise(table[..., ~new]) * (1 - new.mean())
        table[..., new] = 1 / len(sources)
    return table
