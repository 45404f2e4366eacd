"""A definition in plain words. Where it goes by silence, the words say "known" or "recorded"."""

import re

from workbench.core.words import counted, split_name, with_article
from workbench.ontology.axioms.text import BOUNDS
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    Facets,
    Inverse,
    Not,
    Only,
    Or,
    Property,
    Some,
    Value,
    is_data_property,
    named,
)
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDFS, lexical, local_name
from workbench.reasoning.phrases import class_of_values, limits_in_words

_VERB = re.compile(r"[a-z]+[^sui\W]s\b")
_PREPOSITION = re.compile(r".* (by|of|in|on|to|at|with|for|from)")


def in_words(onto: Ontology, expression: Expression, scope: str = "") -> str:
    """A noun phrase for a member of a learned expression, all of whom are in the class ``scope``.

    >>> onto = Ontology.from_triples([("x:ann", "x:hasVisit", "x:v1")])
    >>> in_words(onto, And(("x:Patient", Count("x:hasVisit", "min", 2, "x:Emergency"))))
    'A Patient that has at least 2 visits that each are an Emergency.'
    """
    first = expression.parts[0] if isinstance(expression, And) else expression
    if scope and not isinstance(first, str):
        expression = And((scope, expression))
    text = _Words(onto).noun(expression, top=True)
    return f"{text[0].upper()}{text[1:]}."


def claim(onto: Ontology, expression: Expression) -> str:
    """What an expression says of a member, beginning with a verb."""
    return _Words(onto).claim(expression)


class _Words:
    def __init__(self, onto: Ontology) -> None:
        self.onto = onto

    def noun(self, expression: Expression, top: bool = False) -> str:
        match expression:
            case OWL.Thing:
                return "anything" if top else "something"
            case str(iri):
                return with_article(label(self.onto, iri))
            case And((str(kind), *rest)):
                said = rest[0] if len(rest) == 1 else And(tuple(rest))
                return f"{self.noun(kind)} that {self._clause(said, top)}"
        return f"{self.noun(OWL.Thing, top)} that {self._clause(expression, top)}"

    def claim(self, expression: Expression) -> str:
        match expression:
            case str():
                return f"is {self.noun(expression)}"
            case And() | Or():
                return self._joined(expression)
            case Not(str() as kind):
                return f"is not known to be {self.noun(kind)}"
            case Not(Some() | Value() as part):
                return f"is not known to {_inflected(self.claim(part), 'be')}"
            case Some(str(role), filler) if is_data_property(self.onto, role):
                return self._measured(role, filler)
            case Value(str(role), value) if is_data_property(self.onto, role):
                return f"has {self._quantity(role)} “{lexical(value)}”"
            case Value(role, value):
                verb, thing = self._verb(role)
                return f"{verb} {f'the {thing} ' if thing else ''}{label(self.onto, value)}"
            case Some() | Only() | Count():
                return self._linked(expression)
        raise AssertionError(f"No definition is learned with {expression}.")

    def _linked(self, restriction: Some | Only | Count) -> str:
        (verb, thing), filler = self._verb(restriction.property), restriction.filler or OWL.Thing
        several = isinstance(restriction, Count) and restriction.count != 1
        said = "" if filler == OWL.Thing else self._clause(filler, several=several)
        if isinstance(restriction, Count):
            kind = class_of_values(self.onto, restriction.property)
            noun = thing or (label(self.onto, kind) if kind else "thing")
            many = f"{BOUNDS[restriction.bound]} {counted(restriction.count, noun)}"
            many += " on record" * (restriction.bound != "min")
            return f"{verb} {many}" + (said and f" that {'each ' * several}{said}")
        if isinstance(restriction, Only):
            if thing:
                return f"has no {thing} on record except one that {said}"
            return f"{verb} nothing on record except {self.noun(filler)}"
        if thing:
            return f"{verb} {with_article(thing)}" + (said and f" that {said}")
        return f"{verb} {self.noun(filler)}"

    def _measured(self, role: str, data_range: Expression) -> str:
        quantity = self._quantity(role)
        if isinstance(data_range, Facets):
            return f"has {quantity} {limits_in_words(self.onto, role, data_range)}"
        if data_range == RDFS.Literal:
            return f"has a value for {quantity}"
        return f"has {quantity} “{label(self.onto, str(data_range))}”"

    def _joined(self, whole: And | Or, several: bool = False) -> str:
        """A part is set off where its own words could swallow those that follow."""
        *first, last = (self._clause(part, several=several) for part in whole.parts)
        said = (f"({text})" if " that " in text and text[0] != "(" else text for text in first)
        return (" and " if isinstance(whole, And) else " or ").join([*said, last])

    def _clause(self, expression: Expression, top: bool = False, several: bool = False) -> str:
        if isinstance(expression, And | Or):
            text = self._joined(expression, several)
            return text if top else f"({text})"
        return _inflected(self.claim(expression), "are") if several else self.claim(expression)

    def _name(self, role: str) -> str:
        text = label(self.onto, role)
        return " ".join(split_name(text)).lower() if text == local_name(role) else text

    def _quantity(self, role: str) -> str:
        return self._name(role).removeprefix("has ")

    def _verb(self, role: Property) -> tuple[str, str]:
        """The verb of a link, and the noun for its values if the property's name has one."""
        name = self._name(named(role))
        thing = name.removeprefix("has ") if name.startswith("has ") else ""
        if isinstance(role, Inverse):
            return f"is {with_article(thing)} of" if thing else f"is the “{name}” of", ""
        if thing:
            return "has", thing
        if _VERB.match(name) or name.startswith("is "):
            return name, ""
        return f"is {name}" if _PREPOSITION.fullmatch(name) else f"is linked by “{name}” to", ""


def _inflected(claim: str, be: str) -> str:
    """A claim with its verb in the plain form, and with ``be`` for "is"."""
    verb, rest = claim.split(" ", 1)
    plain = {"has": "have", "is": be}.get(verb) or _infinitive(verb)
    return f"{plain} {rest}"


def _infinitive(verb: str) -> str:
    return (
        re.sub(r"(?<=[^aeiou]{2})ies$", "y", verb)
        if verb.endswith("ies")
        else re.sub(r"(?:(?<=ch|sh|ss)|(?<=[xo]))es$|s$", "", verb)
    )
