import workbench as wb
from workbench.reasoning.questions import fuzzy_terms, question


def test_a_fuzzy_term_picked_or_typed_finds_those_of_its_manchester_phrase():
    onto = wb.load_example("wine").ontology
    reasoner = wb.Reasoner(onto)
    [key] = [key for key, term in fuzzy_terms(onto).items() if term.title == "price is cheap"]
    expected = reasoner.instances("price some cheap").table
    assert len(expected)
    for classes, text in [([key], ""), ([], " Cheap"), ([], "price is cheap")]:
        assert reasoner.instances(question(onto, classes, text)).table.equals(expected)
