"""Networks on an ontology's structure, beside a random forest on SPARQL counts and extremes.

The 230 compounds of mutagenesis are classed by whether ``act`` is above 0, from atoms, bonds and
rings alone. Both models get the same three deals of ten folds, and the network searches for its
aggregates inside each fold. The forest has 500 trees, and a column for the number of atoms, bonds
and structures in each class, and for the lowest, highest and mean charge. Times are CPU seconds.
"""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import workbench as wb
from benchmarks.harness import DATA, Row, cpu_seconds, duration, speedup
from workbench.ontology.expressions import list_triples
from workbench.ontology.terms import OWL, RDF, RDFS, local_name

_TARGET = "act some double[> 0]"
_OWN = "act", "lumo", "logp", "hasThreeOrMoreFusedRings", "hasFifeExamplesOfAcenthrylenes"
_COPIED = "patient", "visit"
_PREFIX = "PREFIX m: <http://dl-learner.org/mutagenesis#>"
_COUNTS = f"""{_PREFIX} SELECT ?c ?kind (COUNT(DISTINCT ?x) AS ?n) {{
    ?c m:hasAtom|m:hasBond|m:hasStructure ?x . ?x a/rdfs:subClassOf* ?kind }} GROUP BY ?c ?kind"""
_CHARGES = f"""{_PREFIX} SELECT ?c (MIN(?q) AS ?low) (MAX(?q) AS ?high) (AVG(?q) AS ?mean) {{
    ?c m:hasAtom ?a . ?a m:charge ?q }} GROUP BY ?c"""


def run() -> Iterator[Row]:
    with warnings.catch_warnings(action="ignore"):
        yield from _mutagenesis()
        yield from _growth()


def _mutagenesis() -> Iterator[Row]:
    onto = wb.load_ontology(DATA / "graphs" / "mutagenesis" / "kb.owl.gz")
    net = _suggested(onto)
    cases = wb.case_table(onto, net)
    scores = wb.cross_validate(net, cases, repeats=3, methods=["virtual"])
    inputs, theirs = _sparql_table(onto).loc[scores.index].to_numpy(), np.empty(len(scores.truth))
    for fold in np.unique(scores.folds):
        held = scores.folds == fold
        train = ~held & (scores.folds // 10 == fold // 10)
        theirs[held] = _forest(inputs[train], scores.truth[train]).predict_proba(inputs[held])[:, 1]
    ours, peer = (roc_auc_score(scores.truth, p) for p in (scores.chances["virtual"][:, 1], theirs))
    yield Row(
        f"Mutagenesis from its structure, AUC with {len(net) - 1} aggregates",
        f"{ours:.3f}",
        f"random forest {peer:.3f}",
        "within 0.01",
        bool(ours >= peer - 0.01),
    )

    def whole(fresh: wb.Ontology) -> None:
        wb.learn(found := _suggested(fresh), wb.case_table(fresh, found))

    seconds = cpu_seconds(lambda: whole(replace(onto)))
    rival = cpu_seconds(lambda: _forest(_sparql_table(replace(onto)), cases[net.target]))
    yield speedup("From the graph to a fitted model", seconds, "SPARQL and forest", rival)


def _suggested(onto: wb.Ontology) -> wb.Network:
    return wb.suggest_network(onto, _TARGET, kinds=dict.fromkeys(_OWN, "left out"))


def _sparql_table(onto: wb.Ontology) -> pd.DataFrame:
    counts = wb.sparql(onto, _COUNTS).pivot_table("n", "c", "kind", fill_value=0)
    table = counts.join(wb.sparql(onto, _CHARGES).set_index("c")).astype(float)
    return table.rename(index=local_name, columns=str)


def _forest(inputs: object, truth: object) -> RandomForestClassifier:
    return RandomForestClassifier(500, random_state=0).fit(inputs, truth)


def _growth() -> Iterator[Row]:
    visits = wb.load_example("visits").ontology
    jobs = {
        "Suggest a network, 3,000 to 30,000 patients with visits": (
            [_patients(visits, copies) for copies in (10, 100)],
            lambda onto: wb.suggest_network(replace(onto), "Complication"),
        ),
        "Candidates among 300 to 3,000 disjoint classes": (
            [_siblings(count) for count in (300, 3000)],
            lambda onto: wb.candidate_nodes(replace(onto), "urn:x#Top"),
        ),
    }
    for job, (sizes, call) in jobs.items():
        small, large = (cpu_seconds(partial(call, onto), 1, warm=False) for onto in sizes)
        shown = f"{duration(small)} to {duration(large)} ({large / small:.1f} times as long)"
        yield Row(job, shown, target="≤ 15 times", met=large <= 15 * small)


def _patients(onto: wb.Ontology, copies: int) -> wb.Ontology:
    own = {term for term in onto.terms if local_name(term).rstrip("0123456789_") in _COPIED}
    facts = [triple for triple in onto.triples() if triple[0] in own]
    return onto.edit(
        add=(
            (f"{s}-{copy}", p, f"{o}-{copy}" if o in own else o)
            for copy in range(1, copies)
            for s, p, o in facts
        )
    )


def _siblings(count: int) -> wb.Ontology:
    kinds = [f"urn:x#C{number}" for number in range(count)]
    head, triples = list_triples(kinds)
    triples += [("_:all", RDF.type, OWL.AllDisjointClasses), ("_:all", OWL.members, head)]
    triples += [(kind, RDFS.subClassOf, "urn:x#Top") for kind in kinds]
    return wb.Ontology.from_triples(triples + [(f"{kind}-1", RDF.type, kind) for kind in kinds])
