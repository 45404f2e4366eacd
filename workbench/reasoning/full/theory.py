"""The axioms that are read classically, and the part of them that bears on some names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench.fuzzy.labels import axiom_degree, fuzzy_layer
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import assertions, axioms
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    HasSelf,
    Or,
    Some,
    Value,
    is_data_property,
    named,
)
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDF, RDFS, XSD, is_built_in

FACTS = (
    ax.ClassAssertion,
    ax.PropertyAssertion,
    ax.NegativeAssertion,
    ax.SameIndividual,
    ax.DifferentIndividuals,
)
_UNIVERSAL = OWL.Thing, OWL.topObjectProperty, OWL.topDataProperty


@dataclass(frozen=True, eq=False)
class Theory:
    """Axioms, with which of their names are ``data`` properties and ``vague`` datatypes."""

    axioms: list[ax.Axiom]
    data: frozenset[str] = frozenset()
    vague: frozenset[str] = frozenset()

    def of(self, chosen: Iterable[ax.Axiom]) -> "Theory":
        return replace(self, axioms=list(chosen))

    def __add__(self, other: "Theory") -> "Theory":
        return Theory(self.axioms + other.axioms, self.data | other.data, self.vague | other.vague)

    def module(self, names: Iterable[str], facts: bool = True) -> "Theory":
        """The axioms that anything entailed about these names can rest on, nearest first.

        An axiom that is true once all other names are empty is left out (Cuenca Grau and others,
        2008). Without ``facts``, assertions come in only with an individual that is reached.
        """
        pending, seen = [*_UNIVERSAL, *names], set[str]()
        taken: dict[int, None] = {}
        always = [i for i in self._waiting[""] if facts or not isinstance(self.axioms[i], FACTS)]

        def take(places: Iterable[int]) -> None:
            for place in places:
                if place not in taken and _bites(self.axioms[place], seen):
                    taken[place] = None
                    pending.extend(self.signatures[place])

        for place, name in enumerate(pending):
            if name not in seen:
                seen.add(name)
                take(self._waiting.get(name, ()))
            if place == len(pending) - 1:
                take(always)
                always = []
        return self.of(self.axioms[place] for place in taken)

    def touched_by(self, changed: Iterable[ax.Axiom]) -> set[str] | None:
        """The names whose module may hold one of these axioms; None if that could be any."""
        pending = [name for axiom in changed for name in _triggers(axiom)]
        users, seen = defaultdict(list), set(pending)
        for place, names in enumerate(self.signatures):
            for name in names:
                users[name].append(place)
        for name in pending:
            for place in users.get(name, ()):
                if not isinstance(axiom := self.axioms[place], (*FACTS, ax.DisjointClasses)):
                    new = [other for other in _triggers(axiom) if other not in seen]
                    seen.update(new)
                    pending += new
        return None if "" in seen or not seen.isdisjoint(_UNIVERSAL) else seen

    def loosened(self) -> "Theory":
        """A theory that has a model just if this one has, and is far easier to search.

        A tableau decides of every individual whether it fits a definition. But where the defined
        class is otherwise only given members and subclasses, any model can take in all who fit
        afterwards. So it is enough that those who are put in the class fit.
        """
        if not any(isinstance(axiom, ax.EquivalentClasses) for axiom in self.axioms):
            return self
        uses, filled = Counter(name for names in self.signatures for name in names), Counter[str]()
        for axiom in self.axioms:
            match axiom:
                case ax.ClassAssertion(_, str(kind)) | ax.SubClassOf(_, str(kind)):
                    filled[kind] += 1

        def one_way(axiom: ax.Axiom) -> list[ax.Axiom]:
            if isinstance(axiom, ax.EquivalentClasses):
                for name, meaning in ((axiom.first, axiom.second), (axiom.second, axiom.first)):
                    own = isinstance(name, str) and not is_built_in(name)
                    if own and uses[str(name)] == filled[str(name)] + 1:
                        return [ax.SubClassOf(name, meaning)] if filled[str(name)] else []
            return [axiom]

        return self.of(kept for axiom in self.axioms for kept in one_way(axiom))

    @cached_property
    def schema(self) -> "Theory":
        """Without the facts about individuals."""
        return self.of(axiom for axiom in self.axioms if not isinstance(axiom, FACTS))

    @cached_property
    def signatures(self) -> list[list[str]]:
        return [signature(axiom) for axiom in self.axioms]

    @cached_property
    def _waiting(self) -> dict[str, list[int]]:
        """For each name, the axioms that it may bring in. Those under "" need none."""
        waiting = defaultdict(list)
        for place, axiom in enumerate(self.axioms):
            for name in _triggers(axiom):
                waiting[name].append(place)
        return waiting


@per_ontology
def theory_of(onto: Ontology) -> Theory:
    """Every statement that holds in full. A fuzzy datatype is a set of values that is not known."""
    stated = [*axioms(onto), *assertions(onto)]
    impossible = onto.triples(p=RDF.type, o=OWL.Nothing)
    stated += [ax.ClassAssertion(t[0], OWL.Nothing, origin=t) for t in impossible]
    for never in (OWL.bottomObjectProperty, OWL.bottomDataProperty):
        stated += [ax.PropertyAssertion(*t, origin=t) for t in onto.triples(p=never)]
    return _in_full(onto, stated)


@per_ontology
def schema_of(onto: Ontology) -> Theory:
    """The same without the facts about individuals, which it does not take the time to read."""
    return _in_full(onto, [axiom for axiom in axioms(onto) if not isinstance(axiom, FACTS)])


def _in_full(onto: Ontology, stated: list[ax.Axiom]) -> Theory:
    layer = fuzzy_layer(onto)
    if layer.degrees or layer.denials:
        stated = [axiom for axiom in stated if axiom_degree(onto, axiom) >= 1]
    data = {*onto.terms[entities(onto).data_properties], OWL.topDataProperty}
    data = {iri for iri in data if is_data_property(onto, iri) or iri in OWL}
    vague = frozenset(layer.datatypes)
    return Theory(list(dict.fromkeys(stated)), frozenset({*data, OWL.bottomDataProperty}), vague)


def parts_of(whole: Any) -> Iterator[Any]:
    """An axiom or expression, and all that it is made of, down to the names."""
    pending = [whole]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, tuple):
            pending += part
        elif not isinstance(part, str):
            pending += [getattr(part, name) for name in getattr(part, "__match_args__", ())]


def is_plain(axiom: Any) -> bool:
    """Whether it puts one named class under another, as most axioms do."""
    return type(axiom) is ax.SubClassOf and type(axiom.sub) is type(axiom.sup) is str


def _is_existential(axiom: Any) -> bool:
    """Whether it says that a named class has a link to another, as most of the rest do."""
    if type(axiom) is not ax.SubClassOf or type(link := axiom.sup) is not Some:
        return False
    return type(axiom.sub) is type(link.property) is type(link.filler) is str


def is_simple(axiom: Any) -> bool:
    """Whether it is of a form that mentions nothing but classes, datatypes and a property."""
    return is_plain(axiom) or _is_existential(axiom)


def signature(whole: Any) -> list[str]:
    """The classes, properties, individuals and defined datatypes that something mentions."""
    if is_plain(whole):
        return [whole.sub, whole.sup]
    if _is_existential(whole) and whole.sup.filler not in XSD:
        return [whole.sup.filler, whole.sup.property, whole.sub]
    return [
        part
        for part in parts_of(whole)
        if isinstance(part, str) and ":" in part and part[0] != '"' and part not in XSD
    ]


def is_empty(expression: Expression, seen: Any) -> bool:
    """Whether an expression is empty when every class and property that is not ``seen`` is."""
    match expression:
        case str(iri):
            return iri not in seen and iri not in (OWL.Thing, RDFS.Literal) and iri not in XSD
        case And(parts):
            return any(is_empty(part, seen) for part in parts)
        case Or(parts):
            return all(is_empty(part, seen) for part in parts)
        case Some(role, _) | Value(role, _) | HasSelf(role):
            return named(role) not in seen
        case Count(role, bound, count, _) if bound != "max" and count:
            return named(role) not in seen
    return False


def _premises(axiom: ax.Axiom) -> list[Expression] | None:
    match axiom:
        case ax.SubClassOf(sub, _) | ax.HasKey(sub, _):
            return [sub]
        case ax.EquivalentClasses(first, second):
            return [first, second]
        case ax.DisjointClasses(members):
            return list(members)
        case ax.DisjointUnion(whole, members):
            return [whole, *members]
    return None


def _bites(axiom: ax.Axiom, seen: set[str]) -> bool:
    if (premises := _premises(axiom)) is None:
        return True
    return sum(not is_empty(p, seen) for p in premises) > isinstance(axiom, ax.DisjointClasses)


def _triggers(axiom: ax.Axiom) -> list[str]:
    if type(axiom) is ax.SubClassOf and type(axiom.sub) is str:
        return [axiom.sub]
    if (premises := _premises(axiom)) is not None:
        return signature(tuple(premises)) + [""] * _bites(axiom, set())
    match axiom:
        case ax.Characteristic(_, ax.Trait.REFLEXIVE):
            return [""]
        case ax.Domain(role, _) | ax.Range(role, _) | ax.SubPropertyOf(role, _):
            return [named(role)]
        case ax.ClassAssertion(individual, _):
            return [individual, ""]
        case ax.PropertyAssertion(individual, _, value):
            return [individual, value, ""]
    return signature(axiom) + [""] * isinstance(axiom, FACTS)
