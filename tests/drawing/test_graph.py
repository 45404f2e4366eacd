import itertools
import re

from lxml import etree

import workbench as wb
from tests.shared_data import shared
from workbench.drawing.graph import draw_graph
from workbench.drawing.shapes import Bar, GraphEdge, GraphNode

HOSTILE = '"><script>x</script>\x00'


def boxes(drawing):
    for group in etree.fromstring(drawing.svg).iterfind("{*}g[@data-node]"):
        x, y = map(float, re.findall(r"-?[\d.]+", group.get("transform")))
        frame = group.find("{*}rect")
        yield x, y, x + float(frame.get("width")), y + float(frame.get("height"))


def test_users_text_stays_text():
    node = GraphNode(HOSTILE, HOSTILE, (HOSTILE,), (Bar(HOSTILE, 0.5),), HOSTILE, tooltip=HOSTILE)
    dot = GraphNode("b", above=(HOSTILE,), shape="dot")
    drawing = draw_graph([node, dot], [GraphEdge(HOSTILE, "b", label=HOSTILE, tooltip=HOSTILE)])
    root = etree.fromstring(drawing.svg)
    assert root.find(".//{*}script") is None
    assert HOSTILE[:-1] in "".join(root.itertext())


def test_boxes_do_not_overlap_and_findings_move_nothing():
    net = wb.load_network(shared("networks/bif/alarm.bif.gz"))
    beliefs = {name: dict.fromkeys(node.states, 0.25) for name, node in net.nodes.items()}
    placed = list(boxes(wb.draw_network(net, beliefs)))
    for a, b in itertools.combinations(placed, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert placed == list(boxes(wb.draw_network(net, beliefs, findings={"HR": "long " * 20})))


def test_an_empty_graph_draws():
    assert list(boxes(draw_graph([]))) == []


def test_a_wide_network_is_laid_out_to_be_read_on_paper():
    signs = [wb.Node(f"measurement {n}", ["low", "high"], ["illness"]) for n in range(24)]
    drawing = wb.draw_network(wb.Network([wb.Node("illness", ["yes", "no"]), *signs]))
    fitted = drawing.titles_only().fitted(680, 940)
    assert fitted.scale(680, 940) > 0.8
    assert ([node.id for node in fitted.nodes], fitted.edges) == (
        [node.id for node in drawing.nodes],
        drawing.edges,
    )
