from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

import workbench as wb
from benchmarks.bench_design import recovery
from benchmarks.inputs.networks import sample
from tests.shared_data import shared
from workbench.bayes import editing
from workbench.bayes.columns import missing_cells
from workbench.bayes.diagnostics import plots

YES_NO = ("yes", "no")


def star(children=3, states=2, latent=False):
    """A cause with effects that each follow it most of the time."""
    rows = np.linspace([0.9, 0.1], [0.15, 0.85], states)
    effects = [wb.Node(f"e{i}", YES_NO, ("cause",), rows) for i in range(children)]
    return wb.Network([wb.Node("cause", range(states), latent=latent), *effects])


def diagnosed(net, table, **options):
    blank = net.replace(
        n if n.prior_strength or n.frozen else replace(n, cpt=[]) for n in net.nodes.values()
    )
    return wb.diagnose(wb.learn(blank, table, **options), table)


def verdict(found, check):
    return found.table.set_index("check").loc[check]


def test_the_true_network_passes_every_check():
    found = diagnosed(star(), sample(star(), 2000, missing=0.2))
    assert found.summary == "All 7 checks look sound."
    assert found.table[["finding", "advice"]].map(lambda text: text.endswith(".")).all(axis=None)


def test_complete_rows_give_the_beta_posterior_and_textbook_scores():
    table = sample(star(1), 200)
    found, counts = diagnosed(star(1), table), pd.crosstab(table["cause"], table["e0"])
    cell = found.intervals.query("given == 'cause = 0' and state == 'yes'").iloc[0]
    expected = stats.beta(counts.loc["0", "yes"] + 0.5, counts.loc["0", "no"] + 0.5).interval(0.95)
    assert (cell["low"], cell["high"]) == pytest.approx(expected)
    nats = mutual_info_score(table["cause"], table["e0"])
    assert found.arcs["bits"][0] == pytest.approx(nats / np.log(2))
    test = stats.chi2_contingency(counts, correction=False, lambda_="log-likelihood")
    assert found.arcs["p_value"][0] == pytest.approx(test.pvalue, rel=1e-6, abs=0)
    ours, unlinked = found.scores.itertuples()
    assert ours.log_likelihood - unlinked.log_likelihood == pytest.approx(200 * nats, abs=0.1)
    assert ours.bic == pytest.approx(ours.log_likelihood - 3 * np.log(200) / 2)


def test_alarm_is_recovered_and_its_intervals_cover_the_truth():
    shared("networks")
    error, covered = recovery(50_000, seed=1)
    assert error < 0.02
    assert 0.9 <= covered <= 0.99


def test_intervals_around_a_latent_node_are_as_wide_as_repeated_samples_show():
    net, estimates, widths = star(latent=True), [], []
    for seed in range(40):
        table = sample(net, 1000, seed)
        cell = wb.diagnose(wb.learn(net, table, restarts=1), table).intervals.iloc[0]
        estimates.append(cell["probability"])
        widths.append(cell["high"] - cell["low"])
    assert np.mean(widths) == pytest.approx(3.92 * np.std(estimates), rel=0.3)


def test_thin_and_unseen_rows_are_flagged():
    table = pd.DataFrame({"cause": [0] * 30 + [1] * 33, "e0": ["yes"] * 33 + [None] * 30})
    found = diagnosed(star(1, states=3), table)
    assert found.rows["status"].tolist() == ["enough", "enough", "thin", "unseen"]
    assert found.rows["effective"][2] == pytest.approx(3, abs=1)
    assert verdict(found, "Cases per row")["attention"]


@pytest.mark.parametrize("hold", [{"prior_strength": 50}, {"frozen": True}])
def test_cases_that_contradict_an_expert_are_found(hold):
    net = editing.change_node(star(), "e1", cpt=[[0.9, 0.1], [0.7, 0.3]], **hold).network
    found = diagnosed(net, sample(star(), 600))
    assert found.changes.query("conflict")[["node", "given"]].to_numpy().tolist() == [
        ["e1", "cause = 1"]
    ]
    assert "contradict 1 row" in verdict(found, "Change from the prior")["finding"]
    assert len(plots.plot_changes(found.changes).data) == 3


