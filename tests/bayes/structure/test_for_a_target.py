"""Sharp thresholds, further parents, and missing cells as evidence."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.bayes import editing
from workbench.bayes.model import origin

RANDOM = np.random.default_rng(0)
ILL = RANDOM.random(400) < 0.4
TESTED = RANDOM.random(400) < np.where(ILL, 0.9, 0.2)
CASES = pd.DataFrame(
    {
        "marker": np.where(TESTED, RANDOM.normal(50, 10, 400).round() + 5 * ILL, np.nan),
        "cough": np.where(RANDOM.random(400) < 0.1, None, np.where(ILL, "yes", "no")),
        "ill": np.where(ILL ^ (RANDOM.random(400) < 0.1), "yes", "no"),
    }
)
WATCHING = wb.suggest_network(CASES, "ill", not_measured=["marker"])
NET = wb.learn(WATCHING, CASES).network


def widths(table):
    node = wb.suggest_network(table, "y", max_states=2).nodes["x"]
    return [end - start for start, end in origin.node_ramps(node)]


def test_a_threshold_is_sharp_and_a_slope_is_not():
    x, luck = np.random.default_rng(1).random((2, 1000))
    (sharp,) = widths(pd.DataFrame({"x": x, "y": luck < np.where(x > 0.5, 0.9, 0.1)}))
    (gentle,) = widths(pd.DataFrame({"x": x, "y": luck < x}))
    assert sharp < 0.08
    assert gentle > 0.3


def test_a_value_that_only_the_ill_reach_leaves_no_doubt():
    random = np.random.default_rng(2)
    ill = random.random(1000) < 0.3
    level = random.normal(100, 10, 1000) + 60 * (ill & (random.random(1000) < 0.2))
    table = pd.DataFrame({"level": level, "ill": np.where(ill, "yes", "no")})
    net = wb.learn(wb.suggest_network(table, "ill"), table).network
    assert wb.query(net, {"level": 165})["ill"]["yes"] > 0.99


def test_a_second_parent_is_added_where_three_columns_act_together():
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.random((1500, 5)) < 0.7, columns=list("abcde"))
    table["y"] = table["a"] ^ table["b"] ^ table["c"]
    net = wb.learn(wb.suggest_network(table, "y"), table).network
    assert {*"abcy"} in [{name, *node.parents} for name, node in net.nodes.items()]
    assert set(net.children("y")) == {*"abc"}
    assert ((wb.predict(net, table, "y")["y"].iloc[:, 1] > 0.5) == table["y"]).all()
    barred = [(a, b) for a in "ab" for b in "ab"]
    assert not {*wb.suggest_network(table, "y", forbidden=barred).arcs} & {*barred}


def test_a_column_that_settles_the_target_is_not_taken_for_an_interaction():
    random = np.random.default_rng(4)
    ill = random.random(300) < 0.3
    cough = random.random(300) < 0.3 + 0.4 * ill
    table = pd.DataFrame({"level": random.normal(95, 10, 300) + 50 * ill, "cough": cough, "y": ill})
    assert all(parent == "y" for parent, _ in wb.suggest_network(table, "y").arcs)


def test_telling_gaps_are_noted_and_not_used_unasked():
    review = wb.review_table(CASES, "ill")
    assert review.telling_gaps == ("marker",)
    assert "not measured" in review.table["note"][0]
    assert [*review.network.nodes] == [*CASES]
    assert {"marker", "marker measured"} not in [*map(set, WATCHING.arcs)]
    assert len(wb.suggest_network(CASES, "ill", not_measured=True)) == 5


def test_not_measured_is_evidence_and_not_known_is_not():
    rows = pd.DataFrame({"marker": [np.nan, 52.0, -999]})
    with pytest.warns(UserWarning, match="far outside"):
        scored = wb.predict(NET, rows, "ill")["ill", "yes"]
    asked = [{"marker measured": "no"}, {"marker": 52}, {"marker measured": "yes"}]
    assert np.allclose(scored, [wb.query(NET, each)["ill"]["yes"] for each in asked])
    assert wb.row_evidence(NET, rows, 0) == asked[0]
    assert scored[0] == pytest.approx((CASES["ill"][~TESTED] == "yes").mean(), abs=0.04)
    assert wb.query(NET)["ill"]["yes"] == pytest.approx((CASES["ill"] == "yes").mean(), abs=0.01)


def test_a_value_that_was_not_measured_is_refused():
    with pytest.raises(wb.ImpossibleEvidence, match="so it was measured"):
        wb.query(NET, {"marker": 52, "marker measured": "no"})
    asked = [{}, {"marker measured": "no"}]
    curves = [wb.response_curve(NET, each, "ill", "marker", state="yes").table for each in asked]
    pd.testing.assert_frame_equal(*curves)


def test_a_watcher_follows_fixes_new_names_files_and_other_sources(tmp_path):
    expected = wb.predict(NET, CASES, "ill").to_numpy()
    zeros = {"values": {"marker": {0: None}}}
    assert np.allclose(wb.predict(NET, CASES.fillna({"marker": 0}), "ill", fixes=zeros), expected)
    net = editing.rename_node(NET, "marker", "test").network
    net = wb.extract_network(wb.embed_network(wb.Ontology.from_triples([]), net))
    assert np.allclose(wb.predict(net, CASES.rename(columns={"marker": "test"}), "ill"), expected)
    CASES.to_parquet(tmp_path / "cases.parquet")
    for source in (tmp_path / "cases.parquet", dd.from_pandas(CASES, 3)):
        assert np.allclose(wb.predict(wb.learn(WATCHING, source), CASES, "ill"), expected)


def test_gaps_that_cannot_be_evidence_are_refused():
    with pytest.raises(wb.WorkbenchError, match="is the target"):
        wb.suggest_network(CASES, "ill", not_measured="ill")
    with pytest.raises(wb.WorkbenchError, match="already has"):
        wb.suggest_network(CASES.assign(**{"marker measured": TESTED}), "ill", not_measured=True)
