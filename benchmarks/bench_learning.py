"""EM beside pyAgrum, in CPU time on one thread, and its memory on ten million rows.

The table is 10,000 sampled rows of text with 20% blank. Our time is a whole call of ``learn`` for
five iterations, reading the table and building the network included, divided by five. pyAgrum's is
half of what ``BNLearner`` needs for three iterations beyond one, which leaves out its set-up, on 60
of the rows and scaled up. The ten million rows are
100,000 sampled rows of alarm, written 100 times to one Parquet file.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyagrum as gum
import pyarrow as pa
import pyarrow.parquet as pq

import workbench as wb
from benchmarks.harness import Row, cpu_seconds, duration, in_new_process, speedup, wall_seconds
from benchmarks.inputs.networks import agrum_twin, published, sample
from workbench.bayes.model.network import Network

_TARGETS = {
    "alarm": 1000,
    "hepar2": 1000,
    "cancer": 300,
    "asia": 300,
    "child": 300,
    "win95pts": 300,
}
_ROWS, _PEER_ROWS, _ITERATIONS = 10_000, 60, 5


def run() -> Iterator[Row]:
    for name, at_least in _TARGETS.items():
        network = published(name)
        table = sample(network, _ROWS, missing=0.2)
        ours = cpu_seconds(partial(_learn, network, table, 1)) / _ITERATIONS
        peer = _iteration_of_pyagrum(network, table.head(_PEER_ROWS)) * _ROWS / _PEER_ROWS
        job = f"{name}, an EM iteration on {_ROWS:,} rows"
        yield speedup(job, ours, f"pyAgrum (from {_PEER_ROWS} rows)", peer, at_least)
    network = published("hepar2")
    table = sample(network, 50_000, missing=0.2)
    one, two = (wall_seconds(partial(_learn, network, table, threads)) for threads in (1, 2))
    yield speedup("hepar2, EM on 50,000 rows on two threads (wall)", two, "one", one, 1.6)


def run_large() -> Iterator[Row]:
    block = pa.Table.from_pandas(sample(published("alarm"), 100_000, missing=0.2))
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "alarm.parquet"))
        with pq.ParquetWriter(path, block.schema) as writer:
            for _ in range(10):
                writer.write_table(pa.concat_tables([block] * 10))
        for job, function in (("two EM iterations on", learn_file), ("scoring", score_file)):
            usage = in_new_process(function, path)
            yield Row(
                f"alarm, {job} {usage.result:,} Parquet rows",
                f"{usage.megabytes:,.0f} MB, {duration(usage.cpu)}",
                target="≤ 2 GB",
                met=usage.megabytes <= 2048,
            )


def learn_file(path: str) -> int:
    return wb.learn(published("alarm"), path, max_iterations=2, tolerance=0).rows


def score_file(path: str) -> int:
    return len(wb.predict(published("alarm"), path, ["HYPOVOLEMIA", "INTUBATION"]))


def _learn(network: Network, table: pd.DataFrame, threads: int) -> Network:
    return wb.learn(
        network, table, max_iterations=_ITERATIONS, tolerance=0, threads=threads
    ).network


def _iteration_of_pyagrum(network: Network, table: pd.DataFrame) -> float:
    twin = agrum_twin(network)

    def seconds(iterations: int) -> float:
        learner = gum.BNLearner(table.fillna("?"), twin, ["?"])
        learner.setNumberOfThreads(1)
        learner.useSmoothingPrior(0.5)
        learner.useEM(1e-12)
        learner.EMsetMaxIter(iterations)
        taken = cpu_seconds(partial(learner.learnParameters, twin.dag()), 1, warm=False)
        if learner.EMnbrIterations() != iterations:
            raise RuntimeError("pyAgrum stopped early, so its time cannot be compared.")
        return taken

    return (seconds(3) - seconds(1)) / 2
