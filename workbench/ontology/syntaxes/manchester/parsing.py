"""Reading class expressions in Manchester syntax.

A name may be an IRI, a prefixed name, a local name or a label. A label of several words needs
single quotes only when one of them is a keyword or holds punctuation.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from workbench import limits
from workbench.core.errors import WorkbenchError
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
    is_data_property,
    too_deep,
)
from workbench.ontology.names import resolve
from workbench.ontology.store import Ontology
from workbench.ontology.terms import (
    OWL,
    RDF,
    XSD,
    is_built_in,
    literal,
)

WORD = r"""[^\s(){}\[\],"'<>=≤≥^@][^\s(){}\[\],"<>=≤≥]*"""
TOKEN = re.compile(
    rf"""(?P<iri><[^\s<>="\d.+-][^\s<>]*>)
    |(?P<quoted>'(?:[^'\\]|\\.)*')
    |(?P<text>"(?:[^"\\]|\\.)*")
    |(?P<language>@[A-Za-z]+(?:-[A-Za-z0-9]+)*)
    |(?P<sign><=|>=|\^\^|[(){{}}\[\],<>≤≥])
    |(?P<word>{WORD})
    |(?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
RESTRICTING = ("some", "only", "value", "self", "min", "max", "exactly")
KEYWORDS = {*RESTRICTING, "and", "that", "or", "not", "inverse"}
FACETS = {
    ">=": XSD.minInclusive,
    ">": XSD.minExclusive,
    "<=": XSD.maxInclusive,
    "<": XSD.maxExclusive,
    **{name: XSD[name] for name in ("length", "minLength", "maxLength", "pattern")},
    "langRange": RDF.langRange,
}
BARE_LITERALS = {
    XSD.integer: re.compile(r"[+-]?[0-9]+"),
    XSD.decimal: re.compile(r"[+-]?[0-9]*\.[0-9]+"),
    XSD.double: re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)[eE][+-]?[0-9]+"),
    XSD.boolean: re.compile("true|false"),
}
FLOAT = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fF]")
_AFTER_EXPRESSION = ("end", ")", ",", "and", "that", "or", "section")
_SHORT_DATATYPES = (
    "integer",
    "int",
    "decimal",
    "float",
    "double",
    "string",
    "boolean",
    "date",
    "dateTime",
)
SHORT_NAMES = {
    "classes": {"Thing": OWL.Thing, "Nothing": OWL.Nothing},
    "datatypes": {name: XSD[name] for name in _SHORT_DATATYPES},
}
PROPERTIES = ("object_properties", "data_properties")


class BadExpression(WorkbenchError):
    """Text is not a class expression of this ontology; ``position`` counts characters from 1."""

    def __init__(self, text: str, position: int, reason: str) -> None:
        rest = text[position - 1 : position + 29]
        place = f"character {position} ({rest!r})" if rest else "the end"
        super().__init__(f"Cannot read the expression at {place}. {reason}")
        self.position, self.reason = position, reason


class Token(NamedTuple):
    kind: str
    text: str
    start: int


def tokenised(text: str, pattern: re.Pattern[str] = TOKEN) -> list[Token]:
    """The text's tokens, without comments and with one for the end."""
    tokens = []
    for match in pattern.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        if kind in ("quoted", "text"):
            word = re.sub(r"""\\(["'\\])""", r"\1", word[1:-1]) if "\\" in word else word[1:-1]
        elif kind == "sign":
            kind = word = {"≤": "<=", "≥": ">="}.get(word, word)
        elif word.lower() in KEYWORDS:
            kind = word.lower()
        if kind != "comment":
            tokens.append(Token(kind, word, match.start()))
    return [*tokens, Token("end", "", len(text))]


def parse_expression(onto: Ontology, text: str) -> Expression:
    """Read a class expression, such as ``hasCar some (Short and not Closed)``."""
    text = str(text).encode(errors="replace").decode()
    try:
        return Parser(onto, text).whole()
    except BadExpression:
        # A label such as "Head and neck (cancer)" is a name before it is a broken expression.
        with suppress(WorkbenchError):
            if not is_built_in(iri := resolve(onto, text, "classes")):
                return iri
        raise


