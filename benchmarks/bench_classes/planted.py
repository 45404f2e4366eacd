"""Generated graphs, and concepts to plant in them."""

from random import Random

import numpy as np

import workbench as wb
from workbench.ontology.entities import entities
from workbench.ontology.syntaxes.manchester import parse_expression
from workbench.ontology.terms import RDF, XSD, literal
from workbench.reasoning.closed_world import closed_degrees

BASE = "urn:planted:"
_Facts = list[tuple[str, str, object]]
IN_ORDERS = (
    "A and not B",
    "(A and B) or (C and not D)",
    "flag value true and code value 3",
    "size some xsd:decimal[>= 30.0] and size some xsd:decimal[<= 60.0]",
    "item some (K1 and red)",
    "item min 3 K2",
    "item max 1 (not K1) and A",
    "item some (K3 and price some xsd:decimal[>= 80.0])",
    "item min 2 (price some xsd:decimal[<= 20.0]) or (B and C)",
    "item only (K1 or K2 or red)",
    "item some (maker value maker3) and not D",
    "item some (K1 and maker some Far)",
    "item min 2 (K2 and part some Rare)",
    "item some (red and part min 2 Soft)",
    "inverse follows some (A and item some (part some Rare))",
    "follows some (follows some (B and C))",
    "A and B and item some (price some xsd:decimal[>= 90.0])",
)
IN_FAMILIES = (
    "Male and child some (child some owl:Thing)",
    "inverse child some (inverse child some (child min 3))",
    "Female and spouse some (inverse child some (child min 2 Male))",
    "child some (child some (child some Female))",
    "inverse child some (inverse child some (inverse child some (child min 3)))",
    "child some (Female and spouse some owl:Thing) and child only Female",
    "spouse some (inverse child some Female) and not child some owl:Thing",
)


def _ontology(facts: _Facts) -> wb.Ontology:
    def term(value: object) -> str:
        if isinstance(value, str):
            return BASE + value
        return literal(value, XSD.decimal if isinstance(value, float) else None)

    triples = [(BASE + s, RDF.type if p == "a" else BASE + p, term(o)) for s, p, o in facts]
    return wb.Ontology.from_triples(triples, name="planted", prefixes={"": BASE})


def orders(count: int, seed: int = 0) -> wb.Ontology:
    """So many cases, each with some items, which have parts and one of a few makers."""
    random, facts = Random(seed), _Facts()

    def typed(name: str, **shares: float) -> None:
        facts.extend((name, "a", kind) for kind, p in shares.items() if random.random() < p)

    for maker in range(12):
        typed(f"maker{maker}", Maker=1, Far=maker % 3 == 0)
    for case in (f"case{number}" for number in range(count)):
        typed(case, Case=1, A=0.5, B=0.4, C=0.4, D=0.3, **{f"N{i}": 0.3 for i in range(12)})
        facts += [(case, "flag", random.random() < 0.5), (case, "code", random.randint(1, 4))]
        facts += [(case, p, round(random.uniform(0, 100), 1)) for p in ("size", "weight")]
        facts += [(case, "follows", f"case{random.randrange(count)}") for _ in range(2)]
        for item in (f"{case}_{number}" for number in range(random.randint(1, 8))):
            typed(item, Item=1, red=0.3, blue=0.5)
            facts += [(case, "item", item), (item, "a", f"K{random.randint(1, 4)}")]
            facts += [(item, p, round(random.uniform(0, 100), 1)) for p in ("price", "length")]
            facts.append((item, "maker", f"maker{random.randrange(12)}"))
            for part in (f"{item}_{number}" for number in range(random.randint(0, 3))):
                typed(part, Part=1, Rare=0.25, Soft=0.6)
                facts.append((item, "part", part))
    return _ontology(facts)


def families(founders: int, seed: int = 0) -> wb.Ontology:
    """Five generations, of whom only sex, children and spouses are stated."""
    random, facts, people = Random(seed), _Facts(), list[str]()

    def born(sex: str = "") -> tuple[str, str]:
        people.append(name := f"person{len(people)}")
        sex = sex or random.choice(["Male", "Female"])
        facts.extend([(name, "a", "Case"), (name, "a", sex)])
        return name, sex

    generation = [born() for _ in range(founders)]
    for _ in range(4):
        parents, generation = [p for p in generation if random.random() < 0.75], []
        for name, sex in parents:
            spouse, _ = born("Male" if sex == "Female" else "Female")
            facts += [(name, "spouse", spouse), (spouse, "spouse", name)]
            generation += (children := [born() for _ in range(random.randint(0, 4))])
            facts += [(p, "child", child) for p in (name, spouse) for child, _ in children]
    return _ontology(facts)


def members(onto: wb.Ontology, concept: str) -> tuple[np.ndarray, np.ndarray]:
    """The cases, and which of them are in a concept."""
    cases = closed_degrees(onto, BASE + "Case") > 0
    inside = closed_degrees(onto, parse_expression(onto, concept)) > 0
    return onto.terms[entities(onto).individuals][cases], inside[cases]
