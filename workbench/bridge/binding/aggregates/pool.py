"""The proposed aggregates as nodes, without those that would give a target away."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.bayes.columns.reasoned import Pool
from workbench.bayes.model.network import Floats, Node
from workbench.bridge.binding.aggregates.proposals import proposed_aggregates
from workbench.bridge.binding.aggregates.syntax import COUNT, Aggregate
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.features.aggregates import Aggregated
from workbench.bridge.binding.features.formulas import InExpression
from workbench.bridge.binding.hiding import given_away
from workbench.bridge.binding.population import Positions, individual_names
from workbench.bridge.binding.unstated import with_reading
from workbench.core.progress import Progress, silent
from workbench.ontology.expressions import And, Expression, Some
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL

DEPTH = 3
"""From a patient to a visit, to a test and to its result."""


def aggregate_pool(
    onto: Ontology,
    rows: Positions,
    hidden: Sequence[Node] = (),
    barred: Collection[str] = (),
    depth: int = DEPTH,
    progress: Progress = silent,
) -> Pool:
    """What could be summed up of these cases. ``barred`` holds formulas, and IRIs to avoid."""
    pool = _whole_pool(onto, rows, depth, progress)
    features = {name: feature_of(node) for name, node in pool.nodes.items()}
    unwanted = {n for n, f in features.items() if not {f.entity, *f.required}.isdisjoint(barred)}
    targets = [replace(node, name=f"hidden {place}") for place, node in enumerate(hidden)]
    nodes = [node for name, node in pool.nodes.items() if name not in unwanted]
    telling = given_away(onto, [*targets, *nodes], [node.name for node in targets], rows)
    kept = {node.name: node for node in nodes if node.name not in telling}
    return replace(pool, nodes=kept, withheld={name: pool.nodes[name] for name in telling})


def _whole_pool(onto: Ontology, rows: Positions, depth: int, progress: Progress) -> Pool:
    kept, key = _latest(onto), (rows.tobytes(), depth)
    if (pool := kept.get(key)) is None:
        found, complete = proposed_aggregates(onto, rows, depth, progress)
        made = [(_node(onto, aggregate, numbers), numbers) for aggregate, numbers in found.items()]
        nodes = {node.name: node for node, _ in made}
        table = pd.DataFrame({node.name: own for node, own in made}, individual_names(onto)[rows])
        uncut = frozenset(name for name, node in nodes.items() if feature_of(node).lacks_terms)
        kept.clear()
        pool = kept[key] = Pool(nodes, table, uncut, complete)
    return pool


@per_ontology
def _latest(onto: Ontology) -> dict[tuple[bytes, int], Pool]:
    """The last pool, which a cross-validation will want again."""
    return {}


def _node(onto: Ontology, aggregate: Aggregate, numbers: Floats) -> Node:
    """A count that is only ever 0 or 1 is better put as a question."""
    if aggregate.measure == COUNT and not aggregate.value and np.isin(numbers, (0, 1)).all():
        return with_reading(InExpression.node_for(onto, _some(aggregate)), "no")
    node = Aggregated.node_for(onto, aggregate)
    return replace(node, seen=(np.nanmin(numbers), np.nanmax(numbers)))


def _some(aggregate: Aggregate) -> Expression:
    found: Expression | None = None
    for role, among in reversed(aggregate.steps):
        found = Some(role, And((among, found)) if among and found else among or found or OWL.Thing)
    return found or OWL.Thing
