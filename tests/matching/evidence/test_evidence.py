"""Each kind of evidence finds the pair that it should, and leaves its lookalikes alone."""

import pytest

import workbench as wb
from benchmarks.inputs.matching import hierarchies, records
from tests.matching.pairs import both, candidate, classes, labelled, matched, named
from workbench.matching.evaluation import evaluate_alignment


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("RiverBasin", "river_basins"),
        ("mouth of the river", "River mouth"),
        ("Harbour authorities", "harbor authority"),
        ("Café", "cafe"),
        ("rain forest", "rainforest"),
        ("second floor", "floor II"),
        ("chief executive officer", "CEO"),
        ("air traffic controller", "AT controller"),
        ("John Smith", "J. Smith"),
        ("temperature sensor", "temprature sensor"),
        ("Dokument", "document"),
        ("volcanic eruption", "volcano eruption"),
        ("Озеро", "озеро"),
        ("图书馆", "图书馆"),
        ("पुस्तकालय", "पुस्तकालय"),
    ],
)
def test_names_that_mean_the_same(left, right):
    assert matched(labelled(left, "zebra"), labelled(right, "quartz")) == {("C000", "C000")}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Apollo lunar mission 11", "Apollo lunar mission 13"),
        ("hepatitis A virus", "hepatitis B virus"),
        ("smoker", "non-smoker"),
        ("symmetric", "asymmetric"),
        ("river", "river bank"),
        ("C", "C++"),
        ("!!!", "???"),
    ],
)
def test_names_that_only_look_alike(left, right):
    assert matched(labelled(left, "zebra"), labelled(right, "quartz")) == set()


def test_no_labels_at_all():
    assert matched(classes("SailingShip Port"), classes("sailing_ship Harbour")) == {
        ("SailingShip", "sailing_ship")
    }


def test_serial_numbers_in_iris_are_not_names():
    assert matched(labelled("oak", "elm"), labelled("elm", "oak")) == {
        ("C000", "C001"),
        ("C001", "C000"),
    }


def test_a_head_word_with_several_kinds_matches_none_of_them():
    assert matched(classes("Ticket"), classes("BusTicket TrainTicket ParkingTicket")) == set()


def test_skos_concepts_match_through_any_language_and_match_classes():
    left = """:k1 a skos:Concept ; skos:prefLabel "Getreide"@de, "céréale"@fr .
        :k2 skos:broader :k1 ; skos:prefLabel "Weizen"@de ; skos:altLabel "blé"@fr .
        :k3 a skos:Concept ; xl:prefLabel :text . :text a xl:Label ; xl:literalForm "orge"@fr ."""
    right = """:n1 a skos:Concept ; skos:prefLabel "cereal"@en, "céréales"@fr ; skos:narrower :n2 .
        :n2 skos:prefLabel "wheat"@en, "blé"@fr . :n3 a owl:Class ; rdfs:label "Orge"@fr ."""
    alignment = wb.match(*both(left, right))
    assert named(alignment) == {("k1", "n1"), ("k2", "n2"), ("k3", "n3")}
    assert sorted(alignment.table.kind) == ["", "concept", "concept"]


def test_a_false_friend_loses_to_the_shared_language():
    left = ':k1 a skos:Concept ; skos:prefLabel "Gift"@de, "poison"@en .'
    right = ':n1 a skos:Concept ; skos:prefLabel "gift"@en, "Geschenk"@de .'
    assert matched(left, right) == set()


def test_synonyms_behind_intermediate_nodes():
    left = ':Car a owl:Class ; obo:hasExactSynonym :s . :s a obo:Synonym ; rdfs:label "auto" .'
    assert matched(left, classes("Auto")) == {("Car", "Auto")}


