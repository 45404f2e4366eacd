"""A first network from whatever holds the cases: a table, or an ontology's individuals."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from workbench.bayes.columns.sources import Table, Weights
from workbench.bayes.model.network import Network
from workbench.bayes.model.origin import Arc, Recipe
from workbench.bayes.structure.suggestion import Link, StateCount, review_table
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.ontology.store import Ontology
from workbench.tables.columns import LEFT_OUT


class ColumnsLeftOut(UserWarning):
    """Some columns of a table, or some properties of an ontology, did not become nodes."""


class RestatesTarget(UserWarning):
    """A suggested node gives the target so exactly that it may be the same fact."""


@checked
def suggest_network(
    table: Table | Ontology,
    target: Hashable | None = None,
    *,
    population: str | None = None,
    weights: Weights = None,
    structure: str = "auto",
    required: Iterable[Link] = (),
    forbidden: Iterable[Link] = (),
    tiers: Iterable[Iterable[Hashable]] = (),
    likely: Iterable[Link] = (),
    roles: Iterable[str] = (),
    kinds: Mapping[Any, str] | None = None,
    max_states: StateCount = 5,
    not_measured: bool | Iterable[Hashable] = False,
    progress: Progress = silent,
) -> Network:
    """Nodes, fuzzy states and arcs from a table or an ontology. ``learn`` then fills in the tables.

    A warning names what cannot be a node, such as an identifier. For a table, ``review_table``
    gives a note on every column. From an ontology, the nodes are bound to the properties and
    classes of its individuals, and have its own terms as their states where it has any. With a
    target, the counts, shares and extremes of what they link to are searched too, and a warning
    names any node from which the target can simply be read off.

    Args:
        ``table``: The cases, as a DataFrame, the path of a table, or an ontology.
        ``target``: The column, property, class or expression to predict.
            It guides the cuts and the arcs.
        ``population``: In an ontology, the class whose individuals are the cases. By default, the
            class about whose members and their parts most is stated.
        ``weights``: How many cases each row stands for: a column's name, or a number for each row.
        ``structure``: ``"auto"``, ``"naive"`` (the target points to every node), ``"tree"`` (each
            also depends on one other), ``"graph"`` (what best explains all the columns) or
            ``"search"`` (pgmpy's hill climbing). Auto is graph, unless there is a target and
            neither tiers nor likely arcs.
        ``required``: Arcs that must be there, as (parent, child).
        ``forbidden``: Arcs that must not.
        ``tiers``: Lists of columns, causes first. No arc leads from a tier to an earlier one.
        ``likely``: Arcs that you expect. They need less evidence, but the data can overrule them.
        ``roles``: In an ontology, the properties whose domains and ranges make arcs likely.
        ``kinds``: By column, ``"categories"``, ``"measurement"`` or ``"left out"``, where you know
            better than its values show. In an ontology, only ``"left out"`` applies, and a
            property or a class takes with it every node that reads it.
        ``max_states``: The most fuzzy states of a measurement; without a target, at most 3.
        ``not_measured``: The columns in which a missing cell is evidence, or True for all with
            gaps. Each gets a second node, such as "age measured". Use it only if tests will be
            left out for the same reasons where the network is used.
        ``progress``: Called with the share that is done and the step at hand.

    Returns a network whose tables are uniform.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"age": [*range(20, 80)] * 2, "ill": (["no"] * 40 + ["yes"] * 20) * 2})
    >>> net = wb.suggest_network(cases, "ill")
    >>> net.arcs, net.nodes["age"].states
    ((('ill', 'age'),), ('under 59.5', 'over 59.5'))
    >>> net = wb.suggest_network(wb.load_example("visits").ontology, "Complication")
    >>> "Number of visits with high glucose" in [node.label for node in net.nodes.values()]
    True
    """
    if isinstance(table, Ontology):
        # A table's user need not wait for the reasoner to be imported.
        from workbench.bridge.binding.suggested import restating, review_ontology

        if weights is not None:
            raise WorkbenchError("Each individual of an ontology is one case. Give no 'weights'.")
        wishes = Recipe(
            None if target is None else str(target),
            structure,
            _named(required),
            _named(forbidden),
            max_states,
            tiers=tuple(tuple(map(str, tier)) for tier in tiers),
            likely=_named(likely),
        )
        suggestion = review_ontology(
            table, population, wishes, kinds or {}, roles, not_measured, progress
        )
        if same := restating(suggestion):
            said = (
                f"The target can be read off {listing(same)} in nearly every case. What merely "
                "restates it predicts nothing, so leave that out with "
                f"kinds={{{same[0]!r}: 'left out'}}."
            )
            warnings.warn(said, RestatesTarget, stacklevel=3)
    elif any(roles):
        raise WorkbenchError("A table has no 'roles'. Name the arcs that you expect in 'likely'.")
    elif population is not None:
        raise WorkbenchError(
            "A table's rows are its cases, so it takes no 'population'. "
            "wb.ontology_from_table makes an ontology of it."
        )
    else:
        suggestion = review_table(
            table,
            target,
            weights=weights,
            structure=structure,
            required=required,
            forbidden=forbidden,
            tiers=tiers,
            likely=likely,
            progress=progress,
            kinds=kinds,
            max_states=max_states,
            not_measured=not_measured,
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


def _named(arcs: Iterable[Link]) -> tuple[Arc, ...]:
    return tuple((str(parent), str(child)) for parent, child in arcs)
