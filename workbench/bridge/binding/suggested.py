"""A bound network from an ontology: which features become nodes, and the arcs between them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.columns.observations import measurements, state_weights
from workbench.bayes.columns.reasoned import Pool, without_consequences
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.origin import Recipe
from workbench.bayes.structure.dependence import state_codes
from workbench.bayes.structure.parts import linked, uncut_node
from workbench.bayes.structure.picking import with_picks
from workbench.bayes.structure.refitting import refit
from workbench.bayes.structure.screening import gives_away
from workbench.bayes.structure.search import check_rules
from workbench.bayes.structure.suggestion import Suggestion, count_column, with_watchers
from workbench.bayes.structure.telling_gaps import with_gaps
from workbench.bridge.binding.aggregates.proposals import proposed_aggregates
from workbench.bridge.binding.aggregates.syntax import COUNT
from workbench.bridge.binding.candidates import is_crowded, population_for, target_node
from workbench.bridge.binding.cases import Cases
from workbench.bridge.binding.declarations import definitions, enumerated
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.features.aggregates import Aggregated
from workbench.bridge.binding.formula_nodes import formula_node, is_formula, with_proposed_states
from workbench.bridge.binding.listed import MOST_CANDIDATES, listed_nodes
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.population import Positions, case_positions
from workbench.bridge.binding.roles import role_arcs
from workbench.bridge.binding.unstated import decided
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.tables.columns import (
    CATEGORIES,
    LEFT_OUT,
    MEASUREMENT,
    ColumnKind,
    column_kind,
    names_counts,
)

_REPEATS = "The target can be read off it in nearly every case."
_RESTATES = ColumnKind(LEFT_OUT, note="The ontology ties it to the target by definition.")
_COUNTS = ColumnKind(
    LEFT_OUT,
    note="It seems to count the cases of each row, but an individual is one case. If so, suggest "
    "the network from the table, with that column as its weights.",
)
_UNSEARCHED = ColumnKind(LEFT_OUT, note="There are too many, so the search kept to the nearest.")
_WITHHELD_NAMED = 3


def review_ontology(
    onto: Ontology,
    population: str | None,
    wishes: Recipe,
    kinds: Mapping[Any, str],
    roles: Iterable[str] = (),
    not_measured: bool | Iterable[Hashable] = False,
    progress: Progress = silent,
) -> Suggestion:
    """The network that ``wishes`` ask for, and what became of each feature of the cases."""
    if any(kind != LEFT_OUT for kind in kinds.values()):
        raise WorkbenchError("The ontology gives each node its kind, so only 'left out' applies.")
    if not (population := population_for(onto, population, wishes.target)):
        raise WorkbenchError(f"{onto.name} has no class whose individuals could be the cases.")
    offered = _features(onto, population, wishes)
    reading = Cases(onto, offered, None)
    if not len(cases := reading.table):
        raise WorkbenchError(
            f"{label(onto, population)} has no individuals to suggest a network from. Add a "
            "table's with wb.ontology_from_table, or design the network with wb.bind_network."
        )
    unwanted = {_unwanted(onto, offered, str(name)) for name in kinds}
    columns = _columns(onto, offered, cases, unwanted)
    dropped = [feature_of(offered.nodes[name]) for name in unwanted & offered.nodes.keys()]
    barred = frozenset(unwanted - offered.nodes.keys()).union(*(f.asked(onto) for f in dropped))

    def usable(name: Hashable) -> str:
        if (found := columns[own := offered.node(str(name)).name]).kind == LEFT_OUT:
            raise WorkbenchError(f"{name!r} cannot be a node. {found.note}")
        return own

    def named(arcs: tuple[origin.Arc, ...]) -> tuple[origin.Arc, ...]:
        return tuple((offered.node(a).name, offered.node(b).name) for a, b in arcs)

    target = offered.target and usable(offered.target)
    if not (kept := [n for n in offered.nodes.values() if columns[n.name].kind != LEFT_OUT]):
        raise WorkbenchError(f"Nothing varies among the individuals of {label(onto, population)}.")
    wishes = replace(
        wishes,
        required=tuple((usable(a), usable(b)) for a, b in wishes.required),
        forbidden=named(wishes.forbidden),
        tiers=tuple(tuple(offered.node(name).name for name in tier) for tier in wishes.tiers),
        likely=(*named(wishes.likely), *role_arcs(onto, kept, roles)),
        barred=tuple(sorted(barred)),
    )
    check_rules(wishes)
    network, findings = offered.replace(kept), cases[[n.name for n in kept if n.name != target]]
    gaps = with_gaps(findings) if not_measured is True else [*map(usable, not_measured or ())]
    if gaps:
        network, wishes = with_watchers(network, wishes, gaps, cases.columns)
    pool = reading.pool(frozenset([target]), barred, progress) if target else None
    network = fitted_to(network, cases, wishes, progress, pool)
    if pool is not None:
        columns |= _searched(network, pool)
        cases = pool.added_to(cases, network.nodes.keys() & pool.nodes.keys() - set(cases))
        columns |= {
            name: columns[name]._replace(note=_REPEATS) for name in _repeating(network, cases)
        }
    return Suggestion(network, columns)


def restating(suggestion: Suggestion) -> list[str]:
    """The suggested nodes that may be the target under another name."""
    return [name for name, column in suggestion.columns.items() if column.note == _REPEATS]


def fitted_to(
    network: Network,
    cases: pd.DataFrame,
    wishes: Recipe,
    progress: Progress = silent,
    pool: Pool | None = None,
) -> Network:
    """Bound nodes with the arcs that the cases suggest, with states where they had no terms, and
    with the nodes of the pool that help to predict the target.

    All are recorded as the data's, so that a cross-validation chooses them again in each fold.
    """
    nodes = [_with_span(n, cases[n.name]) if n.binding else n for n in network.nodes.values()]
    spare = tuple(column for column in cases if column not in network.nodes)
    wishes = replace(wishes, target=network.target, left_out=spare)

    def recorded(net: Network, arcs: tuple[origin.Arc, ...]) -> Network:
        features = {name: feature_of(node) for name, node in net.nodes.items() if node.binding}
        free = [name for name, f in features.items() if f.lacks_terms and name != net.target]
        cuts = {name: origin.cuts_hash(net.nodes[name]) for name in free}
        picked = tuple(f.entity for name, f in features.items() if name not in network.nodes)
        recipe = replace(wishes, nodes=tuple(net.nodes), arcs=arcs, cuts=cuts, picked=picked)
        return origin.with_recipe(net, recipe)

    start = recorded(linked(network.replace(nodes), wishes.required), wishes.required)
    if pool is None:
        chosen = refit(start, cases, progress=progress)
    else:
        chosen = with_picks(start, cases, pool, progress=progress)
    return recorded(chosen, chosen.arcs)


def _unwanted(onto: Ontology, offered: Network, name: str) -> str:
    """What the user leaves out: the name of a node, or else a formula or an IRI."""
    with suppress(UnknownName):
        return offered.node(name).name
    try:
        return resolve(onto, name, "classes", "data_properties", "object_properties")
    except UnknownName:
        if not is_formula(name):
            raise
    return feature_of(formula_node(onto, name)).entity


def _columns(
    onto: Ontology, offered: Network, cases: pd.DataFrame, unwanted: set[str]
) -> dict[str, ColumnKind]:
    """What becomes of each node. A property or a class that is unwanted takes its paths along."""
    blind = without_consequences(cases, [offered.target] if offered.target else [])
    columns = {}
    for name, node in offered.nodes.items():
        feature = feature_of(node)
        read = () if name == offered.target else feature.required
        if not unwanted.isdisjoint((name, *read)):
            columns[name] = column_kind(cases[name], kind=LEFT_OUT)
        elif blind[name].count() < cases[name].count() and name != offered.target:
            columns[name] = _RESTATES
        else:
            columns[name] = _kind(onto, node, cases[name])
    kept = {name: kind for name, kind in columns.items() if kind.kind != LEFT_OUT}
    table = cases[list(kept)].copy()
    for name in filter(names_counts, kept):
        with suppress(ValueError, TypeError):
            table[name] = pd.to_numeric(table[name], downcast="integer")
    if (counts := count_column(table, kept)) not in (None, offered.target):
        columns[str(counts)] = _COUNTS
    return columns


def _searched(network: Network, pool: Pool) -> dict[str, ColumnKind]:
    """The picks, and the plainest of the aggregates that were withheld."""
    picks = [node for name, node in network.nodes.items() if name in pool.nodes]
    found = {n.name: ColumnKind(MEASUREMENT if n.fuzzy else CATEGORIES, n.states) for n in picks}
    found |= {} if pool.complete else {"further aggregates": _UNSEARCHED}
    withheld = (name for name in pool.withheld if name != network.target)
    return found | dict.fromkeys(islice(withheld, _WITHHELD_NAMED), _RESTATES)


def _repeating(network: Network, cases: pd.DataFrame) -> list[str]:
    """The nodes from which the target can be read off in all but a stray case."""
    weights, numbers = state_weights(network, cases), measurements(network, cases)
    classes = state_codes(weights[str(network.target)])
    found = []
    for name, node in network.nodes.items():
        values = numbers[name] if node.fuzzy else state_codes(weights[name]).astype(float)
        known = (classes >= 0) & weights[name].any(axis=1) & np.isfinite(values)
        if name != network.target and node.binding and 2 * known.sum() > (classes >= 0).sum():
            found += [name] * gives_away(values[known], classes[known], ordered=node.fuzzy)
    return found


def _features(onto: Ontology, population: str, wishes: Recipe) -> Network:
    """A node for the target, and for each thing that is stated of the cases in its own right.

    What they have many of is left to the search or, without a target, is counted and averaged.
    """
    most = MOST_CANDIDATES + len(entities(onto).data_properties)
    listed = listed_nodes(onto, population, most=most)[0]
    goal = None if wishes.target is None else target_node(onto, wishes.target, population, listed)
    rows = case_positions(onto, Network(population=population))
    ends = (*wishes.required, *wishes.forbidden, *wishes.likely, *wishes.tiers)
    wanted = dict.fromkeys(name for names in ends for name in names)
    classes = class_hierarchy(onto)
    outcomes = set(feature_of(goal).values) & classes.position.keys() if goal else set()
    covered = outcomes.union(*map(classes.descendants, outcomes))
    nodes = {goal.name: goal} if goal else {}
    for node in listed.values():
        feature = feature_of(node)
        if goal and _meaning(node) == _meaning(goal):
            nodes[goal.name] = nodes.pop(goal.name)  # In its own place among the others.
            continue
        if onto.value(feature.entity, TABLE.groupsCases):
            continue
        searched = goal is not None or not feature.binding.can_be_absent
        if searched and node.name not in wanted and is_crowded(onto, node, rows):
            continue
        own = set(feature.values) & classes.position.keys()
        if own and feature.entity in classes.position and not feature.path:
            if own & covered or all(_is_defined(onto, kind) for kind in own):
                continue
            covered |= own
        node = distinguished(onto, node, nodes)
        nodes[node.name] = node
    written = [
        formula_node(onto, name) for name in wanted if name not in nodes and is_formula(name)
    ]
    nodes |= {node.name: node for node in (*written, *([] if goal else _plain(onto, rows)))}
    return decided(
        onto, Network(nodes.values(), target=goal.name if goal else None, population=population)
    )


def _plain(onto: Ontology, rows: Positions) -> Iterator[Node]:
    """How many values each property with many has, and the mean of each of their measurements."""
    for found, numbers in proposed_aggregates(onto, rows, 2).numbers.items():
        whole = len(found.steps) < 2 and not any(step.among for step in found.steps)
        if whole and found.measure in (COUNT, "mean"):
            yield with_proposed_states(Aggregated.node_for(onto, found), numbers)


def _meaning(node: Node) -> tuple[object, ...]:
    feature = feature_of(node)
    return feature.path, feature.values, feature.entity


def _is_defined(onto: Ontology, kind: str) -> bool:
    """Whether a class only restates other facts, as "high glucose" does."""
    worked_out = any(not isinstance(meaning, str) for meaning in definitions(onto, kind))
    return worked_out or kind in fuzzy_layer(onto).concepts


def _kind(onto: Ontology, node: Node, cells: pd.Series) -> ColumnKind:
    """What the ontology gives states need only vary. Anything else may also be an identifier."""
    declared = MEASUREMENT if node.fuzzy else CATEGORIES
    feature = feature_of(node)
    open_ended = feature.lacks_terms or not (node.fuzzy or enumerated(onto, feature.entity))
    if open_ended and feature.binding.iri:
        judged = column_kind(cells)
    else:
        judged = column_kind(cells.dropna().astype(str).drop_duplicates()[:2], kind=CATEGORIES)
    return judged if judged.kind == LEFT_OUT else ColumnKind(declared, node.states)


def _with_span(node: Node, cells: pd.Series) -> Node:
    kind = ColumnKind(MEASUREMENT if node.fuzzy else CATEGORIES, node.states)
    return replace(node, seen=uncut_node(node.name, cells, kind)[0].seen)
