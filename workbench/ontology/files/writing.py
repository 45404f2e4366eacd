"""Writing ontology files. Nothing is left out, and one ontology always gives the same bytes."""

import json
import re
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyoxigraph as ox

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import WorkbenchError, listing
from workbench.ontology import terms
from workbench.ontology.ordering import in_stable_order
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.syntaxes.functional.writing import functional_syntax
from workbench.ontology.syntaxes.obo.writing import obo
from workbench.ontology.syntaxes.turtle_writing import turtle
from workbench.ontology.syntaxes.xml_writing import rdf_xml

FORMATS = {
    ".ttl": "Turtle",
    ".owl": "RDF/XML",
    ".nt": "N-Triples",
    ".jsonld": "JSON-LD",
    ".ofn": "Functional syntax",
    ".obo": "OBO",
}
_ALIASES = {".rdf": ".owl", ".xml": ".owl", ".json": ".jsonld"}
_MAY_REFUSE = (".owl", ".ofn", ".obo")
_PREFIX = re.compile(r"(?!xml)([^\W\d_]([\w.-]*[\w-])?)?", re.IGNORECASE)


@checked
def save_ontology(onto: Ontology, path: str | Path) -> None:
    """Write an ontology to a file.

    - ``onto``: the ontology.
    - ``path``: its ending picks the syntax: .ttl, .owl (RDF/XML), .nt, .jsonld, .ofn
      (functional syntax) or .obo. What that syntax cannot hold is refused, never left out.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> wb.save_ontology(onto, "wine.ttl")
    """
    files.write_bytes(path, ontology_bytes(onto, files.suffix(path)))


def formats_for(onto: Ontology) -> dict[str, str]:
    """The endings and titles to offer, the one that the ontology was opened in first."""
    return dict(sorted(FORMATS.items(), key=lambda pair: pair[0] != onto.syntax))


@per_question
def refusal(onto: Ontology, ending: str) -> str:
    """Why the ontology cannot be saved with this ending, or nothing if it can."""
    try:
        if ending in _MAY_REFUSE and ending != onto.syntax:
            ontology_bytes(onto, ending)
    except WorkbenchError as error:
        return str(error)
    return ""


def ontology_bytes(onto: Ontology, suffix: str = ".ttl") -> bytes:
    """The content of an ontology file with this ending."""
    ending = _ALIASES.get(suffix, suffix)
    if ending not in FORMATS:
        endings = listing([*FORMATS, *_ALIASES], "or")
        raise WorkbenchError(
            f"An ontology cannot be saved as {suffix!r}. End the name in {endings}."
        )
    onto, prefixes = in_stable_order(onto), usable_prefixes(onto)
    match ending:
        case ".ttl":
            return turtle(onto, prefixes).encode()
        case ".owl":
            return rdf_xml(onto, prefixes).encode()
        case ".jsonld":
            return _json_ld(onto, prefixes)
        case ".ofn":
            return functional_syntax(onto, prefixes).encode()
        case ".obo":
            original = zlib.decompress(onto.layout).decode() if onto.layout else ""
            return obo(onto, original).encode()
    return onto.to_n_triples()


def usable_prefixes(onto: Ontology) -> dict[str, str]:
    """The standard prefixes and the ontology's own, as far as every syntax allows them."""
    usable = dict(terms.STANDARD_PREFIXES)
    for prefix, iri in onto.prefixes.items():
        with suppress(ValueError):
            if _PREFIX.fullmatch(prefix) and ox.NamedNode(iri) and ox.NamedNode(f"{iri}name"):
                usable[prefix] = iri
    return dict(sorted(usable.items()))


def _json_ld(onto: Ontology, prefixes: dict[str, str]) -> bytes:
    order = np.argsort(onto.s, kind="stable")
    lines = np.array(onto.to_n_triples().split(b"\n")[:-1], object)[order]
    triples = ox.parse(b"\n".join(lines), ox.RdfFormat.N_TRIPLES, lenient=True)
    nodes = ox.serialize(triples, format=ox.RdfFormat.JSON_LD) or b"[]"
    nodes = nodes.replace(b'},{"@id"', b'},\n{"@id"')  # A node a line, for diffs.
    # A prefix called urn would change what urn:x means.
    iris = (terms.datatype_of(term) if terms.is_literal(term) else term for term in onto.terms)
    schemes = {iri.partition(":")[0] for iri in (*iris, *prefixes.values())}
    context = {
        prefix or "@vocab": iri
        if iri.endswith(("#", "/")) or not prefix
        else {"@id": iri, "@prefix": True}
        for prefix, iri in prefixes.items()
        if prefix not in schemes
    }
    return b'{"@context": %b,\n"@graph": %b}\n' % (json.dumps(context, indent=2).encode(), nodes)
