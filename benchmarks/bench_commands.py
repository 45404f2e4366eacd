"""Each command as a whole process, by the clock on the wall, with the kernels compiled.

Where an input can be scaled, the same command runs again on ten times as much.
"""

import gzip
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import workbench as wb
from benchmarks.harness import DATA, Row, duration, speedup, wall_seconds
from benchmarks.inputs.generated_graphs import skewed_graph
from benchmarks.inputs.networks import published, sample

_ALARM = DATA / "networks/bif/alarm.bif.gz"
_MOST_GROWTH = 12
_PGMPY = """
import sys
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

network = BIFReader(sys.argv[1]).get_model()
engine = VariableElimination(network)
for node in set(network.nodes) - {"HR"}:
    print(engine.query([node], {"HR": "HIGH"}, show_progress=False))
"""


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:

        def seconds(*words: object) -> float:
            command = [sys.executable, "-m", "workbench", *map(str, words)]
            return wall_seconds(
                lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True),
                1,
                False,
            )

        for scale in (1, 10):
            cases = sample(published("alarm"), 20_000 * scale, missing=0.2)
            wb.save_table(cases, Path(folder, f"cases{scale}.csv"))
            graph = skewed_graph(30_000 * scale, 10_000 * scale, 20, 100)
            wb.save_ontology(graph, Path(folder, f"graph{scale}.nt"))
        wb.Project.create(Path(folder, "tumour"), parts=wb.load_example().parts)

        scaled: dict[str, list[object]] = {
            "`learn` alarm, 20,000 CSV rows": ["learn", _ALARM, "cases{}.csv", "--save", "a.bif"],
            "`predict` alarm, 20,000 CSV rows": [
                "predict",
                _ALARM,
                "cases{}.csv",
                "--target",
                "HR",
            ],
            "`convert` 30,000 links to Turtle": ["convert", "graph{}.nt", "graph.ttl"],
            "`axioms`, 30,000 links": ["axioms", "graph{}.nt"],
            "`completeness` of types, 30,000 links": [
                "completeness",
                "graph{}.nt",
                "--relation",
                "rdf:type",
            ],
        }
        for job, words in scaled.items():
            small, large = (seconds(*(str(w).format(scale) for w in words)) for scale in (1, 10))
            shown = f"{duration(small)}; ten times as many, {duration(large)}"
            yield Row(
                job, shown, "", f"≤ {_MOST_GROWTH} times as long", large <= _MOST_GROWTH * small
            )

        anatomy = [DATA / "matching/anatomy" / name for name in ("mouse.owl.gz", "human.owl.gz")]
        single: dict[str, list[object]] = {
            "`--help`": ["--help"],
            "`match` Anatomy": ["match", *anatomy],
            "`report`, the example": ["report", "tumour"],
        }
        for job, words in single.items():
            yield Row(job, duration(seconds(*words)))
        yield from _query(Path(folder, "alarm.bif"))


def _query(path: Path) -> Iterator[Row]:
    path.write_bytes(gzip.decompress(_ALARM.read_bytes()))
    python = partial(subprocess.run, capture_output=True, check=True)
    ours, peer = (
        wall_seconds(partial(python, [sys.executable, *words]), 5)
        for words in (["-m", "workbench", "query", path, "HR=HIGH"], ["-c", _PGMPY, path])
    )
    yield Row("`query` alarm", duration(ours), "", "< 0.8 s", ours < 0.8)
    yield speedup("`query` alarm, beside a script", ours, "pgmpy", peer)
