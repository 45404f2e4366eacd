"""One axiom typed in Manchester syntax, as ``axioms.text.manchester`` writes it.

A label may hold words such as "Type" or "is", so every way to cut the text is tried.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

from workbench.core.errors import WorkbenchError, listing
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import Inverse, is_data_property
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester.parsing import BadExpression, Parser, Token, tokenised
from workbench.ontology.terms import local_name

_Form = tuple[Callable[..., ax.Axiom], str, str]
_BETWEEN: dict[str, list[_Form]] = {
    "SubClassOf": [(ax.SubClassOf, "class", "class")],
    "EquivalentTo": [
        (ax.EquivalentClasses, "class", "class"),
        (ax.EquivalentProperties, "role", "role"),
        (ax.DatatypeDefinition, "datatype", "range"),
    ],
    "DisjointWith": [
        (lambda *pair: ax.DisjointClasses(pair), "class", "class"),
        (lambda *pair: ax.DisjointProperties(pair), "role", "role"),
    ],
    "DisjointUnionOf": [(ax.DisjointUnion, "name", "class,")],
    "SubPropertyOf": [(ax.SubPropertyOf, "role", "role"), (ax.PropertyChain, "chain", "link")],
    "SubPropertyChain": [(lambda sup, steps: ax.PropertyChain(steps, sup), "link", "chain")],
    "InverseOf": [(ax.InverseProperties, "link", "link")],
    "Domain": [(ax.Domain, "role", "class")],
    "Range": [(ax.Range, "link", "class"), (ax.Range, "attribute", "range")],
    "is": [(ax.Characteristic, "role", "trait")],
    "HasKey": [(ax.HasKey, "class", "role,")],
    "Type": [(ax.ClassAssertion, "individual", "class")],
    "SameAs": [(ax.SameIndividual, "individual", "individual")],
    "DifferentFrom": [(lambda *pair: ax.DifferentIndividuals(pair), "individual", "individual")],
}
"""What a keyword makes of what stands before and after it. A comma marks a list."""
_BY_WORD = {word.lower(): forms for word, forms in _BETWEEN.items()}
_BY_WORD |= {"types": _BETWEEN["Type"], "characteristics": _BETWEEN["is"]}
_BEFORE: dict[str, tuple[Callable[..., ax.Axiom], str]] = {
    "disjointclasses": (ax.DisjointClasses, "class,"),
    "disjointproperties": (ax.DisjointProperties, "role,"),
    "differentindividuals": (ax.DifferentIndividuals, "individual,"),
}
_TRAITS = {trait.lower(): trait for trait in ax.Trait}
_LONGEST_FACT = 40
_Part = tuple[str, int, int]


def parse_axiom(onto: Ontology, text: str) -> ax.Axiom:
    """Read an axiom, such as ``Owner SubClassOf owns some Animal`` or ``ann owns rex``.

    >>> from workbench.ontology.terms import RDFS
    >>> onto = Ontology.from_triples([("urn:x:Dog", RDFS.subClassOf, "urn:x:Animal")])
    >>> parse_axiom(onto, "Animal DisjointWith: Dog")
    DisjointClasses(members=('urn:x:Animal', 'urn:x:Dog'))
    """
    text = str(text).encode(errors="replace").decode()
    tokens = tokenised(text)
    faults: list[BadExpression] = []
    for cuts in (_at_keywords(tokens), _as_facts(tokens)):
        found: dict[ax.Axiom, int] = {}
        for make, parts in cuts:
            reader = _PartReader(onto, text, tokens)
            try:
                axiom = make(*[reader.part(*part) for part in parts])
                found[axiom] = reader.loose
            except BadExpression as fault:
                faults += [fault] if len(parts) < 3 else []  # A fact has no one place to cut.
        if best := [axiom for axiom, loose in found.items() if loose == min(found.values())]:
            if len(best) > 1:
                raise WorkbenchError(f"{text!r} can be read in two ways. Write its names as IRIs.")
            return best[0]
    if faults:
        raise max(faults, key=lambda fault: fault.position)
    words = listing([word for word in _BETWEEN if word != "is"], "or")
    raise WorkbenchError(
        f"{text!r} is not an axiom. Write an individual, a property and a value that the ontology "
        f"knows, or join two parts with {words}."
    )


def _at_keywords(tokens: list[Token]) -> Iterator[tuple[Callable[..., ax.Axiom], list[_Part]]]:
    end = len(tokens) - 1
    for place, token in enumerate(tokens):
        word = token.text.lower().removesuffix(":") if token.kind == "word" else ""
        if place == 0 and word in _BEFORE:
            yield _BEFORE[word][0], [(_BEFORE[word][1], 1, end)]
        if place == 0 and word in _TRAITS:
            yield partial(ax.Characteristic, trait=_TRAITS[word]), [("role", 1, end)]
        for make, left, right in _BY_WORD.get(word, ()) if place else ():
            yield make, [(left, 0, place), (right, place + 1, end)]


def _as_facts(tokens: list[Token]) -> Iterator[tuple[Callable[..., ax.Axiom], list[_Part]]]:
    end = len(tokens) - 1
    for verb, value in combinations(range(1, min(end, _LONGEST_FACT)), 2):
        denied = tokens[verb].kind == "not"
        kind = ax.NegativeAssertion if denied else ax.PropertyAssertion
        for role, target in (("link", "individual"), ("attribute", "value")):
            yield (
                kind,
                [("individual", 0, verb), (role, verb + denied, value), (target, value, end)],
            )


class _PartReader(Parser):
    """``loose`` counts the names that fit only if letter case is ignored."""

    def __init__(self, onto: Ontology, text: str, tokens: list[Token]) -> None:
        super().__init__(onto, text, tokens)
        self.all, self.loose = tokens, 0

    def part(self, kind: str, start: int, stop: int) -> Any:
        tokens = [*self.all[start:stop], Token("end", "", self.all[stop].start)]
        if kind == "chain":
            tokens = [t._replace(kind=",") if t[:2] == ("word", "o") else t for t in tokens]
        self.tokens, self.place = tokens, 0
        if kind == "chain" or kind.endswith(","):
            one = "link" if kind == "chain" else kind[:-1]
            found: Any = tuple(self.several(lambda: self._one(one)))
            if len(found) < 2 and kind != "role,":
                self.fail("Expected at least two.")
        else:
            found = self._one(kind)
        if self.next.kind == ",":
            self.fail(
                "Give one axiom at a time. For a group, write as in DisjointClasses: A, B, C."
            )
        self.expect("end", "'and', 'or' or the end" if kind in ("class", "range") else "the end")
        return found

    def _one(self, kind: str) -> Any:
        first = self.next
        match kind:
            case "class" | "range":
                return self.union(kind == "range", 1)
            case "individual" | "value":
                return self.member(kind == "value")
            case "name":
                return self.named_class(self.name("a class"))
            case "datatype":
                return self.entity(self.name("a datatype"), "datatypes")
            case "trait":
                word = self.name("a characteristic").text.lower().replace(" ", "")
                return _TRAITS.get(word) or self.fail(f"Expected {listing(ax.Trait, 'or')}.", first)
        role = self.role()
        data = not isinstance(role, Inverse) and is_data_property(self.onto, role)
        if kind != "role" and data != (kind == "attribute"):
            self.fail(f"Expected {'an object' if data else 'a data'} property.", first)
        return role

    def entity(self, name: Token, *kinds: str) -> str:
        iri = super().entity(name, *kinds)
        self.loose += name.text not in (local_name(iri), label(self.onto, iri))
        return iri
