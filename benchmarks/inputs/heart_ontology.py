"""The 920 heart patients as individuals of ``heart.ttl``, and a network over them."""

from pathlib import Path

import pandas as pd

import workbench as wb
from benchmarks.harness import ROOT
from workbench.bayes.model.network import Network
from workbench.bridge.binding.building import bind_network
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, XSD, Namespace, literal

HEART = Namespace("http://example.org/heart#")
COLUMNS = [
    "age",
    "sex",
    "chestPain",
    "pressure",
    "cholesterol",
    "highBloodSugar",
    "ecg",
    "peakRate",
    "angina",
    "depression",
    "slope",
    "vessels",
    "thalliumScan",
    "disease",
]
TRUTH = {0: literal(False), 1: literal(True)}
CODES: dict[str, dict[int, str]] = {
    "sex": {0: literal("female"), 1: literal("male")},
    "chestPain": {1: HEART.typical, 2: HEART.atypical, 3: HEART.nonAnginal, 4: HEART.asymptomatic},
    "highBloodSugar": TRUTH,
    "angina": TRUTH,
    "slope": {1: HEART.rising, 2: HEART.flat, 3: HEART.falling},
    "vessels": {count: literal(count) for count in range(4)},
    "thalliumScan": {3: HEART.noDefect, 6: HEART.fixedDefect, 7: HEART.reversibleDefect},
}
AT_REST = ["age", "sex", "chestPain", "cholesterol", "highBloodSugar", "vessels", "thalliumScan"]
ON_EXERCISE = ["peakRate", "angina", "depression", "slope"]


def heart_patients(folder: Path) -> Ontology:
    paths = sorted(folder.glob("processed.*.data"))
    table = pd.concat([wb.load_table(path, columns=COLUMNS) for path in paths], ignore_index=True)
    table["cholesterol"] = table.cholesterol.where(table.cholesterol > 0)  # 0 means not measured.
    triples = []
    for number, row in enumerate(table.to_dict("records")):
        patient, test = HEART[f"patient{number}"], HEART[f"test{number}"]
        kind = HEART.HeartPatient if row["disease"] else HEART.HealthyPatient
        triples += [(patient, RDF.type, kind), (patient, HEART.hasExerciseTest, test)]
        for name in AT_REST + ON_EXERCISE:
            if pd.notna(value := row[name]):
                term = CODES[name][value] if name in CODES else literal(float(value), XSD.decimal)
                triples.append((patient if name in AT_REST else test, HEART[name], term))
    return wb.load_ontology(ROOT / "benchmarks" / "inputs" / "heart.ttl").edit(add=triples)


def heart_network(onto: Ontology) -> Network:
    names = {name: name for name in AT_REST} | {
        name: ("hasExerciseTest", name) for name in ON_EXERCISE
    }
    return bind_network(
        onto, {"disease": "Patient", **names}, target="disease", population="Patient"
    )
