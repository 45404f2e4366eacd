import errno
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import workbench as wb
from tests.project.samples import assert_holds, sample_parts
from workbench.core.errors import EditConflict
from workbench.project.storage import history
from workbench.project.storage.manifest import FORMAT

FIXTURES = Path(__file__).with_name("formats")


@pytest.fixture
def project(tmp_path):
    return wb.Project.create(tmp_path / "p", "Trial", sample_parts())


def test_everything_comes_back(project):
    assert_holds(wb.Project(project.folder), sample_parts())


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_project_of_each_format_opens_whole(number):
    assert_holds(wb.Project(FIXTURES / str(number)), sample_parts())


def test_a_newer_format_is_refused_and_left_alone(project):
    manifest = project.folder / "project.json"
    manifest.write_text(content := json.dumps({"format": FORMAT + 1}))
    for attempt in (lambda: wb.Project(project.folder), lambda: project.save(note=1)):
        with pytest.raises(wb.WorkbenchError, match=f"format {FORMAT + 1}.*Upgrade"):
            attempt()
    assert manifest.read_text() == content


def test_undo_and_redo_survive_a_restart(project):
    first = project.network
    project.save("Rename", network=first.replace(name="second"))
    project.save("Remove", network=None)
    reopened = wb.Project(project.folder)
    reopened.undo("network")
    assert (reopened.network.name, reopened.undo_note("network")) == ("second", "Rename")
    reopened.undo("network")
    assert reopened.network == first
    assert reopened.undo_note("network") is None
    reopened.redo("network")
    reopened.redo("network")
    assert reopened.network is None


def test_changing_a_loaded_value_changes_nothing(project):
    project.get("scenarios").clear()
    table = project.table
    table.loc["ann", "age"] = 0
    assert_holds(project, sample_parts())


def test_two_tabs_never_overwrite_each_other(project):
    other = wb.Project(project.folder)
    project.save(network=project.network.replace(name="mine"))
    other.save(scenarios=[])
    with pytest.raises(EditConflict, match="network"):
        other.save(network=other.network.replace(name="theirs"))
    assert other.refresh() == ["network"]
    assert (other.network.name, other.get("scenarios")) == ("mine", [])


def test_racing_writers_lose_no_edit(project):
    def add(number):
        tab = wb.Project(project.folder)
        while True:
            try:
                return tab.save(numbers=[*tab.get("numbers", []), number])
            except EditConflict:
                tab.refresh()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(16)))
    assert sorted(wb.Project(project.folder).get("numbers")) == list(range(16))


