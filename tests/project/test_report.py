from dataclasses import replace

from lxml import html

import workbench as wb
from workbench.project.report.page import report_html

HOSTILE = '</script><img src="http://127.0.0.1:1/x">'


def test_the_report_has_every_section_and_keeps_text_as_text(tmp_path):
    example = wb.load_example("tumour")
    net = example.network.replace(objective=HOSTILE)
    net = net.with_nodes(*(replace(node, label=HOSTILE + node.name) for node in net.nodes.values()))
    scenarios = [*example.scenarios, wb.Scenario(HOSTILE, {"gone": "x"}, comment=HOSTILE).to_json()]
    parts = {**example.parts, "network": net, "scenarios": scenarios}
    project = wb.Project.create(tmp_path / "p", HOSTILE, parts)
    page = html.fromstring(report_html(project))
    text = " ".join(page.xpath("//body//text()[not(ancestor::script)]"))
    assert len(page.xpath("//section")) == 9  # All but those on matches and axioms.
    assert page.xpath("//*[@src] | //link") == []
    assert HOSTILE in text
    assert project.version("network") in text
    assert "could not be computed" not in text
    assert "Out of date" not in text


def test_tables_that_no_longer_follow_from_the_cases_are_marked(tmp_path):
    example = wb.load_example("tumour")
    onto = example.ontology
    texture = [triple for triple in onto.triples() if triple[1].endswith("#texture")]
    parts = {"network": example.network, "ontology": onto.edit(remove=texture[20:])}
    assert "Out of date" in report_html(wb.Project.create(tmp_path / "p", parts=parts))


def test_an_empty_project_has_a_report(tmp_path):
    assert "To repeat this" in report_html(wb.Project.create(tmp_path / "p"))
