"""RDF/XML. pyoxigraph's writer loses carriage returns and can write names that XML forbids."""

import re
from html import escape
from itertools import count

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.files import NOT_XML
from workbench.ontology import terms
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.turtle_writing import by_subject
from workbench.ontology.terms import OWL, RDF

_START = "A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff"
_NAME_BACKWARDS = re.compile(f"[{_START}0-9.-]*[{_START}]")
_OWL_TERM = re.compile(f"{OWL}[A-Za-z]+")
_SYNTAX_WORDS = "RDF ID about parseType resource nodeID datatype Description li bagID aboutEach"
_RESERVED = {RDF[word] for word in _SYNTAX_WORDS.split()}


def rdf_xml(onto: Ontology, prefixes: dict[str, str]) -> str:
    if unfit := next(filter(NOT_XML.search, map(terms.lexical, onto.terms)), None):
        raise _cannot_hold(f"the control character in {unfit[:60]!r}")
    prefixes = prefixes | {"rdf": str(RDF)}
    tags = {p: _tag(onto.terms[p], prefixes) for p in np.unique(onto.p).tolist()}
    kind = onto.id(RDF.type)
    used = np.unique(onto.pairs(kind)[1]).tolist()
    kinds = {o: _tag(onto.terms[o], prefixes) for o in used if _OWL_TERM.fullmatch(onto.terms[o])}
    values = list(map(_value, onto.terms))
    declarations = "".join(
        f'\n    xmlns{f":{prefix}" if prefix else ""}="{escape(iri)}"'
        for prefix, iri in sorted(prefixes.items())
    )
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<rdf:RDF{declarations}>"]
    for subject, pairs in by_subject(onto).items():
        typed = pairs[0][0] == kind and pairs[0][1] in kinds
        tag = kinds[pairs.pop(0)[1]] if typed else "rdf:Description"
        lines.append(f"  <{tag}{_reference(onto.terms[subject], 'about')}>")
        for p, o in pairs:
            end = "" if values[o].endswith("/>") else f"</{tags[p]}>"
            lines.append(f"    <{tags[p]}{values[o]}{end}")
        lines.append(f"  </{tag}>")
    return "\n".join([*lines, "</rdf:RDF>\n"])


def _tag(iri: str, prefixes: dict[str, str]) -> str:
    """The IRI as an element's name. A prefix is added to ``prefixes`` if none fits."""
    name = _NAME_BACKWARDS.match(iri[::-1])
    if not name or iri in _RESERVED:
        raise _cannot_hold(f"the property {iri}, which does not end in an XML name")
    namespace, local = iri[: -name.end()], iri[-name.end() :]
    prefix = next((prefix for prefix, known in prefixes.items() if known == namespace), None)
    if prefix is None:
        prefix = next(new for number in count(1) if (new := f"ns{number}") not in prefixes)
        prefixes[prefix] = namespace
    return f"{prefix}:{local}" if prefix else local


def _reference(term: str, role: str) -> str:
    return f' rdf:nodeID="{term[2:]}"' if terms.is_blank(term) else f' rdf:{role}="{escape(term)}"'


def _value(term: str) -> str:
    """What follows the name in a property's element, up to any end tag."""
    if not terms.is_literal(term):
        return f"{_reference(term, 'resource')}/>"
    text = escape(terms.lexical(term), quote=False).replace("\r", "&#13;")
    if term.endswith(">"):
        return f' rdf:datatype="{escape(terms.datatype_of(term))}">{text}'
    language = terms.language_of(term)
    return f' xml:lang="{language}">{text}' if language else f">{text}"


def _cannot_hold(what: str) -> WorkbenchError:
    return WorkbenchError(f"RDF/XML cannot hold {what}. Save as Turtle (.ttl) instead.")
