"""What an ontology states about its classes and properties, beyond their hierarchies."""

from itertools import combinations

from scipy import sparse

from workbench.core.sparse import transitive_closure
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.simple import roles_that_are, simple
from workbench.ontology.expressions import invert
from workbench.ontology.hierarchy import class_hierarchy, pairs_matrix, property_hierarchy
from workbench.ontology.store import Ontology, per_ontology


def properties_that_are(onto: Ontology, trait: str) -> set[str]:
    """The properties that are ``"Functional"``, ``"Symmetric"``, ``"Transitive"`` and so on."""
    iris = property_hierarchy(onto).iris
    if trait == ax.Trait.SYMMETRIC:
        return {iris[i] for i in directed_closure(onto).diagonal(len(iris)).nonzero()[0]}
    return {role for role in roles_that_are(onto, ax.Trait(trait)) if isinstance(role, str)}


@per_ontology
def _reversals(onto: Ontology) -> sparse.csr_array:
    """Property by property: the first implies the second read backwards."""
    ids = property_hierarchy(onto).ids
    pairs = ((axiom.sub, invert(axiom.sup)) for axiom in simple(onto, ax.SubPropertyOf))
    return pairs_matrix(onto, ids, ids, pairs)


def inverses(onto: Ontology) -> sparse.csr_array:
    """Property by property: stated inverses, both ways. A symmetric property is its own."""
    return _reversals(onto).multiply(_reversals(onto).T).tocsr()


@per_ontology
def directed_closure(onto: Ontology) -> sparse.csr_array:
    """Which property implies which, over the n properties followed by their n reversals."""
    under, reverse = property_hierarchy(onto).closure, _reversals(onto)
    return transitive_closure(
        sparse.block_array([[under, reverse], [reverse, under]], format="csr")
    )


@per_ontology
def stated_ends(onto: Ontology) -> sparse.csr_array:
    """The named classes stated as the domain of each property, then as the range of each."""
    ids = property_hierarchy(onto).ids, class_hierarchy(onto).ids
    said = simple(onto, ax.Domain), simple(onto, ax.Range)
    pairs = ([(axiom.role, axiom.expression) for axiom in end] for end in said)
    return sparse.vstack([pairs_matrix(onto, *ids, end) for end in pairs], format="csr")


@per_ontology
def ends(onto: Ontology) -> sparse.csr_array:
    """:func:`domains`, then :func:`ranges`."""
    return directed_closure(onto) @ stated_ends(onto) @ class_hierarchy(onto).closure


def domains(onto: Ontology) -> sparse.csr_array:
    """Property by class: every named class that a property's subjects must belong to."""
    return ends(onto)[: len(property_hierarchy(onto))]


def ranges(onto: Ontology) -> sparse.csr_array:
    """Property by class: every named class that a property's values must belong to."""
    return ends(onto)[len(property_hierarchy(onto)) :]


@per_ontology
def disjointness(onto: Ontology) -> sparse.csr_array:
    """Class by class, both ways, as stated.

    Subclasses inherit it: ``closure[rows] @ disjointness @ closure[columns].T``. That product is
    nearly dense for a whole ontology, so take only the rows and columns that matter.
    """
    ids, groups = class_hierarchy(onto).ids, simple(onto, ax.DisjointClasses)
    stated = pairs_matrix(onto, ids, ids, (p for g in groups for p in combinations(g.members, 2)))
    return stated + stated.T
