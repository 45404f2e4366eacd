"""The folder in which a user's projects live side by side."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from workbench.core.arguments import checked
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.files import Source, named_bytes
from workbench.core.words import unique_name
from workbench.project.project import Project
from workbench.project.storage.archive import export_project, unpack_project
from workbench.project.storage.manifest import MANIFEST, read_manifest


@checked
class Workspace:
    """The ``folder`` in which projects live side by side, and which the app lists.

    By default it is ``$WORKBENCH_HOME``, or else the system's usual place for an application's
    data. Nothing here ever replaces a project: a name that is taken gets a number.

    >>> import shutil
    >>> import workbench as wb
    >>> workspace = wb.Workspace("projects")
    >>> project = workspace.create("Heart study", {"about": "A first try"})
    >>> workspace.duplicate(workspace.open("Heart study")).name
    'Heart study 2'
    >>> workspace.import_project(shutil.make_archive("heart", "zip", project.folder)).name
    'Heart study 3'
    >>> workspace.delete(project)
    >>> len(workspace.names())
    2
    """

    def __init__(self, folder: str | Path | None = None) -> None:
        default = os.environ.get("WORKBENCH_HOME") or user_data_path("pfo-workbench", False)
        self.folder = Path(folder or default).expanduser().resolve()

    def names(self) -> dict[str, str]:
        """Returns each project's name by its folder's name, the last one used first."""
        paths = self.folder.glob(f"[!.]*/{MANIFEST}")
        names = {}
        for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True):
            names[path.parent.name] = path.parent.name  # Still listed, so that opening says why.
            with suppress(WorkbenchError):
                names[path.parent.name] = read_manifest(path.parent)["name"]
        return names

    def open(self, name: str) -> Project:
        """Returns the project with this ``name``, which is its folder's or its own."""
        names = self.names()
        keys = [name] if name in names else [key for key in names if names[key] == name]
        if not keys:
            raise UnknownName("project", name, names.values())
        if len(keys) > 1:
            raise WorkbenchError(
                f"Several projects are called {name!r}. Open one by its folder's name, "
                f"{listing(sorted(keys), 'or')}, and rename it."
            )
        project = Project(self.folder / keys[0])
        with suppress(OSError):
            (project.folder / MANIFEST).touch()
        return project

    def create(self, name: str, parts: Mapping[str, Any] = {}) -> Project:
        """Returns a new project with this ``name`` and these first ``parts``."""
        with self._draft() as draft:
            return self._publish(Project.create(draft, name, parts), name)

    def import_project(self, archive: Source) -> Project:
        """Returns a new project from a zip ``archive``: a path or an open binary file."""
        with self._draft() as draft:
            project = unpack_project(archive, draft)
            return self._publish(project, project.name)

    def duplicate(self, project: Project) -> Project:
        """Returns a copy of a ``project``, without its history and its slow results."""
        return self.import_project(named_bytes("copy.zip", export_project(project)))

    def delete(self, project: Project) -> None:
        """Delete a ``project`` of this workspace for good, with its history."""
        if project.folder.parent != self.folder:
            raise WorkbenchError(f"{project.folder} is not in {self.folder}. Delete it yourself.")
        with self._draft() as draft:
            project.folder.rename(draft / "deleted")

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        """A hidden folder, so that a half-made or half-deleted project is never listed."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(prefix=".", dir=self.folder))
            try:
                yield draft
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        except OSError as error:
            other = "To keep projects elsewhere, set WORKBENCH_HOME to a folder."
            raise WorkbenchError(
                f"Cannot save in {self.folder}: {error.strerror}. {other}"
            ) from error

    def _publish(self, project: Project, name: str) -> Project:
        project.rename(unique_name(name.strip(), self.names().values()))
        folders = (self.folder / f"{file_stem(name)}-{n}" for n in count(1))
        project.folder = project.folder.rename(next(f for f in folders if not f.exists()))
        return project


def file_stem(name: str) -> str:
    """A user's text as part of a file name that is safe on any system.

    >>> file_stem("../Heart: trial 2")
    'heart-trial-2'
    """
    return "-".join(re.findall(r"\w+", name.lower()))[:50] or "untitled"
