"""What the ontology already says about candidates."""

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import class_sides
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.subsumption import Subsumption
from workbench.ontology.expressions import Inverse, Some
from workbench.ontology.terms import OWL


class Knowledge:
    """Looks deeper, one axiom at a time, than a pattern's ``known``."""

    def __init__(self, graph: Graph) -> None:
        self._subsumption = Subsumption(graph.onto)

    def entails(self, pattern: Pattern, terms: tuple[str, ...]) -> bool:
        """Whether one axiom follows from the class axioms, restrictions and definitions."""
        sides = class_sides(pattern.name, terms)
        if pattern.name in ("P5", "P6"):
            role = terms[0] if pattern.name == "P5" else Inverse(terms[0])
            sides = Some(role, OWL.Thing), terms[1]
        if sides is None or not self._subsumption.entails(*sides):
            return False
        return not pattern.two_way or self._subsumption.entails(sides[1], sides[0])
