"""Reading functional syntax. Each construct is built as its bracket closes, so nothing recurses."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise
from typing import Any

from workbench import limits
from workbench.core.errors import UnreadableFile
from workbench.core.reading import note
from workbench.ontology import expressions as ex
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.rules import ATOMS, Atom, Rule, Variable
from workbench.ontology.axioms.statements import (
    DECLARED_AS,
    NAMELESS,
    Annotation,
    Claim,
    Statement,
    plain,
    statement_triples,
)
from workbench.ontology.interning import BadTerm, Interner
from workbench.ontology.terms import OWL, RDF, RDFS, STANDARD_PREFIXES, is_iri, is_literal

_TOKEN = re.compile(
    r"""[A-Za-z]++\s*+\(|[()]|<[^<>\n]*+>|\#[^\n]*+
    |"(?:[^"\\]++|\\.)*+"(?:\s*+\^\^\s*+(?:<[^<>\n]*+>|[^\s()]++)|\s*+@[\w-]++)?
    |[^\s()<"=]++|\S""",
    re.VERBOSE | re.DOTALL,
)
_PREFIX = re.compile(r"(?:\s++|#[^\n]*+)*+Prefix\s*\(\s*([^\s:]*):\s*=\s*<([^<>\n]*)>\s*\)")
_ESCAPE = re.compile(r'\\(["\\])')
_Build = Callable[..., Any]


def _each(*parts: Any) -> tuple[Any, ...]:
    if not parts:
        raise TypeError
    return parts


def _pairs(kind: _Build) -> _Build:
    return lambda first, *rest: [kind(*pair) for pair in pairwise((first, *_each(*rest)))]


def _group(kind: _Build) -> _Build:
    return lambda *members: kind(_each(*members))


def _link(predicate: str) -> _Build:
    return lambda subject, value: (subject, predicate, value)


def _count(bound: Any, count: int, role: ex.Property, filler: Any = None) -> ex.Count:
    return ex.Count(role, bound, int(count), filler)


def _facets(datatype: str, *rest: str) -> ex.Facets:
    return ex.Facets(datatype, tuple(zip(rest[::2], rest[1::2], strict=True)))


def _atom(kind: str, *parts: Any) -> Atom:
    return Atom(kind, _each(*parts)[0], parts[1:]) if ATOMS[kind][1] else Atom(kind, None, parts)


def _sub_property(sub: Any, sup: ex.Property) -> ax.Axiom:
    return ax.PropertyChain(sub, sup) if isinstance(sub, tuple) else ax.SubPropertyOf(sub, sup)


def _both(forms: dict[str, _Build]) -> dict[str, _Build]:
    """The words that come in an object form and a data form."""
    return {word.format(sort): forms[word] for word in forms for sort in ("Object", "Data")}


_PARTS: dict[str, _Build] = {
    "": lambda *parts: parts,
    **dict.fromkeys(("Body", "Head"), lambda *atoms: atoms),
    **{
        word: partial(lambda kind, iri: (iri, RDF.type, kind), t) for word, t in DECLARED_AS.items()
    },
    **{kind: partial(_atom, kind) for kind in ATOMS},
    "Variable": Variable,
    "ObjectInverseOf": ex.invert,
    "ObjectPropertyChain": _each,
    "ObjectHasSelf": ex.HasSelf,
    "DatatypeRestriction": _facets,
    **_both(
        {
            "{}IntersectionOf": _group(ex.And),
            "{}UnionOf": _group(ex.Or),
            "{}ComplementOf": ex.Not,
            "{}OneOf": lambda *members: ex.OneOf(members),
            "{}SomeValuesFrom": ex.Some,
            "{}AllValuesFrom": ex.Only,
            "{}HasValue": ex.Value,
            "{}MinCardinality": partial(_count, "min"),
            "{}MaxCardinality": partial(_count, "max"),
            "{}ExactCardinality": partial(_count, "exactly"),
        }
    ),
}
_AXIOMS: dict[str, _Build] = {
    "Declaration": lambda triple: triple,
    "SubClassOf": ax.SubClassOf,
    "EquivalentClasses": _pairs(ax.EquivalentClasses),
    "DisjointClasses": _group(ax.DisjointClasses),
    "DisjointUnion": lambda whole, *members: ax.DisjointUnion(whole, _each(*members)),
    "InverseObjectProperties": ax.InverseProperties,
    "HasKey": lambda owner, links, values: ax.HasKey(owner, links + values),
    "DatatypeDefinition": ax.DatatypeDefinition,
    "SameIndividual": _pairs(ax.SameIndividual),
    "DifferentIndividuals": _group(ax.DifferentIndividuals),
    "ClassAssertion": lambda kind, member: ax.ClassAssertion(member, kind),
    "AnnotationAssertion": lambda role, subject, value: (subject, role, value),
    "SubAnnotationPropertyOf": _link(RDFS.subPropertyOf),
    "AnnotationPropertyDomain": _link(RDFS.domain),
    "AnnotationPropertyRange": _link(RDFS.range),
    "DLSafeRule": Rule,
    **_both(
        {
            "Sub{}PropertyOf": _sub_property,
            "Equivalent{}Properties": _pairs(ax.EquivalentProperties),
            "Disjoint{}Properties": _group(ax.DisjointProperties),
            "{}PropertyDomain": ax.Domain,
            "{}PropertyRange": ax.Range,
            "{}PropertyAssertion": lambda role, s, o: ax.PropertyAssertion(s, role, o),
            "Negative{}PropertyAssertion": lambda role, s, o: ax.NegativeAssertion(s, role, o),
            **{f"{t}{{}}Property": partial(ax.Characteristic, trait=t) for t in ax.Trait},
        }
    ),
}


