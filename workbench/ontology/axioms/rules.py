"""SWRL rules as values. They are carried from file to file, and never applied."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.ontology.expressions import (
    Inverse,
    expression_triples,
    list_triples,
    property_triples,
    read_expression,
    read_property,
)
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, SWRL, Triple, blank

ATOMS = {
    "ClassAtom": (SWRL.ClassAtom, SWRL.classPredicate),
    "DataRangeAtom": (SWRL.DataRangeAtom, SWRL.dataRange),
    "ObjectPropertyAtom": (SWRL.IndividualPropertyAtom, SWRL.propertyPredicate),
    "DataPropertyAtom": (SWRL.DatavaluedPropertyAtom, SWRL.propertyPredicate),
    "BuiltInAtom": (SWRL.BuiltinAtom, SWRL.builtin),
    "SameIndividualAtom": (SWRL.SameIndividualAtom, ""),
    "DifferentIndividualsAtom": (SWRL.DifferentIndividualsAtom, ""),
}
"""By the word of functional syntax: the atom's type in RDF, and the link to its predicate."""
_KINDS = {node_type: kind for kind, (node_type, _) in ATOMS.items()}
_PLACES = (SWRL.argument1, SWRL.argument2)


class Variable(NamedTuple):
    iri: str


class Atom(NamedTuple):
    """``predicate`` is an expression or a property, and None where the kind says all."""

    kind: str
    predicate: Any
    arguments: tuple[str | Variable, ...]


@dataclass(frozen=True)
class Rule:
    body: tuple[Atom, ...]
    head: tuple[Atom, ...]
    origin: Triple | None = field(default=None, compare=False, repr=False)


def rules(onto: Ontology) -> Iterator[Rule]:
    """The rules that are well formed."""
    for triple in onto.triples(p=RDF.type, o=SWRL.Imp):
        with suppress(WorkbenchError):
            body, head = (
                tuple(_atom(onto, node) for node in onto.items(onto.value(triple[0], side)))
                for side in (SWRL.body, SWRL.head)
            )
            yield Rule(body, head, triple)


def _atom(onto: Ontology, node: str) -> Atom:
    kind = next(filter(None, map(_KINDS.get, onto.objects(node, RDF.type))), None)
    term = kind and ATOMS[kind][1] and onto.value(node, ATOMS[kind][1])
    if not kind or term is None:
        raise WorkbenchError("An atom of a rule lacks its kind or its predicate.")
    read = read_property if "Property" in kind else read_expression
    given = onto.items(onto.value(node, SWRL.arguments))
    given += [value for place in _PLACES for value in onto.objects(node, place)]
    arguments = (Variable(t) if (t, RDF.type, SWRL.Variable) in onto else t for t in given)
    return Atom(kind, read(onto, term) if term else None, tuple(arguments))


def rule_triples(onto: Ontology, rule: Rule) -> list[Triple]:
    """New triples that state a rule, its type first."""
    node = blank()
    triples = [(node, RDF.type, SWRL.Imp)]

    def link(subject: str, predicate: str, spelled: tuple[str, list[Triple]]) -> None:
        triples.extend([(subject, predicate, spelled[0]), *spelled[1]])

    def atom(kind: str, predicate: Any, arguments: tuple[str | Variable, ...]) -> str:
        own, (node_type, to_predicate) = blank(), ATOMS[kind]
        triples.append((own, RDF.type, node_type))
        if isinstance(predicate, Inverse):
            link(own, to_predicate, property_triples(predicate))
        elif to_predicate:
            link(own, to_predicate, expression_triples(onto, predicate))
        names = [each if isinstance(each, str) else each.iri for each in arguments]
        triples.extend(
            (a.iri, RDF.type, SWRL.Variable) for a in arguments if isinstance(a, Variable)
        )
        if kind == "BuiltInAtom":
            link(own, SWRL.arguments, list_triples(names))
        else:
            triples.extend(zip([own] * 2, _PLACES, names, strict=False))
        return own

    for side, atoms in ((SWRL.body, rule.body), (SWRL.head, rule.head)):
        head, cells = list_triples([atom(*each) for each in atoms])
        link(node, side, (head, cells))
        triples.extend((cell, RDF.type, SWRL.AtomList) for cell, _, _ in cells[::2])
    return triples
