import json
import random
import shutil
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import workbench as wb
from tests.project.samples import assert_holds, sample_parts
from workbench import limits
from workbench.core.files import named_bytes
from workbench.project.storage.archive import export_project


@pytest.fixture
def workspace(tmp_path):
    return wb.Workspace(tmp_path / "deep" / "home")


def zipped(members):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return named_bytes("p.zip", buffer.getvalue())


def members_of(project):
    archive = ZipFile(BytesIO(export_project(project)))
    return {name: archive.read(name) for name in archive.namelist()}


def test_nothing_replaces_a_project(workspace):
    first = workspace.create("../Trial", sample_parts())
    workspace.create("../Trial")
    copy = workspace.duplicate(first)
    assert_holds(copy, sample_parts())
    copy.save(network=None)
    copy.rename("Other")
    assert sorted(workspace.names().values()) == ["../Trial", "../Trial 2", "Other"]
    assert_holds(workspace.open("../Trial"), sample_parts())
    assert first.folder.parent == workspace.folder


def test_no_two_projects_get_one_name(workspace):
    first, second = workspace.create("Trial"), workspace.create("Other")
    with pytest.raises(wb.WorkbenchError, match="already a project called 'Trial'"):
        second.rename(" Trial ")
    first.rename("Trial")
    shutil.copytree(first.folder, workspace.folder / "by-hand")
    with pytest.raises(wb.WorkbenchError, match="'by-hand' or 'trial-1'"):
        workspace.open("Trial")


def test_a_deleted_project_leaves_nothing_and_takes_no_save(workspace, tmp_path):
    kept, gone = workspace.create("Kept"), workspace.create("Gone", sample_parts())
    workspace.delete(gone)
    with pytest.raises(wb.WorkbenchError, match="deleted"):
        gone.save(about="late")
    assert list(workspace.folder.iterdir()) == [kept.folder]
    with pytest.raises(wb.WorkbenchError, match="is not in"):
        workspace.delete(wb.Project.create(tmp_path / "elsewhere" / "mine"))


def test_an_export_leaves_removed_data_behind(workspace):
    project = workspace.create("p", {"upload": b"patient names"})
    project.save(upload=b"anonymous")
    assert b"patient names" not in b"".join(members_of(project).values())


def test_a_zip_of_the_folder_imports_and_no_member_climbs_out(workspace, tmp_path):
    members = members_of(workspace.create("p", sample_parts()))
    nested = {f"p/{name}": content for name, content in members.items()}
    imported = workspace.import_project(zipped({**nested, "../../evil.txt": "x"}))
    assert_holds(imported, sample_parts())
    assert not list(tmp_path.rglob("evil.txt"))


def test_a_manifest_cannot_name_a_file_elsewhere(workspace):
    parts = {"upload": {"kind": "bytes", "file": "../secret.bin"}}
    manifest = {"format": 1, "name": "p", "parts": parts, "undo": {}, "redo": {}}
    with pytest.raises(wb.WorkbenchError, match="damaged"):
        workspace.import_project(zipped({"project.json": json.dumps(manifest)}))
    assert list(workspace.folder.iterdir()) == []


def test_a_zip_bomb_is_refused(workspace, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(wb.WorkbenchError, match="UNPACKED_BYTES"):
        workspace.import_project(zipped({"project.json": b" " * 2**21}))


def test_damaged_zips_give_only_our_errors(workspace):
    project = workspace.create("p", sample_parts())
    members, whole, rng, refused = members_of(project), export_project(project), random.Random(0), 0

    def spoil(content):
        at = rng.randrange(len(content))
        return content[:at] + rng.choice([b"", b"0", b"x", b"\xff"]) + content[at + 1 :]

    for turn in range(150):
        spoilt = {**members, "project.json": spoil(members["project.json"])}
        try:
            workspace.import_project(zipped(spoilt) if turn % 2 else named_bytes("z", spoil(whole)))
        except wb.WorkbenchError:
            refused += 1
    assert refused > 50
