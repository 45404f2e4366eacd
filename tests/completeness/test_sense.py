"""What no curator would accept is not suggested. The words are made up, so no list could help."""

import numpy as np
import pytest

import workbench as wb
from tests.completeness.test_relations import some, suggested
from tests.turtle import ontology

SITES = ["Ka", "Lo", "Mi", "Nu"]


def kinds(*links):
    return " ".join(":{} rdfs:subClassOf :{} .".format(*link.split("<")) for link in links)


def ranked(onto, relation):
    return wb.check_completeness(wb.relation_context(onto, relation), None).table


GROWTHS = kinds(
    *(f"{site}Oma<Oma" for site in SITES),
    *(f"{word}{site}Oma<{site}Oma" for site in SITES for word in ("Zig", "Zag")),
    "Plix<ZagKaOma",
    "Florp<ZigLoOma",
)


def test_opposites_are_not_joined_even_through_inherited_words():
    links = suggested(ontology(GROWTHS + kinds("ZigPoOma<Oma", "ZagPoOma<Oma")), "rdfs:subClassOf")
    assert not {"ZigPoOma ZagPoOma", "ZagPoOma ZigPoOma", "ZigPoOma Plix", "Florp Plix"} & links


def test_a_word_may_exclude_a_phrase():
    links = [f"{site}{end}<{site}Oma" for site in SITES for end in ("Crab", "MildLump")]
    onto = ontology(kinds(*links, *(f"{s}Oma<Oma" for s in SITES), "PoCrab<Oma", "MildPo<Oma"))
    assert not {"MildPo PoCrab", "PoCrab MildPo"} & suggested(onto, "rdfs:subClassOf")


def test_a_longer_name_points_the_way_that_it_does_elsewhere():
    groups = kinds(*(f"{site}Oma<{site}OmaGroup" for site in SITES))
    loose = ":PoOma a owl:Class . :ZigPoOma a owl:Class . :PoOmaGroup a owl:Class ."
    links = suggested(ontology(GROWTHS + groups + loose), "rdfs:subClassOf")
    assert {"ZigPoOma PoOma", "PoOma PoOmaGroup"} <= links
    assert not {"PoOma ZigPoOma", "PoOmaGroup PoOma"} & links


def test_a_definition_names_the_missing_parent():
    parents = {f"N{n}x": SITES[n % 4] for n in range(24)}
    said = [f':{n} a owl:Class ; rdfs:comment "A {p} found in {n}." .' for n, p in parents.items()]
    onto = ontology(" ".join(said) + kinds(*[f"{n}<{p}" for n, p in parents.items()][1:]))
    assert ranked(onto, "rdfs:subClassOf")["reason"][0] == "The definition of “N0x” mentions “Ka”."


def test_retired_classes_are_left_alone():
    facts = GROWTHS + ":OldKaOma a owl:Class ."
    assert "OldKaOma KaOma" in suggested(ontology(facts), "rdfs:subClassOf")
    links = suggested(ontology(facts + ":OldKaOma owl:deprecated true ."), "rdfs:subClassOf")
    assert not any("Old" in link for link in links)


@pytest.mark.parametrize("way_up", ["in", "at"])
def test_a_narrower_value_covers_a_wider_one(way_up):
    facts = ":at a owl:ObjectProperty . :in a owl:TransitiveProperty . "
    facts += ":ann :at :paris . :bob :at :france . :cy :at :italy . "
    assert "ann france" in suggested(ontology(facts), "at")
    links = suggested(
        ontology(f"{facts} :paris :{way_up} :france . :lyon :{way_up} :france ."), "at"
    )
    assert "ann france" not in links
    assert "ann italy" in links


def test_a_narrower_filler_covers_a_wider_one():
    said = {"Nail": "Toe", "Toe": "Foot", "Heel": "Foot", "Sole": "Foot", "Palm": "Hand"}
    facts = " ".join(f":{a} rdfs:subClassOf {some('in', ':' + b)} ." for a, b in said.items())
    links = suggested(ontology(facts + ":in a owl:ObjectProperty ."), "restrictions")
    assert not {"Nail in some Foot", "Foot in some Toe", "Foot in some Foot"} & links
    assert "Nail in some Hand" in links


OLD = "[ a rdfs:Datatype ; owl:onDatatype xsd:integer ; "
OLD += "owl:withRestrictions ([ xsd:minInclusive 65 ]) ]"


@pytest.mark.parametrize(
    ("definition", "fitting", "denying"),
    [
        (some("age", OLD), ":age 70", ":age 30"),
        (
            "[ a owl:Restriction ; owl:onProperty :has ; owl:hasValue :red ]",
            ":has :red",
            ":has :tan",
        ),
        (some("has", ":Hue"), ":has :red", ":has :tan"),
        (some("has", ":Hue", "all"), ":has :red", ":has :red, :tan"),
    ],
)
def test_own_values_deny_a_defined_class(definition, fitting, denying):
    onto = ontology(f""":age a owl:DatatypeProperty . :has a owl:ObjectProperty .
    :red a :Hue . :tan a :Finish . :Sub rdfs:subClassOf :Kind .
    :Kind owl:equivalentClass [ owl:intersectionOf (:Case {definition}) ] .
    :yes a :Case, :Sub ; {fitting} . :no a :Case ; {denying} . :open a :Case .""")
    links = suggested(onto, "rdf:type")
    assert {"open Kind", "open Sub"} <= links
    assert not {"no Kind", "no Sub"} & links


def test_a_well_linked_individual_does_not_flood_the_top():
    rng = np.random.default_rng(0)
    links = [("hub", n) for n in range(50)] + [
        (f"p{a}", b) for a, b in rng.integers(60, size=(70, 2))
    ]
    facts = " ".join(f":{a} :knows :p{b} ." for a, b in links)
    table = ranked(ontology(facts + ":knows a owl:SymmetricProperty ."), "knows")
    assert table["probability"].max() < 0.8
    assert (table["probability"][table["reason"].str.startswith("No single")] < 0.5).all()
