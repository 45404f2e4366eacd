from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    import workbench as wb
    from workbench.core.files import named_bytes
    from workbench.ui.files.reading_report import show_reading
    from workbench.ui.files.table_options import table_options

    source = named_bytes("a.csv", "age,pain\n61,боль\n".encode("cp1251"))
    options = st.session_state.setdefault("options", {})
    table_options(source, options, options.update, "form")
    table = wb.load_table(source, **options)
    show_reading(table)
    st.text(table["pain"][0])


def test_the_report_names_the_encoding_and_the_form_changes_it():
    app = AppTest.from_function(page, default_timeout=60).run()
    assert "Windows-1252" in app.info[0].value.replace("\\", "")
    assert "áîëü" in app.info[0].value
    app.selectbox("form:encoding").set_value("cp1251")
    app.button[0].click().run()
    assert app.text[0].value == "боль"
