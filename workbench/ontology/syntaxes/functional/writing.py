"""Writing functional syntax: a statement a line, sorted, so that an edit changes few lines."""

from collections.abc import Iterable
from functools import cache

from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.rules import Atom, Rule, Variable
from workbench.ontology.axioms.statements import (
    DECLARED_AS,
    Annotation,
    Claim,
    Statement,
    cannot_hold,
    document,
    plain,
)
from workbench.ontology.axioms.text import Functional, functional
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.turtle_writing import shortener
from workbench.ontology.terms import OWL, RDF, RDFS, SWRL, Triple, is_blank, is_iri, is_literal

_WORDS = {kind: word for word, kind in DECLARED_AS.items()}
_OF_ANNOTATIONS = {
    RDFS.subPropertyOf: "SubAnnotationPropertyOf",
    RDFS.domain: "AnnotationPropertyDomain",
    RDFS.range: "AnnotationPropertyRange",
}
_OWL_ANNOTATIONS = {
    *(OWL.deprecated, OWL.versionInfo, OWL.priorVersion),
    *(OWL.backwardCompatibleWith, OWL.incompatibleWith),
}


def functional_syntax(onto: Ontology, prefixes: dict[str, str]) -> str:
    header, statements, rest = document(onto)
    lines = Lines(onto, prefixes)
    names = [header] if is_iri(header) else []
    opening, body = [], []
    for statement in statements:
        claim = statement.claim
        if not isinstance(claim, tuple) or claim[0] != header:
            body.append(statement)
        elif claim[1] == OWL.imports and is_iri(claim[2]):
            opening.append(f"Import(<{claim[2]}>)")
        elif claim[1] == OWL.versionIRI and len(names) == 1 and is_iri(claim[2]):
            names.append(claim[2])
        elif _may_annotate(claim[1]):
            opening.append(lines.annotation(Annotation(*claim[1:], statement.annotations)))
        elif claim[2] != OWL.Ontology:
            body.append(statement)
    written = lines.all(body, rest, "Functional syntax")
    return "\n".join(
        [
            *(f"Prefix({prefix}:=<{iri}>)" for prefix, iri in prefixes.items()),
            f"\nOntology({' '.join(f'<{name}>' for name in names)}",
            *sorted(opening, key=lambda line: (not line.startswith("Import"), line)),
            "",
            *written,
            ")\n",
        ]
    )


def _may_annotate(predicate: str) -> bool:
    reserved = predicate in OWL or predicate in (RDF.type, RDFS.subClassOf)
    return not reserved or predicate in _OWL_ANNOTATIONS


class Lines:
    """Writes the statements of one ontology."""

    def __init__(self, onto: Ontology, prefixes: dict[str, str]) -> None:
        shorten, found = shortener(prefixes), entities(onto)
        self.onto = onto
        self.name = cache(lambda term: term if is_blank(term) else shorten(term))
        self.parts = Functional(onto, self.name)
        self.annotating = set(onto.subjects(RDF.type, OWL.AnnotationProperty))
        self.links = set(onto.terms[found.object_properties])
        self.links.update(onto.subjects(RDF.type, OWL.ObjectProperty))
        self.values = set(onto.terms[found.data_properties])
        self.values.update(onto.subjects(RDF.type, OWL.DatatypeProperty))

    def all(self, statements: Iterable[Statement], rest: list[Triple], syntax: str) -> list[str]:
        """Declarations, then axioms, then annotations. Refuses if anything would be lost."""
        lines, lost = set(), list(rest)
        for claim, annotations in statements:
            line = self._claim(claim)
            if line is None:
                lost.append(claim)  # type: ignore[arg-type]
            elif line:
                word, _, inside = line.partition("(")
                before = "".join(sorted(f"{self.annotation(each)} " for each in annotations))
                rank = 0 if word == "Declaration" else 2 if word == "AnnotationAssertion" else 1
                lines.add((rank, line, f"{word}({before}{inside}"))
        if lost:
            raise cannot_hold(syntax, lost)
        return [line for _, _, line in sorted(lines)]

    def annotation(self, annotation: Annotation) -> str:
        inner = sorted(map(self.annotation, annotation.annotations))
        return f"Annotation({' '.join([*inner, *map(self.parts.term, annotation[:2])])})"

    def _claim(self, claim: Claim) -> str | None:
        if isinstance(claim, Rule):
            body, head = (" ".join(map(self._atom, side)) for side in (claim.body, claim.head))
            return f"DLSafeRule(Body({body}) Head({head}))"
        if isinstance(claim, tuple):
            return self._triple(*claim)
        about_role = isinstance(claim, ax.SubPropertyOf | ax.Domain | ax.Range)
        if about_role and claim.parts[0] in self.annotating and type(t := plain(claim)) is tuple:
            return self._triple(*t)
        return functional(self.onto, claim, self.name)

    def _triple(self, s: str, p: str, o: str) -> str | None:
        """A line, which is empty for what other lines imply, or None if there is no way."""
        subject, value = self.parts.term(s), self.parts.term(o)
        if p == RDF.type:
            return self._typing(s, o)
        if p in _OF_ANNOTATIONS:
            return f"{_OF_ANNOTATIONS[p]}({subject} {value})" if is_iri(s) and is_iri(o) else None
        if not _may_annotate(p):
            return None
        if is_literal(o):
            sort = "DataProperty" if p in self.values else "Annotation"
        else:
            sort = "ObjectProperty" if p in self.links else "Annotation"
        return f"{sort}Assertion({self.name(p)} {subject} {value})"

    def _typing(self, s: str, kind: str) -> str | None:
        subject = self.name(s)
        if kind == SWRL.Variable:
            return ""
        if kind in (OWL.DeprecatedClass, OWL.DeprecatedProperty):
            return f'AnnotationAssertion(owl:deprecated {subject} "true"^^xsd:boolean)'
        if kind == RDF.Property:
            kind = OWL.DatatypeProperty if s in self.values else OWL.AnnotationProperty
            kind = OWL.ObjectProperty if s in self.links else kind
        if word := _WORDS.get(OWL.Class if kind == RDFS.Class else kind):
            return f"Declaration({word}({subject}))" if is_iri(s) else None
        if not is_iri(kind) or (kind in OWL and kind not in (OWL.Thing, OWL.Nothing)):
            return None
        return f"ClassAssertion({self.name(kind)} {subject})"

    def _atom(self, atom: Atom) -> str:
        write = self.parts.role if "Property" in atom.kind else self.parts.expression
        parts = [write(atom.predicate)] if atom.predicate else []
        for each in atom.arguments:
            variable = isinstance(each, Variable)
            parts.append(
                f"Variable({self.name(each[0])})" if variable else self.parts.term(str(each))
            )
        return f"{atom.kind}({' '.join(parts)})"
