import numpy as np
import pytest

import workbench as wb
from benchmarks.bench_classes import planted
from tests.axioms.classes import as_sparql
from workbench import limits
from workbench.axioms.classes.examples import places_of
from workbench.axioms.classes.search.groups import Surroundings
from workbench.axioms.classes.search.places import Labels, places, whole
from workbench.axioms.classes.search.shapes import joined, negated
from workbench.axioms.classes.search.vocabulary import Vocabulary
from workbench.axioms.classes.writing import Writer, length
from workbench.ontology.syntaxes.manchester import parse_expression
from workbench.reasoning.closed_world import closed_degrees


@pytest.fixture(scope="module")
def graphs():
    return {"orders": planted.orders(260, seed=5), "families": planted.families(16, seed=5)}


def learned(onto, concept, **settings):
    cases, inside = planted.members(onto, concept)
    return wb.learn_class(onto, cases[inside], cases[~inside], **{"folds": 0, **settings})


@pytest.mark.parametrize(
    ("graph", "concept"),
    [
        *(("orders", planted.IN_ORDERS[n]) for n in (6, 7, 10, 14)),
        ("families", planted.IN_FAMILIES[2]),
    ],
)
def test_a_planted_concept_is_found_and_its_members_are_those_of_sparql(graphs, graph, concept):
    onto = graphs[graph]
    found, (cases, inside) = learned(onto, concept), planted.members(onto, concept)
    assert ((found.degrees(cases) >= 0.5) == inside).all()
    assert found.table.length.max() <= 17
    expression = parse_expression(onto, found.expression)
    assert as_sparql.members(onto, expression, planted.BASE + "Case") == set(cases[inside])


def test_the_counts_of_every_place_equal_those_of_the_expression_written_out(graphs):
    onto, random = graphs["orders"], np.random.default_rng(0)
    rows = places_of(onto, planted.members(onto, "A")[0])
    group = Surroundings(Vocabulary(onto, (), rows), rows, lambda: None).examples
    side = random.integers(3, size=len(rows))
    labels = Labels(side == 0, side == 1)

    def any_of(pool):
        return random.choice(np.flatnonzero(np.isfinite(pool.costs)))

    for _ in range(8):
        a, b, c = (group.tier(n).shape(any_of(group.tier(n))) for n in (0, 1, 2))
        shape = joined(False, [a, negated(joined(True, [b, c]))])
        for place, part, _ in places(whole(group, labels), shape):
            gap = place.beside(part, bool(random.integers(2)))
            pool, denied = gap.group.conditions(gap.depth), bool(random.integers(2))
            ((hits, misses),), column = gap.outcomes(pool, (denied,)), any_of(pool)
            filled = gap.fill(negated(pool.shape(column)) if denied else pool.shape(column))
            expression = Writer(onto).expression(filled, {})
            taken = closed_degrees(onto, expression)[rows] > 0
            assert (hits[column], misses[column]) == (
                taken[side == 0].sum(),
                taken[side == 1].sum(),
            )
            assert filled.sizes[0] == length(expression)


def test_a_concept_is_found_through_wrong_labels_which_are_then_its_errors(graphs):
    cases, inside = planted.members(graphs["orders"], "item some (K1 and red)")
    labels = inside ^ (np.arange(len(cases)) % 12 == 0)
    found = wb.learn_class(graphs["orders"], cases[labels], cases[~labels], folds=0)
    assert ((found.degrees(cases) >= 0.5) == inside).mean() > 0.95
    assert set(cases[::12]) in [set(found.errors(row).individual) for row in range(3)]


def test_random_labels_get_no_credit_from_cross_validation(graphs):
    cases = np.random.default_rng(1).permutation(planted.members(graphs["families"], "Male")[0])
    found = wb.learn_class(graphs["families"], cases[:30], cases[30:60], folds=3)
    assert found.cross_validated_f1 < 0.7
    assert "may well be chance" in found.summary


def test_a_sample_of_positives_alone_gives_the_whole_class(graphs):
    cases, inside = planted.members(graphs["orders"], "A and B")
    found = wb.learn_class(graphs["orders"], cases[inside][::2], folds=0)
    assert ((found.degrees(cases) >= 0.5) == inside).all()


def test_a_search_that_runs_out_of_time_says_so(graphs, monkeypatch):
    monkeypatch.setattr(limits, "DEFINITION_SECONDS", 0)
    with pytest.raises(wb.TooLarge, match="DEFINITION_SECONDS"):
        learned(graphs["families"], "Male")
    monkeypatch.setattr(limits, "DEFINITION_SECONDS", 10)
    monkeypatch.setattr("workbench.core.progress.Clock.left", -1)
    found = learned(graphs["families"], "Male", folds=2)
    assert found.expression == "Male"
    assert "stopped early" in found.notes[-1]
    assert np.isnan(found.cross_validated_f1)
