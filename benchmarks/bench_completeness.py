"""Completeness: the quality of the ranking, and speed against ``concepts`` and pyfim.

Ranking. A twentieth of a context's crosses is hidden at random, for each of ten seeds. Average
precision is over all hidden crosses, so one that is not listed counts as 0. For subclass links, a
twentieth of the stated links between named classes is deleted, but at least 20, for five seeds; a
suggestion is right if it is a deleted link itself.

Speed. Each program starts from the context in its own form, in memory. pyfim's time is the better
of its FP-growth and Eclat searches for closed sets. A report includes its table of 1,000 explained
suggestions, `likely_missing` and the paper's indicator. The large context has Zipf-distributed
attributes. A whole ontology is timed once, freshly loaded, with its reasoning and both its tables.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

import workbench as wb
from benchmarks.harness import DATA, Row, cpu_seconds, duration, in_new_process, speedup
from workbench.completeness.ranking.ranker import SHORTLIST, split
from workbench.completeness.ranking.recovery import average_precision
from workbench.completeness.warmup import warm_up
from workbench.fca.context import Context, Meaning, context_of
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.terms import RDFS

_TARGETS = {"zoo": 0.89, "mushroom": 0.89, "bob-ross": 0.43, "brick_tags": 0.42}
_ONTOLOGIES = {
    "pizza": "ontologies/crisp/pizza.owl",
    "DBpedia": "graphs/dbpedia-ontology/dbpedia_2016-10.owl.gz",
    "mouse anatomy": "matching/anatomy/mouse.owl.gz",
    "infectious diseases": "obo/DO_infectious_disease_slim.owl.gz",
}
_WHOLE = {
    "pizza": [_ONTOLOGIES["pizza"]],
    "mouse anatomy": [_ONTOLOGIES["mouse anatomy"]],
    "mutagenesis": ["graphs/mutagenesis/kb.owl.gz"],
    "ArCo": ["graphs/arco20/tbox.owl.gz", "graphs/arco20/abox.nt.gz"],
    "DBpedia 50k": ["graphs/dbpedia50k/tbox.owl.gz", "graphs/dbpedia50k/abox.nt.gz"],
}


def run() -> Iterator[Row]:
    warm_up()
    yield from _lattices()
    yield from _against_pyfim()
    yield from map(_whole_ontology, list(_WHOLE)[:-2])
    usage = in_new_process(sparse_report, 100_000)
    yield Row(
        "Report on a sparse context of 100,000 × 2,000",
        f"{usage.megabytes:,.0f} MB, {duration(usage.result)}",
        target="≤ 2,000 MB",
        met=usage.megabytes <= 2_000,
    )
    for name, target in _TARGETS.items():
        yield from _hidden_crosses(name, _context(name), target)
    yield next(
        _hidden_crosses("brick_tags without names", Context(_context("brick_tags").crosses), 0.42)
    )
    yield from map(_deleted_links, _ONTOLOGIES)


def run_large() -> Iterator[Row]:
    warm_up()
    yield from map(_whole_ontology, list(_WHOLE)[-2:])
    usage = in_new_process(sparse_report, 1_000_000)
    job = "Report on a sparse context of 1,000,000 × 2,000"
    growth = usage.result / in_new_process(sparse_report, 100_000).result
    figures = f"{usage.megabytes:,.0f} MB, {duration(usage.result)} ({growth:.0f}× that of a tenth)"
    yield Row(job, figures, target="≤ 15×", met=growth <= 15)


def _context(name: str) -> Context:
    return wb.load_context(DATA / "contexts" / f"{name}.cxt")


def _report(context: Context) -> object:
    report = wb.check_completeness(context)
    return report.table, report.likely_missing, report.indicator


def _whole_ontology(name: str) -> Row:
    onto, *more = (wb.load_ontology(DATA / path) for path in _WHOLE[name])
    for facts in more:
        onto = onto.edit(add=facts.triples())

    def check() -> object:
        overview = wb.check_ontology(onto)
        return overview.table, overview.suggestions

    job = f"Checking every relation of {name}, {len(onto):,} triples"
    return Row(job, duration(cpu_seconds(check, 1, warm=False)))


def _lattices() -> Iterator[Row]:
    def ours(context: Context) -> int:
        return len(wb.lattice(context).covers)

    for name in ("zoo", "bob-ross"):
        context = _context(name)
        peer = cpu_seconds(partial(getattr, context.to_concepts(), "lattice"), 1, warm=False)
        job = f"Lattice with covers, {name}"
        yield speedup(job, cpu_seconds(partial(ours, context), 5), "concepts", peer, 100)
    mushroom = _context("mushroom")
    yield Row("Lattice with covers, mushroom", duration(cpu_seconds(partial(ours, mushroom))))
    yield Row(
        "Canonical basis, mushroom", duration(cpu_seconds(partial(wb.implications, mushroom)))
    )


def _against_pyfim() -> Iterator[Row]:
    import fim

    context = _context("mushroom")
    baskets = [
        row.tolist() for row in np.split(context.crosses.indices, context.crosses.indptr[1:-1])
    ]
    searches = (
        partial(search, baskets, target="c", supp=-1) for search in (fim.fpgrowth, fim.eclat)
    )
    peer = min(map(cpu_seconds, searches))
    job = f"Enumerating mushroom's {len(wb.lattice(context)):,} concepts"
    yield speedup(job, cpu_seconds(partial(wb.lattice, context)), "pyfim", peer)
    ours = cpu_seconds(partial(_report, context))
    yield speedup("Report on mushroom", ours, "pyfim's enumeration", peer, 1)


def sparse_report(objects: int) -> float:
    rng, popularity = np.random.default_rng(0), 1 / np.arange(1, 2_001)
    rows = np.repeat(np.arange(objects, dtype=np.int32), 12)
    columns = rng.choice(len(popularity), len(rows), p=popularity / popularity.sum())
    context = Context(sparse.coo_array((np.ones(len(rows), bool), (rows, columns))))
    warm_up()
    return cpu_seconds(partial(_report, context), 1, warm=False)


def _hidden_crosses(name: str, context: Context, target: float) -> Iterator[Row]:
    before, count = wb.check_completeness(context).likely_missing, context.crosses.nnz
    precisions, after = [], []
    for seed in range(10):
        lots = np.random.default_rng(seed).permutation(count)
        left, hidden = split(context.crosses, lots < round(count / 20))
        reduced = context_of(context.objects, context.attributes, Meaning(left), name)
        report = wb.check_completeness(reduced, SHORTLIST)
        precisions.append(average_precision(hidden[report.rows, report.columns], hidden.nnz))
        after.append(report.likely_missing)
    mean, rises = float(np.mean(precisions)), sum(figure > before for figure in after)
    yield Row(f"Average precision, {name}", f"{mean:.3f}", target=f"≥ {target}", met=mean >= target)
    yield Row(
        f"`likely_missing` rises when {hidden.nnz:,} crosses go, {name}",
        f"{rises} of 10 (from {before:,} to {np.mean(after):,.0f})",
        target="≥ 9",
        met=rises >= 9,
    )


def _deleted_links(name: str) -> Row:
    onto = wb.load_ontology(DATA / _ONTOLOGIES[name])
    classes, exact, entailed = class_hierarchy(onto), [], []
    stated = onto.triples(p=RDFS.subClassOf)
    links = sorted(t for t in stated if t[0] in classes.position and t[2] in classes.position)
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(len(links))
        gone = [links[at] for at in order[: max(round(len(links) / 20), 20)]]
        context = wb.relation_context(onto.edit(remove=gone), "rdfs:subClassOf")
        top = wb.check_completeness(context, 20).table
        for below, above in zip(top["object_iri"], top["attribute_iri"], strict=True):
            exact.append((below, RDFS.subClassOf, above) in gone)
            entailed.append(above in classes.ancestors(below))
    return Row(
        f"Precision at 20, {len(gone)} subclass links deleted from {name}",
        f"{np.mean(exact):.2f} ({np.mean(entailed):.2f} with links that they entail)",
        target="≥ 0.5",
        met=bool(np.mean(exact) >= 0.5),
    )
