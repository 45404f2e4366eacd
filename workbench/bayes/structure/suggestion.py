"""A first network from a table: nodes, fuzzy states and arcs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd

from workbench.bayes import editing
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import measurements
from workbench.bayes.columns.sources import Table, Weights, in_memory, repeated, sample_rows
from workbench.bayes.columns.watchers import watched, watcher
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.bayes.model.origin import Recipe
from workbench.bayes.structure.parts import (
    arcs_from,
    cut_node,
    linked,
    partition_of,
    reported_node,
    target_classes,
    uncut_node,
    within_seen,
    without_slips,
)
from workbench.bayes.structure.search import check_rules
from workbench.bayes.structure.telling_gaps import telling_gaps, with_gaps
from workbench.core.arguments import Between, checked
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.tables.columns import (
    CATEGORIES,
    LEFT_OUT,
    MEASUREMENT,
    ColumnKind,
    column_kind,
    names_counts,
    numbers_in,
)

Link = tuple[Hashable, Hashable]
StateCount = Annotated[int, Between(2)]
_TELLING = 'Its missing cells go with the target; "not measured" could be evidence.'
_PARTS = "states", "parents"
_SHAPED = "It keeps the ontology's states, since some of its cells are reports of those."


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion(Result):
    """A suggested network, and what became of each column.

    ``telling_gaps`` are the columns whose missing cells go with the target, the clearest first.
    """

    stands_for = "network"

    network: Network
    columns: Mapping[str, ColumnKind]
    telling_gaps: tuple[str, ...] = ()

    @property
    def table(self) -> pd.DataFrame:
        net, rows = self.network, []
        ends = {end for arc in net.arcs for end in arc}
        sources = {source: name for name, source in watched(net).items()}
        for name, (kind, _, note) in self.columns.items():
            node = net.nodes.get(name)
            if name in sources:
                note = f"{note} A missing cell is evidence, in {sources[name]!r}.".strip()
            elif name in self.telling_gaps:
                note = f"{note} {_TELLING}".strip()
            if node and name not in ends and not note:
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
def review_table(
    table: Table,
    target: Hashable | None = None,
    *,
    weights: Weights = None,
    structure: str = "auto",
    required: Iterable[Link] = (),
    forbidden: Iterable[Link] = (),
    tiers: Iterable[Iterable[Hashable]] = (),
    likely: Iterable[Link] = (),
    kinds: Mapping[Any, str] | None = None,
    max_states: StateCount = 5,
    not_measured: bool | Iterable[Hashable] = False,
    progress: Progress = silent,
) -> Suggestion:
    """Suggest a network, and say what became of each column and why.

    Args:
        ``table``: The cases, as a DataFrame or the path of a file.
        ``target``: The column to predict. It guides the cuts and the arcs.
        ``weights``: How many cases each row stands for: a column's name, or a number for each row.
        ``structure``: ``"auto"``, ``"naive"`` (the target points to every node), ``"tree"`` (each
            also depends on one other), ``"graph"`` (what best explains all the columns) or
            ``"search"`` (pgmpy's hill climbing). Auto is graph, unless there is a target and
            neither tiers nor likely arcs.
        ``required``: Arcs that must be there, as (parent, child).
        ``forbidden``: Arcs that must not.
        ``tiers``: Lists of columns, causes first. No arc leads from a tier to an earlier one.
        ``likely``: Arcs that you expect. They need less evidence, but the data can overrule them.
        ``kinds``: By column, ``"categories"``, ``"measurement"`` or ``"left out"``, where you know
            better than its values show.
        ``max_states``: The most fuzzy states of a measurement; without a target, at most 3.
        ``not_measured``: The columns in which a missing cell is evidence, or True for all with
            gaps. Each gets a second node, such as "age measured". Use it only if tests will be
            left out for the same reasons where the network is used.
        ``progress``: Called with the share that is done and the step at hand.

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
    shaped = {n: node for n in frame if n not in asked and (node := reported_node(n, frame))}
    columns |= dict.fromkeys(shaped, ColumnKind(MEASUREMENT, note=_SHAPED))
    if weights is None and (counts := count_column(frame, columns)) not in (None, goal, *asked):
        note = f"It seems to count the cases of each row. If so, pass weights={counts!r}."
        columns[str(counts)] = ColumnKind(LEFT_OUT, note=note)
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
        tiers=tuple(tuple(_column(frame, name) for name in tier) for tier in tiers),
        likely=tuple((_column(frame, parent), _column(frame, child)) for parent, child in likely),
        left_out=tuple(
            name for name in [*columns, weights] if isinstance(name, str) and name not in kept
        ),
    )
    check_rules(recipe)
    sample = sample_rows(frame[kept], len(kept) * max_states)
    nodes = {}
    for name in kept:
        nodes[name], note = uncut_node(name, frame[name], columns[name])
        columns[name] = columns[name]._replace(note=f"{columns[name].note} {note}".strip())
    nodes |= shaped
    measured = [name for name in kept if columns[name].kind == MEASUREMENT and name not in shaped]
    numbers = {name: within_seen(nodes[name], numbers_in(sample[name])) for name in measured}
    # A column that is known in only a few rows may have none in the sample.
    rare = [name for name, values in numbers.items() if not np.isfinite(values).any()]
    for name in {*rare, goal} & numbers.keys():
        nodes[name] = cut_node(
            nodes[name], within_seen(nodes[name], numbers_in(frame[name])), None, max_states
        )
        del numbers[name]
    classes = target_classes(Network([nodes[goal]]), goal, sample[[goal]], None) if goal else None
    cut = [cut_node(nodes[name], values, classes, max_states) for name, values in numbers.items()]
    net = Network({**nodes, **{node.name: node for node in cut}}.values(), target=goal)
    findings = sample.drop(columns=goal or [])
    named = with_gaps(findings) if not_measured is True else [*map(usable, not_measured or ())]
    if named:
        net, recipe = with_watchers(net, recipe, named, frame.columns)
    recipe = replace(recipe, cuts={node.name: origin.cuts_hash(node) for node in cut})
    arcs = arcs_from(net, sample, None, recipe, progress)
    net = origin.with_recipe(linked(net, arcs), replace(recipe, arcs=tuple(arcs)))
    telling = () if classes is None else telling_gaps(findings, classes)
    return Suggestion(net, columns, tuple(telling))


