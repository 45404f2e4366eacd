"""RDF/XML and OWL/XML. libxml2 settles encodings and entities before the Rust parsers see them."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from html import escape
from io import BytesIO
from itertools import chain, islice
from typing import IO

import pyoxigraph as ox
from lxml import etree

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.core.reading import note
from workbench.ontology.interning import Interner, encoded_iri, is_absolute, resolved
from workbench.ontology.syntaxes import owl_xml
from workbench.ontology.terms import OWL, RDF, STANDARD_PREFIXES

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF, _ABOUT, _ID, _PARSE_TYPE = (f"{{{RDF}}}{w}" for w in ("RDF", "about", "ID", "parseType"))


def read(stream: IO[bytes], name: str, interner: Interner) -> dict[str, str]:
    """Read whichever of the two the root element announces."""
    stages = files.growing_xml(stream, name, deep=True)
    root = next(stages)
    prefixes = {prefix or "": encoded_iri(iri) for prefix, iri in root.nsmap.items()}
    if root.tag == _RDF:
        for part in _parts(root, stages):
            _read_rdf(part, name, interner)
        return prefixes
    *_, root = chain([root], stages)
    marked = root.xpath("boolean(//rdf:* | //@rdf:*)", namespaces={"rdf": str(RDF)})
    if root.tag == f"{{{OWL}}}Ontology" and not marked:
        if all(child.tag.startswith(f"{{{OWL}}}") for child in root):
            return _read_owl(root, name, interner)
        marked = True
    if not marked and (etree.QName(root).namespace or "").endswith(("#", "/")):
        note("guessed", "Nothing in this XML names RDF. It was read as RDF/XML without rdf:RDF.")
    elif not (marked or str(RDF) in prefixes.values()) or etree.QName(root).localname == "html":
        reason = (
            f"it is XML, but <{root.tag.rpartition('}')[2]}> begins neither RDF/XML nor OWL/XML."
        )
        raise UnreadableFile(name, f"{reason} Check that it is the right file.", root.sourceline)
    _read_rdf(root, name, interner)
    return prefixes


def _parts(root: etree._Element, stages: Iterator[etree._Element]) -> Iterator[etree._Element]:
    """The document as several smaller ones, so that its whole tree is never in memory."""
    shell = deepcopy(root)
    del shell[:]
    for _ in stages:
        part = deepcopy(shell)
        part.extend(root[:-1])
        yield part
    yield root


def _read_rdf(root: etree._Element, name: str, interner: Interner) -> None:
    content = etree.tostring(root, encoding="utf-8")
    if b'parseType="Literal"' in content:
        _quote_markup(root)
        content = etree.tostring(root, encoding="utf-8")
    try:
        quads = list(_parse(BytesIO(content), interner))
    except SyntaxError as error:
        if _modernise(root):
            return _read_rdf(root, name, interner)
        # The parser tells no position, so parse again and see how far it reads.
        slow = _TagByTag(content)
        with suppress(SyntaxError):
            list(_parse(slow, interner))
        line = _line(root, content, slow.tell())
        raise UnreadableFile(name, f"it is not valid RDF/XML ({error.msg}).", line) from error
    return interner.add(quads)


def _quote_markup(root: etree._Element) -> None:
    """Make each ``parseType="Literal"`` the canonical text that RDF prescribes.

    The parser would copy every namespace into it, and refuses an empty one.
    """
    for element in root.findall(f".//*[@{_PARSE_TYPE}='Literal']"):
        parts = [escape(element.text or "", quote=False)]
        for child in element:
            parts.append(etree.tostring(child, method="c14n", exclusive=True).decode())
            parts.append(escape(child.tail or "", quote=False))
        del element[:], element.attrib[_PARSE_TYPE]
        element.text = "".join(parts)
        element.set(f"{{{RDF}}}datatype", RDF.XMLLiteral)


def _modernise(root: etree._Element) -> bool:
    """Rewrite what older tools write and the parser refuses; tell whether there was any.

    That is ``about`` for ``rdf:about``, and an ``rdf:ID`` such as ``1st`` that is no XML name.
    """
    bare = root.xpath("//@about | //@ID | //@resource | //@datatype | //@parseType | //@nodeID")
    for value in bare:
        attributes = value.getparent().attrib
        attributes[f"{{{RDF}}}{value.attrname}"] = attributes.pop(value.attrname)
    named = root.findall(f"*[@{_ID}]") if root.tag == _RDF else []
    for element in named:
        element.set(_ABOUT, f"#{element.attrib.pop(_ID)}")
    if bare:
        note("guessed", "Attributes such as about, without rdf:, were read as RDF's own.")
    return bool(bare or named)


def _parse(stream: IO[bytes], interner: Interner) -> Iterator[ox.Quad]:
    return ox.parse(stream, ox.RdfFormat.RDF_XML, base_iri=interner.base, lenient=True)


class _TagByTag(BytesIO):
    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._content = content

    def read(self, size: int | None = -1) -> bytes:
        rest_of_tag = self._content.find(b">", self.tell()) + 1 - self.tell()
        return super().read(min(rest_of_tag, size) if size and size > 0 else rest_of_tag)


def _line(root: etree._Element, content: bytes, offset: int) -> int | None:
    """The line, in the user's file, of the last element begun before an offset in ``content``."""
    begun = content.count(b"<", 0, offset) - content.count(b"</", 0, offset)
    return next(islice(root.iter(), max(begun - 1, 0), None), root).sourceline


def _read_owl(root: etree._Element, name: str, interner: Interner) -> dict[str, str]:
    base = root.get(_BASE) or root.get("ontologyIRI") or ""
    base = base if is_absolute(base) else resolved(base, interner.base)
    for element in root.iter():
        for key, value in element.items():
            if key in ("IRI", "datatypeIRI", "ontologyIRI", "versionIRI"):
                element.set(key, _absolute(value, base))
    for element in root.iter("{*}IRI", "{*}Import"):
        element.text = _absolute(element.text or "", base)
    for element in (root, *root.iter("{*}Literal")):
        element.text = element.text or ""  # The parser never finds the end of <Literal/>.
        if element.get("datatypeIRI") == RDF.PlainLiteral:  # So the OWL API marks plain text.
            del element.attrib["datatypeIRI"]
    declared = {prefix.get("name") for prefix in root.iterfind("{*}Prefix")}
    for prefix, iri in STANDARD_PREFIXES.items():
        if prefix not in declared:
            root.insert(0, etree.Element(f"{{{OWL}}}Prefix", name=prefix, IRI=iri))
    content = etree.tostring(root, encoding="utf-8")
    return owl_xml.convert(content, name, interner, lambda at: _line(root, content, at))


def _absolute(iri: str, base: str) -> str:
    """Protégé shortens an IRI by cutting the base off its front, so put it back there."""
    iri = iri.strip()
    if not is_absolute(iri):
        cut_off = iri.startswith("/") or (base.endswith("#") and not iri.startswith("#"))
        iri = base + iri if cut_off else resolved(iri, base)
    return encoded_iri(iri)
