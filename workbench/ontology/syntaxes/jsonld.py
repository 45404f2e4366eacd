"""JSON-LD, with the contexts that the file itself holds."""

import re

import pyoxigraph as ox

from workbench.core.errors import UnreadableFile, listing
from workbench.core.reading import note
from workbench.ontology.interning import Interner, is_absolute
from workbench.ontology.syntaxes.nesting import check_nesting
from workbench.ontology.syntaxes.turtle import gist

_STRING = r'"(?:[^"\\]++|\\.)*+"?'


def read(text: str, name: str, interner: Interner) -> dict[str, str]:
    if '"@' not in text and '"' in text:
        raise UnreadableFile(name, "it is JSON but not JSON-LD. Save the ontology as OWL instead.")
    check_nesting(re.sub(_STRING, "", text), name)
    parser = ox.parse(text, ox.RdfFormat.JSON_LD, base_iri=interner.base, lenient=True)
    undefined: set[str] = set()

    def is_defined(quad: ox.Quad) -> bool:
        """A key that no context defines means nothing, but the lenient parser keeps it."""
        if not (defined := is_absolute(quad.predicate.value)):
            undefined.add(quad.predicate.value)
        return defined

    try:
        interner.add(filter(is_defined, parser))
    except SyntaxError as fault:
        reason = f"it is not valid JSON-LD ({gist(fault)})."
        if "remote context" in fault.msg:
            reason = "its @context is in another document, and nothing is fetched. Paste it in."
        raise UnreadableFile(name, reason, fault.lineno) from fault
    if undefined:
        note("dropped", f"No @context defines the keys {listing(sorted(undefined))}.")
    default = re.search(r'"@vocab"\s*:\s*"([^"\\]*)"', text)
    return ({"": default[1]} if default and is_absolute(default[1]) else {}) | parser.prefixes
