"""A project that release 0.1.0 worked in. ``1-worked.json`` is what that release read from it."""

import json
import os
import shutil
from pathlib import Path

import pytest

import workbench as wb
from workbench.project.completeness import GapReview
from workbench.project.matchings import MatchingReview
from workbench.project.questions import WhatIf, saved_scenarios

FIXTURE = Path(__file__).parents[1] / "formats" / "1-worked"
OLD = json.loads((FIXTURE / "project.json").read_text())
READ = json.loads(FIXTURE.with_suffix(".json").read_text())
REVIEWS = "review:completeness", "review:axioms", "review:matching"


@pytest.fixture
def project(tmp_path):
    """With the dates that its files had, which git does not keep."""
    folder = shutil.copytree(FIXTURE, tmp_path / "p")
    notes = ["Open hospital", "Load second", "Loaded", "Changed", "Apply", "Learned", "Removed"]
    stacks = [OLD["parts"].values(), *OLD["undo"].values(), *OLD["redo"].values()]
    for entry in (entry for stack in stacks for entry in stack if "file" in entry):
        (date,) = (
            n for n, note in enumerate(notes, 1) if f"{entry['note']} ".startswith(note + " ")
        )
        os.utime(folder / entry["file"], (10**9 + 10 * date,) * 2)
    return wb.Project(folder)


def shown(value):
    if isinstance(value, wb.Network):
        return {n.name: [list(n.states), n.cpt.ravel().tolist()] for n in value.nodes.values()}
    return len(value)


def assert_whole(project):
    assert project.parts == list(OLD["parts"])
    assert wb.query(project.network, {"age": 70})["heart"] == pytest.approx(READ["answer"])
    assert saved_scenarios(project)["Known"].evidence == {"heart": "ill"}
    assert WhatIf.of(project, project.network).evidence == {"age": 52}
    assert wb.project_cases(project).fixes["values"] == {
        "heart": {"sure": "ill", "yes": "ill"},
        "age": {"0": None},
    }
    for part in REVIEWS:
        assert project.get(part) == OLD["parts"][part]["value"]
    assert len(MatchingReview(project).rows("rejected")) == 1


def test_it_opens_whole_and_is_not_rewritten_until_a_save(project):
    assert_whole(project)
    assert json.loads((project.folder / "project.json").read_text()) == OLD
    project.rename("Newer")
    assert json.loads((project.folder / "project.json").read_text())["format"] == 2
    assert_whole(wb.Project(project.folder))


def test_a_zip_of_it_imports_whole(project, tmp_path):
    archive = shutil.make_archive(tmp_path / "old", "zip", project.folder)
    imported = wb.Workspace(tmp_path / "home").import_project(archive)
    assert_whole(imported)
    assert imported.undo_note() == "Learned the tables"


@pytest.mark.parametrize("part", READ["versions"])
def test_each_part_has_every_version_that_it_had(project, part):
    project.redo("network")
    versions = []
    while (note := project.undo_note(part)) is not None:
        versions.append([note, shown(project.get(part))])
        project.undo(part)
    assert versions == READ["versions"][part]


def test_its_steps_form_one_history_that_takes_the_small_parts_along(project):
    assert project.redo_note() == "Removed 'Age'"
    assert [project.undo().note for _ in range(2)] == ["Learned the tables", "Apply 1 accepted"]
    assert project.get("review:completeness") == OLD["parts"]["review:completeness"]["value"]
    project.undo()
    assert saved_scenarios(project)["Known"].evidence == {"heart": "yes"}
    project.undo(), project.undo()
    assert set(project.undo().parts) >= {"ontology", "network"}
    assert project.undo_note() is None
    assert not any(map(project.get, REVIEWS))
    for _ in range(6):
        project.redo()
    assert wb.query(project.network, {"age": 70})["heart"] == pytest.approx(READ["answer"])
    assert all(map(project.get, REVIEWS))


def test_its_closed_world_becomes_a_choice_of_each_node(project):
    manifest = json.loads(json.dumps(OLD))
    manifest["parts"]["learning"]["value"]["closed_world"] = True
    (project.folder / "project.json").write_text(json.dumps(manifest))
    files = set(project.folder.iterdir())
    first, second = wb.Project(project.folder), wb.Project(project.folder)
    assert first.network.nodes["smoker"].binding.unstated == "no"
    assert set(project.folder.iterdir()) == files
    first.save(about="Upgraded")
    assert second.refresh() == ["about"]
    reopened = wb.Project(project.folder)
    reopened.undo("network")
    assert reopened.network.nodes["smoker"].binding.unstated == "no"
    assert "closed_world" not in reopened.get("learning")


def test_its_verdicts_apply_to_their_own_ontology_alone(project):
    review, own = GapReview(project, project.ontology), project.ontology
    project.save(ontology=project.get("other_ontology"))
    assert review.apply() == 0
    project.save(ontology=own)
    assert review.apply() == 1
