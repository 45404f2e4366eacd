"""Whole files in Manchester syntax, by the W3C's note and with the OWL API's additions."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NoReturn

from workbench import limits
from workbench.core.errors import UnreadableFile
from workbench.core.reading import note
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.rules import Atom, Rule, Variable
from workbench.ontology.axioms.statements import (
    DECLARED_AS,
    NAMELESS,
    Annotation,
    Annotations,
    Claim,
    Statement,
    plain,
    statement_triples,
)
from workbench.ontology.expressions import Property, is_data_range, too_deep
from workbench.ontology.interning import Interner
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester.parsing import (
    BARE_LITERALS,
    FLOAT,
    KEYWORDS,
    SHORT_NAMES,
    TOKEN,
    Parser,
    Token,
    tokenised,
)
from workbench.ontology.terms import OWL, RDF, RDFS, STANDARD_PREFIXES, XSD

_FRAMES = {word.removeprefix("Named"): kind for word, kind in DECLARED_AS.items()}
_Make = Callable[[Any, Any], Claim]
_OF_PROPERTIES: dict[str, tuple[str, _Make]] = {
    "Domain": ("class", ax.Domain),
    "Characteristics": ("trait", ax.Characteristic),
    "SubPropertyOf": ("role", ax.SubPropertyOf),
    "SuperPropertyOf": ("role", lambda sup, sub: ax.SubPropertyOf(sub, sup)),
    "EquivalentTo": ("role", ax.EquivalentProperties),
    "DisjointWith": ("role", lambda *pair: ax.DisjointProperties(pair)),
}
_SECTIONS: dict[str, dict[str, tuple[str, _Make]]] = {
    "Class": {
        "SubClassOf": ("class", ax.SubClassOf),
        "SuperClassOf": ("class", lambda sup, sub: ax.SubClassOf(sub, sup)),
        "EquivalentTo": ("class", ax.EquivalentClasses),
        "DisjointWith": ("class", lambda *pair: ax.DisjointClasses(pair)),
        "DisjointUnionOf": ("classes", ax.DisjointUnion),
        "HasKey": ("keys", ax.HasKey),
        "Individuals": ("individual", lambda kind, member: ax.ClassAssertion(member, kind)),
    },
    "ObjectProperty": {
        **_OF_PROPERTIES,
        "Range": ("class", ax.Range),
        "InverseOf": ("role", ax.InverseProperties),
        "SubPropertyChain": ("chain", lambda sup, steps: ax.PropertyChain(steps, sup)),
    },
    "DataProperty": {**_OF_PROPERTIES, "Range": ("range", ax.Range)},
    "AnnotationProperty": {
        "Domain": ("individual", ax.Domain),
        "Range": ("datatype", ax.Range),
        "SubPropertyOf": ("role", ax.SubPropertyOf),
    },
    "Datatype": {"EquivalentTo": ("range", ax.DatatypeDefinition)},
    "Individual": {
        "Types": ("class", ax.ClassAssertion),
        "Facts": ("fact", lambda member, fact: fact[0](member, *fact[1:])),
        "SameAs": ("individual", ax.SameIndividual),
        "DifferentFrom": ("individual", lambda *pair: ax.DifferentIndividuals(pair)),
    },
}
"""For each section of each frame: what it lists, and the claim that subject and item make."""
_PAIRED = {
    "EquivalentClasses": ("class", ax.EquivalentClasses),
    "EquivalentProperties": ("role", ax.EquivalentProperties),
    "SameIndividual": ("individual", ax.SameIndividual),
}
_GROUPED = {
    "DisjointClasses": ("class", ax.DisjointClasses),
    "DisjointProperties": ("role", ax.DisjointProperties),
    "DifferentIndividuals": ("individual", ax.DifferentIndividuals),
}
_WORDS = {*_FRAMES, *_PAIRED, *_GROUPED, *(word for frame in _SECTIONS.values() for word in frame)}
_WORDS |= {"Prefix", "Ontology", "Import", "Annotations", "Rule"}
_TOKEN = re.compile(
    rf"""(?=\S)(?:(?P<comment>\#[^\n]*)|(?P<section>(?=[A-Z])(?:{"|".join(sorted(_WORDS))}):(?!\w))
    |(?P<arrow>->)|(?P<spaced><[A-Za-z][^<>"\n]*>|<>)|{TOKEN.pattern})""",
    TOKEN.flags,
)
_NAMES = ("word", "iri", "spaced", "quoted")
_SWRL_BUILT_INS = "http://www.w3.org/2003/11/swrlb#"


def read(text: str, name: str, interner: Interner) -> dict[str, str]:
    reader = _Reader(text, name, interner)
    interner.add_triples(statement_triples(reader.document()))
    return {key: iri for key, iri in reader.prefixes.items() if iri != f"{interner.base}#"}


class _Reader(Parser):
    """Names stand for themselves here, and the frames tell which properties take values."""

    def __init__(self, text: str, name: str, interner: Interner) -> None:
        super().__init__(Ontology.from_triples([]), text, tokenised(text, _TOKEN))
        self.file, self.interner = name, interner
        self.prefixes = {"": f"{interner.base}#", **STANDARD_PREFIXES}
        self.iris: dict[str, str] = {}
        self.found: list[Statement] = []
        while self._section("Prefix"):
            prefix = self.expect("word", "a prefix").text.removesuffix(":")
            self.prefixes[prefix] = self.entity(self.name("an IRI"))
        self.declared: dict[str, set[str]] = {frame: set() for frame in _FRAMES}
        self.words: set[str] = set()
        for token, subject in pairwise(self.tokens):
            frame = token.text[:-1] if token.kind == "section" else ""
            named = subject.kind in (*_NAMES, *KEYWORDS) and subject.text not in ("not", "inverse")
            if frame in _FRAMES and named:
                self.words.add(subject.text)
                self.declared[frame].add(self.entity(subject))
        if own := {word for word in self.words if word.lower() in KEYWORDS} - KEYWORDS:
            self.tokens = [
                t._replace(kind="word") if t.text in own and t.kind in KEYWORDS else t
                for t in self.tokens
            ]

    def document(self) -> list[Statement]:
        names: list[str] = []
        if self._section("Ontology"):
            while self.next.kind in _NAMES and len(names) < 2:
                names.append(self.entity(self.name("an IRI")))
        header = names[0] if names else NAMELESS
        self._say((header, RDF.type, OWL.Ontology))
        for version in names[1:]:
            self._say((header, OWL.versionIRI, version))
        while not self.take("end"):
            token = self.expect("section", "a keyword such as Class: or SubClassOf:")
            word = token.text[:-1]
            if word in _FRAMES:
                self._frame(word)
            elif word == "Import":
                self._say((header, OWL.imports, self._item("individual")))
            elif word == "Annotations":
                self._annotate(header)
            elif word == "Rule":
                self._rule()
            elif word in _PAIRED or word in _GROUPED:
                self._among(word)
            else:
                self.fail(f"{token.text} cannot stand here.", token)
        return self.found

    def _say(self, claim: Claim, annotations: Annotations = frozenset()) -> None:
        self.found.append(Statement(plain(claim), annotations))

    def _section(self, word: str) -> bool:
        return self.next[:2] == ("section", f"{word}:") and bool(self.take("section"))

    def _frame(self, frame: str) -> None:
        annotations = self._annotations()
        kind = "class" if frame == "Class" else "role" if "Property" in frame else "individual"
        subject, sections = self._item(kind), _SECTIONS[frame]
        if isinstance(subject, str) and not subject.startswith("_:"):
            self._say((subject, RDF.type, _FRAMES[frame]), annotations)
        while self.next.kind == "section":
            word = self.next.text[:-1]
            if isinstance(subject, str) and self._section("Annotations"):
                self._annotate(subject)
            elif word in sections and self._section(word):
                listed, make = sections[word]
                for annotations, item in self._annotated(listed):
                    self._say(make(subject, item), annotations)
            else:
                break

    def _among(self, word: str) -> None:
        annotations = self._annotations()
        listed, make = _PAIRED.get(word) or _GROUPED[word]
        members = self.several(lambda: self._item(listed))
        if len(members) < 2:
            note("dropped", f"{word}: lists only one member, and so says nothing.", self._line())
            return
        for parts in pairwise(members) if word in _PAIRED else [(tuple(members),)]:
            self._say(make(*parts), annotations)

    def _annotate(self, subject: str) -> None:
        for annotations, (role, value) in self._annotated("annotation"):
            self._say((subject, role, value), annotations)

    def _annotations(self, depth: int = 0) -> Annotations:
        if not self._section("Annotations"):
            return frozenset()
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep()
        found = self._annotated("annotation", depth + 1)
        return frozenset(Annotation(role, value, inner) for inner, (role, value) in found)

    def _annotated(self, kind: str, depth: int = 0) -> Iterator[tuple[Annotations, Any]]:
        while True:
            yield self._annotations(depth), self._item(kind)
            if not self.take(","):
                return

    def _item(self, kind: str) -> Any:
        match kind:
            case "class" | "range":
                return self.union(kind == "range", 1)
            case "classes":
                return tuple(self.several(lambda: self.union(False, 1)))
            case "role":
                return self.role()
            case "datatype":
                return self.entity(self.name("a name"), "datatypes")
            case "annotation":
                return self.entity(self.name("an annotation property")), self.member(False)
            case "fact":
                make = ax.NegativeAssertion if self.take("not") else ax.PropertyAssertion
                return make, self.role(), self.member(False)
            case "trait":
                token = self.name("a characteristic")
                traits = {trait.lower(): trait for trait in ax.Trait}
                return traits.get(token.text.lower()) or self.fail("Unknown characteristic.", token)
            case "chain" | "keys":
                roles = [self.role()]
                while self.next.kind not in ("section", "end"):
                    if kind == "keys":
                        self.take(",")
                    elif self.next.text != "o" or not self.take("word"):
                        break
                    roles.append(self.role())
                return tuple(roles)
        return self.entity(self.name("a name"))

    def _rule(self) -> None:
        annotations = self._annotations()
        body = [] if self.next.kind == "arrow" else self.several(self._atom)
        self.expect("arrow", "->")
        head = [] if self.next.kind in ("section", "end") else self.several(self._atom)
        self._say(Rule(tuple(body), tuple(head)), annotations)

    def _atom(self) -> Atom:
        word = self.next.text
        if word in ("SameAs", "DifferentFrom") and self.take("word"):
            kind = "SameIndividualAtom" if word == "SameAs" else "DifferentIndividualsAtom"
            return Atom(kind, None, self._arguments())
        if word.startswith("swrlb:"):
            self.prefixes.setdefault("swrlb", _SWRL_BUILT_INS)
        data = self._values_follow(self.place)
        predicate = self.role() if self.next.kind == "inverse" else self.primary(data, 1)
        arguments = self._arguments()
        if isinstance(predicate, str) and predicate.startswith(_SWRL_BUILT_INS):
            kind = "BuiltInAtom"
        elif len(arguments) == 1:
            kind = "DataRangeAtom" if data or is_data_range(self.onto, predicate) else "ClassAtom"  # type: ignore[arg-type]
        elif len(arguments) == 2:
            valued = predicate in self.declared["DataProperty"]
            kind = "DataPropertyAtom" if valued else "ObjectPropertyAtom"
        else:
            kind = "BuiltInAtom"
        return Atom(kind, predicate, arguments)

    def _arguments(self) -> tuple[str | Variable, ...]:
        def argument() -> str | Variable:
            if self.next.kind != "word" or not self.next.text.startswith("?"):
                return self.member(False)
            word = self.expect("word", "a variable").text[1:]
            iri = self.interner.iri(f"urn:swrl:var#{word}")[1:-1]
            return Variable(iri if word else self._item("individual"))

        self.expect("(", "an opening bracket")
        arguments = self.several(argument)
        self.expect(")", "a closing bracket")
        return tuple(arguments)

    def name(self, wanted: str) -> Token:
        if self.next.kind in KEYWORDS and self.next.text in self.words:
            return self.expect(self.next.kind, wanted)
        return self.take(*_NAMES) or self.fail(f"Expected {wanted}.")

    def entity(self, name: Token, *kinds: str) -> str:
        text = name.text
        if kinds and text not in self.words and text in SHORT_NAMES.get(kinds[0], ()):
            return SHORT_NAMES[kinds[0]][text]
        if text not in self.iris:
            prefix, colon, local = text.partition(":")
            if name.kind in ("iri", "spaced"):
                written = text[1:-1]
            elif not colon or name.kind == "quoted":
                written = self.prefixes[""] + text
            elif prefix == "_":
                return text
            elif prefix in self.prefixes:
                written = self.prefixes[prefix] + local.replace("\\", "")
            else:
                self.fail(f"{prefix}: is neither a keyword nor a declared prefix.", name)
            self.iris[text] = self.interner.iri(written)[1:-1]
        return self.iris[text]

    def named_class(self, name: Token) -> str:
        return self.entity(name, "classes")

    def member(self, data: bool) -> str:
        return super().member(data or _is_value(self.next))

    def takes_values(self, role: Property) -> bool:
        if role in self.declared["DataProperty"] or role in self.declared["ObjectProperty"]:
            return role in self.declared["DataProperty"]
        counts = self.next.kind in ("min", "max", "exactly")
        return self._values_follow(min(self.place + 1 + counts, len(self.tokens) - 1))

    def _values_follow(self, place: int) -> bool:
        while self.tokens[place].kind in ("(", "{", "not"):
            place += 1
        token = self.tokens[place]
        if token.kind not in _NAMES or _is_value(token):
            return _is_value(token)
        iri = self.entity(token, "datatypes")
        return iri in XSD or iri == RDFS.Literal or iri in self.declared["Datatype"]

    def _line(self, token: Token | None = None) -> int:
        start = min((token or self.next).start, len(self.text.rstrip()))
        return self.text.count("\n", 0, start) + 1

    def fail(self, reason: str, token: Token | None = None) -> NoReturn:
        text = (token or self.next).text
        place = repr(text[:40]) if text else "its end"
        reason = f"it is not valid Manchester syntax at {place}. {reason}"
        raise UnreadableFile(self.file, reason, self._line(token))


def _is_value(token: Token) -> bool:
    if token.kind != "word":
        return token.kind == "text"
    return any(form.fullmatch(token.text) for form in (FLOAT, *BARE_LITERALS.values()))
