"""ConExp's and Galicia's files."""

import pytest

import workbench as wb
from tests.shared_data import shared
from workbench.core.files import named_bytes
from workbench.fca.formats import context_table

CONTEXT = """<Context Type="Binary"><Attributes>
<Attribute Identifier="7"><Name>swims</Name></Attribute>
<Attribute Identifier="0"><Name>flies</Name></Attribute></Attributes><Objects>
<Object><Name>007</Name><Intent><HasAttribute AttributeIdentifier="7"/></Intent></Object>
<Object><Name>sea gull</Name><Intent><HasAttribute AttributeIdentifier="0"/>
<HasAttribute AttributeIdentifier="7"/></Intent></Object></Objects></Context>"""
CEX = f"<ConceptualSystem><Contexts>{CONTEXT}</Contexts></ConceptualSystem>"
SLF = (
    "[Lattice]\n2\n2\n[Objects]\n007\nsea gull\n[Attributes]\nswims\nflies\n[relation]\n1 0\n1 1\n"
)
CXT = "B\n\n2\n2\n\n007\nsea gull\nswims\nflies\nX?\nXX\n"


def source(text):
    return named_bytes("pets.txt", text.encode())


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (CEX, ""),
        (CEX.replace(CONTEXT, CONTEXT * 2), "Only the first of the file's 2 contexts is read."),
        (SLF.replace("\n", " \r\n"), ""),
        (CXT, "Took 1 question mark for no cross."),
    ],
)
def test_the_content_tells_the_format(text, told):
    context = wb.load_context(source(text))
    assert (context.intent("007"), context.intent("sea gull")) == (["swims"], ["swims", "flies"])
    for loaded in (context, context_table(source(text))):
        assert "".join(wb.reading_report(loaded).table.what) == told


def test_real_files():
    conexp = wb.load_context(shared("other-tools/digits.cex"))
    assert (conexp.shape, conexp.intent("1")) == ((10, 7), ["f", "g"])
    galicia = wb.load_context(shared("other-tools/galicia.slf"))
    assert (galicia.shape, galicia.intent("6")) == ((10, 10), ["b", "c", "d", "i"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CEX.replace('AttributeIdentifier="0"', 'AttributeIdentifier="3"'), "identifier '3'"),
        (SLF.replace("1 1\n", ""), "announces 2 by 2, but has .* 1 row"),
        (SLF.replace("1 1", "1 2"), "line 12"),
        ("[Relational Context]\nx\n", "Galicia family"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.load_context(source(text))
