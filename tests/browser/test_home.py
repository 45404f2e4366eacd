from playwright.sync_api import expect

from benchmarks import browser as driver


def test_projects_are_managed_and_an_example_overwrites_nothing(app):
    page = app.open("", example="cancer")
    original = app.project.network
    app.click("Rename")
    page.get_by_label("Project name").last.fill("Ward 5")
    app.click("Save name")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ward 5")

    archive = app.download("Export")
    app.click("Import")
    page.locator("input[type=file]").set_input_files(archive)
    expect(page.get_by_role("heading", level=1)).to_have_text("Ward 5 2")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ward 5 2")
    assert app.workspace.open("Ward 5 2").network == original

    report = app.download("Report")
    app.click("Open a copy")
    expect(app.node("Diagnosis")).to_be_visible()
    assert app.workspace.open("Ward 5 2").network == app.project.network == original

    offline = driver.new_tab(page.context.browser)
    offline.context.set_offline(True)
    offline.goto(report.as_uri())
    expect(offline.locator(".js-plotly-plot .main-svg").first).to_be_visible()


def test_a_taken_name_is_refused_and_a_double_click_deletes_one_project(app):
    other = app.workspace.create("Taken")
    page = app.open("")
    doomed, heading = app.project, page.get_by_role("heading", level=1)
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Project name").last.fill("Taken")
    page.get_by_role("button", name="Save name").click()
    expect(page.get_by_text("There is already a project called")).to_be_visible()
    page.get_by_label("Project name").last.fill("Doomed")
    page.keyboard.press("Enter")
    expect(heading).to_have_text("Doomed")

    before = set(app.workspace.names())
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").dblclick()
    expect(heading).to_have_text(other.name)
    expect(page.get_by_role("button", name="Delete for good")).to_be_hidden()
    assert before - set(app.workspace.names()) == {doomed.folder.name}


def test_a_click_on_a_stale_tab_is_refused_aloud(app):
    page = app.open("what_if", example="tumour")
    app.project.save(what_if={"name": "", "evidence": {"texture": {"state": "fine"}}})
    app.bar("Indentations", "many").click()
    expect(page.get_by_text("Another tab").first).to_be_visible()
    expect(app.node("Chromatin texture")).to_contain_text("observed: fine")
    assert list(app.project.get("what_if")["evidence"]) == ["texture"]