def test_synonyms_teach_which_words_can_be_swapped():
    left = """:a1 a owl:Class ; rdfs:label "moon dust" ; skos:altLabel "lunar dust" .
        :a2 a owl:Class ; rdfs:label "moon orbit" ; skos:altLabel "lunar orbit" .
        :MoonCrater a owl:Class ."""
    assert matched(left, classes("LunarCrater ImpactCrater")) == {("MoonCrater", "LunarCrater")}


def test_definitions():
    text = 'a owl:Class ; rdfs:comment "A vessel that carries crude oil across the open sea." .'
    assert matched(f":Tanker {text}", f":Petrolier {text} :Ferry a owl:Class .") == {
        ("Tanker", "Petrolier")
    }


def test_shared_instances():
    def side(kind, link):
        stars = ["Vega", "Sirius", "Rigel", "Deneb", "Altair", "Castor", "Pollux", "Spica"]
        facts = [
            f":{a} a :{kind} ; :{link} :{b} ." for a, b in zip(stars, stars[::-1], strict=True)
        ]
        return " ".join(facts)

    found = matched(side("Star", "near"), side("Hoshi", "chikai"))
    assert {("Star", "Hoshi"), ("near", "chikai"), ("Vega", "Vega")} <= found


def test_values_part_namesakes():
    def towns(first, second):
        return f"""
            :t{first} a :Town ; rdfs:label "Springfield" ; :state "Illinois" ; :founded 1821 .
            :t{second} a :Town ; rdfs:label "Springfield" ; :state "Oregon" ; :founded 1885 ."""

    assert matched(towns(1, 2), towns(2, 1), kinds=["individual"]) == {("t1", "t2"), ("t2", "t1")}


def test_values_that_agree_by_chance_make_no_match():
    def patients(*names):
        return " ".join(f':{name} :age {40 + n} ; :sex "f" .' for n, name in enumerate(names))

    sides = patients("Ada", "Bea", "Cleo"), patients("Xenia", "Yara", "Zoe")
    assert matched(*sides, kinds=["individual"]) == set()


def test_indistinguishable_namesakes_are_not_guessed():
    assert matched(labelled(*["other"] * 8), labelled(*["other"] * 8)) == set()


def test_a_stated_identity_needs_no_name():
    left = ':x1 a skos:Concept ; skos:prefLabel "Hund" ; skos:exactMatch <urn:hub:144> .'
    right = ':y1 a skos:Concept ; skos:prefLabel "chien" ; skos:exactMatch <urn:hub:144> .'
    assert matched(left, right) == {("x1", "y1")}


def test_kinds_do_not_mix_and_retired_terms_are_left_out():
    left = ":Author a owl:Class . :Book a owl:Class ; owl:deprecated true ."
    assert matched(left, ":author a owl:ObjectProperty . :Book a owl:Class .") == set()


def test_a_property_needs_fitting_ends():
    def side(domain, value):
        ends = f"rdfs:domain :{domain} ; rdfs:range :{value}"
        return f"{classes('Ship Port Song Key')} :hasHome a owl:ObjectProperty ; {ends} ."

    fitting, crossed = (
        wb.match(*both(side("Ship", "Port"), side(*ends)))
        for ends in (("Ship", "Port"), ("Song", "Key"))
    )
    assert candidate(fitting, "hasHome", "hasHome").probability > 0.9
    assert candidate(crossed, "hasHome", "hasHome").probability < 0.2


@pytest.mark.parametrize("make", [hierarchies, records])
def test_generated_inputs(make):
    source, target, reference = make(400, seed=1)
    assert evaluate_alignment(wb.match(source, target), reference).f1 > 0.9


@pytest.mark.parametrize("other", ["", classes("Ship"), ":a :knows :b ; :age 3 ."])
def test_an_empty_ontology_gives_an_empty_alignment(other):
    for pair in (both("", other), both(other, "")):
        alignment = wb.match(*pair)
        assert alignment.table.empty
        assert alignment.questions().empty
        assert list(alignment.table)[:4] == ["source", "target", "relation", "probability"]
