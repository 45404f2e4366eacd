"""A theory in the functional syntax that rustdl decides: without data, keys or nameless things."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count, product
from typing import Any

from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    Facets,
    HasSelf,
    Inverse,
    Not,
    OneOf,
    Only,
    Or,
    Property,
    Some,
    Value,
    named,
)
from workbench.ontology.terms import OWL, RDFS, XSD, datatype_of, is_iri, is_literal
from workbench.reasoning.full.data import NOTHING, Family, either_way, joined
from workbench.reasoning.full.keys import inferable, notable_literals, sharing
from workbench.reasoning.full.theory import FACTS, Theory, is_empty, parts_of, signature
from workbench.reasoning.full.values import datum, ill_typed, known

THING, OBJECT = "owl:Thing", "<x:object>"
_COUNTS = {"min": "Min", "max": "Max", "exactly": "Exact"}
_RELATING = ax.SubPropertyOf, ax.EquivalentProperties, ax.DisjointProperties
_UNIQUE = ax.Trait.FUNCTIONAL, ax.Trait.INVERSE_FUNCTIONAL
_TOPS = OWL.topObjectProperty, OWL.topDataProperty
_MOST_KEY_VALUES = 200
_MOST_APART, _GROUP = 100, 16


class Translation:
    """``text`` has a model if the theory has; the reverse holds if ``partly_used`` is empty.

    ``classes`` gives the name in the text of each class, ``wanted`` or mentioned.
    """

    def __init__(self, theory: Theory, wanted: Any = ()) -> None:
        self.theory, self._numbers = theory, count()
        self.classes: dict[str, str] = {}
        self.partly_used: dict[ax.Axiom, str] = {}
        self._shorthands: dict[str, str] = {}
        self._choices: dict[str, None] = {}
        self._roles: dict[str, str] = {}
        self._individuals: dict[str, str] = {}
        self._opaque: dict[object, str] = defaultdict(self._fresh)
        self._families: dict[str, Family] = {}
        self._definitions: dict[str, Expression] = {}
        self._values: list[tuple[str, str, str]] = []
        self._keys = [a for a in theory.axioms if type(a) is ax.HasKey]
        self._relate()
        self._guarded, self._general = bool(self._families or self._keys), False
        lines: list[str] = []
        for axiom in theory.axioms:
            self._axiom = axiom
            lines += self._lines(axiom)
        for key in self._keys:
            self._axiom = key
            lines += self._key(key)
        lines += [f"Declaration(Class({self._class(iri)}))" for iri in [*wanted, *self.classes]]
        lines += [*self._data(), *self._built_in(), *self._choices]
        lines += [_equivalence(name, text) for text, name in self._shorthands.items()]
        self.text = "\n".join([f"Prefix(owl:=<{OWL}>)", "Ontology(", *_without_twins(lines), ")"])

    def _fresh(self) -> str:
        return f"<x:{next(self._numbers)}>"

    def _name(self, names: dict[str, str], iri: str) -> str:
        return names.get(iri) or names.setdefault(iri, self._fresh())

    def _relate(self) -> None:
        data, groups = self.theory.data, dict[str, set[str]]()
        for axiom, names in zip(self.theory.axioms, self.theory.signatures, strict=True):
            if type(axiom) is ax.DatatypeDefinition and axiom.datatype not in self.theory.vague:
                self._definitions[axiom.datatype] = axiom.expression
            for name in data.intersection(names):
                groups.setdefault(name, {name})
            if isinstance(axiom, _RELATING) and data.issuperset(names):
                group = set().union(*(groups[name] for name in names))
                groups |= dict.fromkeys(group, group)
        for name in sorted(groups):
            self._families[name] = self._families.get(min(groups[name])) or Family(self._fresh)
            self._families[name].roles[self._role(name)] = None
        for axiom in self.theory.axioms:
            if type(axiom) is ax.DisjointProperties and axiom.members[0] in data:
                self._families[named(axiom.members[0])].apart += [[*map(self._role, axiom.members)]]

    def _role(self, role: Property) -> str:
        name = self._name(self._roles, named(role))
        return f"ObjectInverseOf({name})" if isinstance(role, Inverse) else name

    def _individual(self, term: str) -> str:
        return self._name(self._individuals, term)

    def _class(self, expression: Expression) -> str:
        match expression:
            case str(iri) if iri not in XSD:
                built_in = THING if iri == OWL.Thing else NOTHING if iri == OWL.Nothing else ""
                return built_in or self._name(self.classes, iri)
            case And(parts):
                return joined("ObjectIntersectionOf", [*map(self._class, parts)], THING)
            case Or(parts):
                return joined("ObjectUnionOf", [*map(self._class, parts)], NOTHING)
            case Not(Count(role, bound, number, kind)):  # rustdl misses clashes of a denied count.
                fewer = [Count(role, "max", number - 1, kind)] * (bound != "max" and number > 0)
                more = [Count(role, "min", number + 1, kind)] * (bound != "min")
                return self._class(Or((*fewer, *more)))
            case Not(part):
                return f"ObjectComplementOf({self._class(part)})"
            case OneOf(members) if not any(map(is_literal, members)):
                listed = " ".join(map(self._individual, members))
                return f"ObjectOneOf({listed})" if members else NOTHING
            case HasSelf(role):
                return f"ObjectHasSelf({self._role(role)})"
            case Value(role, value):
                return self._class(Some(role, OneOf((value,))))
            case Some(role, filler) | Only(role, filler):
                word = "Some" if isinstance(expression, Some) else "All"
                end = self._end(role, filler)
                if role == OWL.topDataProperty and word == "All" and end != THING:
                    return NOTHING
                return f"Object{word}ValuesFrom({self._role(role)} {end})"
            case Count(role, bound, number, kind):
                self._counted(role, number + (bound != "min"))
                end = self._named(self._end(role, kind or OWL.Thing))
                if end not in (THING, NOTHING):
                    self._choose(self._role(role), end)
                return f"Object{_COUNTS[bound]}Cardinality({number} {self._role(role)} {end})"
        return self._unknown(expression, "A data range stands where a class should.")

    def _named(self, text: str) -> str:
        """rustdl counts more surely in a class that has a name."""
        return self._name(self._shorthands, text) if "(" in text else text

    def _choose(self, role: str, kind: str) -> None:
        """rustdl miscounts unless it is made to settle which ends of a link are of the kind."""
        self._choices[f"ObjectPropertyRange({role} {either_way(kind)})"] = None

    def _counted(self, role: Property, number: int) -> None:
        if family := self._families.get(named(role)):
            family.most = max(family.most, number)

    def _end(self, role: Property, filler: Expression) -> str:
        family = self._families.get(named(role))
        if role == OWL.topDataProperty:
            self.partly_used[self._axiom] = "owl:topDataProperty is applied only in part."
        return self._range(family, filler, ()) if family else self._class(filler)

    def _range(self, family: Family, values: Any, within: tuple[str, ...]) -> str:
        match values:
            case RDFS.Literal | OWL.Thing:
                return THING
            case str(iri) if iri in self._definitions and iri not in within:
                return self._range(family, self._definitions[iri], (*within, iri))
            case And(parts) | Or(parts):
                word = "ObjectIntersectionOf" if isinstance(values, And) else "ObjectUnionOf"
                return joined(word, [self._range(family, part, within) for part in parts], THING)
            case Not(part):
                return f"ObjectComplementOf({self._range(family, part, within)})"
            case Facets(base, facets) if len(facets) > 1 and not known(values):
                return self._range(family, And(tuple(Facets(base, (f,)) for f in facets)), within)
            case str() | Facets() | OneOf() if known(values):
                return family.range(values)
            case str():
                return self._opaque[values]
            case Facets(base, _):
                rest = self._unknown(
                    values, "One of its facets, such as a pattern, is not applied."
                )
                return f"ObjectIntersectionOf({self._range(family, base, within)} {rest})"
        return self._unknown(values, "It has values of a datatype that OWL 2 does not know.")

    def _unknown(self, part: object, reason: str) -> str:
        self.partly_used[self._axiom] = reason
        return self._opaque[part]

    def _premise(self, expression: Expression) -> str:
        """What holds of everything must not reach the objects that stand for values."""
        if self._guarded and not is_empty(expression, ()) and not isinstance(expression, OneOf):
            self._general = True
            return f"ObjectIntersectionOf({OBJECT} {self._class(expression)})"
        return self._class(expression)

    def _lines(self, axiom: ax.Axiom) -> Iterator[str]:
        kind, premise = self._class, self._premise
        match axiom:
            case ax.SubClassOf(sub, sup):
                yield f"SubClassOf({premise(sub)} {kind(sup)})"
            case ax.EquivalentClasses(first, second):
                yield _equivalence(premise(first), premise(second))
            case ax.DisjointClasses((first, second)) if first == second:
                yield f"SubClassOf({premise(first)} {NOTHING})"
            case ax.DisjointClasses(members) if len(members) > 1:
                yield from self._apart([*map(premise, members)])
            case ax.DisjointUnion(whole, members):
                yield from self._lines(ax.EquivalentClasses(whole, Or(members)))
                yield from self._lines(ax.DisjointClasses(members))
            case _ if isinstance(axiom, FACTS):
                yield from self._fact(axiom)
            case _:
                yield from self._of_properties(axiom)

    def _apart(self, kinds: list[str]) -> Iterator[str]:
        """rustdl makes an axiom of each pair, so a long list is put under a few new classes."""
        while len(kinds) > _MOST_APART:
            groups = [kinds[at : at + _GROUP] for at in range(0, len(kinds), _GROUP)]
            kinds = [self._fresh() for _ in groups]
            for group, whole in zip(groups, kinds, strict=True):
                yield from (f"SubClassOf({kind} {whole})" for kind in group)
                yield from self._apart(group)
        if len(kinds) > 1:
            yield f"DisjointClasses({' '.join(kinds)})"

    def _of_properties(self, axiom: ax.Axiom) -> Iterator[str]:
        kind, role = self._class, self._role
        match axiom:
            case ax.SubPropertyOf(sub, sup) if sup not in _TOPS:
                yield f"SubObjectPropertyOf({role(sub)} {role(sup)})"
            case ax.PropertyChain(steps, sup):
                chain = joined("ObjectPropertyChain", [*map(role, steps)], "")
                yield f"SubObjectPropertyOf({chain} {role(sup)})"
            case ax.EquivalentProperties(first, second):
                yield f"SubObjectPropertyOf({role(first)} {role(second)})"
                yield f"SubObjectPropertyOf({role(second)} {role(first)})"
            case ax.InverseProperties(first, second):
                yield f"InverseObjectProperties({role(first)} {role(second)})"
            case ax.DisjointProperties((first, second)) if first == second:
                yield f"ObjectPropertyDomain({role(first)} {NOTHING})"
            case ax.DisjointProperties(members) if len(members) > 1:
                yield f"DisjointObjectProperties({' '.join(map(role, members))})"
            case ax.Domain(prop, end):
                yield f"ObjectPropertyDomain({role(prop)} {kind(end)})"
            case ax.Range(prop, end):
                yield f"ObjectPropertyRange({role(prop)} {self._end(prop, end)})"
            case ax.Characteristic(prop, ax.Trait.REFLEXIVE) if self._guarded:
                yield from self._lines(ax.SubClassOf(OWL.Thing, HasSelf(prop)))
            case ax.Characteristic(prop, ax.Trait.INVERSE_FUNCTIONAL) if prop in self._families:
                self._keys.append(ax.HasKey(OWL.Thing, (prop,), origin=axiom.origin))
            case ax.Characteristic(prop, trait):
                self._counted(prop, int(trait in _UNIQUE))
                yield f"{trait}ObjectProperty({role(prop)})"

    def _fact(self, axiom: ax.Axiom) -> Iterator[str]:
        kind, role, one = self._class, self._role, self._individual
        match axiom:
            case ax.ClassAssertion(individual, expression):
                yield f"ClassAssertion({kind(expression)} {one(individual)})"
            case ax.PropertyAssertion(individual, prop, value) if prop in self._families:
                self._values.append((one(individual), role(prop), self._value(axiom)))
            case ax.PropertyAssertion(individual, prop, value) if not is_literal(value):
                yield f"ObjectPropertyAssertion({role(prop)} {one(individual)} {one(value)})"
            case ax.PropertyAssertion():
                self.partly_used[axiom] = "It gives a data value to an object property."
            case ax.NegativeAssertion(individual, prop, value):
                yield from self._lines(ax.ClassAssertion(individual, Not(Value(prop, value))))
            case ax.SameIndividual(first, second) if first != second:
                yield f"SameIndividual({one(first)} {one(second)})"
            case ax.DifferentIndividuals(members) if len(set(members)) < len(members):
                yield f"ClassAssertion({NOTHING} {one(members[0])})"
            case ax.DifferentIndividuals(members) if len(members) > 1:
                yield f"DifferentIndividuals({' '.join(map(one, members))})"

    def _value(self, said: ax.PropertyAssertion) -> str:
        family, term = self._families[named(said.role)], said.value
        if not is_literal(term):
            return self._unknown(term, "It gives a data property an individual as its value.")
        if (value := datum(term)) is None:
            if datatype_of(term) in (XSD.dateTime, XSD.dateTimeStamp):
                self.partly_used[said] = "Its year lies outside 1 to 9999."
            elif datatype_of(term) not in self.theory.vague and said.role in self._compared:
                self.partly_used[said] = "Its value is of a datatype that OWL 2 does not know."
            return self._opaque[datatype_of(term)]
        return NOTHING if ill_typed(value) else family.value(said.individual, value, term)

    def _key(self, key: ax.HasKey) -> Iterator[str]:
        """A hub links to those who share the key's values, and allows one of the key's class."""
        groups, indirect = self._sharing[key]
        for group in groups:
            yield from self._at_most_one(group, [key.owner])
        everyone, roles = [x for x in self._individuals if is_iri(x)], [*map(named, key.keys)]
        linked = len(roles) > 1 or not self.theory.data.issuperset(roles)
        by_keys = any(map(any, self._sharing.values()))
        if len(everyone) < 2 or not (indirect or (linked and (by_keys or self._merging))):
            return
        literals = notable_literals(self._parts)
        options = [literals if role in self._families else everyone for role in roles]
        combinations = [*zip(range(_MOST_KEY_VALUES + 1), product(*options), strict=False)]
        if len(combinations) > _MOST_KEY_VALUES:
            self.partly_used[key] = "The key was applied only to values that are stated directly."
            return
        kinds = [And((key.owner, *map(Value, key.keys, values))) for _, values in combinations]
        yield from self._at_most_one(everyone, kinds)

    def _at_most_one(self, group: list[str], kinds: list[Any]) -> Iterator[str]:
        hub, link = self._fresh(), self._fresh()
        for member in group:
            yield f"ObjectPropertyAssertion({link} {hub} {self._individual(member)})"
        for kind in kinds:
            name = self._named(self._class(kind))
            yield f"ClassAssertion(ObjectMaxCardinality(1 {link} {name}) {hub})"

    @cached_property
    def _sharing(self) -> dict[ax.HasKey, tuple[list[list[str]], bool]]:
        return {key: (sharing(self.theory, key), inferable(self.theory, key)) for key in self._keys}

    @cached_property
    def _parts(self) -> list[Any]:
        return [part for axiom in self.theory.axioms for part in parts_of(axiom)]

    @cached_property
    def _compared(self) -> set[str]:
        """The properties whose values some axiom counts or tests."""
        plain = ax.PropertyAssertion, ax.Domain, ax.Range, ax.SubPropertyOf
        return set(signature(tuple(a for a in self.theory.axioms if not isinstance(a, plain))))

    @cached_property
    def _merging(self) -> bool:
        """Whether two names can turn out to be one individual, other than by a key."""
        return any(
            isinstance(part, ax.SameIndividual)
            or (isinstance(part, OneOf) and not any(map(is_literal, part.members)))
            or (isinstance(part, Count) and part.property not in self._families)
            or (getattr(part, "trait", None) in _UNIQUE and part.role not in self._families)
            for part in self._parts
        )

    def _data(self) -> Iterator[str]:
        filled: dict[str, str] = {}
        for family in dict.fromkeys(self._families.values()):
            merging = bool(family.most and self._values and (self._keys or self._merging))
            yield from family.meanings(merging, filled)
        for subject, role, value in self._values:
            end = filled.get(value, value)
            yield f"ClassAssertion(ObjectSomeValuesFrom({role} {end}) {subject})"

    def _built_in(self) -> Iterator[str]:
        for iri in {OWL.bottomObjectProperty, OWL.bottomDataProperty} & self._roles.keys():
            yield f"ObjectPropertyDomain({self._roles[iri]} {NOTHING})"
        if top := self._roles.get(OWL.topObjectProperty):
            yield f"SymmetricObjectProperty({top}) TransitiveObjectProperty({top})"
            centre = self._class(Value(OWL.topObjectProperty, "_:centre"))
            yield f"SubClassOf({self._premise(OWL.Thing)} {centre})"
        someone = self._individual("_:someone")
        yield f"ClassAssertion({THING} {someone})"
        if self._general:
            yield from (f"SubClassOf({name} {OBJECT})" for name in self.classes.values())
            yield from (f"ClassAssertion({OBJECT} {name})" for name in self._individuals.values())
            for iri, name in self._roles.items():
                yield f"ObjectPropertyDomain({name} {OBJECT})"
                if iri not in self._families:
                    yield f"ObjectPropertyRange({name} {OBJECT})"


def _equivalence(one: str, other: str) -> str:
    """Of a class that is defined as a complement, rustdl uses only one direction."""
    if any(side.startswith("ObjectComplementOf(") for side in (one, other)):
        return f"SubClassOf({one} {other}) SubClassOf({other} {one})"
    return f"EquivalentClasses({one} {other})"


def _without_twins(lines: list[str]) -> list[str]:
    """Of individuals that have the same classes and occur nowhere else, one stands for all."""
    kept, classes = [], defaultdict(list)
    for line in lines:
        if line.startswith("ClassAssertion("):
            start, _, individual = line[:-1].rpartition(" ")
            classes[individual].append(start)
        else:
            kept.append(line)
    if len(classes) > 1:
        starts = {start for own in classes.values() for start in own}
        linked = set(re.findall(r"<x:\d+>", "".join([*kept, *starts])))
        first = {x if x in linked else frozenset(own): x for x, own in classes.items()}
        classes = defaultdict(list, {x: classes[x] for x in first.values()})
    return kept + [f"{start} {x})" for x, own in classes.items() for start in own]
