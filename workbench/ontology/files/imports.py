"""Several files as one ontology. Imports resolve to those files or through a Protégé catalog."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from workbench.core import files
from workbench.core.errors import WorkbenchError
from workbench.ontology.files.reading import read_ontology
from workbench.ontology.interning import merge
from workbench.ontology.store import Ontology, Problem
from workbench.ontology.terms import OWL, RDF, lexical

CATALOG = "catalog-v001.xml"


def read_with_imports(sources: Sequence[files.Source]) -> Ontology:
    """Read the files, and those that a catalog beside one of them names for its imports.

    A catalog among ``sources`` says which of the other sources an import means.
    """
    catalogs = [source for source in sources if files.file_name(source) == CATALOG]
    given = {_identity(source): source for source in sources if files.file_name(source) != CATALOG}
    if not given:
        raise WorkbenchError("No ontology file was given. Choose at least one.")
    names = {files.file_name(source).removesuffix(".gz") for source in given.values()}
    aliases = {iri: place for catalog in catalogs for iri, place in _entries(catalog).items()}
    queue = [(read_ontology(source), _folder(source)) for source in given.values()]
    loaded, problems = set(given), {}
    known = {iri for part, _ in queue for iri in _own_iris(part)}
    for part, folder in queue:
        for iri in map(lexical, part.objects(None, OWL.imports)):
            place = aliases.get(_key(iri), _key(iri))
            if _key(iri) in known or (len(given) > 1 and unquote(place.split("/")[-1]) in names):
                continue
            try:
                if (path := _locate(iri, folder)) not in loaded:
                    queue.append((read_ontology(path), folder))
                    loaded.add(path)
                    known |= _own_iris(queue[-1][0])
                known.add(_key(iri))
            except WorkbenchError as error:
                problems[_key(iri)] = Problem("import", iri, str(error))
    onto = merge([part for part, _ in queue])
    unresolved = [problem for key, problem in problems.items() if key not in known]
    return replace(onto, reading_problems=(*onto.reading_problems, *unresolved))


def _identity(source: files.Source) -> object:
    return Path(source).expanduser().absolute() if isinstance(source, str | Path) else id(source)


def _folder(source: files.Source) -> Path | None:
    """Where the file lies. An upload lies nowhere, whatever its name says."""
    return Path(source).expanduser().parent.resolve() if isinstance(source, str | Path) else None


def _key(iri: str) -> str:
    return iri.rstrip("#/")


def _own_iris(onto: Ontology) -> set[str]:
    return set(
        map(_key, onto.subjects(RDF.type, OWL.Ontology) + onto.objects(None, OWL.versionIRI))
    )


def _entries(catalog: files.Source) -> dict[str, str]:
    root = files.parse_xml(files.read_bytes(catalog), CATALOG)
    return {_key(entry.get("name", "")): entry.get("uri", "") for entry in root.iter("{*}uri")}


def _locate(iri: str, folder: Path | None) -> Path:
    """The file that the folder's catalog names for an import, if it lies within that folder."""
    place = (
        _entries(folder / CATALOG).get(_key(iri))
        if folder and (folder / CATALOG).is_file()
        else None
    )
    if folder is None or place is None:
        raise WorkbenchError("Imports are never fetched. Load its file together with this one.")
    try:
        path = (folder / unquote(place.removeprefix("file:"))).resolve()
        if path.is_relative_to(folder) and path.is_file():
            return path
    except (OSError, RuntimeError, ValueError):  # Too long a name, a loop of links, a null byte.
        pass
    raise WorkbenchError(
        f"The catalog points to {place}, which is not a file within its folder. "
        "Load the file together with this one."
    )
