"""What the ontology already says about candidates."""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import Pattern, class_sides
from workbench.axioms.subsumption import Subsumption
from workbench.core.sparse import (
    Matrix,
    Numbers,
    entries,
    off_diagonal,
    ones,
    tally,
    values_at,
    widths,
)
from workbench.ontology import schema
from workbench.ontology.expressions import Inverse, Some
from workbench.ontology.terms import OWL


class Knowledge:
    """:meth:`stated` settles whole tables by the hierarchies; :meth:`entails` looks deeper."""

    def __init__(self, graph: Graph) -> None:
        self.graph, onto, count = graph, graph.onto, len(graph.properties)
        self.roles = ones(schema.directed_closure(onto))
        under, reverse = self.roles[:count, :count], self.roles[:count, count:]
        self._heads: dict[str, Matrix] = {
            "P1": graph.above,
            "P2": graph.above.multiply(graph.above.T),
            "P3": under,
            "P4": under.multiply(under.T),
            "P5": ones(schema.domains(onto)),
            "P6": ones(schema.ranges(onto)),
            "P12": reverse.multiply(reverse.T),
        }

    def stated(self, pattern: Pattern, found: pd.DataFrame) -> Numbers:
        """Which candidates follow from hierarchies, inverses, domains, ranges and chains."""
        if pattern.name in self._heads:
            return values_at(self._heads[pattern.name], found.a, found.b) > 0
        if pattern.name == "P8":
            return values_at(self._heads["P5"], found.a, found.c) > 0
        known = np.zeros(len(found), bool)
        if pattern.name == "P7":
            below = self.roles.T.tocsr()
            for first, second, whole in self._directed_chains:
                known |= (
                    below[[first]].toarray()[0, found.a]
                    * below[[second]].toarray()[0, found.b]
                    * self.roles[[whole]].toarray()[0, found.c]
                ) > 0
        return known

    def passed_over(self, pattern: Pattern, found: pd.DataFrame) -> Numbers:
        """Where the ontology answers the same question about the first term, and differently.

        A class that holds most members of a stated answer may be its missing superclass, so it
        is not counted.
        """
        if pattern.name not in self._heads:
            return np.zeros(len(found), bool)
        graph, answers = self.graph, self._heads[pattern.name]
        if pattern.kinds == "pc":
            answers = graph.declared_ends[graph.end_rows(pattern.name == "P6")]
        elif pattern.name != "P12":
            answers = off_diagonal(answers)
        answered = widths(answers)[found.a] > 0
        if pattern.kinds[1] == "p":
            return answered
        c, d, shared = entries(graph.overlaps)
        sizes = graph.class_sizes
        wider = (2 * shared >= sizes[c]) & (sizes[d] >= 0.9 * sizes[c])
        wider &= values_at(graph.above, d, c) == 0
        plausible = answers @ tally(c[wider], d[wider], graph.overlaps.shape)
        return answered & (values_at(plausible, found.a, found.b) == 0)

    def entails(self, pattern: Pattern, terms: tuple[str, ...]) -> bool:
        """Whether one axiom follows from the class axioms, restrictions and definitions."""
        sides = class_sides(pattern.name, terms)
        if pattern.name in ("P5", "P6"):
            role = terms[0] if pattern.name == "P5" else Inverse(terms[0])
            sides = Some(role, OWL.Thing), terms[1]
        if sides is None or not self._subsumption.entails(*sides):
            return False
        return not pattern.two_way or self._subsumption.entails(sides[1], sides[0])

    @cached_property
    def chains(self) -> list[tuple[list[int], int]]:
        """The stated chains of named properties, transitivity included, with what each implies."""
        onto, position = self.graph.onto, self.graph.properties.position
        stated = [(onto.items(head), s) for s, _, head in onto.triples(p=OWL.propertyChainAxiom)]
        stated += [([s, s], s) for s in schema.properties_that_are(onto, "Transitive")]
        return [
            ([position[link] for link in links], position[whole])
            for links, whole in stated
            if all(term in position for term in (*links, whole))
        ]

    @cached_property
    def _directed_chains(self) -> list[tuple[int, int, int]]:
        back = len(self.graph.properties)
        pairs = [(links[0], links[1], whole) for links, whole in self.chains if len(links) == 2]
        return pairs + [(r2 + back, r1 + back, whole + back) for r1, r2, whole in pairs]

    @cached_property
    def _subsumption(self) -> Subsumption:
        return Subsumption(self.graph.onto)
