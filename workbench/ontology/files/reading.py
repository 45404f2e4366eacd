"""Reading one ontology file, in the syntax that its content shows."""

import os
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from typing import IO, Any
from urllib.parse import quote

from workbench.core import files, formats
from workbench.core.errors import UnreadableFile
from workbench.core.reading import note, recording
from workbench.ontology.interning import BadTerm, Interner
from workbench.ontology.store import Ontology, Problem
from workbench.ontology.syntaxes import columns, jsonld, turtle, xml
from workbench.ontology.syntaxes.functional import reading as functional
from workbench.ontology.syntaxes.manchester import documents as manchester
from workbench.ontology.syntaxes.obo import graphs as obo_graphs
from workbench.ontology.syntaxes.obo import reading as obo
from workbench.ontology.syntaxes.obo.names import HEADER_TAGS

_COMMENTS = r"(?:\s++|#[^\r\n]*+)*+"
_OPENINGS = {
    "xml": r"\s*<(\?xml|!|html|[\w.:-]+\s[^>]*xmlns)",
    "obographs": r'\s*\{\s*"graphs"\s*:',
    "jsonld": r'\s*(\[\s*)*+\{\s*["}]|\s*\[\s*\]\s*$',
    "ofn": _COMMENTS + r"(Prefix|Ontology)\s*\(",
    "omn": _COMMENTS + r"(Prefix|Ontology|Class|Individual|Datatype|\w+Property):(\s|$)",
    "obo": rf"(?:\s++|[!#][^\r\n]*+)*+(\[(Term|Typedef|Instance)\]|({'|'.join(HEADER_TAGS)}):\s)"
    r"|(?s:.*)[\r\n]\[Term\]\s+id:",
}
"""Looser than ``core.formats``, as the file is known to be meant as an ontology."""
_READERS: dict[str, Callable[[str, str, Interner], dict[str, str]]] = {
    "jsonld": jsonld.read,
    "obographs": obo_graphs.read,
    "ofn": functional.read,
    "omn": manchester.read,
    "obo": obo.read,
}
_SAVED_AS = {"xml": ".owl", "jsonld": ".jsonld", "ofn": ".ofn", "omn": ".ofn", "owx": ".ofn"}
_SAVED_AS |= {"obo": ".obo", "obographs": ".obo"}
"""The syntax itself, or the nearest that is written."""
_MAY_BE_EMPTY = (".nt", ".nq", ".ttl", ".trig", ".n3")
_STREAMED = 2**24
"""Turtle larger than this is parsed as it is read, and so must be in the standard UTF-8."""


def read_ontology(source: files.Source) -> Ontology:
    """Read a file without following its imports."""
    name = files.file_name(source)
    interner = Interner(document_iri(source))
    with recording(name) as notes, files.open_bytes(source) as stream:
        try:
            details = _read(stream, name, interner)
        except BadTerm as error:
            stream.seek(0)
            wanted = error.text.encode()
            line = next((number for number, text in enumerate(stream, 1) if wanted in text), None)
            raise UnreadableFile(name, error.reason, line) from error
        onto = interner.ontology(name=files.stem(source), **details)
        losses = [Problem(n.action, n.place, n.what) for n in notes if n.action != "guessed"]
        for _, entity, reason in onto.reading_problems:
            note("changed", reason, entity)
    problems = (*onto.reading_problems, *losses)
    return replace(onto, reading=tuple(dict.fromkeys(notes)), reading_problems=problems)


def document_iri(source: files.Source) -> str:
    """What relative IRIs resolve against: the file's name, and nothing of its folder."""
    return f"file:///{quote(os.fsencode(files.file_name(source).removesuffix('.gz')))}"


def _read(stream: IO[bytes], name: str, interner: Interner) -> dict[str, Any]:
    """Fill the interner, and give the ontology's other fields."""
    start = stream.read(files.OPENING_BYTES)
    head, shown = files.opening(start), formats.expect("ontology", start, name)
    if not head.strip():
        if files.suffix(name) not in _MAY_BE_EMPTY:
            raise UnreadableFile(name, "it is empty. Check that it is the right file.")
        note("guessed", "The file is empty, and was read as an ontology without triples.")
    syntax = shown if shown in (*_READERS, "turtle") else None
    syntax = syntax or next((key for key, form in _OPENINGS.items() if re.match(form, head)), None)
    stream.seek(_STREAMED)
    large = bool(stream.read(1))
    stream.seek(0)
    saved_as = _SAVED_AS.get("owx" if shown == "owx" else syntax or "", ".ttl")
    details: dict[str, Any] = {"syntax": ".nt" if files.suffix(name) == ".nt" else saved_as}
    if syntax == "xml":
        return details | {"prefixes": xml.read(stream, name, interner)}
    mark = None if syntax else columns.separator(head.rpartition("\n")[0] if large else head)
    if syntax in (None, "turtle") and large and not mark:
        return details | {"prefixes": turtle.read(stream, name, interner)}
    # A literal may hold null characters. UTF-16, which they suggest, has some from its start.
    text = files.decode(stream.read(), name, "utf-8" if start.find(0) > 3 else None)
    if syntax in _READERS:
        text = text if "\n" in text else text.replace("\r", "\n")
        prefixes = _READERS[syntax](text, name, interner)
    else:
        prefixes = _read_triples(text, mark, name, interner)
    layout = zlib.compress(text.encode(), 1) if syntax == "obo" else b""
    return details | {"prefixes": prefixes, "layout": layout}


def _read_triples(text: str, mark: str | None, name: str, interner: Interner) -> dict[str, str]:
    """Turtle, or else three columns if ``mark`` parts them."""
    try:
        return turtle.read(BytesIO(text.encode()), name, interner)
    except UnreadableFile as error:
        if not mark and files.suffix(name) in (".tsv", ".csv"):
            reason = "it is a table without exactly three columns: subject, predicate and object."
            raise UnreadableFile(name, f"{reason} Keep those, or open it as a table.") from error
        if not mark or files.suffix(name) in _MAY_BE_EMPTY:
            raise
    interner.clear()
    return columns.read(text, mark, name, interner)
