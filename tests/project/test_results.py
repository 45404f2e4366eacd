"""Every kind of result comes back after a restart, and knows whether its inputs still hold."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.project.samples import sample_parts
from tests.turtle import ontology
from workbench.project.storage.fingerprints import lasting_fingerprint
from workbench.project.storage.result_trees import from_tree, to_tree


@pytest.fixture
def project(tmp_path):
    return wb.Project.create(tmp_path / "p", "Trial", sample_parts())


def restarted(project, value):
    project.keep("result", value)
    return wb.Project(project.folder).result("result").value


@pytest.fixture(scope="module")
def tumour():
    example = wb.load_example("tumour")
    return example.network, wb.case_table(example.ontology, example.network)[:80]


def test_diagnostics_come_back(project, tumour):
    net, table = tumour
    checks = wb.diagnose(wb.learn(net, table), table)
    again = restarted(project, checks)
    assert (again.summary, again.fit.network) == (checks.summary, checks.fit.network)
    pd.testing.assert_frame_equal(again.table, checks.table)
    pd.testing.assert_frame_equal(again.fit.table, checks.fit.table)


def test_a_result_comes_back_although_its_class_has_gained_a_field():
    stored = to_tree(wb.Binding("class", "x:Ill"), put=len)
    del stored[3]["path"]
    assert from_tree(stored, get=str) == wb.Binding("class", "x:Ill")
    del stored[3]["entity"]
    with pytest.raises(ValueError, match="Binding"):
        from_tree(stored, get=str)


def test_a_cross_validation_comes_back(project, tumour):
    net, table = tumour
    validation = wb.cross_validate(net, table, net.target, folds=2)
    again = restarted(project, validation)
    pd.testing.assert_frame_equal(again.table, validation.table)
    pd.testing.assert_frame_equal(again.predictions(), validation.predictions())


def test_proposed_axioms_come_back_with_their_cases(project):
    proposals = wb.learn_axioms(wb.load_example("wine").ontology)
    again = restarted(project, proposals)
    pd.testing.assert_frame_equal(again.table, proposals.table)
    for axiom in proposals.table.axiom[:5]:
        found, expected = (each.cases(axiom, 10_000) for each in (again, proposals))
        assert sorted(map(str, found.values)) == sorted(map(str, expected.values))


@pytest.mark.parametrize("rows", [0, 3])
def test_a_table_comes_back_cell_for_cell(project, rows):
    table = sample_parts()["table"].assign(
        terms=[("a", "b"), (), ("c",)],
        count=pd.array([1, None, 3], "Int64"),
        kind=pd.Categorical(["x", None, "y"]),
        seen=pd.to_datetime(["2020-01-02", None, "2021-03-04"]),
        flag=[True, False, True],
    )[:rows]
    pd.testing.assert_frame_equal(restarted(project, table), table)
    deeper = table.set_index("flag", append=True)
    pd.testing.assert_frame_equal(restarted(project, deeper), deeper)


def test_a_large_table_in_a_result_shares_the_file_of_the_project(project):
    project.save(table=pd.DataFrame({"n": range(6000), "word": ["a", None] * 3000}))
    files = set(project.folder.glob("table-*"))
    (again,) = restarted(project, [project.table])
    pd.testing.assert_frame_equal(again, project.table)
    assert set(project.folder.glob("table-*")) == files


def test_a_result_names_its_changed_inputs_and_returns_with_them(project):
    def inputs(of):
        return {"ontology": of.ontology, "network": of.network, "cases": [of.table, np.int64(2)]}

    project.keep("score", 1, **inputs(project))
    project.save(network=project.network.replace(name="other"))
    project = wb.Project(project.folder)
    kept = project.result("score", **inputs(project))
    assert (kept.value, kept.changed, kept.current) == (1, ("network",), None)
    project.keep("score", 2, **inputs(project))
    project.undo()
    assert project.result("score", **inputs(project)).current == 1
    assert project.redo_note() == "Change the network"


def test_blank_nodes_count_by_their_place_and_not_by_their_names():
    def both(first, second):
        some = "rdfs:subClassOf [ owl:onProperty :{} ; owl:someValuesFrom :{} ] ."
        return lasting_fingerprint(ontology(f":A {some} :B {some}".format("p", first, "q", second)))

    assert both("X", "Y") == both("X", "Y") != both("Y", "X")


def test_a_damaged_result_counts_as_none(project):
    project.keep("long", list(range(1000)))
    next(project.folder.glob("value-*")).write_text("[]")
    assert wb.Project(project.folder).result("long").value is None


@pytest.mark.parametrize(
    "named", [("subprocess", "Popen"), ("workbench.project.project", "Project")]
)
def test_a_stored_result_cannot_name_code_to_run(project, named):
    project.keep("result", "PLACE")
    manifest = project.folder / "project.json"
    tree = '["object", "{}", "{}", {{"args": "true"}}]'.format(*named)
    manifest.write_text(manifest.read_text().replace('"PLACE"', tree))
    assert wb.Project(project.folder).result("result").value is None
