"""The network in the files under ``formats/``, which the release of each format wrote.

To make the files of a new format, run ``write(folder)``. Never rewrite those of a released one.
"""

import numpy as np

import workbench as wb
from tests.bridge.clinic import CLINIC
from tests.turtle import EX

AXIOM = "Elderly SubClassOf Ill"
FINDINGS = {"age": 70, "weight": 85, "sex": "f", "fever": "yes"}


def sample_network():
    """The first kinds of binding, and every kind membership and of setting."""
    shape, bound, yes_no = wb.Membership, wb.Binding, ("yes", "no")
    very = wb.Modifier("linear", (0.8,), EX.very), wb.Modifier("triangular", (0, 0, 1))
    ages = (
        shape("leftshoulder", (40, 80), iri=EX.YoungAge),
        shape("rightshoulder", (40, 80), iri=EX.OldAge),
    )
    weights = (
        shape("crisp", (0, 50)),
        shape("triangular", (45, 70, 90), (0, 200), very),
        shape("trapezoidal", (70, 90, 150, 200)),
        shape("linear", (120, 0.4), (0, 200)),
    )
    levels = shape("leftshoulder", (5, 25 / 3)), shape("rightshoulder", (5, 25 / 3))
    degrees = shape("rightshoulder", (0, 1), (0, 1)), shape("leftshoulder", (0, 1), (0, 1))
    nodes = [
        wb.Node(
            "age",
            ("young", "old"),
            memberships=ages,
            range=(0, 120),
            label="Âge, 年齢",
            unit="years",
            comment='At the "first"\nvisit',
            binding=bound("data", EX.hasAge),
            prior_strength=2.5,
        ),
        wb.Node("frailty", ("low, or none", "5.5"), latent=True),
        wb.Node(
            "diagnosis",
            ("ill", "healthy"),
            ("frailty", "age"),
            binding=bound("subclasses", EX.Patient, values=(EX.Ill, EX.Healthy)),
        ),
        wb.Node("sex", ("f", "m"), binding=bound("data", EX.sex, values=("f", "")), frozen=True),
        wb.Node("weight", tuple("abcd"), memberships=weights, binding=bound("data", EX.weight)),
        wb.Node("flu", yes_no, ("diagnosis",), binding=bound("class", EX.FluPatient)),
        wb.Node("at risk", yes_no, memberships=degrees, binding=bound("class", EX.AtRisk)),
        wb.Node(
            "fever",
            yes_no,
            ("diagnosis",),
            binding=bound("object", EX.hasSymptom, (), (EX.fever, ""), "unknown"),
        ),
        wb.Node(
            "glucose",
            ("normal", "high"),
            ("diagnosis",),
            memberships=levels,
            binding=bound("data", EX.glucose, (EX.hasTest,)),
        ),
    ]
    network = wb.Network(
        nodes, name="Clinic", objective="Who is ill?", target="diagnosis", population=EX.Patient
    )
    tables = {}
    for name, node in network.nodes.items():
        counts = np.arange(node.cpt.size).reshape(node.cpt.shape) ** 2 + len(name)
        tables[name] = counts / counts.sum(axis=-1, keepdims=True)
    return network.with_tables(tables)


def formula_network():
    """The kinds of binding that format 2 added. Its file is ``2/formulas.ttl``."""
    names = {
        "tested": "hasTest min 2",
        "symptoms": "count(hasSymptom)",
        "peak": "maximum(hasTest[glucose some xsd:decimal[> 5]], glucose)",
    }
    return wb.bind_network(CLINIC, names, target="tested", population="Patient")


def write(folder):
    network = sample_network()
    onto = wb.write_posteriors(CLINIC, network, blind=True)
    onto = wb.state_axiom(onto, AXIOM, 0.75, terms=[EX.Elderly, EX.Ill], pattern="P1")
    for vocabulary in ("uofbn", "prob"):
        enriched = wb.embed_network(onto, network, vocabulary=vocabulary)
        wb.save_ontology(enriched, folder / f"{vocabulary}.ttl")
