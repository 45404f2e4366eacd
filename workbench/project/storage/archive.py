"""A project as one zip file."""

import zlib
from calendar import timegm
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from workbench.core import files
from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.project.following.belonging import LEDGER
from workbench.project.project import Project
from workbench.project.storage.manifest import (
    MANIFEST,
    files_in,
    locked,
    manifest_bytes,
    parse_manifest,
)


def export_project(project: Project) -> bytes:
    """The present parts. The rest stays behind: it may hold data that the user took out."""
    buffer = BytesIO()
    with locked(project.folder) as manifest, ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        manifest.update(undo=[], redo=[], results={})
        manifest["parts"].pop(LEDGER, None)
        archive.writestr(MANIFEST, manifest_bytes(manifest))
        for name in sorted(files_in(manifest)):
            archive.write(project.folder / name, name)
    return buffer.getvalue()


def unpack_project(source: files.Source, folder: Path) -> Project:
    """Fill an empty folder. Only the files that the manifest names are taken, by those names."""
    name = files.file_name(source)
    with files.open_bytes(source) as stream:
        try:
            _extract(ZipFile(stream), name, folder)
        except WorkbenchError:
            raise
        except (BadZipFile, LookupError, EOFError, RuntimeError, ValueError, zlib.error) as error:
            raise UnreadableFile(name, f"it is not a whole zip of a project ({error}).") from error
    project = Project(folder)
    for part in project.parts:
        project.get(part)
    return project


def _extract(archive: ZipFile, name: str, folder: Path) -> None:
    sizes = [(member.compress_size, member.file_size) for member in archive.infolist()]
    files.check_unpacked(name, sum(size[0] for size in sizes), sum(size[1] for size in sizes))
    # A zip made of the project's folder has everything one level down.
    paths = map(PurePosixPath, archive.namelist())
    inside = min((path for path in paths if path.name == MANIFEST), default=None)
    if inside is None:
        raise UnreadableFile(name, f"it holds no {MANIFEST}, so it is not a project.")
    dates = {member.filename: timegm(member.date_time) for member in archive.infolist()}
    manifest = parse_manifest(
        archive.read(str(inside)), name, lambda file: dates[str(inside.parent / file)]
    )
    manifest["results"] = {}  # Unlike parts, they are not checked as they are read.
    for part in files_in(manifest):
        (folder / part).write_bytes(archive.read(str(inside.with_name(part))))
    (folder / MANIFEST).write_bytes(manifest_bytes(manifest))
