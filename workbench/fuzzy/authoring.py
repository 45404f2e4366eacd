"""Writing fuzzy sets into an ontology as standard Fuzzy OWL 2."""

import math
from collections.abc import Iterable
from dataclasses import replace
from xml.sax.saxutils import quoteattr

from workbench.fuzzy.labels import fuzzy_datatypes, fuzzy_modifiers
from workbench.fuzzy.membership import SHAPES, Membership, Modifier
from workbench.ontology.axioms.triples import ANNOTATED
from workbench.ontology.expressions import And, Facets, expression_triples
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, XSD, Triple, blank, literal, local_name

_UNNAMED_ONTOLOGY = "urn:pfo-workbench:ontology"


def label_property(onto: Ontology) -> str:
    """``<ontology IRI>#fuzzyLabel``, the only spelling that fuzzyDL's reader looks for."""
    return f"{(onto.iri or _UNNAMED_ONTOLOGY).partition('#')[0]}#fuzzyLabel"


def graded_triples(onto: Ontology, statement: Triple, degree: float) -> list[Triple]:
    """The triples that make a statement hold to at least a degree, for adding to ``onto``."""
    if degree >= 1:
        return [statement]
    node = blank()
    return [
        statement,
        (node, RDF.type, OWL.Axiom),
        *((node, part, term) for part, term in zip(ANNOTATED, statement, strict=True)),
        *_label(onto, node, "axiom", "Degree", {"value": repr(float(degree))}),
    ]


def membership_triples(
    onto: Ontology, membership: Membership, iri: str, numbers: str = XSD.double
) -> list[Triple]:
    """The triples that define the datatype ``iri`` as this fuzzy set, for adding to ``onto``.

    A set under modifiers also gets a datatype for its base and for each modifier that is new.
    ``numbers`` is the datatype that it narrows: OWL keeps doubles, floats and decimals apart.
    """
    if not membership.modifiers:
        shape = _shape(membership.shape, SHAPES[membership.shape], membership.parameters)
        return _labelled(onto, iri, "Datatype", shape) + _range(
            onto, iri, membership.range, numbers
        )
    *inner, modifier = membership.modifiers
    base, base_iri = replace(membership, modifiers=tuple(inner)), f"{iri}_base"
    triples = []
    for known_iri, known in fuzzy_datatypes(onto).items():
        if replace(known, iri=base.iri) == base:
            base_iri = known_iri
            break
    else:
        triples += membership_triples(onto, base, base_iri, numbers)
    modifier_iri = modifier.iri or f"{iri}_modifier"
    if fuzzy_modifiers(onto).get(modifier_iri) != modifier:
        modifier_iri = modifier_iri if onto.id(modifier_iri) < 0 else f"{iri}_modifier"
        triples += _modifier(onto, modifier, modifier_iri)
    names = {"modifier": _reference(iri, modifier_iri), "base": _reference(iri, base_iri)}
    return triples + _labelled(onto, iri, "Datatype", {"type": "modified", **names})


def _modifier(onto: Ontology, modifier: Modifier, iri: str) -> list[Triple]:
    names = "c" if modifier.shape == "linear" else "abc"
    return _labelled(onto, iri, "Modifier", _shape(modifier.shape, names, modifier.parameters))


def _shape(shape: str, names: str, parameters: Iterable[float]) -> dict[str, str]:
    return {"type": shape, **dict(zip(names, map(repr, parameters), strict=True))}


def _reference(user: str, iri: str) -> str:
    """The bare name that other readers expect, where that is not ambiguous."""
    neighbours = user.removesuffix(local_name(user)) + local_name(iri) == iri
    return local_name(iri) if neighbours else iri


def _labelled(onto: Ontology, iri: str, tag: str, attributes: dict[str, str]) -> list[Triple]:
    return [(iri, RDF.type, RDFS.Datatype), *_label(onto, iri, tag.lower(), tag, attributes)]


def _label(
    onto: Ontology, subject: str, kind: str, tag: str, attributes: dict[str, str]
) -> list[Triple]:
    inside = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
    text = f'<fuzzyOwl2 fuzzyType="{kind}"><{tag} {inside}/></fuzzyOwl2>'
    carrier = label_property(onto)
    return [(carrier, RDF.type, OWL.AnnotationProperty), (subject, carrier, literal(text))]


def _range(
    onto: Ontology, iri: str, span: tuple[float, float] | None, numbers: str
) -> list[Triple]:
    if span is None:
        return []
    if numbers in (XSD.double, XSD.float):
        limits = [literal(float(end), numbers) for end in span]
    elif numbers in (XSD.decimal, OWL.real, OWL.rational):
        limits = [literal(float(end), XSD.decimal) for end in span]
    else:
        limits = [literal(math.floor(span[0])), literal(math.ceil(span[1]))]
    ends = zip((XSD.minInclusive, XSD.maxInclusive), limits, strict=True)
    halves = tuple(Facets(numbers, (end,)) for end in ends)
    node, triples = expression_triples(onto, And(halves))
    return [(iri, OWL.equivalentClass, node), *triples]
