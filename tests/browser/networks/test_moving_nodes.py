import pytest

import workbench as wb


def drag(app, title, right, down):
    box = app.node(title).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 10
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    app.page.mouse.move(x + right, y + down, steps=5)
    app.page.mouse.up()
    app.settle()


def places(app):
    return [node.position for node in app.project.network.nodes.values()]


def test_a_drag_moves_one_node_in_one_step_and_onto_a_node_still_links(app):
    nodes = [wb.Node("flu", ["yes", "no"]), wb.Node("cough", ["yes", "no"], ["flu"])]
    app.open("design", network=wb.Network([*nodes, wb.Node("rest", ["yes", "no"], ["cough"])]))
    drag(app, "cough", 180, 0)
    flu, cough, rest = first = places(app)
    assert flu[0] == rest[0] < cough[0] - 100
    assert cough[1] == pytest.approx((flu[1] + rest[1]) / 2, abs=2)
    drag(app, "rest", -120, -20)
    assert places(app)[:2] == [flu, cough]
    assert places(app)[2][0] < rest[0] - 60
    app.click("Undo")
    app.settle()
    assert places(app) == first
    app.link("flu", "rest")
    app.settle()
    assert ("flu", "rest") in app.project.network.arcs
    assert places(app) == first
    app.click("Arrange")
    app.settle()
    assert places(app) == [None] * 3
