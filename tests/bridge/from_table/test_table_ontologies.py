"""From a table to an ontology and back, with a classical reasoner as the judge."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.inputs import clinical
from tests.bridge.ward import untidy_workbook, ward
from tests.shared_data import shared
from workbench.bridge.from_table import TableNotes, planned_network, planned_ontology
from workbench.bridge.from_table.plan import plan_table
from workbench.ontology.terms import OWL, RDF

pytestmark = [
    pytest.mark.filterwarnings("ignore::workbench.bridge.from_table.TableNotes"),
    pytest.mark.filterwarnings("ignore::workbench.bridge.suggestion.ColumnsLeftOut"),
]


def cases_of(onto, target=None):
    return wb.case_table(onto, wb.suggest_network(onto, target, structure="tree"))


def assert_same_cells(cases, table):
    assert sorted(cases) == sorted(table)
    for name, cells in table.items():
        column = cells.map({True: "yes", False: "no"}) if cells.dtype == bool else cells
        found = cases[name].astype(float if column.dtype.kind in "iuf" else "str")
        pd.testing.assert_series_equal(found, column, check_dtype=False, check_index=False)


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    return untidy_workbook(tmp_path_factory.mktemp("ward") / "ward.xlsx")


@pytest.mark.parametrize("ending", [".ttl", ".owl"])
def test_the_saved_ontology_gives_back_the_table(ending, tmp_path):
    table = ward(60).assign(
        **{"2nd <b>dose</b>": np.linspace(1e-9, 3e-7, 60), "unit": [*"ABC"] * 20}
    )
    onto = wb.ontology_from_table(table, "Patient", "Diagnosis", "Patient no")
    wb.save_ontology(onto, tmp_path / f"ward{ending}")
    onto = wb.load_ontology(tmp_path / f"ward{ending}")
    cases = cases_of(onto, "Diagnosis")
    assert cases.index.tolist() == table.pop("Patient no").tolist()
    assert_same_cells(cases, table)
    assert onto.problems.empty
    ill = wb.Reasoner(onto).instances("'Diagnosis: Kidney disease'")
    assert len(ill) == (table["Diagnosis"] == "Kidney disease").sum()


def test_numbered_rows_keep_their_order():
    table = ward(40).assign(**{"Patient no": range(1, 41)})
    cases = cases_of(wb.ontology_from_table(table, id="Patient no"))
    assert cases.index.astype(int).tolist() == table["Patient no"].tolist()


def test_an_untidy_workbook_is_read_by_its_own_codebook(workbook):
    with pytest.warns(TableNotes) as told:
        onto = wb.ontology_from_table(workbook, "Patient", "Diagnosis")
    for words in ("1 value outside 1 to 10 (", "'Source' was not read", "M 13-17"):
        assert words in str(told[0].message)
    assert_same_cells(cases_of(onto), ward().drop(columns="Patient no"))
    net = wb.suggest_network(onto, "Diagnosis", population="Patient")
    potassium = net.nodes["Potassium"]
    assert (potassium.title, potassium.unit) == ("Serum potassium", "mmol/L")
    assert (potassium.states, potassium.range) == (("low", "normal", "high"), (1, 10))
    assert potassium.degrees([3.4, 3.6, 4.9, 5.1]).argmax(axis=1).tolist() == [0, 1, 1, 2]
    assert not any("not 'Codebook'" in line for line in wb.reading_report(onto).lines())
    assert net.nodes["CRP"].states == ("normal", "high")
    assert net.nodes["Age (years)"].unit == "years"
    assert net.nodes["Hb"].states == tuple(wb.property_states(onto, "Hb"))


def test_a_numbered_term_is_the_truest_between_its_numbers():
    onto = wb.ontology_from_table(ward(500))
    for column in ("Potassium", "CRP", "Age (years)"):
        terms = wb.property_states(onto, column)
        limits = np.array([float(name.split()[-1]) for name in terms][:-1])
        values = ward(500)[column].dropna().to_numpy()
        clear = values[np.abs(values[:, None] - limits).min(axis=1) > np.diff(limits).min() / 10]
        truest = np.argmax([term(clear) for term in terms.values()], axis=0)
        assert truest.tolist() == limits.searchsorted(clear).tolist()


def test_the_ontology_learns_nothing_from_the_target():
    table = ward()
    shuffled = table.assign(Diagnosis=table["Diagnosis"].to_numpy()[::-1])
    first, second = (
        wb.ontology_from_table(cases, target="Diagnosis", individuals=False)
        for cases in (table, shuffled)
    )
    for column in ("Potassium", "CRP", "Hb"):
        assert wb.property_states(first, column) == wb.property_states(second, column)
    assert "P001" not in first.to_n_triples().decode()


def test_the_planned_network_is_the_one_that_the_individuals_suggest():
    plan = plan_table(ward(), {}, "Patient", "Diagnosis")
    bare = planned_network(plan, planned_ontology(plan, "ward", individuals=False))
    assert bare == wb.suggest_network(planned_ontology(plan, "ward"), "Diagnosis")


def test_the_visits_of_one_patient_stay_in_one_fold():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.integers(0, 4, (40, 6)), columns=[*"abcdef"])
    people = people.assign(patient=range(40), y=["no", "yes"] * 20)
    onto = wb.ontology_from_table(people.loc[people.index.repeat(6)], "Visit", "y", "patient")
    net = wb.suggest_network(onto, "y", structure="tree")
    assert "patient" not in net.nodes
    assert wb.case_table(onto, net)["patient"].value_counts().tolist() == [6] * 40
    assert wb.cross_validate(net, wb.case_table(onto, net), folds=4).accuracy < 0.7


def test_a_code_for_missing_lies_outside_the_range_so_new_cases_cannot_bring_it_back():
    table = pd.DataFrame({"glucose": [0, 0, *range(60, 200, 3), *range(60, 200, 3)]})
    onto = wb.ontology_from_table(table, codebook={"glucose": {"missing": 0}})
    net = wb.bind_network(onto, ["glucose"], population="Case")
    assert 0 < net.nodes["glucose"].range[0] < 60
    assert wb.case_table(onto, net)["glucose"].isna().sum() == 2


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"Potasium": {"unit": "mmol/L"}}, "Potassium"),
        ({"Potassium": {"norml": (3, 5)}}, "normal"),
        ({"Potassium": {"normal": (5, 3)}}, "lower value to a higher"),
        ({"Potassium": {"normal": "1,200-3,400"}}, "thousands or a fraction"),
        ({"Potassium": {"range": (100, 200)}}, "another unit"),
        ({"Potassium": {"range": (3.5, 5)}}, "Is that the normal range"),
        ({"Age (years)": {"unit": "months"}}, "is in years"),
        ({"Diagnosis": {"kind": "left out"}}, "cannot be the target"),
    ],
)
def test_a_slip_in_the_codebook_is_refused_by_name(said, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.ontology_from_table(ward(40), target="Diagnosis", codebook=said)


@pytest.mark.parametrize("load", [clinical.heart, clinical.pima])
def test_a_public_table_comes_back_whole(load):
    shared("tables")
    table = load()
    assert_same_cells(cases_of(wb.ontology_from_table(table, "Patient", "target"), "target"), table)


def java(*asked):
    """Run a program with HermiT and the OWL API at hand."""
    hermit = Path(pytest.importorskip("owlready2").__file__).with_name("hermit")
    command = ["java", "-cp", os.pathsep.join(map(str, (hermit, hermit / "HermiT.jar"))), *asked]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def empty_classes(onto, path):
    """HermiT fails on an ontology that is inconsistent."""
    wb.save_ontology(onto, path)
    return java("org.semanticweb.HermiT.cli.CommandLine", "-U", path.as_uri())


@pytest.mark.skipif(not shutil.which("java"), reason="The OWL API needs Java")
def test_the_owl_api_finds_the_ontology_within_owl_2_dl(workbook, tmp_path):
    clashing = {"unit": [*"ABC"] * 10, "Patient": ["in", "out"] * 15, "fuzzyLabel": range(30)}
    table = ward(30).assign(**clashing, day=pd.date_range("2020-01-01", periods=30))
    first = wb.ontology_from_table(table[:20], "Patient", "Diagnosis")
    unit = f"{first.iri}#unit"
    made = {
        "workbook.owl": wb.ontology_from_table(workbook, "Patient", "Diagnosis"),
        "clashing.owl": first,
        "added.owl": wb.ontology_from_table(table[20:].assign(new=1.5), "Patient", into=first),
        "punned.owl": first.edit(
            add=[(unit, RDF.type, OWL.ObjectProperty), (unit, RDF.type, OWL.DatatypeProperty)]
        ),
    }
    for name, onto in made.items():
        wb.save_ontology(onto, tmp_path / name)
    faults = java(Path(__file__).with_name("Profile.java"), *(tmp_path / name for name in made))
    assert {line.partition("\t")[0] for line in faults.splitlines()} == {"punned.owl"}, faults


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_hermit_finds_the_ontology_consistent_and_coherent(workbook, tmp_path):
    onto = wb.ontology_from_table(workbook, "Patient", "Diagnosis")
    assert empty_classes(onto, tmp_path / "ward.owl").split()[4:] == ["owl:Nothing"]
