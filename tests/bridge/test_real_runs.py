import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import workbench as wb
from benchmarks.inputs.heart_ontology import heart_network, heart_patients
from tests.shared_data import shared
from workbench.bayes.inference.scenario import Scenario
from workbench.examples.tumour import BLANKED


def test_heart_disease_from_the_ontology_and_back(tmp_path):
    onto = heart_patients(shared("tables/heart"))
    network = heart_network(onto)
    cases = wb.case_table(onto, network)
    fit = wb.learn(network, cases)
    assert fit.rows == 920
    assert fit.counts["disease"].sum() == pytest.approx(920)
    assert wb.cross_validate(network, cases, target="disease", folds=10).accuracy >= 0.80

    wb.save_ontology(wb.embed_network(onto, fit.network), tmp_path / "heart.owl")
    reloaded = wb.load_ontology(tmp_path / "heart.owl")
    restored = wb.extract_network(reloaded)
    answers = wb.predict(restored, wb.case_table(reloaded, restored), ["disease"])
    assert answers.equals(wb.predict(fit.network, cases, ["disease"]))


def test_the_tumour_example_holds_the_wisconsin_data():
    example = wb.load_example("tumour")
    assert example.ontology.problems.empty
    cases, data = (
        wb.case_table(example.ontology, example.network),
        load_breast_cancer(as_frame=True).frame,
    )
    assert (cases.diagnosis == "benign").tolist() == (data.target == 1).tolist()
    sources = {
        "nuclearSize": "worst radius",
        "averageSize": "mean radius",
        "sizeVariation": "radius error",
        "texture": "worst texture",
        "indentations": "worst concave points",
        "concavity": "mean concavity",
        "outline": "worst smoothness",
    }
    ours, theirs = cases[list(sources)].to_numpy(), data[list(sources.values())].to_numpy()
    assert np.isnan(ours).mean() == pytest.approx(BLANKED, abs=0.015)
    assert ((ours == theirs) | np.isnan(ours)).all()


def test_the_tumour_example_classifies_well_and_its_scenarios_differ():
    example = wb.load_example("tumour")
    cases = wb.case_table(example.ontology, example.network)
    assert wb.cross_validate(example.network, cases, target="diagnosis").accuracy >= 0.93
    bland, borderline, worrying = (
        wb.query(example.network, Scenario.from_json(stored).evidence)["diagnosis"]["malignant"]
        for stored in example.scenarios
    )
    assert bland < 0.05 < 0.25 < borderline < 0.75 < 0.9 < worrying
