import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench as wb
from workbench.bayes.diagnostics.baselines import BOOSTING, LOGISTIC

QUICK = {"folds": 3, "methods": ["virtual"]}


def cohort(rows=400, seed=0, age=55, smokers=0.3):
    rng = np.random.default_rng(seed)
    years, smokes = rng.normal(age, 10, rows), rng.random(rows) < smokers
    ill = rng.random(rows) < expit((years - 62) / 7 + smokes)
    return pd.DataFrame(
        {
            "age": years,
            "smoker": np.where(smokes, "yes", "no"),
            "ward": rng.choice([*"ABC"], rows),
            "ill": np.where(ill, "yes", "no"),
        }
    )


@pytest.fixture(scope="module")
def net():
    return wb.learn(wb.suggest_network(cohort(), "ill"), cohort()).network


@pytest.fixture(scope="module")
def result(net):
    return wb.cross_validate(net, cohort(), baselines=True, **QUICK)


def test_the_baselines_are_fitted_on_the_same_folds(net):
    table = cohort()[["age", "ill"]]
    result = wb.cross_validate(wb.suggest_network(table, "ill"), table, baselines=True, **QUICK)
    held = result.folds == 1
    peer = make_pipeline(StandardScaler(), LogisticRegression())
    peer.fit(table[~held][["age"]], table[~held]["ill"])
    ours = result.predictions(LOGISTIC)[held][["no", "yes"]].to_numpy()
    assert ours == pytest.approx(peer.predict_proba(table[held][["age"]]), abs=0.004)
    assert result.table.set_index("model")["auc"][BOOSTING] > 0.7
    assert f"{BOOSTING} " in result.summary


def test_the_figures_are_scikit_learns(result):
    chances, ill = result.predictions()["yes"].to_numpy(), cohort()["ill"] == "yes"
    figures = result.figures("yes", threshold=0.3).set_index(["model", "figure"]).loc["virtual"]
    slope = LogisticRegression(C=1e9, tol=1e-9).fit(logit(chances)[:, None], ill).coef_[0, 0]
    expected = {
        "accuracy": result.accuracy,
        "log_loss": metrics.log_loss(ill, chances),
        "brier": metrics.brier_score_loss(ill, chances),
        "auc": metrics.roc_auc_score(ill, chances),
        "calibration_slope": slope,
        "sensitivity": metrics.recall_score(ill, chances >= 0.3),
        "specificity": metrics.recall_score(~ill, chances < 0.3),
        "positive_predictive_value": metrics.precision_score(ill, chances >= 0.3),
    }
    assert figures["value"][list(expected)].to_dict() == pytest.approx(expected, abs=1e-4)
    exact = binomtest(int((chances >= 0.3)[ill].sum()), int(ill.sum())).proportion_ci()
    assert figures.loc["sensitivity", ["low", "high"]].tolist() == pytest.approx(exact, abs=0.02)


def test_a_perfect_share_still_has_an_interval(result):
    figures = result.figures(threshold=0).set_index(["model", "figure"]).loc["virtual"]
    cases = int((cohort()["ill"] == "yes").sum())
    assert figures.loc["sensitivity", "low"] == pytest.approx(
        binomtest(cases, cases).proportion_ci()[0]
    )


def test_repeats_and_copies_of_a_patient_are_no_new_cases(net, result):
    def width(found):
        return found.figures().eval("high - low")[0]

    twice = wb.cross_validate(net, cohort(), repeats=2, **QUICK)
    assert (twice.cases, twice.confusion().to_numpy().sum()) == (400, 400)
    assert (twice.folds[:400] == result.folds).all()
    assert (twice.folds[400:] - 3 != result.folds).any()
    assert width(twice) > 0.8 * width(result)
    other = cohort(seed=1).assign(patient_id=range(400))
    once, copied = (wb.evaluate(net, pd.concat([other] * copies)) for copies in (1, 4))
    assert width(copied) == pytest.approx(width(once), rel=0.1)
    assert copied.shifts["p_value"].tolist() == pytest.approx(once.shifts["p_value"].tolist())


def test_an_outside_cohort_is_scored_without_learning(net):
    other = cohort(seed=1)
    found = wb.evaluate(net, other, target="ill", learned_from=cohort())
    assert found.predictions().to_numpy() == pytest.approx(wb.predict(net, other, "ill").to_numpy())
    assert found.table["model"].tolist() == ["virtual", LOGISTIC, BOOSTING, "majority"]
    assert found.shifted == ()
    assert found.calibration().query("model == 'virtual'")["cases"].sum() == 400


def test_the_columns_that_moved_are_named(net):
    assert set(wb.evaluate(net, cohort(seed=2, smokers=0.6)).shifted) - {"ill"} == {"smoker"}
    older = wb.evaluate(net, cohort(seed=3, age=68).drop(columns="ward"))
    assert set(older.shifted) == {"age", "ill"}
    assert "lacks 'ward'" in older.summary
    other = cohort(seed=4)
    other.loc[:59, "ward"] = "D"
    with pytest.warns(UserWarning, match="not read"):
        assert wb.evaluate(net, other).shifted == ("ward",)


def test_counted_rows_are_their_cases(net):
    rows = cohort(seed=5).drop(columns="age")
    counted = wb.evaluate(net, rows.value_counts().reset_index(), weights="count")
    plain = wb.evaluate(net, rows)
    assert counted.log_loss == pytest.approx(plain.log_loss)
    assert counted.figures()["low"][0] == pytest.approx(plain.figures()["low"][0], abs=0.01)


def test_a_cohort_that_cannot_be_marked_is_refused(net):
    with pytest.raises(wb.WorkbenchError, match="No row of the cohort shows ill"):
        wb.evaluate(net, cohort().drop(columns="ill"))
    with pytest.raises(wb.WorkbenchError, match="sick"):
        wb.evaluate(net, cohort().replace({"ill": {"yes": "sick"}}))
    with pytest.raises(wb.WorkbenchError, match="Learn them"):
        wb.evaluate(wb.suggest_network(cohort(), "ill"), cohort())


@pytest.mark.parametrize("state", ["yes", "no"])
def test_a_cohort_of_one_class_has_no_area_and_no_slope(net, state):
    found = wb.evaluate(net, cohort(seed=1).query(f"ill == '{state}'"))
    assert found.table.loc[0, ["auc", "calibration_slope"]].isna().all()
    figures = found.figures("yes").set_index("figure")
    assert figures.loc[["auc", "calibration_slope"], ["value", "low", "high"]].isna().all(axis=None)


def test_a_shifted_cohort_is_set_against_its_own_commonest_answer(net):
    older = cohort(seed=1, age=70)
    share = (older["ill"] == "yes").mean()
    assert f"commonest answer alone gets {share:.1%}" in wb.evaluate(net, older).summary


def test_a_cohort_of_the_mostly_ill_keeps_the_ill_as_its_positives(net, result):
    found = wb.evaluate(net, cohort(100, 1, age=75))
    assert found.rarest_state == result.rarest_state == "yes"
