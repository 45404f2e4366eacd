import pytest

from tests.ontology.documents import loaded, notes
from workbench.ontology.syntaxes.columns import NAMESPACE
from workbench.ontology.terms import literal, local_name

ROWS = [("ann", "knows", "bob"), ("bob", "knows", "/m/0x"), ("/m/0x", "knows", "ann")]


@pytest.mark.parametrize("mark", ["\t", ",", ";", " "])
@pytest.mark.parametrize("header", [[], [("head", "relation", "tail")]])
def test_three_columns_are_triples(mark, header):
    onto = loaded("".join(f"{mark.join(row)}\r\n" for row in header + ROWS), "facts.txt")
    assert {tuple(map(local_name, triple)) for triple in onto.triples()} == set(ROWS)


def test_numbers_are_values_unless_they_name_things_and_short_lines_are_reported():
    onto = loaded("1\tunder\t2\n2\tunder\t3\n" * 3 + "1\tage\t61\n2\tage\n", "facts.tsv")
    assert onto.objects(f"{NAMESPACE}1", f"{NAMESPACE}age") == [literal(61)]
    assert onto.objects(f"{NAMESPACE}2", f"{NAMESPACE}under") == [f"{NAMESPACE}3"]
    assert ["line 8", "dropped"] in notes(onto)


def test_wordnet_codes_are_names_even_where_they_are_no_subject():
    onto = loaded("00260881\t_like\t00260622\n10260881\tage\t52\n", "test.txt")
    assert {value for _, _, value in onto.triples()} == {f"{NAMESPACE}00260622", literal(52)}
