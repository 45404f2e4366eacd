"""Hospital records with a thin ontology, from which each of the twelve patterns can be learned."""

from collections.abc import Iterator
from random import Random

from workbench.core.words import split_name

TITLE = "Ward records"
DESCRIPTION = (
    "Records of 300 patients, their doctors, wards and drugs, with hardly any axioms and a few "
    "facts missing. Learn the rules that the records follow. Everyone in them is invented."
)
PAGE = "axioms"

_BASE = "http://example.org/wards#"
_MISSING = 0.04
_STATED = {
    "Person": ["Patient", "Doctor", "Nurse"],
    "Doctor": ["Surgeon", "GeneralPractitioner"],
    "Disease": ["HeartDisease", "LungDisease"],
    "Drug": ["Insulin", "Painkiller"],
}
_THINGS = {
    "HeartDisease": ["angina", "arrhythmia", "heart_failure"],
    "LungDisease": ["bronchitis", "emphysema"],
    "Disease": ["diabetes", "arthritis", "migraine", "gallstones"],
    "Insulin": ["glargine", "lispro"],
    "Painkiller": ["ibuprofen", "paracetamol"],
    "Drug": ["amoxicillin", "omeprazole"],
    "Hospital": ["north_hospital", "south_hospital", "west_hospital"],
    "GeneralPractitioner": [f"gp_{number}" for number in range(1, 19)],
    "Surgeon": [f"surgeon_{number}" for number in range(1, 7)],
    "HeartSurgeon": [f"heart_surgeon_{number}" for number in range(1, 5)],
    "Nurse": [f"nurse_{number}" for number in range(1, 13)],
    "Ward": [f"ward_{number}" for number in range(1, 13)],
}
_WARD_HOSPITALS = dict(zip(_THINGS["Ward"], _THINGS["Hospital"] * 4, strict=True))

Fact = tuple[str, str, str]


def parts() -> dict[str, object]:
    from workbench.ontology.store import Ontology
    from workbench.ontology.terms import OWL, RDF, RDFS, literal

    random = Random(7)
    records = [fact for number in range(1, 301) for fact in _patient(f"patient_{number}", random)]
    facts = [*_setting(), *(fact for fact in records if random.random() >= _MISSING)]
    triples = [
        (_BASE[:-1], RDF.type, OWL.Ontology),
        (_BASE + "Person", OWL.disjointWith, _BASE + "Drug"),
    ]
    triples += [(_BASE + s, RDF.type if p == "a" else _BASE + p, _BASE + o) for s, p, o in facts]
    triples += [(_BASE + c, RDFS.subClassOf, _BASE + d) for d in _STATED for c in _STATED[d]]
    kinds = dict.fromkeys([*_STATED, *(o for _, p, o in facts if p == "a")], OWL.Class)
    kinds |= {p: OWL.ObjectProperty for _, p, _ in facts if p != "a"}
    for name, kind in kinds.items():
        text = " ".join(split_name(name)).lower()
        triples += [(_BASE + name, RDF.type, kind), (_BASE + name, RDFS.label, literal(text))]
    onto = Ontology.from_triples(triples, name="wards", prefixes={"": _BASE})
    return {"ontology": onto}


def _setting() -> Iterator[Fact]:
    yield from ((thing, "a", kind) for kind, things in _THINGS.items() for thing in things)
    yield from ((doctor, "a", "FamilyDoctor") for doctor in _THINGS["GeneralPractitioner"])
    for (ward, hospital), nurse in zip(_WARD_HOSPITALS.items(), _THINGS["Nurse"], strict=True):
        yield from [(ward, "partOf", hospital), (ward, "ledBy", nurse)]


def _patient(name: str, random: Random) -> Iterator[Fact]:
    def one(*kinds: str) -> str:
        return random.choice([thing for kind in kinds for thing in _THINGS[kind]])

    disease = one("HeartDisease", "LungDisease", "Disease")
    heart, lungs = disease in _THINGS["HeartDisease"], disease in _THINGS["LungDisease"]
    elderly, inpatient = random.random() < 0.4, random.random() < 0.4
    kinds = {
        "Patient": True,
        "HeartPatient": heart,
        "Diabetic": disease == "diabetes",
        "Smoker": random.random() < (0.85 if lungs else 0.2),
        "Elderly": elderly,
        "Inpatient": inpatient,
        "GeriatricCase": elderly and inpatient,
    }
    yield from ((name, "a", kind) for kind, inside in kinds.items() if inside)
    yield name, "hasDiagnosis", disease
    drug = one("Insulin") if kinds["Diabetic"] else one("Painkiller", "Drug")
    yield from [(name, "takes", drug), (name, "isPrescribed", drug)]
    doctors = [one("GeneralPractitioner")]
    if inpatient:
        ward = one("Ward")
        yield from [(name, "staysOn", ward), (name, "admittedTo", _WARD_HOSPITALS[ward])]
        if random.random() < 0.5:
            doctors.append(one("HeartSurgeon" if heart else "Surgeon"))
            yield name, "operatedOnBy", doctors[-1]
    for doctor in doctors:
        yield from [(name, "treatedBy", doctor), (doctor, "treats", name)]
