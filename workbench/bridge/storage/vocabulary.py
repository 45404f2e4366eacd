"""The terms in which probabilities are stored, and the part of an ontology that uses them.

Everything that the workbench writes has its subject in one of four namespaces, which is how it
is told from the user's triples and taken out again.
"""

import csv
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from io import StringIO
from pathlib import Path
from urllib.parse import quote

import numpy as np

from workbench.ontology.files.reading import read_ontology
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, XSD, Namespace, Triple, literal

TABLE = Namespace("urn:pfo-workbench:table#")
"""The annotations of a property that came from a table: its column, its unit, and whether it
groups the cases. They belong to the user's ontology, and stay when a network is taken out."""

FORMAT = 2
"""The version of the stored layout. Every later version must still read the earlier ones."""

UOFBN = Namespace("urn:pfo-workbench:uofbn#")
PROB = Namespace("urn:pfo-workbench:prob#")
NETWORK = Namespace("urn:pfo-workbench:network:")
STATEMENT = Namespace("urn:pfo-workbench:statement:")

SHAPE_CLASSES = {
    "leftshoulder": "LeftShoulder",
    "rightshoulder": "RightShoulder",
    "triangular": "Triangular",
    "trapezoidal": "Trapezoidal",
    "linear": "Linear",
    "crisp": "Crisp",
}

VOCABULARIES = {"uofbn": UOFBN, "prob": PROB}
_HEADER = NETWORK.ontology


def restate(onto: Ontology, stale: Callable[[str], bool], triples: Iterable[Triple]) -> Ontology:
    """Replace the triples of ``stale`` subjects, and declare just the vocabularies then in use."""

    def goes(term: str) -> bool:
        return term in UOFBN or term in PROB or term == _HEADER or stale(term)

    kept = ~np.fromiter(map(goes, onto.terms), bool, len(onto.terms))[onto.s]
    body = replace(onto, s=onto.s[kept], p=onto.p[kept], o=onto.o[kept]).edit(add=triples)
    predicates = body.terms[np.unique(body.p)]
    used = [name for name, base in VOCABULARIES.items() if any(p in base for p in predicates)]
    declared = [triple for name in used for triple in declarations(name)]
    if body.subjects(RDF.type, UOFBN.Network) and not body.subjects(RDF.type, OWL.Ontology):
        declared.append((_HEADER, RDF.type, OWL.Ontology))
    prefixes = {name: str(VOCABULARIES[name]) for name in used}
    prefixes |= {prefix: base for prefix, base in onto.prefixes.items() if not goes(base)}
    return replace(body.edit(add=declared), prefixes=prefixes)


@cache
def declarations(name: str) -> list[Triple]:
    """A vocabulary's triples without its header, since a file has only one."""
    vocabulary = read_ontology(Path(__file__).with_name(f"{name}.ttl"))
    return [triple for triple in vocabulary.triples() if triple[0] != vocabulary.iri]


def segment(name: str) -> str:
    """A user's text as part of an IRI, in which dots separate the parts.

    >>> segment("5.5, or more")
    '5%2E5%2C%20or%20more'
    """
    return quote(name, safe="").replace(".", "%2E")


def exact(value: float) -> str:
    """A literal that keeps every bit. Turtle writers round doubles, but leave decimals alone."""
    return literal(float(value), XSD.decimal if math.isfinite(value) else None)


_NEEDS_QUOTES = re.compile(r'[,"\r\n]|^\s|\s$|^$')


def join_names(names: Iterable[str]) -> str:
    """UOFBN's comma-separated list, quoted as CSV where a name needs it.

    >>> split_names(join_names(["a, b", " c", "d"]))
    ('a, b', ' c', 'd')
    """
    return ",".join(
        '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name
        for name in names
    )


@lru_cache(maxsize=4096)
def split_names(line: str) -> tuple[str, ...]:
    rows = csv.reader(StringIO(line, newline=""), skipinitialspace=True)
    return tuple(name for row in rows for name in row)
