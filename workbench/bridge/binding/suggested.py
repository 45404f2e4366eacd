"""A bound network from an ontology: which features become nodes, and the arcs between them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from workbench.bayes.columns.reasoned import without_consequences
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.origin import Recipe
from workbench.bayes.structure.parts import linked, uncut_node
from workbench.bayes.structure.refitting import refit
from workbench.bayes.structure.search import check_rules
from workbench.bayes.structure.suggestion import Suggestion
from workbench.bridge.binding.building import bind_network
from workbench.bridge.binding.candidates import MOST_CANDIDATES, listed_nodes, populations
from workbench.bridge.binding.cases import case_table
from workbench.bridge.binding.declarations import definitions, enumerated
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.roles import role_arcs
from workbench.bridge.binding.unstated import decided
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.tables.columns import CATEGORIES, LEFT_OUT, MEASUREMENT, ColumnKind, column_kind

_RESTATES = ColumnKind(LEFT_OUT, note="The ontology ties it to the target by definition.")


def review_ontology(
    onto: Ontology,
    population: str | None,
    wishes: Recipe,
    kinds: Mapping[Any, str],
    roles: Iterable[str] = (),
    progress: Progress = silent,
) -> Suggestion:
    """The network that ``wishes`` ask for, and what became of each feature of the cases."""
    if population is None and not (population := next(iter(populations(onto)["class"]), None)):
        raise WorkbenchError(f"{onto.name} has no class whose individuals could be the cases.")
    population = resolve(onto, population, "classes")
    offered = _features(onto, population, wishes.target)
    cases = case_table(onto, offered)
    if not len(cases):
        raise WorkbenchError(
            f"{label(onto, population)} has no individuals to suggest a network from. Add a "
            "table's with wb.ontology_from_table, or design the network with wb.bind_network."
        )
    if any(kind != LEFT_OUT for kind in kinds.values()):
        raise WorkbenchError("The ontology gives each node its kind, so only 'left out' applies.")
    unwanted = {offered.node(str(name)).name for name in kinds}
    blind = without_consequences(cases, [offered.target] if offered.target else [])
    columns = {}
    for name, node in offered.nodes.items():
        if name in unwanted:
            columns[name] = column_kind(cases[name], kind=LEFT_OUT)
        elif blind[name].count() < cases[name].count() and name != offered.target:
            columns[name] = _RESTATES
        else:
            columns[name] = _kind(onto, node, cases[name])
    for name in filter(None, (offered.target, *(end for arc in wishes.required for end in arc))):
        if (found := columns[offered.node(name).name]).kind == LEFT_OUT:
            raise WorkbenchError(f"{name!r} cannot be a node. {found.note}")
    if not (kept := [n for n in offered.nodes.values() if columns[n.name].kind != LEFT_OUT]):
        raise WorkbenchError(f"Nothing varies among the individuals of {label(onto, population)}.")

    def named(arcs: tuple[origin.Arc, ...]) -> tuple[origin.Arc, ...]:
        return tuple((offered.node(a).name, offered.node(b).name) for a, b in arcs)

    wishes = replace(wishes, required=named(wishes.required), forbidden=named(wishes.forbidden))
    tiers = tuple(tuple(offered.node(name).name for name in tier) for tier in wishes.tiers)
    likely = (*named(wishes.likely), *role_arcs(onto, kept, roles))
    check_rules(wishes := replace(wishes, tiers=tiers, likely=likely))
    return Suggestion(fitted_to(offered.replace(kept), cases, wishes, progress), columns)


def fitted_to(
    network: Network, cases: pd.DataFrame, wishes: Recipe, progress: Progress = silent
) -> Network:
    """Bound nodes with the arcs that the cases suggest, and with states where they had no terms.

    Both are recorded as the data's, so that a cross-validation chooses them again in each fold.
    """
    nodes = [_with_span(node, cases[node.name]) for node in network.nodes.values()]
    free = [node.name for node in nodes if _lacks_terms(node) and node.name != network.target]

    def recorded(net: Network, arcs: tuple[origin.Arc, ...]) -> Network:
        cuts = {name: origin.cuts_hash(net.nodes[name]) for name in free}
        spare = tuple(column for column in cases if column not in net.nodes)
        recipe = replace(origin.recipe(net) or wishes, target=net.target, arcs=arcs, cuts=cuts)
        return origin.with_recipe(net, replace(recipe, nodes=tuple(net.nodes), left_out=spare))

    start = recorded(linked(network.replace(nodes), wishes.required), wishes.required)
    chosen = refit(start, cases, progress=progress)
    return recorded(chosen, chosen.arcs)


def _features(onto: Ontology, population: str, target: str | None) -> Network:
    """A node for the target, and for each thing that is stated of the cases in its own right."""
    most = MOST_CANDIDATES + len(entities(onto).data_properties)
    listed = list(listed_nodes(onto, population, most=most)[0].values())
    goal = None
    if target is not None:
        asked = next((node for node in listed if node.name == target), target)
        (goal,) = bind_network(onto, [asked], population=population).nodes.values()
    classes = class_hierarchy(onto)
    outcomes = set(feature_of(goal).values) & classes.position.keys() if goal else set()
    covered = outcomes.union(*map(classes.descendants, outcomes))
    nodes = {goal.name: goal} if goal else {}
    for node in listed:
        feature = feature_of(node)
        if goal and _meaning(node) == _meaning(goal):
            nodes[goal.name] = nodes.pop(goal.name)  # In its own place among the others.
            continue
        if onto.value(feature.entity, TABLE.groupsCases):
            continue
        own = set(feature.values) & classes.position.keys()
        if own and feature.entity in classes.position and not feature.path:
            if own & covered or all(_is_defined(onto, kind) for kind in own):
                continue
            covered |= own
        node = distinguished(onto, node, nodes)
        nodes[node.name] = node
    return decided(
        onto, Network(nodes.values(), target=goal.name if goal else None, population=population)
    )


def _meaning(node: Node) -> tuple[object, ...]:
    feature = feature_of(node)
    return feature.path, feature.values, feature.entity


def _is_defined(onto: Ontology, kind: str) -> bool:
    """Whether a class only restates other facts, as "high glucose" does."""
    worked_out = any(not isinstance(meaning, str) for meaning in definitions(onto, kind))
    return worked_out or kind in fuzzy_layer(onto).concepts


def _lacks_terms(node: Node) -> bool:
    return node.fuzzy and feature_of(node).origin == "proposed partition"


def _kind(onto: Ontology, node: Node, cells: pd.Series) -> ColumnKind:
    """What the ontology gives states need only vary. Anything else may also be an identifier."""
    declared = MEASUREMENT if node.fuzzy else CATEGORIES
    if _lacks_terms(node) or not (node.fuzzy or enumerated(onto, feature_of(node).entity)):
        judged = column_kind(cells)
    else:
        judged = column_kind(cells.dropna().astype(str).drop_duplicates()[:2], kind=CATEGORIES)
    return judged if judged.kind == LEFT_OUT else ColumnKind(declared, node.states)


def _with_span(node: Node, cells: pd.Series) -> Node:
    kind = ColumnKind(MEASUREMENT if node.fuzzy else CATEGORIES, node.states)
    return replace(node, seen=uncut_node(node.name, cells, kind)[0].seen)
