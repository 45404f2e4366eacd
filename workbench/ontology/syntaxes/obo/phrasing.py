"""The OBO lines that might state something. The writer keeps those that read back as it."""

import re
from collections.abc import Iterator

from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.statements import Annotation, Claim, Statement, in_order
from workbench.ontology.expressions import And, Count, Expression, Not, Only, Or, Some, Value
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.obo.lines import escaped
from workbench.ontology.syntaxes.obo.meaning import LANGUAGE, LINKS, REVERSIBLE
from workbench.ontology.syntaxes.obo.names import FRAME_TAGS, SCOPES, TAG_IRIS, TRAITS, Names
from workbench.ontology.terms import (
    IN_OWL,
    OBO,
    OWL,
    RDF,
    RDFS,
    XSD,
    datatype_of,
    is_iri,
    is_literal,
    language_of,
    lexical,
    local_name,
)

_TAGS = {iri: tag for table in (TAG_IRIS, TRAITS) for tag, iri in table.items()}
_SCOPES = {iri: scope for scope, iri in SCOPES.items()}
_LINK_TAGS = {kind: {iri: tag for tag, iri in tags.items()} for kind, tags in LINKS.items()}
_COUNT_KEYS = {"exactly": "cardinality", "min": "minCardinality", "max": "maxCardinality"}
_Qualifiers = list[tuple[str, str]]
_Line = tuple[str, str, _Qualifiers, list[str]]
"""A tag, its value, qualifiers, and the IRIs whose labels make the comment."""


def subject_of(claim: Claim) -> str | None:
    """Whose frame a claim belongs in."""
    match claim:
        case (subject, _, _) | ax.PropertyChain(_, subject):
            return subject if isinstance(subject, str) else None
        case ax.SubClassOf(about) | ax.EquivalentClasses(about) | ax.DisjointClasses((about, _)):
            first = about.parts[0] if isinstance(about, And) else about
            return first if isinstance(first, str) else None
    return None


