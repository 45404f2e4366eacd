"""Class expressions in Manchester syntax, read and written.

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
    is_data_range,
    too_deep,
)
from workbench.ontology.names import label, prefixed, resolve
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.terms import (
    OWL,
    RDF,
    XSD,
    datatype_of,
    is_blank,
    is_built_in,
    is_literal,
    language_of,
    lexical,
    literal,
    local_name,
)

_WORD = r"""[^\s(){}\[\],"'<>=≤≥^@][^\s(){}\[\],"<>=≤≥]*"""
_TOKEN = re.compile(
    rf"""(?P<iri><[^\s<>="\d.+-][^\s<>]*>)
    |(?P<quoted>'(?:[^'\\]|\\.)*')
    |(?P<text>"(?:[^"\\]|\\.)*")
    |(?P<language>@[A-Za-z]+(?:-[A-Za-z0-9]+)*)
    |(?P<sign><=|>=|\^\^|[(){{}}\[\],<>≤≥])
    |(?P<word>{_WORD})
    |(?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
_RESTRICTING = ("some", "only", "value", "self", "min", "max", "exactly")
_KEYWORDS = {*_RESTRICTING, "and", "that", "or", "not", "inverse"}
_FACETS = {
    ">=": XSD.minInclusive,
    ">": XSD.minExclusive,
    "<=": XSD.maxInclusive,
    "<": XSD.maxExclusive,
    **{name: XSD[name] for name in ("length", "minLength", "maxLength", "pattern")},
    "langRange": RDF.langRange,
}
_FACET_SIGNS = {facet: sign for sign, facet in _FACETS.items()}
_BARE_LITERALS = {
    XSD.integer: re.compile(r"[+-]?[0-9]+"),
    XSD.decimal: re.compile(r"[+-]?[0-9]*\.[0-9]+"),
    XSD.double: re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)[eE][+-]?[0-9]+"),
    XSD.boolean: re.compile("true|false"),
}
_SHORT_DATATYPES = ("integer", "int", "decimal", "float", "double", "string", "boolean", "dateTime")
_SHORT_NAMES = {
    "classes": {"Thing": OWL.Thing, "Nothing": OWL.Nothing},
    "datatypes": {name: XSD[name] for name in _SHORT_DATATYPES},
}
_PROPERTIES = ("object_properties", "data_properties")


class BadExpression(WorkbenchError):
    """Text is not a class expression of this ontology; ``position`` counts characters from 1."""

    def __init__(self, text: str, position: int, reason: str) -> None:
        rest = text[position - 1 : position + 29]
        place = f"character {position} ({rest!r})" if rest else "the end"
        super().__init__(f"Cannot read the expression at {place}. {reason}")
        self.position, self.reason = position, reason


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def parse_expression(onto: Ontology, text: str) -> Expression:
    """Read a class expression, such as ``hasCar some (Short and not Closed)``."""
    text = str(text).encode(errors="replace").decode()
    try:
        return _Parser(onto, text).whole()
    except BadExpression:
        # A label such as "Head and neck (cancer)" is a name before it is a broken expression.
        with suppress(WorkbenchError):
            if not is_built_in(iri := resolve(onto, text, "classes")):
                return iri
        raise


