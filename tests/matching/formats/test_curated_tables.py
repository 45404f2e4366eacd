"""SSSOM tables go back to their curators as they came, and matchers' scores load."""

import csv

import pytest
import yaml

import workbench as wb
from tests.matching.formats.test_formats import SAMPLE, XML, read
from workbench.matching.formats import alignment_bytes

CURATED = """#curie_map:
#  DOID: http://purl.obolibrary.org/obo/DOID_
#  b: http://example.org/b/
#  team: http://example.org/team/
#mapping_set_id: http://example.org/sets/one
#license: https://creativecommons.org/licenses/by/4.0/
#creator_id:
#  - team:1
#mapping_tool: pencil
subject_id,predicate_id,predicate_modifier,object_id,mapping_justification,author_id,\
mapping_date,confidence,reviewer_id,reviewer_agreement,comment
DOID:1,owl:equivalentClass,,b:1,semapv:ManualMappingCuration,team:7|team:8,2020-02-03,0.90,,,twice
DOID:2,skos:closeMatch,,b:2,semapv:LexicalMatching,,,,,,
DOID:3,rdfs:subClassOf,,b:3,semapv:LexicalMatching,,,0.8,team:1,-0.95,
DOID:4,skos:exactMatch,,b:4,semapv:LexicalMatching,,,0.5,team:1,0,
DOID:5,skos:exactMatch,Not,b:5,semapv:ManualMappingCuration,team:7,,0.7,,,
DOID:6,skos:exactMatch,Not,b:6,semapv:LexicalMatching,,,,team:1,-1,
DOID:7,skos:exactMatch,,sssom:NoTermFound,semapv:ManualMappingCuration,,,,,,
""".replace(",", "\t").encode()


def parts(content):
    """The header and the filled cells, read without the workbench."""
    lines = content.decode().splitlines()
    header = yaml.safe_load("\n".join(line[1:] for line in lines if line[0] == "#"))
    rows = csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    return header, [{title: cell for title, cell in row.items() if cell} for row in rows]


def test_a_round_trip_gives_back_every_cell_also_through_a_project(tmp_path):
    project = wb.Workspace(tmp_path).create("mappings")
    project.save(seed=read(CURATED).records)
    header, rows = parts(CURATED)
    for alignment in (read(CURATED), wb.Alignment(wb.Project(project.folder).get("seed"))):
        again, rows_again = parts(alignment_bytes(alignment, ".tsv"))
        assert rows_again == rows
        assert header["curie_map"].items() <= again["curie_map"].items()
        assert again | {"curie_map": None} == header | {"curie_map": None}


def test_a_reviewers_agreement_decides_the_status():
    statuses = read(CURATED).records.status.tolist()
    assert statuses == ["accepted", "unreviewed", "rejected", "unreviewed", "rejected"]
    assert "2 rows claim nothing" in wb.reading_report(read(CURATED)).table.what.str.cat()


def test_a_new_verdict_is_not_put_in_the_old_authors_mouth():
    records = read(CURATED).records
    records.loc[[0, 2], "status"] = ["rejected", "accepted"]
    written = alignment_bytes(wb.Alignment(records), ".tsv")
    assert read(written).records.status.tolist() == records.status.tolist()
    first = parts(written)[1][0]
    assert (first["predicate_id"], first["comment"]) == ("owl:equivalentClass", "twice")
    assert "author_id" not in first


def test_a_seed_keeps_its_provenance_through_a_match_in_either_direction():
    clinics = wb.load_example("clinics")
    text = alignment_bytes(wb.Alignment(clinics.reference[:1]).reversed(), ".tsv").decode()
    text = text.replace("pfo-workbench\n", "pencil\n").replace("skos:exactMatch", "owl:sameAs")
    found = wb.match(clinics.ontology, clinics.other_ontology, seed=read(text.encode()))
    header, rows = parts(alignment_bytes(found, ".tsv"))
    assert "mapping_tool" not in header
    assert [row["predicate_id"] for row in rows if row["mapping_tool"] == "pencil"] == [
        "owl:sameAs"
    ]
    assert read(alignment_bytes(found, ".tsv")).pairs() == found.pairs()


def test_prefixes_are_spelled_as_curators_do():
    pairs = [("http://purl.obolibrary.org/obo/DOID_4007", "http://cmt#Paper")]
    (row,) = parts(alignment_bytes(wb.Alignment(pairs), ".tsv"))[1]
    assert (row["subject_id"], row["object_id"]) == ("DOID:4007", "cmt:Paper")


@pytest.mark.filterwarnings("ignore")
def test_the_sssom_package_validates_our_exports(tmp_path):
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    for alignment, count in ((SAMPLE, 5), (read(CURATED), 7)):
        wb.save_alignment(alignment, path := tmp_path / "out.sssom.tsv")
        theirs = parse_sssom_table(path)
        assert len(theirs.df) == count
        assert not [report.results for report in validate(theirs).values() if report.results]


def test_metadata_in_a_file_beside_the_table(tmp_path):
    header, mark, body = CURATED.partition(b"subject_id")
    (tmp_path / "set.sssom.yml").write_bytes(header.replace(b"#", b""))
    (tmp_path / "set.sssom.tsv").write_bytes(mark + body)
    assert wb.load_alignment(tmp_path / "set.sssom.tsv").pairs() == read(CURATED).pairs()


@pytest.mark.parametrize(
    ("content", "probabilities", "told"),
    [
        (XML.format(hash="").replace("0.5", "1.07"), [1, 1], "as far as 1.07"),
        ("urn:a|urn:x|=|1.07|CLS\nurn:b|urn:y|<|0.5|OPROP\n", [1, 0.5], "as far as 1.07"),
        ("urn:a\turn:x\t=\t90\nurn:b\turn:y\t=\t45\n", [0.9, 0.45], "divided by 100"),
    ],
)
def test_scores_beyond_one_load_and_are_reported(content, probabilities, told):
    alignment = read(content.encode())
    assert alignment.table.probability.tolist() == probabilities
    assert told in wb.reading_report(alignment).table.what.str.cat()
