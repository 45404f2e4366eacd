"""The context of classes by the existential restrictions that they satisfy."""

from functools import cache, cached_property

import numpy as np
from scipy import sparse

from workbench.completeness.contexts.assertions import Assertions, names
from workbench.completeness.contexts.definitions import definitions
from workbench.completeness.contexts.shortcuts import covered, leads_up, shared_by_children
from workbench.completeness.contexts.wording import Wording, wording
from workbench.completeness.gap_rules import first_served
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.sparse import Floats, Indices, Mask, column_counts, from_cells
from workbench.core.sparse_kernels import many_values_at, meet
from workbench.ontology.axioms.model import SubClassOf
from workbench.ontology.axioms.simple import conditions
from workbench.ontology.axioms.triples import axiom_triples
from workbench.ontology.expressions import (
    Count,
    Only,
    Or,
    Some,
)
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.schema import disjointness, domains, properties_that_are, ranges
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import Triple
from workbench.reasoning.crisp.classes import are_apart, excludes
from workbench.reasoning.entailment import restrictions_met

_SELDOM = 0.05


@per_ontology
def _conditions(onto: Ontology) -> list[tuple[int, int, Some | Only | Count]]:
    """Each restriction that a named class must meet, with the class's and the property's place."""
    classes, properties = class_hierarchy(onto).position, property_hierarchy(onto).position
    return [
        (classes[name], properties[part.property], part)
        for name, part in conditions(onto)
        if name in classes and isinstance(part, Some | Only | Count) and part.property in properties
    ]


