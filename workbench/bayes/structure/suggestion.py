"""A first network from a table: nodes, fuzzy states and arcs."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd

from workbench.bayes import editing
from workbench.bayes.columns.cells import grades
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import measurements, state_weights
from workbench.bayes.columns.ranges import is_missing_code, spread
from workbench.bayes.columns.sources import WEIGHT, Table, Weights, in_memory, repeated, sample_rows
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.origin import Arc, Recipe
from workbench.bayes.structure.dependence import common_states, state_codes
from workbench.bayes.structure.search import choose_arcs
from workbench.bayes.structure.tuning import TUNING
from workbench.core.arguments import Between, checked
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.fuzzy.partitions import Partition, propose_partition
from workbench.tables.cells import cleaned
from workbench.tables.columns import LEFT_OUT, MEASUREMENT, ColumnKind, column_kind, numbers_in
from workbench.tables.units import unit_of

Link = tuple[Hashable, Hashable]
StateCount = Annotated[int, Between(2)]
_PARTS = "states", "parents"


class ColumnsLeftOut(UserWarning):
    """Some columns of a table did not become nodes."""


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion(Result):
    """A suggested network, and what became of each column."""

    stands_for = "network"

    network: Network
    columns: Mapping[str, ColumnKind]

    @property
    def table(self) -> pd.DataFrame:
        net, rows = self.network, []
        linked = {end for arc in net.arcs for end in arc}
        for name, (kind, _, note) in self.columns.items():
            node = net.nodes.get(name)
            if node and name not in linked and not note:
                note = "No clear link to any other column."
            rows.append((name, kind, *(list(getattr(node, part, ())) for part in _PARTS), note))
        return pd.DataFrame(rows, columns=["column", "kind", *_PARTS, "note"])

    @property
    def summary(self) -> str:
        net = self.network
        fuzzy = sum(node.fuzzy for node in net.nodes.values())
        dropped = [name for name in self.columns if name not in net.nodes]
        left_out = f" Left out: {listing(dropped)}." if dropped else ""
        nodes, arcs = counted(len(net), "node"), counted(len(net.arcs), "arc")
        return f"{nodes}, {fuzzy} of them fuzzy, and {arcs}.{left_out}"


@checked
def suggest_network(
    table: Table,
    target: Hashable | None = None,
    *,
    weights: Weights = None,
    structure: str = "auto",
    required: Iterable[Link] = (),
    forbidden: Iterable[Link] = (),
    kinds: Mapping[Any, str] | None = None,
    max_states: StateCount = 5,
) -> Network:
    """Nodes, fuzzy states and arcs from a table. ``learn`` then fills in the tables.

    A warning names the columns that cannot be nodes, such as identifiers. ``review_table`` gives a
    note on every column.

    Args:
        ``table``: The cases, as a DataFrame or the path of a file.
        ``target``: The column to predict. It guides the cuts and the arcs.
        ``weights``: How many cases each row stands for: a column's name, or a number for each row.
        ``structure``: ``"auto"``, ``"naive"`` (the target points to every node), ``"tree"`` (each
            also depends on one other) or ``"search"`` (pgmpy's hill climbing).
        ``required``: Arcs that must be there, as (parent, child).
        ``forbidden``: Arcs that must not.
        ``kinds``: By column, ``"categories"``, ``"measurement"`` or ``"left out"``, where you know
            better than its values show.
        ``max_states``: The most fuzzy states of a measurement; without a target, at most 3.

    Returns a network whose tables are uniform.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"age": [*range(20, 80)] * 2, "ill": (["no"] * 40 + ["yes"] * 20) * 2})
    >>> net = wb.suggest_network(cases, "ill")
    >>> net.arcs, net.nodes["age"].states
    ((('ill', 'age'),), ('low', 'high'))
    """
    suggestion = review_table(
        table,
        target,
        weights=weights,
        structure=structure,
        required=required,
        forbidden=forbidden,
        kinds=kinds,
        max_states=max_states,
    )
    asked = {str(name).strip() for name in kinds or ()}
    reasons = [
        f"Left out {name!r}. {column.note}"
        for name, column in suggestion.columns.items()
        if column.kind == LEFT_OUT and name not in asked
    ]
    if reasons:
        warnings.warn(" ".join(reasons), ColumnsLeftOut, stacklevel=3)
    return suggestion.network


@checked
def review_table(
    table: Table,
    target: Hashable | None = None,
    *,
    weights: Weights = None,
    structure: str = "auto",
    required: Iterable[Link] = (),
    forbidden: Iterable[Link] = (),
    kinds: Mapping[Any, str] | None = None,
    max_states: StateCount = 5,
) -> Suggestion:
    """Suggest a network, and say what became of each column and why.

    Args:
        ``table``: The cases, as a DataFrame or the path of a file.
        ``target``: The column to predict. It guides the cuts and the arcs.
        ``weights``: How many cases each row stands for: a column's name, or a number for each row.
        ``structure``: ``"auto"``, ``"naive"`` (the target points to every node), ``"tree"`` (each
            also depends on one other) or ``"search"`` (pgmpy's hill climbing).
        ``required``: Arcs that must be there, as (parent, child).
        ``forbidden``: Arcs that must not.
        ``kinds``: By column, ``"categories"``, ``"measurement"`` or ``"left out"``, where you know
            better than its values show.
        ``max_states``: The most fuzzy states of a measurement; without a target, at most 3.

    Returns a result with the ``.network`` that ``suggest_network`` would give, and a ``.table`` of
    each column's kind, states, parents and note.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"age": [*range(20, 80)] * 2, "ill": (["no"] * 40 + ["yes"] * 20) * 2})
    >>> wb.review_table(cases.assign(ward="A"), "ill").table["kind"].tolist()
    ['measurement', 'categories', 'left out']
    """
    frame = repeated(in_memory(table, weights)).rename(columns=lambda column: str(column).strip())
    if twice := [name for name, count in Counter(frame.columns).items() if count > 1 or not name]:
        raise WorkbenchError(f"Each column needs a name of its own, unlike {listing(twice)}.")
    goal = None if target is None else _column(frame, target)
    asked = {_column(frame, name): kind for name, kind in (kinds or {}).items()}
    columns = {
        name: column_kind(frame[name], target=name == goal, kind=asked.get(name)) for name in frame
    }
    kept = [name for name, column in columns.items() if column.kind != LEFT_OUT]
    if not kept:
        raise WorkbenchError("No column of the table varies in a way that a node could describe.")

    def usable(column: Hashable) -> str:
        if (name := _column(frame, column)) not in kept:
            raise WorkbenchError(f"The column {name!r} cannot be a node. {columns[name].note}")
        return name

    recipe = Recipe(
        goal and usable(goal),
        structure,
        tuple((usable(parent), usable(child)) for parent, child in required),
        tuple((_column(frame, parent), _column(frame, child)) for parent, child in forbidden),
        max_states,
        nodes=tuple(kept),
        left_out=tuple(
            name for name in [*columns, weights] if isinstance(name, str) and name not in kept
        ),
    )
    sample = sample_rows(frame[kept], len(kept) * max_states)
    nodes = {}
    for name in kept:
        nodes[name], note = _uncut_node(name, frame[name], columns[name])
        columns[name] = columns[name]._replace(note=f"{columns[name].note} {note}".strip())
    measured = [name for name in kept if columns[name].kind == MEASUREMENT]
    numbers = {name: _seen(nodes[name], numbers_in(sample[name])) for name in measured}
    # A column that is known in only a few rows may have none in the sample.
    rare = [name for name, values in numbers.items() if not np.isfinite(values).any()]
    for name in {*rare, goal} & numbers.keys():
        nodes[name] = _cut(
            nodes[name], _seen(nodes[name], numbers_in(frame[name])), None, max_states
        )
        del numbers[name]
    classes = _classes(Network([nodes[goal]]), goal, sample[[goal]], None) if goal else None
    cut = [_cut(nodes[name], values, classes, max_states) for name, values in numbers.items()]
    net = Network({**nodes, **{node.name: node for node in cut}}.values(), target=goal)
    arcs = _arcs(net, sample, None, recipe)
    cuts = {node.name: origin.cuts_hash(node) for node in cut}
    net = origin.with_recipe(_linked(net, arcs), replace(recipe, arcs=tuple(arcs), cuts=cuts))
    return Suggestion(net, columns)


@checked
def suggest_states(
    network: Network,
    table: Table,
    name: str,
    *,
    weights: Weights = None,
    fixes: Fixes | None = None,
) -> editing.Edit:
    """Give one node the fuzzy states that best separate the network's target.

    Args:
        ``network``: Without a target, the states are centred on quantiles.
        ``table``: The cases, as a DataFrame or the path of a file.
        ``name``: The node, whose column must hold numbers.
        ``weights``: How many cases each row stands for, as in ``learn``.
        ``fixes``: Corrections to the columns and values, as in ``match_columns``.

    Returns an edit, with the new ``.network`` and the tables that had to be ``.reset``.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"age": [*range(20, 80)] * 2, "ill": (["no"] * 40 + ["yes"] * 20) * 2})
    >>> net = wb.suggest_network(cases).replace(target="ill")
    >>> wb.suggest_states(net, cases, "age").network.nodes["age"].degrees(59.5).round(2).tolist()
    [0.5, 0.5]
    """
    node, frame = network.node(name), repeated(in_memory(table, weights))
    recipe = origin.recipe(network) or Recipe()
    recipe = replace(recipe, target=recipe.target or network.target)
    classes = None if node.name == recipe.target else _classes(network, recipe.target, frame, fixes)
    values = measurements(network, frame, fixes).get(node.name, np.empty(0))
    values = _unslipped(values)
    partition = _partition(values, classes, recipe.max_states)
    edit = editing.set_states(network, name, list(partition), list(partition.values()))
    cuts = {**recipe.cuts, node.name: origin.cuts_hash(edit.network.nodes[node.name])}
    return replace(edit, network=origin.with_recipe(edit.network, replace(recipe, cuts=cuts)))


def refit(network: Network, table: pd.DataFrame, fixes: Fixes | None = None) -> Network:
    """The network as it would have been had only these rows been at hand, and still to be learned.

    What the user has changed since the suggestion stays: arcs that were added are required, arcs
    that were removed are forbidden, and an expert's table keeps the states and parents it is for.
    """
    net, recipe = origin.unlearned(network), origin.recipe(network)
    if recipe is None:
        return net
    sample = sample_rows(repeated(table), len(net) * recipe.max_states)
    if names := data_cuts(net):
        numbers = measurements(net, sample, fixes, names)
        classes = _classes(net, recipe.target, sample, fixes)
        cut = [
            _cut(net.nodes[name], _unslipped(numbers[name]), classes, recipe.max_states)
            for name in names
            if name in numbers and np.isfinite(numbers[name]).any()
        ]
        children = [net.nodes[child] for node in cut for child in net.children(node.name)]
        net = net.with_nodes(*(replace(node, cpt=np.empty(0)) for node in (*children, *cut)))
    if not recipe.nodes:
        return net
    experts = {node.name for node in _expert_nodes(net)}
    free = set(recipe.arcs) - set(recipe.required)
    required = [
        arc
        for arc in net.arcs
        if arc not in free or arc[1] in experts or any(net.nodes[end].latent for end in arc)
    ]
    forbidden = [*recipe.forbidden, *(arc for arc in recipe.arcs if arc not in net.arcs)]
    forbidden += [(parent, child) for child in experts for parent in net.nodes]
    barred = tuple(set(forbidden) - set(required))
    rules = replace(recipe, required=tuple(required), forbidden=barred)
    return _linked(net, _arcs(net, sample, fixes, rules))


def pruned_nodes(network: Network) -> list[str]:
    """The suggested nodes that are gone, and that the data had not tied to the target.

    Whoever removed them followed the data, so those that are left were chosen by the data too.
    """
    recipe = origin.recipe(network) or Recipe()
    gone = [name for name in recipe.nodes if name not in network.nodes]
    both_ways = [*recipe.arcs, *((child, parent) for parent, child in recipe.arcs)]
    target = network.target or ""
    if target not in recipe.nodes:
        return []
    return [name for name in gone if not editing.directed_path(both_ways, target, name)]


def with_pruned(network: Network, table: pd.DataFrame) -> Network:
    """The network with its :func:`pruned_nodes` back, for :func:`refit` to choose from."""
    headers = {str(column).strip(): column for column in table if column != WEIGHT}
    recipe, nodes = origin.recipe(network) or Recipe(), []
    for name in pruned_nodes(network):
        if (
            name in headers
            and (kind := column_kind(column := table[headers[name]])).kind != LEFT_OUT
        ):
            node = _uncut_node(name, column, kind)[0]
            if kind.kind == MEASUREMENT:
                node = _cut(node, _seen(node, numbers_in(column)), None, recipe.max_states)
            nodes.append(node)
    if not nodes:
        return network
    cuts = {**recipe.cuts, **{node.name: origin.cuts_hash(node) for node in nodes if node.fuzzy}}
    back = {node.name for node in nodes}
    arcs = tuple(arc for arc in recipe.arcs if back.isdisjoint(arc))
    return origin.with_recipe(network.with_nodes(*nodes), replace(recipe, cuts=cuts, arcs=arcs))


def data_cuts(network: Network) -> list[str]:
    """The fuzzy nodes that :func:`refit` cuts again."""
    recipe = origin.recipe(network) or Recipe()
    experts = _expert_nodes(origin.unlearned(network))
    fixed = {network.target, *(name for node in experts for name in (node.name, *node.parents))}
    return [n.name for n in network.nodes.values() if recipe.has_cut(n) and n.name not in fixed]


def _expert_nodes(network: Network) -> list[Node]:
    nodes = network.nodes.values()
    suggested = (origin.recipe(network) or Recipe()).nodes
    return [
        node
        for node in nodes
        if (node.frozen or node.prior_strength or (suggested and node.name not in suggested))
        and not editing.is_uniform(node)
    ]


def _uncut_node(name: str, column: pd.Series, kind: ColumnKind) -> tuple[Node, str]:
    """A column's node, which knows the span of its numbers, and a note on any odd ones."""
    about = column.attrs.get("descriptions", {}).get(name, "")
    node = Node(name, kind.states, unit=unit_of(column, name), comment=about)
    if kind.kind == MEASUREMENT:
        found = spread(numbers_in(column))
        return replace(node, seen=found.span, unit=unit_of(column, name)), found.note
    if (steps := grades(node)) is not None:
        return replace(node, seen=(steps.min(), steps.max())), ""
    codes = [
        s for s in kind.states if isinstance(key := cleaned(s), float) and is_missing_code(key)
    ]
    return node, f"Does {listing(codes, 'or')} mean missing?" if codes else ""


