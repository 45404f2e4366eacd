"""Small edits of an ontology's classes and axioms, each checked before it is made."""

from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.words import split_name
from workbench.ontology.axioms.model import Axiom
from workbench.ontology.axioms.reading import assertions, axioms
from workbench.ontology.axioms.text import manchester
from workbench.ontology.axioms.triples import ANNOTATED, axiom_triples, stating_triples
from workbench.ontology.entities import entities
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.syntaxes.manchester.axioms import parse_axiom
from workbench.ontology.terms import OWL, RDF, RDFS, Triple, literal, local_name, namespace_of
from workbench.reasoning.full.changes import objection, vet_edit
from workbench.reasoning.full.theory import signature

_NO_NAMESPACE = "urn:example:ontology#"


def axioms_about(onto: Ontology, iri: str) -> list[Axiom]:
    """The axioms that mention an entity, those that begin with it first."""
    return sorted(_by_name(onto).get(iri, ()), key=lambda axiom: axiom.parts[0] != iri)


@per_ontology
def _by_name(onto: Ontology) -> dict[str, list[Axiom]]:
    found: dict[str, list[Axiom]] = {}
    for axiom in dict.fromkeys([*axioms(onto), *assertions(onto)]):
        for name in set(signature(axiom)):
            found.setdefault(name, []).append(axiom)
    return found


def with_class(onto: Ontology, name: str, parent: str | None = None) -> tuple[Ontology, str]:
    """The ontology with a new class, named like its neighbours, and that class's IRI."""
    iri, triples = class_triples(onto, name, parent)
    return onto.edit(add=triples), iri


def class_triples(onto: Ontology, name: str, parent: str | None = None) -> tuple[str, list[Triple]]:
    """The IRI of the class that :func:`with_class` adds, and its triples."""
    name = " ".join(name.split())
    words = split_name("".join(c if c.isalnum() else " " for c in name))
    if not words:
        raise WorkbenchError("Give the class a name with a letter or a digit in it.")
    classes = onto.terms[entities(onto).classes].tolist()
    neighbour = parent or next(iter(classes), onto.iri and f"{onto.iri}#") or _NO_NAMESPACE
    iri = namespace_of(neighbour)
    iri += "".join(word[0].upper() + word[1:] for word in words)
    taken = {text.casefold() for c in classes for text in (label(onto, c), local_name(c))}
    if onto.id(iri) >= 0 or name.casefold() in taken:
        raise WorkbenchError(f"The ontology already has something called {name!r}.")
    triples = [(iri, RDF.type, OWL.Class), (iri, RDFS.label, literal(name))]
    triples += [(iri, RDFS.subClassOf, parent)] if parent else []
    return iri, triples


def without_axiom(onto: Ontology, axiom: Axiom) -> Ontology:
    """The ontology without an axiom. The classes that it mentioned stay."""
    return _edited(onto, [], _stating(onto, axiom))


def with_axiom(onto: Ontology, text: str, instead_of: Axiom | None = None) -> tuple[Ontology, str]:
    """The ontology with an axiom in Manchester syntax, and any doubt about its check.

    One that takes another's place takes over its annotations. One that would empty a class or
    bring a contradiction is refused.
    """
    if not text.strip():
        raise WorkbenchError("Type an axiom first, such as: Dog SubClassOf Animal")
    axiom = parse_axiom(onto, text)
    if any(axiom in _by_name(onto).get(name, ()) for name in signature(axiom)[:1]):
        raise WorkbenchError(f"The ontology already says: {manchester(onto, axiom)}")
    add, remove = axiom_triples(onto, axiom), _stating(onto, instead_of) if instead_of else []
    for node in {s for s, p, _ in remove if p == OWL.annotatedSource}:
        add += [triple for triple in onto.triples(node) if triple[1] not in ANNOTATED]
        add += [(node, part, term) for part, term in zip(ANNOTATED, add[0], strict=True)]
    vetting = vet_edit(onto, edited := _edited(onto, add, remove))
    for why in vetting.held.values():
        raise WorkbenchError("Held back. " + objection(why, "\n"))
    return edited, vetting.doubt


def _stating(onto: Ontology, axiom: Axiom) -> list[Triple]:
    if triples := stating_triples(onto, replace(axiom, origin=None)):
        return triples
    raise WorkbenchError("The ontology no longer has that axiom.")


def _edited(onto: Ontology, add: list[Triple], remove: list[Triple]) -> Ontology:
    """A class that was never declared would otherwise vanish with its last axiom."""
    edited = onto.edit(add=add, remove=remove)
    before, after = (set(each.terms[entities(each).classes]) for each in (onto, edited))
    lost = [(iri, RDF.type, OWL.Class) for iri in sorted(before - after)]
    return edited.edit(add=lost) if lost else edited
