"""OBO Graphs JSON: nodes, edges, and a few lists of other axioms."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.statements import (
    NAMELESS,
    Annotation,
    Claim,
    Statement,
    plain,
    statement_triples,
)
from workbench.ontology.expressions import And, Expression, Only, Some
from workbench.ontology.interning import Interner
from workbench.ontology.syntaxes.obo.lines import Frame
from workbench.ontology.syntaxes.obo.names import TAG_IRIS, Names
from workbench.ontology.syntaxes.obo.reading import implied_declarations
from workbench.ontology.terms import IN_OWL, OWL, RDF, RDFS, XSD

_Json = dict[str, Any]
_TYPES = {
    "CLASS": OWL.Class,
    "INDIVIDUAL": OWL.NamedIndividual,
    "OBJECT": OWL.ObjectProperty,
    "DATA": OWL.DatatypeProperty,
    "ANNOTATION": OWL.AnnotationProperty,
}
_EDGES = {
    **dict.fromkeys(("is_a", "subClassOf"), RDFS.subClassOf),
    **dict.fromkeys(("type", "instance_of"), RDF.type),
    "subPropertyOf": RDFS.subPropertyOf,
    "inverseOf": OWL.inverseOf,
}
_META = {"definition", "comments", "subsets", "xrefs", "synonyms", "basicPropertyValues"}
_META |= {"deprecated", "version"}
_PARTS = {"id", "lbl", "meta", "nodes", "edges", "equivalentNodesSets", "logicalDefinitionAxioms"}
_PARTS |= {"domainRangeAxioms", "propertyChainAxioms", "allValuesFromEdges"}


def read(text: str, name: str, interner: Interner) -> dict[str, str]:
    names = Names([Frame("")], interner)
    with files.reading(name, "valid OBO Graphs JSON"):
        try:
            graphs = json.loads(text)["graphs"]
        except json.JSONDecodeError as fault:
            raise UnreadableFile(
                name, f"it is not valid JSON ({fault.msg}).", fault.lineno
            ) from fault
        found = [statement for graph in graphs for statement in _Graph(graph, names).statements()]
        found += map(Statement, implied_declarations(found))
        interner.add_triples(statement_triples(found))
    if len(graphs) > 1:
        note("changed", f"Its {len(graphs)} graphs were merged into one.")
    return names.prefixes


def _listed(holder: _Json, key: str) -> list[Any]:
    return holder.get(key) or []


class _Graph:
    def __init__(self, graph: _Json, names: Names) -> None:
        self.graph, self.names, self.iri = graph, names, names.iri
        self.nodes = {
            self.iri(node["id"]): node for node in _listed(graph, "nodes") if "id" in node
        }
        self.kinds = {iri: node.get("type") for iri, node in self.nodes.items()}
        self.unknown: Counter[str] = Counter(k for k in graph.keys() - _PARTS if graph[k])
        self.unknown.update(
            "a node without an id" for n in _listed(graph, "nodes") if "id" not in n
        )

    def statements(self) -> list[Statement]:
        graph = self.graph
        header = self.names.imported(graph["id"]) if graph.get("id") else NAMELESS
        found = [Statement((header, RDF.type, OWL.Ontology))]
        for iri, node in (header, graph), *self.nodes.items():
            if node.get("lbl"):
                found.append(Statement((iri, RDFS.label, self._text(node["lbl"]))))
            found += [Statement((iri, p, o), inner) for p, o, inner in self._meta(node)]
        annotating = {claim[1] for claim, _ in found}  # type: ignore[index]
        annotating.update(note.property for _, notes in found for note in notes)
        for edge in _listed(graph, "edges"):
            if edge.get("pred") == "subPropertyOf" and self.iri(edge.get("obj", "")) in IN_OWL:
                annotating.add(self.iri(edge["sub"]))
        for iri, node in self.nodes.items():
            if node.get("type") == "PROPERTY":
                guess = "ANNOTATION" if iri in annotating or iri in IN_OWL else "OBJECT"
                self.kinds[iri] = node.get("propertyType") or guess
            if self.kinds[iri] in _TYPES:
                found.append(Statement((iri, RDF.type, _TYPES[self.kinds[iri]])))
            elif self.kinds[iri]:
                self.unknown[f"the type {self.kinds[iri]!r}"] += 1
        found += [Statement(plain(c), frozenset(self._meta(held))) for c, held in self._axioms()]
        for what, count in sorted(self.unknown.items()):
            note(
                "dropped",
                f"Left out, as OBO Graphs does not define it: {what} ({counted(count, 'time')}).",
            )
        return found

    def _axioms(self) -> Iterator[tuple[Claim, _Json]]:
        graph, iri = self.graph, self.iri
        for edge in _listed(graph, "edges"):
            if ends := self._ends(edge):
                yield self._edge(edge["pred"], *ends), edge
        for group in _listed(graph, "equivalentNodesSets"):
            members = list(map(iri, _listed(group, "nodeIds")))
            for other in members[1:]:
                kind = self.kinds.get(other) or self.kinds.get(members[0]) or "CLASS"
                same = {"CLASS": OWL.equivalentClass, "INDIVIDUAL": OWL.sameAs}
                yield (members[0], same.get(kind, OWL.equivalentProperty), other), group
        for definition in _listed(graph, "logicalDefinitionAxioms"):
            yield from ((claim, definition) for claim in self._definition(definition))
        for chain in _listed(graph, "propertyChainAxioms"):
            steps = tuple(map(iri, chain["chainPredicateIds"]))
            yield ax.PropertyChain(steps, iri(chain["predicateId"])), chain
        for ends in _listed(graph, "domainRangeAxioms"):
            for key, link in (("domainClassIds", RDFS.domain), ("rangeClassIds", RDFS.range)):
                for kind in _listed(ends, key):
                    yield (iri(ends["predicateId"]), link, iri(kind)), ends
        for holder in (graph, *_listed(graph, "domainRangeAxioms")):
            for edge in _listed(holder, "allValuesFromEdges"):
                if ends := self._ends(edge):
                    yield ax.SubClassOf(ends[0], Only(iri(edge["pred"]), ends[1])), edge

    def _ends(self, edge: _Json) -> tuple[str, str] | None:
        subject = edge.get("sub") or edge.get("subj")
        if subject and edge.get("pred") and edge.get("obj"):
            return self.iri(subject), self.iri(edge["obj"])
        self.unknown["an edge without all of sub, pred and obj"] += 1
        return None

    def _edge(self, predicate: str, s: str, o: str) -> Claim:
        role, kind = _EDGES.get(predicate) or self.iri(predicate), self.kinds.get(s)
        if role == RDFS.subClassOf and kind in ("OBJECT", "DATA", "ANNOTATION"):
            role = RDFS.subPropertyOf
        if role in RDF or role in RDFS or role in OWL or self.kinds.get(role) == "ANNOTATION":
            return s, role, o
        if kind in (None, "CLASS"):
            return ax.SubClassOf(s, Some(role, o))
        if kind == "INDIVIDUAL" and self.kinds.get(o) == "CLASS":
            return ax.ClassAssertion(s, Some(role, o))
        return s, role, o

    def _definition(self, definition: _Json) -> Iterator[Claim]:
        defined, given = self.iri(definition["definedClassId"]), _listed(definition, "restrictions")
        whole = [each for each in given if each and each.get("propertyId") and each.get("fillerId")]
        parts: list[Expression] = [*map(self.iri, _listed(definition, "genusIds"))]
        parts += [Some(self.iri(each["propertyId"]), self.iri(each["fillerId"])) for each in whole]
        if len(whole) < len(given):
            note("changed", "Its definition lacks a part, so the rest is only necessary.", defined)
            yield from (ax.SubClassOf(defined, part) for part in parts)
        elif parts:
            yield ax.EquivalentClasses(defined, And(tuple(parts)) if parts[1:] else parts[0])

    def _meta(self, holder: _Json) -> Iterator[Annotation]:
        meta = holder.get("meta") or {}
        self.unknown.update(key for key in meta.keys() - _META if meta[key])
        if meta.get("definition"):
            yield self._value(TAG_IRIS["def"], meta["definition"])
        for key, predicate in (("comments", RDFS.comment), ("xrefs", IN_OWL.hasDbXref)):
            yield from (self._value(predicate, each) for each in _listed(meta, key))
        for synonym in _listed(meta, "synonyms"):
            yield self._value(self.names.tag(synonym.get("pred") or "hasRelatedSynonym"), synonym)
        for each in _listed(meta, "basicPropertyValues"):
            yield self._value(self.names.tag(each["pred"]), each)
        yield from (Annotation(IN_OWL.inSubset, self.iri(s)) for s in _listed(meta, "subsets"))
        if meta.get("deprecated"):
            yield Annotation(OWL.deprecated, self._text("true", XSD.boolean))
        if meta.get("version"):
            yield Annotation(OWL.versionIRI, self.names.version(meta["version"]))

    def _value(self, predicate: str, given: _Json | str) -> Annotation:
        """The format does not tell an IRI from text: one is what names a node or an OBO term."""
        given = {"val": given} if isinstance(given, str) else given
        text, inner = str(given.get("val", "")), set(self._meta(given))
        inner.update(self._value(IN_OWL.hasDbXref, xref) for xref in _listed(given, "xrefs"))
        if given.get("synonymType"):
            inner.add(Annotation(IN_OWL.hasSynonymType, self.iri(given["synonymType"])))
        if given.get("lbl"):
            inner.add(Annotation(RDFS.label, self._text(given["lbl"])))
        names = text in self.nodes or re.fullmatch(r"http://purl\.obolibrary\.org/obo/\w+", text)
        if names and predicate != IN_OWL.hasDbXref:
            return Annotation(predicate, text, frozenset(inner))
        datatype = given.get("valType") and self.iri(given["valType"])
        return Annotation(
            predicate, self._text(text, datatype, given.get("lang")), frozenset(inner)
        )

    def _text(self, text: str, datatype: str | None = None, language: str | None = None) -> str:
        return self.names.interner.literal(text, datatype or None, language)