def with_watchers(
    network: Network, recipe: Recipe, names: Collection[str], taken: Collection[str]
) -> tuple[Network, Recipe]:
    """Put before each of these nodes one that says whether it was measured."""
    if network.target in names:
        raise WorkbenchError(f"{network.target!r} is the target, so its gaps cannot be evidence.")
    added = {name: watcher(name) for name in names}
    if clashes := [node.name for node in added.values() if node.name in taken]:
        raise WorkbenchError(f"The table already has {listing(clashes)}. Use or rename that.")
    nodes = [n for name, own in network.nodes.items() for n in (added.get(name), own) if n]
    sources = {node.name: name for name, node in added.items()}
    # A node has a value only where it was measured, so an arc between the two could say nothing.
    barred = (*recipe.forbidden, *sources.items(), *((b, a) for a, b in sources.items()))
    recipe = replace(recipe, nodes=tuple(n.name for n in nodes), forbidden=barred, watched=sources)
    return origin.with_recipe(network.replace(nodes), recipe), recipe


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
    classes = (
        None if node.name == recipe.target else target_classes(network, recipe.target, frame, fixes)
    )
    values = measurements(network, frame, fixes).get(node.name, np.empty(0))
    values = without_slips(values)
    partition = partition_of(
        values, classes, recipe.max_states, tuned=origin.is_for_target(network)
    )
    edit = editing.set_states(network, name, list(partition), list(partition.values()))
    cuts = {**recipe.cuts, node.name: origin.cuts_hash(edit.network.nodes[node.name])}
    return replace(edit, network=origin.with_recipe(edit.network, replace(recipe, cuts=cuts)))


def count_column(frame: pd.DataFrame, columns: Mapping[str, ColumnKind]) -> str | None:
    """The column of counts in a table that has one row for most combinations of categories."""
    for name in filter(names_counts, frame):
        others = [kind for other, kind in columns.items() if other != name]
        if (
            frame[name].dtype.kind in "iu"
            and all(kind.kind == CATEGORIES for kind in others)
            and len(frame) <= math.prod(len(kind.states) for kind in others) <= 4 * len(frame)
            and not frame.drop(columns=name).astype(str).duplicated().any()
        ):
            return name
    return None


def _column(frame: pd.DataFrame, name: Hashable) -> str:
    wanted = str(name).strip()
    alike = [column for column in frame if column.casefold() == wanted.casefold()]
    if wanted not in alike and len(alike) != 1:
        raise UnknownName("column", name, frame.columns)
    return wanted if wanted in alike else alike[0]
