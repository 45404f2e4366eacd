"""Reading one ontology file, in the syntax that its content shows."""

import os
import re
from io import BytesIO
from typing import IO
from urllib.parse import quote

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.ontology.interning import BadTerm, Interner
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes import jsonld, owl, turtle, xml

_COMMENTS = r"(?:\s++|#[^\n]*+)*+"
_OPENINGS = {
    "xml": r"\s*<(\?xml|!|html|[\w.:-]+\s[^>]*xmlns)",
    "jsonld": r'\s*(\[\s*)*+\{\s*["}]|\s*\[\s*\]\s*$',
    "ofn": _COMMENTS + r"(Prefix|Ontology)\s*\(",
    "omn": _COMMENTS + r"(Prefix|Ontology|Class|Individual|Datatype|\w+Property):\s",
    "obo": r"(?:\s++|![^\n]*+)*+(\[(Term|Typedef|Instance)\]|"
    r"(format-version|data-version|ontology|date|saved-by|default-namespace|remark):\s)",
}
_STREAMED = 2**24
"""Turtle larger than this is parsed as it is read, and so must be in the standard UTF-8."""


def read_ontology(source: files.Source) -> Ontology:
    """Read a file without following its imports."""
    name = files.file_name(source)
    interner = Interner(document_iri(source))
    with files.open_bytes(source) as stream:
        try:
            prefixes = _read(stream, name, interner)
        except BadTerm as error:
            stream.seek(0)
            wanted = error.text.encode()
            line = next((number for number, text in enumerate(stream, 1) if wanted in text), None)
            raise UnreadableFile(name, error.reason, line) from error
    return interner.ontology(name=files.stem(source), prefixes=prefixes)


def document_iri(source: files.Source) -> str:
    """What relative IRIs resolve against: the file's name, and nothing of its folder."""
    return f"file:///{quote(os.fsencode(files.file_name(source).removesuffix('.gz')))}"


def _read(stream: IO[bytes], name: str, interner: Interner) -> dict[str, str]:
    head = files.opening(stream.read(files.OPENING_BYTES))
    if (
        not head.strip() and files.suffix(name) != ".nt"
    ):  # Only N-Triples writes nothing for nothing.
        raise UnreadableFile(name, "it is empty. Check that it is the right file.")
    syntax = next((key for key, opening in _OPENINGS.items() if re.match(opening, head)), "turtle")
    stream.seek(_STREAMED)
    large = bool(stream.read(1))
    stream.seek(0)
    if syntax == "xml":
        return xml.read(stream, name, interner)
    if syntax == "turtle" and large:
        return turtle.read(stream, name, interner)
    text = files.decode(stream.read(), name)
    if syntax == "turtle":
        return turtle.read(BytesIO(text.encode()), name, interner)
    if syntax == "jsonld":
        return jsonld.read(text, name, interner)
    return owl.read(text if "\n" in text else text.replace("\r", "\n"), syntax, name, interner)
