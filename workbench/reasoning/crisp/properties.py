"""What the property axioms say of a property that may be read either way."""

from itertools import permutations

from workbench.core.sparse import Matrix, row
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.simple import roles_that_are, simple
from workbench.ontology.expressions import Inverse, Property, invert, named
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.schema import directed_closure, ends, properties_that_are
from workbench.ontology.store import Ontology, per_ontology, per_question


@per_question
def implied_roles(onto: Ontology, role: Property) -> set[Property]:
    """The properties that hold wherever this one does, itself included."""
    return _roles(onto, directed_closure(onto), role)


def implying_roles(onto: Ontology, role: Property) -> set[Property]:
    """The properties of which every link is one of this one's, itself included."""
    return _roles(onto, _closure_down(onto), role)


@per_question
def subject_classes(onto: Ontology, role: Property) -> set[str]:
    """The named classes that hold whatever has a value for the property."""
    iris, place = class_hierarchy(onto).iris, _place(onto, role)
    return set() if place is None else {iris[i] for i in row(ends(onto), place)}


def has_trait(onto: Ontology, role: Property, trait: ax.Trait) -> bool:
    """Whether the property, or one that it implies, has the trait."""
    return not roles_that_are(onto, trait).isdisjoint(implied_roles(onto, role))


@per_question
def rival_roles(onto: Ontology, role: Property) -> set[Property]:
    """The properties stated to share no link with this one, or with one that it implies."""
    implied = implied_roles(onto, role)
    return {other for one, other in exclusive_roles(onto) if one in implied}


@per_ontology
def exclusive_roles(onto: Ontology) -> set[tuple[Property, Property]]:
    """The pairs that may share no link, in both orders and both directions."""
    groups = simple(onto, ax.DisjointProperties)
    pairs = {pair for group in groups for pair in permutations(group.members, 2)}
    acyclic = roles_that_are(onto, ax.Trait.TRANSITIVE)
    acyclic = {role for role in acyclic if has_trait(onto, role, ax.Trait.IRREFLEXIVE)}
    pairs |= {(role, invert(role)) for role in roles_that_are(onto, ax.Trait.ASYMMETRIC) | acyclic}
    return pairs | {(invert(one), invert(other)) for one, other in pairs}


@per_ontology
def chains(onto: Ontology) -> list[ax.PropertyChain]:
    """The stated chains, transitivity included."""
    transitive = sorted(properties_that_are(onto, ax.Trait.TRANSITIVE))
    doubled = [ax.PropertyChain((role, role), role) for role in transitive]
    return simple(onto, ax.PropertyChain) + doubled


@per_ontology
def _closure_down(onto: Ontology) -> Matrix:
    return directed_closure(onto).T.tocsr()


def _roles(onto: Ontology, closure: Matrix, role: Property) -> set[Property]:
    iris, place = property_hierarchy(onto).iris, _place(onto, role)
    found = () if place is None else row(closure, place).tolist()
    return {role, *(iris[i] if i < len(iris) else Inverse(iris[i - len(iris)]) for i in found)}


def _place(onto: Ontology, role: Property) -> int | None:
    properties = property_hierarchy(onto)
    place = properties.position.get(named(role))
    return None if place is None else place + len(properties) * isinstance(role, Inverse)
