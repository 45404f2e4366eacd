"""What the ontology already says about candidates."""

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.subsumption import Subsumption
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import Some, invert
from workbench.ontology.terms import OWL


class Knowledge:
    """Looks deeper, one axiom at a time, than a pattern's ``known``."""

    def __init__(self, graph: Graph) -> None:
        self._subsumption = Subsumption(graph.onto)

    def entails(self, pattern: Pattern, terms: tuple[str, ...]) -> bool:
        """Whether one axiom follows from the class axioms, restrictions and definitions."""
        under = self._subsumption.entails
        match pattern.axiom(*terms):
            case ax.SubClassOf(sub, sup):
                return under(sub, sup)
            case ax.EquivalentClasses(first, second):
                return under(first, second) and under(second, first)
            case ax.Domain(role, kind):
                return under(Some(role, OWL.Thing), kind)
            case ax.Range(role, kind):
                return under(Some(invert(role), OWL.Thing), kind)
        return False
