"""What a learned definition can become in a project: a class, a probable axiom or a node."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from workbench.axioms.classes.definitions import Definitions
from workbench.bayes.editing import add_node, extend
from workbench.bayes.model.network import Network
from workbench.bridge.binding.formula_nodes import expression_node
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.unstated import decided, with_reading
from workbench.bridge.probable_statements import state_axiom
from workbench.core.errors import WorkbenchError
from workbench.core.words import counted, unique_name
from workbench.drawing.shapes import percent
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression
from workbench.ontology.terms import Triple, is_built_in, local_name
from workbench.project.project import Project
from workbench.project.reviews import Review, Row
from workbench.reasoning.editing import class_triples
from workbench.reasoning.full.theory import signature


class DefinitionReview(Review):
    """A definition is told by its expression and by the examples that it was learned from.

    An accepted one has the ``name`` and the ``iri`` of the class that it brings, if it brings one.
    """

    def __init__(self, project: Project) -> None:
        super().__init__(project, "definitions", ["examples", "expression"])

    def title(self, row: Row) -> str:
        return row["axiom"] if isinstance(row.get("axiom"), str) else row["expression"]

    def terms(self, row: Row) -> Iterable[str]:
        return row["terms"]

    def accept_as_class(
        self, found: Definitions, name: str, rows: pd.DataFrame, members: bool = False
    ) -> list[str]:
        """Accept each row as a new class, with its unproven ``members`` if that is asked for."""
        rows = self._named(found, name, rows)
        axioms = rows["name"] + " EquivalentTo " + rows.expression
        return self.decide(
            rows.assign(axiom=axioms),
            "accepted",
            lambda row: found.triples(row["name"], row.place, members=members),
        )

    def accept_as_probable(self, found: Definitions, name: str, rows: pd.DataFrame) -> list[str]:
        """Record how often what fits each row is in the examples' class, or else in a new one."""
        onto, target = found.ontology, found.examples.target
        rows = rows if target else self._named(found, name, rows)

        def axiom(row: pd.Series) -> str:
            kind = write_expression(onto, target) if target else local_name(row.iri)
            return f"{row.expression} SubClassOf {kind}"

        def triples(row: pd.Series) -> list[Triple]:
            nothing, terms = Ontology.from_triples([]), [*row.terms, target or row.iri]
            stated = state_axiom(nothing, axiom(row), row.probability, terms=terms).triples()
            declared = [] if target else class_triples(onto, row["name"])[1]
            return [*declared, *found.datatypes(row.place), *stated]

        axioms = [f"{percent(row.probability)}: {axiom(row)}" for _, row in rows.iterrows()]
        return self.decide(rows.assign(axiom=axioms), "accepted", triples)

    def brought_classes(self, onto: Ontology) -> list[str]:
        """The learned classes in the ontology. They have seen their examples, and would cheat."""
        iris = self.rows("accepted").get("iri", pd.Series()).dropna()
        return sorted(iri for iri in iris if onto.id(iri) >= 0)

    def _named(self, found: Definitions, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        onto = found.ontology if self.project.ontology is None else self.project.ontology
        taken, names = set(self.rows("accepted").get("name", ())), []
        for _ in range(len(rows)):
            names.append(unique_name(name or suggested_name(found), taken))
            taken.add(names[-1])
        return rows.assign(name=names, iri=[class_triples(onto, each)[0] for each in names])


def proposals(found: Definitions) -> pd.DataFrame:
    """The definitions as rows to review. ``probability`` is the precision, by Laplace's rule."""
    table, examples = found.table, found.examples
    hits = len(examples.positives) - table.missed
    return table.assign(
        place=table.index,
        examples=examples.target or counted(len(examples.positives), "example"),
        probability=((hits + 1) / (hits + table.wrongly_taken + 2)).round(4),
        terms=[
            sorted(n for n in set(signature(each)) - set(found.thresholds) if not is_built_in(n))
            for each in found.expressions
        ],
    )


def suggested_name(found: Definitions) -> str:
    target = found.examples.target
    return f"learned {label(found.ontology, target) if target else 'class'}"


def with_definition_node(
    given: Ontology, network: Network | None, found: Definitions, row: int, name: str = ""
) -> dict[str, object]:
    """The network with a node for a definition, and the ontology if it needs new thresholds.

    The node gets an arc from the examples' class, which is added too if the network lacks it.
    """
    missing = [
        t
        for iri in set(signature(found.expressions[row]))
        if given.id(iri) < 0
        for t in found.thresholds.get(iri, ())
    ]
    onto = given.edit(add=missing) if missing else given
    if network is None:
        network = Network([], name=onto.name, population=found.examples.scope or None)
    node = with_reading(expression_node(onto, found.expressions[row]), "no")
    if any(old.binding == node.binding for old in network.nodes.values()):
        raise WorkbenchError("The network has a node for this definition already.")
    name = unique_name(name or suggested_name(found), network.nodes)
    node = replace(node, name=name, label=name, comment=found.table.sentence[row])
    network = add_node(network, node).network
    if found.examples.target:
        network = _linked_to_class(onto, network, found.examples.target, name)
    return {"network": network, "ontology": onto} if missing else {"network": network}


def _linked_to_class(onto: Ontology, network: Network, kind: str, child: str) -> Network:
    """Without an arc, a finding on the definition would say nothing of the class."""
    for node in network.nodes.values():
        if (own := node.binding) and not own.path and kind in (own.entity, *own.values):
            return extend(network, [], [(node.name, child)]).network
    node = distinguished(onto, expression_node(onto, kind), network.nodes)
    network = extend(network, [node], [(node.name, child)]).network
    return decided(onto, network.replace(target=network.target or node.name))
