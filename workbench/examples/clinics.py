"""Two small ontologies to match, their true alignment, and a network to carry across."""

from workbench.examples.example import example_ontology

TITLE = "Hospital and clinic"
DESCRIPTION = (
    "A hospital and a clinic describe their patients in different words. Match the two, then "
    "score the clinic's patients with the hospital's network. Patients and numbers are invented."
)
PAGE = "matching"

_HOSPITAL, _CLINIC = "http://example.org/hospital#", "http://example.org/clinic#"
_SAME = {
    "Person": "C01",
    "Patient": "C02",
    "Smoker": "C03",
    "HeartPatient": "C04",
    "Doctor": "C05",
    "GeneralPractitioner": "C06",
    "Disease": "C07",
    "HeartDisease": "C08",
    "HeartAttack": "C09",
    "Anaemia": "C10",
    "Procedure": "C12",
    "BloodTest": "C13",
    "treatedBy": "in_care_of",
    "hasDiagnosis": "diagnosis",
    "hasAge": "age",
    "systolicBloodPressure": "systolic_BP",
}


def parts() -> dict[str, object]:
    import numpy as np

    from workbench.bayes.model.binding import Binding
    from workbench.bayes.model.network import Network, Node
    from workbench.fuzzy.membership import Membership
    from workbench.matching.alignment import Alignment

    def rising(start: float, end: float) -> tuple[Membership, ...]:
        return Membership("leftshoulder", (start, end)), Membership("rightshoulder", (start, end))

    risks = np.array([[[0.08, 0.02], [0.2, 0.07]], [[0.3, 0.12], [0.55, 0.3]]])
    nodes = [
        Node(
            "age",
            ("younger", "older"),
            cpt=np.array([0.55, 0.45]),
            memberships=rising(45, 65),
            label="Age",
            unit="years",
            binding=Binding("data", _HOSPITAL + "hasAge"),
        ),
        Node(
            "pressure",
            ("normal", "high"),
            ("age",),
            np.array([[0.8, 0.2], [0.45, 0.55]]),
            memberships=rising(125, 150),
            label="Blood pressure",
            unit="mmHg",
            binding=Binding("data", _HOSPITAL + "systolicBloodPressure"),
        ),
        Node(
            "smoker",
            ("yes", "no"),
            cpt=np.array([0.2, 0.8]),
            label="Smoker",
            binding=Binding("class", _HOSPITAL + "Smoker"),
        ),
        Node(
            "heart",
            ("yes", "no"),
            ("age", "pressure", "smoker"),
            np.stack([risks, 1 - risks], axis=-1),
            label="Heart patient",
            binding=Binding("class", _HOSPITAL + "HeartPatient"),
        ),
    ]
    return {
        "ontology": example_ontology("hospital"),
        "other_ontology": example_ontology("clinic"),
        "reference": Alignment((_HOSPITAL + a, _CLINIC + b) for a, b in _SAME.items()).records,
        "network": Network(
            nodes,
            name="Heart risk",
            objective="Who is likely to be a heart patient?",
            target="heart",
            population=_HOSPITAL + "Patient",
        ),
    }
