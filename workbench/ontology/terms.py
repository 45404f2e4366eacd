"""RDF terms as plain strings.

An IRI stands as it is, a blank node starts with ``_:`` and a literal is in N-Triples form.

>>> literal(2.5)
'"2.5"^^<http://www.w3.org/2001/XMLSchema#double>'
>>> lexical(literal('say "ah"', language="en"))
'say "ah"'
"""

import json
import math
import os
from numbers import Integral, Real
from urllib.parse import unquote

import numpy as np
from pyoxigraph import Literal, NamedNode

Triple = tuple[str, str, str]


class Namespace:
    """``RDFS.label`` and ``RDFS["label"]`` give the IRI; ``iri in RDFS`` tests one."""

    def __init__(self, base: str) -> None:
        self._base = base

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, self._base + name)

    def __getitem__(self, name: str) -> str:
        return self._base + name

    def __contains__(self, iri: str) -> bool:
        return iri.startswith(self._base)

    def __str__(self) -> str:
        return self._base


RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
OBO = Namespace("http://purl.obolibrary.org/obo/")
IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")

STANDARD_PREFIXES = {"rdf": str(RDF), "rdfs": str(RDFS), "owl": str(OWL), "xsd": str(XSD)}
_OWN = [f"urn:pfo-workbench:{part}" for part in ("uofbn#", "prob#", "network:", "statement:")]
_BUILT_IN = (*STANDARD_PREFIXES.values(), str(SWRL), *_OWN)


def is_literal(term: str) -> bool:
    return term.startswith('"')


def is_blank(term: str) -> bool:
    return term.startswith("_:")


def is_iri(term: str) -> bool:
    return not term.startswith(('"', "_:"))


def is_built_in(term: str) -> bool:
    """Whether the term belongs to OWL or to a stored network, rather than to a domain."""
    return term.startswith(_BUILT_IN)


def blank() -> str:
    """A blank node that no ontology holds yet."""
    return f"_:n{os.urandom(16).hex()}"


def literal(value: object, datatype: str | None = None, language: str | None = None) -> str:
    """The literal for a Python value. Booleans and numbers get their XSD type by default."""
    if isinstance(value, bool | np.bool_):
        text, natural = str(value).lower(), XSD.boolean
    elif isinstance(value, Integral):
        text, natural = str(value), XSD.integer
    elif isinstance(value, Real):
        text, natural = repr(float(value)).replace("inf", "INF").replace("nan", "NaN"), XSD.double
        if datatype == XSD.decimal:
            text = np.format_float_positional(float(value), trim="0")
    else:
        text, natural = str(value), XSD.string
    if language:
        return str(Literal(text, language=language))
    return str(Literal(text, datatype=NamedNode(datatype or natural)))


def lexical(term: str) -> str:
    """A literal's text; any other term as it is."""
    if not is_literal(term):
        return term
    quoted = term[: term.rindex('"') + 1]
    return json.loads(quoted, strict=False) if "\\" in quoted else quoted[1:-1]


def datatype_of(term: str) -> str:
    tail = term[term.rindex('"') + 1 :]
    return tail[3:-1] if tail.startswith("^^") else RDF.langString if tail else XSD.string


def language_of(term: str) -> str:
    tail = term[term.rfind('"') + 1 :]
    return tail[1:] if tail.startswith("@") else ""


def number(term: str) -> float:
    """A literal's numeric value, or NaN."""
    try:
        return float(lexical(term)) if is_literal(term) else math.nan
    except ValueError:
        return math.nan


def local_name(iri: str) -> str:
    """What follows the last ``#``, or else the last ``/`` or ``:``."""
    trimmed = iri.rstrip("/#")
    cut = trimmed.rfind("#")
    if cut < 0:
        cut = trimmed.rfind("/") if "/" in trimmed else trimmed.rfind(":")
    return unquote(trimmed[cut + 1 :])


def namespace_of(iri: str) -> str:
    """The IRI up to its last ``#``, ``/`` or ``:``, which a new neighbour's IRI begins with."""
    return iri[: max(map(iri.rfind, "#/:")) + 1]


def n_triples(term: str) -> str:
    """The term as N-Triples, Turtle and SPARQL write it."""
    return f"<{term}>" if is_iri(term) else term
