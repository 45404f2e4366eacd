"""Alignment files, by their ending when saving and by their content when loading."""

from pathlib import Path

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import UnreadableFile, WorkbenchError, listing
from workbench.matching.alignment import Alignment
from workbench.matching.formats.alignment_api import read_alignment_api, write_alignment_api
from workbench.matching.formats.bridge_axioms import bridge_axioms
from workbench.matching.formats.sssom import read_sssom, write_sssom
from workbench.ontology.files.writing import ontology_bytes

FORMATS = {
    ".sssom.tsv": "SSSOM table",
    ".rdf": "Alignment API",
    ".ttl": "OWL bridge axioms",
    ".skos.ttl": "SKOS mappings",
}


@checked
def load_alignment(source: files.Source) -> Alignment:
    """Read an Alignment API file or an SSSOM table, whichever the content is.

    ``source``: a path or an open binary file. Returns a ``wb.Alignment``.

    >>> import workbench as wb
    >>> wb.save_alignment(wb.Alignment([("urn:a:Doctor", "urn:b:Physician")]), "links.rdf")
    >>> wb.load_alignment("links.rdf").pairs()
    {('urn:a:Doctor', 'urn:b:Physician')}
    """
    name, content = files.file_name(source), files.read_bytes(source)
    # The zero bytes are those of UTF-16, and the others byte-order marks.
    is_xml = content.lstrip(b"\0\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"<")
    try:
        return (read_alignment_api if is_xml else read_sssom)(content, name)
    except UnreadableFile:
        raise
    except WorkbenchError as error:
        raise UnreadableFile(name, str(error)) from error


def alignment_bytes(alignment: Alignment, ending: str) -> bytes:
    """The content of a file whose name ends in this way."""
    ending = ending.lower().removesuffix(".gz")
    if ending.endswith(".tsv"):
        return write_sssom(alignment)
    if ending.endswith((".rdf", ".xml")):
        return write_alignment_api(alignment)
    if ending.endswith((".ttl", ".owl")):
        axioms = bridge_axioms(alignment, "skos" if ending[:-4].endswith(".skos") else "owl")
        return ontology_bytes(axioms, ending[-4:])
    raise WorkbenchError(
        f"Cannot tell a format from {ending!r}. End it in {listing(FORMATS, 'or')}."
    )


@checked
def save_alignment(alignment: Alignment, path: str | Path) -> None:
    """Write an ``alignment`` in the format that the ending of ``path`` names.

    ".sssom.tsv" is an SSSOM table, the only one that keeps rejected pairs, and ".rdf" is for the
    Alignment API. ".ttl" or ".owl" gives OWL axioms and ".skos.ttl" SKOS mappings, which open as
    ontologies and not as alignments.

    >>> import workbench as wb
    >>> wb.save_alignment(wb.Alignment([("urn:a:Doctor", "urn:b:Physician")]), "links.sssom.tsv")
    >>> wb.load_alignment("links.sssom.tsv")
    <Alignment: 1 correspondence.>
    """
    files.write_bytes(path, alignment_bytes(alignment, files.file_name(path)))
