"""All that an OWL document says, with annotations, for the syntaxes that are not made of triples.

A claim is a typed axiom, a rule, or a plain triple: a declaration, an annotation or a fact.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from workbench import limits
from workbench.core.errors import WorkbenchError
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import axioms
from workbench.ontology.axioms.rules import Rule, rule_triples, rules
from workbench.ontology.axioms.triples import ANNOTATED, axiom_triples, only_triple
from workbench.ontology.expressions import CONSTRUCTORS, STRUCTURE, too_deep
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, SWRL, Triple, blank, is_blank, is_iri

NAMELESS = "_:ontology"
"""The header of an ontology that has no IRI."""
DECLARED_AS = {
    "Class": OWL.Class,
    "ObjectProperty": OWL.ObjectProperty,
    "DataProperty": OWL.DatatypeProperty,
    "AnnotationProperty": OWL.AnnotationProperty,
    "Datatype": RDFS.Datatype,
    "NamedIndividual": OWL.NamedIndividual,
}
_NODE_TYPES = {
    *(OWL.AllDisjointClasses, OWL.AllDisjointProperties, OWL.AllDifferent),
    *(OWL.NegativePropertyAssertion, SWRL.Imp),
}
"""The axioms that are a node, which carries its annotations itself."""
_SPELLING = {
    *STRUCTURE,
    *(OWL.members, OWL.distinctMembers, OWL.assertionProperty),
    *(OWL.sourceIndividual, OWL.targetIndividual, OWL.targetValue),
}
_SPELLING_TYPES = {OWL.Class, RDFS.Class, OWL.Restriction, RDFS.Datatype, OWL.DataRange, RDF.List}


class Annotation(NamedTuple):
    property: str
    value: str
    annotations: frozenset[Any] = frozenset()


Annotations = frozenset[Annotation]
Claim = Triple | ax.Axiom | Rule


class Statement(NamedTuple):
    claim: Claim
    annotations: Annotations = frozenset()


class Document(NamedTuple):
    """``rest`` holds the triples that belong to no statement."""

    header: str
    statements: list[Statement]
    rest: list[Triple]


def plain(claim: Claim) -> Claim:
    """The claim as a triple, if one triple between names is all that it takes."""
    return (isinstance(claim, ax.Axiom) and only_triple(claim)) or claim


def statement_triples(statements: Iterable[Statement]) -> list[Triple]:
    """The triples of a document, by the W3C's mapping from OWL 2 to RDF."""
    statements = list(statements)
    typing = [
        c for c, _ in statements if type(c) is tuple and c[2] in (RDFS.Datatype, OWL.Ontology)
    ]
    context = Ontology.from_triples(typing)
    headers = context.subjects(RDF.type, OWL.Ontology)
    triples: list[Triple] = []
    written: dict[Claim, tuple[Triple, bool]] = {}

    def annotate(node: str, annotations: Annotations) -> None:
        for predicate, value, inner in sorted(annotations, key=in_order):
            triples.append((node, predicate, value))
            if inner:
                reify(triples[-1], OWL.Annotation, inner)

    def reify(triple: Triple, kind: str, annotations: Annotations) -> None:
        node = blank()
        triples.extend(zip([node] * 4, (RDF.type, *ANNOTATED), (kind, *triple), strict=True))
        annotate(node, annotations)

    for claim, annotations in statements:
        if isinstance(claim, tuple):
            triples.append(claim)
            main, is_node = claim, False
        else:
            if claim not in written:
                spell = rule_triples if isinstance(claim, Rule) else axiom_triples
                own = spell(context, claim)  # type: ignore[arg-type]
                triples += own
                written[claim] = own[0], any(o in _NODE_TYPES for _, _, o in own)
            main, is_node = written[claim]
        if annotations and is_node:
            annotate(main[0], annotations)
        elif annotations:
            reify(main, OWL.Annotation if main[0] in headers else OWL.Axiom, annotations)
    return triples


def in_order(annotation: Annotation) -> tuple[str, str, list[Any]]:
    """A key to sort annotations by."""
    return annotation.property, annotation.value, sorted(map(in_order, annotation.annotations))


def document(onto: Ontology) -> Document:
    """The statements of an ontology: the inverse of :func:`statement_triples`."""
    return _Gatherer(onto).document()


