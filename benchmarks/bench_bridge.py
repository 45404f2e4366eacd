"""Between ontologies and networks: round trips, reference values and the cost of case tables.

Every shared network that loads and has under 100 nodes is embedded in each vocabulary, written
and parsed by rdflib as Turtle (N-Triples past 20,000 triples), and extracted; it must come back
equal, tables bit for bit. Accuracies are 10-fold, from individuals through ``case_table``. Case
tables are timed from a freshly indexed ontology, reasoning included, on copies of the tumour
example's individuals. The peer is one rdflib SPARQL query for the same values, which does no
reasoning. Times are CPU seconds.
"""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
import rdflib

import workbench as wb
from benchmarks.harness import DATA, Row, cpu_seconds, duration, speedup
from benchmarks.inputs import clinical
from benchmarks.inputs.heart_ontology import heart_network, heart_patients
from workbench.bridge.bayesowl.fitting import taxonomy_network
from workbench.bridge.bayesowl.targets import load_probabilities
from workbench.bridge.binding.candidates import candidate_nodes
from workbench.bridge.probable_statements import write_posteriors
from workbench.examples.tumour import COLUMNS
from workbench.ontology.store import Ontology
from workbench.ontology.terms import local_name


def run() -> Iterator[Row]:
    yield from _reference_values()
    yield from _accuracies()
    yield from _from_tables()
    yield from _speeds()
    yield from _round_trips()


def _from_tables() -> Iterator[Row]:
    """The peer only adds the cells to an rdflib graph, as a converter written by hand would."""

    def by_hand(table: pd.DataFrame) -> None:
        graph, ex = rdflib.Graph(), rdflib.Namespace("urn:x:")
        for row, cells in enumerate(table.to_dict("records")):
            for column, cell in cells.items():
                if cell == cell:
                    graph.add((ex[f"p{row}"], ex[str(column)], rdflib.Literal(cell)))

    with warnings.catch_warnings(action="ignore"):
        for name, table in (("heart", clinical.heart()), ("Pima", clinical.pima())):
            onto = wb.ontology_from_table(table, "Patient", "target")
            net = wb.suggest_network(onto, "target")
            scores = wb.cross_validate(net, wb.case_table(onto, net), methods=["virtual"])
            yield Row(f"From the {name} table to its ontology, accuracy", f"{scores.accuracy:.3f}")
        for copies in (1, 10):
            table = pd.concat([clinical.heart()] * copies, ignore_index=True)
            seconds = cpu_seconds(partial(wb.ontology_from_table, table, "Patient", "target"))
            peer = cpu_seconds(partial(by_hand, table), repeats=1, warm=False)
            yield speedup(f"An ontology from {len(table):,} rows", seconds, "rdflib", peer)


def _reference_values() -> Iterator[Row]:
    beliefs = wb.query(wb.load_example("cancer").network, {"headache": "yes", "coma": "no"})
    answer = f"{beliefs['cancer']['yes']:.5f}"
    yield Row("Fukushige's query", answer, target="0.09728", met=answer == "0.09728")
    folder = DATA / "ontologies" / "bayesowl"
    stated = load_probabilities(folder / "prob.owl")
    fit = taxonomy_network(wb.load_ontology(folder / "nature.owl"), stated)
    errors = [
        abs(wb.query(fit.network, {given: "yes"} if given else {})[event]["yes"] - probability)
        for text, probability in stated.items()
        for event, _, given in [text.partition(" | ")]
    ]
    worst = max(errors)
    yield Row("BayesOWL's example, worst error", f"{worst:.0e}", target="≤ 1e-4", met=worst <= 1e-4)


def _accuracies() -> Iterator[Row]:
    onto = heart_patients(DATA / "tables" / "heart")
    network = heart_network(onto)
    accuracy = wb.cross_validate(network, wb.case_table(onto, network)).accuracy
    job = "Heart disease from the ontology, 920 patients, accuracy"
    yield Row(job, f"{accuracy:.3f}", target="≥ 0.80", met=accuracy >= 0.8)
    example = wb.load_example("tumour")
    cases = wb.case_table(example.ontology, example.network)
    yield Row(
        "Tumour example, accuracy", f"{wb.cross_validate(example.network, cases).accuracy:.3f}"
    )


def _speeds() -> Iterator[Row]:
    example = wb.load_example("tumour")
    network, small, large = example.network, *(_copies(example.ontology, n) for n in (10, 100))
    yield Row("Build the tumour example", duration(cpu_seconds(lambda: wb.load_example("tumour"))))
    graph = small.graph
    optional = " ".join(f"OPTIONAL {{ ?case :{name} ?{name} }}" for name in COLUMNS)
    text = f"SELECT * {{ ?case a ?kind . ?kind rdfs:subClassOf :Tumour {optional} }}"
    peer = cpu_seconds(lambda: list(graph.query(text)), 1, warm=False)
    ours = cpu_seconds(lambda: wb.case_table(replace(small), network))
    yield speedup("Case table, 5,690 individuals", ours, "rdflib", peer)
    more = cpu_seconds(lambda: wb.case_table(replace(large), network), 1, warm=False)
    growth = f"{duration(more)} ({more / ours:.1f} times as long)"
    yield Row("Case table, 56,900 individuals", growth, target="≤ 15 times", met=more <= 15 * ours)
    jobs = {
        "Candidate nodes, 5,690 individuals": lambda: candidate_nodes(replace(small)),
        "Write posteriors and degrees, 5,690 individuals": lambda: write_posteriors(small, network),
        "Embed and extract the tumour network, 5,690 individuals": lambda: wb.extract_network(
            wb.embed_network(small, network)
        ),
    }
    for job, call in jobs.items():
        yield Row(job, duration(cpu_seconds(call, 1, warm=False)))


def _copies(onto: Ontology, count: int) -> Ontology:
    facts = [triple for triple in onto.triples() if local_name(triple[0]).startswith("sample")]
    return onto.edit(add=((f"{s}-{copy}", p, o) for copy in range(1, count) for s, p, o in facts))


def _round_trips() -> Iterator[Row]:
    networks = []
    for path in sorted(DATA.glob("networks/*/*")):
        with suppress(wb.WorkbenchError):
            networks.append(wb.load_network(path))
    networks = [network for network in networks if len(network) < 100]
    for vocabulary in ("uofbn", "prob"):
        same = 0
        for network in networks:
            enriched = wb.embed_network(Ontology.from_triples([]), network, vocabulary=vocabulary)
            syntax = "turtle" if len(enriched) < 20_000 else "nt"
            text = enriched.graph.serialize(format=syntax)
            graph = rdflib.Graph().parse(data=text, format=syntax)
            same += wb.extract_network(wb.load_ontology(graph)) == network
        job = f"Networks unchanged by {vocabulary} and rdflib"
        yield Row(job, f"{same} of {len(networks)}", target="all", met=same == len(networks))
