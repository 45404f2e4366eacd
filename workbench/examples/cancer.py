"""The metastatic cancer network of Fukushige (2004), after Cooper and Pearl."""

from workbench.examples.example import example_ontology

TITLE = "Metastatic cancer"
DESCRIPTION = (
    "Fukushige's five-node network, with serum calcium as a fuzzy measurement and six made-up "
    "patients to ask about. For demonstration, not for clinical use."
)
PAGE = "probabilities"

_NODES = {
    "cancer": "MetastaticCancer",
    "calcium": "calcium",
    "tumour": "BrainTumour",
    "coma": "inComa",
    "headache": "hasHeadache",
}
_ARCS = [
    ("cancer", "calcium"),
    ("cancer", "tumour"),
    ("calcium", "coma"),
    ("tumour", "coma"),
    ("tumour", "headache"),
]
# Calcium is normal or raised; every other node is yes or no.
_TABLES = {
    "cancer": [[0.2, 0.8]],
    "calcium": [[0.2, 0.8], [0.8, 0.2]],
    "tumour": [[0.2, 0.8], [0.05, 0.95]],
    "coma": [[0.8, 0.2], [0.05, 0.95], [0.8, 0.2], [0.8, 0.2]],
    "headache": [[0.8, 0.2], [0.6, 0.4]],
}
_SCENARIOS: dict[str, tuple[str, dict[str, str | float]]] = {
    "Headache, no coma": ("Fukushige's own query.", {"headache": "yes", "coma": "no"}),
    "Slightly raised calcium": (
        "The same patient after a blood test that is neither normal nor clearly raised.",
        {"headache": "yes", "coma": "no", "calcium": 11.0},
    ),
}


def parts() -> dict[str, object]:
    from workbench.bayes.inference.scenario import Scenario
    from workbench.bridge.binding.building import bind_network
    from workbench.bridge.binding.unstated import set_unstated

    onto = example_ontology("cancer")
    network = bind_network(
        onto,
        _NODES,
        arcs=_ARCS,
        target="cancer",
        population="Patient",
        objective="Judge whether a patient has metastatic cancer from symptoms and a blood test.",
        name=TITLE,
    ).with_tables(_TABLES)
    # The patients without a stated tumour have not had a scan.
    network = set_unstated(network, {"tumour": "unknown"})
    scenarios = [
        Scenario(name, evidence, comment=comment).to_json()
        for name, (comment, evidence) in _SCENARIOS.items()
    ]
    return {"ontology": onto, "network": network, "scenarios": scenarios}