def _seen(node: Node, numbers: Floats) -> Floats:
    """The numbers with NaN for each slip, which is what lies outside the span that a node saw."""
    low, high = node.seen or (-np.inf, np.inf)
    return np.where((low <= numbers) & (numbers <= high), numbers, np.nan)


def _unslipped(numbers: Floats) -> Floats:
    return np.where(np.isin(numbers, spread(numbers).slips), np.nan, numbers)


def _column(frame: pd.DataFrame, name: Hashable) -> str:
    wanted = str(name).strip()
    alike = [column for column in frame if column.casefold() == wanted.casefold()]
    if wanted not in alike and len(alike) != 1:
        raise UnknownName("column", name, frame.columns)
    return wanted if wanted in alike else alike[0]


def _classes(
    network: Network, target: str | None, frame: pd.DataFrame, fixes: Fixes | None
) -> Floats | None:
    """The target's state in each row, NaN if missing or too rare to cut for; None if no column."""
    weights = state_weights(network, frame, fixes, [target]).get(target or "")
    if weights is None:
        return None
    codes = state_codes(weights * common_states(weights))
    return np.where(codes < 0, np.nan, codes)


def _partition(values: Floats, classes: Floats | None, most: int) -> Partition:
    if classes is None or not np.isfinite(values + classes).any():
        return propose_partition(values, min(most, TUNING.blind_states), "quantiles")
    return propose_partition(values, most, "entropy", target=classes, overlap=TUNING.overlap)


def _cut(node: Node, values: Floats, classes: Floats | None, most: int) -> Node:
    partition = _partition(values, classes, most)
    return replace(node, states=tuple(partition), memberships=tuple(partition.values()))


def _arcs(network: Network, frame: pd.DataFrame, fixes: Fixes | None, recipe: Recipe) -> list[Arc]:
    weights = state_weights(network, frame, fixes)
    columns = {name: weights[name] for name in recipe.nodes if name in weights}
    return choose_arcs(columns, recipe.target, recipe.structure, recipe.required, recipe.forbidden)


def _linked(network: Network, arcs: Iterable[Arc]) -> Network:
    parents: dict[str, list[str]] = {name: [] for name in network.nodes}
    for parent, child in arcs:
        parents[child].append(parent)
    return network.with_nodes(
        *(
            replace(node, parents=tuple(parents[name]), cpt=np.empty(0))
            for name, node in network.nodes.items()
            if set(node.parents) != set(parents[name])
        )
    )