class _Parser:
    """Recursive descent. ``data`` says that a data range is wanted, not a class."""

    def __init__(self, onto: Ontology, text: str) -> None:
        self.onto, self.text, self.place = onto, text, 0
        self.tokens = [self._token(match) for match in _TOKEN.finditer(text)]
        self.tokens.append(_Token("end", "", len(text)))

    @staticmethod
    def _token(match: re.Match[str]) -> _Token:
        kind, text = str(match.lastgroup), match[0]
        if kind in ("quoted", "text"):
            text = re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])
        elif kind == "sign":
            kind = text = {"≤": "<=", "≥": ">="}.get(text, text)
        elif text.lower() in _KEYWORDS:
            kind = text.lower()
        return _Token(kind, text, match.start())

    def whole(self) -> Expression:
        expression = self._union(False, 1)
        self._expect("end", "'and', 'or' or the end")
        return expression

    def _union(self, data: bool, depth: int) -> Expression:
        options: list[Expression] = []
        while not options or self._take("or"):
            parts = [self._primary(data, depth)]
            while self._take("and", "that"):
                parts.append(self._primary(data, depth))
            options.append(And(tuple(parts)) if len(parts) > 1 else parts[0])
        return Or(tuple(options)) if len(options) > 1 else options[0]

    def _primary(self, data: bool, depth: int) -> Expression:
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep()
        if self._take("not"):
            return Not(self._primary(data, depth + 1))
        if self._take("("):
            inner = self._union(data, depth + 1)
            self._expect(")", "a closing bracket")
            return inner
        if self._take("{"):
            members = [] if self._next.kind == "}" else self._several(lambda: self._member(data))
            self._expect("}", "a comma or '}'")
            return OneOf(tuple(members))
        if data:
            return self._datatype()
        if self._take("inverse"):
            bracketed = self._take("(")
            role = Inverse(self._entity(self._name("a property"), "object_properties"))
            if bracketed:
                self._expect(")", "a closing bracket")
            return self._restriction(role, depth)
        name = self._name("a class or a property")
        if self._next.kind in _RESTRICTING:
            return self._restriction(self._entity(name, *_PROPERTIES), depth)
        iri = self._entity(name, "classes")
        if is_built_in(iri) and self.onto.id(iri) < 0 and iri not in (OWL.Thing, OWL.Nothing):
            self._fail(f"There is no class called {name.text!r}.", name)
        return iri

    def _restriction(self, role: Property, depth: int) -> Expression:
        data = is_data_property(self.onto, role)
        keyword: Any = self._next.kind
        if not self._take(*_RESTRICTING):
            self._fail("Expected some, only, value, Self, min, max or exactly.")
        match keyword:
            case "some":
                return Some(role, self._primary(data, depth + 1))
            case "only":
                return Only(role, self._primary(data, depth + 1))
            case "value":
                return Value(role, self._member(data))
            case "self":
                return HasSelf(role)
        if not re.fullmatch("[0-9]{1,9}", self._next.text):
            self._fail(f"Expected a whole number after {keyword!r}.")
        count = int(self._expect("word", "a whole number").text)
        bare = self._next.kind in ("end", ")", "and", "that", "or")
        return Count(role, keyword, count, None if bare else self._primary(data, depth + 1))

    def _datatype(self) -> Expression:
        datatype = self._entity(self._name("a datatype"), "datatypes")
        if not self._take("["):
            return datatype
        facets = self._several(self._facet)
        self._expect("]", "a comma or ']'")
        return Facets(datatype, tuple(facets))

    def _facet(self) -> tuple[str, str]:
        if not (facet := _FACETS.get(self._next.text)):
            self._fail(f"Expected one of {', '.join(_FACETS)}.")
        self.place += 1
        return facet, self._member(True)

    def _member(self, data: bool) -> str:
        if not data:
            return self._entity(self._name("an individual"), "individuals")
        for datatype, pattern in _BARE_LITERALS.items():
            if self._next.kind == "word" and pattern.fullmatch(self._next.text):
                return literal(self._expect("word", "a value").text, datatype)
        token = self._expect("text", "a number, true, false or text in double quotes")
        language = self._take("language")
        typed = self._take("^^") and self._entity(self._name("a datatype"), "datatypes")
        try:
            return literal(token.text, typed, language and language.text[1:])
        except ValueError as error:
            self._fail(f"The language or datatype is not valid ({error}).", token)

    def _name(self, wanted: str) -> _Token:
        if token := self._take("iri", "quoted", "text"):
            return token
        words = [self._expect("word", wanted)]
        while word := self._take("word"):
            words.append(word)
        return words[0]._replace(text=" ".join(word.text for word in words))

    def _entity(self, name: _Token, *kinds: str) -> str:
        try:
            return resolve(self.onto, name.text, *kinds)
        except WorkbenchError as error:
            return _SHORT_NAMES.get(kinds[0], {}).get(name.text) or self._fail(str(error), name)

    def _several(self, read: Callable[[], Any]) -> list[Any]:
        found = [read()]
        while self._take(","):
            found.append(read())
        return found

    @property
    def _next(self) -> _Token:
        return self.tokens[self.place]

    def _take(self, *kinds: str) -> _Token | None:
        if self._next.kind not in kinds:
            return None
        self.place += 1
        return self.tokens[self.place - 1]

    def _expect(self, kind: str, wanted: str) -> _Token:
        return self._take(kind) or self._fail(f"Expected {wanted}.")

    def _fail(self, reason: str, token: _Token | None = None) -> NoReturn:
        raise BadExpression(self.text, (token or self._next).start + 1, reason)


