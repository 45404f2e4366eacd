"""Names that differ in a way of which neither ontology shows the effect."""

import pytest

import workbench as wb
from tests.matching.evidence.test_lookalikes import relations, under
from tests.matching.pairs import both, classes, matched


def listed(*labels, thesaurus=False, language="en"):
    """Labels under one root, where position speaks for any pair."""
    kind, link = ("skos:Concept", "skos:broader") if thesaurus else ("owl:Class", "rdfs:subClassOf")
    return f":Root a {kind} . " + " ".join(
        f':C{n:03} a {kind} ; {link} :Root ; skos:prefLabel "{text}"@{language} .'
        for n, text in enumerate(labels)
    )


def equal(left, right):
    return {(a, b) for a, sign, b in relations(left, right) if sign == "="} - {("Root", "Root")}


UNLIKE = {
    "acute cystitis": "cystitis",
    "left heart failure": "right heart failure",
    "type 1 diabetes mellitus": "type 2 diabetes mellitus",
    "anaemia with crisis": "anaemia without crisis",
    "CD4+ lymphoma": "CD4- lymphoma",
    "microcytic cell": "macrocytic cell",
    "gram per litre": "liter per gram",
    "newton metre": "newton per meter",
    "history of philosophy": "philosophy of history",
    "mPa": "MPa",
    "AIDS": "aid",
    "age < 5": "age > 5",
    "grade 1.7": "grade 7.1",
    "trisomy 13": "trisomy",
    "ampere hour": "hour",
}


def test_one_parent_does_not_make_unlike_names_equal():
    assert equal(listed(*UNLIKE, "ampere"), listed(*UNLIKE.values())) == set()


def test_the_same_words_in_the_same_direction_win():
    left, right = listed("metre per second", "glasses"), ["second per meter", "meter per second"]
    assert equal(left, listed(*right, "glass", "glasses")) == {
        ("metre per second", "meter per second"),
        ("glasses", "glasses"),
    }


def test_a_modifier_that_nothing_explains_makes_a_kind():
    found = relations(listed("malignant glomus tumour"), listed("glomus tumour"))
    assert ("malignant glomus tumour", "<", "glomus tumour") in found
    hiding = listed("malignant mesothelioma") + ':C000 obo:hasExactSynonym "mesothelioma" .'
    assert equal(hiding, listed("mesothelioma")) == set()


def test_a_modifier_is_padding_where_both_classes_are_used_alike():
    used = ":about a owl:ObjectProperty ; rdfs:range :{} ."
    left, right = (classes(name) + used.format(name) for name in ("Topic", "ResearchTopic"))
    assert ("Topic", "ResearchTopic") in matched(left, right)


@pytest.mark.parametrize("narrow", ["BoneCancer", "MalignantBoneTumour"])
def test_a_family_is_neither_equal_to_its_kind_nor_placed_under_that_sort(narrow):
    left = under(Disease="Cancer", Cancer=f"{narrow} Sarcoma") + (
        ':Cancer obo:hasExactSynonym "malignant tumour" .'
        f':{narrow} obo:hasExactSynonym "bone tumour" .'
    )
    found = relations(left, under(Disease="Tumour", Tumour="BoneTumour Sarcoma"))
    assert ("Sarcoma", "=", "Sarcoma") in found
    assert not [
        row for row in found if row[2].endswith("Tumour") and row[1] != "<" and row[0] != "Disease"
    ]


def test_a_thesaurus_says_what_it_means():
    left = listed("horse race", "water pollution", "fruit", "cell, white", thesaurus=True)
    left += ':C002 skos:altLabel "apples"@en, "citrus fruit"@en .'
    right = "race horse", "pollution", "water", "apples", "citrus fruit", "white cell"
    assert equal(left, listed(*right, thesaurus=True)) == {("cell, white", "white cell")}


def test_a_french_name_has_its_head_first():
    left, right = (
        listed(*labels, thesaurus=True, language="fr")
        for labels in (["pollution marine"], ["pollution", "marine"])
    )
    assert ("pollution marine", "<", "pollution") in relations(left, right)


def test_a_property_may_repeat_its_range_but_not_turn_round():
    left = ":writesBook a owl:ObjectProperty ; rdfs:range :Book . :hasPart a owl:ObjectProperty ."
    right = ":writes a owl:ObjectProperty . :isPart a owl:ObjectProperty ."
    found = wb.match(*both(classes("Book") + left, right)).table
    assert found.source_label.tolist() == ["writesBook"]
