import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, metrics, naive_bayes

import workbench as wb
from benchmarks.inputs.networks import sample
from tests.bayes.brute_force import ramps, random_network
from workbench.bayes import editing, validation_plots


@pytest.fixture(scope="module")
def iris():
    table = datasets.load_iris(as_frame=True).frame
    return wb.cross_validate(wb.suggest_network(table, "target"), table, folds=5)


def test_scores_are_scikit_learns(iris):
    table = iris.table.set_index("model")
    assert list(table.index) == ["virtual", "distribution", "soft", "crisp bins", "majority"]
    for model in table.index[:-1]:
        truth, chances = iris.truth, iris.predictions(model).to_numpy()
        expected = [
            metrics.accuracy_score(truth, chances.argmax(axis=1)),
            metrics.log_loss(truth, chances),
            metrics.brier_score_loss(truth, chances, scale_by_half=True),
            metrics.roc_auc_score(truth, chances, multi_class="ovr"),
        ]
        assert np.allclose(table.loc[model, ["accuracy", "log_loss", "brier", "auc"]], expected)
        confusion = metrics.confusion_matrix(truth, chances.argmax(axis=1))
        assert np.array_equal(iris.confusion(model), confusion)
    assert table.loc["majority", "accuracy"] == pytest.approx(1 / 3)


def test_curves_are_scikit_learns_and_can_be_drawn(iris):
    hits, chances = iris.truth == 1, iris.predictions()["1"].to_numpy()
    roc, bands = (t[t["model"] == "virtual"] for t in (iris.roc("1"), iris.calibration("1")))
    assert np.allclose(roc.iloc[:, 1:].T, metrics.roc_curve(hits, chances, drop_intermediate=False))
    assert bands["cases"] @ bands["observed"] == pytest.approx(50)
    assert len(validation_plots.plot_roc(iris.roc()).data) == 5
    assert len(validation_plots.plot_calibration(iris.calibration()).data) == 5
    assert validation_plots.plot_confusion(iris.confusion()).data[0].z.sum() == 150


def test_folds_are_stratified_and_predictions_are_naive_bayes():
    rng = np.random.default_rng(0)
    truth = np.arange(120) % 2
    features = (rng.random((120, 3)) < 0.3 + 0.4 * truth[:, None]).astype(int)
    table = pd.DataFrame(features).assign(y=truth)
    net = wb.suggest_network(table, "y", structure="naive")
    result = wb.cross_validate(net, table, folds=4, objective="likelihood")
    assert (pd.crosstab(result.folds, truth) == 15).all(axis=None)
    for held in (result.folds == fold for fold in range(4)):
        peer = naive_bayes.CategoricalNB(alpha=0.5).fit(features[~held], truth[~held])
        assert np.allclose(result.predictions()[held], peer.predict_proba(features[held]))


@pytest.mark.parametrize("hold", [{"frozen": True}, {"prior_strength": 1000}])
def test_nothing_fitted_leaks_even_through_a_saved_project(hold, tmp_path):
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(100, 60))).assign(y=np.arange(100) % 2)
    net = wb.learn(wb.suggest_network(noise, "y", structure="naive"), noise).network
    assert (wb.predict(net, noise, ["y"]).to_numpy().argmax(axis=1) == noise["y"]).mean() > 0.8
    for name in net.nodes:
        net = editing.change_node(net, name, **hold).network
    wb.Project.create(tmp_path / "p", parts={"network": net})
    result = wb.cross_validate(
        wb.Project(tmp_path / "p").network, noise, folds=5, methods=["virtual"]
    )
    assert result.refitted == ("tables", "cuts", "arcs")
    assert result.accuracy < 0.62


def test_an_experts_frozen_network_is_scored_as_it_stands():
    net = random_network(1)
    table = sample(net, 80, missing=0.2)
    for name in net.nodes:
        net = editing.change_node(net, name, frozen=True).network
    result = wb.cross_validate(net, table, "n0", folds=3)
    expected = wb.predict(net, table.dropna(subset="n0"), ["n0"])
    assert np.allclose(result.predictions(), expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs a target"),
        ({"target": "n0", "folds": 1}, "'folds' .* from 2 up"),
        ({"target": "n1"}, "they show none"),
        ({"target": "n0", "methods": ["hard"]}, "no evidence method"),
    ],
)
def test_bad_input_is_named(options, message):
    net = random_network(0)
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.cross_validate(net, sample(net, 30).drop(columns="n1"), **options)


def test_crisp_bins_give_each_number_its_best_state():
    gapped = wb.Membership("triangular", (8, 9, 12)), wb.Membership("trapezoidal", (0, 1, 2, 4))
    for shapes in (ramps(4), gapped):
        node = wb.Node("x", range(len(shapes)), memberships=shapes)
        values = np.append(np.random.default_rng(0).uniform(-3, 15, 500), [0.5, 6])
        fuzzy, crisp = (
            node.degrees(values),
            wb.crisp_network(wb.Network([node])).nodes["x"].degrees(values),
        )
        assert (np.sort(crisp)[:, -2:] == [0, 1]).all()
        assert np.array_equal((fuzzy * crisp).sum(axis=1), fuzzy.max(axis=1))