def write_expression(onto: Ontology, expression: Expression, *, labels: bool = False) -> str:
    """Text that :func:`parse_expression` reads back, with local names or else ``labels``."""

    def inner(part: Expression) -> str:
        text = write_expression(onto, part, labels=labels)
        return text if isinstance(part, str | OneOf | Facets) else f"({text})"

    def member(term: str) -> str:
        return write_name(onto, term, "individuals", labels=labels)

    match expression:
        case str(iri):
            kind = "datatypes" if is_data_range(onto, iri) else "classes"
            return write_name(onto, iri, kind, labels=labels)
        case And(parts) | Or(parts):
            return (" and " if isinstance(expression, And) else " or ").join(map(inner, parts))
        case Not(part):
            return f"not {inner(part)}"
        case OneOf(members):
            return f"{{{', '.join(map(member, members))}}}"
        case Facets(datatype, facets):
            shown = (f"{_FACET_SIGNS.get(f) or local_name(f)} {member(v)}" for f, v in facets)
            return f"{inner(datatype)}[{', '.join(shown)}]"
        case Some(_, filler):
            demand = f"some {inner(filler)}"
        case Only(_, filler):
            demand = f"only {inner(filler)}"
        case Value(_, value):
            demand = f"value {member(value)}"
        case HasSelf():
            demand = "Self"
        case Count(_, bound, count, counted):
            demand = f"{bound} {count} {inner(counted) if counted else ''}".rstrip()
    return f"{write_property(onto, expression.property, labels=labels)} {demand}"


def write_property(onto: Ontology, role: Property, *, labels: bool = False) -> str:
    if isinstance(role, Inverse):
        return f"inverse {write_property(onto, role.property, labels=labels)}"
    return write_name(onto, role, *_PROPERTIES, labels=labels)


@per_question
def write_name(onto: Ontology, term: str, *kinds: str, labels: bool = False) -> str:
    """A literal, or the shortest name that stands for this entity alone among ``kinds``."""
    if is_literal(term):
        return _write_literal(onto, term)
    if is_blank(term):
        return term
    if is_built_in(term):
        return prefixed(onto, term)
    for name in (*[label(onto, term)][:labels], local_name(term), prefixed(onto, term)):
        with suppress(WorkbenchError):
            if name != term and resolve(onto, name, *kinds) == term:
                plain = re.fullmatch(_WORD, name) and name.lower() not in _KEYWORDS
                return name if plain else _quote(name, "'")
    return f"<{term}>"


def _write_literal(onto: Ontology, term: str) -> str:
    text, datatype = lexical(term), datatype_of(term)
    if datatype in _BARE_LITERALS and _BARE_LITERALS[datatype].fullmatch(text):
        return text
    quoted = _quote(text, '"')
    if language := language_of(term):
        return f"{quoted}@{language}"
    if datatype == XSD.string:
        return quoted
    return f"{quoted}^^{write_name(onto, datatype, 'datatypes')}"


def _quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