@pytest.mark.parametrize("files_that_fit", [0, 1, 2])
def test_a_full_disk_leaves_the_old_project(project, monkeypatch, files_that_fit):
    before, room = set(project.folder.glob("*.*")), iter(range(files_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(wb.WorkbenchError, match="No space left"):
        project.save(network=project.network.replace(name="new"), upload=b"new")
    assert_holds(project, sample_parts())
    assert_holds(wb.Project(project.folder), sample_parts())
    assert set(project.folder.glob("*.*")) - {project.folder / ".lock"} == before


KILLER = """
import json, os, signal, sys, time
import workbench as wb
wb.Project(sys.argv[1]).save(network=wb.Network())  # The children then have nothing to import.
for delay in json.loads(sys.argv[2]):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        project = wb.Project(sys.argv[1])
        while True:
            n = project.get("count", 0) + 1
            project.save(count=n, upload=str(n).encode() * 20_000, network=wb.Network(name=str(n)))
            os.write(writer, b".")
    os.read(reader, 1)
    time.sleep(delay)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(reader), os.close(writer)
    project = wb.Project(sys.argv[1])
    n = str(project.get("count"))
    print(n, project.network.name == n and project.get("upload") == n.encode() * 20_000, flush=True)
"""


def test_200_kills_during_saves_leave_a_whole_project(project):
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    rng = random.Random(0)
    delays = json.dumps([rng.uniform(0, 0.01) for _ in range(200)])
    command = [sys.executable, "-c", KILLER, project.folder, delays]
    lines = subprocess.check_output(command, text=True, timeout=240).splitlines()
    counts, whole = zip(*map(str.split, lines), strict=True)
    assert whole == ("True",) * 200
    assert list(map(int, counts)) == sorted(set(map(int, counts)))
    project.refresh()
    project.save(count=0)
    assert not list(project.folder.glob("*.tmp"))


def test_a_damaged_part_is_named(project):
    (path,) = project.folder.glob("network-*")
    path.write_text(path.read_text().replace("years", "hours"))
    with pytest.raises(wb.WorkbenchError, match=f"{path.name}.*damaged"):
        wb.Project(project.folder).get("network")


@pytest.mark.parametrize("part", ["ontology", "network", "table", "upload"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"\x1f\x8b half")])
def test_saving_a_damaged_part_again_repairs_it(project, part, damage):
    (path,) = project.folder.glob(f"{part.replace('upload', 'bytes')}-*")
    damage(path)
    wb.Project(project.folder).save(**{part: sample_parts()[part]})
    assert_holds(wb.Project(project.folder), sample_parts())


def test_a_failed_creation_does_not_block_the_next(tmp_path):
    with pytest.raises(wb.WorkbenchError, match="cannot hold"):
        wb.Project.create(tmp_path, parts={**sample_parts(), "odd": object()})
    assert not list(tmp_path.iterdir())
    (tmp_path / "network-0123456789abcdef.json").write_text("left by a kill")
    assert_holds(wb.Project.create(tmp_path, parts=sample_parts()), sample_parts())


def test_a_step_spans_its_parts_and_an_idle_save_is_none(project):
    assert project.save("Both", scenarios=[], table=None).parts == ("scenarios", "table")
    assert project.save("Again", scenarios=[], network=project.network).parts == ()
    assert project.undo().note == "Both"
    project.remember(tab="Graph")
    assert (project.undo_note(), project.redo_note()) == (None, "Both")
    project.remember(tab=None)
    assert_holds(project, sample_parts())


def test_undo_of_one_part_leaves_later_steps_in_place(project):
    first = project.network
    project.save("Network", network=first.replace(name="second"), about="one")
    project.save("Words", about="two")
    project.undo("network")
    assert (project.network, project.get("about"), project.undo_note()) == (first, "two", "Words")
    project.redo("network")
    assert project.network.name == "second"


def test_undo_never_takes_back_a_step_that_this_tab_has_not_seen(project):
    project.save("Mine", about="mine")
    wb.Project(project.folder).save("Theirs", scenarios=[])
    with pytest.raises(EditConflict):
        project.undo()
    assert wb.Project(project.folder).undo_note() == "Theirs"


def test_the_history_is_cut_by_its_length_and_by_its_size(project, monkeypatch):
    monkeypatch.setattr(history, "MOST_STEPS", 15)
    for limit, kept in ((10**6, 15), (12_500, 12), (0, history.FEWEST_STEPS)):
        monkeypatch.setattr(history, "MOST_BYTES", limit)
        for number in range(20):
            project.save(upload=bytes([number]) * 1000)
        assert len(list(project.folder.glob("bytes-*"))) == kept + 1


def test_a_folder_with_other_files_is_never_taken_over(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(wb.WorkbenchError, match="not empty"):
        wb.Project.create(tmp_path)


def test_a_state_called_na_among_numbers_survives_the_project(tmp_path):
    (tmp_path / "t.csv").write_text("grade,other\nNA,a\n1,b\n2,a\nNA,b\n")
    project = wb.Project.create(tmp_path / "p", parts={"table": wb.load_table(tmp_path / "t.csv")})
    net = wb.Network([wb.Node("grade", ["NA", "1", "2"])])
    assert wb.learn(net, wb.Project(project.folder).table).counts["grade"].tolist() == [2, 1, 1]
