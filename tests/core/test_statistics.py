import numpy as np
from scipy import stats
from sklearn.calibration import calibration_curve

from workbench.core.statistics import calibration, entropy


def test_entropy_is_scipys_times_the_cases():
    counts = np.random.default_rng(0).integers(0, 4, (6, 9)).astype(float)
    for axis in (0, 1):
        expected = stats.entropy(counts, axis=axis) * counts.sum(axis=axis)
        np.testing.assert_allclose(entropy(counts, axis), expected)


def test_calibration_is_scikit_learns():
    chances, draws = np.random.default_rng(0).random((2, 200))
    bands = calibration(draws < chances, chances, bins=5)
    expected = calibration_curve(draws < chances, chances, n_bins=5)
    np.testing.assert_allclose(bands[["observed", "predicted"]].T, expected)
    assert bands["cases"].sum() == 200
