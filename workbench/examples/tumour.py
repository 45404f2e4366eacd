"""Breast tumour diagnosis, over the Wisconsin data that scikit-learn ships."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.examples.example import example_ontology

if TYPE_CHECKING:
    from workbench.bayes.model.network import Network
    from workbench.ontology.store import Ontology

TITLE = "Breast tumour diagnosis"
DESCRIPTION = (
    "Is a breast mass malignant? 569 fine-needle samples from the Wisconsin diagnostic data of "
    "Wolberg, Street and Mangasarian, with 15% of the measurements blanked at random to show "
    "learning from incomplete cases. The costs of the actions are invented. For demonstration,"
    " not for clinical use."
)
PAGE = "what_if"

BLANKED = 0.15
COLUMNS = {
    "nuclearSize": 20,
    "averageSize": 0,
    "sizeVariation": 10,
    "texture": 21,
    "indentations": 27,
    "concavity": 6,
    "outline": 24,
    "shape": 25,
    "asymmetry": 28,
}
"""Each property with its column in the data."""

_PARENTS = {
    "nuclearSize": ["diagnosis"],
    "averageSize": ["nuclearSize"],
    "sizeVariation": ["diagnosis", "nuclearSize"],
    "texture": ["diagnosis"],
    "indentations": ["diagnosis"],
    "concavity": ["indentations"],
    "outline": ["diagnosis"],
    "DistortedNuclei": ["indentations", "outline"],
}
_SCENARIOS: dict[str, tuple[str, dict[str, Any]]] = {
    "Bland cells": (
        "Small, even nuclei with fine chromatin.",
        {"nuclearSize": 13.0, "texture": 21.0, "indentations": 0.07},
    ),
    "Borderline": (
        "Each value lies between two terms, where crisp bins would jump.",
        {"nuclearSize": 17.0, "texture": 27.0, "indentations": 0.11},
    ),
    "Worrying, described in words": (
        "A first look down the microscope, before anything is measured.",
        {"nuclearSize": "large", "texture": {"granular": 0.4, "coarse": 1.0}},
    ),
}
_COSTS: dict[str, dict[Hashable, float]] = {
    "routine screening": {"malignant": 100, "benign": 0},
    "repeat in three months": {"malignant": 30, "benign": 2},
    "biopsy": {"malignant": 10, "benign": 10},
}
"""Invented for the demonstration, like the cost of a measurement."""
_MEASURING = 0.25


def parts() -> dict[str, object]:
    from workbench.bayes.decisions.actions import set_actions
    from workbench.bayes.inference.scenario import Scenario
    from workbench.bayes.learning import learn
    from workbench.bridge.binding.cases import case_table

    onto = _ontology()
    tests = dict.fromkeys(_PARENTS, _MEASURING)
    network = set_actions(_structure(onto), _COSTS, unit="units of harm", tests=tests)
    scenarios = [
        Scenario(name, evidence, comment=comment).to_json()
        for name, (comment, evidence) in _SCENARIOS.items()
    ]
    learned = learn(network, case_table(onto, network)).network
    return {
        "ontology": onto,
        "network": learned,
        "scenarios": scenarios,
        "what_if": {"name": "", "state": "malignant"},
    }


def _ontology() -> Ontology:
    import numpy as np

    from workbench.ontology.terms import RDF, RDFS, XSD, Namespace, literal

    onto = example_ontology("tumour")
    own = Namespace(f"{onto.iri}#")
    samples = np.loadtxt(_wisconsin_file(), delimiter=",", skiprows=1)
    kept = np.random.default_rng(0).random((len(samples), len(COLUMNS))) >= BLANKED
    triples = []
    for number, (sample, shown) in enumerate(zip(samples.tolist(), kept, strict=True), 1):
        iri = own[f"sample{number:03}"]
        triples.append((iri, RDF.type, own.BenignTumour if sample[-1] else own.MalignantTumour))
        triples.append((iri, RDFS.label, literal(f"Sample {number}")))
        triples += [
            (iri, own[name], literal(sample[column], XSD.decimal))
            for (name, column), keep in zip(COLUMNS.items(), shown, strict=True)
            if keep
        ]
    return onto.edit(add=triples)


def _wisconsin_file() -> Path:
    """The file behind ``load_breast_cancer``, found without the second that importing it takes."""
    spec = find_spec("sklearn")
    return Path((spec and spec.origin) or "").parent / "datasets" / "data" / "breast_cancer.csv"


def _structure(onto: Ontology) -> Network:
    from workbench.bridge.binding.building import bind_network

    network = bind_network(
        onto,
        {"diagnosis": "Tumour", **{name: name for name in _PARENTS}},
        arcs=[(parent, child) for child, parents in _PARENTS.items() for parent in parents],
        target="diagnosis",
        population="Tumour",
        objective="Tell malignant from benign breast tumours by the look of their cell nuclei.",
        name=TITLE,
    )
    diagnosis = network.nodes["diagnosis"]
    return network.with_nodes(
        replace(diagnosis, label="Diagnosis", comment="Is the mass a cancer?")
    )
