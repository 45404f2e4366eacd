from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.bayes.model.origin import learned_nodes
from workbench.bridge.storage.extraction import merge_networks
from workbench.bridge.storage.vocabulary import UOFBN
from workbench.core.errors import InvalidNetwork, UnreadableFile


def partition(name, yes, *conditions):
    """In the layout of the paper's example, with both of its misspellings."""
    given = "".join(f"p:condition :{condition} ; " for condition in conditions)
    return f"""[ a p:Partition ; {given} p:case
        [ a p:ProbabilsticStatement ; p:about :{name}True ; p:hasProbability [ rdf:value {yes} ] ],
        [ a p:ProbabilisticStatement ; p:about :{name}False ; p:hasProability {1 - yes:.2f} ] ] ."""


def source(name, *parts):
    return replace(
        ontology(f"@prefix p: <http://example.org/{name}#> . {' '.join(parts)}"), name=name
    )


ONCOLOGY = source(
    "oncology",
    partition("cancer", 0.2),
    partition("calcium", 0.8, "cancerTrue"),
    partition("calcium", 0.2, "cancerFalse"),
    partition("tumor", 0.2, "cancerTrue"),
    partition("tumor", 0.05, "cancerFalse"),
)
NEUROLOGY = source(
    "neurology",
    partition("coma", 0.8, "calciumTrue", "tumorTrue"),
    partition("coma", 0.8, "both"),
    ":both a p:Condition ; p:clause :calciumTrue, :tumorFalse .",
    partition("coma", 0.8, "calciumFalse", "tumorTrue"),
    partition("coma", 0.05, "calciumFalse", "tumorFalse"),
    partition("headache", 0.8, "tumorTrue"),
    partition("headache", 0.6, "tumorFalse"),
)


def test_two_files_merge_and_answer_his_query():
    merged = merge_networks(ONCOLOGY, NEUROLOGY)
    assert merged.table.empty
    beliefs = wb.query(merged.network, {"headache": "True", "coma": "False"})
    assert beliefs["cancer"]["True"] == pytest.approx(0.09728, abs=5e-6)


def test_the_example_answers_his_query():
    beliefs = wb.query(wb.load_example("cancer").network, {"headache": "yes", "coma": "no"})
    assert beliefs["cancer"]["yes"] == pytest.approx(0.09728, abs=5e-6)


def test_our_partitions_stand_without_our_added_terms():
    example = wb.load_example("cancer")
    enriched = wb.embed_network(example.ontology, example.network, vocabulary="prob")
    bare = enriched.edit(remove=[t for t in enriched.triples() if t[1] in UOFBN or t[2] in UOFBN])
    network = wb.extract_network(bare)
    ours = wb.predict(example.network, wb.case_table(bare, example.network), ["cancer"])
    network = wb.set_unstated(network, "unknown")
    theirs = wb.predict(network, wb.case_table(bare, network), ["MetastaticCancer"])
    assert theirs["MetastaticCancer", "yes"].tolist() == pytest.approx(
        ours["cancer", "yes"].tolist()
    )


def test_blank_clauses_are_known_by_predicate_and_terms():
    def clause(predicate, value):
        return f"[ p:predicate :{predicate} ; p:term ( :ann {value} ) ]"

    def case(predicate, value, probability):
        return f"[ p:about {clause(predicate, value)} ; p:hasProbability {probability} ]"

    first = source(
        "a", f"[] p:case {case('smokes', 'true', 0.3)}, {case('smokes', 'false', 0.7)} ."
    )
    second = source(
        "b",
        *(
            f"[] p:condition {clause('smokes', value)} ; p:case ( {case('coughs', 'true', p)} ) ."
            for value, p in (("true", 0.5), ("false", 0.1))
        ),
    )
    network = merge_networks(first, second).network
    assert network.arcs == (("smokes", "coughs"),)
    assert wb.query(network)["coughs"]["true"] == pytest.approx(0.3 * 0.5 + 0.7 * 0.1)


def test_a_disagreement_names_both_sources_and_the_first_wins():
    rival = source("rival", partition("calcium", 0.7, "cancerTrue"))
    merged = merge_networks(ONCOLOGY, rival)
    (issue,) = merged.issues
    assert issue[:3] == ("disagreement", "calcium", "cancer = True")
    assert issue.sources == ("oncology", "rival")
    assert merged.network.cpt_table("calcium").loc["True", "True"].item() == 0.8
    assert (
        merge_networks(rival, ONCOLOGY).network.cpt_table("calcium").loc["True", "True"].item()
        == 0.7
    )


def test_two_stored_networks_are_compared_row_by_row():
    example = wb.load_example("cancer")
    changed = example.network.with_tables({"cancer": [0.1, 0.9]})
    first = wb.embed_network(example.ontology, example.network)
    merged = merge_networks(first, wb.embed_network(example.ontology, changed, vocabulary="prob"))
    assert [issue[:2] for issue in merged.issues] == [("disagreement", "cancer")]
    assert merged.network == example.network


def test_a_cycle_names_the_source_of_each_arc():
    merged = merge_networks(ONCOLOGY, source("rival", partition("cancer", 0.5, "tumorTrue")))
    (cycle,) = [issue for issue in merged.issues if issue.kind == "cycle"]
    assert "cancer → tumor (oncology)" in cycle.detail
    assert "tumor → cancer (rival)" in cycle.detail
    with pytest.raises(InvalidNetwork, match="cycle"):
        merged.network  # noqa: B018


def test_gaps_are_listed_and_learning_fills_only_them():
    partial = source(
        "partial", partition("headache", 0.8, "tumorTrue"), partition("coma", 0.5, "tumorFalse")
    )
    with pytest.raises(InvalidNetwork, match="no source gives"):
        wb.extract_network(partial)
    merged = merge_networks(source("first", partition("tumor", 0.3)), partial)
    gaps = merged.table[["kind", "node", "given"]].to_numpy().tolist()
    assert gaps == [["gap", "headache", "tumor = False"], ["gap", "coma", "tumor = True"]]
    random = np.random.default_rng(0)
    tumor = random.random(20_000) < 0.3
    headache = random.random(20_000) < np.where(tumor, 0.8, 0.25)
    cases = pd.DataFrame({"tumor": tumor, "headache": headache}).astype(str)
    cases.loc[::2, "tumor"] = None
    filled = merged.fill_gaps(cases)
    assert set(learned_nodes(filled)) == {"headache", "coma"}
    table = filled.cpt_table("headache")["True"]
    assert table["True"] == 0.8
    assert table["False"] == pytest.approx(0.25, abs=0.015)


def test_conditions_without_a_table_become_one_node():
    merged = merge_networks(NEUROLOGY)
    assert set(merged.network.nodes["coma"].parents) == {"calcium", "tumor"}
    assert {issue[:2] for issue in merged.issues} == {("gap", "calcium"), ("gap", "tumor")}


def test_a_probability_without_a_number_is_named():
    with pytest.raises(UnreadableFile, match="prob1"):
        wb.extract_network(source("a", "[] p:case [ p:about :case1 ; p:hasProbability :prob1 ] ."))
