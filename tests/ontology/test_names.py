from tests.turtle import EX, ontology
from workbench.ontology.names import label

LABELS = ':IceCream rdfs:label "Sorvete"@pt . :C17 rdfs:label "Queijo"@pt .'


def test_a_translation_does_not_hide_the_name_that_english_authors_gave():
    onto = ontology(f'{LABELS} :IceCream rdfs:comment "A dessert."@en .')
    assert [label(onto, EX[name]) for name in ("IceCream", "C17")] == ["IceCream", "Queijo"]


def test_an_ontology_in_another_language_keeps_its_labels():
    assert label(ontology(LABELS), EX.IceCream) == "Sorvete"
