"""Finding the candidate that a name means, when the class or property is not the cases' own."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from workbench.bayes.model.network import Node
from workbench.bridge.binding.candidates import listed_nodes, populations
from workbench.bridge.binding.features import feature_of, observe
from workbench.bridge.binding.population import with_findings
from workbench.core.errors import AmbiguousName, UnknownName
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.reasoning.reasoner import case_reasoner


class Listing:
    """The candidates of a population; by default, of the one that ``candidate_nodes`` takes."""

    def __init__(self, onto: Ontology, population: str | None) -> None:
        self.onto, self.given = onto, population

    @cached_property
    def population(self) -> str | None:
        return self.given or next(iter(populations(self.onto)["class"]), None)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return listed_nodes(self.onto, self.population)[0]

    def describes_cases(self, node: Node) -> bool:
        """Whether a node says something of a member of the population."""
        if self.population is None:
            return True
        members = case_reasoner(self.onto).lower(self.population) > 0
        return bool(observe(self.onto, node).positive[members].any())

    def is_of_other_cases(self, nodes: Sequence[Node]) -> bool:
        """Whether nodes, with no population given, are properties of some other individuals."""
        if self.given or any(map(self.describes_cases, nodes)):
            return False
        valued = [node for node in nodes if node.binding and not node.binding.can_be_absent]
        return len(nodes) > 1 and bool(with_findings(self.onto, valued).any())

    def find(self, name: str) -> Node | None:
        """The candidate with this name or label, or else the one for the entity of that name."""
        if name in self.nodes:
            return self.nodes[name]
        found = [node for node in self.nodes.values() if node.title == name]
        with suppress(UnknownName):
            kinds = "classes", "data_properties", "object_properties"
            iri = None if found else resolve(self.onto, name, *kinds)
            found += [node for node in self.nodes.values() if feature_of(node).entity == iri]
        if own := [node for node in found if not feature_of(node).path]:
            return own[0]
        if len(found) > 1:
            raise AmbiguousName(name, [node.name for node in found])
        return next(iter(found), None)
