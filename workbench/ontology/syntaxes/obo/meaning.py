"""What an OBO clause states in OWL 2."""

import re
from collections.abc import Iterator
from typing import Any

from workbench.core.errors import UnreadableFile
from workbench.core.reading import Action
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.statements import Annotation, Claim, Statement, plain
from workbench.ontology.expressions import And, Count, Expression, Not, Only, Or, Some, Value
from workbench.ontology.interning import BadTerm
from workbench.ontology.syntaxes.functional.reading import Reader
from workbench.ontology.syntaxes.obo.lines import (
    QUOTED,
    Clause,
    Qualifiers,
    qualifiers_in,
    unescaped,
)
from workbench.ontology.syntaxes.obo.names import FRAME_TAGS, SCOPES, TAG_IRIS, TRAITS, Names
from workbench.ontology.terms import IN_OWL, OWL, RDF, RDFS, XSD

LINKS = {
    "Term": {
        "is_a": RDFS.subClassOf,
        "equivalent_to": OWL.equivalentClass,
        "disjoint_from": OWL.disjointWith,
    },
    "Typedef": {
        "is_a": RDFS.subPropertyOf,
        "equivalent_to": OWL.equivalentProperty,
        "disjoint_from": OWL.propertyDisjointWith,
        "inverse_of": OWL.inverseOf,
        "domain": RDFS.domain,
        "range": RDFS.range,
    },
    "Instance": {"instance_of": RDF.type},
    "": {},
}
"""The tags that are one triple from the frame to the name that they give."""
DEFINITIONS: dict[str, type[And] | type[Or]] = {"intersection_of": And, "union_of": Or}
LANGUAGE = "xml:lang"
"""The qualifier that holds a text's language, for which OBO has no place of its own."""
REVERSIBLE = Annotation(IN_OWL.isReversiblePropertyChain, '"true"')
_BOUNDS: dict[str, Any] = {
    "cardinality": "exactly",
    "minCardinality": "min",
    "maxCardinality": "max",
}
_LOGICAL = {*_BOUNDS, "all_only", "all_some", "gci_relation", "gci_filler", LANGUAGE}
_TEXT = re.compile(rf"{QUOTED}\s*+(.*)", re.DOTALL)
_LOOSE_TEXT = re.compile(r'"(.*)"\s*+([^"\[\]]*+(?:\[[^"]*)?)', re.DOTALL)
_XREF = re.compile(
    rf'\s*+((?:[^,"\\ ]++|\\.| (?!\{{))*+)(?:{QUOTED})?(?:\s*(\{{[^{{}}]*\}}))?', re.DOTALL
)
_DESCRIBED = re.compile(rf"((?:[^\"\\]++|\\.)++){QUOTED}$", re.DOTALL)
_PROPERTY_VALUE = re.compile(rf"(\S+?):?\s+(?:{QUOTED}|(.+?))(?:\s+(\S+:\S+))?$", re.DOTALL)
_WORD = re.compile(r"(?:[^\s\\]|\\.)+")
_IRI_IN_TEXT = re.compile(r"<[A-Za-z][\w+.-]*:[^<>\s]+>")
_KNOWN = {kind: set(tags) for kind, tags in FRAME_TAGS.items()}
_QUOTING = ("def", "expand_expression_to", "expand_assertion_to")
_FLAGS = {t for tags in _KNOWN.values() for t in tags if t[:3] == "is_" and t != "is_a"} | {
    "builtin"
}
_ONLY_NOTED = "OWL 2 cannot state {}, so it is kept as an annotation and is not reasoned with."


class BadClause(Exception):
    """A line that cannot be read; the text says why."""