class Phrases:
    def __init__(self, onto: Ontology, names: Names) -> None:
        self.onto, self.names = onto, names

    def of(self, kind: str, statement: Statement) -> Iterator[list[str]]:
        """Ways to write a statement in a frame of this kind, the most usual first."""
        claim, notes = statement.claim, sorted(statement.annotations, key=in_order)
        if isinstance(claim, tuple):
            for line, left in self._triple(kind, claim[1], claim[2], notes):
                yield [self._written(line, left)]
        elif lines := self._axiom(claim, notes):
            left = [note for note in notes if note != REVERSIBLE]
            yield [self._written(lines[0], left), *(self._written(line, []) for line in lines[1:])]

    def id(self, iri: str) -> str:
        return escaped(self.names.id(iri), '!{"')

    def _triple(
        self, kind: str, p: str, o: str, notes: list[Annotation]
    ) -> Iterator[tuple[_Line, list[Annotation]]]:
        tag = _TAGS.get(o if p == RDF.type else p) or (local_name(p) if p in IN_OWL else "")
        tag = "remark" if (kind, tag) == ("", "comment") else tag
        known = tag in FRAME_TAGS[kind] and tag not in ("id", "ontology", "idspace", "owl-axioms")
        if is_literal(o):
            language = [(LANGUAGE, language_of(o))] if language_of(o) else []
            text = _quoted(lexical(o))
            if kind and (p in _SCOPES or tag == "def" or (known and tag.startswith("expand_"))):
                value, left = self._with_xrefs(text, p, notes)
                yield ("synonym" if p in _SCOPES else tag, value, language, []), left
            elif known and tag == "xref":
                labels = [n for n in notes if n.property == RDFS.label and _is_text(n.value)][:1]
                value = " ".join([_xref(o, ',"{!'), *(_quoted(lexical(n.value)) for n in labels)])
                yield (tag, value, language, []), [note for note in notes if note not in labels]
            elif known:
                yield (tag, escaped(lexical(o), '!{"'), language, []), notes
            datatype = self.id(XSD.string if language else datatype_of(o))
            yield ("property_value", f"{self.id(p)} {text} {datatype}", language, []), notes
        elif not is_iri(o):
            return
        elif p in _LINK_TAGS[kind]:
            yield (_LINK_TAGS[kind][p], self.id(o), [], [o]), notes
        elif p == RDF.type:
            yield from [((tag, "true", [], []), notes)] * known
        elif p == OWL.imports:
            yield ("import", o, [], []), notes
        elif p == OWL.versionIRI:
            own = self.names.ontology
            short = o.removeprefix(OBO[f"{own}/"]).removesuffix(f"/{own}.owl")
            yield from ((("data-version", escaped(v, "!{"), [], []), notes) for v in (short, o))
        elif p not in OWL and p not in (RDFS.subClassOf, RDFS.subPropertyOf):
            yield from [((tag, self.id(o), [], []), notes)] * known
            yield ("property_value", f"{self.id(p)} {self.id(o)}", [], []), notes

    def _with_xrefs(
        self, text: str, p: str, notes: list[Annotation]
    ) -> tuple[str, list[Annotation]]:
        types = [n for n in notes if n.property == IN_OWL.hasSynonymType and p in _SCOPES][:1]
        xrefs = [n for n in notes if n.property == IN_OWL.hasDbXref and _is_text(n.value)]
        words = [text, _SCOPES.get(p, ""), *(self.id(n.value) for n in types if is_iri(n.value))]
        listed = ", ".join(
            " ".join([_xref(n.value, ',"]{!'), *(_quoted(lexical(i.value)) for i in n.annotations)])
            for n in xrefs
        )
        left = [note for note in notes if note not in types + xrefs]
        return f"{' '.join(filter(None, words))} [{listed}]", left

    def _axiom(self, claim: Claim, notes: list[Annotation]) -> list[_Line]:
        match claim:
            case ax.PropertyChain((str(first), str(second)), sup):
                if first == sup and REVERSIBLE not in notes:
                    return [("transitive_over", self.id(second), [], [second])]
                tag = "equivalent_to_chain" if REVERSIBLE in notes else "holds_over_chain"
                return [(tag, f"{self.id(first)} {self.id(second)}", [], [])]
            case ax.EquivalentClasses(str(), And(parts) | Or(parts) as whole):
                tag = "intersection_of" if isinstance(whole, And) else "union_of"
                lines = [line for part in parts for line in self._part(tag, part)]
                return lines if len(lines) == len(parts) else []
            case ax.SubClassOf(about, other):
                lines = self._part("is_a" if isinstance(other, str) else "relationship", other)
            case ax.EquivalentClasses(about, str(other)):
                lines = self._part("equivalent_to", other)
            case ax.DisjointClasses((about, str(other))):
                lines = self._part("disjoint_from", other)
            case _:
                return []
        match about, lines:
            case And((_, Some(str(role), str(filler)))), [line]:
                line[2].append(("gci_filler", self.names.id(filler)))
                line[2].append(("gci_relation", self.names.id(role)))
        return lines

    def _part(self, tag: str, part: Expression) -> list[_Line]:
        qualifiers: _Qualifiers = []
        match part:
            case str(iri):
                return [(tag, self.id(iri), [], [iri])]
            case Some(str(role), str(filler)) | Value(str(role), str(filler)):
                pass
            case Only(str(role), Not(str(filler))):
                qualifiers = [("cardinality", "0")]
            case Only(str(role), str(filler)):
                qualifiers = [("all_only", "true")]
            case And((Some(str(role), str(filler)), Only())):
                qualifiers = [("all_only", "true"), ("all_some", "true")]
            case Count(str(role), bound, count, str(filler)):
                qualifiers = [(_COUNT_KEYS[bound], str(count))]
            case And((Count(str(role), "min", least, str(filler)), Count(_, "max", most))):
                qualifiers = [("maxCardinality", str(most)), ("minCardinality", str(least))]
            case _:
                return []
        if not is_iri(filler):
            return []
        return [(tag, f"{self.id(role)} {self.id(filler)}", qualifiers, [role, filler])]

    def _written(self, line: _Line, notes: list[Annotation]) -> str:
        tag, value, qualifiers, mentioned = line
        for p, o, _ in notes:
            key = _TAGS.get(p) or (local_name(p) if p in IN_OWL else self.id(p))
            qualifiers = [*qualifiers, (escaped(key, "=,"), f"<{o}>" if is_iri(o) else lexical(o))]
        block = ", ".join(f"{key}={_quoted(text)}" for key, text in qualifiers)
        labels = [label(self.onto, iri) for iri in mentioned if self.onto.value(iri, RDFS.label)]
        comment = " ".join(" ".join(labels).replace("\\", "").split())
        return f"{tag}: {value}" + f" {{{block}}}" * bool(block) + f" ! {comment}" * bool(comment)


def _is_text(term: str) -> bool:
    return is_literal(term) and term.endswith('"')


def _quoted(text: str) -> str:
    return '"' + escaped(text, '"') + '"'


def _xref(term: str, special: str) -> str:
    """Only the first colon of an xref stands bare, and no space."""
    prefix, colon, local = escaped(lexical(term), special).partition(":")
    return re.sub(" ", r"\\ ", prefix + colon + local.replace(":", "\\:"))