def read(text: str, name: str, interner: Interner) -> dict[str, str]:
    reader = Reader(text, name, interner)
    header, statements = reader.read()
    own = [Statement((header, RDF.type, OWL.Ontology)), *statements]
    try:
        interner.add_triples(statement_triples(own))
    except (TypeError, AttributeError, UnboundLocalError) as error:
        reason = "it is not valid functional syntax (a part of an axiom is of the wrong kind)."
        raise UnreadableFile(name, reason) from error
    return reader.prefixes


class Reader:
    def __init__(self, text: str, name: str, interner: Interner) -> None:
        self.text, self.name, self.interner = text, name, interner
        self.prefixes, self.start = dict(STANDARD_PREFIXES), 0
        self.found: list[Statement] = []
        while declared := _PREFIX.match(text, self.start):
            self.prefixes[declared[1]] = interner.iri(declared[2])[1:-1]
            self.start = declared.end()

    def read(self) -> tuple[str, list[Statement]]:
        """The ontology's IRI and its statements."""
        terms: dict[str, Any] = {}
        stack: list[tuple[str, list[Any]]] = []
        top: list[Any] = []
        word, parts, place = "", top, 0
        try:
            for place, token in enumerate(_TOKEN.findall(self.text, self.start)):  # noqa: B007
                if token in terms:
                    parts.append(terms[token])
                elif token == ")":
                    if not stack:
                        raise BadTerm("a bracket closes nothing", "")
                    built = self._build(word, parts, len(stack))
                    word, parts = stack.pop()
                    if built is not None:
                        parts.append(built)
                elif token[-1] == "(" and token[0] != "#":
                    stack.append((word, parts))
                    word, parts = token[:-1].rstrip(), []
                    if len(stack) > limits.EXPRESSION_DEPTH + 2:
                        raise ex.too_deep()
                elif token[0] != "#":
                    terms[token] = self._term(token)
                    parts.append(terms[token])
            if stack or len(top) != 1 or not isinstance(top[0], list):
                raise BadTerm(
                    "a bracket is not closed" if stack else "expected one Ontology(…)", ""
                )
        except BadTerm as fault:
            at = next(islice(_TOKEN.finditer(self.text, self.start), place, None), None)
            reason = f"it is not valid functional syntax ({fault.reason.rstrip('.')})."
            line = self.text.count("\n", 0, at.start() if at else self.start) + 1
            raise UnreadableFile(self.name, reason, line) from fault
        return top[0][0], self.found

    def _build(self, word: str, parts: list[Any], depth: int) -> Any:
        if depth == 1 and word == "Ontology":
            return [self._header(parts)]
        start = 0
        while start < len(parts) and type(parts[start]) is Annotation:
            start += 1
        annotations, parts = frozenset(parts[:start]), parts[start:]
        try:
            if depth == 2 and word in _AXIOMS:
                built = _AXIOMS[word](*parts)
                for claim in built if isinstance(built, list) else [built]:
                    self.found.append(Statement(_checked(plain(claim)), annotations))
                return None
            if word == "Annotation" or (depth, word) == (2, "Import"):
                role, value = parts if word == "Annotation" else (OWL.imports, *parts)
                _checked(("", role, value))
                return Annotation(role, value, annotations)
            if depth > 2 and word in _PARTS:
                return _PARTS[word](*parts)
        except (TypeError, ValueError) as error:
            raise BadTerm(f"{word} has too many, too few or the wrong parts", "") from error
        raise BadTerm(f"{word or 'a bracket'} cannot stand here", "")

    def _header(self, parts: list[Any]) -> str:
        names = [part for part in parts if not isinstance(part, Annotation)]
        if len(names) > 2 or not all(isinstance(name, str) and is_iri(name) for name in names):
            raise BadTerm(f"{names[-1]} stands outside any axiom", "")
        header = names[0] if names else NAMELESS
        said = [*parts[len(names) :], *(Annotation(OWL.versionIRI, iri) for iri in names[1:])]
        if not all(isinstance(each, Annotation) for each in said):
            raise BadTerm("a name stands outside any axiom", "")
        self.found += [Statement((header, role, value), inner) for role, value, inner in said]
        return header

    def _term(self, token: str) -> str | int:
        if token[0] == '"' and len(token) > 1:
            text, _, tail = token[1:].rpartition('"')
            text, tail = _ESCAPE.sub(r"\1", text) if "\\" in text else text, tail.strip()
            datatype = str(self._term(tail[2:].strip())) if tail.startswith("^^") else None
            return self.interner.literal(text, datatype, tail[1:] if tail[:1] == "@" else None)
        if token[0] == "<" and len(token) > 1:
            return self.interner.iri(token[1:-1])[1:-1]
        if token.isascii() and token.isdigit() and len(token) < 100:
            return int(token)
        prefix, colon, local = token.partition(":")
        if prefix == "_":
            return token
        if colon and not prefix and prefix not in self.prefixes:
            self.prefixes[""] = f"{self.interner.base}#"
            note("guessed", f"The prefix : is not declared, and was read as {self.prefixes['']}.")
        if not colon or prefix not in self.prefixes:
            raise BadTerm(f"the prefix {prefix}: is not declared" if colon else f"at {token!r}", "")
        return self.interner.iri(self.prefixes[prefix] + local.replace("\\", ""))[1:-1]


def _checked(claim: Claim) -> Claim:
    if isinstance(claim, tuple):
        s, p, o = claim
        if not type(s) is type(p) is type(o) is str or is_literal(s) or not is_iri(p):
            raise TypeError
    elif not isinstance(claim, ax.Axiom | Rule):
        raise TypeError
    return claim
