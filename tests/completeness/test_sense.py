"""What no curator would accept is not suggested. The words are made up, so no list could help."""

import numpy as np
import pytest
from scipy import sparse

import workbench as wb
from tests.completeness.test_relations import some, suggested
from tests.turtle import ontology
from workbench.completeness.contexts.claims import Claims
from workbench.completeness.contexts.precedents import Precedents
from workbench.core.words import tokens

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


@pytest.mark.parametrize(
    ("narrower", "wider", "sensible"),
    [
        ("NonZigoOma", "ZigoOma", False),
        ("NonzigoOma", "ZigoOma", False),
        ("OmaWithoutZigo", "OmaWithZigo", False),
        ("Form1Oma2", "Form2Oma", False),
        ("KaOmaB", "OmaC", False),
        ("Form2Oma1", "Form2Oma", True),
        ("KaNonZigoOma", "NonZigoOma", True),
        ("OmaWithZigo", "OmaWithOrWithoutZigo", True),
        ("Q5", "Q7", True),
    ],
)
def test_names_that_contradict_each_other_by_their_form(narrower, wider, sensible):
    names = [tokens(narrower), tokens(wider)]
    clash = Claims(names).clash(sparse.eye_array(2, format="csr"), np.array([0]), np.array([1]))
    assert clash[0] != sensible


def test_a_denial_is_inherited():
    facts = GROWTHS + kinds("PlumOma<Oma", "Flim<NonPlumOma")
    links = suggested(ontology(facts + kinds("NonPlumOma<Oma")), "rdfs:subClassOf")
    assert not {"NonPlumOma PlumOma", "Flim PlumOma", "PlumOma NonPlumOma"} & links


def test_precedents_are_those_of_a_plain_search():
    rng = np.random.default_rng(0)
    names = [(frame, site) for frame in "abc" for site in "uvwxyz" if rng.random() < 0.8]
    above = np.tril(rng.random((len(names),) * 2) < 0.15) | np.eye(len(names), dtype=bool)
    place, (lower, upper) = {name: at for at, name in enumerate(names)}, np.nonzero(~above)
    found = Precedents(names).count(sparse.csr_array(above), lower, upper)
    for i, j, linked, beside in zip(lower, upper, *found, strict=True):
        (a, u), (b, v) = names[i], names[j]
        like = [((a, w), (b, w)) for w in "uvwxyz" if w != u == v]
        like += [((c, u), (c, v)) for c in "abc" if c != a == b]
        pairs = [(place[x], place[y]) for x, y in like if x in place and y in place]
        assert linked == sum(above[pair] for pair in pairs)
        assert beside == sum(not above[x, y] and above[x].sum() > 1 for x, y in pairs)
    assert found[0].any()


def test_a_name_that_is_only_about_a_class_is_no_kind_of_it():
    loose = ":PoOma a owl:Class . :ZigPoOma a owl:Class . :FearOfPoOma a owl:Class ."
    table = ranked(ontology(GROWTHS + loose), "rdfs:subClassOf")
    chance = table[table["attribute"] == "PoOma"].set_index("object")["probability"]
    assert chance["ZigPoOma"] > 5 * chance.get("FearOfPoOma", 0)


def test_classes_that_never_share_a_member_are_not_mixed():
    facts = " ".join(f":{kind.lower()}{n}x a :{kind} ." for kind in SITES[:2] for n in range(20))
    table = ranked(ontology(facts + ":kaLo a :Ka . :loNew a owl:NamedIndividual ."), "rdf:type")
    assert table["probability"][table["object"] == "kaLo"].sum() < 0.01
    assert table["object"].tolist().count("loNew") == 1


def test_inverse_properties_list_and_count_a_fact_once():
    links = [(a, b) for a in range(12) for b in range(6) if a % 2 == b % 2][1:]
    facts = " ".join(f":p{a} :likes :t{b} ." for a, b in links) + ":t1 :likedBy :p1 ."
    found = wb.check_ontology(ontology(facts + ":likes owl:inverseOf :likedBy ."))
    pairs = [frozenset(pair) for pair in found.suggestions[["object", "attribute"]].to_numpy()]
    assert pairs[0] == {"p0", "t0"}
    assert len(pairs) == len(set(pairs))
    assert found.likely_missing == found.table["likely_missing"].max() == 1


def test_a_second_root_is_not_surely_under_the_first():
    links = [f"{kind}{n}x<{kind}" for kind, size in (("Ka", 200), ("Lo", 8)) for n in range(size)]
    table = ranked(ontology(kinds(*links)), "rdfs:subClassOf")
    assert table["probability"].max() < 0.3
