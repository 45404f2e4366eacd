"""Rows that stand for several cases, and tables that the cases must leave alone."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.bayes import editing

RANDOM = np.random.default_rng(1)
ILL = RANDOM.random(80) < 0.4
COUNTED = pd.DataFrame(
    {
        "age": np.where(RANDOM.random(80) < 0.2, np.nan, np.round(RANDOM.normal(50 + 15 * ILL, 8))),
        "cough": np.where(RANDOM.random(80) < 0.2 + 0.5 * ILL, "yes", "no"),
        "ill": np.where(RANDOM.random(80) < 0.1, None, np.where(ILL, "yes", "no")),
        "n": RANDOM.integers(0, 6, 80),
    }
)
COUNTED.loc[0, ["cough", "n"]] = "never seen", 0
REPEATED = COUNTED.loc[COUNTED.index.repeat(COUNTED["n"])].drop(columns="n")
NET = wb.suggest_network(REPEATED, "ill")
FIT = wb.learn(NET, REPEATED)


def same_tables(a, b):
    return all(np.allclose(node.cpt, b.nodes[name].cpt) for name, node in a.nodes.items())


@pytest.mark.parametrize("form", ["name", "list", "shuffled", "parquet", "parquet list", "dask"])
def test_weights_equal_repeated_rows(form, tmp_path):
    table, weights = COUNTED, COUNTED["n"].tolist() if "list" in form else "n"
    if form == "shuffled":
        weights = COUNTED["n"].sample(frac=1, random_state=0)
    elif form == "dask":
        table = dd.from_pandas(COUNTED, npartitions=2)
    elif "parquet" in form:
        COUNTED.to_parquet(table := tmp_path / "counted.parquet")
    fit = wb.learn(NET, table, weights=weights)
    assert same_tables(fit.network, FIT.network)
    assert (fit.cases, fit.log_likelihood) == pytest.approx((len(REPEATED), FIT.log_likelihood))
    assert fit.network.nodes["age"].seen == FIT.network.nodes["age"].seen


def test_suggestion_diagnostics_and_validation_take_weights():
    net = wb.suggest_network(COUNTED, "ill", weights="n")
    assert net.replace(origin="") == NET.replace(origin="")
    ours, plain = (
        wb.diagnose(wb.learn(net, COUNTED, weights="n"), COUNTED),
        wb.diagnose(FIT, REPEATED),
    )
    for part in ("intervals", "arcs", "scores", "dependence"):
        pd.testing.assert_frame_equal(getattr(ours, part), getattr(plain, part))
    pd.testing.assert_frame_equal(ours.surprises, plain.surprises.groupby(level=0).first())
    options = {"folds": 2, "methods": ["virtual"]}
    scored = wb.cross_validate(net, COUNTED, weights="n", **options)
    pd.testing.assert_frame_equal(scored.table, wb.cross_validate(NET, REPEATED, **options).table)


def test_fractional_weights_count_in_the_scores():
    table = COUNTED.iloc[1:].dropna(subset="ill").assign(n=lambda rows: rows["n"] + 0.5)
    found = wb.cross_validate(NET, table, weights="n", folds=2, methods=["virtual"])
    right = found.predictions().idxmax(axis=1).to_numpy() == table["ill"].to_numpy()
    assert found.accuracy == pytest.approx(np.average(right, weights=table["n"]))
    assert found.confusion().to_numpy().sum() == pytest.approx(table["n"].sum())
    assert found.calibration().query("model == 'virtual'")["cases"].sum() == table["n"].sum()


@pytest.mark.parametrize("weights", ["count", "cough", [1, 2], -COUNTED["n"], COUNTED["age"], 1.5])
def test_what_is_no_weight_is_refused(weights):
    with pytest.raises(wb.WorkbenchError, match="weight"):
        wb.learn(NET, COUNTED, weights=weights)


@pytest.mark.parametrize("column", ["ill", "xray"])
def test_a_table_that_no_row_observes_is_kept(column):
    xray = wb.Node("xray", ["yes", "no"], ["ill"], [[0.98, 0.02], [0.05, 0.95]])
    net = wb.Network([wb.Node("ill", ["yes", "no"], cpt=[0.1, 0.9]), xray])
    (other,) = net.nodes.keys() - {column}
    fit = wb.learn(net, pd.DataFrame({column: ["yes"] * 60 + ["no"] * 140}))
    again = wb.learn(fit, pd.DataFrame({column: ["yes", "no"]}))
    assert fit.kept == again.kept == (other,)
    assert again.network.nodes[other].cpt.tolist() == net.nodes[other].cpt.tolist()
    assert not again.network.nodes[other].frozen
    assert not np.allclose(fit.network.nodes[column].cpt, net.nodes[column].cpt)


def test_a_learned_table_outlives_its_column():
    again = wb.learn(FIT, REPEATED.drop(columns="cough"))
    assert again.network.nodes["cough"].cpt.tolist() == FIT.network.nodes["cough"].cpt.tolist()


@pytest.mark.parametrize("route", ["pruned", ".bif", ".xmlbif", ".net", ".xdsl", "pgmpy"])
def test_noise_stays_at_chance(route, tmp_path):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.choice(list("uvw"), (100, 120))).add_prefix("x ")
    noise["y"] = random.choice(list("ab"), 100)
    net = wb.learn(wb.suggest_network(noise, "y"), noise).network
    if route == "pruned":
        for name in set(net.nodes) - {"y", *net.children("y")}:
            net = editing.remove_node(net, name).network
    elif route == "pgmpy":
        net = wb.from_pgmpy(wb.to_pgmpy(net))
    else:
        wb.save_network(net, tmp_path / f"n{route}")
        net = wb.load_network(tmp_path / f"n{route}")
    assert wb.cross_validate(net, noise, "y", folds=3, methods=["virtual"]).accuracy < 0.62


def test_a_telling_node_that_was_removed_stays_out():
    table = REPEATED.assign(treated=REPEATED["ill"], billed=REPEATED["ill"])
    net = wb.suggest_network(table, "ill")
    net = editing.remove_node(editing.remove_node(net, "treated"), "billed")
    assert wb.cross_validate(net, table, folds=2, methods=["virtual"]).columns == ("age", "cough")


def test_only_a_renamed_state_continues_an_old_one():
    swapped = editing.set_states(FIT, "cough", ["no", "often"], was=["no", None])
    assert swapped.renamed_states == {}
    assert editing.rename_state(FIT, "cough", "yes", "often").renamed_states == {"yes": "often"}


def test_the_rows_of_one_patient_stay_in_one_fold():
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.choice(list("uvw"), (60, 30))).add_prefix("x")
    people = people.assign(y=random.choice(list("ab"), 60), patient_id=range(60))
    visits = pd.concat([people] * 5)
    net, options = wb.review_table(visits, "y"), {"folds": 3, "methods": ["virtual"]}
    found = wb.cross_validate(net, visits, **options)
    assert pd.Series(found.folds).groupby(found.index).nunique().max() == 1
    assert found.accuracy < 0.65 < wb.cross_validate(net, visits, groups=False, **options).accuracy


def test_an_experts_row_stays_if_no_case_bears_on_it():
    rows = [[0.9, 0.1], [0.2, 0.8], [0.3, 0.7], [0.6, 0.4]]
    net = wb.Network([wb.Node("ward", [*"pqrs"]), wb.Node("test", [*"uv"], ["ward"], rows)])
    results = ["u"] * 9 + [None] * 5 + ["u", "v"] * 3
    cases = pd.DataFrame({"ward": [*"p" * 9, *"q" * 5, *"s" * 6], "test": results})
    expected = np.array([[0.95, 0.05], rows[1], rows[2], [0.5, 0.5]])
    for _ in range(2):
        net = (fit := wb.learn(net, cases)).network
        assert net.nodes["test"].cpt == pytest.approx(expected)
        assert "Kept 2 rows of 'test'" in fit.summary


def test_validation_does_not_use_rows_that_only_its_test_cases_reach():
    wards, answers = [f"w{i}" for i in range(20)], np.tile(np.eye(2), (10, 1))
    net = wb.Network([wb.Node("ward", wards), wb.Node("y", [*"uv"], ["ward"], answers)])
    cases = pd.DataFrame({"ward": wards, "y": [*"uv"] * 10})
    assert wb.cross_validate(net, cases, "y", folds=2).log_loss == pytest.approx(np.log(2))


def test_a_column_of_counts_that_was_not_used_is_named():
    net = wb.Network([wb.Node("ill", ["yes", "no"])])
    table = pd.DataFrame({"ill": ["yes", "no"], "n": [10, 90]})
    assert "'n' was not given as weights" in wb.learn(net, table).summary


def test_restarts_leave_no_noise_in_an_experts_unreached_row():
    rows = [[0.9, 0.1], [0.0, 1.0]]
    net = wb.Network([wb.Node("ward", [*"pq"]), wb.Node("test", [*"uv"], ["ward"], rows)])
    cases = pd.DataFrame({"ward": "p", "test": [*"uuuv"]})
    fit = wb.learn(net, cases, smoothing=0, restarts=3)
    assert fit.network.nodes["test"].cpt.tolist() == [[0.75, 0.25], rows[1]]
