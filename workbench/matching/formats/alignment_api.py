"""The Alignment API's RDF/XML, read as plain XML because real files are rarely valid RDF."""

import pandas as pd
from lxml import etree
from lxml.builder import ElementMaker

from workbench.core import files, reading
from workbench.core.errors import UnreadableFile, WorkbenchError, listing
from workbench.matching.alignment import COLUMNS, NOTES, Alignment
from workbench.matching.formats.scores import as_probabilities
from workbench.ontology.terms import RDF, XSD

_ALIGN = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
_NOTED = ("status", "kind", "source_label", "target_label", "reasons")
_KNOWN = {*_NOTED, "entity1", "entity2", "relation", "measure", "map", "Cell"}
_KNOWN |= {"xml", "level", "type", "onto1", "onto2", "uri1", "uri2"}
_SPELLED_OUT = {"equivalence": "=", "equivrelation": "=", "subsumes": ">", "subsumedby": "<"}


def read_alignment_api(content: bytes, name: str) -> Alignment:
    root = files.parse_xml(content, name)
    if (header := next(root.iter("{*}Alignment"), None)) is None:
        raise UnreadableFile(name, "it holds no Alignment element. Is it an ontology?")
    rows = []
    for cell in root.iter("{*}Cell"):
        source, target = (_reference(cell.find(f"{{*}}entity{side}")) for side in (1, 2))
        if not (source and target):
            reason = "a Cell must name two entities by IRI; EDOAL expressions are not supported."
            raise UnreadableFile(name, reason, cell.sourceline)
        relation, measure = (
            cell.findtext(f"{{*}}{tag}", "").strip() for tag in ("relation", "measure")
        )
        notes = [cell.findtext(f"{{{NOTES}}}{note}") for note in _NOTED]
        sign = _SPELLED_OUT.get(relation.rpartition(".")[2].lower(), relation)
        rows.append((source, target, sign or None, measure or None, *notes))
    first, second = (header.find(f"{{*}}onto{side}") for side in (1, 2))
    tags = {element.tag for parent in (header, *root.iter("{*}Cell")) for element in parent}
    if others := sorted({tag.rpartition("}")[2] for tag in tags} - _KNOWN):
        reading.note("dropped", f"What the file says under {listing(others)} is not kept.")
    table = pd.DataFrame(rows, columns=COLUMNS)
    table["probability"] = as_probabilities(table.probability)
    return Alignment(table, source_ontology=_reference(first), target_ontology=_reference(second))


def _reference(element: etree._Element | None) -> str:
    """The IRI that an element gives in an attribute, in a child's attribute or as text."""
    if element is None:
        return ""
    for node in (element, *element.findall("*")[:1]):
        for attribute, value in node.items():
            if attribute.rpartition("}")[2] in ("resource", "about"):
                relative = value.startswith("#") and node.base
                return node.base.partition("#")[0] + value if relative else value.strip()
    return (element.text or "").strip()


def write_alignment_api(alignment: Alignment) -> bytes:
    """Rejected pairs are left out, since other tools would take any Cell for a claim."""
    prefixes = {None: _ALIGN, "rdf": str(RDF), "note": NOTES}
    align, rdf, note = (ElementMaker(namespace=iri, nsmap=prefixes) for iri in prefixes.values())
    about, resource, datatype = (f"{{{RDF}}}{name}" for name in ("about", "resource", "datatype"))
    ontologies = {"onto1": alignment.source_ontology, "onto2": alignment.target_ontology}
    try:
        header = align.Alignment(align.xml("yes"), align.level("0"), align.type("**"))
        header.extend(
            align(tag, align.Ontology({about: iri})) for tag, iri in ontologies.items() if iri
        )
        for row in alignment.table.to_dict("records"):
            cell = align.Cell(
                align.entity1({resource: row["source"]}),
                align.entity2({resource: row["target"]}),
                align.relation(row["relation"]),
                align.measure(repr(row["probability"]), {datatype: XSD.float}),
                *(note(name, files.NOT_XML.sub(" ", row[name])) for name in _NOTED if row[name]),
            )
            header.append(align.map(cell))
    except ValueError as error:
        raise WorkbenchError("An IRI holds a control character, which XML cannot store.") from error
    return etree.tostring(
        rdf.RDF(header), encoding="utf-8", xml_declaration=True, pretty_print=True
    )
