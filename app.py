"""The app's navigation. Start it with ``workbench`` or ``streamlit run app.py``."""

import streamlit as st
from starlette.middleware import Middleware

from workbench.ui import failures, server
from workbench.ui.controls.interruptions import take_clicks_in_turn

PAGES = {
    "": [("home", "Home", "home")],
    "Model": [
        ("ontology", "Ontology", "account_tree"),
        ("design", "Design", "schema"),
        ("learn", "Learn", "model_training"),
        ("what_if", "What if", "tune"),
        ("probabilities", "In the ontology", "library_add"),
    ],
    "Improve": [
        ("completeness", "Completeness", "rule"),
        ("matching", "Matching", "compare_arrows"),
        ("axioms", "Axioms", "lightbulb"),
    ],
}


def main() -> None:
    server.wait_until_ready()
    from workbench.ui import frame

    frame.configure()
    sections = {
        section: [
            st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in pages
        ]
        for section, pages in PAGES.items()
    }
    sections[""].append(st.Page("pages/start.py", title="Start from a table", visibility="hidden"))
    page = st.navigation(sections)
    with failures.explained(), frame.surround():
        page.run()


take_clicks_in_turn()
app = st.App(
    main,
    lifespan=server.lifespan,
    middleware=[Middleware(server.LocalOnly)],
    on_script_error=failures.after_callback,
)
