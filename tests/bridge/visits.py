"""Seeded patients with visits, as an ontology and as the plain records that it was written from."""

import numpy as np

from tests.bridge.clinic import datatype
from tests.turtle import ontology

SCHEMA = f"""
:Patient a owl:Class . :Ill rdfs:subClassOf :Patient . :Smoker rdfs:subClassOf :Patient .
:Emergency rdfs:subClassOf :Visit . :Night rdfs:subClassOf :Emergency . :Opioid a owl:Class .
:hasVisit a owl:ObjectProperty ; rdfs:domain :Patient ; rdfs:range :Visit .
:hasDrug a owl:ObjectProperty .
:glucose a owl:DatatypeProperty ; rdfs:domain :Visit ; :unit "mmol/L" .
:pulse a owl:DatatypeProperty . :age a owl:DatatypeProperty .
{datatype("NormalGlucose", "leftshoulder", 6, 10)} {datatype("HighGlucose", "rightshoulder", 6, 10)}
:d0 a :Opioid . :d1 a :Opioid .
"""


def records(count, seed=0):
    rng = np.random.default_rng(seed)

    def visit():
        return {
            "kind": rng.choice(["Visit", "Emergency", "Night"], p=[0.6, 0.25, 0.15]),
            "glucose": round(rng.uniform(4, 12), 1) if rng.random() < 0.85 else None,
            "pulse": int(rng.integers(50, 120)),
            "drugs": sorted(set(rng.integers(6, size=rng.integers(3)).tolist())),
        }

    return [
        {
            "age": int(rng.integers(20, 90)),
            "smoker": rng.random() < 0.4,
            "visits": [visit() for _ in range(rng.integers(6))],
        }
        for _ in range(count)
    ]


def hospital(patients, ill=(), more="", backwards=False):
    """With ``backwards``, each visit points to its patient."""
    lines = [SCHEMA, more]
    for n, patient in enumerate(patients):
        kinds = ", :Smoker" * int(patient["smoker"]) + ", :Ill" * (n in ill)
        lines.append(f":p{n:04} a :Patient{kinds} ; :age {patient['age']} .")
        for k, visit in enumerate(patient["visits"]):
            name = f":v{n}_{k}"
            lines.append(
                f"{name} :ofPatient :p{n:04} ." if backwards else f":p{n:04} :hasVisit {name} ."
            )
            lines.append(f"{name} a :{visit['kind']} ; :pulse {visit['pulse']} .")
            lines += [f"{name} :hasDrug :d{drug} ." for drug in visit["drugs"]]
            if visit["glucose"] is not None:
                lines.append(f"{name} :glucose {visit['glucose']} .")
    return ontology("\n".join(lines))
