import numpy as np
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.bridge.horned import own_axioms
from tests.shared_data import each_shared
from tests.turtle import EX, ontology
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.vocabulary import UOFBN
from workbench.bridge.storage.writing import without_network
from workbench.core.errors import UnknownName, UnreadableFile
from workbench.fuzzy.membership import Membership, Modifier
from workbench.ontology.terms import OWL, RDF, literal

EMPTY = wb.Ontology.from_triples([])
both = pytest.mark.parametrize("vocabulary", ["uofbn", "prob"])


def odd_network():
    hedges = Modifier("linear", (0.8,), EX.very), Modifier("triangular", (0, 0, 1))
    level = wb.Node(
        "血压, 5.5",
        ("<5", "a, b", ' say "x" ', ""),
        cpt=[1e-300, 1 / 3, 1 / 3, 1 / 3],
        memberships=(
            Membership("leftshoulder", (0.1, 1 / 3), (0, 9), hedges, EX.Low),
            Membership("linear", (2, 0.4), (0, 9)),
            Membership("crisp", (3, 4)),
            Membership("trapezoidal", (1, 2, 3, 4e20)),
        ),
        range=(-np.inf, 9),
        label="**Level** <b>",
        unit="mg/dL",
        comment="two\nlines",
        binding=wb.Binding("data", EX.level, (EX.second, EX.first)),
        frozen=True,
        prior_strength=2.5,
    )
    hidden = wb.Node("Asy/Patch", ("None", "none"), latent=True)
    linked = wb.Node(
        "a",
        ("2", "1"),
        (level.name, hidden.name),
        np.random.default_rng(0).dirichlet([1, 1], (4, 2)),
        binding=wb.Binding("object", EX.has, values=("http://example.org/a,b", "")),
    )
    details = {"objective": "Why?", "target": "a", "population": EX.Case, "origin": '{"a": 1}'}
    return wb.Network([linked, level, hidden], name="odd one", **details)


@both
@pytest.mark.parametrize("ending", [".ttl", ".owl", ".nt", ".jsonld"])
def test_everything_comes_back_from_a_file(tmp_path, vocabulary, ending):
    enriched = wb.embed_network(ontology(":x a :Case ."), odd_network(), vocabulary=vocabulary)
    wb.save_ontology(enriched, tmp_path / f"out{ending}")
    assert wb.extract_network(wb.load_ontology(tmp_path / f"out{ending}")) == odd_network()


names = st.text(st.characters(exclude_categories=["Cs"]), max_size=6)


@both
@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(names.filter(str.strip), min_size=3, max_size=3, unique=True),
    st.lists(names, min_size=1, max_size=3, unique=True),
)
def test_any_names_come_back(vocabulary, nodes, states):
    random = np.random.default_rng(0)
    network = wb.Network(
        wb.Node(
            name, states, nodes[:i][::-1], random.dirichlet([1] * len(states), len(states) ** i)
        )
        for i, name in enumerate(nodes)
    )
    assert wb.extract_network(wb.embed_network(EMPTY, network, vocabulary=vocabulary)) == network


@both
def test_an_empty_network_comes_back(vocabulary):
    assert (
        wb.extract_network(wb.embed_network(EMPTY, wb.Network(), vocabulary=vocabulary))
        == wb.Network()
    )


@both
def test_embedding_keeps_the_original_and_replaces_the_network(vocabulary):
    onto, network = wb.load_example("cancer").ontology, wb.load_example("cancer").network
    once = wb.embed_network(onto, network)
    twice = wb.embed_network(wb.embed_network(onto, odd_network(), vocabulary=vocabulary), network)
    assert set(onto.triples()) < set(once.triples()) == set(twice.triples())
    assert len(once.subjects(RDF.type, OWL.Ontology)) == 1
    assert without_network(twice).fingerprint == onto.fingerprint
    assert without_network(twice).prefixes == onto.prefixes
    assert (holds_network(onto), holds_network(once)) == (False, True)
    assert wb.case_table(once, network).equals(wb.case_table(onto, network))


@both
def test_an_owl_parser_turns_every_added_triple_into_an_axiom(vocabulary):
    example = wb.load_example("cancer")
    enriched = wb.embed_network(example.ontology, example.network, vocabulary=vocabulary)
    assert own_axioms(enriched) == len(enriched) - len(example.ontology)


REAL = ["bif/a[ls]*", "bif/[chi]*", "bif/win95pts*", "net/Chest*", "xdsl/heart*", "xmlbif/dog*"]


@both
@pytest.mark.parametrize("path", each_shared(*(f"networks/{pattern}" for pattern in REAL)))
def test_real_networks_come_back(path, vocabulary):
    network = wb.load_network(path)
    enriched = wb.embed_network(EMPTY, network, vocabulary=vocabulary)
    if len(enriched) < 5000:  # rdflib is slow; the benchmark takes every network through it.
        turtle = enriched.graph.serialize(format="turtle")
        enriched = wb.load_ontology(rdflib.Graph().parse(data=turtle, format="turtle"))
    assert wb.extract_network(enriched) == network


@both
def test_nodes_cut_loose_from_their_header_are_still_read(vocabulary):
    enriched = wb.embed_network(EMPTY, odd_network(), vocabulary=vocabulary)
    (header,) = enriched.subjects(RDF.type, UOFBN.Network)
    restored = wb.extract_network(enriched.edit(remove=enriched.triples(header)))
    assert wb.Network(restored.nodes.values(), **odd_network().details) == odd_network()


def test_a_newer_format_is_refused():
    enriched = wb.embed_network(EMPTY, odd_network())
    (stamp,) = enriched.triples(p=UOFBN["format"])
    with pytest.raises(UnreadableFile, match=r"format 3.*Upgrade"):
        wb.extract_network(enriched.edit([(*stamp[:2], literal(3))], [stamp]))


def test_plain_errors():
    with pytest.raises(wb.WorkbenchError, match="no network in 'test'"):
        wb.extract_network(ontology(":router a :Node ; :hasState :up . :law :case :x ."))
    with pytest.raises(UnknownName, match="prob"):
        wb.embed_network(EMPTY, odd_network(), vocabulary="prowl")
