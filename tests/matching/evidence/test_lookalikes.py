"""Pairs that look equal and are not: a kind and its family, a shared code, a stray label."""

import pytest

import workbench as wb
from tests.matching.pairs import both, candidate, classes, labelled, matched

DC = "@prefix dc: <http://purl.org/dc/elements/1.1/> . @prefix dct: <http://purl.org/dc/terms/> . "


def under(**parents):
    return " ".join(
        f":{child} a owl:Class ; rdfs:subClassOf :{parent} ."
        for parent, children in parents.items()
        for child in children.split()
    )


def relations(left, right):
    table = wb.match(*both(left, right), subsumption=True).table
    return set(zip(table.source_label, table.relation, table.target_label, strict=True))


SKIN = under(Tumour="SkinTumour", SkinTumour="BenignSkinTumour MalignantSkinTumour")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (under(Tumour="MalignantBoneTumour BenignBoneTumour"), under(Tumour="BoneTumour")),
        (under(Tumour="MalignantBoneTumour"), under(Tumour="BoneTumour") + SKIN),
        (
            under(Tumour="MalignantBoneTumour") + SKIN,
            under(Tumour="BoneTumour", BoneTumour="BenignBoneTumour"),
        ),
        (
            under(Tumour="MalignantTumour BenignTumour", MalignantTumour="MalignantBoneTumour"),
            under(Tumour="BoneTumour"),
        ),
        (
            under(Tumour="MalignantBoneTumour")
            + ':MalignantBoneTumour obo:hasExactSynonym "bone tumour" .',
            under(Tumour="BoneTumour") + SKIN,
        ),
    ],
    ids=["a sibling", "used there", "the opposite there", "inherited", "behind a synonym"],
)
def test_a_kind_is_narrower_than_its_family_and_not_equal(left, right):
    found = relations(left, right)
    assert ("MalignantBoneTumour", "<", "BoneTumour") in found
    assert ("MalignantBoneTumour", "=", "BoneTumour") not in found
    assert ("BoneTumour", ">", "MalignantBoneTumour") in relations(right, left)


def test_a_trait_from_above_keeps_a_kind_from_its_family():
    left = under(Disease="Cancer", Cancer="BoneCancer") + (
        ':Cancer skos:altLabel "malignant tumour" . :BoneCancer obo:hasExactSynonym "bone tumour" .'
    )
    right = under(Disease="BoneTumour", BoneTumour="BenignBoneTumour MalignantBoneTumour")
    assert ("BoneCancer", "BoneTumour") not in matched(left, right)


def test_a_number_that_tells_siblings_apart():
    left = under(Illness="Hepatitis_A Hepatitis_B")
    assert matched(left, under(Illness="Hepatitis")) == {("Illness", "Illness")}


@pytest.mark.parametrize(
    ("scope", "expected"), [("Exact", ["="]), ("Narrow", ["<"]), ("Broad", [">"]), ("Related", [])]
)
def test_the_scope_of_a_synonym(scope, expected):
    right = labelled("viral airway infection") + f':C000 obo:has{scope}Synonym "influenza" .'
    assert [sign for _, sign, _ in relations(labelled("influenza"), right)] == expected


def test_related_synonyms_count_where_no_other_scope_is_used():
    others = " ".join(f':Other obo:hasRelatedSynonym "filler {n}" .' for n in range(20))
    left = classes("Car Other") + ':Car obo:hasRelatedSynonym "motor vehicle" .' + others
    assert matched(left, classes("MotorVehicle")) == {("Car", "MotorVehicle")}
    assert matched(left + ':Other obo:hasExactSynonym "rest" .', classes("MotorVehicle")) == set()


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (labelled("Phase A", "Phase B", "Phase C"), labelled("Type A", "Type B", "Type C")),
        (labelled("Phase A"), labelled("Type A")),
        (labelled("radiance"), labelled("radian")),
        (
            labelled("first phase") + ':C000 skos:altLabel "A" .',
            labelled("blood type") + ':C000 skos:altLabel "A" .',
        ),
        (
            labelled("atopic dermatitis") + ':C000 obo:hasExactSynonym "AD" .',
            labelled("Alzheimer disease") + ':C000 obo:hasExactSynonym "AD" .',
        ),
        (
            labelled("lender", "shore")
            + ':C000 skos:altLabel "bank" . :C001 skos:altLabel "bank".',
            labelled("bank"),
        ),
        (
            ':k1 a skos:Concept ; skos:prefLabel "bench"@en, "banco"@es, "banc"@fr, "panca"@it .',
            ':k2 a skos:Concept ; skos:prefLabel "shoal"@en, "banco"@es, "sec"@fr, "secca"@it.',
        ),
    ],
    ids=["letters", "a letter", "spelling", "a code", "initials", "ambiguous", "one language"],
)
def test_one_thin_thread_makes_no_match(left, right):
    assert matched(left, right) == set()


def test_a_hash_names_its_entity_and_a_counter_does_not():
    codes = classes("N0bcef945c1 ID_0000001")
    assert matched(codes, codes) == {("N0bcef945c1", "N0bcef945c1")}


def test_more_languages_in_agreement_give_more_belief():
    def belief(french):
        concept = ':k1 a skos:Concept ; skos:prefLabel "radio"@en, "{}"@fr .'
        found = wb.match(*both(concept.format("radio"), concept.format(french)))
        return candidate(found, "k1", "k1").probability

    assert belief("radio") > 0.85 > 0.75 > belief("poste") > 0.4


def test_metadata_is_not_subject_matter():
    def side(prefix):
        return f"""{DC} @prefix foaf: <http://xmlns.com/foaf/0.1/> .
            :scheme a skos:ConceptScheme ; {prefix}:creator <urn:{prefix}:ann> .
            <urn:{prefix}:ann> a foaf:Person ; foaf:name "Ann Lee" .
            {prefix}:publisher a owl:DatatypeProperty .
            :k a skos:Concept ; skos:prefLabel "rye" ; {prefix}:date "2020" ; :grownIn :k ."""

    assert matched(side("dc"), side("dct")) == {("k", "k"), ("grownIn", "grownIn")}


def test_dublin_core_is_matched_where_it_is_the_subject():
    terms = "dct:creator a rdf:Property ; dct:issued '2008' . dct:issued a rdf:Property ."
    own = ":creator a owl:ObjectProperty . :issued a owl:DatatypeProperty ."
    assert matched(DC + terms, own) == {("creator", "creator"), ("issued", "issued")}
    books = classes("Book") + ":b a :Book ; dct:creator :ann ."
    assert matched(DC + books, own) == {("creator", "creator")}


def test_a_plain_property_meets_either_kind_but_those_do_not_meet():
    plain = ":birthDate a rdf:Property . :spouse a rdf:Property ."
    typed = ":birthDate a owl:DatatypeProperty . :spouse a owl:ObjectProperty ."
    assert len(matched(plain, typed)) == 2
    assert matched(":birthDate a owl:ObjectProperty .", typed) == set()


def test_names_without_a_tag_do_not_meet_a_foreign_word():
    right = """:k1 a skos:Concept ; skos:prefLabel "child"@en, "kind"@nl .
        :k2 a skos:Concept ; skos:prefLabel "light year"@en, "lichtjaar"@nl .
        :k3 a skos:Concept ; skos:prefLabel "second"@en, "tel"@nl ."""
    assert matched(labelled("kind", "light year", "second"), right) == {
        ("C001", "k2"),
        ("C002", "k3"),
    }
