"""Reading and writing files.

Times are CPU seconds after a first, untimed call, from a plain file on disk to the finished
object, with imports excluded. The large graphs are generated: typed and labelled individuals, each
with a measured value and seven links. Their loading runs in a new process for each side, whose
memory is the peak resident size, imports included.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import workbench as wb
from benchmarks.harness import (
    DATA,
    Row,
    cpu_seconds,
    duration,
    in_new_process,
    speedup,
    wall_seconds,
)
from workbench.core.files import read_bytes
from workbench.ontology.terms import RDF, RDFS, XSD

_BASE = "http://example.org/benchmark/ontology#"
_SYNTAXES = {".nt": ("N-Triples", "nt"), ".owl": ("RDF/XML", "xml")}
_GRAPHS = [
    "graphs/dbpedia50k/abox.nt.gz",
    "graphs/mutagenesis/kb.owl.gz",
    "matching/anatomy/human.owl.gz",
]
_NETWORKS = ["asia", "alarm", "munin1"]


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from _ontologies(Path(folder))
        yield from _networks(Path(folder))
        yield from _tables(Path(folder))


def run_large() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        lines = _generate(Path(folder) / "graph.nt", 1_000_000)
        wb.save_ontology(wb.load_ontology(lines), lines.with_suffix(".owl"))
        for suffix, (title, syntax) in _SYNTAXES.items():
            path, job = str(lines.with_suffix(suffix)), f"Load a million triples of {title}"
            ours, peer = in_new_process(_load, path), in_new_process(_parse, path, syntax)
            yield speedup(job, ours.result, "rdflib", peer.result, 10)
            share = ours.megabytes / peer.megabytes
            shown = f"{ours.megabytes:,.0f} MB ({share:.2f})", f"rdflib {peer.megabytes:,.0f} MB"
            yield Row(f"{job}: memory", *shown, "≤ 0.25", share <= 0.25)
        ours = in_new_process(_load, str(_generate(lines, 18_000_000)))
        figures = f"{duration(ours.result)}, {ours.megabytes:,.0f} MB"
        yield Row(
            "Load 18 million triples of N-Triples", figures, "", "< 8 GB", ours.megabytes < 8192
        )


def _unpacked(relative: str, folder: Path) -> Path:
    path = folder / Path(relative).stem
    path.write_bytes(read_bytes(DATA / relative))
    return path


def _ontologies(folder: Path) -> Iterator[Row]:
    import rdflib

    for relative in _GRAPHS:
        path = _unpacked(relative, folder)
        title, syntax = _SYNTAXES[path.suffix]
        job = (
            f"Load {Path(relative).parent.name}, {len(wb.load_ontology(path)):,} triples of {title}"
        )
        ours = cpu_seconds(partial(wb.load_ontology, path))
        yield speedup(job, ours, "rdflib", _parse(str(path), syntax), 10)
    onto, graph, saved = (
        wb.load_ontology(path),
        rdflib.Graph().parse(path, format="xml"),
        folder / "saved.ttl",
    )
    ours = cpu_seconds(lambda: wb.save_ontology(onto, saved))
    peer = cpu_seconds(lambda: graph.serialize(saved), 1, warm=False)
    yield speedup("Save anatomy as Turtle", ours, "rdflib", peer)
    query = "SELECT ?b (COUNT(*) AS ?n) { ?a rdfs:subClassOf/rdfs:subClassOf ?b } GROUP BY ?b"
    ours, peer = (
        wall_seconds(lambda: wb.sparql(onto, query)),
        wall_seconds(lambda: list(graph.query(query))),
    )
    yield speedup("SPARQL: count grandchildren in anatomy (wall)", ours, "rdflib", peer)


def _networks(folder: Path) -> Iterator[Row]:
    import pyagrum

    for name, suffix in product(_NETWORKS, (".bif", ".net", ".xdsl", ".bifxml")):
        published = _unpacked(f"networks/bif/{name}.bif.gz", folder)
        path = str(published.with_suffix(suffix))
        if suffix != ".bif":
            wb.save_network(wb.load_network(published), path)
        ours, peer = (
            cpu_seconds(partial(read, path), 7) for read in (wb.load_network, pyagrum.loadBN)
        )
        yield speedup(f"Load {Path(path).name}", ours, "pyAgrum", peer)


def _tables(folder: Path) -> Iterator[Row]:
    import pandas as pd

    rng, path, shape = np.random.default_rng(0), folder / "cases.csv", (200_000, 10)
    cells = rng.choice(["low", "normal", "high", ""], shape), rng.normal(100, 20, shape).round(1)
    pd.concat(map(pd.DataFrame, cells), axis=1, ignore_index=True).add_prefix("c").to_csv(
        path, index=False
    )
    ours, peer = (cpu_seconds(partial(read, path)) for read in (wb.load_table, pd.read_csv))
    yield speedup("Load a CSV file of 4 million cells", ours, "pandas, detecting nothing,", peer)


def _generate(path: Path, triples: int) -> Path:
    rng, people = np.random.default_rng(0), triples // 10
    with path.open("w") as file:
        for number in range(people):
            who, (kind, *others) = f"<{_BASE}person{number}>", rng.integers(people, size=8).tolist()
            file.write(f"{who} <{RDF.type}> <{_BASE}Class{kind % 200}> .\n")
            file.write(f'{who} <{RDFS.label}> "Person {number}"@en .\n')
            file.write(f'{who} <{_BASE}size> "{rng.normal(100, 20):.2f}"^^<{XSD.decimal}> .\n')
            file.writelines(
                f"{who} <{_BASE}link{n}> <{_BASE}person{other}> .\n"
                for n, other in enumerate(others)
            )
    return path


def _load(path: str) -> float:
    return cpu_seconds(partial(wb.load_ontology, path), 1, warm=False)


def _parse(path: str, syntax: str) -> float:
    import rdflib

    return cpu_seconds(partial(rdflib.Graph().parse, path, format=syntax), 1, warm=False)
