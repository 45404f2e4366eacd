"""What in an ontology could be a node: the first phase of Riali, Fareh and Bouarfa (2019)."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.bayes.columns.observations import state_weights
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.structure.screening import explained_share, quantile_weights
from workbench.bridge.binding.aggregates.evaluation import reach
from workbench.bridge.binding.aggregates.pool import DEPTH, aggregate_pool
from workbench.bridge.binding.aggregates.syntax import Step
from workbench.bridge.binding.building import bind_network, bound_node
from workbench.bridge.binding.features import feature_of, observe
from workbench.bridge.binding.formula_nodes import formula_node, with_proposed_states
from workbench.bridge.binding.hiding import given_away
from workbench.bridge.binding.listed import MOST_CANDIDATES, listed_nodes, members_of
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.population import Positions, default_population
from workbench.bridge.binding.unstated import read_column, reading_of, with_reading
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.arguments import Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import widths
from workbench.ontology.expressions import Not
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.reasoning.closed_world import data_values
from workbench.reasoning.reasoner import work_out
from workbench.tables.columns import LEFT_OUT, column_kind

_CROWD = 1.5
"""Where the cases have more values than this on average, no one of them is the case's value."""


@dataclass(frozen=True, repr=False)
class Candidates(Result):
    """Bound nodes without arcs. ``known`` counts the cases that have a value for each.

    ``complete`` is false if there were too many to list; ``wb.bind_network`` makes any other.
    With a target, ``tells`` has the share of its uncertainty that each removes by itself.
    """

    nodes: Mapping[str, Node]
    population: str | None
    known: Mapping[str, int]
    complete: bool
    paths: Mapping[str, str]
    tells: Mapping[str, float] | None = None

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            (
                name,
                n.title,
                "fuzzy" if n.fuzzy else "crisp",
                list(n.states),
                feature_of(n).origin,
                self.known[name],
                self.paths[name],
            )
            for name, n in self.nodes.items()
        ]
        columns = ["node", "label", "kind", "states", "origin", "known", "path"]
        table = pd.DataFrame(rows, columns=columns)
        return table if self.tells is None else table.assign(tells=table["node"].map(self.tells))

    @property
    def summary(self) -> str:
        some = "" if self.complete else "The best " if self.tells else "The first "
        return f"{some}{len(self.nodes):,} candidate nodes."


@checked
def candidate_nodes(
    onto: Ontology,
    population: str | None = None,
    *,
    target: str | Node | None = None,
    depth: Whole | None = None,
) -> Candidates:
    """List possible nodes: the classes and properties of the cases, and sums of what they link to.

    - ``onto``: the ontology.
    - ``population``: the class whose individuals are the cases. By default, the class about whose
      members and their parts most is stated.
    - ``target``: what is to be predicted, named as in ``wb.bind_network``. The candidates that tell
      most about it then come first, and those that follow from it are left out.
    - ``depth``: how many properties may lie between a case and a value. By default two, and
      three for the aggregates that are ranked for a target.

    Returns up to 400 candidates. ``.table`` gives the states of each, where those come from,
    how many cases have a value, the path from a case, and what share of the target's uncertainty it
    removes. ``.nodes`` holds the bound nodes by name; ``wb.bind_network`` takes names or nodes.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> found = wb.candidate_nodes(onto, "Patient")
    >>> found.nodes["age"].states, found.known["age"]
    (('younger', 'elderly'), 6)
    >>> visits = wb.load_example("visits").ontology
    >>> wb.candidate_nodes(visits, target="Complication").table["label"][0]
    'Number of visits with high glucose'
    """
    population = population_for(onto, population, target)
    rows = np.flatnonzero(members_of(onto, population))
    near, far = (2, DEPTH if target else 2) if depth is None else (depth, depth)
    listed, complete = listed_nodes(onto, population, near)
    _reason_ahead(onto, listed.values())
    plain = [with_reading(n, reading_of(onto, n, rows)) for n in listed.values()]
    plain = [n for n in plain if not _is_blurred(onto, n, rows) and not _identifies(onto, n, rows)]
    goal = None if target is None else target_node(onto, target, population, listed)
    plain = _apart_from(onto, goal, plain, rows) if goal else plain
    pool = aggregate_pool(onto, rows, [goal] if goal else [], depth=far if population else 0)
    linked = [node for node in plain if node.binding and node.binding.path]
    asked = {feature_of(node).claim(onto) for node in linked}
    further = [n for n in pool.nodes.values() if n.fuzzy or feature_of(n).claim(onto) not in asked]
    # One class among the many that each case is linked to says less than their numbers do.
    last = {node.name for node in linked if is_crowded(onto, node, rows)}
    nodes = sorted([*plain, *further], key=lambda node: node.name in last)
    cells = {node.name: pool.numbers[node.name].to_numpy() for node in further}
    tells = None
    if goal:
        truth = _weights(onto, goal, rows, is_target=True)
        scores = {n.name: explained_share(_weights(onto, n, rows), truth) for n in plain}
        scores |= {n.name: explained_share(quantile_weights(cells[n.name]), truth) for n in further}
        nodes.sort(key=lambda node: -scores[node.name])
        tells = scores
    # States that were cut for the target would carry it into every fold of a cross-validation.
    shown = {
        n.name: with_proposed_states(n, cells[n.name]) if n.name in pool.uncut else n
        for n in nodes[:MOST_CANDIDATES]
    }
    known = {name: int(pd.notna(observe(onto, n).cells[rows]).sum()) for name, n in shown.items()}
    paths = {name: feature_of(node).title(onto) for name, node in shown.items()}
    complete = complete and pool.complete and len(shown) == len(nodes)
    return Candidates(shown, population, known, complete, paths, tells)


