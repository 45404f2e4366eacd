"""Reading an OBO file: its statements, and which lines make each of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from workbench.core.reading import Action, note
from workbench.core.words import counted
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.statements import Annotations, Claim, Statement, statement_triples
from workbench.ontology.expressions import named, walk
from workbench.ontology.interning import Interner
from workbench.ontology.syntaxes.obo.lines import Clause, Frame, frames, unescaped
from workbench.ontology.syntaxes.obo.meaning import DEFINITIONS, Meaning
from workbench.ontology.syntaxes.obo.names import Names
from workbench.ontology.terms import IN_OWL, OWL, RDF, RDFS, Triple, is_built_in, is_iri

DECLARED = {"Term": OWL.Class, "Typedef": OWL.ObjectProperty, "Instance": OWL.NamedIndividual}
_OF_CLASSES = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith)
_OF_RELATIONS = (
    RDFS.subPropertyOf,
    OWL.equivalentProperty,
    OWL.propertyDisjointWith,
    OWL.inverseOf,
)


class Passage(NamedTuple):
    """Lines that stand or fall together, and what they state."""

    subject: str
    clauses: list[Clause]
    statements: list[Statement]


def read(text: str, name: str, interner: Interner) -> dict[str, str]:
    file = OboFile(text, interner)
    interner.add_triples(statement_triples(file.statements()))
    report(file.meaning.remarks)
    return file.names.prefixes


def report(remarks: Iterable[tuple[Action, str, int]]) -> None:
    """A note for each different remark, at its first line."""
    lines = defaultdict(list)
    for action, what, line in remarks:
        lines[action, what].append(line)
    for (action, what), (first, *more) in lines.items():
        note(
            action, f"{what} So too on {counted(len(more), 'more line')}." if more else what, first
        )


class OboFile:
    def __init__(self, text: str, interner: Interner) -> None:
        self.frames = frames(text)
        self.names = Names(self.frames, interner)
        self.meaning = Meaning(self.names)
        self.namespace = self.frames[0].values("default-namespace")[:1]
        self.subjects: dict[Frame, str] = {self.frames[0]: self.names.header}
        for frame in self.frames[1:]:
            if frame.kind in DECLARED and (name := frame.id):
                self.subjects[frame] = self.names.iri(name)
            elif frame.opening:
                why = "has no id" if frame.kind in DECLARED else "is of a kind that OBO lacks"
                what = f"A [{frame.kind}] frame {why}, and was left out."
                self.meaning.remarks.append(("dropped", what, frame.opening.line))
        self.passages = list(self._passages())

    def _passages(self) -> Iterator[Passage]:
        definitions: dict[tuple[str, str, str], list[Clause]] = defaultdict(list)
        meaning = self.meaning
        for frame, subject in self.subjects.items():
            kind, ids = frame.kind, 0
            for clause in frame.clauses:
                if clause.tag in DEFINITIONS:
                    definitions[kind, subject, clause.tag].append(clause)
                elif clause.tag == "id" and kind:
                    if (ids := ids + 1) > 1:
                        self._new_frame_missing(frame, clause)
                        break
                elif clause.tag:
                    yield Passage(subject, [clause], meaning.of(kind, subject, [clause]))
                elif clause.text.strip()[:1] not in ("", "!", "#"):
                    what = f"“{clause.text.strip()[:80]}” was left out: it has no tag and colon."
                    meaning.remarks.append(("dropped", what, clause.line))
        for (kind, subject, _), clauses in definitions.items():
            yield Passage(subject, clauses, meaning.of(kind, subject, clauses))

    def _new_frame_missing(self, frame: Frame, clause: Clause) -> None:
        what = f"A second id in the frame of {frame.id}, and the lines below it, were left out."
        self.meaning.remarks.append(("dropped", what, clause.line))

    def declaration(self, frame: Frame) -> Triple:
        subject = self.subjects[frame]
        metadata = frame.kind == "Typedef" and subject in self.meaning.metadata
        kind = OWL.AnnotationProperty if metadata else DECLARED.get(frame.kind, OWL.Ontology)
        return subject, RDF.type, kind

    def of_frame(self, frame: Frame) -> Iterator[Triple]:
        """What a frame states just by being there."""
        yield self.declaration(frame)
        if frame.kind:
            subject, name, literal = self.subjects[frame], frame.id, self.names.interner.literal
            yield subject, IN_OWL.id, literal(name, None, None)
            if name in self.names.shorthands and not subject.startswith(self.names.local):
                yield subject, IN_OWL.shorthand, literal(name, None, None)
            for namespace in self.namespace if not frame.values("namespace") else ():
                yield subject, IN_OWL.hasOBONamespace, literal(unescaped(namespace), None, None)

    def statements(self) -> list[Statement]:
        found, embedded = self._stated
        return [*found, *embedded, *map(Statement, self.implied())]

    def implied(self) -> list[Triple]:
        return implied_declarations(*self._stated)

    @cached_property
    def _stated(self) -> tuple[list[Statement], list[Statement]]:
        """The statements of frames and clauses, and those of ``owl-axioms``."""
        found = [Statement(triple) for frame in self.subjects for triple in self.of_frame(frame)]
        embedded: list[Statement] = []
        for _, clauses, statements in self.passages:
            (embedded if clauses[0].tag == "owl-axioms" else found).extend(statements)
        return found, embedded


def implied_declarations(
    statements: Iterable[Statement], embedded: Iterable[Statement] = ()
) -> list[Triple]:
    """OBO needs no declarations, and OWL does: these are for what is used without one.

    The ``embedded`` statements, of ``owl-axioms``, bring their own declarations.
    """
    kinds: dict[str, str] = {}
    declared = {c[0] for c, _ in embedded if isinstance(c, tuple) and c[1] == RDF.type}
    annotating = set()

    def visit(annotations: Annotations) -> None:
        for predicate, _, inner in annotations:
            annotating.add(predicate)
            visit(inner)

    below = []
    for claim, annotations in statements:
        if annotations:
            visit(annotations)
        if isinstance(claim, tuple):
            s, p, o = claim
            annotating.add(p)
            if p == RDF.type:
                declared.add(s)
            elif p in _OF_CLASSES or (p in (RDFS.domain, RDFS.range) and s not in annotating):
                kinds[o] = OWL.Class
            elif p in _OF_RELATIONS:
                below.append((s, o))
            elif p in (IN_OWL.inSubset, IN_OWL.hasScope):
                annotating.add(o)
            if o == OWL.AnnotationProperty:
                annotating.add(s)
        else:
            kinds.update(_used_in(claim))
    for sub, sup in below:
        kinds.setdefault(sup, OWL.AnnotationProperty if sub in annotating else OWL.ObjectProperty)
    kinds = dict.fromkeys(sorted(annotating), OWL.AnnotationProperty) | kinds
    fresh = (iri for iri in kinds if iri not in declared and is_iri(iri) and not is_built_in(iri))
    return [(iri, RDF.type, kinds[iri]) for iri in fresh]


def _used_in(claim: Claim) -> Iterator[tuple[str, str]]:
    if isinstance(claim, ax.PropertyChain):
        yield from ((named(step), OWL.ObjectProperty) for step in claim.steps)
    elif isinstance(claim, ax.SubClassOf | ax.EquivalentClasses):
        for part in (inner for side in claim.parts for inner in walk(side)):
            if isinstance(part, str):
                yield part, OWL.Class
            elif role := getattr(part, "property", None):
                yield named(role), OWL.ObjectProperty