class Parser:
    """Recursive descent. ``data`` says that a data range is wanted, not a class."""

    def __init__(self, onto: Ontology, text: str, tokens: list[Token] | None = None) -> None:
        self.onto, self.text, self.place = onto, text, 0
        self.tokens = tokens or tokenised(text)

    def whole(self) -> Expression:
        expression = self.union(False, 1)
        self.expect("end", "'and', 'or' or the end")
        return expression

    def union(self, data: bool, depth: int) -> Expression:
        options: list[Expression] = []
        while not options or self.take("or"):
            parts = [self.primary(data, depth)]
            while self.take("and", "that"):
                parts.append(self.primary(data, depth))
            options.append(And(tuple(parts)) if len(parts) > 1 else parts[0])
        return Or(tuple(options)) if len(options) > 1 else options[0]

    def primary(self, data: bool, depth: int) -> Expression:
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep()
        if self.take("not"):
            return Not(self.primary(data, depth + 1))
        if self.take("("):
            inner = self.union(data, depth + 1)
            self.expect(")", "a closing bracket")
            return inner
        if self.take("{"):
            members = [] if self.next.kind == "}" else self.several(lambda: self.member(data))
            self.expect("}", "a comma or '}'")
            return OneOf(tuple(members))
        if data:
            return self._datatype()
        if self.next.kind == "inverse":
            return self._restriction(self.role(), depth)
        name = self.name("a class or a property")
        if self.next.kind in RESTRICTING:
            return self._restriction(self.entity(name, *PROPERTIES), depth)
        return self.named_class(name)

    def named_class(self, name: Token) -> str:
        iri = self.entity(name, "classes")
        if is_built_in(iri) and self.onto.id(iri) < 0 and iri not in (OWL.Thing, OWL.Nothing):
            self.fail(f"There is no class called {name.text!r}.", name)
        return iri

    def role(self) -> Property:
        if not self.take("inverse"):
            return self.entity(self.name("a property"), *PROPERTIES)
        bracketed = self.take("(")
        role = Inverse(self.entity(self.name("a property"), "object_properties"))
        if bracketed:
            self.expect(")", "a closing bracket")
        return role

    def takes_values(self, role: Property) -> bool:
        return is_data_property(self.onto, role)

    def _restriction(self, role: Property, depth: int) -> Expression:
        data = self.takes_values(role)
        keyword: Any = self.next.kind
        if not self.take(*RESTRICTING):
            self.fail("Expected some, only, value, Self, min, max or exactly.")
        match keyword:
            case "some" if self.means_self():
                return HasSelf(role)
            case "some":
                return Some(role, self.primary(data, depth + 1))
            case "only":
                return Only(role, self.primary(data, depth + 1))
            case "value":
                return Value(role, self.member(data))
            case "self":
                return HasSelf(role)
        if not re.fullmatch("[0-9]{1,9}", self.next.text):
            self.fail(f"Expected a whole number after {keyword!r}.")
        count = int(self.expect("word", "a whole number").text)
        bare = self.next.kind in _AFTER_EXPRESSION
        return Count(role, keyword, count, None if bare else self.primary(data, depth + 1))

    def means_self(self) -> bool:
        """Older tools write ``loves some Self``."""
        return bool(self.take("self"))

    def _datatype(self) -> Expression:
        datatype = self.entity(self.name("a datatype"), "datatypes")
        if not self.take("["):
            return datatype
        facets = self.several(self._facet)
        self.expect("]", "a comma or ']'")
        return Facets(datatype, tuple(facets))

    def _facet(self) -> tuple[str, str]:
        if not (facet := FACETS.get(self.next.text)):
            self.fail(f"Expected one of {', '.join(FACETS)}.")
        self.place += 1
        return facet, self.member(True)

    def member(self, data: bool) -> str:
        if not data:
            return self.entity(self.name("an individual"), "individuals")
        for datatype, pattern in BARE_LITERALS.items():
            if self.next.kind == "word" and pattern.fullmatch(self.next.text):
                return literal(self.expect("word", "a value").text, datatype)
        if self.next.kind == "word" and FLOAT.fullmatch(self.next.text):
            return literal(self.expect("word", "a value").text[:-1], XSD.float)
        token = self.expect("text", "a number, true, false or text in double quotes")
        language = self.take("language")
        typed = self.take("^^") and self.entity(self.name("a datatype"), "datatypes")
        try:
            return literal(token.text, typed, language and language.text[1:])
        except ValueError as error:
            self.fail(f"The language or datatype is not valid ({error}).", token)

    def name(self, wanted: str) -> Token:
        if token := self.take("iri", "quoted", "text"):
            return token
        words = [self.expect("word", wanted)]
        while word := self.take("word"):
            words.append(word)
        return words[0]._replace(text=" ".join(word.text for word in words))

    def entity(self, name: Token, *kinds: str) -> str:
        try:
            return resolve(self.onto, name.text, *kinds)
        except WorkbenchError as error:
            return SHORT_NAMES.get(kinds[0], {}).get(name.text) or self.fail(str(error), name)

    def several(self, read: Callable[[], Any]) -> list[Any]:
        found = [read()]
        while self.take(","):
            found.append(read())
        return found

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *kinds: str) -> Token | None:
        if self.next.kind not in kinds:
            return None
        self.place += 1
        return self.tokens[self.place - 1]

    def expect(self, kind: str, wanted: str) -> Token:
        return self.take(kind) or self.fail(f"Expected {wanted}.")

    def fail(self, reason: str, token: Token | None = None) -> NoReturn:
        raise BadExpression(self.text, (token or self.next).start + 1, reason)
