"""What an ontology's Fuzzy OWL 2 labels say (Bobillo and Straccia, 2011).

A label that cannot be used becomes a problem that names its entity, and the rest are kept.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from workbench import limits
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.fuzzy.concepts import AGGREGATES, Aggregate, FuzzyConcept, Modified, Nominal, bases
from workbench.fuzzy.markup import Element, parse_label, to_number
from workbench.fuzzy.membership import SHAPES, Degrees, Membership, Modifier
from workbench.ontology.axioms.model import (
    Axiom,
    DatatypeDefinition,
    EquivalentClasses,
    NegativeAssertion,
)
from workbench.ontology.axioms.reading import structural_axioms
from workbench.ontology.axioms.triples import ANNOTATED
from workbench.ontology.expressions import (
    And,
    Expression,
    Facets,
    read_expression,
    too_deep,
)
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology, Problem, per_ontology
from workbench.ontology.terms import OWL, XSD, is_blank, is_iri, lexical, local_name, number

LOGICS = ("zadeh", "lukasiewicz", "classical")
_CONCEPT_TYPES = ("modified", "weighted", "nominal", "qowa", *AGGREGATES)


@dataclass
class FuzzyLayer:
    """Everything by IRI. ``degrees[predicate][subject, object]`` grades a triple.

    ``denials`` grades the nodes of negative property assertions.
    """

    logic: str | None = None
    modifiers: dict[str, Modifier] = field(default_factory=dict)
    datatypes: dict[str, Membership] = field(default_factory=dict)
    concepts: dict[str, FuzzyConcept] = field(default_factory=dict)
    roles: dict[str, Modified] = field(default_factory=dict)
    degrees: dict[str, dict[tuple[str, str], float]] = field(default_factory=dict)
    denials: dict[str, float] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


@per_ontology
def fuzzy_layer(onto: Ontology) -> FuzzyLayer:
    """Read every label of an ontology."""
    return _LabelReader(onto).read()


def fuzzy_datatypes(onto: Ontology) -> dict[str, Membership]:
    return fuzzy_layer(onto).datatypes


def fuzzy_modifiers(onto: Ontology) -> dict[str, Modifier]:
    return fuzzy_layer(onto).modifiers


def label_problems(onto: Ontology) -> list[Problem]:
    return fuzzy_layer(onto).problems


def label_properties(onto: Ontology) -> list[str]:
    """The properties in use that carry labels, in whichever namespace."""
    predicates = onto.terms[np.flatnonzero(np.bincount(onto.p))]
    return [iri for iri in predicates if local_name(iri).lower() == "fuzzylabel"]


def stated_degrees(onto: Ontology, predicate: str) -> Degrees:
    """The degree of each of ``onto.pairs(predicate)``: 1 unless a label says otherwise."""
    subjects, objects = onto.pairs(predicate)
    degrees = np.ones(len(subjects))
    if graded := fuzzy_layer(onto).degrees.get(predicate):
        s, o = (onto.ids(terms).astype(np.int64) for terms in zip(*graded, strict=True))
        rows = np.searchsorted(subjects.astype(np.int64) << 32 | objects, s << 32 | o)
        degrees[rows] = list(graded.values())
    return degrees


def axiom_degree(onto: Ontology, axiom: Axiom) -> float:
    """The degree of an axiom that was read from ``onto``: 1 unless a label says otherwise."""
    layer, (s, p, o) = fuzzy_layer(onto), axiom.origin or ("", "", "")
    if isinstance(axiom, NegativeAssertion):
        return layer.denials.get(s, 1.0)
    return layer.degrees.get(p, {}).get((s, o), 1.0)


def numeric_range(expressions: Iterable[Expression]) -> tuple[float, float] | None:
    """The interval that data ranges leave between them, if they close it at both ends."""
    facets: list[tuple[str, str]] = []
    pending = list(expressions)
    while pending:
        match pending.pop():
            case And(parts):
                pending += parts
            case Facets(_, found):
                facets += found
    lows, highs = (
        [number(value) for facet, value in facets if facet.startswith(XSD[end])]
        for end in ("min", "max")
    )
    if lows and highs and np.isfinite(lows + highs).all() and max(lows) <= min(highs):
        return max(lows), min(highs)
    return None


@per_ontology
def datatype_definitions(onto: Ontology) -> dict[str, list[Expression]]:
    """The data ranges that each named datatype is stated to equal."""
    found: dict[str, list[Expression]] = {}
    for axiom in structural_axioms(onto):
        match axiom:
            # A datatype that only its label declares is read as a class.
            case DatatypeDefinition(iri, expression) | EquivalentClasses(str(iri), expression):
                found.setdefault(iri, []).append(expression)
    return found


class _LabelReader:
    def __init__(self, onto: Ontology) -> None:
        self.onto, self.layer = onto, FuzzyLayer()
        self.labels: dict[str, dict[str, Element]] = defaultdict(dict)
        self.stated = cache(lambda p: {(s, o) for s, _, o in onto.triples(p=p)})
        self.parts = [{s: o for s, _, o in onto.triples(p=part)} for part in ANNOTATED]

    def read(self) -> FuzzyLayer:
        self._collect()
        steps: dict[str, Callable[[str, Element], object]] = {
            "fuzzylogic": self._logic,
            "modifier": self._modifier,
            "datatype": self._datatype,
            "concept": self._concept,
            "role": self._role,
            "degree": self._degree,
        }
        for tag in (*steps, *sorted(self.labels.keys() - steps)):
            for subject, element in self.labels[tag].items():
                try:
                    if tag not in steps:
                        raise UnknownName("Fuzzy OWL 2 element", tag, steps)
                    if is_blank(subject) and tag not in ("fuzzylogic", "degree"):
                        raise WorkbenchError(f"A fuzzy {tag} needs a name, but has none.")
                    steps[tag](subject, element)
                except WorkbenchError as error:
                    self._report(subject, str(error))
        self._drop_cycles(self.layer.concepts)
        self._drop_cycles(self.layer.roles)
        return self.layer

    def _collect(self) -> None:
        parse = cache(lambda text: parse_label(lexical(text)))
        for predicate in label_properties(self.onto):
            for subject, _, text in self.onto.triples(p=predicate):
                try:
                    element = parse(text)
                except WorkbenchError as error:
                    self._report(subject, str(error))
                    continue
                if element.tag != "degree":
                    subject = self.parts[0].get(subject, subject)
                if self.labels[element.tag].setdefault(subject, element) != element:
                    self._report(subject, "It has two different labels; only one is used.")

    def _report(self, subject: str, reason: str) -> None:
        self.layer.problems.append(
            Problem("fuzzy label", self.parts[0].get(subject, subject), reason)
        )

    def _logic(self, subject: str, element: Element) -> None:
        logic = element["logic"].lower().replace("ł", "l")
        if logic not in LOGICS:
            raise UnknownName("logic", element["logic"], LOGICS)
        if self.layer.logic is None or subject == self.onto.iri:
            self.layer.logic = logic

    def _modifier(self, iri: str, element: Element) -> None:
        shape = element["type"].lower()
        names = {"linear": "c", "triangular": "abc"}.get(shape, "")
        self.layer.modifiers[iri] = Modifier(shape, tuple(map(element.number, names)), iri)

    def _datatype(self, iri: str, element: Element, depth: int = 0) -> Membership:
        if iri in self.layer.datatypes:
            return self.layer.datatypes[iri]
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep()
        shape = element["type"].lower().replace("-", "")
        if shape == "modified":
            name = self._named(iri, element["base"], self.labels["datatype"], "fuzzy datatype")
            base = self._datatype(name, self.labels["datatype"][name], depth + 1)
            found = replace(base, modifiers=(*base.modifiers, self._hedge(iri, element)), iri=iri)
        else:
            span = numeric_range(datatype_definitions(self.onto).get(iri, ()))
            parameters = tuple(map(element.number, SHAPES.get(shape, "")))
            found = Membership(shape, parameters, span, iri=iri)
            if span and not span[0] <= found.knots[0] <= found.knots[-1] <= span[1]:
                ends = f"{span[0]:g} to {span[1]:g}"
                self._report(iri, f"Its shape leaves its range, {ends}, so the range is ignored.")
                found = replace(found, range=None)
        self.layer.datatypes[iri] = found
        return found

    def _concept(self, iri: str, element: Element) -> None:
        spellings = {kind.lower(): kind for kind in _CONCEPT_TYPES}
        concept: FuzzyConcept
        match kind := spellings.get(element["type"].lower().replace("_", "")):
            case None:
                raise UnknownName("concept type", element["type"], _CONCEPT_TYPES)
            case "modified":
                base = self._entity(iri, element["base"], "classes")
                concept = Modified(self._hedge(iri, element), base)
            case "nominal":
                individual = self._entity(iri, element["individual"], "individuals")
                concept = Nominal(element.number("value"), individual)
            case _:
                names, weights = self._weighted_names(iri, kind, element)
                parts = tuple(self._entity(iri, name, "classes") for name in names)
                kind = {"weighted": "weightedSum", "qowa": "owa"}.get(kind, kind)
                concept = Aggregate(kind, tuple(weights), parts)
        self.layer.concepts[iri] = concept

    def _weighted_names(
        self, iri: str, kind: str, element: Element
    ) -> tuple[list[str], list[float]]:
        if kind.startswith("weighted"):
            terms = [element] if kind == "weighted" else element.children
            return [term["base"] for term in terms], [term.number("value") for term in terms]
        names = element.texts("names")
        if kind != "qowa":
            return names, [to_number(text, "weight") for text in element.texts("weights")]
        name = self._named(iri, element["quantifier"], self.layer.datatypes, "fuzzy datatype")
        steps = self.layer.datatypes[name](np.linspace(0, 1, len(names) + 1))
        return names, np.diff(steps).tolist()

    def _role(self, iri: str, element: Element) -> None:
        if element["type"].lower() != "modified":
            raise UnknownName("role type", element["type"], ["modified"])
        base = self._entity(iri, element["base"], "object_properties", "data_properties")
        self.layer.roles[iri] = Modified(self._hedge(iri, element), base)

    def _degree(self, node: str, element: Element) -> None:
        degree = element.number("value")
        if not 0 <= degree <= 1:
            raise WorkbenchError(f"A degree must lie between 0 and 1, not at {degree:g}.")
        s, p, o = (part.get(node) for part in self.parts)
        if not (s and p and o):
            if not self.onto.value(node, OWL.assertionProperty):
                raise WorkbenchError("A degree must annotate an assertion or an inclusion.")
            self.layer.denials[node] = degree
            return
        pairs = [(s, o)] if (s, o) in self.stated(p) else self._copies(s, p, o)
        if not pairs:
            raise WorkbenchError("The degree annotates a statement that the ontology lacks.")
        graded = self.layer.degrees.setdefault(p, {})
        for pair in pairs:
            graded[pair] = max(degree, graded.get(pair, 0))

    def _copies(self, s: str, p: str, o: str) -> list[tuple[str, str]]:
        """Some writers annotate a copy of an axiom's expressions, not the axiom's own nodes."""

        def meaning(*terms: str) -> list[Expression]:
            return [read_expression(self.onto, t) if is_blank(t) else t for t in terms]

        rows = self.onto.triples(None if is_blank(s) else s, p, None if is_blank(o) else o)
        wanted = meaning(s, o)
        return [
            (a, b) for a, _, b in rows if is_blank(a) == is_blank(s) and meaning(a, b) == wanted
        ]

    def _hedge(self, iri: str, element: Element) -> Modifier:
        modifiers = self.layer.modifiers
        return modifiers[self._named(iri, element["modifier"], modifiers, "modifier")]

    def _named(self, user: str, name: str, known: dict[str, Any], kind: str) -> str:
        for iri in _spellings(user, name):
            if iri in known:
                return iri
        for iri in known:
            if local_name(iri) == _fragment(name):
                return iri
        raise UnknownName(kind, name, map(local_name, known))

    def _entity(self, user: str, name: str, *kinds: str) -> str:
        for iri in _spellings(user, name):
            if is_iri(iri) and self.onto.id(iri) >= 0:
                return iri
        return resolve(self.onto, _fragment(name), *kinds)

    def _drop_cycles(self, defined: dict[str, Any]) -> None:
        while True:
            try:
                return TopologicalSorter({k: bases(v) for k, v in defined.items()}).prepare()
            except CycleError as error:
                circle = error.args[1][1:]
                for iri in circle:
                    del defined[iri]
                    names = listing(map(local_name, circle))
                    self._report(iri, f"It is defined in terms of itself, through {names}.")


def _spellings(user: str, name: str) -> tuple[str, str]:
    """A name as a whole IRI, and as a neighbour of the entity whose label uses it."""
    return name.strip("<>"), user.removesuffix(local_name(user)) + _fragment(name)


def _fragment(name: str) -> str:
    """fuzzyDL's exporter puts names in a namespace of its own, whatever the ontology's is."""
    return name.strip("<>").rpartition("#")[2]