class _Gatherer:
    def __init__(self, onto: Ontology) -> None:
        self.onto, self.triples = onto, onto.triples()
        self.used: set[Triple] = set()
        self.spelled: set[str] = set()
        self.shapes: dict[str, int] = {}
        self.numbers: dict[Any, int] = {}
        self.said: dict[str, list[Triple]] = defaultdict(list)
        for triple in self.triples:
            if triple[0][0] == "_":
                self.said[triple[0]].append(triple)
        self.records: dict[Any, list[str]] = defaultdict(list)
        self.recording = set(filter(is_blank, onto.subjects(OWL.annotatedSource)))
        for node in self.recording:
            parts = {p: o for _, p, o in self.said[node]}
            self.records[tuple(self._shape(parts.get(p, "")) for p in ANNOTATED)].append(node)

    def document(self) -> Document:
        onto = self.onto
        found: list[Statement] = []
        logic: list[ax.Axiom | Rule] = [*axioms(onto), *rules(onto)]
        for claim in logic:
            found += self._logical(claim)
        nameless = filter(is_blank, onto.subjects(RDF.type, OWL.Ontology))
        header = onto.iri or next(nameless, NAMELESS)
        name = header if is_iri(header) else NAMELESS
        for triple in self.triples:
            s, p, o = triple
            inside = s in self.recording or s in self.spelled or o in self.spelled
            if not (inside or triple in self.used or _spells(triple)):
                self.used.add(triple)
                found += self._annotated((name, p, o) if s == header else triple, triple)
        rest = [triple for triple in self.triples if triple not in self.used]
        return Document(name, list(dict.fromkeys(found)), rest)

    def _logical(self, claim: ax.Axiom | Rule) -> list[Statement]:
        assert claim.origin
        s, p, o = claim.origin
        self.used.add(claim.origin)
        if p == OWL.assertionProperty or o in _NODE_TYPES:
            own = self.onto.triples(s)
            self._spell(t for t in own if t[1] == RDF.type or _spells(t))
            return [Statement(claim, self._annotations(own, 0))]
        if p in CONSTRUCTORS:
            self._spell(filter(_spells, self.onto.triples(s)))
        self._spell([claim.origin])
        return self._annotated(claim, claim.origin)

    def _annotated(self, claim: Claim, triple: Triple) -> list[Statement]:
        found = self._records_on(triple, 0) if self.records else []
        return [Statement(claim, each) for each in found] or [Statement(claim)]

    def _records_on(self, triple: Triple, depth: int) -> list[Annotations]:
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep()
        s, p, o = triple
        found = []
        for node in self.records.get((self._shape(s), p, self._shape(o)), ()):
            self._spell(t for t in self.said[node] if t[1] in (RDF.type, *ANNOTATED))
            found.append(self._annotations(self.said[node], depth))
        return found

    def _annotations(self, triples: list[Triple], depth: int) -> Annotations:
        own = [t for t in triples if t[1] not in (RDF.type, *ANNOTATED) and not _spells(t)]
        self.used.update(own)
        return frozenset(
            Annotation(t[1], t[2], frozenset().union(*self._records_on(t, depth + 1))) for t in own
        )

    def _spell(self, triples: Iterable[Triple]) -> None:
        """Count as used these triples, and those of the expressions and lists that they reach."""
        pending = list(triples)
        while pending:
            self.used.add(triple := pending.pop())
            for node in triple[::2]:
                if node in self.said and node not in self.spelled:
                    own = list(filter(_spells, self.said[node]))
                    if own:
                        self.spelled.add(node)
                        pending += own

    def _shape(self, term: str, depth: int = 0) -> str | int:
        """One number for equal expressions, as some tools annotate a copy of the one they state."""
        if term not in self.said:
            return term
        if term not in self.shapes:
            if depth > 2 * limits.EXPRESSION_DEPTH:
                raise too_deep()
            said = [(p, o) for _, p, o in self.said[term] if p in STRUCTURE]
            if not said:
                return term
            if any(p == RDF.first for p, _ in said):
                key: Any = tuple(self._shape(item, depth + 1) for item in self.onto.items(term))
            else:
                key = frozenset((p, self._shape(o, depth + 1)) for p, o in said)
            self.shapes[term] = self.numbers.setdefault(key, len(self.numbers))
        return self.shapes[term]


def _spells(triple: Triple) -> bool:
    """Whether a triple is part of an expression, a list or a rule."""
    s, p, o = triple
    if p != RDF.type:
        return p in _SPELLING or p in SWRL
    return o == OWL.Restriction or (s[0] == "_" and (o in _SPELLING_TYPES or o in SWRL))


def cannot_hold(syntax: str, triples: Iterable[Triple]) -> WorkbenchError:
    """The refusal of a save that would lose these triples."""
    lost = sorted(triples, key=lambda triple: (is_blank(triple[0]), triple))
    shown = " ".join(_brief(lost[0]))
    more = f" and {len(lost) - 1:,} more" if len(lost) > 1 else ""
    return WorkbenchError(
        f"{syntax} cannot hold the triple “{shown}”{more}, which no OWL 2 axiom states. "
        "Save as Turtle (.ttl) or RDF/XML (.owl) instead."
    )


def _brief(triple: Triple) -> Iterator[str]:
    return ("[…]" if is_blank(t) else t.rpartition("#")[2][-60:] or t for t in triple)
