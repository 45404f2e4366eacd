import numpy as np
import pytest

import workbench as wb
from workbench.bayes.table_editing import type_into
from workbench.fuzzy.partitions import propose_partition
from workbench.ui.controls.numbers import typed_number, typed_probability
from workbench.ui.partition_editor import Draft


@pytest.mark.parametrize(
    "text", ["35", "-0.2", "120%", "", "a", "0.1.2", "1/0", "nan", "inf", "1_0"]
)
def test_what_is_no_probability_is_refused(text):
    with pytest.raises(wb.WorkbenchError):
        typed_probability(text)


def test_a_comma_that_may_part_thousands_is_asked_about():
    with pytest.raises(wb.WorkbenchError, match=r"may be 1\.5 or 1500"):
        typed_number("1,500")
    assert typed_number("1,500", whole=True) == 1500
    assert typed_number("0,125") == 0.125
    assert typed_number("−1.234,5") == -1234.5


def test_a_row_typed_cell_by_cell_ends_as_typed_again_and_again():
    rng, table, earlier = np.random.default_rng(0), np.full((2, 4), 0.25), False
    for wanted in rng.dirichlet(np.ones(4), 30):
        for state, probability in enumerate(wanted):
            table, earlier = type_into(table, {(1, state): probability}, False, earlier)
        assert table == pytest.approx(np.array([[0.25] * 4, wanted]))


def test_a_pasted_row_that_does_not_sum_to_one_is_refused():
    with pytest.raises(wb.WorkbenchError, match=r"row 1 sums to 0\.9,"):
        type_into(np.full(2, 0.5), {(0, 0): 0.6, (0, 1): 0.3}, False, False)


def test_a_fuzzy_state_that_is_emptied_and_typed_anew_continues_none():
    given = propose_partition([0, 10], 3, "even")
    draft = Draft(given, given)
    draft.start_from(given)
    for cells in ({(0, 0): "small"}, {(2, 0): None}, {(2, 0): "huge"}):
        draft.enter(cells)
    assert list(draft.states()) == ["small", "2.5 to 7.5", "huge"]
    assert draft.was == ["under 2.5", "2.5 to 7.5", None]


def test_a_name_that_gives_numbers_follows_its_curve():
    given = propose_partition([0, 10], 2, "even")
    draft = Draft(given, given)
    draft.start_from(given)
    draft.enter({(0, 0): "small"})
    draft.enter({(0, 3): 20, (1, 3): 20})
    assert list(draft.states()) == ["small", "over 10"]
    assert draft.was == ["under 5", "over 5"]


def test_comparisons_speak_of_the_outcome_that_is_asked_about():
    net, evidence = wb.load_example("cancer").network, {"coma": {"yes": 0.7, "no": 0.3}}
    for state in ("yes", "no"):
        words = f"{net.nodes['cancer'].title}, the probability of {state!r} "
        assert words in wb.compare_methods(net, evidence, "cancer", state=state).summary
        saved = [wb.Scenario("One", evidence)]
        assert words in wb.compare_scenarios(net, saved, "cancer", state=state).summary
