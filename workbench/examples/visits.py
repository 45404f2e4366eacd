"""Patients with several visits each: what matters lies one link away from the patient."""

from collections.abc import Iterator
from random import Random

from workbench.examples.example import example_ontology

TITLE = "Clinic visits"
DESCRIPTION = (
    "300 patients, their drugs, and the glucose and blood pressure of each visit. Ask what defines "
    "those with a complication, or predict it from the visits. Everyone in it is invented."
)
PAGE = "axioms"

_BASE = "urn:pfo-workbench:example:visits#"
_DRUGS = {"ramipril": 0.25, "amlodipine": 0.2, "metformin": 0.5, "simvastatin": 0.3}
_HIGH_GLUCOSE, _HIGH_PRESSURE, _EXCEPTIONS = 10, 160, 0.03

Fact = tuple[str, str, str | float]


def parts() -> dict[str, object]:
    from workbench.ontology.terms import RDF, RDFS, XSD, literal

    def term(role: str, value: str | float) -> str:
        if isinstance(value, str):
            return literal(value) if role == "label" else _BASE + value
        return literal(value, XSD.decimal if isinstance(value, float) else XSD.integer)

    random, built_in = Random(11), {"a": RDF.type, "label": RDFS.label}
    facts = [fact for number in range(1, 301) for fact in _patient(number, random)]
    triples = [(_BASE + s, built_in.get(p, _BASE + p), term(p, o)) for s, p, o in facts]
    question = {"step": "define", "positives": _BASE + "Complication"}
    return {"ontology": example_ontology("visits").edit(add=triples), "definitions": question}


def _patient(number: int, random: Random) -> Iterator[Fact]:
    """A complication follows two high glucose readings, or one high pressure in a smoker."""
    name, smoker = f"patient{number}", random.random() < 0.35
    usual_glucose, usual_pressure = random.gauss(8, 1.6), random.gauss(142, 14)
    glucose, pressure = [], []
    for turn in range(1, random.randint(2, 6) + 1):
        visit = f"visit{number}_{turn}"
        glucose.append(round(max(random.gauss(usual_glucose, 1.7), 3.1), 1))
        pressure.append(round(random.gauss(usual_pressure, 11)))
        urgent = random.random() < (0.3 if glucose[-1] > 11 else 0.08)
        yield from [(name, "hasVisit", visit), (visit, "label", f"Visit {number}.{turn}")]
        yield visit, "a", "EmergencyVisit" if urgent else "RoutineVisit"
        yield from [(visit, "glucose", glucose[-1]), (visit, "pressure", pressure[-1])]
    drugs = [drug for drug, share in _DRUGS.items() if random.random() < share]
    hypertensive = max(pressure) >= _HIGH_PRESSURE
    at_risk = sum(value >= _HIGH_GLUCOSE for value in glucose) >= 2 or (smoker and hypertensive)
    kinds = {
        "Patient": True,
        "Smoker": smoker,
        "Complication": at_risk != (random.random() < _EXCEPTIONS),
        "Recalled": hypertensive and not {"ramipril", "amlodipine"} & set(drugs),
    }
    yield name, "label", f"Patient {number}"
    yield name, "age", random.randint(35, 88)
    yield from ((name, "a", kind) for kind, inside in kinds.items() if inside)
    yield from ((name, "takes", drug) for drug in drugs)