class Meaning:
    """``remarks`` collects (action, sentence, line) for whatever was not read as written."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.remarks: list[tuple[Action, str, int]] = []
        relations = [frame for frame in names.frames if frame.kind == "Typedef" and frame.id]
        self.metadata, self.class_level = (
            {names.iri(f.id) for f in relations if "true" in map(str.lower, f.values(tag))}
            for tag in ("is_metadata_tag", "is_class_level")
        )

    def of(self, kind: str, subject: str, clauses: list[Clause]) -> list[Statement]:
        """What one clause states, or all the lines of one definition together."""
        clause = clauses[0]
        try:
            if not clause.value:
                raise BadClause("has no value")
            if clause.tag in DEFINITIONS and kind in ("Term", "Typedef"):
                return list(self._definition(kind, subject, clauses))
            if not kind and (said := self._header(clause)) is not None:
                return said
            claim, notes = self._claim(kind, subject, clause)
            if clause.qualifiers:
                notes += self._qualifiers(clause.qualifiers)
            return [Statement(claim, frozenset(notes))]
        except (BadClause, BadTerm) as fault:
            why = fault.reason if isinstance(fault, BadTerm) else f"it {fault}"
            for each in clauses:
                what = f"“{each.text.strip()[:80]}” was left out: {why.rstrip('.')}."
                self.remarks.append(("dropped", what, each.line))
            return []

    def _claim(self, kind: str, subject: str, clause: Clause) -> tuple[Claim, list[Annotation]]:
        tag, value = clause.tag, clause.value
        if tag in LINKS[kind]:
            (other,) = self._ids(clause, 1)
            if kind == "Term" and clause.qualifiers:
                return self._of_class(subject, clause, other), []
            return (subject, LINKS[kind][tag], other), []
        if tag == "relationship":
            role, other = self._ids(clause, 2)
            if kind == "Term" and role not in self.metadata:
                return self._of_class(subject, clause, self._restriction(role, other, clause)), []
            return (subject, role, other), []
        if kind == "Typedef" and tag == "transitive_over":
            return ax.PropertyChain((subject, *self._ids(clause, 1)), subject), []
        if kind == "Typedef" and tag in ("holds_over_chain", "equivalent_to_chain"):
            chain = ax.PropertyChain(tuple(self._ids(clause, *range(2, 20))), subject)
            if tag == "holds_over_chain":
                return chain, []
            self._remark(
                "changed", "equivalent_to_chain holds only from chain to relation.", clause
            )
            return chain, [REVERSIBLE]
        if tag in _FLAGS:
            if (flag := value.lower()) not in ("true", "false"):
                raise BadClause("is neither true nor false")
            if kind == "Typedef" and flag == "true" and tag in TRAITS:
                return (subject, RDF.type, TRAITS[tag]), []
            if flag == "true" and tag == "is_anti_symmetric":
                self._remark("changed", _ONLY_NOTED.format(tag), clause)
            return (subject, self.names.tag(tag), f'"{flag}"^^<{XSD.boolean}>'), []
        predicate, term, notes = self._annotation(kind, clause)
        return (subject, predicate, term), notes

    def _annotation(self, kind: str, clause: Clause) -> tuple[str, str, list[Annotation]]:
        tag, value, names = clause.tag, clause.value, self.names
        notes: list[Annotation] = []
        if tag in ("subset", "replaced_by"):
            return TAG_IRIS[tag], names.iri(unescaped(value)), notes
        if tag == "property_value":
            return *self._property_value(clause), notes
        predicate = RDFS.comment if tag == "remark" else names.tag(tag)
        if tag == "xref":
            if value[-1] == '"' and (described := _DESCRIBED.match(value)):
                value = described[1].rstrip()
                notes.append(Annotation(RDFS.label, self._text(described[2])))
        elif tag in _QUOTING or tag == "synonym" or tag.removesuffix("_synonym").upper() in SCOPES:
            value, words, notes = self._quoted(clause)
            if tag not in _QUOTING:
                scope = words.pop(0) if words and words[0].upper() in SCOPES else tag.split("_")[0]
                predicate = SCOPES.get(scope.upper(), SCOPES["RELATED"])
                if words:
                    notes.append(Annotation(IN_OWL.hasSynonymType, names.iri(words.pop(0))))
            if words:
                self._remark("dropped", f"“{' '.join(words)[:60]}” follows a {tag}.", clause)
        elif tag == "disjoint_over" or tag.startswith("treat-xrefs-as"):
            self._remark("changed", f"{tag} is kept as an annotation, and is not applied.", clause)
        elif tag not in _KNOWN[kind]:
            self._remark("guessed", f"The unknown tag {tag} is kept as an annotation.", clause)
        return predicate, self._text(value, clause), notes

    def _quoted(self, clause: Clause) -> tuple[str, list[str], list[Annotation]]:
        """A text in quotes, the words that follow it, and its list of xrefs."""
        found = _TEXT.match(clause.value)
        if not found or '"' in found[2].partition("[")[0]:
            found = _LOOSE_TEXT.fullmatch(clause.value)
            self._remark("guessed", f"A {clause.tag} has loose or no quotation marks.", clause)
        if not found:
            bare = re.fullmatch(r'"?(.*?)((?:\s+[A-Z]+)?\s*\[[^\[\]]*\])?', clause.value, re.DOTALL)
            assert bare
            found = bare
        words, _, listed = (found[2] or "").partition("[")
        notes = []
        for name, described, block in (
            _XREF.findall(listed.removesuffix("]")) if len(listed) > 1 else ()
        ):
            if name := name.strip():
                label = [Annotation(RDFS.label, self._text(described))] if described else []
                label += self._qualifiers(qualifiers_in(block)) if block else []
                notes.append(Annotation(IN_OWL.hasDbXref, self._text(name), frozenset(label)))
        return found[1], words.split(), notes

    def _property_value(self, clause: Clause) -> tuple[str, str]:
        if not (found := _PROPERTY_VALUE.match(clause.value)):
            raise BadClause("needs a property and a value")
        role, quoted, bare, datatype = found.groups()
        predicate = self.names.iri(unescaped(role))
        if quoted is None and not datatype and _WORD.fullmatch(bare):
            return predicate, self.names.iri(unescaped(bare))
        text = bare if quoted is None else quoted
        return predicate, self._text(text, clause, datatype and self.names.iri(unescaped(datatype)))

    def _text(self, text: str, clause: Clause | None = None, datatype: str | None = None) -> str:
        language = dict(clause.qualifiers).get(LANGUAGE) if clause and clause.qualifiers else None
        return self.names.interner.literal(unescaped(text), datatype, language)

    def _qualifiers(self, qualifiers: Qualifiers) -> list[Annotation]:
        interner = self.names.interner
        return [
            Annotation(
                self.names.tag(key),
                self.names.checked(text[1:-1])
                if _IRI_IN_TEXT.fullmatch(text)
                else interner.literal(text, None, None),
            )
            for key, text in qualifiers
            if key not in _LOGICAL
        ]

    def _ids(self, clause: Clause, *counts: int) -> list[str]:
        words = _WORD.findall(clause.value.partition("!")[0])
        if len(words) not in counts or "{" in clause.value:
            raise BadClause(
                f"should give {'one identifier' if counts == (1,) else 'two identifiers'}"
            )
        return [self.names.iri(unescaped(word)) for word in words]

    def _of_class(self, subject: str, clause: Clause, other: Expression) -> Claim:
        """``gci_relation`` and ``gci_filler`` narrow the class that a clause is about."""
        given, about = dict(clause.qualifiers), subject
        narrowing = [given[key] for key in ("gci_relation", "gci_filler") if given.get(key)]
        if len(narrowing) == 1:
            raise BadClause("needs both gci_relation and gci_filler")
        if narrowing:
            about = And((subject, Some(*map(self.names.iri, narrowing))))  # type: ignore[assignment]
        if clause.tag == "disjoint_from":
            return plain(ax.DisjointClasses((about, other)))
        make = ax.EquivalentClasses if clause.tag == "equivalent_to" else ax.SubClassOf
        return plain(make(about, other)) if isinstance(other, str) else make(about, other)

    def _restriction(self, role: str, filler: str, clause: Clause) -> Expression:
        given = dict(clause.qualifiers)
        counts = {bound: given[key] for key, bound in _BOUNDS.items() if key in given}
        if not all(re.fullmatch("[0-9]{1,9}", count) for count in counts.values()):
            raise BadClause("has a cardinality that is not a whole number")
        parts: list[Expression] = [Count(role, b, int(n), filler) for b, n in counts.items()]
        if any(bound != "min" and not int(count) for bound, count in counts.items()):
            return Only(role, Not(filler))
        if given.get("all_only", "").lower() == "true":
            parts += [Some(role, filler)] * (given.get("all_some", "").lower() == "true")
            parts.append(Only(role, filler))
        if parts:
            return And(tuple(parts)) if len(parts) > 1 else parts[0]
        return Value(role, filler) if role in self.class_level else Some(role, filler)

    def _definition(self, kind: str, subject: str, clauses: list[Clause]) -> Iterator[Statement]:
        tag, parts = clauses[0].tag, []
        for clause in clauses:
            ids = self._ids(clause, *((1, 2) if kind == "Term" else (1,)))
            parts.append(self._restriction(*ids[:2], clause) if ids[1:] else ids[0])  # type: ignore[call-arg,arg-type]
        notes = frozenset(
            note for clause in clauses for note in self._qualifiers(clause.qualifiers)
        )
        if kind == "Term" and len(parts) > 1:
            yield Statement(ax.EquivalentClasses(subject, DEFINITIONS[tag](tuple(parts))), notes)
            return
        what = f"A single {tag}" if kind == "Term" else f"{tag} on a relation"
        self._remark(
            "changed", f"{what} defines nothing in OWL 2, and is read as is_a.", clauses[0]
        )
        for part in parts:
            pair: Any = (subject, part) if tag == "intersection_of" else (part, subject)
            make = ax.SubClassOf if kind == "Term" else ax.SubPropertyOf
            yield Statement(plain(make(*pair)), notes)

    def _header(self, clause: Clause) -> list[Statement] | None:
        names, value = self.names, unescaped(clause.value)
        match clause.tag:
            case "ontology" | "idspace":
                return []
            case "data-version":
                return [Statement((names.header, OWL.versionIRI, names.version(value)))]
            case "import":
                return [Statement((names.header, OWL.imports, names.imported(value)))]
            case "owl-axioms":
                try:
                    text = unescaped(clause.text.partition(":")[2])
                    header, found = Reader(text, "owl-axioms", names.interner).read()
                except UnreadableFile as fault:
                    raise BadClause(f"is broken. {fault}") from fault
                return [s for s in found if not (type(s[0]) is tuple and s[0][0] == header)]
            case "subsetdef" | "synonymtypedef":
                return list(self._annotation_property(clause))
        return None

    def _annotation_property(self, clause: Clause) -> Iterator[Statement]:
        name, *rest = clause.value.split(maxsplit=1)
        iri, subset = self.names.iri(unescaped(name)), clause.tag == "subsetdef"
        parent = IN_OWL.SubsetProperty if subset else IN_OWL.SynonymTypeProperty
        yield Statement(
            (iri, RDFS.subPropertyOf, parent), frozenset(self._qualifiers(clause.qualifiers))
        )
        yield Statement((iri, RDF.type, OWL.AnnotationProperty))
        found = _TEXT.match("".join(rest))
        if text := found[1] if found else "".join(rest):
            yield Statement((iri, RDFS.comment if subset else RDFS.label, self._text(text, clause)))
        if found and found[2] in SCOPES:
            yield Statement((iri, IN_OWL.hasScope, SCOPES[found[2]]))

    def _remark(self, action: Action, what: str, clause: Clause) -> None:
        self.remarks.append((action, what, clause.line))
