import os
import signal

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.inputs.networks import sample
from tests.bayes import brute_force as brute
from workbench.bayes.columns import UnmatchedValues, sources
from workbench.bayes.inference.engine import exact
from workbench.bayes.learning import expectation

NET = brute.random_network(0, size=9)
SETTINGS = {"max_iterations": 4, "tolerance": 0}


@pytest.fixture(scope="module")
def table():
    """Text with blanks, and one column of measurements."""
    return sample(NET, 6000, missing=0.2).assign(n3=np.random.default_rng(0).random(6000))


def assert_same_tables(fit, other, tolerance):
    assert fit.rows == other.rows
    assert fit.log_likelihood == pytest.approx(other.log_likelihood, rel=tolerance, abs=0)
    for name, node in fit.network.nodes.items():
        np.testing.assert_allclose(node.cpt, other.network.nodes[name].cpt, rtol=0, atol=tolerance)


@pytest.mark.parametrize("part_rows", [500, 2**15])
def test_two_threads_give_the_same_bits(table, part_rows, monkeypatch):
    monkeypatch.setattr(sources, "_PART_ROWS", part_rows)
    monkeypatch.setattr(exact, "_CELLS_A_TASK", 2**16)
    assert_same_tables(*(wb.learn(NET, table, threads=n, **SETTINGS) for n in (1, 2)), 0)
    assert wb.predict(NET, table, threads=1).equals(wb.predict(NET, table, threads=2))


@pytest.mark.parametrize("kept_bytes", [0, 200_000, 2**30])
def test_parquet_is_streamed_to_the_same_result(table, kept_bytes, tmp_path, monkeypatch):
    fit, scores = wb.learn(NET, table, **SETTINGS), wb.predict(NET, table, "n5")
    path = tmp_path / "cases.parquet"
    table.to_parquet(path, row_group_size=1700)
    monkeypatch.setattr(sources, "_PART_ROWS", 900)
    monkeypatch.setattr(expectation, "_KEPT_BYTES", kept_bytes)
    assert_same_tables(wb.learn(NET, path, **SETTINGS), fit, 1e-12)
    pd.testing.assert_frame_equal(wb.predict(NET, str(path), "n5"), scores, atol=1e-12)


def test_a_cluster_gives_the_same_tables_even_if_a_worker_is_killed(table):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    distributed = dd.from_pandas(table, npartitions=18)
    expected = wb.learn(NET, table, **SETTINGS)
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address="127.0.0.1:0",
            silence_logs=50,
        ) as cluster,
        Client(cluster) as client,
    ):
        assert_same_tables(wb.learn(NET, distributed, **SETTINGS), expected, 1e-9)
        scores = wb.predict(NET, distributed, ["n5", "n1"]).compute()
        pd.testing.assert_frame_equal(scores, wb.predict(NET, table, ["n5", "n1"]), atol=1e-9)
        with pytest.raises(UnmatchedValues, match="6,000 cells"):
            wb.learn(NET, distributed.assign(n1="odd"))
        killed = []

        def kill_the_fullest_worker(share, step):
            if not killed:
                held = client.has_what()
                killed.append(client.run(os.getpid)[max(held, key=lambda w: len(held[w]))])
                os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

        fit = wb.learn(NET, distributed, progress=kill_the_fullest_worker, **SETTINGS)
        assert killed[0] not in client.run(os.getpid).values()
        assert_same_tables(fit, expected, 1e-9)