def test_a_missing_arc_and_a_needless_one_are_found():
    truth = editing.add_node(star(2), wb.Node("apart", YES_NO)).network
    net = editing.add_arc(editing.remove_arc(truth, "cause", "e1").network, "apart", "e0").network
    found = diagnosed(net, sample(truth, 1500, missing=0.2))
    assert {*found.dependence.loc[0, ["parent", "child"]]} == {"cause", "e1"}
    assert found.arcs.query("not supported")["parent"].tolist() == ["apart"]


def test_a_slip_is_the_least_likely_case():
    copies = star(6).with_tables({f"e{i}": [[0.999, 0.001], [0.001, 0.999]] for i in range(6)})
    table = sample(copies, 100, seed=3).rename(index="case {}".format)
    table.loc["case 7"] = ["0", "yes", "yes", "no", "yes", "yes", "yes"]
    found = diagnosed(copies, table)
    assert found.least_likely.loc[0, ["row", "node", "value"]].tolist() == ["case 7", "e2", "no"]
    assert verdict(found, "Least likely cases")["attention"]


@pytest.mark.parametrize(
    ("children", "states", "undetermined"),
    [(1, 2, 2), (2, 2, 2), (3, 2, 0), (3, 3, 4), (4, 3, 1), (5, 2, 0)],
)
def test_latent_class_models_have_their_known_ranks(children, states, undetermined):
    """Three classes over four binary items is Goodman's (1974) case: 14 parameters, rank 13."""
    net = star(children, states, latent=True)
    rng = np.random.default_rng(0)
    net = net.with_tables({f"e{i}": rng.dirichlet([3, 3], states) for i in range(children)})
    table = sample(net, 3000)
    found = wb.diagnose(wb.learn(net, table, restarts=1, max_iterations=5), table)
    assert found.latent["undetermined"].tolist() == [undetermined]
    assert ("cannot identify" in verdict(found, "Latent nodes")["finding"]) == bool(undetermined)


def test_a_node_that_nothing_observed_depends_on_is_named():
    found = diagnosed(star(), sample(star(), 100).drop(columns="e2"))
    assert "Nothing observed depends on 'e2'" in verdict(found, "Latent nodes")["finding"]


def test_starts_are_compared_and_an_early_end_is_flagged():
    net = star(4, latent=True)
    table = sample(net, 500)
    found = diagnosed(net, table)
    assert "5 of 5 starts" in verdict(found, "Convergence")["finding"]
    assert len(plots.plot_convergence(found.fit.restarts).data) == 5
    assert verdict(diagnosed(net, table, max_iterations=2), "Convergence")["attention"]


def test_figures_show_the_numbers_and_keep_names_as_text():
    net = editing.rename_node(star(1), "cause", "<a href='x'>").network
    table = sample(net, 1000, missing=0.3)
    found = diagnosed(net, table)
    gaps = plots.plot_missingness(missing_cells(net, table))
    assert gaps.data[0].z.mean() == pytest.approx(0.3, abs=0.03)
    bars = plots.plot_intervals(found.intervals.query("node == 'e0'"))
    assert bars.data[0].x == pytest.approx(found.fit.network.nodes["e0"].cpt[:, 0])
    assert "<a" not in str([chart.layout.yaxis.ticktext for chart in (gaps, bars)])
    assert plots.plot_surprises(found.surprises).data[0].y.sum() == 1000


def test_another_table_is_refused():
    table = sample(star(), 50)
    with pytest.raises(wb.WorkbenchError, match="same table"):
        wb.diagnose(wb.learn(star(), table), table[:20])
