"""What an ontology states about its classes and properties, beyond their hierarchies."""

from itertools import combinations

from scipy import sparse

from workbench.core.sparse import incidence, transitive_closure
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDF, RDFS


def properties_that_are(onto: Ontology, characteristic: str) -> set[str]:
    """The properties declared ``"Functional"``, ``"Symmetric"``, ``"Transitive"`` and so on."""
    return set(onto.subjects(RDF.type, OWL[f"{characteristic}Property"]))


@per_ontology
def inverses(onto: Ontology) -> sparse.csr_array:
    """Property by property: stated inverses, both ways. A symmetric property is its own."""
    ids = property_hierarchy(onto).ids
    symmetric = onto.ids(properties_that_are(onto, "Symmetric"))
    stated = incidence(ids, ids, onto.pairs(OWL.inverseOf))
    return stated + stated.T + incidence(ids, ids, (symmetric, symmetric))


@per_ontology
def directed_closure(onto: Ontology) -> sparse.csr_array:
    """Which property implies which, over the n properties followed by their n reversals."""
    under, reverse = property_hierarchy(onto).closure, inverses(onto)
    return transitive_closure(
        sparse.block_array([[under, reverse], [reverse, under]], format="csr")
    )


@per_ontology
def _ends(onto: Ontology) -> sparse.csr_array:
    properties, classes = property_hierarchy(onto), class_hierarchy(onto)
    stated = [
        incidence(properties.ids, classes.ids, onto.pairs(end)) for end in (RDFS.domain, RDFS.range)
    ]
    return directed_closure(onto) @ sparse.vstack(stated, format="csr") @ classes.closure


def domains(onto: Ontology) -> sparse.csr_array:
    """Property by class: every named class that a property's subjects must belong to."""
    return _ends(onto)[: len(property_hierarchy(onto))]


def ranges(onto: Ontology) -> sparse.csr_array:
    """Property by class: every named class that a property's values must belong to."""
    return _ends(onto)[len(property_hierarchy(onto)) :]


@per_ontology
def disjoint_pairs(onto: Ontology) -> list[tuple[str, str]]:
    """The pairs of classes, named or not, stated to share no member."""
    pairs = [(a, b) for p in (OWL.disjointWith, OWL.complementOf) for a, _, b in onto.triples(p=p)]
    for negation, _, other in onto.triples(p=OWL.complementOf):
        for link in (RDFS.subClassOf, OWL.equivalentClass):
            pairs += [(inside, other) for inside in onto.subjects(link, negation)]
    groups = onto.objects(None, OWL.disjointUnionOf)
    for axiom in onto.subjects(RDF.type, OWL.AllDisjointClasses):
        groups += onto.objects(axiom, OWL.members)
    return pairs + [pair for head in groups for pair in combinations(onto.items(head), 2)]


@per_ontology
def disjointness(onto: Ontology) -> sparse.csr_array:
    """Class by class, both ways, as stated.

    Subclasses inherit it: ``closure[rows] @ disjointness @ closure[columns].T``. That product is
    nearly dense for a whole ontology, so take only the rows and columns that matter.
    """
    ids, pairs = class_hierarchy(onto).ids, disjoint_pairs(onto)
    stated = incidence(ids, ids, (onto.ids(a for a, _ in pairs), onto.ids(b for _, b in pairs)))
    return stated + stated.T
