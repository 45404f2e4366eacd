"""Axiom learning: speed, and how well hidden axioms come back.

Times are CPU seconds of a new process with a full numba cache, imports and file reading included.
AMIE's time was measured once on this kind of machine; it mines more rule shapes and no classes.

Hidden axioms are deleted from the ontology that the learner is given. For mean average precision
(MAP), half the P1, P5 and P6 axioms and 40% of the facts go, under three seeds, and a proposal is
right only if the whole ontology entails it: a domain sharper than the declared one is wrong.
"Every type" first asserts each individual's superclasses, so that the data does carry the hidden
subclass links; "asserted types" leaves the files as they are. Types are never derived from
domains or ranges. Recall is the share of hidden axioms that a proposal states or sharpens.

The large graph is generated in memory: its time leaves generation out and its memory does not.
TransE's settings for FB15k-237 were chosen on the validation facts; the test facts score them.
"""

import time
from collections.abc import Iterator

import numpy as np

import workbench as wb
from benchmarks.harness import DATA, Row, duration, in_new_process
from workbench.ontology.store import Ontology

GRAPHS = DATA / "graphs"
_SCORED = ("dbpedia50k", "ntnames", "mutagenesis")
_AMIE_SECONDS = 14.6
_SEEDS = (0, 1, 2)


def run() -> Iterator[Row]:
    from workbench.axioms.warmup import warm_up

    warm_up()
    for job, function, most in (("Count", "count_axioms", 3), ("Learn", "learn_axioms", 7)):
        seconds = min(in_new_process(call_on_dbpedia, function).cpu for _ in range(2))
        yield Row(
            f"{job} all twelve patterns, dbpedia50k",
            duration(seconds),
            f"AMIE {duration(_AMIE_SECONDS)} (recorded)",
            f"≤ {most} s",
            seconds <= most,
        )
    yield _planted()
    for name in _SCORED:
        whole = load_graph(name)
        yield from _domains_and_ranges(name, whole)
        yield from _mean_average_precision(name, whole)


def run_large() -> Iterator[Row]:
    yield from _dbpedia_sized()
    yield _link_prediction()


def load_graph(name: str) -> Ontology:
    return wb.load_ontology(
        sorted((GRAPHS / name).glob("*box.*.gz")) or GRAPHS / name / "kb.owl.gz"
    )


def call_on_dbpedia(function: str) -> int:
    return len(getattr(wb, function)(load_graph("dbpedia50k")).table)


def _planted() -> Row:
    from benchmarks.inputs.generated_graphs import GEN, PLANTED, planted_graph

    first = [
        wb.learn_axioms(planted_graph(pattern, seed), [pattern]).table.terms.head(1).tolist()
        == [tuple(GEN[name] for name in names.split())]
        for pattern, names in PLANTED.items()
        for seed in range(10, 15)
    ]
    job = "Planted axiom is first in its pattern, 20% of facts removed"
    return Row(job, f"{sum(first)} of {len(first)}", "", "all", all(first))


def _domains_and_ranges(name: str, whole: Ontology) -> Iterator[Row]:
    from benchmarks.inputs.hidden_axioms import hide, recovered_ends

    for removed in (0, 0.4):
        given = hide(whole, 0, {"P5": 1, "P6": 1}, types=removed)
        table = wb.learn_axioms(given, ["P5", "P6"]).table
        found, attested, declared = recovered_ends(whole, given, table)
        yield Row(
            f"Best domain or range is the declared class or under it, {name}, "
            f"{removed:.0%} of types removed",
            f"{found / declared:.1%} ({found} of {declared}; for {declared - attested}, "
            "no individual has that class)",
            target="≥ 90%",
            met=found >= 0.9 * declared,
        )


def _mean_average_precision(name: str, whole: Ontology) -> Iterator[Row]:
    from benchmarks.inputs import hidden_axioms as hidden
    from workbench.axioms.ranking.classifiers import Evidence

    patterns = list(hidden.PREDICATES)
    trials: list[tuple[str, Ontology, tuple[Evidence, ...]]] = [
        ("every type", hidden.with_every_type(whole), ("counts", "embeddings", "both")),
        ("asserted types", whole, ("both",)),
    ]
    for types, source, kinds in trials:
        given = [hidden.hide(source, s, dict.fromkeys(patterns, 0.5), 0.4, 0.4) for s in _SEEDS]
        for evidence in kinds:
            tables = [wb.learn_axioms(onto, patterns, evidence=evidence).table for onto in given]
            precisions = [list(hidden.average_precisions(whole, t).values()) for t in tables]
            recalls = [
                [hidden.recall(whole, onto, table, pattern) for pattern in patterns]
                for onto, table in zip(given, tables, strict=True)
            ]
            each = zip(patterns, np.mean(precisions, 0), np.nanmean(recalls, 0), strict=True)
            mean, promised = float(np.mean(precisions)), evidence == "both"
            yield Row(
                f"MAP, {name}, {types}, {evidence}",
                f"{mean:.3f} ({'; '.join(f'{p} {ap:.2f}, recall {r:.2f}' for p, ap, r in each)})",
                target="≥ 0.90" * promised,
                met=mean >= 0.9 if promised else None,
            )


def learn_from_generated(scale: float) -> tuple[float, float, int, list[str]]:
    from benchmarks.inputs.generated_graphs import skewed_graph

    onto = skewed_graph(int(18_154_761 * scale), int(6_099_488 * scale), 659, 14_989)
    wall, cpu = time.perf_counter(), time.process_time()
    proposals = wb.learn_axioms(onto)
    cut = [note.split()[0] for note in proposals.notes if "budget" in note]
    return time.perf_counter() - wall, time.process_time() - cpu, len(onto), cut


def _dbpedia_sized() -> Iterator[Row]:
    usage = in_new_process(learn_from_generated, 1)
    wall, cpu, triples, cut = usage.result
    job = f"Learn from 18 million generated links ({triples:,} triples)"
    shown = f"{duration(wall)} ({duration(cpu)} CPU); budget reached by {', '.join(cut) or 'none'}"
    yield Row(job, shown, "OWLearner 15 min (its paper, on DBpedia)", "≤ 7 min", wall <= 420)
    gigabytes = usage.megabytes / 1024
    yield Row(f"{job}: memory", f"{gigabytes:.1f} GB", "", "≤ 12 GB", gigabytes <= 12)


def _link_prediction() -> Row:
    from benchmarks.inputs.link_prediction import filtered_mrr, load_splits
    from workbench.axioms.transe import train_transe

    train, valid, test = load_splits(GRAPHS / "linkpred" / "fb15k-237")
    known, start = np.vstack([train, valid, test]), time.process_time()
    entities, relations = known[:, ::2].max() + 1, known[:, 1].max() + 1
    embedding = train_transe(
        train, entities, relations, dimensions=256, epochs=12, negatives=64, rate=0.01
    )
    seconds, mrr = time.process_time() - start, filtered_mrr(embedding, test, known)
    return Row(
        "TransE, filtered MRR on FB15k-237",
        f"{mrr:.3f} (trained in {duration(seconds)})",
        "AmpliGraph 0.31 (published)",
        "≥ 0.29",
        mrr >= 0.29,
    )
