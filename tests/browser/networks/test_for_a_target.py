"""From a table with telling gaps to tuned tables, and back to counted ones."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from workbench.bayes.model import origin


def test_gaps_become_evidence_and_the_page_says_how_the_tables_were_fitted(app):
    random = np.random.default_rng(0)
    ill = random.random(200) < 0.4
    tested = random.random(200) < np.where(ill, 0.9, 0.2)
    marker = np.where(tested, random.normal(50, 10, 200).round() + 20 * ill, 0)
    page = app.open("design", table=pd.DataFrame({"marker": marker, "ill": ill}))
    app.click("Start from a table")
    app.choose("Column to predict", "ill")
    app.choose("Columns in which 0 means missing", "marker")
    page.keyboard.press("Escape")
    app.choose("“not measured” is evidence", "marker")
    page.keyboard.press("Escape")
    expect(page.get_by_text("3 nodes")).to_be_visible()
    app.click("Use this network")
    app.until(lambda project: "marker measured" in project.network.nodes)

    app.go("Learn")
    app.click("Learn the tables")
    expect(page.get_by_text("tuned to predict ill")).to_be_visible()
    app.click("Settings")
    app.choose("Tables", "Counted")
    app.until(lambda project: project.get("learning")["options"])
    page.keyboard.press("Escape")
    app.click("Learn again")
    expect(page.get_by_text("The tables were counted")).to_be_visible()
    assert origin.tuned_for(app.project.network) is None
