"""Class expressions and names, written in Manchester syntax."""

import re
from contextlib import suppress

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
    is_data_range,
)
from workbench.ontology.names import label, prefixed, resolve
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.syntaxes.manchester.parsing import (
    BARE_LITERALS,
    FACETS,
    KEYWORDS,
    PROPERTIES,
    WORD,
)
from workbench.ontology.terms import (
    XSD,
    datatype_of,
    is_blank,
    is_built_in,
    is_literal,
    language_of,
    lexical,
    local_name,
)

_FACET_SIGNS = {facet: sign for sign, facet in FACETS.items()}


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
    return write_name(onto, role, *PROPERTIES, labels=labels)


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
                plain = re.fullmatch(WORD, name) and name.lower() not in KEYWORDS
                return name if plain else _quote(name, "'")
    return f"<{term}>"


def _write_literal(onto: Ontology, term: str) -> str:
    text, datatype = lexical(term), datatype_of(term)
    if datatype in BARE_LITERALS and BARE_LITERALS[datatype].fullmatch(text):
        return text
    quoted = _quote(text, '"')
    if language := language_of(term):
        return f"{quoted}@{language}"
    if datatype == XSD.string:
        return quoted
    return f"{quoted}^^{write_name(onto, datatype, 'datatypes')}"


def _quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
