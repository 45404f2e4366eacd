"""The reasoner against the semantics itself, on random ontologies."""

from random import Random

import numpy as np
import pytest

from tests.reasoning.models import LOGICS, Models, as_ontology, every_model, random_expression
from tests.turtle import EX
from workbench.ontology.expressions import Inverse
from workbench.reasoning.reasoner import Reasoner

NAMES = [EX.a, EX.b, EX.c]


def random_axiom(random, models, left="", right=""):
    def concept(kinds):
        return random_expression(random, models, random.randrange(3), *filter(None, [kinds]))

    def name():
        return random.choice(models.names)

    def role():
        return random.choice(list(models.roles))

    def directed():
        return random.choice([role(), Inverse(role())])

    makers = [
        *[lambda: ("type", name(), concept(right))] * 3,
        *[lambda: ("link", name(), role(), name())] * 2,
        *[lambda: ("under", concept(left), concept(right))] * 5,
        lambda: (random.choice(["domain", "range"]), role(), concept(right)),
        lambda: ("sub", role(), directed()),
        lambda: ("chain", role(), directed(), directed()),
        lambda: (random.choice(["Transitive", "Symmetric"]), role()),
    ]
    if not left:
        makers += [lambda: ("disjoint", concept(""), concept("")), lambda: ("Functional", role())]
    return random.choice(makers)()


def planted(seed, logic):
    """One interpretation, with unnamed elements too, and axioms that are true in it."""
    random, numbers = Random(seed), np.random.default_rng(seed)

    def degrees(shape, share):
        return numbers.choice([0.25, 0.5, 0.75, 1, 1], shape) * (numbers.random(shape) < share)

    classes = {EX[name]: degrees((1, 5), 0.6) for name in "ABCD"}
    roles = {EX[name]: degrees((1, 5, 5), 0.2) for name in "rs"}
    models = Models(logic, NAMES, classes, roles, numbers.integers(0, 6, (1, 5)))
    axioms = []
    for name in "EFG":
        axioms.append(("equal", EX[name], random_expression(random, models, 2)))
        classes[EX[name]] = models.of(axioms[-1][2])
    axioms += [random_axiom(random, models) for _ in range(random.randrange(10, 80))]
    graded = [(axiom, models.truth(axiom)[0]) for axiom in axioms]
    return random, models, as_ontology(models, [each for each in graded if each[1] > 0])


@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize("seed", range(12))
def test_bounds_hold_in_a_model_of_the_ontology(seed, logic):
    random, models, onto = planted(seed, logic)
    reasoner = Reasoner(onto, logic)
    before = reasoner.table
    assert reasoner.clashes.empty
    for concept in [*models.classes, *(random_expression(random, models, 2) for _ in range(6))]:
        truth = models.of(concept)[0]
        lower, upper = reasoner.bounds(concept)
        assert (lower <= truth[:3] + 1e-9).all()
        assert (upper >= truth[:3] - 1e-9).all()
        assert reasoner.explain(EX.a, concept).degree == lower[0]
        for wider, degree in reasoner.superclasses(concept).to_numpy():
            assert (models.of(wider)[0] >= truth + degree - 1 - 1e-9).all()
    for role, truth in models.roles.items():
        assert (reasoner.links(role).toarray() <= truth[0, :3, :3] + 1e-9).all()
    for individual, concept, degree in before.to_numpy():
        assert reasoner.degree(individual, concept) == degree


@pytest.mark.parametrize("logic", LOGICS)
def test_degrees_are_the_greatest_entailed_within_the_complete_profile(logic):
    models = every_model(logic, NAMES[:2], [EX.A, EX.B], EX.r)
    left = "and or some value one self"
    right = "only value self" + (" and" if logic == "zadeh" else "")
    for seed in range(30):
        random = Random(seed)
        drawn = dict.fromkeys(random_axiom(random, models, left, right) for _ in range(6))
        crisp = ("Transitive", "Symmetric")
        axioms = [(axiom, 1 if axiom[0] in crisp else random.choice([0.5, 1])) for axiom in drawn]
        fits = np.all([models.truth(axiom) >= degree for axiom, degree in axioms], axis=0)
        reasoner = Reasoner(as_ontology(models, axioms), logic)
        for concept in (EX.A, EX.B, random_expression(random, models, 2, left)):
            least = models.of(concept)[fits].min(axis=0)
            assert reasoner.lower(concept).tolist() == least.tolist(), (seed, concept)
