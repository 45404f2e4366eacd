import zipfile
from io import BytesIO

import pytest

import workbench as wb
from workbench.core.files import decode, named_bytes
from workbench.core.formats import recognise
from workbench.core.reading import note, recording

LOADERS = [wb.load_ontology, wb.load_table, wb.load_network, wb.load_alignment, wb.load_context]


def zipped(member):
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr(member, "a,b\n1,2\n")
    return content.getvalue()


UNREAD = {
    "PDF": b"%PDF-1.7\n1 0 obj\n",
    "ZIP archive": zipped("cases.csv"),
    "Word": zipped("word/document.xml"),
    "HTML": b"\n<!DOCTYPE html>\n<html><body>Not found</body></html>",
    "R data": b"RDX3\nX\n\0\0\0\3",
    "OpenMarkov": '<?xml version="1.0"?>\n<ProbModelXML formatVersion="0.2"/>'.encode("utf-16"),
    "fuzzyDL": b"# A comment\n(define-fuzzy-logic zadeh)\n",
    "LIBSVM": b"+1 1:0.5 3:1\n-1 2:0.1 3:2\n",
    "Conscript": b'TITLE "Pets"\nFORMAL_CONTEXT\npets =\nOBJECTS\n',
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
}


@pytest.mark.parametrize("load", LOADERS)
@pytest.mark.parametrize("title", UNREAD)
def test_a_format_that_is_not_read_is_refused_by_name(load, title):
    with pytest.raises(wb.UnreadableFile, match=title):
        load(named_bytes("file.txt", UNREAD[title]))


@pytest.mark.parametrize(
    ("own", "title", "content"),
    [
        ([wb.load_network], "BIF network", b"network rain {\n}\n"),
        ([wb.load_ontology], "OBO", b"format-version: 1.4\n"),
        ([wb.load_table, wb.load_context], "ARFF", b"% Iris\n@relation iris\n"),
        ([wb.load_context], "Burmeister", b"B\n\n1\n1\n\nRex\nbarks\nX\n"),
    ],
)
def test_a_file_for_another_reader_is_refused_by_name(own, title, content):
    for load in set(LOADERS) - set(own):
        with pytest.raises(wb.UnreadableFile, match=title):
            load(named_bytes("file.txt", content))


@pytest.mark.parametrize(
    "text", ["network,node\na,b\n", "B\n1\n2\n3\n", "<5,>5\n1,2\n", "PAR1,PAR2\n", "(id),x\n"]
)
def test_a_table_is_not_taken_for_another_format(text):
    assert recognise(text.encode()) is None


@pytest.mark.parametrize("word", ["sévère", "François", "niño", "Größe", "søvn", "£5", "µg"])
@pytest.mark.parametrize("rows", [1, 100])
def test_western_words_in_windows_1252(word, rows):
    text = "id,note\n" + f"1,{word}\n2,plain\n" * rows
    assert decode(text.encode("cp1252"), "cases.csv") == text


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [("items.dat", b"1 2 3\n2 3\n1 4 5 6\n", "FIMI"), ("pets.con", b"Pets\n2\n2\n", "ConImp")],
)
def test_a_context_that_shows_no_format_is_not_read_as_a_table(name, content, title):
    with pytest.raises(wb.UnreadableFile, match=title):
        wb.load_context(named_bytes(name, content))


def test_notes_on_an_imported_file_reach_the_outer_report():
    with recording("outer") as notes:
        with recording("inner"):
            note("dropped", "One.", 3)
        note("guessed", "Two.")
    note("changed", "Nobody listens.")
    assert notes == [("inner", "line 3", "dropped", "One."), ("outer", "", "guessed", "Two.")]


def test_a_project_keeps_the_report_and_the_units(tmp_path):
    table = wb.load_table(named_bytes("a.csv", b"Ward 3\nw,y\n50 kg,a\n61 kg,b\n72 kg,a\n"))
    wb.Project.create(tmp_path / "study").save(table=table)
    kept = wb.Project(tmp_path / "study").table
    assert len(wb.reading_report(kept)) == 2
    assert kept.attrs == table.attrs
