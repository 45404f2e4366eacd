"""Alignment files, by their ending when saving and by their content when loading."""

from pathlib import Path

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import TooLarge, UnreadableFile, WorkbenchError, listing
from workbench.core.formats import expect
from workbench.core.reading import note, recording, with_notes
from workbench.matching.alignment import Alignment
from workbench.matching.formats.alignment_api import read_alignment_api, write_alignment_api
from workbench.matching.formats.bridge_axioms import bridge_axioms
from workbench.matching.formats.deeponto import is_deeponto, read_deeponto
from workbench.matching.formats.logmap import LINE, read_logmap, write_logmap
from workbench.matching.formats.sssom import read_sssom, write_sssom
from workbench.ontology.files.writing import ontology_bytes

FORMATS = {
    ".sssom.tsv": "SSSOM table",
    ".rdf": "Alignment API",
    ".ttl": "OWL bridge axioms",
    ".skos.ttl": "SKOS mappings",
    ".logmap.txt": "LogMap text",
}


@checked
def load_alignment(source: files.Source) -> Alignment:
    """Read an Alignment API file, an SSSOM or DeepOnto table or LogMap's text, by its content.

    ``source``: a path or an open binary file. Returns a ``wb.Alignment``, of which
    ``wb.reading_report`` tells what was dropped, changed or guessed.

    >>> import workbench as wb
    >>> wb.save_alignment(wb.Alignment([("urn:a:Doctor", "urn:b:Physician")]), "links.rdf")
    >>> wb.load_alignment("links.rdf").pairs()
    {('urn:a:Doctor', 'urn:b:Physician')}
    """
    name, content = files.file_name(source), files.read_bytes(source)
    key = expect("alignment", content, name)
    with recording(name) as notes:
        try:
            alignment = _read(content, key, source)
        except (UnreadableFile, TooLarge):
            raise
        except WorkbenchError as error:
            raise UnreadableFile(name, str(error)) from error
    with_notes(alignment.records, notes)  # A project stores only these.
    return with_notes(alignment, notes)


def _read(content: bytes, key: str | None, source: files.Source) -> Alignment:
    name = files.file_name(source)
    if key != "sssom" and files.opening(content).lstrip().startswith("<"):
        return read_alignment_api(content, name)
    text = files.decode(content, name)
    if LINE.fullmatch("".join(text.lstrip()[:2000].splitlines()[:1])):
        return read_logmap(text, name)
    if key != "sssom" and is_deeponto(text):
        return read_deeponto(text, name)
    return read_sssom(text if text.startswith("#") else _header_beside(source) + text, name)


def _header_beside(source: files.Source) -> str:
    """SSSOM's metadata may be in a YAML file of the same name, which is then read as a header."""
    if isinstance(source, str | Path):
        for ending in (".yml", ".yaml"):
            path = Path(source).expanduser().with_name(files.stem(source) + ending)
            if path.is_file():
                note("guessed", f"The prefixes and other metadata are taken from {path.name}.")
                return "".join(f"#{line}\n" for line in files.read_text(path).splitlines())
    return ""


def alignment_bytes(alignment: Alignment, ending: str) -> bytes:
    """The content of a file whose name ends in this way."""
    ending = ending.lower().removesuffix(".gz")
    if ending.endswith(".tsv"):
        return write_sssom(alignment)
    if ending.endswith((".rdf", ".xml")):
        return write_alignment_api(alignment)
    if ending.endswith(".logmap.txt"):
        return write_logmap(alignment)
    if ending.endswith((".ttl", ".owl")):
        axioms = bridge_axioms(alignment, "skos" if ending[:-4].endswith(".skos") else "owl")
        return ontology_bytes(axioms, ending[-4:])
    raise WorkbenchError(
        f"Cannot tell a format from {ending!r}. End it in {listing(FORMATS, 'or')}."
    )


@checked
def save_alignment(alignment: Alignment, path: str | Path) -> None:
    """Write an ``alignment`` in the format that the ending of ``path`` names.

    ".sssom.tsv" is an SSSOM table, the only one that keeps rejected pairs and the authors, dates
    and licence of such a table. ".rdf" is for the Alignment API, and ".logmap.txt" is
    LogMap's plain text.
    ".ttl" or ".owl" gives OWL axioms and ".skos.ttl" SKOS mappings, which open as
    ontologies and not as alignments.

    >>> import workbench as wb
    >>> wb.save_alignment(wb.Alignment([("urn:a:Doctor", "urn:b:Physician")]), "links.sssom.tsv")
    >>> wb.load_alignment("links.sssom.tsv")
    <Alignment: 1 correspondence.>
    """
    files.write_bytes(path, alignment_bytes(alignment, files.file_name(path)))
