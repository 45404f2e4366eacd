from playwright.sync_api import expect

from benchmarks.inputs.networks import sample
from tests.bayes.brute_force import random_network
from workbench.bayes.model import origin


def test_stopping_keeps_the_tables_so_far(app):
    net = random_network(0)
    endless = {"options": {"tolerance": 0.0, "max_iterations": 10**7}}
    page = app.open("learn", network=net, table=sample(net, 5000, missing=0.3), learning=endless)
    page.get_by_role("button", name="Learn the tables").click()
    expect(page.get_by_text("Learning: log-likelihood")).to_be_visible()
    app.page.get_by_role("button", name="Stop here").first.click()  # While it is still running.
    expect(page.get_by_text("Learning was stopped after")).to_be_visible()
    assert len(origin.learned_nodes(app.project.network)) == len(net)
    app.click("Undo")
    expect(page.get_by_text("Out of date")).to_be_visible()
    assert app.project.network == net