class Restrictions(Assertions):
    """Classes by "property some class", for each such restriction that the ontology uses."""

    def __init__(self, onto: Ontology, alpha: float) -> None:
        classes, properties = class_hierarchy(onto), property_hierarchy(onto)
        facts = [
            (owner, role, classes.position[part.filler])
            for owner, role, part in _conditions(onto)
            if part.filler in classes.position
            and isinstance(part.filler, str)
            and _is_existential(part)
        ]
        owners, *pairs = np.array(facts, np.int32).reshape(-1, 3).T
        (self._roles, self._fillers), columns = np.unique(pairs, axis=1, return_inverse=True)
        stated = from_cells(owners, columns.ravel(), (len(classes), len(self._roles)))
        super().__init__(onto, stated, classes.ids, classes.ids[self._fillers])
        narrower, wider = classes.closure[self._fillers][:, self._fillers].nonzero()
        fits = many_values_at(properties.closure, self._roles[narrower], self._roles[wider])
        self._implies = from_cells(narrower[fits], wider[fits], (len(self._roles),) * 2)
        wanted = [self._restriction(column) for column in range(len(self._roles))]
        self._inferred = restrictions_met(onto, wanted, alpha) if wanted else stated

    def _restriction(self, column: int) -> Some:
        role = property_hierarchy(self.onto).iris[self._roles[column]]
        return Some(role, self.onto.terms[self.attributes[column]])

    def crosses(self) -> sparse.csr_array:
        return self.entail(self.stated) + self._inferred

    def entail(self, stated: sparse.csr_array) -> sparse.csr_array:
        return class_hierarchy(self.onto).closure @ stated @ self._implies

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        onto, allowed = self.onto, ~many_values_at(self._beyond, rows, columns)
        allowed &= super().allows(crosses, rows, columns)
        if not disjointness(onto).marks.nnz:
            return allowed
        closure = class_hierarchy(onto).closure
        allowed &= ~are_apart(onto, closure, rows, domains(onto), self._roles[columns])
        allowed &= ~excludes(onto, ranges(onto), self._roles[columns], self._fillers[columns])
        bounded, refusals = self._bounds
        allowed &= ~meet(bounded, rows, refusals, columns)
        return allowed & ~meet(closure.T.tocsr() @ crosses, rows, self._rivals, columns)

    def plausibility(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
        """0 where a narrower filler covers the one suggested, and for what runs in a circle."""
        closure, words = class_hierarchy(self.onto).closure, wording(self.onto)
        roles, fillers, idle = (
            self._roles[columns],
            self._fillers[columns],
            np.zeros(len(rows), bool),
        )
        steps = {
            role: self._by_filler(self.stated.multiply(crosses), role) for role in set(self._roles)
        }
        transitive = properties_that_are(self.onto, "Transitive")
        iris = property_hierarchy(self.onto).iris
        upwards = {role: closure @ way for role, way in steps.items() if leads_up(way)}
        wider = [way for role, way in upwards.items() if iris[role] in transitive]
        for role in np.unique(roles):
            cells = np.flatnonzero(roles == role)
            pairs, links = (rows[cells], fillers[cells]), self._by_filler(crosses, role)
            ways = [*wider, self._shorter_names, *([upwards[role]] if role in upwards else [])]
            idle[cells] = covered(closure @ steps[role], ways, *pairs)
            for circle in (closure, closure.T, links.T):
                if steps[role].multiply(circle).nnz <= _SELDOM * steps[role].nnz:
                    idle[cells] |= many_values_at(circle, *pairs)
        shared = shared_by_children(class_hierarchy(self.onto).direct, crosses, rows, columns)
        return (1.0 - idle) * (1.0 - self._opposition(words, rows, columns)) * shared**2

    def signs(
        self, stated: sparse.csr_array, crosses: sparse.csr_array, rows: Indices, columns: Indices
    ) -> list[np.ndarray]:
        """Whether the class, or one under it, is otherwise stated to use the property."""
        closure = class_hierarchy(self.onto).closure
        shape = len(self._roles), len(property_hierarchy(self.onto))
        uses = stated @ from_cells(np.arange(shape[0]), self._roles, shape)
        own, inherited, below = (
            many_values_at(users, rows, self._roles[columns])
            for users in (uses, closure @ uses, closure.T @ uses)
        )
        return [own, inherited, below, np.log(column_counts(closure))[rows] / 2]

    def _by_filler(self, cells: sparse.csr_array, role: int) -> sparse.csr_array:
        """Class by class: the cells of one property."""
        rows, columns = cells.nonzero()
        own = self._roles[columns] == role
        return from_cells(rows[own], self._fillers[columns[own]], (cells.shape[0],) * 2)

    @cached_property
    def _shorter_names(self) -> sparse.csr_array:
        """Class by class: fillers whose names make them kinds of others, as "high fever" is."""
        words, fillers = wording(self.onto), np.unique(self._fillers)
        one, other = words.kinds_by_name(fillers)
        return from_cells(one, other, (len(self.objects),) * 2)

    def _opposition(self, words: Wording, rows: Indices, columns: Indices) -> Mask:
        """Whether a class's name excludes its filler's, where the property hardly ever has that."""
        stated, size = self.stated.nonzero(), self._roles.max(initial=0) + 1
        known, asked = (
            words.opposition(words.held, owners, self._fillers[places]) >= TUNING.opposed
            for owners, places in (stated, (rows, columns))
        )
        roles = self._roles[stated[1]]
        seldom = np.bincount(roles, known, size) <= _SELDOM * np.bincount(roles, minlength=size)
        return asked & seldom[self._roles[columns]]

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        return first_served(rows, columns, self._implies, self._implies @ self._rivals)

    @cached_property
    def _beyond(self) -> sparse.csr_array:
        """The crosses that only the reasoner finds."""
        return self._inferred > self.entail(self.stated)

    def _clashing(self, kind: int, role: int) -> Mask:
        """The attributes on a property, or one under it, whose filler is disjoint with a class."""
        closure, everyone = class_hierarchy(self.onto).closure, np.zeros(len(self._roles), np.int32)
        under = property_hierarchy(self.onto).closure[:, [role]].toarray()[self._roles, 0]
        return under & excludes(self.onto, closure[[kind]], everyone, self._fillers)

    @cached_property
    def _bounds(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Classes by the "only" restrictions on or under them; attributes by those they break."""
        hierarchy = class_hierarchy(self.onto)
        owners, broken, clashing = [], [], cache(self._clashing)
        for owner, role, part in _conditions(self.onto):
            options = part.filler.parts if isinstance(part.filler, Or) else (part.filler,)
            if isinstance(part, Only) and all(option in hierarchy.position for option in options):
                kinds = [hierarchy.position[str(option)] for option in options]
                owners.append(owner)
                broken.append(np.all([clashing(kind, role) for kind in kinds], axis=0))
        stated = from_cells(owners, np.arange(len(owners)), (len(hierarchy), len(owners)))
        refusals = np.array(broken, bool).reshape(len(owners), len(self._roles)).T
        return hierarchy.closure.T.tocsr() @ (hierarchy.closure @ stated), sparse.csr_array(
            refusals
        )

    @cached_property
    def _rivals(self) -> sparse.csr_array:
        """Attribute by attribute: disjoint fillers of a property that has room for one value."""
        properties, closure = property_hierarchy(self.onto), class_hierarchy(self.onto).closure
        functional = np.isin(properties.iris, list(properties_that_are(self.onto, "Functional")))
        single = properties.closure[self._roles][:, np.flatnonzero(functional)]
        one, other = (single @ single.T).nonzero()
        clash = excludes(self.onto, closure, self._fillers[one], self._fillers[other])
        return from_cells(one[clash], other[clash], (len(self._roles),) * 2)

    def descriptions(self) -> sparse.csr_array:
        return class_hierarchy(self.onto).closure

    def definitions(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        words, mentions = definitions(self.onto)
        return words, mentions[:, self._fillers]

    def attribute_names(self) -> list[str]:
        roles = np.array(names(self.onto, property_hierarchy(self.onto).ids), object)[self._roles]
        fillers = np.array(names(self.onto, self.objects), object)[self._fillers]
        return (roles + " some " + fillers).tolist()

    def terms(self) -> tuple[np.ndarray, np.ndarray]:
        classes, fillers = super().terms()
        roles = self.onto.terms[property_hierarchy(self.onto).ids[self._roles]]
        return classes, "<" + roles + "> some <" + fillers + ">"

    def phrase(self, attribute: str) -> str:
        return f"satisfies {attribute}"

    def triples(self, row: int, column: int) -> list[Triple]:
        owner = self.onto.terms[self.objects[row]]
        return axiom_triples(self.onto, SubClassOf(owner, self._restriction(column)))


def _is_existential(part: Some | Only | Count) -> bool:
    return isinstance(part, Some) or (
        isinstance(part, Count) and part.bound != "max" and part.count > 0
    )
