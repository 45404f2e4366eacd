"""Checking logic, through ``wb.check_logic`` and ``workbench check``, beside HermiT.

Each time is of whole processes, from their start, by the clock on the wall. A merged pair is two
Conference ontologies with their reference alignment as axioms. The edit is typed into a generated
taxonomy with defined classes and disjoint siblings.
"""

import gzip
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import workbench as wb
from benchmarks.bench_soundness.hermit import hermit, ours, saved
from benchmarks.harness import DATA, Row, duration, in_new_process, speedup, wall_seconds
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.editing import with_axiom

CONFERENCE = DATA / "matching/conference"
NAMES = ("cmt", "conference", "confOf", "ekaw")


def merged(first: str, second: str) -> wb.Ontology:
    onto = wb.load_ontology([CONFERENCE / f"{name}.owl" for name in (first, second)])
    rows = wb.load_alignment(CONFERENCE / f"{first}-{second}.rdf").table
    kinds = {True: OWL.equivalentClass, False: OWL.equivalentProperty}
    classes = set(onto.subjects(RDF.type, OWL.Class))
    pairs = zip(rows.source, rows.target, strict=True)
    return onto.edit(add=[(a, kinds[a in classes], b) for a, b in pairs])


def real_ontologies() -> dict[str, wb.Ontology]:
    paths = [DATA / f"ontologies/crisp/{name}.owl" for name in ("pizza", "wine")]
    found = {p.stem: wb.load_ontology(p) for p in (*paths, *CONFERENCE.glob("*.owl"))}
    return found | {f"{a}-{b}": merged(a, b) for a, b in combinations(NAMES, 2)}


def w3c_cases(folder: Path) -> Iterator[tuple[Path, bool]]:
    with gzip.open(DATA / "owl/w3c-consistency.jsonl.gz", "rt", encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            (path := folder / case["file"]).write_text(case["text"], encoding="utf-8")
            yield path, case["consistent"]


def check_all(paths: list[str]) -> int:
    return sum(len(wb.check_logic(wb.load_ontology(path)).hierarchy) for path in paths)


def against_hermit(folder: Path) -> Iterator[Row]:
    found = real_ontologies()
    paths = [saved(onto, folder / f"{name}.owl") for name, onto in found.items()]
    once, theirs = partial(wall_seconds, repeats=1, warm=False), []
    peer = once(lambda: theirs.extend(hermit(paths)))
    same = sum(ours(onto) == answer for onto, answer in zip(found.values(), theirs, strict=True))
    job = "Empty classes and hierarchy equal HermiT's"
    yield Row(job, f"{same} of {len(paths)}", "", "all", same == len(paths))
    together = in_new_process(check_all, [*map(str, paths)]).wall
    yield speedup(f"Check those {len(paths)} files in one process", together, "HermiT", peer)
    code = "import sys, workbench as wb; wb.check_logic(wb.load_ontology(sys.argv[1]))"
    each = once(lambda: [subprocess.check_call([sys.executable, "-c", code, p]) for p in paths])
    peer = once(lambda: [hermit([path]) for path in paths])
    yield speedup("The same, a process for each file", each, "HermiT", peer)


def run() -> Iterator[Row]:
    from benchmarks.bench_reasoning import taxonomy

    with TemporaryDirectory() as folder:
        yield from against_hermit(Path(folder))
    onto = taxonomy(10_000, 0)
    for text in ("C9000 SubClassOf part some C9001", "C1 SubClassOf part some C3"):
        seconds = wall_seconds(partial(lambda t: with_axiom(replace(onto), t), text), repeats=1)
        yield Row(f"Check {text}, 10,000 classes", duration(seconds), "", "< 2 s", seconds < 2)


def run_large() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        cases = w3c_cases(Path(folder))
        found = Counter(
            (right, wb.check_logic(wb.load_ontology(p)).consistent) for p, right in cases
        )
    right, wrong = found[True, True] + found[False, False], found[True, False] + found[False, True]
    met = right >= 0.85 * found.total() and wrong <= 2 and not found[True, False]
    shown = f"{right} of {found.total()} right, {wrong} wrong"
    yield Row("W3C consistency tests", shown, "", "≥ 85%, ≤ 2 wrong", met)