def population_for(onto: Ontology, population: str | None, target: str | Node | None) -> str | None:
    """The class that was named, or else the one that suits the target."""
    if population is not None:
        return resolve(onto, population, "classes")
    if isinstance(target, str):
        for make in (bound_node, formula_node):
            with suppress(WorkbenchError):
                return default_population(onto, make(onto, target))
        return default_population(onto)
    return default_population(onto, target)


def target_node(
    onto: Ontology, target: str | Node, population: str | None, listed: Mapping[str, Node]
) -> Node:
    """The bound node for a target, which may be named as one of the ``listed``."""
    asked = listed.get(target, target) if isinstance(target, str) else target
    (goal,) = bind_network(onto, [asked], population=population).nodes.values()
    return goal


def is_crowded(onto: Ontology, node: Node, rows: Positions) -> bool:
    """Whether a node reads several individuals or values for most cases."""
    feature = feature_of(node)
    starts, ends, _ = reach(onto, tuple(map(Step, feature.path)))
    own = np.isin(starts, rows)
    sizes = (
        widths(data_values(onto, role).degrees)[ends[own]] if (role := feature.measured) else None
    )
    counts = np.bincount(starts[own], sizes)
    return bool(counts.sum() > _CROWD * np.count_nonzero(counts))


def _reason_ahead(onto: Ontology, nodes: Iterable[Node]) -> None:
    """Ask about all the nodes' classes in one round, which costs far less than a round each."""
    claims = [claim for node in nodes if (claim := feature_of(node).claim(onto))]
    work_out(case_reasoner(onto), [*claims, *map(Not, claims)])


def _apart_from(onto: Ontology, goal: Node, nodes: list[Node], rows: Positions) -> list[Node]:
    """The nodes that are not the target, and do not follow from it."""
    goal = distinguished(onto, goal, {node.name: node for node in nodes})
    hidden, meaning = given_away(onto, [goal, *nodes], [goal.name], rows), with_reading(goal, None)
    others = (node for node in nodes if node.name not in hidden)
    return [node for node in others if with_reading(node, None).binding != meaning.binding]


def _is_blurred(onto: Ontology, node: Node, rows: Positions) -> bool:
    """Many values leave every state possible, so only their aggregates tell anything."""
    return not feature_of(node).binding.can_be_absent and is_crowded(onto, node, rows)


def _identifies(onto: Ontology, node: Node, rows: Positions) -> bool:
    """Whether its numbers only name the cases, or whose they are."""
    if onto.value((feature := feature_of(node)).entity, TABLE.groupsCases):
        return True
    if not feature.lacks_terms:
        return False
    cells = pd.Series(observe(onto, node).cells[rows], name=node.name)
    return cells.dtype == float and cells.nunique() > 1 and column_kind(cells).kind == LEFT_OUT


def _weights(onto: Ontology, node: Node, rows: Positions, is_target: bool = False) -> Floats:
    """Rows by states. A measurement whose states are yet to be chosen goes by quantiles."""
    cells = read_column(onto, node, feature_of(node).binding.unstated).cells[rows]
    if feature_of(node).lacks_terms and cells.dtype == float and not is_target:
        return quantile_weights(cells)
    table = pd.DataFrame({node.name: cells}).infer_objects()
    return state_weights(Network([node]), table)[node.name]
